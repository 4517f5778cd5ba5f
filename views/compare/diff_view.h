#pragma once

#include "views/compare/diff_rows.h"

#include <QAbstractScrollArea>

namespace lw {

/// Two texts side by side, scrolled as one, with what they share folded away.
class DiffView : public QAbstractScrollArea {
public:
    DiffView();

    /// An equal diff keeps the place and the open folds.
    void set_diff(const Diff& diff);
    void set_names(const QString& before, const QString& after);
    const std::vector<PairedRow>& rows() const { return rows_; }
    int change_count() const { return static_cast<int>(change_starts(rows_).size()); }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void arrange();
    QRect row_rect(int row) const;
    /// Null unless a fold is there.
    const PairedRow* fold_at(const QPoint& position) const;
    void toggle_folds();
    void go_to_change(bool forward);
    void copy_changes() const;
    void paint_headings(QPainter& painter) const;
    void paint_row(QPainter& painter, int index) const;
    void paint_half(QPainter& painter, const QRect& box, const PairedRow& row, bool is_after) const;

    Diff diff_;
    std::vector<PairedRow> all_rows_;
    std::vector<PairedRow> rows_;
    std::set<int> opened_;
    QString before_name_;
    QString after_name_;
};

} // namespace lw
