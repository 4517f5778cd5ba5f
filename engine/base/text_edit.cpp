#include "engine/base/text_edit.h"

#include "engine/base/diagnostics.h"

#include <algorithm>
#include <optional>

namespace lw {
namespace {

/// A byte of an edited text, and where it stood at first unless it is new.
struct TracedByte {
    char value = 0;
    std::optional<uint32_t> from;
};

std::vector<TracedByte> trace_edit(const std::vector<TracedByte>& bytes, const TextEdit& edit) {
    std::vector<TracedByte> result;
    uint32_t next = 0;
    for (const TextEdit::Replacement& replacement : edit.replacements) {
        result.insert(result.end(), bytes.begin() + next, bytes.begin() + replacement.begin);
        for (const char value : replacement.text) {
            result.push_back({value});
        }
        next = replacement.end;
    }
    result.insert(result.end(), bytes.begin() + next, bytes.end());
    return result;
}

} // namespace

void TextEdit::replace(uint32_t begin, uint32_t end, std::string text) {
    const auto after = std::ranges::find_if(replacements, [&](const Replacement& other) {
        return std::pair(other.begin, other.end) > std::pair(begin, end);
    });
    if ((after != replacements.end() && after->begin < end) ||
        (after != replacements.begin() && std::prev(after)->end > begin)) {
        throw InternalError("two parts of an edit overlap");
    }
    replacements.insert(after, {begin, end, std::move(text)});
}

std::string edited(std::string_view text, const TextEdit& edit) {
    std::string result;
    uint32_t next = 0;
    for (const TextEdit::Replacement& replacement : edit.replacements) {
        result.append(text.substr(next, replacement.begin - next)).append(replacement.text);
        next = replacement.end;
    }
    return result.append(text.substr(next));
}

TextEdit inverse(std::string_view text, const TextEdit& edit) {
    TextEdit result{.file = edit.file};
    int64_t shift = 0;
    for (const auto& [begin, end, added] : edit.replacements) {
        const auto moved = static_cast<uint32_t>(begin + shift);
        result.replacements.push_back(
            {moved, moved + static_cast<uint32_t>(added.size()), std::string(text.substr(begin, end - begin))});
        shift += std::ssize(added) - (end - begin);
    }
    return result;
}

TextEdit composed(std::string_view text, const TextEdit& first, const TextEdit& second) {
    const auto size = static_cast<uint32_t>(text.size());
    std::vector<TracedByte> bytes;
    bytes.reserve(size);
    for (uint32_t offset = 0; offset < size; offset++) {
        bytes.push_back({text[offset], offset});
    }
    bytes = trace_edit(trace_edit(bytes, first), second);
    bytes.push_back({.from = size});

    TextEdit result{.file = first.file};
    uint32_t next = 0;
    std::string added;
    for (const TracedByte& byte : bytes) {
        if (!byte.from) {
            added += byte.value;
            continue;
        }
        if (text.substr(next, *byte.from - next) != added) {
            result.replacements.push_back({next, *byte.from, added});
        }
        added.clear();
        next = *byte.from + 1;
    }
    return result;
}

uint32_t offset_after(const TextEdit& edit, uint32_t offset) {
    int64_t shift = 0;
    for (const auto& [begin, end, added] : edit.replacements) {
        if (offset < end) {
            return static_cast<uint32_t>(std::min(offset, begin) + shift);
        }
        shift += std::ssize(added) - (end - begin);
    }
    return static_cast<uint32_t>(offset + shift);
}

} // namespace lw
