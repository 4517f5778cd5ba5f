#include "engine/front/syntax/macros.h"

#include "engine/pipeline/algorithm/rejection.h"

#include <algorithm>

namespace lw::front {
namespace {

constexpr int deepest_macro = 200;
/// Counted in the bytes of tokens, since pasting can double their length at each level.
constexpr size_t most_macro_work = 2'000'000;

/// The position of the partner of the one at `open`, or else the end.
size_t closing_parenthesis(const std::vector<Token>& tokens, size_t open) {
    int depth = 0;
    for (size_t at = open; at < tokens.size(); at++) {
        depth += tokens[at].is("(") ? 1 : tokens[at].is(")") ? -1 : 0;
        if (depth <= 0) {
            return at;
        }
    }
    return tokens.size();
}

} // namespace

void Macros::define(std::span<const Token> line) {
    Macro macro;
    size_t at = 1;
    macro.takes_arguments = line.size() > 1 && line[1].is("(") && !line[1].follows_space;
    if (macro.takes_arguments) {
        for (at = 2; at < line.size() && !line[at].is(")"); at++) {
            if (line[at].is("...")) {
                macro.variadic = true;
                macro.parameters.emplace_back("__VA_ARGS__");
            } else if (line[at].kind == Token::Kind::Word) {
                macro.parameters.push_back(line[at].text);
            } else if (!line[at].is(",")) {
                break;
            }
        }
        if (at == line.size() || !line[at].is(")")) {
            throw Rejection(line[0].span, "expected ')' after the parameters of the macro '{}'", line[0].text);
        }
        at++;
    }
    macro.body.assign(line.begin() + static_cast<ptrdiff_t>(at), line.end());
    macros_[line[0].text] = std::move(macro);
}

Macros::Macro* Macros::find(Token& token) {
    const auto found = token.kind == Token::Kind::Word ? macros_.find(token.text) : macros_.end();
    if (found == macros_.end()) {
        return nullptr;
    }
    token.is_final = token.is_final || found->second.expanding;
    return token.is_final ? nullptr : &found->second;
}

void Macros::replace_built_in(Token& token) {
    if (token.is("__COUNTER__") || (token.is("__LINE__") && token.span)) {
        const int number =
            token.is("__LINE__") ? sources_[token.span.file].position(token.span.begin).line : counter_++;
        token.kind = Token::Kind::Number;
        token.text = spellings_.emplace_back(std::to_string(number));
    } else if (token.is("__FILE__") && token.span) {
        token.kind = Token::Kind::String;
        token.text = spellings_.emplace_back(fmt::format("R\"path({})path\"", sources_[token.span.file].path()));
    }
}

void Macros::expand(std::span<const Token> tokens, std::vector<Token>& out) {
    while (!tokens.empty()) {
        out.push_back(std::exchange(tokens, tokens.subspan(1))[0]);
        replace_built_in(out.back());
        // An expansion may end in the name of a macro whose arguments follow it.
        const size_t start = out.size() - 1;
        for (bool first = true; out.size() > start; first = false) {
            Macro* macro = find(out.back());
            if (!macro || (macro->takes_arguments ? tokens.empty() || !tokens[0].is("(") : !first)) {
                break;
            }
            const Token name = out.back();
            out.pop_back();
            expand_use(*macro, name, tokens, out);
        }
    }
}

void Macros::expand_use(Macro& macro, Token name, std::span<const Token>& rest, std::vector<Token>& out) {
    if (++depth_ > deepest_macro) {
        throw Rejection(name.span, "macros are nested more than {} deep here", deepest_macro);
    }
    const Arguments arguments = macro.takes_arguments ? take_arguments(macro, name, rest) : Arguments{};
    const std::vector<Token> replacement = substitute(macro, arguments, name.span);
    macro.expanding = true;
    expand(replacement, out);
    macro.expanding = false;
    depth_--;
}

Macros::Arguments Macros::take_arguments(const Macro& macro, Token& name, std::span<const Token>& rest) {
    Arguments arguments;
    size_t begin = 1;
    size_t at = 1;
    for (int depth = 1; depth > 0; at++) {
        if (at == rest.size()) {
            throw Rejection(name.span, "the arguments of the macro '{}' are never closed with ')'", name.text);
        }
        depth += rest[at].is("(") ? 1 : rest[at].is(")") ? -1 : 0;
        const bool takes_commas = macro.variadic && arguments.size() + 1 == macro.parameters.size();
        if (depth == 0 || (depth == 1 && rest[at].is(",") && !takes_commas)) {
            arguments.push_back(rest.subspan(begin, at - begin));
            begin = at + 1;
        }
    }
    name.span = join(name.span, rest[at - 1].span);
    rest = rest.subspan(at);
    if (macro.parameters.empty() && arguments.size() == 1 && arguments[0].empty()) {
        arguments.clear();
    }
    if (macro.variadic && arguments.size() + 1 == macro.parameters.size()) {
        arguments.emplace_back();
    }
    if (arguments.size() != macro.parameters.size()) {
        throw Rejection(name.span, "the macro '{}' takes {} arguments, not {}", name.text, macro.parameters.size(),
                        arguments.size());
    }
    return arguments;
}

std::vector<Token> Macros::substitute(const Macro& macro, const Arguments& arguments, Span use) {
    const std::vector<Token>& body = macro.body;
    const auto argument_at = [&](size_t at) -> const std::span<const Token>* {
        const auto found = std::ranges::find(macro.parameters, at < body.size() ? body[at].text : "");
        return found == macro.parameters.end() ? nullptr : &arguments[found - macro.parameters.begin()];
    };
    std::vector<Token> result;
    bool left_is_empty = true;
    for (size_t at = 0; at < body.size(); at++) {
        const bool pastes = body[at].is("##") && at + 1 < body.size();
        at += pastes ? 1 : 0;
        std::vector<Token> piece;
        if (macro.variadic && body[at].is("__VA_OPT__")) {
            Macro optional{.takes_arguments = true, .parameters = macro.parameters};
            const size_t open = at + 1;
            at = closing_parenthesis(body, open);
            for (size_t inside = open + 1; inside < at; inside++) {
                optional.body.push_back(body[inside]);
            }
            piece = arguments.back().empty() ? piece : substitute(optional, arguments, use);
        } else if (body[at].is("#") && argument_at(at + 1)) {
            piece.push_back(quote(*argument_at(++at), use));
        } else if (!argument_at(at)) {
            piece.emplace_back(body[at]).span = use;
        } else if (pastes || (at + 1 < body.size() && body[at + 1].is("##"))) {
            piece.assign(argument_at(at)->begin(), argument_at(at)->end());
        } else {
            expand(*argument_at(at), piece);
        }
        if (pastes && !left_is_empty && result.back().is(",")) {
            // `, ## __VA_ARGS__` drops the comma if nothing follows it.
            result.resize(result.size() - (piece.empty() ? 1 : 0));
        } else if (pastes && !left_is_empty && !piece.empty()) {
            piece[0] = paste(result.back(), piece[0], use);
            result.pop_back();
        }
        result.insert(result.end(), piece.begin(), piece.end());
        left_is_empty = result.empty() || (piece.empty() && (!pastes || left_is_empty));
        for (const Token& token : piece) {
            work_ += token.text.size();
        }
        if (++work_ > most_macro_work) {
            throw Rejection(use, "macros expand to more than {} characters", most_macro_work);
        }
    }
    return result;
}

Token Macros::quote(std::span<const Token> argument, Span use) {
    std::string& text = spellings_.emplace_back("\"");
    for (const Token& token : argument) {
        text += token.follows_space && text.size() > 1 ? " " : "";
        for (const char c : token.text) {
            text.append(c == '"' || c == '\\' ? 1 : 0, '\\').push_back(c);
        }
    }
    text += '"';
    return {.kind = Token::Kind::String, .text = text, .span = use};
}

Token Macros::paste(const Token& left, const Token& right, Span use) {
    const std::string& text = spellings_.emplace_back(std::string(left.text).append(right.text));
    const bool opens_more = text.starts_with("/*") || text.starts_with("R\"");
    const std::vector<Token> tokens = opens_more ? std::vector<Token>{} : lex(text, use.file);
    if (tokens.size() != 1) {
        throw Rejection(use, "pasting '{}' and '{}' does not give one token", left.text, right.text);
    }
    return {.kind = tokens[0].kind, .follows_space = left.follows_space, .text = text, .span = use};
}

} // namespace lw::front
