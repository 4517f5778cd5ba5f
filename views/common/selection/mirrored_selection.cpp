#include "views/common/selection/mirrored_selection.h"

#include "views/common/selection/kept_selection.h"

#include <QScopedValueRollback>

#include <algorithm>

namespace lw {

MirroredSelection::MirroredSelection(Selection& shared) : shared_(shared) {
    connect(&shared_, &Selection::changed, this, &MirroredSelection::follow_shared);
    connect(&shared_, &Selection::chosen, this, [this](const QObject* by) {
        if (!is_passing_on_) {
            const QScopedValueRollback passing(is_passing_on_, true);
            emit own_.chosen(by);
        }
    });
    connect(&own_, &Selection::chosen, this, [this](const QObject* by) {
        if (!is_passing_on_) {
            const QScopedValueRollback passing(is_passing_on_, true);
            shared_.select(translated_selection(own_.current(), own_.roster(), shared_.roster()), by);
        }
    });
}

void MirroredSelection::set_roster(Roster roster) {
    const auto& known = shared_.roster().funcs;
    int spare = 0;
    for (const Roster::Func& func : known) {
        spare = std::max(spare, func.slot + 1);
    }
    for (FuncId id{0}; id.index < roster.funcs.size(); id.index++) {
        Roster::Func& func = roster.funcs[id];
        if (func.slot >= 0) {
            const auto same = std::ranges::find(known, func.name, &Roster::Func::name);
            func.slot = same != known.end() && same->slot >= 0 ? same->slot : spare++;
        }
    }
    own_.set_roster(std::move(roster));
    follow_shared();
}

void MirroredSelection::follow_shared() {
    if (!is_passing_on_) {
        QSignalBlocker unchosen(own_);
        own_.select(translated_selection(shared_.current(), shared_.roster(), own_.roster()));
        unchosen.unblock();
        emit own_.changed();
    }
}

} // namespace lw
