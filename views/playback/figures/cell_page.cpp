#include "views/playback/figures/cell_page.h"

#include "engine/analysis/lowered_listing.h"
#include "engine/analysis/playback/stories/cell_story.h"
#include "engine/analysis/playback/stories/stepping.h"
#include "engine/analysis/playback/stories/store_story.h"
#include "engine/live/playback/playback.h"
#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/playback/run_names.h"

#include <algorithm>
#include <utility>

namespace lw {
namespace {

/// How many reads are listed of the store that is told in full, and of the others.
constexpr size_t most_listed_reads = 64;
constexpr size_t most_named_reads = 6;

QString in_page_color(const QColor& color, const QString& html) {
    return QString("<span style='color:%1'>%2</span>").arg(color.name(), html);
}

QString as_page_remark(const QString& html) {
    return QString("<span style='color:%1; font-size:11px'>%2</span>").arg(theme().faint.name(), html);
}

QString as_page_code(const QString& text) {
    return QString("<span style=\"font-family:'%1'; white-space:pre\">%2</span>")
        .arg(code_font().family(), text.toHtmlEscaped());
}

QString page_link(const QString& kind, int32_t index, const QString& html) {
    return QString("<a href='%1:%2' style='color:%3; text-decoration:none'>%4</a>")
        .arg(kind, QString::number(index), theme().accent.name(), html);
}

QString page_heading(const QString& title, const QString& remark = {}) {
    return QString("<p style='margin-top:10px; margin-bottom:2px'><b>%1</b>&nbsp; %2</p>")
        .arg(title, as_page_remark(remark));
}

QString page_sentence(const QString& html) {
    return "<p style='margin-top:2px; margin-bottom:0'>" + in_page_color(theme().muted, html) + "</p>";
}

QString page_row(const QString& mark, const QString& left, const QString& right) {
    return QString("<tr><td width='16'>%1</td><td>%2</td><td align='right' style='white-space:pre; "
                   "padding-left:6px'>%3</td></tr>")
        .arg(mark, left, right);
}

QString page_table(const QString& rows) {
    return "<table width='100%' cellspacing='0' cellpadding='1'>" + rows + "</table>";
}

QString page_value(const std::optional<Scalar>& value) {
    return value ? as_page_code(QString::fromStdString(scalar_text(*value))) : "";
}

QString times_in_words(int32_t count) {
    return count == 1 ? "once" : count == 2 ? "twice" : format_count(count) + " times";
}

QString tail_in_words(Trace::Tail tail) {
    switch (tail) {
    case Trace::Tail::Guarded:
        return "left out by a guard";
    case Trace::Tail::Shifted:
        return "in a shifted tile";
    case Trace::Tail::RoundedUp:
        return "rounded up, not asked for";
    case Trace::Tail::None:
        break;
    }
    return {};
}

QString home_in_words(Trace::Room::Home home) {
    switch (home) {
    case Trace::Room::Home::Callers:
        return "of the caller's";
    case Trace::Room::Home::Device:
        return "on the device";
    case Trace::Room::Home::Shared:
        return "of a block's shared memory";
    case Trace::Room::Home::Registers:
        return "of a thread's registers";
    case Trace::Room::Home::Host:
        break;
    }
    return "allocated";
}

class CellPageWriter {
public:
    CellPageWriter(const PlayState& state, const Roster& roster)
        : state_(state), roster_(roster), runner_(state.runners[state.chosen.runner]), playback_(*runner_.playback),
          trace_(playback_.replay->trace()), story_(story_of_cell(*playback_.replay, state.chosen.cell, state.tick)) {}

    QString page(const std::optional<Misses>& misses) const {
        return title() + page_sentence(condition()) + computations() + readers() + memory() + cache(misses);
    }

private:
    QString cell_link(CellId cell) const {
        return page_link("cell", cell.index, as_page_code(QString::fromStdString(trace_.name_of(cell))));
    }

    QString event_link(EventId event) const {
        return page_link("event", event.index, played_tick_name(playback_, trace_[event].tick).replace(' ', "&nbsp;"));
    }

    QString tick_link(Tick tick) const {
        QString name = tick < trace_.ticks ? played_tick_name(playback_, tick) : "the end";
        return page_link("tick", std::min(tick, trace_.ticks), name.replace(' ', "&nbsp;"));
    }

    QString thread_of(EventId event) const {
        return played_thread_name(trace_.threads[trace_[event].thread]).replace(' ', QChar::Nbsp);
    }

    /// Done, being done, or still to come.
    QString time_mark(EventId event) const {
        const Tick tick = trace_[event].tick;
        return tick == state_.tick ? in_page_color(theme().text, "●")
                                   : in_page_color(theme().faint, tick < state_.tick ? "✓" : "○");
    }

