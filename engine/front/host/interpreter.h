#pragma once

#include "engine/front/host/scope.h"
#include "engine/pipeline/algorithm/rejection.h"

#include <stop_token>

namespace lw::front {

class Builder;
struct ApiOverload;

/// How well a value suits a parameter, best first.
enum class Rank : uint8_t { Exact, Promotion, Conversion, User, None };

/// Runs the C++ of a document by walking its syntax. Every mistake in it throws a Rejection, which ends the run.
class Interpreter {
public:
    /// A `HALIDE_REGISTER_GENERATOR` that was executed.
    struct Registered {
        const HostType* type = nullptr;
        NamePart name;
    };

    Interpreter(Builder& builder, std::stop_token stop);
    Interpreter(const Interpreter&) = delete;
    Interpreter& operator=(const Interpreter&) = delete;

    /// Executes the document's top level: all of a sketch, or the declarations of a program.
    void run(const Syntax& syntax);
    /// Says whether there is a `main`.
    bool run_main();
    const std::vector<Registered>& generators() const { return generators_; }
    /// The first class that derives from `Generator`, if any.
    const NamePart* first_generator_class() const { return generator_class_; }

    TypeTable& types() { return types_; }
    /// Counts work against the budget, and checks for cancellation and for the end of the stack.
    void spend(Span span, int64_t steps = 1);

    // objects.cpp
    /// With no parts and no constructor run.
    Value make(const HostType* type, Span span);
    Value make_number(const HostType* type, Scalar value, Span span);
    Value make_bool(bool value, Span span);
    Value make_text(Kind kind, std::string text, Span span);
    /// To an element of `target`, or with a negative index to the whole of it.
    Value make_pointer(const Ref& target, int64_t index, Span span);
    Value dereference(const Value& pointer, int64_t offset, Span span);
    Value element(const Value& sequence, int64_t index, Span span);
    /// An object that nothing else refers to: the value's own if it is a temporary, else a copy.
    Ref own(Value value);
    void overwrite(Object& target, Object& source);
    Value construct(const HostType* type, Values args, Span span);

    // conversions.cpp
    Rank rank(const Value& value, const HostType* to, bool allow_user = true);
    /// As for an argument. It may give the very same object.
    Value convert(Value value, const HostType* to);
    bool truth(const Value& value);
    int64_t to_integer(const Value& value);
    /// A GeneratorParam's value, and anything else as it is.
    static Value decay(Value value);

    // calls.cpp
    Value call(const Value& callee, Values args, Span span);
    bool has_method(const Value& object, std::string_view name) const;
    Value call_method(const Value& object, const NamePart& name, Values args, Span span);

    // operators.cpp
    Value binary(std::string_view op, Value left, Value right, Span span);
    Value assign(const Value& target, Value value, Span span);

private:
    enum class Flow : uint8_t { Next, Break, Continue, Return };

    /// A running function.
    struct Frame {
        Ref self;
        DeclaredType result;
        Value returned;
        /// The `break` or `continue` that is being carried out.
        Span jump;
    };

    /// What a call may mean.
    struct Overloads {
        NamePart name;
        std::vector<Function*> functions;
        std::vector<const ApiOverload*> library;
        TemplateArguments template_arguments;
        Value self;
        /// What is being constructed, or the class that a static member was named through.
        const HostType* type = nullptr;
    };

    /// An overload that fits the arguments.
    struct Match {
        const Function* function = nullptr;
        const ApiOverload* library = nullptr;
        /// One for each argument.
        std::vector<DeclaredType> parameters;
        std::vector<Rank> ranks;
        /// Its template parameters.
        std::vector<std::pair<NamePart, Entity>> bindings;
    };

    /// While it lives, names are declared in and looked up from a new scope.
    class Inner {
    public:
        Inner(Interpreter& interpreter, Scope* parent)
            : interpreter_(interpreter), outer_(std::exchange(interpreter.scope_, &scope_)) {
            scope_.parent = parent;
        }
        explicit Inner(Interpreter& interpreter) : Inner(interpreter, interpreter.scope_) {}
        Inner(const Inner&) = delete;
        Inner& operator=(const Inner&) = delete;
        ~Inner() { interpreter_.scope_ = outer_; }

