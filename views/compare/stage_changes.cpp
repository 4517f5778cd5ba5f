#include "views/compare/stage_changes.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/common/text/format.h"
#include "views/common/text/writing.h"
#include "views/compare/comparison_rows.h"
#include "views/verdict/verdict.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

constexpr int card_heading_height = 36;
constexpr int card_line_height = 19;
constexpr int card_indent = 30;

constexpr int count_label_width = 140;
constexpr int count_column_width = 300;

/// Counts stand in two columns where there is room.
int count_lines(const Explanation::Stage& stage, int width) {
    const int counts = static_cast<int>(stage.counts.size());
    constexpr int room_of_the_rest = 968;
    int widest = 180;
    for (const Explanation::Item& item : stage.directives) {
        widest = std::max(widest, QFontMetrics(code_font()).horizontalAdvance(QString::fromStdString(item.text)));
    }
    return width >= widest + room_of_the_rest && counts > 3 ? (counts + 1) / 2 : counts;
}

/// Advice has the whole width, under the directives and counts.
int lines_above_advice(const Explanation::Stage& stage, int width) {
    return std::max(static_cast<int>(stage.directives.size()), count_lines(stage, width));
}

int card_height(const Explanation::Stage& stage, int width) {
    const int lines = lines_above_advice(stage, width) + static_cast<int>(stage.advice.size());
    return card_heading_height + (lines == 0 ? 0 : lines * card_line_height + metrics::gap);
}

int settings_height(const std::vector<Explanation::Count>& settings) {
    return settings.empty() ? 0 : static_cast<int>(settings.size()) * card_line_height + metrics::gap;
}

/// "before → after", with the arrow at `middle`.
void paint_before_and_after(QPainter& painter, const QRect& box, int middle, const QString& before,
                            const QString& after) {
    paint_words(painter, QRect(box.topLeft(), QPoint(middle - 12, box.bottom())), Qt::AlignRight, before, ui_font(),
                theme().muted);
    paint_icon(painter, QRect(middle - 5, box.center().y() - 4, 10, 10), "arrow-right", theme().faint);
    paint_words(painter, QRect(QPoint(middle + 12, box.top()), box.bottomRight()), Qt::AlignLeft, after,
                ui_font(12, QFont::Medium), theme().text);
}

void paint_changed_directives(QPainter& painter, QRect line, const Explanation::Stage& stage) {
    for (const Explanation::Item& item : stage.directives) {
        paint_words(painter, line, Qt::AlignLeft, item.added ? "+" : "−", code_font(12, QFont::Bold),
                    item.added ? theme().good : theme().bad);
        paint_code_line(painter, line.adjusted(18, 0, 0, 0), QString::fromStdString(item.text), code_font());
        line.translate(0, card_line_height);
    }
}

void paint_changed_advice(QPainter& painter, QRect line, const Explanation::Stage& stage) {
    for (const Explanation::Item& item : stage.advice) {
        const QColor color = item.added ? theme().warn : theme().good;
        paint_icon(painter, QRect(line.left() - 2, line.top() + 3, 12, 12), item.added ? "lightbulb" : "check-lg",
                   color);
        const double lead = paint_words(painter, line.adjusted(18, 0, 0, 0), Qt::AlignLeft,
                                        item.added ? "New advice" : "No longer", ui_font(12, QFont::Medium), color);
        paint_words(painter, QRectF(line).adjusted(26 + lead, 0, 0, 0), Qt::AlignLeft,
                    QString::fromStdString(item.text), ui_font(), theme().muted);
        line.translate(0, card_line_height);
    }
}

/// The columns of a card, which line up with those of its heading. Only their horizontal extents count.
struct CardColumns {
    explicit CardColumns(const QRect& row)
        : verdict(row.right() - metrics::padding - 104, row.top(), 104, row.height()),
          loss(verdict.left() - 190, row.top(), 180, row.height()),
          times(loss.left() - 190, row.top(), 180, row.height()),
          name(card_indent, row.top(), times.left() - card_indent, row.height()) {}

    QRect verdict;
    QRect loss;
    QRect times;
    QRect name;
};

void paint_count(QPainter& painter, const QRect& values, const Explanation::Count& count) {
    paint_words(painter,
                QRect(values.left() - count_label_width + 16, values.top(), count_label_width - 8, values.height()),
                Qt::AlignRight, QString::fromStdString(count.label), ui_font(11), theme().faint);
    paint_before_and_after(painter, values, values.center().x(), QString::fromStdString(count.before),
                           QString::fromStdString(count.after));
}

void paint_details(QPainter& painter, const QRect& line, const Explanation::Stage& stage) {
    const CardColumns at(line);
    const int counts = static_cast<int>(stage.counts.size());
    const int lines = count_lines(stage, line.width());
    const QRect first = at.times.translated(lines < counts ? -count_column_width : 0, 0);
    for (int index = 0; index < counts; index++) {
        paint_count(painter, first.translated(index / lines * count_column_width, index % lines * card_line_height),
                    stage.counts[index]);
    }
    const QRect whole = at.name.united(at.verdict);
    const QRect beside_counts(whole.topLeft(), QPoint(first.left() - count_label_width + 8, whole.bottom()));
    paint_changed_directives(painter, counts == 0 ? whole : beside_counts, stage);
    paint_changed_advice(painter, whole.translated(0, lines_above_advice(stage, line.width()) * card_line_height),
                         stage);
}

