#pragma once

#include "views/history/chart_layout.h"

#include <QWidget>

namespace lw {

/// The time of each version. The wheel reaches those that find no room.
class HistoryChart : public QWidget {
    Q_OBJECT

public:
    /// The list outlives the chart, whose owner calls `follow_list` after each change.
    explicit HistoryChart(const VersionList& list);

    void follow_list();
    const VersionChart& chart() const { return chart_; }
    /// Lights the column of an entry, or none for -1, and brings it into sight.
    void set_lit(int index);

signals:
    void pointed_at(int index);
    void clicked(int index, Qt::KeyboardModifiers modifiers);
    void menu_wanted(int index, const QPoint& position);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void arrange();
    void reveal(int index);
    void paint_dividers(QPainter& painter) const;
    void paint_baseline(QPainter& painter) const;
    void paint_point(QPainter& painter, const VersionChart::Point& point) const;

    const VersionList& list_;
    VersionChart chart_;
    int hidden_newest_ = 0;
    int lit_ = -1;
};

} // namespace lw
