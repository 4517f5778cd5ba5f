#include "tests/gui/playback/playback_window_test.h"

#include <QMenu>
#include <QPushButton>
#include <QToolButton>

namespace lw {

void PlaybackWindowTest::open(const QString& schedule) {
    const QString text = R"(ImageParam input(UInt(16), 2, "input");
Var x("x"), y("y"), xo("xo"), yo("yo"), xi("xi"), yi("yi");
Func blur_x("blur_x"), blur_y("blur_y");
blur_x(x, y) = (input(x, y) + input(x + 1, y) + input(x + 2, y)) / 3;
blur_y(x, y) = (blur_x(x, y) + blur_x(x, y + 1) + blur_x(x, y + 2)) / 3;
%1
blur_y.realize({512, 256});
)";
    start("blur.cpp", text.arg(schedule).toUtf8());
}

void PlaybackWindowTest::open_playing(const QString& schedule) {
    open(schedule);
    press("Alt+1");
    player().set_options({.size = {{0, 8}, {0, 8}}});
    await_playback();
}

void PlaybackWindowTest::await_playback() const {
    ASSERT_TRUE(wait_until([this] {
        const auto& latest = player().latest();
        return player().is_current() && latest && (*latest->sources)[FileId{0}].text() == code().text().toStdString();
    }));
}

void PlaybackWindowTest::choose(const QString& box, const QString& item) const {
    for (const QToolButton* button : window->findChildren<QToolButton*>()) {
        if (button->accessibleName() == box && button->isVisible()) {
            emit button->menu()->aboutToShow();
            for (QAction* action : button->menu()->actions()) {
                if (action->iconText() == item && action->isEnabled()) {
                    action->trigger();
                    return await_playback();
                }
            }
        }
    }
    FAIL() << box.toStdString() << " offers no " << item.toStdString();
}

void PlaybackWindowTest::click_button(const QString& text) const {
    for (QAbstractButton* button : window->findChildren<QAbstractButton*>()) {
        if (button->text().startsWith(text) && button->isVisible()) {
            return button->click();
        }
    }
    FAIL() << "no button says " << text.toStdString();
}

int64_t PlaybackWindowTest::stores_of(int runner) const {
    return std::ssize(playhead().state().runners.at(runner).playback->replay->trace().events);
}

QRect PlaybackWindowTest::box_of(PaneKind kind) const {
    return {pane(kind).mapTo(window.get(), QPoint()), pane(kind).size()};
}

} // namespace lw
