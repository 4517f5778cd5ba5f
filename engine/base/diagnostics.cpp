#include "engine/base/diagnostics.h"

#include <algorithm>
#include <numeric>

namespace lw {
namespace {

std::string heading(Span span, std::string_view label, const std::string& message, const Sources& sources) {
    if (!span) {
        return fmt::format("{}: {}: {}\n", sources.empty() ? "loopwright" : sources[FileId{0}].path(), label, message);
    }
    const SourceFile& file = sources[span.file];
    const Position at = file.position(span.begin);
    return fmt::format("{}:{}:{}: {}: {}\n", file.path(), at.line, at.column, label, message);
}

/// White space as wide as the characters before `column`, keeping tabs so that a terminal aligns the caret.
std::string indent_to(std::string_view line, int column) {
    std::string indent;
    for (const char byte : line) {
        if (static_cast<int>(indent.size()) + 1 >= column) {
            break;
        }
        if ((static_cast<unsigned char>(byte) & 0xC0) != 0x80) {
            indent += byte == '\t' ? '\t' : ' ';
        }
    }
    return indent;
}

std::string excerpt(Span span, const Sources& sources) {
    if (!span) {
        return {};
    }
    const SourceFile& file = sources[span.file];
    const Position begin = file.position(span.begin);
    const Position end = file.position(span.end);
    const std::string_view line = file.line(begin.line);
    const int width = end.line == begin.line ? end.column - begin.column : 1;
    return fmt::format("{:5} | {}\n      | {}^{}\n", begin.line, line, indent_to(line, begin.column),
                       std::string(std::max(width - 1, 0), '~'));
}

/// Two letters that changed places count as one edit.
size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
    std::iota(cost[0].begin(), cost[0].end(), 0);
    for (size_t i = 1; i <= a.size(); i++) {
        cost[i][0] = i;
        for (size_t j = 1; j <= b.size(); j++) {
            cost[i][j] =
                std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost.back().back();
}

} // namespace

std::string_view to_string(Severity severity) {
    switch (severity) {
    case Severity::Error:
        return "error";
    case Severity::Warning:
        return "warning";
    case Severity::Notice:
        break;
    }
    return "notice";
}

Diagnostic& Diagnostics::add(Diagnostic diagnostic) {
    return all_.emplace_back(std::move(diagnostic));
}

bool Diagnostics::has_errors() const {
    return std::any_of(all_.begin(), all_.end(), [](const Diagnostic& d) { return d.severity == Severity::Error; });
}

std::string render(const Diagnostic& diagnostic, const Sources& sources) {
    std::string text = heading(diagnostic.span, to_string(diagnostic.severity), diagnostic.message, sources);
    text += excerpt(diagnostic.span, sources);
    for (const Diagnostic::Note& note : diagnostic.notes) {
        text += note.span ? heading(note.span, "note", note.message, sources) + excerpt(note.span, sources)
                          : fmt::format("      = note: {}\n", note.message);
    }
    if (diagnostic.repair) {
        text += fmt::format("      = fix: write '{}'\n", diagnostic.repair->replacement);
    }
    return text;
}

std::optional<std::string> nearest_name(std::string_view name, const std::vector<std::string>& candidates) {
    std::optional<std::string> nearest;
    size_t best = (name.size() + 1) / 3 + 1;
    for (const std::string& candidate : candidates) {
        const size_t distance = edit_distance(name, candidate);
        if (distance < best) {
            best = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

} // namespace lw
