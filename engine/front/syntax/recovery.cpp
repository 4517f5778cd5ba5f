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

} // namespace

std::optional<Diagnostic> unclosed_brace(const std::vector<Token>& tokens, const Sources& sources) {
    if (std::ranges::count(tokens, "{", &Token::text) <= std::ranges::count(tokens, "}", &Token::text)) {
        return std::nullopt;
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
    if (syntax_.errors.empty() || syntax_.errors.back().span != rejection.diagnostic.span) {
        syntax_.errors.push_back(rejection.diagnostic);
    }
}

void Parser::end_statement(std::string_view where) {
    try {
        expect(";", where);
    } catch (const Rejection& rejection) {
        const bool another_starts = (peek().starts_line && peek().kind == Token::Kind::Word) || peek().is("}");
        if (!another_starts || !braces_balance_ || syntax_.errors.size() + 1 >= most_errors) {
            throw;
        }
        record(rejection);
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
