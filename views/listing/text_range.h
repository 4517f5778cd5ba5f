#pragma once

#include "engine/base/listing.h"

namespace lw {

struct TextPoint {
    int line = 0;
    int byte = 0;

    auto operator<=>(const TextPoint&) const = default;
};

/// One of a line's tokens. The default is none, and false.
struct TokenPlace {
    int line = -1;
    int token = -1;

    explicit operator bool() const { return line >= 0; }
    bool operator==(const TokenPlace&) const = default;
};

/// From `begin` up to `end`.
struct TextRange {
    TextPoint begin;
    TextPoint end;

    bool empty() const { return begin == end; }
};

/// In order, ignoring case. A match in a line's label is an empty range at the end of that line.
std::vector<TextRange> find_all(const Listing& listing, std::string_view needle);

/// The code alone, folded lines included. Whole lines keep their indentation.
std::string text_in(const Listing& listing, TextRange range);

/// The name or number at a point. Dots belong to a name: `blur.x.min`.
TextRange word_at(const Listing& listing, TextPoint point);

} // namespace lw
