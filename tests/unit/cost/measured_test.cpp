#include "tests/unit/cost/counted.h"

#include "engine/analysis/figures.h"
#include "engine/ir/rewrite.h"
#include "engine/live/peaks.h"
#include "engine/live/readings/cost_sheet_of.h"
#include "engine/live/system/files.h"
#include "engine/lower/lower.h"
#include "engine/runtime/code_facts.h"
#include "engine/runtime/samples.h"
#include "engine/target/registry.h"

#include <algorithm>

namespace lw {
namespace {

using testing::ContainsRegex;

/// All its sums are live at once.
std::string many_sums(int sums) {
    return fmt::format(R"(ImageParam input(Float(32), 2, "input");
Var x, y; Func total, out; RDom r(0, 20);
total(x, y) += input(x, r) * input(y, r);
out(x, y) = total(x, y);
out.bound(x, 0, {0}).vectorize(x, 4).unroll(x);
total.compute_at(out, y).vectorize(x, 4).unroll(x).update().reorder(x, r).vectorize(x, 4).unroll(x);
)",
                       4 * sums);
}

TEST_F(Counted, OnlyALoopWithTooManyLiveValuesSpills) {
    const auto spills_of_update = [&](int sums) {
        const auto result = measure(many_sums(sums), fmt::format("{},4", 4 * sums));
        return *cost_sheet_of(*lowered, result.get(), {}).rows.at(1).find(CostSheet::Item::Spills);
    };
    EXPECT_EQ(spills_of_update(4).value, "none");
    EXPECT_TRUE(spills_of_update(64).stands_out);
}

TEST_F(Counted, CodeFactsSurviveTheCacheOnDisk) {
    const auto first = measure(many_sums(64), "256,4");
    Recorder other;
    other.submit({.text = many_sums(64), .target = "host", .size = parse_size("256,4").value(), .goal = Goal::RunOnce});
    const auto second = other.await_settled();
    ASSERT_EQ(second->compiled.units_compiled, 0);
    ASSERT_EQ(second->code->stages.size(), 3U);
    EXPECT_EQ(second->code->spills.at(0).loads, first->code->spills.at(0).loads);
    for (size_t i = 0; i < 3; i++) {
        EXPECT_GT(second->code->stages[i].bytes, i == 1 ? 64 * 4 : 0) << "each sum takes an instruction";
        EXPECT_GT(second->code->stages[i].compile_ms, 0);
        EXPECT_EQ(second->code->stages[i].compile_ms, first->code->stages.at(i).compile_ms);
    }
}

TEST_F(Counted, AnInlinedFuncGetsTheSamplesOfItsOwnOperations) {
    count(R"(Var x; Func slow, out;
slow(x) = sqrt(cast<float>(x));
out(x) = floor(slow(x));)",
          "8");
    const Ir& ir = *lowered->pipeline->ir;
    Samples samples{.total = 100};
    for_each_stmt(ir, lowered->lowered->program, [&](StmtId id) {
        for_each_node(operands(ir[id]), [&](Expr e) {
            if (e->op == Op::Sqrt || e->op == Op::Floor) {
                samples.counts.push_back({id, e->id, e->op == Op::Sqrt ? 75 : 25});
            }
        });
    });
    const Profile profile = make_profile(*lowered->pipeline, *lowered->lowered, *lowered->sources, samples, 4);
    EXPECT_EQ(profile.stages.at(0).ms, 4);
    ASSERT_EQ(profile.inlined.size(), 1U);
    EXPECT_EQ(profile.inlined[0].time.ms, 3);
    EXPECT_EQ(profile.lines.at(0).line, 2);
    EXPECT_EQ(profile.lines.at(0).time.ms, 3);
    EXPECT_THAT(to_text(profile), ContainsRegex("slow +3.00 ms +75.0%  in out"));
}

