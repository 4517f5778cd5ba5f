#include "engine/lower/bounds/slide.h"

#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/prove.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/bodies/conditions.h"
#include "engine/lower/nests/tails.h"

#include <algorithm>

namespace lw {
namespace {

/// Whether tails may store new values below or above the region that is asked for.
struct Spill {
    bool down = false;
    bool up = false;
    /// Also true of a blend, which stores only what was there.
    bool touches_outside = false;
};

bool never_falls(Trend trend) {
    return trend == Trend::Constant || trend == Trend::Rising;
}

class Slider {
public:
    Slider(Lowering& cx, PlaceId production, const Box& needed, const std::vector<Guard>& guards)
        : cx_(cx), id_(production), production_(cx.place(production)), func_(cx.func_at(production)), needed_(needed),
          guards_(guards), window_{needed} {
        const PlaceId store_level = cx.place(production_.storage).parent;
        for (PlaceId at = production_.level; at != store_level; at = cx.place(at).parent) {
            if (cx.place(at).kind == PlaceKind::Loop) {
                loops_.push_back(at);
            }
        }
    }

    Window run() {
        // A loop that does not move the region can take any dimension, so those loops choose last.
        for (const bool moves : {true, false}) {
            for (size_t loop = 0; loop < loops_.size(); loop++) {
                const std::vector<size_t> dimensions = dimensions_moved_by(var_of(loop));
                if (dimensions.empty() != moves && as_int(cx_.place(loops_[loop]).range.extent) != 1) {
                    try_loop(loop, dimensions);
                }
            }
        }
        return window_;
    }

private:
    VarId var_of(size_t loop) const { return cx_.place(loops_[loop]).var; }
    bool is_slid(size_t dimension) const { return window_.fresh[dimension] != needed_[dimension]; }

    std::vector<size_t> dimensions_moved_by(VarId var) const {
        Dependence moves(var);
        std::vector<size_t> dimensions;
        for (size_t d = 0; d < needed_.size(); d++) {
            if (moves(needed_[d].min) || moves(needed_[d].max)) {
                dimensions.push_back(d);
            }
        }
        return dimensions;
    }

    bool is_pure(size_t dimension) const {
        return std::ranges::all_of(func_.stages, [&](StageId stage) {
            return is_bare(cx_.pipeline.stages[stage].args[dimension], func_.args[dimension]);
        });
    }

    std::optional<size_t> spare_dimension() const {
        for (size_t d = needed_.size(); d-- > 0;) {
            if (!is_slid(d) && is_pure(d)) {
                return d;
            }
        }
        return {};
    }

    void try_loop(size_t loop, const std::vector<size_t>& dimensions) {
        const auto dimension = dimensions.empty() ? spare_dimension() : dimensions.front();
        if (!dimension || (dimensions.size() == 1 && is_slid(*dimension))) {
            return;
        }
        std::string reason = dimensions.size() > 1 ? "its region moves in more than one dimension" : obstacle(loop);
        if (reason.empty()) {
            reason = try_dimension(loop, *dimension);
        }
        if (!reason.empty()) {
            cx_.decline(production_.func, func_.store.directive,
                        fmt::format("'{}' does not slide along '{}': {}", func_.name,
                                    cx_.ir[cx_.place(loops_[loop]).name].name, reason),
                        Declined::Kind::Slide, loops_[loop]);
        }
    }

    bool overreaches(PlaceId production) const {
        const Place& place = cx_.place(production);
        for (size_t d = 0; d < place.region.size(); d++) {
            if (!spilling_splits(cx_.pipeline, place.func, d, as_int(place.region[d].extent)).empty()) {
                return true;
            }
        }
        return std::ranges::any_of(cx_.func_at(production).bounds,
                                   [](const Func::FixedBound& bound) { return !bound.range.min && !bound.remainder; });
    }

    /// A Production around this one that computes more than it is asked for. Producers further out know nothing of
    /// that, so if they are made anew in each turn of the loop, what this one makes of them there is wrong.
    PlaceId overreaching_consumer(size_t loop) const {
        for (PlaceId at = production_.level; at != loops_[loop]; at = cx_.place(at).parent) {
            if (cx_.place(at).kind == PlaceKind::Production && overreaches(at) && reads_between(loops_[loop], at)) {
                return at;
            }
        }
        return {};
    }

    /// Whether something inside a Production reads what is computed outside it, but inside a loop.
    bool reads_between(PlaceId loop, PlaceId production) const {
        const auto is_between = [&](const auto& source) {
            return cx_.is_inside(source.second, loop) && !cx_.is_inside(source.second, production);
        };
        return std::ranges::any_of(cx_.sources, [&](const auto& reader) {
            return cx_.is_inside(reader.first, production) && std::ranges::any_of(reader.second, is_between);
        });
    }

