#include "views/advice/advice_view.h"

#include "views/common/style/theme.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QPainter>
#include <QPushButton>
#include <QScrollBar>

#include <algorithm>

namespace lw {

namespace {

/// Whether the directive at fault has a factor whose best value only measuring can tell.
bool turns_on_a_factor(const Advice& advice) {
    using enum AdviceKind;
    const AdviceKind kind = advice.kind;
    return kind == FewTasks || kind == Tail || kind == Spills || kind == NarrowVector || kind == SmallBlocks;
}

} // namespace

AdviceView::AdviceView()
    : buttons_(new QWidget(viewport())), apply_(new QPushButton("Apply fix")), sweep_(new QPushButton("Sweep…")) {
    setAccessibleName("Advice");
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalScrollBar()->setSingleStep(metrics::table_row);
    viewport()->setMouseTracking(true);
    apply_->setProperty("role", "primary");
    apply_->setToolTip("One undo step (Enter here, or Shift+F7 anywhere)");
    sweep_->setToolTip("Measure a range of this factor");
    auto* row = new QHBoxLayout(buttons_);
    row->setContentsMargins({});
    row->setSpacing(metrics::gap);
    for (QPushButton* button : {apply_, sweep_}) {
        button->setFocusPolicy(Qt::NoFocus);
        row->addWidget(button);
    }
    buttons_->hide();
    connect(sweep_, &QPushButton::clicked, this, &AdviceView::sweep_asked);
    connect(apply_, &QPushButton::clicked, this, &AdviceView::fix_asked);
}

void AdviceView::set_advice(std::shared_ptr<const AdviceList> list) {
    const auto is_current = [&](const Advice& advice) {
        return current_ > 0 && advice.kind == list_->advice[current_].kind &&
               advice.subject == list_->advice[current_].subject;
    };
    const auto kept = std::ranges::find_if(list->advice, is_current);
    const int index = kept == list->advice.end() ? 0 : static_cast<int>(kept - list->advice.begin());
    cards_.clear();
    list_ = std::move(list);
    hovered_ = -1;
    set_current(index);
}

void AdviceView::set_current(int index) {
    current_ = std::min(std::max(index, 0), static_cast<int>(list_->advice.size()) - 1);
    lay_out();
    if (current_ >= 0) {
        setAccessibleDescription(advice_tooltip(list_->advice[current_]));
        QScrollBar& bar = *verticalScrollBar();
        bar.setValue(std::min(top_of(current_), std::max(bar.value(), top_of(current_ + 1) - viewport()->height())));
    }
}

void AdviceView::set_applicable(bool applicable) {
    buttons_->setEnabled(applicable);
}

void AdviceView::lay_out() {
    cards_.clear();
    cards_.reserve(list_->advice.size());
    const bool has_factor = current_ >= 0 && turns_on_a_factor(list_->advice[current_]);
    sweep_->setVisible(has_factor);
    const QSize button(apply_->sizeHint().width() + (has_factor ? metrics::gap + sweep_->sizeHint().width() : 0),
                       metrics::control);
    for (const Advice& advice : list_->advice) {
        cards_.emplace_back(advice, *list_->sources, viewport()->width(), std::ssize(cards_) == current_, button);
    }
    verticalScrollBar()->setPageStep(viewport()->height());
    verticalScrollBar()->setRange(0, std::max(0, top_of(static_cast<int>(cards_.size())) - viewport()->height()));
    place_button();
    viewport()->update();
}

void AdviceView::place_button() {
    const QRect box = current_ >= 0 && current_ < std::ssize(cards_) ? cards_[current_].button_box() : QRect();
    buttons_->setVisible(!box.isEmpty());
    buttons_->setGeometry(box.translated(0, top_of(current_) - verticalScrollBar()->value()));
}

int AdviceView::top_of(int index) const {
    int top = 0;
    for (int before = 0; before < index && before < std::ssize(cards_); before++) {
        top += cards_[before].height() + 1;
    }
    return top;
}

int AdviceView::card_at(QPoint point) const {
    for (int index = 0; index < std::ssize(cards_); index++) {
        if (point.y() + verticalScrollBar()->value() < top_of(index + 1)) {
            return index;
        }
    }
    return -1;
}

void AdviceView::choose(int index) {
    set_current(index);
    if (current_ >= 0) {
        emit chosen(current_);
    }
}

void AdviceView::paintEvent(QPaintEvent*) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().pane);
    painter.translate(0, -verticalScrollBar()->value());
    for (int index = 0; index < std::ssize(cards_); index++) {
        const QRect box(0, 0, viewport()->width(), cards_[index].height());
        if (index == hovered_ && index != current_) {
            painter.fillRect(box, theme().raised);
        }
        if (index == current_ && (hasFocus() || cards_.size() > 1)) {
            painter.fillRect(0, 0, 2, box.height(), theme().accent);
        }
        cards_[index].paint(painter);
        painter.fillRect(0, box.height(), box.width(), 1, theme().line);
        painter.translate(0, box.height() + 1);
    }
}

void AdviceView::resizeEvent(QResizeEvent*) {
    lay_out();
}

void AdviceView::changeEvent(QEvent* event) {
    QAbstractScrollArea::changeEvent(event);
    if (event->type() == QEvent::StyleChange) {
        lay_out();
    }
}

void AdviceView::mousePressEvent(QMouseEvent* event) {
    if (const int index = card_at(event->pos()); index >= 0 && event->button() == Qt::LeftButton) {
        choose(index);
    }
}

void AdviceView::mouseMoveEvent(QMouseEvent* event) {
    if (const int index = card_at(event->pos()); std::exchange(hovered_, index) != index) {
        viewport()->update();
    }
}

void AdviceView::leaveEvent(QEvent*) {
    hovered_ = -1;
    viewport()->update();
}

void AdviceView::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
    case Qt::Key_Up:
        choose(current_ - 1);
        break;
    case Qt::Key_Down:
        choose(current_ + 1);
        break;
    case Qt::Key_Return:
    case Qt::Key_Enter:
        emit fix_asked();
        break;
    default:
        QAbstractScrollArea::keyPressEvent(event);
    }
}

void AdviceView::scrollContentsBy(int, int) {
    place_button();
    viewport()->update();
}

} // namespace lw