TEST_F(Counted, AStageOnTheDeviceTakesItsKernelsTimeAndCopiesStandApart) {
    count(two_stage_blur + "across.compute_root().gpu_tile(x, y, xi, yi, 8, 8);", "32,32", "host-vulkan");
    const Ir& ir = *lowered->pipeline->ir;
    Samples samples{.idle = 40, .total = 100, .on_device = {.device = "a device", .runs = 1}};
    for_each_stmt(ir, lowered->lowered->program, [&](StmtId id) {
        const auto* transfer = ir[id].as<Transfer>();
        if (ir[id].as<Kernel>() ||
            (transfer && transfer->to == MemorySide::Host && ir.buffers[transfer->buffer].name == "across")) {
            samples.on_device.entries.push_back({id, 1, transfer ? 2.0 : 5.0});
        } else if (ir[id].as<Store>() && ir[id].site.stage == stage("down").stage) {
            samples.counts = {{id, {}, 60}};
        }
    });
    std::ranges::sort(samples.on_device.entries, {}, &DeviceTimes::Entry::stmt);
    const Profile profile = make_profile(*lowered->pipeline, *lowered->lowered, *lowered->sources, samples, 10);
    EXPECT_EQ(profile.stages.at(0).ms, 5);
    EXPECT_EQ(profile.copy_ms, 2);
    EXPECT_DOUBLE_EQ(profile.stages.at(1).ms, 3);
    EXPECT_NEAR(profile.idle_ms, 0, 1e-9);
}

TEST_F(Counted, TheSheetHoldsRatesAgainstPeaksAndWorkingSetsAgainstCaches) {
    count(two_stage_blur + "across.compute_root();", "100,98");
    const Profile profile{
        .total_ms = 1, .samples = 100, .threads = 2, .stages = {{.stage = stage("across").stage, .ms = 0.5}}};
    const CostContext context{
        .profile = &profile, .caches = {{"L1", 32'000}, {"L2", 1'000'000}}, .peaks = {{2, 400e6, 1e9, 1e9}}};
    const CostSheet sheet =
        make_cost_sheet(*lowered->pipeline, parse_target(lowered->target).target.value(), *counts, context);
    const CostSheet::Row& across = sheet.rows.at(0);
    EXPECT_EQ(across.find(CostSheet::Item::WorkingSet)->value, "80.8 KB L2");
    EXPECT_EQ(across.find(CostSheet::Item::Arithmetic)->value, "20.0 Mop/s");
    EXPECT_EQ(across.find(CostSheet::Item::Arithmetic)->remark, "10% of 200 Mop/s, per thread");
    EXPECT_EQ(sheet.whole.find(CostSheet::Item::Arithmetic)->value, "39.6 Mop/s");
    EXPECT_THAT(to_text(sheet), ContainsRegex("across +1.00× +1 +serial +40.0 KB +80.8 KB L2 +1 +scalar"));
}

TEST_F(Counted, PeaksAreMeasuredOnceAndAFileOfAnotherKindIsIgnored) {
    const SessionOptions options{.worker_program = LOOPWRIGHT_PROGRAM};
    ASSERT_FALSE(read_peaks(peaks_file()));
    const MachinePeaks measured = machine_peaks(options).value();
    EXPECT_GT(
        std::min({measured.operations_per_second, measured.cache_bytes_per_second, measured.memory_bytes_per_second}),
        0);
    EXPECT_EQ(machine_peaks(options).value().operations_per_second, measured.operations_per_second);

    const std::string stored = read_file(peaks_file());
    for (const std::string& other :
         {replaced(stored, "\"format\": 1", "\"format\": 2"), replaced(stored, " threads", "0 threads"),
          stored.substr(0, 40), std::string("[]")}) {
        EXPECT_FALSE(read_peaks(scratch.write("other.json", other))) << other;
    }
}

TEST(CostFigures, HaveThreeSignificantDigits) {
    EXPECT_EQ(amount_text(300), "300");
    EXPECT_EQ(amount_text(4'915'200), "4.92 M");
    EXPECT_EQ(rate_text(48.24e9, "op"), "48.2 Gop/s");
    EXPECT_EQ(ratio_text(1), "1.00×");
    EXPECT_EQ(ratio_text(99.96), "100×");
}

} // namespace
} // namespace lw
