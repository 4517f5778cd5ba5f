#include "engine/ir/print.h"
#include "engine/lower/lower.h"
#include "engine/pipeline/pipeline.h"
#include "tests/unit/trace/played.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using Happening = Trace::Moment::Kind;

TEST(TraceThreads, TakeRowsInTurnAndRunSideBySide) {
    const Played played("f(x, y) = x + y;\nf.parallel(y);", {3, 6}, 4);
    Visits expected;
    for (int first = 0; first < 6; first += 4) {
        for (int x = 0; x < 3; x++) {
            for (int y = first; y < std::min(first + 4, 6); y++) {
                expected.push_back({x, y});
            }
        }
    }
    EXPECT_EQ(played.visits("f"), expected);
    EXPECT_EQ(played.trace().ticks, 6);
    for (const Trace::Event& event : played.events("f")) {
        EXPECT_EQ(played.trace().threads[event.thread].number, played.point_of(event.cell)[1] % 4);
    }
    EXPECT_EQ(Played("f(x, y) = x + y;\nf.parallel(y);", {3, 6}, 1).trace().ticks, 18);
}

TEST(TraceThreads, HaveRoomsOfTheirOwn) {
    const Played played("g(x, y) = x;\nf(x, y) = g(x, y);\nf.parallel(y);\ng.compute_at(f, y);", {2, 3}, 3);
    const std::vector<Trace::Room> rooms = played.rooms("g");
    ASSERT_EQ(rooms.size(), 3);
    for (int y = 0; y < 3; y++) {
        EXPECT_EQ(std::tuple(rooms[y].thread, rooms[y].from, rooms[y].until), std::tuple(y, 0, 4));
    }
}

TEST(TraceThreads, ThatAreIdleHelpWithAnInnerLoop) {
    const Played played("f(x, y) = x + y;\nf.parallel(y).parallel(x);", {4, 2}, 4);
    EXPECT_LE(played.trace().ticks, 3);
    EXPECT_EQ(played.trace().threads.size(), 4);
    EXPECT_EQ(played.trace().turns.size(), 2 + 8);
}

const std::string count_to_eight = "RDom r(0, 8);\nf(x) = 0;\nf(0) += 1 + r * 0;\n";

TEST(TraceThreads, LoseUpdatesInARace) {
    // Four threads read one value and all write it plus one, twice over.
    EXPECT_EQ(Played(count_to_eight + "f.update().allow_race_conditions().parallel(r);", {1}).results("f").at({0}), 2);
}

TEST(TraceThreads, LoseNoAtomicUpdate) {
    const Played played(count_to_eight + "f.update().atomic().parallel(r);", {1});
    EXPECT_EQ(played.results("f").at({0}), 8);
    EXPECT_EQ(played.trace().ticks, 1 + 2);
}

TEST(TraceThreads, SumTheirOwnPartsAfterRfactor) {
    const Played played("RDom r(0, 4, 0, 3);\nf() = 0;\nf() += r.x + r.y;\n"
                        "Func parts = f.update().rfactor(r.y, y);\nparts.compute_root().update().parallel(y);",
                        {});
    EXPECT_EQ(played.results("f").at({}), 3 * 6 + 4 * 3);
    EXPECT_EQ(played.trace().ticks, 3 + 4 + 1 + 3);
}

TEST(TraceThreads, LetAnAsyncProducerWorkBesideItsConsumer) {
    const Played played("g(x, y) = x + y;\nf(x, y) = g(x, y);\n"
                        "g.store_root().compute_at(f, y).fold_storage(y, 2).async();",
                        {3, 4});
    const std::vector<Trace::Event> produced = played.events("g");
    const std::vector<Trace::Event> consumed = played.events("f");
    for (int i = 0; i < 12; i++) {
        EXPECT_EQ(produced.at(i).tick, i);
        EXPECT_EQ(consumed.at(i).tick, i + 3);
        EXPECT_EQ(played.trace().threads[produced[i].thread].kind, Trace::Thread::Kind::Async);
        EXPECT_EQ(consumed[i].thread, 0);
        EXPECT_EQ(played.trace()[produced[i].turn].value, i % 3);
    }
}

Played on_device(const std::string& text, const std::vector<int64_t>& extents, int blocks = 4) {
    return {text, extents, blocks, "host-vulkan"};
}

TEST(TraceKernels, RunSomeBlocksAtOnceWithTheirThreadsInStep) {
    const Played played = on_device("f(x, y) = in(x, y);\nf.gpu_tile(x, y, xo, yo, xi, yi, 4, 2);", {8, 6}, 4);
    ASSERT_EQ(played.events("f").size(), 48);
    for (const Trace::Event& event : played.events("f")) {
        const Coordinates at = played.point_of(event.cell);
        const Trace::Thread& thread = played.trace().threads[event.thread];
        const int block = at[1] / 2 * 2 + at[0] / 4;
        EXPECT_EQ(thread.kind, Trace::Thread::Kind::Gpu);
        EXPECT_EQ(std::pair(thread.block, thread.number), std::pair(block, at[1] % 2 * 4 + at[0] % 4));
        // The copy of the input and the launch come first.
        EXPECT_EQ(event.tick, 2 + block / 4);
    }
    EXPECT_EQ(played.moments(Happening::CopyToDevice).size(), 1);
    EXPECT_EQ(played.moments(Happening::Launch).size(), 1);
    EXPECT_EQ(played.moments(Happening::CopyToHost).at(0).tick, 4);
    EXPECT_EQ(played.trace().turns.size(), 3 + 6 + 12 + 48);
}

