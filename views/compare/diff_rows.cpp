#include "views/compare/diff_rows.h"

#include "views/common/text/code_tokens.h"

#include <algorithm>

namespace lw {
namespace {

using PairedHalf = PairedRow::Half;

constexpr int context_rows = 3;
/// Lines that are less alike are not each other's versions.
constexpr double least_likeness = 0.35;

PairedHalf half_of(const DiffLine& line, int index, bool& in_comment) {
    PairedHalf half{index + 1, QString::fromStdString(line.text).replace('\t', "    "), in_comment};
    scan_line(half.text, in_comment);
    return half;
}

/// How many characters two texts share at their start, and then at their end.
std::pair<int, int> shared_ends(QStringView a, QStringView b) {
    const auto start = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
    const auto end = std::mismatch(a.rbegin(), a.rend() - start, b.rbegin(), b.rend() - start).first - a.rbegin();
    return {static_cast<int>(start), static_cast<int>(end)};
}

/// From 0 to 1.
double likeness(const PairedHalf& a, const PairedHalf& b) {
    const QStringView first = QStringView(a.text).trimmed();
    const QStringView second = QStringView(b.text).trimmed();
    const auto [start, end] = shared_ends(first, second);
    return (start + end) / static_cast<double>(std::max<qsizetype>({first.size(), second.size(), 1}));
}

bool splits_a_word(const QString& text, int at) {
    const auto is_of_word = [](QChar c) { return c.isLetterOrNumber() || c == '_'; };
    return at > 0 && at < text.size() && is_of_word(text[at - 1]) && is_of_word(text[at]);
}

PairedRow changed_row(PairedHalf before, PairedHalf after) {
    if (likeness(before, after) > least_likeness) {
        auto [start, end] = shared_ends(before.text, after.text);
        const auto stop = [](const PairedHalf& half, int tail) { return static_cast<int>(half.text.size()) - tail; };
        while (splits_a_word(before.text, start) || splits_a_word(after.text, start)) {
            start--;
        }
        while (splits_a_word(before.text, stop(before, end)) || splits_a_word(after.text, stop(after, end))) {
            end--;
        }
        before.begin = after.begin = start;
        before.end = stop(before, end);
        after.end = stop(after, end);
    }
    return {PairedRow::Kind::Changed, std::move(before), std::move(after)};
}

/// The longer side has lines to spare, and spends one wherever a later line is the better partner.
void pair_run(std::span<const PairedHalf> removed, std::span<const PairedHalf> added, std::vector<PairedRow>& rows) {
    constexpr size_t farthest = 8;
    const bool more_added = added.size() > removed.size();
    std::span<const PairedHalf> fewer = more_added ? removed : added;
    std::span<const PairedHalf> more = more_added ? added : removed;
    for (; !more.empty(); more = more.subspan(1)) {
        PairedHalf partner;
        if (!fewer.empty()) {
            const auto rivals = more.first(std::min(more.size() - fewer.size(), farthest) + 1);
            const auto like = [&](const PairedHalf& half) { return likeness(half, fewer.front()); };
            const auto best = std::ranges::max_element(rivals, {}, like);
            if (best == rivals.begin() || like(*best) <= least_likeness) {
                partner = fewer.front();
                fewer = fewer.subspan(1);
            }
        }
        rows.push_back(more_added ? changed_row(partner, more.front()) : changed_row(more.front(), partner));
    }
}

bool is_same_row(const PairedRow& row) {
    return row.kind == PairedRow::Kind::Same;
}

bool is_changed_row(const PairedRow& row) {
    return row.kind == PairedRow::Kind::Changed;
}

} // namespace

std::vector<PairedRow> pair_rows(const Diff& diff) {
    std::vector<PairedRow> rows;
    std::vector<PairedHalf> removed;
    std::vector<PairedHalf> added;
    bool comment_before = false;
    bool comment_after = false;
    for (const DiffLine& line : diff) {
        if (line.kind == DiffLine::Kind::Removed) {
            removed.push_back(half_of(line, line.before, comment_before));
        } else if (line.kind == DiffLine::Kind::Added) {
            added.push_back(half_of(line, line.after, comment_after));
        } else {
            pair_run(removed, added, rows);
            removed.clear();
            added.clear();
            if (line.kind == DiffLine::Kind::Heading) {
                rows.push_back({PairedRow::Kind::Heading, {}, {.text = QString::fromStdString(line.text)}});
                comment_before = comment_after = false;
                continue;
            }
            rows.push_back({PairedRow::Kind::Same, half_of(line, line.before, comment_before),
                            half_of(line, line.after, comment_after)});
        }
    }
    pair_run(removed, added, rows);
    return rows;
}

std::vector<PairedRow> fold_rows(const std::vector<PairedRow>& rows, const std::set<int>& opened) {
    if (std::ranges::none_of(rows, is_changed_row)) {
        return rows;
    }
    std::vector<PairedRow> shown;
    // Lines are numbered anew in each file, so a key counts on from the file's heading.
    int heading = 0;
    for (auto run = rows.begin(); run != rows.end();) {
        const auto change = std::ranges::find_if_not(run, rows.end(), is_same_row);
        const auto next = std::find_if(change, rows.end(), is_same_row);
        const int lead = run != rows.begin() && is_changed_row(run[-1]) ? context_rows : 0;
        const int tail = change != rows.end() && is_changed_row(*change) ? context_rows : 0;
        const int hidden = static_cast<int>(change - run) - lead - tail;
        if (hidden > context_rows && !opened.contains(heading + run[lead].before.line)) {
            shown.insert(shown.end(), run, run + lead);
            shown.push_back(
                {PairedRow::Kind::Fold, run[lead].before, run[lead].after, hidden, heading + run[lead].before.line});
            run += lead + hidden;
        }
        shown.insert(shown.end(), run, next);
        for (auto row = change; row != next; ++row) {
            heading = row->kind == PairedRow::Kind::Heading ? static_cast<int>(row - rows.begin()) : heading;
        }
        run = next;
    }
    return shown;
}

std::vector<int> change_starts(const std::vector<PairedRow>& rows) {
    std::vector<int> starts;
    for (int index = 0; index < std::ssize(rows); index++) {
        if (is_changed_row(rows[index]) && (index == 0 || !is_changed_row(rows[index - 1]))) {
            starts.push_back(index);
        }
    }
    return starts;
}

} // namespace lw
