// The memory of a run's buffers: what is used again, and what goes back to the system.

#include "engine/runtime/heap.h"
#include "tests/unit/backend/harness.h"

#include <gtest/gtest.h>

#include <cstring>
#include <random>

namespace lw::test {
namespace {

constexpr int64_t mebibyte = 1 << 20;

/// What a depot holds after blocks of these sizes were in use at once.
int64_t kept_after(const std::vector<int64_t>& mebibytes) {
    Depot depot;
    Heap heap(depot);
    for (const int64_t size : mebibytes) {
        EXPECT_NE(heap.allocate(size * mebibyte, 1), nullptr);
    }
    heap.free_all();
    return depot.bytes_held() / mebibyte;
}

TEST(Heap, HandsOutFreedBlocksAgainAndDoesNotGrow) {
    Depot depot;
    Heap heap(depot);
    void* first = heap.allocate(1000, 4);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(first) % 64, 0);
    EXPECT_NE(heap.allocate(1000, 4), first);
    heap.free(first);
    EXPECT_EQ(heap.allocate(990, 4), first);
    heap.free_all();
    for (int64_t count = 10'000; count < 1'000'000; count += 10'000) {
        heap.free(heap.allocate(count, 1));
    }
    EXPECT_LT(depot.most_bytes_held(), 2'000'000);
    EXPECT_EQ(heap.allocate(most_elements + 1, 1), nullptr);
}

TEST(Heap, GivesEachOfTwoSizesItsOwnBlockAgain) {
    Depot depot;
    Heap heap(depot);
    for (int row = 0; row < 3; ++row) {
        void* small = heap.allocate(3072, 1);
        void* large = heap.allocate(3072, 2);
        heap.free(small);
        heap.free(large);
    }
    EXPECT_EQ(depot.most_bytes_held(), 3 * 3072);
}

TEST(Depot, ReturnsToTheSystemWhatGlibcWould) {
    EXPECT_EQ(kept_after({8, 8, 8}), 24);
    EXPECT_EQ(kept_after({30, 10}), 40);
    EXPECT_EQ(kept_after({20, 20, 20, 20}), 0);
    EXPECT_EQ(kept_after({33, 4}), 4);
}

TEST(Depot, BlocksAreAlignedAndApartAndTheirHolesJoin) {
    constexpr int64_t alignment = 8192;
    Depot depot(alignment);
    std::mt19937 random(1);
    std::map<std::byte*, int64_t> out;
    std::byte* const lowest = out.emplace(depot.take(alignment), alignment).first->first;
    for (int step = 0; step < 2000; ++step) {
        if (out.size() > random() % 40) {
            const auto freed = out.extract(std::next(out.begin(), static_cast<int64_t>(random() % out.size())));
            depot.give_back(freed.key(), freed.mapped());
            continue;
        }
        const int64_t bytes = alignment * static_cast<int64_t>(1 + random() % 9);
        std::byte* block = depot.take(bytes);
        ASSERT_EQ(reinterpret_cast<uintptr_t>(block) % alignment, 0);
        for (const auto& [other, size] : out) {
            ASSERT_TRUE(block + bytes <= other || other + size <= block);
        }
        std::memset(block, 1, bytes);
        out.emplace(block, bytes);
    }
    for (const auto& [block, bytes] : out) {
        depot.give_back(block, bytes);
    }
    EXPECT_EQ(depot.take(depot.bytes_held()), lowest);
}

TEST(Depot, ASmallBlockDoesNotSplitTheHoleOfALargeOne) {
    constexpr int64_t page = 4096;
    Depot depot;
    std::byte* first = depot.take(3 * page);
    depot.take(3 * page);
    depot.give_back(depot.take(page), page);
    depot.give_back(first, 3 * page);
    depot.take(page);
    EXPECT_EQ(depot.take(3 * page), first);
    EXPECT_EQ(depot.most_bytes_held(), 7 * page);
    depot.give_back(first, 3 * page);
    depot.take(5 * page);
    EXPECT_EQ(depot.most_bytes_held(), 12 * page);
    EXPECT_EQ(depot.most_bytes_out(), 9 * page);
}

TEST(Depot, ServesALaterLoopWithWhatAnEarlierOneFreed) {
    Document document(R"(
        Var x, y;
        Func short_row, first, long_row, second;
        short_row(x, y) = x * y;
        first(y) = short_row(0, y) + short_row(2999, y);
        long_row(x, y) = x + first(y);
        second(y) = long_row(0, y) + long_row(3999, y);
        first.compute_root().parallel(y);
        short_row.compute_at(first, y).store_in(MemoryType::Heap);
        long_row.compute_at(second, y).store_in(MemoryType::Heap);
    )");
    const Samples samples = document.compile().executable->sample(document.arguments({{0, 1}}), {});
    EXPECT_EQ(samples.heap_bytes, 64 + 4000 * 4);
}

} // namespace
} // namespace lw::test
