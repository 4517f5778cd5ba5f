#include "engine/front/syntax/parser.h"

namespace lw::front {

bool Parser::parse_declaration_into(Statements& list) {
    const Token& first = peek();
    if (!class_name_.empty() && (accept("public") || accept("private") || accept("protected"))) {
        expect(":", fmt::format("after '{}'", first.text));
        return true;
    }
    if (first.kind != Token::Kind::Word && !first.is("::") && !(first.is("~") && !class_name_.empty())) {
        return false;
    }
    const size_t start = at_;
    Specifiers specifiers = parse_specifiers();
    if (peek().is("union") || peek().is("friend") || peek().is("~")) {
        throw unsupported(peek().span, peek().is("~") ? "a destructor" : fmt::format("'{}'", peek().text));
    }
    if (first.is("HALIDE_REGISTER_GENERATOR")) {
        list.push_back(parse_registration());
    } else if (first.is("HALIDE_REGISTER_GENERATOR_ALIAS")) {
        throw unsupported(first.span, "'HALIDE_REGISTER_GENERATOR_ALIAS'");
    } else if (peek().is("namespace") || (specifiers.is_extern && peek().is("{"))) {
        list.push_back(parse_namespace());
    } else if (peek().is("using")) {
        list.push_back(parse_using(specifiers));
    } else if (peek().is("typedef")) {
        list.push_back(parse_typedef());
    } else if (peek().is("static_assert")) {
        list.push_back(parse_static_assert());
    } else if (peek().is("enum")) {
        list.push_back(parse_enum());
    } else if (starts_class()) {
        list.push_back(parse_class(first.span, specifiers));
    } else if (!class_name_.empty() && accept("operator")) {
        const TypeSyntax* result = parse_pointers(parse_base_type());
        const Name name{{{conversion_name, since(first.span)}}, false, since(first.span)};
        list.push_back(parse_function(first.span, std::move(specifiers), result, name));
    } else if (starts_constructor()) {
        list.push_back(parse_function(first.span, std::move(specifiers), nullptr, parse_name(true)));
    } else if (at_ != start || starts_declaration() || !class_name_.empty()) {
        list.push_back(parse_typed(first.span, std::move(specifiers)));
    } else {
        return false;
    }
    return true;
}

Parser::Specifiers Parser::parse_specifiers() {
    Specifiers specifiers;
    while (true) {
        skip_attributes();
        if (accept("template")) {
            specifiers.is_template = true;
            specifiers.template_parameters = parse_template_parameters();
        } else if (accept("static")) {
            specifiers.is_static = true;
        } else if (accept("constexpr")) {
            specifiers.is_constexpr = true;
        } else if (accept("explicit")) {
            specifiers.is_explicit = true;
        } else if (accept("extern")) {
            specifiers.is_extern = true;
            at_ += peek().kind == Token::Kind::String ? 1 : 0;
        } else if (peek().is("const") && (peek(1).is("static") || peek(1).is("constexpr"))) {
            specifiers.is_constexpr = take().is("const");
        } else if (!accept("inline") && !accept("virtual") && !accept("mutable")) {
            return specifiers;
        }
    }
}

std::vector<TemplateParameter> Parser::parse_template_parameters() {
    const Token& open = peek();
    expect("<", "after 'template'");
    const bool outer = std::exchange(in_template_arguments_, true);
    std::vector<TemplateParameter> parameters;
    while (!peek().is(">") && (parameters.empty() || accept(","))) {
        TemplateParameter& parameter = parameters.emplace_back();
        if (peek().is("template") || (peek().is("typename") && peek(2).is("::"))) {
            throw unsupported(peek().span, "this kind of template parameter");
        }
        parameter.type = accept("typename") || accept("class") ? nullptr : parse_base_type();
        parameter.name = is_identifier(peek()) ? expect_identifier("a name") : NamePart{.span = peek().span};
        if (!parameter.type) {
            type_names_.insert(parameter.name.text);
        }
        parameter.fallback = accept("=") ? parse_template_argument() : TemplateArgumentSyntax{};
    }
    in_template_arguments_ = outer;
    close(open);
    return parameters;
}

/// As against `struct Point p;`.
bool Parser::starts_class() const {
    return peek().is("class") ||
           (peek().is("struct") && (!is_identifier(token(skip_pointers(at_ + 2))) || peek(2).is("final")));
}

bool Parser::starts_constructor() const {
    if (!class_name_.empty()) {
        return peek().is(class_name_) && peek(1).is("(");
    }
    return peek(1).is("::") && peek(2).is(peek().text) && peek(3).is("(") && type_names_.contains(peek().text);
}

/// Variables or a function.
const Statement* Parser::parse_typed(Span first, Specifiers specifiers) {
    const TypeSyntax* base = parse_base_type();
    Declarator head = parse_declarator(base, true);
    if (!head.name.parts.empty() && peek().is("(") && (!class_name_.empty() || starts_parameters(at_))) {
        return parse_function(first, std::move(specifiers), head.type, std::move(head.name));
    }
    if (specifiers.is_template) {
        throw unsupported(head.span, "a variable template");
    }
    return parse_variables(first, specifiers, base, std::move(head));
}

const Statement* Parser::parse_variables(Span first, const Specifiers& specifiers, const TypeSyntax* base,
                                         Declarator head) {
    Statement::Variables variables{{std::move(head)}, specifiers.is_static, specifiers.is_extern};
    while (true) {
        Declarator& variable = variables.declarators.back();
        variable.initializer = parse_initializer();
        if (specifiers.is_constexpr) {
            TypeSyntax* constant = add(*variable.type);
            constant->is_const = true;
            variable.type = constant;
        }
        if (!accept(",")) {
            break;
        }
        variables.declarators.push_back(parse_declarator(base, true));
    }
    expect(";", "after this declaration");
    return add(first, std::move(variables));
}

Initializer Parser::parse_initializer() {
    const Span first = peek().span;
    Initializer initializer;
    if (accept("=")) {
        initializer = {Initializer::Form::Equals, {parse_assignment()}};
    } else if (peek().is("{")) {
        initializer = {Initializer::Form::Braces, {parse_braces(nullptr)}};
    } else if (peek().is("(")) {
        initializer = {Initializer::Form::Parentheses, parse_list()};
    } else {
        return initializer;
    }
    initializer.span = since(first);
    return initializer;
}

void Parser::parse_function_qualifiers(FunctionSyntax& function) {
    while (true) {
        if (accept("const")) {
            function.is_const = true;
        } else if (accept("mutable")) {
            function.is_mutable = true;
        } else if (accept("->")) {
            function.result = parse_pointers(parse_base_type());
        } else if (!accept("noexcept") && !accept("override") && !accept("final") && !accept("constexpr")) {
            return;
        }
    }
}

const Statement* Parser::parse_function(Span first, Specifiers specifiers, const TypeSyntax* result, Name name) {
    if (specifiers.is_template) {
        template_names_.insert(name.last().text);
    }
    FunctionSyntax& function = syntax_.functions.emplace_back();
    function.name = std::move(name);
    function.result = result;
    function.is_static = specifiers.is_static;
    function.is_explicit = specifiers.is_explicit;
    function.is_specialisation = specifiers.is_template && specifiers.template_parameters.empty();
    function.template_parameters = std::move(specifiers.template_parameters);
    function.parameters = parse_parameters();
    parse_function_qualifiers(function);
    for (bool more = !result && accept(":"); more; more = accept(",")) {
        Name member = parse_name(true);
        function.member_initializers.push_back({std::move(member), parse_initializer()});
    }
    if (peek().is("{")) {
        function.body = parse_block();
        const bool is_main = class_name_.empty() && function.name.parts[0].text == "main";
        syntax_.is_program = syntax_.is_program || is_main;
    } else {
        function.is_defaulted = accept("=") && take().is("default");
        expect(";", "after this declaration");
    }
    return add(first, Statement::Function{&function});
}

const Statement* Parser::parse_class(Span first, const Specifiers& specifiers) {
    take();
    skip_attributes();
    if (peek().is("{")) {
        throw unsupported(peek().span, "a class without a name");
    }
    Statement::Class node{.name = parse_name(true).last(), .is_template = specifiers.is_template};
    accept("final");
    for (bool more = accept(":"); more; more = accept(",")) {
        while (accept("public") || accept("protected") || accept("private") || accept("virtual")) {
        }
        node.bases.push_back(parse_base_type());
    }
    node.is_defined = peek().is("{");
    if (node.is_defined) {
        const std::string_view outer = std::exchange(class_name_, node.name.text);
        node.members = parse_statements();
        class_name_ = outer;
    }
    if (node.is_defined && is_identifier(peek()) && !peek().starts_line) {
        throw unsupported(peek().span, "declaring a variable together with its class");
    }
    expect(";", fmt::format("after the class '{}'", node.name.text));
    return add(first, std::move(node));
}

const Statement* Parser::parse_enum() {
    const Span first = take().span;
    Statement::Enum node{.is_scoped = accept("class") || accept("struct")};
    node.name = is_identifier(peek()) ? expect_identifier("a name") : NamePart{.span = first};
    if (accept(":")) {
        parse_base_type();
    }
    const Token& open = peek();
    expect("{");
    while (!peek().is("}")) {
        NamePart name = expect_identifier("the name of an enumerator");
        node.enumerators.emplace_back(std::move(name), accept("=") ? parse_assignment() : nullptr);
        if (!accept(",")) {
            break;
        }
    }
    close(open);
    expect(";", "after the enum");
    return add(first, std::move(node));
}

const Statement* Parser::parse_using(const Specifiers& specifiers) {
    const Span first = take().span;
    Statement::Node node;
    if (accept("namespace")) {
        node = Statement::Using{parse_name(false)};
    } else if (peek(1).is("=")) {
        NamePart name = expect_identifier("a name");
        take();
        node = Statement::Alias{std::move(name), parse_type(), specifiers.is_template};
    } else {
        accept("typename");
        const Name target = parse_name(true);
        node = Statement::Using{target, target.last()};
    }
    expect(";", "after this declaration");
    return add(first, std::move(node));
}

const Statement* Parser::parse_typedef() {
    const Span first = take().span;
    if (starts_class() || peek().is("enum") || peek(2).is("{")) {
        throw unsupported(first, "defining a type inside a typedef");
    }
    const Declarator alias = parse_declarator(parse_base_type(), true);
    if (alias.name.parts.empty()) {
        throw Rejection(alias.span, "expected the name of the new type");
    }
    type_names_.insert(alias.name.last().text);
    expect(";", "after this declaration");
    return add(first, Statement::Alias{alias.name.last(), alias.type});
}

/// Also the braces of `extern "C"`.
const Statement* Parser::parse_namespace() {
    const Span first = peek().span;
    Statement::Namespace node;
    if (accept("namespace") && !peek().is("{")) {
        node.path = parse_name(false).parts;
    }
    if (node.path.size() == 1 && accept("=")) {
        Name target = parse_name(false);
        expect(";", "after this declaration");
        return add(first, Statement::Using{std::move(target), node.path[0]});
    }
    node.body = parse_statements();
    return add(first, std::move(node));
}

const Statement* Parser::parse_static_assert() {
    const Span first = take().span;
    expect("(", "after 'static_assert'");
    Statement::StaticAssert node{parse_assignment()};
    node.message = accept(",") ? parse_literal()->text : "";
    expect(")");
    expect(";", "after this declaration");
    return add(first, node);
}

const Statement* Parser::parse_registration() {
    const Span first = take().span;
    const Token& open = peek();
    expect("(");
    Statement::Registration node{parse_base_type()};
    expect(",", "and the generator's name");
    node.name = expect_identifier("the generator's name");
    if (accept(",")) {
        // The name of its stub.
        parse_name(true);
    }
    close(open);
    syntax_.is_program = true;
    return add(first, std::move(node));
}

} // namespace lw::front