TEST(TraceKernels, GuardTheThreadsBeyondTheEdge) {
    for (const std::string loops : {"gpu_tile(x, y, xo, yo, xi, yi, 4, 4, TailStrategy::GuardWithIf)",
                                    "tile(x, y, xo, yo, xi, yi, 4, 4, TailStrategy::GuardWithIf).gpu_blocks(xo, yo)",
                                    "tile(x, y, xo, yo, xi, yi, 4, 4, TailStrategy::GuardWithIf).gpu_blocks(xi, yi)"}) {
        const Played played = on_device("f(x, y) = x + y;\nf." + loops + ";", {6, 5});
        Visits beyond;
        for (int y = 0; y < 8; y++) {
            for (int x = y < 5 ? 6 : 0; x < 8; x++) {
                beyond.push_back({x, y});
            }
        }
        EXPECT_THAT(played.visits("f", Trace::Tail::Guarded), testing::UnorderedElementsAreArray(beyond)) << loops;
    }
}

TEST(TraceKernels, WaitAtABarrierForSharedMemory) {
    const Played played = on_device("g(x) = x * x;\nf(x) = g(x) + g(x + 2);\nf.gpu_tile(x, xo, xi, 4);\n"
                                    "g.compute_at(f, xo).gpu_threads(x);",
                                    {8}, 1);
    // The launch, and then for each block: g, the barrier and f.
    EXPECT_EQ(played.visits("g"), (Visits{{0}, {1}, {2}, {3}, {4}, {5}, {4}, {5}, {6}, {7}, {8}, {9}}));
    const std::vector<Trace::Moment> barriers = played.moments(Happening::Barrier);
    ASSERT_EQ(barriers.size(), 2);
    for (int block = 0; block < 2; block++) {
        EXPECT_EQ(played.events("g")[6 * block + 5].tick, 1 + 3 * block);
        EXPECT_EQ(barriers[block].tick, 2 + 3 * block);
        EXPECT_EQ(played.events("f")[4 * block].tick, 3 + 3 * block);
        EXPECT_EQ(played.rooms("g").at(block).home, Trace::Room::Home::Shared);
        EXPECT_EQ(played.rooms("g").at(block).region[0].min, 4 * block);
    }
    // The two threads that `f` leaves idle are no tail.
    EXPECT_EQ(played.events("f").size(), 8);
    EXPECT_EQ(played.repeats("g"), 2);
}

TEST(TraceKernels, KeepWhatAThreadComputesInItsRegisters) {
    const Played played = on_device("h(x) = x;\ng(x) = h(x);\nf(x) = g(x) + g(x + 1);\nf.gpu_tile(x, xo, xi, 2);\n"
                                    "g.compute_at(f, xi);\nh.compute_root().gpu_tile(x, xo, xi, 2);",
                                    {4});
    EXPECT_EQ(played.rooms("g").size(), 4);
    EXPECT_EQ(played.rooms("g")[3].home, Trace::Room::Home::Registers);
    EXPECT_EQ(played.rooms("h").at(0).home, Trace::Room::Home::Device);
    EXPECT_EQ(played.trace().threads[played.events("f")[0].thread].launch, 1);
}

TEST(TraceKernels, TellApartBuffersThatTakeTurnsInSharedMemory) {
    const Played played =
        on_device("Func a(\"a\");\na(x, y) = x + y;\nh(x, y) = a(x, y) + 1;\ng(x, y) = h(x, y) * 2;\n"
                  "f(x, y) = g(x, y);\nf.tile(x, y, xo, yo, xi, yi, 64, 32).gpu_blocks(xo, yo).gpu_threads(xi);\n"
                  "for (Func each : {a, h, g}) each.compute_at(f, xo).gpu_threads(x);",
                  {64, 32});
    EXPECT_THAT(to_string(*played.playback.lowered->pipeline->ir, played.playback.lowered->lowered->program),
                testing::HasSubstr("a|g"));
    EXPECT_EQ(played.rooms("a").at(0).until, played.rooms("g").at(0).from);
    EXPECT_EQ(played.results("g").at({5, 7}), 26);
}

TEST(TraceKernels, PlayARaceThatIsAllowed) {
    const Played played =
        on_device(count_to_eight + "RVar ro, ri;\nf.update().allow_race_conditions().gpu_tile(r, ro, ri, 4);", {1});
    EXPECT_EQ(played.results("f").at({0}), 1);
}

} // namespace
} // namespace lw
