#include "app/slides/footer.h"

#include "engine/analysis/playback/stories/stepping.h"
#include "engine/live/playback/playback.h"
#include "engine/pipeline/pipeline.h"
#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/playback/run_names.h"

#include <QPainter>

namespace lw {
namespace {

constexpr double progress_height = 3;
constexpr double footer_padding = 16;
constexpr double value_padding = 7;

/// Gives its width.
double paint_words(QPainter& painter, const QRectF& room, const QString& text, const QFont& font, const QColor& colour,
                   Qt::Alignment side = Qt::AlignLeft) {
    const QFontMetricsF metrics(font);
    const QString shown = metrics.elidedText(text, Qt::ElideRight, room.width() + 1);
    painter.setFont(font);
    painter.setPen(colour);
    painter.drawText(room, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextDontClip, shown);
    return metrics.horizontalAdvance(shown);
}

/// The outermost loops give way if there is no room for all.
void paint_loop_values(QPainter& painter, QRectF room, QStringList loops) {
    const QFont font = code_font(12, QFont::DemiBold);
    const auto width_of = [&](const QString& text) {
        return QFontMetricsF(font).horizontalAdvance(text) + 2 * value_padding;
    };
    const auto total = [&] {
        return width_of(loops.join("")) + static_cast<double>(loops.size()) * (2 * value_padding + metrics::gap);
    };
    while (!loops.isEmpty() && total() > room.width()) {
        loops.removeFirst();
    }
    for (const QString& loop : loops) {
        const QRectF box(room.left(), room.center().y() - 11, width_of(loop), 22);
        painter.setPen(theme().line);
        painter.setBrush(theme().pane);
        painter.drawRoundedRect(box, metrics::radius, metrics::radius);
        paint_words(painter, box, loop, font, theme().text, Qt::AlignHCenter);
        room.setLeft(box.right() + metrics::gap);
    }
}

void paint_footer_part(QPainter& painter, const QRectF& part, const FooterWords& words) {
    painter.fillRect(QRectF(part.topLeft(), QSizeF(part.width(), progress_height)), theme().line);
    painter.fillRect(QRectF(part.topLeft(), QSizeF(part.width() * words.share, progress_height)), theme().accent);
    QRectF room = part.adjusted(footer_padding, progress_height, -footer_padding, 0);
    room.setRight(room.right() - paint_words(painter, room, words.progress, ui_font(), theme().muted, Qt::AlignRight) -
                  metrics::gap);
    room.setLeft(room.left() + paint_words(painter, room, words.stage, code_font(13, QFont::Bold), theme().text) +
                 metrics::padding);
    paint_loop_values(painter, room, words.loops);
}

} // namespace

FooterWords film_footer_words(const PlayState& state, int runner) {
    const Playback& playback = *state.runners[runner].playback;
    const Trace& trace = playback.replay->trace();
    const Tick tick = std::min(state.tick, trace.ticks);
    const int64_t all = playback.replay->all_work().all.stores;
    FooterWords words{.progress = tick == trace.ticks
                                      ? "finished after " + format_count(all, "store")
                                      : QString("%1 of %2")
                                            .arg(format_count(playback.replay->work_until(tick).all.stores),
                                                 format_count(all, "store")),
                      .share = std::min(1.0, (tick + 1.0) / std::max(trace.ticks, 1))};
    if (const EventId event = state.followed(runner)) {
        words.stage = QString::fromStdString(playback.lowered->pipeline->name_of(trace[event].stage));
        for (const LoopPosition& position : loop_position(trace, event)) {
            const PlayedLoopName name = played_loop_name(playback, position.loop);
            const QString owner = name.stage == words.stage ? QString() : name.stage + '.';
            const QString value =
                name.kind == "vector"
                    ? QString("%1…%2").arg(position.value).arg(position.value + trace[event].lanes - 1)
                    : QString::number(position.value);
            words.loops.append(owner + name.var + " = " + value);
        }
    }
    return words;
}

void paint_film_footer(QPainter& painter, double width, const PlayState& state) {
    painter.setRenderHint(QPainter::Antialiasing);
    const auto count = static_cast<int>(state.runners.size());
    const double part = (width - metrics::gap * (count - 1)) / count;
    for (int runner = 0; runner < count; runner++) {
        paint_footer_part(painter, QRectF(runner * (part + metrics::gap), 0, part, film_footer_height),
                          film_footer_words(state, runner));
    }
}

} // namespace lw
