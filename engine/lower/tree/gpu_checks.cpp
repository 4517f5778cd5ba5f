#include "engine/lower/tree/gpu_checks.h"

#include "engine/lower/tree/schedule_checks.h"
#include "engine/pipeline/schedule/spelling.h"

#include <algorithm>
#include <utility>

namespace lw {
namespace {

constexpr size_t grid_axes = 3;
constexpr int64_t warp_lanes = 32;

const LoopOrder::Loop& scheduled_loop(const Lowering& cx, PlaceId loop) {
    const Place& place = cx.place(loop);
    return *std::ranges::find(cx.pipeline.stages[place.stage].order.loops, place.name, &LoopOrder::Loop::var);
}

/// As its directive gives it.
DeviceApi api_asked_for(const Lowering& cx, PlaceId loop) {
    return std::get<Mark>(cx.pipeline.directives[scheduled_loop(cx, loop).marked_by].action).api;
}

/// That of the kernel that a place is in, which its outermost block loop decides.
DeviceApi api_around(const Lowering& cx, PlaceId place) {
    DeviceApi api = DeviceApi::None;
    for (PlaceId at = place; at; at = cx.place(at).parent) {
        api = cx.place(at).loop_kind == LoopKind::GpuBlock ? api_asked_for(cx, at) : api;
    }
    return api == DeviceApi::DefaultGpu ? cx.pipeline.device_apis.front() : api;
}

/// In a target string.
std::string_view feature_for(DeviceApi api) {
    constexpr std::string_view features[] = {"",       "",       "vulkan", "cuda", "opencl", "metal", "d3d12compute",
                                             "vulkan", "webgpu", "hip"};
    return features[static_cast<size_t>(api)];
}

Span start_of(Span span) {
    return {span.file, span.begin, span.begin};
}

class GpuChecker {
public:
    explicit GpuChecker(Lowering& cx) : cx_(cx) {}

    void run() {
        const std::vector<PlaceId> loops = gpu_loops();
        if (loops.empty()) {
            warn_of_idle_gpu();
        } else if (!check_apis(loops)) {
            return;
        }
        visit(root_place, {});
    }

private:
    /// The GPU loops around a place, outermost first.
    struct Around {
        std::vector<PlaceId> blocks;
        /// A lane loop among them is the last.
        std::vector<PlaceId> threads;
    };

    Span span_of(PlaceId place) const { return cx_.ir.span(cx_.place(place).origin); }
    LoopKind kind_of(PlaceId place) const { return cx_.place(place).loop_kind; }
    const std::string& var_of(PlaceId loop) const { return cx_.ir[cx_.place(loop).name].name; }
    bool is_same_stage(PlaceId a, PlaceId b) const { return cx_.place(a).stage == cx_.place(b).stage; }

    /// `the block loop 'xo' of 'f'`.
    std::string described(PlaceId loop) const {
        return fmt::format("the {}loop '{}' of '{}'", prefix_for(kind_of(loop)), var_of(loop),
                           cx_.pipeline.name_of(cx_.place(loop).stage));
    }

    std::string listed(const std::vector<PlaceId>& loops) const {
        std::string list;
        for (const PlaceId loop : loops) {
            list += fmt::format("{}'{}' of '{}'", list.empty() ? "" : ", ", var_of(loop), cx_.func_at(loop).name);
        }
        return list;
    }

    /// In the order of their directives.
    std::vector<PlaceId> gpu_loops() const {
        std::vector<PlaceId> loops;
        for (PlaceId id{0}; id.index < cx_.result.tree.size(); id.index++) {
            if (is_gpu(kind_of(id))) {
                loops.push_back(id);
            }
        }
        std::ranges::sort(loops, {}, [&](PlaceId id) { return std::pair(scheduled_loop(cx_, id).marked_by, id); });
        return loops;
    }

    void warn_of_idle_gpu() {
        if (cx_.pipeline.device_apis.empty()) {
            return;
        }
        const Func& output = cx_.pipeline.funcs[cx_.pipeline.outputs.front().func];
        cx_.diagnostics
            .warning(cx_.ir.span(cx_.pipeline.stages[output.stages.front()].origin),
                     "the target has {}, but this schedule launches no kernel: all of it runs on the CPU",
                     to_string(cx_.pipeline.device_apis.front()))
            .note({}, "a stage runs on the GPU if it has block loops, as gpu_tile(...) gives it");
    }

