#include "views/advice/advice_card.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/common/text/sentence.h"
#include "views/common/text/whereabouts.h"

#include <QPainter>
#include <QRegularExpression>

#include <span>

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

constexpr int heading_height = 26;
constexpr int text_left = metrics::padding + metrics::icon + metrics::gap;
constexpr int most_fix_lines = 6;
constexpr QSize rounds_size(132, 62);
/// More would be too small to tell apart.
constexpr int64_t most_rounds = 12;
constexpr int most_drawn_threads = 24;

using Formats = QList<QTextLayout::FormatRange>;

/// The user's names lose their quotes, and are set as code.
std::unique_ptr<QTextLayout> prose(const QString& quoted, const QColor& color) {
    static const QRegularExpression name(R"((?<![\w'])'([^' ]+)')");
    QTextCharFormat plain;
    plain.setForeground(color);
    QTextCharFormat code;
    code.setFont(code_font());
    code.setForeground(theme().text);
    QString text;
    Formats formats;
    const auto add = [&](const QString& part, const QTextCharFormat& format) {
        formats.append({static_cast<int>(text.size()), static_cast<int>(part.size()), format});
        text += part;
    };
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : name.globalMatch(quoted)) {
        add(quoted.mid(done, match.capturedStart() - done), plain);
        add(match.captured(1), code);
        done = match.capturedEnd();
    }
    add(quoted.mid(done), plain);
    auto layout = std::make_unique<QTextLayout>(text, ui_font());
    layout->setFormats(formats);
    return layout;
}

Formats piece_formats(const PreviewPiece& piece, int start) {
    QTextCharFormat format;
    if (piece.kind != PreviewPiece::Kind::Kept) {
        const QColor color = piece.kind == PreviewPiece::Kind::Added ? theme().good : theme().bad;
        format.setForeground(color);
        format.setBackground(theme().tint(color, 0.14));
        format.setFontStrikeOut(piece.kind == PreviewPiece::Kind::Removed);
    } else {
        format.setForeground(theme().muted);
    }
    return {{start, static_cast<int>(piece.text.size()), format}};
}

std::unique_ptr<QTextLayout> code_line(const PreviewLine& line) {
    QString text;
    Formats formats;
    const auto add = [&](const PreviewPiece& piece) {
        formats += piece_formats(piece, static_cast<int>(text.size()));
        text += piece.text;
    };
    for (const PreviewPiece& piece : line) {
        if (piece.kind == PreviewPiece::Kind::Added && &piece != line.data() &&
            (&piece - 1)->kind == PreviewPiece::Kind::Removed) {
            add({" → "});
        }
        add(piece);
    }
    auto layout = std::make_unique<QTextLayout>(text, code_font(11));
    layout->setFormats(formats);
    return layout;
}

} // namespace

AdviceCard::AdviceCard(const Advice& advice, const Sources& sources, int width, bool is_open, QSize button)
    : advice_(advice), where_(format_whereabouts(advice.span, sources)), width_(width), height_(heading_height) {
    if (!is_open) {
        return;
    }
    int right = width - metrics::padding;
    if (advice.rounds && width >= 4 * rounds_size.width() &&
        advice.rounds->tasks <= most_rounds * advice.rounds->threads) {
        rounds_ = QRect(QPoint(right - rounds_size.width(), heading_height + 2), rounds_size);
        right = rounds_.left() - 2 * metrics::gap;
    }
    QString cause = as_sentence(advice.message);
    for (const Diagnostic::Note& note : advice.notes) {
        const QString where = format_whereabouts(note.span, sources);
        cause +=
            ' ' + (note.span ? as_sentence(note.message).chopped(1) + ": " + where + '.' : as_sentence(note.message));
    }
    add_paragraph(prose(cause, theme().muted), text_left, right);
    height_ += 6;
    if (advice.fix) {
        add_fix(*advice.fix, sources[advice.fix->edit.file].text(), button);
    } else {
        add_paragraph(prose("No small edit was found to help.", theme().faint), text_left, right);
    }
    height_ = std::max(height_, rounds_.bottom()) + metrics::gap;
}

void AdviceCard::add_paragraph(std::unique_ptr<QTextLayout> text, int left, int right) {
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    text->setTextOption(option);
    text->beginLayout();
    for (QTextLine line = text->createLine(); line.isValid(); line = text->createLine()) {
        line.setLineWidth(std::max(right - left, 40));
        line.setPosition(QPointF(left, height_ + 13 - std::round(line.ascent())));
        height_ += 17;
    }
    text->endLayout();
    paragraphs_.push_back(std::move(text));
}

