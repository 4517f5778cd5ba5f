// Var, RVar and RDom.

#include "engine/front/library/algorithm/rows.h"

namespace lw::front {
namespace {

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

Value numbered_implicit_var(Call& c) {
    if (c.integer(0) < 0) {
        throw Rejection(c.args[0].span, "implicit Vars are counted from 0, but this is {}", c.integer(0));
    }
    return c.give_handle(plain_type(Kind::Var), c.builder.algorithm.implicit_var(static_cast<int>(c.integer(0))).index);
}

/// That of the Var, or for a static method the one that it is given.
const std::string& own_var_name(const Call& c) {
    return c.has(0) ? c.text(0) : c.builder.ir()[VarId{c.self->index}].name;
}

Value var_name(Call& c) {
    return c.give(c.builder.algorithm.claim_name({c.self->index}));
}

/// `VarOrRVar(name, is_rvar)`.
Value make_either_var(Call& c) {
    const VarRole role = c.integer(1) != 0 ? VarRole::Reduction : VarRole::Pure;
    return c.give_handle(c.type, c.builder.algorithm.named_var(c.text(0), role, c.builder.origin(c.span)).index);
}

Value is_implicit(Call& c) {
    return c.give_bool(implicit_index(own_var_name(c)) >= 0);
}

Value give_implicit_index(Call& c) {
    return c.give_int(implicit_index(own_var_name(c)));
}

Value is_placeholder(Call& c) {
    return c.give_bool(own_var_name(c) == "_");
}

Value same_handle(Call& c) {
    return c.give_bool(c.self->index == c.args[0]->index);
}

Value give_domain(const Call& c, const std::vector<Range>& ranges) {
    for (const Range& range : ranges) {
        if (!range.min || !range.extent) {
            throw Rejection(c.span, "a min or extent of this RDom is undefined");
        }
        if (const std::optional<int64_t> extent = as_int(range.extent); extent && *extent < 0) {
            c.builder.warn(
                c.span, fmt::format("this RDom is empty, since it has an extent of {}; each min is followed by a count",
                                    *extent));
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

Value domain_var(const Call& c, int64_t dimension) {
    const std::vector<ReductionVar>& vars = c.builder.algorithm.domain(defined_domain(c.self));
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

Value restrict_domain(Call& c) {
    const DomainId domain = defined_domain(c.self);
    c.builder.algorithm.restrict_domain(domain, writer_for(c).condition(c.expr(0), "where"), c.span);
    return c.give_nothing();
}

constexpr ApiEntry var_rows[] = {
    {"", "Var", "", "A pure variable: a coordinate of a Func, or a loop in a schedule.", nullptr, type_of_that_name},
    {"Var", "Var", "(string name = its variable's)", "Vars of one name are one Var.", make_var},
    {"Var", "name", "()", "Its name.", var_name},
    {"Var", "same_as", "(Var other)", "Whether they are one Var.", same_handle},
    {"Var", "implicit", "static (int index)", "The implicit Var with that number: _0, _1 and so on.",
     numbered_implicit_var},
    {"Var", "is_implicit", "()", "Whether it is one of _0, _1 and so on.", is_implicit},
    {"Var", "is_implicit", "static (string name)", "Whether this is the name of an implicit Var.", is_implicit},
    {"Var", "implicit_index", "()", "Its number if it is implicit, else -1.", give_implicit_index},
    {"Var", "implicit_index", "static (string name)", "The number of the implicit Var of this name, else -1.",
     give_implicit_index},
    {"Var", "is_placeholder", "()", "Whether it is `_`.", is_placeholder},
    {"Var", "is_placeholder", "static (string name)", "Whether this name is `_`.", is_placeholder},
    {"", "_", "", "Stands for the remaining dimensions of a call or definition.", implicit_var},
    {"", "_0", "", "The first dimension that `_` stands for, or of a boundary condition on an input.", implicit_var},
    {"", "_1", "", "The second implicit Var.", implicit_var},
    {"", "_2", "", "The third implicit Var.", implicit_var},
    {"", "_3", "", "The fourth implicit Var.", implicit_var},
    {"", "_4", "", "The fifth implicit Var.", implicit_var},
    {"", "_5", "", "The sixth implicit Var.", implicit_var},
    {"", "_6", "", "The seventh implicit Var.", implicit_var},
    {"", "_7", "", "The eighth implicit Var.", implicit_var},
    {"", "_8", "", "The ninth implicit Var.", implicit_var},
    {"", "_9", "", "The tenth implicit Var.", implicit_var},

    {"", "RVar", "", "A reduction variable: a dimension of an RDom, or a loop made from one.", nullptr,
     type_of_that_name},
    {"RVar", "RVar", "(string name = its variable's)", "A name for a loop that a schedule makes from an RVar.",
     make_var},
    {"RVar", "name", "()", "Its name.", var_name},
    {"RVar", "min", "()", "Its first value.", rvar_range},
    {"RVar", "extent", "()", "How many values it takes.", rvar_range},
    {"", "VarOrRVar", "", "Holds either kind of variable, for a schedule.", nullptr, type_of_that_name},
    {"VarOrRVar", "VarOrRVar", "(string name, bool is_rvar)", "The Var or RVar of that name.", make_either_var},
    {"VarOrRVar", "var", "field", "The Var that it holds.",
     [](Call& c) { return c.give_handle(plain_type(Kind::Var), c.self->index); }},
    {"VarOrRVar", "rvar", "field", "The RVar that it holds.",
     [](Call& c) { return c.give_handle(plain_type(Kind::RVar), c.self->index); }},
    {"VarOrRVar", "name", "()", "Its name.", var_name},
    {"VarOrRVar", "is_rvar", "field", "Whether it holds an RVar.",
     [](Call& c) { return c.give_bool(c.builder.ir()[VarId{c.self->index}].role == VarRole::Reduction); }},

    {"", "RDom", "", "A box of points that an update or a reduction visits in order.", nullptr, type_of_that_name},
    {"RDom", "RDom", "()", "An undefined RDom, to be assigned later.",
     [](Call& c) { return c.give_handle(c.type, -1); }},
    {"RDom", "RDom", "(Expr min, Expr extent, any... more)",
     "A min and an extent for each dimension, innermost first, and perhaps a name.", domain_from_pairs},
    {"RDom", "RDom", "(Region region, string name = its variable's)", "Over a list of {min, extent}.",
     [](Call& c) { return give_domain(c, ranges_of(c.args[0])); }},
    {"RDom", "RDom", "(OutputImageParam buffer)", "Over the whole of an input or output.",
     [](Call& c) { return give_domain(c, whole_region(c, c.args[0])); }},
    {"RDom", "where", "(Expr condition)", "Skips the points at which the condition fails. Several calls add up.",
     restrict_domain},
    {"RDom", "same_as", "(RDom other)", "Whether they are one RDom.", same_handle},
    {"RDom", "x", "field", "Its first and innermost dimension.", [](Call& c) { return domain_var(c, 0); }},
    {"RDom", "y", "field", "Its second dimension.", [](Call& c) { return domain_var(c, 1); }},
    {"RDom", "z", "field", "Its third dimension.", [](Call& c) { return domain_var(c, 2); }},
    {"RDom", "w", "field", "Its fourth dimension.", [](Call& c) { return domain_var(c, 3); }},
    {"RDom", "operator[]", "(int dimension)", "One of its dimensions.",
     [](Call& c) { return domain_var(c, c.integer(0)); }},
    {"RDom", "dimensions", "()", "How many dimensions it has.",
     [](Call& c) { return c.give_int(std::ssize(c.builder.algorithm.domain(defined_domain(c.self)))); }},
    {"RDom", "defined", "()", "Whether it has been given a range.",
     [](Call& c) { return c.give_bool(c.self->index >= 0); }},

    {"", "Range", "", "{min, extent}.", nullptr, type_of_that_name},
    {"Range", "min", "field", "Its first value.", [](Call& c) { return c.self.part(0, c.span); }},
    {"Range", "extent", "field", "How many values it has.", [](Call& c) { return c.self.part(1, c.span); }},
    {"", "Region", "", "A vector with a Range for each dimension.", nullptr, type_of_that_name},
};

} // namespace

ApiRows var_api() {
    return var_rows;
}

} // namespace lw::front
