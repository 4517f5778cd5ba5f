#pragma once

#include "views/history/entries.h"

#include <QAbstractScrollArea>

namespace lw {

/// The versions, newest first, each with its first change or, where there is room, with all its changed lines.
class VersionRows : public QAbstractScrollArea {
    Q_OBJECT

public:
    /// The list outlives the rows, whose owner calls `follow_list` after each change.
    explicit VersionRows(const VersionList& list);

    void follow_list();
    /// An entry, or none for -1.
    void set_lit(int index);
    void reveal(int index);
    /// In the viewport.
    QRect row_rect(int index) const;

signals:
    void pointed_at(int index);
    void clicked(int index, Qt::KeyboardModifiers modifiers);
    void pin_clicked(int index);
    void compare_clicked(int index);
    void menu_wanted(int index, const QPoint& position);

protected:
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    enum class Button : uint8_t { Pin, Compare };

    void arrange();
    bool is_detailed() const;
    int index_at(const QPoint& position) const;
    QRect button_rect(int index, Button button) const;
    QString tooltip_at(const QPoint& position) const;
    void move_cursor(int index);
    void paint_row(QPainter& painter, int index) const;
    /// Returns where they start.
    int paint_signs(QPainter& painter, int index) const;
    void paint_changes(QPainter& painter, const VersionEntry& entry, QRectF line) const;

    const VersionList& list_;
    /// For each entry, and then a zero for the top of the newest.
    std::vector<int> bottoms_;
    int lit_ = -1;
    /// The entry that the keyboard is on.
    int cursor_ = -1;
    /// The current version, as it was when the cursor last went to it.
    int followed_ = 0;
};

} // namespace lw
