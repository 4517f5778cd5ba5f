#include "engine/ir/prove.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/passes.h"

#include <algorithm>

namespace lw {
namespace {

/// A constant extent gives constant strides, and lets a small buffer live on the stack or in registers. That is worth
/// some waste, but not much.
void prefer_constant_extents(Ir& ir, std::vector<Range>& shape) {
    constexpr int64_t longest = 4096;
    constexpr int64_t most_elements = int64_t{1} << 22;
    int64_t elements = 1;
    for (Range& range : shape) {
        const int64_t extent = std::max<int64_t>(constant_high(range.extent).value_or(longest + 1), 1);
        if (extent <= longest && elements * extent <= most_elements) {
            range.extent = ir.index(extent);
            elements *= extent;
        }
    }
}

/// Changes nothing else, so that the variables that the loop tree and the footprints speak of stay as they are.
StmtId with_shapes(Lowering& cx, StmtId id) {
    const Stmt& stmt = cx.ir[id];
    Stmt::Node node = stmt.node;
    if (auto* allocate = std::get_if<Allocate>(&node)) {
        allocate->shape = cx.place(stmt.site.place).region;
    }
    return map_children(cx.ir, id, std::move(node), [&](StmtId child) { return with_shapes(cx, child); });
}

} // namespace

StmtId size_storage(Lowering& cx, StmtId program) {
    for (PlaceId id{0}; id.index < cx.result.tree.size(); id.index++) {
        if (cx.place(id).kind == PlaceKind::Storage && !cx.pipeline.output_of(cx.place(id).func)) {
            prefer_constant_extents(cx.ir, cx.place(id).region);
        }
    }
    return with_shapes(cx, program);
}

} // namespace lw
