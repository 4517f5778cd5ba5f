#include "views/lesson/task_line.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/text/writing.h"
#include "views/lesson/task_card.h"

#include <QPainter>

namespace lw {

TaskLine::TaskLine(QWidget* parent) : QAbstractButton(parent) {
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::NoFocus);
    setAccessibleName("Your task");
    setToolTip("Go to the task");
}

void TaskLine::show_marks(const Marks& marks, const TaskStanding& standing) {
    standing_ = standing;
    met_.resize(marks.items.size());
    for (size_t index = 0; index < met_.size(); index++) {
        met_[index] = marks.items[index].is_met;
    }
    setAccessibleDescription(standing.count);
    update();
}

void TaskLine::set_card_is_above(bool is_above) {
    card_is_above_ = is_above;
    update();
}

void TaskLine::paintEvent(QPaintEvent*) {
    constexpr int margin = 24;
    constexpr int tick = 11;
    QPainter painter(this);
    const bool passes = standing_.kind == TaskStanding::Kind::Passed;
    painter.fillRect(rect(), passes ? theme().tint(theme().good, 0.12) : theme().raised);
    painter.fillRect(0, 0, width(), 1, underMouse() ? theme().edge : theme().line);
    const int middle = height() / 2;
    paint_icon(painter, QRect(width() - margin - 12, middle - 6, 12, 12), card_is_above_ ? "arrow-up" : "arrow-down",
               theme().muted);
    QRectF room = rect().adjusted(margin, 1, -margin - 12 - metrics::gap, 0);
    room.setLeft(room.left() + metrics::padding +
                 paint_words(painter, room, Qt::AlignLeft, "Your task", ui_font(12, QFont::DemiBold), theme().text));
    room.setRight(
        room.right() - metrics::gap -
        paint_words(painter, room, Qt::AlignRight, standing_.count, ui_font(), theme().*color_of(standing_.kind)));
    if (static_cast<int>(met_.size()) * (tick + 3) <= room.width()) {
        QRect box(qRound(room.left()), middle - tick / 2, tick, tick);
        for (const bool is_met : met_) {
            paint_icon(painter, box, is_met ? "check-circle-fill" : "circle", is_met ? theme().good : theme().edge);
            box.translate(tick + 3, 0);
        }
    }
}

} // namespace lw
