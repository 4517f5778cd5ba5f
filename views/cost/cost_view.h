#pragma once

#include "views/cost/cost_layout.h"

#include <QAbstractScrollArea>

#include <memory>

namespace lw {

class Selection;
struct Selected;

/// What each stage costs, as a table in which the selected stage opens to show all its figures.
class CostView : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit CostView(Selection& selection);

    /// It may be of an earlier revision than the selection's roster: rows are matched by name.
    void set_sheet(std::shared_ptr<const CostSheet> sheet);

    const CostSheet* sheet() const { return sheet_.get(); }
    const CostLayout& arrangement() const { return layout_; }
    /// From the layout to the viewport.
    QPoint origin() const;

    QSize sizeHint() const override { return {360, 280}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    void arrange();
    Selected subject_of(const CostSheet::Row& row) const;
    const CostSheet::Row* selected_row() const;
    const CostLayout::Line* line_at(QPoint position) const;
    void choose(int64_t row);
    void reveal_selected();
    QString tip_at(QPoint position) const;
    void paint_headings(QPainter& painter) const;
    void paint_row(QPainter& painter, const CostLayout::Line& line) const;

    Selection& selection_;
    std::shared_ptr<const CostSheet> sheet_;
    CostLayout layout_;
    const CostSheet::Row* open_ = nullptr;
    const CostSheet::Row* hovered_ = nullptr;
};

} // namespace lw