    QString title() const {
        const Trace::Grid& grid = trace_[story_.grid];
        QString remark = QString::fromStdString(short_name(grid.type));
        if (state_.runners.size() > 1) {
            remark += ", " + runner_.title.toHtmlEscaped();
        }
        const QString name = as_page_code(QString::fromStdString(trace_.name_of(story_.cell)));
        const QColor ink = story_.state.kind == CellState::Kind::Freed ? theme().faint : theme().text;
        return page_table(
            page_row(in_page_color(played_func_color(roster_, playback_, grid.func), "■"),
                     "<b style='font-size:13px'>" + name + "</b>&nbsp; " + as_page_remark(remark),
                     "<b style='font-size:13px'>" + in_page_color(ink, page_value(story_.value)) + "</b>"));
    }

    QString condition() const {
        const CellState& now = story_.state;
        if (now.kind == CellState::Kind::Given) {
            return "Given: it is in memory from the start.";
        }
        if (story_.at_end.stores == 0) {
            return story_.stores.count > 0 ? "Never computed: a guard leaves it out." : "Never computed.";
        }
        if (now.stores > 0 && trace_[now.latest].tick == state_.tick) {
            return "Being stored now.";
        }
        switch (now.kind) {
        case CellState::Kind::Live:
            return trace_[story_.grid].kind == BufferKind::Output ? "Stored in the output."
                                                                  : "Live: in memory, and still needed.";
        case CellState::Kind::Spent:
            return "Spent: still in memory, but not read from there again.";
        case CellState::Kind::Freed:
            return now.stores < story_.at_end.stores ? "Freed, so it must be computed again."
                                                     : "Freed: its value is gone.";
        case CellState::Kind::Allocated:
            return "Not yet computed, though its memory is allocated.";
        default:
            return "Not yet computed, and it has no memory yet.";
        }
    }

    /// The values of the loops that have several turns. Stages are named where more than one could be meant.
    QStringList turns_of(EventId event) const {
        const std::span<const StageActivity> stages = playback_.replay->stages();
        const StageActivity& stage = *std::ranges::find(stages, trace_[event].stage, &StageActivity::stage);
        const QString own = played_stage_name(playback_, stage);
        const bool has_updates = std::ranges::count(stages, stage.grid, &StageActivity::grid) > 1;
        QString named = has_updates ? QString() : own;
        QStringList clauses;
        for (const LoopPosition& loop : loop_position(trace_, event)) {
            if (playback_.replay->activity_of(loop.loop)->most_trips > 1) {
                const PlayedLoopName name = played_loop_name(playback_, loop.loop);
                const QString prefix = std::exchange(named, name.stage) != name.stage ? name.stage + ": " : "";
                clauses << prefix + name.var + "\u00a0=\u00a0" + QString::number(loop.value);
            }
        }
        if (has_updates && named != own) {
            clauses << own;
        }
        return clauses;
    }

    /// The turns, the lane, the thread and the tail.
    QString circumstances(EventId id) const {
        const Trace::Event& event = trace_[id];
        QStringList clauses = turns_of(id);
        if (event.lanes > 1) {
            clauses << QString("lane\u00a0%1 of\u00a0%2").arg(event.lane).arg(event.lanes);
        }
        if (trace_.threads.size() > 1) {
            clauses << thread_of(id);
        }
        if (event.tail != Trace::Tail::None) {
            clauses << tail_in_words(event.tail);
        }
        return clauses.join(", ").toHtmlEscaped();
    }

    /// Empty until the distances are known.
    QString access(int32_t distance) const {
        if (distance == ReuseDistances::no_access) {
            return {};
        }
        const QString why =
            distance == ReuseDistances::first_touch ? "first touch" : "distance " + format_count(distance);
        return as_page_remark(why + ", " +
                              (distance >= state_.cache.lines ? in_page_color(theme().bad, "miss") : "hit"));
    }

    QString reads_in_full(const StoreStory& store) const {
        QString rows;
        for (const PointRead& read : std::span(store.reads).first(std::min(store.reads.size(), most_listed_reads))) {
            const QString age = QString::fromStdString(std::string(age_remark(read.age)));
            const QString name = read.cell ? cell_link(read.cell) : "memory";
            rows += page_row(
                "",
                name + "&nbsp; " +
                    as_page_remark(read.age == PointRead::Age::Reused ? in_page_color(theme().good, age) : age),
                in_page_color(theme().muted, page_value(read.value)));
        }
        if (store.reads.size() > most_listed_reads) {
            rows +=
                page_row("", as_page_remark(QString("and %1 more").arg(store.reads.size() - most_listed_reads)), "");
        }
        return rows;
    }

    QString reads_in_short(const StoreStory& store) const {
        QStringList names;
        for (const PointRead& read : std::span(store.reads).first(std::min(store.reads.size(), most_named_reads))) {
            names << (read.cell ? cell_link(read.cell) : "unwritten memory");
        }
        const QString more = store.reads.size() > most_named_reads
                                 ? QString(" and %1 more").arg(store.reads.size() - most_named_reads)
                                 : "";
        return names.isEmpty() ? "" : page_row("", as_page_remark("reads " + names.join(", ") + more), "");
    }

