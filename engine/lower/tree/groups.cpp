#include "engine/lower/tree/groups.h"

#include "engine/lower/tree/schedule_checks.h"
#include "engine/pipeline/schedule/spelling.h"

#include "engine/ir/operators.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace lw {
namespace {

StageId host_of(const Pipeline& pipeline, const Stage& guest) {
    const LoopLevel& level = guest.sharing->with.level;
    return pipeline.funcs[level.func].stages.at(level.stage);
}

Diagnostic& refuse_sharing(Lowering& cx, StageId id, const std::string& reason) {
    const Stage& guest = cx.pipeline.stages[id];
    return cx.diagnostics.error(cx.pipeline.span_of(guest.sharing->directive), "'{}' cannot be computed with '{}': {}",
                                cx.pipeline.name_of(id), cx.pipeline.name_of(host_of(cx.pipeline, guest)), reason);
}

bool is_same_level(const LoopLevel& a, const LoopLevel& b) {
    return a.kind == b.kind &&
           (a.kind != LoopLevel::Kind::Loop || (a.func == b.func && a.var.var == b.var.var && a.stage == b.stage));
}

LoopLevel compute_level(const Lowering& cx, FuncId func) {
    return cx.pipeline.output_of(func) ? LoopLevel{LoopLevel::Kind::Root} : cx.pipeline.funcs[func].compute.level;
}

void check_pair(Lowering& cx, StageId id) {
    const Stage& guest = cx.pipeline.stages[id];
    const FuncId host = guest.sharing->with.level.func;
    const auto name = [&](FuncId func) { return cx.pipeline.funcs[func].name; };
    if (host == guest.func) {
        refuse_sharing(cx, id, "both are definitions of one Func");
    } else if (std::ranges::count(cx.result.order, host) == 0) {
        refuse_sharing(cx, id, fmt::format("no output needs '{}'", name(host)));
    } else if (!guest.specializations.empty()) {
        refuse_sharing(cx, id, "it has specializations").note({}, "only the stage that owns the loops may have them");
    } else if (compute_level(cx, guest.func).kind == LoopLevel::Kind::Inline ||
               compute_level(cx, host).kind == LoopLevel::Kind::Inline) {
        const bool is_guest = compute_level(cx, guest.func).kind == LoopLevel::Kind::Inline;
        refuse_sharing(cx, id, fmt::format("'{}' is inlined", name(is_guest ? guest.func : host)))
            .note({}, "give both the same compute_root() or compute_at(...)");
    } else if (!is_same_level(compute_level(cx, guest.func), compute_level(cx, host))) {
        refuse_sharing(cx, id, "they are computed at different levels")
            .note(cx.pipeline.span_of(cx.pipeline.funcs[guest.func].compute.directive), "'{}' is computed here",
                  name(guest.func))
            .note(cx.pipeline.span_of(cx.pipeline.funcs[host].compute.directive), "'{}' is computed here", name(host));
    }
}

class GroupSorter {
public:
    explicit GroupSorter(Lowering& cx) : cx_(cx) {}

    std::vector<Group> sort() {
        for (const FuncId func : cx_.result.order) {
            for (const StageId stage : cx_.pipeline.funcs[func].stages) {
                if (const auto& sharing = cx_.pipeline.stages[stage].sharing) {
                    check_pair(cx_, stage);
                    ties_[func].emplace_back(sharing->with.level.func, stage);
                    ties_[sharing->with.level.func].emplace_back(func, stage);
                }
            }
        }
        if (!ties_.empty()) {
            cx_.reject_errors();
        }
        for (const FuncId func : cx_.result.order) {
            visit(func, func);
        }
        return std::move(sorted_);
    }

private:
    enum class State : uint8_t { New, Open, Done };

    Group group_of(FuncId func) {
        Group group{func};
        for (size_t i = 0; ties_.contains(func) && i < group.size(); i++) {
            for (const auto& [other, guest] : ties_.at(group[i])) {
                if (std::ranges::count(group, other) == 0) {
                    group.push_back(other);
                }
            }
        }
        std::ranges::sort(group, {}, [&](FuncId id) { return cx_.pipeline.funcs[id].stages.front(); });
        return group;
    }

