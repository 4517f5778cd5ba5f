#include "views/lesson/course/course_bar.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/common/text/format.h"
#include "views/common/text/writing.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolButton>
#include <QToolTip>

namespace lw {
namespace {

constexpr int pip_pitch = 11;
constexpr int least_pip_pitch = 4;
constexpr int most_pips_width = 154;

/// Has the arrow of a box with a menu, though what it opens is no menu.
class ListButton : public QToolButton {
public:
    using QToolButton::QToolButton;

protected:
    void paintEvent(QPaintEvent* event) override {
        QToolButton::paintEvent(event);
        QPainter painter(this);
        paint_icon(painter, QRect(width() - 18, height() / 2 - 5, 10, 10), "chevron-down", theme().muted);
    }
};

} // namespace

CourseBar::CourseBar() : button_(new ListButton(this)) {
    button_->setProperty("role", "box");
    button_->setIcon(icon("book"));
    button_->setIconSize({metrics::icon, metrics::icon});
    button_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button_->setText(" All lessons");
    button_->setToolTip("The list of lessons (Ctrl+L)");
    button_->setFocusPolicy(Qt::NoFocus);
    button_->setGeometry(metrics::gap, 0, button_->sizeHint().width(), metrics::control);
    setFixedHeight(metrics::control);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    connect(button_, &QToolButton::clicked, this, &CourseBar::list_wanted);
}

void CourseBar::set_outline(CourseOutline outline) {
    outline_ = std::move(outline);
    setAccessibleName("Lesson " + position());
    setAccessibleDescription(outline_.progress());
    updateGeometry();
    update();
}

QString CourseBar::position() const {
    return QString("%1 of %2").arg(outline_.current + 1).arg(outline_.entries.size());
}

int CourseBar::pips_left() const {
    const QString widest = QString("%1 of %1").arg(outline_.entries.size());
    return button_->geometry().right() + QFontMetrics(ui_font(12, QFont::Medium)).horizontalAdvance(widest) + 24;
}

QSize CourseBar::sizeHint() const {
    const int pips = std::min(pip_pitch * static_cast<int>(outline_.entries.size()), most_pips_width);
    return {pips_left() + pips + metrics::gap, metrics::control};
}

QSize CourseBar::minimumSizeHint() const {
    return {pips_left(), metrics::control};
}

QRect CourseBar::pip_area(int index) const {
    const int count = std::max(static_cast<int>(outline_.entries.size()), 1);
    const int pitch = std::min((width() - pips_left() - metrics::gap) / count, pip_pitch);
    return pitch < least_pip_pitch ? QRect() : QRect(pips_left() + index * pitch, 0, pitch, height());
}

int CourseBar::pip_at(QPoint point) const {
    for (int index = 0; index < std::ssize(outline_.entries); index++) {
        if (pip_area(index).contains(point)) {
            return index;
        }
    }
    return -1;
}

bool CourseBar::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto& help = static_cast<const QHelpEvent&>(*event);
    if (const int index = pip_at(help.pos()); index >= 0) {
        const CourseOutline::Entry& entry = outline_.entries[index];
        const QString state = entry.tick == CourseOutline::Tick::None ? "" : " (done)";
        QToolTip::showText(help.globalPos(), plain_tooltip(QString::number(index + 1) + ". " + entry.title + state),
                           this, pip_area(index));
    }
    return true;
}

void CourseBar::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const int left = button_->geometry().right();
    paint_words(painter, QRect(left, 0, pips_left() - left, height()), Qt::AlignHCenter, position(),
                ui_font(12, QFont::Medium), theme().text);
    for (int index = 0; index < std::ssize(outline_.entries) && !pip_area(index).isEmpty(); index++) {
        const QRect area = pip_area(index);
        const bool is_current = index == outline_.current;
        const bool is_done = outline_.entries[index].tick != CourseOutline::Tick::None;
        const int tall = is_current ? 12 : 6;
        const QRect pip(area.left(), (height() - tall) / 2, area.width() - (area.width() > 6 ? 2 : 1), tall);
        if (is_done || is_current) {
            paint_box(painter, pip, is_done ? theme().good : theme().accent, Qt::transparent, 2);
        } else {
            paint_box(painter, pip, Qt::transparent, theme().edge, 2);
        }
    }
}

void CourseBar::mouseReleaseEvent(QMouseEvent* event) {
    if (const int index = pip_at(event->pos()); index >= 0 && event->button() == Qt::LeftButton) {
        emit lesson_chosen(index);
    }
}

} // namespace lw
