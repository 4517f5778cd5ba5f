#include "views/listing/listing_view.h"

#include "views/common/panes/find_bar.h"
#include "views/common/panes/pane_tabs.h"
#include "views/common/style/fonts.h"
#include "views/common/text/format.h"
#include "views/listing/listing_area.h"

#include <QAction>
#include <QBoxLayout>
#include <QPainter>
#include <QToolButton>

namespace lw {
namespace {

constexpr int bar_height = 30;

void add_to_bar(QBoxLayout& bar, int index, QToolButton* button) {
    button->setFocusPolicy(Qt::TabFocus);
    button->setFixedSize(24, 22);
    bar.insertWidget(index, button);
}

} // namespace

ListingView::ListingView(Selection& selection)
    : area_(new ListingArea(selection)), find_bar_(new FindBar), path_(new QWidget), bar_(new QHBoxLayout),
      unfold_(make_icon_button("arrows-expand", "Unfold everything")) {
    QToolButton* wrap = make_icon_button("text-wrap", "Wrap long lines");
    QToolButton* find = make_icon_button("search", "Find (Ctrl+F)");
    unfold_->setCheckable(true);
    wrap->setCheckable(true);
    wrap->setChecked(true);
    path_->setFixedHeight(bar_height);

    bar_->setContentsMargins(metrics::padding, 0, metrics::gap, 0);
    bar_->setSpacing(2);
    bar_->addWidget(path_, 1);
    for (QToolButton* button : {unfold_, wrap, find}) {
        add_to_bar(*bar_, bar_->count(), button);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(bar_);
    layout->addWidget(find_bar_);
    layout->addWidget(area_, 1);
    setFocusProxy(area_);

    connect(unfold_, &QToolButton::toggled, area_,
            [this](bool all) { area_->reset_folds(all ? Outline::Detail::Everything : Outline::Detail::Folded); });
    connect(wrap, &QToolButton::toggled, area_, &ListingArea::set_wrapping);
    connect(find, &QToolButton::clicked, this, &ListingView::show_search);
    connect(find_bar_, &FindBar::needle_changed, this, [this] { area_->search(find_bar_->needle()); });
    connect(find_bar_, &FindBar::stepped, area_, &ListingArea::step_match);
    connect(find_bar_, &FindBar::closed, area_, qOverload<>(&QWidget::setFocus));
    connect(area_, &ListingArea::moved, this, [this] {
        find_bar_->set_matches(area_->page().current_match + 1, static_cast<int>(area_->page().matches.size()));
        update(path_->geometry());
    });
}

void ListingView::set_listing(std::shared_ptr<const Listing> listing) {
    area_->set_listing(std::move(listing));
}

void ListingView::set_caption(const QString& caption) {
    caption_ = caption;
    path_->setToolTip(plain_tooltip(caption));
    update();
}

void ListingView::add_button(QAction* action) {
    QToolButton* button = make_icon_button({}, action->toolTip());
    button->setDefaultAction(action);
    add_to_bar(*bar_, bar_->count() - 2, button);
}

void ListingView::replace_unfold_button(QWidget* control) {
    bar_->insertWidget(1, control);
    unfold_->hide();
}

void ListingView::show_search() {
    const TextRange marked = area_->page().marked;
    find_bar_->open(!marked.empty() && marked.begin.line == marked.end.line ? area_->text_to_copy() : QString());
}

void ListingView::find_next(bool backwards) {
    if (find_bar_->needle().isEmpty()) {
        show_search();
    } else {
        area_->step_match(!backwards);
    }
}

const Listing& ListingView::listing() const {
    return area_->page().outline.listing();
}

QString ListingView::path() const {
    const ListingPage& page = area_->page();
    const bool at_cursor = page.cursor >= 0 && area_->line_rect(page.cursor).intersects(area_->viewport()->rect());
    const int line = at_cursor ? page.cursor : area_->top_line();
    QStringList steps;
    for (const std::string& step : line < 0 ? std::vector<std::string>() : page.outline.path_to(line)) {
        steps << QString::fromStdString(step);
    }
    // The inner steps say the most, so the outer ones make room.
    const QString separator = "  ›  ";
    QString path = steps.join(separator);
    while (steps.size() > 1 && QFontMetrics(ui_font(11)).horizontalAdvance(path) > path_->width() - metrics::gap) {
        steps.removeFirst();
        path = "…" + separator + steps.join(separator);
    }
    return steps.isEmpty() ? format_count(page.outline.size(), "line") : path;
}

void ListingView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().pane);
    painter.fillRect(0, bar_height - 1, width(), 1, theme().line);
    painter.setFont(ui_font(11));
    if (!caption_.isEmpty()) {
        return paint_run_caption(painter, path_->geometry(), caption_, area_->values_out_of_sight());
    }
    painter.setPen(theme().faint);
    painter.drawText(path_->geometry(), Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(path(), Qt::ElideLeft, path_->width() - metrics::gap));
}

} // namespace lw
