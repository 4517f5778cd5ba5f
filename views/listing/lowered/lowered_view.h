#pragma once

#include "engine/analysis/listing/symbol_note.h"
#include "views/listing/listing_view.h"
#include "views/listing/outline.h"
#include "views/listing/text_range.h"

#include <QPointer>
#include <QTimer>

class QButtonGroup;

namespace lw {

class PassStrip;
class SymbolCard;

/// The lowered code, with a choice of detail, the slider of passes, and a card for the symbol that is pointed at.
class LoweredView : public ListingView {
    Q_OBJECT

public:
    explicit LoweredView(Selection& selection);
    ~LoweredView() override;

    PassStrip& passes() const { return *passes_; }
    void set_detail(Outline::Detail detail);
    /// The answer to `note_wanted`. It is dropped if the pointer has moved on.
    void show_note(TokenPlace symbol, SymbolNote note);
    /// Null unless one is on show.
    SymbolCard* card() const;

signals:
    void note_wanted(lw::TokenPlace symbol);

protected:
    void hideEvent(QHideEvent* event) override;

private:
    void add_detail_buttons();
    void follow_pointer(bool at_once);
    void settle();
    void hide_card();

    Selection& selection_;
    QButtonGroup* details_;
    PassStrip* passes_;
    /// It is a child of the window, as it may be wider than this.
    QPointer<SymbolCard> card_;
    TokenPlace explained_;
    /// Runs out when the pointer has come to rest.
    QTimer rest_;
};

} // namespace lw
