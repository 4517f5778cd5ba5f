// What decides the points that a stage visits and stores: tails, bounds, conditions and constraints.

#include "tests/unit/lower/trace.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Sketch staged(const std::string& schedule) {
    return Sketch("Func g, f; g(x, y) = in(x, y) + 1; f(x, y) = g(x, y) * 2; g.compute_root();\n" + schedule);
}

Sketch with_update(const std::string& update, const std::string& schedule = "") {
    return Sketch("Func g, f; RDom r(0, 6, 0, 6, \"r\"); g(x, y) = x - y;" + update +
                  "f(x, y) = g(x, y); g.compute_root();\n" + schedule);
}

int masked_stores(const Sketch& sketch) {
    return static_cast<int>(
        std::ranges::count_if(statements_in<Store>(sketch), [](const Store& store) { return bool(store.mask); }));
}

TEST(PredicatedTails, MaskWhatTheySayAndRoundUpTheRest) {
    struct Row {
        const char* tail;
        bool masks_loads;
        bool masks_stores;
        int64_t last_read;
    };
    for (const Row& row :
         {Row{"Predicate", true, true, 9}, {"PredicateLoads", true, false, 9}, {"PredicateStores", false, true, 15}}) {
        const Sketch sketch = staged(fmt::format("g.vectorize(x, 8, TailStrategy::{});", row.tail));
        EXPECT_EQ(count_of(sketch, Op::MaskedLoad) > 0, row.masks_loads) << sketch.code();
        EXPECT_EQ(masked_stores(sketch) > 0, row.masks_stores) << sketch.code();
        EXPECT_THAT(sketch.required_input(10, 1), ElementsAre(0, row.last_read, 0, 0)) << row.tail;
        EXPECT_EQ(any_fault(sketch), "") << row.tail;
    }
}

TEST(BlendedTails, StoreWholeVectorsButUpdateEachPointOnce) {
    for (const std::string tail : {"RoundUpAndBlend", "ShiftInwardsAndBlend"}) {
        const Sketch sketch =
            with_update("g(x, y) = g(x, y) * 3 + in(x, y);", "g.update().vectorize(x, 8, TailStrategy::" + tail + ");");
        EXPECT_EQ(points(sketch, "g", 10, 1), 10 + 16) << tail;
        EXPECT_GT(count_of(sketch, Op::Select), 0) << tail;
        EXPECT_EQ(masked_stores(sketch), 0) << tail;
        EXPECT_EQ(sketch.required_input(10, 1)[1], tail == "RoundUpAndBlend" ? 15 : 9);
    }
}

TEST(BlendedTails, LanesThatMeetDoNotUndoEachOther) {
    for (const char* schedule : {
             "g.split(x, x, xi, 7).split(x, x, xo, 4, TailStrategy::RoundUpAndBlend).vectorize(xo);",
             "g.update().unroll(x, 2, TailStrategy::ShiftInwardsAndBlend).vectorize(x, 8);",
         }) {
        EXPECT_EQ(any_fault(with_update("g(x, y) = g(x, y) * 3 + in(x, y);", schedule)), "") << schedule;
    }
}

TEST(Order, AWrapperStandsBeforeItsConsumer) {
    const Sketch sketch = staged("g.in().compute_root();");
    EXPECT_EQ(sketch.pipeline().funcs[sketch.lowered().order.at(1)].name, "g_global_wrapper");
}

TEST(Rename, GivesALoopANewName) {
    EXPECT_EQ(staged("f.rename(y, t).split(x, y, xi, 2); g.compute_at(f, t);").outline(),
              "f{for t{store g, g{for y{for x}}, for y{for xi}}}");
}

TEST(ExplicitBounds, WidenTheRegionAsTheySay) {
    const auto read = [](const std::string& schedule) {
        const Sketch sketch("Func g, f; g(x, y) = in(x, y); f(x, y) = g(x - 5, y); g.compute_root();" + schedule);
        EXPECT_EQ(sketch.run(6, 1).difference, "") << schedule;
        return sketch.required_input(6, 1);
    };
    EXPECT_THAT(read(""), ElementsAre(-5, 0, 0, 0));
    EXPECT_THAT(read("g.align_bounds(x, 4);"), ElementsAre(-8, 3, 0, 0));
    EXPECT_THAT(read("g.align_bounds(x, 4, 1);"), ElementsAre(-7, 0, 0, 0));
    EXPECT_THAT(read("g.align_extent(x, 4);"), ElementsAre(-5, 2, 0, 0));
    EXPECT_THAT(read("g.bound_extent(x, 9);"), ElementsAre(-5, 3, 0, 0));
}

TEST(ExplicitBounds, AnExtentPerTileDoesNotCutWhatAllTilesNeed) {
    for (const std::string store : {"", ".store_root()"}) {
        EXPECT_EQ(any_fault(Sketch("Func h, g, f; h(x, y) = in(x, y); g(x, y) = h(x, y) + 1; f(x, y) = g(x, y);"
                                   "h.compute_root(); f.split(x, xo, xi, 2, TailStrategy::GuardWithIf);"
                                   "g.compute_at(f, xo).bound_extent(x, 3)" +
                                   store + ";")),
                  "");
    }
}

