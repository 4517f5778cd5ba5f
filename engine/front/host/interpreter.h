#pragma once

#include "engine/front/host/scope.h"
#include "engine/pipeline/algorithm/rejection.h"

#include <map>
#include <stop_token>
#include <unordered_set>

namespace lw::front {

class Advice;
class Builder;
class Deduction;
struct ApiOverload;
struct Call;

/// How well a value suits a parameter, best first.
enum class Rank : uint8_t { Exact, Promotion, Conversion, User, None };

/// A mistake after which no more host code is run: it has ended by itself, or used up a budget.
struct Fatal : Rejection {
    using Rejection::Rejection;
};

/// An exception of the host code on its way to a `catch`. The interpreter keeps its value.
struct Thrown : Fatal {
    using Fatal::Fatal;
};

/// A failure that only follows from an error that has been reported, and so gets no message.
struct FollowOn : Rejection {
    FollowOn() : Rejection({}, "this follows from an earlier error") {}
};

/// Whether it is about something that C++ or Halide has and we do not, and so no mistake of the user's.
inline bool is_about_unsupported(const Rejection& rejection) {
    return rejection.diagnostic.message.ends_with("' is not supported yet");
}

/// Runs the C++ of a document by walking its syntax. A mistake throws a Rejection. That ends its statement, whose
/// error goes to the Builder's diagnostics, and poisons all that the statement might have changed.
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

    /// Executes the top level of each translation unit: all of a sketch, or the declarations of a program.
    void run(const Syntax& syntax);
    /// Says whether there is a `main`.
    bool run_main(const std::vector<std::string>& arguments = {});
    /// The second parameter of `main`, if it has one with a name.
    std::optional<NamePart> main_arguments() const;
    /// The document's own come first.
    const std::vector<Registered>& generators() const { return generators_; }
    /// The first class that derives from `Generator`, if any.
    const NamePart* first_generator_class() const { return generator_class_; }

    TypeTable& types() { return types_; }
    /// Counts work against the budget, and checks for cancellation and for the end of the stack.
    void spend(Span span, int64_t steps = 1);
    /// Raises the budget, for host code that has more to go through than a pipeline's definition.
    void allow_more_steps(int64_t steps);

    // memory/bytes.cpp
    /// To a byte of an object, which is read as the pointer's own type says.
    Value make_byte_pointer(const Ref& target, int64_t byte, const HostType* element, Span span);
    /// The object that a pointer or array leads into, and the place in it.
    std::pair<Ref, int64_t> address_in(const Value& pointer);
    std::string read_bytes(const Value& pointer, int64_t count, Span span);
    void write_bytes(const Value& pointer, std::string bytes, Span span);

    // memory/lifetimes.cpp
    /// Memory without a type, which the first cast gives it.
    Value allocate(int64_t bytes, Span span);
    /// Takes what the pointer leads into from those that `delete` may be given. Null for a null pointer.
    Ref take_from_heap(const Value& pointer, Span span);
    void add_to_heap(Ref object) { heap_.insert(std::move(object)); }

    // exceptions.cpp
    bool is_in_try() const { return open_tries_ > 0; }
    /// Throws that exception of the standard library if a `try` is running, and else the error itself.
    [[noreturn]] void throw_standard(std::string_view name, Rejection error);

    // objects.cpp
    /// With no parts and no constructor run.
    Value make(const HostType* type, Span span);
    Value make_number(const HostType* type, Scalar value, Span span);
    Value make_bool(bool value, Span span);
    Value make_text(Kind kind, std::string text, Span span);
    /// To an element of `target`, or with a negative index to the whole of it.
    Value make_pointer(const Ref& target, int64_t index, Span span);
    /// The index that a pointer or iterator now has.
    int64_t position(const Value& pointer);
    Value dereference(const Value& pointer, int64_t offset, Span span);
    Value element(const Value& sequence, int64_t index, Span span);
    /// An object that nothing else refers to: the value's own if it is a temporary, else a copy.
    Ref own(Value value);
    /// A C array becomes a pointer to its first element.
    Value decay_array(Value value);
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

    /// Calls a function, or constructs a type, of namespace `std`.
    Value call_standard(std::string_view name, Values args, Span span);

    // operators.cpp
    Value binary(std::string_view op, Value left, Value right, Span span);

    // assignment.cpp
    Value assign(const Value& target, Value value, Span span);

private:
    enum class Flow : uint8_t { Next, Break, Continue, Goto, Return };
    struct Match;

