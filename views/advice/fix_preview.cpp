#include "views/advice/fix_preview.h"

#include <QStringList>

#include <algorithm>

namespace lw {
namespace {

void add_stretch(std::vector<FixLine>& lines, FixPiece::Kind kind, std::string_view bytes) {
    QString text = QString::fromUtf8(bytes.data(), static_cast<qsizetype>(bytes.size()));
    const QStringList parts = text.remove('\r').replace('\t', ' ').split('\n');
    for (qsizetype index = 0; index < parts.size(); index++) {
        if (index > 0) {
            lines.emplace_back();
        }
        QString part = parts[index];
        while (lines.back().empty() && part.startsWith(' ')) {
            part.remove(0, 1);
        }
        if (!part.isEmpty()) {
            lines.back().push_back({kind, part});
        }
    }
}

} // namespace

std::vector<FixLine> preview_of(const std::string& text, const TextEdit& edit) {
    const std::string_view all = text;
    std::vector<FixLine> lines(1);
    uint32_t done = 0;
    for (const TextEdit::Replacement& replacement : edit.replacements) {
        add_stretch(lines, FixPiece::Kind::Same, all.substr(done, replacement.begin - done));
        add_stretch(lines, FixPiece::Kind::Removed, all.substr(replacement.begin, replacement.end - replacement.begin));
        add_stretch(lines, FixPiece::Kind::Added, replacement.text);
        done = replacement.end;
    }
    add_stretch(lines, FixPiece::Kind::Same, all.substr(done));
    std::erase_if(lines, [](const FixLine& line) {
        return std::ranges::all_of(line, [](const FixPiece& piece) {
            return piece.kind == FixPiece::Kind::Same || piece.text.trimmed().isEmpty();
        });
    });
    return lines;
}

} // namespace lw
