// The directives that shape the loops of one stage.

#include "engine/ir/rewrite.h"
#include "engine/pipeline/schedule/associative.h"
#include "engine/pipeline/schedule/subject.h"

namespace lw {
namespace directives {
namespace {

std::string factor_and_tail(Spelling& spell, const Split& split) {
    return spell.expr(split.factor) +
           (split.tail == Tail::Auto ? "" : fmt::format(", TailStrategy::{}", to_string(split.tail)));
}

auto loop_in(LoopOrder& order, VarRef var) {
    return std::ranges::find(order.loops, var.var, &LoopOrder::Loop::var);
}

bool is_outermost(const Subject& subject, VarRef var) {
    return var.var == subject.pipeline.outermost;
}

/// Var::outermost() is no loop until a split or a GPU directive needs it to be one.
LoopOrder with_loop(const Subject& subject, VarRef var) {
    LoopOrder order = subject.stage().order;
    if (loop_in(order, var) == order.loops.end()) {
        order.loops.push_back({var.var});
    }
    return order;
}

/// A new loop may take the name of one that it replaces, but of no other.
bool require_unused(const Subject& subject, VarRef var, std::initializer_list<VarRef> replaced) {
    if (std::ranges::count(replaced, var.var, &VarRef::var) > 0) {
        return true;
    }
    if (is_outermost(subject, var)) {
        subject.diagnostics.error(subject.span_of(var), "'{}' cannot name a new loop Var::outermost()", subject.name());
        return false;
    }
    if (subject.find(var) == subject.loops().end()) {
        return true;
    }
    subject.diagnostics.error(subject.span_of(var), "'{}' already has a loop '{}'", subject.name(), subject.name(var))
        .note({}, "give the new loop a Var of its own");
    return false;
}

/// Loops whose turns depend on each other may change places only in a sum or its like.
bool require_same_order(const Subject& subject, const std::vector<LoopOrder::Loop>& after) {
    std::vector<VarId> was;
    std::vector<VarId> is;
    for (size_t i = 0; i < after.size(); i++) {
        if (subject.loops()[i].ordered) {
            was.push_back(subject.loops()[i].var);
        }
        if (after[i].ordered) {
            is.push_back(after[i].var);
        }
    }
    const auto [before, now] = std::ranges::mismatch(was, is);
    if (before == was.end()) {
        return true;
    }
    const Associativity proof = prove_associative(subject.stage());
    if (proof.reducer) {
        return check_regrouping(subject, *proof.reducer, true);
    }
    subject.diagnostics
        .error(subject.span,
               "'{}' cannot swap '{}' and '{}': its result depends on the order in which they are visited",
               subject.name(), subject.name({*before}), subject.name({*now}))
        .note(subject.pipeline.ir->span(proof.origin), "{}", proof.obstacle);
    return false;
}

LoopOrder after(const Subject& subject, Split split) {
    split.factor = simplify(split.factor);
    split.tail = tail_of(subject, split);
    LoopOrder order = with_loop(subject, split.old);
    const auto inner = loop_in(order, split.old);
    inner->made_by = subject.directive;
    LoopOrder::Loop outer = *inner;
    inner->var = split.inner.var;
    outer.var = split.outer.var;
    if (!is_outermost(subject, split.outer) || is_gpu(outer.kind)) {
        order.loops.insert(inner + 1, outer);
    }
    order.steps.push_back({subject.directive, split});
    return order;
}

LoopOrder after(const Subject& subject, const Fuse& fuse) {
    LoopOrder order = subject.stage().order;
    const LoopOrder::Loop outer = *loop_in(order, fuse.outer);
    order.loops.erase(loop_in(order, fuse.outer));
    LoopOrder::Loop& fused = *loop_in(order, fuse.inner);
    fused.var = fuse.fused.var;
    fused.exact |= outer.exact;
    fused.ordered |= outer.ordered;
    fused.made_by = subject.directive;
    order.steps.push_back({subject.directive, fuse});
    return order;
}

LoopOrder after(const Subject& subject, const Mark& mark) {
    LoopOrder order = with_loop(subject, mark.var);
    loop_in(order, mark.var)->kind = mark.kind;
    loop_in(order, mark.var)->marked_by = subject.directive;
    return order;
}

/// Without Var::outermost(), which may stand last and stays where it is.
std::vector<VarRef> loops_named(const Subject& subject, const Reorder& reorder) {
    const bool ends_outermost = !reorder.vars.empty() && is_outermost(subject, reorder.vars.back());
    return {reorder.vars.begin(), reorder.vars.end() - (ends_outermost ? 1 : 0)};
}

std::vector<LoopOrder::Loop> reordered(const Subject& subject, const std::vector<VarRef>& vars) {
    std::vector<LoopOrder::Loop> loops = subject.loops();
    auto next = vars.begin();
    for (LoopOrder::Loop& loop : loops) {
        if (std::ranges::count(vars, loop.var, &VarRef::var) > 0) {
            loop = *subject.find(*next++);
        }
    }
    return loops;
}

std::string_view manner_of(LoopKind kind) {
    constexpr std::string_view manners[] = {"in order",      "in parallel",    "as a vector", "in order",
                                            "in GPU blocks", "in GPU threads", "in GPU lanes"};
    return manners[static_cast<size_t>(kind)];
}

/// That the turns of a loop, which may touch the same points, are allowed to run at once.
bool require_no_race(const Subject& subject, VarRef var, LoopKind kind) {
    const Stage& stage = subject.stage();
    if ((!is_concurrent(kind) && kind != LoopKind::Vector) || stage.races_allowed_by) {
        return true;
    }
    const std::string_view how = manner_of(kind);
    if (!stage.atomic_by) {
        Diagnostic& error = subject.diagnostics.error(
            subject.span, "'{}' cannot run '{}' {}: different turns may touch the same points, which would be a race",
            subject.name(), subject.name(var), how);
        error.note(subject.definition(), "the update is here");
        if (is_order_free(stage)) {
            error.note({}, "make the update atomic(), or give each turn a result of its own with rfactor")
                .fix({subject.span.file, subject.span.begin, subject.span.begin}, "atomic().");
        }
        return false;
    }
    if (std::get<MakeAtomic>(subject.pipeline.directives[stage.atomic_by].action).is_trusted) {
        return true;
    }
    const Associativity proof = prove_associative(stage);
    if (!proof.reducer) {
        const Span atomic = subject.pipeline.span_of(stage.atomic_by);
        subject.diagnostics
            .error(subject.span, "'{}' cannot run '{}' {}: it is atomic, but not known to be associative",
                   subject.name(), subject.name(var), how)
            .note(subject.pipeline.ir->span(proof.origin), "{}", proof.obstacle)
            .note(atomic, "if you know that the order of the turns does not matter, say atomic(true)");
    }
    return proof.reducer && check_regrouping(subject, *proof.reducer, true);
}

} // namespace

bool check(const Subject& subject, const Split& split) {
    const bool splits_outermost = is_outermost(subject, split.old);
    if ((!splits_outermost && !require_loop(subject, split.old)) ||
        !require_unused(subject, split.outer, {split.old}) ||
        !require_unused(subject, split.inner, {splits_outermost ? VarRef() : split.old}) ||
        !require_invariant(subject, split.factor, "a split factor")) {
        return false;
    }
    if (split.outer.var == split.inner.var) {
        subject.diagnostics.error(subject.span_of(split.inner),
                                  "'{}' splits '{}' into two loops that are both named '{}'", subject.name(),
                                  subject.name(split.old), subject.name(split.inner));
        return false;
    }
    if (const auto factor = as_int(simplify(split.factor)); factor && *factor <= 0) {
        subject.diagnostics.error(subject.span, "'{}' splits '{}' by {}, but a factor must be at least 1",
                                  subject.name(), subject.name(split.old), *factor);
        return false;
    }
    return splits_outermost || (check_tail(subject, split) && check_blends(subject, after(subject, split), false));
}

void apply(const Subject& subject, const Split& split) {
    subject.stage().order = after(subject, split);
}

std::string to_source(Spelling& spell, const Split& split) {
    return fmt::format("split({}, {})", spell({split.old, split.outer, split.inner}), factor_and_tail(spell, split));
}

bool check(const Subject& subject, const Fuse& fuse) {
    if (!require_loop(subject, fuse.inner) || !require_loop(subject, fuse.outer) ||
        !require_unused(subject, fuse.fused, {fuse.inner, fuse.outer})) {
        return false;
    }
    if (fuse.inner.var == fuse.outer.var) {
        subject.diagnostics.error(subject.span, "'{}' fuses '{}' with itself", subject.name(),
                                  subject.name(fuse.inner));
        return false;
    }
    std::vector<LoopOrder::Loop> side_by_side = subject.loops();
    std::erase_if(side_by_side, [&](const LoopOrder::Loop& loop) { return loop.var == fuse.outer.var; });
    side_by_side.insert(std::ranges::find(side_by_side, fuse.inner.var, &LoopOrder::Loop::var) + 1,
                        *subject.find(fuse.outer));
    // The fused loop has the kind of the inner one.
    const bool gains_order = subject.find(fuse.outer)->ordered && !subject.find(fuse.inner)->ordered;
    return require_same_order(subject, side_by_side) &&
           (!gains_order || require_no_race(subject, fuse.outer, subject.find(fuse.inner)->kind)) &&
           check_blends(subject, after(subject, fuse), false);
}

void apply(const Subject& subject, const Fuse& fuse) {
    subject.stage().order = after(subject, fuse);
}

std::string to_source(Spelling& spell, const Fuse& fuse) {
    return fmt::format("fuse({})", spell({fuse.inner, fuse.outer, fuse.fused}));
}

bool check(const Subject& subject, const Rename& rename) {
    return require_loop(subject, rename.old) && require_unused(subject, rename.name, {rename.old});
}

void apply(const Subject& subject, const Rename& rename) {
    subject.find(rename.old)->var = rename.name.var;
    subject.stage().order.steps.push_back({subject.directive, rename});
}

std::string to_source(Spelling& spell, const Rename& rename) {
    return fmt::format("rename({}, {})", spell(rename.old), spell(rename.name));
}

bool check(const Subject& subject, const Reorder& reorder) {
    const std::vector<VarRef> vars = loops_named(subject, reorder);
    for (const VarRef var : vars) {
        if (is_outermost(subject, var)) {
            subject.diagnostics.error(subject.span_of(var), "'{}' cannot move Var::outermost() inside another loop",
                                      subject.name());
            return false;
        }
        if (!require_loop(subject, var)) {
            return false;
        }
    }
    return require_each_once(subject, vars, "reorder") && require_same_order(subject, reordered(subject, vars));
}

void apply(const Subject& subject, const Reorder& reorder) {
    subject.loops() = reordered(subject, loops_named(subject, reorder));
}

std::string to_source(Spelling& spell, const Reorder& reorder) {
    return reorder.vars.size() > 1 ? fmt::format("reorder({})", spell(reorder.vars))
                                   : fmt::format("reorder({{{}}})", spell(reorder.vars));
}

// Var::outermost() has one turn, so on the host it runs alike whatever its kind.
bool check(const Subject& subject, const Mark& mark) {
    if (is_outermost(subject, mark.var)) {
        return true;
    }
    return require_loop(subject, mark.var) &&
           (!subject.find(mark.var)->ordered || require_no_race(subject, mark.var, mark.kind)) &&
           (!is_unordered(mark.kind) || check_blends(subject, after(subject, mark), true));
}

void apply(const Subject& subject, const Mark& mark) {
    if (is_gpu(mark.kind) || subject.find(mark.var) != subject.loops().end()) {
        subject.stage().order = after(subject, mark);
    }
}

std::string to_source(Spelling& spell, const Mark& mark) {
    return lw::to_source(std::vector{mark}, spell);
}

bool check(const Subject& subject, const SetPartition& partition) {
    return std::ranges::all_of(partition.vars,
                               [&](VarRef var) { return is_outermost(subject, var) || require_loop(subject, var); });
}

void apply(const Subject& subject, const SetPartition& partition) {
    for (LoopOrder::Loop& loop : subject.loops()) {
        if (partition.vars.empty() || std::ranges::count(partition.vars, loop.var, &VarRef::var) > 0) {
            loop.partition = partition.policy;
        }
    }
}

std::string to_source(Spelling& spell, const SetPartition& partition) {
    if (partition.policy == Partition::Auto) {
        return fmt::format("partition({}, Partition::Auto)", spell(partition.vars));
    }
    return fmt::format("{}_partition{}({})", partition.policy == Partition::Never ? "never" : "always",
                       partition.vars.empty() ? "_all" : "", spell(partition.vars));
}

bool check(const Subject& subject, const Unscheduled&) {
    for (const Directive& earlier : subject.pipeline.directives) {
        if (earlier.stage == subject.id &&
            is_one_of<Split, Fuse, Rename, Reorder, Mark, SetPartition, MakeAtomic, AllowRaces, Specialize, RFactor,
                      ComputeWith, PrefetchAhead>(earlier)) {
            subject.diagnostics
                .error(subject.span, "'{}' is marked unscheduled, but already has a schedule", subject.name())
                .note(subject.pipeline.ir->span(earlier.origin), "it begins here");
            return false;
        }
    }
    return true;
}

void apply(const Subject& subject, const Unscheduled&) {
    subject.stage().unscheduled = true;
}

std::string to_source(Spelling&, const Unscheduled&) {
    return "unscheduled()";
}

} // namespace directives

std::string_view directive_for(LoopKind kind) {
    constexpr std::string_view names[] = {"serial",     "parallel",    "vectorize", "unroll",
                                          "gpu_blocks", "gpu_threads", "gpu_lanes"};
    return names[static_cast<size_t>(kind)];
}

std::string_view prefix_for(LoopKind kind) {
    constexpr std::string_view words[] = {"", "parallel ", "vector ", "unrolled ", "block ", "thread ", "lane "};
    return words[static_cast<size_t>(kind)];
}

std::string to_source(DeviceApi api) {
    // Halide has no name for HIP, so only the target can choose it.
    constexpr std::string_view names[] = {"None",  "Host",         "Default_GPU", "CUDA",   "OpenCL",
                                          "Metal", "D3D12Compute", "Vulkan",      "WebGPU", "Default_GPU"};
    return fmt::format("DeviceAPI::{}", names[static_cast<size_t>(api)]);
}

std::string to_source(const std::vector<Mark>& marks, Spelling& spell) {
    std::vector<VarRef> vars;
    std::ranges::transform(marks, std::back_inserter(vars), &Mark::var);
    const DeviceApi api = marks.front().api;
    return fmt::format("{}({}{})", directive_for(marks.front().kind), spell(vars),
                       api == DeviceApi::DefaultGpu ? "" : ", " + to_source(api));
}

std::string to_source(const Split& split, LoopKind kind, Spelling& spell) {
    return fmt::format("{}({}, {})", directive_for(kind), spell(split.old), directives::factor_and_tail(spell, split));
}

} // namespace lw
