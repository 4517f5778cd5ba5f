#include "views/listing/lowered/symbol_card.h"

#include "views/common/style/fonts.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"
#include "views/common/text/code_tokens.h"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>

namespace lw {
namespace {

constexpr int widest_note = 480;
/// More would be too thin to count.
constexpr int64_t most_ruler_cells = 66;

/// Writes at one side of `room`, cut short if need be, and takes that much from it.
void write_into(QPainter& painter, QRect& room, const std::string& text, const QFont& font, const QColor& color,
                Qt::Alignment side = Qt::AlignLeft) {
    painter.setFont(font);
    painter.setPen(color);
    const QFontMetrics measure = painter.fontMetrics();
    const QString whole = QString::fromStdString(text);
    const QString shown = measure.horizontalAdvance(whole) <= room.width()
                              ? whole
                              : measure.elidedText(whole, Qt::ElideRight, room.width());
    painter.drawText(room, side | Qt::AlignVCenter | Qt::TextDontClip, shown);
    const int taken = measure.horizontalAdvance(shown);
    room.adjust(side == Qt::AlignLeft ? taken : 0, 0, side == Qt::AlignLeft ? 0 : -taken - metrics::gap, 0);
}

} // namespace

SymbolCard::SymbolCard(const Selection& selection, QWidget* parent) : QWidget(parent), selection_(selection) {
    setMouseTracking(true);
    hide();
}

void SymbolCard::show_by(const QRect& words, SymbolNote note) {
    const QRect room = parentWidget()->rect().adjusted(4, 4, -4, -4);
    pointed_ = nullptr;
    note_ = std::move(note);
    layout_ = lay_out_card(note_, std::min(widest_note, room.width()));
    setGeometry({place_card(layout_.size, words, room), layout_.size});
    setAccessibleName(QString::fromStdString(note_.name + " " + note_.value));
    setAccessibleDescription(QString::fromStdString(note_.meaning));
    show();
    raise();
    update();
}

const SymbolNote::Quote* SymbolCard::quote_at(QPoint position) const {
    for (size_t step = 0; step < layout_.steps.size(); step++) {
        for (size_t quote = 0; quote < layout_.steps[step].quotes.size(); quote++) {
            const SymbolNote::Quote& found = note_.steps[step].quotes[quote];
            if (layout_.steps[step].quotes[quote].contains(position) && found.span) {
                return &found;
            }
        }
    }
    return nullptr;
}

void SymbolCard::mouseMoveEvent(QMouseEvent* event) {
    pointed_ = quote_at(event->pos());
    setCursor(pointed_ ? Qt::PointingHandCursor : Qt::ArrowCursor);
    update();
}

void SymbolCard::mousePressEvent(QMouseEvent* event) {
    if (const SymbolNote::Quote* quote = quote_at(event->pos())) {
        emit quote_chosen({.stage = quote->stage, .span = quote->span});
    }
}

void SymbolCard::leaveEvent(QEvent*) {
    pointed_ = nullptr;
    update();
    emit left();
}

void SymbolCard::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paint_box(painter, rect(), theme().raised, theme().edge, 5);
    paint_title(painter);
    if (!note_.steps.empty()) {
        painter.fillRect(1, layout_.steps[0].text.top() - 9, width() - 2, 1, theme().line);
    }
    for (size_t step = 0; step < note_.steps.size(); step++) {
        paint_step(painter, step);
    }
    if (note_.ruler) {
        painter.fillRect(1, layout_.ruler.top() - 11, width() - 2, 1, theme().line);
        paint_ruler(painter);
    }
}

void SymbolCard::paint_title(QPainter& painter) const {
    QRect room = layout_.title;
    if (note_.func) {
        paint_swatch(painter, QPointF(room.left() + 4, room.center().y() + 1), selection_.roster().color(note_.func));
        room.adjust(15, 0, 0, 0);
    }
    write_into(painter, room, note_.name, code_font(12, QFont::Bold), theme().text);
    if (!note_.value.empty()) {
        write_into(painter, room, note_.is_region ? ": " : " = ", code_font(), theme().muted);
        write_into(painter, room, note_.value, code_font(12, QFont::Bold), theme().number);
    }
    room = layout_.turn;
    write_into(painter, room, note_.turn, ui_font(11), theme().faint);
    painter.setFont(ui_font());
    painter.setPen(theme().muted);
    painter.drawText(layout_.meaning, Qt::TextWordWrap, QString::fromStdString(note_.meaning));
}

