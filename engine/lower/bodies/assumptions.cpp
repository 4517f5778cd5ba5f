#include "engine/lower/bodies/assumptions.h"

#include "engine/ir/operators.h"
#include "engine/lower/bodies/conditions.h"

#include <algorithm>

namespace lw {
namespace {

class Assumer : public ExprRewriter {
public:
    explicit Assumer(const Assumptions& assumptions) : assumptions_(assumptions) {}

private:
    Expr rewrite(Expr e) override {
        if (const Expr before = assumptions_.value_of(e)) {
            return before;
        }
        const Expr result = rewrite_operands(e);
        const Expr after = result != e ? assumptions_.value_of(result) : Expr();
        return after ? after : result;
    }

    const Assumptions& assumptions_;
};

} // namespace

void Assumptions::add(Expr condition, bool holds) {
    const Op op = condition->op;
    if (op == Op::Not) {
        add(condition->args[0], !holds);
    } else if (op == (holds ? Op::And : Op::Or)) {
        add(condition->args[0], holds);
        add(condition->args[1], holds);
    } else if (op == Op::Var) {
        values_[condition->var()] = condition->ir->constant(Type::boolean(), holds ? 1 : 0);
    } else if (op == (holds ? Op::Equal : Op::NotEqual) && condition->args[0]->op == Op::Var &&
               condition->args[1]->op == Op::Constant && !condition->args[1]->type.is_float()) {
        values_[condition->args[0]->var()] = condition->args[1];
    } else {
        true_.push_back(holds ? condition : opposite(condition));
    }
}

bool Assumptions::implies(Expr condition) const {
    const Expr excess = excess_of(condition);
    return std::ranges::any_of(true_, [&](Expr known) {
        const Expr known_excess = excess ? excess_of(known) : Expr();
        return known == condition || (known_excess && as_int(excess - known_excess).value_or(1) <= 0);
    });
}

Expr Assumptions::value_of(Expr e) const {
    if (e->op == Op::Var) {
        const auto found = values_.find(e->var());
        return found != values_.end() ? found->second : Expr();
    }
    if (true_.empty() || e->type != Type::boolean() || e->reads_memory || e->op == Op::Constant) {
        return {};
    }
    const bool holds = implies(e);
    return holds || implies(opposite(e)) ? e->ir->constant(e->type, holds ? 1 : 0) : Expr();
}

Expr Assumptions::operator()(Expr e) const {
    return empty() ? e : Assumer(*this)(e);
}

} // namespace lw