    void visit(FuncId func, FuncId reader) {
        if (states_[func] == State::Open) {
            reject_cycle(func, reader);
        }
        if (states_[func] == State::Done) {
            return;
        }
        const Group group = group_of(func);
        std::ranges::for_each(group, [&](FuncId member) { states_[member] = State::Open; });
        // Without ties, the order of the data flow has put all producers first already.
        for (const FuncId member : ties_.empty() ? Group() : group) {
            path_.push_back(member);
            std::ranges::for_each(producers_of(cx_.pipeline, member),
                                  [&](FuncId producer) { visit(producer, member); });
            path_.pop_back();
        }
        std::ranges::for_each(group, [&](FuncId member) { states_[member] = State::Done; });
        if (!cx_.is_inlined(func)) {
            sorted_.push_back(group);
        }
    }

    [[noreturn]] void reject_cycle(FuncId func, FuncId reader) {
        const auto is_tied = [&](FuncId id) { return ties_.contains(id); };
        const FuncId tied = is_tied(func) ? func : *std::ranges::find_if(std::views::reverse(path_), is_tied);
        refuse_sharing(cx_, ties_[tied].front().second, "one needs what the other computes")
            .note({}, "'{}' reads '{}'", cx_.pipeline.funcs[reader].name, cx_.pipeline.funcs[func].name)
            .note({}, "compute_at(...) computes a producer in the loops of its consumer");
        throw Rejected();
    }

    Lowering& cx_;
    /// The other Func, and the stage that asked for the tie.
    std::map<FuncId, std::vector<std::pair<FuncId, StageId>>> ties_;
    std::unordered_map<FuncId, State> states_;
    std::vector<FuncId> path_;
    std::vector<Group> sorted_;
};

bool is_guest(const Pipeline& pipeline, const Group& funcs, StageId stage) {
    const auto& sharing = pipeline.stages[stage].sharing;
    return sharing && std::ranges::count(funcs, sharing->with.level.func) > 0;
}

/// The definition whose outermost loop a definition runs in.
StageId nest_of(Lowering& cx, const Group& funcs, StageId stage) {
    std::set<StageId> seen;
    while (is_guest(cx.pipeline, funcs, stage)) {
        if (!seen.insert(stage).second) {
            refuse_sharing(cx, stage, "that is in turn computed with it, so neither owns the loops");
            throw Rejected();
        }
        stage = host_of(cx.pipeline, cx.pipeline.stages[stage]);
    }
    return stage;
}

[[noreturn]] void reject_order(Lowering& cx, StageId guest, StageId earlier, StageId later) {
    refuse_sharing(cx, guest,
                   fmt::format("'{}' must be complete before '{}' begins", cx.pipeline.name_of(earlier),
                               cx.pipeline.name_of(later)));
    throw Rejected();
}

/// Puts each nest after those that hold the earlier definitions of its Funcs.
class NestSorter {
public:
    NestSorter(Lowering& cx, const Group& funcs) : cx_(cx), funcs_(funcs) {
        for (const FuncId func : funcs) {
            for (const StageId stage : cx.pipeline.funcs[func].stages) {
                members_[nest_of(cx, funcs, stage)].push_back(stage);
            }
        }
    }

    std::vector<StageId> sort() {
        std::ranges::for_each(std::views::keys(members_), [&](StageId nest) { visit(nest); });
        return std::move(sorted_);
    }

private:
    void visit(StageId nest) {
        if (std::ranges::count(sorted_, nest) > 0) {
            return;
        }
        open_.push_back(nest);
        for (const StageId member : members_.at(nest)) {
            const Stage& stage = cx_.pipeline.stages[member];
            const StageId earlier = cx_.pipeline.funcs[stage.func].stages[std::max(stage.number - 1, 0)];
            const StageId before = nest_of(cx_, funcs_, earlier);
            if (before != nest && std::ranges::count(open_, before) > 0) {
                reject_order(cx_, some_guest(), earlier, member);
            }
            if (before != nest) {
                visit(before);
            }
        }
        open_.pop_back();
        sorted_.push_back(nest);
    }

    StageId some_guest() const {
        const auto has_guests = [&](StageId nest) { return members_.at(nest).size() > 1; };
        const StageId nest = *std::ranges::find_if(std::views::reverse(open_), has_guests);
        return *std::ranges::find_if(members_.at(nest), [&](StageId member) { return member != nest; });
    }

