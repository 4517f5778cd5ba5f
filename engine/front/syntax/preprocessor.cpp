#include "engine/front/syntax/preprocessor.h"

#include "engine/base/cancel.h"
#include "engine/front/syntax/halide_macros.h"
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
                                                  "__has_feature(name) 0",
                                                  "__has_builtin(name) 0",
                                                  "__has_attribute(name) 0",
                                                  "__has_cpp_attribute(name) 0",
                                                  "_Pragma(text)",
                                                  "__GNUC__ 12",
                                                  "__linux__ 1",
                                                  "__unix__ 1",
                                                  "__restrict",
                                                  "__restrict__",
                                                  "__inline inline",
                                                  "__inline__ inline",
                                                  "__builtin_expect(value, likely) (value)",
                                                  "va_start(list, last) __va_start(list, __va_arguments...)",
                                                  "va_arg(list, type) static_cast<type>(__va_next(list))",
                                                  "va_copy(to, from) (to = from)",
                                                  "va_end(list) (void)0",
                                                  "PRId64 \"ld\"",
                                                  "PRIu64 \"lu\"",
                                                  "PRIx64 \"lx\"",
                                                  "PRId32 \"d\"",
                                                  "PRIu32 \"u\"",
                                                  "PRIx32 \"x\"",
                                                  "PRIi32 \"i\"",
                                                  "PRIi64 \"li\"",
                                                  "PRId16 \"d\"",
                                                  "PRIu16 \"u\"",
                                                  "PRId8 \"d\"",
                                                  "PRIu8 \"u\"",
                                                  "INT64_C(value) int64_t(value)",
                                                  "UINT64_C(value) uint64_t(value)",
                                                  "HALIDE_ALWAYS_INLINE inline",
                                                  "HALIDE_NEVER_INLINE",
                                                  "HALIDE_MUST_USE_RESULT",
                                                  "HALIDE_EXPORT",
                                                  "HALIDE_EXPORT_SYMBOL",
                                                  "HALIDE_FUNCTION_ATTRS",
                                                  "HALIDE_NO_USER_CODE_INLINE",
                                                  "HALIDE_ATTRIBUTE_ALIGN(bytes)",
                                                  "HALIDE_ATTRIBUTE_DEPRECATED(text)",
                                                  "HALIDE_GENERATOR_PYSTUB(name, module)",
                                                  "_halide_user_warning std::cerr << \"Warning: \"",
                                                  "_halide_user_error throw std::ostringstream()",
                                                  "_halide_internal_error _halide_user_error",
                                                  "_halide_user_assert(c) if (c) {} else _halide_user_error",
                                                  "_halide_internal_assert(c) _halide_user_assert(c)"};

/// Halide.h keeps these defined only on request.
constexpr std::string_view kept_macros[] = {
    "user_assert(c) _halide_user_assert(c)", "user_error _halide_user_error", "user_warning _halide_user_warning",
    "internal_assert(c) _halide_user_assert(c)", "internal_error _halide_user_error"};

/// People include these in quotes too.
constexpr std::string_view c_headers[] = {"assert.h", "ctype.h",  "float.h",    "inttypes.h", "limits.h",
                                          "math.h",   "stdarg.h", "stddef.h",   "stdint.h",   "stdio.h",
                                          "stdlib.h", "string.h", "sys/time.h", "time.h",     "unistd.h"};

constexpr std::string_view halide_headers[] = {
    "Halide.h",          "HalideBuffer.h",        "halide_benchmark.h",   "halide_image.h",       "halide_image_info.h",
    "halide_image_io.h", "halide_malloc_trace.h", "halide_thread_pool.h", "halide_trace_config.h"};

constexpr std::string_view stub_ending = ".stub.h";

/// Their contents are built in, as far as we have them, so the real ones are not read even where they can be found.
bool is_built_in_header(const std::string& path) {
    const std::string name = std::filesystem::path(path).filename();
    return std::ranges::count(halide_headers, name) != 0 || name.starts_with("HalideRuntime") ||
           name.ends_with(stub_ending);
}

