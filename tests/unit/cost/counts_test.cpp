#include "tests/unit/cost/counted.h"

#include "engine/ir/rewrite.h"
#include "engine/live/readings/counts_of.h"
#include "engine/lower/lower.h"

#include <algorithm>

namespace lw {
namespace {

using Pattern = Counts::Pattern;

const std::string sliding_blur = two_stage_blur + R"(down.split(y, yo, yi, 16).parallel(yo).vectorize(x, 8);
across.store_at(down, yo).compute_at(down, yi).vectorize(x, 8);
)";

TEST_F(Counted, AgreeWithTheInterpreterOnEveryStatement) {
    for (const char* schedule : {
             "",
             "across.compute_root();",
             "across.compute_at(down, x).store_root();",
             "down.tile(x, y, xi, yi, 8, 4); across.compute_at(down, x).vectorize(x, 4);",
             ("down.tile(x, y, xi, yi, 8, 4, TailStrategy::GuardWithIf).fuse(x, y, t).parallel(t); "
              "across.compute_at(down, t);"),
             "down.vectorize(x, 8, TailStrategy::GuardWithIf).unroll(y, 2); across.compute_at(down, y).store_root();",
             "down.fuse(x, y, t).split(t, xo, xi, 7, TailStrategy::GuardWithIf); across.compute_at(down, xo);",
             "across.compute_at(down, y).store_root().fold_storage(y, 4).async();",
             "down.specialize(input.width() > 30).vectorize(x, 4); across.compute_root();",
             ("down.gpu_tile(x, y, xi, yi, 8, 4, TailStrategy::GuardWithIf); "
              "across.compute_at(down, x).gpu_threads(x, y);"),
         }) {
        for (const char* size : {"37,19", "-5:16,3:8"}) {
            SCOPED_TRACE(fmt::format("{} at {}", schedule, size));
            count(two_stage_blur + schedule, size, "x86-64-linux-avx2-vulkan");
            EXPECT_TRUE(counts->exact);
            EXPECT_EQ(interpret().disagreement(*counts), "");
        }
    }
}

TEST_F(Counted, PointsAndAllocationsOfTheWorkloadsAreThoseOfTheTrace) {
    for (const auto& [name, size] : {std::pair("corners", "256,64"), {"box_blur", "40,35"}}) {
        SCOPED_TRACE(name);
        count(workload_text(name), size);
        const StatementTrace trace = interpret();
        const Ir& ir = *lowered->pipeline->ir;
        std::map<StageId, double> points;
        double allocations = 0;
        for_each_stmt(ir, lowered->lowered->program, [&](StmtId id) {
            if (const Store* store = ir[id].as<Store>()) {
                points[ir[id].site.stage] += trace.times(id) * store->value->type.lanes;
            }
            allocations += ir[id].as<Allocate>() ? trace.times(id) : 0;
        });
        EXPECT_EQ(trace.disagreement(*counts), "");
        EXPECT_EQ(counts->allocations, allocations);
        for (const Counts::Stage& each : counts->stages) {
            EXPECT_EQ(each.points, points[each.stage]) << each.name;
        }
    }
}

TEST_F(Counted, AreExactAtASizeThatNoTraceCouldReach) {
    count(sliding_blur, "20001,20003");
    EXPECT_TRUE(counts->exact);
    EXPECT_EQ(stage("down").points, 20008.0 * 20016);
    EXPECT_EQ(stage("across").points, 20008.0 * 1251 * 18);
    EXPECT_EQ(stage("across").needed, 20001.0 * 20005);
}

TEST_F(Counted, ASlidingWindowRecomputesOnlyAtTheStartOfEachStrip) {
    count(sliding_blur, "64,64");
    const Counts::Stage& across = stage("across");
    EXPECT_EQ(across.points, 64 * 4 * 18);
    EXPECT_EQ(across.needed, 64 * 66);
    EXPECT_EQ(across.mean_lanes(), 8);
    EXPECT_EQ(across.operations, 2 * across.points);
    EXPECT_EQ(across.bytes_loaded, 3 * 4 * across.points);
    EXPECT_EQ(across.parallel_launches, 1);
    EXPECT_EQ(across.parallel_tasks, 4);
    EXPECT_EQ(across.root_bytes, 66 * 66 * 4);
    EXPECT_EQ(across.working_set, (66 + 64) * 4);
    EXPECT_EQ(storage("across").allocations, 4);
    EXPECT_EQ(storage("across").largest_bytes, 64 * 4 * 4);

    Evaluator values = values_of(*lowered);
    for (const auto& [threads, holders] : {std::pair(2, 2), {16, 4}}) {
        EXPECT_EQ(count_work(*lowered->pipeline, *lowered->lowered, values, {.threads = threads}).peak_bytes,
                  holders * 1024);
    }
}

TEST_F(Counted, AnInlinedFuncIsComputedOnceForEachDifferentCall) {
    count(two_stage_blur + "Func out; out(x, y) = down(x, y - 1) + down(x, y + 1);", "10,10");
    ASSERT_EQ(counts->inlined.size(), 2U);
    EXPECT_EQ(counts->inlined[0].name, "across");
    EXPECT_EQ(counts->inlined[0].points, 5 * 100);
    EXPECT_EQ(counts->inlined[0].needed, 10 * 14);
    EXPECT_EQ(counts->inlined[1].points, 2 * 100);
    EXPECT_EQ(stage("out").operations, (5 * 2 + 2 * 2 + 1) * 100);
}

TEST_F(Counted, WhatUnrolledCopiesShareOrALoopLeavesAloneIsNotRecomputed) {
    count(two_stage_blur + "down.split(y, y, yi, 4).reorder(yi, x).unroll(yi);", "10,8");
    EXPECT_EQ(counts->inlined.at(0).points, 6 * 10 * 2);
    count(two_stage_blur + "down.split(y, y, yi, 4).vectorize(x, 8).reorder(yi, x).unroll(yi);", "16,8");
    EXPECT_EQ(counts->inlined.at(0).points, 6 * 16 * 2);

    count(R"(ImageParam input(Float(32), 1, "input");
Var x, y; Func weight, out;
weight(y) = exp(input(y));
out(x, y) = weight(y) * x;)",
          "50,4");
    EXPECT_DOUBLE_EQ(counts->inlined.at(0).points, 4);
}

