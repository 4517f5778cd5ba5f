#include "views/palette/pick_rows.h"

#include <QRegularExpression>

#include <algorithm>
#include <optional>

namespace lw {
namespace {

QStringList words_of(const QString& text) {
    static const QRegularExpression between(R"([^\p{L}\p{N}_]+|(?<=\d)x(?=\d))");
    return text.toLower().split(between, Qt::SkipEmptyParts);
}

bool is_number(const QString& word) {
    return std::ranges::all_of(word, [](QChar c) { return c.isDigit(); });
}

/// 0 for a whole word, 1 for the start of one and 3 for its inside.
std::optional<int> distance_of(const QString& wanted, const QStringList& words) {
    std::optional<int> best;
    for (const QString& word : words) {
        if (word.contains(wanted)) {
            best = std::min(best.value_or(3), word == wanted ? 0 : word.startsWith(wanted) ? 1 : 3);
        }
    }
    return best;
}

/// Nothing if the row does not match.
std::optional<int> distance_of(const QStringList& filter, const PickRow& row) {
    const QStringList title = words_of(row.title);
    int total = row.act ? 0 : 100;
    qsizetype last_number = -1;
    for (const QString& wanted : filter) {
        if (is_number(wanted)) {
            last_number = title.indexOf(wanted, last_number + 1);
            if (last_number < 0) {
                return std::nullopt;
            }
        } else if (const std::optional<int> in_title = distance_of(wanted, title)) {
            total += *in_title;
        } else if (const std::optional<int> in_group = distance_of(wanted, words_of(row.group))) {
            total += 2 * *in_group;
        } else {
            return std::nullopt;
        }
    }
    return total;
}

std::vector<PickLine> matching_lines(const std::vector<PickRow>& rows, const QStringList& filter) {
    std::vector<std::pair<int, int>> matches;
    for (int row = 0; row < std::ssize(rows); row++) {
        if (const std::optional<int> distance = distance_of(filter, rows[row])) {
            matches.emplace_back(*distance, row);
        }
    }
    std::ranges::sort(matches);
    std::vector<PickLine> lines(matches.size());
    std::ranges::transform(matches, lines.begin(), [](const auto& match) { return PickLine{match.second}; });
    return lines;
}

std::vector<PickLine> abridged_lines(const std::vector<PickRow>& rows, int most, const std::set<QString>& opened) {
    std::vector<PickLine> lines;
    for (int begin = 0, end = 0; begin < std::ssize(rows); begin = end) {
        while (end < std::ssize(rows) && rows[end].group == rows[begin].group) {
            end++;
        }
        // A line that hid only one row would save nothing.
        const int shown_end = end - begin - 1 <= most || opened.contains(rows[begin].group) ? end : begin + most;
        for (int row = begin; row < shown_end; row++) {
            lines.push_back({row});
        }
        if (shown_end < end) {
            lines.push_back({shown_end, end - shown_end});
        }
    }
    return lines;
}

} // namespace

std::vector<PreviewLine> telling_lines(std::vector<PreviewLine> lines, size_t most) {
    const auto change_in = [](const PreviewLine& line) {
        qsizetype characters = 0;
        for (const PreviewPiece& piece : line) {
            characters += piece.kind == PreviewPiece::Kind::Kept ? 0 : piece.text.size();
        }
        return characters;
    };
    while (lines.size() > most) {
        lines.erase(std::ranges::min_element(lines, {}, change_in));
    }
    return lines;
}

std::vector<PickLine> arrange_picks(const std::vector<PickRow>& rows, const QString& filter, int most_in_group,
                                    const std::set<QString>& opened) {
    const QStringList words = words_of(filter);
    std::vector<PickLine> lines =
        words.empty() ? abridged_lines(rows, most_in_group, opened) : matching_lines(rows, words);
    for (size_t line = 0; line < lines.size(); line++) {
        lines[line].starts_group = line == 0 || rows[lines[line].row].group != rows[lines[line - 1].row].group;
    }
    return lines;
}

std::vector<int64_t> numbers_in_filter(const QString& filter) {
    std::vector<int64_t> numbers;
    for (const QString& word : words_of(filter)) {
        if (is_number(word)) {
            numbers.push_back(word.toInt());
        }
    }
    return numbers;
}

} // namespace lw
