// The interpreter reports races, missed barriers and stale copies, so a right result also shows that none is missing.
// The counts show that none is needless.

#include "engine/ir/kernel.h"
#include "engine/ir/operators.h"
#include "engine/ir/verify.h"
#include "tests/unit/lower/trace.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Sketch on_gpu(const std::string& text) {
    return Sketch(text, "host-vulkan");
}

Sketch gpu_chain(const std::string& schedule) {
    return on_gpu("Func h, g, f; Param<int> p(\"p\", 3); Var u, v; h(x, y) = in(x, y) + y;"
                  "g(x, y) = h(x, y) - h(x + 1, y + 2); f(x, y) = g(x, y) + 2 * g(x + 2, y + 1);\n" +
                  schedule);
}

Sketch gpu_tiled_chain(const std::string& schedule) {
    return gpu_chain("f.gpu_tile(x, y, xo, yo, xi, yi, 8, 4, TailStrategy::GuardWithIf);" + schedule);
}

KernelParts last_kernel(const Sketch& sketch) {
    return parts_of(sketch.ir(), kernels_in(sketch.ir(), sketch.lowered().program).back());
}

std::vector<int64_t> block_size(const Sketch& sketch) {
    std::vector<int64_t> size;
    for (const StmtId loop : last_kernel(sketch).threads) {
        size.push_back(as_int(sketch.ir()[loop].as<For>()->extent).value_or(-1));
    }
    return size;
}

std::vector<std::string> shared_names(const Sketch& sketch) {
    std::vector<std::string> names;
    for (const StmtId stmt : last_kernel(sketch).shared) {
        names.push_back(sketch.ir().buffers[sketch.ir()[stmt].as<Allocate>()->buffer].name);
    }
    return names;
}

/// `>in` goes to the device and `<f` to the host, with `!` if it is then written. `K` is a kernel, and loops of the
/// host that have any of these are in braces.
std::string traffic_in(const Ir& ir, StmtId id) {
    if (const auto* transfer = ir[id].as<Transfer>()) {
        return fmt::format("{}{}{} ", transfer->to == MemorySide::Device ? '>' : '<', ir.buffers[transfer->buffer].name,
                           transfer->will_write ? "!" : "");
    }
    std::string text = ir[id].as<Kernel>() ? "K " : "";
    for (const StmtId child : children(ir[id])) {
        text += traffic_in(ir, child);
    }
    return ir[id].as<For>() && !text.empty() ? "{ " + text + "} " : text;
}

std::string traffic_of(const Sketch& sketch) {
    return traffic_in(sketch.ir(), sketch.lowered().program);
}

TEST(Kernels, ABlockIsAsLargeAsItsLargestStageAlongEachAxis) {
    const std::pair<std::string, std::vector<int64_t>> cases[] = {
        {"", {8, 4}},
        {"g.compute_at(f, xo);", {8, 4}},
        {"g.compute_at(f, xo).gpu_threads(x, y);", {10, 5}},
        {"g.compute_at(f, xo).gpu_threads(y);", {8, 4}},
        {"g.compute_at(f, xo).reorder(y, x).gpu_threads(y, x);", {8, 10}},
        {"g.compute_at(f, xo).gpu_threads(x, y); h.compute_at(f, xo).gpu_threads(x);", {11, 5}},
        {"g.compute_at(f, xo).split(x, x, u, 2).gpu_threads(u, x, y);", {8, 5, 5}},
        {"g.compute_at(f, xo).split(x, x, u, p, TailStrategy::GuardWithIf).gpu_threads(u);", {-1, 4}},
    };
    for (const auto& [schedule, size] : cases) {
        SCOPED_TRACE(schedule);
        const Sketch sketch = gpu_tiled_chain(schedule);
        ASSERT_EQ(any_fault(sketch), "");
        EXPECT_EQ(block_size(sketch), size);
    }
}

TEST(Kernels, BarriersStandOnlyWhereThreadsMeet) {
    const std::string rows = "f.tile(x, y, xo, yo, xi, yi, 8, 4).gpu_blocks(xo, yo).gpu_threads(xi);";
    const std::string tiles = "f.gpu_tile(x, y, xo, yo, xi, yi, 8, 4);";
    const std::pair<std::string, size_t> cases[] = {
        {rows, 0},
        {tiles + "g.compute_at(f, xi);", 0},
        {tiles + "g.compute_at(f, xo).gpu_threads(x, y);", 1},
        {tiles + "g.compute_at(f, xo).gpu_threads(x, y); h.compute_at(f, xo).gpu_threads(x, y);", 2},
        {tiles + "g.compute_at(f, xo); h.compute_at(f, xo);", 1},
        {rows + "g.compute_at(f, yi).gpu_threads(x);", 2},
        {rows + "g.compute_at(f, yi).store_at(f, xo).gpu_threads(x);", 2},
        {rows + "g.compute_at(f, yi).hoist_storage(f, xo).gpu_threads(x);", 2},
    };
    for (const auto& [schedule, barriers] : cases) {
        SCOPED_TRACE(schedule);
        const Sketch sketch = gpu_chain(schedule);
        ASSERT_EQ(any_fault(sketch), "");
        EXPECT_EQ(statements_in<Barrier>(sketch).size(), barriers) << sketch.code();
    }
}

