#include "engine/analysis/cost/sheet.h"

#include "engine/analysis/figures.h"
#include "engine/analysis/marks.h"
#include "engine/analysis/profile.h"
#include "engine/ir/kernel.h"
#include "engine/runtime/code_facts.h"
#include "engine/target/target.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace lw {
namespace {

using CostItem = CostSheet::Item;
using CostFigure = CostSheet::Figure;

/// From here on a figure stands out.
constexpr double much_recomputation = 2;
constexpr double many_heap_allocations = 10'000;
constexpr double large_share_of_spills = 0.1;
/// A rate from fewer would be chance.
constexpr double fewest_samples = 10;

/// As processors are described: "48 KiB", "1.25 MiB".
std::string cache_size_text(const CacheLevel& cache) {
    const double kibibytes = static_cast<double>(cache.bytes) / 1024;
    return kibibytes < 1024 ? fmt::format("{:g} KiB", kibibytes) : fmt::format("{:g} MiB", kibibytes / 1024);
}

std::string amount_of(double amount, std::string_view noun) {
    return fmt::format("{} {}{}", amount_text(amount), noun, amount == 1 ? "" : "s");
}

CostFigure work_figure(double points, double needed) {
    if (needed == 0) {
        return {CostItem::Work, points > 0 ? "?" : "none", amount_of(points, "point") + " computed"};
    }
    return {.item = CostItem::Work,
            .value = ratio_text(points / needed),
            .remark = fmt::format("{} for {} needed", amount_of(points, "point"), amount_text(needed)),
            .stands_out = points / needed >= much_recomputation};
}

/// "80% dense, 20% gathered", by the lanes of the loads or of the stores.
std::string mix_of_patterns(const Counts::Stage& stage, bool loads) {
    std::map<Counts::Pattern, double> lanes;
    double all = 0;
    for (const Counts::Access& access : stage.accesses) {
        if (static_cast<bool>(access.load) == loads) {
            lanes[access.pattern] += access.times * access.lanes;
            all += access.times * access.lanes;
        }
    }
    const std::array words{"scalar", "dense", "strided", loads ? "gathered" : "scattered"};
    std::vector<std::string> parts;
    for (const auto& [pattern, some] : lanes) {
        const char* word = words.at(static_cast<size_t>(pattern));
        parts.push_back(some == all ? word : fmt::format("{} {}", percent_text(some / all), word));
    }
    return parts.empty() ? "none" : fmt::format("{}", fmt::join(parts, ", "));
}

/// Names the costliest pattern that more than the edges have.
CostFigure access_figure(const Counts::Stage& stage) {
    using Pattern = Counts::Pattern;
    std::map<Pattern, double> lanes;
    for (const Counts::Access& access : stage.accesses) {
        lanes[access.pattern] += access.times * access.lanes;
    }
    const auto is_usual = [&](Pattern pattern) { return lanes[pattern] >= stage.points / 4; };
    return {.item = CostItem::Accesses,
            .value = is_usual(Pattern::Scattered) ? "irregular"
                     : is_usual(Pattern::Strided) ? "strided"
                     : is_usual(Pattern::Dense)   ? "dense"
                                                  : "scalar",
            .remark = fmt::format("loads {}; stores {}", mix_of_patterns(stage, true), mix_of_patterns(stage, false)),
            .stands_out = is_usual(Pattern::Scattered)};
}

CostFigure task_figure(const Counts::Stage& stage) {
    if (stage.kernel_launches > 0) {
        return {CostItem::Tasks, "GPU", fmt::format("in {} of a kernel", amount_of(stage.kernel_launches, "run"))};
    }
    if (stage.parallel_tasks == 0) {
        return {CostItem::Tasks, "serial", "in no parallel loop"};
    }
    return {CostItem::Tasks, amount_text(stage.parallel_tasks),
            fmt::format("from {}, of {} each", amount_of(stage.parallel_launches, "start"),
                        amount_of(std::round(stage.parallel_points / stage.parallel_tasks), "point"))};
}

CostFigure allocation_figure(double all, double on_heap, bool in_kernel) {
    return {.item = CostItem::Allocations,
            .value = amount_text(all),
            .remark = all == 0         ? ""
                      : on_heap == all ? "on the heap"
                      : on_heap > 0    ? amount_text(on_heap) + " of them on the heap"
                      : in_kernel      ? "inside a kernel"
                                       : "on the stack",
            .stands_out = on_heap >= many_heap_allocations};
}

class SheetWriter {
public:
    SheetWriter(const Pipeline& pipeline, const Target& target, const Counts& counts, const CostContext& context)
        : pipeline_(pipeline), target_(target), counts_(counts), context_(context) {}

