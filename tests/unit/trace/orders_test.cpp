#include "engine/live/playback/sample_inputs.h"
#include "tests/unit/trace/played.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

namespace lw {
namespace {

using testing::ElementsAre;

const std::string gradient = "f(x, y) = x + 10 * y;\n";

TEST(TraceOrder, GoesRowByRow) {
    Visits expected;
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 4; x++) {
            expected.push_back({x, y});
        }
    }
    const Played played(gradient, {4, 3});
    EXPECT_EQ(played.visits("f"), expected);
    EXPECT_EQ(played.trace().ticks, 12);
    EXPECT_EQ(played.events("f")[9].value, 21);
    EXPECT_EQ(played.turns_of(played.events("f")[9]), "y=2 x=1");
    EXPECT_EQ(played.trace().turns.size(), 3 + 12);
}

TEST(TraceOrder, FollowsReorder) {
    Visits expected;
    for (int x = 0; x < 4; x++) {
        for (int y = 0; y < 3; y++) {
            expected.push_back({x, y});
        }
    }
    EXPECT_EQ(Played(gradient + "f.reorder(y, x);", {4, 3}).visits("f"), expected);
}

TEST(TraceOrder, GoesTileByTile) {
    const Played played(gradient + "f.tile(x, y, xo, yo, xi, yi, 4, 2);", {8, 6});
    const std::vector<Trace::Event> events = played.events("f");
    ASSERT_EQ(events.size(), 48);
    auto event = events.begin();
    for (int yo = 0; yo < 3; yo++) {
        for (int xo = 0; xo < 2; xo++) {
            for (int yi = 0; yi < 2; yi++) {
                for (int xi = 0; xi < 4; xi++, ++event) {
                    EXPECT_THAT(played.point_of(event->cell), ElementsAre(4 * xo + xi, 2 * yo + yi));
                    EXPECT_EQ(played.turns_of(*event), fmt::format("yo={} xo={} yi={} xi={}", yo, xo, yi, xi));
                }
            }
        }
    }
}

TEST(TraceOrder, CountsAFusedLoop) {
    const Played played(gradient + "f.reorder(y, x).fuse(y, x, c);", {4, 3});
    const std::vector<Trace::Event> events = played.events("f");
    ASSERT_EQ(events.size(), 12);
    for (int fused = 0; fused < 12; fused++) {
        EXPECT_THAT(played.point_of(events[fused].cell), ElementsAre(fused / 3, fused % 3));
        EXPECT_EQ(played.trace()[events[fused].turn].number, fused);
        EXPECT_EQ(played.trace()[events[fused].turn].trips, 12);
    }
}

TEST(TraceOrder, StoresAVectorInOneTick) {
    const Played played("f(x, y) = in(x, y) + in(0, y);\nf.split(x, xo, xi, 4).vectorize(xi);", {8, 2});
    const std::vector<Trace::Event> events = played.events("f");
    ASSERT_EQ(events.size(), 16);
    for (int i = 0; i < 16; i++) {
        EXPECT_THAT(played.point_of(events[i].cell), ElementsAre(i % 8, i / 8));
        EXPECT_EQ(events[i].tick, i / 4);
        EXPECT_EQ(events[i].lane, i % 4);
        EXPECT_EQ(events[i].lanes, 4);
        EXPECT_EQ(played.turns_of(events[i]), fmt::format("y={} xo={} xi=0", i / 8, i % 8 / 4));
        // The value that all lanes share counts for each.
        EXPECT_EQ(played.trace().reads_of({i}).size(), i % 8 == 0 ? 1 : 2);
    }
}

TEST(TraceOrder, KeepsTheTurnsOfLoopsThatAreGone) {
    const Played played(gradient + "f.split(x, xo, xi, 2).unroll(xi).bound(y, 0, 1);", {4, 1});
    std::vector<std::string> turns;
    std::set<StmtId> statements;
    for (const Trace::Event& event : played.events("f")) {
        turns.push_back(played.turns_of(event));
        statements.insert(event.stmt);
    }
    EXPECT_THAT(turns, ElementsAre("y=0 xo=0 xi=0", "y=0 xo=0 xi=1", "y=0 xo=1 xi=0", "y=0 xo=1 xi=1"));
    EXPECT_GE(statements.size(), 2);
}

