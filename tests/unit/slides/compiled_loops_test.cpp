// Gives the plain loops of every stored case to a C compiler, runs them with their subscripts checked, and holds what
// they compute against the unscheduled pipeline.

#include "engine/analysis/plain_loops/plain_loops.h"
#include "engine/analysis/plain_loops/sized_program.h"
#include "engine/live/preparation.h"
#include "engine/live/system/files.h"
#include "engine/runtime/comparison.h"
#include "tests/support/scratch.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

namespace lw {
namespace {

/// All that a listing may use beyond C's library.
constexpr std::string_view c_prelude = R"(#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sched.h>
/* The names of a macro's own variables differ from call to call, since calls nest. */
#define WITH(n, x, y, f) ({ __auto_type a##n = +(x); __auto_type b##n = +(y); (typeof(a##n + b##n))f(a##n, b##n); })
#define NUMBERED(n, x, y, f) WITH(n, x, y, f)
#define LEAST(a, b) (a < b ? a : b)
#define MOST(a, b) (a > b ? a : b)
#define REST(a, b) _Generic(a, float: a - b * floorf(a / b), double: a - b * floor(a / b), default: whole_rest(a, b))
#define min(x, y) NUMBERED(__COUNTER__, x, y, LEAST)
#define max(x, y) NUMBERED(__COUNTER__, x, y, MOST)
#define modulo(x, y) NUMBERED(__COUNTER__, x, y, REST)
#define divide(x, y) NUMBERED(__COUNTER__, x, y, whole_quotient)
#define clamp(x, low, high) max(min(x, high), low)
#define bits_of(x) ({ union { typeof(+(x)) real; uint64_t bits; } both = {.bits = 0}; both.real = x; both.bits; })
#define prefetch(address)
#define barrier()
typedef __int128 Whole;
typedef _Atomic int semaphore;
static Whole whole_rest(Whole a, Whole b) { return b == 0 ? 0 : a % b < 0 ? a % b + (b < 0 ? -b : b) : a % b; }
static Whole whole_quotient(Whole a, Whole b) { return b == 0 ? 0 : (a - whole_rest(a, b)) / b; }
static Whole shift_left(Whole a, Whole n) { return n > 63 ? 0 : n >= 0 ? a << n : a >> (n < -64 ? 64 : -n); }
static Whole shift_right(Whole a, Whole n) { return shift_left(a, -n); }
static Whole absd(Whole a, Whole b) { return a < b ? b - a : a - b; }
static int popcount(uint64_t a, int bits) { return __builtin_popcountll(a << (64 - bits)); }
static int leading_zeros(uint64_t a, int bits) { return a == 0 ? bits : __builtin_clzll(a << (64 - bits)); }
static int trailing_zeros(uint64_t a, int bits) { return a == 0 ? bits : __builtin_ctzll(a); }
static float float_with_bits(uint32_t bits) { return (union { uint32_t bits; float real; }){bits}.real; }
static double double_with_bits(uint64_t bits) { return (union { uint64_t bits; double real; }){bits}.real; }
static void release(semaphore* count, int n) { *count += n > 0 ? n : 0; }
static void acquire(semaphore* count, int n) { while (n > 0 && *count < n) sched_yield(); *count -= n > 0 ? n : 0; }
)";

std::vector<std::string> cases_for_c() {
    std::vector<std::string> found;
    for (const char* folder : {"algorithm", "core", "gpu", "random", "schedule", "sketch"}) {
        for (const auto& entry :
             std::filesystem::directory_iterator(LOOPWRIGHT_SOURCE_DIR "/tests/cases/" + std::string(folder))) {
            if (entry.path().extension() == ".cpp") {
                found.push_back(fmt::format("{}/{}", folder, entry.path().stem().string()));
            }
        }
    }
    std::ranges::sort(found);
    return found;
}

/// With the bindings and the size of its `// args:`.
Request request_of_case(const std::string& name) {
    Request request{.path = fmt::format("{}/tests/cases/{}.cpp", LOOPWRIGHT_SOURCE_DIR, name),
                    .target = name.starts_with("gpu") ? "host-vulkan" : "host"};
    request.text = read_file(request.path);
    const size_t at = std::min(request.text.find("// args:"), request.text.size());
    std::istringstream words(request.text.substr(at, request.text.find('\n', at) - at));
    for (std::string word; words >> word;) {
        if (const size_t equals = word.find('='); equals != std::string::npos) {
            request.bindings[word.substr(0, equals)] = word.substr(equals + 1);
        } else if (word == "--extents" && words >> word) {
            request.size = parse_size(word).value();
        }
    }
    return request;
}

std::string function_name(const Listing& listing) {
    const auto head =
        std::ranges::find_if(listing.lines, [](const auto& line) { return line.text.starts_with("void "); });
    return head->text.substr(5, head->text.find('(') - 5);
}

void run_as_c(const Listing& listing, const plain::SizedProgram& sized, const Pipeline& pipeline,
              const Arguments& given) {
    std::vector<std::string> arguments;
    std::vector<void*> arrays;
    for (const plain::SizedProgram::Given& array : sized.buffers) {
        if (given.buffers.contains(array.buffer)) {
            arguments.push_back(fmt::format("arrays[{}]", arrays.size()));
            arrays.push_back(given.buffers.at(array.buffer).data());
        }
    }
    for (const ScalarInput& input : pipeline.scalar_inputs) {
        if (const Scalar value = given.scalars.at(input.var); !sized.settled.contains(input.var)) {
            arguments.push_back(value.type.is_float() ? fmt::format("{:a}", value.to_double())
                                                      : std::to_string(value.payload));
        }
    }
    const Scratch scratch;
    const std::string source =
        scratch.write("loops.c", fmt::format("{}{}void entry_(void** arrays) {{ {}({}); }}\n", c_prelude,
                                             to_text(listing), function_name(listing), fmt::join(arguments, ", ")));
    const std::string library = scratch.path("loops.so");
    const std::string command =
        fmt::format("cc -shared -fPIC -fopenmp -fwrapv -fsanitize=bounds -fsanitize-undefined-trap-on-error "
                    "-Werror=implicit-function-declaration -Wl,-Bsymbolic '{}' -o '{}' -lm",
                    source, library);
    ASSERT_EQ(std::system(command.c_str()), 0);
    // A Fork inside another needs threads of its own too.
    setenv("OMP_MAX_ACTIVE_LEVELS", "16", 1);
    void* code = dlopen(library.c_str(), RTLD_NOW);
    ASSERT_NE(code, nullptr) << dlerror();
    reinterpret_cast<void (*)(void**)>(dlsym(code, "entry_"))(arrays.data());
}

class CompiledPlainLoops : public testing::TestWithParam<std::string> {};

TEST_P(CompiledPlainLoops, GiveWhatTheAlgorithmGives) {
    const Request request = request_of_case(GetParam());
    Recipe recipe;
    InputStore store({}, {});
    const std::shared_ptr<Program> program = read_request(request, recipe, {});
    ASSERT_TRUE(program->front.pipeline && lower_program(*program, {}));
    const lw::Setup setup = bind_request(*program, request, store, Severity::Error);
    ASSERT_TRUE(setup.sizes);
    const Pipeline& pipeline = program->pipeline();
    Evaluator values = evaluator_for(pipeline, setup.scalars, *setup.sizes);
    const Listing listing = plain_loops(pipeline, *program->lowered, values);
    SCOPED_TRACE(to_text(listing));

    const LaidOut laid_out(pipeline, setup.scalars, input_arrays(setup, store, {}), output_arrays(setup));
    run_as_c(listing, plain::at_current_sizes(pipeline, *program->lowered, values), pipeline, laid_out.arguments());
    const Comparison comparison = compare_with_reference(pipeline, laid_out.arguments());
    EXPECT_GT(comparison.compared, 0);
    EXPECT_FALSE(comparison.first) << to_string(pipeline, *comparison.first);
}

INSTANTIATE_TEST_SUITE_P(Cases, CompiledPlainLoops, testing::ValuesIn(cases_for_c()), [](const auto& given) {
    std::string name = given.param;
    std::ranges::replace(name, '/', '_');
    return name;
});

} // namespace
} // namespace lw
