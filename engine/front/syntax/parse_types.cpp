// Names, types and declarators.

#include "engine/front/syntax/parser.h"

namespace lw::front {

Name Parser::parse_name(bool is_type) {
    const Nested nested(*this);
    const Span first = peek().span;
    Name name{.global = accept("::")};
    do {
        const bool is_template = accept("template");
        if (peek().is("~")) {
            throw unsupported(peek().span, "calling a destructor by its name");
        }
        name.parts.push_back(peek().is("operator") ? parse_operator_name() : expect_identifier("a name"));
        if (peek().is("<") && (is_type || is_template || starts_template_arguments(name))) {
            const Token& open = take();
            const bool outer = std::exchange(in_template_arguments_, true);
            NamePart& part = name.parts.back();
            part.has_arguments = true;
            while (!peek().is(">") && (part.arguments.empty() || accept(","))) {
                part.arguments.push_back(parse_template_argument());
            }
            in_template_arguments_ = outer;
            close(open);
        }
    } while (accept("::"));
    name.span = since(first);
    return name;
}

NamePart Parser::parse_operator_name() {
    const Span first = take().span;
    if (peek().text == "\"\"" && is_identifier(peek(1))) {
        take();
        return {literal_operator_name(take().text), since(first)};
    }
    if (peek().kind != Token::Kind::Punctuation) {
        throw unsupported(join(first, peek().span), fmt::format("'operator {}' in this place", peek().text));
    }
    std::string& text = syntax_.spellings.emplace_back("operator");
    text += take().text;
    if ((text.back() == '(' && peek().is(")")) || (text.back() == '[' && peek().is("]")) ||
        (text.back() == '>' && peek().is(">"))) {
        text += take().text;
    }
    return {text, since(first)};
}

TemplateArgumentSyntax Parser::parse_template_argument() {
    const size_t begin = at_;
    bool known = false;
    size_t end = skip_type(at_, &known);
    if (end != 0 && known) {
        end = skip_pointers(end);
        end = std::max(end, skip_member_pointer(end));
        end = token(end).is("(") && token(end + 1).is("*") && token(end + 2).is(")") ? end + 3 : end;
        end = token(end).is("[") || (token(end).is("(") && starts_parameters(end)) ? skip_brackets(end) : end;
    }
    TemplateArgumentSyntax argument;
    if (end != 0 && (token(end).is(",") || token(end).is(">") || token(end).is("..."))) {
        argument.type = parse_type();
    } else {
        argument.value = parse_assignment();
    }
    if (accept("...")) {
        argument.expanded = words_since(begin);
    }
    return argument;
}

std::string_view Parser::parse_type_keywords() {
    std::unordered_set<std::string_view> words;
    const Span first = peek().span;
    for (; is_type_keyword(peek()); at_ += peek().is("const") && is_type_keyword(peek(1)) ? 1 : 0) {
        words.insert(take().text);
    }
    if (words.contains("double")) {
        words.erase("long");
    }
    const bool is_unsigned = words.contains("unsigned");
    for (const std::string_view alone : {"void", "bool", "float", "double"}) {
        if (words.contains(alone) && words.size() > 1) {
            throw Rejection(since(first), "this combination of type keywords is not supported");
        }
        if (words.contains(alone)) {
            return alone;
        }
    }
    if (words.contains("char")) {
        return is_unsigned ? "uint8_t" : words.contains("signed") ? "int8_t" : "char";
    }
    if (words.contains("short")) {
        return is_unsigned ? "uint16_t" : "int16_t";
    }
    if (words.contains("long")) {
        return is_unsigned ? "uint64_t" : "int64_t";
    }
    return is_unsigned ? "uint32_t" : "int32_t";
}

const TypeSyntax* Parser::built_in_type(std::string_view name, Span span) {
    return add(TypeSyntax{.span = span, .name = {{{name, span}}, true, span}});
}

TypeSyntax Parser::parse_decltype() {
    const Span first = take().span;
    expect("(");
    TypeSyntax type{.kind = TypeSyntax::Kind::Decltype};
    const bool outer = std::exchange(in_template_arguments_, false);
    type.operand = parse_expression();
    in_template_arguments_ = outer;
    expect(")");
    type.span = since(first);
    if (peek().follows_space || !accept("::")) {
        return type;
    }
    Name name = parse_name(false);
    name.parts.insert(name.parts.begin(), NamePart{.text = "decltype", .span = type.span, .computed = add(type)});
    name.span = since(first);
    return {.span = name.span, .name = name};
}

TypeSyntax* Parser::parse_base_type() {
    const Span first = peek().span;
    TypeSyntax type;
    while (peek().is("const") || peek().is("typename") || peek().is("struct") || peek().is("volatile") ||
           peek().is("union") || peek().is("enum") || peek().is("class")) {
        type.is_const = take().is("const") || type.is_const;
    }
    if (accept("auto")) {
        type.kind = TypeSyntax::Kind::Auto;
    } else if (peek().is("decltype") && peek(2).is("auto")) {
        at_ += 4;
        type.kind = TypeSyntax::Kind::Auto;
        type.is_reference = type.is_rvalue = true;
    } else if (peek().is("decltype")) {
        const bool is_const = type.is_const;
        type = parse_decltype();
        type.is_const = is_const;
    } else if (is_type_keyword(peek())) {
        const std::string_view name = parse_type_keywords();
        type.name = {{{name, since(first)}}, true, since(first)};
    } else if (is_identifier(peek()) || peek().is("::")) {
        type.name = parse_name(true);
    } else {
        throw expected("a type");
    }
    while (peek().is("const") || peek().is("volatile") || peek().is("constexpr")) {
        type.is_const = !take().is("volatile") || type.is_const;
    }
    type.span = since(first);
    return add(std::move(type));
}

const TypeSyntax* Parser::parse_pointers(const TypeSyntax* type) {
    const Nested nested(*this);
    // A pointer to a member is a function of its object.
    if (const size_t end = skip_member_pointer(at_)) {
        at_ = end;
        accept("const");
        return parse_pointers(built_in_type("__member_pointer", since(type->span)));
    }
    if (accept("*")) {
        const bool is_const = accept("const");
        return parse_pointers(
            add({.kind = TypeSyntax::Kind::Pointer, .span = since(type->span), .is_const = is_const, .element = type}));
    }
    if (!accept("&") && !accept("&&")) {
        return type;
    }
    TypeSyntax* reference = add(*type);
    reference->is_reference = true;
    reference->is_rvalue = token(at_ - 1).is("&&");
    return reference;
}

const TypeSyntax* Parser::parse_array_lengths(const TypeSyntax* element) {
    if (!peek().is("[")) {
        return element;
    }
    const Nested nested(*this);
    const Token& open = take();
    const Expression* length = peek().is("]") ? nullptr : parse_assignment();
    close(open);
    return add({.kind = TypeSyntax::Kind::Array,
                .span = element->span,
                .is_const = element->is_const,
                .element = parse_array_lengths(element),
                .operand = length});
}

const TypeSyntax* Parser::parse_function_type(const TypeSyntax* result) {
    TypeSyntax type{.kind = TypeSyntax::Kind::Function, .element = result};
    for (const Declarator& parameter : parse_parameters()) {
        type.expanded = parameter.expanded;
        if (parameter.expanded == WordList{"..."}) {
            // Without a signature, a call takes whatever the function itself does.
            return built_in_type("__member_pointer", since(result->span));
        }
        type.parameters.push_back(parameter.type);
    }
    type.span = since(result->span);
    return add(std::move(type));
}

const TypeSyntax* Parser::parse_type() {
    const TypeSyntax* type = parse_pointers(parse_base_type());
    if (peek().is("(") && skip_member_pointer(at_ + 1) != 0) {
        return parse_declarator(type, false).type;
    }
    if (peek().is("(") && (peek(1).is("*") || peek(1).is("&")) && peek(2).is(")")) {
        return parse_declarator(type, false).type;
    }
    return peek().is("(") ? parse_function_type(type) : parse_array_lengths(type);
}

Declarator Parser::parse_declarator(const TypeSyntax* base, bool needs_name) {
    const TypeSyntax* outside = parse_pointers(base);
    Declarator declarator{.type = outside};
    const Span first = peek().span;
    if (const size_t end = peek().is("(") ? skip_member_pointer(at_ + 1) : 0) {
        at_ = end;
        declarator.name = peek().is(")") && !needs_name ? Name{} : parse_name(false);
        declarator.type = parse_array_lengths(built_in_type("__member_pointer", since(first)));
        expect(")");
        FunctionSyntax method{.parameters = parse_parameters()};
        parse_function_qualifiers(method);
    } else if (peek().is("(") && (peek(1).is("*") || peek(1).is("&"))) {
        take();
        const bool is_pointer = take().is("*");
        accept("const");
        declarator.name = peek().is(")") && !needs_name ? Name{} : parse_name(false);
        // The brackets inside apply last, so their element is filled in afterwards.
        TypeSyntax* inner = add(TypeSyntax{});
        declarator.type = parse_array_lengths(inner);
        expect(")");
        if (peek().is("[")) {
            const TypeSyntax* array = parse_array_lengths(outside);
            *inner = is_pointer ? TypeSyntax{.kind = TypeSyntax::Kind::Pointer, .span = array->span, .element = array}
                                : *array;
            inner->is_reference = !is_pointer;
        } else {
            // A pointer to a function is treated as any other callable.
            *inner = *parse_function_type(outside);
        }
    } else if (base->kind == TypeSyntax::Kind::Auto && accept("[")) {
        do {
            declarator.bindings.push_back(expect_identifier("a name"));
        } while (accept(","));
        expect("]");
    } else {
        declarator.name = needs_name || is_identifier(peek()) ? parse_name(true) : Name{};
        declarator.type = parse_array_lengths(declarator.type);
    }
    declarator.span = declarator.name.parts.empty() ? since(first) : declarator.name.span;
    skip_attributes();
    return declarator;
}

std::vector<Declarator> Parser::parse_parameters() {
    const Nested nested(*this);
    const Token& open = peek();
    expect("(");
    const bool outer = std::exchange(in_template_arguments_, false);
    at_ += peek().is("void") && peek(1).is(")") ? 1 : 0;
    std::vector<Declarator> parameters;
    while (!peek().is(")") && (parameters.empty() || accept(","))) {
        skip_attributes();
        const size_t begin = at_;
        if (const Span dots = peek().span; accept("...")) {
            parameters.push_back({.type = add({.kind = TypeSyntax::Kind::Auto, .span = dots}),
                                  .name = {{{c_arguments_name, dots}}, false, dots},
                                  .span = dots,
                                  .expanded = {"..."}});
            continue;
        }
        const TypeSyntax* base = parse_pointers(parse_base_type());
        WordList expanded = accept("...") ? words_since(begin) : WordList{};
        Declarator parameter = parse_declarator(base, false);
        parameter.expanded = std::move(expanded);
        parameter.type = peek().is("(") ? parse_function_type(parameter.type) : parameter.type;
        if (parameter.type->kind == TypeSyntax::Kind::Array && !parameter.type->is_reference) {
            const TypeSyntax& array = *parameter.type;
            parameter.type = add({.kind = TypeSyntax::Kind::Pointer, .span = array.span, .element = array.element});
        }
        if (peek().is("=")) {
            parameter.initializer = parse_initializer();
        }
        parameters.push_back(std::move(parameter));
    }
    in_template_arguments_ = outer;
    close(open);
    return parameters;
}

} // namespace lw::front