    /// One error is enough, since a change of target or branch mends them all.
    bool check_apis(const std::vector<PlaceId>& loops) {
        return std::ranges::all_of(loops, [&](PlaceId loop) { return check_api(loop); });
    }

    bool check_api(PlaceId loop) {
        const std::vector<DeviceApi>& enabled = cx_.pipeline.device_apis;
        const DeviceApi api = api_asked_for(cx_, loop);
        const bool follows_target =
            api == DeviceApi::DefaultGpu || (api == DeviceApi::None && kind_of(loop) != LoopKind::GpuBlock);
        if (follows_target ? !enabled.empty() : std::ranges::count(enabled, api) > 0) {
            return true;
        }
        const std::string name = cx_.pipeline.name_of(cx_.place(loop).stage);
        if (follows_target) {
            cx_.diagnostics.error(span_of(loop), "'{}' is scheduled on a GPU, but the target has none", name)
                .note({}, "choose a target that has one, as in --target host-vulkan")
                .note({}, "or keep the GPU schedule under if (get_target().has_gpu_feature())");
        } else if (feature_for(api).empty()) {
            cx_.diagnostics.error(span_of(loop), "{} needs a GPU, and {} is none", described(loop), to_source(api))
                .note({}, "leave the DeviceAPI out, so that the target chooses; on the host, use parallel(...)");
        } else {
            cx_.diagnostics
                .error(span_of(loop), "'{}' is scheduled on {}, which the target does not enable", name, to_string(api))
                .note({}, "choose a target that does, as in --target host-{}", feature_for(api))
                .note({}, "or leave {} out, so that the target chooses", to_source(api));
        }
        return false;
    }

    void visit(PlaceId id, Around around) {
        const Place& place = cx_.place(id);
        if (place.kind == PlaceKind::Loop && !enter_loop(id, around)) {
            return;
        }
        if (place.kind == PlaceKind::Storage && around.blocks.empty()) {
            check_host_storage(id);
        } else if (place.kind == PlaceKind::Production && !around.blocks.empty()) {
            check_production(id, around);
        } else if (place.kind == PlaceKind::Point && !around.blocks.empty()) {
            warn_of_atomics(id);
        }
        for (const PlaceId child : place.children) {
            visit(child, around);
        }
    }

    /// Gives false if the loop cannot stand here, and then all inside it would only repeat that.
    bool enter_loop(PlaceId loop, Around& around) {
        const LoopKind kind = kind_of(loop);
        if (kind == LoopKind::Parallel && !around.blocks.empty()) {
            refuse_parallel(loop, around);
            return false;
        }
        if (!is_gpu(kind)) {
            return true;
        }
        if (!(kind == LoopKind::GpuBlock ? check_block(loop, around) : check_thread(loop, around))) {
            return false;
        }
        (kind == LoopKind::GpuBlock ? around.blocks : around.threads).push_back(loop);
        serialize_vectors_around(loop);
        if (kind == LoopKind::GpuLane) {
            warn_of_lanes(loop);
        }
        return true;
    }

    void report(Diagnostic diagnostic) { report_once(cx_, std::move(diagnostic)); }
    Diagnostic error_at(PlaceId place, std::string message) const {
        return {Severity::Error, span_of(place), std::move(message)};
    }

    void refuse_parallel(PlaceId loop, const Around& around) {
        report(error_at(loop, fmt::format("{} is inside a GPU kernel, which cannot start CPU threads", described(loop)))
                   .note(span_of(around.blocks.front()), "the kernel begins here")
                   .note({}, "use gpu_threads({}), or leave the loop serial", var_of(loop)));
    }

    bool check_block(PlaceId loop, const Around& around) {
        if (around.blocks.empty()) {
            return true;
        }
        const PlaceId outer = around.blocks.back();
        if (!is_same_stage(loop, outer)) {
            refuse_inner_kernel(loop, around);
        } else if (!around.threads.empty()) {
            report(error_at(loop, fmt::format("{} is inside {}", described(loop), described(around.threads.back())))
                       .note({}, "reorder(...) the loops so that all threads are inside all blocks"));
        } else if (cx_.place(loop).parent != outer) {
            refuse_loop_between(cx_.place(loop).parent, loop, outer);
        } else if (around.blocks.size() == grid_axes) {
            refuse_fourth(loop, around.blocks, "block");
        } else {
            check_nothing_between(loop, outer);
            return true;
        }
        return false;
    }

