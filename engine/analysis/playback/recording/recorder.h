#pragma once

#include "engine/analysis/playback/recording/lockstep.h"
#include "engine/analysis/playback/recording/memories.h"
#include "engine/analysis/playback/recording/stmt_notes.h"

#include <memory_resource>

namespace lw::tracing {

/// Writes down what the threads of a Lockstep do. `recorder.cpp` has what concerns memory, and `events.cpp` the stores
/// and guards.
class Recorder : private Lockstep {
public:
    Recorder(const Pipeline& pipeline, const Lowered& lowered, const TraceOptions& options, Draft& draft);

    void record(const Arguments& arguments);

private:
    /// What a store has worked out, and will write when all threads have read.
    struct Write {
        Scalar value;
        std::byte* element = nullptr;
        Memories::Memory* memory = nullptr;
        EventId event;
    };

    bool observe(StmtId id) override;
    void remembering(StmtId cached) override;
    void happen(Trace::Moment::Kind kind, StmtId stmt, int32_t thread) override;
    void make_writes() override;
    Scalar load(Expr e) override;

    void open_given(BufferId id);
    void allocate(StmtId id, const Allocate& allocate);
    Trace::Room::Home home_of(const Allocate& allocate);
    void transfer(StmtId id, const Transfer& transfer);
    std::vector<int64_t> key_of(StmtId cached);
    void recall(StmtId cached);
    void feed(StmtId id, Expr reader);
    void spend(int64_t steps);

    /// Starts a lane from nothing, so that it makes each of its loads itself.
    void enter_lane(int lane);
    int32_t integer(Expr e) { return static_cast<int32_t>(evaluate(e).payload); }
    /// Leaves the coordinates at the end of `coordinates_`.
    std::byte* element_of(BufferId id, const Buffer& buffer, std::span<const Expr> coordinates);

    void store(const Store& store, const StmtNote& note);
    void store_lane(const Store& store, const StmtNote& note, Trace::Event event);
    void add_fed_reads(const StmtNote& note, const Trace::Event& event);
    uint16_t repeats_of_update(const Witness& witness, StageId stage);
    void guard(const If& branch, const StmtNote& note);
    void skip(const StmtNote& note, const Witness& witness, size_t depth, int lane, int lanes);
    bool is_spare_thread(const Witness& witness);
    std::optional<int64_t> own_turn_of(PlaceId loop);
    /// An event of the current thread and tick, without a cell yet.
    Trace::Event event_for(const StmtNote& note, const Witness& witness);
    void add_guarded(Trace::Event event, const Witness& witness);
    EventId add_event(Trace::Event event, const Witness& witness);
    TurnId turn_of(const Witness& witness);
    void begin_productions(Fiber& owner, PlaceId point);
    void note_production(StmtId id);

    const Pipeline& pipeline_;
    const Lowered& lowered_;
    const LoopTree& tree_;
    const TraceOptions& options_;
    Draft& draft_;
    StmtNotes notes_;
    Memories memories_;
    int64_t work_ = 0;
    std::vector<Write> writes_;
    /// Where loads are noted, if they are.
    std::vector<FiberNotes::LaneRead>* heard_ = nullptr;
    std::vector<FiberNotes::LaneRead> store_reads_;
    /// A stack, since a coordinate may hold a load.
    std::vector<int64_t> coordinates_;
    /// Of the last event.
    std::vector<int32_t> point_;
    /// The sources of each buffer of a Cached statement, by its key.
    std::map<std::vector<int64_t>, std::vector<std::vector<int32_t>>> remembered_;
    /// Both by a hash: the turns that several threads may meet in, and how often an update has made a store.
    std::pmr::monotonic_buffer_resource arena_;
    std::pmr::unordered_map<uint64_t, TurnId> shared_turns_{&arena_};
    std::pmr::unordered_map<uint64_t, uint16_t> update_counts_{&arena_};
};

} // namespace lw::tracing
