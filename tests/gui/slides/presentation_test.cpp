#include "tests/gui/window_test.h"

#include "app/window/presentation/interface_scale.h"
#include "app/window/presentation/presenter.h"

#include <QAction>
#include <QApplication>
#include <QScreen>

namespace lw {
namespace {

TEST(PresentingFactor, SuitsTheScreenAsFarAsTheWindowFits) {
    const QSize least(900, 500);
    EXPECT_EQ(presenting_factor({1920, 1080}, least), 1.5);
    EXPECT_EQ(presenting_factor({3840, 2160}, least), 3);
    EXPECT_EQ(presenting_factor({1024, 768}, least), 1.125);
    EXPECT_EQ(presenting_factor({800, 600}, least), 1);
}

class Presenting : public WindowTest {
protected:
    void SetUp() override {
        // The offscreen platform's screen is small, so this one stands in for a projector.
        set_interface_scale(*QApplication::primaryScreen(), usual_scale);
        start("ramp.cpp", "Var x, y; Func ramp; ramp(x, y) = x + y; ramp.realize({64, 64});");
        presenter_ = window->findChild<Presenter*>();
    }

    void TearDown() override {
        presenter_->leave();
        set_interface_scale(*QApplication::primaryScreen(), 1);
    }

    bool press_until(const QString& keys, const std::function<bool()>& condition) {
        press(keys);
        return wait_until([&] { return condition() && window->isActiveWindow(); });
    }

    bool present() {
        return press_until("F11", [&] { return presenter_->is_presenting(); });
    }

    static constexpr double usual_scale = 0.25;
    Presenter* presenter_ = nullptr;
};

TEST_F(Presenting, EnlargesAllAndLeavingRestoresAll) {
    const QSize size = window->size();
    const QByteArray editor_text = code().text().toUtf8();
    type_over(code(), "x + y", "x * y");
    ASSERT_TRUE(present());
    const double factor = presenter_->factor();
    EXPECT_GT(factor, 1);
    EXPECT_TRUE(window->isFullScreen());
    EXPECT_DOUBLE_EQ(code().devicePixelRatio(), usual_scale * factor);
    EXPECT_TRUE(window->findChild<QAction*>("present")->isChecked());
    EXPECT_TRUE(code().hasFocus());

    ASSERT_TRUE(press_until("Ctrl+Alt+-", [&] { return presenter_->factor() < factor; }));
    EXPECT_DOUBLE_EQ(code().devicePixelRatio(), usual_scale * (factor - 0.125));

    ASSERT_TRUE(press_until("Esc", [&] { return !presenter_->is_presenting(); }));
    EXPECT_FALSE(window->isFullScreen());
    EXPECT_DOUBLE_EQ(code().devicePixelRatio(), usual_scale);
    EXPECT_EQ(window->size(), size);
    while (code().document()->isUndoAvailable()) {
        code().undo();
    }
    EXPECT_EQ(code().text(), editor_text);
}

TEST_F(Presenting, AnEscapeThatClosesTheFindBarDoesNotEndIt) {
    ASSERT_TRUE(present());
    press("Ctrl+F");
    press("Esc");
    QApplication::processEvents();
    EXPECT_TRUE(presenter_->is_presenting());
    EXPECT_TRUE(press_until("Esc", [&] { return !presenter_->is_presenting(); }));
}

TEST_F(Presenting, ClosingStoresTheUsualGeometry) {
    const QSize size = window->size();
    ASSERT_TRUE(present());
    window->close();
    ASSERT_TRUE(wait_until([&] { return !window->isVisible(); }));
    QWidget next;
    next.restoreGeometry(window->settings().geometry);
    EXPECT_FALSE(next.isFullScreen());
    EXPECT_EQ(next.size(), size);
}

} // namespace
} // namespace lw
