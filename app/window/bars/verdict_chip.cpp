#include "app/window/bars/verdict_chip.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/common/text/format.h"
#include "views/common/text/writing.h"
#include "views/verdict/verdict.h"

#include <QPainter>

namespace lw {
namespace {

constexpr int chip_margin = 10;
constexpr int chip_sign_width = 17;

QFont chip_lead_font() {
    return ui_font(12, QFont::DemiBold);
}

QString verdict_tip(const ComparedResult& result, const QString& other) {
    QStringList lines{QString("%1 against %2 for %3, over %4 of runs in turns.")
                          .arg(format_time(result.total.after_ms), format_time(result.total.before_ms), other,
                               format_count(result.rounds, "round"))};
    if (const QString range = verdict_range(result.total); !range.isEmpty()) {
        lines << "The true change is " + range + '.';
    }
    if (result.disturbance != Disturbance::None) {
        lines << QString("These times are rough: %1.").arg(cause_of(result.disturbance));
    }
    if (!result.settled) {
        lines << "More rounds are under way.";
    } else if (result.total.verdict == TimeChange::Verdict::WithinNoise && !is_conclusive(result.total)) {
        lines << "The runs varied too much to tell more. A quieter machine may give a verdict.";
    }
    return lines.join('\n');
}

} // namespace

QString failure_sentence(const ComparedResult& result, const QString& before_name, const QString& after_name) {
    return (result.failure_is_of_before ? before_name + " does not run on these sizes and inputs: "
                                        : after_name + " does not run: ") +
           QString::fromStdString(first_error(*result.failure));
}

VerdictChip::VerdictChip() {
    setAccessibleName("Verdict");
    setFocusPolicy(Qt::NoFocus);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
}

void VerdictChip::show_result(const ComparedResult& result, const QString& other) {
    if (result.failure) {
        show_note("cannot compare", failure_sentence(result, other, "This version"));
        is_failure_ = true;
        return;
    }
    change_ = result.total;
    is_settled_ = result.settled;
    const bool is_noise = result.total.verdict == TimeChange::Verdict::WithinNoise;
    set_words(verdict_text(result.total), (is_noise ? " of " : " than ") + other, verdict_tip(result, other));
}

void VerdictChip::show_note(const QString& text, const QString& tip) {
    change_.reset();
    is_settled_ = false;
    set_words(text, {}, tip);
}

void VerdictChip::set_words(const QString& lead, const QString& tail, const QString& tip) {
    lead_ = lead;
    tail_ = tail;
    is_failure_ = false;
    setText(lead + tail);
    setToolTip(plain_tooltip(tip));
    updateGeometry();
    update();
}

QSize VerdictChip::minimumSizeHint() const {
    const int sign = change_ ? chip_sign_width : 0;
    return {2 * chip_margin + sign + QFontMetrics(chip_lead_font()).horizontalAdvance(lead_), metrics::control};
}

QSize VerdictChip::sizeHint() const {
    return minimumSizeHint() + QSize(QFontMetrics(ui_font()).horizontalAdvance(tail_), 0);
}

void VerdictChip::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const QString sign = change_ ? verdict_icon(*change_) : QString();
    const QColor color = is_failure_ ? theme().warn : sign.isEmpty() ? theme().muted : verdict_color(*change_);
    const bool has_tail = width() >= sizeHint().width();
    const QRect box({}, has_tail ? sizeHint() : minimumSizeHint());
    paint_box(painter, box, is_settled_ ? theme().tint(color, 0.14) : QColor(Qt::transparent),
              theme().tint(color, is_settled_ ? 0.14 : 0.35));
    QRectF room = box.adjusted(chip_margin, 0, 0, 0);
    if (!sign.isEmpty()) {
        paint_icon(painter, QRect(chip_margin, 8, 11, 11), sign, color);
    } else if (change_) {
        paint_words(painter, room, Qt::AlignLeft, "≈", ui_font(14, QFont::DemiBold), color);
    }
    room.setLeft(room.left() + (change_ ? chip_sign_width : 0));
    room.setLeft(room.left() +
                 paint_words(painter, room, Qt::AlignLeft, lead_, change_ ? chip_lead_font() : ui_font(), color));
    if (has_tail) {
        paint_words(painter, room, Qt::AlignLeft, tail_, ui_font(), color);
    }
}

} // namespace lw
