#include "engine/live/fingerprint.h"

#include "engine/ir/ir.h"

#include <xxhash.h>

namespace lw {

uint64_t fingerprint_of(const Ir& ir) {
    std::vector<int64_t> words{ir.var_count(), ir.buffers.size(), ir.origins.size()};
    words.reserve(size_t{4} * ir.expr_count() + size_t{2} * ir.stmt_count());
    for (ExprId id{0}; id.index < ir.expr_count(); id.index++) {
        const Expr e = ir[id];
        words.push_back(static_cast<int64_t>(e->op) << 48 | int64_t{e->type.bits} << 32 | e->type.lanes);
        words.push_back(e->payload);
        for (const Expr arg : e->args) {
            words.push_back(arg->id.index);
        }
    }
    for (StmtId id{0}; id.index < ir.stmt_count(); id.index++) {
        const Stmt& stmt = ir[id];
        words.push_back(static_cast<int64_t>(stmt.node.index()));
        words.push_back(int64_t{stmt.site.place.index} << 32 ^ stmt.site.stage.index);
    }
    return XXH3_64bits(words.data(), words.size() * sizeof(int64_t));
}

} // namespace lw