void SymbolCard::paint_step(QPainter& painter, size_t index) const {
    const SymbolNote::Step& step = note_.steps[index];
    const CardLayout::Step& boxes = layout_.steps[index];
    const QRect badge(metrics::padding, boxes.text.top() + 1, 16, 16);
    if (note_.is_chain && index + 1 < note_.steps.size()) {
        painter.fillRect(badge.left() + 7, badge.bottom() + 3, 1,
                         layout_.steps[index + 1].text.top() - badge.bottom() - 4, theme().edge);
    }
    if (note_.is_chain) {
        paint_box(painter, badge, theme().text, Qt::transparent, 8);
        painter.setFont(ui_font(10, QFont::DemiBold));
        painter.setPen(theme().pane);
        painter.drawText(badge, Qt::AlignCenter, QString::number(index + 1));
    } else {
        paint_box(painter, badge.adjusted(6, 6, -6, -6), theme().edge, Qt::transparent, 2);
    }
    QRect room = boxes.text;
    write_into(painter, room, step.figure, code_font(), theme().number, Qt::AlignRight);
    write_into(painter, room, step.text, ui_font(), theme().text);
    for (size_t quote = 0; quote < step.quotes.size(); quote++) {
        paint_quote(painter, step.quotes[quote], boxes.quotes[quote]);
    }
}

void SymbolCard::paint_quote(QPainter& painter, const SymbolNote::Quote& quote, const QRect& box) const {
    QFont link = ui_font(11);
    link.setUnderline(&quote == pointed_);
    const int link_width = QFontMetrics(link).horizontalAdvance(QString::fromStdString(quote.where));
    painter.setFont(code_font(11));
    const QFontMetricsF measure(painter.font());
    const QString code =
        measure.elidedText(QString::fromStdString(quote.code), Qt::ElideRight, box.width() - link_width - metrics::gap);
    bool in_comment = false;
    for (const CodeToken& token : scan_line(code, in_comment)) {
        painter.setPen(color_of(token.kind));
        painter.drawText(QPointF(box.left() + measure.horizontalAdvance(code.first(token.begin)), box.top() + 13),
                         code.sliced(token.begin, token.length));
    }
    painter.setFont(link);
    painter.setPen(quote.span ? theme().accent : theme().faint);
    painter.drawText(QPointF(box.left() + measure.horizontalAdvance(code) + metrics::gap, box.top() + 13),
                     QString::fromStdString(quote.where));
}

void SymbolCard::paint_ruler(QPainter& painter) const {
    const SymbolNote::Ruler& ruler = *note_.ruler;
    const QRect box = layout_.ruler;
    const QColor color = theme().tint(selection_.roster().color(note_.func), 0.55);
    const double pitch = static_cast<double>(box.width()) / static_cast<double>(ruler.cells);
    const auto cell = [&](int64_t index) {
        const int left = std::min(qRound(static_cast<double>(index) * pitch), box.width() - 3);
        return QRect(box.left() + left, box.top(),
                     std::max(qRound(static_cast<double>(index + 1) * pitch) - left - 1, 3), 8);
    };
    if (ruler.cells > most_ruler_cells) {
        painter.fillRect(box.left(), box.top(), box.width(), 8, color);
    }
    for (int64_t index = 0; ruler.cells <= most_ruler_cells && index < ruler.cells; index++) {
        painter.fillRect(cell(index), color);
    }
    painter.fillRect(cell(ruler.marked), theme().text);
    QRect room = box.adjusted(0, 11, 0, 0);
    write_into(painter, room, std::to_string(ruler.last), code_font(11), theme().muted, Qt::AlignRight);
    write_into(painter, room, std::to_string(ruler.first), code_font(11), theme().muted);
    painter.setFont(ui_font(11));
    painter.drawText(room, Qt::AlignCenter, QString::fromStdString(ruler.text));
}

} // namespace lw
