#include "engine/front/library/schedule/arguments.h"

#include "engine/front/library/builder.h"
#include "engine/front/library/halide_values.h"

namespace lw::front {

OriginId directive_origin(const Call& c) {
    const bool in_one_file = c.name_span.file == c.span.file && c.name_span.begin <= c.span.end;
    return c.builder.origin(in_one_file ? Span{c.span.file, c.name_span.begin, c.span.end} : c.name_span);
}

StageId stage_called(const Call& c) {
    return {c.interpreter.convert(c.self, plain_type(Kind::Stage))->index};
}

Value direct_stage(const Call& c, const Builder::Action& action) {
    c.builder.direct({directive_origin(c), stage_called(c), action});
    return c.self;
}

Value direct_func(const Call& c, const Builder::Action& action) {
    c.builder.direct(c.builder.func_of(c.self), directive_origin(c), action);
    return c.self;
}

VarRef var_ref(const Value& value) {
    return {VarId{value->index}, value.span};
}

Expr int32_argument(const Call& c, const Value& value, std::string_view role) {
    const Expr e = defined_expr(value);
    if (!represents(Type::index(), e->type)) {
        throw Rejection(value.span, "{} of '{}' must fit in int32, but is {}", role, c.entry.name, to_string(e->type));
    }
    return c.builder.writer(value.span).cast(Type::index(), e);
}

const Value* enum_argument(const Call& c, std::string_view type) {
    for (const Value& argument : c.args) {
        if (argument.kind() == Kind::Enum && argument->type->name == type) {
            return &argument;
        }
    }
    return nullptr;
}

Values elements_given(const Value& list) {
    Values values;
    for (size_t i = 0; i < list->parts.size(); i++) {
        values.push_back(list.part(i, list.span));
    }
    return values;
}

std::vector<VarRef> vars_given(const Call& c) {
    std::vector<VarRef> vars;
    for (const Value& var : c.has(0) && c.args[0].kind() == Kind::Vector ? elements_given(c.args[0]) : c.args) {
        vars.push_back(var_ref(var));
    }
    return vars;
}

} // namespace lw::front
