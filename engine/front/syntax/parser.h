#pragma once

#include "engine/front/syntax/ast.h"
#include "engine/pipeline/algorithm/rejection.h"

#include <unordered_set>

namespace lw::front {

/// Recursive descent. Where C++ is ambiguous it scans ahead, and it never backtracks.
class Parser {
public:
    Parser(const std::vector<Token>& tokens, IsLibraryType is_library_type, Syntax& syntax, Unit& unit);
    void parse_document();

private:
    /// Counts a level of nesting while it lives.
    class Nested {
    public:
        explicit Nested(Parser& parser);
        Nested(const Nested&) = delete;
        Nested& operator=(const Nested&) = delete;
        ~Nested() { parser_.depth_--; }

    private:
        Parser& parser_;
    };

    struct Specifiers {
        bool is_static = false;
        bool is_constexpr = false;
        bool is_explicit = false;
        bool is_extern = false;
        bool is_inline = false;
        bool is_virtual = false;
        bool is_friend = false;
        /// One for each `template <...>`, outermost first.
        std::vector<std::vector<TemplateParameter>> templates;
    };

    // parser.cpp: the cursor, and looking ahead. A `skip_` gives the position after the thing, or 0 if it is not there.
    const Token& token(size_t at) const { return tokens_[std::min(at, tokens_.size() - 1)]; }
    const Token& peek(size_t ahead = 0) const { return token(at_ + ahead); }
    const Token& take();
    bool accept(std::string_view spelling);
    void expect(std::string_view spelling, std::string_view where = {});
    /// Takes the bracket that closes `open`.
    void close(const Token& open);
    NamePart expect_identifier(std::string_view what);
    Rejection expected(std::string_view what) const;
    /// From `first` to the last token taken.
    Span since(Span first) const { return join(first, token(at_ - 1).span); }
    static bool is_identifier(const Token& token);
    static bool is_type_keyword(const Token& token);
    bool is_type_name(std::string_view name) const;
    size_t skip_brackets(size_t at) const;
    size_t skip_template_arguments(size_t at, bool* has_comma = nullptr) const;
    /// `known` tells whether it is certainly a type, and not only a name that might be one.
    size_t skip_type(size_t at, bool* known = nullptr) const;
    size_t skip_pointers(size_t at) const;
    /// The `Class::*` of a pointer to a member.
    size_t skip_member_pointer(size_t at) const;
    void skip_attributes();
    bool starts_declaration() const;
    bool starts_parameters(size_t open) const;
    bool starts_cast() const;
    bool starts_template_arguments(const Name& name) const;

    /// Of the tokens from `begin` to the last one taken, members aside.
    WordList words_since(size_t begin) const;

    // recovery.cpp
    /// As `parse_statement_into`, but a syntax error is recorded, and leaves a Broken.
    void parse_recovering(Statements& list, bool in_switch = false);
    void record(const Rejection& rejection);
    /// Takes the semicolon, or records its absence where it clearly belongs.
    void end_statement(std::string_view where);
    /// Records an error whose cause is so clear that parsing goes on as if it were mended.
    void forgive(const Rejection& rejection);
    /// The brackets from `open` to the last token taken, with these in their place.
    std::string rebracketed(size_t open, char first, char last) const;
    /// Whether the bracket that is open at the cursor is closed further on in its statement.
    bool is_closed_later() const;
    /// Throws for the slips that show at the start of a statement.
    void reject_false_start();
    size_t end_of_broken(size_t start) const;
    Statement::Broken describe_broken(size_t start) const;

    // parse_types.cpp
    TypeSyntax* add(TypeSyntax type) { return &syntax_.types.emplace_back(std::move(type)); }
    Name parse_name(bool is_type);
    NamePart parse_operator_name();
    TemplateArgumentSyntax parse_template_argument();
    std::string_view parse_type_keywords();
    TypeSyntax* parse_base_type();
    /// With the names that follow it after `::`.
    TypeSyntax parse_decltype();
    /// Of a name that has no place in the text, such as `void`.
    const TypeSyntax* built_in_type(std::string_view name, Span span);
    const TypeSyntax* parse_pointers(const TypeSyntax* type);
    const TypeSyntax* parse_array_lengths(const TypeSyntax* element);
    const TypeSyntax* parse_function_type(const TypeSyntax* result);
    const TypeSyntax* parse_type();
    Declarator parse_declarator(const TypeSyntax* base, bool needs_name);
    std::vector<Declarator> parse_parameters();

