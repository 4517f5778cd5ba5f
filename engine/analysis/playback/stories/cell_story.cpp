#include "engine/analysis/playback/stories/cell_story.h"

#include "engine/analysis/playback/stories/store_story.h"

#include <algorithm>

namespace lw {
namespace {

CellStory::Excerpt excerpt_round(std::span<const EventId> events, EventId end, int32_t longest) {
    const auto count = static_cast<int32_t>(events.size());
    const auto done = static_cast<int32_t>(std::ranges::lower_bound(events, end) - events.begin());
    const int32_t length = std::min(count, longest);
    const int32_t skipped = std::clamp(done - (length + 1) / 2, 0, count - length);
    return {events.subspan(skipped, length), skipped, done, count};
}

} // namespace

CellStory story_of_cell(const Replay& replay, CellId cell, Tick tick, int32_t longest_excerpt) {
    const Trace& trace = replay.trace();
    const EventId end = replay.events_in(tick).second;
    const std::span<const EventId> stores = replay.stores_of(cell);
    CellStory story{.cell = cell,
                    .grid = trace.grid_of(cell),
                    .state = replay.state_of(cell, tick),
                    .stores = excerpt_round(stores, end, longest_excerpt),
                    .readers = excerpt_round(replay.readers_of(cell), end, longest_excerpt),
                    .at_end = replay.state_of(cell, trace.ticks)};
    story.value = story.state.latest ? stored_value(trace, story.state.latest) : given_value(trace, cell);
    if (story.state.stores > 0) {
        story.telling = story.state.latest;
    } else if (story.at_end.stores > 0) {
        story.telling =
            *std::ranges::find_if(stores, [&](EventId store) { return trace[store].tail != Trace::Tail::Guarded; });
    }
    return story;
}

int32_t distance_of_read(const Trace& trace, const ReuseDistances& distances, EventId reader, CellId cell) {
    const std::span<const Trace::Read> reads = trace.reads_of(reader);
    const auto read = std::ranges::find(reads, cell, &Trace::Read::cell);
    return read == reads.end() ? ReuseDistances::no_access
                               : distances.of_reads[trace[reader].first_read + (read - reads.begin())];
}

Misses misses_of_cell(const Replay& replay, const ReuseDistances& distances, int32_t lines, CellId cell) {
    Misses misses;
    for (const EventId store : replay.stores_of(cell)) {
        misses.add(distances.of_stores[store.index], lines);
    }
    for (const EventId reader : replay.readers_of(cell)) {
        misses.add(distance_of_read(replay.trace(), distances, reader, cell), lines);
    }
    return misses;
}

} // namespace lw
