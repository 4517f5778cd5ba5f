#include "tests/gui/lessons/classroom_test.h"

#include "app/window/playback/player.h"
#include "views/lesson/task_line.h"
#include "views/lesson/text/prose.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using LessonTask = ClassroomTest;
using LessonTick = CourseOutline::Tick;

TEST_F(LessonTask, TheFirstBuiltInLessonIsPassedByTyping) {
    start({});
    press("Ctrl+Shift+L");
    ASSERT_TRUE(comes_to("2 of 3 met"));
    EXPECT_TRUE(code().hasFocus());
    ASSERT_TRUE(wait_until([&] { return measured && measured->lowered->diagnostics.empty(); }));

    type_at_end("picture.reorder(y, x);");
    ASSERT_TRUE(comes_to("done"));
    EXPECT_EQ(tick(0), LessonTick::Own);
    click("Next lesson: " + room().outline().entries[1].title);
    EXPECT_EQ(room().outline().current, 1);
    EXPECT_EQ(room().outline().done(), 1);
}

TEST_F(LessonTask, GoalsAndTableFollowTheText) {
    start_course();
    ASSERT_TRUE(comes_to("3 of 4 met"));
    const auto table_reads = [&](const QString& text) {
        const auto* table = page().findChild<QWidget*>("table");
        return wait_until([&] { return table->accessibleDescription() == text; });
    };
    // At the size for checks, a row has 8 points of 2 bytes, and each of the 8 rows of the sum needs 3 of the 10.
    EXPECT_TRUE(table_reads("by row: 192, 48 B\nyours: 80, 160 B"));
    EXPECT_THAT(shown_text().toStdString(), testing::HasSubstr("A ring & <b>more</b>"));

    type_over(code(), "compute_root()", "compute_att(sum, y)");
    ASSERT_TRUE(comes_to("cannot be checked"));
    EXPECT_THAT(shown_text().toStdString(), testing::HasSubstr("Line 8: "));
    EXPECT_TRUE(table_reads("by row: 192, 48 B\nyours: –, –"));

    type_over(code(), "compute_att", "store_root().compute_at");
    ASSERT_TRUE(comes_to("done"));
    EXPECT_TRUE(table_reads("by row: 192, 48 B\nyours: 80, 64 B"));

    type_over(code(), "* 3", "* 2");
    ASSERT_TRUE(wait_until([&] { return page().card().standing().kind == TaskStanding::Kind::Unmet; }));
    EXPECT_EQ(tick(0), LessonTick::Own);
}

TEST_F(LessonTask, HintsComeOneAtATime) {
    start_course();
    EXPECT_FALSE(shown_text().contains("Store it outside."));
    click("Next hint");
    EXPECT_TRUE(shown_text().contains("Store it outside."));
    EXPECT_FALSE(shown_text().contains("Compute it inside."));
    press("Alt+/");
    EXPECT_TRUE(shown_text().contains("Compute it inside."));
    EXPECT_FALSE(button("Next hint")->isEnabled());
    EXPECT_FALSE(item("Next Hint").isEnabled());

    click("Start again");
    EXPECT_FALSE(shown_text().contains("Store it outside."));
    EXPECT_TRUE(item("Next Hint").isEnabled());
}

TEST_F(LessonTask, TheSolutionIsOneUndoStepAndCountsAsHelp) {
    start_course();
    type_at_end("// mine");
    click("Show solution");
    EXPECT_TRUE(wait_until([&] {
        return shown_text().contains("- rows.compute_root();\n- // mine\n+ rows.store_root().compute_at(sum, y);");
    }));
    click("Put it in the editor");
    EXPECT_EQ(code().text(), ring_solution);
    ASSERT_TRUE(comes_to("done with help"));
    EXPECT_EQ(tick(0), LessonTick::WithHelp);
    press("Ctrl+Z");
    EXPECT_EQ(code().text(), ring_start + "// mine");
    ASSERT_TRUE(comes_to("3 of 4 met"));
    press("Ctrl+Y");

    click("Start again");
    ASSERT_TRUE(comes_to("3 of 4 met"));
    press("Ctrl+Z");
    ASSERT_TRUE(comes_to("done with help"));
    click("Start again");
    ASSERT_TRUE(comes_to("3 of 4 met"));
    type_over(code(), "compute_root()", "store_root().compute_at(sum, y)");
    ASSERT_TRUE(comes_to("done"));
    EXPECT_EQ(tick(0), LessonTick::Own);
}

