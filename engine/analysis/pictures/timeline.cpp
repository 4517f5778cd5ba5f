#include "engine/analysis/pictures/timeline.h"

#include "engine/analysis/figures.h"
#include "engine/analysis/marks.h"
#include "engine/analysis/profile.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <map>

namespace lw {
namespace {

using Activity = Recording::Activity;
using LaneKind = Timeline::Lane::Kind;

double ms_of(int64_t ns) {
    return static_cast<double>(ns) * 1e-6;
}

class TimelineBuilder {
public:
    TimelineBuilder(const Pipeline& pipeline, const Lowered& lowered, Timeline& timeline)
        : pipeline_(pipeline), ir_(*pipeline.ir), tree_(lowered.tree), timeline_(timeline) {}

    Timeline::Lane lane_of(const Recording::Track& track, LaneKind kind) {
        Timeline::Lane lane{.kind = kind};
        lane.bars.reserve(track.size());
        for (const Recording::Stretch& stretch : track) {
            // The device's clock is only placed beside the host's.
            const double begin_ms = std::max(ms_of(stretch.begin_ns), lane.bars.empty() ? 0 : lane.bars.back().end_ms);
            const double end_ms = std::max(ms_of(stretch.end_ns), begin_ms);
            const int work = work_for(stretch.activity, stretch.stmt);
            lane.bars.push_back({begin_ms, end_ms, work, stretch.first_turn, stretch.turns});
            lane.busy_ms += timeline_.works[work].is_wait() ? 0 : end_ms - begin_ms;
            timeline_.tasks += stretch.is_resumed ? 0 : stretch.turns;
        }
        return lane;
    }

private:
    int work_for(Activity activity, StmtId stmt) {
        const auto [known, is_new] = numbers_.try_emplace({activity, stmt}, timeline_.works.size());
        if (is_new) {
            timeline_.works.push_back(describe(activity, stmt));
        }
        return known->second;
    }

    Timeline::Work describe(Activity activity, StmtId stmt) const {
        Timeline::Work work{.activity = activity};
        if (activity == Activity::Interpreting) {
            work.title = "bounds, checks and allocations at the root";
        } else if (activity == Activity::AwaitingDevice) {
            work.title = "waits for the device, or hands work to it";
        } else {
            const Site& site = ir_[telling_statement(activity, stmt)].site;
            work.stage = definition_of(pipeline_, site.stage);
            work.func = work.stage ? pipeline_.stages[work.stage].func : FuncId();
            work.place = site.place;
            work.span = ir_.span(site.origin);
            work.label = work.stage ? pipeline_.name_of(work.stage) : "";
            name(work, ir_[stmt]);
            if (!work.is_wait()) {
                add_statements(stmt, work);
            }
        }
        return work;
    }

    /// It finds the stage's name in the label.
    void name(Timeline::Work& work, const Stmt& stmt) const {
        const std::string stage = work.label;
        if (const auto* transfer = stmt.as<Transfer>()) {
            work.label = ir_.buffers[transfer->buffer].name;
            work.func = ir_.buffers[transfer->buffer].func;
            work.stage = {};
            work.place = {};
            work.title =
                fmt::format("copy of {} to the {}", work.label, transfer->to == MemorySide::Device ? "device" : "host");
        } else if (work.activity == Activity::OnDevice) {
            work.title = "kernel of " + stage;
        } else if (work.activity == Activity::Task) {
            work.label = loop_name(stmt);
            work.title = fmt::format("parallel {} of {}", work.label, stage);
        } else if (work.activity == Activity::Joining) {
            work.title = stmt.as<For>() ? fmt::format("waits for the other tasks of {} of {}", loop_name(stmt), stage)
                                        : "waits for an async producer to start or end";
        } else if (work.activity == Activity::Acquiring) {
            work.title = "waits for the other side of an async producer";
        } else if (work.activity == Activity::Producing) {
            work.title = "async producer of " + stage;
        } else if (work.activity == Activity::Consuming) {
            work.title = stage + ", beside an async producer";
        } else {
            work.title = stage + ", on one thread";
        }
    }

