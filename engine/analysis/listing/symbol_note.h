#pragma once

#include "engine/base/source.h"

#include <optional>

namespace lw {

struct Listing;
struct LoweredReading;

/// What a name in the lowered code stands for, what it is now, and how it came to be that.
struct SymbolNote {
    /// Some words of the user's.
    struct Quote {
        std::string code;
        /// "line 68, from line 24"
        std::string where;
        Span span;
        StageId stage;
    };

    struct Step {
        std::string text;
        /// The value after the step, or what the step adds to it: "1023", "+1", "768 to 1023".
        std::string figure;
        std::vector<Quote> quotes;
    };

    /// The range that the value lies in, as a row of turns or vectors.
    struct Ruler {
        int64_t first = 0;
        int64_t last = 0;
        int64_t cells = 1;
        int64_t marked = 0;
        std::string text;
    };

    std::string name;
    /// Empty if it has none that can be told.
    std::string value;
    /// The name is a buffer's, and the value a size.
    bool is_region = false;
    /// The turn that the figures are for: "at yo = 14, xo = 4".
    std::string turn;
    std::string meaning;
    FuncId func;
    std::vector<Step> steps;
    /// Each step leads to the next, as against a list of facts.
    bool is_chain = false;
    std::optional<Ruler> ruler;
};

/// For a Variable or Stage token of lowered code, or of that of a pass. Figures are those of the middle turn of each
/// loop round the line.
std::optional<SymbolNote> explain_symbol(LoweredReading reading, const Listing& listing, int line, int token);

} // namespace lw
