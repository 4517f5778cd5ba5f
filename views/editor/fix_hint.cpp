#include "views/editor/fix_hint.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/common/text/format.h"

#include <QPainter>

namespace lw {
namespace {

constexpr int hint_height = 16;
/// For the icon.
constexpr int hint_indent = 20;

} // namespace

FixHint::FixHint(const std::string& replacement, const QRect& room) {
    const QFontMetrics measure(ui_font(11));
    for (const QString& words : {format_fix(replacement), QString("fix"), QString()}) {
        const int gap = words.isEmpty() ? 0 : metrics::gap;
        const int width =
            hint_indent + measure.horizontalAdvance(words) + gap + measure.horizontalAdvance(fix_keys) + 6;
        if (width <= room.width()) {
            words_ = words;
            box_ = QRect(room.left(), room.top() + (room.height() - hint_height) / 2, width, hint_height);
            return;
        }
    }
}

void FixHint::paint(QPainter& painter) const {
    if (box_.isNull()) {
        return;
    }
    paint_box(painter, box_, theme().tint(theme().accent, 0.12), theme().tint(theme().accent, 0.45), 3);
    paint_icon(painter, QRect(box_.left() + 5, box_.top() + 3, 10, 10), "wrench-adjustable", theme().accent);
    const QRect words = box_.adjusted(hint_indent, 0, -6, 0);
    painter.setFont(ui_font(11));
    painter.setPen(theme().accent);
    painter.drawText(words, Qt::AlignVCenter, words_);
    painter.setPen(theme().muted);
    painter.drawText(words, Qt::AlignVCenter | Qt::AlignRight, fix_keys);
}

} // namespace lw