    std::string loop_name(const Stmt& loop) const {
        const VarId scheduled = loop.site.place ? tree_[loop.site.place].name : VarId();
        return ir_[scheduled ? scheduled : loop.as<For>()->var].name;
    }

    bool is_async(FuncId func) const { return func && pipeline_.funcs[func].async_by; }

    bool reads_async(const Stmt& stmt) const {
        bool found = false;
        for_each_node(operands(stmt),
                      [&](Expr e) { found |= e->is_load() && is_async(ir_.buffers[e->buffer()].func); });
        return found;
    }

    /// A side of a Fork is known by the first statement in it that produces an async Func, or that reads one.
    StmtId telling_statement(Activity activity, StmtId stmt) const {
        StmtId found;
        if (activity == Activity::Producing || activity == Activity::Consuming) {
            for_each_stmt(ir_, stmt, [&](StmtId id) {
                const auto* produce = ir_[id].as<Produce>();
                if (!found &&
                    (activity == Activity::Producing ? produce && is_async(produce->func) : reads_async(ir_[id]))) {
                    found = id;
                }
            });
        }
        return found ? found : stmt;
    }

    void add_statements(StmtId stmt, Timeline::Work& work) const {
        if (const StageId stage = ir_[stmt].site.stage) {
            work.statements.push_back({stmt, pipeline_.stages[stage].func});
        }
        if (ir_[stmt].as<Fork>() || ir_[stmt].as<Kernel>()) {
            return;
        }
        for (const StmtId child : children(ir_[stmt])) {
            const auto* loop = ir_[child].as<For>();
            if (!(loop && loop->kind == LoopKind::Parallel) && !ir_[child].as<Kernel>() && !ir_[child].as<Transfer>()) {
                add_statements(child, work);
            }
        }
    }

