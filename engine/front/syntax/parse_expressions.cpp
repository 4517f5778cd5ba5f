#include "engine/front/syntax/parser.h"
#include "engine/front/syntax/preprocessor.h"

#include <algorithm>

namespace lw::front {
namespace {

bool is_assignment(const Token& token) {
    return token.kind == Token::Kind::Punctuation && token.text.back() == '=' && precedence(token) == 0;
}

bool is_prefix_operator(const Token& token) {
    return token.kind == Token::Kind::Punctuation &&
           (token.is("++") || token.is("--") ||
            (token.text.size() == 1 && std::string_view("+-!~*&").find(token.text[0]) != std::string_view::npos));
}

Expression operation(Expression::Kind kind, std::string_view op, Span span, std::vector<const Expression*> operands) {
    return {.kind = kind, .span = span, .text = op, .operands = std::move(operands)};
}

} // namespace

const Expression* Parser::parse_expression() {
    const Span first = peek().span;
    const Expression* e = parse_assignment();
    while (accept(",")) {
        const Expression* right = parse_assignment();
        e = add(operation(Expression::Kind::Binary, ",", since(first), {e, right}));
    }
    return e;
}

const Expression* Parser::parse_assignment() {
    const Nested nested(*this);
    const Span first = peek().span;
    if (peek().is("{")) {
        return parse_braces(nullptr);
    }
    if (accept("throw")) {
        const Expression* thrown = parse_assignment();
        return add(operation(Expression::Kind::Throw, "throw", since(first), {thrown}));
    }
    const Expression* left = parse_binary(1);
    if (accept("?")) {
        const Expression* then = parse_expression();
        expect(":", "between the values of '?'");
        const Expression* otherwise = parse_assignment();
        return add(operation(Expression::Kind::Conditional, "?", since(first), {left, then, otherwise}));
    }
    if (!is_assignment(peek())) {
        return left;
    }
    const std::string_view op = take().text;
    const Expression* right = parse_assignment();
    return add(operation(Expression::Kind::Binary, op, since(first), {left, right}));
}

const Expression* Parser::parse_binary(int loosest) {
    const Span first = peek().span;
    const Expression* left = parse_prefix();
    while (!(in_template_arguments_ && peek().is(">"))) {
        Token op = peek();
        const bool is_shift = op.is(">") && peek(1).is(">") && !peek(1).follows_space;
        op.text = is_shift ? ">>" : op.text;
        if (precedence(op) < loosest) {
            break;
        }
        at_ += is_shift ? 2 : 1;
        const Expression* right = parse_binary(precedence(op) + 1);
        left = add(operation(Expression::Kind::Binary, op.text, since(first), {left, right}));
    }
    return left;
}

const Expression* Parser::parse_prefix() {
    const Nested nested(*this);
    const Token& first = peek();
    if (is_prefix_operator(first)) {
        take();
        const Expression* operand = parse_prefix();
        return add(operation(Expression::Kind::Prefix, first.text, since(first.span), {operand}));
    }
    const bool is_sizeof = accept("sizeof");
    if (!is_sizeof && !starts_cast()) {
        const Expression* primary = parse_primary();
        return parse_postfix(primary);
    }
    Expression e{.kind = is_sizeof ? Expression::Kind::Sizeof : Expression::Kind::Cast};
    if (starts_cast()) {
        const Token& open = take();
        e.type = parse_type();
        close(open);
    }
    if (!is_sizeof || !e.type) {
        e.operands = {parse_prefix()};
    }
    e.span = since(first.span);
    return add(std::move(e));
}

const Expression* Parser::parse_postfix(const Expression* e) {
    while (true) {
        const Token& op = peek();
        Expression next{.text = op.text};
        if (op.is("(") || op.is("[")) {
            next.kind = op.is("(") ? Expression::Kind::Call : Expression::Kind::Index;
            next.operands = parse_list();
            if (op.is("[") && next.operands.size() != 1) {
                throw Rejection(since(op.span), "square brackets take one index");
            }
        } else if (accept(".") || accept("->")) {
            if (peek().kind != Token::Kind::Word) {
                throw Rejection(op.span, "expected the name of a member after '{}'", op.text);
            }
            next.kind = Expression::Kind::Member;
            next.name = parse_name(false);
        } else if (accept("++") || accept("--")) {
            next.kind = Expression::Kind::Postfix;
        } else {
            return e;
        }
        next.operands.insert(next.operands.begin(), e);
        next.span = since(e->span);
        e = add(std::move(next));
    }
}

std::vector<const Expression*> Parser::parse_list() {
    const Token& open = take();
    const bool outer = std::exchange(in_template_arguments_, false);
    std::vector<const Expression*> list;
    list.reserve(4);
    const auto at_end = [&] { return open.is("{") ? peek().is("}") : list.empty() && peek().is(")"); };
    while (!at_end()) {
        if (open.is("{") && peek().is(".")) {
            throw unsupported(peek().span, "a designated initialiser");
        }
        list.push_back(parse_assignment());
        if (!accept(",")) {
            break;
        }
    }
    in_template_arguments_ = outer;
    close(open);
    return list;
}

const Expression* Parser::parse_braces(const TypeSyntax* type) {
    const Span first = type ? type->span : peek().span;
    std::vector<const Expression*> elements = parse_list();
    return add({.kind = Expression::Kind::Braces, .span = since(first), .type = type, .operands = std::move(elements)});
}

const Expression* Parser::parse_primary() {
    const Token& first = peek();
    if (first.kind == Token::Kind::Word || first.is("::")) {
        return parse_word();
    }
    if (first.is("[")) {
        return parse_lambda();
    }
    if (!accept("(")) {
        return parse_literal();
    }
    const bool outer = std::exchange(in_template_arguments_, false);
    Expression inner = *parse_expression();
    in_template_arguments_ = outer;
    close(first);
    inner.span = since(first.span);
    return add(std::move(inner));
}

const Expression* Parser::parse_literal() {
    const Token& first = peek();
    if (first.kind == Token::Kind::Number) {
        return add(
            {.kind = Expression::Kind::Number, .span = first.span, .text = first.text, .number = read_number(take())});
    }
    if (first.kind != Token::Kind::String && first.kind != Token::Kind::Character) {
        throw expected("an expression");
    }
    std::string& text = syntax_.spellings.emplace_back(read_quoted(take()));
    if (first.kind == Token::Kind::Character) {
        if (text.size() != 1) {
            throw Rejection(first.span, "single quotes hold one character; text goes in double quotes");
        }
        return add({.kind = Expression::Kind::Character, .span = first.span, .text = text});
    }
    while (peek().kind == Token::Kind::String) {
        text += read_quoted(take());
    }
    return add({.kind = Expression::Kind::String, .span = since(first.span), .text = text});
}

const Expression* Parser::parse_word() {
    const Token& first = peek();
    if (is_identifier(first) || first.is("::") || first.is("operator")) {
        Name name = parse_name(false);
        if (peek().is("{") && (is_type_name(name.last().text) || name.last().has_arguments)) {
            return parse_braces(add(TypeSyntax{.span = name.span, .name = name}));
        }
        return add({.kind = Expression::Kind::Name, .span = name.span, .name = std::move(name)});
    }
    if (accept("true") || accept("false") || accept("nullptr") || accept("this")) {
        return add({.kind = Expression::Kind::Keyword, .span = first.span, .text = first.text});
    }
    Expression e{.kind = Expression::Kind::Construct};
    if (accept("static_cast")) {
        expect("<");
        e.kind = Expression::Kind::Cast;
        e.type = parse_type();
        expect(">");
    } else if (is_type_keyword(first) || first.is("typename") || first.is("decltype")) {
        e.type = parse_base_type();
        if (peek().is("{")) {
            return parse_braces(e.type);
        }
    } else if (first.text.ends_with("_cast") || first.is("new") || first.is("delete") || first.is("typeid") ||
               first.is("alignof") || first.is("alignas") || first.is("asm") || first.is("concept")) {
        throw unsupported(first.span, fmt::format("'{}'", first.text));
    } else {
        throw expected("an expression");
    }
    if (!peek().is("(")) {
        throw expected("'('");
    }
    e.operands = parse_list();
    e.span = since(first.span);
    if (e.kind == Expression::Kind::Cast && e.operands.size() != 1) {
        throw Rejection(e.span, "'static_cast' takes one value");
    }
    return add(std::move(e));
}

void Parser::parse_captures(FunctionSyntax& lambda) {
    const Token& open = take();
    for (bool more = !peek().is("]"); more; more = accept(",")) {
        if ((peek().is("&") || peek().is("=")) && !is_identifier(peek(1))) {
            lambda.default_capture = take().text;
        } else if (peek().is("*")) {
            throw unsupported(peek().span, "capturing '*this'");
        } else if (!accept("this")) {
            Capture capture{.by_reference = accept("&")};
            capture.name = expect_identifier("a variable to capture");
            capture.value = accept("=") ? parse_assignment() : nullptr;
            lambda.captures.push_back(std::move(capture));
        }
    }
    close(open);
}

const Expression* Parser::parse_lambda() {
    const Span first = peek().span;
    FunctionSyntax& lambda = syntax_.functions.emplace_back();
    parse_captures(lambda);
    lambda.name = {{{"the lambda", since(first)}}, false, since(first)};
    lambda.result = add({.kind = TypeSyntax::Kind::Auto, .span = first});
    const size_t begin = at_;
    if (peek().is("(")) {
        lambda.parameters = parse_parameters();
    }
    parse_function_qualifiers(lambda);
    const bool outer = std::exchange(in_template_arguments_, false);
    lambda.body = parse_block();
    in_template_arguments_ = outer;
    for (size_t at = begin; at < at_; at++) {
        if (token(at).kind == Token::Kind::Word && !token(at - 1).is(".")) {
            lambda.words.push_back(token(at).text);
        }
    }
    std::ranges::sort(lambda.words);
    lambda.words.erase(std::unique(lambda.words.begin(), lambda.words.end()), lambda.words.end());
    return add({.kind = Expression::Kind::Lambda, .span = since(first), .lambda = &lambda});
}

} // namespace lw::front