    CostSheet write() const {
        CostSheet sheet{.whole = whole_row(), .notes = notes()};
        for (const Counts::Stage& stage : counts_.stages) {
            sheet.rows.push_back(stage_row(stage));
        }
        for (const Counts::Inlined& func : counts_.inlined) {
            if (func.operations_per_point > 0 && func.points > 0) {
                sheet.rows.push_back({func.name, {}, func.func, {work_figure(func.points, func.needed)}});
            }
        }
        return sheet;
    }

private:
    using Figures = std::vector<CostFigure>;

    /// Some work, and the time that it took.
    struct Effort {
        double operations = 0;
        double bytes = 0;
        double root_bytes = 0;
        double ms = 0;
        /// The rates are those of one of so many threads.
        int sharers = 1;
        bool on_device = false;
    };

    CostSheet::Row stage_row(const Counts::Stage& stage) const {
        Figures figures{work_figure(stage.points, stage.needed)};
        if (stage.points > 0) {
            figures.push_back(lane_figure(stage));
            figures.push_back(task_figure(stage));
            figures.push_back(working_set_figure(stage));
            figures.push_back(access_figure(stage));
            add_storage(stage, figures);
            add_rates(effort_of(stage), figures);
        }
        add_code(stage.stage, figures);
        std::ranges::sort(figures, {}, &CostFigure::item);
        return {stage.name, stage.stage, stage.func, std::move(figures)};
    }

    CostSheet::Row whole_row() const {
        Figures figures;
        if (const double ratio = counts_.recomputation(); ratio > 0) {
            figures.push_back({CostItem::Work, ratio_text(ratio),
                               amount_of(counts_.operations, "operation") + " in all", std::nullopt,
                               ratio >= much_recomputation});
        }
        figures.push_back({CostItem::Memory, size_text(counts_.peak_bytes), "at once, besides inputs and outputs"});
        double on_heap = 0;
        for (const auto& [func, storage] : counts_.storage) {
            on_heap += storage.heap_allocations;
        }
        Effort effort{counts_.operations, counts_.bytes_moved, 0, context_.profile ? context_.profile->total_ms : 0};
        for (const Counts::Stage& stage : counts_.stages) {
            effort.root_bytes += stage.root_bytes;
            effort.on_device = effort.on_device || stage.device_points > 0;
        }
        figures.push_back(allocation_figure(counts_.allocations, on_heap, effort.on_device));
        add_rates(effort, figures);
        add_code({}, figures);
        return {.name = "Whole run", .figures = std::move(figures)};
    }

    CostFigure lane_figure(const Counts::Stage& stage) const {
        const double mean = stage.mean_lanes();
        CostFigure figure{CostItem::Lanes, fmt::format("{:.3g}", mean)};
        if (stage.device_points > 0) {
            figure.remark = "in each thread";
            return figure;
        }
        const Type type = pipeline_.funcs[stage.func].types.front();
        const int natural = target_.natural_vector_size(type.bytes(), type.is_float());
        figure.remark = fmt::format("a register holds {} {}", natural, short_name(type));
        if (stage.vector_points > 0 && stage.vector_points < stage.points) {
            figure.remark +=
                fmt::format("; {} of the points are scalar", percent_text(1 - stage.vector_points / stage.points));
        }
        figure.gauge = mean / natural;
        return figure;
    }

