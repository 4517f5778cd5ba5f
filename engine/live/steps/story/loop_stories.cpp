// The directives that shape the loops of one stage.

#include "engine/analysis/figures.h"
#include "engine/live/steps/story/telling.h"

#include <ranges>
#include <set>

namespace lw::walk {
namespace {

template <typename Action>
std::vector<Action> actions_in(const Telling& telling) {
    std::vector<Action> actions;
    for (const Directive& directive : telling.directives) {
        if (const auto* action = std::get_if<Action>(&directive.action)) {
            actions.push_back(*action);
        }
    }
    return actions;
}

/// With their tails resolved and their factors folded. Those of `Var::outermost()` split nothing.
std::vector<Split> splits_in(const Telling& telling) {
    std::vector<Split> splits;
    const Pipeline& pipeline = telling.after.pipeline;
    for (const LoopOrder::Step& step : pipeline.stages[telling.stage()].order.steps) {
        const auto* split = std::get_if<Split>(&step.action);
        if (split && pipeline.directives[step.directive].origin == telling.call.origin &&
            split->old.var != pipeline.outermost) {
            splits.push_back(*split);
        }
    }
    return splits;
}

LoopRange range_after(const Telling& telling, VarRef loop) {
    return telling.after.range_of(telling.stage(), loop.var);
}

/// With its plus sign. Empty for 0.
std::string start_of(const LoopRange& range, const std::string& name) {
    return range.min == 0 ? "" : (range.min ? signed_text(*range.min) : name + ".min") + " + ";
}

/// A loop of the step before, in numbers where they never vary and else in names.
struct OldLoop {
    OldLoop(const Telling& telling, VarRef var)
        : name(telling.after.name(var.var)), range(telling.before.range_of(telling.stage_before(), var.var)),
          start(start_of(range, name)), extent(range.extent ? std::to_string(*range.extent) : name + ".extent") {}

    std::string end() const {
        return range.min && range.extent ? signed_text(*range.min + *range.extent) : start + extent;
    }

