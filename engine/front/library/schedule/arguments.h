#pragma once

// What the rows of the scheduling directives share.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/pipeline/schedule/directive.h"

namespace lw::front {

/// From the directive's name to its closing parenthesis.
OriginId directive_origin(const Call& c);
/// The stage that the call is on. For a Func, its pure definition.
StageId stage_called(const Call& c);
/// Applies a directive to the stage that the call is on, and gives the call's object, for the next call in the chain.
Value direct_stage(const Call& c, const decltype(Directive::action)& action);
/// The same for a directive of a whole Func, which may come before its definition.
Value direct_func(const Call& c, const decltype(Directive::action)& action);

VarRef var_ref(const Value& value);
/// The arguments, or the elements of the one vector that stands for them.
std::vector<VarRef> vars_given(const Call& c);
Values elements_given(const Value& list);
Expr int32_argument(const Call& c, const Value& value, std::string_view role);

/// The argument of the enum type of this name, if the call has one.
const Value* enum_argument(const Call& c, std::string_view type);

template <typename Enum>
Enum enumerator(const Value& value) {
    return static_cast<Enum>(value->number.payload);
}

/// For a row whose owner is the enum's type.
template <auto value>
Value enum_constant(Call& c) {
    return c.interpreter.make_number(type_named(c.entry.owner), {Type::index(), static_cast<int64_t>(value)}, c.span);
}

} // namespace lw::front
