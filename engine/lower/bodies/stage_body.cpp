#include "engine/lower/bodies/stage_body.h"

#include "engine/ir/operators.h"

#include <algorithm>

namespace lw {
namespace {

/// Takes one alternative of each `scatter` and `gather`.
class AlternativePicker : public ExprRewriter {
public:
    explicit AlternativePicker(size_t index) : index_(index) {}

private:
    Expr rewrite(Expr e) override { return e->op == Op::Several ? (*this)(e->args[index_]) : rewrite_operands(e); }

    size_t index_;
};

/// A value, and the condition under which there is one. Without a value there never is, without a condition always.
struct Partial {
    Expr value;
    Expr condition;
};

Expr if_both(Expr a, Expr b) {
    if (a && b) {
        return both(a, b);
    }
    return a ? a : b;
}

/// Whatever uses an `undef` has no value either, but for a select that does not choose it.
class UndefRemover {
public:
    Partial operator()(Expr e) {
        if (const auto found = done_.find(e); found != done_.end()) {
            return found->second;
        }
        const Partial result = e->op == Op::Select ? of_select(e) : of_operation(e);
        return done_[e] = result;
    }

private:
    Partial of_operation(Expr e) {
        std::vector<Expr> args;
        Expr condition;
        for (const Expr arg : e->args) {
            const Partial operand = (*this)(arg);
            if (!operand.value) {
                return {};
            }
            args.push_back(operand.value);
            condition = if_both(condition, operand.condition);
        }
        if (e->op == Op::Undef) {
            return {};
        }
        return {std::ranges::equal(args, e->args) ? e : rebuild(e, args), condition};
    }

    Partial of_select(Expr e) {
        const Partial test = (*this)(e->args[0]);
        const Partial then = (*this)(e->args[1]);
        const Partial otherwise = (*this)(e->args[2]);
        if (!test.value || (!then.value && !otherwise.value)) {
            return {};
        }
        if (!then.value || !otherwise.value) {
            const Partial& side = then.value ? then : otherwise;
            const Expr is_chosen = then.value ? test.value : negation(test.value);
            return {side.value, if_both(if_both(test.condition, is_chosen), side.condition)};
        }
        const auto or_true = [&](Expr condition) {
            return condition ? condition : e->ir->constant(Type::boolean(), 1);
        };
        const Expr chosen = then.condition || otherwise.condition
                                ? select(test.value, or_true(then.condition), or_true(otherwise.condition))
                                : Expr();
        return {rebuild(e, std::array{test.value, then.value, otherwise.value}), if_both(test.condition, chosen)};
    }

    std::unordered_map<Expr, Partial> done_;
};

/// Gives nothing if it never stores.
std::optional<StageBody::Write> without_undef(StageBody::Write write) {
    UndefRemover remover;
    const auto keeps = [&](Expr& e) {
        const Partial partial = remover(e);
        e = partial.value;
        write.condition = if_both(write.condition, partial.condition);
        return static_cast<bool>(e);
    };
    if (!std::ranges::all_of(write.args, keeps) || !keeps(write.value)) {
        return {};
    }
    return write;
}

} // namespace

std::vector<StageBody::Write> writes_of(std::span<const Expr> args, std::span<const Expr> values) {
    std::vector<Expr> roots(args.begin(), args.end());
    roots.insert(roots.end(), values.begin(), values.end());
    size_t alternatives = 0;
    bool has_undef = false;
    for_each_node(roots, [&](Expr e) {
        alternatives = e->op == Op::Several ? e->args.size() : alternatives;
        has_undef |= e->op == Op::Undef;
    });

    std::vector<StageBody::Write> writes;
    for (size_t index = 0; index < std::max<size_t>(alternatives, 1); index++) {
        std::vector<Expr> picked = roots;
        if (alternatives > 0) {
            std::ranges::transform(roots, picked.begin(), AlternativePicker(index));
        }
        const auto coordinates = std::span(picked).first(args.size());
        for (size_t i = 0; i < values.size(); i++) {
            const StageBody::Write write{
                static_cast<int>(i), {coordinates.begin(), coordinates.end()}, picked[args.size() + i]};
            if (const auto kept = has_undef ? without_undef(write) : write) {
                writes.push_back(*kept);
            }
        }
    }
    return writes;
}

std::vector<Expr*> expression_fields(StageBody& body) {
    std::vector<Expr*> fields;
    const auto add = [&](Expr& e) {
        if (e) {
            fields.push_back(&e);
        }
    };
    std::ranges::for_each(body.conditions, add);
    for (StageBody::Effect& effect : body.effects) {
        add(effect.condition);
        std::ranges::for_each(effect.values, add);
    }
    for (StageBody::Write& write : body.writes) {
        std::ranges::for_each(write.args, add);
        add(write.value);
        add(write.condition);
    }
    return fields;
}

} // namespace lw
