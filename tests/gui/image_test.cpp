#include "tests/gui/gui_test.h"
#include "tests/unit/image/arrays.h"
#include "views/common/style/theme.h"
#include "views/image/image_canvas.h"
#include "views/image/image_view.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QSlider>
#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>

namespace lw {
namespace {

/// The canvas is 400 × 300.
class ImagePane : public GuiTest {
protected:
    ImagePane() {
        view.resize(400, 328);
        show_and_activate(view);
        view.setFocus();
        EXPECT_TRUE(wait_until([&] { return canvas.drawn_by().startsWith("Vulkan"); }));
    }

    void show(std::vector<NamedArray> inputs, const SharedArray& output) {
        view.set_result({.inputs = std::move(inputs), .outputs = {{"output", output}}});
        ASSERT_TRUE(wait_until([&] { return !canvas.pictures().empty() && shown().plane.array == output; }));
    }

    /// 200 × 150, so each element takes 2 × 2 pixels.
    static SharedArray floats(const std::function<double(int64_t x, int64_t y)>& value) {
        return array_of(Type::floating(32), {{0, 200}, {0, 150}},
                        [&](int64_t at) { return value(at % 200, at / 200); });
    }

    const image::Picture& shown() const { return *canvas.pictures().back(); }
    QRgb pixel_at(int x, int y) const { return canvas.grab().toImage().pixel(x, y); }
    QString readout() const { return view.findChild<QWidget*>("readout")->accessibleName(); }
    QString label_of(const char* button) const { return view.findChild<QWidget*>(button)->accessibleName(); }

    void point_at(QPoint point, Qt::MouseButtons held = {}) const {
        QMouseEvent move(QEvent::MouseMove, point, canvas.mapToGlobal(point), Qt::NoButton, held, {});
        QApplication::sendEvent(&canvas, &move);
    }

    void drag(QPoint from, QPoint to) const {
        QTest::mousePress(&canvas, Qt::LeftButton, {}, from);
        point_at(to, Qt::LeftButton);
        QTest::mouseRelease(&canvas, Qt::LeftButton, {}, to);
    }

