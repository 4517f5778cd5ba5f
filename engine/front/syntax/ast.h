#pragma once

// C++ as it was written. Nothing here is resolved: what a name means is found when it is executed.

#include "engine/base/diagnostics.h"
#include "engine/front/syntax/token.h"

#include <functional>
#include <variant>

namespace lw::front {

struct TypeSyntax;
struct Expression;
struct Statement;
struct FunctionSyntax;

/// The words of a stretch of text, each once.
using WordList = std::vector<std::string_view>;

/// One of the two. A bare name is parsed as a type, though it may turn out to name a value.
struct TemplateArgumentSyntax {
    const TypeSyntax* type = nullptr;
    const Expression* value = nullptr;
    /// If `...` follows it, its words, among which are the packs to expand.
    WordList expanded;
};

/// Where a token stands in its translation unit, once all includes are in place.
struct Order {
    FileId unit;
    size_t token = 0;

    bool follows(Order other) const { return unit && unit == other.unit && token > other.token; }
};

struct NamePart {
    /// An operator is spelt as one word: `operator+=`.
    std::string_view text;
    Span span;
    bool has_arguments = false;
    std::vector<TemplateArgumentSyntax> arguments;
    /// Of the first part in `decltype(a)::b`.
    const TypeSyntax* computed = nullptr;
    Order order;
};

/// `x`, `std::vector<int>` or `::Halide::Func`.
struct Name {
    std::vector<NamePart> parts;
    bool global = false;
    Span span;

    const NamePart& last() const { return parts.back(); }
};

struct TypeSyntax {
    enum class Kind : uint8_t { Named, Auto, Decltype, Pointer, Array, Function };

    Kind kind = Kind::Named;
    Span span;
    bool is_const = false;
    bool is_reference = false;
    /// The reference is written `&&`.
    bool is_rvalue = false;
    /// A type made of keywords is named as `<cstdint>` would: `unsigned short` is `uint16_t`.
    Name name;
    /// What is pointed to, held or returned.
    const TypeSyntax* element = nullptr;
    /// The operand of `decltype`, or an array's length if it is given.
    const Expression* operand = nullptr;
    std::vector<const TypeSyntax*> parameters;
    /// If the last of those is a pack, its words.
    WordList expanded;
};

struct Expression {
    enum class Kind : uint8_t {
        Number,
        Character,
        String,
        /// `true`, `false`, `nullptr` or `this`.
        Keyword,
        Name,
        /// The first operand is called with the rest.
        Call,
        /// `operand.name` or `operand->name`.
        Member,
        Index,
        Prefix,
        Postfix,
        /// Assignments and the comma too.
        Binary,
        Conditional,
        /// `(type)operand` or `static_cast<type>(operand)`.
        Cast,
        /// `type(operands)`, where the type is made of keywords.
        Construct,
        /// `{operands}`, or `type{operands}`.
        Braces,
        Lambda,
        /// Of a type or an operand, or with the text `...`, of the pack that it names. Also `alignof`.
        Sizeof,
        /// `operand...`.
        Expansion,
        /// `(left op ... op right)`. Each side is an Expansion, which has no operand if the side is left out.
        Fold,
        /// `.text = operand`, in braces.
        Designated,
        /// `new type`, with a Braces of the arguments. The text is their bracket.
        New,
        Delete,
        Throw,
    };

    Kind kind = Kind::Name;
    Span span;
    /// The operator or keyword, or the contents of a literal.
    std::string_view text;
    NumberLiteral number;
    Name name;
    const TypeSyntax* type = nullptr;
    std::vector<const Expression*> operands;
    const FunctionSyntax* lambda = nullptr;
    /// Of an Expansion.
    WordList words;
};

struct Initializer {
    enum class Form : uint8_t { None, Equals, Parentheses, Braces };

