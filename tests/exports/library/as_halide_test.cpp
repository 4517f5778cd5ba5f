// Callers that were written for Halide's own output. What each must print is what it printed when it was linked with
// the static libraries that Halide 21 makes of the same generators.

#include "tests/exports/library/exporting.h"

#include <fmt/core.h>

namespace lw::library {
namespace {

constexpr std::string_view generators = R"halide(#include "Halide.h"
using namespace Halide;

class Ports : public Generator<Ports> {
public:
    Input<float> gain{"gain", 1.5f, 0.0f, 4.0f};
    Input<Buffer<uint8_t, 2>> in{"in"};
    Input<int> k{"k"};
    Input<Buffer<float, 2>[2]> arr{"arr"};
    Input<Buffer<int, 3>> unused{"unused"};
    Input<int16_t[2]> ks{"ks", 3};
    Input<bool> flag{"flag"};
    Output<Buffer<float, 2>> out{"out"};
    Output<Func> pair{"pair", {Int(32), Float(32)}, 2};
    Output<float> total{"total"};
    Output<Func[2]> many{"many", Int(32), 1};
    Input<uint64_t>* extra;
    Var x, y, xi;

    void configure() { extra = add_input<uint64_t>("extra"); }
    void generate() {
        Func edged = BoundaryConditions::repeat_edge(arr[1]);
        out(x, y) = in(x - 1, y) * gain + in(x + k, y + 2) + arr[0](2 * x, y) + edged(x - 2, y) + cast<int>(*extra);
        pair(x, y) = {x + ks[0] - ks[1], cast<float>(y)};
        total() = select(flag, gain, 0.f);
        many[0](x) = x;
        many[1](x) = x;
        many[1](x) += 1;
        out.split(x, x, xi, 8, TailStrategy::RoundUp);
        pair.vectorize(x, 4);
        many[1].update().vectorize(x, 4);
        in.set_estimates({{0, 100}, {1, 200}});
        gain.set_estimate(2.f);
        out.set_estimates({{0, 64}, {0, 32}});
    }
};
HALIDE_REGISTER_GENERATOR(Ports, ports)

class Fixed : public Generator<Fixed> {
public:
    Input<Buffer<uint8_t, 3>> in{"in"};
    Input<Buffer<uint8_t, 2>> other{"other"};
    Input<Buffer<uint8_t, 1>> lut{"lut"};
    Input<Buffer<uint8_t, 1>> like{"like"};
    Output<Buffer<uint8_t, 3>> out{"out"};
    Var x, y, c;

    void generate() {
        out(x, y, c) = lut(in(x + 1, y, c)) + other(x, y) + cast<uint8_t>(like.width());
        in.dim(0).set_stride(3).dim(2).set_stride(1).set_bounds(0, 3);
        other.dim(0).set_min(0).dim(1).set_stride(other.dim(1).stride() / 16 * 16).set_extent(out.dim(1).extent());
        lut.set_host_alignment(32);
        lut.dim(0).set_bounds(0, 256);
        out.dim(0).set_stride(Expr()).set_extent(out.dim(0).extent() / 4 * 4);
        out.bound(c, 0, 3);
    }
};
HALIDE_REGISTER_GENERATOR(Fixed, fixed)

class Blur : public Generator<Blur> {
public:
    Input<Buffer<uint16_t, 2>> input{"input"};
    Input<int> bias{"bias", 0, -5, 5};
    Output<Buffer<uint16_t, 2>> output{"output"};
    Var x, y;

