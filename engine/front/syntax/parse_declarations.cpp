#include "engine/front/syntax/parser.h"

namespace lw::front {

bool Parser::parse_declaration_into(Statements& list) {
    const Token& first = peek();
    if (!class_name_.empty() && (accept("public") || accept("private") || accept("protected"))) {
        expect(":", fmt::format("after '{}'", first.text));
        return true;
    }
    if (!class_name_.empty() && is_identifier(first) && peek(1).is(":")) {
        record(Rejection(first.span, "'{}' is no access specifier", first.text)
                   .suggest(first.text, {"public", "private", "protected"}));
        at_ += 2;
        return true;
    }
    if (first.kind != Token::Kind::Word && !first.is("::") && !(first.is("~") && !class_name_.empty())) {
        return false;
    }
    if (skip_instantiation()) {
        return true;
    }
    const size_t start = at_;
    Specifiers specifiers = parse_specifiers();
    if (skip_instantiation()) {
        return true;
    }
    if (special_member_at() != 0) {
        list.push_back(parse_special_member(first.span, std::move(specifiers)));
        return true;
    }
    // Access is not enforced, so a class gains nothing by being a friend.
    if (specifiers.is_friend && (peek().is("class") || peek().is("struct") || peek(1).is(";"))) {
        at_ += peek(1).is(";") ? 0 : 1;
        parse_name(true);
        end_statement("after this declaration");
        return true;
    }
    if (first.is("HALIDE_REGISTER_GENERATOR")) {
        list.push_back(parse_registration());
    } else if (peek().is("namespace") && specifiers.is_inline && is_identifier(peek(1))) {
        const Name name{{{peek(1).text, peek(1).span}}, false, peek(1).span};
        list.push_back(parse_namespace());
        list.push_back(add(first.span, Statement::Using{name}));
    } else if (peek().is("namespace") || (specifiers.is_extern && peek().is("{"))) {
        list.push_back(parse_namespace());
    } else if (peek().is("using")) {
        list.push_back(parse_using(std::move(specifiers)));
    } else if (starts_class()) {
        parse_type_definition_into(list, first.span, specifiers);
    } else if (accept("typedef")) {
        parse_typedef_into(list, first.span, parse_base_type());
    } else if (peek().is("static_assert")) {
        list.push_back(parse_static_assert());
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
            specifiers.templates.push_back(parse_template_parameters());
        } else if (accept("static")) {
            specifiers.is_static = true;
        } else if (accept("constexpr") || accept("consteval")) {
            specifiers.is_constexpr = true;
        } else if (accept("explicit")) {
            specifiers.is_explicit = true;
        } else if (accept("extern")) {
            specifiers.is_extern = true;
            at_ += peek().kind == Token::Kind::String ? 1 : 0;
        } else if (peek().is("const") && (peek(1).is("static") || peek(1).is("constexpr"))) {
            specifiers.is_constexpr = take().is("const");
        } else if (accept("inline")) {
            specifiers.is_inline = true;
        } else if (accept("virtual")) {
            specifiers.is_virtual = true;
        } else if (accept("friend")) {
            specifiers.is_friend = true;
        } else if (!accept("mutable") && !accept("thread_local") && !accept("register")) {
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
        if (accept("template")) {
            const Nested nested(*this);
            parse_template_parameters();
            parameter.is_template = true;
        }
        const bool is_type = peek().is("class") || (peek().is("typename") && !peek(2).is("::") && !peek(2).is("<"));
        at_ += is_type ? 1 : 0;
        parameter.type = is_type ? nullptr : parse_pointers(parse_base_type());
        parameter.is_pack = accept("...");
        parameter.name = is_identifier(peek()) ? expect_identifier("a name") : NamePart{.span = peek().span};
        if (parameter.type && parameter.name.text.empty() && peek().is("(")) {
            const Declarator function = parse_declarator(parameter.type, true);
            parameter.type = function.type;
            parameter.name = function.name.last();
        }
        if (parameter.is_template) {
            template_names_.insert(parameter.name.text);
        } else if (!parameter.type) {
            type_names_.insert(parameter.name.text);
        }
        parameter.fallback = accept("=") ? parse_template_argument() : TemplateArgumentSyntax{};
    }
    in_template_arguments_ = outer;
    close(open);
    return parameters;
}

const Statement* Parser::templated(Specifiers& specifiers, const NamePart& name, const Statement* declaration,
                                   bool is_member) {
    if (specifiers.templates.empty()) {
        return declaration;
    }
    template_names_.insert(name.text);
    return add(declaration->span,
               Statement::Template{name, std::move(specifiers.templates[0]), declaration, is_member});
}

bool Parser::skip_instantiation() {
    const size_t word = peek().is("extern") ? 1 : 0;
    const bool is_guide = template_names_.contains(peek().text) && peek(1).is("(") && class_name_.empty() &&
                          token(skip_brackets(at_ + 1)).is("->") && token(skip_brackets(at_ + 1) + 1).is(peek().text);
    if (!is_guide && (!peek(word).is("template") || peek(word + 1).is("<"))) {
        return false;
    }
    while (!peek().is(";") && !peek().is("{") && peek().kind != Token::Kind::End) {
        at_++;
    }
    expect(";", "after this declaration");
    return true;
}

/// Variables or a function.
const Statement* Parser::parse_typed(Span first, Specifiers specifiers) {
    const TypeSyntax* base = parse_base_type();
    Declarator head = parse_declarator(base, true);
    const bool has_literal = peek(1).kind == Token::Kind::String || peek(1).kind == Token::Kind::Number;
    if (!head.name.parts.empty() && peek().is("(") && (class_name_.empty() ? starts_parameters(at_) : !has_literal)) {
        return parse_function(first, std::move(specifiers), head.type, std::move(head.name));
    }
    if (specifiers.templates.empty() || head.name.parts.empty()) {
        return parse_variables(first, specifiers, base, std::move(head));
    }
    const bool is_member = head.name.parts.size() > 1;
    const NamePart name = head.name.parts[head.name.parts.size() - (is_member ? 2 : 1)];
    if (!is_member) {
        variable_templates_.insert(name.text);
    }
    return templated(specifiers, name, parse_variables(first, specifiers, base, std::move(head)), is_member);
}

const Statement* Parser::parse_variables(Span first, const Specifiers& specifiers, const TypeSyntax* base,
                                         Declarator head) {
    Statement::Variables variables{{std::move(head)}, specifiers.is_static, specifiers.is_extern, specifiers.is_inline};
    while (true) {
        Declarator& variable = variables.declarators.back();
        if (!class_name_.empty() && accept(":")) {
            variable.width = parse_binary(1);
        }
        const size_t open = at_;
        variable.initializer = parse_initializer();
        if (variable.initializer.form == Initializer::Form::Parentheses && !variable.name.parts.empty()) {
            check_parenthesised(variable, open);
        }
        if (specifiers.is_constexpr) {
            TypeSyntax* constant = add(*variable.type);
            constant->is_const = true;
            variable.type = constant;
        }
        if (is_identifier(peek()) && !peek().starts_line && !is_type_name(peek().text) &&
            variable.initializer.form != Initializer::Form::Equals &&
            (peek(1).is(",") || peek(1).is(";") || peek(1).is("{") ||
             (peek(1).is("(") && peek(2).kind == Token::Kind::String))) {
            const Span last = token(at_ - 1).span;
            forgive(Rejection(peek().span, "expected ',' before '{}'", peek().text)
                        .fix({last.file, last.end, last.end}, ","));
        } else if (!accept(",")) {
            break;
        }
        variables.declarators.push_back(parse_declarator(base, true));
    }
    end_statement("after this declaration");
    return add(first, std::move(variables));
}

void Parser::check_parenthesised(const Declarator& variable, size_t open) {
    const NamePart& name = variable.name.last();
    if (peek().is("=") || peek().is("+=")) {
        throw Rejection(name.span, "'{}' must be declared in one statement, and defined in another", name.text)
            .fix(name.span, fmt::format("{0}; {0}", name.text));
    }
    if (!class_name_.empty()) {
        Rejection rejection(variable.initializer.span,
                            "the member '{}' takes its arguments in braces, not in parentheses", name.text);
        const std::string braced = rebracketed(open, '{', '}');
        forgive(braced.empty() ? std::move(rejection) : std::move(rejection).fix(variable.initializer.span, braced));
    }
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
        skip_attributes();
        if (accept("const")) {
            function.is_const = true;
        } else if (accept("&&")) {
            function.needs_temporary = true;
        } else if (accept("mutable")) {
            function.is_mutable = true;
        } else if (accept("->")) {
            function.result = parse_pointers(parse_base_type());
        } else if (accept("noexcept") || accept("throw")) {
            at_ = peek().is("(") ? std::max(at_, skip_brackets(at_)) : at_;
        } else if (!accept("override") && !accept("final") && !accept("constexpr") && !accept("&")) {
            return;
        }
    }
}

