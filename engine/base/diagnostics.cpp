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

size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (size_t i = 0; i < a.size(); i++) {
        size_t diagonal = std::exchange(row[0], i + 1);
        for (size_t j = 0; j < b.size(); j++) {
            const size_t best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (a[i] == b[j] ? 0 : 1)});
            diagonal = std::exchange(row[j + 1], best);
        }
    }
    return row.back();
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
