#pragma once

#include "engine/front/syntax/preprocessor.h"

#include <unordered_map>

namespace lw::front {

/// The macros that are defined, and their expansion.
class Macros {
public:
    Macros(const Sources& sources, Spellings& spellings) : sources_(sources), spellings_(spellings) {}

    /// From the tokens after `#define`, of which there is at least one.
    void define(std::span<const Token> line);
    void undefine(std::string_view name) { macros_.erase(name); }
    bool is_defined(std::string_view name) const { return macros_.contains(name); }
    /// Appends `tokens` to `out`, with every macro in them replaced.
    void expand(std::span<const Token> tokens, std::vector<Token>& out);

private:
    struct Macro {
        bool takes_arguments = false;
        bool variadic = false;
        std::vector<std::string_view> parameters;
        std::vector<Token> body;
        /// A macro does not expand inside itself.
        bool expanding = false;
    };
    using Arguments = std::vector<std::span<const Token>>;

    /// Replaces `__LINE__`, `__FILE__` or `__COUNTER__`.
    void replace_built_in(Token& token);
    /// The macro that the token is to be replaced by, if any.
    Macro* find(Token& token);
    /// `rest` follows the name, and loses the arguments.
    void expand_use(Macro& macro, Token name, std::span<const Token>& rest, std::vector<Token>& out);
    static Arguments take_arguments(const Macro& macro, Token& name, std::span<const Token>& rest);
    std::vector<Token> substitute(const Macro& macro, const Arguments& arguments, Span use);
    Token quote(std::span<const Token> argument, Span use);
    Token paste(const Token& left, const Token& right, Span use);

    const Sources& sources_;
    Spellings& spellings_;
    std::unordered_map<std::string_view, Macro> macros_;
    int counter_ = 0;
    int depth_ = 0;
    size_t work_ = 0;
};

} // namespace lw::front
