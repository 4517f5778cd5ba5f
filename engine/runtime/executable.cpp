#include "engine/runtime/executable.h"

#include "engine/base/cancel.h"
#include "engine/base/diagnostics.h"
#include "engine/lower/machine/program.h"
#include "engine/runtime/device/device_program.h"
#include "engine/runtime/interpreter.h"
#include "engine/runtime/onlooker.h"
#include "engine/runtime/pool.h"
#include "engine/runtime/team.h"

#include <algorithm>
#include <array>
#include <functional>

namespace lw {

using machine::Code;

namespace {

/// The most that buffers take on the stack, along any chain of calls.
int64_t deepest_stack_bytes(const Ir& ir, const machine::Program& program) {
    std::vector<int64_t> with_callees;
    for (const machine::Instance& instance : program.instances) {
        int64_t bytes = 0;
        for (const int callee : instance.callees) {
            bytes = std::max(bytes, with_callees[callee]);
        }
        const std::vector<machine::Instruction>& instructions = program.units[instance.unit].instructions;
        for (size_t i = 0; i < instructions.size(); ++i) {
            if (instructions[i].code == Code::Stack && ir[instance.sources[i].stmt].as<Allocate>()) {
                bytes += instructions[i].payload;
            }
        }
        with_callees.push_back(bytes);
    }
    return with_callees.empty() ? 0 : std::ranges::max(with_callees);
}

} // namespace

struct Executable::State {
    State(const Ir& arena, machine::Program translated, std::vector<std::shared_ptr<const UnitCode>> compiled,
          const Placement& placement, int thread_wish);

    void run(const Arguments& arguments, const std::stop_token& stop, bool prints, const DeviceProgram::Run& how);
    void on_device(StmtId stmt, std::span<const int64_t> words = {});
    bool launch(StmtId stmt);
    Scalar step(const machine::Instruction& instruction);
    void enter(const machine::Instruction& call);
    std::vector<Tick> collect_ticks(const Sightings& sightings);
    Samples collect_samples(const Sightings& sightings);
    std::optional<Samples::Spot> spot_of(const Tick& tick) const;
    std::optional<StmtId> statement_of(const Tick& tick) const;

    abi::Callable callable(int instance) const {
        using Entry = decltype(abi::Callable::code);
        return {reinterpret_cast<Entry>(code[program.instances[instance].unit]->entry()), callees[instance].data(),
                instance};
    }