    private:
        Scope scope_;
        Interpreter& interpreter_;
        Scope* outer_;
    };

    // names.cpp
    Entity resolve(const Name& name);
    /// All but the last part of a qualified name: a namespace or a type.
    Entity resolve_qualifier(const Name& name);
    Entity find_member(const Entity& owner, const NamePart& name);
    Rejection unknown_name(const NamePart& name) const;
    Rejection unknown_member(const HostType* type, const NamePart& name) const;
    DeclaredType resolve_type(const TypeSyntax& syntax);
    /// Not `auto`.
    const HostType* concrete_type(const TypeSyntax& syntax);
    DeclaredType as_type(const Entity& entity, const NamePart& name);
    TemplateArgument evaluate_template_argument(const TemplateArgumentSyntax& syntax);
    TemplateArguments evaluate_template_arguments(const NamePart& name);

    // static_type.cpp
    /// The type that an expression would have, found without running it, or nothing if that is too hard.
    const HostType* static_type(const Expression& e);
    const HostType* static_type_of_call(const Expression& e);
    const HostType* declared_result(const std::vector<Function*>& functions);
    const HostType* static_type_of_binary(const Expression& e);
    /// Of `?:` with values of these types, either of which may be unknown.
    static const HostType* type_of_choice(const HostType* a, const HostType* b);

    // expressions.cpp
    Value evaluate(const Expression& e);
    Values evaluate_all(std::span<const Expression* const> list);
    Value evaluate_number(const Expression& e);
    Value evaluate_keyword(const Expression& e);
    Value evaluate_name(const Name& name);
    Value value_of(const Entity& entity, const NamePart& name, const Value& self);
    Value evaluate_owner(const Expression& member);
    Value evaluate_member(const Expression& e);
    Value evaluate_index(const Expression& e);
    Value evaluate_conditional(const Expression& e);
    Value evaluate_cast(const Expression& e);
    Value evaluate_braces(const Expression& e);
    Value evaluate_sizeof(const Expression& e);
    Value evaluate_lambda(const Expression& e);
    void capture(Closure& closure, const FunctionSyntax& lambda, std::string_view word);
    Value make_closure(Closure& closure, Span span);
    Value this_object(const NamePart& member) const;

    // operators.cpp
    Value evaluate_binary(const Expression& e);
    Value evaluate_logical(const Expression& e);
    Value evaluate_unary(const Expression& e);
    Value address_of(const Expression& e);
    Value unary(std::string_view op, const Value& operand, Span span);
    Value arithmetic(std::string_view op, const Value& left, const Value& right, Span span);
    std::optional<Value> on_pointers(std::string_view op, const Value& left, const Value& right, Span span);
    std::optional<Value> overloaded_operator(std::string_view op, const Values& operands, Span span);
    Value compound_assign(std::string_view op, const Value& target, Value value, Span span);

    // calls.cpp
    Value evaluate_call(const Expression& e);
    Value call_named(const Expression& e);
    Overloads methods(const Value& object, const NamePart& name);
    void add_library_overloads(const Scope* from, Overloads& overloads) const;
    Value call_best(const Overloads& overloads, Values args, Span span);
    Value invoke(const Match& match, const Overloads& overloads, Values args, Span span);
    Value invoke_function(const Match& match, Ref self, Values args, Span span);
    Value invoke_library(const Match& match, const Overloads& overloads, Values args, Span span);
    Value read_library_constant(const ApiName& api, const NamePart& name, const Value& self);

    // overloads.cpp
    std::optional<Match> best_match(const Overloads& overloads, const Values& args, bool allow_user = true);
    bool match_function(Match& match, const Overloads& overloads, const Values& args);
    bool match_library(Match& match, const Overloads& overloads, const Values& args);
    bool bind_template_parameters(Match& match, const Overloads& overloads, const Values& args);
    Rejection no_match(const Overloads& overloads, const Values& args, Span span);

