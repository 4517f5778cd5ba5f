// Operators on host values. Those with an Expr among their operands go on to Halide's.

#include "engine/front/host/interpreter.h"
#include "engine/front/host/recovery/advice.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/halide_values.h"
#include "engine/front/library/standard/standard.h"

#include <algorithm>

namespace lw::front {
namespace {

bool compares(std::string_view op) {
    return op == "==" || op == "!=" || op == "<" || op == ">" || op == "<=" || op == ">=";
}

bool ordering_holds(std::string_view op, std::partial_ordering order) {
    if (op == "==" || op == "!=") {
        return std::is_eq(order) == (op == "==");
    }
    return (op.size() == 2 && std::is_eq(order)) || (op[0] == '<' ? std::is_lt(order) : std::is_gt(order));
}

std::partial_ordering order_of(Scalar a, Scalar b) {
    if (a.type.is_float()) {
        return a.to_double() <=> b.to_double();
    }
    return a.type.is_uint() ? static_cast<uint64_t>(a.payload) <=> static_cast<uint64_t>(b.payload)
                            : a.payload <=> b.payload;
}

double real_arithmetic(char op, double a, double b) {
    return op == '+' ? a + b : op == '-' ? a - b : op == '*' ? a * b : a / b;
}

/// Wraps on overflow. The divisor is not zero, and a shift is within the width.
uint64_t integer_arithmetic(char op, bool is_signed, int64_t a, int64_t b) {
    const auto left = static_cast<uint64_t>(a);
    const auto right = static_cast<uint64_t>(b);
    switch (op) {
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    case '/':
        return !is_signed ? left / right : b == -1 ? -left : a / b;
    case '%':
        return !is_signed ? left % right : b == -1 ? 0 : a % b;
    case '&':
        return left & right;
    case '|':
        return left | right;
    case '^':
        return left ^ right;
    case '<':
        return left << right;
    default:
        return is_signed ? a >> b : left >> right;
    }
}

Rejection no_operator(std::string_view op, const Value& left, const Value& right, Span span) {
    Rejection rejection(span, "'{}' cannot be applied to '{}' and '{}'", op, left->type->name, right->type->name);
    for (const Value* operand : {&left, &right}) {
        if (converts_in_halide((*operand)->type, plain_type(Kind::Stage)) || operand->kind() == Kind::ImageParam) {
            return std::move(rejection).note(operand->span, "to read a value, call this with coordinates");
        }
        if (operand->kind() == Kind::Tuple) {
            return std::move(rejection).note(operand->span, "pick one value of this with [0], [1] and so on");
        }
    }
    if (op == "+" && left->type->is_textual() && right.kind() == Kind::Number) {
        return std::move(rejection).note(right.span, "turn this into text with std::to_string(...)");
    }
    return rejection;
}

} // namespace

Value Interpreter::arithmetic(std::string_view op, const Value& left, const Value& right, Span span) {
    const bool shifts = op == "<<" || op == ">>";
    const HostType* type = shifts ? promoted_type(left->type) : common_type(left->type, right->type);
    const Scalar a = left->number.cast_to(type->number);
    const Scalar b = shifts ? right->number : right->number.cast_to(type->number);
    if (compares(op)) {
        return make_bool(ordering_holds(op, order_of(a, b)), span);
    }
    if (a.type.is_float() || b.type.is_float()) {
        if (std::string_view("+-*/").find(op[0]) == std::string_view::npos) {
            throw no_operator(op, left, right, span);
        }
        return make_number(type, Scalar::from_double(a.type, real_arithmetic(op[0], a.to_double(), b.to_double())),
                           span);
    }
    if ((op == "/" || op == "%") && b.payload == 0) {
        throw Rejection(span, "the host code divides by zero");
    }
    if (shifts && (b.payload < 0 || b.payload >= a.type.bits)) {
        throw Rejection(span, "the host code shifts '{}' by {}, which C++ leaves undefined", type->name, b.payload);
    }
    const uint64_t result = integer_arithmetic(op[0], a.type.is_int(), a.payload, b.payload);
    return make_number(type, Scalar::from_int(a.type, static_cast<int64_t>(result)), span);
}

std::optional<Value> Interpreter::on_pointers(std::string_view op, const Value& left, const Value& right, Span span) {
    if ((op == "==" || op == "!=") && (left.kind() == Kind::Null || right.kind() == Kind::Null)) {
        return make_bool((truth(left) == truth(right)) == (op == "=="), span);
    }
    if (left->type->is_c_array() && left->type->element() != char_type()) {
        return on_pointers(op, decay_array(left), right, span);
    }
    if (op == "+" && left->type->is_arithmetic() && (right.kind() == Kind::Pointer || right->type->is_c_array())) {
        return on_pointers(op, right, left, span);
    }
    if (left.kind() == Kind::Callable && right.kind() == Kind::Callable && (op == "==" || op == "!=")) {
        const auto functions = [](const Value& f) {
            return f->extra.has_value() ? f->as<Closure*>()->functions : std::vector<Function*>{};
        };
        return make_bool((functions(left) == functions(right)) == (op == "=="), span);
    }
    if (left.kind() != Kind::Pointer) {
        return std::nullopt;
    }
    const auto target = [](const Value& p) { return p->extra.has_value() ? p->as<Pointee>().target.lock() : nullptr; };
    if ((op == "+" || op == "-") && right->type->is_arithmetic()) {
        const int64_t distance = static_cast<int32_t>(to_integer(right));
        const int64_t index = position(left) + (op == "+" ? distance : -distance);
        if (!target(left) || left->index < 0 || index < 0 || index > std::ssize(target(left)->parts)) {
            throw Rejection(span, "this moves a pointer or iterator outside its array");
        }
        return make_pointer(target(left), index, span);
    }
    const Value other = rank(right, left->type) < Rank::User ? convert(right, left->type) : right;
    if (other->type != left->type || (!compares(op) && op != "-")) {
        return std::nullopt;
    }
    if (op == "-") {
        const Type type = Type::signed_int(64);
        if (target(left) != target(other)) {
            throw Rejection(span, "these pointers or iterators do not point into one array");
        }
        return make_number(number_type(type), {type, position(left) - position(other)}, span);
    }
    const auto place = [&](const Value& p) {
        const Ref whole = target(p);
        const bool at_element = whole && p->index >= 0 && p->index < std::ssize(whole->parts);
        return at_element ? whole->parts[p->index] : whole;
    };
    const bool same = target(left) == target(other);
    const std::partial_ordering order = same                          ? position(left) <=> position(other)
                                        : place(left) == place(other) ? std::partial_ordering::equivalent
                                                                      : std::partial_ordering::unordered;
    return make_bool(ordering_holds(op, order), span);
}

/// The user's operator for these operands, called, if there is one.
std::optional<Value> Interpreter::overloaded_operator(std::string_view op, const Values& operands, Span span) {
    const std::string name = fmt::format("operator{}", op);
    if (operands[0].kind() == Kind::Class && has_method(operands[0], name)) {
        const Overloads overloads = methods(operands[0], {name, span});
        const Values args(operands.begin() + 1, operands.end());
        if (const std::optional<Match> match = best_match(overloads, args)) {
            return invoke(*match, overloads, args, span);
        }
    }
    // Free operators, from where we are and from around the operands' classes.
    Overloads overloads{.name = {name, span}};
    for (const Scope* scope = scope_; scope; scope = scope->parent) {
        for (Function* function : scope->find(name).functions) {
            if (!function->is_method && std::ranges::count(overloads.functions, function) == 0) {
                overloads.functions.push_back(function);
            }
        }
    }
    add_associated_overloads(operands, overloads);
    const std::optional<Match> match = best_match(overloads, operands);
    return match ? std::optional(invoke(*match, overloads, operands, span)) : std::nullopt;
}

/// Containers, pairs and tuples compare element by element.
std::optional<Value> Interpreter::on_containers(std::string_view op, const Value& left, const Value& right, Span span) {
    const bool are_tuples =
        left.kind() == Kind::Pair && right.kind() == Kind::Pair && left->parts.size() == right->parts.size();
    if (!compares(op) ||
        !(are_tuples || (left->type == right->type && left->type->is_container() && !left->type->is_c_array()))) {
        return std::nullopt;
    }
    for (size_t i = 0; i < std::min(left->parts.size(), right->parts.size()); i++) {
        spend(span);
        const Value a = left.part(i, span);
        const Value b = right.part(i, span);
        if (op == "==" || op == "!=") {
            if (!truth(binary("==", a, b, span))) {
                return make_bool(op == "!=", span);
            }
        } else if (const bool less = truth(binary("<", a, b, span)); less || truth(binary("<", b, a, span))) {
            return make_bool(less == (op[0] == '<'), span);
        }
    }
    return make_bool(ordering_holds(op, left->parts.size() <=> right->parts.size()), span);
}

Value Interpreter::plain_operand(const Value& value) {
    if (value.kind() != Kind::Class || library_base(value->type)) {
        return as_library_base(value);
    }
    for (const HostType* to : {int_type(), plain_type(Kind::Expr), plain_type(Kind::String)}) {
        if (const std::optional<Match> match = conversion_operator(value, to, false)) {
            return invoke(*match, {.self = value}, {}, value.span);
        }
    }
    return value;
}

Value Interpreter::binary(std::string_view op, Value left, Value right, Span span) {
    span = placed(span);
    left = decay(std::move(left));
    right = decay(std::move(right));
    if (left->type->definition || right->type->definition) {
        if (std::optional<Value> result = overloaded_operator(op, {left, right}, span)) {
            return *result;
        }
    }
    const bool compares_enums = left.kind() == Kind::Enum && left->type == right->type && compares(op);
    if (compares_enums || (left->type->is_arithmetic() && right->type->is_arithmetic())) {
        return arithmetic(op, left, right, span);
    }
    const HostType* operand = plain_type(Kind::Operand);
    if (rank(left, operand) != Rank::None && rank(right, operand) != Rank::None) {
        return halide_binary(*this, builder_, op, convert(left, operand), convert(right, operand), span);
    }
    for (Value* text : {&left, &right}) {
        *text = (*text)->type->is_c_array() && (*text)->type->element() == char_type() ? decay_array(*text) : *text;
    }
    if (left.kind() == Kind::Stream && use_stream(*this, builder_, op, left, right)) {
        return left;
    }
    const auto is_piece = [](const Value& v) { return v->type->is_textual() || v->type == char_type(); };
    if ((left.kind() == Kind::String || right.kind() == Kind::String) && is_piece(left) && is_piece(right)) {
        if (op == "+") {
            return make_text(Kind::String, *streamed_text(left) + *streamed_text(right), span);
        }
        if (compares(op)) {
            return make_bool(ordering_holds(op, *streamed_text(left) <=> *streamed_text(right)), span);
        }
    }
    if (const std::optional<bool> same = halide_equal(left, right); same && (op == "==" || op == "!=")) {
        return make_bool(*same == (op == "=="), span);
    }
    if (std::optional<Value> result = on_pointers(op, left, right, span)) {
        return *result;
    }
    if (const std::optional<Value> overloaded = overloaded_operator(op, {left, right}, span)) {
        return *overloaded;
    }
    if (std::optional<Value> result = on_containers(op, left, right, span)) {
        return *result;
    }
    const Value plain_left = plain_operand(left);
    const Value plain_right = plain_operand(right);
    if (plain_left->type != left->type || plain_right->type != right->type) {
        return binary(op, plain_left, plain_right, span);
    }
    throw no_operator(op, left, right, span);
}

Value Interpreter::evaluate_logical(const Expression& e) {
    Value left = decay(evaluate(*e.operands[0]));
    const auto overloads_it = [&] {
        const std::string name = fmt::format("operator{}", e.text);
        Overloads associated{.name = {name}};
        add_associated_overloads({left}, associated);
        return has_method(left, name) || !associated.functions.empty() ||
               rank(left, plain_type(Kind::Operand)) != Rank::None;
    };
    if (is_symbolic(left->type) || (left.kind() == Kind::Class && overloads_it())) {
        return binary(e.text, std::move(left), evaluate(*e.operands[1]), e.span);
    }
    left = make_bool(truth(left), left.span);
    if (truth(left) == (e.text == "||")) {
        // With an Expr on the right it is Halide's operator, which evaluates both sides.
        const HostType* type = static_type(*e.operands[1]);
        if (!type || !is_symbolic(type)) {
            return {left.object, e.span};
        }
    }
    Value right = evaluate(*e.operands[1]);
    const bool is_staged = is_symbolic(right->type) ||
                           (right.kind() == Kind::Class && rank(right, plain_type(Kind::Operand)) != Rank::None);
    return is_staged ? binary(e.text, std::move(left), std::move(right), e.span) : make_bool(truth(right), e.span);
}

Value Interpreter::evaluate_binary(const Expression& e) {
    const std::string_view op = e.text;
    if (op == "&&" || op == "||") {
        return evaluate_logical(e);
    }
    if (op.back() != '=' || compares(op)) {
        Value left = evaluate(*e.operands[0]);
        Value right = evaluate(*e.operands[1]);
        if (op == ",") {
            warn_if_dropped(*e.operands[0], left);
        } else if (std::optional<Diagnostic> warning = op == "/"                   ? advice().vanishing_quotient(e)
                                                       : left.kind() == Kind::Expr ? advice().chained_comparison(e)
                                                                                   : std::nullopt) {
            builder_.warn(std::move(*warning));
        }
        return op == "," ? right : binary(op, std::move(left), std::move(right), e.span);
    }
    Value value = evaluate(*e.operands[1]);
    const Expression& left = *e.operands[0];
    if (left.kind == Expression::Kind::Index && static_type(*left.operands[0]) == plain_type(Kind::String)) {
        return assign_character(e, std::move(value));
    }
    const Value target = evaluate(left);
    if (op != "=") {
        return compound_assign(op, target, std::move(value), e.span);
    }
    Value result = assign(target, std::move(value), e.span);
    if (const Name& name = e.operands[0]->name; name.span) {
        builder_.name(*target.object, name.last().text, name.span);
    }
    return result;
}

Ref Interpreter::flat_view(const Value& array) {
    std::vector<Ref> level{array.object};
    const HostType* type = array->type;
    for (; type->is_c_array(); type = type->element()) {
        std::vector<Ref> next;
        for (const Ref& row : level) {
            next.insert(next.end(), row->parts.begin(), row->parts.end());
        }
        level = std::move(next);
    }
    spend(array.span, std::ssize(level) / 8);
    Ref& view = flat_views_[level.empty() ? nullptr : level[0].get()];
    if (!view || view->parts.size() < level.size()) {
        view = make(types_.array_of(type, std::ssize(level), false), array.span).object;
        view->parts = std::move(level);
    }
    return view;
}

Value Interpreter::address_of(const Expression& e) {
    const Expression& operand = *e.operands[0];
    const Expression* whole = &operand;
    int indices = 0;
    for (; whole->kind == Expression::Kind::Index; indices++) {
        whole = whole->operands[0];
    }
    // People walk all of `float k[3][3]` from `&k[0][0]`.
    const HostType* type = indices > 1 && whole->kind == Expression::Kind::Name ? static_type(*whole) : nullptr;
    for (; type && type->is_c_array(); indices--) {
        type = type->element();
    }
    if (type && indices == 0) {
        const Ref view = flat_view(evaluate(*whole));
        return make_pointer(view, std::ranges::find(view->parts, evaluate(operand).object) - view->parts.begin(),
                            e.span);
    }
    if (const Entity entity = operand.kind == Expression::Kind::Name ? resolve(operand.name) : Entity{};
        entity.is == Entity::Is::Library && !entity.api->overloads.empty() && !operand.name.last().has_arguments) {
        return wrap_library_function(*entity.api, e.span);
    }
    Value value;
    if (operand.kind == Expression::Kind::Index) {
        const Value owner = evaluate(*operand.operands[0]);
        const Value index = evaluate(*operand.operands[1]);
        if (owner->type->is_sequence() || owner.kind() == Kind::Pointer) {
            return binary("+", owner->type->is_sequence() ? make_pointer(owner.object, 0, e.span) : owner, index,
                          e.span);
        }
        value = call_method(owner, {"operator[]", e.span}, {index}, e.span);
    } else {
        value = evaluate(operand);
    }
    if (!value.is_lvalue && value.kind() != Kind::Callable) {
        throw Rejection(e.span, "this is no variable, so it has no address");
    }
    return value.is_lvalue ? make_pointer(value.object, -1, e.span) : value;
}

Value Interpreter::unary(std::string_view op, const Value& operand, Span span) {
    if (operand->type->definition) {
        if (std::optional<Value> result = overloaded_operator(op, {operand}, span)) {
            return *result;
        }
        if (const Value plain = plain_operand(operand); plain->type != operand->type) {
            return unary(op, plain, span);
        }
    }
    if (op.size() == 2) {
        if (operand.kind() != Kind::Number && operand.kind() != Kind::Pointer) {
            throw Rejection(span, "'{}' cannot be applied to '{}'", op, operand->type->name);
        }
        return assign(operand, binary(op.substr(1), operand, make_number(int_type(), {Type::index(), 1}, span), span),
                      span);
    }
    if (is_symbolic(operand->type) && op != "*") {
        return halide_unary(*this, builder_, op, operand, placed(span));
    }
    if (op == "!") {
        return make_bool(!truth(operand), span);
    }
    if (op == "*" && (operand.kind() == Kind::Pointer || operand.kind() == Kind::Callable)) {
        return operand.kind() == Kind::Pointer ? dereference(operand, 0, span) : operand;
    }
    if (op == "*" && (operand.kind() == Kind::Array || operand.kind() == Kind::Text)) {
        return element(operand, 0, span);
    }
    if (op == "*" || !operand->type->is_arithmetic()) {
        throw Rejection(span, "'{}' cannot be applied to '{}'", op, operand->type->name);
    }
    const Value factor = make_number(int_type(), {Type::index(), op == "+" ? 1 : -1}, span);
    return arithmetic(op == "~" ? "^" : "*", operand, factor, span);
}

Value Interpreter::evaluate_unary(const Expression& e) {
    if (e.text == "&") {
        return address_of(e);
    }
    const Value operand = evaluate(*e.operands[0]);
    if (e.kind == Expression::Kind::Prefix) {
        return unary(e.text, decay(operand), e.span);
    }
    if (operand->type->definition) {
        if (std::optional<Value> result = overloaded_operator(e.text, {operand, make(int_type(), e.span)}, e.span)) {
            return *result;
        }
    }
    Value before{copy(operand.object, e.span), e.span};
    unary(e.text, operand, e.span);
    return before;
}

} // namespace lw::front
