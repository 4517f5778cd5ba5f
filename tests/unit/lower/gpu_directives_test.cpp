#include "engine/pipeline/schedule/source/schedule_source.h"
#include "tests/unit/lower/sketch.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::HasSubstr;

constexpr std::string_view gpu_algorithm = "Var co, ci; RVar ro, ri; RDom r(0, 6); Func g, h, f;"
                                           "g(x, y) = in(x, y) * 2; h() = 0; h() += in(r, 0);"
                                           "f(x, y) = g(x, y) + g(x + 1, y + 1);\n";

/// The schedule stands on line 2 and after.
Sketch gpu_scheduled(const std::string& schedule, std::string_view target = "host-vulkan") {
    return Sketch(std::string(gpu_algorithm) + schedule, target);
}

const std::string with_channels = "Func k; k(x, y, c) = f(x, y) + c; ";
const std::string with_sum = "Func k; k(x, y) = f(x, y) + h(); ";
const std::string f_in_tiles = "f.gpu_tile(x, y, xo, yo, xi, yi, 8, 4);\n";

struct GpuRow {
    std::string schedule;
    std::string expected;
    std::string_view target = "host-vulkan";
};

const GpuRow legal_schedules[] = {
    {"f.gpu_blocks(y).gpu_threads(x);", "f{block y{thread x}}"},
    {"f.gpu_blocks(x, y, DeviceAPI::Vulkan);", "f{block y{block x}}"},
    {"f.gpu(y, x);", "f{block y{thread x}}"},
    {"f.tile(x, y, xi, yi, 4, 4).gpu(x, y, xi, yi);", "f{block y{block x{thread yi{thread xi}}}}"},
    {"f.gpu_tile(x, xi, 8);", "f{for y{block x{thread xi}}}"},
    {"f.gpu_tile(x, xo, xi, 8, TailStrategy::GuardWithIf, DeviceAPI::CUDA);", "f{for y{block xo{thread xi}}}",
     "host-cuda"},
    {"f.gpu_tile(x, y, xi, yi, 8, 4, TailStrategy::GuardWithIf);", "f{block y{block x{thread yi{thread xi}}}}"},
    {f_in_tiles, "f{block yo{block xo{thread yi{thread xi}}}}"},
    {with_channels + "k.gpu_tile(x, y, c, xi, yi, ci, 4, 4, 2);",
     "k{block c{block y{block x{thread ci{thread yi{thread xi}}}}}}"},
    {with_channels + "k.gpu_tile(x, y, c, xo, yo, co, xi, yi, ci, 4, 4, 2);",
     "k{block co{block yo{block xo{thread ci{thread yi{thread xi}}}}}}"},
    {"f.split(x, xo, xi, 8).gpu_blocks(y).gpu_threads(xo, DeviceAPI::None).gpu_lanes(xi);",
     "f{block y{thread xo{lane xi}}}", "host-cuda"},
    {"f.gpu_single_thread();", "f{block single.block{thread single.thread{for y{for x}}}}"},
    {"f.gpu_blocks(Var::outermost()).gpu_threads(x); g.compute_at(f, Var::outermost());",
     "f{block Var::outermost(){store g, g{for y{for x}}, for y{thread x}}}"},
    {"f.split(Var::outermost(), c, t, 1).gpu_blocks(c).gpu_threads(t);", "f{block c{thread t{for y{for x}}}}"},
    {with_sum + "h.compute_root().gpu_single_thread(DeviceAPI::OpenCL).update().atomic().gpu_tile(r, ro, ri, 4);",
     "store h, h{block single.block{thread single.thread}}, h.update(0){block ro{thread ri}}, k{for y{for x}}",
     "host-opencl"},
    {f_in_tiles + "g.compute_at(f, xo).gpu_threads(x, y).store_in(MemoryType::GPUShared);",
     "f{block yo{block xo{store g, g{thread y{thread x}}, thread yi{thread xi}}}}"},
    {"f.gpu_tile(x, xi, 8).parallel(y);", "f{parallel y{block x{thread xi}}}"},
    {"g.compute_root().in().copy_to_device();",
     "store g, g{for y{for x}}, store g_global_wrapper, g_global_wrapper{block y{block x{thread x.thread}}}, "
     "f{for y{for x}}"},
    {"g.compute_root().gpu(y, x).in().copy_to_host();",
     "store g, g{block y{thread x}}, store g_global_wrapper, g_global_wrapper{for y{for x}}, f{for y{for x}}"},
    {"in.in().copy_to_device(); f.split(Var::outermost(), Var::outermost(), t, 3);", "f{for t{for y{for x}}}", "host"},
};

