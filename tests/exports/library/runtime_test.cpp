#include "tests/exports/library/exporting.h"

#include <fmt/core.h>

namespace lw::library {
namespace {

std::string caller_of(std::string_view name, std::string_view rest) {
    return fmt::format("#include \"{}.h\"\n{}{}", name, caller_helpers, rest);
}

const std::string checked_gcc = fmt::format("gcc -std=c11 -fopenmp {}", sanitizers);

constexpr std::string_view counting_allocator = R"(
static int allocations, held, failing = -1;
void *halide_malloc(void *context, size_t bytes) {
    if (__atomic_fetch_add(&allocations, 1, __ATOMIC_RELAXED) == failing) {
        return NULL;
    }
    __atomic_add_fetch(&held, 1, __ATOMIC_RELAXED);
    return halide_default_malloc(context, bytes);
}
void halide_free(void *context, void *address) {
    __atomic_sub_fetch(&held, 1, __ATOMIC_RELAXED);
    halide_default_free(context, address);
}
)";

TEST(ExportedRuntime, LeaksNothingWhicheverAllocationOrCheckFails) {
    const Scratch scratch;
    must_export(scratch, R"(ImageParam in(Int(32), 2, "in");
Param<int> limit("limit");
Var x, y, yo, yi;
Func first, kept, ahead, row, out("out");
first(x, y) = in(x, y) + 1;
kept(x, y) = x + y;
ahead(x, y) = require(y < limit, first(x, y) + kept(x, y), "row", y);
row(x, y) = ahead(x, y) * 2;
out(x, y) = row(x, y) + 1;
first.compute_root();
kept.compute_root().memoize();
out.split(y, yo, yi, 4).parallel(yo);
ahead.store_at(out, yo).compute_at(out, yi).async();
row.compute_at(out, yi);
)");
    const std::string caller = caller_of("out", std::string(counting_allocator) + R"(
int main(void) {
    halide_buffer_t *input = make(halide_type_int, 32, 20, 12, -1), *output = make(halide_type_int, 32, 20, 12, -1);
    halide_set_error_handler(note_error);
    halide_set_num_threads(3);
    int leaks = 0, failures = 0, others = 0;
    do {
        failing++;
        allocations = 0;
        const int code = out(input, 100, output);
        failures += code == halide_error_code_out_of_memory && strstr(last_error, "out of memory");
        others += code != 0 && code != halide_error_code_out_of_memory;
        out_release();
        leaks += held != 0;
    } while (failing < allocations);
    /* Only the cache can do without its memory. */
    printf("%d %d %d %d %d\n", allocations > 8, allocations - failures, others, leaks, ((int *)output->padding)[239]);
    failing = -1;
    for (int limit = 0; limit < 12; limit++) {
        others += out(input, limit, output) != halide_error_code_requirement_failed;
        out_release();
        leaks += held != 0;
    }
    printf("%d %d %d\n", others, leaks, strstr(last_error, "row 11") != NULL);
}
)");
    EXPECT_EQ(output_of_caller(scratch, caller, checked_gcc), "1 1 0 0 65\n0 0 1\n");
}

TEST(ExportedRuntime, RefusesStorageThatOverflowsAndBuffersThatAreEmpty) {
    const Scratch scratch;
    must_export(scratch, R"(ImageParam in(Int(32), 1, "in");
Param<int> n("n");
Var x, y, z;
Func huge("huge"), out("out");
huge(x, y, z) = x + y + z;
out(x) = huge(0, 0, 0) + huge(n, n, n) + BoundaryConditions::repeat_edge(in)(x);
huge.compute_root();
)");
    const std::string caller = caller_of("out", R"(
int main(void) {
    halide_buffer_t *input = make(halide_type_int, 32, 2, -1, -1), *output = make(halide_type_int, 32, 2, -1, -1);
    halide_set_error_handler(note_error);
    printf("%d", out(input, 1 << 22, output));
    printf(" %s\n", last_error);
    input->dim[0].extent = 0;
    printf("%d", out(input, 1, output));
    printf(" %s\n", last_error);
    output->dim[0].extent = 0;
    printf("%d\n", out(input, 1, output));
}
)");
    EXPECT_EQ(output_of_caller(scratch, caller, checked_gcc),
              "-5 the storage of 'huge' would be larger than a buffer can be\n"
              "-4 input 'in' is empty, which it may only be if all outputs are\n0\n");
}

TEST(ExportedRuntime, KeepsMemoizedResultsUpToItsSize) {
    const Scratch scratch;
    must_export(scratch, R"(Param<int> k("k");
Var x;
Func table, out("out");
table(x) = print_when(x == 0, k, "computed");
out(x) = table(x) + 1;
table.compute_root().memoize();
)");
    const std::string caller = caller_of("out", std::string(counting_allocator) + R"(
static void call_with(const char *keys) {
    halide_buffer_t *output = make(halide_type_int, 32, 1000, -1, -1);
    for (; *keys; keys++) {
        if (out(*keys - '0', output) != 0 || ((int *)output->padding)[999] != *keys - '0' + 1) {
            printf("wrong\n");
        }
    }
    printf("%d held\n", held);
}

int main(void) {
    halide_memoization_cache_set_size(9000);
    call_with("121312");
    halide_memoization_cache_set_size(1);
    call_with("22");
    halide_memoization_cache_evict(NULL, 0);
    call_with("");
}
)");
    EXPECT_EQ(output_of_caller(scratch, caller, checked_gcc),
              "1 computed\n2 computed\n3 computed\n2 computed\n2 held\n1 held\n0 held\n");
}

TEST(ExportedRuntime, ServesSeveralThreadsAtOnce) {
    const Scratch scratch;
    must_export(scratch, R"(Param<int> k("k");
Var x, y;
Func table, ahead, out("out");
table(x) = x * k;
ahead(x, y) = table(x) + y;
out(x, y) = ahead(x, y) + ahead(x, y + 1);
table.compute_root().memoize();
ahead.store_root().compute_at(out, y).async();
)");
    const std::string caller = caller_of("out", R"(
#include <pthread.h>
static void *work(void *argument) {
    halide_buffer_t *output = (halide_buffer_t *)argument;
    for (int turn = 0; turn < 40; turn++) {
        if (out(turn % 5, output) != 0 || ((int *)output->padding)[79] != 18 * (turn % 5) + 15) {
            printf("wrong\n");
        }
    }
    return NULL;
}

int main(void) {
    pthread_t threads[4];
    halide_memoization_cache_set_size(400);
    for (int i = 0; i < 4; i++) {
        pthread_create(&threads[i], NULL, work, make(halide_type_int, 32, 10, 8, -1));
    }
    for (int i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
    }
    printf("done\n");
}
)");
    EXPECT_EQ(output_of_caller(scratch, caller, checked_gcc), "done\n");
}

TEST(ExportedRuntime, PrintsAsARunDoes) {
    const Scratch scratch;
    const std::string words(300, 'w');
    must_export(scratch, fmt::format(R"(Var x;
Func out("out");
out(x) = print(x - 1, "{{i}} 100%s \"*/??/", x * -1.5f, cast<double>(x) / 3, x == 1, cast<uint64_t>(x - 1), 3e38f * x, "{}");
out.realize({{2}});
)",
                                     words));
    const Outcome run = run_loopwright(scratch, {"run", scratch.path("source/document.cpp")});
    const std::string printed =
        output_of_caller(scratch, caller_of("out", "int main(void) { return out(make(0, 32, 2, -1, -1)); }"));
    EXPECT_TRUE(has_text(printed, "0 {i} 100%s \"*/?\?/ -1.500000 3.333333e-01 true 0 3000")) << printed;
    EXPECT_TRUE(has_text(run.err, printed.substr(printed.find('\n') + 1))) << run.err << printed;
}

