#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/passes.h"

#include <algorithm>

namespace lw {
namespace {

/// An input is blamed at its first read. An output can only be overrun by its own schedule or updates.
OriginId blame_for(const Lowering& cx, BufferId buffer) {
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

Check fit_check(const BufferInfo& buffer, size_t dimension, const Interval& touched) {
    const Interval held = to_interval({buffer.dimensions[dimension].min, buffer.dimensions[dimension].extent});
    const bool is_input = buffer.kind == BufferKind::Input;
    const std::string message =
        fmt::format("{} '{}' is too small: dimension {} is {} from {{}} to {{}}, but runs only from {{}} to {{}}",
                    is_input ? "input" : "output", buffer.name, dimension,
                    is_input ? "read" : "computed, with its tails, bounds and updates,");
    return {both(less_equal(held.min, touched.min), less_equal(touched.max, held.max)),
            message,
            {touched.min, touched.max, held.min, held.max}};
}

} // namespace

StmtId add_checks(Lowering& cx, StmtId program) {
    std::vector<StmtId> checks;
    for (const auto& [id, box] : cx.touched.at(root_place)) {
        const BufferInfo& buffer = cx.ir.buffers[id];
        const Site site{buffer.kind == BufferKind::Input ? blame_for(cx, id) : buffer.origin, root_place};
        const OriginScope scope(cx.ir, site.origin);
        cx.result.requirements.push_back({id, box});
        for (size_t d = 0; d < box.size(); d++) {
            checks.push_back(cx.ir.add(site, fit_check(buffer, d, box[d])));
        }
    }
    std::vector<StmtId> body = children(cx.ir[program]);
    const auto is_prologue = [&](StmtId stmt) { return cx.ir[stmt].as<Let>() || cx.ir[stmt].as<Check>(); };
    body.insert(std::ranges::find_if_not(body, is_prologue), checks.begin(), checks.end());
    return cx.ir.block(cx.ir[program].site, body);
}

} // namespace lw