TEST_F(Counted, AnUpdateThatIgnoresItsRVarStillWorksInEveryTurn) {
    count("Var x; Func z; RDom r(0, 100); z(x) = 0.5f; z(x) = select(r >= 0, sqrt(z(x)), 0.0f);", "3");
    EXPECT_EQ(stage("z.update(0)").operations, 300);
    EXPECT_DOUBLE_EQ(stage("z.update(0)").bytes_stored, 3 * 4);
    count("Var x; Func z; RDom r(0, 4); z(x) = 0.5f; z(x) = select(r >= 0, sqrt(z(x)), 0.0f); z.update().unroll(r);",
          "3");
    EXPECT_EQ(stage("z.update(0)").operations, 12);
}

TEST_F(Counted, MaskedLanesAndTuplesAreNotCountedTwice) {
    count(R"(Var x; Func pair, out;
pair(x) = {x * 2, x * 0.5f};
out(x) = pair(x)[0] + pair(x)[1];
pair.compute_root().vectorize(x, 8, TailStrategy::PredicateStores);)",
          "21");
    EXPECT_EQ(stage("pair").points, 21);
    EXPECT_EQ(stage("pair").steps, 3);
    EXPECT_EQ(stage("pair").bytes_stored, 21 * 8);
    EXPECT_EQ(storage("pair").allocations, 1);
}

