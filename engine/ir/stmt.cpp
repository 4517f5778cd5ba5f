#include "engine/ir/stmt.h"

namespace lw {

std::vector<StmtId> children(const Stmt& stmt) {
    if (const auto* block = stmt.as<Block>()) {
        return block->body;
    }
    if (const auto* loop = stmt.as<For>()) {
        return {loop->body};
    }
    if (const auto* produce = stmt.as<Produce>()) {
        return {produce->body};
    }
    if (const auto* branch = stmt.as<If>()) {
        return branch->otherwise ? std::vector{branch->then, branch->otherwise} : std::vector{branch->then};
    }
    return {};
}

std::vector<Expr> operands(const Stmt& stmt) {
    std::vector<Expr> found;
    if (const auto* let = stmt.as<Let>()) {
        found = {let->value};
    } else if (const auto* loop = stmt.as<For>()) {
        found = {loop->min, loop->extent};
    } else if (const auto* branch = stmt.as<If>()) {
        found = {branch->condition};
    } else if (const auto* store = stmt.as<Store>()) {
        found = store->coordinates;
        found.push_back(store->value);
        if (store->mask) {
            found.push_back(store->mask);
        }
    } else if (const auto* allocate = stmt.as<Allocate>()) {
        for (const Range& range : allocate->shape) {
            found.push_back(range.min);
            found.push_back(range.extent);
        }
    } else if (const auto* check = stmt.as<Check>()) {
        found = check->values;
        found.push_back(check->condition);
    }
    return found;
}

} // namespace lw
