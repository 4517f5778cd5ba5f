#include "engine/front/syntax/preprocessor.h"

#include "engine/base/cancel.h"
#include "engine/front/syntax/macros.h"
#include "engine/pipeline/algorithm/rejection.h"

#include <algorithm>
#include <filesystem>

namespace lw::front {
namespace {

constexpr int deepest_include = 64;
constexpr size_t most_bytes_read = 8'000'000;

constexpr std::string_view predefined_macros[] = {"__cplusplus 201703L",
                                                  "HALIDE_VERSION_MAJOR 21",
                                                  "HALIDE_VERSION_MINOR 0",
                                                  "HALIDE_VERSION_PATCH 0",
                                                  "NULL nullptr",
                                                  "__has_include",
                                                  "__GNUC__ 12",
                                                  "__linux__ 1",
                                                  "__restrict",
                                                  "__restrict__",
                                                  "HALIDE_ALWAYS_INLINE inline",
                                                  "HALIDE_NEVER_INLINE",
                                                  "HALIDE_MUST_USE_RESULT",
                                                  "HALIDE_EXPORT_SYMBOL",
                                                  "HALIDE_NO_USER_CODE_INLINE",
                                                  "_halide_user_error throw std::ostringstream()",
                                                  "_halide_user_assert(c) if (c) {} else throw std::ostringstream()"};

/// People include these in quotes too.
constexpr std::string_view c_headers[] = {"assert.h", "math.h", "stdint.h", "stdio.h", "stdlib.h", "string.h"};

/// Their contents are built in, as far as we have them.
bool is_halide_header(std::string_view name) {
    return name.starts_with("Halide") || name.starts_with("halide_") || name == "halide.h";
}

Rejection invalid_token(const Token& token) {
    const auto first = static_cast<unsigned char>(token.text[0]);
    if (first == '"' || first == '\'') {
        return {token.span, "the closing {} is missing", token.text[0]};
    }
    if (first == 0 || first >= 0xFE) {
        return {token.span, "this file is not UTF-8 text; if it is UTF-16, save it as UTF-8"};
    }
    if (first < 0x20 || first >= 0x7F) {
        return {token.span, "a character outside plain ASCII, such as a curly quote or a no-break space, can stand "
                            "only in a comment or a string"};
    }
    return {token.span, "stray '{}'", token.text};
}

class Preprocessor {
public:
    Preprocessor(const FrontRequest& request, Sources& sources, Spellings& spellings)
        : request_(request), sources_(sources), spellings_(spellings), macros_(sources, spellings) {}

    Preprocessed run() {
        const FileId main = sources_.add(SourceFile(request_.path, request_.text));
        for (const std::string_view definition : predefined_macros) {
            macros_.define(lex(definition, {}));
        }
        for (const std::string& definition : request_.project.defines) {
            define_from_flag(definition);
        }
        read(main, {}, 0);
        const auto invalid = std::ranges::find(out_, Token::Kind::Invalid, &Token::kind);
        if (invalid != out_.end()) {
            throw invalid_token(*invalid);
        }
        const Span last = out_.empty() ? Span{main, 0, 0} : out_.back().span;
        out_.push_back({.span = {last.file, last.end, last.end}});
        return {std::move(out_), includes_math_h_};
    }

private:
    struct Conditional {
        Span span;
        bool active = false;
        /// No later branch can be taken.
        bool decided = false;
    };

    void define_from_flag(const std::string& definition) {
        const size_t equals = definition.find('=');
        const std::string value = equals == std::string::npos ? "1" : definition.substr(equals + 1);
        const std::vector<Token> line = lex(spellings_.emplace_back(definition.substr(0, equals) + " " + value), {});
        if (line.empty() || line[0].kind != Token::Kind::Word) {
            throw Rejection({}, "'-D {}' names no macro", definition);
        }
        macros_.define(line);
    }

    void read(FileId file, Span include, int depth) {
        throw_if_stopped(request_.stop);
        bytes_read_ += sources_[file].text().size() + 100;
        if (depth > deepest_include) {
            throw Rejection(include, "includes are nested more than {} deep; does a header include itself?",
                            deepest_include);
        }
        if (bytes_read_ > most_bytes_read) {
            throw Rejection(include, "the document is longer than {} MB", most_bytes_read / 1'000'000);
        }
        const std::vector<Token> tokens = lex(sources_[file].text(), file);
        const auto starts_directive = [](const Token& token) { return token.starts_line && token.is("#"); };
        std::vector<Conditional> conditionals;
        out_.reserve(tokens.size() + 1);
        for (auto at = tokens.begin(); at != tokens.end();) {
            const bool active = conditionals.empty() || conditionals.back().active;
            const auto begin = at;
            if (!starts_directive(*at)) {
                at = std::find_if(at, tokens.end(), starts_directive);
                macros_.expand({begin, active ? at : begin}, out_);
                continue;
            }
            at = std::find_if(at + 1, tokens.end(), [](const Token& token) { return token.starts_line; });
            const std::span<const Token> line(begin + 1, at);
            if (!line.empty() && !follow_conditional(line, conditionals) && active) {
                obey(line, depth);
            }
        }
        if (!conditionals.empty()) {
            throw Rejection(conditionals.back().span, "this conditional has no '#endif'");
        }
    }

    static const Token& name_after(std::span<const Token> line) {
        if (line.size() < 2 || line[1].kind != Token::Kind::Word) {
            throw Rejection(line[0].span, "expected a name after '{}'", line[0].text);
        }
        return line[1];
    }