TEST_F(Counted, UpdatesNeedTheirDomainAndScattersTheirWholeRange) {
    count(R"(ImageParam input(UInt(8), 2, "input");
Var x; Func bins, out; RDom r(0, 20, 0, 10);
bins(x) = 0;
bins(input(r.x, r.y)) += 1;
out(x) = bins(x);
bins.compute_root();)",
          "16");
    EXPECT_EQ(stage("bins").needed, 256);
    EXPECT_EQ(stage("bins.update(0)").needed, 200);
    EXPECT_EQ(counts->recomputation(), 1);
}

TEST_F(Counted, ATriangleIsExactWhenSmallAndAnEstimateWhenLarge) {
    const std::string triangle = R"(Var x; Func out; RDom r(0, SIDE, 0, SIDE); r.where(r.x <= r.y);
out(x) = 0;
out(x) += r.x * r.y;)";
    count("const int SIDE = 100;" + triangle, "1");
    EXPECT_TRUE(counts->exact);
    EXPECT_EQ(stage("out.update(0)").points, 5050);
    count("const int SIDE = 100000;" + triangle, "1");
    EXPECT_FALSE(counts->exact);
    EXPECT_NEAR(stage("out.update(0)").points, 5e9, 5e7);
}

TEST_F(Counted, ABranchOnTheDataCountsAsTakenAndSaysSo) {
    count(R"(ImageParam input(UInt(8), 1, "input");
Var x; Func out; RDom r(0, 50); r.where(input(r) > 3);
out(x) = 0;
out(x) += r;)",
          "2");
    EXPECT_FALSE(counts->exact);
    EXPECT_EQ(stage("out.update(0)").points, 100);
}

TEST_F(Counted, BuffersThatAreNotLiveTogetherShareThePeak) {
    count(R"(Var x; Func a, b, c, out;
a(x) = x; b(x) = a(x) + 1; c(x) = b(x) * 2; out(x) = c(x) - 1;
a.compute_root(); b.compute_root(); c.compute_root();)",
          "1000");
    EXPECT_EQ(counts->peak_bytes, 2 * 4000);
    EXPECT_EQ(storage("b").heap_allocations, 1);
}

TEST_F(Counted, SmallStorageOfConstantSizeIsOnTheStack) {
    count(two_stage_blur + "down.tile(x, y, xi, yi, 8, 8); across.compute_at(down, x);", "32,32");
    EXPECT_EQ(storage("across").allocations, 16);
    EXPECT_EQ(storage("across").heap_allocations, 0);
    count(two_stage_blur + "across.compute_at(down, y);", "32,32");
    EXPECT_EQ(storage("across").heap_allocations, 32);
}

TEST_F(Counted, AccessesAreToldApartByHowTheirLanesLie) {
    const auto load_of = [&](const std::string& value) {
        count("ImageParam in(UInt(8), 2, \"in\"), table(Float(32), 1, \"table\"); Var x, y; Func out;\nout(x, y) = " +
                  value + "; out.vectorize(x, 8);",
              "32,32");
        const std::vector<Counts::Access>& accesses = stage("out").accesses;
        return *std::ranges::find_if(accesses.rbegin(), accesses.rend(),
                                     [](const auto& each) { return bool(each.load); });
    };
    EXPECT_EQ(load_of("in(x + 1, y)").pattern, Pattern::Dense);
    EXPECT_EQ(load_of("in(x / 2, y)").pattern, Pattern::Dense);
    EXPECT_EQ(load_of("in(0, y)").pattern, Pattern::Scalar);
    EXPECT_EQ(load_of("in(3 * x, y)").pattern, Pattern::Strided);
    EXPECT_EQ(load_of("in(3 * x, y)").stride, 3);
    EXPECT_EQ(load_of("in(y, x)").pattern, Pattern::Scattered);
    EXPECT_FALSE(load_of("in(y, x)").depends_on_data);
    EXPECT_TRUE(load_of("table(in(x, y))").depends_on_data);
}

} // namespace
} // namespace lw
