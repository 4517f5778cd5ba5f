// What does more than give a value: skipping, checking, printing and storing to several points.

#include "engine/front/library/algorithm/rows.h"

#include <algorithm>

namespace lw::front {
namespace {

/// Of `print`, `print_when` or `require`: the value and what follows it, whether one by one or in a vector.
Values reported_arguments(const Call& c, size_t first) {
    const Value& list = c.args[first];
    if (list.kind() != Kind::Vector) {
        return {c.args.begin() + static_cast<ptrdiff_t>(first), c.args.end()};
    }
    if (list->parts.empty()) {
        throw Rejection(list.span, "'{}' needs at least the value that it gives", c.entry.name);
    }
    Values all;
    for (size_t i = 0; i < list->parts.size(); i++) {
        all.push_back(list.part(i, list.span));
    }
    return all;
}

template <Op op>
Value report(Call& c) {
    const Writer writer = writer_for(c);
    const bool has_condition = c.entry.name != "print";
    const Expr condition =
        has_condition ? writer.condition(c.expr(0), c.entry.name) : writer.number(Type::boolean(), 1);
    const Values arguments = reported_arguments(c, has_condition ? 1 : 0);
    Message message;
    for (const Value& argument : std::span(arguments).subspan(op == Op::Print ? 0 : 1)) {
        if (argument->type->is_textual()) {
            message.add(argument->text);
        } else {
            message.add(defined_expr(c.interpreter.convert(argument, plain_type(Kind::Expr))));
        }
    }
    if (const Span span = c.args[0].span; message.text.empty() && span) {
        message.add(c.builder.result.sources[span.file].text().substr(span.begin, span.end - span.begin));
    }
    std::vector<Expr> operands{defined_expr(arguments[0]), condition};
    operands.insert(operands.end(), message.values.begin(), message.values.end());
    const TextId text = c.builder.ir().texts.add(std::move(message.text));
    return c.give(c.builder.algorithm.node(writer.origin(), op, operands[0]->type, operands, text.index));
}

Value make_undef(Call& c) {
    return c.give(writer_for(c).undef(c.has(0) ? c.type_at(0) : c.template_type()));
}

Value alternatives(Call& c) {
    const std::vector<Expr> all = exprs_given(c);
    if (all.empty()) {
        throw Rejection(c.span, "'{}' needs at least one value", c.entry.name);
    }
    for (const Expr e : all) {
        if (e->type != all[0]->type) {
            throw Rejection(c.span, "the values of '{}' must have one type, but are {} and {}", c.entry.name,
                            to_string(all[0]->type), to_string(e->type));
        }
    }
    if (std::ranges::any_of(nodes_under(all), [](Expr e) { return e->op == Op::Several; })) {
        throw Rejection(c.span, "a value of '{}' cannot hold another 'scatter' or 'gather'", c.entry.name);
    }
    return c.give(c.builder.algorithm.node(c.builder.origin(c.span), Op::Several, all[0]->type, all));
}

constexpr ApiEntry effect_rows[] = {
    {"", "undef", "<T>()", "No value of type T: a definition that would store it leaves the point as it is.",
     make_undef},
    {"", "undef", "(Type type)", "No value of this type: a definition that would store it leaves the point as it is.",
     make_undef},
    {"", "require", "(Expr condition, Expr value, any... message)",
     "The value. If the condition fails, the run stops with the message.", report<Op::Require>},
    {"", "require", "(Expr condition, vector<Expr> value_then_message)",
     "The same, with the value and the message in a vector.", report<Op::Require>},
    {"", "print", "(Expr value, any... more)",
     "The value, which is printed with the other values and texts whenever it is computed.", report<Op::Print>},
    {"", "print", "(vector<Expr> values)", "The first value. All are printed whenever it is computed.",
     report<Op::Print>},
    {"", "print_when", "(Expr condition, Expr value, any... more)", "As `print`, but only where the condition holds.",
     report<Op::Print>},
    {"", "print_when", "(Expr condition, vector<Expr> values)", "The same, with the values in a vector.",
     report<Op::Print>},
    {"", "scatter", "(Expr coordinate, Expr... more)",
     "On the left of an update, several points that are stored to at once.", alternatives},
    {"", "scatter", "(vector<Expr> coordinates)", "The same, with the coordinates in a vector.", alternatives},
    {"", "gather", "(Expr value, Expr... more)",
     "One value for each point of a `scatter`. All are read before any is stored.", alternatives},
    {"", "gather", "(vector<Expr> values)", "The same, with the values in a vector.", alternatives},
};

} // namespace

ApiRows effect_api() {
    return effect_rows;
}

} // namespace lw::front
