#pragma once

#include "engine/pipeline/algorithm/rejection.h"
#include "engine/pipeline/pipeline.h"

#include <unordered_map>
#include <unordered_set>

namespace lw {

using DomainId = Id<struct DomainTag>;

/// The values of a Func at one point. Most Funcs have one.
using Tuple = std::vector<Expr>;

/// What a Func was declared to hold, before it is defined.
struct Signature {
    /// One for each value. Empty if they are not declared.
    std::vector<Type> types;
    std::optional<int> dimensions;
};

/// Builds the Funcs of a Pipeline under Halide's rules. A definition or call that breaks one throws a Rejection.
class Algorithm {
public:
    /// Fixes quote the sources.
    Algorithm(Pipeline& pipeline, const Sources& sources) : pipeline_(pipeline), sources_(sources) {}

    Pipeline& pipeline() const { return pipeline_; }
    Ir& ir() const { return *pipeline_.ir; }

    /// A node as written. Refuses to let expressions grow past what lowering can walk.
    Expr node(OriginId origin, Op op, Type type, std::span<const Expr> args, int64_t payload = 0);
    Expr use(OriginId origin, VarId var);
    /// Puts `replace(node)` for each node under the roots, operands first. What is made anew keeps its origin.
    void replace_nodes(std::span<Expr> roots, const std::function<Expr(Expr)>& replace);

    /// The one Var, or RVar for schedules, that has this name.
    VarId named_var(const std::string& name, VarRole role, OriginId origin);
    /// A variable that is unlike every other, whatever its name.
    VarId fresh_var(std::string name, VarRole role, OriginId origin);
    /// A name by which `named_var` finds this variable from now on: its own, unless another has that.
    std::string claim_name(VarId var);
    /// `_0`, `_1` and so on.
    VarId implicit_var(int index);
    /// Stands for as many implicit Vars as a call or definition lacks.
    VarId placeholder();

    /// An RDom. Its RVars are `name.x`, `name.y` and so on.
    DomainId add_domain(const std::string& name, const std::vector<Range>& ranges, OriginId origin);
    void rename_domain(DomainId domain, const std::string& name);
    const std::vector<ReductionVar>& domain(DomainId id) const { return domains_[id].vars; }
    /// `RDom::where`.
    void restrict_domain(DomainId domain, Expr condition, Span span);
    const std::vector<Expr>& conditions(DomainId id) const { return domains_[id].conditions; }
    /// Nothing for a Var, or an RVar that only a schedule knows.
    DomainId domain_of(VarId var) const;

    FuncId add_func(std::string name, OriginId origin, Signature signature = {});
    /// What the Func holds if it is defined, else what it was declared to.
    Signature signature(FuncId func) const;
    /// All of the Func's values.
    Tuple call(OriginId origin, FuncId func, std::vector<Expr> args);
    Expr load(OriginId origin, BufferId buffer, std::vector<Expr> args);
    /// `func(args) = value`: the pure definition if there is none yet, else an update.
    StageId define(OriginId origin, FuncId func, std::vector<Expr> args, Tuple values);
    /// `func(args) += value` and its kin. An undefined Func first gets the operator's identity as its pure definition.
    StageId accumulate(OriginId origin, FuncId func, std::vector<Expr> args, Op op, Tuple values);

    /// A uint32 that `define` makes depend on the point and the definition, but on no schedule. `seed` may be absent.
    Expr random_bits(OriginId origin, Expr seed);
    /// Until then it holds this variable, so that it is refused wherever a Var would be.
    bool is_random_mark(Expr e) const { return e->op == Op::Var && e->var() == random_mark_; }
    /// Random numbers depend on how many definitions came before, and Halide's helpers make more than ours.
    void count_hidden_definitions(int count) { hidden_definitions_ += count; }

    /// Offers to cast `e`, which is a part of `whole`.
    Rejection with_cast(Rejection rejection, Expr e, OriginId whole, Type type) const;
    /// Points at another Func of the same name that is defined, as when a local variable hides a member.
    Rejection with_namesake(Rejection rejection, FuncId undefined) const;

private:
    struct Domain {
        std::vector<ReductionVar> vars;
        std::vector<Expr> conditions;
        /// The first update over it, after which it takes no more conditions.
        OriginId first_use;
    };

    std::vector<Expr> coordinates(OriginId origin, const std::string& name, int dimensions, std::vector<Expr> args);
    void expand_placeholder(std::vector<Expr>& args, int count);
    void expand_left_side(FuncId func, std::vector<Expr>& args, const Tuple& values);
    void check_pure(const Stage& stage, const std::vector<Expr>& nodes) const;
    void check_declared(const Stage& stage) const;
    void check_size(OriginId origin, FuncId func, const Tuple& values) const;
    void check_types(const Stage& update) const;
    void take_domain(Stage& stage);
    void check_update(const Stage& stage, const std::vector<Expr>& nodes) const;
    void check_recursive_call(const Stage& stage, Expr call) const;
    void finish_random_bits(Stage& stage);
    Span span(Expr e) const { return ir().span(e->origin); }

    Pipeline& pipeline_;
    const Sources& sources_;
    std::unordered_map<std::string, VarId> vars_;
    std::unordered_map<std::string, VarId> rvars_;
    Table<DomainId, Domain> domains_;
    std::unordered_map<VarId, DomainId> domain_of_;
    std::vector<Signature> signatures_;
    /// Where another Func's definition first called each Func, after which it can have no more updates.
    std::unordered_map<FuncId, Span> first_use_;
    VarId random_mark_;
    int random_count_ = 0;
    int hidden_definitions_ = 0;
    /// By ExprId.
    std::vector<uint16_t> depths_;
};

/// The 2 of the name `_2`, or -1 if it is not that of an implicit Var.
int implicit_index(std::string_view name);

/// Each node under the roots once, operands first and from left to right. It needs no stack, however deep they are.
std::vector<Expr> nodes_under(std::span<const Expr> roots);

} // namespace lw