    CostFigure working_set_figure(const Counts::Stage& stage) const {
        CostFigure figure{CostItem::WorkingSet, size_text(stage.working_set)};
        if (stage.device_points > 0 || context_.caches.empty()) {
            return figure;
        }
        const CacheLevel* holder = cache_that_holds(context_.caches, stage.working_set);
        const CacheLevel& limit = holder ? *holder : context_.caches.back();
        figure.value += holder ? " " + holder->name : " RAM";
        figure.remark = fmt::format("{} {}, of {}", holder ? "fits" : "more than", limit.name, cache_size_text(limit));
        figure.gauge = stage.working_set / static_cast<double>(limit.bytes);
        figure.stands_out = !holder;
        return figure;
    }

    /// It goes with the Func's first definition.
    void add_storage(const Counts::Stage& stage, Figures& figures) const {
        const auto found = counts_.storage.find(stage.func);
        if (found == counts_.storage.end() || pipeline_.stages[stage.stage].number > 0) {
            return;
        }
        const Counts::Storage& storage = found->second;
        const bool is_shared_out = storage.peak_bytes > storage.largest_bytes;
        figures.push_back({CostItem::Memory, size_text(storage.peak_bytes),
                           is_shared_out ? size_text(storage.largest_bytes) + " on each thread" : "at its peak"});
        figures.push_back(allocation_figure(storage.allocations, storage.heap_allocations, stage.device_points > 0));
    }

    /// A device times a kernel as a whole, so the stage that launches it answers for all that is in it.
    Effort effort_of(const Counts::Stage& stage) const {
        Effort effort{.on_device = stage.device_points > 0};
        if (!context_.profile) {
            return effort;
        }
        effort.sharers = effort.on_device ? 1 : context_.profile->threads;
        for (const Profile::Stage& timed : context_.profile->stages) {
            const Counts::Stage* part = counts_.find(timed.stage);
            if (part && (timed.stage == stage.stage || timed.timed_with == stage.stage)) {
                effort.operations += part->operations;
                effort.bytes += part->bytes_loaded + part->bytes_stored;
                effort.root_bytes += part->root_bytes;
                effort.ms += timed.ms;
            }
        }
        const double samples = context_.profile->share(effort.ms) * static_cast<double>(context_.profile->samples);
        effort.ms = effort.on_device || samples >= fewest_samples ? effort.ms : 0;
        return effort;
    }

    void add_rates(const Effort& effort, Figures& figures) const {
        const auto add = [&](CostItem item, double amount, std::string_view unit, double MachinePeaks::* limit) {
            const double rate = amount / effort.ms * 1000;
            CostFigure figure{item, rate_text(rate / effort.sharers, unit), effort.sharers > 1 ? "per thread" : ""};
            if (context_.peaks && !effort.on_device) {
                const double peak = (*context_.peaks).*limit;
                figure.gauge = rate / peak;
                figure.remark =
                    fmt::format("{} of {}{}", percent_text(rate / peak), rate_text(peak / effort.sharers, unit),
                                effort.sharers > 1 ? ", per thread" : "");
            }
            if (amount > 0 && effort.ms > 0) {
                figures.push_back(std::move(figure));
            }
        };
        add(CostItem::Arithmetic, effort.operations, "op", &MachinePeaks::operations_per_second);
        add(CostItem::CacheTraffic, effort.bytes, "B", &MachinePeaks::cache_bytes_per_second);
        add(CostItem::MemoryTraffic, effort.root_bytes, "B", &MachinePeaks::memory_bytes_per_second);
    }

