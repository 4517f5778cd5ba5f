#include "engine/analysis/advice/model/prices.h"
#include "engine/analysis/advice/remedies/loop_moves.h"
#include "engine/analysis/advice/remedies/placements.h"
#include "engine/analysis/advice/rules/rules.h"
#include "engine/analysis/advice/words.h"
#include "engine/analysis/figures.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

namespace lw::advising {
namespace {

constexpr double least_overhead = 0.1;
constexpr double least_efficiency = 0.85;
constexpr double few_launches = 8;

/// A stage's parallel loops, and all that runs in them.
class TaskCheck {
public:
    TaskCheck(const Situation& situation, const RunningStage& stage)
        : situation_(situation), stage_(stage), loop_(*stage.own(LoopKind::Parallel)),
          inside_(situation.stages_inside(loop_.place)) {
        for (const RunningStage* inner : inside_) {
            wall_ += inner->wall;
            share_ += inner->share;
            work_ += inner->cycles.computing() + inner->cycles.traffic();
        }
    }

    void add_to(Findings& findings) const {
        const auto counted = situation_.evidence.counts.loops.find(loop_.place);
        if (counted == situation_.evidence.counts.loops.end() || wall_ <= 0) {
            return;
        }
        const Counts::Loop& counts = counted->second;
        if (counts.entries > few_launches && stage_.launching >= std::max(least_overhead * wall_, stage_.tasking)) {
            add_launches(findings, counts);
        } else if (stage_.tasking >= least_overhead * wall_) {
            add_tiny(findings, counts);
        } else if (std::ranges::all_of(inside_,
                                       [&](const RunningStage* inner) { return inner->speedup == stage_.speedup; }) &&
                   stage_.speedup < least_efficiency * situation_.processor.threads) {
            add_few(findings);
        }
    }

private:
    Finding& add(Findings& findings, AdviceKind kind, DirectiveId directive, std::string message,
                 double fraction) const {
        Finding& finding =
            add_finding(findings, situation_, kind, stage_, situation_.pipeline.span_of(directive), std::move(message));
        finding.advice.place = loop_.place;
        finding.advice.share = share_ * fraction;
        finding.cycles = wall_ * fraction;
        return finding;
    }

    /// The same stage, or the one at the root around it, in parallel along an outer loop and no longer along this one.
    Remedies further_out() const {
        const Move serial = made_serial(situation_, stage_, loop_);
        const RunningStage* root = situation_.find(stage_.around.front().stage);
        if (stage_.trips_of(LoopKind::Parallel) > static_cast<double>(loop_.trips)) {
            return {{fmt::format("Leave '{}' serial, as a loop around it is parallel", loop_.name), {serial}}};
        }
        Remedies remedies = root ? parallelisings(situation_, *root, &loop_) : Remedies();
        for (Remedy& remedy : remedies) {
            remedy.moves.insert(remedy.moves.begin(), serial);
        }
        remedies.push_back({fmt::format("Leave '{}' serial", loop_.name), {serial}});
        return remedies;
    }

    void add_launches(Findings& findings, const Counts::Loop& counts) const {
        const auto self = std::ranges::find(stage_.around, loop_.place, &RunningLoop::place);
        const RunningLoop& outer = self == stage_.around.begin() ? *self : *(self - 1);
        add(findings, AdviceKind::ManyLaunches, loop_.scheduled.marked_by,
            fmt::format("the parallel loop '{}' of '{}' starts {} times, once in each turn of '{}', and each time the "
                        "threads are woken and waited for",
                        loop_.name, stage_.name, amount_text(counts.entries), outer.name),
            (stage_.launching + stage_.tasking) / wall_)
            .offer(further_out());
    }

    void add_tiny(Findings& findings, const Counts::Loop& counts) const {
        Finding& finding =
            add(findings, AdviceKind::TinyTasks, loop_.scheduled.marked_by,
                fmt::format("'{}' of '{}' makes {} tasks of {} points each, which cost about as much to hand "
                            "out as to do",
                            loop_.name, stage_.name, amount_text(counts.turns),
                            amount_text(stage_.counts->points / counts.turns)),
                (stage_.launching + stage_.tasking) / wall_);
        const RunningLoop* inner = task_size();
        if (inner) {
            const double wanted = 100 * price::parallel_task * counts.turns / work_;
            finding.offer(
                resized(*inner, inner->trips * static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(wanted) + 1))));
        }
        finding.offer(further_out());
    }

