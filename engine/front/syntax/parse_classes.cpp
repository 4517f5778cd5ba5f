// Classes, their special members, and enums.

#include "engine/front/syntax/parser.h"

namespace lw::front {

/// The definition of a class or enum, as against `struct Point p;`.
bool Parser::starts_class() const {
    const size_t at = at_ + (peek().is("typedef") || peek().is("const") ? 1 : 0);
    const Token& word = token(at);
    if (!word.is("class") && !word.is("enum") && !word.is("struct") && !word.is("union")) {
        return false;
    }
    const bool is_named = is_identifier(token(at + 1)) && !token(at + 1).is("__attribute__");
    const size_t end = is_named ? skip_type(at + 1) : 0;
    return end == 0 || !is_identifier(token(skip_pointers(end))) || token(end).is("final");
}

bool Parser::starts_constructor() const {
    if (!class_name_.empty()) {
        return peek().is(class_name_) && peek(1).is("(");
    }
    size_t at = at_;
    while (is_identifier(token(at))) {
        const size_t end = token(at + 1).is("<") ? skip_template_arguments(at + 1) : at + 1;
        if (end == 0 || !token(end).is("::")) {
            return false;
        }
        if (token(end + 1).is(token(at).text) && token(end + 2).is("(")) {
            return type_names_.contains(token(at).text);
        }
        at = end + 1;
    }
    return false;
}

size_t Parser::special_member_at() const {
    size_t at = at_;
    while (is_identifier(token(at))) {
        at = token(at + 1).is("<") ? skip_template_arguments(at + 1) : at + 1;
        if (at == 0 || !token(at).is("::")) {
            return 0;
        }
        at++;
    }
    const bool converts =
        token(at).is("operator") && (token(at + 1).kind == Token::Kind::Word || token(at + 1).is("::"));
    return (converts || token(at).is("~")) && (at != at_ || !class_name_.empty()) ? at : 0;
}

const Statement* Parser::parse_special_member(Span first, Specifiers specifiers) {
    const size_t word = special_member_at();
    const Span start = peek().span;
    Name name;
    if (at_ < word) {
        // The name of the class ends before the last `::`, which `parse_name` would take too.
        const std::string_view separator = std::exchange(tokens_[word - 1].text, " ");
        name = parse_name(true);
        tokens_[word - 1].text = separator;
    }
    at_ = word;
    const Token& sign = take();
    const TypeSyntax* result = parse_pointers(parse_base_type());
    name.parts.push_back({sign.is("~") ? destructor_name : conversion_name, since(sign.span)});
    name.span = since(start);
    return parse_function(first, std::move(specifiers), sign.is("~") ? built_in_type("void", name.span) : result, name);
}

void Parser::parse_type_definition_into(Statements& list, Span first, const Specifiers& specifiers) {
    const bool is_typedef = accept("typedef");
    const bool is_const = accept("const");
    Statement::Node node = peek().is("enum") ? Statement::Node(parse_enum()) : Statement::Node(parse_class());
    auto* as_class = std::get_if<Statement::Class>(&node);
    NamePart& name = as_class ? as_class->name : std::get<Statement::Enum>(node).name;
    const bool declares_more = (is_identifier(peek()) || peek().is("*")) && (!peek().starts_line || is_typedef);
    if (name.text.empty() && as_class && !declares_more && !class_name_.empty()) {
        throw unsupported(name.span, "a member that is a struct or union without a name");
    }
    if (name.text.empty() && (declares_more || as_class)) {
        // It is the same in every unit that includes it.
        name.text = syntax_.spellings.emplace_back(fmt::format("(type of {})", peek(peek().is("*") ? 1 : 0).text));
    }
    const NamePart kept = name;
    Specifiers outer = specifiers;
    list.push_back(templated(outer, kept, add(first, std::move(node)), false));
    if (!declares_more) {
        end_statement(fmt::format("after the {}", as_class ? fmt::format("class '{}'", kept.text) : "enum"));
        return;
    }
    const TypeSyntax* base =
        add(TypeSyntax{.span = kept.span, .is_const = is_const, .name = {{kept}, false, kept.span}});
    if (is_typedef) {
        parse_typedef_into(list, first, base);
    } else {
        list.push_back(parse_variables(first, specifiers, base, parse_declarator(base, true)));
    }
}

Statement::Class Parser::parse_class() {
    const Token& word = take();
    Statement::Class node{.name = {.span = word.span}, .is_union = word.is("union")};
    skip_attributes();
    if (!peek().is("{")) {
        node.qualified = parse_name(true);
        node.name = node.qualified.last();
    }
    accept("final");
    for (bool more = accept(":"); more; more = accept(",")) {
        bool is_virtual = false;
        while (peek().is("public") || peek().is("protected") || peek().is("private") || peek().is("virtual")) {
            is_virtual = take().is("virtual") || is_virtual;
        }
        const size_t begin = at_;
        node.bases.push_back(parse_base_type());
        if (accept("...")) {
            node.expanded_bases.emplace_back(node.bases.back(), words_since(begin));
        }
        if (is_virtual) {
            node.virtual_bases.push_back(node.bases.back());
        }
    }
    node.is_defined = peek().is("{");
    if (node.is_defined) {
        const std::string_view outer =
            std::exchange(class_name_, node.name.text.empty() ? "the class" : node.name.text);
        node.members = parse_statements();
        class_name_ = outer;
        skip_attributes();
    }
    return node;
}

Statement::Enum Parser::parse_enum() {
    const Span first = take().span;
    Statement::Enum node{.is_scoped = accept("class") || accept("struct")};
    node.name = is_identifier(peek()) ? expect_identifier("a name") : NamePart{.span = first};
    node.underlying = accept(":") ? parse_base_type() : nullptr;
    if (peek().is(";")) {
        node.is_defined = false;
        return node;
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
    return node;
}

} // namespace lw::front