    // conversions.cpp
    Rank rank_braces(const Values& elements, const HostType* to);
    Value convert_braces(const Value& list, const HostType* to);
    Value fill_aggregate(const HostType* type, const Values& elements, Span span);
    const Function* conversion_operator(const Value& value, const HostType* to, bool is_explicit);
    Overloads constructors(const HostType* type, Span span, bool with_explicit);
    /// As for a cast.
    Value convert_explicitly(Value value, const HostType* to, Span span);

    // objects.cpp
    Ref copy(const Object& object, Span span);
    Value construct_default(const HostType* type, Span span);
    /// Fields that `constructor` does not name take their own initialisers. The first ones may be given.
    void initialise_fields(const Ref& object, const FunctionSyntax* constructor, Span span);

    // statements.cpp
    Flow execute(const Statement& statement);
    Flow execute_all(std::span<const Statement* const> list);
    bool test(const Statement::Condition& condition);
    Flow execute_node(const Statement::Block& node, Span span);
    Flow execute_node(const Statement::Evaluate& node, Span span);
    Flow execute_node(const Statement::If& node, Span span);
    Flow execute_node(const Statement::Loop& node, Span span);
    Flow execute_node(const Statement::RangeLoop& node, Span span);
    Flow execute_node(const Statement::Switch& node, Span span);
    Flow execute_node(const Statement::Case& node, Span span);
    Flow execute_node(const Statement::Break& node, Span span);
    Flow execute_node(const Statement::Continue& node, Span span);
    Flow execute_node(const Statement::Return& node, Span span);
    Flow execute_node(const Statement::StaticAssert& node, Span span);
    void require_no_jump(Flow flow) const;

    // declarations.cpp
    Flow execute_node(const Statement::Variables& node, Span span);
    Flow execute_node(const Statement::Function& node, Span span);
    Flow execute_node(const Statement::Class& node, Span span);
    Flow execute_node(const Statement::Enum& node, Span span);
    Flow execute_node(const Statement::Alias& node, Span span);
    Flow execute_node(const Statement::Using& node, Span span);
    Flow execute_node(const Statement::Namespace& node, Span span);
    Flow execute_node(const Statement::Registration& node, Span span);
    Value initial_value(DeclaredType type, const Initializer& initializer, Span span);
    /// The value as a variable, parameter or result of this type holds it.
    Value bind(DeclaredType type, Value value);
    void declare_variable(const Declarator& declarator, const Value& value);
    void declare_function(const FunctionSyntax& syntax, Scope& scope, std::vector<Function*>& overloads,
                          bool is_method);
    void declare_member(Class& owner, const Statement& member);
    bool same_parameters(const FunctionSyntax& a, const FunctionSyntax& b, Scope& scope);
    /// A scope that outlives the running function, with all that code declared inside it may still name.
    Scope* lasting_scope();

    Builder& builder_;
    std::stop_token stop_;
    const char* stack_base_;
    int64_t steps_ = 0;
    /// Before all that holds objects, so that it outlives them.
    int live_objects_ = 0;

    TypeTable types_;
    std::deque<Scope> scopes_;
    std::deque<Class> classes_;
    std::deque<Function> functions_;
    std::deque<Closure> closures_;
    std::unordered_map<const Declarator*, Value> statics_;
    std::vector<Registered> generators_;
    const NamePart* generator_class_ = nullptr;

    Scope* global_ = nullptr;
    Scope* scope_ = nullptr;
    Frame top_frame_;
    Frame* frame_ = &top_frame_;
};

/// Gives a variable another value while it lives.
template <typename T>
class Temporarily {
public:
    Temporarily(T& variable, T value) : variable_(variable), old_(std::exchange(variable, value)) {}
    Temporarily(const Temporarily&) = delete;
    Temporarily& operator=(const Temporarily&) = delete;
    ~Temporarily() { variable_ = old_; }

private:
    T& variable_;
    T old_;
};

} // namespace lw::front