    // parse_expressions.cpp
    const Expression* add(Expression e) { return &syntax_.expressions.emplace_back(std::move(e)); }
    const Expression* parse_expression();
    const Expression* parse_assignment();
    const Expression* parse_binary(int loosest);
    const Expression* parse_prefix();
    /// An operand, or operands joined by `.*` and `->*`.
    const Expression* parse_member_access();
    const Expression* parse_postfix(const Expression* e);
    const Expression* parse_primary();
    const Expression* parse_word();
    const Expression* parse_literal();
    std::string_view literal_operator_name(std::string_view suffix);
    /// A literal with a suffix of the user's own is a call.
    const Expression* call_of_literal_operator(std::string_view suffix, std::vector<const Expression*> arguments,
                                               Span span);
    const Expression* parse_parenthesised();
    const Expression* parse_new();
    /// One element of a list, which may be designated or expanded.
    const Expression* parse_element();
    /// `pattern` began at `begin`, and may be absent.
    const Expression* expansion_of(const Expression* pattern, size_t begin);
    /// The binary operator that stands here. A `>>` takes two tokens.
    Token peek_operator() const;
    const Expression* parse_braces(const TypeSyntax* type);
    const Expression* parse_lambda();
    void parse_captures(FunctionSyntax& lambda);
    /// From an opening bracket to its partner.
    std::vector<const Expression*> parse_list();

    // parse_statements.cpp
    const Statement* add(Span first, Statement::Node node);
    void parse_statement_into(Statements& list);
    Statements parse_statements();
    const Statement* parse_block();
    /// The body of an `if` or a loop.
    const Statement* parse_branch();
    const Statement* parse_control();
    const Statement* parse_simple();
    Statement::Condition parse_condition();
    const Statement* parse_if();
    const Statement* parse_for();
    const Statement* parse_while();
    const Statement* parse_do();
    const Statement* parse_switch();
    const Statement* parse_case();
    const Statement* parse_try();
    const Statement* parse_jump();

    // parse_declarations.cpp
    /// Says whether one stood here.
    bool parse_declaration_into(Statements& list);
    Specifiers parse_specifiers();
    std::vector<TemplateParameter> parse_template_parameters();
    const Statement* parse_typed(Span first, Specifiers specifiers);
    const Statement* parse_variables(Span first, const Specifiers& specifiers, const TypeSyntax* base, Declarator head);
    /// For a variable whose initialiser, in parentheses from `open` on, has just been taken.
    void check_parenthesised(const Declarator& variable, size_t open);
    Initializer parse_initializer();
    const Statement* parse_function(Span first, Specifiers specifiers, const TypeSyntax* result, Name name);
    void parse_function_qualifiers(FunctionSyntax& function);
    /// Passes over an explicit instantiation or a deduction guide, which add nothing here. Says whether it did.
    bool skip_instantiation();
    /// Wraps a declaration in the outermost of its templates, if it has one left.
    const Statement* templated(Specifiers& specifiers, const NamePart& name, const Statement* declaration,
                               bool is_member);
    const Statement* parse_using(Specifiers specifiers);
    void parse_typedef_into(Statements& list, Span first, const TypeSyntax* base);
    const Statement* parse_namespace();
    const Statement* parse_static_assert();
    const Statement* parse_registration();

    // parse_classes.cpp
    bool starts_class() const;
    bool starts_constructor() const;
    /// A class or enum, and the variables or the typedef's name after it.
    void parse_type_definition_into(Statements& list, Span first, const Specifiers& specifiers);
    /// The position of the `~` or `operator` of a destructor or conversion operator that is declared here, or 0.
    size_t special_member_at() const;
    const Statement* parse_special_member(Span first, Specifiers specifiers);
    Statement::Class parse_class();
    Statement::Enum parse_enum();

    /// With each `>>` as two tokens, since it may close two lists of template arguments.
    std::vector<Token> tokens_;
    IsLibraryType is_library_type_;
    Syntax& syntax_;
    Unit& unit_;
    size_t at_ = 0;
    int depth_ = 0;
    /// There `>` ends an expression.
    bool in_template_arguments_ = false;
    /// The class whose members are being read, if any.
    std::string_view class_name_;
    /// The function whose body was begun last.
    std::string_view function_name_;
    std::unordered_set<std::string_view> type_names_;
    std::unordered_set<std::string_view> template_names_;
    std::unordered_set<std::string_view> variable_templates_;
    /// Without that, where a statement ends is anyone's guess.
    bool braces_balance_ = true;
};

} // namespace lw::front
