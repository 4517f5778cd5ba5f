#include "engine/pipeline/pipeline.h"
#include "tests/unit/trace/played.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

const std::string two_rows = "g(x, y) = x + 10 * y;\nf(x, y) = g(x, y) + g(x, y + 1);\n";

std::vector<std::string> names_in_order(const Played& played) {
    std::vector<std::string> names;
    std::ranges::transform(played.trace().events, std::back_inserter(names),
                           [&](const Trace::Event& event) { return played.trace().name_of(event.cell); });
    return names;
}

void add_row(std::vector<std::string>& names, const std::string& func, int first, int end, int y) {
    for (int x = first; x < end; x++) {
        names.push_back(func + "(" + std::to_string(x) + ", " + std::to_string(y) + ")");
    }
}

TEST(TraceStorage, TheRootComputesEverythingOnceAndFirst) {
    std::vector<std::string> expected;
    for (int y = 0; y < 5; y++) {
        add_row(expected, "g", 0, 3, y);
    }
    for (int y = 0; y < 4; y++) {
        add_row(expected, "f", 0, 3, y);
    }
    const Played played(two_rows + "g.compute_root();", {3, 4});
    EXPECT_EQ(names_in_order(played), expected);
    ASSERT_EQ(played.rooms("g").size(), 1);
    EXPECT_EQ(played.rooms("g")[0].bytes, 3 * 5 * 4);
    EXPECT_EQ(played.rooms("g")[0].until, played.trace().ticks);
    EXPECT_GT(played.rooms("f")[0].until, played.trace().ticks);
}

TEST(TraceStorage, ComputeAtComputesSharedRowsAgain) {
    std::vector<std::string> expected;
    for (int y = 0; y < 4; y++) {
        add_row(expected, "g", 0, 3, y);
        add_row(expected, "g", 0, 3, y + 1);
        add_row(expected, "f", 0, 3, y);
    }
    for (const std::string hoisting : {"", ".hoist_storage_root()"}) {
        const Played played(fmt::format("{}g.compute_at(f, y){};", two_rows, hoisting), {3, 4});
        EXPECT_EQ(names_in_order(played), expected);
        EXPECT_EQ(played.repeats("g"), 3 * 3);
        EXPECT_EQ(played.rooms("g").size(), hoisting.empty() ? 4 : 1);
        EXPECT_EQ(played.moments(Trace::Moment::Kind::Production).size(), 1 + 4);
    }
    const std::vector<Trace::Room> rooms = Played(two_rows + "g.compute_at(f, y);", {3, 4}).rooms("g");
    for (int y = 0; y < 4; y++) {
        EXPECT_EQ(std::pair(rooms.at(y).from, rooms.at(y).until), std::pair(9 * y, 9 * y + 9));
        EXPECT_EQ(std::pair(rooms.at(y).region[1].min, rooms.at(y).region[1].extent), std::pair(y, 2));
    }
}

TEST(TraceStorage, OverlappingTilesRepeatTheirBorders) {
    const Played played("g(x, y) = x * y;\nf(x, y) = g(x - 1, y - 1) + g(x + 1, y + 1);\n"
                        "f.tile(x, y, xo, yo, xi, yi, 4, 4);\ng.compute_at(f, xo);",
                        {8, 8});
    std::map<Coordinates, int> counts;
    Visits expected;
    std::vector<int> repeats;
    for (int yo = 0; yo < 2; yo++) {
        for (int xo = 0; xo < 2; xo++) {
            for (int y = 4 * yo - 1; y <= 4 * yo + 4; y++) {
                for (int x = 4 * xo - 1; x <= 4 * xo + 4; x++) {
                    expected.push_back({x, y});
                    repeats.push_back(counts[{x, y}]++);
                }
            }
        }
    }
    ASSERT_EQ(played.visits("g"), expected);
    const std::vector<Trace::Event> events = played.events("g");
    for (size_t i = 0; i < events.size(); i++) {
        EXPECT_EQ(events[i].repeats, repeats[i]);
    }
}

TEST(TraceStorage, AnUpdateThatIsComputedAgainRepeatsEachTurn) {
    const Played played("RDom r(0, 3);\ng(x) = 0;\ng(x) += r;\nf(x) = g(x) + g(x + 1);\ng.compute_at(f, x);", {4});
    EXPECT_EQ(played.repeats("g"), 3 * (1 + 3));
}

TEST(TraceStorage, AWindowSlidesThroughItsRing) {
    std::vector<std::string> expected;
    add_row(expected, "g", 0, 3, 0);
    for (int y = 0; y < 4; y++) {
        add_row(expected, "g", 0, 3, y + 1);
        add_row(expected, "f", 0, 3, y);
    }
    const Played played(two_rows + "g.store_root().compute_at(f, y);", {3, 4});
    EXPECT_EQ(names_in_order(played), expected);
    EXPECT_EQ(played.repeats("g"), 0);
    const Trace::Room ring = played.rooms("g").at(0);
    ASSERT_EQ(ring.folds.size(), 1);
    EXPECT_EQ(std::pair(ring.folds[0].dimension, ring.folds[0].slot_count), std::pair(1, 2));
    EXPECT_EQ(ring.bytes, 3 * 2 * 4);
    EXPECT_EQ(ring.region[1].extent, 5);
    const std::vector<Trace::Event> events = played.events("g");
    for (int i = 0; i < 15; i++) {
        EXPECT_EQ(events[i].offset, i % 6);
        EXPECT_EQ(events[i].lost, i + 6 < 15 ? events[i + 6].tick : played.trace().ticks);
    }
}

TEST(TraceStorage, WindowsThatWarmUpTogetherComputeNothingTwice) {
    const Played played("h(x, y) = x + y;\ng(x, y) = h(x, y - 1) + h(x, y + 1);\nf(x, y) = g(x, y - 1) + g(x, y + 1);\n"
                        "h.store_root().compute_at(f, y);\ng.store_root().compute_at(f, y);",
                        {2, 5});
    EXPECT_EQ(played.events("h").size(), 2 * 9);
    EXPECT_EQ(played.events("g").size(), 2 * 7);
    EXPECT_EQ(played.repeats("h") + played.repeats("g"), 0);
}

TEST(TraceStorage, StorageOfSingleLanesKeepsTheAlgorithmsCoordinates) {
    const Played played("g(x) = x * x;\nf(x) = g(x) + g(x + 1);\nf.split(x, xo, xi, 4).vectorize(xi);\n"
                        "g.compute_at(f, xi);",
                        {4});
    EXPECT_EQ(played.visits("g"), (Visits{{0}, {1}, {2}, {3}, {1}, {2}, {3}, {4}}));
    EXPECT_EQ(played.repeats("g"), 3);
}

TEST(TraceStorage, AMemoizedRegionIsComputedOnceAndReadFromItsFirstStores) {
    const Played played("g(x) = in(x, 0) * 2;\nf(x, y) = g(x) + y;\ng.compute_at(f, y).memoize();", {3, 4});
    EXPECT_EQ(played.events("g").size(), 3);
    EXPECT_EQ(played.trace().reads_of({3 + 11})[0].from, EventId{2});
}

TEST(TraceStorage, ASpecializationCountsAsItsStage) {
    const Played played("Param<int> p(\"p\", 1);\nf(x) = x + p;\nf.specialize(p == 1).vectorize(x, 2);", {4});
    EXPECT_EQ(played.events("f")[0].lanes, 2);
    EXPECT_EQ(played.events("f")[0].stage, played.playback.lowered->pipeline->funcs[played.grid("f").func].stages[0]);
}

} // namespace
} // namespace lw
