#pragma once

#include "engine/base/source.h"
#include "engine/ir/stmt.h"

#include <memory>

namespace lw {

/// The words of the user's that a node came from.
struct Origin {
    Span span;
    /// The helper call or host loop that was running, whose own origin continues the chain.
    OriginId caller;
    /// In the origin of a host loop, which turn it was on.
    int iteration = -1;
    /// The C++ variable that first held the value, as in `Expr falling = ...`.
    std::string name;
};

enum class VarRole : uint8_t {
    /// A `Var` of the algorithm or schedule. Vars of one name are one variable.
    Pure,
    /// An `RVar`.
    Reduction,
    /// A scalar input.
    Scalar,
    /// A min, extent or stride of the caller's buffer.
    Shape,
    Loop,
    /// Where a stage is along one of its Vars, worked out from its loops.
    Coordinate,
    /// An end of a region or of a part of a loop.
    Bound,
    /// What was in memory when its Let ran. Unlike any other variable, it must not be replaced by its definition.
    Snapshot,
    /// A count that the two sides of a Fork share.
    Semaphore,
    /// Any other named value.
    Temporary,
};

/// A variable is assigned once, and refers only to older ones. So what is known of it holds wherever it is in scope,
/// and analyses need no scope. A pass that changes a let's value or a loop's range makes a new variable.
struct Variable {
    /// For people. It need not be unique, and nothing parses it.
    std::string name;
    Type type;
    VarRole role = VarRole::Temporary;
    OriginId origin;
    /// The value that a Let gives it.
    Expr definition;
    /// Ends that it is known to lie between, such as those of its loop.
    Interval range;
    FuncId func;
    StageId stage;
    int dimension = -1;
};

/// A Constant is a `Buffer` that the source has filled.
enum class BufferKind : uint8_t { Input, Output, Internal, Constant };

using TextId = Id<struct TextTag>;

struct BufferInfo {
    struct Dimension {
        Expr min;
        Expr extent;
        /// In elements.
        Expr stride;
    };

    std::string name;
    Type type;
    BufferKind kind = BufferKind::Internal;
    OriginId origin;
    /// Shape variables for the caller's buffers, and constants for a Constant.
    /// An internal buffer gets its shape from its Allocate.
    std::vector<Dimension> dimensions;
    /// The Func that it holds, unless it is an input.
    FuncId func;
    /// The elements of a Constant, laid out as `dimensions` say.
    std::vector<std::byte> contents;
    /// The same as `dimensions`, but with the value of each Shape variable that a constraint fixes. Set by lowering,
    /// whose prologue checks it, so addresses may be worked out from it.
    std::vector<Dimension> layout;
};

/// The arena of one revision. Making expressions and proving things write to it; all else may run on many threads.
class Ir {
public:
    Ir();
    Ir(const Ir&) = delete;
    Ir& operator=(const Ir&) = delete;
    ~Ir();

    Table<OriginId, Origin> origins;
    Table<BufferId, BufferInfo> buffers;
    /// Of Op::Require and Op::Print. A brace that is the user's own is doubled.
    Table<TextId, std::string> texts;
    /// While it is set, folding keeps the exact value of every float, NaN and the sign of zero included.
    bool strict_float = false;

    /// Where an origin points, or nowhere if there is none.
    Span span(OriginId origin) const { return origin ? origins[origin].span : Span{}; }

    VarId add(Variable variable);
    /// A new variable of the value's type that stands for it.
    VarId define(std::string name, VarRole role, Expr value);
    const Variable& operator[](VarId id) const { return variables_[id]; }
    /// For a variable that gets its name after it is made.
    void rename(VarId id, std::string name) { variables_[id].name = std::move(name); }
    int32_t var_count() const { return variables_.size(); }
    /// An input or output, with variables for its shape. Its extents are taken to be at least 1.
    BufferId add_external(std::string name, Type type, int dimensions, BufferKind kind, OriginId origin);

    StmtId add(const Site& site, Stmt::Node node);
    /// A Block of these statements, with inner Blocks opened and absent statements left out.
    StmtId block(const Site& site, const std::vector<StmtId>& body);
    const Stmt& operator[](StmtId id) const { return statements_[id]; }
    int32_t stmt_count() const { return statements_.size(); }

    Expr var(VarId id);
    Expr constant(Scalar value);
    /// Converted to the type, and broadcast if that is a vector.
    Expr constant(Type type, int64_t value);
    Expr index(int64_t value) { return constant(Type::index(), value); }
    /// A node just as the user wrote it: neither folded nor shared, so that its origin is exact.
    Expr written(OriginId origin, Op op, Type type, std::span<const Expr> args, int64_t payload = 0);
    /// The simplest known equivalent, shared with its equals. A new node takes the origin of the innermost OriginScope.
    Expr make(Op op, Type type, std::span<const Expr> args, int64_t payload = 0);
    /// Shared but not folded, for the folding rules themselves.
    Expr intern(Op op, Type type, std::span<const Expr> args, int64_t payload = 0,
                std::span<const int64_t> coefficients = {});
    Expr operator[](ExprId id) const { return Expr(&expressions_[id]); }
    int32_t expr_count() const { return expressions_.size(); }

private:
    friend class OriginScope;
    struct Storage;

    /// Copies a node and its operand lists into the arena, and works out what follows from them.
    Expr allocate(ExprNode node);

    Table<VarId, Variable> variables_;
    Table<StmtId, Stmt> statements_;
    Table<ExprId, ExprNode> expressions_;
    std::unique_ptr<Storage> storage_;
    OriginId current_origin_;
};

/// While it lives, new expressions take this origin, so no rewrite has to carry one by hand.
class OriginScope {
public:
    OriginScope(Ir& ir, OriginId origin) : ir_(ir), outer_(ir.current_origin_) {
        ir.current_origin_ = origin ? origin : outer_;
    }
    OriginScope(const OriginScope&) = delete;
    OriginScope& operator=(const OriginScope&) = delete;
    ~OriginScope() { ir_.current_origin_ = outer_; }

private:
    Ir& ir_;
    OriginId outer_;
};

} // namespace lw
