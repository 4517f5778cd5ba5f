#include "engine/front/library/schedule/steps.h"

#include "engine/front/library/builder.h"

namespace lw::front {

Steps::Steps(const Call& c) : c_(c), stage_(stage_called(c)), origin_(directive_origin(c)) {
    if (const Value* tail = enum_argument(c, "TailStrategy")) {
        take_tail(*tail);
    }
}

VarRef Steps::unnamed_var(std::string name, VarRole role, Span span) const {
    return {c_.builder.algorithm.fresh_var(std::move(name), role, origin_), span};
}

void Steps::apply(const Builder::Action& action) const {
    c_.builder.direct({origin_, stage_, action});
}

void Steps::split(VarRef old, VarRef outer, VarRef inner, const Value& factor) const {
    for (const VarRef made : {outer, inner}) {
        if (is_rvar(made) != is_rvar(old)) {
            throw Rejection(
                made.span, "'{}' is {}, so what it is split into must be too, but '{}' is not; declare it as {} {}",
                name(old), is_rvar(old) ? "an RVar" : "a Var", name(made), is_rvar(old) ? "RVar" : "Var", name(made));
        }
    }
    apply(Split{old, outer, inner, int32_argument(c_, factor, "the factor"), tail_, tail_span_});
}

VarRef Steps::split_off(std::string_view suffix, const Value& factor) const {
    const VarRef old = var(0);
    const VarRef inner = unnamed_var(fmt::format("{}.{}", name(old), suffix), c_.builder.ir()[old.var].role, old.span);
    split(old, old, inner, factor);
    return inner;
}

void Steps::fuse(VarRef inner, VarRef outer, VarRef fused) const {
    if (!is_rvar(fused) && (is_rvar(inner) || is_rvar(outer))) {
        throw Rejection(fused.span, "'{}' must be an RVar, since it is fused from one", name(fused));
    }
    if (is_rvar(fused) && !is_rvar(inner) && !is_rvar(outer)) {
        throw Rejection(fused.span, "'{}' must be a Var, since it is fused from two", name(fused));
    }
    apply(Fuse{inner, outer, fused});
}

void Steps::rename(VarRef old, VarRef made) const {
    if (is_rvar(made) != is_rvar(old)) {
        throw Rejection(made.span, "'{}' is {}, so its new name must be too, but '{}' is not", name(old),
                        is_rvar(old) ? "an RVar" : "a Var", name(made));
    }
    apply(Rename{old, made});
}

void Steps::tile(const Values& olds, const Values& outers, const Values& inners, const Values& factors,
                 const Values& tails) {
    Reorder order;
    for (size_t i = 0; i < olds.size(); i++) {
        if (!tails.empty()) {
            take_tail(tails[i]);
            tail_span_ = {};
        }
        split(var_ref(olds[i]), var_ref(outers[i]), var_ref(inners[i]), factors[i]);
        order.vars.push_back(var_ref(inners[i]));
    }
    for (const Value& outer : outers) {
        order.vars.push_back(var_ref(outer));
    }
    apply(order);
}

void Steps::take_tail(const Value& tail) {
    tail_ = enumerator<Tail>(tail);
    tail_span_ = tail.span;
}

bool Steps::is_rvar(VarRef ref) const {
    return c_.builder.ir()[ref.var].role == VarRole::Reduction;
}

const std::string& Steps::name(VarRef ref) const {
    return c_.builder.ir()[ref.var].name;
}

} // namespace lw::front
