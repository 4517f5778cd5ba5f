#pragma once

#include "engine/base/source.h"

namespace lw {

/// Generated text (lowered code, LLVM, assembly) in which every line knows where it came from.
struct Listing {
    enum class Style : uint8_t { Keyword, Call, Number, Type, Stage, Comment, Variable };

    /// The bytes [begin, end) of a line's text. What no token covers is plain.
    struct Token {
        uint32_t begin = 0;
        uint32_t end = 0;
        Style style = Style::Keyword;
        /// Of a Variable, which is drawn as plain text.
        VarId var;
    };

    enum class Kind : uint8_t {
        Code,
        /// The head of a loop, or a kernel.
        Loop,
        /// Stands for the lines under it: bounds and perhaps checks, or only checks.
        Bounds,
        Checks,
    };

    /// How a line differs from the listing before, in that of a pass.
    enum class Change : uint8_t { None, Added, Removed };

    /// Names a line of the lowered code in every listing: a statement's own, or one that names a part of it.
    struct Anchor {
        StmtId stmt;
        ExprId part;

        bool operator==(const Anchor&) const = default;
    };

    /// Where a line of LLVM or assembly is in the compiled program, as samples tell it. What is unknown is -1.
    struct Address {
        int32_t instance = -1;
        /// Of the machine form.
        int32_t instruction = -1;
        /// Counts the processor's instructions in the unit.
        int32_t position = -1;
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
        Kind kind = Kind::Code;
        Change change = Change::None;
        Anchor anchor;
        Address address;
        /// The line that a jump leads to, or -1.
        int32_t jump = -1;
    };

    std::vector<Line> lines;
};

/// Indented plain text, with labels and remarks after `comment`.
std::string to_text(const Listing& listing, std::string_view comment = "//");

} // namespace lw