TEST(GpuDirectives, GiveTheirLoops) {
    for (const GpuRow& row : legal_schedules) {
        const Sketch sketch = gpu_scheduled(row.schedule, row.target);
        EXPECT_THAT(sketch.outline(), testing::EndsWith(row.expected)) << row.schedule;
        EXPECT_EQ(sketch.messages(), "") << row.schedule;
    }
}

TEST(GpuDirectives, KeepTheResult) {
    for (const GpuRow& row : legal_schedules) {
        if (!row.schedule.starts_with(with_channels)) {
            EXPECT_EQ(gpu_scheduled(row.schedule, row.target).run(19, 7).difference, "") << row.schedule;
        }
    }
}

TEST(GpuDirectives, KeepTheResultBesideOtherDirectives) {
    const std::string pair = "Func a, k; a(x, y) = in(x, y) + 1; k(x, y) = a(x, y) + f(x + 2, y + 1); ";
    const std::string strips = "f.gpu_blocks(y).split(x, xo, xi, 8).gpu_threads(xi); ";
    for (const std::string& schedule : {
             f_in_tiles + "g.compute_at(f, xi).gpu_threads(x);",
             f_in_tiles + "g.compute_at(f, yi).gpu_threads(x).store_in(MemoryType::GPUShared);",
             f_in_tiles + "g.compute_at(f, xi).store_in(MemoryType::GPUShared);",
             f_in_tiles + "g.compute_at(f, xo).gpu_threads(x, y).store_in(MemoryType::Register);",
             f_in_tiles + "g.compute_at(f, xo).gpu_threads(x).specialize(in.width() > 9).gpu_threads(y);",
             f_in_tiles + "f.specialize(in.width() > 99).serial(xi).serial(yi).serial(xo).parallel(yo);",
             strips + "g.compute_at(f, xo).store_at(f, y).gpu_threads(x);",
             strips + "g.compute_at(f, xo).store_at(f, y).fold_storage(x, 16).gpu_threads(x, y);",
             strips + "g.compute_at(f, xo).hoist_storage(f, y).gpu_threads(x);",
             std::string("f.gpu_tile(x, xi, 8); g.compute_at(f, y).store_root().gpu_tile(x, xi, 4);"),
             std::string("f.gpu_single_thread(); g.compute_at(f, Var::outermost()).gpu_single_thread();"),
             std::string("f.gpu_single_thread().split(y, yo, yi, 2).fuse(x, yi, t); g.compute_at(f, yo);"),
             std::string("f.fuse(x, y, t).gpu_tile(t, xi, 32, TailStrategy::Predicate);"),
             std::string("f.gpu_blocks(y).split(x, xo, xi, 8, TailStrategy::ShiftInwardsAndBlend).gpu_lanes(xi);"),
             std::string("f.gpu_blocks(y).gpu_threads(x).split(x, xo, xi, 4).split(y, yo, yi, 2);"),
             with_sum + "h.compute_root().update().gpu_single_thread().split(r, ro, ri, 4).rfactor(ri, t)"
                        ".compute_root().gpu_blocks(t);",
             pair + "a.compute_root().gpu_tile(x, y, xi, yi, 4, 4); "
                    "f.compute_root().gpu_tile(x, y, xi, yi, 4, 4).compute_with(a, x);",
             pair + "a.compute_root().gpu(y, x); f.compute_root().gpu(y, x).compute_with(a, x);",
         }) {
        const Sketch sketch = gpu_scheduled(schedule);
        ASSERT_TRUE(sketch.ok()) << schedule << sketch.messages();
        EXPECT_EQ(sketch.run(19, 7).difference, "") << schedule;
    }
}

TEST(GpuDirectives, ArePrintedSoThatTheyPasteBack) {
    for (const GpuRow& row : legal_schedules) {
        const Sketch original = gpu_scheduled(row.schedule, row.target);
        const std::string printed = schedule_source(original.pipeline());
        const std::string funcs = row.schedule.starts_with(with_channels) ? with_channels
                                  : row.schedule.starts_with(with_sum)    ? with_sum
                                                                          : "";
        const Sketch pasted = gpu_scheduled(funcs + printed, row.target);
        ASSERT_TRUE(pasted.ok()) << printed << pasted.messages();
        const auto kinds_of = [](const Sketch& sketch) {
            std::vector<LoopKind> kinds;
            std::ranges::transform(sketch.lowered().tree, std::back_inserter(kinds), &Place::loop_kind);
            return kinds;
        };
        EXPECT_EQ(kinds_of(pasted), kinds_of(original)) << printed;
    }
    const auto printed = [](const std::string& schedule) {
        return schedule_source(gpu_scheduled(schedule).pipeline());
    };
    EXPECT_THAT(printed(f_in_tiles), HasSubstr(".gpu_blocks(xo, yo)\n        .gpu_threads(xi, yi);"));
    EXPECT_THAT(printed(f_in_tiles), HasSubstr("// f: block yo > block xo > thread yi > thread xi\n"));
    EXPECT_THAT(printed("f.gpu_single_thread(DeviceAPI::Vulkan);"),
                HasSubstr("    f.gpu_single_thread(DeviceAPI::Vulkan);\n"));
}