/// Whether a header that cannot be found can be done without. A name that is missing for it is reported later.
bool is_dispensable_header(std::string_view name) {
    return std::ranges::count(c_headers, name) != 0 || name.find('.') == std::string_view::npos || name == "halide.h" ||
           name.starts_with("Halide");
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

    Preprocessed run(FileId main) {
        for (const std::string_view definition : predefined_macros) {
            macros_.define(lex(definition, {}));
        }
        for (const std::string_view definition : halide_macros) {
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
        return {std::move(out_), includes_math_h_, std::move(stubs_)};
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
                token.text = find_include(header_in(line.subspan(at + 1, close - at - 1))) ? "1" : "0";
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

    struct Header {
        std::string name;
        bool is_quoted = false;
        Span span;
    };

    /// What follows the first token names a file, or is a macro that does.
    Header header_in(std::span<const Token> line) {
        std::vector<Token> tokens(line.begin() + 1, line.end());
        if (!tokens.empty() && tokens[0].kind == Token::Kind::Word) {
            tokens.clear();
            macros_.expand(line.subspan(1), tokens);
        }
        const bool is_quoted = tokens.size() == 1 && tokens[0].kind == Token::Kind::String;
        if (!is_quoted && (tokens.size() < 3 || !tokens[0].is("<") || !tokens.back().is(">"))) {
            throw Rejection(line[0].span, "expected \"file\" or <file> after '#include'");
        }
        std::string name;
        for (const Token& token : tokens) {
            name.append(token.follows_space && !name.empty() ? " " : "").append(token.text);
        }
        return {name.substr(1, name.size() - 2), is_quoted, join(line[1].span, line.back().span)};
    }

    /// Gives nothing if it is missing, and no file if it is built in.
    std::optional<FileId> find_include(const Header& header) {
        if (is_built_in_header(header.name)) {
            return FileId{};
        }
        std::vector<std::string> folders = request_.project.include_folders;
        if (header.is_quoted) {
            folders.insert(folders.begin(), std::filesystem::path(sources_[header.span.file].path()).parent_path());
        }
        for (const std::string& folder : folders) {
            if (const FileId file = open((std::filesystem::path(folder) / header.name).lexically_normal())) {
                return file;
            }
        }
        // What is not found in angle brackets is taken for a standard header.
        return header.is_quoted && !is_dispensable_header(header.name) ? std::nullopt : std::optional(FileId{});
    }

    void include(std::span<const Token> line, int depth) {
        const Header header = header_in(line);
        const auto& [name, is_quoted, span] = header;
        const std::optional<FileId> file = find_include(header);
        if (!file) {
            throw Rejection(span, "cannot read the included file '{}'", name)
                .note({}, "it is sought beside this file, and in each folder that is named with -I");
        }
        includes_math_h_ = includes_math_h_ || name == "math.h";
        if (name.ends_with(stub_ending)) {
            stubs_.push_back({name.substr(0, name.size() - stub_ending.size()), span});
        }
        if (name == "Halide.h" && macros_.is_defined("HALIDE_KEEP_MACROS")) {
            for (const std::string_view definition : kept_macros) {
                macros_.define(lex(definition, {}));
            }
        }
        if ((name == "assert.h" || name == "cassert") && macros_.is_defined("NDEBUG")) {
            macros_.define(lex("assert(...) (void)0", {}));
        }
        if (*file && std::ranges::count(read_once_, *file) == 0) {
            read(*file, span, depth + 1);
        }
    }

    FileId open(const std::string& path) {
        if (const FileId known = find_source(sources_, path)) {
            return known;
        }
        std::optional<std::string> text = request_.read_file ? request_.read_file(path) : std::nullopt;
        return text ? sources_.add(SourceFile(path, std::move(*text))) : FileId{};
    }

    const FrontRequest& request_;
    Sources& sources_;
    Spellings& spellings_;
    Macros macros_;
    std::vector<FileId> read_once_;
    std::vector<StubInclude> stubs_;
    size_t bytes_read_ = 0;
    bool includes_math_h_ = false;
    std::vector<Token> out_;
};

} // namespace

FileId find_source(const Sources& sources, const std::string& path) {
    const std::filesystem::path wanted = std::filesystem::path(path).lexically_normal();
    for (FileId file{0}; file.index < sources.size(); file.index++) {
        if (std::filesystem::path(sources[file].path()).lexically_normal() == wanted) {
            return file;
        }
    }
    return {};
}

Preprocessed preprocess(const FrontRequest& request, FileId unit, Sources& sources, Spellings& spellings) {
    return Preprocessor(request, sources, spellings).run(unit);
}

} // namespace lw::front
