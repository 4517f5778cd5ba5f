#pragma once

// What the rows of Halide's algorithm language share.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/halide_values.h"
#include "engine/ir/evaluate.h"

namespace lw::front {

/// The text of an Op::Print or Op::Require, and the values that fill it.
struct Message {
    std::string text;
    std::vector<Expr> values;

    void add(std::string_view words) {
        text += text.empty() ? "" : " ";
        text += as_message(words);
    }
    void add(Expr value) {
        text += text.empty() ? "{}" : " {}";
        values.push_back(value);
    }
};

inline Writer writer_for(const Call& c) {
    return c.builder.writer(c.span);
}

/// The name that stands last among the arguments, if one does.
std::optional<std::string> given_name(const Call& c);
/// Unless it is named, it takes the name of the first variable to hold it.
Value new_handle(const Call& c, Kind kind, int32_t index, bool is_named);
/// The arguments from `first` on, or the elements of that one if it is a vector.
std::vector<Expr> exprs_given(const Call& c, size_t first = 0);
/// Throws if the RDom is undefined.
DomainId defined_domain(const Value& domain);
/// The whole of an input, an output or a Buffer.
std::vector<Range> whole_region(const Call& c, const Value& buffer);

/// For a row that makes a 16-bit float.
[[noreturn]] Value refuse_half_float(Call& c);

inline Value give_tuple(const Call& c, const Tuple& values) {
    return tuple_value(c.interpreter, values, c.span);
}

template <Expr (*function)(const Writer&, Expr)>
Value of_one(Call& c) {
    return c.give(function(writer_for(c), c.expr(0)));
}

template <Expr (*function)(const Writer&, Expr, Expr)>
Value of_two(Call& c) {
    return c.give(function(writer_for(c), c.expr(0), c.expr(1)));
}

template <typename Item, typename Make>
Value give_vector(const Call& c, Kind element, const std::vector<Item>& items, Make make) {
    Value list = c.interpreter.make(c.interpreter.types().vector_of(plain_type(element)), c.span);
    for (const Item& item : items) {
        list->parts.push_back(make(item).object);
    }
    return list;
}

inline Value give_exprs(const Call& c, const std::vector<Expr>& exprs) {
    return give_vector(c, Kind::Expr, exprs, [&](Expr e) { return c.give(e); });
}

} // namespace lw::front
