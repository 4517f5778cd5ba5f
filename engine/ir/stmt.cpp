#include "engine/ir/stmt.h"

#include <algorithm>

namespace lw {
namespace {

/// Visits the fields of a node that may be const.
template <typename Node, typename Visit>
void visit_children(Node& node, const Visit& visit) {
    if (auto* block = std::get_if<Block>(&node)) {
        std::ranges::for_each(block->body, visit);
    } else if (auto* loop = std::get_if<For>(&node)) {
        visit(loop->body);
    } else if (auto* produce = std::get_if<Produce>(&node)) {
        visit(produce->body);
    } else if (auto* branch = std::get_if<If>(&node)) {
        visit(branch->then);
        visit(branch->otherwise);
    } else if (auto* atomic = std::get_if<Atomic>(&node)) {
        visit(atomic->body);
    } else if (auto* fork = std::get_if<Fork>(&node)) {
        visit(fork->producer);
        visit(fork->consumer);
    } else if (auto* cached = std::get_if<Cached>(&node)) {
        visit(cached->body);
    } else if (auto* kernel = std::get_if<Kernel>(&node)) {
        visit(kernel->body);
    }
}

template <typename Node, typename Visit>
void visit_operands(Node& node, const Visit& visit) {
    if (auto* let = std::get_if<Let>(&node)) {
        visit(let->value);
    } else if (auto* loop = std::get_if<For>(&node)) {
        visit(loop->min);
        visit(loop->extent);
    } else if (auto* branch = std::get_if<If>(&node)) {
        visit(branch->condition);
    } else if (auto* store = std::get_if<Store>(&node)) {
        std::ranges::for_each(store->coordinates, visit);
        visit(store->value);
        visit(store->mask);
    } else if (auto* allocate = std::get_if<Allocate>(&node)) {
        for (auto& range : allocate->shape) {
            visit(range.min);
            visit(range.extent);
        }
    } else if (auto* check = std::get_if<Check>(&node)) {
        std::ranges::for_each(check->values, visit);
        visit(check->condition);
    } else if (auto* print = std::get_if<Print>(&node)) {
        std::ranges::for_each(print->values, visit);
    } else if (auto* prefetch = std::get_if<Prefetch>(&node)) {
        std::ranges::for_each(prefetch->coordinates, visit);
    } else if (auto* semaphore = std::get_if<Semaphore>(&node)) {
        visit(semaphore->count);
    } else if (auto* signal = std::get_if<Signal>(&node)) {
        visit(signal->semaphore);
        visit(signal->count);
    } else if (auto* cached = std::get_if<Cached>(&node)) {
        std::ranges::for_each(cached->key, visit);
    }
}

} // namespace

std::vector<StmtId*> child_fields(Stmt::Node& node) {
    std::vector<StmtId*> fields;
    visit_children(node, [&](StmtId& child) { fields.push_back(&child); });
    return fields;
}

std::vector<Expr*> operand_fields(Stmt::Node& node) {
    std::vector<Expr*> fields;
    visit_operands(node, [&](Expr& operand) { fields.push_back(&operand); });
    // A witness is rewritten like an operand, but is none, so that it decides nothing.
    const auto add_witness = [&](auto* holder) {
        for (Expr& part : holder ? holder->witness : std::span<Expr>()) {
            fields.push_back(&part);
        }
    };
    add_witness(std::get_if<Store>(&node));
    add_witness(std::get_if<If>(&node));
    return fields;
}

std::vector<StmtId> children(const Stmt& stmt) {
    std::vector<StmtId> found;
    visit_children(stmt.node, [&](StmtId child) {
        if (child) {
            found.push_back(child);
        }
    });
    return found;
}

std::vector<Expr> operands(const Stmt& stmt) {
    std::vector<Expr> found;
    visit_operands(stmt.node, [&](Expr operand) {
        if (operand) {
            found.push_back(operand);
        }
    });
    return found;
}

} // namespace lw
