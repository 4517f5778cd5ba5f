// How a Func's buffer is laid out, folded, hoisted, cached and prefetched.

#include "engine/runtime/comparison.h"
#include "tests/unit/lower/trace.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Sketch rows(const std::string& schedule) {
    return Sketch("Func g, f; Param<int> p(\"p\", 3); g(x, y) = in(x, y) + p * y;"
                  "f(x, y) = g(x, y) + 2 * g(x + 1, y + 1) + 3 * g(x, y + 2);\n" +
                  schedule);
}

TEST(Storage, ReorderSetsTheOrderInMemory) {
    const Sketch sketch = rows("g.compute_root().reorder_storage(y, x).vectorize(x, 4);");
    EXPECT_THAT(statements_in<Allocate>(sketch).at(0).order, ElementsAre(1, 0));
    EXPECT_EQ(any_fault(sketch), "");
    const Sketch in_lanes = rows("f.split(x, xo, xi, 4).vectorize(xi); g.compute_at(f, xi).reorder_storage(y, x);");
    EXPECT_THAT(statements_in<Allocate>(in_lanes).at(0).order, ElementsAre(0, 2, 1));
}

TEST(Storage, ShapesFollowTheirDirectives) {
    const std::pair<std::string, std::vector<int64_t>> cases[] = {
        {"g.compute_at(f, x).align_storage(x, 8);", {8, 3}},
        {"g.compute_at(f, y).bound_storage(x, 21);", {21, 3}},
        {"g.compute_at(f, y).bound_storage(x, 21).align_storage(x, 4);", {24, 3}},
        {"g.compute_at(f, x).align_storage(y, p + 1);", {2, -1}},
        {"g.compute_at(f, y).store_root().fold_storage(y, 3);", {-1, 3}},
        {"g.compute_at(f, y).store_root().fold_storage(y, 7);", {-1, 7}},
        {"g.compute_at(f, y).store_root().fold_storage(y, p);", {-1, -1}},
        {"f.split(y, yo, yi, 4); g.compute_at(f, yi).store_at(f, yo).fold_storage(y, 3);", {-1, 3}},
        {"f.vectorize(x, 4); g.compute_at(f, x).store_at(f, y).fold_storage(x, 9).vectorize(x, 4);", {9, 3}},
        {"f.specialize(p > 0).unroll(x, 2); g.compute_at(f, y).store_root().fold_storage(y, 3);", {-1, 3}},
        {"g.compute_at(f, x).hoist_storage(f, y).ring_buffer(5);", {2, 3, 5}},
        {"g.compute_at(f, x).hoist_storage_root().ring_buffer(p).reorder_storage(y, x);", {2, 3, -1}},
    };
    for (const auto& [schedule, extents] : cases) {
        SCOPED_TRACE(schedule);
        const Sketch sketch = rows(schedule);
        ASSERT_EQ(any_fault(sketch), "");
        EXPECT_EQ(extents_of(sketch, "g"), extents);
    }
}

TEST(Storage, StoreInSetsTheKindOfMemory) {
    const std::pair<std::string, MemoryType> cases[] = {
        {"Heap", MemoryType::Heap}, {"Stack", MemoryType::Stack}, {"Register", MemoryType::Register}};
    for (const auto& [name, memory] : cases) {
        const Sketch sketch = rows("g.compute_at(f, x).store_in(MemoryType::" + name + ");");
        EXPECT_EQ(statements_in<Allocate>(sketch).at(0).memory, memory);
    }
}

TEST(Storage, FoldsBackwards) {
    // As in Halide, the direction that is named counts only where the true one is not known.
    for (const std::string fold : {"fold_storage(y, 5, false)", "fold_storage(y, 5)", "fold_storage(y, 5).async()"}) {
        const Sketch sketch("Func g, f; g(x, y) = in(x, y) + y; f(x, y) = g(x, -y) + 2 * g(x, 2 - y);"
                            "g.compute_at(f, y).store_root()." +
                            fold + ";");
        EXPECT_EQ(any_fault(sketch), "") << fold;
        EXPECT_THAT(extents_of(sketch, "g"), ElementsAre(-1, 5));
    }
}

TEST(Storage, TightFoldsHoldAChainOfWindows) {
    for (const std::string more : {"", "h.async();"}) {
        const Sketch sketch("Func h, g, f; h(x, y) = in(x, y) + y; g(x, y) = h(x, y) - h(x, y + 2);"
                            "f(x, y) = g(x, y) + 3 * g(x, y + 2); h.compute_at(f, y).store_root().fold_storage(y, 3);"
                            "g.compute_at(f, y).store_root().fold_storage(y, 3);" +
                            more);
        EXPECT_EQ(any_fault(sketch), "") << more;
    }
}

