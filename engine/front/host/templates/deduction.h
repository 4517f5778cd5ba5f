#pragma once

#include "engine/front/host/scope.h"

namespace lw::front {

/// Finds the arguments of a template. It is lenient: whoever uses it substitutes them and checks the result.
class Deduction {
public:
    /// With a scope, it sees through the alias templates there.
    explicit Deduction(const std::vector<TemplateParameter>& parameters, const Scope* scope = nullptr)
        : parameters(parameters), found(parameters.size()), scope_(scope) {}

    /// Takes the arguments that were written out. Says whether there is room for them.
    bool give(const TemplateArguments& arguments);
    /// Fills in the parameters that a pattern names. Says whether they agree with what is known.
    bool match(const TypeSyntax& pattern, const HostType* type);
    bool match(const std::vector<TemplateArgumentSyntax>& patterns, const TemplateArguments& arguments);
    /// For the parameter of a function and its argument.
    bool match(const TypeSyntax& pattern, const Value& argument, TypeTable& types);

    const std::vector<TemplateParameter>& parameters;
    /// For each parameter one argument, or for a pack any number.
    std::vector<std::optional<TemplateArguments>> found;

private:
    bool assign(const Name& name, TemplateArgument argument);

    /// What the arguments of an alias template must be for it to stand for this type, if the name is one.
    std::optional<TemplateArguments> arguments_of_alias(const Name& name, const HostType* type) const;

    const Scope* scope_;
    size_t given_ = 0;
};

/// How much a pattern demands beyond what the template's parameters stand for. Of two that fit, the higher wins.
int specificity(const TypeSyntax& pattern, const std::vector<TemplateParameter>& parameters);
int specificity(const std::vector<TemplateArgumentSyntax>& patterns, const std::vector<TemplateParameter>& parameters);

} // namespace lw::front
