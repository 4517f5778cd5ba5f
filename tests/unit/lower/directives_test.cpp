// Each directive leaves a mark on the structure, and on the work done, that is missing if it is ignored.

#include "tests/unit/lower/trace.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Sketch blur(const std::string& schedule) {
    return Sketch("Func g, f; g(x, y) = in(x, y) + in(x + 1, y); f(x, y) = g(x, y) + g(x, y + 1) + g(x, y + 2);\n" +
                  schedule);
}

Sketch totals(const std::string& schedule) {
    return Sketch(
        "Func g, f; RDom r(0, 5, 0, 3, \"r\"); g(x, y) = 0; g(x, y) += in(x + r.x, y + r.y); f(x, y) = g(x, y);\n" +
        schedule);
}

TEST(Directives, WithoutAnyAPureFuncIsInlined) {
    EXPECT_EQ(blur("").outline(), "f{for y{for x}}");
    EXPECT_EQ(points(blur(""), "g", 6, 4), 0);
}

TEST(Directives, SplitMakesTwoLoops) {
    const Sketch sketch = blur("f.split(x, xo, xi, 12);");
    EXPECT_EQ(sketch.outline(), "f{for y{for xo{for xi}}}");
    EXPECT_EQ(as_int(statements_in<For>(sketch).back().extent), 12);
}

TEST(Directives, TileSplitsAndReorders) {
    const Sketch sketch = blur("f.tile(x, y, xo, yo, xi, yi, 4, 2); g.compute_at(f, xo);");
    EXPECT_EQ(sketch.outline(), "f{for yo{for xo{store g, g{for y{for x}}, for yi{for xi}}}}");
    EXPECT_THAT(extents_of(sketch, "g"), ElementsAre(4, 4));
}

TEST(Directives, FuseMakesOneLoop) {
    const Sketch sketch = blur("f.fuse(x, y, t);");
    EXPECT_EQ(sketch.outline(), "f{for t}");
    EXPECT_EQ(statements_in<For>(sketch).size(), 1);
    EXPECT_EQ(points(sketch, "f", 5, 3), 15);
}

TEST(Directives, ReorderSwapsLoops) {
    const Sketch sketch = blur("f.reorder(y, x);");
    EXPECT_EQ(sketch.outline(), "f{for x{for y}}");
    EXPECT_EQ(sketch.ir()[statements_in<For>(sketch).front().var].name, "x");
}

TEST(Directives, VectorizeGivesDenseVectors) {
    const Sketch sketch = blur("f.vectorize(x, 8);");
    for (const Store& store : statements_in<Store>(sketch)) {
        EXPECT_EQ(store.value->type.lanes, 8);
        for_each_node(store.value, [](Expr e) { EXPECT_TRUE(!e->is_load() || e->args[0]->op == Op::Ramp); });
    }
    EXPECT_EQ(points(sketch, "f", 16, 2), 32);
}

TEST(Directives, UnrollCopiesTheBody) {
    const Sketch sketch = blur("f.bound(x, 0, 3).unroll(x);");
    EXPECT_EQ(statements_in<Store>(sketch).size(), 3);
    EXPECT_EQ(statements_in<For>(sketch).size(), 1);
}

TEST(Directives, ParallelMarksItsLoop) {
    const Sketch sketch = blur("f.parallel(y, 4);");
    EXPECT_EQ(statements_in<For>(sketch).front().kind, LoopKind::Parallel);
    EXPECT_EQ(statements_in<For>(sketch).back().kind, LoopKind::Serial);
}

TEST(Directives, ComputeRootComputesEachPointOnce) {
    const Sketch sketch = blur("g.compute_root();");
    EXPECT_EQ(sketch.outline(), "store g, g{for y{for x}}, f{for y{for x}}");
    EXPECT_EQ(points(sketch, "g", 8, 8), 80);
}

