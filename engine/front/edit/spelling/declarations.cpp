#include "engine/front/edit/spelling/declarations.h"

#include <fmt/ranges.h>

namespace lw::edit {
namespace {

using front::Declarator;
using front::Initializer;
using front::Kind;

std::string_view type_name(Kind kind) {
    return kind == Kind::Var ? "Var" : "RVar";
}

bool declares_plainly(const Declarator& declarator, Kind kind) {
    const front::TypeSyntax& type = *declarator.type;
    return type.kind == front::TypeSyntax::Kind::Named && !type.is_reference && !type.name.parts.empty() &&
           type.name.last().text == type_name(kind) && declarator.initializer.form != Initializer::Form::Equals;
}

/// The last one of the innermost scope that has any.
Declaration nearest_declaration(const Script& script, const Sight& sight, Kind kind) {
    Declaration nearest;
    for (const Sight::Variable& variable : sight.variables) {
        const Declaration found = variable.kind == kind ? find_declaration(script, variable.declared) : Declaration{};
        if (!found || !declares_plainly(*found.declarator, kind)) {
            continue;
        }
        const assist::Tokens& tokens = script.text().tokens();
        const auto scope_of = [&](const Declaration& declaration) {
            return tokens.open_after(script.text().token_starting(declaration.statement->span.begin));
        };
        if (nearest && scope_of(nearest) != scope_of(found)) {
            break;
        }
        nearest = found;
    }
    return nearest;
}

std::vector<std::string> declarators_like(Initializer::Form form, const std::vector<std::string>& identifiers) {
    const std::string_view pattern = form == Initializer::Form::Braces        ? "{0}{{\"{0}\"}}"
                                     : form == Initializer::Form::Parentheses ? "{0}(\"{0}\")"
                                                                              : "{0}";
    std::vector<std::string> declarators;
    declarators.reserve(identifiers.size());
    for (const std::string& identifier : identifiers) {
        declarators.push_back(fmt::format(fmt::runtime(pattern), identifier));
    }
    return declarators;
}

/// Whether it declares one variable, as does the line above it.
bool is_one_to_a_line(const Text& text, const Declaration& declaration) {
    const uint32_t begin = declaration.statement->span.begin;
    const uint32_t above = text.line_start(text.code_before(begin));
    const std::string_view type = text.slice(begin, declaration.all().front().span.begin);
    return declaration.all().size() == 1 && above < text.line_start(begin) &&
           text.all().substr(text.code_after(above)).starts_with(type) && text.uses(",", above, begin).empty();
}

} // namespace

Declaration find_declaration(const Script& script, Span name) {
    for (const Statement& statement : script.syntax().statements) {
        const auto* variables = script.owns(statement.span) ? statement.as<Statement::Variables>() : nullptr;
        for (size_t i = 0; variables && i < variables->declarators.size(); i++) {
            const Declarator& declarator = variables->declarators[i];
            if (declarator.span == name && !declarator.name.parts.empty() &&
                script.text()[name] == declarator.name.last().text && script.text()[statement.span].ends_with(';')) {
                return {&statement, &declarator};
            }
        }
    }
    return {};
}

Span declarator_span(const Text& text, const Declarator& declarator) {
    const assist::Tokens& tokens = text.tokens();
    if (declarator.initializer.span) {
        return front::join(declarator.span, declarator.initializer.span);
    }
    int end = text.token_starting(declarator.span.begin) + 1;
    while (tokens[end].is("[")) {
        end = tokens.skip(end);
    }
    return front::join(declarator.span, text.span_of(end - 1));
}

bool holds_vector_size(const Script& script, const Sight::Variable& variable) {
    const Declaration found = find_declaration(script, variable.declared);
    return found && script.text().mentions("natural_vector_size", declarator_span(script.text(), *found.declarator));
}

bool extend_declaration(const Script& script, const Sight& sight, Kind kind,
                        const std::vector<std::string>& identifiers, TextEdit& edit) {
    const Text& text = script.text();
    const Declaration nearest = nearest_declaration(script, sight, kind);
    if (!nearest) {
        return false;
    }
    // A name that another branch declares for itself stays as local as it is there. A global meets those of all files.
    const bool is_global = text.tokens().open_after(text.token_starting(nearest.statement->span.begin)) < 0;
    const auto is_taken = [&](const auto& name) {
        return is_global ? script.mentions(name) : !text.uses(name).empty();
    };
    if (std::ranges::any_of(identifiers, is_taken)) {
        return false;
    }
    const Span whole = nearest.statement->span;
    const std::vector<std::string> added = declarators_like(nearest.declarator->initializer.form, identifiers);
    const std::string list = fmt::format("{}", fmt::join(added, ", "));
    const bool is_single = is_one_to_a_line(text, nearest);
    const size_t length = text.line_end(whole.end) - text.line_start(whole.end) + list.size() + 2;
    if (!text.ends_line(whole.end) || (!is_single && length <= text.width())) {
        edit.insert(text.code_before(whole.end - 1), fmt::format(", {}", list));
        return true;
    }
    const std::string start = fmt::format("{}{}{}", text.newline(), text.indent_at(whole.begin),
                                          text.slice(whole.begin, nearest.all().front().span.begin));
    for (const std::string& line : is_single ? added : std::vector{list}) {
        edit.insert(text.line_end(whole.end), fmt::format("{}{};", start, line));
    }
    return true;
}

std::string new_declaration(const Script& script, const Sight& sight, Kind kind,
                            const std::vector<std::string>& identifiers) {
    const Declaration model = nearest_declaration(script, sight, Kind::Var);
    const Initializer::Form form = model ? model.declarator->initializer.form : Initializer::Form::Parentheses;
    return fmt::format("{} {};", sight.library_name(type_name(kind)),
                       fmt::join(declarators_like(form, identifiers), ", "));
}

} // namespace lw::edit
