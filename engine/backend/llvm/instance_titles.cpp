#include "engine/backend/llvm/instance_titles.h"

namespace lw {

std::string title_of(const Pipeline& pipeline, const machine::Instance& instance) {
    const Ir& ir = *pipeline.ir;
    const Stmt& stmt = ir[instance.stmt];
    if (const auto* produce = stmt.as<Produce>()) {
        return pipeline.funcs[produce->func].name;
    }
    std::string stage = stmt.site.stage ? pipeline.name_of(stmt.site.stage) : pipeline.name;
    if (const auto* loop = stmt.as<For>()) {
        const std::string& var = ir[loop->var].name;
        return var.starts_with(stage) ? var : stage + "." + var;
    }
    return stage;
}

} // namespace lw