const Statement* Parser::parse_function(Span first, Specifiers specifiers, const TypeSyntax* result, Name name) {
    // In `template <typename T> void Box<T>::fill()`, the parameters are those of the class.
    const bool is_member_of_template = name.parts.size() > 1 && name.parts[name.parts.size() - 2].has_arguments;
    FunctionSyntax& function = syntax_.functions.emplace_back();
    function.name = std::move(name);
    function.result = result;
    function.is_static = specifiers.is_static;
    function.is_explicit = specifiers.is_explicit;
    function.is_virtual = specifiers.is_virtual;
    function.is_friend = specifiers.is_friend;
    function.is_inline = specifiers.is_inline || specifiers.is_constexpr;
    if (specifiers.templates.size() > (is_member_of_template ? 1 : 0)) {
        template_names_.insert(function.name.last().text);
        function.template_parameters = std::move(specifiers.templates.back());
        function.is_specialisation = function.template_parameters.empty();
        specifiers.templates.pop_back();
    }
    function.replaces_member =
        is_member_of_template && !specifiers.templates.empty() && specifiers.templates[0].empty();
    function.parameters = parse_parameters();
    parse_function_qualifiers(function);
    for (bool more = !result && accept(":"); more; more = accept(",")) {
        Name member = parse_name(true);
        function.member_initializers.push_back({std::move(member), parse_initializer()});
    }
    if (peek().is("{")) {
        function_name_ = function.name.last().text;
        function.body = parse_block();
        const bool is_main = class_name_.empty() && function.name.parts[0].text == "main";
        unit_.is_program = unit_.is_program || is_main;
    } else {
        const std::string_view instead = accept("=") ? take().text : "";
        function.is_defaulted = instead == "default";
        function.is_deleted = instead == "delete";
        end_statement("after this declaration");
    }
    const Statement* statement = add(first, Statement::Function{&function});
    return is_member_of_template
               ? templated(specifiers, function.name.parts[function.name.parts.size() - 2], statement, true)
               : statement;
}

