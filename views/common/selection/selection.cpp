#include "views/common/selection/selection.h"

namespace lw {
namespace {

template <typename Key, typename Record>
bool is_in(const Table<Key, Record>& table, Key id) {
    return id && id.index < table.size();
}

/// The record of `to` that has the name of `from[id]` and passes `fits`.
template <typename Key, typename Record, typename Predicate>
Key namesake(Key id, const Table<Key, Record>& from, const Table<Key, Record>& to, Predicate fits) {
    if (!is_in(from, id)) {
        return {};
    }
    const auto matches = [&](Key other) { return to[other].name == from[id].name && fits(to[other]); };
    // Several records can share a name, and then an unchanged id is the best guess.
    if (is_in(to, id) && matches(id)) {
        return id;
    }
    for (Key other{0}; other.index < to.size(); other.index++) {
        if (matches(other)) {
            return other;
        }
    }
    return {};
}

} // namespace

void Selection::select(Selected selected, const QObject* by) {
    if (!selected.stage && is_in(roster_.places, selected.place)) {
        selected.stage = roster_.places[selected.place].stage;
    }
    if (!selected.func) {
        selected.func = roster_.func_of(selected.stage);
    }
    if (selected != current_) {
        current_ = selected;
        emit changed();
    }
    emit chosen(by);
}

bool Selection::covers(StageId stage) const {
    return current_ && (current_.stage ? current_.stage == stage : current_.func == roster_.func_of(stage));
}

void Selection::set_roster(Roster roster) {
    Selected moved;
    moved.func = namesake(current_.func, roster_.funcs, roster.funcs, [](const Roster::Func&) { return true; });
    moved.stage = namesake(current_.stage, roster_.stages, roster.stages,
                           [&](const Roster::Stage& stage) { return stage.func == moved.func; });
    moved.place = namesake(current_.place, roster_.places, roster.places,
                           [&](const Roster::Place& place) { return moved.stage && place.stage == moved.stage; });
    roster_ = std::move(roster);
    current_ = moved;
    emit changed();
}

} // namespace lw
