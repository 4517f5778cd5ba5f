#include "views/canvas/canvas.h"

#include "views/canvas/render/renderer.h"
#include "views/canvas/scene.h"

#include <QEvent>
#include <QPainter>
#include <QTimer>

namespace lw {

Canvas::Canvas(QWidget* parent) : QWidget(parent) {
    setAttribute(Qt::WA_OpaquePaintEvent);
}

Canvas::~Canvas() = default;

void Canvas::redraw() {
    picture_ = QImage();
    update();
}

QString Canvas::drawn_by() const {
    return renderer_ ? renderer_->description() : QString();
}

void Canvas::paintEvent(QPaintEvent*) {
    if (!renderer_) {
        scene_ = std::make_unique<Scene>();
        renderer_ = CanvasRenderer::shared();
        redraw_once_vulkan_starts();
    }
    if (picture_.isNull() || picture_.devicePixelRatio() != devicePixelRatio()) {
        picture_ = scene_->render(
            size(), devicePixelRatio(), background(), [this](Drawing& drawing) { draw(drawing); },
            [this](const CanvasFrame& frame) { return renderer_->render(frame); }, magnification());
    }
    QPainter(this).drawImage(QPoint(), picture_);
}

void Canvas::redraw_once_vulkan_starts() {
    if (renderer_->start_has_ended()) {
        redraw();
    } else {
        QTimer::singleShot(50, this, [this] { redraw_once_vulkan_starts(); });
    }
}

void Canvas::resizeEvent(QResizeEvent*) {
    redraw();
}

void Canvas::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange) {
        redraw();
    }
    QWidget::changeEvent(event);
}

} // namespace lw
