// The types of expressions that are not run: the other value of `?:`, the right side of `&&`, `decltype` and `sizeof`.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/halide_values.h"
#include "engine/front/syntax/preprocessor.h"

#include <algorithm>

namespace lw::front {
namespace {

const HostType* decayed(const HostType* type) {
    return type && type->is(Kind::GeneratorParam) ? type->element() : type;
}

bool is_staged(const HostType* type) {
    return type && is_symbolic(type);
}

const HostType* pointed_to(const HostType* type) {
    return type && type->is(Kind::Pointer) ? type->element() : type;
}

const HostType* result_of_calling(const HostType* callee) {
    if (callee && callee->is(Kind::Callable) && !callee->arguments.empty()) {
        return callee->element();
    }
    const bool is_read = callee && (callee->is(Kind::Func) || converts_in_halide(callee, plain_type(Kind::Func)));
    return is_read ? plain_type(Kind::Expr) : nullptr;
}

const HostType* result_of_method(const HostType* owner, std::string_view name) {
    if (owner->is(Kind::GeneratorParam) ||
        (owner->is_sequence() && (name == "at" || name == "front" || name == "back"))) {
        return owner->element();
    }
    if (name == "at" && (owner->is_textual() || (owner->is(Kind::Map) && owner->element()->is(Kind::Pair)))) {
        return owner->is_textual() ? char_type() : owner->element()->arguments.back();
    }
    if (owner->is(Kind::Limits)) {
        return owner->element();
    }
    if (name == "size" || name == "length" || name == "count") {
        return size_type();
    }
    if (name == "natural_vector_size" || name == "dimensions" || name == "bits" || name == "bytes") {
        return int_type();
    }
    if (name.starts_with("is_") || name.starts_with("has_") || name == "defined" || name == "empty") {
        return number_type(Type::boolean());
    }
    const bool has_shape =
        owner->is(Kind::ImageParam) || owner->is(Kind::Output) || owner->is(Kind::Dimension) || owner->is(Kind::RVar);
    if (has_shape && name == "dim") {
        return plain_type(Kind::Dimension);
    }
    constexpr std::string_view sizes[] = {"width",  "height", "channels", "left",   "right", "top",
                                          "bottom", "min",    "max",      "extent", "stride"};
    return has_shape && std::ranges::count(sizes, name) != 0 ? plain_type(Kind::Expr) : nullptr;
}

} // namespace

const HostType* Interpreter::static_type_of_binary(const Expression& e) {
    const HostType* left = decayed(static_type(*e.operands[0]));
    const int level = precedence({.kind = Token::Kind::Punctuation, .text = e.text});
    if (level == 0) {
        return e.text == "," ? static_type(*e.operands[1]) : left;
    }
    const HostType* right = decayed(static_type(*e.operands[1]));
    if (is_staged(left) || is_staged(right)) {
        return plain_type(Kind::Expr);
    }
    if (!left || !right || !left->is_arithmetic() || !right->is_arithmetic()) {
        return nullptr;
    }
    if (level <= 2 || level == 6 || level == 7) {
        return number_type(Type::boolean());
    }
    return level == 8 ? promoted_type(left) : common_type(left, right);
}

/// Only if all that are declared agree.
const HostType* Interpreter::declared_result(const std::vector<Function*>& functions) {
    const HostType* agreed = nullptr;
    for (const Function* function : functions) {
        const Inner inner(*this, function->scope);
        const HostType* type = resolve_type(*function->declaration->result).type;
        if (!type || (agreed && agreed != type)) {
            return nullptr;
        }
        agreed = type;
    }
    return agreed;
}

const HostType* Interpreter::static_type_of_call(const Expression& e) {
    const Expression& callee = *e.operands[0];
    if (callee.kind == Expression::Kind::Member) {
        const HostType* owner = pointed_to(static_type(*callee.operands[0]));
        if (!owner || !owner->is(Kind::Class)) {
            return owner ? result_of_method(owner, callee.name.last().text) : nullptr;
        }
        const Entity member = owner->definition->scope.find(callee.name.last().text);
        return member.type.type ? result_of_calling(member.type.type) : declared_result(member.functions);
    }
    if (callee.kind != Expression::Kind::Name) {
        return result_of_calling(static_type(callee));
    }
    const Entity entity = resolve(callee.name);
    if (entity.is == Entity::Is::Type || (entity.is == Entity::Is::Library && entity.api->type)) {
        return as_type(entity, callee.name.last()).type;
    }
    if (entity.object && entity.object->type == plain_type(Kind::Callable)) {
        return entity.object->extra.has_value() ? declared_result(entity.object->as<Closure*>()->functions) : nullptr;
    }
    if (entity.is != Entity::Is::Library) {
        return entity.type.type ? result_of_calling(entity.type.type) : declared_result(entity.functions);
    }
    if (entity.type.type) {
        return result_of_method(entity.type.type, callee.name.last().text);
    }
    std::vector<const HostType*> args;
    for (const Expression* operand : std::span(e.operands).subspan(1)) {
        args.push_back(decayed(static_type(*operand)));
    }
    return std::ranges::any_of(args, is_staged) ? plain_type(Kind::Expr)
                                                : library_result_type(*entity.api, args.empty() ? nullptr : args[0]);
}

const HostType* Interpreter::static_type(const Expression& e) {
    spend(e.span);
    const auto operand = [&](size_t index) { return static_type(*e.operands[index]); };
    // What has only to parse may name things that do not exist.
    try {
        switch (e.kind) {
        case Expression::Kind::Number:
        case Expression::Kind::Character:
        case Expression::Kind::String:
        case Expression::Kind::Keyword:
        case Expression::Kind::Sizeof:
            return evaluate(e)->type;
        case Expression::Kind::Name: {
            const Entity entity = resolve(e.name);
            if (entity.pattern || (entity.is == Entity::Is::Library && entity.api->constant)) {
                return evaluate(e)->type;
            }
            return entity.is == Entity::Is::Variable || entity.is == Entity::Is::Field ? entity.type.type : nullptr;
        }
        case Expression::Kind::Cast:
        case Expression::Kind::Construct:
        case Expression::Kind::Braces:
            return e.type ? resolve_type(*e.type).type : nullptr;
        case Expression::Kind::Member: {
            const HostType* owner = pointed_to(operand(0));
            if (owner && (owner->is(Kind::Pair) || owner->is(Kind::Range))) {
                return e.name.last().text == "second" ? owner->arguments.back() : owner->element();
            }
            if (owner && owner->is(Kind::Class)) {
                return owner->definition->scope.find(e.name.last().text).type.type;
            }
            return owner && owner->is(Kind::RDom) ? plain_type(Kind::RVar) : nullptr;
        }
        case Expression::Kind::Index: {
            const HostType* owner = operand(0);
            if (owner && owner->is(Kind::Class)) {
                return declared_result(owner->definition->scope.find("operator[]").functions);
            }
            if (owner && (owner->is(Kind::Map) || owner->is_textual())) {
                return result_of_method(owner, "at");
            }
            return owner && (owner->is_sequence() || owner->is(Kind::Pointer)) ? owner->element() : nullptr;
        }
        case Expression::Kind::Prefix:
        case Expression::Kind::Postfix: {
            const HostType* type = decayed(operand(0));
            if (!type || e.text == "&" || e.text == "*") {
                return type && e.text == "*" && type->is(Kind::Pointer) ? type->element() : nullptr;
            }
            if (!type->is_arithmetic()) {
                return is_staged(type) ? plain_type(Kind::Expr) : nullptr;
            }
            return e.text == "!" ? number_type(Type::boolean()) : e.text.size() == 2 ? type : promoted_type(type);
        }
        case Expression::Kind::Binary:
            return static_type_of_binary(e);
        case Expression::Kind::Conditional:
            return type_of_choice(decayed(operand(1)), decayed(operand(2)));
        case Expression::Kind::Call:
            return static_type_of_call(e);
        default:
            return nullptr;
        }
    } catch (const Fatal&) {
        throw;
    } catch (const Rejection&) {
        return nullptr;
    }
}

const HostType* Interpreter::type_of_choice(const HostType* a, const HostType* b) {
    if (!a || !b || a == b) {
        return a ? a : b;
    }
    if (a->is_arithmetic() && b->is_arithmetic()) {
        return common_type(a, b);
    }
    if (is_staged(a) || is_staged(b)) {
        return plain_type(Kind::Expr);
    }
    return a->is(Kind::Text) && b->is(Kind::String) ? b : a;
}

} // namespace lw::front