void AdviceCard::add_fix(const Advice::Fix& fix, const std::string& source, QSize button) {
    const int right = rounds_.isEmpty() ? width_ - metrics::padding : rounds_.left() - 2 * metrics::gap;
    button_ = QRect(QPoint(text_left, height_), button);
    height_ += (button.height() - 17) / 2;
    add_paragraph(prose(QString::fromStdString(fix.summary), theme().text), button_.right() + metrics::padding, right);
    height_ = std::max(height_, button_.bottom() + 1) + 6;
    const std::vector<PreviewLine> lines = preview_of(source, fix.edit);
    const auto shown = std::ssize(lines) > most_fix_lines ? most_fix_lines - 1 : std::ssize(lines);
    for (const PreviewLine& line : std::span(lines).first(shown)) {
        add_paragraph(code_line(line), text_left, height_ < rounds_.bottom() ? right : width_ - metrics::padding);
    }
    if (shown < std::ssize(lines)) {
        add_paragraph(prose(QString("and %1 more lines").arg(std::ssize(lines) - shown), theme().faint), text_left,
                      right);
    }
}

void AdviceCard::paint(QPainter& painter) const {
    paint_heading(painter);
    for (const std::unique_ptr<QTextLayout>& paragraph : paragraphs_) {
        paragraph->draw(&painter, {});
    }
    if (!rounds_.isEmpty()) {
        paint_rounds(painter);
    }
}

void AdviceCard::paint_heading(QPainter& painter) const {
    paint_icon(painter, QRect(metrics::padding, (heading_height - metrics::icon) / 2, metrics::icon, metrics::icon),
               "lightbulb", theme().warn);
    QRect room(text_left, 0, width_ - text_left - metrics::padding, heading_height);
    const auto write = [&](const QString& words, const QFont& font, const QColor& color, Qt::Alignment side) {
        const QFontMetrics measure(font);
        const QString fitting = measure.elidedText(words, Qt::ElideRight, room.width());
        painter.setFont(font);
        painter.setPen(color);
        painter.drawText(room, static_cast<int>(side | Qt::AlignVCenter), fitting);
        const int taken = fitting.isEmpty() ? 0 : measure.horizontalAdvance(fitting) + metrics::padding;
        room.adjust(side == Qt::AlignLeft ? taken : 0, 0, side == Qt::AlignLeft ? 0 : -taken, 0);
    };
    write(where_, ui_font(), theme().accent, Qt::AlignRight);
    write(QString::fromStdString(stake_text(advice_)), ui_font(), theme().warn, Qt::AlignRight);
    write(QString::fromUtf8(title_of(advice_.kind)), ui_font(13, QFont::DemiBold), theme().text, Qt::AlignLeft);
    write(QString::fromStdString(advice_.subject), code_font(), theme().muted, Qt::AlignLeft);
}

void AdviceCard::paint_rounds(QPainter& painter) const {
    const auto [tasks, threads] = *advice_.rounds;
    const int64_t rounds = (tasks + threads - 1) / threads;
    const QRectF area = rounds_.adjusted(0, 0, 0, -16);
    const int rows = std::min(threads, most_drawn_threads);
    const QSizeF cell(area.width() / static_cast<double>(rounds), area.height() / rows);
    const int busy_rows = std::max(1, static_cast<int>((tasks - (rounds - 1) * threads) * rows / threads));
    for (int64_t round = 0; round < rounds; round++) {
        for (int row = 0; row < (round + 1 < rounds ? rows : busy_rows); row++) {
            const QPointF corner =
                area.topLeft() + QPointF(static_cast<double>(round) * cell.width(), row * cell.height());
            painter.fillRect(QRectF(corner, cell - QSizeF(2, cell.height() >= 4 ? 1 : 0)), theme().edge);
        }
    }
    const QPointF idle(area.right() - cell.width(), area.top() + busy_rows * cell.height());
    paint_hatched(painter, QRectF(idle, area.bottomRight() - QPointF(2, 0)), theme().warn);
    painter.setFont(ui_font(10));
    painter.setPen(theme().faint);
    painter.drawText(rounds_, Qt::AlignLeft | Qt::AlignBottom, format_count(threads, "thread"));
    painter.setPen(theme().warn);
    painter.drawText(rounds_.adjusted(0, 0, -2, 0), Qt::AlignRight | Qt::AlignBottom, "idle");
}

QString advice_tooltip(const Advice& advice) {
    const QString cause = as_sentence(advice.message);
    return advice.fix ? cause + "\nFix: " + as_sentence(advice.fix->summary) : cause;
}

} // namespace lw