    Lowering& cx_;
    const Group& funcs_;
    std::map<StageId, std::vector<StageId>> members_;
    std::vector<StageId> open_;
    std::vector<StageId> sorted_;
};

std::string loop_list(const Lowering& cx, StageId stage) {
    std::string list;
    for (const LoopOrder::Loop& loop : std::views::reverse(cx.pipeline.stages[stage].order.loops)) {
        list += fmt::format("{}{}{}", list.empty() ? "" : ", ", prefix_for(loop.kind), cx.ir[loop.var].name);
    }
    return fmt::format("the loops of '{}', outermost first: {}", cx.pipeline.name_of(stage),
                       list.empty() ? "none" : list);
}

void add_points(const Lowering& cx, PlaceId place, std::vector<PlaceId>& points) {
    if (cx.place(place).kind == PlaceKind::Point) {
        points.push_back(place);
    }
    for (const PlaceId child : cx.place(place).children) {
        add_points(cx, child, points);
    }
}

/// The loops around both points.
std::vector<VarId> common_loops(const Lowering& cx, PlaceId a, PlaceId b) {
    std::vector<VarId> names;
    for (PlaceId at = a; cx.place(at).kind != PlaceKind::Production; at = cx.place(at).parent) {
        if (cx.place(at).kind == PlaceKind::Loop && cx.is_inside(b, at)) {
            names.push_back(cx.place(at).name);
        }
    }
    return names;
}

/// A kernel has one grid of blocks. So stages that would share only some of their block loops share none of them.
size_t depth_for_kernels(Lowering& cx, StageId guest, StageId host, size_t depth) {
    const auto has_own_blocks = [&](StageId stage) {
        const auto own = std::views::reverse(cx.pipeline.stages[stage].order.loops) | std::views::drop(depth);
        return std::ranges::count(own, LoopKind::GpuBlock, &LoopOrder::Loop::kind) > 0;
    };
    const auto loops = std::views::reverse(cx.pipeline.stages[guest].order.loops);
    const auto outside_blocks =
        static_cast<size_t>(std::ranges::find(loops, LoopKind::GpuBlock, &LoopOrder::Loop::kind) - loops.begin());
    if (outside_blocks >= depth || (!has_own_blocks(guest) && !has_own_blocks(host))) {
        return depth;
    }
    report_once(cx, Diagnostic{Severity::Warning, cx.pipeline.span_of(cx.pipeline.stages[guest].sharing->directive),
                               fmt::format("'{}' gets a kernel of its own, because it would share only some of the "
                                           "block loops of '{}'",
                                           cx.pipeline.name_of(guest), cx.pipeline.name_of(host))}
                        .note({}, "to share a kernel, name the innermost block loop or one inside it"));
    return outside_blocks;
}

/// The Var that a loop runs along and the factors of the splits that lead to it, if each of its turns has a slice of
/// the Func to itself.
std::optional<std::pair<VarId, std::vector<Expr>>> slicing_of(const Stage& stage, VarId loop) {
    std::vector<Expr> factors;
    for (const LoopOrder::Step& step : std::views::reverse(stage.order.steps)) {
        const auto* split = std::get_if<Split>(&step.action);
        const auto* fuse = std::get_if<Fuse>(&step.action);
        const auto* rename = std::get_if<Rename>(&step.action);
        if (split && (split->outer.var == loop || split->inner.var == loop)) {
            if (split->tail == Tail::ShiftInwards || split->tail == Tail::ShiftInwardsAndBlend) {
                return {};
            }
            factors.push_back(split->outer.var == loop ? split->factor : split->factor * -1);
            loop = split->old.var;
        } else if (fuse && fuse->fused.var == loop) {
            return {};
        } else if (rename && rename->name.var == loop) {
            loop = rename->old.var;
        }
    }
    return std::pair(loop, factors);
}

/// Whether two definitions of a Func touch the same slice in each turn of a loop that they share.
bool keeps_in_step(const Lowering& cx, const Stage& earlier, const Stage& later, VarId loop) {
    const auto slicing = slicing_of(earlier, loop);
    if (!slicing || slicing != slicing_of(later, loop)) {
        return false;
    }
    const Func& func = cx.pipeline.funcs[earlier.func];
    const auto dimension = static_cast<size_t>(std::ranges::find(func.args, slicing->first) - func.args.begin());
    const auto is_pure = [&](StageId stage) {
        return is_bare(cx.pipeline.stages[stage].args[dimension], slicing->first);
    };
    return dimension < func.args.size() && std::ranges::all_of(std::span(func.stages).subspan(earlier.number), is_pure);
}

bool is_shifted(const Lowering& cx, PlaceId point) {
    const auto shifts = [](const auto& loop) {
        return loop.second == LoopAlignment::Start || loop.second == LoopAlignment::End;
    };
    const auto& sharing = cx.pipeline.stages[cx.place(point).stage].sharing;
    return sharing && std::ranges::any_of(sharing->with.alignments, shifts);
}

} // namespace

