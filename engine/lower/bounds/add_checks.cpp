#include "engine/ir/operators.h"
#include "engine/ir/print.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/bounds/tails.h"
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
            for_each_node(cx.pipeline.stages[stage].values,
                          [&](Expr e) { found = !found && e->is_load() && e->buffer() == buffer ? e->origin : found; });
        }
        if (found) {
            return found;
        }
    }
    return cx.ir.buffers[buffer].origin;
}

Blame blame_input(const BufferInfo& buffer, size_t dimension, OriginId read) {
    return {
        read,
        fmt::format("input '{}' is too small: dimension {} is read from {{}} to {{}}, but runs only from {{}} to {{}}",
                    buffer.name, dimension)};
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
        return {cx.pipeline.directives[bound->directive].origin, what + "; this bound fixes its size"};
    }
    const auto splits = spilling_splits(cx.pipeline, id, dimension, {});
    if (splits.empty()) {
        return {cx.pipeline.stages[func.stages.back()].origin, what};
    }
    const LoopOrder::Step& step = **std::ranges::max_element(splits, {}, [](const LoopOrder::Step* candidate) {
        const auto& split = std::get<Split>(candidate->action);
        return std::pair(split.tail == Tail::RoundUp, as_int(split.factor));
    });
    const auto& split = std::get<Split>(step.action);
    return {cx.pipeline.directives[step.directive].origin,
            fmt::format("{}; this split needs {} {} points, or TailStrategy::GuardWithIf", what,
                        split.tail == Tail::RoundUp ? "a multiple of" : "at least", to_string(split.factor))};
}

} // namespace

StmtId add_checks(Lowering& cx, StmtId program) {
    std::vector<StmtId> checks;
    for (const auto& [id, box] : cx.touched.at(root_place)) {
        const BufferInfo& buffer = cx.ir.buffers[id];
        const bool is_input = buffer.kind == BufferKind::Input;
        const OriginId read = is_input ? first_read(cx, id) : OriginId();
        cx.result.requirements.push_back({id, box});
        for (size_t d = 0; d < box.size(); d++) {
            const Blame blame = is_input ? blame_input(buffer, d, read) : blame_output(cx, id, d);
            const OriginScope scope(cx.ir, blame.origin);
            const Interval held = to_interval({buffer.dimensions[d].min, buffer.dimensions[d].extent});
            const Expr holds = both(less_equal(held.min, box[d].min), less_equal(box[d].max, held.max));
            checks.push_back(cx.ir.add({blame.origin, root_place},
                                       Check{holds, blame.message, {box[d].min, box[d].max, held.min, held.max}}));
        }
    }
    std::vector<StmtId> body = children(cx.ir[program]);
    const auto is_prologue = [&](StmtId stmt) { return cx.ir[stmt].as<Let>() || cx.ir[stmt].as<Check>(); };
    body.insert(std::ranges::find_if_not(body, is_prologue), checks.begin(), checks.end());
    return cx.ir.block(cx.ir[program].site, body);
}

} // namespace lw
