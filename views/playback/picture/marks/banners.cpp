#include "engine/live/playback/playback.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/playback/picture/marks/cell_marks.h"
#include "views/playback/picture/marks/colours.h"
#include "views/playback/picture/marks/marks.h"

#include <algorithm>

namespace lw::board {
namespace {

void add_race_title(const Sight& sight, Layer& frame) {
    const Theme& t = theme();
    const QRectF line = sight.layout.title;
    const double middle = line.center().y();
    const Tick ticks = sight.trace.ticks;
    const bool has_finished = sight.tick >= ticks;
    frame.plates.push_back({line.adjusted(0, 0, 0, -1), t.raised, t.line});

    const Face progress{11, false, has_finished};
    const QString longest = "✓ finished at tick " + format_count(sight.state.end());
    const QString words = has_finished
                              ? "✓ finished at tick " + format_count(ticks)
                              : QString("tick %1 of %2").arg(format_count(sight.tick + 1), format_count(ticks));
    frame.labels.push_back(
        {words, {line.right() - 8, middle}, Qt::AlignRight, progress, has_finished ? t.good : t.muted});

    // Both tracks have one scale, so the shorter run has the shorter track.
    const double right = line.right() - 18 - strong_face.width_of(longest);
    const double room = right - line.left() - 8;
    const double track = room >= 200 ? std::min(room * 0.4, 320.0) : 0;
    if (track > 0) {
        const double per_tick = track / std::max(sight.state.end(), 1);
        const QRectF whole(right - track, middle - 3, std::max(ticks * per_tick, 2.0), 5);
        frame.plates.push_back({whole, t.tint(t.edge, 0.35), {}, 2});
        frame.plates.push_back({{whole.topLeft(), QSizeF(std::max(2.0, std::min(sight.tick + 1, ticks) * per_tick), 5)},
                                has_finished ? t.good : t.accent,
                                {},
                                2});
    }
    const Face face{13, false, true};
    frame.labels.push_back({face.elided(sight.state.runners[sight.runner].title, room - track - 6),
                            {line.left() + 8, middle},
                            Qt::AlignLeft,
                            face,
                            t.text});
}

void add_scaling(const Sight& sight, Layer& frame, std::vector<Hotspot>& hotspots) {
    const Theme& t = theme();
    const QRectF line = sight.layout.scaling;
    const QString words = note_face.elided("factors scaled down: " + sight.facts.scaling, line.width() - 14);
    const double width = note_face.width_of(words) + 14;
    const QRectF box(line.right() - width, line.top() + 2, width, line.height() - 3);
    frame.labels.push_back(
        {words, box.center(), Qt::AlignHCenter, note_face, t.warn, {box, t.tint(t.warn), t.tint(t.warn, 0.5)}});
    QString tip = "These factors are played smaller than they are written, so that their tiles can be seen:";
    for (const Playback::ScaledFactor& factor : sight.facts.playback->scaled) {
        tip += QString("\n%1, %2: %3 → %4")
                   .arg(QString::fromStdString(factor.stage), QString::fromStdString(factor.var))
                   .arg(factor.written)
                   .arg(factor.played);
    }
    hotspots.push_back({Hotspot::Kind::Tip, box, tip});
}

/// Nothing for a key whose sample is no cell.
std::optional<CellMark> sample_cell(const Key& key, const QColor& hue) {
    using Look = CellMark::Look;
    CellMark mark = plain_mark(Look::Filled, hue);
    switch (key.kind) {
    case Key::Kind::Storing:
        return plain_mark(Look::Storing, theme().text);
    case Key::Kind::Thread:
        return plain_mark(Look::Storing, worker_colour(key.number));
    case Key::Kind::Spent:
        return plain_mark(Look::Spent, hue);
    case Key::Kind::Freed:
        return plain_mark(Look::Freed, hue);
    case Key::Kind::Allocated:
        return plain_mark(Look::Allocated, hue);
    case Key::Kind::NotYet:
        return plain_mark(Look::NotYet, hue);
    case Key::Kind::Guarded:
        return plain_mark(Look::Guarded, hue);
    case Key::Kind::Live:
        return mark;
    case Key::Kind::Read:
        mark_as_read(mark, hue, theme().text);
        return mark;
    case Key::Kind::Again:
        mark.times = 2;
        return mark;
    case Key::Kind::Shifted:
    case Key::Kind::RoundedUp:
        mark.tail = key.kind == Key::Kind::Shifted ? Trace::Tail::Shifted : Trace::Tail::RoundedUp;
        return mark;
    case Key::Kind::LostUpdate:
        mark.flag = CellMark::Flag::LostUpdate;
        return mark;
    case Key::Kind::Times:
        mark.fill = times_colour(key.number);
        return mark;
    case Key::Kind::Hit:
    case Key::Kind::Miss:
    case Key::Kind::FirstTouch:
        mark.flag = key.kind == Key::Kind::Hit    ? CellMark::Flag::None
                    : key.kind == Key::Kind::Miss ? CellMark::Flag::Miss
                                                  : CellMark::Flag::FirstTouch;
        mark.fill = reuse_colour(mark.flag);
        return mark;
    default:
        return std::nullopt;
    }
}

void add_sample(const Key& key, const QColor& hue, bool as_shades, Layer& frame) {
    const Theme& t = theme();
    const QRectF inner = key.box.adjusted(1, 1, -1, -1);
    if (std::optional<CellMark> mark = sample_cell(key, hue)) {
        if (as_shades && !mark->read.isValid()) {
            mark = CellMark{.look = CellMark::Look::Filled, .fill = shade_of(*mark, hue)};
        }
        mark->box = key.kind == Key::Kind::Storing ? key.box.adjusted(2, 2, -2, -2) : key.box;
        frame.cells.push_back(*mark);
    }
    switch (key.kind) {
    case Key::Kind::Storing:
        frame.outlines.push_back({Outline::Kind::Store, {}, frame.cells.back().box, t.text});
        break;
    case Key::Kind::Earlier:
        frame.outlines.push_back({Outline::Kind::Earlier, {}, inner, t.text});
        break;
    case Key::Kind::Room:
        frame.outlines.push_back({Outline::Kind::Room, {}, key.box.adjusted(2, 2, -2, -2), hue});
        break;
    case Key::Kind::Asked:
        frame.outlines.push_back({Outline::Kind::Asked,
                                  {},
                                  inner,
                                  t.text,
                                  {{inner.center().x(), inner.top(), inner.center().x(), inner.bottom()}}});
        break;
    case Key::Kind::Block:
        frame.outlines.push_back({Outline::Kind::Block, {}, inner, worker_colour(0)});
        break;
    case Key::Kind::Path:
        frame.strokes.push_back({Stroke::Kind::Path,
                                 {{key.box.left(), key.box.center().y()}, {key.box.right(), key.box.center().y()}},
                                 t.text});
        break;
    case Key::Kind::Order:
        for (double x = 0; x < key.box.width(); x += 2) {
            frame.plates.push_back(
                {{key.box.left() + x, key.box.top(), 2, key.box.height()}, order_colour(x / key.box.width()), {}, 0});
        }
        break;
    default:
        break;
    }
}

} // namespace

void add_banners(const Sight& sight, Layer& frame, std::vector<Hotspot>& hotspots) {
    if (!sight.layout.title.isEmpty()) {
        add_race_title(sight, frame);
    }
    if (!sight.facts.scaling.isEmpty()) {
        add_scaling(sight, frame, hotspots);
    }
}

void add_legend(std::span<const Key> keys, const QColor& hue, bool as_shades, Layer& frame) {
    for (const Key& key : keys) {
        add_sample(key, hue, as_shades, frame);
        const bool is_note = key.kind == Key::Kind::Note;
        frame.labels.push_back({key.words,
                                {key.box.right() + (is_note ? 0 : 7), key.box.center().y()},
                                Qt::AlignLeft,
                                note_face,
                                is_note ? theme().faint : theme().muted});
    }
}

} // namespace lw::board
