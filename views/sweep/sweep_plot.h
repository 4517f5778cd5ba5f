#pragma once

#include "views/sweep/sweep_layout.h"

#include <QWidget>

namespace lw {

/// The time at each value of a sweep. A click, or the arrow keys and Return, take a value.
class SweepPlot : public QWidget {
    Q_OBJECT

public:
    SweepPlot();

    void set_sweep(std::shared_ptr<const Sweep> sweep);
    const Sweep& sweep() const { return *sweep_; }
    const SweepLayout& places() const { return layout_; }
    /// The point that the document is at, or -1.
    void set_present(int index);

signals:
    /// With -1 when the pointer has left.
    void pointed_at(int index);
    void taken(int index);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void light(int index);
    bool can_take(int index) const;
    void paint_line(QPainter& painter) const;
    void paint_mark(QPainter& painter, size_t index) const;
    void paint_labels(QPainter& painter) const;
    void paint_key(QPainter& painter) const;

    std::shared_ptr<const Sweep> sweep_ = std::make_shared<Sweep>();
    SweepLayout layout_;
    int present_ = -1;
    int lit_ = -1;
};

} // namespace lw
