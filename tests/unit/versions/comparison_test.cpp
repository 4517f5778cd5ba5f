#include "views/compare/comparison_rows.h"
#include "views/compare/diff_rows.h"
#include "views/sweep/sweep_layout.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

std::string emphasis_of(const PairedRow::Half& half) {
    return half.text.sliced(half.begin, half.end - half.begin).toStdString();
}

TEST(PairedRows, EmphasiseWholeWordsThatDiffer) {
    const auto rows = pair_rows(diff_texts("\tf.split(é, xo, 128);\n", "\tf.split(é, xo, 168);\n"));
    ASSERT_EQ(rows.size(), 1);
    EXPECT_EQ(emphasis_of(rows[0].before), "128");
    EXPECT_EQ(emphasis_of(rows[0].after), "168");
}

TEST(PairedRows, PutALineBesideItsLike) {
    const auto rows = pair_rows(diff_texts("a\nblur.parallel(y);\nz\n", "a\nVar xi;\nblur.parallel(y, 8);\n// b\nz\n"));
    ASSERT_EQ(rows.size(), 5);
    EXPECT_EQ(rows[1].before.line, 0);
    EXPECT_EQ(rows[2].before.line, 2);
    EXPECT_EQ(rows[2].after.line, 3);
    EXPECT_EQ(emphasis_of(rows[2].after), ", 8");
    EXPECT_EQ(rows[3].before.line, 0);
    EXPECT_THAT(change_starts(rows), testing::ElementsAre(1));
}

TEST(PairedRows, FoldWhatIsFarFromAChangeUntilItIsOpened) {
    std::string same;
    for (int line = 0; line < 20; line++) {
        same += std::to_string(line) + '\n';
    }
    const auto rows = pair_rows(diff_texts(same + "old\nend\n", same + "new\nend\n"));
    const auto folded = fold_rows(rows, {});
    ASSERT_EQ(folded.size(), 6);
    EXPECT_EQ(folded[0].kind, PairedRow::Kind::Fold);
    EXPECT_EQ(folded[0].hidden, 17);
    EXPECT_EQ(fold_rows(rows, {folded[0].before.line}).size(), 22);
    EXPECT_EQ(fold_rows(pair_rows(diff_texts(same, same)), {}).size(), 20);
}

TEST(PairedProfiles, KeepAStageThatIsGoneInItsPlace) {
    ComparedResult compared;
    compared.before.profile.stages = {{.name = "a"}, {.name = "gone"}, {.name = "out"}};
    compared.after.profile.stages = {{.name = "a"}, {.name = "out"}};
    compared.stages = {{"out", StageId{2}, StageId{2}, FuncId{2}, {.before_ms = 1, .after_ms = 4}},
                       {"a", StageId{0}, StageId{0}, FuncId{0}, {.before_ms = 1, .after_ms = 1}},
                       {"gone", StageId{1}, {}, {}, {.before_ms = 2}}};
    const std::vector<ProfilePair> rows = pair_profiles(compared);
    ASSERT_EQ(rows.size(), 4);
    EXPECT_EQ(rows[1].name, "gone");
    EXPECT_EQ(rows[1].before_ms, 2.0);
    EXPECT_FALSE(rows[1].after_ms || rows[1].change);
    EXPECT_EQ(rows[2].after_ms, 4.0);
    EXPECT_EQ(rows[3].kind, ProfilePair::Kind::Total);
}

TEST(ExplainedStages, TakeTheLatestOrderAndTimesWithAnEarlierExplanation) {
    Explanation early;
    early.stages = {{.time = {.name = "a"}, .remark = "new"}, {.time = {.name = "b"}}};
    ComparedResult compared;
    compared.stages = {{.name = "b"}, {.name = "a", .change = {.after_ms = 3}}};
    const auto stages = explained_stages(compared, &early);
    EXPECT_EQ(stages[1].remark, "new");
    EXPECT_EQ(stages[1].time.change.after_ms, 3);
}

TEST(ExplainedStages, HaveIdleTimeInItsPlaceIfItsShareChanged) {
    ComparedResult compared;
    compared.stages = {{.name = "a", .change = {.after_ms = 3}}, {.name = "b"}};
    compared.total = {.before_ms = 1, .after_ms = 6};
    compared.idle = {.after_ms = 2};
    EXPECT_EQ(explained_stages(compared, nullptr).size(), 2);
    compared.idle.verdict = TimeChange::Verdict::Slower;
    EXPECT_EQ(explained_stages(compared, nullptr).at(1).time.name, "idle");
    compared.idle.before_ms = 1.0 / 3;
    EXPECT_EQ(explained_stages(compared, nullptr).size(), 2);
}

SweepPoint timed_point(const std::string& label, double ms, int64_t points = 1) {
    return {.label = label, .state = SweepPoint::State::Measured, .run_ms = ms, .output_points = points};
}

TEST(SweepLayout, PlotsSizesByTheirTimePerPoint) {
    const Sweep sweep{Sweep::Kind::Size, {timed_point("small", 1, 100), timed_point("large", 4, 1000)}};
    const SweepLayout layout = lay_out_sweep(sweep, {600, 300});
    EXPECT_GT(layout.marks[1].at.y(), layout.marks[0].at.y());
    EXPECT_EQ(layout.index_at(layout.marks[1].at), 1);
    EXPECT_EQ(describe_point(sweep, 1).toStdString(), "large takes 4.00 ms, or 4.00 µs a point");
}

TEST(SweepLayout, SaysHowEachPointStandsToTheBest) {
    Sweep sweep{.points = {timed_point("8", 3),
                           timed_point("16", 2),
                           timed_point("32", 2.02),
                           {.label = "64", .state = SweepPoint::State::Illegal, .problem = "too wide"}},
                .best = 1,
                .settled = true};
    sweep.points[0].against_best = TimeChange{.ratio = 1.5, .verdict = TimeChange::Verdict::Slower};
    sweep.points[2].against_best = TimeChange{.ratio = 1.01};
    EXPECT_EQ(describe_point(sweep, 0).toStdString(), "8 takes 3.00 ms: 1.50× slower than the best");
    EXPECT_EQ(describe_point(sweep, 1).toStdString(), "16 takes 2.00 ms: the best");
    EXPECT_EQ(describe_point(sweep, 2).toStdString(), "32 takes 2.02 ms: within noise of the best");
    EXPECT_EQ(describe_point(sweep, 3).toStdString(), "64 does not run: too wide");
}

} // namespace
} // namespace lw