    bool holds(std::span<const Token> line) {
        if (line[0].is("ifdef") || line[0].is("ifndef")) {
            return macros_.is_defined(name_after(line).text) == line[0].is("ifdef");
        }
        std::vector<Token> resolved;
        for (size_t at = 1; at < line.size(); at++) {
            Token& token = resolved.emplace_back(line[at]);
            if (token.is("defined")) {
                const bool bracketed = at + 3 < line.size() && line[at + 1].is("(") && line[at + 3].is(")");
                token.text = macros_.is_defined(name_after(line.subspan(at + (bracketed ? 1 : 0))).text) ? "1" : "0";
                token.kind = Token::Kind::Number;
                at += bracketed ? 3 : 1;
            } else if (token.is("__has_include")) {
                const size_t close = std::ranges::find(line.subspan(at), ")", &Token::text) - line.begin();
                if (close == line.size() || !line[at + 1].is("(")) {
                    throw Rejection(token.span, "expected a file in parentheses after '__has_include'");
                }
                token.text = find_include(line.subspan(at + 1, close - at - 1)) ? "1" : "0";
                token.kind = Token::Kind::Number;
                at = close;
            }
        }
        std::vector<Token> expanded;
        macros_.expand(resolved, expanded);
        return evaluate_condition(expanded, line[0].span);
    }

    /// Says whether the line was one of `#if` and its kin.
    bool follow_conditional(std::span<const Token> line, std::vector<Conditional>& open) {
        const Token& word = line[0];
        if (word.is("if") || word.is("ifdef") || word.is("ifndef")) {
            const bool reached = open.empty() || open.back().active;
            const bool active = reached && holds(line);
            open.push_back({word.span, active, active || !reached});
            return true;
        }
        if (!word.is("elif") && !word.is("else") && !word.is("endif")) {
            return false;
        }
        if (open.empty()) {
            throw Rejection(word.span, "'#{}' has no '#if'", word.text);
        }
        if (word.is("endif")) {
            open.pop_back();
        } else {
            open.back().active = !open.back().decided && (word.is("else") || holds(line));
            open.back().decided = open.back().decided || open.back().active;
        }
        return true;
    }

    void obey(std::span<const Token> line, int depth) {
        const Token& word = line[0];
        const Span whole = join(word.span, line.back().span);
        if (word.is("include")) {
            include(line, depth);
        } else if (word.is("define")) {
            name_after(line);
            macros_.define(line.subspan(1));
        } else if (word.is("undef")) {
            macros_.undefine(name_after(line).text);
        } else if (word.is("pragma") && line.size() > 1 && line[1].is("once")) {
            read_once_.push_back(word.span.file);
        } else if (word.is("error")) {
            throw Rejection(whole, "#{}", sources_[whole.file].text().substr(whole.begin, whole.end - whole.begin));
        } else if (!word.is("pragma") && !word.is("warning") && !word.is("line")) {
            throw Rejection(word.span, "this is no preprocessor directive")
                .suggest(word.text, {"include", "define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif"});
        }
    }

    /// What follows the first token names a file. Gives nothing if it is missing, and no file if it is built in.
    std::optional<FileId> find_include(std::span<const Token> line) {
        const bool quoted = line.size() == 2 && line[1].kind == Token::Kind::String;
        if (!quoted && (line.size() < 4 || !line[1].is("<") || !line.back().is(">"))) {
            throw Rejection(line[0].span, "expected \"file\" or <file> after '#include'");
        }
        const Span span = join(line[1].span, line.back().span);
        const std::string name = sources_[span.file].text().substr(span.begin + 1, span.end - span.begin - 2);
        if (is_halide_header(name)) {
            return FileId{};
        }
        std::vector<std::string> folders = request_.project.include_folders;
        if (quoted) {
            folders.insert(folders.begin(), std::filesystem::path(sources_[span.file].path()).parent_path());
        }
        for (const std::string& folder : folders) {
            if (const FileId file = open((std::filesystem::path(folder) / name).lexically_normal())) {
                return file;
            }
        }
        // What is not found in angle brackets is taken for a standard header. A name missing from it is reported later.
        return quoted && std::ranges::count(c_headers, name) == 0 ? std::nullopt : std::optional(FileId{});
    }

    void include(std::span<const Token> line, int depth) {
        const std::optional<FileId> file = find_include(line);
        const Span span = join(line[1].span, line.back().span);
        if (!file) {
            throw Rejection(span, "cannot read the included file '{}'",
                            line[1].text.substr(1, line[1].text.size() - 2));
        }
        const std::string name = sources_[span.file].text().substr(span.begin + 1, span.end - span.begin - 2);
        includes_math_h_ = includes_math_h_ || name == "math.h";
        if (name == "Halide.h" && macros_.is_defined("HALIDE_KEEP_MACROS")) {
            macros_.define(lex("user_assert(c) _halide_user_assert(c)", {}));
            macros_.define(lex("user_error _halide_user_error", {}));
        }
        if (*file && std::ranges::count(read_once_, *file) == 0) {
            read(*file, span, depth + 1);
        }
    }

    FileId open(const std::string& path) {
        for (FileId file{0}; file.index < sources_.size(); file.index++) {
            if (sources_[file].path() == path) {
                return file;
            }
        }
        std::optional<std::string> text = request_.read_file ? request_.read_file(path) : std::nullopt;
        return text ? sources_.add(SourceFile(path, std::move(*text))) : FileId{};
    }

    const FrontRequest& request_;
    Sources& sources_;
    Spellings& spellings_;
    Macros macros_;
    std::vector<FileId> read_once_;
    size_t bytes_read_ = 0;
    bool includes_math_h_ = false;
    std::vector<Token> out_;
};

} // namespace

Preprocessed preprocess(const FrontRequest& request, Sources& sources, Spellings& spellings) {
    return Preprocessor(request, sources, spellings).run();
}

} // namespace lw::front