    void refuse_inner_kernel(PlaceId loop, const Around& around) {
        report(error_at(loop, fmt::format("'{}' cannot have GPU blocks of its own: it is computed inside {}",
                                          cx_.pipeline.name_of(cx_.place(loop).stage), described(around.blocks.back())))
                   .note(span_of(around.blocks.front()), "that kernel begins here")
                   .note({}, "inside a block, use gpu_threads(...); for a kernel of its own, use compute_root()"));
    }

    /// Whether `gpu_blocks(loop)` could be written just before the directive of `marked`.
    bool can_become_block(PlaceId loop, PlaceId marked) const {
        const LoopOrder::Loop& scheduled = scheduled_loop(cx_, loop);
        const bool exists_by_then =
            !scheduled.made_by || (scheduled.made_by < scheduled_loop(cx_, marked).marked_by &&
                                   cx_.pipeline.directives[scheduled.made_by].origin != cx_.place(marked).origin);
        return exists_by_then && !scheduled.marked_by && !scheduled.ordered && has_a_name(cx_, loop);
    }

    void offer_block(PlaceId loop, PlaceId marked, Diagnostic& error) const {
        if (can_become_block(loop, marked)) {
            error.fix(start_of(span_of(marked)), fmt::format("gpu_blocks({}).", var_of(loop)));
        }
    }

    void refuse_loop_between(PlaceId between, PlaceId inner, PlaceId outer) {
        Diagnostic error = error_at(inner, fmt::format("{} stands between the block loops '{}' and '{}'",
                                                       described(between), var_of(outer), var_of(inner)));
        error.note({}, "reorder(...) it to outside or inside all the blocks, or make it a block loop too");
        const std::vector<LoopOrder::Loop>& loops = cx_.pipeline.stages[cx_.place(inner).stage].order.loops;
        if (std::cmp_less(std::ranges::count(loops, LoopKind::GpuBlock, &LoopOrder::Loop::kind), grid_axes)) {
            offer_block(between, inner, error);
        }
        report(error);
    }

    /// The directive to blame is the one that came last.
    void refuse_fourth(PlaceId loop, std::vector<PlaceId> loops, std::string_view kind) {
        loops.push_back(loop);
        const auto directive = [&](PlaceId id) { return scheduled_loop(cx_, id).marked_by; };
        const PlaceId blamed = is_same_stage(loop, loops.front()) ? std::ranges::max(loops, {}, directive) : loop;
        report(error_at(blamed, fmt::format("'{}' is in four {} loops, but a GPU has only three axes",
                                            cx_.pipeline.name_of(cx_.place(loop).stage), kind))
                   .note({}, "outermost first: {}", listed(loops))
                   .note({}, "fuse(...) two of them, or leave one serial"));
    }

    void check_nothing_between(PlaceId inner, PlaceId outer) {
        PlaceId innermost = inner;
        while (kind_of(cx_.place(innermost).next) == LoopKind::GpuBlock) {
            innermost = cx_.place(innermost).next;
        }
        for (const PlaceId child : cx_.place(outer).children) {
            if (cx_.place(child).kind != PlaceKind::Production) {
                continue;
            }
            const Func& func = cx_.func_at(child);
            Diagnostic error = error_at(child, fmt::format("'{}' cannot be computed at {}: that is between block loops",
                                                           func.name, described(outer)));
            error.note({}, "what a block shares is computed at the innermost of them, '{}'", var_of(innermost));
            if (func.compute.level.var.span && has_a_name(cx_, innermost)) {
                error.fix(func.compute.level.var.span, var_of(innermost));
            }
            report(error);
        }
    }

    bool check_thread(PlaceId loop, const Around& around) {
        if (around.blocks.empty()) {
            refuse_lone_thread(loop);
        } else if (!around.threads.empty() && kind_of(around.threads.back()) == LoopKind::GpuLane) {
            report(error_at(loop, fmt::format("{} is inside {}", described(loop), described(around.threads.back())))
                       .note({}, "a lane loop must be the innermost of the GPU loops"));
        } else if (around.threads.size() == grid_axes) {
            refuse_fourth(loop, around.threads, "thread");
        } else {
            return true;
        }
        return false;
    }

