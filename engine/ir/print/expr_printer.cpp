#include "engine/ir/print/expr_printer.h"

#include "engine/ir/evaluate.h"
#include "engine/ir/linear.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace lw {

namespace {

// In characters. Up to these lengths it is easier to read a part again than to look up a name.
constexpr size_t longest_repeated = 32;
constexpr size_t longest_repeated_load = 60;
constexpr size_t longest_unnamed = 280;

const std::string& name_in_source(Expr e) {
    static const std::string none;
    return e->origin ? e->ir->origins[e->origin].name : none;
}

/// Orders expressions by how often they change, to tell a clamped value from its limits.
auto volatility(Expr e) {
    return std::tuple(e->type.is_vector() && e->op != Op::Broadcast, e->reads_memory, e->youngest);
}

bool is_shape(Expr e) {
    return is_index(e) && e->youngest && (*e->ir)[e->youngest].role == VarRole::Shape;
}

/// The value, low and high of `max(min(value, high), low)`, in whichever order the operands stand.
std::optional<std::array<Expr, 3>> as_clamp(Expr e) {
    if (e->op != Op::Max || (e->args[0]->op == Op::Min) == (e->args[1]->op == Op::Min)) {
        return std::nullopt;
    }
    const size_t inner = e->args[0]->op == Op::Min ? 0 : 1;
    const Expr low = e->args[1 - inner];
    Expr value = e->args[inner]->args[0];
    Expr high = e->args[inner]->args[1];
    if (volatility(value) < volatility(high)) {
        std::swap(value, high);
    }
    if (high->op == Op::Constant && is_shape(value) && is_shape(low)) {
        return std::array{high, low, value};
    }
    if (volatility(value) < volatility(low)) {
        return std::nullopt;
    }
    return std::array{value, low, high};
}

std::string literal(Scalar value) {
    if (value.type.is_bool()) {
        return value.payload != 0 ? "true" : "false";
    }
    if (value.type.is_uint()) {
        return fmt::format("{}", static_cast<uint64_t>(value.payload));
    }
    if (value.type.is_int()) {
        return fmt::format("{}", value.payload);
    }
    const double number = value.to_double();
    const bool single = value.type.bits == 32;
    std::string text = single ? fmt::format("{}", static_cast<float>(number)) : fmt::format("{}", number);
    if (!std::isfinite(number)) {
        return text;
    }
    if (text.find_first_of(".e") == std::string::npos) {
        text += ".0";
    }
    return single ? text + "f" : text;
}

/// A word for a value that has no name of its own.
std::string noun_for(Expr e) {
    if (as_clamp(e)) {
        return "clamped";
    }
    if (e->type.is_bool()) {
        return "test";
    }
    switch (e->op) {
    case Op::Linear:
    case Op::Ramp:
        return "index";
    case Op::Add:
        return "sum";
    case Op::Sub:
        return "difference";
    case Op::Mul:
        return "product";
    case Op::Div:
        return "quotient";
    case Op::Mod:
        return "remainder";
    case Op::Min:
        return "least";
    case Op::Max:
        return "greatest";
    case Op::Select:
        return "choice";
    case Op::Load:
    case Op::MaskedLoad:
        return e->ir->buffers[e->buffer()].name;
    default:
        return "value";
    }
}

std::string_view reduction_name(Op op) {
    switch (op) {
    case Op::Add:
        return "reduce_add";
    case Op::Mul:
        return "reduce_mul";
    case Op::Min:
        return "reduce_min";
    case Op::Max:
        return "reduce_max";
    case Op::And:
    case Op::BitAnd:
        return "reduce_and";
    case Op::Or:
    case Op::BitOr:
        return "reduce_or";
    default:
        return "reduce_xor";
    }
}

/// On one line, and with nothing that could be taken for the end of the message or for a value.
std::string escaped(std::string_view text) {
    std::string out;
    for (const char c : text) {
        if (c == '\n' || c == '\t') {
            out += c == '\n' ? "\\n" : "\\t";
        } else if (static_cast<unsigned char>(c) < ' ') {
            out += fmt::format("\\x{:02x}", static_cast<int>(c));
        } else {
            out += std::string_view("\"\\{}").find(c) != std::string_view::npos ? "\\" : "";
            out += c;
        }
    }
    return out;
}

Binding tighter(Binding binding) {
    return static_cast<Binding>(static_cast<int>(binding) + 1);
}

} // namespace