TEST(Kernels, AnUpdateWaitsOnlyIfOtherThreadsWroteItsElements) {
    const std::pair<std::string, size_t> cases[] = {
        {"g.update().gpu_threads(x, y);", 0},
        {"g.update().reorder(x, y, r).gpu_threads(x, y);", 0},
        {"g.update().reorder(y, x).gpu_threads(y, x);", 2},
        {"g.update().unscheduled();", 2},
    };
    for (const auto& [schedule, barriers] : cases) {
        SCOPED_TRACE(schedule);
        const Sketch sketch = on_gpu("Func g, f; RDom r(0, 3); g(x, y) = x; g(x, y) += in(x + r, y); f(x, y) = g(x, y);"
                                     "f.gpu_tile(x, y, xo, yo, xi, yi, 8, 4); g.compute_at(f, xo).gpu_threads(x, y);" +
                                     schedule);
        ASSERT_EQ(any_fault(sketch), "");
        EXPECT_EQ(statements_in<Barrier>(sketch).size(), barriers) << sketch.code();
    }
}

TEST(Kernels, StorageLivesWhereThoseWhoShareItCanReachIt) {
    struct Case {
        std::string schedule;
        MemoryType memory;
        std::vector<int64_t> extents;
    };
    const Case cases[] = {
        {"g.compute_at(f, xi);", MemoryType::Auto, {3, 2}},
        {"g.compute_at(f, xi).store_in(MemoryType::GPUShared);", MemoryType::GpuShared, {3, 2, 8, 4}},
        {"g.compute_at(f, xi).store_in(MemoryType::Heap);", MemoryType::Heap, {3, 2, 8, 4, -1, -1}},
        {"g.compute_at(f, xi).bound_extent(x, p);", MemoryType::Heap, {-1, 2, 8, 4, -1, -1}},
        {"g.compute_at(f, xo).gpu_threads(x, y);", MemoryType::GpuShared, {10, 5}},
        {"g.compute_at(f, xo).gpu_threads(x, y).store_in(MemoryType::Heap);", MemoryType::Heap, {10, 5, -1, -1}},
        {"g.compute_at(f, yi).gpu_lanes(x).store_in(MemoryType::Register);", MemoryType::GpuShared, {10, 2, 4}},
        {"g.compute_root().store_in(MemoryType::Stack);", MemoryType::Heap, {-1, -1}},
    };
    for (const auto& [schedule, memory, extents] : cases) {
        SCOPED_TRACE(schedule);
        const Sketch sketch = gpu_tiled_chain(schedule);
        ASSERT_EQ(any_fault(sketch), "");
        EXPECT_EQ(statements_in<Allocate>(sketch).front().memory, memory);
        EXPECT_EQ(extents_of(sketch, "g"), extents);
    }
}

TEST(Kernels, LargeSharedBuffersTakeTurnsInOneRoom) {
    const auto relay_in_tiles = [](int rows) {
        return on_gpu(fmt::format(
            "Func a, b, d, e, f; a(x, y) = in(x, y); b(x, y) = a(x + 1, y) * 2; d(x, y) = b(x, y) - b(x + 1, y + 1);"
            "e(x, y) = d(x + 1, y) + d(x, y); f(x, y) = e(x, y) - e(x + 1, y);"
            "f.tile(x, y, xo, yo, xi, yi, 32, {}, TailStrategy::GuardWithIf).gpu_blocks(xo, yo).gpu_threads(xi);"
            "for (Func each : {{a, b, d, e}}) each.compute_at(f, xo).gpu_threads(x);",
            rows));
    };
    const Sketch small = relay_in_tiles(4);
    EXPECT_THAT(shared_names(small), ElementsAre("a", "b", "d", "e"));
    const Sketch large = relay_in_tiles(64);
    ASSERT_EQ(any_fault(large), "");
    EXPECT_THAT(shared_names(large), ElementsAre("a|d", "b|e"));
}

