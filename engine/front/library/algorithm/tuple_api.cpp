// Tuple, a call to a Func that may hold one, and choosing between Exprs or Tuples.

#include "engine/front/library/algorithm/rows.h"
#include "engine/front/library/older_spellings.h"
#include "engine/pipeline/algorithm/math.h"

#include <algorithm>

namespace lw::front {
namespace {

Value make_tuple(Call& c) {
    Value tuple = c.interpreter.make(plain_type(Kind::Tuple), c.span);
    // An element may be undefined for now, and be assigned later.
    const Value& list = c.args[0];
    if (list.kind() == Kind::Vector) {
        tuple->parts = c.interpreter.own(list)->parts;
    } else {
        std::ranges::transform(c.args, std::back_inserter(tuple->parts),
                               [&](const Value& e) { return c.interpreter.own(e); });
    }
    if (tuple->parts.empty()) {
        throw Rejection(c.span, "a Tuple needs at least one value");
    }
    return tuple;
}

const Func& called_func(const Call& c) {
    const Func& func = c.builder.pipeline.funcs[FuncId{c.self->index}];
    if (func.stages.empty()) {
        throw Rejection(c.span, "'{}' is not defined yet, so its values cannot be used one by one", func.name)
            .note(c.builder.ir().span(func.origin), "it is declared here");
    }
    return func;
}

Value refer_to_element(Call& c) {
    const Func& func = called_func(c);
    if (func.types.size() == 1) {
        throw Rejection(c.span, "'{}' holds one value and no Tuple, so it takes no square brackets", func.name)
            .fix({c.span.file, c.self.span.end, c.span.end}, "");
    }
    if (c.integer(0) < 0 || c.integer(0) >= std::ssize(func.types)) {
        throw Rejection(c.args[0].span, "'{}' has no value [{}]: it has [0] to [{}]", func.name, c.integer(0),
                        func.types.size() - 1);
    }
    Value element = c.give_handle(type_named("FuncTupleElementRef"), c.self->index);
    element->extra = CallSite{c.self->as<CallSite>().args, c.span, static_cast<int>(c.integer(0))};
    return element;
}

/// A call to a Func of one value converts to a Tuple too, but stands for an Expr.
bool stands_for_tuple(const Call& c, const Value& value) {
    return value.kind() != Kind::FuncRef && c.interpreter.rank(value, plain_type(Kind::Expr)) == Rank::None;
}

Value select_values(Call& c) {
    if (c.args.size() % 2 == 0) {
        throw Rejection(c.span, "'{}' takes pairs of a condition and a value, and then one last value", c.entry.name);
    }
    const Writer writer = writer_for(c);
    Tuple result = values_of(c.interpreter, c.args.back());
    for (size_t i = c.args.size() - 1; i >= 2; i -= 2) {
        const Tuple conditions = values_of(c.interpreter, c.args[i - 2]);
        const Tuple values = values_of(c.interpreter, c.args[i - 1]);
        result = conditions.size() == 1 ? writer.select(conditions[0], values, result)
                                        : writer.select(conditions, values, result);
    }
    return result.size() > 1 || stands_for_tuple(c, c.args[1]) ? give_tuple(c, result) : c.give(result[0]);
}

Value mux_tuples(Call& c) {
    const Value& list = c.args[1];
    std::vector<std::vector<Expr>> columns(list->parts.empty() ? 1 : list->parts[0]->parts.size());
    for (size_t i = 0; i < list->parts.size(); i++) {
        const Tuple row = defined_exprs(list.part(i, list.span));
        if (row.size() != columns.size()) {
            throw Rejection(list.span, "the Tuples of 'mux' must have one size, but have {} and {} values",
                            columns.size(), row.size());
        }
        for (size_t k = 0; k < row.size(); k++) {
            columns[k].push_back(row[k]);
        }
    }
    Tuple result(columns.size());
    const Writer writer = writer_for(c);
    std::ranges::transform(columns, result.begin(),
                           [&](const auto& column) { return math::mux(writer, c.expr(0), column); });
    return give_tuple(c, result);
}

/// Halide gives a reference, so the iterators of two calls must span one vector.
Value tuple_as_vector(Call& c) {
    const Ref* known = std::any_cast<Ref>(&c.self->extra);
    if (!known || (*known)->parts != c.self->parts) {
        const Value vector = give_exprs(c, {});
        vector->parts = c.self->parts;
        c.self->extra = vector.object;
    }
    return {c.self->as<Ref>(), c.span, true, true};
}

constexpr ApiEntry tuple_rows[] = {
    {"", "Tuple", "", "Several Exprs, which a Func can hold at each point. Each may have its own type.", nullptr,
     type_of_that_name},
    {"Tuple", "Tuple", "(Expr value, Expr... more)", "A Tuple of these values. A braced list makes one too.",
     make_tuple},
    {"Tuple", "Tuple", "(vector<Expr> values)", "A Tuple of the values in a vector.", make_tuple},
    {"Tuple", "Tuple", "(FuncRef call)", "All values of a Func at one point.",
     [](Call& c) { return c.interpreter.convert(c.args[0], c.type); }},
    {"Tuple", "operator[]", "(size_t index)", "One of its values.",
     [](Call& c) { return c.interpreter.element(c.self, c.integer(0), c.span); }},
    {"Tuple", "size", "()", "How many values it has.", [](Call& c) { return c.give_size(c.self->parts.size()); }},
    {"Tuple", "as_vector", "()", "Its values, as a vector.", tuple_as_vector},

    {"", "FuncRef", "", "f(x, y), which can be defined or read.", nullptr, type_of_that_name},
    {"FuncRef", "operator[]", "(int index)", "One value of a Func's Tuple, to read or to update alone.",
     refer_to_element},
    {"FuncRef", "size", "()", "How many values the Func has at each point.",
     [](Call& c) { return c.give_size(called_func(c).types.size()); }},
    {"", "FuncTupleElementRef", "", "f(x, y)[i], which can be updated or read.", nullptr, type_of_that_name},
    {"FuncTupleElementRef", "index", "()", "Which of the Func's values it stands for.",
     [](Call& c) { return c.give_int(*c.self->as<CallSite>().element); }},

    {"", "select", "(Expr condition, Expr value, Expr otherwise)",
     "The first value if the condition holds, else the second. Both are computed.", select_values},
    {"", "select", "(Expr condition, any value, Expr next_condition, any next_value, any... more)",
     "The Expr or Tuple after the first condition that holds, else the last. All are computed.", select_values},
    {"", "select", "(Expr condition, Tuple value, Tuple otherwise)",
     "The first Tuple if the condition holds, else the second.", select_values},
    {"", "select", "(Tuple conditions, Tuple values, Tuple otherwise, any... more)",
     "Chooses each value of a Tuple by a condition of its own.", select_values},
    {"", "tuple_select", "(any condition, Tuple value, any otherwise, any... more)",
     "The older spelling of `select` for Tuples.",
     [](Call& c) {
         notice_renamed(c, "select");
         return select_values(c);
     }},
    {"", "mux", "(Expr index, vector<Expr> values)", "The value with that index, else the last.",
     [](Call& c) { return c.give(math::mux(writer_for(c), c.expr(0), defined_exprs(c.args[1]))); }},
    {"", "mux", "(Expr index, Tuple values)", "The value of the Tuple with that index, else its last.",
     [](Call& c) { return c.give(math::mux(writer_for(c), c.expr(0), defined_exprs(c.args[1]))); }},
    {"", "mux", "(Expr index, vector<Tuple> tuples)", "The Tuple with that index, else the last.", mux_tuples},
};

} // namespace

ApiRows tuple_api() {
    return tuple_rows;
}

} // namespace lw::front