    void refuse_lone_thread(PlaceId loop) {
        Diagnostic error = error_at(loop, fmt::format("{} is not inside a block loop", described(loop)));
        const std::vector<LoopOrder::Loop>& loops = cx_.pipeline.stages[cx_.place(loop).stage].order.loops;
        if (std::ranges::count(loops, LoopKind::GpuBlock, &LoopOrder::Loop::kind) > 0) {
            report(error.note({}, "reorder(...) the loops so that all threads are inside all blocks"));
            return;
        }
        error.note({},
                   "give '{}' blocks with gpu_blocks(...) or gpu_tile(...), or compute it at a consumer's block loop",
                   cx_.pipeline.name_of(cx_.place(loop).stage));
        if (const PlaceId outer = cx_.place(loop).parent; cx_.place(outer).kind == PlaceKind::Loop) {
            offer_block(outer, loop, error);
        }
        report(error);
    }

    /// The lanes of a vector cannot each launch a kernel or meet at a barrier, and one after another they give the
    /// same.
    void serialize_vectors_around(PlaceId loop) {
        for (PlaceId at = loop; at; at = cx_.place(at).parent) {
            if (kind_of(at) == LoopKind::Vector) {
                report(Diagnostic{
                    Severity::Warning, span_of(at),
                    fmt::format("{} runs one turn at a time, because {} is inside it", described(at), described(loop))}
                           .note({}, "vectors belong inside the threads"));
                cx_.place(at).loop_kind = LoopKind::Serial;
            }
        }
    }

    void check_production(PlaceId production, const Around& around) {
        const Func& func = cx_.func_at(production);
        if (func.memoized_by) {
            report(Diagnostic{Severity::Error, cx_.pipeline.span_of(func.memoized_by),
                              fmt::format("'{}' cannot be memoized: it is computed inside a GPU kernel", func.name)}
                       .note(span_of(around.blocks.front()), "the kernel begins here")
                       .note({}, "only the host can do that: leave it out, or compute '{}' outside the blocks",
                             func.name));
        }
    }

    void check_host_storage(PlaceId storage) {
        const Func& func = cx_.func_at(storage);
        if (func.memory == MemoryType::GpuShared && !cx_.pipeline.output_of(cx_.place(storage).func)) {
            report(
                Diagnostic{Severity::Warning, cx_.pipeline.span_of(func.memory_by),
                           fmt::format("this has no effect, because '{}' is stored outside any GPU block", func.name)}
                    .note({}, "shared memory belongs to one block: compute '{}' at a consumer's innermost block loop",
                          func.name));
        }
    }

    void warn_of_lanes(PlaceId loop) {
        if (const DeviceApi api = api_around(cx_, loop); api != DeviceApi::Cuda && api != DeviceApi::Hip) {
            report(Diagnostic{Severity::Warning, span_of(loop),
                              fmt::format("Halide 21 refuses this, because it has no gpu_lanes on {}", to_string(api))}
                       .note({}, "here it runs, with the same result; gpu_threads works in both"));
        }
    }

    void warn_of_atomics(PlaceId point) {
        const DirectiveId atomic = cx_.pipeline.stages[cx_.place(point).stage].atomic_by;
        if (atomic && api_around(cx_, point) == DeviceApi::Vulkan) {
            report(Diagnostic{Severity::Warning, cx_.pipeline.span_of(atomic),
                              "Halide 21 refuses this, because it has no atomic updates on Vulkan"}
                       .note({}, "here they run; rfactor works in both"));
        }
    }

    Lowering& cx_;
};

} // namespace

void check_gpu_schedule(Lowering& cx) {
    GpuChecker(cx).run();
}

void check_lane_count(Lowering& cx, PlaceId loop) {
    const Place& place = cx.place(loop);
    const std::optional<int64_t> lanes = as_int(place.range.extent);
    if (lanes > warp_lanes && api_around(cx, loop) == DeviceApi::Cuda) {
        report_once(cx, {Severity::Warning, cx.ir.span(place.origin),
                         fmt::format("Halide 21 refuses this, because '{}' has {} turns and a warp only {} lanes",
                                     cx.ir[place.name].name, *lanes, warp_lanes)});
    }
}

} // namespace lw