TEST(Kernels, OtherDirectivesWorkInsideAndAround) {
    const std::string tiles = "f.gpu_tile(x, y, xo, yo, xi, yi, 4, 4, TailStrategy::GuardWithIf);";
    const std::string strips = "f.split(y, t, y, 4, TailStrategy::GuardWithIf);";
    const std::string schedules[] = {
        "f.gpu_blocks(y); g.compute_at(f, y);",
        "f.gpu_blocks(y); g.compute_at(f, y).gpu_threads(x);",
        "f.gpu_single_thread();",
        "f.vectorize(x, 2);" + tiles + "g.compute_at(f, xi).vectorize(x, 4);",
        tiles + "g.compute_at(f, xo).gpu_threads(x, y).specialize(p > 2).split(x, x, u, 2).unroll(u);",
        tiles + "g.compute_at(f, xo).gpu_threads(x, y); f.specialize(p > 2).unroll(yi);",
        tiles + "g.compute_at(f, yi).gpu_threads(x); h.compute_at(g, y).gpu_threads(x);",
        tiles + "g.compute_at(f, yi).gpu_threads(x); h.compute_at(g, y).store_at(f, yi).gpu_threads(x);",
        ("f.tile(x, y, xo, yo, xi, yi, 4, 6, TailStrategy::GuardWithIf).split(yi, yi, u, 3).gpu_blocks(xo, yo)"
         ".gpu_threads(xi, yi); g.compute_at(f, u).store_at(f, yi).gpu_threads(x);"),
        ("f.tile(x, y, xo, yo, xi, yi, 4, 4).gpu_blocks(xo, yo).gpu_threads(xi).unroll(yi);"
         "g.compute_at(f, yi).gpu_threads(x);"),
        "f.split(x, xo, xi, 4).reorder(y, xi, xo).gpu_blocks(xo).gpu_threads(xi); g.compute_at(f, y).store_at(f, xi);",
        strips + tiles + "f.parallel(t); g.compute_at(f, t).gpu_tile(x, xi, 4);",
        strips + tiles + "g.compute_at(f, t).store_root();",
        strips + "g.compute_at(f, t).store_root().gpu_tile(x, xi, 4).fold_storage(y, 8);",
        strips + "g.compute_at(f, t).hoist_storage_root().gpu_tile(x, xi, 4);",
        strips + "g.compute_at(f, t).async().gpu_tile(x, xi, 4);",
        strips + tiles + "g.compute_at(f, t).store_root().async().gpu_tile(x, xi, 4);",
        strips + tiles + "g.compute_at(f, t).hoist_storage_root().ring_buffer(2).async();",
        tiles + "g.compute_root().async(); h.compute_root().async().gpu_tile(x, xi, 4);",
        tiles + "g.compute_root().memoize().gpu_tile(x, xi, 4);",
        tiles + "g.compute_root().memoize(); h.compute_at(g, y).gpu_tile(x, xi, 4);",
    };
    for (const std::string& schedule : schedules) {
        EXPECT_EQ(any_fault(gpu_chain(schedule)), "") << schedule;
    }
}

TEST(Kernels, PrefetchingIsDeclined) {
    const Sketch sketch = gpu_tiled_chain("f.prefetch(in, xo, xo, 1);");
    EXPECT_THAT(statements_in<Prefetch>(sketch), IsEmpty());
    EXPECT_THAT(declined_in(sketch), HasSubstr("runs on the device"));
}

TEST(Kernels, AnAsyncProducerInsideRunsInOrder) {
    for (const std::string storage :
         {"", ".hoist_storage(f, xo).ring_buffer(2)", ".store_at(f, xo).fold_storage(y, 3)"}) {
        SCOPED_TRACE(storage);
        const Sketch sketch = gpu_chain("f.tile(x, y, xo, yo, xi, yi, 8, 4).gpu_blocks(xo, yo).gpu_threads(xi);"
                                        "g.compute_at(f, yi).gpu_threads(x).async()" +
                                        storage + ";");
        ASSERT_EQ(any_fault(sketch), "");
        EXPECT_THAT(statements_in<Fork>(sketch), IsEmpty());
        EXPECT_THAT(sketch.messages(), HasSubstr("warning: 'g' is not async"));
    }
}

TEST(Kernels, AnAtomicStepHasOneStore) {
    const std::string schedule = "f(x, y) = g(y % 4)[0] + g(x % 4)[1]; g.compute_root();"
                                 "g.update().atomic(true).split(r, ro, ri, 4).gpu_blocks(ro).gpu_threads(ri);";
    const std::string start = "Func g, f; RDom r(0, 14); RVar ro, ri; g(x) = {0, 0}; Expr e = in(r, 0);";
    const Sketch apart = on_gpu(start + "g(r % 4) = {g(r % 4)[0] + e, max(g(r % 4)[1], e)};" + schedule);
    ASSERT_EQ(any_fault(apart), "");
    EXPECT_EQ(statements_in<Atomic>(apart).size(), 2);

    const Sketch tied =
        on_gpu(start + "g(r % 4) = {max(g(r % 4)[0], e), select(e > g(r % 4)[0], r, g(r % 4)[1])};" + schedule);
    ASSERT_EQ(any_fault(tied), "");
    EXPECT_THAT(statements_in<Atomic>(tied), IsEmpty());
    EXPECT_THAT(declined_in(tied), HasSubstr("one turn after another"));

    const Sketch in_lanes =
        on_gpu(start + "g(0) = {g(0)[0] + e, g(0)[1] + g(0)[0]}; f(x, y) = g(x % 2)[1]; g.compute_root();"
                       "g.update().atomic(true).vectorize(r, 2).gpu_blocks(r);");
    EXPECT_EQ(any_fault(in_lanes), "");
}