    void generate() {
        Func rows;
        rows(x, y) = (input(x - 1, y) + input(x, y) + input(x + 1, y)) / 3;
        output(x, y) = cast<uint16_t>((rows(x, y - 1) + rows(x, y) + rows(x, y + 1)) / 3 + bias);
        add_requirement(bias != 4, "four will not do");
        rows.compute_root().parallel(y);
        output.vectorize(x, 8).parallel(y);
    }
};
HALIDE_REGISTER_GENERATOR(Blur, halide_blur)
)halide";

constexpr std::string_view c_caller = R"caller(
enum { I = halide_type_int, U = halide_type_uint, F = halide_type_float };

static void show_metadata(const struct halide_filter_metadata_t *metadata) {
    printf("%s, version %d\n", metadata->name, metadata->version);
    for (int i = 0; i < metadata->num_arguments; i++) {
        const struct halide_filter_argument_t *a = &metadata->arguments[i];
        const struct halide_scalar_value_t *values[] = {a->scalar_def, a->scalar_min, a->scalar_max, a->scalar_estimate};
        printf("%s %d %d %d.%d.%d", a->name, a->kind, a->dimensions, a->type.code, a->type.bits, a->type.lanes);
        for (int v = 0; v < 4; v++) {
            if (values[v]) {
                printf(" %d=%g", v, a->type.code == halide_type_float ? values[v]->u.f32 : values[v]->u.i16);
            }
        }
        for (int d = 0; d < a->dimensions; d++) {
            if (a->buffer_estimates[2 * d] && a->buffer_estimates[2 * d + 1]) {
                printf(" %d:%d+%d", d, (int)*a->buffer_estimates[2 * d], (int)*a->buffer_estimates[2 * d + 1]);
            }
        }
        printf("\n");
    }
}

static void call_ports(void) {
    halide_buffer_t *in = make(U, 8, 0, 0, -1), *a0 = make(F, 32, 0, 0, -1), *a1 = make(F, 32, 0, 0, -1);
    halide_buffer_t *out = make(F, 32, 13, 5, -1), *p0 = make(I, 32, 3, 2, -1), *p1 = make(F, 32, 9, 9, -1);
    halide_buffer_t *total = make(F, 32, -1, -1, -1), *m0 = make(I, 32, 5, -1, -1), *m1 = make(I, 32, 5, -1, -1);
    out->dim[0].min = -3;
    in->type.bits = 64;
    printf("query %d\n", ports(1, asking(in), 4, asking(a0), asking(a1), NULL, 1, 2, true, 0, asking(out), asking(p0),
                               asking(p1), asking(total), m0, asking(m1)));
    const halide_buffer_t *all[] = {in, a0, a1, out, p0, p1, total, m0, m1};
    for (int i = 0; i < 9; i++) {
        show(" ", all[i]);
    }

    in = make(U, 8, 12, 4, -1), a0 = make(F, 32, 16, 2, -1), a1 = make(F, 32, 3, 1, -1);
    out = make(F, 32, 8, 2, -1), p0 = make(I, 32, 4, 2, -1), p1 = make(F, 32, 4, 2, -1);
    total = make(F, 32, -1, -1, -1), m1 = make(I, 32, 4, -1, -1);
    in->dim[0].min = -1;
    float gain = 2.5f;
    int k = 2;
    int16_t ks[] = {300, -7};
    bool flag = true;
    uint64_t extra = 100;
    void *arguments[] = {&gain, in, &k, a0, a1, NULL, &ks[0], &ks[1], &flag, &extra, out, p0, p1, total, m0, m1};
    printf("argv %d", ports_argv(arguments));
    printf(": %g %d %g %d, flags %d\n", ((float *)out->padding)[9], ((int *)p0->padding)[3], *(float *)total->padding,
           ((int *)m1->padding)[3], (int)out->flags);
    gain = 4.5f;
    printf("too large %d\n", ports_argv(arguments));
    gain = -1;
    printf("too small %d\n", ports_argv(arguments));
    gain = 4;
    p1->dim[1].extent = 3;
    printf("unlike values of a tuple %d\n", ports_argv(arguments));
}

static void call_fixed(void) {
    const int context = 0;
    halide_buffer_t *in = make(U, 8, 0, 0, 0), *other = make(U, 8, 0, 0, -1), *lut = make(U, 8, 0, -1, -1);
    halide_buffer_t *like = make(U, 8, 7, -1, -1), *out = make(U, 8, 34, 2, 1);
    printf("query %d\n", fixed(&context, asking(in), asking(other), asking(lut), asking(like), asking(out)));
    show("in", in), show("other", other), show("lut", lut), show("like", like), show("out", out);
    out->dim[0].min = -1;
    printf("constraints %d\n", fixed(&context, in, other, lut, like, out));

    in = make(U, 8, 17, 2, 3), other = make(U, 8, 16, 2, -1), lut = make(U, 8, 256, -1, -1), out = make(U, 8, 16, 2, 3);
    in->dim[0].stride = 3, in->dim[1].stride = 51, in->dim[2].stride = 1;
    like->device = 1;
    printf("good %d", fixed(&context, in, other, lut, like, out));
    printf(": %d\n", out->host[95]);
    lut->host += 8;
    printf("unaligned %d\n", fixed(&context, in, other, lut, like, out));
    lut->host -= 8;
    lut->dim[0].extent = 257;
    printf("wrong extent %d\n", fixed(&context, in, other, lut, like, out));
}

#define SPOIL(what, change)                                                                                            \
    {                                                                                                                  \
        halide_buffer_t *input = make(U, 16, 18, 6, -1), *output = make(U, 16, 16, 4, -1);                             \
        int bias = 0;                                                                                                  \
        input->dim[0].min = input->dim[1].min = -1;                                                                    \
        last_error[0] = 0;                                                                                             \
        change;                                                                                                        \
        const int code = halide_blur(input, bias, output);                                                             \
        printf("%s %d%s%s%s\n", what, code, strstr(last_error, "input") ? " input" : "",                               \
               strstr(last_error, "bias") ? " bias" : "", code != 0 && !last_error[0] ? " in silence" : "");           \
    }

static void spoil_blur(void) {
    SPOIL("good", bias = -5)
    SPOIL("null", input = NULL)
    SPOIL("type", input->type.bits = 8)
    SPOIL("lanes", input->type.lanes = 2)
    SPOIL("dimensions", input->dimensions = 3)
    SPOIL("short", input->dim[1].extent = 5)
    SPOIL("stride", input->dim[0].stride = 2)
    SPOIL("far", input->dim[1].stride = 1 << 30)
    SPOIL("many", (input->dim[0].extent = input->dim[1].extent = 1 << 16, input->dim[1].stride = 0))
    SPOIL("dirty", input->flags = halide_buffer_flag_device_dirty)
    SPOIL("no host", (input->device = 1, input->host = NULL))
    SPOIL("range", bias = 6)
    SPOIL("negative", output->dim[1].extent = -1)
    SPOIL("narrow", output->dim[0].extent = 7)
    SPOIL("empty", output->dim[1].extent = 0)
}

int main(void) {
    halide_set_error_handler(note_error);
    show_metadata(ports_metadata());
    show_metadata(fixed_metadata());
    call_ports();
    call_fixed();
    spoil_blur();
    return 0;
}
)caller";

