#include "engine/front/syntax/parser.h"

#include <algorithm>

namespace lw::front {
namespace {

constexpr int deepest_nesting = 400;
/// Keeps the cost of telling `a < b` from `a<b>` linear in the length of the text.
constexpr size_t longest_template_arguments = 200;

constexpr std::pair<std::string_view, std::string_view> spelt_out_operators[] = {
    {"and", "&&"},    {"or", "||"},    {"not", "!"},   {"xor", "^"},
    {"not_eq", "!="}, {"bitand", "&"}, {"bitor", "|"}, {"compl", "~"}};

using Words = std::unordered_set<std::string_view>;

const Words& type_keywords() {
    static const Words words{"void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double"};
    return words;
}

const Words& other_keywords() {
    static const Words words{"alignas",
                             "alignof",
                             "asm",
                             "auto",
                             "break",
                             "case",
                             "catch",
                             "class",
                             "const",
                             "const_cast",
                             "constexpr",
                             "continue",
                             "decltype",
                             "default",
                             "delete",
                             "do",
                             "else",
                             "dynamic_cast",
                             "enum",
                             "explicit",
                             "extern",
                             "false",
                             "for",
                             "friend",
                             "goto",
                             "if",
                             "inline",
                             "mutable",
                             "namespace",
                             "new",
                             "noexcept",
                             "nullptr",
                             "operator",
                             "private",
                             "protected",
                             "public",
                             "return",
                             "sizeof",
                             "static",
                             "static_assert",
                             "static_cast",
                             "struct",
                             "switch",
                             "template",
                             "this",
                             "throw",
                             "true",
                             "try",
                             "typedef",
                             "typeid",
                             "typename",
                             "union",
                             "using",
                             "virtual",
                             "volatile",
                             "while",
                             "concept",
                             "requires",
                             "reinterpret_cast"};
    return words;
}

bool introduces_type(const Token& token) {
    return token.is("const") || token.is("typename") || token.is("struct") || token.is("volatile") ||
           token.is("union") || token.is("enum") || token.is("class");
}

bool opens(const Token& token) {
    return token.is("(") || token.is("[") || token.is("{");
}

bool closes(const Token& token) {
    return token.is(")") || token.is("]") || token.is("}");
}

} // namespace

void parse(const std::vector<Token>& tokens, IsLibraryType is_library_type, Syntax& syntax, Unit& unit) {
    Parser(tokens, is_library_type, syntax, unit).parse_document();
}

Parser::Parser(const std::vector<Token>& tokens, IsLibraryType is_library_type, Syntax& syntax, Unit& unit)
    : is_library_type_(is_library_type), syntax_(syntax), unit_(unit) {
    tokens_.reserve(tokens.size() + 16);
    for (const Token& token : tokens) {
        tokens_.push_back(token);
        for (const auto& [word, punctuation] : spelt_out_operators) {
            if (token.is(word)) {
                tokens_.back().kind = Token::Kind::Punctuation;
                tokens_.back().text = punctuation;
            }
        }
        if (token.is(">>")) {
            const bool own_span = token.span.end - token.span.begin == 2;
            tokens_.back().text = ">";
            tokens_.back().span.end -= own_span ? 1 : 0;
            tokens_.push_back({.kind = token.kind, .text = ">", .span = token.span});
            tokens_.back().span.begin += own_span ? 1 : 0;
        }
    }
    // A method may use a type that its class declares further down.
    for (size_t at = 0; at + 2 < tokens_.size(); at++) {
        const Token& word = tokens_[at];
        const bool introduces = word.is("struct") || word.is("class") || word.is("enum") || word.is("union");
        if ((introduces || (word.is("using") && tokens_[at + 2].is("="))) && is_identifier(tokens_[at + 1])) {
            type_names_.insert(tokens_[at + 1].text);
        }
    }
    const auto count = [&](std::string_view brace) { return std::ranges::count(tokens_, brace, &Token::text); };
    braces_balance_ = count("{") == count("}");
}

void Parser::parse_document() {
    try {
        while (peek().kind != Token::Kind::End) {
            parse_recovering(unit_.top);
        }
    } catch (const Rejection& rejection) {
        record(rejection);
        syntax_.can_run = false;
    }
}

WordList Parser::words_since(size_t begin) const {
    WordList words;
    for (size_t at = begin; at < at_; at++) {
        if (token(at).kind == Token::Kind::Word && (at == 0 || !token(at - 1).is("."))) {
            words.push_back(token(at).text);
        }
    }
    std::ranges::sort(words);
    words.erase(std::unique(words.begin(), words.end()), words.end());
    return words;
}

Parser::Nested::Nested(Parser& parser) : parser_(parser) {
    if (++parser.depth_ > deepest_nesting) {
        throw Rejection(parser.peek().span, "the code is nested too deeply here");
    }
}

const Token& Parser::take() {
    return token(at_++);
}

bool Parser::accept(std::string_view spelling) {
    const bool found = peek().is(spelling);
    at_ += found ? 1 : 0;
    return found;
}

Rejection Parser::expected(std::string_view what) const {
    if (peek().kind == Token::Kind::End) {
        return {peek().span, "expected {}, but the file ends", what};
    }
    if (peek().is("...")) {
        return unsupported(peek().span, "'...' in this place");
    }
    return {peek().span, "expected {} before '{}'", what, peek().text};
}

/// What is missing is blamed on the end of the token before, which is often on an earlier line than the next.
void Parser::expect(std::string_view spelling, std::string_view where) {
    if (accept(spelling)) {
        return;
    }
    if (peek().is("...")) {
        throw expected(spelling);
    }
    const Span last = token(at_ - 1).span;
    const Span gap{last.file, last.end, last.end};
    throw Rejection(gap, "expected '{}'{}{}", spelling, where.empty() ? "" : " ", where)
        .fix(gap, std::string(spelling));
}

void Parser::close(const Token& open) {
    const std::string_view partner = open.is("(") ? ")" : open.is("[") ? "]" : open.is("{") ? "}" : ">";
    try {
        expect(partner);
    } catch (Rejection& rejection) {
        if (!open.is("<") && rejection.diagnostic.repair && is_closed_later()) {
            rejection.diagnostic.message += fmt::format(", ',' or an operator before '{}'", peek().text);
            rejection.diagnostic.repair.reset();
            throw;
        }
        throw std::move(rejection).note(open.span, fmt::format("to close this '{}'", open.text));
    }
}

NamePart Parser::expect_identifier(std::string_view what) {
    if (!is_identifier(peek())) {
        throw expected(what);
    }
    const Token& word = take();
    return {.text = word.text, .span = word.span, .order = {unit_.file, at_}};
}

bool Parser::is_identifier(const Token& token) {
    return token.kind == Token::Kind::Word &&
           (token.text.size() == 1 || (!is_type_keyword(token) && !other_keywords().contains(token.text)));
}

bool Parser::is_type_keyword(const Token& token) {
    return token.kind == Token::Kind::Word && token.text.size() > 2 && type_keywords().contains(token.text);
}

bool Parser::is_type_name(std::string_view name) const {
    return type_names_.contains(name) || is_library_type_(name);
}

size_t Parser::skip_brackets(size_t at) const {
    for (int depth = 0; token(at).kind != Token::Kind::End;) {
        depth += opens(token(at)) ? 1 : closes(token(at)) ? -1 : 0;
        at++;
        if (depth <= 0) {
            return at;
        }
    }
    return 0;
}

size_t Parser::skip_template_arguments(size_t at, bool* has_comma) const {
    int depth = 0;
    int brackets = 0;
    // As in `std::enable_if_t<a && b>`. Elsewhere such operators show that `<` compares.
    const std::string_view owner = token(at - 1).text;
    const bool may_hold_logic = (at >= 3 && token(at - 3).is("std")) || owner.starts_with("enable_if") ||
                                owner.starts_with("conditional") || template_names_.contains(owner);
    for (const size_t limit = at + longest_template_arguments; at < limit; at++) {
        const Token& t = token(at);
        brackets += opens(t) ? 1 : closes(t) ? -1 : 0;
        if (brackets < 0 || t.is(";") || (t.is("{") && !(may_hold_logic && token(at + 1).is("}"))) ||
            t.kind == Token::Kind::End) {
            return 0;
        }
        if (brackets > 0 || t.kind != Token::Kind::Punctuation) {
            continue;
        }
        const bool is_reference = (t.is("&") || t.is("&&")) && token(at + 1).kind == Token::Kind::Punctuation &&
                                  !token(at + 1).is("(") && !token(at + 1).is("!");
        if (!is_reference && !may_hold_logic && (t.text.find_first_of("&|^?=") != std::string_view::npos)) {
            return 0;
        }
        if (t.is(",") && has_comma) {
            *has_comma = true;
        }
        depth += t.is("<") ? 1 : t.is(">") ? -1 : 0;
        if (depth == 0) {
            return at + 1;
        }
    }
    return 0;
}

size_t Parser::skip_type(size_t at, bool* known) const {
    const size_t start = at;
    while (introduces_type(token(at))) {
        at++;
    }
    bool certain = at != start || !is_identifier(token(at + (token(at).is("::") ? 1 : 0)));
    if (token(at).is("auto")) {
        at++;
    } else if (token(at).is("decltype")) {
        at = skip_brackets(at + 1);
        for (; at != 0 && token(at).is("::") && !token(at).follows_space && is_identifier(token(at + 1)); at += 2) {
            certain = token(start).is("typename") || token(at + 1).text.ends_with("type");
        }
    } else if (is_type_keyword(token(at))) {
        while (is_type_keyword(token(at)) || token(at).is("const")) {
            at++;
        }
    } else {
        std::string_view last;
        do {
            at += token(at).is("::") ? 1 : 0;
            at += token(at).is("template") ? 1 : 0;
            if (!is_identifier(token(at))) {
                return 0;
            }
            last = token(at++).text;
            if (token(at).is("<")) {
                at = skip_template_arguments(at);
            }
        } while (at != 0 && token(at).is("::") && !token(at + 1).is("*"));
        const bool is_variable = last.ends_with("_v") || variable_templates_.contains(last);
        certain = certain || (known && !is_variable && (token(at - 1).is(">") || is_type_name(last)));
    }
    if (known) {
        *known = certain;
    }
    return at != 0 && token(at).is("const") ? at + 1 : at;
}

size_t Parser::skip_pointers(size_t at) const {
    while (token(at).is("*") || token(at).is("&") || token(at).is("&&") || token(at).is("const")) {
        at++;
    }
    return at;
}

size_t Parser::skip_member_pointer(size_t at) const {
    const size_t end = is_identifier(token(at)) ? skip_type(at) : 0;
    return end != 0 && token(end).is("::") && token(end + 1).is("*") ? end + 2 : 0;
}

void Parser::skip_attributes() {
    while ((peek().is("[") && peek(1).is("[")) ||
           ((peek().is("__attribute__") || peek().is("alignas")) && peek(1).is("("))) {
        const size_t end = skip_brackets(at_ + (peek().is("[") ? 0 : 1));
        if (end == 0) {
            throw Rejection(peek().span, "this attribute is never closed");
        }
        at_ = end;
    }
}

bool Parser::starts_declaration() const {
    bool known = false;
    const size_t end = skip_type(at_, &known);
    if (end == 0) {
        return false;
    }
    // Two names in a row are a declaration, unless the first ends a line and is no type: then it was left unfinished.
    const Token& next = token(end);
    if (is_identifier(next) || next.is("operator")) {
        return known || !next.starts_line;
    }
    if (next.is("(") && skip_member_pointer(end + 1) != 0) {
        return true;
    }
    if (next.is("(")) {
        const size_t after = token(end + 3).is("[") ? skip_brackets(end + 3) : end + 3;
        return known && (token(end + 1).is("*") || token(end + 1).is("&")) && is_identifier(token(end + 2)) &&
               token(after).is(")") && (token(after + 1).is("(") || token(after + 1).is("["));
    }
    if (next.is("*") || next.is("&") || next.is("&&")) {
        return known;
    }
    // A type that ends in a keyword starts a structured binding, or a declaration whose name is still missing.
    return token(end - 1).kind == Token::Kind::Word && !is_identifier(token(end - 1)) && !next.is("{");
}

/// Tells `Expr f(Func g)` from `Expr f(g)`.
bool Parser::starts_parameters(size_t open) const {
    if (token(open + 1).is(")") || token(open + 1).is("...") || (token(open + 1).is("[") && token(open + 2).is("["))) {
        return true;
    }
    bool known = false;
    const size_t end = skip_type(open + 1, &known);
    if (end != 0 && (is_identifier(token(end)) || token(end).is("..."))) {
        return true;
    }
    // `int (*f)(int)` or `int (&a)[3]`, as against the value `int(*p)`.
    const Token& after_group = token(token(end).is("(") ? skip_brackets(end) : end);
    const bool declares_indirectly =
        (token(end + 1).is("*") || token(end + 1).is("&") || skip_member_pointer(end + 1) != 0) &&
        (after_group.is("(") || after_group.is("["));
    if (end != 0 && known && !token(end).is("{") && (!token(end).is("(") || declares_indirectly)) {
        return true;
    }
    const Token& after = token(skip_brackets(open));
    return after.is("{") || after.is("const");
}

bool Parser::starts_cast() const {
    bool known = false;
    const size_t end = peek().is("(") ? skip_type(at_ + 1, &known) : 0;
    size_t at = skip_pointers(end);
    // As in `(int (*)(int))` or `(float (*)[3])`.
    if (token(at).is("(") && token(at + 1).is("*") && token(at + 2).is(")")) {
        at = skip_brackets(at + 3);
    }
    while (at != 0 && token(at).is("[")) {
        at = skip_brackets(at);
    }
    return end != 0 && known && at != 0 && token(at).is(")");
}

/// The name so far is followed by `<`, in an expression.
bool Parser::starts_template_arguments(const Name& name) const {
    bool has_comma = false;
    const size_t end = skip_template_arguments(at_, &has_comma);
    if (end == 0) {
        return false;
    }
    const std::string_view last = name.last().text;
    if (template_names_.contains(last) || is_type_name(last) ||
        (name.parts.size() > 1 && name.parts[0].text == "std")) {
        return true;
    }
    bool starts_with_type = false;
    const Token& first_end = token(skip_type(at_ + 1, &starts_with_type));
    starts_with_type = starts_with_type && (first_end.is(",") || first_end.is(">") || first_end.is("..."));
    // A method may call a template that its class declares further down.
    for (size_t at = end; has_comma && token(end).is("(") && !token(at).text.empty(); at++) {
        size_t next = token(at).is("template") && token(at + 1).is("<") ? skip_template_arguments(at + 1) : 0;
        while (next != 0 && !token(next).text.empty() && !token(next).is("(") && !token(next).is("{")) {
            next++;
        }
        if (next != 0 && token(next - 1).text == last) {
            return true;
        }
    }
    // `select(x < low, a, x > (high - 1), b, c)` has the shape of a template's name, so commas need more evidence.
    return starts_with_type || (!has_comma && (token(end).is("(") || token(end).is("::")));
}

} // namespace lw::front
