#include "views/playback/figures/count_lines.h"

#include "views/common/style/fonts.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/common/text/writing.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace lw {
namespace {

QColor color_of_tone(CountLine::Tone tone, const QColor& plain) {
    return tone == CountLine::Tone::Plain ? plain : tone == CountLine::Tone::Good ? theme().good : theme().bad;
}

double width_of_words(const QString& words, const QFont& font) {
    return QFontMetricsF(font).horizontalAdvance(words);
}

void paint_count_gauge(QPainter& painter, const QRectF& box, double share, const QColor& color) {
    paint_box(painter, box, theme().line, Qt::transparent, 1.5);
    if (share > 0) {
        const QRectF part(box.topLeft(), QSizeF(std::max(box.width() * std::min(share, 1.0), 2.0), box.height()));
        paint_box(painter, part, color.isValid() ? color : theme().edge, Qt::transparent, 1.5);
    }
}

/// At the right of the box, without its second part if that does not fit. Gives where it starts.
double paint_count_figure(QPainter& painter, QRectF box, const CountLine::Figure& figure, int pixels) {
    const QFont strong = ui_font(pixels, QFont::DemiBold);
    const QFont weak = ui_font(std::min(pixels - 1, 12));
    if (!figure.rest.isEmpty() &&
        width_of_words(figure.now, strong) + width_of_words(figure.rest, weak) + 4 <= box.width()) {
        // The two sizes share a baseline.
        const QRectF lower = box.translated(0, pixels > 13 ? 1 : 0);
        box.setRight(box.right() - paint_words(painter, lower, Qt::AlignRight, figure.rest, weak, theme().faint) - 4);
    }
    return box.right() - paint_words(painter, box, Qt::AlignRight, figure.now, strong, theme().text);
}

void paint_bar_line(QPainter& painter, const QRectF& box, const CountLine& line) {
    const QRectF words(box.left(), box.top() + 2, box.width(), 20);
    CountLine::Figure figure = line.figures[0];
    const double wanted = width_of_words(line.label, ui_font()) +
                          width_of_words(figure.now, ui_font(15, QFont::DemiBold)) +
                          width_of_words(figure.rest, ui_font()) + metrics::padding;
    if (wanted > box.width() && !figure.brief.isEmpty()) {
        figure.rest = figure.brief;
    }
    const double left = paint_count_figure(painter, words.adjusted(40, 0, 0, 0), figure, 15);
    paint_words(painter, QRectF(words.left(), words.top() + 1, left - words.left() - metrics::gap, words.height()),
                Qt::AlignLeft, line.label, ui_font(), theme().muted, Qt::ElideMiddle);
    paint_count_gauge(painter, QRectF(box.left(), box.top() + 25, box.width(), 6), figure.share, line.color);
}

void paint_tile_line(QPainter& painter, QRectF box, const CountLine& line) {
    if (box.left() > 0) {
        painter.fillRect(QRectF(box.left(), box.top() + 7, 1, 34), theme().line);
        box.setLeft(box.left() + metrics::gap + 1);
    }
    box.setRight(box.right() - 2);
    const QString& figure = line.figures[0].now;
    int pixels = 18;
    while (pixels > 11 && width_of_words(figure, ui_font(pixels, QFont::DemiBold)) > box.width()) {
        pixels--;
    }
    paint_words(painter, QRectF(box.left(), box.top() + 4, box.width(), 24), Qt::AlignLeft, figure,
                ui_font(pixels, QFont::DemiBold), color_of_tone(line.tone, theme().text));
    paint_words(painter, QRectF(box.left(), box.top() + 27, box.width(), 15), Qt::AlignLeft, line.label, ui_font(11),
                theme().faint, Qt::ElideMiddle);
}

void paint_race_line(QPainter& painter, const QRectF& box, const CountLine& line) {
    const double verdict = 52;
    const double label = std::max(std::round(box.width() * 0.3), 86.0);
    const double column = std::floor((box.width() - label - verdict) / 2);
    const QRectF words(box.left(), box.top() + 1, box.width(), 18);
    const bool is_titles = line.kind == CountLine::Kind::Titles;
    paint_words(painter, QRectF(words.topLeft(), QSizeF(label, words.height())), Qt::AlignLeft, line.label, ui_font(11),
                theme().muted, Qt::ElideMiddle);
    for (int at = 0; at < std::ssize(line.figures); at++) {
        const QRectF cell(box.left() + label + at * column + 6, words.top(), column - 6, words.height());
        if (is_titles) {
            // The first title has the room of the labels too.
            paint_words(painter, cell.adjusted(at == 0 ? -label : 0, 0, 0, 0), Qt::AlignRight, line.figures[at].now,
                        ui_font(11, QFont::DemiBold), theme().text);
        } else {
            paint_count_figure(painter, cell, line.figures[at], 11);
            paint_count_gauge(painter, QRectF(cell.left(), cell.bottom(), cell.width(), 3), line.figures[at].share,
                              line.color);
        }
    }
    paint_words(painter, words.adjusted(box.width() - verdict + 2, 0, 0, 0), Qt::AlignRight, line.difference,
                ui_font(11, line.tone == CountLine::Tone::Plain ? QFont::Normal : QFont::Medium),
                color_of_tone(line.tone, theme().faint));
}

void paint_count_line(QPainter& painter, const QRectF& box, const CountLine& line) {
    switch (line.kind) {
    case CountLine::Kind::Bar:
        return paint_bar_line(painter, box, line);
    case CountLine::Kind::Tile:
        return paint_tile_line(painter, box, line);
    case CountLine::Kind::Race:
    case CountLine::Kind::Titles:
        return paint_race_line(painter, box, line);
    case CountLine::Kind::Note:
        painter.setFont(ui_font(11));
        painter.setPen(theme().faint);
        painter.drawText(box, Qt::TextWordWrap | Qt::AlignVCenter, line.label);
    }
}

} // namespace

void CountLines::set_lines(std::vector<CountLine> lines) {
    lines_ = std::move(lines);
    lay_out();
    update();
}

void CountLines::lay_out() {
    boxes_ = lay_out_counts(lines_, width());
    setFixedHeight(boxes_.empty() ? 0 : boxes_.back().bottom() + 1);
}

bool CountLines::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    for (size_t at = 0; at < lines_.size(); at++) {
        if (boxes_[at].contains(help->pos())) {
            const QString words = lines_[at].text() + '\n' + lines_[at].help;
            QToolTip::showText(help->globalPos(), plain_tooltip(words.trimmed()), this, boxes_[at]);
        }
    }
    return true;
}

void CountLines::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    for (size_t at = 0; at < lines_.size(); at++) {
        if (boxes_[at].intersects(event->rect())) {
            paint_count_line(painter, boxes_[at], lines_[at]);
        }
    }
}

void CountLines::resizeEvent(QResizeEvent*) {
    lay_out();
}

} // namespace lw