TEST(GpuDirectives, WhatIsIllegalGetsOneErrorAtItsDirective) {
    const GpuRow rows[] = {
        {f_in_tiles + "g.compute_root().gpu(y, x);", "2: error: 'f' is scheduled on a GPU, but the target has none",
         "host"},
        {"f.gpu(y, x, DeviceAPI::CUDA);", "2: error: 'f' is scheduled on CUDA, which the target does not enable"},
        {"f.gpu(y, x, DeviceAPI::Host);",
         "2: error: the block loop 'y' of 'f' needs a GPU, and DeviceAPI::Host is none"},
        {"f.gpu_threads(x, y);", "2: error: the thread loop 'y' of 'f' is not inside a block loop"},
        {"f.gpu_blocks(x)\n.gpu_threads(y);", "3: error: the thread loop 'y' of 'f' is not inside a block loop"},
        {with_channels + "k.gpu_blocks(c).gpu_threads(y)\n.gpu_blocks(x);",
         "3: error: the block loop 'x' of 'k' is inside the thread loop 'y' of 'k'"},
        {with_channels + "k.gpu_blocks(x, c);",
         "2: error: the loop 'y' of 'k' stands between the block loops 'c' and 'x'"},
        {with_channels + "k.split(c, co, ci, 2).gpu_blocks(x, y, ci)\n.gpu_blocks(co);",
         "3: error: 'k' is in four block loops, but a GPU has only three axes"},
        {f_in_tiles + "g.compute_at(f, xi).gpu_threads(x, y);",
         "3: error: 'g' is in four thread loops, but a GPU has only three axes"},
        {f_in_tiles + "g.compute_at(f, yo);",
         "3: error: 'g' cannot be computed at the block loop 'yo' of 'f': that is between block loops"},
        {f_in_tiles + "g.compute_at(f, xo).gpu_tile(x, xi, 4);",
         "3: error: 'g' cannot have GPU blocks of its own: it is computed inside the block loop 'xo' of 'f'"},
        {f_in_tiles + "g.compute_at(f, xi).store_at(f, xo);",
         "3: error: 'g' is stored outside the thread loop 'xi' of 'f' but computed inside it, so the threads would "
         "race for its storage"},
        {f_in_tiles + "g.compute_at(f, xo).hoist_storage_root();",
         "3: error: 'g' is allocated outside the block loop 'xo' of 'f' but computed inside it, so the blocks would "
         "race for its storage"},
        {f_in_tiles + "g.compute_at(f, xo).parallel(y);",
         "3: error: the parallel loop 'y' of 'g' is inside a GPU kernel, which cannot start CPU threads"},
        {f_in_tiles + "g.compute_at(f, xo).memoize();",
         "3: error: 'g' cannot be memoized: it is computed inside a GPU kernel"},
        {f_in_tiles + "g.gpu_threads(x);", "3: error: 'g' is inlined, so it has no loop that could run on a GPU"},
        {with_channels + "k.gpu_blocks(c).gpu_lanes(y)\n.gpu_threads(x);",
         "3: error: the thread loop 'x' of 'k' is inside the lane loop 'y' of 'k'", "host-cuda"},
        {with_sum + "h.update().gpu_blocks(r);",
         "2: error: 'h.update(0)' cannot run 'r' in GPU blocks: different turns may touch the same points, which "
         "would be a race"},
        {"f.gpu_tile(x, xi, 8, TailStrategy::RoundUpAndBlend);",
         "2: error: 'f' cannot both split 'x' with TailStrategy::RoundUpAndBlend and run that dimension in parallel: a "
         "blend writes back points that another thread may be computing"},
        {"g.copy_to_device();",
         "2: error: 'copy_to_device' needs a Func that only reads the same point of another, and 'g' does more"},
    };
    for (const GpuRow& row : rows) {
        EXPECT_EQ(gpu_scheduled(row.schedule, row.target).messages(), row.expected + "\n") << row.schedule;
    }
}