    /// A running function.
    struct Frame {
        Ref self;
        DeclaredType result;
        Value returned;
        /// The `break`, `continue` or label of a `goto` that is being carried out.
        NamePart jump;
        const Match* match = nullptr;
        const Scope* parameters = nullptr;
    };

    /// A translation unit that has begun to run.
    struct RunningUnit {
        const Unit* syntax = nullptr;
        /// By their paths.
        std::map<std::string, Scope*, std::less<>> namespaces;
        /// It was read only for a definition that was missing, so its `main` and its generators do not count.
        bool is_sought = false;
    };

    /// Freeing one may add the next of a long chain, so they are freed in a loop.
    struct Abandoned : std::vector<std::unique_ptr<Object>> {
        ~Abandoned();
    };

    /// A number that needs no object, or else any value.
    struct Term {
        /// Only of a number.
        const HostType* type = nullptr;
        Scalar number;
        Value value;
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
        /// As in `Base::f()`, which is not a virtual call.
        bool is_qualified = false;
    };

    /// An overload that fits the arguments.
    struct Match {
        const Function* function = nullptr;
        const ApiOverload* library = nullptr;
        /// One for each argument.
        std::vector<DeclaredType> parameters;
        std::vector<Rank> ranks;
        /// Its template parameters.
        std::vector<std::pair<std::string_view, Entity>> bindings;
        TemplateArguments arguments;
        /// What runs in place of a virtual function.
        const Function* overrider = nullptr;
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

    // interpreter.cpp
    Scope* add_namespace(Scope& parent, std::string_view name, std::vector<std::string_view> libraries = {});
    /// The namespace of this path in the unit, which is made if need be. The path must outlive the run.
    Scope* open_path(Scope& global, std::string_view path);
    /// With the names that are built in. Gives its global namespace.
    Scope* add_unit(const Unit& unit, bool is_sought);
    /// Unless it has begun already.
    void run_unit(const Unit& unit, bool is_sought = false);
    /// Runs those whose generators' stubs the unit includes, and declares the stubs in it.
    void run_needed(const Unit& unit, Scope& global);
    Entity find_main() const;
    void run_declarations(const Statements& list);
    void check_limits(Span span);

    // linking.cpp
    /// The namespace of the same path in a unit, if that has one.
    Scope* namespace_in(int unit, const Scope& scope) const;
    Scope* global_around(const Scope& scope) const;
    /// What the other units declare by this name in the same namespace, for all to use.
    std::vector<const Entity*> declared_elsewhere(const Scope& scope, std::string_view name) const;
    /// The class, enum or template that another unit has from the same text, if any.
    const Entity* shared_type(const NamePart& name, Span definition) const;
    /// A scope with the same names, around which lie the namespaces of `unit`.
    Scope* seen_from(int unit, Scope* scope);
    /// Runs one more unit that might define the name. Says whether there was one.
    bool run_unit_for(const NamePart& name);
    const Function* defined_elsewhere(const Function& function);
    /// The function that has the body of one that is only declared here. Throws if there is none.
    const Function& link(const Function* declared, Span use);
    Ref link(const Entity& variable, const NamePart& name);
    Rejection undefined(const NamePart& declared, std::string_view what, Span use) const;
    /// A definition meets those of the other units.
    void check_definition(Function& function);
    /// Declares a variable of a namespace.
    void define_global(const Statement::Variables& node, const Declarator& declarator);

    // numbers.cpp
    Value evaluate_number(const Expression& e);
    Value arithmetic(std::string_view op, const Value& left, const Value& right, Span span);
    Term evaluate_term(const Expression& e);
    /// Of an operator that is no assignment and evaluates both sides.
    Term binary_term(const Expression& e);
    Term as_term(Value value);
    Value boxed(Term term, Span span);
    Term compute(std::string_view op, const Term& left, const Term& right, Span span);
    /// Gives a number another value, and passes it on to the bytes that it stands for.
    void store(Object& target, Scalar value, Span span);
    void warn_if_unset(Object& object, Span span);

    // memory/bytes.cpp
    Value cast_pointer(const Value& pointer, const HostType* to, Span span);
    Value read_overlay(const Ref& target, int64_t byte, const HostType* type, Span span);
    void write_overlay(const Object& number, Span span);
    /// The field of a union is named, and gets the bytes of the one that was named before.
    void choose_field(Object& object, int field, Span span);

