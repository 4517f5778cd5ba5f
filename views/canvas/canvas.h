#pragma once

#include "views/canvas/drawing.h"

#include <QImage>
#include <QWidget>

namespace lw {

class CanvasRenderer;
class Scene;

/// A plain widget whose picture is drawn with Dear ImGui and rendered by Vulkan, only when it has changed.
/// A view derives from it, draws in `draw`, and takes input through Qt's usual events.
class Canvas : public QWidget {
public:
    explicit Canvas(QWidget* parent = nullptr);
    ~Canvas() override;

    /// Has `draw` called before the next paint. A change of size, scale or theme does so by itself.
    void redraw();
    /// What drew the picture: the Vulkan device, or the reason why there is none.
    QString drawn_by() const;

protected:
    virtual void draw(Drawing& drawing) = 0;
    virtual QColor background() const = 0;
    /// How many of the widget's units one of the drawing's takes.
    virtual double magnification() { return 1; }

    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void redraw_once_vulkan_starts();

    /// Both are made at the first paint, so a canvas that is never seen costs nothing.
    std::shared_ptr<CanvasRenderer> renderer_;
    std::unique_ptr<Scene> scene_;
    QImage picture_;
};

} // namespace lw