TEST(Storage, WhatDoesNotFitStopsTheRun) {
    const std::pair<std::string, std::string> cases[] = {
        {"g.compute_at(f, y).store_root().fold_storage(y, 2);",
         "'g' is folded in 'y' by 2, but a turn of 'y' touches 3"},
        {"g.compute_at(f, y).store_root().fold_storage(y, p - 1).async();", "'g' is folded in 'y' by 2, but"},
        {"g.compute_at(f, y).store_root().fold_storage(y, p - 3);", "'g' has a fold factor of 0"},
        {"g.compute_at(f, y).bound_storage(x, 8);",
         "'g' needs storage for 9 points in 'x', but its storage is bound to 8"},
        {"g.compute_root().align_storage(x, p - 4);", "'g' has an alignment of -1"},
        {"g.compute_at(f, x).hoist_storage_root().ring_buffer(p - 3);", "'g' has a ring buffer of 0"},
    };
    for (const auto& [schedule, message] : cases) {
        EXPECT_THAT(trace(rows(schedule), 8, 8).fault, HasSubstr(message));
    }
    const Sketch there_and_back("Func g, f; g(x, y) = in(x, y); f(x, y) = g(x, y % 6);"
                                "g.compute_at(f, y).store_root().fold_storage(y, 4);");
    EXPECT_EQ(trace(there_and_back, 4, 6).fault, "");
    EXPECT_THAT(trace(there_and_back, 4, 7).fault, HasSubstr("forwards, but a turn of 'y' goes back to 0"));
}

TEST(Storage, MistakesNameTheFuncAndTheCause) {
    const std::pair<std::string, std::string> cases[] = {
        {"g.compute_at(f, y).store_in(MemoryType::Register);",
         "2: error: 'g' cannot be stored in registers: its extent in 'x' is not known"},
        {"g.compute_at(f, x).bound_storage(y, 2);", "2: error: 'g' needs storage for 3 points in 'y'"},
        {"g.memoize();", "2: error: 'g' cannot be memoized: it is inlined"},
        {"f.memoize();", "2: error: 'f' cannot be memoized: it is an output"},
        {"g.compute_at(f, y).store_root().memoize();", "2: error: 'g' cannot be memoized: it is stored further out"},
        {"g.compute_at(f, x).ring_buffer(2);", "2: error: 'g' cannot have a ring buffer: its storage is not hoisted"},
        {"f.prefetch(in, y, x);", "2: error: 'f' cannot prefetch at 'y' from 'x'"},
        {"g.async();", "2: warning: this has no effect, because 'g' is inlined"},
        {"g.compute_root().fold_storage(y, 4);", "2: warning: 'g' is not folded in 'y': no loop between"},
        {"g.compute_at(f, x).store_root().fold_storage(x, 2);", "'g' is not folded in 'x': the next turn of 'y' needs"},
        {"g.compute_root(); f.prefetch(in, y, y);", "2: warning: 'f' does not prefetch 'in'"},
    };
    for (const auto& [schedule, message] : cases) {
        EXPECT_THAT(rows(schedule).messages(), HasSubstr(message));
    }
}

TEST(Storage, HoistingAllocatesOnce) {
    EXPECT_EQ(trace(rows("g.compute_at(f, x);"), 5, 4).allocations, 20);
    const std::pair<std::string, int> cases[] = {
        {"g.compute_at(f, x).hoist_storage(f, y);", 4},
        {"g.compute_at(f, x).hoist_storage(f, Var::outermost());", 1},
        {"g.compute_at(f, x).store_at(f, y).hoist_storage_root();", 1},
        {"f.split(x, xo, xi, 3, TailStrategy::GuardWithIf); g.compute_at(f, xo).hoist_storage_root().async();", 1},
    };
    for (const auto& [schedule, allocations] : cases) {
        const Sketch sketch = rows(schedule);
        ASSERT_EQ(any_fault(sketch), "");
        EXPECT_EQ(trace(sketch, 5, 4).allocations, allocations) << schedule;
    }
}

TEST(Storage, HoistingTakesTheLargestOfRegionsThatGrow) {
    const Sketch sketch("Func g, f; g(x, y) = {in(x, y), y}; f(x, y) = g(x, y)[0] - g(x + y, y)[1];"
                        "g.compute_at(f, x).hoist_storage_root(); f.bound(y, 0, 6);");
    EXPECT_EQ(trace(sketch, 30, 6).fault, "");
    EXPECT_THAT(extents_of(sketch, "g.1"), ElementsAre(6, 1));
}