    /// The rows of an excerpt, between links to what it leaves out.
    template <typename RowOf>
    QString excerpt(const CellStory::Excerpt& part, std::span<const EventId> whole, const RowOf& row_of) const {
        QString rows;
        if (part.skipped > 0) {
            rows +=
                page_row("",
                         as_page_remark(
                             QString("%1 earlier, from %2").arg(format_count(part.skipped), event_link(whole.front()))),
                         "");
        }
        for (const EventId event : part.events) {
            rows += row_of(event);
        }
        if (const int64_t later = part.count - part.skipped - std::ssize(part.events); later > 0) {
            rows += page_row(
                "", as_page_remark(QString("%1 later, up to %2").arg(format_count(later), event_link(whole.back()))),
                "");
        }
        return page_table(rows);
    }

    QString computations() const {
        if (story_.stores.count == 0) {
            return {};
        }
        const CellState& all = story_.at_end;
        QString remark = all.stores > 1 ? format_count(story_.state.stores) + " so far" : "";
        if (all.repeats > 0) {
            remark += "; " + format_count(all.repeats, "repeat") + " in all";
        }
        const auto row_of = [&](EventId event) {
            const StoreStory store = story_of_store(trace_, event);
            const QString again = trace_[event].repeats > 0 ? in_page_color(theme().warn, "again") + "&nbsp; " : "";
            return page_row(time_mark(event),
                            event_link(event) + "&nbsp; " + as_page_remark(again + circumstances(event)),
                            page_value(store.value)) +
                   (event == story_.telling ? reads_in_full(store) : reads_in_short(store));
        };
        return page_heading(all.stores == 0 ? "Left out" : "Computed " + times_in_words(all.stores), remark) +
               excerpt(story_.stores, playback_.replay->stores_of(story_.cell), row_of);
    }

    QString readers() const {
        const CellStory::Excerpt& readers = story_.readers;
        if (readers.count == 0) {
            return page_heading("Never read");
        }
        const auto row_of = [&](EventId event) {
            const int32_t distance = runner_.distances
                                         ? distance_of_read(trace_, *runner_.distances, event, story_.cell)
                                         : ReuseDistances::no_access;
            const QString who = trace_.threads.size() > 1 ? ", " + thread_of(event) : "";
            return page_row(time_mark(event),
                            cell_link(trace_[event].cell) + "&nbsp; " + as_page_remark(event_link(event) + who),
                            access(distance));
        };
        return page_heading("Read " + times_in_words(readers.count), format_count(readers.done) + " so far") +
               excerpt(readers, playback_.replay->readers_of(story_.cell), row_of);
    }

    QString memory() const {
        if (!story_.telling || !trace_[story_.telling].room) {
            return {};
        }
        const Trace::Event& store = trace_[story_.telling];
        const Trace::Room& room = trace_[store.room];
        const Trace::Grid& grid = trace_[story_.grid];
        QString words = QString("Element %1 of %2 %3")
                            .arg(format_count(store.offset), format_bytes(room.bytes), home_in_words(room.home));
        if (room.home != Trace::Room::Home::Callers) {
            words += (room.home == Trace::Room::Home::Host ? " at " : ", from ") + tick_link(room.from);
        }
        words += '.';
        const std::vector<int32_t> point = grid.point_of(story_.cell);
        for (const auto& [dimension, slot_count] : room.folds) {
            const QString name = QString::fromStdString(grid.dimensions[dimension].name).toHtmlEscaped();
            words +=
                QString(" Folded: %1&nbsp;=&nbsp;%2 lies in slot %3 of&nbsp;%4.")
                    .arg(name, QString::number(point[dimension]),
                         QString::number(euclidean_mod(point[dimension], slot_count)), QString::number(slot_count));
        }
        if (store.lost <= trace_.ticks) {
            words += (store.lost < room.until ? " Overwritten at " : " Freed at ") + tick_link(store.lost) + '.';
        }
        return page_heading("In memory", story_.at_end.stores > 1 ? "as of " + event_link(story_.telling) : "") +
               page_sentence(words);
    }

    QString cache(const std::optional<Misses>& misses) const {
        const QString heading = page_heading("In the cache", format_count(state_.cache.lines, "line") + " of " +
                                                                 format_bytes(state_.cache.line_bytes));
        if (!misses || !runner_.distances) {
            return heading + page_sentence("The misses are being counted…");
        }
        QString words = QString("%1 %2 in %3 %4 over the whole run.")
                            .arg(format_count(misses->misses), misses->misses == 1 ? "miss" : "misses",
                                 format_count(misses->accesses), misses->accesses == 1 ? "access" : "accesses");
        if (story_.telling) {
            words += " Its store: " + access(runner_.distances->of_stores[story_.telling.index]) + '.';
        }
        return heading + page_sentence(words) +
               page_sentence(
                   as_page_remark("The distance is how many other lines were touched since this one was last."));
    }

    const PlayState& state_;
    const Roster& roster_;
    const Runner& runner_;
    const Playback& playback_;
    const Trace& trace_;
    CellStory story_;
};

} // namespace

QString cell_page(const PlayState& state, const Roster& roster, const std::optional<Misses>& misses) {
    return CellPageWriter(state, roster).page(misses);
}

} // namespace lw
