#include "views/verdict/verdict.h"

#include "engine/analysis/figures.h"
#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/text/format.h"
#include "views/common/text/writing.h"

#include <cmath>

namespace lw {
namespace {

bool is_usable_ratio(double ratio) {
    return ratio > 0 && std::isfinite(ratio);
}

QString ratio_words(double ratio) {
    return QString::fromStdString(ratio_text(ratio < 1 ? 1 / ratio : ratio)) + (ratio < 1 ? " faster" : " slower");
}

} // namespace

QColor verdict_color(const TimeChange& change) {
    if (change.verdict == TimeChange::Verdict::WithinNoise) {
        return theme().faint;
    }
    return change.verdict == TimeChange::Verdict::Faster ? theme().good : theme().bad;
}

QString verdict_icon(const TimeChange& change) {
    if (change.verdict == TimeChange::Verdict::WithinNoise) {
        return {};
    }
    return change.verdict == TimeChange::Verdict::Faster ? "caret-down-fill" : "caret-up-fill";
}

QString verdict_text(const TimeChange& change) {
    return QString::fromStdString(to_string(change));
}

QString verdict_range(const TimeChange& change) {
    if (!is_usable_ratio(change.low) || !is_usable_ratio(change.high)) {
        return {};
    }
    const bool is_faster = change.high < 1;
    return QString("between %1 and %2")
        .arg(ratio_words(is_faster ? change.high : change.low), ratio_words(is_faster ? change.low : change.high));
}

void paint_verdict(QPainter& painter, const QRectF& box, const TimeChange& change) {
    const QString sign = verdict_icon(change);
    const double width = paint_words(painter, box, Qt::AlignRight, verdict_text(change),
                                     sign.isEmpty() ? ui_font(11) : ui_font(12, QFont::Medium), verdict_color(change));
    if (!sign.isEmpty()) {
        paint_icon(painter, QRect(qRound(box.right() - width) - 14, qRound(box.center().y()) - 5, 10, 10), sign,
                   verdict_color(change));
    }
}

void paint_change(QPainter& painter, const QRect& cell, const std::optional<TimeChange>& change, QFont::Weight weight) {
    if (!change) {
        return;
    }
    if (change->verdict == TimeChange::Verdict::WithinNoise) {
        paint_verdict(painter, cell, *change);
        return;
    }
    if (!std::isfinite(change->factor())) {
        write_cell(painter, cell, Qt::AlignRight, change->before_ms == 0 ? "new" : "gone", ui_font(11), theme().muted);
        return;
    }
    const QColor color = verdict_color(*change);
    const double width = paint_words(painter, cell, Qt::AlignRight,
                                     QString::fromStdString(ratio_text(change->factor())), ui_font(12, weight), color);
    paint_icon(painter, QRect(cell.right() - qRound(width) - 13, cell.center().y() - 4, 10, 10), verdict_icon(*change),
               color);
}

} // namespace lw
