#include "engine/ir/ir.h"

#include "engine/ir/facts.h"
#include "engine/ir/fold.h"
#include "engine/ir/operators.h"

#include <fmt/core.h>
#include <tsl/robin_set.h>

#include <algorithm>
#include <memory_resource>

namespace lw {
namespace {

struct StructureHash {
    size_t operator()(const ExprNode* node) const {
        auto hash = static_cast<uint64_t>(node->op);
        const auto mix = [&](int64_t word) { hash = (hash ^ (hash >> 29) ^ word) * 0x9E3779B97F4A7C15; };
        mix(node->type.lanes << 16 | node->type.bits << 8 | static_cast<int>(node->type.code));
        mix(node->payload);
        for (const Expr arg : node->args) {
            mix(arg->id.index);
        }
        for (const int64_t coefficient : node->coefficients) {
            mix(coefficient);
        }
        // The table takes the low bits, which a product mixes least.
        return hash ^ (hash >> 32);
    }
};

struct SameStructure {
    bool operator()(const ExprNode* a, const ExprNode* b) const {
        return a->op == b->op && a->type == b->type && a->payload == b->payload &&
               std::ranges::equal(a->args, b->args) && std::ranges::equal(a->coefficients, b->coefficients);
    }
};

/// With each entry's hash beside it, so that a search reads only the node that it finds.
using SharedNodes =
    tsl::robin_set<const ExprNode*, StructureHash, SameStructure, std::allocator<const ExprNode*>, true>;

VarId youngest_in(const ExprNode& node) {
    VarId youngest = node.op == Op::Var ? node.var() : VarId{};
    for (const Expr arg : node.args) {
        youngest = std::max(youngest, arg->youngest);
    }
    return youngest;
}

/// It may change from one turn of a loop to the next though nothing in its definition does, just as a load may.
bool is_snapshot(const Variable& variable) {
    return variable.role == VarRole::Snapshot && (!variable.definition || variable.definition->reads_memory);
}

} // namespace

struct Ir::Storage {
    template <typename Item>
    std::span<const Item> keep(std::span<const Item> items) {
        if (items.empty()) {
            return {};
        }
        Item* copy = std::pmr::polymorphic_allocator<Item>(&memory).allocate(items.size());
        std::uninitialized_copy(items.begin(), items.end(), copy);
        return {copy, items.size()};
    }

    /// Where the equal of a node would be. Variables that are made together are used together, so the table that the
    /// work on one stage needs stays in the cache however long the pipeline is.
    SharedNodes& shared_with(const ExprNode& node) {
        constexpr size_t variables_per_table = 64;
        const size_t table = static_cast<size_t>(youngest_in(node).index + 1) / variables_per_table;
        while (shared.size() <= table) {
            shared.emplace_back(8 * variables_per_table);
        }
        return shared[table];
    }

    std::pmr::monotonic_buffer_resource memory;
    std::vector<SharedNodes> shared;
    /// The node of each variable that has one.
    std::vector<Expr> of_variable;
};

std::optional<int64_t> as_int(Expr e) {
    if (e->op == Op::Broadcast) {
        e = e->args[0];
    }
    return e->op == Op::Constant && !e->type.is_float() ? std::optional(e->payload) : std::nullopt;
}

Ir::Ir() : storage_(std::make_unique<Storage>()) {}

Ir::~Ir() = default;

VarId Ir::add(Variable variable) {
    return variables_.add(std::move(variable));
}

VarId Ir::define(std::string name, VarRole role, Expr value) {
    return add(
        {.name = std::move(name), .type = value->type, .role = role, .origin = value->origin, .definition = value});
}

BufferId Ir::add_external(std::string name, Type type, int dimensions, BufferKind kind, OriginId origin) {
    BufferInfo buffer{std::move(name), type, kind, origin};
    for (int d = 0; d < dimensions; d++) {
        const auto shape = [&](std::string_view what, Expr least = {}) {
            return var(add({.name = fmt::format("{}.{}.{}", buffer.name, what, d),
                            .role = VarRole::Shape,
                            .origin = origin,
                            .range = {least, {}},
                            .dimension = d}));
        };
        buffer.dimensions.push_back({shape("min"), shape("extent", index(1)), shape("stride")});
    }
    buffer.layout = buffer.dimensions;
    if (dimensions > 0) {
        buffer.layout[0].stride = index(1);
    }
    return buffers.add(std::move(buffer));
}

StmtId Ir::add(const Site& site, Stmt::Node node) {
    return statements_.add({site, std::move(node)});
}

StmtId Ir::block(const Site& site, const std::vector<StmtId>& body) {
    Block flat;
    for (const StmtId stmt : body) {
        if (const Block* inner = stmt ? statements_[stmt].as<Block>() : nullptr) {
            flat.body.insert(flat.body.end(), inner->body.begin(), inner->body.end());
        } else if (stmt) {
            flat.body.push_back(stmt);
        }
    }
    return add(site, std::move(flat));
}

Expr Ir::var(VarId id) {
    std::vector<Expr>& nodes = storage_->of_variable;
    nodes.resize(variables_.size());
    if (!nodes[id.index]) {
        nodes[id.index] = intern(Op::Var, variables_[id].type, {}, id.index);
    }
    return nodes[id.index];
}

Expr Ir::constant(Scalar value) {
    return intern(Op::Constant, value.type, {}, value.payload);
}

Expr Ir::constant(Type type, int64_t value) {
    return broadcast(constant(Scalar::from_int(type.element(), value)), type.lanes);
}

Expr Ir::written(OriginId origin, Op op, Type type, std::span<const Expr> args, int64_t payload) {
    return allocate({.origin = origin, .op = op, .type = type, .payload = payload, .args = args});
}

Expr Ir::make(Op op, Type type, std::span<const Expr> args, int64_t payload) {
    const ExprNode wanted{.ir = this, .op = op, .type = type, .payload = payload, .args = args};
    // Only what would not fold gets shared, so finding it saves trying the rules again.
    const SharedNodes& shared = storage_->shared_with(wanted);
    const auto found = shared.find(&wanted);
    Expr e = found != shared.end() ? Expr(*found) : fold(wanted);
    if (!e) {
        e = intern(op, type, args, payload);
    }
    return e->facts.low == e->facts.high ? constant(type, e->facts.low) : e;
}

Expr Ir::intern(Op op, Type type, std::span<const Expr> args, int64_t payload, std::span<const int64_t> coefficients) {
    const ExprNode wanted{.origin = current_origin_,
                          .op = op,
                          .type = type,
                          .payload = payload,
                          .args = args,
                          .coefficients = coefficients};
    const SharedNodes& shared = storage_->shared_with(wanted);
    if (const auto found = shared.find(&wanted); found != shared.end()) {
        return Expr(*found);
    }
    const Expr e = allocate(wanted);
    storage_->shared_with(wanted).insert(e.operator->());
    return e;
}

Expr Ir::allocate(ExprNode node) {
    node.ir = this;
    node.id = {expressions_.size()};
    node.args = storage_->keep(node.args);
    node.coefficients = storage_->keep(node.coefficients);
    node.reads_memory =
        node.op == Op::Call || node.is_load() || (node.op == Op::Var && is_snapshot((*this)[node.var()]));
    node.youngest = youngest_in(node);
    for (const Expr arg : node.args) {
        node.reads_memory |= arg->reads_memory;
        node.height = std::max(node.height, arg->height + 1);
    }
    node.facts = derive_facts(node);
    return (*this)[expressions_.add(node)];
}

} // namespace lw
