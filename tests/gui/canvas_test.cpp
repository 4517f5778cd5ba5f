#include "tests/gui/gui_test.h"
#include "views/canvas/render/renderer.h"
#include "views/canvas/render/software_renderer.h"
#include "views/canvas/render/vulkan_renderer.h"
#include "views/canvas/scene.h"
#include "views/common/style/fonts.h"

#include <QFontMetricsF>

namespace lw {
namespace {

QImage render_with(bool vulkan, double scale, const std::function<void(Drawing&)>& draw) {
    return Scene().render({120, 80}, scale, Qt::black, draw, [&](const CanvasFrame& frame) {
        return vulkan ? VulkanRenderer().render(frame) : render_in_software(frame);
    });
}

/// Of the pixels that are not black.
QRect inked_area(const QImage& picture) {
    QRect area;
    for (int y = 0; y < picture.height(); ++y) {
        for (int x = 0; x < picture.width(); ++x) {
            area |= picture.pixel(x, y) == qRgb(0, 0, 0) ? QRect() : QRect(x, y, 1, 1);
        }
    }
    return area;
}

std::shared_ptr<Texture> red_and_blue(bool smooth) {
    QImage pixels(2, 1, QImage::Format_RGB32);
    pixels.setPixel(0, 0, qRgb(255, 0, 0));
    pixels.setPixel(1, 0, qRgb(0, 0, 255));
    return make_texture(pixels, smooth);
}

/// The parameter says whether Vulkan renders.
class CanvasDrawing : public GuiTest, public testing::WithParamInterface<bool> {};

TEST_P(CanvasDrawing, PutsEdgesOnWholePixelsAtAnyScale) {
    for (const double scale : {1.0, 1.25, 1.5, 2.0}) {
        const QImage picture =
            render_with(GetParam(), scale, [](Drawing& drawing) { drawing.fill({11, 7, 21, 1}, QColor(10, 200, 30)); });
        const QRect inked = inked_area(picture);
        EXPECT_EQ(picture.size(), QSize(120, 80) * scale);
        EXPECT_EQ(inked.topLeft(), QPoint(11, 7) * scale);
        EXPECT_EQ(inked.height(), int(scale));
        EXPECT_EQ(picture.pixel(inked.topLeft()), qRgb(10, 200, 30));
        EXPECT_EQ(picture.pixel(inked.bottomRight()), qRgb(10, 200, 30));
    }
}

TEST_P(CanvasDrawing, BlendsEachPixelOnceAndClips) {
    const QImage picture = render_with(GetParam(), 1, [](Drawing& drawing) {
        drawing.push_clip({10, 10, 30, 20});
        drawing.fill({0, 0, 60, 60}, QColor(255, 255, 255, 100));
        drawing.pop_clip();
    });
    EXPECT_EQ(inked_area(picture), QRect(10, 10, 30, 20));
    for (int x = 10; x < 40; ++x) {
        EXPECT_NEAR(qRed(picture.pixel(x, 15)), 100, 1) << x;
    }
}

TEST_P(CanvasDrawing, StretchesImagesSharplyOrSmoothly) {
    const QImage picture = render_with(GetParam(), 1, [](Drawing& drawing) {
        drawing.image({0, 0, 101, 10}, red_and_blue(true), {0, 0, 2, 1});
        drawing.image({0, 20, 100, 10}, red_and_blue(false), {0, 0, 2, 1});
    });
    EXPECT_NEAR(qRed(picture.pixel(50, 5)), 128, 2);
    EXPECT_NEAR(qBlue(picture.pixel(50, 5)), 128, 2);
    EXPECT_EQ(picture.pixel(49, 25), qRgb(255, 0, 0));
    EXPECT_EQ(picture.pixel(50, 25), qRgb(0, 0, 255));
}

TEST_P(CanvasDrawing, SetsTextBesideItsAnchorAtTheScreensResolution) {
    const QImage picture = render_with(GetParam(), 2, [](Drawing& drawing) {
        drawing.text({100, 40}, Qt::AlignRight | Qt::AlignVCenter, "µs × 12", code_font(), Qt::white);
    });
    const QRect inked = inked_area(picture);
    EXPECT_NEAR(inked.right(), 200, 4);
    EXPECT_NEAR(inked.center().y(), 80, 4);
    EXPECT_NEAR(inked.width(), 2 * QFontMetricsF(code_font()).horizontalAdvance("µs × 12"), 6);
}

TEST_P(CanvasDrawing, GoesPastSixteenBitIndicesAndAFullPageOfText) {
    const QImage picture = render_with(GetParam(), 1, [](Drawing& drawing) {
        drawing.text({0, 0}, {}, "first", code_font(), Qt::white);
        for (int index = 0; index < 20'000; ++index) {
            drawing.fill({200, 0, 2, 2}, Qt::white);
            drawing.text({200, 0}, {}, QString::number(index % 2000), code_font(), Qt::white);
        }
        drawing.fill({100, 60, 5, 5}, Qt::white);
    });
    EXPECT_LT(inked_area(picture).top(), 8);
    EXPECT_EQ(inked_area(picture).bottomRight(), QPoint(104, 64));
}

INSTANTIATE_TEST_SUITE_P(By, CanvasDrawing, testing::Bool(),
                         [](const auto& test) { return test.param ? "Vulkan" : "Software"; });

class CanvasRendering : public GuiTest {
protected:
    QRgb draw_texture(CanvasRenderer& renderer) {
        const auto draw = [&](Drawing& drawing) { drawing.image({0, 0, 8, 8}, texture, {0, 0, 1, 1}); };
        return scene
            .render({8, 8}, 1, Qt::black, draw, [&](const CanvasFrame& frame) { return renderer.render(frame); })
            .pixel(4, 4);
    }

    Scene scene;
    std::shared_ptr<Texture> texture = red_and_blue(false);
};

TEST_F(CanvasRendering, DrawsWhileVulkanStartsAndThenFollowsAChangedTexture) {
    CanvasRenderer renderer;
    EXPECT_EQ(draw_texture(renderer), qRgb(255, 0, 0));
    ASSERT_TRUE(wait_until([&] { return renderer.start_has_ended(); }));
    EXPECT_EQ(draw_texture(renderer), qRgb(255, 0, 0));
    texture->pixels.fill(Qt::green);
    EXPECT_EQ(draw_texture(renderer), qRgb(0, 255, 0));
    EXPECT_TRUE(renderer.description().startsWith("Vulkan on ")) << renderer.description().toStdString();
}

TEST_F(CanvasRendering, DrawsWithoutADriver) {
    qputenv("VK_DRIVER_FILES", path_of("no_driver.json").toUtf8());
    CanvasRenderer renderer;
    EXPECT_TRUE(wait_until([&] { return renderer.start_has_ended(); }));
    qunsetenv("VK_DRIVER_FILES");
    EXPECT_EQ(draw_texture(renderer), qRgb(255, 0, 0));
    EXPECT_TRUE(renderer.description().startsWith("software, since ")) << renderer.description().toStdString();
}

} // namespace
} // namespace lw