TEST(Directives, ComputeAtRecomputesForEachTurn) {
    const Sketch sketch = blur("g.compute_at(f, y);");
    EXPECT_EQ(sketch.outline(), "f{for y{store g, g{for y{for x}}, for x}}");
    EXPECT_EQ(points(sketch, "g", 8, 8), 192);
}

TEST(Directives, StoreRootSlidesAndFolds) {
    const Sketch sketch = blur("g.store_root().compute_at(f, y);");
    EXPECT_EQ(sketch.outline(), "store g, f{for y{g{for y{for x}}, for x}}");
    EXPECT_EQ(points(sketch, "g", 8, 8), 80);
    EXPECT_THAT(extents_of(sketch, "g"), ElementsAre(-1, 4));
}

TEST(Directives, StoreAtSlidesWithinEachStrip) {
    const Sketch sketch = blur("f.split(y, yo, yi, 10).parallel(yo); g.store_at(f, yo).compute_at(f, yi);");
    EXPECT_EQ(sketch.outline(), "f{parallel yo{store g, for yi{g{for y{for x}}, for x}}}");
    EXPECT_EQ(points(sketch, "g", 8, 20), 8 * 24);
    EXPECT_THAT(extents_of(sketch, "g"), ElementsAre(-1, 4));
}

TEST(Directives, BoundFixesTheRegionAndChecksIt) {
    const Sketch sketch = blur("g.compute_root().bound(y, -2, 20);");
    EXPECT_EQ(points(sketch, "g", 4, 4), 80);
    EXPECT_THAT([&] { sketch.run(4, 30); },
                testing::ThrowsMessage<RunError>(HasSubstr("'g' is needed from 0 to 31 in 'y'")));
}

TEST(Directives, UnscheduledSilencesTheWarningAboutAnUpdate) {
    EXPECT_THAT(totals("g.compute_root().vectorize(x, 4);").messages(),
                HasSubstr("warning: 'g.update(0)' has no schedule"));
    EXPECT_EQ(totals("g.compute_root().vectorize(x, 4); g.update().unscheduled();").messages(), "");
}

TEST(Tails, GuardWithIfComputesExactlyTheRegion) {
    const Sketch sketch = blur("g.compute_root().split(x, xo, xi, 4, TailStrategy::GuardWithIf);");
    EXPECT_EQ(points(sketch, "g", 6, 1), 18);
    EXPECT_THAT(sketch.required_input(3, 1), ElementsAre(0, 3, 0, 2));
}

TEST(Tails, RoundUpComputesPastTheEnd) {
    const Sketch sketch = blur("g.compute_root().split(x, xo, xi, 4, TailStrategy::RoundUp);");
    EXPECT_EQ(points(sketch, "g", 6, 1), 24);
    EXPECT_THAT(sketch.required_input(6, 1), ElementsAre(0, 8, 0, 2));
}

TEST(Tails, ShiftInwardsRecomputesInside) {
    const Sketch sketch = blur("g.compute_root().split(x, xo, xi, 4, TailStrategy::ShiftInwards);");
    EXPECT_EQ(points(sketch, "g", 6, 1), 24);
    EXPECT_THAT(sketch.required_input(6, 1), ElementsAre(0, 6, 0, 2));
    EXPECT_THAT(sketch.required_input(3, 1), ElementsAre(-1, 3, 0, 2));
}

TEST(Tails, AutoShiftsAPureStageRoundsUpAnUpdateAndGuardsAnRVar) {
    EXPECT_THAT(blur("g.compute_root().split(x, xo, xi, 4);").required_input(3, 1), ElementsAre(-1, 3, 0, 2));
    EXPECT_THAT(totals("g.compute_root(); g.update().split(x, xo, xi, 4);").required_input(6, 1),
                ElementsAre(0, 11, 0, 2));
    EXPECT_THAT(totals("RVar ro, ri; g.compute_root(); g.update().split(r.x, ro, ri, 4);").required_input(6, 1),
                ElementsAre(0, 9, 0, 2));
}