    /// Why the turn before might not have computed what it needed, if it might not.
    std::string obstacle(size_t loop) const {
        const VarId var = var_of(loop);
        Dependence moves(var);
        for (const PlaceId inner : std::span(loops_).first(loop)) {
            if (moves(cx_.place(inner).range.min) || moves(cx_.place(inner).range.extent)) {
                return fmt::format("the range of the loop '{}' inside it changes from turn to turn",
                                   cx_.ir[cx_.place(inner).name].name);
            }
        }
        for (size_t inner = 0; inner < loop; inner++) {
            // Each turn of that loop would leave half-updated points among those that the others have finished.
            for (const size_t dimension : dimensions_moved_by(var_of(inner))) {
                if (!is_pure(dimension)) {
                    return fmt::format("an update reaches across '{}', in which the loop '{}' inside it moves",
                                       cx_.dimension_name(production_.func, dimension),
                                       cx_.ir[cx_.place(loops_[inner]).name].name);
                }
            }
        }
        if (const PlaceId consumer = overreaching_consumer(loop)) {
            return fmt::format("it would keep what is computed only for a tail of '{}', which may be wrong",
                               cx_.func_at(consumer).name);
        }
        for (const Guard& guard : guards_) {
            if (!cx_.is_inside(guard.level, loops_[loop]) || !moves(guard.condition)) {
                continue;
            }
            if (const Expr excess = excess_of(guard.condition);
                !excess || !never_falls(trend(expand_sums(excess), var))) {
                return "a guard may skip a turn in the middle";
            }
        }
        const auto is_rival = [&](PlaceId writer) {
            return writer != id_ && cx_.is_inside(writer, loops_[loop]) && !cx_.are_exclusive(writer, id_);
        };
        if (std::ranges::any_of(cx_.writers.at(production_.storage), is_rival)) {
            return "it is computed in more than one place inside that loop";
        }
        return {};
    }

    Spill spill_of(size_t dimension, bool slides) const {
        const Interval& needed = needed_[dimension];
        const auto extent =
            slides || !is_pure(dimension) ? std::nullopt : as_int(expand_sums(needed.max - needed.min + 1));
        Spill spill;
        for (const LoopOrder::Step* step : spilling_splits(cx_.pipeline, production_.func, dimension, extent)) {
            // In a window, PredicateLoads masks the stores too.
            const Tail tail = std::get<Split>(step->action).tail;
            spill.up |= tail == Tail::RoundUp;
            spill.down |= tail == Tail::ShiftInwards;
            spill.touches_outside |= tail != Tail::PredicateLoads;
        }
        return spill;
    }

    /// A tail stores wrong values if it reads what was not computed, or if it resets a point that was updated.
    bool tails_can_be_wrong() const {
        const auto reads_funcs = [&](StageId variant) { return !cx_.bodies.at(variant).reads.empty(); };
        return func_.stages.size() > 1 ||
               std::ranges::any_of(variants_of(cx_.pipeline, func_.stages.front()), reads_funcs);
    }

    /// Whether a tail could spoil what another turn of an inner loop has left for the next turn of this one.
    bool tails_cross_inner_turns(size_t loop, size_t dimension) const {
        for (size_t inner = 0; inner < loop && tails_can_be_wrong(); inner++) {
            for (const size_t d : dimensions_moved_by(var_of(inner))) {
                const Spill spill = spill_of(d, d == dimension || is_slid(d));
                if (spill.down || spill.up) {
                    return true;
                }
            }
        }
        return false;
    }

    /// Slides, or says why not.
    std::string try_dimension(size_t loop, size_t dimension) {
        const Place& place = cx_.place(loops_[loop]);
        const auto [low, high] = needed_[dimension];
        const std::string& name = cx_.dimension_name(production_.func, dimension);
        if (!is_pure(dimension)) {
            return fmt::format("an update reaches across '{}'", name);
        }
        const bool upward = never_falls(trend(low, place.var));
        if (const Trend top = trend(high, place.var); !upward && top != Trend::Falling && top != Trend::Constant) {
            return fmt::format("its region does not move steadily one way in '{}'", name);
        }
        const Expr turn = cx_.ir.var(place.var);
        const Interval before = IntervalFinder({{place.var, {turn - 1, turn - 1}}})(needed_[dimension]);
        if (upward ? proves_at_most(before.max, low, 1) : proves_at_most(high, before.min, 1)) {
            return "one turn needs nothing that the turn before computed";
        }
        const Spill spill = spill_of(dimension, true);
        const bool reaches_back = upward ? spill.down : spill.up;
        if ((reaches_back && func_.stages.size() > 1) || tails_cross_inner_turns(loop, dimension)) {
            return "its tails would overwrite values that are still needed; TailStrategy::GuardWithIf would not";
        }
        window_.recomputes |= reaches_back;
        const Expr is_first = less_equal(turn, place.range.min);
        if (upward) {
            window_.fresh[dimension].min = select(is_first, low, max(low, before.max + 1));
        } else {
            window_.fresh[dimension].max = select(is_first, high, min(high, before.min - 1));
        }
        production_.slides.push_back(
            {loops_[loop], static_cast<int>(dimension), expand_sums(high - low + 1), spill.touches_outside});
        return {};
    }

    Lowering& cx_;
    PlaceId id_;
    Place& production_;
    const Func& func_;
    const Box& needed_;
    const std::vector<Guard>& guards_;
    /// Between the storage and the production, innermost first.
    std::vector<PlaceId> loops_;
    Window window_;
};

} // namespace

Window slide(Lowering& cx, PlaceId production, const Box& needed, const std::vector<Guard>& guards) {
    return Slider(cx, production, needed, guards).run();
}

} // namespace lw
