// Func: making, calling and asking about one.

#include "engine/front/library/algorithm/rows.h"

namespace lw::front {
namespace {

Value make_func(Call& c) {
    Signature signature;
    if (c.has(1)) {
        if (c.args[0].kind() == Kind::Type) {
            signature.types = {c.type_at(0)};
        }
        for (const Ref& type : c.args[0]->parts) {
            signature.types.push_back(usable_type({type, c.args[0].span}));
        }
        // As in Halide, -1 leaves the number open.
        signature.dimensions = c.integer(1) < 0 ? std::nullopt : std::optional(static_cast<int>(c.integer(1)));
    }
    const std::optional<std::string> name = given_name(c);
    const FuncId func = c.builder.algorithm.add_func(name.value_or("f"), c.builder.origin(c.span), signature);
    return new_handle(c, Kind::Func, func.index, name.has_value());
}

/// `lambda(x, y, value)`, or with no Vars, a Func over the implicit ones in the value.
Value make_defined_func(Call& c) {
    Algorithm& algorithm = c.builder.algorithm;
    const OriginId origin = c.builder.origin(c.span);
    std::vector<Expr> args = exprs_given(c);
    const Expr value = args.back();
    args.pop_back();
    if (args.empty()) {
        args.push_back(algorithm.use(origin, algorithm.placeholder()));
    }
    const FuncId func = algorithm.add_func("lambda", origin);
    algorithm.define(origin, func, args, {value});
    c.builder.defined(func);
    return new_handle(c, Kind::Func, func.index, false);
}

const Func& own_func(const Call& c) {
    return c.builder.pipeline.funcs[c.builder.func_of(c.self)];
}

const Func& defined_func(const Call& c) {
    if (own_func(c).stages.empty()) {
        throw c.builder.algorithm.with_namesake(
            Rejection(c.name_span, "'{}' must be defined before '{}'", own_func(c).name, c.entry.name),
            c.builder.func_of(c.self));
    }
    return own_func(c);
}

Value refer_to_func(Call& c) {
    Value ref = c.give_handle(plain_type(Kind::FuncRef), c.builder.func_of(c.self).index);
    ref->extra = CallSite{exprs_given(c), c.span};
    return ref;
}

Value read_input(Call& c) {
    return c.give(c.builder.algorithm.load(c.builder.origin(c.span), c.builder.buffer_of(c.self), exprs_given(c)));
}

Value func_dimensions(Call& c) {
    const std::optional<int> declared = c.builder.algorithm.signature(c.builder.func_of(c.self)).dimensions;
    return c.give_int(declared ? *declared : std::ssize(defined_func(c).args));
}

std::vector<Type> own_types(const Call& c) {
    std::vector<Type> declared = c.builder.algorithm.signature(c.builder.func_of(c.self)).types;
    return declared.empty() ? defined_func(c).types : declared;
}

/// For a method that has a twin for Tuples, with an `s` at its end.
void require_one_value(const Call& c) {
    if (const size_t count = own_types(c).size(); count > 1) {
        throw Rejection(c.name_span, "'{}' holds a Tuple of {} values, so ask for '{}s'", own_func(c).name, count,
                        c.entry.name)
            .fix(c.name_span, fmt::format("{}s", c.entry.name));
    }
}

Value func_type(Call& c) {
    require_one_value(c);
    return c.give(own_types(c)[0]);
}

Value func_types(Call& c) {
    return give_vector(c, Kind::Type, own_types(c), [&](Type type) { return c.give(type); });
}

Value func_args(Call& c) {
    return give_vector(c, Kind::Var, defined_func(c).args,
                       [&](VarId var) { return c.give_handle(plain_type(Kind::Var), var.index); });
}

StageId chosen_update(const Call& c) {
    const Func& func = defined_func(c);
    const int64_t index = c.has(0) ? c.integer(0) : 0;
    const int64_t count = std::ssize(func.stages) - 1;
    if (index < 0 || index >= count) {
        throw Rejection(join(c.name_span, {c.span.file, c.span.end, c.span.end}), "'{}' has no update {}: it has {}",
                        func.name, index,
                        count == 0   ? "none"
                        : count == 1 ? "only update 0"
                                     : fmt::format("0 to {}", count - 1));
    }
    return func.stages[index + 1];
}

/// `value`, `values`, `update_value` or `update_values`.
Value right_side(Call& c) {
    const StageId stage = c.entry.name.starts_with("update") ? chosen_update(c) : defined_func(c).stages[0];
    const Tuple& values = c.builder.pipeline.stages[stage].values;
    if (c.entry.name.ends_with('s')) {
        return give_tuple(c, values);
    }
    require_one_value(c);
    return c.give(values[0]);
}

Value func_rvars(Call& c) {
    return give_vector(c, Kind::RVar, c.builder.pipeline.stages[chosen_update(c)].domain,
                       [&](const ReductionVar& r) { return c.give_handle(plain_type(Kind::RVar), r.var.index); });
}

constexpr ApiEntry func_rows[] = {
    {"", "Func", "", "A stage of a pipeline: a value at every integer coordinate.", nullptr, type_of_that_name},
    {"Func", "Func", "(string name = its variable's)", "A Func that is not defined yet.", make_func},
    {"Func", "Func", "(Type type, int dimensions, string name)",
     "A Func whose definition must have this type and rank.", make_func},
    {"Func", "Func", "(vector<Type> types, int dimensions, string name)",
     "A Func whose definition must be a Tuple of these types.", make_func},
    {"Func", "Func", "(Expr value)", "A Func with this value, over the implicit Vars in it.", make_defined_func},
    {"", "lambda", "(Expr vars_then_value, Expr... more)", "A Func in one expression: lambda(x, y, x + y).",
     make_defined_func},
    {"Func", "operator()", "(Expr... coordinates)", "Reads it, or left of `=` or `+=`, defines or updates it.",
     refer_to_func},
    {"Func", "operator()", "(vector<Expr> coordinates)", "The same, with the coordinates in a vector.", refer_to_func},
    {"ImageParam", "operator()", "(Expr... coordinates)", "Reads the input.", read_input},
    {"ImageParam", "operator()", "(vector<Expr> coordinates)", "The same, with the coordinates in a vector.",
     read_input},
    {"Func", "name", "()", "Its name.", [](Call& c) { return c.give(own_func(c).name); }},
    {"Func", "defined", "()", "Whether it has a definition.",
     [](Call& c) { return c.give_bool(!own_func(c).stages.empty()); }},
    {"Func", "dimensions", "()", "How many coordinates it takes.", func_dimensions},
    {"Func", "type", "()", "The type of its values.", func_type},
    {"Func", "args", "()", "The Vars of its pure definition.", func_args},
    {"Func", "types", "()", "The types of the values of its Tuple.", func_types},
    {"Func", "outputs", "()", "How many values it has at each point.",
     [](Call& c) { return c.give_int(std::ssize(own_types(c))); }},
    {"Func", "value", "()", "The right side of its pure definition.", right_side},
    {"Func", "values", "()", "The right side of its pure definition, as a Tuple.", right_side},
    {"Func", "update_args", "(int update = 0)", "The coordinates on the left side of an update.",
     [](Call& c) { return give_exprs(c, c.builder.pipeline.stages[chosen_update(c)].args); }},
    {"Func", "update_value", "(int update = 0)", "The right side of an update.", right_side},
    {"Func", "update_values", "(int update = 0)", "The right side of an update, as a Tuple.", right_side},
    {"Func", "is_extern", "()", "Whether it is defined by a C function, which here it never is.",
     [](Call& c) { return c.give_bool(false); }},
    {"Func", "has_update_definition", "()", "Whether it has an update.",
     [](Call& c) { return c.give_bool(own_func(c).stages.size() > 1); }},
    {"Func", "num_update_definitions", "()", "How many updates it has.",
     [](Call& c) { return c.give_int(std::max<int64_t>(std::ssize(own_func(c).stages) - 1, 0)); }},
    {"Func", "rvars", "(int update = 0)", "The RVars of an update.", func_rvars},
    {"Func", "update", "(int index = 0)", "One of its updates, whose loops are scheduled by themselves.",
     [](Call& c) { return c.give_handle(plain_type(Kind::Stage), chosen_update(c).index); }},
};

} // namespace

ApiRows func_api() {
    return func_rows;
}

} // namespace lw::front
