#include "engine/runtime/device/device_program.h"

#include "engine/base/diagnostics.h"

#include <algorithm>
#include <utility>

namespace lw {
namespace {

/// As a float it is huge, and as an integer far from zero.
constexpr uint32_t junk_word = 0x6b6b6b6b;

bool share_bytes(std::span<const std::byte> a, std::span<const std::byte> b) {
    return std::less()(a.data(), b.data() + b.size()) && std::less()(b.data(), a.data() + a.size());
}

size_t status_bytes_of(const KernelCode& code) {
    return code.status_words * sizeof(uint32_t);
}

} // namespace

DeviceProgram::DeviceProgram(const Ir& ir, const machine::Program& program, const Interpreter& interpreter,
                             std::shared_ptr<Device> device, std::vector<KernelCode> kernels)
    : ir_(ir), program_(program), interpreter_(interpreter), device_(std::move(device)), plan_(ir, program.root),
      twins_(ir, *device_) {
    for (KernelCode& code : kernels) {
        const StmtId stmt = code.kernel;
        kernels_[stmt] = {std::move(code), parts_of(ir, stmt)};
    }
}

void DeviceProgram::guarded(StmtId blamed, const std::function<void()>& work) {
    const auto lost = [&] {
        return RunError({}, fmt::format("the Vulkan device '{}' was lost, as when its driver stops a kernel that takes "
                                        "too long; the next run opens it anew",
                                        device_->info().name));
    };
    if (device_->is_lost) {
        throw lost();
    }
    try {
        work();
    } catch (const VulkanError& error) {
        device_->is_lost = error.result == VK_ERROR_DEVICE_LOST;
        device_->check_reports();
        throw device_->is_lost ? lost()
                               : RunError(blamed, fmt::format("{} on '{}'", error.what(), device_->info().name));
    }
}

void DeviceProgram::begin_run(const Arguments& arguments, const Run& run) {
    run_ = run;
    preparation_ = {};
    DeviceQueue& queue = device_->queue();
    queue.discard();
    queue.is_timed = run.is_timed;
    queue.listener = [this](const DeviceQueue::Receipt& receipt) { take(receipt); };
    const bool is_sound = std::exchange(has_ended_well_, false);
    twins_.keep_only(
        [&](BufferId id, const HostMemory& memory) { return is_sound && is_unchanged(arguments, id, memory); });
    if (!run.is_repeat || !is_sound) {
        times_.clear();
        timed_runs_ = 0;
    }
    if (!run.is_repeat) {
        outside_times_.clear();
        guarded({}, [&] { device_->trim_buffers(); });
    }
}

bool DeviceProgram::is_unchanged(const Arguments& arguments, BufferId id, const HostMemory& memory) const {
    const BufferKind kind = ir_.buffers[id].kind;
    const auto given = arguments.buffers.find(id);
    if (kind != BufferKind::Input || !run_.is_repeat || given == arguments.buffers.end()) {
        return kind == BufferKind::Constant;
    }
    const std::span<std::byte> now = HostMemory(given->second).bytes;
    const auto overwrites_it = [&](const auto& other) {
        return ir_.buffers[other.first].kind == BufferKind::Output && share_bytes(HostMemory(other.second).bytes, now);
    };
    return now.data() == memory.bytes.data() && now.size() == memory.bytes.size() &&
           std::ranges::none_of(arguments.buffers, overwrites_it);
}

void DeviceProgram::execute(StmtId stmt, std::span<const int64_t> words) {
    const auto call = program_.device_calls.find(stmt);
    HostScope scope(interpreter_, call == program_.device_calls.end() ? nullptr : &call->second, words);
    const std::scoped_lock lock(mutex_);
    guarded(stmt, [&] {
        if (const auto* free = ir_[stmt].as<Free>()) {
            twins_.forget(free->buffer, scope.memory(free->buffer));
        } else if (const auto* wanted = ir_[stmt].as<Transfer>()) {
            transfer(stmt, *wanted, scope);
        } else {
            launch(kernels_.at(stmt), scope);
        }
    });
}

void DeviceProgram::end_run() {
    guarded({}, [&] { device_->queue().finish(); });
    device_->check_reports();
    timed_runs_ += run_.is_timed ? 1 : 0;
    has_ended_well_ = true;
}

void DeviceProgram::transfer(StmtId stmt, const Transfer& transfer, const HostScope& scope) {
    const bool is_for_caller = plan_.for_caller.contains(stmt);
    if (is_for_caller && run_.is_repeat) {
        return;
    }
    const auto in_fork = plan_.fork_sides.find(stmt);
    const StmtId side = in_fork == plan_.fork_sides.end() ? StmtId{} : in_fork->second;
    const HostMemory memory = scope.memory(transfer.buffer);
    if (transfer.to == MemorySide::Host) {
        Twins::Twin& twin = twins_.of(transfer.buffer, memory);
        if (twin.host_is_stale) {
            copy(stmt, twin, memory, MemorySide::Host, is_for_caller);
        }
        if (transfer.will_write) {
            twin.device_is_stale = true;
            twin.holds_callers_data = is_for_caller;
            twin.writing_side = side;
        }
        return;
    }
    Twins::Twin& twin = twin_on_device(transfer.buffer, memory, stmt);
    if (twin.device_is_stale) {
        copy(stmt, twin, memory, MemorySide::Device, twin.holds_callers_data);
        // The other side may be in the middle of its next rows, and will not say so again.
        twin.device_is_stale = side && twin.writing_side && twin.writing_side != side && !transfer.will_write;
    }
    twin.host_is_stale |= transfer.will_write;
}

void DeviceProgram::copy(StmtId stmt, Twins::Twin& twin, const HostMemory& memory, MemorySide to, bool is_for_caller) {
    const bool is_outside = is_for_caller && !run_.is_repeat;
    if (run_.is_timed && stmt) {
        DeviceTimes::Entry& entry = (is_outside ? outside_times_ : times_)[stmt];
        entry.count++;
        entry.bytes += std::ssize(memory.bytes);
    }
    if (is_outside) {
        prepare([&] { twins_.copy(stmt, twin, memory, to); });
    } else {
        twins_.copy(stmt, twin, memory, to);
    }
}

Twins::Twin& DeviceProgram::twin_on_device(BufferId id, const HostMemory& memory, StmtId user) {
    Twins::Twin& twin = twins_.of(id, memory);
    const auto allocation = plan_.allocations.find(id);
    const bool is_new = twins_.make_room(id, twin, allocation == plan_.allocations.end() ? user : allocation->second);
    // It may hold the right result of the last edit, which would hide a point that this one fails to store.
    if (is_new && !run_.is_repeat && ir_.buffers[id].kind == BufferKind::Output && !twin.device_is_stale) {
        prepare([&] { device_->queue().fill(*twin.buffer, junk_word); });
    }
    return twin;
}

void DeviceProgram::launch(Launchable& kernel, HostScope& scope) {
    const KernelCode& code = kernel.code;
    const LaunchShape shape = shape_of(kernel.parts, scope);
    if (shape.is_empty()) {
        return;
    }
    check_launch(ir_, kernel.parts, shape, device_->info());
    if (!kernel.is_checked) {
        check_kernel(kernel.parts, code, device_->info(), device_->most_argument_bytes(code.has_push_constants));
        kernel.is_checked = true;
    }
    const HostEvaluator evaluate = [&](Expr e) { return scope.value(e); };
    const std::vector<std::byte> arguments = pack_arguments(code, evaluate);
    const std::vector<Device::Bound> bindings = bindings_of(code, scope);
    const auto pipeline = pipeline_of(kernel, specialization_values(code, evaluate));
    DeviceQueue::Dispatch work{.pipeline = pipeline->handle,
                               .layout = pipeline->layout,
                               .descriptors = device_->descriptors(bindings),
                               .arguments = arguments,
                               .has_push_constants = code.has_push_constants,
                               .status_bytes = status_bytes_of(code)};
    if (!std::exchange(pipeline->is_warm, true)) {
        // With no blocks, so that the first real launch is timed without the driver's compiler.
        prepare([&] { device_->queue().dispatch({}, work); });
    }
    std::ranges::copy(shape.blocks, work.blocks.begin());
    if (run_.is_timed) {
        times_[code.kernel].count++;
    }
    device_->queue().dispatch(code.kernel, work);
}

LaunchShape DeviceProgram::shape_of(const KernelParts& parts, HostScope& scope) const {
    LaunchShape shape;
    const auto extent_of = [&](StmtId loop) { return scope.value(ir_[loop].as<For>()->extent).payload; };
    std::ranges::transform(parts.blocks, shape.blocks.begin(), extent_of);
    std::ranges::transform(parts.threads, shape.threads.begin(), extent_of);
    for (const StmtId shared : parts.shared) {
        const Allocate& allocate = *ir_[shared].as<Allocate>();
        std::vector<Buffer::Dimension> dimensions;
        dimensions.reserve(allocate.shape.size());
        for (const Range& range : allocate.shape) {
            dimensions.push_back({0, scope.value(range.extent).payload});
        }
        shape.shared_bytes.push_back(make_dense(dimensions) * ir_.buffers[allocate.buffer].type.bytes());
    }
    return shape;
}

std::vector<Device::Bound> DeviceProgram::bindings_of(const KernelCode& code, const HostScope& scope) {
    VkBuffer scratch = device_->queue().scratch().handle;
    std::vector<Device::Bound> bindings{{scratch, DeviceQueue::padded_size(status_bytes_of(code))},
                                        {scratch, DeviceQueue::padded_size(code.argument_bytes)}};
    for (const KernelCode::Binding& binding : code.buffers) {
        const HostMemory memory = scope.memory(binding.buffer);
        Twins::Twin& twin = twin_on_device(binding.buffer, memory, code.kernel);
        if (ir_.buffers[binding.buffer].kind == BufferKind::Constant && twin.device_is_stale) {
            copy({}, twin, memory, MemorySide::Device, true);
        }
        // The other side of a Fork may have copied it since the Transfer.
        twin.host_is_stale |= binding.writes;
        bindings.emplace_back(twin.buffer->handle, std::max<size_t>((twin.bytes + 3) / 4 * 4, 4));
    }
    return bindings;
}

std::shared_ptr<Device::ComputePipeline> DeviceProgram::pipeline_of(Launchable& kernel,
                                                                    std::vector<int32_t> constants) {
    std::shared_ptr<Device::ComputePipeline> pipeline = kernel.pipeline.lock();
    if (!pipeline || constants != kernel.constants) {
        const auto start = std::chrono::steady_clock::now();
        pipeline = device_->pipeline(kernel.code, constants);
        preparation_ += std::chrono::steady_clock::now() - start;
        kernel.pipeline = pipeline;
        kernel.constants = std::move(constants);
    }
    device_->note_use(*pipeline);
    return pipeline;
}

void DeviceProgram::prepare(const std::function<void()>& work) {
    device_->queue().finish();
    const auto start = std::chrono::steady_clock::now();
    work();
    device_->queue().finish();
    preparation_ += std::chrono::steady_clock::now() - start;
}

void DeviceProgram::take(const DeviceQueue::Receipt& receipt) {
    if (run_.is_timed) {
        const bool is_outside = !run_.is_repeat && outside_times_.contains(receipt.stmt);
        (is_outside ? outside_times_ : times_)[receipt.stmt].ms += receipt.ms;
    }
    if (run_.observer) {
        run_.observer(receipt);
    }
    if (!receipt.status.empty()) {
        read_status(kernels_.at(receipt.stmt).code, {reinterpret_cast<const uint32_t*>(receipt.status.data()),
                                                     receipt.status.size() / sizeof(uint32_t)});
    }
}

void DeviceProgram::read_status(const KernelCode& code, std::span<const uint32_t> status) const {
    if (interpreter_.printer) {
        std::ranges::for_each(printed_lines(ir_, code, status), interpreter_.printer);
    }
    if (status[0] == 0) {
        return;
    }
    const StmtId stmt = code.reports.at(status[0] - 1);
    if (const auto* check = ir_[stmt].as<Check>()) {
        throw RunError(stmt, reported_message(*check, status));
    }
    const auto* loop = ir_[stmt].as<For>();
    const DeviceInfo& device = device_->info();
    throw RunError(stmt, fmt::format("'{}' cut {} short, so the result would be wrong{}; give each thread less to do",
                                     device.name,
                                     loop ? fmt::format("the loop '{}'", ir_[loop->var].name) : "this atomic update",
                                     device.name.starts_with("llvmpipe")
                                         ? ": it stops all the loops of a thread after 65,535 turns in total"
                                         : ""));
}

DeviceTimes DeviceProgram::take_times() {
    DeviceTimes taken{device_->info().name, device_->info().type == "software", std::exchange(timed_runs_, 0)};
    std::map<StmtId, DeviceTimes::Entry> all = std::exchange(times_, {});
    // So that every entry is a sum over the same runs.
    for (const auto& [stmt, once] : outside_times_) {
        all.try_emplace(stmt, DeviceTimes::Entry{.count = once.count * taken.runs,
                                                 .ms = once.ms * static_cast<double>(taken.runs),
                                                 .bytes = once.bytes * taken.runs,
                                                 .outside_total = true});
    }
    for (auto& [stmt, entry] : all) {
        entry.stmt = stmt;
        taken.entries.push_back(entry);
    }
    return taken;
}

} // namespace lw
