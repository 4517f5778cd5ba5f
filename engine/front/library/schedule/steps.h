#pragma once

#include "engine/front/library/schedule/arguments.h"
#include "engine/ir/ir.h"

namespace lw::front {

/// Applies the primitive directives of one call to the stage that it was called on.
class Steps {
public:
    /// The splits take their tail from the call's TailStrategy, if it has one.
    explicit Steps(const Call& c);

    StageId stage() const { return stage_; }
    VarRef var(size_t index) const { return var_ref(c_.args[index]); }
    /// For a loop that the schedule cannot name.
    VarRef unnamed_var(std::string name, VarRole role, Span span) const;
    void apply(const decltype(Directive::action)& action) const;

    void split(VarRef old, VarRef outer, VarRef inner, const Value& factor) const;
    /// Splits the first argument's loop, which keeps its name, and gives the new inner one.
    VarRef split_off(std::string_view suffix, const Value& factor) const;
    void fuse(VarRef inner, VarRef outer, VarRef fused) const;
    void rename(VarRef old, VarRef made) const;
    /// All lists have one length, but that of the tails may be empty.
    void tile(const Values& olds, const Values& outers, const Values& inners, const Values& factors,
              const Values& tails);

private:
    void take_tail(const Value& tail);
    bool is_rvar(VarRef ref) const;
    const std::string& name(VarRef ref) const;

    const Call& c_;
    StageId stage_;
    OriginId origin_;
    Tail tail_ = Tail::Auto;
    Span tail_span_;
};

} // namespace lw::front