    // memory/lifetimes.cpp
    Value evaluate_new(const Expression& e);
    Value evaluate_delete(const Expression& e);
    Ref make_with_destructor(const HostType* type);
    /// Runs the destructors of an object and its parts.
    void destroy(const Ref& object, Span span);
    /// The same for the objects that nothing refers to any more, from the one with this index on.
    void destroy_abandoned(size_t first, Span span);
    void destroy_variables(Span span);
    /// If a `return` names a variable of its function, the result: that very object, or what is moved out of it.
    Ref take_returned(const Expression& e);

    // memory/pointers.cpp
    Value address_of(const Expression& e);
    /// All the innermost elements of a C array of arrays, as one array that shares them.
    Ref flat_view(const Value& array);
    std::optional<Value> on_pointers(std::string_view op, const Value& left, const Value& right, Span span);
    Value move_pointer(const Value& pointer, int64_t distance, Span span);
    std::partial_ordering order_of_pointers(const Value& left, const Value& right);

    // exceptions.cpp
    Flow execute_try(const Statement::Block& node);
    [[noreturn]] void evaluate_throw(const Expression& e);

    // names.cpp
    Entity resolve(const Name& name);
    /// All but the last part of a qualified name: a namespace or a type.
    Entity resolve_qualifier(const Name& name);
    Entity find_member(const Entity& owner, const NamePart& name);
    /// Throws for a Failed one. Declares a name of the standard library that is written in C++.
    Entity usable(Entity entity);
    const Syntax& parse_library(std::string source);
    Rejection unknown_name(const NamePart& name) const;
    Rejection unknown_member(const HostType* type, const NamePart& name) const;
    DeclaredType resolve_type(const TypeSyntax& syntax);
    /// Not `auto`.
    const HostType* concrete_type(const TypeSyntax& syntax);
    DeclaredType as_type(const Entity& entity, const NamePart& name);
    TemplateArgument evaluate_template_argument(const TemplateArgumentSyntax& syntax);
    TemplateArguments evaluate_template_arguments(const NamePart& name);

    // templates/templates.cpp
    Flow execute_node(const Statement::Template& node, Span span);
    /// In the current scope. Gives the arguments in one list, or nothing if one is missing or of the wrong kind.
    std::optional<TemplateArguments> declare_template_parameters(const Deduction& deduction);
    Entity template_parameter(const TemplateParameter& parameter, TemplateArgument argument);
    /// Says whether a specialisation or member is one for these arguments, and if so has declared its parameters.
    bool specialises(const Statement::Template& node, const TemplateArguments& arguments);
    const Statement::Template& best_pattern(const Template& pattern, const TemplateArguments& arguments);
    /// A template or function as the argument of a template, if that is what the name means.
    const HostType* template_as_argument(const Entity& entity, const NamePart& name);
    /// A Type or a Variable.
    Entity instantiate(Template& pattern, const TemplateArguments& given, Span span);
    void define_outside(const HostType* instance, const Statement::Template& member);
    Scope* place_of(const Template& pattern, const Statement::Template& node);
    /// For a template named without arguments, as in `std::pair p{1, 2}`. Nothing for other names.
    bool lacks_arguments(const Entity& entity, const NamePart& name) const;
    const HostType* deduce_class(const Entity& entity, const NamePart& name, const Values& args);
    const FunctionSyntax* specialisation_for(const Match& match);
    /// The common length of the packs among these words, if there are any.
    std::optional<size_t> pack_length(const WordList& words, Span span) const;
    size_t required_pack_length(const WordList& words, Span span) const;
    /// In the current scope, each of those packs comes to stand for one of its elements.
    void choose_from_packs(const WordList& words, size_t index);
    Value evaluate_fold(const Expression& e);

    // classes.cpp
    Flow execute_node(const Statement::Class& node, Span span);
    const HostType* new_class(std::string name);
    void define_class(const HostType* type, const Statement::Class& node);
    void add_base(const HostType* type, const TypeSyntax& syntax, const Statement::Class& node);
    /// `using Bases::name...;`
    void use_members_of_pack(Class& owner, const Statement::Using& use, Span span);
    void declare_member(const HostType* type, const Statement& member);
    void declare_method(const HostType* type, const FunctionSyntax& syntax);
    /// The function that overrides a virtual one for this object, and the part of the object that it belongs to.
    std::pair<const Function*, Ref> final_overrider(const Function& function, Ref self);
    /// A scope that outlives the running function, with all that code declared inside it may still name.
    Scope* lasting_scope();