TEST(TraceOrder, ListsWhatAPointReadsThroughInlinedFuncs) {
    const Played played("g(x, y) = in(x, y) + in(x + 1, y);\nf(x, y) = g(x, y) * g(x + 1, y);", {2, 1});
    std::vector<std::string> names;
    for (const Trace::Read& read : played.trace().reads_of({1})) {
        names.push_back(played.trace().name_of(read.cell));
    }
    EXPECT_THAT(names, testing::UnorderedElementsAre("in(1, 0)", "in(2, 0)", "in(3, 0)"));
    EXPECT_THAT(played.grid("f").inlined, ElementsAre("g"));
    EXPECT_THAT(played.grid("f").producers, ElementsAre(GridId{0}));
    EXPECT_EQ(played.grid("in").given[3], sample_value(0, std::array<int64_t, 2>{3, 0}));
}

TEST(TraceOrder, TakesNoTurnOfAReductionForARepeat) {
    const Played played("RDom r(0, 3, \"r\");\nf(x) = 0;\nf(x) += in(x, r);", {2});
    EXPECT_THAT(played.visits("f"), testing::ContainerEq(Visits{{0}, {1}, {0}, {0}, {0}, {1}, {1}, {1}}));
    EXPECT_EQ(played.repeats("f"), 0);
    EXPECT_EQ(played.trace().reads_of({3})[0].from, EventId{2});
    EXPECT_EQ(played.trace().events[2].lost, 3);
}

TEST(TraceOrder, FollowsAScatter) {
    const Played played("RDom r(0, 4, 0, 4);\nf(x) = 0;\nf(clamp(in(r.x, r.y), 0, 9)) += 1;", {10});
    Visits expected;
    for (int x = 0; x < 10; x++) {
        expected.push_back({x});
    }
    for (int64_t y = 0; y < 4; y++) {
        for (int64_t x = 0; x < 4; x++) {
            expected.push_back({static_cast<int32_t>(sample_value(0, std::array{x, y}))});
        }
    }
    EXPECT_EQ(played.visits("f"), expected);
    EXPECT_EQ(played.repeats("f"), 0);
}

TEST(TraceOrder, GivesEachValueOfATupleItsGridAndItsOldReads) {
    const Played played("f(x) = Tuple(x, 10 * x);\nf(x) = Tuple(f(x)[1], f(x)[0]);", {3});
    EXPECT_EQ(played.results("f.0").at({2}), 20);
    const EventId last{static_cast<int32_t>(played.trace().events.size()) - 1};
    ASSERT_EQ(played.trace().reads_of(last).size(), 1);
    EXPECT_EQ(played.trace().name_of(played.trace()[last].cell), "f.1(2)");
    EXPECT_EQ(played.trace()[played.trace().reads_of(last)[0].from].value, 2);
}

TEST(TraceOrder, InterleavesStagesThatShareALoop) {
    const Played played("g(x, y) = x;\nh(x, y) = y;\nf(x, y) = g(x, y) + h(x, y + 1);\n"
                        "g.compute_root();\nh.compute_root().compute_with(g, y);",
                        {2, 2});
    std::string order;
    for (const Trace::Event& event : played.trace().events) {
        order += played.trace()[played.trace().grid_of(event.cell)].name;
        EXPECT_EQ(event.tail, Trace::Tail::None);
    }
    EXPECT_EQ(order, "gggghhhhffff");
    EXPECT_EQ(played.trace()[played.events("g")[2].turn].parent, played.trace()[played.events("h")[0].turn].parent);
}

TEST(TraceOrder, SizesSeveralOutputsAlike) {
    const Played played("g(x, y) = in(x, y);\nf(x, y) = g(x, y) + 1;\nh(x) = x;\n"
                        "Pipeline({f, g, h}).compile_to_lowered_stmt(\"both.stmt\", {in});",
                        {3, 2});
    EXPECT_EQ(played.events("f").size(), 6);
    EXPECT_EQ(played.events("g").size(), 6);
    EXPECT_EQ(played.events("h").size(), 16);
    EXPECT_EQ(played.grid("g").kind, BufferKind::Output);
}

TEST(TraceOrder, PlaysFuncsWithoutDimensionsAndConstants) {
    const Played played("Buffer<int> w(2);\nw(0) = 3;\nw(1) = 4;\ng() = w(0) + w(1);\nf(x) = g() * w(x % 2);\n"
                        "g.compute_root();",
                        {3});
    EXPECT_EQ(played.grid("g").cell_count, 1);
    EXPECT_FALSE(played.events("g")[0].turn);
    EXPECT_EQ(played.trace().grids[0].kind, BufferKind::Constant);
    EXPECT_THAT(played.trace().grids[0].given, ElementsAre(3, 4));
    EXPECT_EQ(played.results("f").at({1}), 28);
}

} // namespace
} // namespace lw
