#include "engine/live/compare/change.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace lw {
namespace {

using Verdict = TimeChange::Verdict;

/// Made-up rounds on a machine that slows to half its speed, jitters by 3%, and now and then stalls one turn.
TimeChange on_restless_machine(double ratio, unsigned seed, int rounds = 16) {
    std::mt19937 random(seed);
    std::normal_distribution jitter(1.0, 0.03);
    std::bernoulli_distribution stalls(0.05);
    std::vector<double> before;
    std::vector<double> after;
    for (int round = 0; round < rounds; round++) {
        const double ms = 10 * (1 + static_cast<double>(round) / rounds);
        before.push_back(ms * jitter(random) * (stalls(random) ? 3 : 1));
        after.push_back(ms * ratio * jitter(random) * (stalls(random) ? 3 : 1));
    }
    return judge_totals(before, after);
}

int verdicts_of_200(double ratio, Verdict verdict) {
    int count = 0;
    for (unsigned seed = 0; seed < 200; seed++) {
        count += on_restless_machine(ratio, seed).verdict == verdict ? 1 : 0;
    }
    return count;
}

PartTimes steady_part(double ms) {
    return {ms, {ms * 1.02, ms * 0.99, ms, ms * 1.01, ms * 0.98, ms, ms * 1.01, ms * 0.99}};
}

TEST(TimeChange, DriftAndStallsAreNoDifference) {
    EXPECT_GE(verdicts_of_200(1, Verdict::WithinNoise), 198);
}

TEST(TimeChange, FindsARealDifferenceUnderThem) {
    EXPECT_GE(verdicts_of_200(1.15, Verdict::Slower), 190);
    EXPECT_GE(verdicts_of_200(1 / 1.15, Verdict::Faster), 190);
}

TEST(TimeChange, TheIntervalHoldsTheTruth) {
    int held = 0;
    for (unsigned seed = 0; seed < 200; seed++) {
        const TimeChange change = on_restless_machine(2, seed);
        held += change.low < 2 && 2 < change.high ? 1 : 0;
        EXPECT_NEAR(change.after_ms / change.before_ms, change.ratio, 1e-9);
    }
    EXPECT_GE(held, 194);
}

TEST(TimeChange, TooLittleToMatterIsNoiseHoweverSteady) {
    const std::vector<double> before(30, 10.0);
    EXPECT_EQ(judge_totals(before, std::vector(30, 10.05)).verdict, Verdict::WithinNoise);
    EXPECT_EQ(judge_totals(before, std::vector(30, 10.2)).verdict, Verdict::Slower);
}

TEST(TimeChange, OneRoundProvesNothing) {
    const TimeChange change = judge_totals(std::vector{1.0}, std::vector{9.0});
    EXPECT_EQ(change.verdict, Verdict::WithinNoise);
    EXPECT_FALSE(is_conclusive(change));
    EXPECT_TRUE(is_conclusive(judge_totals(std::vector{1.0, 1.01, 0.99}, std::vector{9.0, 9.0, 9.1})));
}

TEST(TimeChange, APartIsNoSurerThanItsTotal) {
    const TimeChange sure{10, 10, 1, 0.99, 1.01};
    const TimeChange unsure{10, 10, 1, 0.7, 1 / 0.7};
    EXPECT_EQ(judge_part(steady_part(4), steady_part(5), sure, 3).verdict, Verdict::Slower);
    EXPECT_EQ(judge_part(steady_part(5), steady_part(4), sure, 3).verdict, Verdict::Faster);
    EXPECT_EQ(judge_part(steady_part(4), steady_part(5), unsure, 3).verdict, Verdict::WithinNoise);
    // It has doubled, but is a thousandth of the run.
    EXPECT_EQ(judge_part(steady_part(0.01), steady_part(0.02), sure, 3).verdict, Verdict::WithinNoise);
}

TEST(TimeChange, APartThatOneSideLacksHasNoFactor) {
    const TimeChange total{10, 10, 1, 0.99, 1.01};
    const TimeChange added = judge_part(steady_part(0), steady_part(2), total, 3);
    EXPECT_TRUE(std::isinf(added.ratio));
    EXPECT_EQ(to_string(added), "slower");
    EXPECT_EQ(to_string(judge_part(steady_part(2), steady_part(0), total, 3)), "faster");
    EXPECT_EQ(judge_part(steady_part(0), steady_part(0), total, 3).ratio, 1);
}

TEST(TimeChange, ReadsAsAFactorOfThreeDigits) {
    EXPECT_EQ(to_string(TimeChange{.ratio = 1 / 1.8, .verdict = Verdict::Faster}), "1.80× faster");
    EXPECT_EQ(to_string(TimeChange{.ratio = 9.999, .verdict = Verdict::Slower}), "10.0× slower");
    EXPECT_EQ(to_string(TimeChange{.ratio = 1.3}), "within noise");
}

} // namespace
} // namespace lw