    // recovery/failures.cpp
    /// Says whether the work was done. If not, its error has been reported.
    template <typename Work>
    bool attempt(Span span, const Work& work);
    void recover(Rejection& rejection, Span span, int open_contexts);
    /// Poisons what a failed statement declares or might have changed. Says whether what follows it can be run.
    bool contain(const Statement& statement);
    void declare_failed(const Statement& statement);
    void poison(Object& object, bool whole);
    /// A Func whose definition or schedule went wrong, if the value is or belongs to one.
    std::optional<int32_t> failed_func(const Value& value) const;
    Value run_library(const ApiOverload& overload, Call& call);
    Advice advice() const;
    /// An Expr does nothing until a definition uses it, so to make one and drop it is a mistake.
    void warn_if_dropped(const Expression& e, const Value& value);
    /// A helper call or a turn of a loop begins or ends.
    void enter(Span span, int turn = -1);
    void leave();
    /// The place itself, or in the library's own C++, the user's call that led there.
    Span placed(Span span) const { return span ? span : library_call_; }

    // static_type.cpp
    /// The type that an expression would have, found without running it, or nothing if that is too hard.
    const HostType* static_type(const Expression& e);
    const HostType* static_type_of_call(const Expression& e);
    const HostType* static_type_of_fold(const Expression& e);
    const HostType* static_type_of_operator(std::string_view op, const HostType* first,
                                            std::span<const Expression* const> operands);
    /// Whether a template's `decltype` result surely makes no sense for these arguments.
    bool has_ill_formed_result(const Match& match, const Values& args);
    /// Of calling the best of these with arguments of the operands' types.
    const HostType* static_result(Overloads overloads, std::span<const Expression* const> operands);
    /// Adds the types of the values that a statement may return. Its variables are declared, but get no objects.
    void list_returned(const Statement* statement, std::vector<const HostType*>& types);
    const HostType* declared_result(const std::vector<Function*>& functions);
    const HostType* static_type_of_binary(const Expression& e);
    /// Of `?:` with values of these types, either of which may be unknown.
    static const HostType* type_of_choice(const HostType* a, const HostType* b);

    // expressions.cpp
    Value evaluate(const Expression& e);
    Values evaluate_all(std::span<const Expression* const> list);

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
    Value this_object(const NamePart& member) const;

    // operators.cpp
    Value evaluate_binary(const Expression& e);
    Value evaluate_logical(const Expression& e);
    Value evaluate_unary(const Expression& e);

    Value unary(std::string_view op, const Value& operand, Span span);

    std::optional<Value> overloaded_operator(std::string_view op, const Values& operands, Span span);
    std::optional<Value> on_containers(std::string_view op, const Value& left, const Value& right, Span span);
    /// What an object of a class is for the operators of C++ and the library: its base, or what it converts to.
    Value plain_operand(const Value& value);

    // calls.cpp
    Value evaluate_call(const Expression& e);
    /// Of an object whose bases are lambdas, the one that suits best.
    Value call_callable_base(const Value& callee, Values args, Span span);
    Value call_named(const Expression& e);
    Overloads methods(const Value& object, const NamePart& name);
    /// For a name without qualifier: those of the library and of namespaces in use.
    void add_visible_overloads(Overloads& overloads);
    /// Those declared with the classes of the arguments.
    void add_associated_overloads(const Values& args, Overloads& overloads);
    Value call_undeclared(const NamePart& name, Values args, Span span);
    Value call_best(const Overloads& overloads, Values args, Span span);
    Value invoke(const Match& match, const Overloads& overloads, Values args, Span span);
    Value invoke_function(const Match& match, Ref self, Values args, Span span);
    void declare_parameters(const Match& match, const FunctionSyntax& syntax, const Values& args, Span span);
    DeclaredType result_type(const FunctionSyntax& syntax);
    Value invoke_library(const Match& match, const Overloads& overloads, Values args, Span span);
    Value read_library_constant(const ApiName& api, const NamePart& name, const Value& self, const HostType* owner);

