#pragma once

#include "engine/front/host/value.h"
#include "engine/front/syntax/ast.h"

#include <unordered_map>

namespace lw::front {

struct ApiName;
struct Scope;
struct Template;

/// One overload of a function or method that the user wrote.
struct Function {
    /// Where the default arguments are.
    const FunctionSyntax* declaration = nullptr;
    /// Absent until its body has been seen.
    const FunctionSyntax* definition = nullptr;
    Scope* scope = nullptr;
    /// Whether it needs an object.
    bool is_method = false;
    /// The class that it is a member of, if any.
    const HostType* owner = nullptr;
    bool is_virtual = false;
    /// Of a template: those that may be its own.
    std::vector<const FunctionSyntax*> specialisations;
    /// No other translation unit can name it.
    bool is_internal = false;
    /// The one in another unit that has its body.
    mutable const Function* linked = nullptr;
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
        /// A template of a class, alias or variable.
        Template,
        Pack,
        /// Its declaration went wrong, which has been reported.
        Failed,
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
    /// No other translation unit can name it.
    bool is_internal = false;
    int field = -1;
    std::vector<Function*> functions;
    /// A Namespace's own, that of the class that a Field or Functions are members of, or the one that declares a
    /// Variable which is not defined yet.
    Scope* scope = nullptr;
    const ApiName* api = nullptr;
    Template* pattern = nullptr;
    /// Of a Pack.
    std::vector<Entity> elements;
    /// Of its first declaration, if that is in a namespace.
    Order order;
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
    /// The class that it belongs to, if any.
    const HostType* owner = nullptr;
    /// Of a namespace: `::` or `::outer::inner::`. Each translation unit has its own scope for one path.
    std::string_view path;
    int unit = -1;
    /// The scope whose names it has, where a class of one unit is entered from another.
    const Scope* shown = nullptr;
    /// The variables that are destroyed at its end, in their order.
    std::vector<Ref> owned;

    /// The unit that it lies in, or a negative number for the standard library.
    int enclosing_unit() const;
    /// A variable of the running function, found without a copy, or nothing if the name means anything else.
    const Entity* local_variable(std::string_view name) const;
    /// Here, in its class's bases and in the namespaces that it uses, but not in its parents.
    Entity find(std::string_view name) const;
    /// Here, or else in the nearest parent that has it.
    Entity look_up(std::string_view name) const;
    /// The same, but what a namespace declares only after the use comes last.
    Entity look_up(const NamePart& use) const;
    /// Throws if the name is taken.
    Entity& declare(const NamePart& name, Entity entity);
    /// For suggestions.
    void list_names(std::vector<std::string>& out, bool with_parents) const;
};

struct Template {
    /// Where the default arguments are.
    const Statement::Template* first = nullptr;
    const Statement::Template* primary = nullptr;
    Scope* scope = nullptr;
    std::vector<const Statement::Template*> specialisations;
    /// Those that are defined outside the class.
    std::vector<const Statement::Template*> members;
    std::deque<std::pair<TemplateArguments, Entity>> instances;
    /// Where each specialisation and member stands.
    std::unordered_map<const Statement::Template*, Scope*> places;
};

struct Class {
    struct Field {
        /// Absent for a base.
        const Declarator* syntax = nullptr;
        const HostType* type = nullptr;
        bool is_reference = false;
        /// Of a bit-field.
        uint8_t width = 0;
        /// Of a base.
        bool is_virtual = false;
    };

    Scope scope;
    /// One for each part of its objects. The bases come first, `Generator` aside.
    std::vector<Field> fields;
    size_t base_count = 0;
    std::vector<Function*> constructors;
    const Function* copy_constructor = nullptr;
    const Function* move_constructor = nullptr;
    /// It declares a copy constructor as `= default`.
    bool copies_plainly = false;
    const Function* destructor = nullptr;
    /// It declares a destructor or a way to be copied, and no way to be moved, so a move is a copy.
    bool never_moves = false;
    bool moves_plainly = false;
    /// The base that `using Base::Base` names.
    const HostType* constructs_as = nullptr;
    std::vector<Function*> conversions;
    std::vector<Function*> friends;
    /// The namespace around it.
    const Scope* home = nullptr;
    /// Of an instance of a template.
    Template* origin = nullptr;
    TemplateArguments arguments;
    bool is_complete = false;
    bool is_generator = false;
    /// Its objects keep the field that was last named as their index, and their bytes as their text.
    bool is_union = false;
    /// Of its definition.
    Span span;

    std::span<const Field> bases() const { return std::span(fields).first(base_count); }
};

/// The extra of an object of the user's class that is the base of another.
struct Enclosing {
    std::weak_ptr<Object> derived;
};

/// How many steps lead from a class up to `base`: 0 for itself, and negative if none do.
int distance_to_base(const HostType* type, const HostType* base);
/// The object itself or that base of it, which keeps the whole alive. Null if it has none, or not yet.
Ref base_part(const Ref& object, const HostType* base);
/// The first of a class's bases that is a type of the library, such as Func, if there is one.
const HostType* library_base(const HostType* type);
/// That base of a value, or the value itself.
Value as_library_base(const Value& value);
/// The object that this one is a base of, if any.
Ref derived_part(const Object& object);

/// A lambda with what it captured, or the overloads that a function's name stands for.
struct Closure {
    std::vector<Function*> functions;
    Function lambda;
    Scope captured;
    /// The captures that a copy of a mutable lambda has of its own.
    std::vector<std::string_view> copied;
    Ref self;
    /// As in `&narrow<uint8_t>`.
    TemplateArguments template_arguments;
};

} // namespace lw::front