ExprPrinter::ExprPrinter(const PrintedNames& names, const Shorthand& shorthand, std::span<const Expr> roots)
    : names_(names), shorthand_(shorthand) {
    for (const Expr root : roots) {
        count_uses(root);
        uses_[root].is_root = true;
    }
}

std::optional<PrintedSum> ExprPrinter::cancelled(Expr e) const {
    if (e->op < Op::Equal || e->op > Op::LessEqual || !std::ranges::all_of(e->args, is_index)) {
        return std::nullopt;
    }
    const PrintedSum left = shorthand_.of(e->args[0]);
    PrintedSum difference = shorthand_.of(e->args[1]);
    const size_t terms = left.terms.size() + difference.terms.size();
    difference.add(left, -1);
    return difference.terms.size() < terms ? std::optional(difference) : std::nullopt;
}

bool ExprPrinter::is_sum(Expr e) const {
    if (!is_index(e) || e->op == Op::Constant) {
        return false;
    }
    return e->op == Op::Linear || e->op == Op::Var || shorthand_.of(e).coefficient_of({.atom = e}) == 0;
}

std::vector<Expr> ExprPrinter::parts_of(Expr e) const {
    if (const auto sum = is_sum(e) ? shorthand_.of(e) : cancelled(e)) {
        return sum->atoms();
    }
    if (const auto clamp = as_clamp(e)) {
        return {clamp->begin(), clamp->end()};
    }
    return {e->args.begin(), e->args.end()};
}

void ExprPrinter::count_uses(Expr e) {
    if (uses_[e].count++ > 0) {
        return;
    }
    if (e->op == Op::Var) {
        taken_.insert(names_.of(e->var()));
    }
    for (const Expr part : parts_of(e)) {
        count_uses(part);
        uses_[part].is_step |= name_in_source(part) == name_in_source(e);
    }
}

const Phrase& ExprPrinter::operator()(Expr e) {
    if (const auto found = phrases_.find(e); found != phrases_.end()) {
        return found->second;
    }
    Phrase phrase = spell(e);
    if (deserves_name(e, phrase)) {
        phrase = define(e, std::move(phrase));
    }
    return phrases_[e] = std::move(phrase);
}

bool ExprPrinter::deserves_name(Expr e, const Phrase& phrase) const {
    const auto use = uses_.find(e);
    if (e->args.empty() || use == uses_.end()) {
        return false;
    }
    const bool reads = e->is_load() || e->op == Op::Call;
    if (use->second.count > 1 && phrase.text.size() > (reads ? longest_repeated_load : longest_repeated)) {
        return true;
    }
    if (use->second.is_root || e->op == Op::Broadcast || e->op == Op::Ramp) {
        return false;
    }
    return (!name_in_source(e).empty() && !use->second.is_step) || phrase.text.size() > longest_unnamed;
}

Phrase ExprPrinter::define(Expr e, Phrase value) {
    std::string stem = name_in_source(e);
    if (stem.empty() && e->reads_memory) {
        stem = names_.of_value(e->origin);
    }
    if (stem.empty()) {
        stem = noun_for(e);
    }
    std::string name;
    do {
        const int copy = ++copies_[stem];
        name = copy == 1 ? stem : fmt::format("{}_{}", stem, copy);
    } while (names_.in_scope(name) || !taken_.insert(name).second);
    definitions_.push_back({name, std::move(value), e});
    return Phrase() << Phrase::variable(name);
}

