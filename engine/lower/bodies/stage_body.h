#pragma once

#include "engine/lower/bodies/assumptions.h"

#include <map>

namespace lw {

/// A definition with its inlined Funcs written out, in variables of its own.
struct StageBody {
    /// One value that a point stores. All of a point's values are worked out before any is stored.
    struct Write {
        int element = 0;
        std::vector<Expr> args;
        Expr value;
        /// If defined, nothing is stored unless it holds.
        Expr condition;
    };
    /// A `require` or a `print`.
    struct Effect {
        Op op = Op::Require;
        OriginId origin;
        TextId text;
        Expr condition;
        std::vector<Expr> values;
    };

    /// Each RVar and Var that it loops over, and the variable that stands for it here.
    std::vector<std::pair<VarId, VarId>> vars;
    /// Of the RVars, which come first in `vars`.
    std::vector<Interval> domain;
    /// The `where` conditions that read no memory, and then in their order those that do.
    std::vector<Expr> guards;
    std::vector<Expr> conditions;
    std::vector<Effect> effects;
    std::vector<Write> writes;
    /// For each Func that it reads, its own included, the ends of the distinct coordinates in each dimension.
    std::map<FuncId, std::vector<std::vector<Interval>>> reads;
    /// From the specializations that lead to it, and those that do not.
    Assumptions assumptions;
};

/// The variants of a definition that can run. The first whose condition holds does.
struct Choice {
    struct Branch {
        /// Undefined in the last, unless the run fails when none holds.
        Expr condition;
        /// A specialization, or last the definition itself.
        StageId stage;
        DirectiveId directive;
    };

    std::vector<Branch> branches;
};

/// The stores of `func(args) = values`, with no Undef or Several left in them.
std::vector<StageBody::Write> writes_of(std::span<const Expr> args, std::span<const Expr> values);

/// Where a body keeps its expressions.
std::vector<Expr*> expression_fields(StageBody& body);

} // namespace lw
