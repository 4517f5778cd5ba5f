// compute_with and specialize: the directives that change which nests there are.

#include "tests/unit/lower/trace.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Sketch siblings(const std::string& schedule) {
    return Sketch("Func p, a, b, f; p(x, y) = in(x, y) * 2; a(x, y) = p(x, y) + 1; b(x, y) = p(x, y) - x;"
                  "f(x, y) = a(x, y) * b(x + 1, y + 3); a.compute_root(); b.compute_root();\n" +
                  schedule);
}

Sketch updated_siblings(const std::string& schedule) {
    return Sketch("Func a, b, f; a(x, y) = x; a(x, y) += in(x, y); b(x, y) = y; b(x, y) *= in(x, y);"
                  "f(x, y) = a(x, y) + b(x, y + 9); a.compute_root(); b.compute_root();\n" +
                  schedule);
}

TEST(ComputeWith, SharesTheLoopsDownToTheOneThatIsNamed) {
    EXPECT_EQ(siblings("b.compute_with(a, y);").outline(),
              "store b, store a, a{for y{for x, b{for x}}}, f{for y{for x}}");
    EXPECT_EQ(siblings("b.compute_with(a, x);").outline(), "store b, store a, a{for y{for x{b}}}, f{for y{for x}}");
}

TEST(ComputeWith, EachStageCoversJustItsOwnRegion) {
    const Sketch sketch = siblings("b.compute_with(a, x);");
    EXPECT_EQ(points(sketch, "a", 5, 4), 20);
    EXPECT_EQ(points(sketch, "b", 5, 4), 20);
}

TEST(ComputeWith, AlignmentDecidesHowManyTurnsTheSharedLoopHas) {
    // The producer is computed once in each turn.
    const auto turns = [](const std::string& strategy) {
        const Trace run =
            trace(siblings("b.compute_with(a, y, LoopAlignStrategy::" + strategy + "); p.compute_at(a, y);"), 5, 4);
        EXPECT_EQ(run.fault, "");
        return std::ranges::count(run.productions, 'p');
    };
    EXPECT_EQ(turns("NoAlign"), 7);
    EXPECT_EQ(turns("AlignStart"), 4);
    EXPECT_EQ(turns("AlignEnd"), 4);
}

TEST(ComputeWith, KeepsTheResult) {
    for (const char* schedule : {
             "a.vectorize(x, 4); b.vectorize(x, 8).compute_with(a, y); a.parallel(y); b.parallel(y);",
             "a.split(x, xo, xi, 4).vectorize(xi); b.split(x, xo, xi, 3).vectorize(xi).compute_with(a, xi);",
             "b.compute_with(a, x); p.compute_at(a, x);",
             "b.compute_with(a, y); p.store_root().compute_at(a, y);",
             "b.compute_with(a, y); p.in(b).compute_at(b, y);",
             "b.compute_with(a, Var::outermost());",
             "a.compute_at(f, y).store_root(); b.compute_at(f, y).compute_with(a, x);",
             "a.specialize(in.width() > 9).split(x, xo, xi, 2); b.compute_with(a, y);",
         }) {
        EXPECT_EQ(any_fault(siblings(schedule)), "") << schedule;
    }
    for (const char* schedule : {
             "b.update().compute_with(a.update(), y);",
             "b.compute_with(a.update(), x);",
             "b.compute_with(a, y); a.update().compute_with(b, y); b.update().compute_with(a.update(), y);",
         }) {
        EXPECT_EQ(any_fault(updated_siblings(schedule)), "") << schedule;
    }
}

