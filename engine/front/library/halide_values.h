#pragma once

// What C++ does with Halide's classes by itself: implicit conversions and operators.

#include "engine/front/host/value.h"
#include "engine/pipeline/algorithm/writer.h"

namespace lw::front {

class Builder;
class Interpreter;

/// The extra of a FuncRef, whose index is that of its Func.
struct CallSite {
    std::vector<Expr> args;
    Span span;
    /// The `i` of `f(x)[i]`.
    std::optional<int> element;
};

/// Whether it is an Expr or stands for one, as a Var does, and so has no value until the pipeline runs.
bool is_symbolic(const HostType* type);
bool converts_in_halide(const HostType* from, const HostType* to);
Value convert_in_halide(Interpreter& interpreter, Builder& builder, const Value& value, const HostType* to);
/// The error for a value that does not convert.
Rejection mismatch(const Value& value, const HostType* to);

Value expr_value(Interpreter& interpreter, Expr e, Span span);
/// Of an Expr. Throws if it is undefined.
Expr defined_expr(const Value& value);
/// Of a vector of Exprs, all of which must be defined.
std::vector<Expr> defined_exprs(const Value& list);
Value tuple_value(Interpreter& interpreter, const Tuple& values, Span span);
/// Of a Tuple or whatever converts to one, or else the one value of whatever converts to an Expr.
Tuple values_of(Interpreter& interpreter, const Value& value);
/// Of a Region. An end may be undefined.
std::vector<Range> ranges_of(const Value& region);
/// Of a Var, an RVar, or an RDom of one dimension.
VarId var_of(const Builder& builder, const Value& value);

/// One of Writer's binary operators, in which a host `int` takes the type of the other operand.
Expr combine(Interpreter& interpreter, const Writer& writer, Op op, const Value& left, const Value& right);
Value halide_binary(Interpreter& interpreter, Builder& builder, std::string_view op, const Value& left,
                    const Value& right, Span span);
Value halide_unary(Interpreter& interpreter, Builder& builder, std::string_view op, const Value& operand, Span span);
/// `target op= value` for a FuncRef or an Expr, or with an empty `op`, `target = value` for a FuncRef or an Output.
Value halide_assign(Interpreter& interpreter, Builder& builder, std::string_view op, const Value& target, Value value,
                    Span span);
/// Of a Type. Throws for one that host code can hold and ask about, but no Expr can have, such as `Float(16)`.
Type usable_type(const Value& value);
/// Of any Type, as Halide prints it.
std::string spell_type(const Object& value);
/// Of two Types, Targets or LoopLevels. Nothing for other values.
std::optional<bool> halide_equal(const Value& left, const Value& right);

} // namespace lw::front
