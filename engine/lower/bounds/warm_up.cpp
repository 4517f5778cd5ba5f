#include "engine/lower/bounds/warm_up.h"

#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/prove.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <ranges>

namespace lw {
namespace {

/// How much an expression grows in each turn, where that is a constant.
std::optional<int64_t> pace_of(const Lowering& cx, Expr e, VarId var) {
    Dependence moves(var);
    int64_t pace = 0;
    for (const auto& [atom, coefficient] : Linear(expand_sums(e)).terms) {
        if (!moves(atom)) {
            continue;
        }
        if (atom->op != Op::Var) {
            return {};
        }
        std::optional<int64_t> own = 1;
        if (atom->var() != var) {
            const auto promise = cx.promises.find(atom->var());
            own = promise != cx.promises.end() ? pace_of(cx, promise->second, var) : std::nullopt;
        }
        if (!own) {
            return {};
        }
        pace += *own * coefficient;
    }
    return pace;
}

class WarmUpPlanner {
public:
    WarmUpPlanner(Lowering& cx, PlaceId level, const LevelFlow& flow)
        : cx_(cx), ir_(cx.ir), level_(level), loop_(cx.place(level)), flow_(flow) {}

    std::optional<WarmUp> plan() {
        const auto is_async = [&](PlaceId production) { return static_cast<bool>(cx_.func_at(production).async_by); };
        if (std::ranges::any_of(std::views::keys(flow_.needed), is_async) || !choose_members()) {
            return {};
        }
        int64_t early_turns = 0;
        for (const auto& [production, window] : windows_) {
            early_turns = std::max(early_turns, (window.extent - 1) / window.pace);
        }
        const Expr now = ir_.var(loop_.var);
        const Expr start = select(less_equal(now, loop_.range.min), loop_.range.min - early_turns, now);
        Variable turn = ir_[loop_.var];
        turn.name += ".ahead";
        turn.range = {start, now};
        WarmUp plan{ir_.add(turn), {start, now - start + 1}};
        turns_behind_ = now - ir_.var(plan.turn);
        if (!size_rings()) {
            return {};
        }
        for (const auto& [production, window] : std::views::reverse(windows_)) {
            Slide& slide = cx_.place(production).slides.front();
            slide.window = ir_.index(window.kept);
            slide.warms_up = true;
            plan.members.push_back(member(production));
        }
        std::ranges::stable_partition(cx_.place(level_).children,
                                      [&](PlaceId child) { return windows_.contains(child); });
        return plan;
    }

private:
    struct Steady {
        size_t dimension = 0;
        int64_t pace = 0;
        int64_t extent = 0;
        int64_t kept = 0;
    };

    std::optional<Steady> steady_window(PlaceId production) const {
        const std::vector<Slide>& slides = cx_.place(production).slides;
        if (slides.size() != 1 || slides[0].loop != level_ || slides[0].has_tails || !stands_alone(production) ||
            !keeps_storage_inside(production, production)) {
            return {};
        }
        const Interval& needed = flow_.needed.at(production)[slides[0].dimension];
        const int64_t pace = pace_of(cx_, needed.max, loop_.var).value_or(0);
        const auto extent = as_int(slides[0].window);
        if (pace <= 0 || !extent) {
            return {};
        }
        return Steady{static_cast<size_t>(slides[0].dimension), pace, *extent, pace};
    }

    /// Whether it can be moved into the early turns by itself, and runs there as it is.
    bool stands_alone(PlaceId production) const {
        const Place& place = cx_.place(production);
        const Func& func = cx_.func_at(production);
        return place.parent == level_ && cx_.place(place.children.front()).kind != PlaceKind::Production &&
               !func.memoized_by && func.bounds.empty();
    }

    /// What is stored further out would slide or fold without knowing of the early turns.
    bool keeps_storage_inside(PlaceId place, PlaceId production) const {
        return std::ranges::all_of(cx_.place(place).children, [&](PlaceId child) {
            const PlaceId storage = cx_.place(child).level ? cx_.place(child).storage : PlaceId();
            return (!storage || cx_.is_inside(storage, production)) && keeps_storage_inside(child, production);
        });
    }

