#include "views/loops/loops_view.h"

#include "views/common/panes/pane_tabs.h"
#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/text/format.h"
#include "views/loops/nest_hand.h"
#include "views/loops/nest_painter.h"
#include "views/loops/nest_words.h"

#include <QContextMenuEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolButton>
#include <QToolTip>

#include <algorithm>

namespace lw {
namespace {

template <typename Predicate>
int first_item(const NestLayout& layout, Predicate fits) {
    const auto found = std::ranges::find_if(layout.items, fits);
    return found != layout.items.end() ? static_cast<int>(found - layout.items.begin()) : -1;
}

/// A branch that is not taken is folded of itself.
bool was_folded(const NestLayout::Item& item) {
    return item.folded && !item.node->skipped;
}

/// Opens the loops round the first node that fits. Says whether there is one.
template <typename Predicate>
bool unfold_to(const std::vector<Nest::Node>& nodes, FoldedLoops& folded, Predicate fits) {
    for (const Nest::Node& node : nodes) {
        if (fits(node)) {
            return true;
        }
        if (unfold_to(node.children, folded, fits)) {
            set_folded(folded, node, false);
            return true;
        }
    }
    return false;
}

} // namespace

LoopsView::LoopsView(Selection& selection)
    : selection_(selection), fold_button_(make_icon_button("arrows-collapse", "Fold all loops")),
      hand_(new NestHand(*this)) {
    setFrameShape(QFrame::NoFrame);
    setAccessibleName("Loop nest");
    viewport()->setMouseTracking(true);
    verticalScrollBar()->setSingleStep(24);
    horizontalScrollBar()->setSingleStep(24);
    fold_button_->setParent(this);
    fold_button_->setFocusPolicy(Qt::NoFocus);
    connect(fold_button_, &QToolButton::clicked, this, [this] { fold_all(first_item(layout_, was_folded) < 0); });
    // The root's place takes the headings during a drag.
    connect(hand_, &NestHand::drag_began, fold_button_, &QWidget::hide);
    connect(hand_, &NestHand::drag_ended, this, &LoopsView::arrange);
    connect(&selection, &Selection::changed, viewport(), qOverload<>(&QWidget::update));
    connect(&selection, &Selection::chosen, this, [this](const QObject* by) {
        if (by != this) {
            follow_selection();
        }
    });
}

void LoopsView::set_nest(std::shared_ptr<const Nest> nest) {
    hand_->forget_nest();
    advice_.clear();
    point_ = {};
    nest_ = std::move(nest);
    times_.stale = true;
    arrange();
}

void LoopsView::set_profile(const std::shared_ptr<const Profile>& profile) {
    ProfileChanges changes = std::move(times_.changes);
    times_ = profile && nest_ ? time_nest(*nest_, *profile) : NestTimes();
    set_changes(std::move(changes));
}

void LoopsView::set_changes(ProfileChanges changes) {
    times_.changes = std::move(changes);
    viewport()->update();
}

void LoopsView::set_stand_in(const QString& name) {
    stand_in_ = name;
    viewport()->update();
}

void LoopsView::set_caption(const QString& caption) {
    caption_ = caption;
    setAccessibleDescription(caption);
    arrange();
}

void LoopsView::set_run_point(RunPoint point, bool scrolls) {
    point_ = std::move(point);
    if (scrolls && !hand_->is_busy()) {
        reveal(storing_item());
    }
    viewport()->update();
}

int LoopsView::storing_item() const {
    const auto stores = [this](const NestLayout::Item& item) {
        return item.kind == NestLayout::Kind::Card && item.node->stage == point_.stage && !item.node->skipped;
    };
    // A stage that is specialized, or computed in several places, has several cards.
    const int exact =
        first_item(layout_, [&](const auto& item) { return stores(item) && item.node->place == point_.place; });
    return exact >= 0 ? exact : first_item(layout_, stores);
}

void LoopsView::set_advice(std::vector<NestAdvice> advice) {
    advice_ = std::move(advice);
    viewport()->update();
}

NestSubject LoopsView::subject_of(int item) const {
    return item < 0 ? NestSubject() : lw::subject_of(layout_.items[item], selection_.roster());
}

NestSubject LoopsView::subject() const {
    return subject_of(current_item());
}

QPoint LoopsView::subject_point() const {
    const int item = current_item();
    const QPoint point = to_viewport(item < 0 ? QPoint() : layout_.items[item].header.bottomLeft());
    return {point.x() + metrics::padding, std::clamp(point.y(), 0, viewport()->height())};
}

QPoint LoopsView::to_viewport(QPoint point) const {
    return point + QPoint(-horizontalScrollBar()->value(), headings_height - verticalScrollBar()->value());
}

void LoopsView::arrange() {
    layout_ = nest_ ? lay_out(*nest_, folded_, viewport()->width(), caption_.isEmpty()) : NestLayout();
    hovered_ = -1;
    const QSize page = viewport()->size() - QSize(0, headings_height);
    verticalScrollBar()->setPageStep(page.height());
    verticalScrollBar()->setRange(0, layout_.size.height() - page.height());
    horizontalScrollBar()->setPageStep(page.width());
    horizontalScrollBar()->setRange(0, layout_.size.width() - page.width());

    const bool unfolds = first_item(layout_, was_folded) >= 0;
    fold_button_->setIcon(icon(unfolds ? "arrows-expand" : "arrows-collapse"));
    fold_button_->setToolTip(unfolds ? "Unfold all loops" : "Fold all loops");
    fold_button_->setAccessibleName(fold_button_->toolTip());
    fold_button_->setVisible(
        first_item(layout_, [](const auto& item) { return item.kind == NestLayout::Kind::Frame; }) >= 0);
    const int beyond = layout_.is_timed ? layout_.times.width() + 2 * metrics::padding : 4;
    fold_button_->move(page.width() - beyond - metrics::control, 2);
    viewport()->update();
}

void LoopsView::resizeEvent(QResizeEvent*) {
    arrange();
}

void LoopsView::paintEvent(QPaintEvent*) {
    QPainter painter(viewport());
    const QRect all = viewport()->rect();
    const QPoint origin = to_viewport({});
    painter.fillRect(all, theme().pane);
    painter.translate(origin);
    paint_nest(painter, {layout_, times_, selection_, hand_->scrubbable(), hovered_, &point_, storing_item()},
               all.translated(-origin));
    paint_bulbs(painter, place_bulbs(layout_, advice_));
    painter.resetTransform();
    paint_headings(painter);
    hand_->paint(painter);
}

void LoopsView::paint_headings(QPainter& painter) const {
    const QRect headings(0, 0, viewport()->width(), headings_height);
    painter.fillRect(headings, theme().pane);
    painter.fillRect(0, headings.bottom(), headings.width(), 1, theme().line);
    if (!caption_.isEmpty()) {
        const QRect room = headings.adjusted(metrics::padding, 0, -metrics::control - metrics::gap, -1);
        return paint_run_caption(painter, room, caption_, values_out_of_sight());
    }
    painter.setFont(ui_font(11));
    painter.setPen(theme().faint);
    const QRect times(layout_.times.left() + to_viewport({}).x(), 0, layout_.times.width(), headings_height);
    const QString hint = hovered_ < 0 ? QString() : hand_->hint();
    const int room = fold_button_->x() - metrics::padding;
    painter.drawText(
        headings.adjusted(metrics::padding, 0, 0, 0), Qt::AlignVCenter,
        painter.fontMetrics().elidedText(hint.isEmpty() ? "Loop, trip count and storage" : hint, Qt::ElideRight, room));
    painter.drawText(times, Qt::AlignVCenter, stand_in_.isEmpty() ? "Time" : "Time on " + stand_in_);
    painter.drawText(times, Qt::AlignVCenter | Qt::AlignRight, stand_in_.isEmpty() ? "Share" : "");
}

QStringList LoopsView::values_out_of_sight() const {
    QStringList labels;
    for (const NestLayout::Item& item : layout_.items) {
        const RunPoint::Loop* turn = item.node->as<Nest::Loop>() ? point_.loop_at(item.node->place) : nullptr;
        if (turn && to_viewport(item.header.center()).y() < headings_height) {
            labels << turn->label;
        }
    }
    return labels;
}

int LoopsView::item_under(QPoint position) const {
    return position.y() < headings_height ? -1 : layout_.item_at(position - to_viewport({}));
}

int LoopsView::current_item() const {
    const Selected& selected = selection_.current();
    const auto is_of_func = [&](const auto& item) {
        return selected && lw::subject_of(item, selection_.roster()).func == selected.func;
    };
    int found = first_item(layout_, [&](const auto& item) { return item.node->key == chosen_ && is_of_func(item); });
    if (found < 0) {
        found =
            first_item(layout_, [&](const auto& item) { return selected.place && item.node->place == selected.place; });
    }
    if (found < 0) {
        found = first_item(layout_, [&](const auto& item) {
            return item.kind == NestLayout::Kind::Card && selection_.covers(item.node->stage);
        });
    }
    if (found < 0) {
        found = first_item(layout_,
                           [&](const auto& item) { return item.kind == NestLayout::Kind::Tag && is_of_func(item); });
    }
    return found;
}

void LoopsView::choose(int item) {
    if (item < 0 || item >= std::ssize(layout_.items)) {
        return;
    }
    const Nest::Node& node = *layout_.items[item].node;
    chosen_ = node.key;
    reveal(item);
    if (layout_.items[item].kind == NestLayout::Kind::Tag) {
        selection_.select({.func = subject_of(item).func}, this);
        return;
    }
    // A card stands for its whole stage, not for the one place where values are stored.
    selection_.select({node.func, node.stage, node.as<Nest::Compute>() ? PlaceId() : node.place, node.span}, this);
}

void LoopsView::reveal(int item) {
    if (item < 0) {
        return;
    }
    const NestLayout::Item& shown = layout_.items[item];
    const QRect box = shown.kind == NestLayout::Kind::Frame ? shown.header : shown.box;
    QScrollBar& bar = *verticalScrollBar();
    bar.setValue(std::min(std::max(bar.value(), box.bottom() + metrics::padding - bar.pageStep()),
                          box.top() - metrics::padding));
}

void LoopsView::follow_selection() {
    chosen_.clear();
    if (!nest_) {
        return;
    }
    const PlaceId place = selection_.current().place;
    if (!unfold_to(nest_->roots, folded_, [&](const Nest::Node& node) { return place && node.place == place; })) {
        unfold_to(nest_->roots, folded_, [&](const Nest::Node& node) {
            return node.as<Nest::Compute>() && !node.skipped && selection_.covers(node.stage);
        });
    }
    arrange();
    reveal(current_item());
}

void LoopsView::set_folded(int item, bool folded) {
    if (item < 0 || layout_.items[item].kind != NestLayout::Kind::Frame) {
        return;
    }
    lw::set_folded(folded_, *layout_.items[item].node, folded);
    arrange();
}

void LoopsView::fold_all(bool folded) {
    folded_.clear();
    for (const NestLayout::Item& item : layout_.items) {
        const auto* loop = item.node->as<Nest::Loop>();
        const bool begins_stage = (loop && loop->outermost) || item.node->as<Nest::Kernel>();
        if (folded && item.kind == NestLayout::Kind::Frame && begins_stage) {
            folded_.insert(item.node->key);
        }
    }
    arrange();
}

void LoopsView::set_hovered(int item) {
    if (std::exchange(hovered_, item) != item) {
        viewport()->update();
    }
}

void LoopsView::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || event->pos().y() < headings_height) {
        return;
    }
    const int item = item_under(event->pos());
    const std::vector<int> advice = advice_at(place_bulbs(layout_, advice_), event->pos() - to_viewport({}));
    if (!advice.empty()) {
        emit advice_clicked(advice.front());
    } else if (item < 0) {
        selection_.clear();
    } else if (layout_.items[item].kind == NestLayout::Kind::Frame &&
               layout_.items[item].chevron().contains(event->pos() - to_viewport({}))) {
        set_folded(item, !layout_.items[item].folded);
    } else {
        // First, since choosing may scroll.
        hand_->take(item, event->pos());
        choose(item);
    }
}

