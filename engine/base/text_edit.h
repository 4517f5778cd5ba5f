#pragma once

#include "engine/base/id.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lw {

/// A change to one text, in several places at once.
struct TextEdit {
    /// The bytes [begin, end) of the text as it was before any of them.
    struct Replacement {
        uint32_t begin = 0;
        uint32_t end = 0;
        std::string text;

        bool operator==(const Replacement&) const = default;
    };

    /// In the order of the text, and apart from each other.
    std::vector<Replacement> replacements;
    /// Which of a document's files the text is.
    FileId file{0};

    /// Keeps the order. What is inserted at one offset stands in the order in which it was added.
    void replace(uint32_t begin, uint32_t end, std::string text);
    void insert(uint32_t offset, std::string text) { replace(offset, offset, std::move(text)); }
    bool empty() const { return replacements.empty(); }
    bool operator==(const TextEdit&) const = default;
};

std::string edited(std::string_view text, const TextEdit& edit);
/// The edit that takes `edited(text, edit)` back to `text`.
TextEdit inverse(std::string_view text, const TextEdit& edit);
/// The one edit that does `first` to `text`, and then `second` to the result. Both are of one file.
TextEdit composed(std::string_view text, const TextEdit& first, const TextEdit& second);
/// Where a byte stands after the edit. One that is replaced goes to the start of its replacement.
uint32_t offset_after(const TextEdit& edit, uint32_t offset);

} // namespace lw
