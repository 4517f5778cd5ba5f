// The directives that put loops on a GPU, each expanded into the primitive ones, and DeviceAPI.

#include "engine/front/library/builder.h"
#include "engine/front/library/schedule/steps.h"

#include <algorithm>
#include <span>

namespace lw::front {
namespace {

/// The width of the blocks of a `copy_to_device`. Every device allows it.
constexpr int copy_threads = 64;

DeviceApi api_given(const Call& c) {
    const Value* api = enum_argument(c, "DeviceAPI");
    return api ? enumerator<DeviceApi>(*api) : DeviceApi::DefaultGpu;
}

bool enables(const Target& target, DeviceApi api) {
    const std::vector<DeviceApi> apis = target.device_apis();
    if (api == DeviceApi::DefaultGpu) {
        return !apis.empty();
    }
    return api == DeviceApi::None || api == DeviceApi::Host || std::ranges::count(apis, api) > 0;
}

/// The arguments before the first size, tail or API.
std::span<const Value> loops_given(const Call& c) {
    const auto is_other = [](const Value& value) { return value.kind() == Kind::Expr || value.kind() == Kind::Enum; };
    return {c.args.begin(), std::ranges::find_if(c.args, is_other)};
}

void mark_each(const Call& c, const Steps& steps, std::span<const Value> loops, LoopKind kind) {
    for (const Value& loop : loops) {
        steps.apply(Mark{var_ref(loop), kind, api_given(c)});
    }
}

template <LoopKind kind>
Value mark_gpu_loops(Call& c) {
    mark_each(c, Steps(c), loops_given(c), kind);
    return c.self;
}

Value mark_blocks_and_threads(Call& c) {
    const Steps steps(c);
    const std::span<const Value> loops = loops_given(c);
    mark_each(c, steps, loops.first(loops.size() / 2), LoopKind::GpuBlock);
    mark_each(c, steps, loops.last(loops.size() / 2), LoopKind::GpuThread);
    return c.self;
}

/// The arguments are the loops, perhaps names for the blocks, names for the threads, and the sizes.
Value tile_for_gpu(Call& c) {
    Steps steps(c);
    const size_t names = loops_given(c).size();
    const auto axes = static_cast<size_t>(std::ranges::count(c.args, Kind::Expr, &Value::kind));
    const auto list_at = [&](size_t first) {
        const auto list = std::span(c.args).subspan(first, axes);
        return Values(list.begin(), list.end());
    };
    const Values blocks = list_at(names - 2 * axes);
    const Values threads = list_at(names - axes);
    if (axes == 1) {
        steps.split(steps.var(0), var_ref(blocks[0]), var_ref(threads[0]), c.args[names]);
    } else {
        steps.tile(list_at(0), blocks, threads, list_at(names), {});
    }
    mark_each(c, steps, blocks, LoopKind::GpuBlock);
    mark_each(c, steps, threads, LoopKind::GpuThread);
    return c.self;
}

/// Puts a thread loop and a block loop of one turn each around all the others.
void add_single_thread(const Call& c, const Steps& steps) {
    const VarRef outermost{c.builder.pipeline.outermost, c.name_span};
    const VarRef thread = steps.unnamed_var("single.thread", VarRole::Pure, c.name_span);
    const VarRef block = steps.unnamed_var("single.block", VarRole::Pure, c.name_span);
    steps.apply(Split{outermost, outermost, thread, c.builder.ir().index(1)});
    steps.apply(Split{outermost, outermost, block, c.builder.ir().index(1)});
    steps.apply(Mark{block, LoopKind::GpuBlock, api_given(c)});
    steps.apply(Mark{thread, LoopKind::GpuThread, api_given(c)});
}

Value run_in_single_thread(Call& c) {
    add_single_thread(c, Steps(c));
    return c.self;
}

/// Whether each value is the same point of another Func or of an input.
bool is_plain_copy(const Pipeline& pipeline, const Func& func) {
    const auto reads_same_point = [&](Expr value) {
        return (value->op == Op::Call || value->op == Op::Load) && std::ranges::equal(value->args, func.args, is_bare);
    };
    return func.stages.size() == 1 && std::ranges::all_of(pipeline.stages[func.stages[0]].values, reads_same_point);
}

/// A thread for each element. Loops past the third stay on the host.
void add_copying_kernel(const Call& c, const Steps& steps) {
    const std::vector<LoopOrder::Loop> loops = c.builder.pipeline.stages[steps.stage()].order.loops;
    if (loops.empty()) {
        add_single_thread(c, steps);
        return;
    }
    const VarRef row{loops[0].var, c.name_span};
    const VarRef thread = steps.unnamed_var(c.builder.ir()[row.var].name + ".thread", VarRole::Pure, c.name_span);
    steps.apply(Split{row, row, thread, c.builder.ir().index(copy_threads), Tail::GuardWithIf});
    for (const LoopOrder::Loop& loop : std::span(loops).first(std::min<size_t>(loops.size(), 3))) {
        steps.apply(Mark{{loop.var, c.name_span}, LoopKind::GpuBlock, api_given(c)});
    }
    steps.apply(Mark{thread, LoopKind::GpuThread, api_given(c)});
}

/// A Func's values are where its loops ran, so a copy to one side is a Func that runs on that side.
Value copy_across(Call& c) {
    const Pipeline& pipeline = c.builder.pipeline;
    const Steps steps(c);
    const Func& func = pipeline.funcs[pipeline.stages[steps.stage()].func];
    if (!is_plain_copy(pipeline, func)) {
        throw Rejection(c.name_span, "'{}' needs a Func that only reads the same point of another, and '{}' does more",
                        c.entry.name, func.name)
            .note({}, "in() makes such a Func")
            .fix({c.name_span.file, c.name_span.begin, c.name_span.begin}, "in().");
    }
    if (!func.compute.directive) {
        steps.apply(ComputeAt{{.kind = LoopLevel::Kind::Root}});
    }
    const DeviceApi api = c.entry.name == "copy_to_host" ? DeviceApi::Host : api_given(c);
    const bool stays_on_host = api == DeviceApi::Host || api == DeviceApi::None ||
                               (api == DeviceApi::DefaultGpu && !enables(c.builder.request.target, api));
    if (!stays_on_host) {
        add_copying_kernel(c, steps);
    }
    return c.self;
}

Value give_first_api(const Call& c, const Value& target, DeviceApi otherwise) {
    const std::vector<DeviceApi> apis = target->as<Target>().device_apis();
    const auto api = static_cast<int64_t>(apis.empty() ? otherwise : apis.front());
    return c.interpreter.make_number(type_named("DeviceAPI"), {Type::index(), api}, c.span);
}

/// The front end asks no driver. A program that looks for a device finds the one that the user chose.
Value has_chosen_device(Call& c) {
    const auto is_chosen = [&](DeviceApi api) { return enables(c.builder.request.target, api); };
    return c.give_bool(std::ranges::all_of(c.args[0]->as<Target>().device_apis(), is_chosen));
}

constexpr std::string_view blocks_help = "Gives each turn of these loops to a block of a GPU kernel.";
constexpr std::string_view threads_help = "Gives each turn of these loops to a thread of a GPU block.";
constexpr std::string_view grid_help = "Makes the first loops the blocks of a GPU kernel, and the others its threads.";
constexpr std::string_view gpu_tile_help =
    "Tiles these loops, with a GPU block for each tile and a thread for each point.";
constexpr std::string_view gpu_tile_in_place_help =
    "Tiles these loops into GPU blocks and threads. The loops over blocks keep the old names.";

constexpr ApiEntry gpu_rows[] = {
    {"Stage", "gpu_blocks", "(VarOrRVar x, DeviceAPI api = Default_GPU)", blocks_help,
     mark_gpu_loops<LoopKind::GpuBlock>},
    {"Stage", "gpu_blocks", "(VarOrRVar x, VarOrRVar y, DeviceAPI api = Default_GPU)", blocks_help,
     mark_gpu_loops<LoopKind::GpuBlock>},
    {"Stage", "gpu_blocks", "(VarOrRVar x, VarOrRVar y, VarOrRVar z, DeviceAPI api = Default_GPU)", blocks_help,
     mark_gpu_loops<LoopKind::GpuBlock>},
    {"Stage", "gpu_threads", "(VarOrRVar x, DeviceAPI api = Default_GPU)", threads_help,
     mark_gpu_loops<LoopKind::GpuThread>},
    {"Stage", "gpu_threads", "(VarOrRVar x, VarOrRVar y, DeviceAPI api = Default_GPU)", threads_help,
     mark_gpu_loops<LoopKind::GpuThread>},
    {"Stage", "gpu_threads", "(VarOrRVar x, VarOrRVar y, VarOrRVar z, DeviceAPI api = Default_GPU)", threads_help,
     mark_gpu_loops<LoopKind::GpuThread>},
    {"Stage", "gpu_lanes", "(VarOrRVar x, DeviceAPI api = Default_GPU)",
     "Gives each turn of a loop to a lane of a warp. Lanes can read what their neighbours computed.",
     mark_gpu_loops<LoopKind::GpuLane>},
    {"Stage", "gpu", "(VarOrRVar block, VarOrRVar thread, DeviceAPI api = Default_GPU)", grid_help,
     mark_blocks_and_threads},
    {"Stage", "gpu", "(VarOrRVar bx, VarOrRVar by, VarOrRVar tx, VarOrRVar ty, DeviceAPI api = Default_GPU)", grid_help,
     mark_blocks_and_threads},
    {"Stage", "gpu",
     "(VarOrRVar bx, VarOrRVar by, VarOrRVar bz, VarOrRVar tx, VarOrRVar ty, VarOrRVar tz, "
     "DeviceAPI api = Default_GPU)",
     grid_help, mark_blocks_and_threads},
    {"Stage", "gpu_tile",
     "(VarOrRVar x, VarOrRVar bx, VarOrRVar tx, Expr width, TailStrategy tail = Auto, "
     "DeviceAPI api = Default_GPU)",
     gpu_tile_help, tile_for_gpu},
    {"Stage", "gpu_tile",
     "(VarOrRVar x, VarOrRVar tx, Expr width, TailStrategy tail = Auto, DeviceAPI api = Default_GPU)",
     gpu_tile_in_place_help, tile_for_gpu},
    {"Stage", "gpu_tile",
     "(VarOrRVar x, VarOrRVar y, VarOrRVar bx, VarOrRVar by, VarOrRVar tx, VarOrRVar ty, Expr width, "
     "Expr height, TailStrategy tail = Auto, DeviceAPI api = Default_GPU)",
     gpu_tile_help, tile_for_gpu},
    {"Stage", "gpu_tile",
     "(VarOrRVar x, VarOrRVar y, VarOrRVar tx, VarOrRVar ty, Expr width, Expr height, TailStrategy tail = Auto, "
     "DeviceAPI api = Default_GPU)",
     gpu_tile_in_place_help, tile_for_gpu},
    {"Stage", "gpu_tile",
     "(VarOrRVar x, VarOrRVar y, VarOrRVar z, VarOrRVar bx, VarOrRVar by, VarOrRVar bz, VarOrRVar tx, "
     "VarOrRVar ty, VarOrRVar tz, Expr width, Expr height, Expr depth, TailStrategy tail = Auto, "
     "DeviceAPI api = Default_GPU)",
     gpu_tile_help, tile_for_gpu},
    {"Stage", "gpu_tile",
     "(VarOrRVar x, VarOrRVar y, VarOrRVar z, VarOrRVar tx, VarOrRVar ty, VarOrRVar tz, Expr width, Expr height, "
     "Expr depth, TailStrategy tail = Auto, DeviceAPI api = Default_GPU)",
     gpu_tile_in_place_help, tile_for_gpu},
    {"Stage", "gpu_single_thread", "(DeviceAPI api = Default_GPU)",
     "Runs the whole stage in one thread on the GPU, which spares copying its data to the host and back.",
     run_in_single_thread},
    {"Func", "copy_to_device", "(DeviceAPI api = Default_GPU)",
     "Makes a wrapper from in() a copy that lies on the GPU.", copy_across},
    {"Func", "copy_to_host", "()", "Makes a wrapper from in() a copy that lies on the host.", copy_across},

    {"Target", "supports_device_api", "(DeviceAPI api)", "Whether loops may be scheduled on that API.",
     [](Call& c) { return c.give_bool(enables(c.self->as<Target>(), enumerator<DeviceApi>(c.args[0]))); }},
    {"Target", "get_required_device_api", "()", "The API of its GPU, or DeviceAPI::None.",
     [](Call& c) { return give_first_api(c, c.self, DeviceApi::None); }},
    {"", "get_default_device_api_for_target", "(Target target)", "The API of the target's GPU, or DeviceAPI::Host.",
     [](Call& c) { return give_first_api(c, c.args[0], DeviceApi::Host); }},
    {"", "host_supports_target_device", "(Target target)", "Whether it needs no GPU but that of the chosen target.",
     has_chosen_device},
    {"", "DeviceAPI", "", "Which kind of device runs a loop.", nullptr, type_of_that_name},
    {"DeviceAPI", "None", "", "That of the loops around it.", enum_constant<DeviceApi::None>},
    {"DeviceAPI", "Host", "", "The CPU.", enum_constant<DeviceApi::Host>},
    {"DeviceAPI", "Default_GPU", "", "The API that the target enables.", enum_constant<DeviceApi::DefaultGpu>},
    {"DeviceAPI", "Vulkan", "", "Needs a target with `vulkan`.", enum_constant<DeviceApi::Vulkan>},
    {"DeviceAPI", "CUDA", "", "Needs a target with `cuda`.", enum_constant<DeviceApi::Cuda>},
    {"DeviceAPI", "OpenCL", "", "Needs a target with `opencl`.", enum_constant<DeviceApi::OpenCl>},
    {"DeviceAPI", "Metal", "", "Needs a target with `metal`.", enum_constant<DeviceApi::Metal>},
    {"DeviceAPI", "D3D12Compute", "", "Needs a target with `d3d12compute`.", enum_constant<DeviceApi::D3D12>},
    {"DeviceAPI", "WebGPU", "", "Needs a target with `webgpu`.", enum_constant<DeviceApi::WebGpu>},
};

} // namespace

ApiRows gpu_api() {
    return gpu_rows;
}

} // namespace lw::front
