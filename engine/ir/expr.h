#pragma once

#include "engine/base/id.h"
#include "engine/ir/scalar.h"

#include <limits>
#include <optional>

namespace lw {

class Ir;
struct ExprNode;

/// A handle to an immutable node in an Ir's arena. The default one is undefined, and false.
class Expr {
public:
    Expr() = default;
    explicit Expr(const ExprNode* node) : node_(node) {}

    explicit operator bool() const { return node_ != nullptr; }
    const ExprNode* operator->() const { return node_; }
    /// Identity. For shared nodes that is equality of structure.
    bool operator==(const Expr&) const = default;

private:
    const ExprNode* node_ = nullptr;
};

/// What is known of an integer or bool in every lane: it is in [low, high], and is remainder + k * modulus.
struct Facts {
    static constexpr int64_t no_low = std::numeric_limits<int64_t>::min();
    static constexpr int64_t no_high = std::numeric_limits<int64_t>::max();

    int64_t low = no_low;
    int64_t high = no_high;
    /// Zero for a constant.
    int64_t modulus = 1;
    int64_t remainder = 0;

    bool bounded() const { return low != no_low && high != no_high; }
    bool within(int64_t from, int64_t to) const { return bounded() && low >= from && high <= to; }
    bool multiple_of(int64_t factor) const { return modulus % factor == 0 && remainder % factor == 0; }
};

/// Expressions form a DAG that may have exponentially many paths, so every walk must remember what it has seen.
/// All operators are total and pure. Only a load depends on where it stands.
struct ExprNode {
    Ir* ir = nullptr;
    ExprId id;
    OriginId origin;
    Op op = Op::Constant;
    Type type;
    /// Whether a Call, a Load or a Snapshot of one stands anywhere in it.
    bool reads_memory = false;
    /// The youngest variable in it. It cannot depend on a younger one, even through definitions.
    VarId youngest;
    /// The longest path to a leaf.
    int32_t height = 0;
    int64_t payload = 0;
    std::span<const Expr> args;
    /// Of Op::Linear only, one for each argument.
    std::span<const int64_t> coefficients;
    Facts facts;

    Scalar scalar() const { return {type, payload}; }
    VarId var() const { return {static_cast<int32_t>(payload)}; }
    BufferId buffer() const { return {static_cast<int32_t>(payload)}; }
    FuncId func() const { return {static_cast<int32_t>(payload)}; }
    /// Which of a Func's values a Call reads.
    int element() const { return static_cast<int>(payload >> 32); }
    bool is_load() const { return op == Op::Load || op == Op::MaskedLoad; }
    /// Of a Call or a load.
    std::span<const Expr> coordinates() const { return op == Op::MaskedLoad ? args.first(args.size() - 1) : args; }
};

inline int64_t call_payload(FuncId func, int element = 0) {
    return func.index | (static_cast<int64_t>(element) << 32);
}

/// The value of an integer or bool constant, or of a broadcast of one.
std::optional<int64_t> as_int(Expr e);

/// [min, min + extent).
struct Range {
    Expr min;
    Expr extent;

    bool operator==(const Range&) const = default;
};

/// [min, max]. An undefined end is unbounded.
struct Interval {
    Expr min;
    Expr max;

    bool bounded() const { return min && max; }
    bool operator==(const Interval&) const = default;
};

} // namespace lw

template <>
struct std::hash<lw::Expr> {
    size_t operator()(lw::Expr e) const { return static_cast<size_t>(e->id.index); }
};
