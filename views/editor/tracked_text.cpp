#include "views/editor/tracked_text.h"

#include <algorithm>

namespace lw {

TextDifference difference_of(const QString& before, const QString& after, int latest) {
    const auto same_start = std::ranges::mismatch(before, after).in1 - before.begin();
    int start = std::min(static_cast<int>(same_start), latest);
    start -= start > 0 && before[start - 1].isHighSurrogate() ? 1 : 0;
    const auto last = std::mismatch(before.rbegin(), before.rend() - start, after.rbegin(), after.rend() - start).first;
    int same_end = static_cast<int>(last - before.rbegin());
    same_end -= same_end > 0 && before[before.size() - same_end].isLowSurrogate() ? 1 : 0;
    return {start, static_cast<int>(before.size()) - start - same_end,
            static_cast<int>(after.size()) - start - same_end};
}

TrackedText::TrackedText(const ReadText& read, const QString& now)
    : read_(SourceFile({}, read.text)), ids_(read.ids), now_(QString::fromStdString(read.text)) {
    int position = 0;
    positions_.reserve(read.text.size() + 1);
    for (const unsigned char byte : read.text) {
        positions_.push_back(position);
        const bool continues = (byte & 0xC0) == 0x80;
        const int units = byte >= 0xF0 ? 2 : 1;
        position += continues ? 0 : units;
    }
    positions_.push_back(position);
    follow(now, position);
}

void TrackedText::follow(const QString& now, int position) {
    if (!read_ || now == now_) {
        return;
    }
    edits_.push_back(difference_of(now_, now, position));
    now_ = now;
}

int TrackedText::position_of(uint32_t offset) const {
    return positions_[std::min<size_t>(offset, positions_.size() - 1)];
}

bool TrackedText::is_of(FileId file) const {
    return std::ranges::count(ids_, file) > 0;
}

std::optional<CodeRange> TrackedText::find(Span span) const {
    if (!is_of(span.file)) {
        return std::nullopt;
    }
    CodeRange range{position_of(span.begin), position_of(span.end)};
    for (const TextDifference& edit : edits_) {
        const int edit_end = edit.position + edit.removed;
        const int growth = edit.added - edit.removed;
        if (range.begin >= edit_end) {
            range = {range.begin + growth, range.end + growth};
        } else if (range.end > edit.position) {
            range.begin = range.begin < edit.position ? range.begin : edit.position + edit.added;
            range.end = range.end > edit_end ? range.end + growth : edit.position;
            if (range.begin >= range.end) {
                return std::nullopt;
            }
        }
    }
    return range;
}

std::optional<CodeRange> TrackedText::find_untouched(Span span) const {
    if (!is_of(span.file)) {
        return std::nullopt;
    }
    CodeRange range{position_of(span.begin), position_of(span.end)};
    for (const TextDifference& edit : edits_) {
        if (range.meets({edit.position, edit.position + edit.removed})) {
            return std::nullopt;
        }
        const int shift = edit.position < range.begin ? edit.added - edit.removed : 0;
        range = {range.begin + shift, range.end + shift};
    }
    return range;
}

Span TrackedText::line(int number) const {
    const std::string_view text = read_ ? read_->line(number) : std::string_view();
    const size_t indent = text.find_first_not_of(" \t");
    if (indent == std::string_view::npos) {
        return {};
    }
    const auto begin = static_cast<uint32_t>(text.data() - read_->text().data());
    return {ids_.front(), begin + static_cast<uint32_t>(indent), begin + static_cast<uint32_t>(text.size())};
}

} // namespace lw