Phrase ExprPrinter::spell(Expr e) {
    if (is_sum(e)) {
        return (*this)(shorthand_.of(e));
    }
    Phrase out;
    switch (e->op) {
    case Op::Constant:
        out << Phrase::number(literal(e->scalar()));
        out.binding = out.text.starts_with('-') ? Binding::Unary : Binding::Atom;
        return out;
    case Op::Var:
        return out << Phrase::variable(names_.of(e->var()), e->var());
    case Op::Cast:
        return call(Phrase::type(short_name(e->type.element())), e->args);
    case Op::Reinterpret:
        out << Phrase::call("reinterpret") << "<" << Phrase::type(short_name(e->type.element())) << ">(";
        return out << list(e->args) << ")";

    case Op::Add:
    case Op::Sub:
        return infix(e->args[0], spelling(e->op), e->args[1], Binding::Sum);
    case Op::Mul:
    case Op::Mod:
        return infix(e->args[0], spelling(e->op), e->args[1], Binding::Product);
    case Op::Div:
        return division(e);
    case Op::Equal:
    case Op::NotEqual:
    case Op::Less:
    case Op::LessEqual:
        return comparison(e);
    case Op::And:
        return infix(e->args[0], spelling(e->op), e->args[1], Binding::And);
    case Op::Or:
        return infix(e->args[0], spelling(e->op), e->args[1], Binding::Or);
    case Op::BitAnd:
    case Op::BitOr:
    case Op::BitXor:
    case Op::ShiftLeft:
    case Op::ShiftRight:
        return infix(e->args[0], spelling(e->op), e->args[1], Binding::Bits);
    case Op::Not:
    case Op::BitNot:
        out.binding = Binding::Unary;
        return (out << spelling(e->op)).operand((*this)(e->args[0]), Binding::Unary);
    case Op::Call:
        out = call(Phrase::stage(names_.of(e->func())), e->args);
        return e->element() > 0 ? out << fmt::format("[{}]", e->element()) : out;
    case Op::Load:
        return access(e->ir->buffers[e->buffer()].name, e->args);
    case Op::MaskedLoad:
        out << "(" << access(e->ir->buffers[e->buffer()].name, e->coordinates());
        return out << " " << Phrase::keyword("if") << " " << (*this)(e->args.back()) << ")";
    case Op::Ramp:
        return ramp(e);
    case Op::Broadcast:
        return (*this)(e->args[0]);
    case Op::Reduce:
        // The operand need not show how many lanes it has.
        out << Phrase::call(reduction_name(static_cast<Op>(e->payload))) << "<";
        return out << Phrase::number(std::to_string(e->args[0]->type.lanes)) << ">(" << list(e->args) << ")";
    case Op::Undef:
        return out << Phrase::call("undef") << "<" << Phrase::type(short_name(e->type.element())) << ">()";
    case Op::Require:
    case Op::Print:
        return side_effect(e);
    default:
        if (const auto clamp = as_clamp(e)) {
            return call(Phrase::call("clamp"), *clamp);
        }
        return call(Phrase::call(spelling(e->op)), e->args);
    }
}

Phrase ExprPrinter::operator()(const PrintedSum& sum) {
    const auto phrase_of = [&](const PrintedSum::Term& term) {
        return term.atom ? (*this)(term.atom) : Phrase() << Phrase::variable(term.name, term.var);
    };
    if (sum.constant == 0 && sum.terms.size() == 1 && sum.terms[0].coefficient == 1) {
        return phrase_of(sum.terms[0]);
    }
    Phrase out{.binding = Binding::Sum};
    auto terms = sum.terms;
    std::ranges::stable_partition(terms, [](const PrintedSum::Term& term) { return term.coefficient > 0; });
    const bool constant_leads = terms.empty() || (terms.front().coefficient < 0 && sum.constant > 0);
    if (constant_leads) {
        out << Phrase::number(fmt::format("{}", sum.constant));
    }
    for (const PrintedSum::Term& term : terms) {
        const int64_t coefficient = term.coefficient;
        const bool negated = out.text.empty() && coefficient < 0;
        if (out.text.empty()) {
            out << (negated ? "-" : "");
        } else {
            out << (coefficient < 0 ? " - " : " + ");
        }
        const bool scaled = std::abs(coefficient) != 1;
        if (scaled) {
            out << Phrase::number(fmt::format("{}", std::abs(coefficient))) << " * ";
        }
        // Division rounds, so neither a factor nor a sign may seem to apply to its numerator.
        out.operand(phrase_of(term), scaled || negated ? Binding::Unary : Binding::Product);
    }
    if (!constant_leads && sum.constant != 0) {
        out << (sum.constant < 0 ? " - " : " + ") << Phrase::number(fmt::format("{}", std::abs(sum.constant)));
    } else if (terms.size() == 1 && !constant_leads) {
        out.binding = Binding::Product;
    } else if (terms.empty()) {
        out.binding = Binding::Unary;
    }
    return out;
}

Phrase ExprPrinter::list(std::span<const Expr> items) {
    Phrase out;
    for (const Expr item : items) {
        out << (out.text.empty() ? "" : ", ") << (*this)(item);
    }
    return out;
}

Phrase ExprPrinter::access(std::string_view buffer, std::span<const Expr> coordinates) {
    return Phrase() << Phrase::stage(buffer) << "[" << list(coordinates) << "]";
}

