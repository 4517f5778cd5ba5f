#pragma once

#include "views/common/selection/selection.h"
#include "views/listing/lowered/card_layout.h"

#include <QWidget>

namespace lw {

/// A SymbolNote, floating over the window.
class SymbolCard : public QWidget {
    Q_OBJECT

public:
    SymbolCard(const Selection& selection, QWidget* parent);

    /// `words` is in the coordinates of its parent.
    void show_by(const QRect& words, SymbolNote note);
    const SymbolNote& note() const { return note_; }
    const CardLayout& parts() const { return layout_; }

signals:
    void quote_chosen(const lw::Selected& words);
    void left();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    const SymbolNote::Quote* quote_at(QPoint position) const;
    void paint_title(QPainter& painter) const;
    void paint_step(QPainter& painter, size_t index) const;
    void paint_quote(QPainter& painter, const SymbolNote::Quote& quote, const QRect& box) const;
    void paint_ruler(QPainter& painter) const;

    const Selection& selection_;
    SymbolNote note_;
    CardLayout layout_;
    const SymbolNote::Quote* pointed_ = nullptr;
};

} // namespace lw
