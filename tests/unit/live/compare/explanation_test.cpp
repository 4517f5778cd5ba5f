#include "engine/live/compare/duel.h"
#include "engine/live/compare/explanation.h"
#include "tests/support/scratch.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace lw {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

Request blur_with(std::string_view schedule) {
    return {.text = fmt::format(R"(ImageParam input(Float(32), 2, "input");
Var x("x"), y("y"), xi("xi"), yi("yi");
Param<bool> wide("wide", true);
Func across("across"), down("down");
across(x, y) = sqrt(input(x, y) + input(x + 1, y));
down(x, y) = across(x, y) + across(x, y + 1) + across(x, y + 2);
{}
down.realize({{1000, 1000}});
)",
                                schedule)};
}

/// With made-up turns, in which no stage takes any time.
Explanation explained(const Request& before, const Request& after) {
    InputStore inputs({}, {});
    Duel duel(prepare_entrant({}, before, inputs, {}), prepare_entrant({}, after, inputs, {}));
    std::optional<ComparedResult> result;
    while (!result) {
        result = duel.take({.ms = 1});
    }
    return explain_comparison(*result);
}

Explanation explained(std::string_view before, std::string_view after) {
    return explained(blur_with(before), blur_with(after));
}

Explanation::Stage row_of(const Explanation& explanation, const std::string& name) {
    const auto is_it = [&](const Explanation::Stage& stage) { return stage.time.name == name; };
    return explanation.stages.at(std::ranges::find_if(explanation.stages, is_it) - explanation.stages.begin());
}

std::vector<std::string> signed_texts(const std::vector<Explanation::Item>& items) {
    std::vector<std::string> texts(items.size());
    std::ranges::transform(items, texts.begin(),
                           [](const auto& item) { return fmt::format("{} {}", item.added ? '+' : '-', item.text); });
    return texts;
}

std::vector<std::string> count_texts(const std::vector<Explanation::Count>& counts) {
    std::vector<std::string> texts(counts.size());
    std::ranges::transform(counts, texts.begin(), [](const auto& count) {
        return fmt::format("{}: {} to {}", count.label, count.before, count.after);
    });
    return texts;
}

TEST(Explaining, AnotherSpellingOfTheSameScheduleChangesOnlyTheText) {
    const Explanation explanation =
        explained("down.vectorize(x, 8).parallel(y);", "int n = 8;\ndown.vectorize(x, n);\ndown.parallel(y);");
    const Explanation::Stage down = row_of(explanation, "down");
    EXPECT_THAT(down.directives, IsEmpty());
    EXPECT_THAT(down.counts, IsEmpty());
    EXPECT_THAT(down.advice, IsEmpty());
    EXPECT_TRUE(has_changes(explanation.text));
    EXPECT_FALSE(has_changes(explanation.nest));
    EXPECT_FALSE(has_changes(explanation.lowered));
}

TEST(Explaining, GivesCallsInTheUsersWordsUnlessThoseHideTheChange) {
    EXPECT_THAT(
        signed_texts(
            row_of(explained("down.parallel(y);", "down.tile(x, y,\r\n\txi, yi, 4 * 2, 8);"), "down").directives),
        ElementsAre("- parallel(y)", "+ tile(x, y, xi, yi, 4 * 2, 8)"));
    const Explanation hidden = explained("int n = 8; down.split(x, x, xi, n);", "int n = 4; down.split(x, x, xi, n);");
    EXPECT_THAT(signed_texts(row_of(hidden, "down").directives),
                ElementsAre("- split(x, x, xi, 8)", "+ split(x, x, xi, 4)"));
    EXPECT_THAT(unified_text(hidden.nest), HasSubstr("xi"));
    EXPECT_TRUE(has_changes(hidden.lowered));
}

TEST(Explaining, ARemarkThatOnlyMovedSidewaysIsNoChange) {
    const Explanation explanation =
        explained("", R"(across.compute_at(down, y).rename(x, Var("quite_a_long_name_for_a_loop"));)");
    EXPECT_EQ(explanation.nest.at(0).kind, DiffLine::Kind::Same);
    EXPECT_THAT(explanation.nest.at(0).text, StartsWith("buffer down"));
}

TEST(Explaining, TellsASpecializationFromItsStage) {
    const Explanation explanation = explained("down.specialize(wide);", "down.specialize(wide).parallel(y);");
    EXPECT_THAT(signed_texts(row_of(explanation, "down").directives), ElementsAre("+ specialize(wide).parallel(y)"));
}

TEST(Explaining, FollowsAStageIntoItsConsumer) {
    const Explanation explanation = explained("across.compute_root();", "");
    const Explanation::Stage across = row_of(explanation, "across");
    EXPECT_EQ(across.remark, "now inlined into down");
    EXPECT_THAT(signed_texts(across.directives), ElementsAre("- compute_root()"));
    EXPECT_THAT(count_texts(across.counts), Contains("computed over needed: 1.00× to 2.99×"));
    EXPECT_THAT(signed_texts(row_of(explanation, "down").directives), ElementsAre("- across.compute_root()"));
    EXPECT_EQ(row_of(explained("", "across.compute_root();"), "across").remark, "was inlined into down");
}

TEST(Explaining, NamesTheCountsAndTheAdviceThatChanged) {
    const Explanation::Stage down = row_of(explained("down.vectorize(x, 8);", ""), "down");
    EXPECT_THAT(count_texts(down.counts), Contains("lanes used: 8 to 1"));
    EXPECT_THAT(signed_texts(down.advice), Contains(AllOf(StartsWith("+ "), HasSubstr("vector"))));
}

TEST(Explaining, NamesATargetThatDiffers) {
    Request unchecked = blur_with("");
    unchecked.target = "host-no_asserts";
    EXPECT_THAT(count_texts(explained(blur_with(""), unchecked).settings),
                ElementsAre("target: host to host-no_asserts"));
}

} // namespace
} // namespace lw