TEST(Tails, AGuardAlsoLimitsProducersInsideIt) {
    const Sketch sketch = blur("f.split(x, xo, xi, 4, TailStrategy::GuardWithIf); g.compute_at(f, xi);");
    EXPECT_THAT(sketch.required_input(6, 1), ElementsAre(0, 6, 0, 2));
}

TEST(Tails, AnOutputSmallerThanItsTileIsRefused) {
    const Sketch sketch = blur("f.vectorize(x, 8);");
    EXPECT_THAT([&] { sketch.run(5, 2); },
                testing::ThrowsMessage<RunError>(HasSubstr("this split needs at least 8 points")));
    const Sketch nested = blur("f.split(x, xo, xi, 2).split(xo, yo, yi, 5);");
    EXPECT_THAT([&] { nested.run(6, 2); },
                testing::ThrowsMessage<RunError>(HasSubstr("this split needs at least 5 turns of 'xo'")));
}

TEST(Sliding, GoesAlongTwoLoopsAtOnce) {
    const Sketch sketch(
        "Func g, f; g(x, y) = in(x, y); f(x, y) = g(x, y) + g(x + 2, y + 1); g.store_root().compute_at(f, x);");
    EXPECT_EQ(points(sketch, "g", 6, 5), 8 * 6);
}

TEST(Sliding, GoesBackwards) {
    const Sketch sketch(
        "Func g, f; g(x, y) = in(x, y); f(x, y) = g(x, -y) + g(x, 2 - y); g.store_root().compute_at(f, y);");
    EXPECT_EQ(points(sketch, "g", 3, 9), 3 * 11);
    EXPECT_THAT(extents_of(sketch, "g"), ElementsAre(-1, 4));
}

TEST(Sliding, SparesTheProducersOfAWindowToo) {
    const Sketch sketch("Func h, g, f; h(x, y) = in(x, y); g(x, y) = h(x, y) * 2; f(x, y) = g(x, y) + g(x, y + 2);"
                        "g.store_root().compute_at(f, y); h.compute_at(f, y);");
    EXPECT_EQ(points(sketch, "h", 4, 8), 40);
}

TEST(Sliding, WarmsUpAChainSoThatEachRingHoldsOneWindow) {
    for (const char* split : {"", "f.split(y, yo, y, 5, TailStrategy::GuardWithIf);"}) {
        const Sketch sketch(fmt::format("Func k, h, g, f; k(x, y) = in(x, y); h(x, y) = k(x, y - 1) + k(x, y + 1);"
                                        "g(x, y) = h(x, y - 1) + h(x, y + 1); f(x, y) = g(x, y - 1) + g(x, y + 1); {}"
                                        "for (Func s : {{k, h, g}}) s.store_root().compute_at(f, y);",
                                        split));
        EXPECT_EQ(as_int(sketch.place(PlaceKind::Storage, "k").folds.at(0).factor), 4);
        EXPECT_EQ(points(sketch, "k", 3, 4), 3 * 10);
        EXPECT_THAT(sketch.required_input(3, 9), ElementsAre(0, 2, -3, 11));
    }
}

TEST(Sliding, FeedsATailThatShiftsBackIntoTheWindow) {
    const Sketch sketch("Func h, g, f; h(x, y) = in(x, y); g(x, y) = h(x, y) * 2; f(x, y) = g(x, y) + g(x, y + 3);"
                        "g.store_root().compute_at(f, y).split(y, yo, yi, 3); h.compute_at(f, y);");
    EXPECT_EQ(sketch.place(PlaceKind::Production, "g").slides.size(), 1);
    EXPECT_EQ(sketch.run(4, 8).difference, "");
}

TEST(Sliding, DeclinesWhereATailWouldResetAnUpdatedPoint) {
    const Sketch sketch("Func g, f; g(x, y) = 1; g(x, y) += in(x, y); f(x, y) = g(x, y) + g(x, y + 3);"
                        "g.store_root().compute_at(f, y).split(y, yo, yi, 3);");
    EXPECT_TRUE(sketch.place(PlaceKind::Production, "g").slides.empty());
    EXPECT_EQ(sketch.run(4, 8).difference, "");
}

