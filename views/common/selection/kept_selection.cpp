#include "views/common/selection/kept_selection.h"

#include <algorithm>

namespace lw {

Selected translated_selection(const Selected& selected, const Roster& from, const Roster& to) {
    Selection moving;
    moving.set_roster(from);
    moving.select(selected);
    const Selected whole = moving.current();
    moving.set_roster(to);
    Selected moved = moving.current();
    moved.span =
        moved.func == whole.func && moved.stage == whole.stage && moved.place == whole.place ? whole.span : Span();
    return moved;
}

KeptSelection::KeptSelection(Selection& selection) : shared_(selection) {
    connect(&shared_, &Selection::changed, this, &KeptSelection::follow);
    connect(&shared_, &Selection::chosen, this, &KeptSelection::chosen);
}

void KeptSelection::renew() {
    own_.set_roster(shared_.roster());
    own_.select(shared_.current());
}

bool KeptSelection::involves(FuncId func) const {
    const FuncId selected = current().func;
    return selected && (selected == func || std::ranges::count(roster().funcs[selected].hosts, func) > 0);
}

void KeptSelection::select(const Selected& selected, const QObject* by) {
    shared_.select(translated_selection(selected, roster(), shared_.roster()), by);
}

void KeptSelection::follow() {
    if (!roster().funcs.empty()) {
        const Selected before = current();
        own_.select(translated_selection(shared_.current(), shared_.roster(), roster()));
        // Each edit brings a new roster, which changes nothing of a result that is kept.
        if (current() != before) {
            emit changed();
        }
    }
}

} // namespace lw
