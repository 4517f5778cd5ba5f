#include "engine/analysis/playback/cache_model.h"

#include "engine/analysis/playback/address_space.h"
#include "engine/analysis/playback/stories/cell_story.h"
#include "tests/unit/replay/varied_runs.h"

#include <map>
#include <set>

namespace lw {
namespace {

using CacheAgainstAList = VariedRunTest;
INSTANTIATE_TEST_SUITE_P(Runs, CacheAgainstAList, varied_runs(), testing::PrintToStringParamName());

/// Moves a line to the front of a list, and gives the place that it had.
int32_t move_to_front(std::vector<int64_t>& lines, int64_t address, int32_t line_bytes) {
    if (address == AddressSpace::nowhere) {
        return ReuseDistances::no_access;
    }
    const auto found = std::ranges::find(lines, address / line_bytes);
    const auto place = static_cast<int32_t>(found - lines.begin());
    const bool is_new = found == lines.end();
    std::erase(lines, address / line_bytes);
    lines.insert(lines.begin(), address / line_bytes);
    return is_new ? ReuseDistances::first_touch : place;
}

TEST_P(CacheAgainstAList, GivesEveryAccessItsPlaceInTheList) {
    for (const int32_t line_bytes : {1, 8, 64}) {
        const AddressSpace space(trace, line_bytes);
        ReuseDistances expected;
        std::vector<int64_t> lines;
        for (EventId event{0}; event.index < std::ssize(trace.events); event.index++) {
            for (const Trace::Read& read : trace.reads_of(event)) {
                expected.of_reads.push_back(move_to_front(lines, space.address_of(read), line_bytes));
            }
            expected.of_stores.push_back(move_to_front(lines, space.address_of(trace[event]), line_bytes));
        }
        const ReuseDistances distances = reuse_distances(trace, line_bytes);
        EXPECT_EQ(distances.of_reads, expected.of_reads) << line_bytes;
        EXPECT_EQ(distances.of_stores, expected.of_stores) << line_bytes;
    }
}

TEST_P(CacheAgainstAList, MissesAsACacheOfThatSizeDoes) {
    constexpr int32_t line_bytes = 4;
    const AddressSpace space(trace, line_bytes);
    const auto distances = std::make_shared<const ReuseDistances>(reuse_distances(trace, line_bytes));
    for (const int32_t size : {1, 3, 16}) {
        const RunningMisses running(trace, distances, size);
        std::vector<int64_t> cache;
        int64_t misses = 0;
        const auto access = [&](int64_t address) {
            misses += move_to_front(cache, address, line_bytes) == ReuseDistances::first_touch;
            cache.resize(std::min<size_t>(cache.size(), size));
        };
        for (Tick tick = 0; tick <= trace.ticks; tick++) {
            for (auto [event, end] = replay.events_in(tick); event < end; event.index++) {
                for (const Trace::Read& read : trace.reads_of(event)) {
                    access(space.address_of(read));
                }
                access(space.address_of(trace[event]));
            }
            ASSERT_EQ(running.until(tick).misses, misses) << size << " lines at " << tick;
        }
        EXPECT_EQ(count_misses(trace, *distances, size), running.until(trace.ticks));

        int64_t of_grids = 0;
        for (GridId grid{0}; grid.index < std::ssize(trace.grids); grid.index++) {
            of_grids += count_misses(trace, *distances, size, grid).misses;
        }
        int64_t of_cells = 0;
        for (CellId cell{0}; cell.index < trace.cell_count; cell.index++) {
            of_cells += misses_of_cell(replay, *distances, size, cell).misses;
        }
        EXPECT_EQ(of_grids, misses);
        EXPECT_EQ(of_cells, misses);
    }
}

TEST_P(CacheAgainstAList, FindsAtEachAddressWhatWasStoredThere) {
    const AddressSpace space(trace, 8);
    std::map<int64_t, CellId> memory;
    for (EventId event{0}; event.index < std::ssize(trace.events); event.index++) {
        for (const Trace::Read& read : trace.reads_of(event)) {
            ASSERT_NE(space.address_of(read), AddressSpace::nowhere);
            ASSERT_EQ(memory.try_emplace(space.address_of(read), read.cell).first->second, read.cell);
        }
        memory[space.address_of(trace[event])] = trace[event].cell;
    }
}

TEST(CacheModel, MissesOnceALineAlongRowsAndAlwaysDownColumns) {
    const std::string copy = "ImageParam in(UInt(8), 2); Var x, y; Func out; out(x, y) = in(x, y);";
    const auto misses_of = [](const std::string& text, int32_t lines) {
        const auto playback = played::sketch(text, {16, 16});
        const Trace& trace = playback->replay->trace();
        return count_misses(trace, reuse_distances(trace, 8), lines);
    };
    EXPECT_EQ(misses_of(copy, 8), (Misses{512, 64, 64}));
    // A column touches 16 lines of each buffer before it comes back to the first.
    EXPECT_EQ(misses_of(copy + "out.reorder(y, x);", 31), (Misses{512, 512, 64}));
    EXPECT_EQ(misses_of(copy + "out.reorder(y, x);", 32), (Misses{512, 64, 64}));
}

TEST(CacheModel, PutsEachNewRoomWhereTheLastWasFreed) {
    const auto first_touches = [](const char* schedule) {
        const auto playback = played::blurred(schedule);
        const Trace& trace = playback->replay->trace();
        return count_misses(trace, reuse_distances(trace, 8), 8, played::grid(trace, "blur_x")).first_touches;
    };
    // A row has two lines.
    EXPECT_EQ(first_touches(played::at_root), 10 * 2);
    EXPECT_EQ(first_touches(played::by_rows), 3 * 2);
    EXPECT_EQ(first_touches(played::sliding), 4 * 2);
    EXPECT_EQ(first_touches(played::in_parallel), 4 * 3 * 2);
}

TEST(CacheModel, LaysOutAnInputByItsStrides) {
    const auto playback =
        played::sketch("ImageParam in(UInt(16), 3); Var x, y, c; Func out; out(x, y, c) = in(x, y, c);"
                       "in.dim(0).set_stride(3); in.dim(2).set_stride(1).set_bounds(0, 3);",
                       {4, 4, 3});
    const Trace& trace = playback->replay->trace();
    const AddressSpace space(trace, 8);
    const auto address = [&](const std::vector<int32_t>& point) {
        return space.address_of(Trace::Read{played::cell(trace, "in", point)});
    };
    EXPECT_EQ(address({0, 0, 0}) % 8, 0);
    EXPECT_EQ(address({0, 0, 1}) - address({0, 0, 0}), 2);
    EXPECT_EQ(address({1, 0, 0}) - address({0, 0, 0}), 6);
}

} // namespace
} // namespace lw
