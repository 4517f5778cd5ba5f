#include "views/compare/paired_profiles.h"

#include "views/common/style/fonts.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/common/text/writing.h"
#include "views/verdict/verdict.h"

#include <QPainter>

#include <algorithm>

namespace lw {
namespace {

constexpr int paired_row_height = 28;
constexpr int paired_verdict_width = 124;

} // namespace

void PairedProfiles::set_comparison(const ComparedResult& compared, const Roster& roster) {
    rows_ = pair_profiles(compared);
    roster_ = roster;
    greatest_ms_ = 0;
    name_width_ = 64;
    for (const ProfilePair& row : rows_) {
        if (row.kind != ProfilePair::Kind::Total) {
            greatest_ms_ = std::max({greatest_ms_, row.before_ms.value_or(0), row.after_ms.value_or(0)});
        }
        const int name = QFontMetrics(code_font()).horizontalAdvance(QString::fromStdString(row.name));
        name_width_ = std::clamp(name + 20, name_width_, 200);
    }
    fit_page();
}

int PairedProfiles::page_height(int) const {
    return static_cast<int>(rows_.size() + 1) * paired_row_height;
}

void PairedProfiles::set_names(const QString& before, const QString& after) {
    before_name_ = before;
    after_name_ = after;
}

void PairedProfiles::paint_page(QPainter& painter, int width) const {
    const int half = (width - paired_verdict_width) / 2;
    QRect left(metrics::padding, 0, half - 2 * metrics::padding, paired_row_height);
    const auto verdict_box = [&] {
        return QRect(2 * half, left.top(), paired_verdict_width - metrics::padding, paired_row_height);
    };
    paint_words(painter, left, Qt::AlignLeft, before_name_, ui_font(12, QFont::DemiBold), theme().text);
    paint_words(painter, left.translated(half, 0), Qt::AlignLeft, after_name_, ui_font(12, QFont::DemiBold),
                theme().text);
    paint_words(painter, verdict_box(), Qt::AlignRight, "Verdict", ui_font(11), theme().faint);
    for (const ProfilePair& row : rows_) {
        left.translate(0, paired_row_height);
        if (&row == &rows_.front() || row.kind == ProfilePair::Kind::Total) {
            painter.fillRect(0, left.top() - 1, width, 1, theme().line);
        }
        paint_half(painter, left, row, false);
        paint_half(painter, left.translated(half, 0), row, true);
        if (row.change) {
            paint_verdict(painter, verdict_box(), *row.change);
        }
    }
    painter.fillRect(0, left.bottom(), width, 1, theme().line);
    painter.fillRect(half, 0, 1, left.bottom(), theme().line);
}

void PairedProfiles::paint_half(QPainter& painter, const QRect& box, const ProfilePair& row, bool is_after) const {
    const std::optional<double> ms = is_after ? row.after_ms : row.before_ms;
    const QString name = QString::fromStdString(row.name);
    const QRect time(box.left() + name_width_, box.top(), 64, box.height());
    const QRect rest(QPoint(time.right() + 12, box.top()), box.bottomRight());
    if (row.kind == ProfilePair::Kind::Total) {
        paint_words(painter, box, Qt::AlignLeft, name, ui_font(12, QFont::DemiBold), theme().text);
        paint_words(painter, time, Qt::AlignRight, format_time(*ms), ui_font(12, QFont::DemiBold), theme().text);
        return;
    }
    const bool is_stage = row.kind == ProfilePair::Kind::Stage;
    paint_words(painter, QRect(box.left() + 16, box.top(), name_width_ - 16, box.height()), Qt::AlignLeft, name,
                code_font(), ms && is_stage ? theme().text : theme().faint);
    paint_words(painter, time, Qt::AlignRight, ms > 0.0 ? format_time(*ms) : "–", ui_font(), theme().text);
    if (!ms) {
        paint_words(painter, rest, Qt::AlignLeft, "no loops of its own", ui_font(11), theme().faint);
        return;
    }
    const double total = *(is_after ? rows_.back().after_ms : rows_.back().before_ms);
    paint_words(painter, rest, Qt::AlignRight, format_share(total > 0 ? *ms / total : 0), ui_font(), theme().muted);
    const double middle = QRectF(box).center().y();
    const int length = *ms > 0 ? std::max(qRound(*ms / greatest_ms_ * (rest.width() - 54)), 2) : 0;
    const QRectF bar(rest.left(), middle - 5, length, 10);
    if (is_stage) {
        paint_swatch(painter, {box.left() + 4.5, middle}, roster_.color(row.func));
        paint_box(painter, bar, roster_.color(row.func), Qt::transparent, 2);
    } else {
        const QColor color = row.kind == ProfilePair::Kind::Idle ? theme().warn : theme().edge;
        paint_box(painter, QRectF(box.left(), middle - 4, 9, 9), Qt::transparent, color, 2);
        paint_hatched(painter, bar, color);
    }
}

} // namespace lw