TEST_F(LessonTask, AVariantThatPassesCountsAsHelpAndOneThatFailsDoesNot) {
    start_course();
    click_link("try a ring");
    ASSERT_TRUE(comes_to("done with help"));
    EXPECT_EQ(tick(0), LessonTick::WithHelp);
    type_at_end("// a remark");
    press("Alt+PgDown");
    press("Alt+PgUp");
    ASSERT_TRUE(comes_to("done with help"));

    click_link("Try rows");
    EXPECT_TRUE(code().text().contains("rows.compute_at(sum, y);"));
    ASSERT_TRUE(comes_to("3 of 4 met"));
    type_over(code(), "compute_at", "store_root().compute_at");
    ASSERT_TRUE(comes_to("done"));
    click_link("go back");
    EXPECT_EQ(code().text(), ring_start);
}

TEST_F(LessonTask, AVariantThatIsOnlyLookedAtDoesNotReplaceTheKeptText) {
    start_course();
    ASSERT_TRUE(comes_to("3 of 4 met"));
    type_at_end("// mine");
    click_link("Try rows");
    ASSERT_FALSE(code().text().contains("mine"));
    press("Alt+PgDown");
    press("Alt+PgUp");
    EXPECT_EQ(code().text(), ring_start + "// mine");
}

TEST_F(LessonTask, LinksDriveTheWindow) {
    start_course();
    ASSERT_TRUE(comes_to("3 of 4 met"));
    Playhead& playhead = window->player().playhead();
    ASSERT_TRUE(wait_until([&] { return playhead.is_playing(); }));
    click_link("see the stages");
    EXPECT_TRUE(window->workbench().is_in_front(PaneKind::Stages));
    click_link("see the order");
    EXPECT_TRUE(window->workbench().is_in_front(PaneKind::Playback));
    EXPECT_EQ(playhead.state().overlay, Overlay::Order);

    EXPECT_FALSE(playhead.is_playing());
    click_link("play");
    EXPECT_TRUE(wait_until([&] { return playhead.is_playing(); }));

    click_link("race rows");
    ASSERT_TRUE(wait_until([&] { return playhead.state().runners.size() == 2; }));
    EXPECT_EQ(playhead.state().runners[1].title, "by row");
    EXPECT_EQ(code().text(), ring_start);
}

TEST_F(LessonTask, LinksAndButtonsAreOnTheKeyboard) {
    start_course();
    ASSERT_TRUE(comes_to("3 of 4 met"));
    press("Alt+Home");
    press("Tab");
    press("Tab");
    press("Return");
    EXPECT_TRUE(code().text().contains("fold_storage"));
    ASSERT_TRUE(comes_to("done with help"));
    for (int presses = 0; presses < 7; presses++) {
        press("Tab");
    }
    EXPECT_TRUE(button("Next hint")->hasFocus());
}

TEST_F(LessonTask, UnderALongTextTheTasksStateIsPinned) {
    write_file("a course/1-ring/lesson.md", "# Long\n\n{{table}}\n\n" + QByteArray("A paragraph.\n\n").repeated(60));
    start_course();
    ASSERT_TRUE(comes_to("3 of 4 met"));
    ASSERT_TRUE(wait_until([&] { return button("Your task") != nullptr; }));
    EXPECT_EQ(button("Your task")->accessibleDescription(), "3 of 4 met");
    EXPECT_TRUE(page().card().visibleRegion().isEmpty());
    click("Your task");
    EXPECT_TRUE(wait_until([&] { return page().card().visibleRegion().boundingRect() == page().card().rect(); }));
    EXPECT_EQ(button("Your task"), nullptr);
}

} // namespace
} // namespace lw