TEST(ComputeWith, RefusesWhatCannotShareLoops) {
    const std::pair<const char*, const char*> cases[] = {
        {"b.compute_at(f, y).compute_with(a, y);", "computed at different levels"},
        {"b.compute_inline().compute_with(a, y);", "'b' is inlined"},
        {"p.compute_root().compute_with(a, y);", "one needs what the other computes"},
        {"b.reorder(y, x).compute_with(a, y);", "must have the same names and kinds"},
        {"b.parallel(y).compute_with(a, y);", "must have the same names and kinds"},
        {"b.compute_with(a, y); a.compute_with(b, y);", "neither owns the loops"},
    };
    for (const auto& [schedule, message] : cases) {
        EXPECT_THAT(siblings(schedule).messages(), HasSubstr(message)) << schedule;
    }
    EXPECT_THAT(updated_siblings("b.compute_with(a.update(), y); a.compute_with(b.update(), y);").messages(),
                HasSubstr("must be complete before"));
}

Sketch moded(int mode, const std::string& schedule) {
    return Sketch(fmt::format("Param<int> mode(\"mode\", {}); Func g, f; g(x, y) = in(x, y);"
                              "f(x, y) = select(mode == 1, g(x + 100, y), g(x, y));\n{}",
                              mode, schedule));
}

TEST(Specialize, EachBranchHasItsOwnLoopsAndProducers) {
    EXPECT_EQ(moded(0, "g.compute_at(f, y); f.specialize(mode == 1).parallel(y);").outline(),
              "choice{f{parallel y{store g, g{for y{for x}}, for x}}, f{for y{store g, g{for y{for x}}, for x}}}");
}

TEST(Specialize, OnlyTheBranchThatRunsAsksForInput) {
    for (const std::string level : {"", "g.compute_root();", "g.compute_at(f, y);"}) {
        const std::string schedule = level + "f.specialize(mode == 1);";
        EXPECT_THAT(moded(0, schedule).required_input(4, 2), ElementsAre(0, 3, 0, 1)) << level;
        EXPECT_THAT(moded(1, schedule).required_input(4, 2), ElementsAre(100, 103, 0, 1)) << level;
        EXPECT_EQ(any_fault(moded(1, schedule)), "") << level;
    }
}

TEST(Specialize, MakesAnExtentConstant) {
    const Sketch sketch = moded(0, "f.specialize(f.output_buffer().height() == 2).unroll(y);");
    ASSERT_TRUE(sketch.ok()) << sketch.messages();
    EXPECT_EQ(statements_in<Store>(sketch).size(), 3);
    EXPECT_EQ(points(sketch, "f", 3, 2), 6);
}

TEST(Specialize, FailsWithTheUsersWords) {
    const std::string schedule = "f.specialize(mode == 1); f.specialize_fail(\"mode must be {1}\");";
    EXPECT_EQ(any_fault(moded(1, schedule)), "");
    EXPECT_THAT(any_fault(moded(2, schedule)), HasSubstr("mode must be {1}"));
}

TEST(Levels, OutermostIsOutsideAllLoopsOfEachStage) {
    EXPECT_EQ(moded(0, "g.compute_at(f, Var::outermost());").outline(), "f{store g, g{for y{for x}}, for y{for x}}");
}

TEST(Levels, IndependentErrorsComeTogetherEachWithAFix) {
    const Sketch sketch = siblings("a.compute_at(b, x);\nb.store_at(f, y);");
    EXPECT_THAT(sketch.messages(), HasSubstr("2: error: 'a' cannot be computed at loop 'x' of 'b'"));
    EXPECT_THAT(sketch.messages(), HasSubstr("3: error: 'b' cannot be stored at loop 'y' of 'f'"));
    EXPECT_THAT(sketch.fixed(), HasSubstr("a.compute_root();\nb.store_root();"));
    EXPECT_THAT(siblings("a.unroll(x);\nb.vectorize(y);").fixed(), HasSubstr("a.unroll(x, 4);\nb.vectorize(y, 8);"));
}

TEST(Levels, TheFixForAnUnknownExtentIsTheBoundThatWasEstimated) {
    const Sketch sketch = siblings("f.set_estimates({{0, 100}, {0, 3}}); f.unroll(y);");
    EXPECT_THAT(sketch.fixed(), HasSubstr("f.bound(y, 0, 3).unroll(y);"));
}

} // namespace
} // namespace lw
