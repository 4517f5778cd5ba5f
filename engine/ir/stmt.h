#pragma once

#include "engine/ir/expr.h"

#include <string>
#include <variant>
#include <vector>

namespace lw {

enum class LoopKind : uint8_t { Serial, Parallel, Vector, Unrolled };

/// Which part of a partitioned loop a copy runs. A WarmUp loop starts early once, to fill sliding windows.
enum class LoopPart : uint8_t { Whole, LeadingEdge, Steady, Tail, WarmUp };

/// Runs its statements in order. No Block stands directly in another.
struct Block {
    std::vector<StmtId> body;
};

/// Binds `var` until the end of the enclosing Block. Copies of a statement may bind it again, to the same value.
struct Let {
    VarId var;
    Expr value;
};

/// Runs `body` once for each value of `var` in [min, min + extent). The extent may be zero or negative.
struct For {
    VarId var;
    Expr min;
    Expr extent;
    LoopKind kind = LoopKind::Serial;
    StmtId body;
    LoopPart part = LoopPart::Whole;
};

/// The condition is a scalar, and `otherwise` may be absent.
struct If {
    Expr condition;
    StmtId then;
    StmtId otherwise;
};

/// Each coordinate is a scalar or has the value's lanes. Where lanes meet in one element, the last wins.
struct Store {
    BufferId buffer;
    std::vector<Expr> coordinates;
    Expr value;
    /// If defined, a vector of bool that says which lanes are written.
    Expr mask;
};

/// Dense storage with dimension 0 innermost, until the Free that follows in the same Block.
/// An extent that is zero or negative means that nothing will be touched.
struct Allocate {
    BufferId buffer;
    std::vector<Range> shape;
};

struct Free {
    BufferId buffer;
};

/// Marks the statements that compute a Func, with the producers that are computed inside it.
struct Produce {
    FuncId func;
    StmtId body;
};

/// Stops the run unless the scalar condition holds. Each `{}` in the message stands for one of the int32 values.
struct Check {
    Expr condition;
    std::string message;
    std::vector<Expr> values;
};

/// What every statement knows about where it came from.
struct Site {
    OriginId origin;
    PlaceId place;
    /// The stage that its time counts toward.
    StageId stage;
    /// The statement of an earlier pass that it was made from.
    StmtId replaces;
};

/// Statements form a tree: none stands in two places.
struct Stmt {
    using Node = std::variant<Block, Let, For, If, Store, Allocate, Free, Produce, Check>;

    Site site;
    Node node;

    template <typename Kind>
    const Kind* as() const {
        return std::get_if<Kind>(&node);
    }
};

/// The statements directly inside one.
std::vector<StmtId> children(const Stmt& stmt);
/// The expressions that a statement itself evaluates.
std::vector<Expr> operands(const Stmt& stmt);

} // namespace lw
