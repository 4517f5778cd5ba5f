#include "engine/analysis/playback/stories/store_story.h"

#include "engine/analysis/playback/stories/stepping.h"

#include <algorithm>
#include <unordered_set>

namespace lw {
namespace {

PointRead::Age age_of_store(const Trace& trace, EventId from, std::span<const LoopPosition> readers_loops) {
    const std::vector<LoopPosition> loops = loop_position(trace, from);
    PointRead::Age age = PointRead::Age::Earlier;
    for (size_t at = 0; at < std::min(loops.size(), readers_loops.size()); at++) {
        if (loops[at].loop != readers_loops[at].loop) {
            break;
        }
        if (loops[at].value != readers_loops[at].value) {
            return PointRead::Age::Reused;
        }
        age = PointRead::Age::New;
    }
    return age;
}

} // namespace

StoreStory story_of_store(const Trace& trace, EventId event) {
    StoreStory story{.event = event, .cell = trace[event].cell, .value = stored_value(trace, event)};
    const std::vector<LoopPosition> loops = loop_position(trace, event);
    int32_t index = trace[event].first_read;
    for (const Trace::Read& read : trace.reads_of(event)) {
        PointRead point{.cell = read.cell, .from = read.from, .index = index++};
        if (read.from) {
            point.value = stored_value(trace, read.from);
            point.age = read.cell == story.cell ? PointRead::Age::Own : age_of_store(trace, read.from, loops);
        } else {
            point.value = read.cell ? given_value(trace, read.cell) : std::nullopt;
            point.age = point.value ? PointRead::Age::Given : PointRead::Age::Unwritten;
        }
        story.reads.push_back(point);
    }
    return story;
}

EarlierReads earlier_reads(const Trace& trace, EventId first, EventId end, int32_t most_reads) {
    std::vector<EventId> queue;
    std::unordered_set<EventId> queued;
    const auto add_sources_of = [&](EventId event) {
        for (const Trace::Read& read : trace.reads_of(event)) {
            if (read.from && queued.insert(read.from).second) {
                queue.push_back(read.from);
            }
        }
    };
    for (EventId event = first; event < end; event.index++) {
        add_sources_of(event);
    }

    EarlierReads earlier;
    size_t done = 0;
    for (; done < queue.size() && std::ssize(earlier.cells) < most_reads; done++) {
        for (const Trace::Read& read : trace.reads_of(queue[done])) {
            if (read.cell) {
                earlier.cells.push_back(read.cell);
            }
        }
        add_sources_of(queue[done]);
    }
    earlier.is_complete = done == queue.size();
    std::ranges::sort(earlier.cells);
    earlier.cells.erase(std::ranges::unique(earlier.cells).begin(), earlier.cells.end());
    return earlier;
}

std::optional<Scalar> stored_value(const Trace& trace, EventId event) {
    if (trace[event].tail == Trace::Tail::Guarded) {
        return std::nullopt;
    }
    return Scalar{trace[trace.grid_of(trace[event].cell)].type, trace[event].value};
}

std::optional<Scalar> given_value(const Trace& trace, CellId cell) {
    const Trace::Grid& grid = trace[trace.grid_of(cell)];
    const size_t place = cell.index - grid.first.index;
    return place < grid.given.size() ? std::optional(Scalar{grid.type, grid.given[place]}) : std::nullopt;
}

std::string_view age_remark(PointRead::Age age) {
    switch (age) {
    case PointRead::Age::Given:
        return "given";
    case PointRead::Age::New:
        return "new this turn";
    case PointRead::Age::Reused:
        return "reused";
    case PointRead::Age::Earlier:
        return "computed earlier";
    case PointRead::Age::Own:
        return "so far";
    case PointRead::Age::Unwritten:
        break;
    }
    return "never written";
}

} // namespace lw