    // overloads.cpp
    std::optional<Match> best_match(const Overloads& overloads, const Values& args, bool allow_user = true);
    bool match_function(Match& match, const Overloads& overloads, const Values& args);
    /// As `match_function`, but a template whose types make no sense for these arguments just does not fit.
    bool try_match_function(Match& match, const Overloads& overloads, const Values& args);
    static bool beats(const Match& a, const Match& b, const Overloads& overloads, const Values& args);
    bool match_library(Match& match, const Overloads& overloads, const Values& args);
    bool bind_template_parameters(Match& match, const Deduction& deduction);
    /// The library's overloads that would fit if more arguments followed.
    std::vector<const ApiOverload*> longer_overloads(const Overloads& overloads, const Values& args);
    /// Adds the fix, if the call fits once two of its arguments change places.
    Rejection offer_swap(Rejection rejection, const Overloads& overloads, const Values& args);
    Rejection no_match(const Overloads& overloads, const Values& args, Span span);

    // conversions.cpp
    Value convert_standard(Value value, const HostType* to);
    Value cast_down(const Value& value, const HostType* to, bool may_fail, Span span);
    std::optional<Match> conversion_operator(const Value& value, const HostType* to, bool is_explicit);
    Overloads constructors(const HostType* type, Span span, bool with_explicit);
    /// As for a cast.
    Value convert_explicitly(Value value, const HostType* to, Span span);

    // objects.cpp
    Ref copy(const Ref& object, Span span, bool moves = false);
    /// As `construct`, for a whole object or a base.
    Value construct_part(const HostType* type, Values args, Span span);
    /// Says whether the constructor handed its work to another one.
    bool delegate(const Ref& object, const FunctionSyntax& constructor);
    void add_part(const Ref& object, Ref part);
    /// As `own`, but a temporary is taken although a list still holds it.
    Ref take(Value value);
    Ref initial_part(const Ref& object, const Initializer* given, Span span);
    Value construct_default(const HostType* type, Span span);
    /// Fields that `constructor` does not name take their own initialisers. The first ones may be given.
    void initialise_fields(const Ref& object, const FunctionSyntax* constructor, Span span);

    // lambdas.cpp
    Value evaluate_lambda(const Expression& e);
    void capture(Closure& closure, const FunctionSyntax& lambda, std::string_view word);
    Value make_closure(Closure& closure, Span span);
    /// A function of the library as a value.
    Value wrap_library_function(const ApiName& api, Span span);
    /// `&Class::member`, which is a function of the object.
    Value wrap_member(const Name& name, const Entity& member, Span span);
    Value evaluate_library_text(std::string text, Span span);
    /// Of `.*` and `->*`, with the arguments of a method.
    Value call_member_pointer(const Expression& e, std::span<const Expression* const> arguments);

    // assignment.cpp
    Value evaluate_assignment(const Expression& e);
    Value assign_tied(const Value& target, const Value& value, Span span);
    void assign_fields(const Value& target, const Value& source, Span span);
    Value compound_assign(std::string_view op, const Value& target, Value value, Span span);

    // braces.cpp
    Rank rank_list(const Value& value, const HostType* to);
    Rank rank_braces(const Values& elements, const HostType* to);
    Value convert_braces(const Value& list, const HostType* to);
    /// Puts back the inner braces that `int a[2][2] = {1, 2, 3, 4}` leaves out.
    Values with_inner_braces(const Values& elements, const HostType* to);
    Value fill_designated(const HostType* type, const Value& list);
    Value fill_aggregate(const HostType* type, const Values& elements, Span span);

    // statements.cpp
    Flow execute(const Statement& statement);
    Flow execute_all(std::span<const Statement* const> list);
    Flow execute_recorded(const Statement& statement);
    Flow execute_block(const Statements& body, Span span);
    bool test(const Statement::Condition& condition, bool of_loop = false);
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
    Flow execute_node(const Statement::Goto& node, Span span);
    Flow execute_node(const Statement::Label& node, Span span);
    Flow execute_node(const Statement::Broken& node, Span span);
    Flow execute_node(const Statement::StaticAssert& node, Span span);
    /// One turn of a loop that began when this many statements had failed. Gives the flow that ends the loop, if any.
    std::optional<Flow> execute_turn(const Statement& body, Span header, int turn, int failures_before);
    void require_no_jump(Flow flow) const;

    // declarations.cpp
    Flow execute_node(const Statement::Variables& node, Span span);

    Flow execute_node(const Statement::Alias& node, Span span);
    Flow execute_node(const Statement::Using& node, Span span);
    Flow execute_node(const Statement::Namespace& node, Span span);
    Flow execute_node(const Statement::Registration& node, Span span);
    /// `written` is the place of the type, if another could stand there.
    Value initial_value(DeclaredType type, const Initializer& initializer, Span span, Span written = {});
    /// The value as a variable, parameter or result of this type holds it.
    Value bind(DeclaredType type, Value value);
    void declare_variable(const Declarator& declarator, const Value& value);
    Value initial_value(const Declarator& declarator);
    void define_variable(const Declarator& declarator);
    void declare_static(const Declarator& declarator, bool is_defined);