Phrase ExprPrinter::message(std::string_view text, std::span<const Expr> values) {
    const std::vector<std::string> pieces = pieces_of(text);
    Phrase out;
    for (size_t i = 0; i < pieces.size(); i++) {
        const bool is_last = i + 1 == pieces.size();
        out << Phrase::comment((i == 0 ? "\"" : "}") + escaped(pieces[i]) + (is_last ? "\"" : "{"));
        if (!is_last && i < values.size()) {
            out << (*this)(values[i]);
        }
    }
    return out;
}

Phrase ExprPrinter::side_effect(Expr e) {
    Phrase out;
    out << Phrase::call(e->op == Op::Print ? "print_when" : "require") << "(" << (*this)(e->args[1]) << ", ";
    const std::string& text = e->ir->texts[TextId{static_cast<int32_t>(e->payload)}];
    return out << (*this)(e->args[0]) << ", " << message(text, e->args.subspan(2)) << ")";
}

Phrase ExprPrinter::call(Phrase::Styled function, std::span<const Expr> arguments) {
    return Phrase() << function << "(" << list(arguments) << ")";
}

Phrase ExprPrinter::infix(Expr left, std::string_view symbol, Expr right, Binding binding) {
    // Few readers know how C ranks bit operators, or && against ||, so those get more parentheses than C needs.
    const auto side = [&](Expr operand, Binding needed) {
        if (binding == Binding::Bits) {
            return Binding::Unary;
        }
        if (binding == Binding::Compare) {
            return Binding::Sum;
        }
        if (binding == Binding::Or || binding == Binding::And) {
            return (*this)(operand).binding == binding ? binding : Binding::Compare;
        }
        return needed;
    };
    Phrase out{.binding = binding};
    out.operand((*this)(left), side(left, binding)) << " " << symbol << " ";
    return out.operand((*this)(right), side(right, tighter(binding)));
}

Phrase ExprPrinter::comparison(Expr e) {
    const std::string_view mirrored = e->op == Op::Less ? ">" : e->op == Op::LessEqual ? ">=" : spelling(e->op);
    if (const auto difference = cancelled(e)) {
        PrintedSum lesser;
        PrintedSum greater{difference->constant};
        for (const PrintedSum::Term& term : difference->terms) {
            (term.coefficient < 0 ? lesser : greater).add({.terms = {term}}, term.coefficient < 0 ? -1 : 1);
        }
        Phrase out{.binding = Binding::Compare};
        if (!lesser.terms.empty()) {
            return out << (*this)(lesser) << " " << spelling(e->op) << " " << (*this)(greater);
        }
        lesser.constant = -std::exchange(greater.constant, 0);
        return out << (*this)(greater) << " " << mirrored << " " << (*this)(lesser);
    }
    const Expr left = e->args[0];
    const Expr right = e->args[1];
    if (left->youngest || left->reads_memory || !right->youngest) {
        return infix(left, spelling(e->op), right, Binding::Compare);
    }
    return infix(right, mirrored, left, Binding::Compare);
}

Phrase ExprPrinter::division(Expr e) {
    const Expr numerator = e->args[0];
    const int64_t divisor = as_int(e->args[1]).value_or(0);
    // With a divisor of 2 this is more often a stencil's neighbour than a count of tiles.
    if (PrintedSum whole = numerator->op == Op::Linear ? shorthand_.of(numerator) : PrintedSum();
        divisor > 2 && whole.constant == divisor - 1) {
        whole.constant = 0;
        return Phrase() << Phrase::call("ceil_div") << "(" << (*this)(whole) << ", " << (*this)(e->args[1]) << ")";
    }
    return infix(numerator, "/", e->args[1], Binding::Product);
}

Phrase ExprPrinter::ramp(Expr e) {
    Phrase out{.binding = Binding::Lanes};
    out.operand((*this)(e->args[0]), Binding::Sum) << " :" << Phrase::number(fmt::format("{}", e->type.lanes));
    if (as_int(e->args[1]) != 1) {
        (out << " " << Phrase::keyword("step") << " ").operand((*this)(e->args[1]), Binding::Unary);
    }
    return out;
}

std::string to_string(Expr e) {
    if (!e) {
        return "undefined";
    }
    const PrintOptions options;
    const PrintedNames names(*e->ir, options);
    const Shorthand shorthand(*e->ir, names, false);
    ExprPrinter printer(names, shorthand, {&e, 1});
    std::string text = printer(e).text;
    std::string_view separator = " where ";
    for (const ExprPrinter::Definition& definition : printer.definitions()) {
        text += fmt::format("{}{} = {}", std::exchange(separator, ", "), definition.name, definition.value.text);
    }
    return text;
}

} // namespace lw