const Statement* Parser::parse_using(Specifiers specifiers) {
    const Span first = take().span;
    Statement::Node node;
    if (accept("namespace")) {
        node = Statement::Using{parse_name(false)};
    } else if (peek(1).is("=")) {
        const NamePart name = expect_identifier("a name");
        take();
        const TypeSyntax* type = parse_type();
        end_statement("after this declaration");
        return templated(specifiers, name, add(first, Statement::Alias{name, type}), false);
    } else {
        accept("typename");
        const size_t begin = at_;
        const Name target = parse_name(true);
        node = Statement::Using{target, target.last(), accept("...") ? words_since(begin) : WordList()};
    }
    end_statement("after this declaration");
    return add(first, std::move(node));
}

void Parser::parse_typedef_into(Statements& list, Span first, const TypeSyntax* base) {
    std::vector<Declarator> aliases;
    do {
        Declarator& alias = aliases.emplace_back(parse_declarator(base, true));
        alias.type = peek().is("(") ? parse_function_type(alias.type) : alias.type;
        if (alias.name.parts.empty()) {
            throw Rejection(alias.span, "expected the name of the new type");
        }
        type_names_.insert(alias.name.last().text);
    } while (accept(","));
    end_statement("after this declaration");
    for (const Declarator& alias : aliases) {
        list.push_back(add(first, Statement::Alias{alias.name.last(), alias.type}));
    }
}

/// Also the braces of `extern "C"`.
const Statement* Parser::parse_namespace() {
    const Span first = peek().span;
    Statement::Namespace node{.is_unnamed = peek().is("namespace") && peek(1).is("{")};
    if (accept("namespace") && !peek().is("{")) {
        node.path = parse_name(false).parts;
    }
    if (node.path.size() == 1 && accept("=")) {
        Name target = parse_name(false);
        end_statement("after this declaration");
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
    end_statement("after this declaration");
    return add(first, node);
}

const Statement* Parser::parse_registration() {
    const Span first = take().span;
    const Token& open = peek();
    expect("(");
    Statement::Registration node{parse_base_type()};
    if (peek().is(")")) {
        throw Rejection(peek().span, "expected ',' and the generator's name")
            .fix(peek().span, fmt::format(", {})", token(at_ - 1).text));
    }
    expect(",", "and the generator's name");
    if (const Token& name = peek(); name.kind == Token::Kind::String) {
        throw Rejection(name.span, "the generator's name stands without quotes")
            .fix(name.span, std::string(name.text.substr(1, name.text.size() - 2)));
    }
    node.name = expect_identifier("the generator's name");
    node.stub = accept(",") ? parse_name(true) : Name{{node.name}};
    close(open);
    unit_.is_program = true;
    return add(first, std::move(node));
}

} // namespace lw::front