    /// A member can run early only if all that it reads at this level does. Says whether one member reads another.
    bool choose_members() {
        std::map<PlaceId, std::vector<PlaceId>> producers;
        for (const auto& [production, reads] : flow_.reads) {
            for (const LevelFlow::Read& read : reads) {
                producers[read.reader].push_back(production);
            }
        }
        bool is_chain = false;
        for (const auto& [production, box] : std::views::reverse(flow_.needed)) {
            const auto is_member = [&](PlaceId producer) { return windows_.contains(producer); };
            const auto window = steady_window(production);
            if (window && std::ranges::all_of(producers[production], is_member)) {
                windows_[production] = *window;
                is_chain |= !producers[production].empty();
            }
        }
        return is_chain;
    }

    /// The last coordinate that a member has computed after a turn.
    Expr front_of(PlaceId production) const {
        const Steady& window = windows_.at(production);
        return expand_sums(flow_.needed.at(production)[window.dimension].max - turns_behind_ * window.pace);
    }

    Box region_up_to(PlaceId production, Expr front) const {
        const Steady& window = windows_.at(production);
        Box region = flow_.needed.at(production);
        region[window.dimension] = {front - (window.pace - 1), front};
        return region;
    }

    /// Proves that each read is of something that is there, and finds how far behind the front it can be.
    bool size_rings() {
        const auto allow = [&](PlaceId producer, const Box& box, Expr front) {
            Steady& window = windows_.at(producer);
            const auto reach = constant_high(front - box[window.dimension].min + 1);
            window.kept = std::max(window.kept, reach.value_or(0));
            return reach && proves_at_most(box[window.dimension].max, front);
        };
        for (const auto& [production, window] : windows_) {
            for (const auto& [producer, box] :
                 flow_.reads_of(production, region_up_to(production, front_of(production)))) {
                if (!allow(producer, box, front_of(producer))) {
                    return false;
                }
            }
            for (const LevelFlow::Read& read : flow_.reads.at(production)) {
                if (!windows_.contains(read.reader) &&
                    !allow(production, read.box, flow_.needed.at(production)[window.dimension].max)) {
                    return false;
                }
            }
        }
        return true;
    }

    WarmUp::Member member(PlaceId production) {
        const Steady& window = windows_.at(production);
        const Place& place = cx_.place(production);
        const OriginScope scope(ir_, place.origin);
        const Expr first_turn = loop_.range.min;
        const Expr needed_from = flow_.needed.at(production)[window.dimension].min;
        const Expr beginning = expand_sums(IntervalFinder({{loop_.var, {first_turn, first_turn}}})(needed_from).min);
        const Expr front = front_of(production);
        const int64_t offset = Linear(front).constant;
        WarmUp::Member member{production, less_equal(beginning - offset, front - offset)};

        const Expr promised = max(front, beginning);
        const std::string name =
            fmt::format("{}.{}{}", cx_.func_at(production).name, cx_.dimension_name(place.func, window.dimension),
                        window.pace > 1 ? ".max" : "");
        const VarId var =
            ir_.add({name, Type::index(), VarRole::Bound, place.origin, promised, {}, place.func, place.stage});
        cx_.promises[var] = front;
        member.lets.push_back(ir_.add(cx_.site(production), Let{var, promised}));
        member.region = region_up_to(production, ir_.var(var));
        if (window.pace > 1) {
            member.region[window.dimension].min = max(member.region[window.dimension].min, beginning);
        }
        return member;
    }

    Lowering& cx_;
    Ir& ir_;
    PlaceId level_;
    const Place& loop_;
    const LevelFlow& flow_;
    std::map<PlaceId, Steady> windows_;
    Expr turns_behind_;
};

} // namespace

std::optional<WarmUp> plan_warm_up(Lowering& cx, PlaceId level, const LevelFlow& flow) {
    return cx.place(level).kind == PlaceKind::Loop ? WarmUpPlanner(cx, level, flow).plan() : std::nullopt;
}

} // namespace lw
