#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/passes.h"
#include "engine/lower/witness/witnessed_program.h"

#include <functional>
#include <utility>

namespace lw {
namespace {

/// A guard that has nothing left behind it stays for its witness alone, and so does what stands around it.
/// This gives no statement for those.
StmtId without_witnesses(Ir& ir, StmtId id) {
    Stmt::Node node = ir[id].node;
    if (auto* store = std::get_if<Store>(&node)) {
        store->witness.clear();
    }
    auto* branch = std::get_if<If>(&node);
    if (branch && !std::exchange(branch->witness, {}).empty() && ir[branch->then].as<Block>() &&
        children(ir[branch->then]).empty()) {
        return {};
    }
    bool has_lost = false;
    bool acts = false;
    for (StmtId* child : child_fields(node)) {
        if (*child) {
            *child = without_witnesses(ir, *child);
            has_lost |= !*child;
            acts |= *child && !ir[*child].as<Let>();
        }
    }
    if (has_lost && !acts) {
        return {};
    }
    if (const auto* fork = std::get_if<Fork>(&node); fork && has_lost) {
        return fork->producer ? fork->producer : fork->consumer;
    }
    if (branch && !branch->then) {
        *branch = {negation(branch->condition), branch->otherwise};
    }
    return map_children(ir, id, std::move(node), std::identity());
}

} // namespace

StmtId drop_witnesses(Lowering& cx, StmtId program) {
    return remove_unused_lets(cx, cx.ir.block(site_after(cx.ir, program), {without_witnesses(cx.ir, program)}));
}

StmtId witnessed_program(const Lowered& lowered) {
    return lowered.passes.at(lowered.passes.size() - 2).program;
}

} // namespace lw
