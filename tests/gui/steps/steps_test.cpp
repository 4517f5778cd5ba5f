#include "tests/gui/window_test.h"

#include "app/window/playback/player.h"
#include "app/window/playback/stand_in.h"
#include "views/loops/loops_view.h"
#include "views/problems/problems_view.h"
#include "views/steps/picture/step_canvas.h"
#include "views/steps/step_slider.h"
#include "views/steps/steps_view.h"
#include "views/steps/story_panel.h"

#include <QTest>
#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* tiled_blur = R"(Var x, y, xo, yo, xi, yi;
Func f, g;
f(x, y) = x * y;
g(x, y) = f(x, y) + f(x, y + 1);
g.tile(x, y, xo, yo, xi, yi, 4, 4).parallel(yo);
f.compute_at(g, xo);
g.realize({8, 8});
)";

constexpr const char* legal_scan = R"(Var x;
Func sum;
RDom r(1, 7);
sum(x) = x;
sum(r) = sum(r - 1) + sum(r);
sum.update().unroll(r);
sum.realize({8});
)";

class StepsPane : public WindowTest {
protected:
    StepsView& steps() const { return view<StepsView>(PaneKind::Steps); }
    std::string story() const { return steps().story().text().toStdString(); }

    std::string nest() const {
        const StandIn::Version* shown = window->stand_in().shown();
        return shown ? to_text(shown->lowered->nest) : "";
    }

    bool shows(int step, const std::string& words) const {
        return wait_until(
            [&] { return steps().scene() && steps().step() == step && story().find(words) != std::string::npos; });
    }

    void open(const char* text) {
        start("sketch.cpp", text);
        press("Alt+0");
    }
};

TEST_F(StepsPane, StepsByKeysAndPointerAndTheNestFollows) {
    open(tiled_blur);
    ASSERT_TRUE(shows(0, "No schedule"));
    EXPECT_THAT(nest(), Not(HasSubstr("xo")));

    press("Right");
    ASSERT_TRUE(shows(1, "g.tile(x, y, xo, yo, xi, yi, 4, 4)"));
    EXPECT_THAT(story(), HasSubstr("x = 4·xo + xi"));
    EXPECT_THAT(nest(), HasSubstr("for yo"));
    EXPECT_TRUE(steps().canvas().is_moving());
    ASSERT_TRUE(wait_until([&] { return !steps().canvas().is_moving(); }));
    const StepMarks marks = steps().canvas().marks();
    ASSERT_EQ(marks.cells.size(), 64);
    EXPECT_EQ(marks.cells[4].number, 17);
    const QImage picture = steps().canvas().grab().toImage();
    const QPointF inside = marks.cells[63].box.topRight() + QPointF(-5, 5);
    EXPECT_EQ(picture.pixelColor((inside * picture.devicePixelRatio()).toPoint()), marks.cells[63].fill);

    press("End");
    ASSERT_TRUE(shows(3, "f(4·xo … 4·xo + 3, 4·yo … 4·yo + 4)"));
    StepSlider& slider = steps().slider();
    QTest::mouseClick(&slider, Qt::LeftButton, {}, QPoint(qRound(slider.stops().stops[2]), slider.height() / 2));
    ASSERT_TRUE(shows(2, "may now run at once"));
    EXPECT_THAT(nest(), HasSubstr("parallel yo"));
    press("Home");
    EXPECT_TRUE(shows(0, "No schedule"));
}

TEST_F(StepsPane, PlaysThroughAndStopsAtTheEnd) {
    open(tiled_blur);
    ASSERT_TRUE(shows(0, "No schedule"));
    steps().go_to(1);
    press("Space");
    EXPECT_TRUE(steps().is_playing());
    ASSERT_TRUE(shows(3, "f.compute_at"));
    EXPECT_FALSE(steps().is_playing());
}

TEST_F(StepsPane, KeepsItsStepAcrossEditsAndABrokenText) {
    open(tiled_blur);
    ASSERT_TRUE(shows(0, "No schedule"));
    steps().go_to(2);
    ASSERT_TRUE(shows(2, "g.parallel(yo)"));
    window->replace_text(QString(tiled_blur).replace(".parallel", ".unroll(xi).parallel"));
    ASSERT_TRUE(shows(3, "g.parallel(yo)"));

    window->replace_text(QString(tiled_blur).replace("x * y", "x *"));
    ASSERT_TRUE(wait_until([&] { return pane(PaneKind::Steps).is_stale(); }));
    EXPECT_EQ(pane(PaneKind::Steps).message(), "");
    window->replace_text(tiled_blur);
    ASSERT_TRUE(shows(2, "g.parallel(yo)"));
    EXPECT_FALSE(pane(PaneKind::Steps).is_stale());

    window->player().choose_size({{0, 10}, {0, 8}});
    steps().go_to(1);
    EXPECT_TRUE(shows(1, "x = min(4·xo, 10 − 4) + xi"));
}

TEST_F(StepsPane, GoesToAnIllegalStepAndShowsItsDependence) {
    open(legal_scan);
    ASSERT_TRUE(shows(0, "No schedule"));
    window->replace_text(QString(legal_scan).replace("unroll", "parallel"));
    ASSERT_TRUE(shows(1, "sum(2) reads sum(1), which another thread may not have stored yet"));
    ASSERT_TRUE(wait_until([&] { return failed != nullptr; }));
    EXPECT_THAT(story(), HasSubstr("which would be a race"));
    EXPECT_TRUE(steps().steps().back().is_illegal);
    EXPECT_EQ(steps().canvas().marks().arrows.size(), 6);
    EXPECT_FALSE(pane(PaneKind::Steps).is_stale());
    EXPECT_EQ(pane(PaneKind::Steps).message(), "");
}

TEST_F(StepsPane, ProblemsLeadsToAnIllegalStepButNotFromOtherErrors) {
    const auto why_rows = [&] {
        return view<ProblemsView>(PaneKind::Problems).findItems("Show why", Qt::MatchContains);
    };
    start("sketch.cpp", QString(legal_scan).replace("unroll", "no_such").toUtf8());
    ASSERT_TRUE(wait_until([&] { return failed != nullptr; }));
    EXPECT_TRUE(why_rows().isEmpty());

    window->replace_text(QString(legal_scan).replace("unroll", "parallel"));
    ASSERT_TRUE(wait_until([&] { return why_rows().size() == 1; }));
    auto& problems = view<ProblemsView>(PaneKind::Problems);
    QTest::mouseClick(problems.viewport(), Qt::LeftButton, {}, problems.visualItemRect(why_rows().front()).center());
    EXPECT_TRUE(shows(1, "another thread"));
}

TEST_F(StepsPane, ShowsWhyAMoveIsRefusedAndLeavesTheSource) {
    start("sketch.cpp", legal_scan);
    ASSERT_TRUE(settle());
    view<LoopsView>(PaneKind::Loops).setFocus();
    press("End");
    press("P");
    const QAction* why = window->findChild<QAction*>("show_why");
    ASSERT_TRUE(wait_until([&] { return why->isEnabled(); }));
    press("Ctrl+Shift+Y");
    ASSERT_TRUE(shows(1, "another thread"));
    EXPECT_EQ(code().text(), legal_scan);
    press("Esc");
    ASSERT_TRUE(shows(0, "No schedule"));
    EXPECT_EQ(steps().steps().back().name, "unroll");
}

} // namespace
} // namespace lw
