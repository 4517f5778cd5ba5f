#include "app/window/bars/status_bar.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/text/format.h"

#include <QPainter>

#include <algorithm>

namespace lw {

StatusBar::StatusBar(LiveLink& link) {
    setAccessibleName("Status");
    setFixedHeight(24);
    setAttribute(Qt::WA_OpaquePaintEvent);
    connect(&link, &LiveLink::submitted, this, [this] { set_state(Mood::Busy, "Lowering…"); });
    connect(&link, &LiveLink::lowered, this, [this](const auto& result) {
        lowering_ = "lowered in " + format_time(result->lower_ms);
        compiling_ = timing_ = sampling_ = QString();
        set_state(Mood::Busy, "Compiling…");
    });
    connect(&link, &LiveLink::not_run, this, [this] {
        timing_ = "this target is not run here";
        set_state(Mood::Good, "Up to date");
    });
    connect(&link, &LiveLink::compiled, this, [this, &link](const auto& result) {
        // A listing makes the code of a target that is not run, too.
        if (link.target().why_not_run.isEmpty()) {
            show_compiled(*result);
            if (!link.is_timed()) {
                timing_ = "not timed while a schedule is played or stepped through";
                set_state(Mood::Good, "Up to date");
            }
        }
    });
    connect(&link, &LiveLink::measured, this,
            [this, &link](const auto& result) { show_measured(*result, link.target()); });
    connect(&link, &LiveLink::failed, this, [this](const auto& result) { show_failure(*result); });
}

void StatusBar::show_compiled(const CompiledResult& result) {
    QStringList parts;
    if (result.units > 0 || result.kernels == 0) {
        parts << format_count(result.units_compiled) + " of " + format_count(result.units, "unit");
    }
    if (result.kernels > 0) {
        parts << format_count(result.kernels_compiled) + " of " + format_count(result.kernels, "kernel");
    }
    compiling_ = QString("compiled %1 in %2").arg(parts.join(" and "), format_time(result.compile_ms));
    set_state(Mood::Busy, "Running…");
}

void StatusBar::show_measured(const MeasuredResult& result, const TargetFacts& target) {
    const Profile& profile = result.profile;
    timing_ = "median of " + format_count(result.runs, "run") + (target.has_stand_in() ? " on Vulkan" : "");
    if (profile.samples > 0 && profile.device.empty()) {
        sampling_ =
            QString("%1, %2 unattributed")
                .arg(format_count(profile.samples, "sample"), format_share(profile.share(profile.unattributed_ms)));
    }
    set_state(result.settled ? Mood::Good : Mood::Busy, result.settled ? "Up to date" : "Measuring…");
}

void StatusBar::show_failure(const FailedResult& result) {
    const auto first = std::ranges::find(result.diagnostics, Severity::Error, &Diagnostic::severity);
    lowering_ = first == result.diagnostics.end() ? QString() : QString::fromStdString(first->message).simplified();
    compiling_ = timing_ = sampling_ = QString();
    set_state(Mood::Bad,
              format_count(std::ranges::count(result.diagnostics, Severity::Error, &Diagnostic::severity), "error"));
}

void StatusBar::set_state(Mood mood, const QString& state) {
    mood_ = mood;
    state_ = state;
    setAccessibleDescription(state);
    update();
}

void StatusBar::set_selected(const QString& name) {
    selected_ = name.isEmpty() ? name : name + " selected";
    update();
}

void StatusBar::set_cursor(int line, int column) {
    cursor_ = QString("Ln %1, Col %2").arg(line).arg(column);
    update();
}

void StatusBar::set_note(const QString& note) {
    note_ = note;
    update();
}

void StatusBar::set_playback(const QString& position, const QStringList& keys) {
    playback_ = position;
    playback_keys_ = keys;
    update();
}

void StatusBar::paintEvent(QPaintEvent*) {
    constexpr int gap = 20;
    QPainter painter(this);
    painter.fillRect(rect(), theme().window);
    painter.fillRect(0, 0, width(), 1, theme().line);
    painter.setFont(ui_font(11));
    const QFontMetrics measure = painter.fontMetrics();
    QRect room = rect().adjusted(28, 1, -metrics::padding, 0);

    painter.setPen(theme().faint);
    for (const QString& text : {cursor_, note_, selected_}) {
        if (text.isEmpty()) {
            continue;
        }
        painter.drawText(room, Qt::AlignRight | Qt::AlignVCenter, text);
        room.setRight(room.right() - std::max(measure.horizontalAdvance(text), 72) - gap);
    }

    const bool shows_playback = !playback_.isEmpty() && mood_ != Mood::Bad;
    if (mood_ == Mood::Bad) {
        paint_icon(painter, QRect(11, 7, 11, 11), "x-circle-fill", theme().bad);
    } else {
        const bool good = mood_ == Mood::Good || shows_playback;
        paint_icon(painter, QRect(13, 9, 7, 7), good ? "circle-fill" : "circle-half",
                   good ? theme().good : theme().accent);
    }
    painter.setPen(mood_ == Mood::Bad ? theme().bad : theme().muted);
    painter.drawText(room, Qt::AlignVCenter, shows_playback ? playback_ : state_);
    // A fixed place, so that the figures do not jump as the state changes.
    room.setLeft(room.left() + (shows_playback ? std::max(210, measure.horizontalAdvance(playback_) + gap) : 84));
    painter.setPen(theme().faint);
    for (const QString& text :
         shows_playback ? playback_keys_ : QStringList{lowering_, compiling_, timing_, sampling_}) {
        if (text.isEmpty()) {
            continue;
        }
        painter.drawText(room, Qt::AlignVCenter, measure.elidedText(text, Qt::ElideRight, std::max(room.width(), 0)));
        room.setLeft(room.left() + measure.horizontalAdvance(text) + gap);
    }
}

} // namespace lw
