#include "engine/backend/source/expressions.h"

#include "engine/ir/facts.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <utility>

namespace lw::source {
namespace {

/// Sums of what is loaded keep their shape, since opening them would undo what they share.
bool is_kept_as_sum(Expr e) {
    return e->type.element() == Type::index() && (!e->reads_memory || e->op == Op::Ramp);
}

} // namespace

Expressions::Expressions(const Ir& ir, StmtId kernel, Draft& draft, Operations& operations, Indices& indices,
                         Memory& memory)
    : ir_(ir), draft_(draft), operations_(operations), indices_(indices), memory_(memory) {
    for_each_stmt(ir, kernel, [&](StmtId id) {
        if (const auto* let = ir[id].as<Let>()) {
            inner_.insert(let->var);
        } else if (const auto* loop = ir[id].as<For>()) {
            inner_.insert(loop->var);
        }
    });
}

void Expressions::begin_statement(StmtId stmt) {
    draft_.stmt = stmt;
    values_.clear();
    sums_.clear();
}

void Expressions::bind(const Let& let) {
    const std::string& name = ir_[let.var].name;
    for (int lane = 0; lane < let.value->type.lanes; ++lane) {
        if (is_kept_as_sum(let.value)) {
            indices_.name(bound_indices_[{let.var, lane}] = index(let.value, lane), name);
        } else {
            draft_.name(bound_values_[{let.var, lane}] = value(let.value, lane), name);
        }
    }
}

bool Expressions::is_known_to_host(Expr e) {
    if (const auto found = known_to_host_.find(e); found != known_to_host_.end()) {
        return found->second;
    }
    const bool is_own = e->type.is_vector() || e->is_load() || (e->op == Op::Var && inner_.contains(e->var()));
    return known_to_host_[e] = !is_own && std::ranges::all_of(e->args, [&](Expr arg) { return is_known_to_host(arg); });
}

Value Expressions::value(Expr e, int lane) {
    lane = e->type.is_vector() ? lane : 0;
    if (const auto found = values_.find({e->id, lane}); found != values_.end()) {
        return found->second;
    }
    // Index arithmetic is shared between stages, so its origin may lie in another.
    const OriginId outer = std::exchange(draft_.origin, e->reads_memory ? e->origin : OriginId{});
    const Value made = compute_value(e, lane);
    if (draft_.origin && !ir_.origins[draft_.origin].name.empty()) {
        draft_.suggest(made, ir_.origins[draft_.origin].name);
    }
    draft_.origin = outer;
    return values_[{e->id, lane}] = made;
}

Value Expressions::compute_value(Expr e, int lane) {
    if (e->op == Op::Constant) {
        return operations_.literal(e->scalar());
    }
    if (const auto as_sum = sum(e, lane)) {
        return indices_.total(*as_sum, "bound");
    }
    if (is_known_to_host(e)) {
        const bool has_name = e->origin && !ir_.origins[e->origin].name.empty();
        return indices_.argument({e->type, {{1, {e}}}}, has_name ? ir_.origins[e->origin].name : "value");
    }
    switch (e->op) {
    case Op::Var:
        return inner_.contains(e->var()) ? bound_values_.at({e->var(), lane}) : value(ir_[e->var()].definition, lane);
    case Op::Broadcast:
        return value(e->args[0]);
    case Op::Reduce:
        return reduction(e);
    case Op::Load:
    case Op::MaskedLoad:
        if (held && held->buffer == e->buffer() && std::ranges::equal(held->coordinates, e->coordinates())) {
            return held->value;
        } else {
            const std::vector<Index> at = point(e->coordinates(), lane);
            return memory_.load(e->buffer(), at, e->op == Op::MaskedLoad ? value(e->args.back(), lane) : Value{});
        }
    default:
        return operation(e, lane);
    }
}

Value Expressions::operation(Expr e, int lane) {
    std::vector<Operand> operands;
    for (const Expr arg : e->args) {
        operands.push_back({value(arg, lane), arg->type.element(), arg->facts});
    }
    return operations_.apply(e->op, e->type.element(), operands);
}

Value Expressions::reduction(Expr e) {
    const Expr vector = e->args[0];
    Value result = value(vector, 0);
    for (int lane = 1; lane < vector->type.lanes; ++lane) {
        const Operand operands[] = {{result, e->type, facts_of_type(e->type)},
                                    {value(vector, lane), e->type, vector->facts}};
        result = operations_.apply(static_cast<Op>(e->payload), e->type, operands);
    }
    return result;
}

std::optional<Index> Expressions::sum(Expr e, int lane) {
    if (e->op == Op::Var) {
        const auto found = bound_indices_.find({e->var(), lane});
        return found != bound_indices_.end() ? std::optional(found->second) : std::nullopt;
    }
    if (!is_kept_as_sum(e)) {
        return std::nullopt;
    }
    Index result;
    switch (e->op) {
    case Op::Linear:
        result.constant = e->payload;
        for (size_t i = 0; i < e->args.size(); ++i) {
            result.add(index(e->args[i]), e->coefficients[i]);
        }
        return result;
    case Op::Broadcast:
        return index(e->args[0]);
    case Op::Ramp:
    case Op::Add:
    case Op::Sub:
        result = index(e->args[0], lane);
        result.add(index(e->args[1], lane), e->op == Op::Ramp ? lane : e->op == Op::Add ? 1 : -1);
        return result;
    case Op::Mul:
        for (const int side : {0, 1}) {
            if (const Index factor = index(e->args[side], lane); factor.is_constant()) {
                result.add(index(e->args[1 - side], lane), factor.constant);
                return result;
            }
        }
        return std::nullopt;
    default:
        return std::nullopt;
    }
}

Index Expressions::index(Expr e, int lane) {
    lane = e->type.is_vector() ? lane : 0;
    if (const auto found = sums_.find({e->id, lane}); found != sums_.end()) {
        return found->second;
    }
    auto result = sum(e, lane);
    if (!result) {
        result = is_known_to_host(e) ? host_index(e) : indices_.of(value(e, lane));
    }
    return sums_[{e->id, lane}] = *result;
}

std::vector<Index> Expressions::point(std::span<const Expr> coordinates, int lane) {
    std::vector<Index> result;
    for (const Expr coordinate : coordinates) {
        result.push_back(index(coordinate, lane));
    }
    return result;
}

} // namespace lw::source