TEST(Memoize, ARegionIsComputedOnceWithItsProducers) {
    const Sketch sketch("Func h, g, f; h(x, y) = x * 7 + y; g(x, y) = h(x, y) + h(x + 1, y); f(x, y) = g(x, y % 3) + y;"
                        "g.compute_at(f, y).memoize(); h.compute_at(g, y);");
    const Trace seen = trace(sketch, 4, 9);
    EXPECT_EQ(seen.fault, "");
    EXPECT_EQ(seen.productions, "fghghgh");
}

TEST(Memoize, AnotherRunFindsItUnlessACauseHasChanged) {
    const Sketch sketch("Func h, g, f; Param<int> p(\"p\", 3), q(\"q\", 4); h(x, y) = in(x, y) * p;"
                        "g(x, y) = h(x, y) + 1; f(x, y) = g(x, y) + q; h.compute_root(); g.compute_root().memoize();");
    Arguments arguments = sketch.arguments_for(5, 4, 0);
    Interpreter interpreter(sketch.ir());
    const auto hits_after_a_run = [&] {
        interpreter.run(sketch.lowered().program, arguments);
        EXPECT_FALSE(compare_with_reference(sketch.pipeline(), arguments).first);
        return interpreter.cache().counts().hits;
    };
    const auto change = [&](const std::string& name) {
        for (auto& [var, value] : arguments.scalars) {
            value.payload += sketch.ir()[var].name == name ? 1 : 0;
        }
    };
    EXPECT_EQ(hits_after_a_run(), 0);
    change("q");
    EXPECT_EQ(hits_after_a_run(), 1);
    change("p");
    EXPECT_EQ(hits_after_a_run(), 1);
    const Buffer& input = arguments.buffers.at(sketch.pipeline().buffer_inputs.front().buffer);
    write_element(Scalar::from_int(input.type(), -1), input.address(std::vector<int64_t>{4, 3}));
    EXPECT_EQ(hits_after_a_run(), 1);
    EXPECT_EQ(hits_after_a_run(), 2);
}

TEST(Memoize, WarnsWhereHalideWantsATag) {
    const auto messages = [](const std::string& value) {
        return Sketch("Func g, f; g(x, y) = " + value + "; f(x, y) = g(x, y); g.compute_root().memoize();").messages();
    };
    EXPECT_THAT(messages("in(x, y)"), HasSubstr("warning: Halide would not memoize 'g'"));
    EXPECT_EQ(messages("memoize_tag(in(x, y), 1)"), "");
}

TEST(Memoize, AHitNeverSkipsAWindowThatIsNeededLater) {
    const Sketch sketch("Func h, g, f; h(x, y) = x + y; g(x, y) = h(x, y) + h(x, y + 1); f(x, y) = g(x, y);"
                        "g.compute_at(f, y).memoize(); h.compute_at(g, Var::outermost()).store_root();");
    EXPECT_EQ(any_fault(sketch), "");
    EXPECT_THAT(sketch.messages(), HasSubstr("'g' is not memoized: 'h' is computed inside it"));
}

TEST(Prefetching, EachStrategyAsksForItsOwnLines) {
    // A turn reads three rows of 17 elements, which is two lines each. The 6 rows of g end 2 after the last turn's.
    const std::pair<std::string, int> cases[] = {{"NonFaulting", 4 * 6}, {"GuardWithIf", 2 * 6}, {"Clamp", 2 * 9}};
    for (const auto& [strategy, lines] : cases) {
        const Sketch sketch =
            rows("g.compute_root(); f.prefetch(g, y, y, 2, PrefetchBoundStrategy::" + strategy + ");");
        const Trace seen = trace(sketch, 16, 4);
        EXPECT_EQ(seen.fault, "");
        EXPECT_EQ(seen.prefetches, lines) << strategy;
    }
}

TEST(Prefetching, AsksNothingMoreOfAnInput) {
    const Sketch sketch = rows("f.vectorize(x, 4).prefetch(in, x, y, p, PrefetchBoundStrategy::NonFaulting);");
    EXPECT_EQ(any_fault(sketch), "");
    EXPECT_THAT(sketch.required_input(8, 4), ElementsAre(0, 8, 0, 5));
    EXPECT_EQ(trace(sketch, 8, 4).prefetches, 2 * 4 * 3);
    const Sketch in_lanes = rows("f.split(x, xo, xi, 4).vectorize(xi).prefetch(in, xi, y, 0);");
    EXPECT_EQ(trace(in_lanes, 8, 4).prefetches, 2 * 4 * 3);
}

} // namespace
} // namespace lw
