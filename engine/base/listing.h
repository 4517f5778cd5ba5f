#pragma once

#include "engine/base/source.h"

namespace lw {

/// Generated text (lowered code, LLVM, assembly) in which every line knows where it came from.
struct Listing {
    enum class Style : uint8_t { Keyword, Call, Number, Type, Stage, Comment };

    /// The bytes [begin, end) of a line's text. What no token covers is plain.
    struct Token {
        uint32_t begin = 0;
        uint32_t end = 0;
        Style style = Style::Keyword;
    };

    struct Line {
        /// The deeper lines that follow a line fold under it.
        int depth = 0;
        std::string text;
        std::vector<Token> tokens;
        /// A short tag after the text, such as "steady state".
        std::string label;
        /// A remark for the right margin, such as a trip count.
        std::string remark;
        bool starts_folded = false;
        StmtId stmt;
        PlaceId place;
        StageId stage;
        Span span;
    };

    std::vector<Line> lines;
};

/// Indented plain text, with labels and remarks after `comment`.
std::string to_text(const Listing& listing, std::string_view comment = "//");

} // namespace lw