    void add_few(Findings& findings) const {
        const int threads = situation_.processor.threads;
        const auto tasks = static_cast<int64_t>(stage_.trips_of(LoopKind::Parallel));
        const int64_t idle = threads - tasks % threads;
        const RunningLoop* inner = task_size();
        Finding& finding =
            add(findings, AdviceKind::FewTasks, inner ? loop_.scheduled.made_by : loop_.scheduled.marked_by,
                fmt::format("'{}' of '{}' makes {} for {} threads, so {} {}", loop_.name, stage_.name,
                            count_text(tasks, "task"), threads,
                            idle == 1 ? "one thread waits" : fmt::format("{} threads wait", idle),
                            tasks < threads ? "throughout" : "through the last round"),
                1 - stage_.speedup / threads);
        finding.advice.rounds = {tasks, threads};
        for (int64_t size = inner ? inner->trips / 2 : 0; size >= 1 && finding.remedies.size() < 2; size /= 2) {
            const int64_t more = tasks / loop_.trips * ((loop_.trips * inner->trips + size - 1) / size);
            if (speedup_of(static_cast<double>(more), threads) >= 0.95 * threads) {
                finding.offer(resized(*inner, size));
            }
        }
        finding.offer(further_out());
    }

    /// The loop within a task that was split from the parallel one.
    const RunningLoop* task_size() const {
        const RunningLoop* partner = partner_of(situation_, stage_, loop_);
        return partner && split_behind(situation_, stage_, loop_)->outer.var == loop_.scheduled.var &&
                       partner->is_serial()
                   ? partner
                   : nullptr;
    }

    Remedies resized(const RunningLoop& inner, int64_t size) const {
        const int64_t tasks = (loop_.trips * inner.trips + size - 1) / size;
        return {{fmt::format("Make {} of {} along '{}'", count_text(tasks, "task"), size,
                             situation_.ir[split_behind(situation_, stage_, loop_)->old.var].name),
                 {move_on(stage_, Move::SetFactor{inner.name, size})}}};
    }

    const Situation& situation_;
    const RunningStage& stage_;
    /// The innermost.
    const RunningLoop& loop_;
    std::vector<const RunningStage*> inside_;
    double wall_ = 0;
    double share_ = 0;
    double work_ = 0;
};

} // namespace

void find_serial_stages(const Situation& situation, Findings& findings) {
    const int threads = situation.processor.threads;
    for (const RunningStage& stage : situation.stages) {
        if (threads < 2 || !stage.is_at_root() || stage.loops.empty() || stage.is_on_device() ||
            stage.own(LoopKind::Parallel)) {
            continue;
        }
        std::vector<const RunningStage*> serial = situation.stages_inside(stage.loops.front().place);
        std::erase_if(serial, [](const RunningStage* inner) { return inner->speedup != 1 || inner->is_on_device(); });
        Remedies remedies = parallelisings(situation, stage);
        std::ranges::move(stage.is_update() ? partial_sums(situation, stage) : Remedies(),
                          std::back_inserter(remedies));
        if (remedies.empty()) {
            continue;
        }
        Finding& finding =
            add_finding(findings, situation, AdviceKind::SerialStage, stage, {},
                        fmt::format("'{}' has no parallel loop, so it runs on one of {} threads", stage.name, threads));
        finding.advice.place = stage.loops.front().place;
        for (const RunningStage* inner : serial) {
            finding.lose(*inner, 1 - 1.0 / threads);
        }
        finding.offer(std::move(remedies));
    }
}

void find_poor_tasks(const Situation& situation, Findings& findings) {
    for (const RunningStage& stage : situation.stages) {
        if (stage.own(LoopKind::Parallel) && !stage.is_on_device()) {
            TaskCheck(situation, stage).add_to(findings);
        }
    }
}

} // namespace lw::advising