TEST(Sliding, SaysWhyItDeclines) {
    const Sketch sketch(
        "Func g, f; g(x, y) = in(x, y); f(x, y) = g(x + y, y) + g(x + y, y + 1); g.store_root().compute_at(f, y);");
    ASSERT_FALSE(sketch.lowered().declined.empty());
    EXPECT_THAT(sketch.lowered().declined[0].reason, HasSubstr("'g' does not slide along 'y'"));
    EXPECT_EQ(points(sketch, "g", 4, 4), 32);
}

/// Whether some loop is a steady state, and none of those has a min, a max, a guard or a gather in it.
bool has_clean_steady_state(const Sketch& sketch) {
    bool found = false;
    bool clean = true;
    for (const For& loop : statements_in<For>(sketch)) {
        if (loop.part != LoopPart::Steady) {
            continue;
        }
        found = true;
        for_each_stmt(sketch.ir(), loop.body, [&](StmtId id) {
            clean &= !sketch.ir()[id].as<If>();
            for_each_node(operands(sketch.ir()[id]), [&](Expr e) { clean &= e->op != Op::Min && e->op != Op::Max; });
        });
    }
    return found && clean;
}

TEST(Partitioning, LeavesNoClampsOrGuardsInTheSteadyState) {
    for (const char* schedule : {"", "f.vectorize(x, 8);", "f.vectorize(x, 8, TailStrategy::GuardWithIf);",
                                 "f.tile(x, y, xi, yi, 128, 16).vectorize(xi, 8);"}) {
        for (const char* edge : {"Func e = BoundaryConditions::repeat_edge(in);",
                                 "Func e; e(x, y) = in(clamp(x, 0, in.width() - 1), clamp(y, 0, in.height() - 1));"}) {
            const Sketch sketch(
                fmt::format("{} Func f; f(x, y) = e(x - 1, y - 1) + e(x + 2, y + 1); {}", edge, schedule));
            EXPECT_TRUE(has_clean_steady_state(sketch)) << sketch.code();
            EXPECT_GE(points(sketch, "f", 131, 17), 131 * 17);
        }
    }
}

TEST(Vectors, CarryAnInlineReductionAlong) {
    const Sketch sketch("Func f; RDom r(0, 5); f(x, y) = sum(in(x + r, y)); f.vectorize(x, 8);");
    for (const Store& store : statements_in<Store>(sketch)) {
        EXPECT_EQ(store.value->type.lanes, 8) << sketch.code();
    }
    EXPECT_EQ(points(sketch, "f", 16, 2), 32);
}

TEST(Vectors, StayWholeWhereAReductionInsideThemIsPartitioned) {
    for (const int taps : {9, 40}) {
        const Sketch sketch(
            fmt::format("Func e = BoundaryConditions::repeat_edge(in), g, f; RDom r(0, {}); g(x, y) = 0;"
                        "g(x, y) += e(x + r - 4, y); f(x, y) = g(x, y); f.vectorize(x, 8);"
                        "g.compute_at(f, x).vectorize(x); g.update().vectorize(x);",
                        taps));
        for (const Store& store : statements_in<Store>(sketch)) {
            EXPECT_EQ(store.value->type.lanes, 8) << sketch.code();
        }
        EXPECT_EQ(points(sketch, "f", 16, 2), 32);
    }
}

TEST(Storage, IsFreedAfterItsLastReader) {
    const Sketch sketch("Func a, b, d, f; a(x, y) = in(x, y); b(x, y) = a(x, y); d(x, y) = b(x, y); f(x, y) = d(x, y);"
                        "a.compute_root(); b.compute_root(); d.compute_root();");
    int live = 0;
    int most = 0;
    for (const StmtId id : children(sketch.ir()[sketch.lowered().program])) {
        live += (sketch.ir()[id].as<Allocate>() ? 1 : 0) - (sketch.ir()[id].as<Free>() ? 1 : 0);
        most = std::max(most, live);
    }
    EXPECT_EQ(most, 2);
}