void paint_settings(QPainter& painter, QRect line, const std::vector<Explanation::Count>& settings) {
    for (const Explanation::Count& setting : settings) {
        paint_icon(painter, QRect(metrics::padding, line.top() + 4, 11, 11), "info-circle", theme().warn);
        const QString text = QString("%1:  %2  →  %3")
                                 .arg(QString::fromStdString(setting.label), QString::fromStdString(setting.before),
                                      QString::fromStdString(setting.after));
        paint_words(painter, line.adjusted(card_indent, 0, -metrics::padding, 0), Qt::AlignLeft, text, ui_font(),
                    theme().muted);
        line.translate(0, card_line_height);
    }
}

constexpr int card_columns_height = 28;

void paint_column_names(QPainter& painter, const QRect& row) {
    const CardColumns at(row);
    const QFont font = ui_font(11);
    paint_words(painter, at.name.adjusted(metrics::padding - card_indent, 0, 0, 0), Qt::AlignLeft,
                "Stage, in order of time lost", font, theme().faint);
    paint_words(painter, at.times, Qt::AlignHCenter, "Before and after", font, theme().faint);
    paint_words(painter, at.loss, Qt::AlignHCenter, "Gained and lost", font, theme().faint);
    paint_words(painter, at.verdict, Qt::AlignRight, "Verdict", font, theme().faint);
}

} // namespace

void StageChanges::set_comparison(const ComparedResult& compared, const Explanation* explanation,
                                  const Roster& roster) {
    stages_ = explained_stages(compared, explanation);
    settings_ = explanation ? explanation->settings : std::vector<Explanation::Count>();
    is_explained_ = explanation != nullptr;
    roster_ = roster;
    // Not less than a part of the total, lest noise be drawn large.
    greatest_ms_ = 0.1 * compared.total.after_ms;
    for (const Explanation::Stage& stage : stages_) {
        greatest_ms_ = std::max(greatest_ms_, std::abs(stage.time.change.lost_ms()));
    }
    fit_page();
}

int StageChanges::page_height(int width) const {
    int height = settings_height(settings_) + card_columns_height;
    for (const Explanation::Stage& stage : stages_) {
        height += card_height(stage, width);
    }
    return height;
}

void StageChanges::paint_page(QPainter& painter, int width) const {
    paint_settings(painter, {0, metrics::gap, width, card_line_height}, settings_);
    int top = settings_height(settings_);
    paint_column_names(painter, {0, top, width, card_columns_height});
    top += card_columns_height;
    for (const Explanation::Stage& stage : stages_) {
        painter.fillRect(0, top - 1, width, 1, theme().line);
        paint_heading(painter, {0, top, width, card_heading_height}, stage);
        paint_details(painter, {0, top + card_heading_height - 3, width, card_line_height}, stage);
        top += card_height(stage, width);
    }
    painter.fillRect(0, top - 1, width, 1, theme().line);
}

void StageChanges::paint_heading(QPainter& painter, const QRect& row, const Explanation::Stage& stage) const {
    const CardColumns at(row);
    const TimeChange& change = stage.time.change;
    const bool is_idle = !stage.time.before && !stage.time.after;
    if (const QPointF centre(metrics::padding + 4.5, QRectF(row).center().y()); is_idle) {
        paint_hatched(painter, {centre - QPointF(4.5, 4), QSizeF(9, 9)}, theme().warn);
    } else {
        paint_swatch(painter, centre, roster_.color(stage.time.after));
    }
    const double name = paint_words(painter, at.name, Qt::AlignLeft, QString::fromStdString(stage.time.name),
                                    code_font(13, QFont::Bold), theme().text);
    const bool is_untouched =
        is_explained_ && stage.remark.empty() && card_height(stage, row.width()) == card_heading_height;
    paint_words(painter, QRectF(at.name).adjusted(name + 10, 1, 0, 1), Qt::AlignLeft,
                is_untouched ? "the same directives, counts and advice" : QString::fromStdString(stage.remark),
                ui_font(11), is_untouched ? theme().faint : theme().muted);
    paint_before_and_after(painter, at.times, at.times.center().x(),
                           change.before_ms > 0 ? format_time(change.before_ms) : "–",
                           change.after_ms > 0 ? format_time(change.after_ms) : "–");
    paint_loss(painter, at.loss, change);
    if ((change.before_ms > 0 && change.after_ms > 0) || is_idle) {
        paint_verdict(painter, at.verdict, change);
    }
}

void StageChanges::paint_loss(QPainter& painter, const QRect& box, const TimeChange& change) const {
    const double lost = change.lost_ms();
    const int middle = box.center().x();
    const int length = greatest_ms_ > 0 ? qRound(std::abs(lost) / greatest_ms_ * (box.width() / 2.0 - 4)) : 0;
    const bool is_noise = change.verdict == TimeChange::Verdict::WithinNoise;
    paint_box(painter, QRect(lost > 0 ? middle + 1 : middle - length, box.center().y() - 4, length, 10),
              is_noise ? theme().edge : verdict_color(change), Qt::transparent, 2);
    painter.fillRect(middle, box.center().y() - 8, 1, 18, theme().edge);
    // The figure stands on the side that the bar leaves free.
    const QRect figure(lost > 0 ? box.left() : middle + 8, box.top(), box.width() / 2 - 8, box.height());
    if (lost != 0) {
        paint_words(painter, figure, lost > 0 ? Qt::AlignRight : Qt::AlignLeft,
                    (lost > 0 ? "+" : "−") + format_time(std::abs(lost)),
                    ui_font(12, is_noise ? QFont::Normal : QFont::DemiBold), verdict_color(change));
    }
}

} // namespace lw
