#include "views/common/edit_preview.h"

#include <QStringList>

#include <algorithm>

namespace lw {
namespace {

using PieceKind = PreviewPiece::Kind;

/// In characters.
constexpr qsizetype longest_line = 84;
constexpr qsizetype least_kept = 12;

void add_piece(std::vector<PreviewLine>& lines, std::string_view text, PieceKind kind) {
    const QStringList parts = QString::fromUtf8(text).remove('\r').replace('\t', ' ').split('\n');
    for (qsizetype index = 0; index < parts.size(); index++) {
        if (index > 0) {
            lines.emplace_back();
        }
        QString part = parts[index];
        while (lines.back().empty() && part.startsWith(' ')) {
            part.remove(0, 1);
        }
        if (!part.isEmpty()) {
            lines.back().push_back({part, kind});
        }
    }
}

/// Cuts the middle out of what stays, since its ends say whose line it is and where in it the change comes.
void shorten(PreviewLine& line) {
    qsizetype excess = -longest_line;
    for (const PreviewPiece& piece : line) {
        excess += piece.text.size();
    }
    // What follows the last change may run off the end.
    excess -= line.back().kind == PieceKind::Kept ? line.back().text.size() : 0;
    for (PreviewPiece& piece : line) {
        const qsizetype cut = std::min(excess + 1, piece.text.size() - 2 * least_kept);
        if (piece.kind == PieceKind::Kept && cut > 1) {
            piece.text.replace(least_kept, cut, "…");
            excess -= cut - 1;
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
        return std::ranges::all_of(line, [](const PreviewPiece& piece) {
            return piece.kind == PieceKind::Kept || piece.text.trimmed().isEmpty();
        });
    });
    std::ranges::for_each(lines, shorten);
    return lines;
}

} // namespace lw