    const Pipeline& pipeline_;
    const Ir& ir_;
    const LoopTree& tree_;
    Timeline& timeline_;
    std::map<std::pair<Activity, StmtId>, int> numbers_;
};

LaneKind kind_of_thread(const Recording& recording, const Recording::Track& track) {
    if (&track == recording.threads.data()) {
        return LaneKind::Main;
    }
    return !track.empty() && track.front().activity == Activity::Producing ? LaneKind::Async : LaneKind::Pool;
}

/// Threads have no order of their own, so they are numbered as they joined the run.
void order_and_name(std::vector<Timeline::Lane>& lanes) {
    std::ranges::stable_sort(lanes, {}, [](const Timeline::Lane& lane) {
        return std::tuple(lane.kind, lane.bars.empty(), lane.bars.empty() ? 0 : lane.bars.front().begin_ms);
    });
    const bool has_one_async = std::ranges::count(lanes, LaneKind::Async, &Timeline::Lane::kind) == 1;
    int pool = 1;
    int async = 0;
    for (Timeline::Lane& lane : lanes) {
        if (lane.kind == LaneKind::Pool) {
            lane.name = std::to_string(++pool);
        } else if (lane.kind == LaneKind::Async) {
            lane.name = has_one_async ? "async" : fmt::format("async {}", ++async);
        } else {
            lane.name = lane.kind == LaneKind::Main ? "main" : "device";
        }
    }
}

void sum_up(Timeline& timeline) {
    double host_ms = 0;
    double device_ms = 0;
    timeline.threads = 0;
    for (const Timeline::Lane& lane : timeline.lanes) {
        (lane.kind == LaneKind::Device ? device_ms : host_ms) += lane.busy_ms;
        timeline.threads += lane.kind == LaneKind::Device ? 0 : 1;
    }
    timeline.is_of_device = device_ms > host_ms;
    const double busy_ms = timeline.is_of_device ? device_ms : host_ms / timeline.threads;
    timeline.idle_share = timeline.recorded_ms > 0 ? std::clamp(1 - busy_ms / timeline.recorded_ms, 0.0, 1.0) : 0;
}

bool computes_on_host(const Timeline& timeline) {
    return std::ranges::any_of(timeline.works, [](const Timeline::Work& work) {
        return work.activity == Activity::Task || work.activity == Activity::Serial;
    });
}

} // namespace

bool Timeline::Work::is_wait() const {
    return activity == Activity::Joining || activity == Activity::Acquiring || activity == Activity::AwaitingDevice;
}

Timeline make_timeline(const Pipeline& pipeline, const Lowered& lowered, const Recording& recording) {
    Timeline timeline{.total_ms = ms_of(recording.run_ns), .recorded_ms = ms_of(recording.recorded_ns)};
    TimelineBuilder builder(pipeline, lowered, timeline);
    for (const Recording::Track& track : recording.threads) {
        timeline.lanes.push_back(builder.lane_of(track, kind_of_thread(recording, track)));
    }
    if (!recording.device.empty()) {
        timeline.lanes.push_back(builder.lane_of(recording.device, LaneKind::Device));
    }
    // Threads that got nothing to do are the point of the picture, unless the host only drives a device.
    if (computes_on_host(timeline)) {
        const int64_t joined = 1 + std::ranges::count(timeline.lanes, LaneKind::Pool, &Timeline::Lane::kind);
        timeline.lanes.resize(timeline.lanes.size() + std::max<int64_t>(recording.pool_threads - joined, 0));
    }
    order_and_name(timeline.lanes);
    sum_up(timeline);
    return timeline;
}

std::vector<StageShare> shares_of(const Timeline::Work& work, const Profile& profile) {
    std::map<FuncId, double> times;
    double total_ms = 0;
    for (const Timeline::Work::Statement& statement : work.statements) {
        if (const auto time = profile.statements.find(statement.stmt); time != profile.statements.end()) {
            times[statement.func] += time->second;
            total_ms += time->second;
        }
    }
    std::vector<StageShare> shares;
    for (const Profile::Stage& stage : profile.stages) {
        if (const auto time = times.extract(stage.func); time && time.mapped() > 0) {
            shares.push_back({stage.func, time.mapped() / total_ms});
        }
    }
    if (shares.empty() || work.activity == Activity::OnDevice) {
        return {{work.func, 1}};
    }
    return shares;
}

std::span<const Timeline::Bar> bars_between(const Timeline::Lane& lane, double begin_ms, double end_ms) {
    const auto first = std::ranges::lower_bound(lane.bars, begin_ms, {}, &Timeline::Bar::end_ms);
    const auto last = std::ranges::upper_bound(first, lane.bars.end(), end_ms, {}, &Timeline::Bar::begin_ms);
    return {first, last};
}

FoldedBars fold_bars(const Timeline& timeline, std::span<const Timeline::Bar> bars, double least_ms) {
    FoldedBars folded{.work = bars.front().work};
    double busy_ms = 0;
    double longest_ms = 0;
    for (const Timeline::Bar& bar : bars) {
        const double ms = bar.end_ms - bar.begin_ms;
        if (folded.count > 0 && (ms >= least_ms || bar.begin_ms - bars.front().begin_ms >= least_ms)) {
            break;
        }
        folded.count++;
        if (!timeline.works[bar.work].is_wait()) {
            busy_ms += ms;
            folded.work = ms > longest_ms ? bar.work : folded.work;
            longest_ms = std::max(longest_ms, ms);
        }
    }
    const double whole_ms = bars[folded.count - 1].end_ms - bars.front().begin_ms;
    folded.busy = whole_ms > 0 ? std::min(busy_ms / whole_ms, 1.0) : 0;
    return folded;
}

std::string title_of(const Timeline& timeline, const Timeline::Bar& bar) {
    const std::string& title = timeline.works[bar.work].title;
    if (bar.turns <= 1) {
        return bar.turns == 0 ? title : fmt::format("{}, turn {}", title, bar.first_turn);
    }
    return fmt::format("{}, turns {} to {}", title, bar.first_turn, bar.first_turn + bar.turns - 1);
}

std::string summary_of(const Timeline& timeline) {
    if (timeline.is_of_device) {
        return count_text(std::ssize(timeline.lanes.back().bars), "command") + " on the device";
    }
    if (timeline.tasks > 0) {
        return fmt::format("{} on {}", count_text(timeline.tasks, "task"), count_text(timeline.threads, "thread"));
    }
    return "no parallel loop";
}

} // namespace lw
