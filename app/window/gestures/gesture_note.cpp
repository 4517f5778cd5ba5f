#include "app/window/gestures/gesture_note.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"

#include <QPainter>

#include <algorithm>

namespace lw {
namespace {

constexpr int widest_note = 380;
constexpr int note_indent = 31;
constexpr int note_margin = 8;

QRect wrapped(const QString& text, const QFont& font, int top) {
    const QRect box = QFontMetrics(font).boundingRect(QRect(note_indent, top, widest_note, 0), Qt::TextWordWrap, text);
    return text.isEmpty() ? QRect() : box.adjusted(0, 0, 2, 0);
}

} // namespace

GestureNote::GestureNote(QWidget& parent) : QWidget(&parent) {
    setObjectName("gesture note");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    fades_.setSingleShot(true);
    connect(&fades_, &QTimer::timeout, this, &QWidget::hide);
    hide();
}

void GestureNote::set_words(Words words) {
    words_ = std::move(words);
    title_box_ = wrapped(words_.title, ui_font(12, QFont::DemiBold), note_margin);
    detail_box_ = wrapped(words_.detail, ui_font(11), title_box_.bottom() + 4);
    const QRect both = title_box_ | detail_box_;
    resize(both.right() + metrics::padding, both.bottom() + note_margin + 1);
    setAccessibleName(words_.title + ". " + words_.detail);
}

void GestureNote::show_at(QPoint corner) {
    const QRect room = parentWidget()->rect().adjusted(4, 4, -4, -4);
    move(std::max(room.left(), std::min(corner.x(), room.right() - width())),
         std::max(room.top(), std::min(corner.y(), room.bottom() - height())));
    show();
    raise();
    update();
}

void GestureNote::follow(const QWidget& widget, QPoint pointer, Words words) {
    fades_.stop();
    set_words(std::move(words));
    // To the left, where it leaves the nest and its figures in sight.
    const QPoint point = widget.mapTo(parentWidget(), pointer);
    const bool fits_below = point.y() + 18 + height() < parentWidget()->height();
    show_at({point.x() - width() + 8, fits_below ? point.y() + 18 : point.y() - 12 - height()});
}

void GestureNote::flash(const QWidget& widget, Words words) {
    set_words(std::move(words));
    show_at(widget.mapTo(parentWidget(), QPoint((widget.width() - width()) / 2, widget.height() - height() - 14)));
    fades_.start(std::chrono::seconds(words_.mood == Mood::Refused ? 7 : 3));
}

void GestureNote::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paint_box(painter, rect(), theme().raised, words_.mood == Mood::Legal ? theme().accent : theme().edge, 5);
    const QRect sign(10, note_margin + 1, metrics::icon, metrics::icon);
    if (words_.mood == Mood::Plain) {
        paint_icon(painter, sign, "info-circle", theme().muted);
    } else if (words_.mood == Mood::Legal) {
        paint_icon(painter, sign, "check-circle", theme().good);
    } else {
        paint_icon(painter, sign, "slash-circle", theme().bad);
    }
    painter.setFont(ui_font(12, QFont::DemiBold));
    painter.setPen(theme().text);
    painter.drawText(title_box_, Qt::TextWordWrap, words_.title);
    painter.setFont(ui_font(11));
    painter.setPen(theme().muted);
    painter.drawText(detail_box_, Qt::TextWordWrap, words_.detail);
}

} // namespace lw
