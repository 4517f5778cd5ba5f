#pragma once

#include "engine/pipeline/algorithm/rejection.h"
#include "engine/pipeline/pipeline.h"

#include <unordered_map>
#include <unordered_set>

namespace lw {

using DomainId = Id<struct DomainTag>;

/// What a Func was declared to hold, before it is defined.
struct Signature {
    std::optional<Type> type;
    std::optional<int> dimensions;
};

/// Builds the Funcs of a Pipeline under Halide's rules. A definition or call that breaks one throws a Rejection.
class Algorithm {
public:
    explicit Algorithm(Pipeline& pipeline) : pipeline_(pipeline) {}

    Pipeline& pipeline() const { return pipeline_; }
    Ir& ir() const { return *pipeline_.ir; }

    /// A node as written. Refuses to let expressions grow past what lowering can walk.
    Expr node(OriginId origin, Op op, Type type, std::span<const Expr> args, int64_t payload = 0);
    Expr use(OriginId origin, VarId var);

    /// The one Var, or RVar for schedules, that has this name.
    VarId named_var(const std::string& name, VarRole role, OriginId origin);
    /// A variable that is unlike every other, whatever its name.
    VarId fresh_var(std::string name, VarRole role, OriginId origin);
    /// `_0`, `_1` and so on.
    VarId implicit_var(int index);
    /// Stands for as many implicit Vars as a call or definition lacks.
    VarId placeholder();

    /// An RDom. Its RVars are `name.x`, `name.y` and so on.
    DomainId add_domain(const std::string& name, const std::vector<Range>& ranges, OriginId origin);
    void rename_domain(DomainId domain, const std::string& name);
    const std::vector<ReductionVar>& domain(DomainId id) const { return domains_[id]; }
    /// Nothing for a Var, or an RVar that only a schedule knows.
    DomainId domain_of(VarId var) const;

    FuncId add_func(std::string name, OriginId origin, Signature signature = {});
    /// What the Func holds if it is defined, else what it was declared to.
    Signature signature(FuncId func) const;
    Expr call(OriginId origin, FuncId func, std::vector<Expr> args);
    Expr load(OriginId origin, BufferId buffer, std::vector<Expr> args);
    /// `func(args) = value`: the pure definition if there is none yet, else an update.
    StageId define(OriginId origin, FuncId func, std::vector<Expr> args, Expr value);
    /// `func(args) += value` and its kin. An undefined Func first gets the operator's identity as its pure definition.
    StageId accumulate(OriginId origin, FuncId func, std::vector<Expr> args, Op op, Expr value);

private:
    std::vector<Expr> coordinates(OriginId origin, const std::string& name, int dimensions, std::vector<Expr> args);
    void expand_placeholder(std::vector<Expr>& args, int count);
    void expand_left_side(FuncId func, std::vector<Expr>& args, Expr value);
    void check_pure(const Stage& stage, const std::vector<Expr>& nodes) const;
    void check_update(Stage& stage, const std::vector<Expr>& nodes) const;
    void check_recursive_call(const Stage& stage, Expr call) const;
    Span span(Expr e) const { return ir().span(e->origin); }

    Pipeline& pipeline_;
    std::unordered_map<std::string, VarId> vars_;
    std::unordered_map<std::string, VarId> rvars_;
    Table<DomainId, std::vector<ReductionVar>> domains_;
    std::unordered_map<VarId, DomainId> domain_of_;
    std::vector<Signature> signatures_;
    /// Where another Func's definition first called each Func, after which it can have no more updates.
    std::unordered_map<FuncId, Span> first_use_;
    /// By ExprId.
    std::vector<uint16_t> depths_;
};

/// Each node under the roots once, operands first and from left to right. It needs no stack, however deep they are.
std::vector<Expr> nodes_under(std::span<const Expr> roots);

} // namespace lw