TEST(Storage, IsSizedForAReductionThatIsComputedAtThePoint) {
    const Sketch sketch("Func g, f; RDom r(0, 3); g(x, y) = in(x, y); f(x, y) = sum(g(x + r, y)); g.compute_at(f, x);");
    EXPECT_THAT(extents_of(sketch, "g"), ElementsAre(3, 1));
    EXPECT_EQ(points(sketch, "g", 4, 2), 24);
}

TEST(Bounds, FollowTheValuesThatAFuncCanHave) {
    const Sketch sketch(
        "Func index, f; index(x, y) = clamp(x * y, 2, 7); f(x, y) = in(index(x, y), 0); index.compute_root();");
    EXPECT_THAT(sketch.required_input(9, 9), ElementsAre(2, 7, 0, 0));
}

TEST(IllegalSchedules, AreErrorsAtTheDirective) {
    const std::pair<const char*, const char*> cases[] = {
        {"g.vectorize(x, 8);", "2: error: 'g' is inlined"},
        {"g.store_root();", "2: error: 'g' has a store level, but is inlined"},
        {"f.hoist_storage(g, x);", "2: error: 'f' is an output"},
        {"g.compute_at(g, x);", "2: error: 'g' cannot be computed at loop 'x' of 'g'"},
        {"f.split(x, y, xi, 4);", "2: error: 'f' already has a loop 'y'"},
        {"f.reorder(x, x);", "2: error: this reorder of 'f' names 'x' twice"},
        {"f.unroll(y);", "2: error: 'f' cannot unroll 'y'"},
        {"f.unroll(x, 1000000);", "2: error: 'f' cannot unroll"},
        {"f.bound(c, 0, 3);", "2: error: 'f' cannot bound 'c'"},
        {"f.split(x, xo, xi, 4).vectorize(xi); g.store_root().compute_at(f, xi);",
         "2: error: 'g' is stored outside the vector"},
    };
    for (const auto& [schedule, message] : cases) {
        EXPECT_THAT(blur(schedule).messages(), HasSubstr(message)) << schedule;
        EXPECT_FALSE(blur(schedule).ok()) << schedule;
    }
    EXPECT_THAT(totals("g.update().reorder(r.y, r.x);").messages(), Not(HasSubstr("error")));
}

TEST(IllegalSchedules, OfferTheLoopThatWasMeant) {
    EXPECT_THAT(blur("g.vectorize(x, 8);").fixed(), HasSubstr("g.compute_root().vectorize(x, 8);"));
    EXPECT_THAT(blur("f.split(x, xo, xi, 16); f.vectorize(x, 8);").fixed(), HasSubstr("f.vectorize(xi, 8);"));
    EXPECT_THAT(blur("f.split(x, xo, xi, 16); g.compute_at(f, x);").fixed(), HasSubstr("g.compute_at(f, xo);"));
    EXPECT_THAT(totals("g.unroll(r.x);").fixed(), HasSubstr("g.update().unroll(r.x);"));
}

TEST(SkippedStages, AreThoseThatASelectHasRuledOut) {
    const auto chosen = [](const std::string& condition, const std::string& schedule) {
        return Sketch("Param<bool> on(false); Func h, g, f; h(x, y) = in(x, y); g(x, y) = h(x, y) + h(x, y + 1);"
                      "f(x, y) = select(" +
                      condition + ", g(x, y), 0);" + schedule);
    };
    const std::string at_root = "h.compute_root(); g.compute_root();";
    const std::string at_row = "h.compute_at(f, y); g.compute_at(f, y);";
    EXPECT_EQ(points(chosen("on", at_root), "h", 4, 8), 0);
    EXPECT_EQ(points(chosen("on && x > 1", at_root), "g", 4, 8), 0);
    EXPECT_EQ(points(chosen("!on", at_root), "g", 4, 8), 32);
    EXPECT_EQ(points(chosen("on || x > 1", at_row), "g", 4, 8), 32);
    EXPECT_EQ(points(chosen("y % 4 == 1", at_row), "h", 4, 8), 16);
    // A window must see every turn.
    for (const char* level : {"compute_at(f, y);", "compute_at(g, y);", "compute_at(f, y).async();"}) {
        EXPECT_EQ(any_fault(chosen("y % 4 == 1", std::string("g.compute_at(f, y); h.store_root().") + level)), "");
    }
}

