#include "engine/ir/operators.h"
#include "engine/ir/print.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/checks/preconditions.h"
#include "engine/lower/nests/tails.h"
#include "engine/lower/passes.h"

#include <algorithm>

namespace lw {
namespace {

/// Where to point if a buffer is too small, and what to say. The four `{}` are the ends of what is touched and held.
struct Blame {
    OriginId origin;
    std::string message;
};

OriginId first_read(const Lowering& cx, BufferId buffer) {
    OriginId found;
    for (const FuncId func : cx.result.order) {
        for (const StageId stage : cx.pipeline.funcs[func].stages) {
            for_each_node(expressions_of(cx.pipeline.stages[stage]),
                          [&](Expr e) { found = !found && e->is_load() && e->buffer() == buffer ? e->origin : found; });
        }
        if (found) {
            return found;
        }
    }
    return cx.ir.buffers[buffer].origin;
}

Blame blame_input(const BufferInfo& buffer, size_t dimension, OriginId read) {
    return {read,
            fmt::format("{} '{}' is too small: dimension {} is read from {{}} to {{}}, but runs only from {{}} to {{}}",
                        buffer.kind == BufferKind::Input ? "input" : "the constant buffer", buffer.name, dimension)};
}

/// A split of a loop that another split left outside counts that one's tiles.
std::string what_it_counts(const Lowering& cx, const LoopOrder::Step& step) {
    const VarId loop = std::get<Split>(step.action).old.var;
    const auto made_it = [&](const LoopOrder::Step& other) {
        const auto* split = std::get_if<Split>(&other.action);
        return other.directive < step.directive && split && split->outer.var == loop;
    };
    const Stage& stage = cx.pipeline.stages[cx.pipeline.directives[step.directive].stage];
    return std::ranges::any_of(stage.order.steps, made_it) ? fmt::format("turns of '{}'", cx.ir[loop].name) : "points";
}

/// An output can be overrun only by its own bounds, tails or updates, or by another output that reads it.
Blame blame_output(const Lowering& cx, BufferId buffer, size_t dimension) {
    const auto holds_it = [&](const Output& output) { return std::ranges::count(output.buffers, buffer) > 0; };
    const FuncId id = std::ranges::find_if(cx.pipeline.outputs, holds_it)->func;
    const Func& func = cx.pipeline.funcs[id];
    const std::string what =
        fmt::format("output '{}' is too small: '{}' is computed from {{}} to {{}}, but runs only from {{}} to {{}}",
                    cx.ir.buffers[buffer].name, cx.dimension_name(id, dimension));
    const auto bound = std::ranges::find(func.bounds, static_cast<int>(dimension), &Func::FixedBound::dimension);
    if (bound != func.bounds.end()) {
        return {cx.pipeline.directives[bound->directive].origin,
                what + (bound->modulus ? "; this rounds it outwards" : "; this bound fixes its size")};
    }
    const auto splits = spilling_splits(cx.pipeline, id, dimension, {});
    if (splits.empty()) {
        return {cx.pipeline.stages[func.stages.back()].origin, what};
    }
    const LoopOrder::Step& step = **std::ranges::max_element(splits, {}, [](const LoopOrder::Step* candidate) {
        const auto& split = std::get<Split>(candidate->action);
        return std::pair(overrun_of(split.tail) == Overrun::Above, as_int(split.factor));
    });
    const auto& split = std::get<Split>(step.action);
    return {cx.pipeline.directives[step.directive].origin,
            fmt::format("{}; this split needs {} {} {}, or TailStrategy::GuardWithIf", what,
                        overrun_of(split.tail) == Overrun::Above ? "a multiple of" : "at least",
                        to_string(split.factor), what_it_counts(cx, step))};
}

void add_size_checks(Lowering& cx, BufferId id, const Box& box, std::vector<StmtId>& checks) {
    const BufferInfo& buffer = cx.ir.buffers[id];
    const bool is_output = buffer.kind == BufferKind::Output;
    const OriginId read = is_output ? OriginId() : first_read(cx, id);
    cx.result.requirements.push_back({id, box, read});
    for (size_t d = 0; d < box.size(); d++) {
        const Blame blame = is_output ? blame_output(cx, id, d) : blame_input(buffer, d, read);
        const OriginScope scope(cx.ir, blame.origin);
        const Interval held = to_interval({buffer.layout[d].min, buffer.layout[d].extent});
        Expr holds = both(less_equal(held.min, box[d].min), less_equal(box[d].max, held.max));
        if (const auto when = cx.touched_when.find(id); !is_output && as_int(when->second) != 1) {
            holds = binary(Op::Or, negation(when->second), holds);
        }
        checks.push_back(
            cx.ir.add({blame.origin, root_place},
                      Check{holds, blame.message, {box[d].min, box[d].max, held.min, held.max}, Fault::OutOfBounds}));
    }
}

} // namespace

StmtId add_checks(Lowering& cx, StmtId program) {
    std::vector<StmtId> checks;
    for (const auto& [id, box] : cx.touched.at(root_place)) {
        add_size_checks(cx, id, box, checks);
    }
    std::vector<StmtId> body = children(cx.ir[program]);
    const auto is_prologue = [&](StmtId stmt) { return cx.ir[stmt].as<Let>() || cx.ir[stmt].as<Check>(); };
    body.insert(std::ranges::find_if_not(body, is_prologue), checks.begin(), checks.end());
    const std::vector<StmtId> preconditions = precondition_checks(cx);
    body.insert(body.begin(), preconditions.begin(), preconditions.end());
    return cx.ir.block(cx.ir[program].site, body);
}

StmtId remove_prologue(Lowering& cx, StmtId program) {
    std::vector<StmtId> body;
    for (const StmtId stmt : children(cx.ir[program])) {
        (cx.ir[stmt].as<Check>() ? cx.result.prologue : body).push_back(stmt);
    }
    return cx.ir.block(site_after(cx.ir, program), body);
}

} // namespace lw