    const Ir& ir;
    machine::Program program;
    std::vector<std::shared_ptr<const UnitCode>> code;
    /// By instance: itself as a launch calls it, what it calls, and its caller or -1.
    std::vector<abi::Callable> launched;
    std::vector<std::vector<abi::Callable>> callees;
    std::vector<int> callers;
    LinePrinter printer = to_standard_error;
    Interpreter interpreter;
    Team team;
    int threads;
    std::vector<KernelCode> kernels;
    std::optional<DeviceProgram> device;
    /// The member that runs the interpreter, and the values and frame of its current launch.
    Team::Member* leader = nullptr;
    std::vector<Scalar> values;
    std::vector<int64_t> frame;
};

Executable::State::State(const Ir& arena, machine::Program translated,
                         std::vector<std::shared_ptr<const UnitCode>> compiled, const Placement& placement,
                         int thread_wish)
    : ir(arena), program(std::move(translated)), code(std::move(compiled)), callees(program.instances.size()),
      callers(program.instances.size(), -1), interpreter(
                                                 ir, [this](StmtId stmt) { return launch(stmt); }, placement),
      team(ir, program, interpreter, placement, std::bind_front(&State::on_device, this)), threads(thread_wish) {
    // An instance comes after all that it calls.
    for (int instance = 0; instance < std::ssize(program.instances); ++instance) {
        for (const int callee : program.instances[instance].callees) {
            callees[instance].push_back(callable(callee));
            callers[callee] = instance;
        }
        launched.push_back(callable(instance));
    }
}

void Executable::State::run(const Arguments& arguments, const std::stop_token& stop, bool prints,
                            const DeviceProgram::Run& how) {
    set_thread_count(threads);
    interpreter.printer = prints ? printer : LinePrinter();
    leader = &team.calling_member();
    team.begin_run(stop);
    const Sampler::Scope scope(leader->sampler, team.is_sampling());
    if (device) {
        device->begin_run(arguments, how);
    }
    TrackRecorder::Scope noted(leader->track, Recording::Activity::Interpreting, program.root);
    leader->sampler.interpreting = program.root;
    interpreter.run(program.root, arguments, stop);
    leader->sampler.interpreting = StmtId{};
    if (device) {
        noted.turn_to({Recording::Activity::AwaitingDevice});
        device->end_run();
    }
}

void Executable::State::on_device(StmtId stmt, std::span<const int64_t> words) {
    if (!device) {
        throw InternalError("a pipeline with kernels is run without a device");
    }
    device->execute(stmt, words);
}

bool Executable::State::launch(StmtId stmt) {
    if (ir[stmt].as<Kernel>() || ir[stmt].as<Transfer>()) {
        // The device times its own work.
        leader->sampler.interpreting = StmtId{};
        const TrackRecorder::Scope noted(leader->track, Recording::Activity::AwaitingDevice, stmt);
        on_device(stmt);
        return true;
    }
    if (device && ir[stmt].as<Free>()) {
        on_device(stmt);
    }
    leader->sampler.interpreting.store(stmt, std::memory_order_relaxed);
    const auto found = program.launches.find(stmt);
    if (found == program.launches.end()) {
        return false;
    }
    values.clear();
    for (const machine::Instruction& instruction : found->second) {
        values.push_back(step(instruction));
    }
    leader->sampler.interpreting = stmt;
    return true;
}

Scalar Executable::State::step(const machine::Instruction& instruction) {
    const auto operand = [&](size_t i) { return values[instruction.operands[i]]; };
    const auto id = static_cast<int32_t>(instruction.payload);
    switch (instruction.code) {
    case Code::Constant:
        return {instruction.type, instruction.payload};
    case Code::Pinned:
        return operand(0);
    case Code::Variable:
        return instruction.is_pointer ? Scalar{machine::wide, reinterpret_cast<intptr_t>(&interpreter.semaphore({id}))}
                                      : interpreter.variable({id});
    case Code::Address:
        return {machine::wide, reinterpret_cast<intptr_t>(interpreter.buffer({id}).data())};
    case Code::Offset:
        return {machine::wide, operand(0).payload + operand(1).payload * instruction.payload};
    case Code::Compute: {
        std::array<Scalar, 3> operands;
        for (size_t i = 0; i < instruction.operands.size(); ++i) {
            operands.at(i) = operand(i);
        }
        return compute(instruction.op, instruction.type, {operands.data(), instruction.operands.size()});
    }
    case Code::Stack:
        frame.resize(instruction.payload / sizeof(int64_t));
        return {};
    case Code::Pass:
        write_element(operand(1), reinterpret_cast<std::byte*>(frame.data()) + instruction.payload);
        return {};
    default:
        enter(instruction);
        return {};
    }
}

void Executable::State::enter(const machine::Instruction& call) {
    const abi::Callable* unit = &launched[call.payload];
    leader->sampler.interpreting = StmtId{};
    int32_t status = 0;
    if (call.code == Code::Parallel) {
        status = leader->parallel(leader, unit, frame.data(), values[call.operands[1]].payload,
                                  values[call.operands[2]].payload);
    } else {
        const TrackRecorder::Scope noted(leader->track, Recording::Activity::Serial,
                                         program.instances[call.payload].stmt);
        leader->running = unit;
        status = unit->code(frame.data(), leader, unit, 0);
        leader->running = nullptr;
        leader->heap.give_back();
    }
    if (status != 0 && team.failure()) {
        std::rethrow_exception(team.failure());
    }
    if (status != 0) {
        throw Cancelled();
    }
}

std::optional<Samples::Spot> Executable::State::spot_of(const Tick& tick) const {
    if (!tick.running) {
        return std::nullopt;
    }
    // Around a call, the word already or still names the callee.
    const int running = static_cast<int>(tick.running->instance);
    for (const int candidate : {running, callers[running]}) {
        if (candidate >= 0) {
            // An interrupt waits for the slow instruction to finish, so the time is that of the one before.
            const UnitCode::Step step = code[program.instances[candidate].unit]->step_before(tick.address);
            if (step.instruction >= 0) {
                return Samples::Spot{candidate, step.instruction, step.position, tick.weight};
            }
        }
    }
    // So it is in the runtime or the C library, on behalf of an instruction that calls them, or taking a task.
    const std::vector<machine::Instruction>& instructions = program.units[program.instances[running].unit].instructions;
    if (tick.calling < std::ssize(instructions) && instructions[tick.calling].calls_out()) {
        return Samples::Spot{running, tick.calling, -1, tick.weight};
    }
    return std::nullopt;
}

/// For a tick that fell on no instruction of a unit.
std::optional<StmtId> Executable::State::statement_of(const Tick& tick) const {
    if (!tick.running) {
        return tick.interpreting;
    }
    const StmtId stmt = program.instances[tick.running->instance].stmt;
    const auto* loop = ir[stmt].as<For>();
    return loop && loop->kind == LoopKind::Parallel ? std::optional(stmt) : std::nullopt;
}

/// Nests run one after another, so no store of one delays the next. And on a full machine an onlooker gets a core
/// more often in some than in others.
std::vector<Tick> Executable::State::collect_ticks(const Sightings& sightings) {
    std::map<int, std::vector<Tick>> by_nest;
    for (Team::Member* member : team.members()) {
        for (const Tick& tick : member->sampler.ticks()) {
            int nest = tick.running ? static_cast<int>(tick.running->instance) : -1;
            while (nest >= 0 && callers[nest] >= 0) {
                nest = callers[nest];
            }
            by_nest[nest].push_back(tick);
        }
    }
    std::vector<Tick> all;
    for (auto& [nest, ticks] : by_nest) {
        if (nest >= 0) {
            reweigh(ticks, sightings);
        }
        std::ranges::copy_if(ticks, std::back_inserter(all), [](const Tick& tick) { return tick.weight > 0; });
    }
    return all;
}

Samples Executable::State::collect_samples(const Sightings& sightings) {
    const int64_t memoized_bytes = interpreter.cache().counts().bytes;
    Samples found{.threads = thread_count(),
                  .heap_bytes = interpreter.depot().most_bytes_held() + memoized_bytes,
                  .live_bytes = interpreter.depot().most_bytes_out() + memoized_bytes,
                  .stack_bytes = deepest_stack_bytes(ir, program)};
    for (const Tick& tick : collect_ticks(sightings)) {
        found.total += tick.weight;
        if (const std::optional<Samples::Spot> spot = spot_of(tick)) {
            const machine::Source& source = program.instances[spot->instance].sources[spot->instruction];
            found.counts.push_back({source.stmt, source.expr, tick.weight});
            found.spots.push_back(*spot);
        } else if (const std::optional<StmtId> stmt = statement_of(tick)) {
            found.counts.push_back({*stmt, {}, tick.weight});
        } else {
            found.unattributed += tick.weight;
        }
    }
    int64_t busy_periods = 0;
    for (const Team::Member* member : team.members()) {
        busy_periods += member->sampler.busy_periods();
    }
    // Threads that never joined, or had left, took no ticks, so idle time is what the others leave over.
    // It shrinks with the ticks that a busy machine makes them miss, so that the proportions hold.
    const int64_t idle_periods = std::max<int64_t>(leader->sampler.periods() * found.threads - busy_periods, 0);
    found.idle = busy_periods > 0 ? idle_periods * found.total / busy_periods : idle_periods;
    found.total += found.idle;
    Samples pooled;
    pooled.add(found);
    return pooled;
}

Executable::Executable(const Ir& ir, machine::Program program, std::vector<std::shared_ptr<const UnitCode>> code,
                       const Placement& placement, int threads)
    : state_(std::make_unique<State>(ir, std::move(program), std::move(code), placement, threads)) {}

Executable::~Executable() = default;

void Executable::set_kernels(std::vector<KernelCode> kernels) {
    state_->kernels = std::move(kernels);
    state_->device.reset();
}

void Executable::use_device(const std::shared_ptr<Device>& device) {
    State& state = *state_;
    if (!state.kernels.empty() && (!state.device || state.device->device() != device)) {
        state.device.emplace(state.ir, state.program, state.interpreter, device, state.kernels);
    }
}

void Executable::run(const Arguments& arguments, const std::stop_token& stop) {
    state_->run(arguments, stop, true, {.is_timed = true});
}

void Executable::run_quietly(const Arguments& arguments, const std::stop_token& stop) {
    state_->run(arguments, stop, false, {});
}

void Executable::repeat(const Arguments& arguments, const std::stop_token& stop) {
    state_->run(arguments, stop, false, {.is_repeat = true});
}

Samples Executable::sample(const Arguments& arguments, std::chrono::duration<double> duration,
                           const std::stop_token& stop) {
    const auto repeat_timed = [&] {
        const auto start = std::chrono::steady_clock::now();
        do {
            state_->run(arguments, stop, false, {.is_repeat = true, .is_timed = true});
        } while (std::chrono::steady_clock::now() - start < duration);
    };
    // Drops those of earlier runs.
    device_times();
    // With nothing to find on the host, the sampler would only take time from a software device.
    if (state_->device && state_->program.units.empty()) {
        repeat_timed();
        return {.threads = thread_count(), .on_device = device_times()};
    }
    const std::vector<Team::Member*> members = state_->team.members();
    Onlooker onlooker({members.begin(), members.end()});
    {
        const Team::Sampling sampling(state_->team);
        repeat_timed();
    }
    Samples samples = state_->collect_samples(onlooker.finish());
    samples.on_device = device_times();
    return samples;
}

Recording Executable::record(const Arguments& arguments, const std::stop_token& stop) {
    Team& team = state_->team;
    Recording recording;
    const auto start = std::chrono::steady_clock::now();
    const auto note_command = [&](const DeviceQueue::Receipt& receipt) {
        if (receipt.end > receipt.begin && recording.device.size() < most_stretches) {
            recording.device.push_back({Recording::Activity::OnDevice, receipt.stmt, ns_between(start, receipt.begin),
                                        ns_between(start, receipt.end)});
        }
    };
    const auto collect_tracks = [&] {
        team.recording_start.reset();
        recording.threads.push_back(state_->leader->track.take());
        for (Team::Member* member : team.members()) {
            if (Recording::Track track = member->track.take(); !track.empty()) {
                recording.threads.push_back(std::move(track));
            }
        }
    };
    team.recording_start = start;
    try {
        state_->run(arguments, stop, false, {.is_repeat = true, .is_timed = true, .observer = note_command});
    } catch (...) {
        collect_tracks();
        throw;
    }
    recording.run_ns = ns_between(start, std::chrono::steady_clock::now());
    recording.pool_threads = thread_count();
    collect_tracks();
    trim_to_whole_tracks(recording);
    return recording;
}

DeviceTimes Executable::device_times() {
    return state_->device ? state_->device->take_times() : DeviceTimes{};
}

double Executable::preparation_ms() const {
    return state_->device ? state_->device->preparation_ms() : 0;
}

void Executable::print_to(LinePrinter printer) {
    state_->printer = std::move(printer);
}

MemoCache::Counts Executable::memo_counts() const {
    return state_->interpreter.cache().counts();
}

} // namespace lw
