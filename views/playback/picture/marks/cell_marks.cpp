#include "views/playback/picture/marks/cell_marks.h"

#include "views/common/style/theme.h"
#include "views/playback/picture/marks/colours.h"

#include <algorithm>
#include <cmath>

namespace lw::board {
namespace {

using Look = CellMark::Look;

constexpr int smallest_type = 8;

int characters_in(double side, int pixels) {
    return int((side - 3) / (0.6 * pixels));
}

/// The largest type in which that many characters fit a cell, or 0.
int type_for(double side, int characters) {
    for (int pixels = std::clamp(int(side / (characters <= 2 ? 2.4 : 3)), 11, 16); pixels >= smallest_type; --pixels) {
        if (characters_in(side, pixels) >= characters && pixels + 3 <= side) {
            return pixels;
        }
    }
    return 0;
}

/// How many characters its values would like, and how many they need.
std::pair<int, int> characters_of(const GridFacts& grid) {
    if (grid.lowest > grid.highest) {
        return {3, 3};
    }
    const int whole =
        int(std::max(QString::number(grid.lowest, 'f', 0).size(), QString::number(grid.highest, 'f', 0).size()));
    if (grid.has_fractions) {
        return {4, whole <= 3 && grid.lowest >= 0 ? 3 : 4};
    }
    return {whole <= 5 ? whole : 4, std::min(whole, 4)};
}

CellMark filled_with(const QColor& fill) {
    return {.look = Look::Filled, .fill = fill, .ink = ink_on(fill)};
}

} // namespace

CellMark plain_mark(Look look, const QColor& hue) {
    const Theme& t = theme();
    switch (look) {
    case Look::NotYet:
        return {.look = look, .edge = t.line, .ink = t.edge};
    case Look::Allocated:
        return {.look = look, .fill = t.tint(hue, 0.07), .edge = t.tint(hue, 0.6), .ink = t.edge};
    case Look::Filled:
        return {.look = look, .fill = t.tint(hue, t.kind == ThemeKind::Dark ? 0.32 : 0.28), .ink = t.text};
    case Look::Spent:
        return {.look = look, .fill = t.tint(hue, 0.08), .edge = t.tint(hue, 0.85), .ink = t.faint};
    case Look::Freed:
        return {.look = look, .edge = t.tint(t.edge, 0.8), .ink = t.faint};
    case Look::Guarded:
        return {.look = look, .edge = t.line, .ink = t.muted};
    case Look::Storing:
        return {.look = look, .fill = hue, .ink = ink_on(hue)};
    }
    return {};
}

void mark_as_read(CellMark& mark, const QColor& hue, const QColor& outline) {
    mark.look = Look::Filled;
    mark.fill = theme().tint(hue, theme().kind == ThemeKind::Dark ? 0.45 : 0.5);
    mark.ink = ink_on(mark.fill);
    mark.read = outline;
}

QColor shade_of(const CellMark& mark, const QColor& hue) {
    const Theme& t = theme();
    if (mark.flag == CellMark::Flag::LostUpdate) {
        return t.bad;
    }
    switch (mark.look) {
    case Look::Filled:
    case Look::Storing:
        return mark.fill;
    case Look::Spent:
        return t.tint(hue, 0.16);
    case Look::Freed:
        return t.tint(t.edge, 0.36);
    case Look::Guarded:
        return t.tint(t.edge, 0.8);
    default:
        return t.tint(t.edge, 0.1);
    }
}

QColor reuse_colour(CellMark::Flag flag) {
    const Theme& t = theme();
    return flag == CellMark::Flag::Miss         ? t.tint(t.bad, 0.5)
           : flag == CellMark::Flag::FirstTouch ? t.tint(t.warn, 0.3)
                                                : t.tint(t.good, 0.2);
}

CellMarker::CellMarker(const Sight& sight, GridId grid)
    : sight_(sight), grid_(grid), facts_(sight.facts[grid]), hue_(sight.colours[grid.index]),
      side_(sight.panel(grid).pitch - sight.panel(grid).gap) {
    const auto [wanted, needed] = characters_of(facts_);
    face_.pixels = type_for(side_, wanted) > smallest_type ? type_for(side_, wanted) : type_for(side_, needed);
    // Large cells have room for more digits.
    characters_ = face_.pixels == 0 ? 0 : std::max(needed, characters_in(side_ - (side_ > 34 ? 4 : 0), face_.pixels));
}

CellMark CellMarker::mark(CellId cell, const QRectF& box) const {
    const CellState state = sight_.replay.state_of(cell, sight_.tick);
    CellMark mark = mark_of(cell, state, true);
    mark.cell = cell;
    mark.box = box;
    add_activity(mark, state);
    return mark;
}

CellMark CellMarker::mark_held(CellId cell, EventId store, const QRectF& box) const {
    CellState state = sight_.replay.state_of(cell, sight_.tick);
    state.latest = store;
    state.kind = state.kind == CellState::Kind::Live ? state.kind : CellState::Kind::Spent;
    CellMark mark = mark_of(cell, state, true);
    mark.cell = cell;
    mark.box = box;
    add_activity(mark, state);
    mark.times = 0;
    mark.tail = Trace::Tail::None;
    return mark;
}

QColor CellMarker::shade(CellId cell) const {
    return shade_of(mark_of(cell, sight_.replay.state_of(cell, sight_.tick), false), hue_);
}

void CellMarker::write(CellMark& mark, const QString& text) const {
    // One size for the usual lengths, so that neighbours look alike.
    const int pixels = type_for(side_, std::max(int(text.size()), side_ >= 22 ? 3 : 2));
    mark.face = {pixels, true};
    mark.text = pixels > 0 ? text : QString();
}

int CellMarker::times_computed(CellId cell, const CellState& state) const {
    if (state.repeats == 0 || state.repeats + 1 == state.stores) {
        return state.repeats + 1;
    }
    // Several stages store it, and one of them was repeated most.
    constexpr size_t most_searched = 256;
    int most = sight_.trace[state.latest].repeats;
    const std::span<const EventId> stores = sight_.replay.stores_of(cell);
    for (const EventId store : stores.first(std::min(stores.size(), most_searched))) {
        most = sight_.trace[store].tick <= sight_.tick ? std::max<int>(most, sight_.trace[store].repeats) : most;
    }
    return std::max(most, 1) + 1;
}

CellMark CellMarker::mark_of(CellId cell, const CellState& state, bool with_text) const {
    const Overlay overlay = sight_.state.overlay;
    const bool is_stored = state.latest && sight_.trace[state.latest].tail != Trace::Tail::Guarded;
    if (state.latest && !is_stored) {
        CellMark mark = plain_mark(Look::Guarded, hue_);
        mark.tail = Trace::Tail::Guarded;
        return mark;
    }
    if (overlay == Overlay::Reuse && sight_.reuse) {
        return by_reuse(cell, state);
    }
    if (overlay == Overlay::State || overlay == Overlay::Reuse || state.kind == CellState::Kind::Given) {
        return by_state(cell, state, with_text);
    }
    if (overlay == Overlay::Order) {
        return by_order(cell, state, with_text);
    }
    if (!is_stored) {
        return plain_mark(Look::NotYet, hue_);
    }
    const int32_t thread = sight_.trace[state.latest].thread;
    const int times = times_computed(cell, state);
    CellMark mark = filled_with(overlay == Overlay::Thread ? theme().tint(sight_.colour_of_thread(thread), 0.45)
                                                           : times_colour(times));
    if (with_text) {
        write(mark, overlay == Overlay::Thread ? sight_.name_of_thread(thread) : QString("%1×").arg(times));
        mark.face.bold = overlay == Overlay::Recomputation && times > 1;
    }
    return mark;
}

CellMark CellMarker::by_state(CellId cell, const CellState& state, bool with_text) const {
    const Theme& t = theme();
    const Trace::Grid& grid = sight_.trace[grid_];
    using Kind = CellState::Kind;
    if (state.kind != Kind::Given && !state.latest) {
        const bool is_ours =
            state.kind == Kind::Allocated && grid.kind == BufferKind::Internal && facts_.slot_count == 0;
        return plain_mark(is_ours ? Look::Allocated : Look::NotYet, hue_);
    }
    const bool is_held = state.kind == Kind::Given || state.kind == Kind::Live || state.kind == Kind::Spent;
    CellMark mark = plain_mark(!is_held ? Look::Freed : state.kind == Kind::Spent ? Look::Spent : Look::Filled, hue_);
    if (state.latest) {
        mark.tail = sight_.trace[state.latest].tail;
        mark.times = state.repeats > 0 ? times_computed(cell, state) : 0;
        const auto lost = sight_.facts.lost_updates.find(cell);
        if (lost != sight_.facts.lost_updates.end() && lost->second.front() <= state.latest) {
            mark.flag = CellMark::Flag::LostUpdate;
        }
    }
    const size_t index = cell.index - grid.first.index;
    if (!is_held || (!state.latest && index >= grid.given.size())) {
        return mark;
    }
    const Scalar value{grid.type, state.latest ? sight_.trace[state.latest].value : grid.given[index]};
    // A small cell has room for a tail's sign or for a value.
    if (with_text && characters_ > 0 && (mark.tail == Trace::Tail::None || side_ >= 17)) {
        mark.text = short_value(value, characters_);
        mark.face = face_;
    }
    // As in a picture, a higher value is lighter.
    const double share = (value.to_double() - facts_.lowest) / (facts_.highest - facts_.lowest);
    const double height = std::isfinite(share) ? share : 0.5;
    const double strength = t.kind == ThemeKind::Dark ? height : 1 - height;
    if (state.kind == Kind::Given) {
        mark.fill = t.tint(hue_, 0.07 + (characters_ > 0 ? 0.2 : 0.4) * strength);
    } else if (mark.look == Look::Filled && characters_ == 0) {
        mark.fill = t.tint(hue_, 0.28 + 0.5 * strength);
    }
    return mark;
}

CellMark CellMarker::by_order(CellId cell, const CellState& state, bool with_text) const {
    const std::span<const EventId> stores = sight_.replay.stores_of(cell);
    const auto to_come =
        std::ranges::find_if(stores, [&](EventId id) { return sight_.trace[id].tail != Trace::Tail::Guarded; });
    if (to_come == stores.end()) {
        return plain_mark(Look::NotYet, hue_);
    }
    const Tick tick = sight_.trace[state.latest ? state.latest : *to_come].tick;
    const auto ordinal = std::ranges::lower_bound(facts_.ticks, tick) - facts_.ticks.begin();
    const double last = std::max(1.0, double(facts_.ticks.size()) - 1);
    CellMark mark = state.latest ? filled_with(order_colour(double(ordinal) / last)) : plain_mark(Look::NotYet, hue_);
    // It leaves room for the path.
    if (const int digits = int(QString::number(std::max<size_t>(facts_.ticks.size(), side_ >= 20 ? 100 : 1)).size());
        with_text && type_for(side_, digits) > 0) {
        mark.text = QString::number(ordinal + 1);
        mark.face = {type_for(side_, digits), true};
    }
    return mark;
}

CellMark CellMarker::by_reuse(CellId cell, const CellState& state) const {
    const ReuseFacts::Worst worst = sight_.reuse->until(cell, sight_.tick);
    if (worst.distance < 0 && !worst.first_touch) {
        return state.kind == CellState::Kind::Given ? filled_with(theme().raised) : plain_mark(Look::NotYet, hue_);
    }
    const CellMark::Flag flag = worst.distance >= sight_.state.cache.lines ? CellMark::Flag::Miss
                                : worst.first_touch                        ? CellMark::Flag::FirstTouch
                                                                           : CellMark::Flag::None;
    CellMark mark = filled_with(reuse_colour(flag));
    mark.flag = flag;
    if (side_ >= 2 * smallest_type) {
        write(mark, flag == CellMark::Flag::FirstTouch ? "new" : short_value({Type::index(), worst.distance}, 4));
        mark.face.bold = flag == CellMark::Flag::Miss;
    }
    return mark;
}

void CellMarker::add_activity(CellMark& mark, const CellState& state) const {
    const bool shows_state = sight_.state.overlay == Overlay::State;
    const auto outline_of = [&](int32_t thread) {
        return sight_.facts.block_of[thread] < 0 && sight_.is_one_of_many(thread) ? sight_.colour_of_thread(thread)
                                                                                  : theme().text;
    };
    if (state.latest && sight_.trace[state.latest].tick == sight_.tick && mark.look != Look::Guarded) {
        const int32_t thread = sight_.trace[state.latest].thread;
        mark.face.bold = true;
        if (shows_state) {
            mark.look = Look::Storing;
            mark.fill = sight_.is_one_of_many(thread) ? sight_.colour_of_thread(thread) : theme().text;
            mark.ink = ink_on(mark.fill);
            if (sight_.facts.block_of[thread] >= 0 && side_ >= 21) {
                mark.corner = sight_.name_of_thread(thread);
            }
        }
    } else if (const auto reader = sight_.being_read.find(mark.cell); reader != sight_.being_read.end()) {
        mark.face.bold = true;
        if (shows_state && mark.look != Look::Guarded && (state.latest || state.kind == CellState::Kind::Given)) {
            mark_as_read(mark, state.latest ? hue_ : theme().edge, outline_of(reader->second));
        } else if (shows_state || sight_.state.overlay == Overlay::Reuse) {
            mark.read = outline_of(reader->second);
        }
    } else if (sight_.earlier.contains(mark.cell)) {
        mark.face.bold = mark.look == Look::Filled;
    }
}

} // namespace lw::board