    /// Without a stage, that of all.
    void add_code(StageId stage, Figures& figures) const {
        if (!context_.code) {
            return;
        }
        CodeFacts::Stage sum;
        for (const CodeFacts::Stage& each : context_.code->stages) {
            if (!stage || definition_of(pipeline_, each.stage) == stage) {
                sum = {stage, sum.bytes + each.bytes, sum.spirv_bytes + each.spirv_bytes,
                       sum.compile_ms + each.compile_ms};
            }
        }
        if (sum.bytes + sum.spirv_bytes == 0) {
            return;
        }
        figures.push_back({CostItem::Code, bytes_text(sum.bytes + sum.spirv_bytes),
                           sum.spirv_bytes == 0 ? "of machine code"
                           : sum.bytes == 0     ? "of SPIR-V"
                                                : bytes_text(sum.spirv_bytes) + " of it SPIR-V"});
        if (stage && sum.spirv_bytes == 0) {
            figures.push_back(spill_figure(stage));
        }
        figures.push_back({CostItem::CompileTime, time_text(sum.compile_ms), "on one core, before it was cached"});
    }

    /// Of the innermost loop that spills most in a run, if it does a fair part of the stage's steps.
    CostFigure spill_figure(StageId stage) const {
        const Ir& ir = *pipeline_.ir;
        const CodeFacts::Spill* worst = nullptr;
        double most = 0;
        for (const CodeFacts::Spill& spill : context_.code->spills) {
            const For* loop = spill.loop ? ir[spill.loop].as<For>() : nullptr;
            const double moves = loop && loop_depth(ir, loop->body, [](LoopKind) { return true; }) == 0
                                     ? counts_.times(loop->body) * (spill.stores + spill.loads)
                                     : 0;
            if (moves > most && definition_of(pipeline_, ir[spill.loop].site.stage) == stage) {
                most = moves;
                worst = &spill;
            }
        }
        if (!worst || most < counts_.find(stage)->steps / 2) {
            return {CostItem::Spills, "none", "in its busiest loops"};
        }
        const int moves = worst->stores + worst->loads;
        return {.item = CostItem::Spills,
                .value = std::to_string(moves),
                .remark = fmt::format("{} and {} in a loop of {}", count_text(worst->stores, "store"),
                                      count_text(worst->loads, "load"), count_text(worst->instructions, "instruction")),
                .stands_out = moves >= large_share_of_spills * worst->instructions};
    }

    std::vector<std::string> notes() const {
        std::vector<std::string> notes;
        if (!context_.profile) {
            notes.emplace_back("Rates and the figures of the code need a run.");
        }
        if (!counts_.exact) {
            notes.emplace_back(
                "The counts are estimates: some work depends on the data, is memoized, or is too irregular to follow.");
        }
        std::vector<std::string> caches;
        caches.reserve(context_.caches.size());
        for (const CacheLevel& cache : context_.caches) {
            caches.push_back(fmt::format("{} {}", cache.name, cache_size_text(cache)));
        }
        if (!caches.empty()) {
            notes.push_back(fmt::format("Caches: {}.", fmt::join(caches, ", ")));
        }
        if (const std::optional<MachinePeaks>& peaks = context_.peaks) {
            notes.push_back(fmt::format(
                "Peaks measured on {}: {} of f32, {} from L1, {} from memory.", count_text(peaks->threads, "thread"),
                rate_text(peaks->operations_per_second, "op"), rate_text(peaks->cache_bytes_per_second, "B"),
                rate_text(peaks->memory_bytes_per_second, "B")));
        }
        return notes;
    }

    const Pipeline& pipeline_;
    const Target& target_;
    const Counts& counts_;
    const CostContext& context_;
};

} // namespace

const CostSheet::Figure* CostSheet::Row::find(Item item) const {
    const auto found = std::ranges::find(figures, item, &Figure::item);
    return found != figures.end() ? &*found : nullptr;
}

CostSheet make_cost_sheet(const Pipeline& pipeline, const Target& target, const Counts& counts,
                          const CostContext& context) {
    return SheetWriter(pipeline, target, counts, context).write();
}

} // namespace lw
