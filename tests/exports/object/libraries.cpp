#include "tests/exports/object/libraries.h"

#include "engine/live/system/files.h"

#include <fmt/format.h>

namespace lw::object_tests {

void export_library(const Scratch& scratch, const std::string& name, const std::string& text,
                    const std::string& target) {
    scratch.write(name + ".cpp", text);
    const Outcome outcome =
        run_loopwright(scratch, {"export", name + ".cpp", "--to", "object", "--target", target, "--output", "."});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
}

void build_caller(const Scratch& scratch, const std::string& text, const std::string& flags) {
    scratch.write("caller.cpp", text);
    must_run(scratch, fmt::format("g++ -std=c++17 {} caller.cpp *.a -lpthread -ldl -o caller", flags));
}

void expect_result_as_object(const std::filesystem::path& source, const Machine& machine) {
    const std::string compile = machine.compiler + " program_main.c program.a -lpthread -lm -o program";
    expect_right_when_exported(source, {"object", compile, machine.target, machine.runner});
}

const char* const caller_support = R"(
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), exit(1)))

template <typename T>
struct Image {
    Image(int width, int height) : dim{{0, width, 1}, {0, height, width}}, data(new T[width * height]()) {
        raw.host = (uint8_t*)data;
        raw.type.code = T(-1) < 0 ? halide_type_int : halide_type_uint;
        raw.type.bits = 8 * sizeof(T);
        raw.type.lanes = 1;
        raw.dimensions = 2;
        raw.dim = dim;
    }
    ~Image() { delete[] data; }
    T& operator()(int x, int y) { return data[y * dim[1].stride + x]; }
    operator halide_buffer_t*() { return &raw; }

    halide_dimension_t dim[2];
    T* data;
    halide_buffer_t raw = {};
};
)";

const char* const brighten = R"(#include "Halide.h"
using namespace Halide;
class Brighten : public Generator<Brighten> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Input<uint8_t> gain{"gain", 2, 0, 100};
    Output<Buffer<uint16_t, 2>> output{"output"};
    void generate() {
        Var x("x"), y("y");
        Func pairs("pairs"), scaled("scaled");
        pairs(x, y) = cast<uint16_t>(input(x, y)) + input(x + 1, y);
        scaled(x, y) = pairs(x, y) * gain;
        output(x, y) = scaled(x, y);
        pairs.compute_root().parallel(y);
        scaled.compute_at(output, x);
        output.parallel(y);
        input.set_estimates({{0, 65}, {0, 32}});
    }
};
HALIDE_REGISTER_GENERATOR(Brighten, brighten)
)";

std::string everything(bool async) {
    return std::string(R"(#include "Halide.h"
using namespace Halide;
class Everything : public Generator<Everything> {
public:
    Input<int32_t> n{"n"};
    Output<Buffer<int32_t, 2>> output{"output"};
    void generate() {
        Var x("x"), y("y"), yo("yo"), yi("yi"), xo("xo"), xi("xi");
        Buffer<int16_t> weights(4);
        for (int i = 0; i < 4; i++) {
            weights(i) = 300 * i - 7;
        }
        Func table("table"), counts("counts"), pair("pair"), first("first"), second("second");
        table(x) = print_when(x == 1, x * n, "with", 0.5f, cast<int64_t>(n) << 40) + weights(x % 4);
        table.compute_root().memoize();
        RDom r(0, 1000);
        counts(x) = 0;
        counts(r * n % 8) += 1;
        counts.compute_root().update().atomic().parallel(r);
        pair() = Tuple(0, 0);
        pair() = Tuple(pair()[0] + r, pair()[1] + 1);
        pair.compute_root().update().atomic().parallel(r);
        first(x, y) = table(x) + y;
        second(x, y) = first(x, y) + first(x, y + 1);
        Expr hundred = cast<int>(round(100 * cos(x * 6.2831853f * n)));
        output(x, y) = require(n != 13, second(x, y) + second(x, y + 1), "unlucky", n) + counts(x % 8) + pair()[0] +
                       pair()[1] + hundred;
        output.split(y, yo, yi, 8).parallel(yo).split(x, xo, xi, 16).parallel(xo).vectorize(xi, 8);
        second.store_at(output, yo).compute_at(output, yi).vectorize(x, 8);
        first.store_at(output, yo).compute_at(output, yi).split(x, xo, xi, 8).parallel(xo);
        )") +
           (async ? "first.async();\nsecond.async();" : "") +
           R"(
    }
};
HALIDE_REGISTER_GENERATOR(Everything, everything)
)";
}

const char* const caller_of_everything = R"(#include "everything.h"
#include <stdio.h>
#include <string.h>

static void report(void* user_context, const char* message) {
    printf("%s\n", strstr(message, "unlucky") ? strstr(message, "unlucky") : message);
}

int main(void) {
    halide_set_error_handler(report);
    static int32_t result[40][48];
    halide_dimension_t dim[2] = {{0, 48, 1, 0}, {0, 40, 48, 0}};
    halide_buffer_t output = {.host = (uint8_t*)result, .type = {halide_type_int, 32, 1}, .dimensions = 2, .dim = dim};
    int wrong = everything(13, &output) != -27;
    for (int run = 0; run < 20; run++) {
        wrong += everything(3, &output) != 0;
        for (int y = 0; y < 40; y++) {
            for (int x = 0; x < 48; x++) {
                wrong += result[y][x] != 4 * (3 * x + 300 * (x % 4) - 7 + y + 1) + 125 + 499500 + 1000 + 100;
                result[y][x] = 0;
            }
        }
    }
    everything_release();
    puts(wrong ? "wrong" : "right");
    return 0;
}
)";

const char* const output_of_everything =
    "13 with 0.500000 14293651161088\nunlucky 13\n3 with 0.500000 3298534883328\nright\n";

} // namespace lw::object_tests
