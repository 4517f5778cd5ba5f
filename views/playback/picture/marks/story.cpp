#include "engine/analysis/playback/stories/store_story.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/playback/picture/marks/marks.h"
#include "views/playback/run_names.h"

#include <QStringList>

#include <algorithm>

namespace lw::board {
namespace {

/// What the card says of a tick.
struct Story {
    struct Line {
        QString name;
        QString note;
        QString value;
        bool is_good = false;
    };

    QString heading;
    /// Who does it, and what is odd about it.
    QString aside;
    bool is_alarming = false;
    /// Code, or else a sentence.
    QString subject;
    bool is_code = false;
    /// Of a vector, the number of its lanes.
    QString value;
    bool is_vector = false;
    std::vector<Line> lines;
};

/// `blur_x(4..7, 2)`.
QString name_of_cells(const Trace::Grid& grid, std::span<const CellId> cells) {
    std::vector<int32_t> low = grid.point_of(cells.front());
    std::vector<int32_t> high = low;
    for (const CellId cell : cells) {
        const std::vector<int32_t> point = grid.point_of(cell);
        for (size_t i = 0; i < point.size(); ++i) {
            low[i] = std::min(low[i], point[i]);
            high[i] = std::max(high[i], point[i]);
        }
    }
    QStringList coordinates;
    for (size_t i = 0; i < low.size(); ++i) {
        coordinates << (low[i] == high[i] ? QString::number(low[i]) : QString("%1..%2").arg(low[i]).arg(high[i]));
    }
    return QString("%1(%2)").arg(QString::fromStdString(grid.name), coordinates.join(", "));
}

Story::Line line_of_read(const Trace& trace, const PointRead& read) {
    constexpr int characters = 7;
    return {read.cell ? QString::fromStdString(trace.name_of(read.cell)) : "memory",
            QString::fromStdString(std::string(age_remark(read.age))),
            read.value ? short_value(*read.value, characters) : "?", read.age == PointRead::Age::Reused};
}

std::vector<Story::Line> lines_of_reads(const Sight& sight, bool one_by_one) {
    std::vector<Story::Line> lines;
    if (one_by_one) {
        lines.reserve(sight.reads.size());
        for (const PointRead& read : story_of_store(sight.trace, sight.followed).reads) {
            lines.push_back(line_of_read(sight.trace, read));
        }
        return lines;
    }
    std::map<GridId, std::vector<CellId>> cells;
    for (const Trace::Read& read : sight.reads) {
        cells[sight.trace.grid_of(read.cell)].push_back(read.cell);
    }
    for (const auto& [grid, of_grid] : cells) {
        lines.push_back({name_of_cells(sight.trace[grid], of_grid), format_count(std::ssize(of_grid), "read")});
    }
    return lines;
}

bool loses_update(const Sight& sight, CellId cell) {
    const auto lost = sight.facts.lost_updates.find(cell);
    return lost != sight.facts.lost_updates.end() &&
           std::ranges::binary_search(lost->second, sight.tick, {}, [&](EventId id) { return sight.trace[id].tick; });
}

Story story_of_storing(const Sight& sight, const StoreNow& store, size_t most_lines) {
    const std::span events(sight.trace.events.data() + store.first.index, size_t(store.lanes));
    const Trace::Event& first = events.front();
    std::vector<CellId> cells(events.size());
    std::ranges::transform(events, cells.begin(), &Trace::Event::cell);
    const auto lanes_with = [&](Trace::Tail tail) { return std::ranges::count(events, tail, &Trace::Event::tail); };
    const auto guarded = lanes_with(Trace::Tail::Guarded);

    Story story{.heading = guarded == store.lanes ? "Skipping"
                           : first.repeats > 0    ? "Storing again"
                                                  : "Storing now",
                .subject = name_of_cells(sight.trace[store.grid], cells),
                .is_code = true,
                .is_vector = store.lanes > 1};
    story.is_alarming = std::ranges::any_of(cells, [&](CellId cell) { return loses_update(sight, cell); });
    QStringList asides{sight.is_one_of_many(store.thread) ? played_thread_name(sight.trace.threads[store.thread])
                                                          : QString()};
    asides << (story.is_alarming                        ? "an update is lost"
               : guarded == store.lanes                 ? "guarded"
               : guarded > 0                            ? format_count(guarded, "lane") + " guarded"
               : lanes_with(Trace::Tail::Shifted) > 0   ? "shifted back"
               : lanes_with(Trace::Tail::RoundedUp) > 0 ? "rounded up"
                                                        : "");
    asides.removeAll("");
    story.aside = asides.join(", ");
    if (guarded == store.lanes) {
        story.lines = {{{}, "It lies outside what was asked for."}};
        return story;
    }
    story.value = store.lanes > 1 ? format_count(store.lanes, "lane")
                                  : short_value({sight.trace[store.grid].type, first.value}, 11);
    story.lines = lines_of_reads(sight, store.lanes == 1 && sight.reads.size() <= most_lines);
    if (story.lines.empty()) {
        story.lines = {{{}, "It reads nothing from memory."}};
    }
    return story;
}

Story story_of_moment(const Sight& sight, const Trace::Moment& moment) {
    const QString name = moment.grid ? sight.facts[moment.grid].name : QString();
    switch (moment.kind) {
    case Trace::Moment::Kind::Barrier:
        return {.heading = "Barrier",
                .subject = sight.moments.size() > 1
                               ? QString("%1 blocks wait").arg(sight.moments.size())
                               : QString("Block %1 waits").arg(sight.trace.threads[moment.thread].block),
                .lines = {{{}, "No thread goes on until all threads"}, {{}, "of its block have come here."}}};
    case Trace::Moment::Kind::CopyToDevice:
        return {.heading = "Copy", .subject = name + " goes to the device"};
    case Trace::Moment::Kind::CopyToHost:
        return {.heading = "Copy", .subject = name + " comes back to the host"};
    default:
        return {.heading = "Launch",
                .subject = name.isEmpty() ? "A kernel starts" : "The kernel of " + name + " starts"};
    }
}

Story story_of(const Sight& sight, size_t most_lines) {
    if (const auto store = std::ranges::find(sight.stores, true, &StoreNow::is_followed); store != sight.stores.end()) {
        return story_of_storing(sight, *store, most_lines);
    }
    if (!sight.moments.empty()) {
        return story_of_moment(sight, sight.moments.front());
    }
    if (sight.tick < sight.trace.ticks) {
        return {.heading = "Waiting", .subject = "Nothing is stored in this tick"};
    }
    const Work::OfGrid& work = sight.replay.all_work().all;
    return {.heading = "Finished",
            .subject = format_count(work.stores, "point") + " stored",
            .lines = {{{}, "computed again", format_count(work.repeats)}, {{}, "reads", format_count(work.reads)}}};
}

/// With its coordinates in the colour of numbers. Gives the width.
double add_code(const QString& code, QPointF left, Face face, Layer& layer) {
    const qsizetype open = code.lastIndexOf('(');
    const double start = left.x();
    const auto add = [&](const QString& part, const QColor& colour, bool is_bold) {
        const Face its_face{face.pixels, true, is_bold};
        layer.labels.push_back({part, left, Qt::AlignLeft, its_face, colour});
        left.rx() += its_face.width_of(part);
    };
    if (open < 0 || !code.endsWith(')')) {
        add(code, theme().text, face.bold);
    } else {
        add(code.left(open), theme().text, face.bold);
        add("(", theme().muted, false);
        add(code.mid(open + 1, code.size() - open - 2), theme().number, false);
        add(")", theme().muted, false);
    }
    return left.x() - start;
}

double add_subject(const Story& story, QPointF left, double width, Layer& layer) {
    const Face face{12, story.is_code, true};
    const QString subject = face.elided(story.subject, width, Qt::ElideMiddle);
    if (story.is_code) {
        return add_code(subject, left, face, layer);
    }
    layer.labels.push_back({subject, left, Qt::AlignLeft, face, theme().text});
    return face.width_of(subject);
}

void add_card_line(const Story::Line& line, double left, double right, double y, Layer& layer) {
    const Theme& t = theme();
    const Face note{line.name.isEmpty() ? 11 : 10, false, line.is_good};
    layer.labels.push_back({line.value, {right, y}, Qt::AlignRight, code_face, t.text});
    if (line.name.isEmpty()) {
        layer.labels.push_back({line.note, {left, y}, Qt::AlignLeft, note, t.muted});
        return;
    }
    const double note_right = right - (line.value.isEmpty() ? 0 : std::max(code_face.width_of(line.value), 30.0) + 10);
    const bool has_note =
        line.value.isEmpty() || code_face.width_of(line.name) + note.width_of(line.note) + 6 <= note_right - left;
    if (has_note) {
        layer.labels.push_back({line.note, {note_right, y}, Qt::AlignRight, note, line.is_good ? t.good : t.muted});
    }
    const double room = note_right - left - (has_note ? note.width_of(line.note) + 5 : 0);
    add_code(code_face.elided(line.name, room, Qt::ElideMiddle), {left, y}, code_face, layer);
}

void add_card(const Sight& sight, Layer& layer) {
    const Theme& t = theme();
    const QRectF card = sight.layout.card;
    const size_t most_lines = size_t((card.height() - card_heading - 8) / card_line + 0.01);
    Story story = story_of(sight, most_lines);
    if (story.lines.size() > most_lines) {
        const size_t more = story.lines.size() - most_lines + 1;
        story.lines.resize(most_lines);
        story.lines.back() = {{}, QString("and points of %1 more grids").arg(more)};
    }
    const double left = card.left() + 13;
    const double right = card.right() - 13;
    layer.plates.push_back({card, t.raised, t.line, 5});
    layer.labels.push_back({story.heading, {left, card.top() + 17}, Qt::AlignLeft, note_face, t.muted});
    const Face aside{11, false, story.is_alarming};
    layer.labels.push_back(
        {aside.elided(story.aside, right - left - note_face.width_of(story.heading) - 8, Qt::ElideLeft),
         {right, card.top() + 17},
         Qt::AlignRight,
         aside,
         story.is_alarming ? t.bad : t.muted});
    const Face value = story.is_vector ? strong_face : Face{15, true, true};
    layer.labels.push_back({story.value, {right, card.top() + 38}, Qt::AlignRight, value, t.text});
    add_subject(story, {left, card.top() + 38}, right - left - value.width_of(story.value) - 6, layer);
    if (!story.lines.empty()) {
        layer.plates.push_back({{left, card.top() + card_heading - 5, right - left, 1}, t.line, {}, 0});
    }
    double y = card.top() + card_heading + card_line / 2;
    for (const Story::Line& line : story.lines) {
        add_card_line(line, left, right, y, layer);
        y += card_line;
    }
}

void add_status(const Sight& sight, Layer& frame) {
    const Theme& t = theme();
    const QRectF line = sight.layout.status;
    const Story story = story_of(sight, 0);
    QPointF at(line.left() + 4, line.center().y());
    const auto add = [&](const QString& text, Face face, const QColor& colour) {
        if (!text.isEmpty() && at.x() + face.width_of(text) <= line.right()) {
            frame.labels.push_back({text, at, Qt::AlignLeft, face, colour});
            at.rx() += face.width_of(text) + 8;
        }
    };
    add(story.heading, note_face, t.muted);
    at.rx() += add_subject(story, at, line.right() - at.x(), frame) + 8;
    const bool is_vector = story.is_vector;
    add(is_vector || story.value.isEmpty() ? story.value : "= " + story.value,
        is_vector ? note_face : Face{12, true, true}, is_vector ? t.muted : t.text);
    add(story.aside, {11, false, story.is_alarming}, story.is_alarming ? t.bad : t.muted);
}

} // namespace

void add_story(const Sight& sight, Layer& layer, Layer& frame) {
    if (!sight.layout.card.isEmpty()) {
        add_card(sight, layer);
    } else {
        add_status(sight, frame);
    }
}

} // namespace lw::board
