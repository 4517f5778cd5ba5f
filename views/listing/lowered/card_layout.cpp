#include "views/listing/lowered/card_layout.h"

#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"

#include <QFontMetrics>

#include <algorithm>
#include <utility>

namespace lw {
namespace {

constexpr int card_line = 18;
constexpr int step_indent = 24;

int advance_of(const std::string& text, const QFont& font) {
    return QFontMetrics(font).horizontalAdvance(QString::fromStdString(text));
}

int title_width(const SymbolNote& note) {
    return 16 + advance_of(note.value.empty() ? note.name : note.name + " = " + note.value, code_font(12, QFont::Bold));
}

/// That at which only the sentence is broken.
int natural_width(const SymbolNote& note) {
    const int turn = advance_of(note.turn, ui_font(11));
    int width = std::max({title_width(note), turn, std::min(advance_of(note.meaning, ui_font()) + 2, 320)});
    width = std::max(width, std::min(title_width(note) + 24 + turn, 400));
    for (const SymbolNote::Step& step : note.steps) {
        width =
            std::max(width, step_indent + advance_of(step.text, ui_font()) + 16 + advance_of(step.figure, code_font()));
        for (const SymbolNote::Quote& quote : step.quotes) {
            width = std::max(width, step_indent + advance_of(quote.code, code_font(11)) + 12 +
                                        advance_of(quote.where, ui_font(11)));
        }
    }
    return note.ruler ? std::max(width, 320) : width;
}

} // namespace

CardLayout lay_out_card(const SymbolNote& note, int most_width) {
    constexpr int margin = metrics::padding;
    const int width = std::min(natural_width(note), most_width - 2 * margin);
    int y = 9;
    const auto row = [&](int height, int indent = 0) {
        return QRect(margin + indent, std::exchange(y, y + height), width - indent, height);
    };
    CardLayout layout;
    layout.title = row(20);
    if (!note.turn.empty()) {
        const int turn = advance_of(note.turn, ui_font(11)) + 1;
        const bool fits = title_width(note) + 16 + turn <= width;
        layout.turn = fits ? layout.title.adjusted(width - turn, 0, 0, 0) : row(card_line);
    }
    y += 2;
    const QString meaning = QString::fromStdString(note.meaning);
    layout.meaning = row(QFontMetrics(ui_font()).boundingRect(0, 0, width, 0, Qt::TextWordWrap, meaning).height());
    y += note.steps.empty() ? 0 : 12;
    for (const SymbolNote::Step& step : note.steps) {
        y += 6;
        layout.steps.push_back({row(card_line, step_indent)});
        for (size_t quote = 0; quote < step.quotes.size(); quote++) {
            layout.steps.back().quotes.push_back(row(card_line - 1, step_indent));
        }
    }
    if (note.ruler) {
        y += 19;
        layout.ruler = row(28);
    }
    layout.size = {width + 2 * margin, y + 10};
    return layout;
}

QPoint place_card(QSize card, const QRect& words, const QRect& room) {
    const int x = std::max(std::min(words.left() - metrics::padding, room.right() - card.width()), room.left());
    const int below = words.bottom() + 3;
    const int above = words.top() - 2 - card.height();
    if (below + card.height() <= room.bottom() || above >= room.top()) {
        return {x, below + card.height() <= room.bottom() ? below : above};
    }
    // It covers the line, but at least not the words.
    const int beside = words.right() + card.width() < room.right() ? words.right() + metrics::gap
                                                                   : words.left() - metrics::gap - card.width();
    return {std::max(beside, room.left()), std::max(room.bottom() - card.height(), room.top())};
}

} // namespace lw