TEST(Sliding, DeclinesWhereTurnsOfAnInnerLoopSpoilEachOthersUpdates) {
    const Sketch sketch("Func g, f; RDom r(1, 4); g(x, y) = x + y * 7; g(r, y) = g(r - 1, y) * 3; g(x, y) *= 3;"
                        "f(x, y) = g(x, 1); g.store_root().compute_at(f, x);");
    EXPECT_EQ(any_fault(sketch), "");
    EXPECT_THAT(declined_in(sketch), HasSubstr("does not slide along 'y': an update reaches across 'x'"));
}

TEST(ExplicitBounds, AProducersWindowKeepsNothingWrongThatFillsUpAnExtent) {
    for (const std::string bound : {"bound_extent(y, 3)", "align_extent(y, 3)"}) {
        const Sketch sketch(
            "Func e, h, g, f; e(x, y) = in(x, y); h(x, y) = e(x, y) * 3; g(x, y) = h(x, y) + h(x, y + 1);"
            "f(x, y) = g(x, y); e.compute_at(f, y); h.compute_at(f, x).store_root(); g.compute_at(f, x)." +
            bound + ";");
        EXPECT_EQ(any_fault(sketch), "") << bound;
    }
}

TEST(Where, SkipsPointsAndAsksForNoInputThere) {
    const Sketch triangle = with_update("r.where(r.x + r.y < 4); g(x, y) += in(r.x + r.y, r.y);");
    EXPECT_EQ(points(triangle, "g", 1, 1), 1 + 10);
    EXPECT_EQ(triangle.required_input(1, 1)[1], 3);

    const Sketch edged = with_update("r.where(x + r.x >= 2 && 2 * (x + r.x) < 15); g(x, y) += in(x + r.x, y);");
    EXPECT_THAT(edged.required_input(9, 1), ElementsAre(2, 7, 0, 0));
    EXPECT_EQ(any_fault(edged), "");

    const Sketch narrowed = with_update("r.where(r.x < 3); g(x, y) += in(r.x * r.x, r.y);");
    EXPECT_THAT(narrowed.required_input(1, 1), ElementsAre(0, 4, 0, 5));
}

TEST(Where, MayReadMemory) {
    EXPECT_EQ(any_fault(with_update("r.where(in(r.x, r.y) % 3 == 0); g(r.x, y) += r.y;")), "");
}

TEST(Undef, SkipsTheStore) {
    const Sketch sketch = with_update("g(x, y) = select(x % 2 == 0, in(x, y), undef<int>());");
    EXPECT_EQ(points(sketch, "g", 6, 1), 6 + 3);
}

TEST(SeveralStores, AllOldValuesAreReadFirst) {
    const Sketch tuple("Func g, f; g(x, y) = Tuple(x, in(x, y)); g(x, y) = Tuple(g(x, y)[1], g(x, y)[0]);"
                       "f(x, y) = g(x, y)[0] * 1000 + g(x, y)[1]; g.compute_root().update().vectorize(x, 4);");
    EXPECT_EQ(any_fault(tuple), "");
    EXPECT_EQ(any_fault(with_update("g(scatter(r.x, r.x + 1), y) = gather(g(r.x + 1, y), g(r.x, y));")), "");
}

TEST(Require, StopsTheRunWithItsValues) {
    const Sketch sketch("Func f; f(x, y) = require(x < 3, in(x, y), \"x is\", x);");
    EXPECT_EQ(trace(sketch, 3, 1).fault, "");
    EXPECT_THAT(trace(sketch, 4, 1).fault, HasSubstr("x is 3"));
}

TEST(Constraints, MakeAnExtentConstantAndAreChecked) {
    const Sketch sketch = staged("f.output_buffer().dim(1).set_bounds(0, 3); f.unroll(y);");
    ASSERT_TRUE(sketch.ok()) << sketch.messages();
    EXPECT_EQ(trace(sketch, 4, 3).fault, "");
    EXPECT_THAT(trace(sketch, 4, 2).fault, HasSubstr("f.extent.1 is 2, but must be 3"));
}

TEST(Constraints, AnAlignedExtentLeavesNoTail) {
    const Sketch sketch = staged("auto d = f.output_buffer().dim(0); d.set_extent(d.extent() / 8 * 8);"
                                 "f.vectorize(x, 8, TailStrategy::GuardWithIf);");
    EXPECT_THAT(sketch.code(), Not(HasSubstr("tail")));
    EXPECT_EQ(points(sketch, "f", 16, 1), 16);
    EXPECT_THAT(trace(sketch, 12, 1).fault, HasSubstr("is 12, but must be 8"));
}

} // namespace
} // namespace lw
