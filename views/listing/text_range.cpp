#include "views/listing/text_range.h"

#include <algorithm>
#include <cctype>

namespace lw {
namespace {

std::string lower_case(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](char c) { return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c; });
    return lower;
}

bool is_in_word(unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '.' || c >= 0x80;
}

} // namespace

std::vector<TextRange> find_all(const Listing& listing, std::string_view needle) {
    std::vector<TextRange> matches;
    const std::string sought = lower_case(needle);
    for (int line = 0; !sought.empty() && line < std::ssize(listing.lines); line++) {
        const std::string text = lower_case(listing.lines[line].text);
        for (size_t at = text.find(sought); at != std::string::npos; at = text.find(sought, at + sought.size())) {
            matches.push_back({{line, static_cast<int>(at)}, {line, static_cast<int>(at + sought.size())}});
        }
        if (lower_case(listing.lines[line].label).find(sought) != std::string::npos) {
            const TextPoint end{line, static_cast<int>(text.size())};
            matches.push_back({end, end});
        }
    }
    return matches;
}

std::string text_in(const Listing& listing, TextRange range) {
    std::string text;
    for (int number = range.begin.line; number <= range.end.line; number++) {
        const Listing::Line& line = listing.lines[number];
        const size_t begin = number == range.begin.line ? range.begin.byte : 0;
        const size_t end = number == range.end.line ? range.end.byte : line.text.size();
        if (line.text.empty() && !line.label.empty()) {
            continue;
        }
        if (begin == 0 && range.begin.line != range.end.line) {
            text.append(static_cast<size_t>(line.depth) * 2, ' ');
        }
        text.append(line.text, begin, end - begin).append(number == range.end.line ? "" : "\n");
    }
    return text;
}

TextRange word_at(const Listing& listing, TextPoint point) {
    const std::string& text = listing.lines[point.line].text;
    TextRange word{point, point};
    while (word.begin.byte > 0 && is_in_word(text[word.begin.byte - 1])) {
        word.begin.byte--;
    }
    while (word.end.byte < std::ssize(text) && is_in_word(text[word.end.byte])) {
        word.end.byte++;
    }
    return word;
}

} // namespace lw
