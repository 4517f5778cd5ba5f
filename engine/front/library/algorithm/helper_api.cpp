// The helpers that define a Func of their own: inline reductions and boundary conditions.

#include "engine/front/library/algorithm/rows.h"
#include "engine/front/library/older_spellings.h"
#include "engine/pipeline/algorithm/derived_funcs.h"

namespace lw::front {
namespace {

template <Reduction kind>
Value reduce(Call& c) {
    const bool has_domain = c.args[0].kind() == Kind::RDom;
    const DomainId domain = has_domain ? defined_domain(c.args[0]) : DomainId{};
    const Expr value = c.expr(has_domain ? 1 : 0);
    const Writer writer = writer_for(c);
    const bool has_func = c.args.back().kind() == Kind::Func;
    const FuncId func =
        has_func ? c.builder.func_of(c.args.back())
                 : c.builder.algorithm.add_func(given_name(c).value_or(std::string(c.entry.name)), writer.origin());
    const Tuple result = inline_reduction(writer, kind, value, domain, func);
    if (has_func) {
        c.builder.defined(func);
    }
    return result.size() == 1 ? c.give(result[0]) : give_tuple(c, result);
}

/// The region among the arguments from `first` on, or else all of the source.
std::vector<Range> region_given(const Call& c, size_t first) {
    if (!c.has(first)) {
        if (c.args[0].kind() != Kind::ImageParam && c.args[0].kind() != Kind::Buffer &&
            c.args[0].kind() != Kind::Output) {
            throw Rejection(c.span, "a Func has no edges of its own, so '{}' needs a region: {{{{min, extent}}, ...}}",
                            c.entry.name);
        }
        return whole_region(c, c.args[0]);
    }
    if (c.args[first].kind() == Kind::Vector) {
        return ranges_of(c.args[first]);
    }
    if ((c.args.size() - first) % 2 != 0) {
        throw Rejection(c.span, "'{}' takes a min and an extent for each dimension, but the last extent is missing",
                        c.entry.name);
    }
    std::vector<Range> region;
    for (size_t i = first; c.has(i); i += 2) {
        region.push_back({c.args[i]->expr, c.args[i + 1]->expr});
    }
    // Halide 21 still has this form of `constant_exterior`.
    if (c.entry.name != "constant_exterior") {
        notice_flat_region(c, first);
    }
    return region;
}

template <Boundary kind>
Value bound_edges(Call& c) {
    const Value& source = c.args[0];
    const BoundarySource from =
        source.kind() == Kind::ImageParam || source.kind() == Kind::Buffer
            ? BoundarySource{.buffer = c.builder.buffer_of(source)}
            : BoundarySource{.func = {c.interpreter.convert(source, plain_type(Kind::Func))->index}};
    const bool has_exterior = kind == Boundary::ConstantExterior;
    const std::vector<Range> region = region_given(c, has_exterior ? 2 : 1);
    const Tuple exterior = has_exterior ? values_of(c.interpreter, c.args[1]) : Tuple();
    const FuncId func = boundary_condition(writer_for(c), kind, std::string(c.entry.name), from, region, exterior);
    return new_handle(c, Kind::Func, func.index, false);
}

/// Each has all the forms below.
constexpr ApiEntry reduction_rows[] = {
    {"", "sum", "", "The sum over an RDom, in the value's own type.", reduce<Reduction::Sum>},
    {"", "saturating_sum", "", "The sum over an RDom, each step of which stops at the ends of the value's type.",
     reduce<Reduction::SaturatingSum>},
    {"", "product", "", "The product over an RDom, in the value's own type.", reduce<Reduction::Product>},
    {"", "minimum", "", "The least value over an RDom.", reduce<Reduction::Minimum>},
    {"", "maximum", "", "The greatest value over an RDom.", reduce<Reduction::Maximum>},
    {"", "argmin", "", "A Tuple: the coordinates of the first least value over an RDom, and then that value.",
     reduce<Reduction::ArgMin>},
    {"", "argmax", "", "A Tuple: the coordinates of the first greatest value over an RDom, and then that value.",
     reduce<Reduction::ArgMax>},
};

constexpr std::string_view reduction_forms[] = {
    "(Expr value, string name = the function's)",
    "(RDom domain, Expr value, string name = the function's)",
    "(Expr value, Func to_define)",
    "(RDom domain, Expr value, Func to_define)",
};

constexpr ApiEntry boundary_rows[] = {
    {"BoundaryConditions", "constant_exterior", "(any source, any value, Region region = the input's)",
     "Has one value, or one Tuple, everywhere outside the region.", bound_edges<Boundary::ConstantExterior>},
    {"BoundaryConditions", "constant_exterior", "(any source, any value, Expr min, Expr extent, Expr... more)",
     "The same, with a min and an extent for each dimension.", bound_edges<Boundary::ConstantExterior>},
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

ApiRows helper_api() {
    static const std::vector<ApiEntry> rows = [] {
        std::vector<ApiEntry> all;
        for (const ApiEntry& reduction : reduction_rows) {
            for (const std::string_view form : reduction_forms) {
                all.emplace_back(reduction).parameters = form;
            }
        }
        all.insert(all.end(), std::begin(boundary_rows), std::end(boundary_rows));
        for (const ApiEntry& boundary : std::span(boundary_rows).subspan(2)) {
            all.push_back({boundary.owner, boundary.name, "(any source, Expr min, Expr extent, Expr... more)",
                           "The older spelling of a region, without its braces.", boundary.run});
        }
        return all;
    }();
    return rows;
}

} // namespace lw::front
