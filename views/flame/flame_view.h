#pragma once

#include "views/common/selection/kept_selection.h"
#include "views/flame/flame_layout.h"

#include <QAbstractScrollArea>

namespace lw {

/// The flame graph of the nest, with the whole run at the top. Any frame can be made to fill the width.
class FlameView : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit FlameView(Selection& selection);

    /// It is of the revision that the Selection is of now. The frame that fills the width stays, if it still exists.
    void set_flame(Flame flame);
    void clear();

    const Flame& flame() const { return flame_; }
    /// In the viewport.
    std::vector<FlameBox> boxes() const;

    QSize sizeHint() const override { return {360, 280}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    double row_height() const;
    void arrange();
    /// These give -1 for none.
    int frame_with(const std::string& key) const;
    int frame_at(QPointF point) const;
    int current_frame() const;
    bool is_selected(const Flame::Frame& frame) const;
    void choose(int frame);
    void zoom_to(int frame);
    void reveal(int frame);
    QString details_of(int frame) const;

    KeptSelection selection_;
    Flame flame_;
    /// Keys, so that they outlast the next measurement. The frame that fills the width, and the last one chosen here.
    std::string focus_;
    std::string chosen_;
    int hovered_ = -1;
};

} // namespace lw
