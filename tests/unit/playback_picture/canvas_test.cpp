#include "tests/unit/playback_picture/played.h"
#include "views/common/selection/selection.h"
#include "views/playback/picture/playback_canvas.h"

#include <QAction>
#include <QApplication>
#include <QMouseEvent>

namespace lw::board {
namespace {

class PictureInput : public testing::Test {
protected:
    PictureInput() {
        canvas.resize(usual_size);
        playhead.set_runners(played.state.runners);
    }

    void send(QEvent::Type type, QPointF point) {
        QMouseEvent event(type, point, point, Qt::LeftButton, Qt::LeftButton, Qt::NoModifier);
        QApplication::sendEvent(&canvas, &event);
    }

    void click(QPointF point) {
        send(QEvent::MouseButtonPress, point);
        send(QEvent::MouseButtonRelease, point);
    }

    void click(Hotspot::Kind kind, GridId grid) {
        const auto& hotspots = canvas.draw_list().hotspots;
        const auto found =
            std::ranges::find_if(hotspots, [&](const Hotspot& one) { return one.kind == kind && one.grid == grid; });
        ASSERT_NE(found, hotspots.end());
        click(found->box.center());
    }

    void press(const QKeySequence& keys) {
        for (QAction* action : canvas.actions()) {
            if (action->shortcuts().contains(keys)) {
                action->trigger();
            }
        }
    }

    ChosenCell at(const std::string& name, int x, int y, int c = 0) const { return {0, played.cell(name, {x, y, c})}; }

    Played played{R"(Var x("x"), y("y"), c("c");
Func f("f"), out("out");
f(x, y, c) = x + y + c;
out(x, y, c) = f(x, y, c) + f(x + 1, y, c);
f.compute_root();)",
                  {8, 8, 3}};
    Playhead playhead;
    Selection selection;
    PlaybackCanvas canvas{playhead, selection};
};

TEST_F(PictureInput, AClickOrTheKeysChooseACell) {
    click(canvas.box_of(at("f", 3, 2)).center());
    EXPECT_EQ(playhead.state().chosen, at("f", 3, 2));
    press(Qt::CTRL | Qt::Key_Right);
    press(Qt::CTRL | Qt::Key_Up);
    EXPECT_EQ(playhead.state().chosen, at("f", 4, 1));
    press(Qt::Key_G);
    EXPECT_EQ(playhead.state().chosen, at("out", 4, 1));
    press(Qt::Key_PageDown);
    EXPECT_EQ(playhead.state().chosen, at("out", 4, 1, 1));
    click({2, 2});
    EXPECT_FALSE(playhead.state().chosen.cell);
}

TEST_F(PictureInput, AHeadingSelectsItsStageByName) {
    Roster roster;
    roster.funcs.add({"other"});
    const FuncId out = roster.funcs.add({"out"});
    selection.set_roster(roster);
    click(Hotspot::Kind::Heading, played.grid("out"));
    EXPECT_EQ(selection.current().func, out);
}

TEST_F(PictureInput, TheSliceControlPinsAndLetsGo) {
    click(Hotspot::Kind::SliceBack, played.grid("f"));
    EXPECT_EQ(playhead.state().slices.at({"f", 2}), 2);
    EXPECT_EQ(canvas.draw_list().runners[0].slices[played.grid("f").index], at("f", 0, 0, 2).cell);
    click(Hotspot::Kind::SlicePin, played.grid("f"));
    EXPECT_TRUE(playhead.state().slices.empty());
}

TEST_F(PictureInput, TheWheelZoomsAboutThePointerAndADragPans) {
    const ChosenCell cell = at("out", 5, 5);
    const QRectF fitted = canvas.box_of(cell);
    QWheelEvent wheel(fitted.center(), fitted.center(), {}, {0, 240}, Qt::NoButton, Qt::NoModifier, Qt::NoScrollPhase,
                      false);
    QApplication::sendEvent(&canvas, &wheel);
    const QRectF zoomed = canvas.box_of(cell);
    EXPECT_GT(zoomed.width(), 1.5 * fitted.width());
    EXPECT_LT(QLineF(zoomed.center(), fitted.center()).length(), 2);

    send(QEvent::MouseButtonPress, {600, 200});
    send(QEvent::MouseMove, {560, 230});
    send(QEvent::MouseButtonRelease, {560, 230});
    EXPECT_EQ(canvas.box_of(cell), zoomed.translated(-40, 30));
    EXPECT_FALSE(playhead.state().chosen.cell);
    click(Hotspot::Kind::Fit, {});
    EXPECT_EQ(canvas.box_of(cell), fitted);
}

} // namespace
} // namespace lw::board