constexpr std::string_view c_caller_prints = R"prints(ports, version 1
gain 0 0 2.32.1 0=1.5 1=0 2=4 3=2
in 1 2 1.8.1 0:0+100 1:1+200
k 0 0 0.32.1
arr_0 1 2 2.32.1
arr_1 1 2 2.32.1
unused 1 3 0.32.1
ks_0 0 0 0.16.1 0=3
ks_1 0 0 0.16.1 0=3
flag 0 0 1.1.1
extra 0 0 1.64.1
out 2 2 2.32.1 0:0+64 1:0+32
pair.0 2 2 0.32.1
pair.1 2 2 2.32.1
total 2 0 2.32.1
many_0 2 1 0.32.1
many_1 2 1 0.32.1
fixed, version 1
__user_context 0 0 3.64.1
in 1 3 1.8.1 2:0+3
other 1 2 1.8.1
lut 1 1 1.8.1 0:0+256
like 1 1 1.8.1
out 2 3 1.8.1 2:0+3
query 0
  1.8 [-4 21 1] [0 7 21]
  2.32 [-6 31 1] [0 5 31]
  2.32 [0 1 1] [0 1 1]
  2.32 [-3 16 1] [0 5 16]
  0.32 [-1 4 1] [0 2 4]
  2.32 [-1 4 1] [0 2 4]
  2.32
  0.32 [0 5 1]
  0.32 [0 8 1]
argv 0: 105.5 310 2.5 4, flags 0
too large -10
too small -9
unlike values of a tuple -8
query 0
in 1.8 [1 32 3] [0 2 32] [0 3 1]
other 1.8 [0 32 1] [0 2 32]
lut 1.8 [0 256 1]
like 1.8 [0 7 1]
out 1.8 [0 32 1] [0 2 32] [0 3 64]
constraints -7
good 0: 9
unaligned -24
wrong extent -8
good 0
null -12 input
type -3 input
lanes -3 input
dimensions -43 input
short -4 input
stride -8 input
far -5 input
many -6 input
dirty -44 input
no host -34 input
range -10 bias
negative -28
narrow -4
empty 0
)prints";

constexpr std::string_view buffer_caller = R"buffers(#include "halide_blur.h"

#include "HalideBuffer.h"

#include "blur.h"

