#pragma once

#include "engine/front/host/value.h"
#include "engine/front/syntax/ast.h"

#include <unordered_map>

namespace lw::front {

struct ApiName;
struct Scope;

/// One overload of a function or method that the user wrote.
struct Function {
    /// Where the default arguments are.
    const FunctionSyntax* declaration = nullptr;
    /// Absent until its body has been seen.
    const FunctionSyntax* definition = nullptr;
    Scope* scope = nullptr;
    /// Whether it needs an object.
    bool is_method = false;
};

/// What a name means.
struct Entity {
    enum class Is : uint8_t {
        Nothing,
        Variable,
        Field,
        Type,
        Functions,
        Namespace,
        Library,
        /// A class or alias template.
        Template,
        /// A variable outside the lambda that is running.
        Uncaptured,
    };

    Is is = Is::Nothing;
    Span span;
    Ref object;
    /// Of a Variable, Field or Type.
    DeclaredType type;
    /// Of a Variable: it outlives its function, so a lambda need not capture it.
    bool is_static = false;
    int field = -1;
    std::vector<Function*> functions;
    /// A Namespace's own, or that of the class that a Field or Functions are members of.
    Scope* scope = nullptr;
    const ApiName* api = nullptr;
};

struct Scope {
    Scope* parent = nullptr;
    /// Its variables are those of a running function, which a lambda must capture to use.
    bool is_local = true;
    std::unordered_map<std::string_view, Entity> names;
    /// From `using namespace`.
    std::vector<Scope*> used;
    /// The owners in the table of the API whose names are in it.
    std::vector<std::string_view> libraries;

    /// Here and in the namespaces that it uses, but not in its parents.
    Entity find(std::string_view name) const;
    /// Here, or else in the nearest parent that has it.
    Entity look_up(std::string_view name) const;
    /// Throws if the name is taken.
    Entity& declare(const NamePart& name, Entity entity);
    /// For suggestions.
    void list_names(std::vector<std::string>& out, bool with_parents) const;
};

struct Class {
    struct Field {
        const Declarator* syntax = nullptr;
        const HostType* type = nullptr;
    };

    Scope scope;
    std::vector<Field> fields;
    std::vector<Function*> constructors;
    std::vector<Function*> conversions;
    bool is_complete = false;
    bool is_generator = false;
};

/// A lambda with what it captured, or the overloads that a function's name stands for.
struct Closure {
    std::vector<Function*> functions;
    Function lambda;
    Scope captured;
    /// The captures that a copy of a mutable lambda has of its own.
    std::vector<std::string_view> copied;
    Ref self;
};

} // namespace lw::front