TEST(Transfers, StandOnlyWhereTheOtherSideHasWritten) {
    const std::string tiles = "f.gpu_tile(x, y, xo, yo, xi, yi, 4, 4, TailStrategy::GuardWithIf);";
    const std::string strips = "f.split(y, t, y, 4, TailStrategy::GuardWithIf);";
    const std::pair<std::string, std::string> cases[] = {
        {"g.compute_root();", ""},
        {tiles, ">in >f! K <f "},
        {strips + tiles, ">in >f! { K } <f "},
        {tiles + "g.compute_root().gpu_blocks(y);", ">in >g! K >f! K <f "},
        {tiles + "g.compute_root(); h.compute_root();", "<g! >f! >g K <f "},
        {"g.compute_root().gpu_blocks(y);", ">in >g! K <g "},
        {strips + "g.compute_at(f, t).gpu_blocks(y);", ">in { >g! K <g } "},
    };
    for (const auto& [schedule, traffic] : cases) {
        SCOPED_TRACE(schedule);
        const Sketch sketch = gpu_chain(schedule);
        ASSERT_EQ(any_fault(sketch), "");
        EXPECT_EQ(traffic_of(sketch), traffic);
    }
}

TEST(Transfers, KeepWhatTheCallerLeftInAnOutput) {
    const Sketch sketch = on_gpu("Func f; f(x, y) = select(x > y, in(x, y), undef<int>()); f.gpu_blocks(y);");
    EXPECT_EQ(traffic_of(sketch), "<f! >in >f! K <f ");
}

class WithLowerOptions : public testing::Test {
protected:
    Lowered lowered_with(const LowerOptions& options) {
        front_ = read_document(
            {.path = "sketch.cpp",
             .text = "ImageParam in(Int(32), 2); Var x, y; Func f; f(x, y) = in(x, y); f.gpu_blocks(x, y);",
             .target = parse_target("host-vulkan").target.value()});
        return lower(*front_.pipeline, front_.diagnostics, options).value();
    }

    const Ir& ir() const { return *front_.pipeline->ir; }

private:
    FrontResult front_;
};

TEST_F(WithLowerOptions, TheGroupSizeMakesThreadsOfBlocks) {
    const Lowered lowered = lowered_with({.verify = true, .group_size = 64});
    const KernelParts parts = parts_of(ir(), kernels_in(ir(), lowered.program).front());
    EXPECT_EQ(parts.blocks.size(), 2);
    EXPECT_EQ(as_int(ir()[parts.threads.front()].as<For>()->extent), 64);
}

TEST_F(WithLowerOptions, WithoutAssertsTheProgramHasNoChecks) {
    const size_t checks = lowered_with({}).prologue.size();
    const Lowered lowered = lowered_with({.verify = true, .asserts = false});
    for_each_stmt(ir(), lowered.program, [&](StmtId id) { EXPECT_FALSE(ir()[id].as<Check>()); });
    EXPECT_GT(checks, 0);
    EXPECT_EQ(lowered.prologue.size(), checks);
}

TEST(KernelForm, TheVerifierFindsABarrierThatSomeThreadsMiss) {
    Ir ir;
    const VarId block = ir.add({.name = "block", .role = VarRole::Loop});
    const VarId thread = ir.add({.name = "thread", .role = VarRole::Loop});
    const auto fault_behind = [&](VarId var, Expr threads) {
        const StmtId guarded = ir.add({}, If{less(ir.var(var), ir.index(2)), ir.add({}, Barrier{})});
        const StmtId inner = ir.add({}, For{thread, ir.index(0), threads, LoopKind::GpuThread, guarded});
        const StmtId outer = ir.add({}, For{block, ir.index(0), ir.index(4), LoopKind::GpuBlock, inner});
        return find_kernel_fault(ir, ir.add({}, Kernel{outer})).value_or("");
    };
    EXPECT_EQ(fault_behind(block, ir.index(4)), "");
    EXPECT_THAT(fault_behind(thread, ir.index(4)), HasSubstr("miss a barrier"));
    EXPECT_THAT(fault_behind(block, ir.var(block)), HasSubstr("not known at the launch"));
}

} // namespace
} // namespace lw