void LoopsView::mouseDoubleClickEvent(QMouseEvent* event) {
    const int item = item_under(event->pos());
    if (item < 0 || event->button() != Qt::LeftButton) {
        return;
    }
    if (layout_.items[item].kind == NestLayout::Kind::Frame && !hand_->is_on_handle(item, event->pos())) {
        set_folded(item, !layout_.items[item].folded);
    } else {
        hand_->take(item, event->pos());
    }
}

void LoopsView::mouseMoveEvent(QMouseEvent* event) {
    set_hovered(item_under(event->pos()));
}

void LoopsView::keyPressEvent(QKeyEvent* event) {
    if (const auto bound = keys_.find(event->keyCombination().toCombined()); bound != keys_.end()) {
        if (!event->isAutoRepeat()) {
            bound->second();
        }
        return;
    }
    const int item = current_item();
    const bool is_frame = item >= 0 && layout_.items[item].kind == NestLayout::Kind::Frame;
    const bool folded = is_frame && layout_.items[item].folded;
    switch (event->key()) {
    case Qt::Key_Down:
        return choose(item + 1);
    case Qt::Key_Up:
        return choose(std::max(item - 1, 0));
    case Qt::Key_Home:
        return choose(0);
    case Qt::Key_End:
        return choose(static_cast<int>(layout_.items.size()) - 1);
    case Qt::Key_Left:
        return is_frame && !folded ? set_folded(item, true) : choose(item < 0 ? 0 : layout_.items[item].parent);
    case Qt::Key_Right:
        return folded ? set_folded(item, false) : choose(item + 1);
    case Qt::Key_Space:
    case Qt::Key_Return:
    case Qt::Key_Enter:
        return set_folded(item, !folded);
    case Qt::Key_Escape:
        return selection_.clear();
    default:
        QAbstractScrollArea::keyPressEvent(event);
    }
}

void LoopsView::contextMenuEvent(QContextMenuEvent* event) {
    if (event->reason() != QContextMenuEvent::Mouse) {
        emit menu_asked(viewport()->mapToGlobal(subject_point()));
        return;
    }
    const int item = item_under(event->pos());
    item < 0 ? selection_.clear() : choose(item);
    emit menu_asked(event->globalPos());
}

QString LoopsView::tooltip_at(QPoint position) const {
    QStringList messages;
    if (position.y() < headings_height && !caption_.isEmpty()) {
        messages << caption_ + ". The Image tab brings back the document's own nest, with its times.";
    }
    for (const int index : advice_at(place_bulbs(layout_, advice_), position - to_viewport({}))) {
        messages << advice_[index].title + ": " + advice_[index].message;
    }
    if (const int item = item_under(position); item >= 0 && messages.empty()) {
        messages << describe_item(layout_.items[item], times_);
    }
    return messages.empty() ? QString() : plain_tooltip(messages.join('\n'));
}

bool LoopsView::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::Leave) {
        set_hovered(-1);
    } else if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), tooltip_at(help->pos()), viewport());
        return true;
    }
    return QAbstractScrollArea::viewportEvent(event);
}

} // namespace lw
