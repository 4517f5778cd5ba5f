// Random numbers. They are a hash of the same things as in Halide, with its constants, so that pictures agree.

#include "engine/pipeline/algorithm/writer.h"

namespace lw {
namespace {

/// A polynomial that permutes the 32-bit integers, of the state so far plus `value`.
Expr stirred(const Writer& w, Expr state, Expr value) {
    value = w.cast(Type::unsigned_int(32), value);
    const Expr x = state ? w.binary(Op::Add, state, value) : value;
    const Expr linear = w.binary(Op::Add, w.binary(Op::Mul, x, 1'040'796'640), 1'121'052'041);
    return w.binary(Op::Add, w.binary(Op::Mul, linear, x), 576'942'909);
}

} // namespace

Expr Algorithm::random_bits(OriginId origin, Expr seed) {
    const Writer w(*this, origin);
    if (!random_mark_) {
        random_mark_ = ir().add({.name = "a random number", .type = Type::unsigned_int(32), .role = VarRole::Pure});
    }
    const Expr seeded = seed ? stirred(w, {}, seed) : Expr();
    const Expr state = stirred(w, seeded, w.number(Type::index(), random_count_++));
    return w.binary(Op::BitXor, state, use(origin, random_mark_));
}

void Algorithm::finish_random_bits(Stage& stage) {
    std::vector<VarId> vars;
    for (const Expr arg : stage.args) {
        if (arg->op == Op::Var && ir()[arg->var()].role == VarRole::Pure) {
            vars.push_back(arg->var());
        }
    }
    for (const ReductionVar& r : stage.domain) {
        vars.push_back(r.var);
    }
    // In Halide each input is wrapped in a Func from the start.
    const int64_t number = pipeline_.stages.size() + hidden_definitions_ + std::ssize(pipeline_.buffer_inputs);
    const auto finish = [&](Expr e) {
        if (e->op != Op::BitXor || !is_random_mark(e->args[1])) {
            return e;
        }
        const Writer w(*this, e->origin);
        Expr state = stirred(w, e->args[0], w.number(Type::index(), number));
        for (auto var = vars.rbegin(); var != vars.rend(); ++var) {
            state = stirred(w, state, use(e->origin, *var));
        }
        // The low bits alone have a short period.
        return w.binary(Op::BitXor, state, w.binary(Op::ShiftRight, state, 16));
    };
    for (std::vector<Expr>* list : {&stage.args, &stage.values, &stage.conditions}) {
        replace_nodes(*list, finish);
    }
}

} // namespace lw
