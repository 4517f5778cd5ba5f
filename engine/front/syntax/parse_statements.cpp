#include "engine/front/syntax/parser.h"

#include <algorithm>

namespace lw::front {

const Statement* Parser::add(Span first, Statement::Node node) {
    return &syntax_.statements.emplace_back(Statement{since(first), std::move(node)});
}

void Parser::parse_statement_into(Statements& list) {
    const Nested nested(*this);
    skip_attributes();
    reject_false_start();
    if (class_name_.empty() && is_identifier(peek()) && peek(1).is(":") && !type_names_.contains(peek().text)) {
        const Token& label = take();
        take();
        list.push_back(add(label.span, Statement::Label{label.text}));
        return;
    }
    if (accept(";") || parse_declaration_into(list)) {
        return;
    }
    if (!class_name_.empty()) {
        throw expected(fmt::format("a member of '{}'", class_name_));
    }
    const Statement* control = parse_control();
    list.push_back(control ? control : parse_simple());
}

Statements Parser::parse_statements() {
    const Token& open = peek();
    expect("{");
    Statements body;
    while (!peek().is("}") && peek().kind != Token::Kind::End) {
        parse_recovering(body);
    }
    close(open);
    return body;
}

const Statement* Parser::parse_block() {
    const Span first = peek().span;
    const std::string_view outer = std::exchange(class_name_, {});
    Statements body = parse_statements();
    class_name_ = outer;
    return add(first, Statement::Block{std::move(body)});
}

const Statement* Parser::parse_branch() {
    if (peek().is("{")) {
        return parse_block();
    }
    const Span first = peek().span;
    Statements body;
    parse_statement_into(body);
    return add(first, Statement::Block{std::move(body)});
}

/// Gives nothing if none starts here.
const Statement* Parser::parse_control() {
    const Token& word = peek();
    if (word.is("{")) {
        return parse_block();
    }
    if (word.is("if")) {
        return parse_if();
    }
    if (word.is("for")) {
        return parse_for();
    }
    if (word.is("while")) {
        return parse_while();
    }
    if (word.is("do")) {
        return parse_do();
    }
    if (word.is("switch")) {
        return parse_switch();
    }
    if (word.is("return") || word.is("break") || word.is("continue") || word.is("goto")) {
        return parse_jump();
    }
    if (word.is("try")) {
        return parse_try();
    }
    if (word.is("case") || word.is("default")) {
        throw Rejection(word.span, "'{}' is supported only directly inside the braces of a 'switch'", word.text);
    }
    if (word.is("}") || word.is("else")) {
        throw Rejection(word.span, "this '{}' has no '{}' before it", word.text, word.is("}") ? "{" : "if");
    }
    return nullptr;
}

/// Variables or an expression, with the semicolon.
const Statement* Parser::parse_simple() {
    const Span first = peek().span;
    if (starts_declaration()) {
        return parse_typed(first, {});
    }
    const Expression* expression = parse_expression();
    // A chain of directives goes on with a name that only ever follows a dot, unlike that of a helper.
    const auto is_used_alone = [&](const Token& before, const Token& word) {
        return word.is(peek().text) && !before.is(".");
    };
    const auto here = tokens_.begin() + static_cast<ptrdiff_t>(std::min(at_, tokens_.size() - 1));
    if (expression->kind == Expression::Kind::Call && expression->operands[0]->kind == Expression::Kind::Member &&
        is_identifier(peek()) && peek(1).is("(") && !peek().text.ends_with("printf") && !peek().is("assert") &&
        std::adjacent_find(tokens_.begin(), here, is_used_alone) == here) {
        const Span gap{peek().span.file, peek().span.begin, peek().span.begin};
        throw Rejection(gap, "expected '.' before '{}'", peek().text).fix(gap, ".");
    }
    end_statement("after this statement");
    return add(first, Statement::Evaluate{expression});
}

Statement::Condition Parser::parse_condition() {
    const Span first = peek().span;
    if (!starts_declaration()) {
        return {.test = parse_expression()};
    }
    Declarator variable = parse_declarator(parse_base_type(), true);
    if (variable.name.parts.empty()) {
        throw Rejection(variable.span, "a structured binding cannot be a condition");
    }
    variable.initializer = parse_initializer();
    const Expression* test = add({.kind = Expression::Kind::Name, .span = variable.span, .name = variable.name});
    return {add(first, Statement::Variables{{variable}}), test};
}

const Statement* Parser::parse_if() {
    const Span first = take().span;
    accept("constexpr");
    const Token& open = peek();
    expect("(", "after 'if'");
    Statement::If node{.condition = parse_condition()};
    if (accept(";")) {
        const Statement::Condition init = std::exchange(node.condition, parse_condition());
        node.init = init.declaration ? init.declaration : add(first, Statement::Evaluate{init.test});
    }
    close(open);
    node.then = parse_branch();
    node.otherwise = accept("else") ? parse_branch() : nullptr;
    return add(first, node);
}

const Statement* Parser::parse_for() {
    const Span first = take().span;
    const Token& open = peek();
    expect("(", "after 'for'");
    Statement::Loop loop;
    if (starts_declaration()) {
        const TypeSyntax* base = parse_base_type();
        Declarator variable = parse_declarator(base, true);
        if (accept(":")) {
            const Expression* range = parse_assignment();
            close(open);
            const Span header = since(first);
            const Statement* body = parse_branch();
            return add(first, Statement::RangeLoop{std::move(variable), range, body, header});
        }
        loop.init = parse_variables(base->span, {}, base, std::move(variable));
    } else if (!accept(";")) {
        loop.init = parse_simple();
    }
    loop.condition = peek().is(";") ? Statement::Condition{} : parse_condition();
    if (const Expression* test = loop.condition.test;
        test && test->kind == Expression::Kind::Binary && test->text == "," && peek().is(")")) {
        const Span comma{test->span.file, test->operands[0]->span.end, test->operands[1]->span.begin};
        Rejection rejection(test->span, "the parts of a 'for' are separated by ';', not by ','");
        throw comma.begin < comma.end ? std::move(rejection).fix(comma, "; ") : std::move(rejection);
    }
    expect(";", "after the loop's condition");
    loop.step = peek().is(")") ? nullptr : parse_expression();
    close(open);
    loop.header = since(first);
    loop.body = parse_branch();
    return add(first, loop);
}

const Statement* Parser::parse_while() {
    const Span first = take().span;
    const Token& open = peek();
    expect("(", "after 'while'");
    Statement::Loop loop{.condition = parse_condition()};
    close(open);
    loop.header = since(first);
    loop.body = parse_branch();
    return add(first, loop);
}

const Statement* Parser::parse_do() {
    const Span first = take().span;
    Statement::Loop loop{.body = parse_branch(), .tests_first = false, .header = first};
    expect("while", "after the body of 'do'");
    expect("(", "after 'while'");
    loop.condition.test = parse_expression();
    expect(")");
    end_statement("after this statement");
    return add(first, loop);
}

const Statement* Parser::parse_case() {
    const Token& word = take();
    const Expression* value = word.is("case") ? parse_binary(1) : nullptr;
    expect(":");
    return add(word.span, Statement::Case{value});
}

/// What it declares between its parentheses goes into a block around it.
const Statement* Parser::parse_switch() {
    const Span first = take().span;
    expect("(", "after 'switch'");
    Statement::Block around;
    Statement::Condition condition = parse_condition();
    if (accept(";")) {
        const Statement::Condition init = std::exchange(condition, parse_condition());
        around.body.push_back(init.declaration ? init.declaration : add(first, Statement::Evaluate{init.test}));
    }
    if (condition.declaration) {
        around.body.push_back(condition.declaration);
    }
    expect(")");
    Statement::Switch node{condition.test};
    const Token& open = peek();
    expect("{");
    while (!peek().is("}") && peek().kind != Token::Kind::End) {
        parse_recovering(node.body, true);
    }
    close(open);
    around.body.push_back(add(first, std::move(node)));
    return add(first, std::move(around));
}

const Statement* Parser::parse_try() {
    const Span first = take().span;
    Statement::Block node{{parse_block()}};
    do {
        expect("catch", "after the body of 'try'");
        const Span open = peek().span;
        const std::vector<Declarator> caught = parse_parameters();
        if (caught.size() != 1) {
            throw Rejection(since(open), "'catch' takes one parameter, or '...'");
        }
        node.handlers.push_back({caught[0].expanded.empty() ? caught[0] : Declarator{}, parse_block()});
    } while (peek().is("catch"));
    return add(first, std::move(node));
}

const Statement* Parser::parse_jump() {
    const Token& word = take();
    Statement::Node node = Statement::Break{};
    if (word.is("continue")) {
        node = Statement::Continue{};
    } else if (word.is("goto")) {
        node = Statement::Goto{expect_identifier("a label")};
    } else if (word.is("return")) {
        node = Statement::Return{peek().is(";") ? nullptr : parse_expression()};
    }
    end_statement(fmt::format("after '{}'", word.text));
    return add(word.span, std::move(node));
}

} // namespace lw::front
