#pragma once

#include "engine/front/front.h"
#include "engine/front/syntax/token.h"

namespace lw::front {

/// Owns the text of tokens that no file holds: pasted, quoted by `#`, or given with `-D`.
using Spellings = std::deque<std::string>;

/// An `#include "NAME.stub.h"`.
struct StubInclude {
    /// As written, less the ending.
    std::string path;
    Span span;
};

struct Preprocessed {
    /// After includes, conditionals and macros, with an End last.
    std::vector<Token> tokens;
    bool includes_math_h = false;
    std::vector<StubInclude> stubs;
};

/// One translation unit, with macros of its own. Adds each file read to `sources`.
Preprocessed preprocess(const FrontRequest& request, FileId unit, Sources& sources, Spellings& spellings);

/// The file of this path, if it has been read.
FileId find_source(const Sources& sources, const std::string& path);

/// The truth of what follows `#if`, once its macros and `defined` have been replaced.
bool evaluate_condition(std::span<const Token> tokens, Span directive);

/// How tightly a binary operator binds, from 1 for `||` up, or 0 if the token is none.
int precedence(const Token& token);

} // namespace lw::front
