#include "tests/gui/lessons/classroom_test.h"

#include "app/window/documents/document.h"
#include "app/window/documents/examples.h"
#include "app/window/lessons/lessons.h"
#include "app/window/playback/player.h"
#include "views/lesson/course/course_bar.h"

#include <QAbstractButton>
#include <QApplication>
#include <QDir>
#include <QFileDialog>
#include <QtTest/qtest_widgets.h>
#include <QtTest/qtestmouse.h>
#include <gmock/gmock.h>

namespace lw {
namespace {

using LessonCourse = ClassroomTest;

TEST_F(LessonCourse, ALessonSetsTheWindowUpAndLeavingPutsItBack) {
    start("mine.cpp", "Var x, y;\nFunc f;\nf(x, y) = x * y;\n");
    Request mine = window->request();
    mine.size = *parse_size("30,20");
    window->set_choices(mine);
    room().open_folder(path_of("a course"));
    ASSERT_TRUE(wait_until([&] { return room().sitting() != nullptr; }));

    const PlayState& state = window->player().playhead().state();
    EXPECT_TRUE(window->workbench().is_in_sight(PaneKind::Lesson));
    EXPECT_TRUE(window->workbench().is_in_sight(PaneKind::Playback));
    EXPECT_EQ(to_string(window->request().size.shape), "64 × 48");
    EXPECT_EQ(to_string(window->player().options().size), "6 × 5");
    EXPECT_EQ(window->player().options().threads, 3);
    EXPECT_EQ(state.cache.lines, 2);
    EXPECT_EQ(state.overlay, Overlay::Recomputation);
    EXPECT_TRUE(wait_until([&] { return window->player().playhead().is_playing(); }));
    press("Alt+PgDown");
    EXPECT_EQ(window->request().target, "host-vulkan");
    EXPECT_EQ(state.overlay, Overlay::State);
    press("Alt+PgUp");
    EXPECT_EQ(window->request().target, "host");

    item("Leave the Lesson").trigger();
    EXPECT_EQ(window->document().name(), "mine.cpp");
    EXPECT_EQ(window->request().size, mine.size);
    EXPECT_EQ(state.overlay, Overlay::State);
    EXPECT_FALSE(window->workbench().is_in_sight(PaneKind::Lesson));
    EXPECT_FALSE(item("Next Lesson").isEnabled());
}

TEST_F(LessonCourse, AnotherDocumentLeavesTheLessonAndItsTarget) {
    start_course();
    press("Alt+PgDown");
    type_at_end("// mine");
    EXPECT_THAT(answering({}, [] { press("Ctrl+N"); }), testing::IsEmpty());
    EXPECT_EQ(room().sitting(), nullptr);
    EXPECT_EQ(window->request().target.find("vulkan"), std::string::npos);

    type_at_end("// unsaved");
    EXPECT_EQ(answering({QMessageBox::Cancel}, [] { press("Ctrl+Shift+L"); }).size(), 1);
    EXPECT_TRUE(code().text().endsWith("// unsaved"));
    answering({QMessageBox::Discard}, [] { press("Ctrl+Shift+L"); });
    EXPECT_TRUE(code().text().endsWith("// Schedule\n// mine"));
}

TEST_F(LessonCourse, ProgressOutlastsTheWindow) {
    start_course();
    click("Next hint");
    type_over(code(), "compute_root()", "store_root().compute_at(sum, y)");
    ASSERT_TRUE(comes_to("done"));
    press("Alt+PgDown");
    // With no pause after it.
    type_at_end("ramp.reord");
    EXPECT_THAT(answering({}, [&] { window->close(); }), testing::IsEmpty());

    start({});
    press("Ctrl+Shift+L");
    ASSERT_TRUE(wait_until([&] { return room().sitting() != nullptr; }));
    EXPECT_TRUE(code().text().endsWith("ramp.reord"));
    EXPECT_EQ(room().outline().progress(), "1 of 2 lessons done");
    auto* bar = window->findChild<CourseBar*>();
    ASSERT_TRUE(wait_until([&] { return !bar->pip_area(0).isEmpty(); }));
    QTest::mouseClick(bar, Qt::LeftButton, {}, bar->pip_area(0).center());
    EXPECT_EQ(code().text(), ring_solution);
    EXPECT_TRUE(shown_text().contains("Store it outside."));

    item("Back to the Built-in Lessons").trigger();
    EXPECT_EQ(room().outline().entries.size(), built_in_lessons().size());
    EXPECT_EQ(room().outline().done(), 0);
}

TEST_F(LessonCourse, WhereProgressCannotBeStoredTheWindowSaysSoAndAsks) {
    qputenv("XDG_DATA_HOME", write_file("no folder", "").toUtf8());
    start_course();
    type_at_end("// mine");
    EXPECT_TRUE(wait_until([&] { return shown_text().contains("no folder"); })) << shown_text().toStdString();
    EXPECT_EQ(answering({QMessageBox::Cancel}, [&] { window->close(); }).size(), 1);
    EXPECT_TRUE(window->isVisible());
}

TEST_F(LessonCourse, HomeworkIsChosenFromTheListAndHandedIn) {
    start_course();
    press("Ctrl+L");
    QWidget* list = QApplication::activePopupWidget();
    ASSERT_NE(list, nullptr);
    QTest::keyClick(list->focusWidget(), Qt::Key_Down);
    QTest::keyClick(list->focusWidget(), Qt::Key_Return);
    show_and_activate(*window);
    ASSERT_EQ(room().outline().current, 1);
    ASSERT_TRUE(comes_to("2 of 3 met"));
    EXPECT_EQ(button("Show solution"), nullptr);
    EXPECT_EQ(button("Next hint"), nullptr);
    EXPECT_FALSE(item("Show or Hide the Solution").isEnabled());
    type_at_end("ramp.reorder(y, x);");
    ASSERT_TRUE(comes_to("done"));

    QTimer choose;
    QObject::connect(&choose, &QTimer::timeout, [&] {
        if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
            dialog->setDirectory(path_of(""));
            static_cast<QDialog*>(dialog)->accept();
        }
    });
    choose.start(1);
    ASSERT_TRUE(window->document().save_as());
    EXPECT_TRUE(mark(room().sitting()->lesson(), "columns.cpp", read_file("columns.cpp").toStdString()).passes());
    EXPECT_EQ(room().outline().current, 1);
}

TEST_F(LessonCourse, AFaultyFolderIsNamedAndAMendedOneReloads) {
    start_course();
    press("Alt+PgDown");
    const QByteArray task = read_file("a course/2-columns/task.toml");
    write_file("a course/2-columns/task.toml", QByteArray(task).replace("loops", "lops"));
    bool was_told = false;
    const QStringList said = answering({QMessageBox::Ok}, [&] {
        QTimer watch;
        QObject::connect(&watch, &QTimer::timeout, [&] { was_told |= QApplication::activeModalWidget() != nullptr; });
        watch.start(0);
        press("Ctrl+F5");
        wait_until([&] { return was_told; });
    });
    ASSERT_EQ(said.size(), 1);
    EXPECT_THAT(said[0].toStdString(), testing::AllOf(testing::HasSubstr("task.toml"), testing::HasSubstr("lops")));
    EXPECT_TRUE(shown_text().contains("Go by columns."));

    write_file("a course/2-columns/task.toml", QByteArray(task).replace("Go by", "Walk in"));
    press("Ctrl+F5");
    EXPECT_TRUE(wait_until([&] { return shown_text().contains("Walk in columns."); }));
}

TEST_F(LessonCourse, AgainstTheClockTheStartIsTheBaselineAndNoHistoryIsStored) {
    write_file("a course/1-ring/task.toml", "clock = true\nview = 'image'\n" + read_file("a course/1-ring/task.toml"));
    start("mine.cpp", "not a pipeline");
    QObject listener;
    std::string baseline;
    QObject::connect(&window->link(), &LiveLink::compared, &listener, [&](const auto& result) {
        baseline = result->failure ? "failed" : result->before.lowered->request.text;
    });
    const auto is_pinned = [&] { return item("Unpin the Baseline").isEnabled(); };
    room().open_folder(path_of("a course"));
    ASSERT_TRUE(wait_until(is_pinned));
    EXPECT_TRUE(window->workbench().is_in_sight(PaneKind::Profile));
    type_at_end("sum.vectorize(x, 8);");
    EXPECT_TRUE(wait_until([&] { return baseline == ring_start.toStdString(); }));

    press("Alt+PgDown");
    EXPECT_FALSE(window->link().has_baseline());
    baseline.clear();
    // This time it opens on the learner's text.
    press("Alt+PgUp");
    ASSERT_TRUE(wait_until(is_pinned));
    EXPECT_EQ(baseline, ring_start.toStdString());
    window.reset();
    EXPECT_FALSE(QDir(path_of("state/loopwright/history")).exists());
}

TEST_F(LessonCourse, TheWelcomeComesOnceAndIsThenUnderLearn) {
    const auto is_welcoming = [&] { return button("Open a file…") != nullptr; };
    start({});
    welcome_newcomer(*window);
    ASSERT_TRUE(is_welcoming());
    EXPECT_EQ(button("box_blur.cpp")->accessibleDescription(), example_text("box_blur.cpp").section('\n', 0, 0).mid(3));
    EXPECT_TRUE(settle());
    press("Esc");
    EXPECT_FALSE(is_welcoming());
    EXPECT_TRUE(code().hasFocus());

    start({});
    welcome_newcomer(*window);
    EXPECT_FALSE(is_welcoming());
    item("Welcome").trigger();
    click("matmul.cpp");
    EXPECT_FALSE(is_welcoming());
    EXPECT_EQ(window->document().name(), "matmul.cpp");

    item("Welcome").trigger();
    ASSERT_TRUE(button("Start the first lesson")->hasFocus());
    press("Return");
    EXPECT_EQ(room().outline().current, 0);
    press("Alt+PgDown");
    item("Welcome").trigger();
    EXPECT_NE(button("Continue with lesson 2"), nullptr);
}

} // namespace
} // namespace lw
