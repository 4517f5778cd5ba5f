#include "views/playback/picture/layout/reuse_facts.h"

namespace lw::board {

ReuseFacts::ReuseFacts(const Trace& trace, std::shared_ptr<const ReuseDistances> distances)
    : distances_(std::move(distances)), last_(trace.cell_count, -1) {
    for (EventId id{0}; id.index < std::ssize(trace.events); ++id.index) {
        const Trace::Event& event = trace[id];
        int32_t index = event.first_read;
        for (const Trace::Read& read : trace.reads_of(id)) {
            note(read.cell, event.tick, distances_->of_reads[index++]);
        }
        note(event.cell, event.tick, distances_->of_stores[id.index]);
    }
}

void ReuseFacts::note(CellId cell, Tick tick, int32_t distance) {
    if (!cell || distance == ReuseDistances::no_access) {
        return;
    }
    int32_t& last = last_[cell.index];
    Worst worst = last < 0 ? Worst() : records_[last].worst;
    if (distance == ReuseDistances::first_touch) {
        worst.first_touch = true;
    } else if (distance > worst.distance) {
        worst.distance = distance;
    } else {
        return;
    }
    records_.push_back({tick, worst, last});
    last = int32_t(records_.size()) - 1;
}

ReuseFacts::Worst ReuseFacts::until(CellId cell, Tick tick) const {
    int32_t index = last_[cell.index];
    while (index >= 0 && records_[index].tick > tick) {
        index = records_[index].before;
    }
    return index < 0 ? Worst() : records_[index].worst;
}

} // namespace lw::board