TEST(GpuDirectives, FixesMendTheSchedule) {
    for (const std::string& schedule :
         {std::string("f.gpu_threads(x);"), with_channels + "k.gpu_blocks(x, y, c); g.compute_at(k, c);",
          with_channels + "k.gpu_blocks(x, c);", f_in_tiles + "g.compute_at(f, yo);",
          f_in_tiles + "g.compute_at(f, xi).store_at(f, xo);", std::string("g.copy_to_device();")}) {
        const Sketch broken = gpu_scheduled(schedule);
        ASSERT_FALSE(broken.ok()) << schedule;
        const std::string fixed = broken.fixed();
        EXPECT_EQ(gpu_scheduled(fixed.substr(fixed.find('\n') + 1)).messages(), "") << fixed;
    }
}

TEST(GpuDirectives, WhatRunsOtherwiseThanInHalideGetsOneWarning) {
    const GpuRow rows[] = {
        {"f.parallel(y);", "1: warning: the target has Vulkan, but this schedule launches no kernel"},
        {"f.split(x, xo, xi, 8).gpu_blocks(xo).gpu_lanes(xi);",
         "2: warning: Halide 21 refuses this, because it has no gpu_lanes on Vulkan"},
        {"f.split(x, xo, xi, 64, TailStrategy::GuardWithIf).gpu_blocks(xo).gpu_lanes(xi);",
         "2: warning: Halide 21 refuses this, because 'xi' has 64 turns and a warp only 32 lanes", "host-cuda"},
        {with_sum + "h.compute_root().update()\n.atomic()\n.gpu_blocks(r);",
         "3: warning: Halide 21 refuses this, because it has no atomic updates on Vulkan"},
        {f_in_tiles + "f.vectorize(yi);", "3: warning: the vector loop 'yi' of 'f' runs one turn at a time"},
        {"f.split(y, yo, yi, 2).vectorize(yi).gpu_tile(x, xi, 8);", "2: warning: the vector loop 'yi' of 'f' runs one"},
        {f_in_tiles + "g.compute_root().store_in(MemoryType::GPUShared);",
         "3: warning: this has no effect, because 'g' is stored outside any GPU block"},
        {f_in_tiles + "g.compute_root().store_in(MemoryType::GPUTexture);",
         "3: warning: this is an ordinary buffer here"},
        {f_in_tiles + "in.store_in(MemoryType::GPUTexture);", "3: warning: this is an ordinary buffer here"},
        {"Func a, k; a(x, y) = in(x, y) + 1; k(x, y) = a(x, y) + f(x + 2, y); a.compute_root().gpu_blocks(x, y);\n"
         "f.compute_root().gpu_blocks(x, y).compute_with(a, y);",
         "3: warning: 'f' gets a kernel of its own"},
    };
    for (const GpuRow& row : rows) {
        const Sketch sketch = gpu_scheduled(row.schedule, row.target);
        EXPECT_THAT(sketch.messages(), testing::StartsWith(row.expected)) << row.schedule;
        EXPECT_EQ(std::ranges::count(sketch.messages(), '\n'), 1) << sketch.messages();
        EXPECT_EQ(sketch.run(19, 7).difference, "") << row.schedule;
    }
}

TEST(GpuDirectives, HostCodeFindsTheChosenApi) {
    const std::string schedule = R"(
        Target target = get_jit_target_from_environment();
        if (host_supports_target_device(get_host_target().with_feature(Target::CUDA))) {
            f.gpu_blocks(y, get_default_device_api_for_target(target));
        } else if (target.supports_device_api(DeviceAPI::Vulkan)) {
            f.gpu_blocks(x, target.get_required_device_api());
        })";
    EXPECT_EQ(gpu_scheduled(schedule, "host-cuda").outline(), "f{block y{for x}}");
    EXPECT_EQ(gpu_scheduled(schedule, "host-vulkan").outline(), "f{for y{block x}}");
    EXPECT_EQ(gpu_scheduled(schedule, "host").outline(), "f{for y{for x}}");
}

TEST(GpuDirectives, HostCodeMayMoveBuffersAsItLikes) {
    const Sketch sketch = gpu_scheduled(f_in_tiles + R"(
        Buffer<int> b(4); b.fill(1); b.set_host_dirty(); b.copy_to_device(); b.device_sync(); b.device_free();
        b.copy_to_device(DeviceAPI::Vulkan, get_jit_target_from_environment()); b.device_malloc(get_host_target());
        if (b.device_dirty() || b.has_device_allocation() || b.copy_to_host() != 0) { f.no_such_directive(); })");
    EXPECT_EQ(sketch.messages(), "");
}

} // namespace
} // namespace lw
