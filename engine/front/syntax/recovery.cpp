// Going on after a syntax error.

#include "engine/front/syntax/parser.h"

#include <algorithm>

namespace lw::front {
namespace {

/// What stands before a token in its line.
std::string_view line_before(const Token& token, const Sources& sources) {
    const std::string_view text = std::string_view(sources[token.span.file].text()).substr(0, token.span.begin);
    return text.substr(text.rfind('\n') + 1);
}

/// The first `}` that is indented further than the line of the `{` that it would close.
std::optional<Diagnostic> unopened_brace(const std::vector<Token>& tokens, const Sources& sources) {
    std::vector<size_t> open;
    size_t indent = 0;
    for (size_t at = 0; at + 1 < tokens.size(); at++) {
        const Token& token = tokens[at];
        const size_t previous = indent;
        indent = token.starts_line && token.span ? line_before(token, sources).size() : indent;
        if (token.is("{")) {
            open.push_back(indent);
        } else if (token.is("}") && !open.empty()) {
            if (token.starts_line && indent > open.back()) {
                Rejection rejection(token.span, "by the indentation, this '}}' has no '{{' before it");
                const bool is_doubled = indent == previous && tokens[at - 1].is("}");
                return is_doubled ? std::move(rejection).fix(token.span, "").diagnostic : rejection.diagnostic;
            }
            open.pop_back();
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Diagnostic> unclosed_brace(const std::vector<Token>& tokens, const Sources& sources) {
    const auto excess = std::ranges::count(tokens, "{", &Token::text) - std::ranges::count(tokens, "}", &Token::text);
    if (excess <= 0) {
        return excess < 0 ? unopened_brace(tokens, sources) : std::nullopt;
    }
    struct Open {
        Span span;
        /// Of its line.
        std::string_view indent;
        /// A namespace's contents often are not, and then they tell nothing.
        std::optional<bool> is_indented;
    };
    std::vector<Open> open;
    std::string_view indent;
    for (size_t at = 0; at + 1 < tokens.size(); at++) {
        const Token& token = tokens[at];
        const std::string_view before = token.starts_line && token.span ? line_before(token, sources) : "?";
        const bool is_label = token.is("case") || tokens[at + 1].is(":");
        if (before.find_first_not_of(" \t") == std::string_view::npos && !is_label) {
            indent = before;
            const bool is_inside = open.empty() || indent.size() + (token.is("}") ? 1 : 0) > open.back().indent.size();
            if (!is_inside && open.back().is_indented.value_or(false)) {
                const Span gap{token.span.file, token.span.begin - static_cast<uint32_t>(indent.size()),
                               token.span.begin};
                return Rejection(open.back().span, "this '{{' is never closed")
                    .note(token.span, "by the indentation, its block ends before this")
                    .fix(gap, fmt::format("{}}}\n{}", open.back().indent, indent))
                    .diagnostic;
            }
            if (!open.empty() && !open.back().is_indented) {
                open.back().is_indented = is_inside;
            }
        }
        if (token.is("{")) {
            open.push_back({token.span, indent});
        } else if (token.is("}") && !open.empty()) {
            open.pop_back();
        }
    }
    return std::nullopt;
}

void Parser::record(const Rejection& rejection) {
    // Each unit that includes a header meets its errors.
    if (std::ranges::count(syntax_.errors, rejection.diagnostic.span, &Diagnostic::span) == 0) {
        syntax_.errors.push_back(rejection.diagnostic);
    }
}

void Parser::forgive(const Rejection& rejection) {
    if (!braces_balance_ || syntax_.errors.size() + 1 >= most_errors) {
        throw Rejection(rejection);
    }
    record(rejection);
}

void Parser::end_statement(std::string_view where) {
    if ((peek().is(")") || peek().is("]")) && peek(1).is(";")) {
        throw Rejection(peek().span, "this '{}' closes nothing", peek().text).fix(peek().span, "");
    }
    try {
        expect(";", where);
    } catch (Rejection& rejection) {
        if ((peek().starts_line && peek().kind == Token::Kind::Word) || peek().is("}")) {
            forgive(rejection);
            return;
        }
        // In the middle of a line, something else is as likely to be missing.
        if (!peek().starts_line && peek().kind != Token::Kind::End &&
            (peek().kind != Token::Kind::Word || !token(at_ - 1).is(")"))) {
            rejection.diagnostic.repair.reset();
        }
        throw;
    }
}

std::string Parser::rebracketed(size_t open, char first, char last) const {
    std::string text(1, first);
    for (size_t at = open + 1; at + 1 < at_; at++) {
        const Span before = token(at - 1).span;
        // The tokens of a macro share its place, and its name is lost.
        if (before == token(at).span || token(at).span.end - token(at).span.begin != token(at).text.size()) {
            return "";
        }
        text.append(before.end < token(at).span.begin ? " " : "").append(token(at).text);
    }
    return text + last;
}

bool Parser::is_closed_later() const {
    int depth = 0;
    for (size_t at = at_; depth >= 0; at++) {
        const Token& here = token(at);
        if (here.kind == Token::Kind::End || here.is(";") || here.is("{")) {
            return false;
        }
        depth += here.is("(") || here.is("[") ? 1 : here.is(")") || here.is("]") || here.is("}") ? -1 : 0;
    }
    return true;
}

void Parser::reject_false_start() {
    const Token& first = peek();
    if (first.is(".") && at_ > 0 && token(at_ - 1).is(";")) {
        const Span end = token(at_ - 1).span;
        throw Rejection(end, "this ';' ends a chain of calls that goes on after it").fix(end, "");
    }
    if (!is_identifier(first) || !peek(1).is("(")) {
        return;
    }
    if (!class_name_.empty() && !first.is(class_name_) && token(skip_brackets(at_ + 1)).is("{")) {
        throw Rejection(first.span, "the method '{}' needs a type for its result, or 'void'", first.text)
            .fix(first.span, fmt::format("void {}", first.text));
    }
    const std::string registration = "HALIDE_REGISTER_GENERATOR";
    if (first.text.size() > 2 * registration.size() / 3 && !first.is(registration) && !first.text.ends_with("ALIAS") &&
        nearest_name(first.text, {registration})) {
        syntax_.can_run = false;
        throw Rejection(first.span, "'{}' is not declared", first.text).suggest(first.text, {registration});
    }
}

/// The position after the statement that began at `start` and went wrong at the cursor.
size_t Parser::end_of_broken(size_t start) const {
    int semicolons_in_header = token(start).is("for") ? 2 : 0;
    int depth = 0;
    int parentheses = 0;
    size_t at = start;
    for (; token(at).kind != Token::Kind::End; at++) {
        const Token& here = token(at);
        const Token& next = token(at + 1);
        depth += here.is("{") ? 1 : here.is("}") ? -1 : 0;
        if (depth < 0) {
            break;
        }
        parentheses += here.is("(") || here.is("[") ? 1 : here.is(")") || here.is("]") ? -1 : 0;
        semicolons_in_header = here.is(":") ? 0 : semicolons_in_header;
        if (depth > 0 || (here.is(";") && semicolons_in_header-- > 0) || at < at_) {
            continue;
        }
        const bool goes_on = next.is("else") || next.is("catch") || (next.is("while") && token(start).is("do"));
        const bool closes_body = here.is("}") && next.kind == Token::Kind::Word && next.starts_line;
        if (((here.is(";") && (parentheses <= 0 || next.starts_line)) || closes_body) && !goes_on) {
            return at + 1;
        }
    }
    return std::max(at, start + 1);
}

Statement::Broken Parser::describe_broken(size_t start) const {
    Statement::Broken broken{words_since(start)};
    int depth = 0;
    for (size_t at = start + 1; at < at_; at++) {
        const Token& before = token(at - 1);
        depth += before.is("{") ? 1 : before.is("}") ? -1 : 0;
        const Token& earlier = token(at > start + 1 ? at - 2 : at - 1);
        const bool follows_type =
            is_identifier(before) || is_type_keyword(before) || before.is("auto") || before.is("struct") ||
            before.is("class") || before.is(">") ||
            ((before.is("&") || before.is("*")) &&
             (earlier.is("auto") || earlier.is(">") || is_type_keyword(earlier) || is_type_name(earlier.text)));
        if (depth == 0 && is_identifier(token(at)) && follows_type && !token(at + 1).is("::")) {
            broken.declared.push_back(token(at).text);
        }
    }
    return broken;
}

void Parser::parse_recovering(Statements& list, bool in_switch) {
    const size_t start = at_;
    const std::string_view class_name = class_name_;
    const bool in_template_arguments = in_template_arguments_;
    try {
        if (in_switch && (peek().is("case") || peek().is("default"))) {
            list.push_back(parse_case());
        } else {
            parse_statement_into(list);
        }
    } catch (const Rejection& rejection) {
        if (!braces_balance_ || syntax_.errors.size() + 1 >= most_errors) {
            throw;
        }
        record(rejection);
        class_name_ = class_name;
        in_template_arguments_ = in_template_arguments;
        at_ = end_of_broken(start);
        Statement::Broken broken = describe_broken(start);
        // What these declare cannot be told from their words, and its absence would show far from here.
        for (const std::string_view word :
             {"operator", "using", "namespace", "enum", "typedef", "case", "main", "HALIDE_REGISTER_GENERATOR"}) {
            syntax_.can_run = syntax_.can_run && !std::ranges::binary_search(broken.words, word);
        }
        list.push_back(add(token(start).span, std::move(broken)));
    }
}

} // namespace lw::front