#include <atomic>
#include <cstdio>

using Halide::Runtime::Buffer;

static std::atomic<int> held, allocations;
static void *seen_context;

// A program's own definition takes the place of the library's.
extern "C" void halide_error(void *context, const char *) { seen_context = context; }

static_assert(halide_blur_argument_info().size() == 3 && halide_blur_argument_info()[1].name == "bias");
static_assert(halide_blur_argument_info()[2].type == halide_type_of<uint16_t>());
static_assert(halide_blur_argument_info()[2].kind == HalideFunctionInfo::OutputBuffer);

int main() {
    halide_set_custom_malloc([](void *context, size_t bytes) { return held++, allocations++, halide_default_malloc(context, bytes); });
    halide_set_custom_free([](void *context, void *address) { held--, halide_default_free(context, address); });
    halide_set_num_threads(3);
    printf("threads %d\n", halide_set_num_threads(2));

    Buffer<uint16_t, 2> output(40, 30), query(nullptr, 0, 0);
    output.set_min(5, -2);
    printf("query %d", halide_blur(query, 0, output));
    printf(": %d %d %d %d\n", query.min(0), query.width(), query.min(1), query.height());

    Buffer<uint16_t, 2> input = query;
    input.allocate();
    input.for_each_element([&](int x, int y) { input(x, y) = uint16_t(x * x + 7 * y + 100); });
    input.set_host_dirty();
    printf("whole %d", halide_blur(input, 1, output));
    printf(": %d %d\n", output(5, -2), output(44, 27));

    Buffer<uint16_t, 2> part = output.cropped(0, 10, 9).cropped(1, 3, 2);
    int context = 0;
    printf("part %d", image::filters::blur(&context, input, -1, part));
    printf(": %d %d\n", output(9, 3), output(10, 3));
    printf("requirement %d", image::filters::blur(&context, input, 4, part));
    printf(", context %d, name %s\n", seen_context == &context, image::filters::blur_metadata()->name);
    printf("transposed %d\n", halide_blur(input, 0, Buffer<uint16_t, 2>(20, 20).translated({5, 5}).transposed(0, 1)));
    printf("held %d of %d\n", held.load(), allocations.load());
    halide_memoization_cache_cleanup();
    halide_shutdown_thread_pool();
}
)buffers";

constexpr std::string_view buffer_caller_prints = R"prints(threads 3
query 0: 4 42 -3 32
whole 0: 112 2226
part 0: 203 220
requirement -27, context 1, name blur
transposed -8
held 0 of 2
)prints";

TEST(ExportedLibrary, AnswersACallerInCAsHalidesDoes) {
    const Scratch scratch;
    must_export(scratch, generators, {"--generator", "ports"});
    must_export(scratch, generators, {"--generator", "fixed", "--target", "host-user_context"});
    must_export(scratch, generators, {"--generator", "halide_blur"});
    const std::string caller = fmt::format("#include \"ports.h\"\n#include \"fixed.h\"\n#include \"halide_blur.h\"\n"
                                           "#include \"ports.h\"\n{}{}",
                                           caller_helpers, c_caller);
    EXPECT_EQ(output_of_caller(scratch, caller, fmt::format("gcc -std=c11 -fopenmp {}", sanitizers)), c_caller_prints);
    EXPECT_EQ(output_of_caller(scratch, caller, "g++ -std=c++17 -x c++"), c_caller_prints);
}

TEST(ExportedLibrary, ServesACallerWithHalidesBuffers) {
    const std::optional<std::string> headers = halide_headers();
    if (!headers) {
        GTEST_SKIP() << "Halide is not installed";
    }
    for (const std::string format : {"c", "cpp"}) {
        const Scratch scratch;
        must_export(scratch, generators, {"--generator", "halide_blur"}, format);
        must_export(scratch, generators,
                    {"--generator", "halide_blur", "--name", "image::filters::blur", "--target", "host-user_context"},
                    format);
        scratch.write("source/caller.cpp", buffer_caller);
        const std::string flags = fmt::format("{} -fopenmp -I. -isystem {}", strict_warnings, *headers);
        EXPECT_EQ(
            must_run(scratch, fmt::format("gcc {0} -c *.{1} && g++ -std=c++17 {0} source/caller.cpp *.o && ./a.out",
                                          flags, format)),
            buffer_caller_prints);
    }
}

} // namespace
} // namespace lw::library