std::vector<Group> groups_in_order(Lowering& cx) {
    return GroupSorter(cx).sort();
}

std::vector<StageId> nests_in_order(Lowering& cx, const Group& funcs) {
    return funcs.size() == 1 ? cx.pipeline.funcs[funcs.front()].stages : NestSorter(cx, funcs).sort();
}

std::vector<StageId> guests_of(const Lowering& cx, const Group& funcs, StageId host) {
    std::vector<StageId> guests;
    for (const FuncId func : funcs) {
        std::ranges::copy_if(cx.pipeline.funcs[func].stages, std::back_inserter(guests), [&](StageId stage) {
            return cx.pipeline.stages[stage].sharing && host_of(cx.pipeline, cx.pipeline.stages[stage]) == host;
        });
    }
    return guests;
}

size_t shared_depth(Lowering& cx, StageId guest, StageId host) {
    const VarRef last = cx.pipeline.stages[guest].sharing->with.level.var;
    if (last.var == cx.pipeline.outermost) {
        return 0;
    }
    for (const StageId stage : {guest, host}) {
        if (std::ranges::count(cx.pipeline.stages[stage].order.loops, last.var, &LoopOrder::Loop::var) == 0) {
            const Span span = last.span ? last.span : cx.pipeline.span_of(cx.pipeline.stages[guest].sharing->directive);
            report_missing_loop(cx.pipeline, {stage}, {last.var, span}, cx.diagnostics);
            throw Rejected();
        }
    }
    const auto ours = std::views::reverse(cx.pipeline.stages[guest].order.loops);
    const auto theirs = std::views::reverse(cx.pipeline.stages[host].order.loops);
    for (size_t depth = 0;; depth++) {
        const auto at = static_cast<std::ptrdiff_t>(depth);
        if (ours[at].var != theirs[at].var || ours[at].kind != theirs[at].kind) {
            refuse_sharing(
                cx, guest,
                fmt::format("their loops down to '{}' must have the same names and kinds", cx.ir[last.var].name))
                .note({}, "{}", loop_list(cx, guest))
                .note({}, "{}", loop_list(cx, host));
            throw Rejected();
        }
        if (ours[at].var == last.var) {
            return depth_for_kernels(cx, guest, host, depth + 1);
        }
    }
}

void check_definition_order(Lowering& cx, PlaceId nest) {
    std::vector<PlaceId> points;
    add_points(cx, nest, points);
    const bool any_shifted = std::ranges::any_of(points, [&](PlaceId point) { return is_shifted(cx, point); });
    std::map<FuncId, PlaceId> latest;
    for (const PlaceId point : points) {
        const PlaceId before = std::exchange(latest[cx.place(point).func], point);
        if (!before) {
            continue;
        }
        const StageId first = cx.place(before).stage;
        const StageId second = cx.place(point).stage;
        const StageId guest = cx.pipeline.stages[second].sharing ? second : first;
        if (cx.pipeline.stages[first].number > cx.pipeline.stages[second].number) {
            reject_order(cx, guest, second, first);
        }
        for (const VarId loop : common_loops(cx, before, point)) {
            if (any_shifted || !keeps_in_step(cx, cx.pipeline.stages[first], cx.pipeline.stages[second], loop)) {
                reject_order(cx, guest, first, second);
            }
        }
    }
}

} // namespace lw
