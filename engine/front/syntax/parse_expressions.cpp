#include "engine/front/syntax/parser.h"
#include "engine/front/syntax/preprocessor.h"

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
    while (!peek(1).is("...") && accept(",")) {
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
        std::vector<const Expression*> thrown;
        if (!peek().is(";")) {
            thrown.push_back(parse_assignment());
        }
        return add(operation(Expression::Kind::Throw, "throw", since(first), std::move(thrown)));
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

Token Parser::peek_operator() const {
    Token op = peek();
    op.text = op.is(">") && peek(1).is(">") && !peek(1).follows_space ? ">>" : op.text;
    return op;
}

const Expression* Parser::parse_member_access() {
    const Span first = peek().span;
    const Expression* left = parse_prefix();
    while ((peek().is(".") || peek().is("->")) && peek(1).is("*")) {
        at_ += 2;
        const Expression* member = parse_prefix();
        left = add(operation(Expression::Kind::Binary, ".*", since(first), {left, member}));
    }
    return left;
}

const Expression* Parser::parse_binary(int loosest) {
    const Span first = peek().span;
    const Expression* left = parse_member_access();
    while (!(in_template_arguments_ && peek().is(">"))) {
        const Token op = peek_operator();
        const size_t length = op.is(">>") ? 2 : 1;
        if (precedence(op) < loosest || peek(length).is("...")) {
            break;
        }
        at_ += length;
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
    if (first.is("new") || first.is("delete")) {
        return parse_new();
    }
    const bool is_sizeof = accept("sizeof") || accept("alignof");
    if (is_sizeof && accept("...")) {
        expect("(", "after 'sizeof...'");
        Name pack = parse_name(false);
        expect(")");
        return add(
            {.kind = Expression::Kind::Sizeof, .span = since(first.span), .text = "...", .name = std::move(pack)});
    }
    if (!is_sizeof && !starts_cast()) {
        const Expression* primary = parse_primary();
        return parse_postfix(primary);
    }
    Expression e{.kind = is_sizeof ? Expression::Kind::Sizeof : Expression::Kind::Cast,
                 .text = is_sizeof ? first.text : ""};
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
            const size_t open = at_;
            if (e->kind == Expression::Kind::Name && e->name.last().text == "cast" && peek(2).is(",") &&
                (is_type_keyword(peek(1)) || (peek(1).text.ends_with("_t") && is_library_type_(peek(1).text)))) {
                throw Rejection(peek(1).span, "a C++ type stands in angle brackets, as in cast<{}>(value)",
                                peek(1).text)
                    .fix({op.span.file, op.span.begin, std::max(peek(3).span.begin, op.span.end)},
                         fmt::format("<{}>(", peek(1).text));
            }
            next.operands = parse_list();
            if (op.is("[") && next.operands.size() != 1) {
                Rejection rejection(since(op.span),
                                    "square brackets take one index; a Func takes its coordinates in parentheses");
                const std::string call = rebracketed(open, '(', ')');
                throw call.empty() ? std::move(rejection) : std::move(rejection).fix(since(op.span), call);
            }
        } else if (!peek(1).is("*") && (accept(".") || accept("->"))) {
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

const Expression* Parser::parse_new() {
    const Token& word = take();
    if (word.is("delete")) {
        at_ += peek().is("[") && peek(1).is("]") ? 2 : 0;
        const Expression* operand = parse_prefix();
        return add(operation(Expression::Kind::Delete, word.text, since(word.span), {operand}));
    }
    Expression e{.kind = Expression::Kind::New, .type = parse_array_lengths(parse_pointers(parse_base_type()))};
    e.text = peek().is("{") ? "{" : "(";
    e.operands = {peek().is(e.text) ? parse_braces(nullptr)
                                    : add({.kind = Expression::Kind::Braces, .span = word.span})};
    e.span = since(word.span);
    return add(std::move(e));
}

const Expression* Parser::expansion_of(const Expression* pattern, size_t begin) {
    Expression e{.kind = Expression::Kind::Expansion, .span = peek().span};
    if (pattern) {
        e.span = pattern->span;
        e.operands = {pattern};
        e.words = words_since(begin);
    }
    return add(std::move(e));
}

const Expression* Parser::parse_element() {
    const size_t begin = at_;
    if (accept(".")) {
        const NamePart field = expect_identifier("the name of a field");
        if (!peek().is("{")) {
            expect("=");
        }
        const Expression* value = parse_assignment();
        return add(operation(Expression::Kind::Designated, field.text, field.span, {value}));
    }
    const Expression* e = parse_assignment();
    return accept("...") ? expansion_of(e, begin) : e;
}

std::vector<const Expression*> Parser::parse_list() {
    const Token& open = take();
    const bool outer = std::exchange(in_template_arguments_, false);
    std::vector<const Expression*> list;
    list.reserve(4);
    const auto at_end = [&] { return open.is("{") ? peek().is("}") : list.empty() && peek().is(")"); };
    while (!at_end()) {
        list.push_back(parse_element());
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
    return first.is("(") ? parse_parenthesised() : parse_literal();
}

const Expression* Parser::parse_parenthesised() {
    const Token& open = take();
    const bool outer = std::exchange(in_template_arguments_, false);
    const size_t begin = at_;
    const Expression* left = peek().is("...") ? nullptr : parse_expression();
    const auto take_operator = [&] {
        const std::string_view op = peek_operator().text;
        if (op != "," && precedence(peek_operator()) == 0) {
            throw expected("the operator of the fold");
        }
        at_ += op == ">>" ? 2 : 1;
        return op;
    };
    Expression e = left ? *left : Expression{};
    if (!left || (!peek().is(")") && peek(peek_operator().is(">>") ? 2 : 1).is("..."))) {
        e = {.kind = Expression::Kind::Fold, .operands = {expansion_of(left, begin)}};
        e.text = left ? take_operator() : "";
        take();
        const bool has_right = !left || !peek().is(")");
        e.text = has_right ? take_operator() : e.text;
        const size_t right = at_;
        e.operands.push_back(expansion_of(has_right ? parse_prefix() : nullptr, right));
    }
    in_template_arguments_ = outer;
    close(open);
    e.span = since(open.span);
    return add(std::move(e));
}

std::string_view Parser::literal_operator_name(std::string_view suffix) {
    return syntax_.spellings.emplace_back(fmt::format("operator\"\"{}", suffix));
}

const Expression* Parser::call_of_literal_operator(std::string_view suffix, std::vector<const Expression*> arguments,
                                                   Span span) {
    const Name name{{{literal_operator_name(suffix), span}}, false, span};
    arguments.insert(arguments.begin(), add({.kind = Expression::Kind::Name, .span = span, .name = name}));
    return add({.kind = Expression::Kind::Call, .span = span, .operands = std::move(arguments)});
}

const Expression* Parser::parse_literal() {
    const Token& first = peek();
    if (const size_t suffix = first.text.find('_');
        first.kind == Token::Kind::Number && suffix != std::string_view::npos) {
        Token digits = take();
        digits.text = digits.text.substr(0, suffix);
        NumberLiteral number = read_number(digits);
        number.kind = number.kind < NumberLiteral::Kind::Float ? NumberLiteral::Kind::UnsignedLong : number.kind;
        const Expression* value =
            add({.kind = Expression::Kind::Number, .span = first.span, .text = digits.text, .number = number});
        return call_of_literal_operator(first.text.substr(suffix), {value}, first.span);
    }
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
    const Expression* literal = add({.kind = Expression::Kind::String, .span = since(first.span), .text = text});
    if (!peek().follows_space && is_identifier(peek()) && peek().text.starts_with('_')) {
        const Expression* length = add({.kind = Expression::Kind::Number,
                                        .span = literal->span,
                                        .number = {NumberLiteral::Kind::UnsignedLong, text.size()}});
        const std::string_view suffix = take().text;
        return call_of_literal_operator(suffix, {literal, length}, since(first.span));
    }
    if (peek().follows_space || !(accept("s") || accept("sv"))) {
        return literal;
    }
    const Span span = since(first.span);
    const TypeSyntax* type = add(TypeSyntax{.span = span, .name = {{{"std", span}, {"string", span}}, true, span}});
    return add({.kind = Expression::Kind::Construct, .span = span, .type = type, .operands = {literal}});
}

const Expression* Parser::parse_word() {
    const Token& first = peek();
    if (accept("__func__") || accept("__FUNCTION__") || accept("__PRETTY_FUNCTION__")) {
        return add({.kind = Expression::Kind::String, .span = first.span, .text = function_name_});
    }
    if (is_identifier(first) || first.is("::") || first.is("operator")) {
        Name name = parse_name(false);
        if (peek().is("{") && (is_type_name(name.last().text) || name.last().has_arguments || name.parts.size() > 1)) {
            return parse_braces(add(TypeSyntax{.span = name.span, .name = name}));
        }
        return add({.kind = Expression::Kind::Name, .span = name.span, .name = std::move(name)});
    }
    if (accept("true") || accept("false") || accept("nullptr") || accept("this")) {
        return add({.kind = Expression::Kind::Keyword, .span = first.span, .text = first.text});
    }
    Expression e{.kind = Expression::Kind::Construct};
    if (accept("static_cast") || accept("const_cast") || accept("dynamic_cast") || accept("reinterpret_cast")) {
        e.text = first.text;
        expect("<");
        e.kind = Expression::Kind::Cast;
        e.type = parse_type();
        expect(">");
    } else if (is_type_keyword(first) || first.is("typename") || first.is("decltype")) {
        e.type = parse_base_type();
        if (peek().is("{")) {
            return parse_braces(e.type);
        }
        if (first.is("decltype") && e.type->kind == TypeSyntax::Kind::Named) {
            return add({.kind = Expression::Kind::Name, .span = e.type->span, .name = e.type->name});
        }
    } else if (first.is("typeid") || first.is("asm") || first.is("concept")) {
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
        throw Rejection(e.span, "'{}' takes one value", e.text);
    }
    return add(std::move(e));
}

void Parser::parse_captures(FunctionSyntax& lambda) {
    const Token& open = take();
    for (bool more = !peek().is("]"); more; more = accept(",")) {
        if ((peek().is("&") || peek().is("=")) && !is_identifier(peek(1))) {
            lambda.default_capture = take().text;
        } else if (accept("*")) {
            expect("this");
            lambda.copies_self = true;
        } else if (!accept("this")) {
            Capture capture{.by_reference = accept("&")};
            capture.name = expect_identifier("a variable to capture");
            accept("...");
            const bool is_enclosed = peek().is("{") || peek().is("(");
            const std::vector<const Expression*> values = is_enclosed   ? parse_list()
                                                          : accept("=") ? std::vector{parse_assignment()}
                                                                        : std::vector<const Expression*>{};
            capture.value = values.empty() ? nullptr : values[0];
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
    if (peek().is("<")) {
        lambda.template_parameters = parse_template_parameters();
    }
    if (peek().is("(")) {
        lambda.parameters = parse_parameters();
    }
    parse_function_qualifiers(lambda);
    const bool outer = std::exchange(in_template_arguments_, false);
    lambda.body = parse_block();
    in_template_arguments_ = outer;
    lambda.words = words_since(begin);
    return add({.kind = Expression::Kind::Lambda, .span = since(first), .lambda = &lambda});
}

} // namespace lw::front
