// What a program prints, as the commands report it. The traces and nests are those of Halide 21, but for loop names.

#include "app/files/data_files.h"
#include "tests/support/process.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

Outcome run_program(const std::string& statements, std::vector<std::string> words = {}) {
    const Scratch scratch;
    scratch.write("case.cpp", "Var x, y, xo, xi; Func f, g, last;\n" + statements);
    words.insert(words.begin(), {"run", "case.cpp"});
    return run_loopwright(scratch, std::move(words));
}

TEST(ProgramOutput, HasEachReportInItsPlace) {
    const Outcome outcome = run_program(R"(
        f(x) = x * x;
        f.split(x, xo, xi, 2).vectorize(xi).trace_stores();
        printf("first\n");
        f.realize({3});
        f.print_loop_nest();
        printf("second\n");
        g(x) = print(x + 5, "at", x);
        g.realize({2});
        last(x) = 0.5f;
        last.trace_stores().realize({1});
        printf("too late\n");)",
                                        {"--pipeline", "3"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, StartsWith("first\n"
                                        "Begin pipeline f.0()\n"
                                        "Store f.0(<0, 1>) = <0, 1>\n"
                                        "Store f.0(<1, 2>) = <1, 4>\n"
                                        "End pipeline f.0()\n"
                                        "produce f:\n"
                                        "  for xo:\n"
                                        "    vectorized xi in [0, 1]:\n"
                                        "      f(...) = ...\n"
                                        "second\n"
                                        "5 at 0\n"
                                        "6 at 1\n"
                                        "Begin pipeline last.0()\n"
                                        "Store last.0(0) = 0.500000\n"
                                        "End pipeline last.0()\n"));
    EXPECT_THAT(outcome.err, Not(HasSubstr("too late")));
}

TEST(ProgramOutput, TracesLoadsOfFoldedStorageByTheirOwnCoordinates) {
    const Outcome outcome = run_program(R"(
        f(x) = 10 * x; g(x) = f(x) + f(x + 1);
        f.store_root().compute_at(g, x).trace_loads().trace_realizations();
        g.print_loop_nest();
        g.realize({4});)");
    EXPECT_THAT(outcome.err, StartsWith("store f:\n"
                                        "  produce g:\n"
                                        "    for x:\n"
                                        "      produce f:\n"));
    EXPECT_THAT(outcome.err, HasSubstr("      consume f:\n        g(...) = ...\n"));
    EXPECT_THAT(outcome.err, HasSubstr("Begin realization f.0(0, 5)\nProduce f.0\n"));
    EXPECT_THAT(outcome.err, HasSubstr("Load f.0(3) = 30\nLoad f.0(4) = 40\nEnd realization"));
}

TEST(ProgramOutput, IsCappedAndSaysSo) {
    const Outcome traced = run_program("f(x, y) = x + y; f.trace_stores().realize({200, 200});");
    EXPECT_THAT(traced.err, HasSubstr("\n[the rest is left out, past 100 kB]\n"));
    EXPECT_LT(traced.err.size(), 101'000);
    const Outcome huge = run_program("f(x, y) = x + y; f.trace_stores().realize({2000, 2000});");
    EXPECT_EQ(huge.status, 0);
    EXPECT_THAT(huge.err, HasSubstr("['f' is not traced: at this size it"));
}

TEST(ProgramOutput, NamesTheFaultOfAnEarlierSchedule) {
    const Outcome outcome = run_program("f(x) = x; g(x) = f(x); f.compute_at(g, y); g.print_loop_nest();"
                                        "last(x) = x; last.realize({1});");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, StartsWith("[no loop nest: "));
}

TEST(ProgramImages, AreLoadedFromBesideTheDocumentAndNeverSaved) {
    const Scratch scratch;
    std::filesystem::create_directories(scratch.path("lesson/images"));
    write_data_file(scratch.path("lesson/images/grey.png"),
                    *array_of(Type::unsigned_int(8), {{0, 3}, {0, 1}}, {10, 20, 30}));
    scratch.write("lesson/case.cpp", R"(#include "Halide.h"
        #include "halide_image_io.h"
        using namespace Halide;
        int main() {
            Buffer<uint8_t> input = Tools::load_image("images/grey.png");
            Var x, y;
            Func twice, next;
            twice(x, y) = input(x, y) * 2;
            Buffer<uint8_t> doubled = twice.realize({input.width(), input.height()});
            Tools::save_image(doubled, "doubled.png");
            next(x, y) = doubled(x + 1, y) + input(x, y);
            next.realize({2, 1});
        })");
    const Outcome outcome = run_loopwright(scratch, {"run", "lesson/case.cpp", "--pipeline", "2", "next=next.npy"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(values_of(*read_data_file(scratch.path("next.npy")).array), testing::ElementsAre(50, 80));
    EXPECT_FALSE(std::filesystem::exists(scratch.path("doubled.png")));

    scratch.write("lesson/images/grey.png", "no picture");
    const Outcome damaged = run_loopwright(scratch, {"run", "lesson/case.cpp"});
    EXPECT_EQ(damaged.status, 1);
    EXPECT_THAT(damaged.err, HasSubstr("case.cpp:5:"));
}

TEST(ProgramPipelines, GetNoAdviceToRemoveEachOthersSchedules) {
    const Scratch scratch;
    scratch.write("case.cpp", "Var x; Func f, g; f(x) = x; g(x) = x; f.unroll(x, 2); g.unroll(x, 2);"
                              "f.realize({8}); g.realize({8});");
    for (const char* number : {"1", "2"}) {
        const Outcome outcome = run_loopwright(scratch, {"show", "case.cpp", "--view", "advice", "--pipeline", number});
        EXPECT_EQ(outcome.status, 0);
        EXPECT_THAT(outcome.out, Not(HasSubstr("no output needs")));
    }
}

TEST(ProgramPipelines, AreListedWithTheirNumbers) {
    const Scratch scratch;
    scratch.write("case.cpp", "Var x; Func f, g;\nf(x) = x; f.realize({7});\ng(x) = x; g.compile_to_c(\"g.c\", {});");
    const Outcome outcome = run_loopwright(scratch, {"show", "case.cpp", "--view", "pipelines"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, testing::ContainsRegex("1 +f +realize 7 +case.cpp:2\n2 +g +compile_to_c +case.cpp:3\n"));
}

} // namespace
} // namespace lw
