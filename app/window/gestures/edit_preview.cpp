#include "app/window/gestures/edit_preview.h"

#include <algorithm>

namespace lw {
namespace {

using PieceKind = PreviewPiece::Kind;

/// In characters. Of a longer stretch that stays, both ends are shown: they say whose line it is, and where in it.
constexpr int longest_kept = 33;

void add_piece(std::vector<PreviewLine>& lines, std::string_view text, PieceKind kind) {
    const QStringList parts = QString::fromUtf8(text.data(), std::ssize(text)).split('\n');
    for (qsizetype index = 0; index < parts.size(); index++) {
        if (index > 0) {
            lines.emplace_back();
        }
        QString part = parts[index];
        while (lines.back().empty() && !part.isEmpty() && part.front().isSpace()) {
            part.remove(0, 1);
        }
        if (kind == PieceKind::Kept && part.size() > longest_kept) {
            part = part.first(longest_kept / 2) + "…" + part.last(longest_kept / 2);
        }
        if (!part.isEmpty()) {
            lines.back().push_back({part, kind});
        }
    }
}

} // namespace

std::vector<PreviewLine> preview_of(std::string_view text, const TextEdit& edit) {
    std::vector<PreviewLine> lines(1);
    size_t done = 0;
    for (const TextEdit::Replacement& change : edit.replacements) {
        add_piece(lines, text.substr(done, change.begin - done), PieceKind::Kept);
        add_piece(lines, text.substr(change.begin, change.end - change.begin), PieceKind::Removed);
        add_piece(lines, change.text, PieceKind::Added);
        done = change.end;
    }
    add_piece(lines, text.substr(done, text.find('\n', done) - done), PieceKind::Kept);
    std::erase_if(lines, [](const PreviewLine& line) {
        return std::ranges::all_of(line, [](const PreviewPiece& piece) { return piece.kind == PieceKind::Kept; });
    });
    return lines;
}

} // namespace lw
