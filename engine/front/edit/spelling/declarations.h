#pragma once

#include "engine/base/text_edit.h"
#include "engine/front/edit/script/script.h"

namespace lw::edit {

/// A variable or member as the document declares it.
struct Declaration {
    const Statement* statement = nullptr;
    const front::Declarator* declarator = nullptr;

    explicit operator bool() const { return statement != nullptr; }
    const std::vector<front::Declarator>& all() const { return statement->as<Statement::Variables>()->declarators; }
};

/// By the place of its name. There is none for a parameter, or in another file.
Declaration find_declaration(const Script& script, Span name);
/// From its name to the comma or semicolon that ends it, which is left out.
Span declarator_span(const Text& text, const front::Declarator& declarator);
/// Whether it is initialised with `natural_vector_size`.
bool holds_vector_size(const Script& script, const Sight::Variable& variable);

/// Adds Vars or RVars to the nearest declaration of their like that is in sight, in its style. Says whether it could.
bool extend_declaration(const Script& script, const Sight& sight, front::Kind kind,
                        const std::vector<std::string>& identifiers, TextEdit& edit);
/// A statement that declares them, in the style of the document's Vars.
std::string new_declaration(const Script& script, const Sight& sight, front::Kind kind,
                            const std::vector<std::string>& identifiers);

} // namespace lw::edit
