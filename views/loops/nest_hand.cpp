#include "views/loops/nest_hand.h"

#include "views/loops/loops_view.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <algorithm>

namespace lw {
namespace {

/// A drag this near to the upper or lower edge scrolls.
constexpr int scrolling_edge = 24;
constexpr std::chrono::milliseconds scrolling_tick{25};

} // namespace

NestHand::NestHand(LoopsView& view) : QObject(&view), view_(view) {
    view.installEventFilter(this);
    view.viewport()->installEventFilter(this);
    connect(&scrolling_, &QTimer::timeout, this, &NestHand::scroll_at_edge);
}

void NestHand::take(int item, QPoint point) {
    held_ = view_.subject_of(item);
    held_item_ = item;
    start_ = point;
    if (held_.kind != NestSubject::Kind::Other) {
        state_ = is_on_handle(item, point) ? State::HoldingHandle : State::Holding;
    }
}

void NestHand::forget_nest() {
    if (state_ != State::Scrubbing) {
        end(false);
    }
    held_ = {};
}

void NestHand::set_scrubbable(std::set<std::string> keys) {
    scrubbable_ = std::move(keys);
    view_.viewport()->update();
}

bool NestHand::is_on_handle(int item, QPoint point) const {
    const NestLayout::Item& shown = view_.nest_layout().items[item];
    return shown.node->as<Nest::Loop>() && scrubbable_.contains(shown.node->key) &&
           shown.trips().contains(point - view_.to_viewport({}));
}

void NestHand::light(const std::string& key, DropFigures figures) {
    lit_[key] = std::move(figures);
    view_.viewport()->update();
}

QString NestHand::hint() const {
    const int item = view_.item_under(pointer_);
    if (state_ == State::Scrubbing || (item >= 0 && is_on_handle(item, pointer_))) {
        return "Drag sideways to change the factor, with Shift by ones";
    }
    switch (view_.subject_of(item).kind) {
    case NestSubject::Kind::Loop:
        return "Drag to reorder, or right-click for moves";
    case NestSubject::Kind::Stage:
    case NestSubject::Kind::Inlined:
        return "Drag to where it is computed, or right-click for moves";
    case NestSubject::Kind::Storage:
        return "Drag to where it is stored, or right-click for moves";
    case NestSubject::Kind::Other:
        break;
    }
    return {};
}

void NestHand::paint(QPainter& painter) const {
    if (state_ != State::Dragging) {
        return;
    }
    const auto aimed_at = std::ranges::find_if(aim_, [this](const std::string& key) { return lit_.contains(key); });
    const NestLayout& layout = view_.nest_layout();
    const DropScene scene{layout, held_item_, lit_, aimed_at == aim_.end() ? std::nullopt : std::optional(*aimed_at)};
    const QPoint origin = view_.to_viewport({});
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(origin);
    paint_drop_places(painter, scene, view_.viewport()->rect().translated(-origin));
    painter.resetTransform();
    const QRect headings(0, 0, view_.viewport()->width(), LoopsView::headings_height);
    paint_drop_headings(painter, scene, headings,
                        {layout.times.left() + origin.x(), 0, layout.times.width(), headings.height()});
}

void NestHand::hover() {
    const int item = view_.item_under(pointer_);
    const Qt::CursorShape shape = item >= 0 && is_on_handle(item, pointer_) ? Qt::SizeHorCursor : Qt::ArrowCursor;
    if (shape != view_.viewport()->cursor().shape()) {
        view_.viewport()->setCursor(shape);
        view_.viewport()->update();
    }
}

void NestHand::begin() {
    QToolTip::hideText();
    const QPoint way = pointer_ - start_;
    if (state_ == State::HoldingHandle && std::abs(way.x()) >= std::abs(way.y())) {
        state_ = State::Scrubbing;
        meter_ = ScrubMeter(start_.x());
        emit scrub_began(held_);
        return;
    }
    state_ = State::Dragging;
    lit_.clear();
    aim_.clear();
    view_.viewport()->setCursor(Qt::ClosedHandCursor);
    scrolling_.start(scrolling_tick);
    emit drag_began(held_);
}

bool NestHand::move(const QMouseEvent& event) {
    pointer_ = event.pos();
    if (state_ == State::Empty) {
        hover();
    } else if (!is_busy() && (pointer_ - start_).manhattanLength() >= QApplication::startDragDistance()) {
        begin();
    }
    if (state_ == State::Dragging) {
        take_aim();
    } else if (state_ == State::Scrubbing &&
               meter_.move_to(pointer_.x(), event.modifiers().testFlag(Qt::ShiftModifier))) {
        emit scrub_moved(meter_.travel());
    }
    return is_busy();
}

void NestHand::take_aim() {
    aim_.clear();
    if (view_.viewport()->rect().contains(pointer_)) {
        aim_ = places_meant(view_.nest_layout(), view_.item_under(pointer_), held_);
    }
    view_.viewport()->update();
    emit drag_moved();
}

void NestHand::scroll_at_edge() {
    const int above = LoopsView::headings_height + scrolling_edge - pointer_.y();
    const int below = pointer_.y() - (view_.viewport()->height() - scrolling_edge);
    QScrollBar& bar = *view_.verticalScrollBar();
    const int before = bar.value();
    bar.setValue(before + (std::clamp(below, 0, 48) - std::clamp(above, 0, 48)) / 2);
    if (bar.value() != before) {
        take_aim();
    }
}

void NestHand::end(bool keep) {
    const State ended = std::exchange(state_, State::Empty);
    if (ended == State::Empty) {
        return;
    }
    scrolling_.stop();
    view_.viewport()->setCursor(Qt::ArrowCursor);
    view_.viewport()->update();
    if (ended == State::Dragging) {
        emit drag_ended(keep);
    } else if (ended == State::Scrubbing) {
        emit scrub_ended(keep);
    }
}

bool NestHand::eventFilter(QObject* watched, QEvent* event) {
    switch (event->type()) {
    case QEvent::MouseMove:
        return watched != &view_ && move(*static_cast<QMouseEvent*>(event));
    case QEvent::MouseButtonRelease:
        end(static_cast<QMouseEvent*>(event)->button() == Qt::LeftButton);
        return false;
    case QEvent::FocusOut:
        end(false);
        return false;
    case QEvent::ShortcutOverride:
        // No key may edit the text under the hand.
        event->setAccepted(is_busy());
        return is_busy();
    case QEvent::KeyPress:
        if (is_busy() && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) {
            end(false);
            return true;
        }
        return is_busy();
    case QEvent::MouseButtonPress:
    case QEvent::ContextMenu:
    case QEvent::ToolTip:
        return is_busy();
    default:
        return false;
    }
}

} // namespace lw
