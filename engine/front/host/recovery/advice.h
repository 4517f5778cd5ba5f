#pragma once

// What to say, and what to offer as the fix, for the slips that are common in Halide code.

#include "engine/front/host/value.h"
#include "engine/front/syntax/ast.h"
#include "engine/pipeline/algorithm/rejection.h"

namespace lw::front {

class Advice {
public:
    explicit Advice(const Sources& sources) : sources_(sources) {}

    // An Expr where C++ needs a number.
    /// `(float)x`, which is `whole`.
    Rejection host_cast(Span whole, const Value& operand, const HostType* to) const;
    /// `x > 0 ? a : b`.
    Rejection host_choice(const Expression& choice, const Value& condition) const;
    /// `std::max(x, 0)`, if Halide has such a function.
    std::optional<Rejection> host_function(const Name& name, const Values& args) const;
    static Rejection host_loop(const Value& condition);
    static Rejection host_index(const Value& index);

    /// `float v = f(x)` or `Expr e = f`, where `written` is the type.
    static Rejection wrong_declaration(const Value& value, const HostType* to, Span written);
    /// `cast<Float(32)>`.
    static Rejection type_as_template_argument(const Expression& argument, Type type);
    /// `f[x]` for `f(x)`, or `v(i)` for `v[i]`.
    Rejection wrong_brackets(Rejection rejection, const Expression& e) const;
    /// `.`, `->` or `::` in place of the one that `member` has.
    Rejection wrong_separator(Rejection rejection, const Expression& member, std::string_view right) const;
    Rejection swapped(Rejection rejection, Span first, Span second) const;
    /// The statement `f(x) == value`.
    Rejection comparison_as_definition(const Expression& e) const;
    /// The warning for `1 / 3`, if that is what the division is.
    std::optional<Diagnostic> vanishing_quotient(const Expression& e) const;
    /// The warning for `low < x < high`, if that is what it is.
    std::optional<Diagnostic> chained_comparison(const Expression& e) const;

private:
    std::string_view text(Span span) const;
    /// What lies between two spans. It is false unless they follow each other in the text, as those from a macro
    /// may not.
    Span between(Span first, Span second) const;

    const Sources& sources_;
};

} // namespace lw::front
