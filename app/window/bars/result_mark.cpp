#include "app/window/bars/result_mark.h"

#include "engine/live/verify/verdict.h"
#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"

#include <QLocale>
#include <QPainter>

namespace lw {
namespace {

constexpr int mark_text_left = metrics::icon + 7;

QFont mark_font() {
    return ui_font(13, QFont::Medium);
}

/// Rich text wraps, and what is escaped stays text.
QString tip_of(const QString& heading, const QStringList& sentences) {
    QString tip = "<nobr><b>" + heading.toHtmlEscaped() + "</b></nobr>";
    for (const QString& sentence : sentences) {
        tip += "<p style='margin: 5px 0 0'>" + sentence.toHtmlEscaped() + "</p>";
    }
    return tip;
}

} // namespace

ResultMark::ResultMark(LiveLink& link) {
    setAccessibleName("Result check");
    setObjectName("Result check");
    // Unlike a time, the mark is a claim about the text, so it must not outlast an edit.
    connect(&link, &LiveLink::submitted, this, &ResultMark::show_checking);
    connect(&link, &LiveLink::verified, this, [this](const auto& result) { show_verdict(*result); });
    connect(&link, &LiveLink::not_run, this, [this, &link] { show_not_checked(link.target().why_not_run); });
    connect(&link, &LiveLink::failed, this, [this](const auto& result) {
        show_not_checked(result->phase == FailedResult::Phase::Text ? "The source has an error."
                                                                    : "The pipeline did not run. Problems says why.");
    });
}

void ResultMark::show_state(const QString& icon_name, QColor Theme::* color, const QString& text, const QString& tip) {
    icon_name_ = icon_name;
    color_ = color;
    text_ = text;
    setToolTip(tip);
    setAccessibleDescription(text);
    update();
}

void ResultMark::show_checking() {
    show_state("circle", &Theme::faint, "checking…",
               tip_of("Checking", {"Once it is measured, the schedule is run at a small size and compared with the "
                                   "unscheduled pipeline."}));
}

void ResultMark::show_not_checked(const QString& why) {
    show_state("dash-circle", &Theme::faint, "not checked", tip_of("Not checked", {why}));
}

void ResultMark::show_verdict(const VerifiedResult& result) {
    const SizeCheck& check = result.telling();
    const QString size = QString::fromStdString(check.size);
    const QString detail = QString::fromStdString(check.detail);
    const auto number = [](int64_t count) { return QLocale(QLocale::English).toString(qlonglong{count}); };
    if (check.finding == SizeCheck::Finding::Skipped) {
        show_not_checked(QString("At %1, %2.").arg(size, detail));
    } else if (check.finding == SizeCheck::Finding::Differs) {
        show_state("x-circle-fill", &Theme::bad, "result differs",
                   tip_of("The result differs at " + size,
                          {detail + '.',
                           QString("%1 of %2 points differ.").arg(number(check.differing), number(check.compared))}));
    } else {
        QStringList sentences{
            QString("Points compared with the unscheduled pipeline: %1.").arg(number(check.compared))};
        if (result.uses_floats) {
            sentences << QString::fromStdString(tolerance_text());
        }
        if (check.on_edge > 0) {
            sentences << QString("Rounding decides %1 of them the other way.").arg(number(check.on_edge));
        }
        sentences << "‘loopwright verify’ tries awkward sizes too.";
        show_state("check-circle-fill", &Theme::good, "same result", tip_of("Same result at " + size, sentences));
    }
}

QSize ResultMark::sizeHint() const {
    // One width for all states, so that nothing beside it moves.
    return {mark_text_left + QFontMetrics(mark_font()).horizontalAdvance("result differs") + metrics::gap,
            metrics::control};
}

QSize ResultMark::minimumSizeHint() const {
    return {mark_text_left, metrics::control};
}

void ResultMark::paintEvent(QPaintEvent*) {
    if (text_.isEmpty()) {
        return;
    }
    QPainter painter(this);
    const QColor color = theme().*color_;
    paint_icon(painter, {0, (height() - metrics::icon) / 2, metrics::icon, metrics::icon}, icon_name_, color);
    if (width() >= sizeHint().width()) {
        painter.setFont(mark_font());
        painter.setPen(color_ == &Theme::good ? theme().text : color);
        painter.drawText(rect().adjusted(mark_text_left, 0, 0, 0), Qt::AlignVCenter, text_);
    }
}

} // namespace lw