TEST(Outputs, StayAtTheRootWithAWarning) {
    const Sketch sketch = blur("f.compute_at(g, x).store_at(g, y);");
    EXPECT_THAT(sketch.messages(), HasSubstr("2: warning: this has no effect, because 'f' is an output"));
    EXPECT_EQ(any_fault(sketch), "");
}

TEST(Sliding, FollowsAnUpsamplingWhosePartsRiseAndFall) {
    const Sketch sketch("Func g, f; g(x, y) = in(x, y); f(x, y) = g(x, y / 2 - 1 + 2 * (y % 2)) + g(x, y / 2);"
                        "g.store_root().compute_at(f, y);");
    EXPECT_EQ(points(sketch, "g", 1, 32), 18);
    EXPECT_EQ(extents_of(sketch, "g").back(), 2);
    EXPECT_EQ(any_fault(sketch), "");
}

TEST(Sliding, KeepsNothingThatOnlyAConsumersTailAskedFor) {
    for (const std::string tail :
         {"vectorize(x, 4, TailStrategy::RoundUp)", "split(x, xo, xi, 1).vectorize(xi, 4, TailStrategy::RoundUp)"}) {
        const Sketch sketch("Func e, h, g, f; e(x, y) = in(x, y); h(x, y) = e(x + 1, y) * 5; g(x, y) = h(x, y) + 1;"
                            "f(x, y) = g(x, y); e.compute_at(f, x); h.store_at(f, y).compute_at(g, y);"
                            "g.compute_at(f, x)." +
                            tail + ";");
        EXPECT_EQ(any_fault(sketch), "") << tail;
        EXPECT_THAT(declined_in(sketch), HasSubstr("a tail of 'g'"));
    }
}

TEST(Sliding, FoldsForAllSpecializationsOfItsConsumer) {
    for (const std::string value : {"true", "false"}) {
        const Sketch sketch = blur("Param<bool> wide(" + value +
                                   "); g.store_root().compute_at(f, y);"
                                   "f.specialize(wide).split(y, y, yi, 4, TailStrategy::GuardWithIf);");
        EXPECT_EQ(extents_of(sketch, "g").back(), 8);
        EXPECT_EQ(any_fault(sketch), "");
    }
}

int32_t nodes_for_chain(int length, const char* schedule) {
    const Sketch sketch(fmt::format(
        "Func f, last = BoundaryConditions::repeat_edge(in);"
        "for (int i = 0; i < {}; i++) {{ Func g; g(x, y) = last(x - 1, y - 1) + last(x + 1, y + 1); {}; last = g; }}"
        "f(x, y) = last(x, y);",
        length, schedule));
    EXPECT_TRUE(sketch.ok()) << sketch.messages();
    return sketch.ir().expr_count() + sketch.ir().stmt_count();
}

TEST(CompileCost, GrowsInStepWithAChain) {
    for (const char* schedule :
         {"g.compute_root().vectorize(x, 8)", "g.store_root().compute_at(f, y).vectorize(x, 8)"}) {
        EXPECT_LT(nodes_for_chain(32, schedule), nodes_for_chain(8, schedule) * 5) << schedule;
        EXPECT_LT(nodes_for_chain(128, schedule), nodes_for_chain(32, schedule) * 5) << schedule;
    }
}

TEST(CompileCost, OfInlinedStencilsIsNotExponential) {
    EXPECT_LT(nodes_for_chain(40, ""), 100'000);
}

} // namespace
} // namespace lw