    Form form = Form::None;
    /// With Equals or Braces, the one expression, which for Braces is the whole list.
    std::vector<const Expression*> arguments;
    Span span;
};

/// A variable, field or parameter.
struct Declarator {
    const TypeSyntax* type = nullptr;
    /// Empty for an unnamed parameter or a structured binding.
    Name name;
    std::vector<NamePart> bindings;
    Initializer initializer;
    Span span;
    /// Of a parameter pack, the words of its type.
    WordList expanded;
    /// Of a bit-field.
    const Expression* width = nullptr;
};

/// The name of the pack that takes the arguments for the `...` of a C function.
constexpr std::string_view c_arguments_name = "__va_arguments";

struct TemplateParameter {
    NamePart name;
    /// Absent if the parameter is itself a type.
    const TypeSyntax* type = nullptr;
    TemplateArgumentSyntax fallback;
    bool is_pack = false;
    /// It stands for a template, and not for a type.
    bool is_template = false;
};

struct Capture {
    NamePart name;
    bool by_reference = false;
    const Expression* value = nullptr;
};

/// A function, method, constructor or lambda.
struct FunctionSyntax {
    struct MemberInitializer {
        Name name;
        Initializer initializer;
    };

    Name name;
    /// Absent for a constructor.
    const TypeSyntax* result = nullptr;
    std::vector<Declarator> parameters;
    std::vector<TemplateParameter> template_parameters;
    std::vector<MemberInitializer> member_initializers;
    /// Absent where it is only declared.
    const Statement* body = nullptr;
    bool is_static = false;
    bool is_explicit = false;
    bool is_const = false;
    /// `= default`.
    bool is_defaulted = false;
    /// `template <>`.
    bool is_specialisation = false;
    bool is_deleted = false;
    bool is_virtual = false;
    bool is_friend = false;
    bool is_inline = false;
    /// As in `T take() &&`.
    bool needs_temporary = false;
    /// As in `template <> int Box<char>::size()`.
    bool replaces_member = false;
    // Of a lambda.
    bool is_mutable = false;
    /// `&`, `=` or empty.
    std::string_view default_capture;
    std::vector<Capture> captures;
    /// Every word in its body, each once: all that it could capture.
    WordList words;
    /// `[*this]`.
    bool copies_self = false;

    bool is_variadic() const { return !parameters.empty() && !parameters.back().expanded.empty(); }
};

/// The name of every conversion operator. Its result says what it converts to.
constexpr std::string_view conversion_name = "operator T";
/// The name of every destructor, whose result is `void`.
constexpr std::string_view destructor_name = "the destructor";

using Statements = std::vector<const Statement*>;

/// A declaration is a statement too, since a sketch mixes them as the body of a function does.
struct Statement {
    struct Handler {
        /// Without a type, `catch (...)`.
        Declarator caught;
        const Statement* body = nullptr;
    };
    struct Block {
        Statements body;
        /// Of a `try`.
        std::vector<Handler> handlers;
    };
    struct Evaluate {
        const Expression* expression = nullptr;
    };
    /// An expression, or a declaration whose variable is then tested.
    struct Condition {
        const Statement* declaration = nullptr;
        const Expression* test = nullptr;
    };
    struct If {
        const Statement* init = nullptr;
        Condition condition;
        const Statement* then = nullptr;
        const Statement* otherwise = nullptr;
    };
    /// `for`, `while` and `do`.
    struct Loop {
        const Statement* init = nullptr;
        Condition condition;
        const Expression* step = nullptr;
        const Statement* body = nullptr;
        bool tests_first = true;
        Span header;
    };
    struct RangeLoop {
        Declarator variable;
        const Expression* range = nullptr;
        const Statement* body = nullptr;
        Span header;
    };
    struct Switch {
        const Expression* value = nullptr;
        Statements body;
    };
    /// Without a value, `default`.
    struct Case {
        const Expression* value = nullptr;
    };
    struct Break {};
    struct Continue {};
    struct Return {
        const Expression* value = nullptr;
    };
    struct Goto {
        NamePart label;
    };
    struct Label {
        std::string_view name;
    };
    struct StaticAssert {
        const Expression* condition = nullptr;
        std::string_view message;
    };
    struct Variables {
        std::vector<Declarator> declarators;
        bool is_static = false;
        bool is_extern = false;
        bool is_inline = false;
    };
    struct Function {
        const FunctionSyntax* syntax = nullptr;
    };
    struct Class {
        NamePart name;
        std::vector<const TypeSyntax*> bases;
        Statements members;
        bool is_defined = false;
        bool is_union = false;
        /// Those of the bases that are virtual.
        std::vector<const TypeSyntax*> virtual_bases;
        /// Those that `...` follows, with their words.
        std::vector<std::pair<const TypeSyntax*, WordList>> expanded_bases;
        /// The whole name, as in `struct Outer::Inner {}`.
        Name qualified;
    };
    struct Enum {
        NamePart name;
        bool is_scoped = false;
        std::vector<std::pair<NamePart, const Expression*>> enumerators;
        const TypeSyntax* underlying = nullptr;
        bool is_defined = true;
    };
    /// `using name = type` or a typedef.
    struct Alias {
        NamePart name;
        const TypeSyntax* type = nullptr;
    };
    /// A template of a class, alias or variable, a specialisation of one, or a member defined outside its class
    /// template.
    struct Template {
        NamePart name;
        std::vector<TemplateParameter> parameters;
        const Statement* declaration = nullptr;
        bool is_member = false;
    };
    /// What was skipped after a syntax error.
    struct Broken {
        WordList words;
        /// Those that it may have been meant to declare.
        WordList declared;
    };
    /// `using a::b`, `using namespace a` or `namespace alias = a`.
    struct Using {
        Name target;
        /// Empty for `using namespace`.
        NamePart as;
        /// Its words, if `...` follows it.
        WordList expanded;
    };
    /// Without a path its contents belong to the enclosing scope.
    struct Namespace {
        std::vector<NamePart> path;
        Statements body;
        /// As against `extern "C"`.
        bool is_unnamed = false;
    };
    /// `HALIDE_REGISTER_GENERATOR`.
    struct Registration {
        const TypeSyntax* type = nullptr;
        NamePart name;
        Name stub;
    };
    /// Declarations come last, from StaticAssert on.
    using Node = std::variant<Block, Evaluate, If, Loop, RangeLoop, Switch, Case, Break, Continue, Return, Goto, Label,
                              StaticAssert, Variables, Function, Class, Enum, Alias, Template, Using, Namespace,
                              Registration, Broken>;