    std::string name;
    LoopRange range;
    std::string start;
    std::string extent;
};

/// In arithmetic, a new loop that keeps the name of the old one is told from it as the lowered code does.
std::string new_name(const Telling& telling, VarRef made, std::initializer_list<VarRef> olds, std::string_view role) {
    const std::string& name = telling.after.name(made.var);
    return std::ranges::count(olds, made.var, &VarRef::var) > 0 ? fmt::format("{}.{}", name, role) : name;
}

std::string counting(const Telling& telling, const std::string& name, VarRef loop) {
    const LoopRange range = range_after(telling, loop);
    return range.extent ? fmt::format("{} = {}", name, span_text(0, *range.extent - 1)) : "";
}

/// How many points the last piece has beyond the end. Nothing if that is not always the same.
std::optional<int64_t> excess_of(const Telling& telling, const Split& split) {
    if (as_int(split.factor) == 1) {
        return 0;
    }
    const std::optional<int32_t> extent = OldLoop(telling, split.old).range.extent;
    const std::optional<int32_t> factor = range_after(telling, split.inner).extent;
    return extent && factor ? std::optional((*factor - *extent % *factor) % *factor) : std::nullopt;
}

void show_split(Telling& telling, const Split& split) {
    const OldLoop old(telling, split.old);
    const std::string outer = new_name(telling, split.outer, {split.old}, "outer");
    const std::string inner = new_name(telling, split.inner, {split.old}, "inner");
    const std::string factor = operand_text(split.factor);
    const bool has_tail = excess_of(telling, split) != 0;
    const bool shifts = split.tail == Tail::ShiftInwards || split.tail == Tail::ShiftInwardsAndBlend;
    std::string base = fmt::format("{}·{}", factor, outer);
    if (has_tail && shifts) {
        base = fmt::format("min({}, {} − {})", base, old.extent, factor);
    }
    std::vector<std::string> ranges{counting(telling, outer, split.outer), counting(telling, inner, split.inner)};
    std::erase(ranges, "");
    telling.show(fmt::format("{} = {}{} + {}", old.name, old.start, base, inner), list_text(ranges));
    if (!has_tail || split.tail == Tail::ShiftInwards || split.tail == Tail::RoundUp) {
        return;
    }
    if (split.tail == Tail::ShiftInwardsAndBlend) {
        telling.show(fmt::format("if ({} ≥ {}{}·{})", old.name, old.start, factor, outer), "else the old value stays");
        return;
    }
    telling.show(fmt::format("if ({} < {})", old.name, old.end()),
                 split.tail == Tail::RoundUpAndBlend   ? "else the old value stays"
                 : split.tail == Tail::PredicateLoads  ? "guards only the loads"
                 : split.tail == Tail::PredicateStores ? "guards only the store"
                                                       : "the guard");
}

std::string fate_of_tail(const Telling& telling, const Split& split, std::optional<int64_t> excess) {
    const std::string points = excess ? count_text(*excess, "point") : "some points";
    const std::optional<int32_t> extent = OldLoop(telling, split.old).range.extent;
    switch (split.tail) {
    case Tail::ShiftInwards:
        if (extent && extent < as_int(split.factor)) {
            return fmt::format("the only piece is moved back, and begins {} early", points);
        }
        return fmt::format("the last piece is moved back to fit, and computes {} again", points);
    case Tail::ShiftInwardsAndBlend:
        return fmt::format("the last piece is moved back to fit, and leaves {} unchanged", points);
    case Tail::RoundUp:
        return fmt::format("the last piece runs {} past the end", points);
    case Tail::RoundUpAndBlend:
        return fmt::format("the last piece runs {} past the end, where it changes nothing", points);
    case Tail::PredicateLoads:
        return fmt::format("the last piece runs {} past the end, where it loads nothing", points);
    case Tail::PredicateStores:
        return fmt::format("the last piece runs {} past the end, where it stores nothing", points);
    default:
        return fmt::format("a guard skips {} of the last piece", points);
    }
}

void tell_of_tails(Telling& telling, const std::vector<Split>& splits) {
    std::set<std::string> told;
    for (const Split& split : splits) {
        const std::optional<int64_t> excess = excess_of(telling, split);
        const std::string factor = operand_text(split.factor);
        const std::string fate = fate_of_tail(telling, split, excess);
        const std::string words =
            excess ? fmt::format("{} does not divide {}, so {}.", factor, OldLoop(telling, split.old).extent, fate)
                   : fmt::format("Where {} does not divide the extent, {}.", factor, fate);
        if (excess == 0) {
            continue;
        }
        if (!told.insert(words).second) {
            telling.say("The same holds for {}.", telling.quoted(split.old));
        } else if (splits.size() > 1) {
            telling.say("For {}: {}", telling.quoted(split.old), words);
        } else {
            telling.say("{}", words);
        }
    }
}

void tell_of_split(Telling& telling, const Split& split) {
    const std::optional<int32_t> pieces = range_after(telling, split.outer).extent;
    const std::string cut =
        fmt::format("Loop {} of {} is cut into {} of {}", telling.quoted(split.old), telling.stage_name(),
                    pieces ? count_text(*pieces, "piece") : "pieces", operand_text(split.factor));
    // The sentence on the loop's new kind says the rest.
    if (telling.call.has<Mark>()) {
        telling.say("{}.", cut);
    } else {
        telling.say("{}: {} counts the pieces, and {} goes through one.{}", cut, telling.quoted(split.outer),
                    telling.quoted(split.inner), excess_of(telling, split) == 0 ? " The order stays the same." : "");
    }
}

void tell_of_tiles(Telling& telling, const std::vector<Split>& splits) {
    std::string size;
    std::vector<std::string> outers;
    std::vector<std::string> inners;
    std::optional<int64_t> tiles = 1;
    for (const Split& split : splits) {
        size += (size.empty() ? "" : " × ") + operand_text(split.factor);
        outers.push_back(telling.quoted(split.outer));
        inners.push_back(telling.quoted(split.inner));
        const std::optional<int32_t> pieces = range_after(telling, split.outer).extent;
        tiles = tiles && pieces ? std::optional(*tiles * *pieces) : std::nullopt;
    }
    const std::string roles =
        fmt::format(": {} pick a tile, and {} finish it before the next begins", listed(outers), listed(inners));
    telling.say("{} is cut into {} of {}{}.", telling.stage_name(), tiles ? count_text(*tiles, "tile") : "tiles", size,
                telling.call.has<Mark>() ? "" : roles);
}

void tell_of_fuse(Telling& telling, const Fuse& fuse) {
    const OldLoop inner(telling, fuse.inner);
    const OldLoop outer(telling, fuse.outer);
    const std::string fused = new_name(telling, fuse.fused, {fuse.inner, fuse.outer}, "fused");
    const std::optional<int32_t> turns = range_after(telling, fuse.fused).extent;
    telling.say("Loops {} and {} of {} become one loop, {}{}. A remainder and a division get the two back.",
                telling.quoted(fuse.inner), telling.quoted(fuse.outer), telling.stage_name(),
                telling.quoted(fuse.fused), turns ? ", of " + count_text(*turns, "turn") : "");
    telling.show(fmt::format("{} = {}{} % {}", inner.name, inner.start, fused, inner.extent),
                 counting(telling, fused, fuse.fused));
    telling.show(fmt::format("{} = {}{} / {}", outer.name, outer.start, fused, inner.extent));
}

std::vector<std::string> loops_inwards(const Played& played, StageId stage) {
    std::vector<std::string> names;
    for (const LoopOrder::Loop& loop : std::views::reverse(played.pipeline.stages[stage].order.loops)) {
        names.push_back("`" + played.name(loop.var) + "`");
    }
    return names;
}

void tell_of_reorder(Telling& telling) {
    const std::vector<std::string> is = loops_inwards(telling.after, telling.stage());
    const StageId earlier = telling.stage_before();
    const std::vector<std::string> was = earlier ? loops_inwards(telling.before, earlier) : is;
    if (was == is) {
        telling.say("The loops of {} are in this order already, so nothing changes.", telling.stage_name());
    } else {
        telling.say("The loops of {} change places. From the outside in they were {} and are now {}, so {} {} fastest.",
                    telling.stage_name(), list_text(was), list_text(is), is.back(),
                    was.back() == is.back() ? "still changes" : "changes");
    }
    show_loop_order(telling.after, telling.stage(), telling.story);
}

/// The threads that store in the turns of a loop.
int64_t threads_in(const Telling& telling, VarRef loop) {
    const Played& played = telling.after;
    const auto is_loop = [&](const Place& place) { return place.stage == telling.stage() && place.name == loop.var; };
    std::set<int32_t> threads;
    for (EventId id{0}; id.index < std::ssize(played.trace.events); id.index++) {
        if (!threads.contains(played.trace[id].thread) && played.turn_around(id, is_loop)) {
            threads.insert(played.trace[id].thread);
        }
    }
    return std::ssize(threads);
}

/// `0, 1, 2, 3`, `0, 1, …, 15` or `x.min, …, x.min + 3`. Empty if the loop's extent varies.
std::string values_of(const LoopRange& range, const std::string& name) {
    constexpr int32_t most_listed = 4;
    if (!range.extent) {
        return {};
    }
    if (!range.min) {
        return range.extent == 1
                   ? name + ".min"
                   : fmt::format("{0}.min, {1}{0}.min + {2}", name, range.extent > 2 ? "…, " : "", *range.extent - 1);
    }
    const auto value = [&](int32_t turn) { return signed_text(*range.min + turn); };
    if (*range.extent > most_listed) {
        return fmt::format("{}, {}, …, {}", value(0), value(1), value(*range.extent - 1));
    }
    std::vector<std::string> values;
    std::ranges::transform(std::views::iota(0, *range.extent), std::back_inserter(values), value);
    return list_text(values);
}

void tell_of_host_mark(Telling& telling, const Mark& mark) {
    const LoopRange range = range_after(telling, mark.var);
    const std::string turns =
        fmt::format("The {}turns of {}{}", range.extent > 1 ? fmt::format("{} ", *range.extent) : "",
                    telling.quoted(mark.var), telling.call.has<Split>() ? "" : " in " + telling.stage_name());
    if (mark.kind == LoopKind::Parallel) {
        telling.say("{} may now run at once, in any order.", turns);
        if (const int64_t threads = threads_in(telling, mark.var); threads > 0) {
            telling.say("Here {} {}.", count_text(threads, "thread"), threads == 1 ? "has work" : "share them");
        }
    } else if (mark.kind == LoopKind::Vector) {
        telling.say("{} become the lanes of a vector, which are computed and stored together.", turns);
    } else if (mark.kind == LoopKind::Unrolled) {
        telling.say("{} are written out, each as its own copy of the body. Unrolling keeps the order.", turns);
    } else {
        telling.say("{} run one after another.", turns);
    }
    const std::string& name = telling.after.name(mark.var.var);
    const std::string values = values_of(range, name);
    if (!values.empty() && mark.kind == LoopKind::Vector) {
        telling.show(fmt::format("{} = ⟨{}⟩", name, values), "all at once");
    } else if (!values.empty() && !telling.call.has<Split>()) {
        telling.show(fmt::format("{} = {}", name, values), mark.kind == LoopKind::Parallel   ? "one task each"
                                                           : mark.kind == LoopKind::Unrolled ? "one copy each"
                                                                                             : "in this order");
    }
}

/// The innermost loop of a kind has the axis x.
void show_gpu_axes(Telling& telling, LoopKind kind, const std::vector<VarRef>& marked) {
    const bool of_blocks = kind == LoopKind::GpuBlock;
    std::vector<std::string> clauses;
    int axis = 0;
    for (const LoopOrder::Loop& loop : telling.after.pipeline.stages[telling.stage()].order.loops) {
        if (!is_gpu(loop.kind) || (loop.kind == LoopKind::GpuBlock) != of_blocks) {
            continue;
        }
        if (std::ranges::count(marked, loop.var, &VarRef::var) > 0 && axis < 3) {
            std::string name = telling.after.name(loop.var);
            for (const Split& split : splits_in(telling)) {
                name += split.old.var == loop.var ? (split.outer.var == loop.var ? ".outer" : ".inner") : "";
            }
            clauses.push_back(fmt::format("{} = {}{}.{}", name, start_of(range_after(telling, {loop.var}), name),
                                          of_blocks ? "block" : "thread", "xyz"[axis]));
        }
        axis++;
    }
    if (!clauses.empty()) {
        telling.show(list_text(clauses));
    }
}

void tell_of_gpu_marks(Telling& telling, const std::vector<Mark>& marks, LoopKind kind) {
    std::vector<VarRef> vars;
    std::vector<std::string> names;
    std::optional<int64_t> count = 1;
    for (const Mark& mark : marks) {
        if (mark.kind == kind) {
            vars.push_back(mark.var);
            names.push_back(telling.quoted(mark.var));
            const std::optional<int32_t> extent = range_after(telling, mark.var).extent;
            count = count && extent ? std::optional(*count * *extent) : std::nullopt;
        }
    }
    if (vars.empty()) {
        return;
    }
    const std::string subject = listed(names) + (telling.story.sentence.empty() ? " in " + telling.stage_name() : "");
    const std::string noun = kind == LoopKind::GpuBlock ? "block" : kind == LoopKind::GpuLane ? "lane" : "thread";
    telling.say("The turns of {} become {} {}.", subject, count ? count_text(*count, noun) : noun + "s",
                kind == LoopKind::GpuBlock  ? "of a GPU kernel"
                : kind == LoopKind::GpuLane ? "of a warp, which run in step"
                                            : "in each block");
    show_gpu_axes(telling, kind, vars);
}

} // namespace

void show_loop_order(const Played& played, StageId stage, StepStory& story) {
    constexpr size_t most_terms = 6;
    std::vector<std::string> terms;
    int64_t weight = 1;
    for (const LoopOrder::Loop& loop : played.pipeline.stages[stage].order.loops) {
        const LoopRange range = played.range_of(stage, loop.var);
        if (!range.min || !range.extent || is_concurrent(loop.kind) || terms.size() == most_terms) {
            return;
        }
        if (loop.kind == LoopKind::Vector) {
            continue;
        }
        const std::string& name = played.name(loop.var);
        const std::string turn =
            *range.min == 0 ? name : fmt::format("({} {} {})", name, *range.min < 0 ? "+" : "−", std::abs(*range.min));
        terms.push_back(weight == 1 ? turn : fmt::format("{}·{}", weight, turn));
        weight *= *range.extent;
    }
    std::string sum;
    for (const std::string& term : std::views::reverse(terms)) {
        sum += (sum.empty() ? "" : " + ") + term;
    }
    if (!sum.empty()) {
        story.formulas.push_back({"order = " + sum + " + 1", "the first is 1"});
    }
}

void tell_of_loops(Telling& telling) {
    const std::vector<Split> splits = splits_in(telling);
    if (splits.size() > 1) {
        tell_of_tiles(telling, splits);
    } else if (!splits.empty()) {
        tell_of_split(telling, splits.front());
    } else if (telling.call.has<Reorder>()) {
        tell_of_reorder(telling);
    } else if (telling.call.has<Split>()) {
        telling.say("{} gets loops of a single turn outside all its others.", telling.stage_name());
    }
    std::ranges::for_each(splits, [&](const Split& split) { show_split(telling, split); });
    for (const Fuse& fuse : actions_in<Fuse>(telling)) {
        tell_of_fuse(telling, fuse);
    }
    for (const Rename& rename : actions_in<Rename>(telling)) {
        telling.say("Loop {} of {} is now called {}. Nothing else changes.", telling.quoted(rename.old),
                    telling.stage_name(), telling.quoted(rename.name));
        telling.show(fmt::format("{} = {}", telling.after.name(rename.old.var), telling.after.name(rename.name.var)));
    }
    const std::vector<Mark> marks = actions_in<Mark>(telling);
    for (const Mark& mark : marks) {
        if (!is_gpu(mark.kind)) {
            tell_of_host_mark(telling, mark);
        }
    }
    for (const LoopKind kind : {LoopKind::GpuBlock, LoopKind::GpuThread, LoopKind::GpuLane}) {
        tell_of_gpu_marks(telling, marks, kind);
    }
    tell_of_tails(telling, splits);
}

} // namespace lw::walk
