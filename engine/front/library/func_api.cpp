// Var, RDom and Func, and the helpers that define Funcs.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/halide_values.h"
#include "engine/pipeline/algorithm/derived_funcs.h"

namespace lw::front {
namespace {

/// The name that stands last among the arguments, if one does.
std::optional<std::string> given_name(const Call& c) {
    constexpr size_t longest_name = 500;
    if (c.args.empty() || !c.args.back()->type->is_textual()) {
        return std::nullopt;
    }
    if (c.args.back()->text.size() > longest_name) {
        throw Rejection(c.args.back().span, "this name is longer than {} characters", longest_name);
    }
    return c.args.back()->text;
}

Value new_handle(const Call& c, Kind kind, int32_t index, bool is_named) {
    Value handle = c.give_handle(plain_type(kind), index);
    if (!is_named) {
        c.builder.await_name(*handle.object);
    }
    return handle;
}

template <typename Item, typename Make>
Value give_vector(const Call& c, Kind element, const std::vector<Item>& items, Make make) {
    Value list = c.interpreter.make(c.interpreter.types().vector_of(plain_type(element)), c.span);
    for (const Item& item : items) {
        list->parts.push_back(make(item).object);
    }
    return list;
}

Value make_var(Call& c) {
    const VarRole role = c.type->is(Kind::Var) ? VarRole::Pure : VarRole::Reduction;
    const OriginId origin = c.builder.origin(c.span);
    const std::optional<std::string> name = given_name(c);
    Algorithm& algorithm = c.builder.algorithm;
    const VarId var = name ? algorithm.named_var(*name, role, origin) : algorithm.fresh_var("v", role, origin);
    return new_handle(c, c.type->kind, var.index, name.has_value());
}

Value implicit_var(Call& c) {
    Algorithm& algorithm = c.builder.algorithm;
    const VarId var = c.entry.name == "_" ? algorithm.placeholder() : algorithm.implicit_var(c.entry.name[1] - '0');
    return c.give_handle(plain_type(Kind::Var), var.index);
}

Value var_name(Call& c) {
    return c.give(c.builder.ir()[VarId{c.self->index}].name);
}

/// The whole of an input or output.
std::vector<Range> shape_of(const Call& c, const Value& buffer) {
    std::vector<Range> ranges;
    for (const BufferInfo::Dimension& dimension : c.builder.ir().buffers[c.builder.buffer_of(buffer)].dimensions) {
        ranges.push_back({dimension.min, dimension.extent});
    }
    return ranges;
}

Value give_domain(const Call& c, const std::vector<Range>& ranges) {
    for (const Range& range : ranges) {
        if (!range.min || !range.extent) {
            throw Rejection(c.span, "a min or extent of this RDom is undefined");
        }
    }
    const std::optional<std::string> name = given_name(c);
    const DomainId domain = c.builder.algorithm.add_domain(name.value_or("r"), ranges, c.builder.origin(c.span));
    return new_handle(c, Kind::RDom, domain.index, name.has_value());
}

Value domain_from_pairs(Call& c) {
    const size_t count = c.args.size() - (given_name(c) ? 1 : 0);
    if (count % 2 != 0) {
        throw Rejection(c.span, "an RDom takes a min and an extent for each dimension, but is given {} values", count);
    }
    std::vector<Range> ranges;
    for (size_t i = 0; i < count; i += 2) {
        ranges.push_back({c.expr(i), c.expr(i + 1)});
    }
    return give_domain(c, ranges);
}

const std::vector<ReductionVar>& vars_of_domain(const Call& c, const Value& domain) {
    if (domain->index < 0) {
        throw Rejection(domain.span, "this RDom is undefined: it was never given a range");
    }
    return c.builder.algorithm.domain({domain->index});
}

Value domain_var(const Call& c, int64_t dimension) {
    const std::vector<ReductionVar>& vars = vars_of_domain(c, c.self);
    if (dimension < 0 || dimension >= std::ssize(vars)) {
        throw Rejection(c.name_span, "this RDom has only {} dimension{}", vars.size(), vars.size() == 1 ? "" : "s");
    }
    return c.give_handle(plain_type(Kind::RVar), vars[dimension].var.index);
}

Value rvar_range(Call& c) {
    const VarId var{c.self->index};
    if (const DomainId domain = c.builder.algorithm.domain_of(var)) {
        for (const ReductionVar& known : c.builder.algorithm.domain(domain)) {
            if (known.var == var) {
                return c.give(c.entry.name == "min" ? known.range.min : known.range.extent);
            }
        }
    }
    throw Rejection(c.span, "the RVar '{}' belongs to no RDom, so it has no range", c.builder.ir()[var].name);
}

Value make_func(Call& c) {
    Signature signature;
    if (c.has(1)) {
        signature = {c.type_at(0), static_cast<int>(c.integer(1))};
    }
    const std::optional<std::string> name = given_name(c);
    const FuncId func = c.builder.algorithm.add_func(name.value_or("f"), c.builder.origin(c.span), signature);
    return new_handle(c, Kind::Func, func.index, name.has_value());
}

const Func& own_func(const Call& c) {
    return c.builder.pipeline.funcs[c.builder.func_of(c.self)];
}

const Func& defined_func(const Call& c) {
    if (own_func(c).stages.empty()) {
        throw Rejection(c.name_span, "'{}' must be defined before '{}'", own_func(c).name, c.entry.name);
    }
    return own_func(c);
}

/// Of `f(x, y)` or `f(vector)`.
std::vector<Expr> coordinates_given(const Call& c) {
    if (c.has(0) && c.args[0].kind() == Kind::Vector) {
        return defined_exprs(c.args[0]);
    }
    std::vector<Expr> args;
    args.reserve(c.args.size());
    for (const Value& arg : c.args) {
        args.push_back(defined_expr(arg));
    }
    return args;
}

Value refer_to_func(Call& c) {
    Value ref = c.give_handle(plain_type(Kind::FuncRef), c.builder.func_of(c.self).index);
    ref->extra = CallSite{coordinates_given(c), c.span};
    return ref;
}

Value read_input(Call& c) {
    return c.give(
        c.builder.algorithm.load(c.builder.origin(c.span), c.builder.buffer_of(c.self), coordinates_given(c)));
}

Value func_dimensions(Call& c) {
    const std::optional<int> declared = c.builder.algorithm.signature(c.builder.func_of(c.self)).dimensions;
    return c.give_int(declared ? *declared : std::ssize(defined_func(c).args));
}

Value func_type(Call& c) {
    const std::optional<Type> declared = c.builder.algorithm.signature(c.builder.func_of(c.self)).type;
    return c.give(declared ? *declared : defined_func(c).types[0]);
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

Value func_rvars(Call& c) {
    return give_vector(c, Kind::RVar, c.builder.pipeline.stages[chosen_update(c)].domain,
                       [&](const ReductionVar& r) { return c.give_handle(plain_type(Kind::RVar), r.var.index); });
}

Value realize(Call& c) {
    const Func& func = defined_func(c);
    std::vector<int64_t> extents;
    for (size_t d = 0; c.has(0) && d < c.args[0]->parts.size(); d++) {
        extents.push_back(c.args[0]->parts[d]->number.payload);
        if (extents.back() < 1) {
            throw Rejection(c.args[0].span, "'{}' cannot be realized with an extent of {}", func.name, extents.back());
        }
    }
    if (extents.size() != func.args.size()) {
        throw Rejection(c.span, "'{}' has {} dimensions, but 'realize' is given {} extents", func.name,
                        func.args.size(), extents.size());
    }
    c.builder.reach(c.builder.func_of(c.self), std::move(extents), c.span);
    return c.interpreter.make(plain_type(Kind::Buffer), c.span);
}

Value compile_ahead(Call& c) {
    defined_func(c);
    c.builder.reach(c.builder.func_of(c.self), {}, c.span);
    return c.give_nothing();
}

template <Op op>
Value reduce(Call& c) {
    const bool has_domain = c.args[0].kind() == Kind::RDom;
    if (has_domain) {
        vars_of_domain(c, c.args[0]);
    }
    return c.give(inline_reduction(c.builder.writer(c.span), op, c.expr(has_domain ? 1 : 0),
                                   {has_domain ? c.args[0]->index : -1},
                                   given_name(c).value_or(std::string(c.entry.name))));
}

template <Boundary kind>
Value bound_edges(Call& c) {
    const Value& source = c.args[0];
    const bool has_region = c.args.back().kind() == Kind::Vector && c.args.size() > 1;
    if (c.interpreter.rank(source, plain_type(Kind::Func)) == Rank::None) {
        throw mismatch(source, plain_type(Kind::Func));
    }
    const bool is_input = source.kind() == Kind::ImageParam;
    if (!has_region && !is_input) {
        throw Rejection(c.span, "a Func has no edges of its own, so '{}' needs a region: {{{{min, extent}}, ...}}",
                        c.entry.name);
    }
    const BoundarySource from =
        is_input ? BoundarySource{.buffer = c.builder.buffer_of(source)}
                 : BoundarySource{.func = {c.interpreter.convert(source, plain_type(Kind::Func))->index}};
    const std::vector<Range> region = has_region ? ranges_of(c.args.back()) : shape_of(c, source);
    const Expr exterior = kind == Boundary::ConstantExterior ? c.expr(1) : Expr();
    const FuncId func =
        boundary_condition(c.builder.writer(c.span), kind, std::string(c.entry.name), from, region, exterior);
    return new_handle(c, Kind::Func, func.index, false);
}

constexpr std::string_view compile_help =
    "Ends the host code here, and shows this Func as the pipeline. No file is written.";

constexpr ApiEntry func_rows[] = {
    {"", "Var", "", "A pure variable: a coordinate of a Func, or a loop in a schedule.", nullptr, type_of_that_name},
    {"Var", "Var", "(string name = its variable's)", "Vars of one name are one Var.", make_var},
    {"Var", "name", "()", "Its name.", var_name},
    {"", "_", "", "Stands for the remaining dimensions of a call or definition.", implicit_var},
    {"", "_0", "", "The first dimension that `_` stands for, or of a boundary condition on an input.", implicit_var},
    {"", "_1", "", "The second implicit Var.", implicit_var},
    {"", "_2", "", "The third implicit Var.", implicit_var},
    {"", "_3", "", "The fourth implicit Var.", implicit_var},
    {"", "_4", "", "The fifth implicit Var.", implicit_var},

    {"", "RVar", "", "A reduction variable: a dimension of an RDom, or a loop made from one.", nullptr,
     type_of_that_name},
    {"RVar", "RVar", "(string name = its variable's)", "A name for a loop that a schedule makes from an RVar.",
     make_var},
    {"RVar", "name", "()", "Its name.", var_name},
    {"RVar", "min", "()", "Its first value.", rvar_range},
    {"RVar", "extent", "()", "How many values it takes.", rvar_range},
    {"", "VarOrRVar", "", "Holds either kind of variable, for a schedule.", nullptr, type_of_that_name},
    {"VarOrRVar", "name", "()", "Its name.", var_name},

    {"", "RDom", "", "A box of points that an update or a reduction visits in order.", nullptr, type_of_that_name},
    {"RDom", "RDom", "()", "An undefined RDom, to be assigned later.",
     [](Call& c) { return c.give_handle(c.type, -1); }},
    {"RDom", "RDom", "(Expr min, Expr extent, any... more)",
     "A min and an extent for each dimension, innermost first, and perhaps a name.", domain_from_pairs},
    {"RDom", "RDom", "(Region region, string name = its variable's)", "Over a list of {min, extent}.",
     [](Call& c) { return give_domain(c, ranges_of(c.args[0])); }},
    {"RDom", "RDom", "(ImageParam input)", "Over the whole of an input.",
     [](Call& c) { return give_domain(c, shape_of(c, c.args[0])); }},
    {"RDom", "x", "field", "Its first and innermost dimension.", [](Call& c) { return domain_var(c, 0); }},
    {"RDom", "y", "field", "Its second dimension.", [](Call& c) { return domain_var(c, 1); }},
    {"RDom", "z", "field", "Its third dimension.", [](Call& c) { return domain_var(c, 2); }},
    {"RDom", "w", "field", "Its fourth dimension.", [](Call& c) { return domain_var(c, 3); }},
    {"RDom", "operator[]", "(int dimension)", "One of its dimensions.",
     [](Call& c) { return domain_var(c, c.integer(0)); }},
    {"RDom", "dimensions", "()", "How many dimensions it has.",
     [](Call& c) { return c.give_int(std::ssize(vars_of_domain(c, c.self))); }},
    {"RDom", "defined", "()", "Whether it has been given a range.",
     [](Call& c) { return c.give_bool(c.self->index >= 0); }},

    {"", "Range", "", "{min, extent}.", nullptr, type_of_that_name},
    {"Range", "min", "field", "Its first value.", [](Call& c) { return c.self.part(0, c.span); }},
    {"Range", "extent", "field", "How many values it has.", [](Call& c) { return c.self.part(1, c.span); }},
    {"", "Region", "", "A vector with a Range for each dimension.", nullptr, type_of_that_name},

    {"", "Func", "", "A stage of a pipeline: a value at every integer coordinate.", nullptr, type_of_that_name},
    {"", "FuncRef", "", "f(x, y), which can be defined or read.", nullptr, type_of_that_name},
    {"Func", "Func", "(string name = its variable's)", "A Func that is not defined yet.", make_func},
    {"Func", "Func", "(Type type, int dimensions, string name)",
     "A Func whose definition must have this type and rank.", make_func},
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
    {"Func", "value", "()", "The right side of its pure definition.",
     [](Call& c) { return c.give(c.builder.pipeline.stages[defined_func(c).stages[0]].values[0]); }},
    {"Func", "has_update_definition", "()", "Whether it has an update.",
     [](Call& c) { return c.give_bool(own_func(c).stages.size() > 1); }},
    {"Func", "num_update_definitions", "()", "How many updates it has.",
     [](Call& c) { return c.give_int(std::max<int64_t>(std::ssize(own_func(c).stages) - 1, 0)); }},
    {"Func", "rvars", "(int update = 0)", "The RVars of an update.", func_rvars},
    {"Func", "update", "(int index = 0)", "One of its updates, whose loops are scheduled by themselves.",
     [](Call& c) { return c.give_handle(plain_type(Kind::Stage), chosen_update(c).index); }},
    {"Func", "realize", "(vector<int> extents = none, Target target = current)",
     "Ends the host code here, and runs this Func at that size.", realize},
    {"Func", "compile_jit", "(Target target = current)", "Has no effect, since every edit is compiled anyway.",
     [](Call& c) { return c.give_nothing(); }},
    {"Func", "compile_to_file", "(any... ignored)", compile_help, compile_ahead},
    {"Func", "compile_to_static_library", "(any... ignored)", compile_help, compile_ahead},
    {"Func", "compile_to_object", "(any... ignored)", compile_help, compile_ahead},
    {"Func", "compile_to_header", "(any... ignored)", compile_help, compile_ahead},
    {"Func", "compile_to_c", "(any... ignored)", compile_help, compile_ahead},
    {"Func", "compile_to_assembly", "(any... ignored)", compile_help, compile_ahead},
    {"Func", "compile_to_bitcode", "(any... ignored)", compile_help, compile_ahead},
    {"Func", "compile_to_llvm_assembly", "(any... ignored)", compile_help, compile_ahead},
    {"Func", "compile_to_lowered_stmt", "(any... ignored)", compile_help, compile_ahead},
    {"Func", "compile_to_conceptual_stmt", "(any... ignored)", compile_help, compile_ahead},

    {"", "sum", "(Expr value, string name = sum)", "The sum over the RDom in it, in the value's own type.",
     reduce<Op::Add>},
    {"", "sum", "(RDom domain, Expr value, string name = sum)", "The sum over that RDom alone.", reduce<Op::Add>},
    {"", "product", "(Expr value, string name = product)", "The product over the RDom in it, in the value's own type.",
     reduce<Op::Mul>},
    {"", "product", "(RDom domain, Expr value, string name = product)", "The product over that RDom alone.",
     reduce<Op::Mul>},
    {"", "minimum", "(Expr value, string name = minimum)",
     "The least value over the RDom in it, in the value's own type.", reduce<Op::Min>},
    {"", "minimum", "(RDom domain, Expr value, string name = minimum)", "The least value over that RDom alone.",
     reduce<Op::Min>},
    {"", "maximum", "(Expr value, string name = maximum)",
     "The greatest value over the RDom in it, in the value's own type.", reduce<Op::Max>},
    {"", "maximum", "(RDom domain, Expr value, string name = maximum)", "The greatest value over that RDom alone.",
     reduce<Op::Max>},

    {"BoundaryConditions", "constant_exterior", "(any source, Expr value, Region region = the input's)",
     "Has one value everywhere outside the region.", bound_edges<Boundary::ConstantExterior>},
    {"BoundaryConditions", "repeat_edge", "(any source, Region region = the input's)",
     "Outside the region, has the value at the nearest edge.", bound_edges<Boundary::RepeatEdge>},
    {"BoundaryConditions", "repeat_image", "(any source, Region region = the input's)",
     "Tiles the plane with copies of the region.", bound_edges<Boundary::RepeatImage>},
    {"BoundaryConditions", "mirror_image", "(any source, Region region = the input's)",
     "Reflects the region at its edges, whose samples appear twice.", bound_edges<Boundary::MirrorImage>},
    {"BoundaryConditions", "mirror_interior", "(any source, Region region = the input's)",
     "Reflects the region about its outermost samples.", bound_edges<Boundary::MirrorInterior>},
};

} // namespace

ApiRows func_api() {
    return func_rows;
}

} // namespace lw::front