    static constexpr QRgb black = qRgb(0, 0, 0);
    static constexpr QRgb white = qRgb(255, 255, 255);
    ImageView view;
    image::ImageCanvas& canvas = *view.findChild<image::ImageCanvas*>();
};

TEST_F(ImagePane, ShowsInputAndOutputOnEitherSideOfADividerThatMoves) {
    show({{"input", floats([](int64_t, int64_t y) { return y > 0; })}},
         floats([](int64_t, int64_t y) { return y == 0; }));
    EXPECT_EQ(label_of("compared"), "input");
    EXPECT_EQ(label_of("shown"), "output");
    EXPECT_EQ(pixel_at(150, 100), white);
    EXPECT_EQ(pixel_at(250, 100), black);

    drag({200, 150}, {320, 150});
    EXPECT_EQ(pixel_at(250, 100), white);
    EXPECT_EQ(pixel_at(350, 100), black);

    press("C");
    EXPECT_TRUE(wait_until([&] { return pixel_at(150, 100) == black; }));
    press("B");
    EXPECT_TRUE(wait_until([&] { return label_of("shown") == "input"; }));
    EXPECT_EQ(pixel_at(350, 100), white);
}

TEST_F(ImagePane, ReadsTheValueUnderThePointerThroughZoomPanAndEdits) {
    const auto coded = [](int64_t x, int64_t y) { return 1000 * x + y; };
    show({}, floats(coded));
    point_at({101, 61});
    EXPECT_EQ(readout(), "(50, 30) 50030");
    press("=");
    press("=");
    EXPECT_EQ(canvas.magnification(), 8);
    EXPECT_EQ(readout(), "(50, 30) 50030");

    drag({101, 61}, {181, 101});
    point_at({101, 61});
    EXPECT_EQ(readout(), "(40, 25) 40025");
    press("Shift+Right");
    EXPECT_EQ(readout(), "(41, 25) 41025");

    show({}, floats([&](int64_t x, int64_t y) { return -coded(x, y); }));
    EXPECT_EQ(readout(), "(41, 25) −41025");
    press("F");
    EXPECT_EQ(canvas.magnification(), 2);
}

TEST_F(ImagePane, GivesEachElementOnePixelAtActualSize) {
    show({}, array_of(Type::unsigned_int(8), {{0, 1001}, {0, 801}}, [](int64_t at) { return at % 2 * 255; }));
    EXPECT_NEAR(qRed(pixel_at(200, 150)), 180, 8) << "reduced, a chequerboard is an even grey";
    press("1");
    EXPECT_EQ(qRed(pixel_at(200, 150)) + qRed(pixel_at(201, 150)), 255);
    EXPECT_EQ(qRed(pixel_at(200, 150)) % 255, 0);
}

TEST_F(ImagePane, StepsFromColourThroughTheChannels) {
    show({},
         array_of(Type::unsigned_int(8), {{0, 100}, {0, 75}, {0, 3}}, [](int64_t at) { return at < 7500 ? 255 : 0; }));
    EXPECT_EQ(label_of("slice"), "RGB");
    EXPECT_EQ(pixel_at(200, 150), qRgb(255, 0, 0));
    press("PgDown");
    EXPECT_TRUE(wait_until([&] { return pixel_at(200, 150) == white; }));
    press("PgDown");
    EXPECT_TRUE(wait_until([&] { return label_of("slice") == "(x, y, 1)"; }));
    EXPECT_EQ(pixel_at(200, 150), black);

    press("S");
    view.findChild<QMenu*>()->actions().front()->trigger();
    EXPECT_TRUE(wait_until([&] { return label_of("slice") == "RGB"; }));
}

TEST_F(ImagePane, TakesAnySliceAlongAnyAxes) {
    show({}, array_of(Type::signed_int(32), {{0, 20}, {0, 10}, {100, 7}}, own_offset));
    press("S");
    view.findChildren<QSlider*>().at(2)->setValue(105);
    ASSERT_TRUE(wait_until([&] { return label_of("slice") == "(x, y, 105)"; }));
    EXPECT_EQ(shown().levels, (image::Levels{1000, 1199}));

    QTest::keyClick(view.findChildren<QComboBox*>().at(2), Qt::Key_Up);
    ASSERT_TRUE(wait_until([&] { return label_of("slice") == "(x, 0, y)"; }));
    EXPECT_EQ(shown().pyramid.front().size(), QSize(20, 7));
}

TEST_F(ImagePane, TakesTypedBlackAndWhitePointsAndRefusesCrossedOnes) {
    show({}, floats([](int64_t x, int64_t) { return x; }));
    EXPECT_EQ(label_of("legend"), "0 to 200");
    press("L");
    QLineEdit* white_point = view.findChildren<QLineEdit*>().back();
    white_point->setFocus();
    white_point->selectAll();
    type("-5\n");
    EXPECT_TRUE(white_point->property("invalid").toBool());
    white_point->selectAll();
    type("50\n");
    EXPECT_TRUE(wait_until([&] { return label_of("legend") == "0 to ≥ 50"; }));
    EXPECT_EQ(pixel_at(20, 150), qRgb(51, 51, 51));
    EXPECT_EQ(pixel_at(120, 150), white);
}

TEST_F(ImagePane, MarksALoneNanAndLeadsToIt) {
    show({}, floats([](int64_t x, int64_t y) { return x == 31 && y == 90 ? NAN : 0.5; }));
    EXPECT_EQ(pixel_at(62, 180), image::marks[0].colour);
    for (QAbstractButton* button : view.findChildren<QAbstractButton*>()) {
        if (button->accessibleName() == "NaN ×1") {
            button->click();
        }
    }
    EXPECT_EQ(readout(), "(31, 90) NaN");
}

TEST_F(ImagePane, DrawsOneDimensionAsBarsInBothThemes) {
    show({}, array_of(Type::signed_int(32), {{10, 4}}, [](int64_t at) { return at == 3 ? 70 : 0; }));
    for (const ThemeKind kind : {ThemeKind::Light, ThemeKind::Dark}) {
        apply_theme(kind);
        EXPECT_EQ(pixel_at(340, 150), theme().tint(theme().accent, 0.28).rgb());
        EXPECT_EQ(pixel_at(100, 150), theme().pane.rgb());
    }
    point_at({340, 20});
    EXPECT_EQ(readout(), "(13) 70");
}

} // namespace
} // namespace lw