TEST(ExportedRuntime, TakesOptionsAndAProfilerAndAbortsByDefault) {
    const Scratch scratch;
    must_export(scratch,
                "Var x; Func half(\"half\"), out(\"out\"); half(x) = x / 2; out(x) = half(x); half.compute_root();");
    scratch.write("source/caller.c", caller_of("out", R"(
static void report(void *context, const char *what, double ms) { printf("%s %s %d\n", (char *)context, what, ms < 1e6); }

int main(void) {
    halide_buffer_t *output = make(halide_type_int, 32, 9, -1, -1);
    printf("%d\n", halide_get_num_threads());
    const halide_error_handler_t usual = halide_set_error_handler(note_error);
    const char *options[][2] = {{"threads", "3"}, {"threads", "3x"}, {"threads", ""}, {"device", "0"}};
    for (int i = 0; i < 4; i++) {
        const int code = out_set_option(options[i][0], options[i][1]);
        printf("%d %d %s\n", code, halide_get_num_threads(), last_error);
    }
    char kind[] = "stage";
    out_set_profiler(report, kind);
    out(output);
    out_set_profiler(NULL, NULL);
    out(output);
    halide_set_error_handler(usual);
    out(NULL);
    printf("still here\n");
}
)"));
    const Outcome outcome =
        run_shell(scratch, "gcc -I. source/caller.c out.c -pthread -lm && HL_NUM_THREADS=5 ./a.out; echo $?");
    EXPECT_EQ(outcome.out, R"(5
0 3 
-1 3 'threads' takes a whole number from 0 to 1024, not '3x'
-1 3 'threads' takes a whole number from 0 to 1024, not ''
-1 3 there is no option 'device': this pipeline runs on the CPU, and has only 'threads'
stage half 1
stage out 1
Error: output 'out' is a null pointer
134
)");
}

TEST(ExportedRuntime, HonoursTheFeaturesOfTheTarget) {
    const Scratch scratch;
    const std::string_view sketch = "Param<int> k(\"k\", 1, 0, 5); Var x; Func out(\"out\"); out(x) = x + k;";
    must_export(scratch, sketch, {"--name", "unchecked", "--target", "host-no_asserts-no_runtime"});
    EXPECT_TRUE(has_text(must_run(scratch, "gcc -c unchecked.c && nm unchecked.o"), "U halide_error\n"));
    must_export(scratch, sketch, {"--name", "unasked", "--target", "host-no_bounds_query"});
    const std::string caller = "#include \"unasked.h\"\n" + caller_of("unchecked", R"(
int main(void) {
    halide_set_error_handler(note_error);
    printf("%d", unchecked(3, make(halide_type_uint, 32, 4, -1, -1)));
    printf(" %d", unchecked(3, asking(make(halide_type_int, 32, 4, -1, -1))));
    printf(" %d\n", unasked(3, asking(make(halide_type_int, 32, 4, -1, -1))));
}
)");
    EXPECT_EQ(output_of_caller(scratch, caller), "0 0 -34\n");
}

TEST(ExportedRuntime, ProposesShapesThatCoverWhatIsTouched) {
    const Scratch scratch;
    must_export(scratch, R"(ImageParam in(Int(32), 2, "in");
in.dim(0).set_min(0).dim(1).set_extent(in.dim(1).extent() / 6 * 6);
Var x, y;
Func out("out");
out(x, y) = in(x + 2, y) + in(x + 2, y + 1);
)");
    const std::string caller = caller_of("out", R"(
int main(void) {
    halide_buffer_t *input = asking(make(halide_type_int, 32, 0, 0, -1));
    printf("%d\n", out(input, make(halide_type_int, 32, 10, 6, -1)));
    show("in", input);
}
)");
    EXPECT_EQ(output_of_caller(scratch, caller, checked_gcc), "0\nin 0.32 [0 12 1] [0 12 12]\n");
}

} // namespace
} // namespace lw::library