    void define_static(const Declarator& declarator);

    // enums.cpp
    Flow execute_node(const Statement::Enum& node, Span span);
    std::vector<int64_t> enumerator_values(const Statement::Enum& node);
    void declare_enumerators(const HostType* type, const Statement::Enum& node, const std::vector<int64_t>& values);

    // functions.cpp
    Flow execute_node(const Statement::Function& node, Span span);
    /// The scope in which a member is defined outside its class.
    Scope* member_scope(Scope& of_class);
    /// The overloads that a function of this name joins.
    static std::vector<Function*>& overloads_named(Scope& scope, const NamePart& name);
    /// Says whether it was a specialisation, or had been declared before.
    bool redeclare_function(const FunctionSyntax& syntax, Scope& scope, const std::vector<Function*>& overloads);
    void define_qualified(const FunctionSyntax& syntax);
    bool same_parameters(const Function& known, const FunctionSyntax& syntax, Scope& scope);

    Builder& builder_;
    std::stop_token stop_;
    const char* stack_base_;
    int64_t steps_ = 0;
    int64_t most_steps_;
    /// The step at which to look at the budget and for a cancel.
    int64_t next_look_ = 0;
    /// Before all that holds objects, so that it outlives them.
    int live_objects_ = 0;

    /// Those that await a destructor, and that nothing refers to any more.
    Abandoned abandoned_;
    /// Temporaries that a pointer may lead into, which last to the end of their statement.
    std::vector<Ref> temporaries_;
    bool has_destructors_ = false;

    TypeTable types_;
    std::deque<Scope> scopes_;
    std::deque<Class> classes_;
    std::deque<Function> functions_;
    std::deque<Closure> closures_;
    std::deque<Template> templates_;
    /// One for each instance of the template that it stands in.
    std::unordered_map<const Declarator*, std::vector<std::pair<TemplateArguments, Value>>> statics_;
    /// By their first element.
    std::unordered_map<const Object*, Ref> flat_views_;
    /// The functions whose results `static_type` is working out.
    std::vector<const Function*> typing_;
    /// `static_type` has met what cannot compile, as against what it cannot tell.
    bool is_ill_formed_ = false;
    /// What `new` has made.
    std::unordered_set<Ref> heap_;
    /// The exception that was thrown last, or that the running handler caught.
    Value exception_;
    int open_tries_ = 0;
    /// The types that stand for templates and functions in lists of arguments.
    std::vector<std::pair<const HostType*, Entity>> template_arguments_;
    std::deque<RunningUnit> units_;
    /// The one whose code is running. A template counts as part of its caller.
    int unit_ = 0;
    bool in_unnamed_namespace_ = false;
    std::deque<Syntax> library_syntax_;
    Span library_call_;
    std::vector<Registered> generators_;
    const NamePart* generator_class_ = nullptr;

    const Syntax* syntax_ = nullptr;
    /// Statements that have failed, with a message or without.
    int failures_ = 0;
    int open_contexts_ = 0;
    std::unordered_set<int32_t> failed_funcs_;
    /// After a `using namespace` that failed, any name might have been declared.
    bool lacks_namespace_ = false;

    Scope* standard_ = nullptr;
    /// That of the document's own file.
    Scope* global_ = nullptr;
    Scope* scope_ = nullptr;
    Frame top_frame_;
    Frame* frame_ = &top_frame_;
};

template <typename Work>
bool Interpreter::attempt(Span span, const Work& work) {
    const int open_contexts = open_contexts_;
    try {
        work();
        return true;
    } catch (const Fatal&) {
        throw;
    } catch (Rejection& rejection) {
        // The library's own C++ has no place, and fails as a whole.
        if (!span) {
            throw;
        }
        recover(rejection, span, open_contexts);
        return false;
    }
}

/// Gives a variable another value while it lives.
template <typename T>
class Temporarily {
public:
    Temporarily(T& variable, T value) : variable_(variable), old_(std::exchange(variable, std::move(value))) {}
    Temporarily(const Temporarily&) = delete;
    Temporarily& operator=(const Temporarily&) = delete;
    ~Temporarily() { variable_ = std::move(old_); }

private:
    T& variable_;
    T old_;
};

} // namespace lw::front
