#pragma once

#include "engine/base/diff.h"
#include "engine/live/compare/compared.h"

#include <stop_token>

namespace lw {

/// What differs between two versions, besides their times.
struct Explanation {
    /// A directive, or a piece of advice, that only one side has.
    struct Item {
        /// Otherwise only `before` has it.
        bool added = false;
        /// Such as "split(x, xo, xi, 256)". A directive of another Func, which is or was inlined here, starts with its
        /// name.
        std::string text;
        /// In the sources of the side that has it.
        Span span;
    };

    /// Such as "points computed", "4.92 M", "14.7 M".
    struct Count {
        std::string label;
        std::string before;
        std::string after;
    };

    struct Stage {
        ComparedResult::Stage time;
        /// "was inlined into output", "now inlined into output", "new" or "gone". Empty if both sides compute it.
        std::string remark;
        std::vector<Item> directives;
        std::vector<Count> counts;
        std::vector<Item> advice;
    };

    /// In the order of ComparedResult::stages.
    std::vector<Stage> stages;
    /// Target, GeneratorParams, further files and the project, where they differ.
    std::vector<Count> settings;
    /// Of all files, and of the project.
    Diff text;
    /// Of `to_text(nest)`.
    Diff nest;
    /// Of the lowered listings as plain text.
    Diff lowered;
};

/// Needs a result without a failure. It counts and advises on both sides, so it is not for the window's thread. Throws
/// Cancelled.
Explanation explain_comparison(const ComparedResult& compared, const std::stop_token& stop = {});

} // namespace lw
