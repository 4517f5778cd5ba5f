#include "views/listing/lowered/lowered_view.h"

#include "views/listing/listing_area.h"
#include "views/listing/lowered/pass_strip.h"
#include "views/listing/lowered/symbol_card.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QToolButton>

namespace lw {
namespace {

/// Long enough to cross from a symbol to its card.
constexpr std::chrono::milliseconds pointer_rest{300};

} // namespace

LoweredView::LoweredView(Selection& selection)
    : ListingView(selection), selection_(selection), details_(new QButtonGroup(this)), passes_(new PassStrip) {
    add_detail_buttons();
    layout()->addWidget(passes_);
    rest_.setSingleShot(true);
    connect(&passes_->button(), &QToolButton::toggled, &area(), &ListingArea::set_diff);
    connect(&rest_, &QTimer::timeout, this, &LoweredView::settle);
    connect(&area(), &ListingArea::pointed, this, &LoweredView::follow_pointer);
}

LoweredView::~LoweredView() {
    delete card_;
}

void LoweredView::add_detail_buttons() {
    constexpr std::pair<const char*, const char*> choices[] = {
        {"Folded", "Only the code that computes: checks, bounds, edges and tails are folded away"},
        {"Bounds", "Also the bounds of each region"},
        {"All", "Everything, checks, edges and tails too"}};
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->setSpacing(0);
    for (const auto& [text, tip] : choices) {
        auto* button = new QToolButton;
        button->setText(text);
        button->setToolTip(tip);
        button->setProperty("role", "segment");
        button->setCheckable(true);
        button->setFocusPolicy(Qt::TabFocus);
        button->setFixedHeight(22);
        details_->addButton(button, layout->count());
        layout->addWidget(button);
    }
    details_->button(0)->setChecked(true);
    connect(details_, &QButtonGroup::idClicked, this, [this](int id) { set_detail(static_cast<Outline::Detail>(id)); });
    replace_unfold_button(row);
}

void LoweredView::set_detail(Outline::Detail detail) {
    details_->button(static_cast<int>(detail))->setChecked(true);
    area().reset_folds(detail);
}

void LoweredView::follow_pointer(bool at_once) {
    if (at_once) {
        hide_card();
        rest_.stop();
        settle();
    } else {
        rest_.start(pointer_rest);
    }
}

void LoweredView::settle() {
    const TokenPlace symbol = area().page().pointed;
    if (card() && (card_->underMouse() || symbol == explained_)) {
        return;
    }
    hide_card();
    if (symbol) {
        emit note_wanted(symbol);
    }
}

void LoweredView::show_note(TokenPlace symbol, SymbolNote note) {
    if (symbol != area().page().pointed || !isVisible()) {
        return;
    }
    if (!card_) {
        card_ = new SymbolCard(selection_, window());
        connect(card_, &SymbolCard::left, this, [this] { follow_pointer(false); });
        // As chosen in this view, which so stays where it is, under the card.
        connect(card_, &SymbolCard::quote_chosen, this,
                [this](const Selected& words) { selection_.select(words, &area()); });
    }
    explained_ = symbol;
    const QRect words = area().token_rect(symbol);
    card_->show_by({area().viewport()->mapTo(window(), words.topLeft()), words.size()}, std::move(note));
}

SymbolCard* LoweredView::card() const {
    return card_ && card_->isVisible() ? card_.data() : nullptr;
}

void LoweredView::hide_card() {
    if (card_) {
        card_->hide();
    }
}

void LoweredView::hideEvent(QHideEvent*) {
    hide_card();
}

} // namespace lw
