#include "engine/pipeline/schedule/source/schedule_source.h"
#include "tests/unit/lower/sketch.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

const std::string stencils = R"(
    Param<int> size("size"); Param<float> gain("gain"); Param<bool> fast("fast");
    RDom r(0, 5, 0, 3);
    Func a("first"), b, out;
    std::vector<Func> levels(2);
    a(x, y) = in(x, y) + size;
    levels[0](x, y) = a(x, y) + a(x + 1, y);
    levels[1](x, y) = a(x, y) - a(x, y + 1);
    b(x, y) = 0;
    b(x, y) += levels[0](x + r.x, y + r.y);
    out(x, y) = b(x, y) + levels[1](x, y);
)";

/// Gives the printed schedule.
std::string expect_round_trip(const std::string& algorithm, const std::string& schedule) {
    const Sketch original(algorithm + schedule);
    if (!original.ok()) {
        ADD_FAILURE() << schedule << "\n" << original.messages();
        return {};
    }
    std::string printed = schedule_source(original.pipeline());
    const Sketch pasted(algorithm + printed);
    EXPECT_TRUE(pasted.ok()) << printed << pasted.messages();
    EXPECT_EQ(pasted.outline(), original.outline()) << printed;
    EXPECT_EQ(pasted.code(), original.code()) << printed;
    EXPECT_EQ(schedule_source(pasted.pipeline()), printed);
    return printed;
}

TEST(ScheduleSource, PastedBackItGivesTheSameCode) {
    const char* const schedules[] = {
        "out.tile(x, y, xi, yi, 8, size * 2 + 1).fuse(x, y, t).parallel(t, 2).vectorize(xi, 4).never_partition_all();",
        "Var k; out.rename(y, k).unroll(x, min(in.width() / 4, 2) * 0 + 2).partition(k, Partition::Always).bound(x, 0, "
        "8);",
        "a.compute_root().reorder_storage(y, x).align_storage(y, 8).align_bounds(x, 4, 1).align_extent(y, "
        "2).store_in(MemoryType::Heap);",
        "a.compute_at(out, y).store_root().fold_storage(y, 8); levels[1].compute_at(out, x).hoist_storage(out, "
        "y).bound_storage(x, 2);",
        "LoopLevel late; levels[0].compute_at(late); b.compute_at(out, Var::outermost()); late.set(LoopLevel(b, y, "
        "1));",
        "levels[0].compute_root(); levels[1].compute_root().compute_with(levels[0], x, {{y, "
        "LoopAlignStrategy::AlignEnd}});",
        "out.specialize(!fast && gain >= 0.5f).specialize(cast<uint8_t>(size) == 3).unroll(x, 2); out.parallel(y);"
        "out.specialize(out.output_buffer().width() > 7).vectorize(x, 8); out.specialize(!fast && gain >= "
        "0.5f).reorder(y, x);"
        "out.specialize_fail(\"too \\\"narrow\\\"\\n\");",
        "out.split(y, yo, yi, 4); a.in(levels[1]).compute_at(out, yi).in().compute_at(out, yi); "
        "in.in().compute_root();",
        "b.compute_root().update().unroll(r.x); Func copy = b.clone_in(out); b.parallel(y); copy.compute_at(out, y);",
        "Var u; RVar ro, ri; levels[0].compute_root(); Func part = b.compute_root().update().split(r.x, ro, ri, "
        "2).rfactor(ri, u);"
        "part.compute_at(b, y).update().reorder(u, ro).unroll(u); levels[0].compute_at(part, y); "
        "b.update().parallel(y);",
        "b.compute_root().async().update().atomic().parallel(r.y); a.compute_root().prefetch(in, y, y, 2, "
        "PrefetchBoundStrategy::Clamp);",
    };
    for (const char* schedule : schedules) {
        expect_round_trip(stencils, schedule);
    }
}

TEST(ScheduleSource, ShowsDefaultsAndLeavesOutWhatIsReplaced) {
    const std::string schedule = "Var lane; Func unused; unused(x) = 0; unused.compute_root(); a.compute_root();"
                                 "out.split(x, x, lane, 4); a.compute_at(out, y).vectorize(x, 8); out.vectorize(lane);";
    EXPECT_EQ(expect_round_trip(stencils, schedule + "out.realize({8, 8});"), R"({
    Var lane("lane");

    // first: y > x > vector x.lane
    a.compute_at(out, y).vectorize(x, 8, TailStrategy::ShiftInwards);
    // out: y > x > vector lane
    out.split(x, x, lane, 4, TailStrategy::ShiftInwards).vectorize(lane);
}
)");
}

TEST(ScheduleSource, ReachesWhatIsOutOfScope) {
    const auto algorithm = [](const std::string& schedule) {
        return "Func blur(Func source) { Var i, j; RDom k(0, 3); Func sums, result; sums(i, j) += source(i + k, j);"
               "result(i, j) = sums(i, j) / 3;" +
               schedule +
               "return result; }"
               "struct Parts { Func ends[1]; }; Parts parts; parts.ends[0](x, y) = blur(blur(in))(x, y);";
    };
    const Sketch original(
        algorithm("sums.compute_at(result, j).update().unroll(k); result.compute_root().parallel(j);"));
    ASSERT_TRUE(original.ok()) << original.messages();
    const std::string printed = schedule_source(original.pipeline());
    const Sketch pasted(algorithm("") + printed);
    ASSERT_TRUE(pasted.ok()) << printed << pasted.messages();
    EXPECT_EQ(pasted.code(), original.code()) << printed;
    EXPECT_THAT(printed, testing::HasSubstr("Func sums = Pipeline(parts.ends[0]).get_func(1);"));
}

} // namespace
} // namespace lw
