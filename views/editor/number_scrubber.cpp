#include "views/editor/number_scrubber.h"

#include "views/editor/code_edit.h"

#include <QKeyEvent>
#include <QMouseEvent>

namespace lw {
namespace {

QString with_number(QString text, const SourceNumber& number, const QString& spelling) {
    return text.replace(number.range.begin, number.range.end - number.range.begin, spelling);
}

} // namespace

NumberScrubber::NumberScrubber(CodeEdit& edit) : QObject(&edit), edit_(edit) {
    edit.viewport()->setMouseTracking(true);
    edit.viewport()->installEventFilter(this);
    edit.installEventFilter(this);
}

bool NumberScrubber::step(Travel travel) {
    const std::optional<SourceNumber> number = number_at(edit_.textCursor().block(), edit_.textCursor().position());
    if (number) {
        edit_.apply_text(with_number(edit_.text(), *number, number->after(travel)));
    }
    return number.has_value();
}

std::optional<SourceNumber> NumberScrubber::number_under(QPoint point, Qt::KeyboardModifiers modifiers) const {
    if (!modifiers.testFlag(Qt::ControlModifier)) {
        return std::nullopt;
    }
    const QTextCursor nearest = edit_.cursorForPosition(point);
    const bool is_near = edit_.cursorRect(nearest).adjusted(-6, -2, 6, 2).contains(point);
    return is_near ? number_at(nearest.block(), nearest.position()) : std::nullopt;
}

void NumberScrubber::hover(QPoint point, Qt::KeyboardModifiers modifiers) {
    const std::optional<SourceNumber> number = number_under(point, modifiers);
    light(number ? std::optional(number->range) : std::nullopt);
}

void NumberScrubber::light(std::optional<CodeRange> range) {
    if (std::exchange(lit_, range) != range) {
        edit_.viewport()->setCursor(range ? Qt::SizeHorCursor : Qt::IBeamCursor);
        edit_.viewport()->update();
    }
}

bool NumberScrubber::press(const QMouseEvent& event) {
    const std::optional<SourceNumber> number = number_under(event.pos(), event.modifiers());
    if (!number || event.button() != Qt::LeftButton) {
        return false;
    }
    grip_ = Grip{*number, edit_.text(), ScrubMeter(event.pos().x())};
    edit_.setFocus();
    light(number->range);
    return true;
}

void NumberScrubber::drag(const QMouseEvent& event) {
    if (!grip_->meter.move_to(event.pos().x(), event.modifiers().testFlag(Qt::ShiftModifier))) {
        return;
    }
    const SourceNumber& number = grip_->number;
    const bool is_back = grip_->meter.travel() == Travel();
    const QString text = is_back ? grip_->text : with_number(grip_->text, number, number.after(grip_->meter.travel()));
    edit_.draft(text);
    light(CodeRange{number.range.begin, number.range.end + static_cast<int>(text.size() - grip_->text.size())});
}

void NumberScrubber::let_go(bool keep) {
    grip_.reset();
    edit_.end_draft(keep);
    light(std::nullopt);
}

bool NumberScrubber::key(const QKeyEvent& event) {
    if (!grip_) {
        // Only then, since asking where the pointer is waits for the display server.
        if (event.key() == Qt::Key_Control && event.type() == QEvent::KeyPress) {
            hover(edit_.viewport()->mapFromGlobal(QCursor::pos()), Qt::ControlModifier);
        } else {
            light(std::nullopt);
        }
        return false;
    }
    if (event.key() == Qt::Key_Escape) {
        let_go(false);
    }
    return true;
}

bool NumberScrubber::eventFilter(QObject* watched, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::KeyPress || type == QEvent::KeyRelease) {
        return key(*static_cast<QKeyEvent*>(event));
    }
    if (type == QEvent::FocusOut && (grip_ || lit_)) {
        let_go(true);
    }
    if (watched == &edit_) {
        return false;
    }
    if (type == QEvent::MouseButtonPress || type == QEvent::MouseButtonDblClick) {
        return grip_ || press(*static_cast<QMouseEvent*>(event));
    }
    if (type == QEvent::MouseMove) {
        const auto& mouse = *static_cast<QMouseEvent*>(event);
        grip_ ? drag(mouse) : hover(mouse.pos(), mouse.modifiers());
        return grip_.has_value();
    }
    if (type == QEvent::MouseButtonRelease && grip_) {
        let_go(true);
        return true;
    }
    return false;
}

} // namespace lw
