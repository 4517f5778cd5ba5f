#include "tests/support/scratch.h"
#include "tests/unit/advice/advised.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

class Workload : public testing::TestWithParam<const char*> {};

TEST_P(Workload, IsNearlySilentOnceTuned) {
    for (const std::string_view target : {cpu_target, gpu_target}) {
        const Advised tuned(workload_text(GetParam()), target);
        EXPECT_LE(tuned.all().size(), 1) << target << '\n' << tuned.printed();
    }
}

INSTANTIATE_TEST_SUITE_P(Advice, Workload,
                         testing::Values("box_blur", "convolution", "corners", "demosaic", "equalize", "matmul",
                                         "pyramid_blend", "recursive_blur", "sharpen", "stencil_chain"),
                         [](const auto& row) { return row.param; });

class UnscheduledWorkload : public testing::TestWithParam<const char*> {};

TEST_P(UnscheduledWorkload, ComesNearTheTunedOneByAdviceAlone) {
    const Advised start(unscheduled_workload(GetParam()), cpu_target);
    const Advised end = start.followed();
    const double tuned = Advised(workload_text(GetParam()), cpu_target).cycles();
    EXPECT_GT(start.cycles(), 10 * tuned);
    EXPECT_LT(end.cycles(), 2 * tuned) << end.text();
}

INSTANTIATE_TEST_SUITE_P(Advice, UnscheduledWorkload, testing::Values("box_blur", "corners", "matmul", "sharpen"),
                         [](const auto& row) { return row.param; });

TEST(Advice, TakesAnUnscheduledPipelineToTheDevice) {
    const Advised end = Advised(unscheduled_workload("corners"), gpu_target).followed();
    EXPECT_TRUE(end.lowered().nest.has_kernels);
    EXPECT_THAT(end.text(), testing::HasSubstr("has_gpu_feature()"));
    EXPECT_THAT(end.all(), testing::IsEmpty()) << end.printed();
}

std::string workload_with(const std::string& name, std::string_view schedule) {
    constexpr std::string_view opening = "void schedule() {\n";
    std::string text = unscheduled_workload(name);
    return text.insert(text.find(opening) + opening.size(), schedule);
}

TEST(Advice, PutsATableAtTheRoot) {
    const Advised advised(workload_with("equalize", "histogram.compute_root();\n"), cpu_target);
    EXPECT_THAT(advised.fixed(advised.all().at(0)).text(), testing::HasSubstr("cumulative.compute_root()"));
}

TEST(Advice, TakesAProducerAlongToTheRoot) {
    const Advised advised(workload_with("equalize", "histogram.compute_root();\ncumulative.compute_at(output, y);\n"),
                          cpu_target);
    EXPECT_THAT(advised.printed(), testing::HasSubstr("compute 'shift' and 'cumulative' once, at the root"));
}

TEST(Advice, StoresARepeatedLookUpAndLeavesItScalar) {
    const Advised advised(workload_with("equalize", "for (Func f : {histogram, cumulative, shift}) f.compute_root();\n"
                                                    "luma.compute_root().vectorize(x, 32).parallel(y, 32);\n"
                                                    "output.reorder(x, c, y).vectorize(x, 32).parallel(y, 32);\n"),
                          cpu_target);
    const Advice* advice = advised.find(AdviceKind::Recomputation);
    ASSERT_NE(advice, nullptr) << advised.printed();
    EXPECT_EQ(advice->subject, "pixel_shift");

    std::string text = advised.text();
    text.insert(text.find("output.reorder"), "pixel_shift.compute_at(output, y);\n");
    const Advised stored(text, cpu_target);
    EXPECT_EQ(stored.find(AdviceKind::Unvectorised), nullptr) << stored.printed();
}

TEST(Advice, UnrollsATileOfSumsThatFitsInRegisters) {
    const auto matmul_with_rows = [](int rows) {
        return Advised(workload_with("matmul", fmt::format("Var xi, yi; output.tile(x, y, xi, yi, 24, {}).parallel(y);"
                                                           "dot.compute_at(output, x).vectorize(x, 8);"
                                                           "dot.update().reorder(x, y, k).vectorize(x, 8);\n",
                                                           rows)),
                       cpu_target);
    };
    const Advised small = matmul_with_rows(4);
    const Advice* advice = small.find(AdviceKind::Accumulators);
    ASSERT_NE(advice, nullptr) << small.printed();
    EXPECT_THAT(advice->message, testing::HasSubstr("its 12 vectors of sums"));
    EXPECT_EQ(small.fixed(*advice).find(AdviceKind::Accumulators), nullptr);
    EXPECT_EQ(matmul_with_rows(32).find(AdviceKind::Accumulators), nullptr);
}

TEST(Advice, HasTheMostAtStakeFirst) {
    const Advised advised(unscheduled_workload("corners"), cpu_target);
    ASSERT_GE(advised.all().size(), 3);
    EXPECT_TRUE(std::ranges::is_sorted(advised.all(), std::greater(), &Advice::share));
}

} // namespace
} // namespace lw