    Span span;
    Node node;
    /// Set by the interpreter.
    mutable bool was_run = false;

    template <typename Kind>
    const Kind* as() const {
        return std::get_if<Kind>(&node);
    }
    bool is_declaration() const { return node.index() >= Node(StaticAssert{}).index(); }
};

/// A translation unit: one source file with all that it includes.
struct Unit {
    Statements top;
    /// Whether it registers a generator or defines `main`. If not, it is a sketch.
    bool is_program = false;
    /// Unlike <cmath>, that header gives a plain `sqrt` and its kin their overloads for `float`.
    bool includes_math_h = false;
    FileId file;
    /// Those that register the generators whose stubs it includes.
    std::vector<const Unit*> needs;
};

/// A parsed document, which owns its nodes. As a Unit it is the document's own file.
struct Syntax : Unit {
    std::deque<Unit> further;
    /// Adds the source that lies beside a header, if that holds the word and has not been read yet. It may be called
    /// only while the document is being read.
    std::function<const Unit*(FileId header, std::string_view word)> read_beside;
    std::vector<Diagnostic> errors;
    /// Whether running it can find further errors that do not merely follow from those.
    bool can_run = true;

    std::deque<TypeSyntax> types;
    std::deque<Expression> expressions;
    std::deque<Statement> statements;
    std::deque<FunctionSyntax> functions;
    std::deque<std::string> spellings;
};

/// Says whether the library has a type of this name, which C++ cannot be parsed without knowing.
using IsLibraryType = bool (*)(std::string_view name);

/// Reading stops when it has found this many.
constexpr size_t most_errors = 20;

/// If there are more `{` than `}`, the error for the one that the indentation shows to be left open.
std::optional<Diagnostic> unclosed_brace(const std::vector<Token>& tokens, const Sources& sources);

/// `tokens` end in an End. After a syntax error it goes on with the next statement or member.
void parse(const std::vector<Token>& tokens, IsLibraryType is_library_type, Syntax& syntax, Unit& unit);

} // namespace lw::front
