#include "engine/analysis/order/visiting_order.h"
#include "engine/lower/lower.h"
#include "tests/unit/steps/walked.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::ElementsAre;
using Covered = VisitingOrder::Box;

VisitingOrder order_after(const std::string& text, const std::vector<int64_t>& extents, OrderQuery query = {}) {
    const Walked walked(text, extents);
    const std::shared_ptr<const Playback> played = walked.version(walked.last()).playback;
    const Trace& trace = played->replay->trace();
    query.grid = query.grid ? query.grid : grid_of_func(trace, played->lowered->lowered->order.back());
    return visiting_order(trace, query);
}

TEST(VisitingOrder, NumbersTilesOneAfterAnother) {
    const VisitingOrder order = order_after("f(x, y) = x + y; f.tile(x, y, xo, yo, xi, yi, 4, 2);", {8, 4});
    for (int y = 0; y < 4; y++) {
        for (int x = 0; x < 8; x++) {
            EXPECT_EQ(order.at(x, y).ordinal, (y / 2 * 2 + x / 4) * 8 + y % 2 * 4 + x % 4);
        }
    }
    ASSERT_NE(order.tiles(), nullptr);
    EXPECT_THAT(order.tiles()->boxes,
                ElementsAre(Covered{0, 0, 4, 2}, Covered{4, 0, 4, 2}, Covered{0, 2, 4, 2}, Covered{4, 2, 4, 2}));
    ASSERT_EQ(order.paths.size(), 1);
    EXPECT_EQ(order.paths[0].visits[4].box, (Covered{0, 1}));
}

TEST(VisitingOrder, HasNoTilesInPlainRows) {
    EXPECT_EQ(order_after("f(x, y) = x + y;", {8, 4}).tiles(), nullptr);
}

TEST(VisitingOrder, GivesAVectorOneVisitAndTellsAShiftedTail) {
    const VisitingOrder order = order_after("f(x) = x; f.vectorize(x, 4);", {10});
    EXPECT_THAT(order.vectors, ElementsAre(Covered{0, 0, 4, 1}, Covered{4, 0, 4, 1}, Covered{6, 0, 4, 1}));
    EXPECT_EQ(order.ordinals, 3);
    for (int x = 0; x < 10; x++) {
        EXPECT_EQ(order.at(x, 0).ordinal, x / 4);
        EXPECT_EQ(order.at(x, 0).repeats, x == 6 || x == 7 ? 1 : 0);
        EXPECT_EQ(order.at(x, 0).tail == Trace::Tail::Shifted, x >= 6);
    }
}

TEST(VisitingOrder, DoesNotVisitGuardedPoints) {
    const VisitingOrder order = order_after("f(x) = x; f.split(x, xo, xi, 4, TailStrategy::GuardWithIf);", {6});
    ASSERT_EQ(order.across.extent, 8);
    EXPECT_EQ(order.at(7, 0).ordinal, -1);
    EXPECT_EQ(order.at(7, 0).tail, Trace::Tail::Guarded);
    EXPECT_EQ(order.ordinals, 6);
}

TEST(VisitingOrder, HasAPathForEachThread) {
    const VisitingOrder order = order_after("f(x, y) = x + y; f.parallel(y);", {5, 4});
    ASSERT_EQ(order.paths.size(), 4);
    for (int y = 0; y < 4; y++) {
        EXPECT_EQ(order.at(3, y).ordinal, 3);
        EXPECT_EQ(order.paths[order.at(3, y).path].visits.front().box, (Covered{0, y}));
    }
}

TEST(VisitingOrder, CountsTheStoresOfOtherPlanes) {
    const VisitingOrder order =
        order_after("f(x, y, c) = x + y + c; f.reorder(c, x, y);", {4, 2, 3}, {.slices = {{2, 1}}});
    EXPECT_EQ(order.slice, "c = 1");
    EXPECT_EQ(order.at(2, 1).ordinal, (4 + 2) * 3 + 1);
}

TEST(VisitingOrder, FollowsTheReadsOfAReduction) {
    const VisitingOrder order = order_after("RDom r(0, 3, 0, 2); f(x) = 0; f(0) += in(r.x, r.y) * 2; g(x) = f(0);"
                                            "f.compute_root().update().reorder(r.y, r.x);",
                                            {1}, {.grid = {0}, .stage = {1}, .follows_reads = true});
    EXPECT_EQ(order.at(0, 1).ordinal, 1);
    EXPECT_EQ(order.at(2, 0).ordinal, 4);
}

} // namespace
} // namespace lw
