#include "engine/backend/source/c/units/unit_writer.h"

#include "engine/backend/source/c/units/accesses.h"
#include "engine/backend/source/c/units/forks.h"
#include "engine/backend/source/c/units/services.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace lw::source::c {

using machine::Code;
using machine::Instruction;

namespace {

/// In the order of the care that they need.
enum class Failing : uint8_t { Never, OutsideLoops, InsideLoops };

Failing failing_of(const machine::Program& program, int instance) {
    const machine::Instance& use = program.instances[instance];
    Failing worst = Failing::Never;
    int loops = 0;
    for (const Instruction& each : program.units[use.unit].instructions) {
        loops += (each.code == Code::Loop ? 1 : 0) - (each.code == Code::EndLoop ? 1 : 0);
        Failing own = Services::may_fail(each.code) || each.code == Code::Fork ? Failing::OutsideLoops : Failing::Never;
        if (each.code == Code::Call || each.code == Code::Parallel) {
            own = failing_of(program, use.callees[each.payload]);
            own = each.code == Code::Parallel ? std::min(own, Failing::OutsideLoops) : own;
        }
        worst = std::max(worst, own != Failing::Never && loops > 0 ? Failing::InsideLoops : own);
    }
    return worst;
}

/// Whether one of these instructions of the instance does, or one that they call on the same thread.
bool allocates(const machine::Program& program, const machine::Instance& instance, std::span<const Instruction> part) {
    return std::ranges::any_of(part, [&](const Instruction& each) {
        if (each.code != Code::Call) {
            return each.code == Code::Allocate;
        }
        const machine::Instance& callee = program.instances[instance.callees[each.payload]];
        return allocates(program, callee, program.units[callee.unit].instructions);
    });
}

class UnitWriter {
public:
    UnitWriter(CFunction& function, int instance, const Frame& frame, Value task)
        : function_(function), draft_(function.draft), ir_(function.module.ir), frame_(frame), task_(task),
          unit_(function.program, instance), arithmetic_(ir_, function.terms, unit_, function.module.floats),
          accesses_(function.terms, unit_), services_(function, unit_) {
        accesses_.run = function.run;
        for (const Instruction& each : unit_.instructions()) {
            if (each.code == Code::Call || each.code == Code::Parallel) {
                frames_[each.operands[0]];
            } else if (each.code == Code::Fork) {
                frames_[each.operands[1]];
                frames_[each.operands[3]];
            }
        }
    }

    void write() {
        for (machine::Value at = 0; at < std::ssize(unit_.instructions()); ++at) {
            const machine::Source& source = unit_.source(at);
            const Expr expr = source.expr ? ir_[source.expr] : Expr();
            draft_.stmt = source.stmt;
            // Index arithmetic is shared between stages, so its origin may lie in another.
            draft_.origin = expr && expr->reads_memory ? expr->origin : OriginId{};
            unit_.held(at) = held_for(at);
            suggest_name(at);
        }
    }

private:
    Held held_for(machine::Value at) {
        const Instruction& instruction = unit_[at];
        switch (instruction.code) {
        case Code::Constant:
            return {function_.terms.literal({instruction.type, instruction.payload})};
        case Code::Argument:
            return frame_.at(instruction.payload);
        case Code::Task:
            return {task_};
        case Code::Named:
            return {declare_index(at)};
        case Code::Count:
        case Code::Compute:
        case Code::Fixed:
        case Code::Dot:
        case Code::Reduce:
        case Code::Steps:
        case Code::Interleave:
            return arithmetic_.write(at);
        case Code::Offset:
            return accesses_.offset(instruction);
        case Code::Load:
        case Code::Gather:
            return {accesses_.load(at)};
        case Code::Attempt:
            return {accesses_.attempt(instruction, function_.new_label("retry"))};
        case Code::Stack:
            return frames_.contains(at) ? Held{} : as_storage(declare_stack(at));
        case Code::Loop:
            return {begin_loop(at)};
        default:
            return write_effect(at) ? Held{} : services_.write(at);
        }
    }

    /// Gives false for a service of the runtime.
    bool write_effect(machine::Value at) {
        const Instruction& instruction = unit_[at];
        switch (instruction.code) {
        case Code::Store:
        case Code::Scatter:
            accesses_.store(at);
            break;
        case Code::Prefetch:
            accesses_.prefetch(instruction);
            break;
        case Code::Update:
            accesses_.update(instruction);
            break;
        case Code::Commit:
            accesses_.commit(instruction);
            break;
        case Code::Lock:
            accesses_.lock(instruction);
            break;
        case Code::Unlock:
            accesses_.unlock();
            break;
        case Code::Pass:
            pass(instruction);
            break;
        case Code::Call:
            call(instruction);
            break;
        case Code::Parallel:
            parallel(instruction, *ir_[draft_.stmt].as<For>());
            break;
        case Code::Fork:
            write_fork(function_, {callee_of(unit_[instruction.operands[0]]), frames_.at(instruction.operands[1])},
                       {callee_of(unit_[instruction.operands[2]]), frames_.at(instruction.operands[3])});
            break;
        case Code::If:
            begin_branch(at);
            break;
        case Code::Else:
            draft_.open_else();
            break;
        case Code::EndIf:
            if (!idle_guards_.contains(at)) {
                draft_.close();
            }
            break;
        case Code::EndLoop:
            end_loop(unit_.loop_around(at));
            break;
        default:
            return instruction.code == Code::Mark || instruction.code == Code::Callee;
        }
        return true;
    }

    void suggest_name(machine::Value at) {
        const machine::Source& source = unit_.source(at);
        const Value value = unit_.held(at).value;
        const OriginId origin = origin_of(at);
        if (!value || unit_[at].is_pointer || draft_[value].is_repeated) {
            return;
        }
        if (source.var) {
            draft_.suggest(value, ir_[source.var].name);
        } else if (origin && !ir_.origins[origin].name.empty()) {
            draft_.suggest(value, ir_.origins[origin].name);
            // The parts of an expression may share its origin.
            if (origin_of(unit_.last_user(at)) != origin && unit_[at].code != Code::Argument) {
                draft_.name(value, ir_.origins[origin].name);
            }
        } else if (source.buffer && unit_[at].reads()) {
            draft_.suggest(value, ir_.buffers[source.buffer].name + "_value");
        }
    }

    OriginId origin_of(machine::Value at) const {
        const ExprId expr = unit_.source(at).expr;
        return expr ? ir_[expr]->origin : OriginId{};
    }

    Value declare_index(machine::Value at) {
        const machine::Source& source = unit_.source(at);
        const int64_t measure = unit_[at].payload;
        constexpr std::string_view fields[machine::measures] = {"min", "extent", "stride"};
        const std::string name = source.var
                                     ? ir_[source.var].name
                                     : fmt::format("{}_{}_{}", ir_.buffers[source.buffer].name,
                                                   fields[measure % machine::measures], measure / machine::measures);
        const Value value = operand(unit_[at], 0);
        // A long definition would else get a name of its own first.
        const Draft::Node definition = draft_[value];
        const bool is_copied = definition.is_repeated && !definition.must_be_named;
        const Value declared = is_copied ? function_.given(name, machine::wide, definition.pattern, definition.operands)
                                         : function_.given(name, machine::wide, "$0", {value});
        draft_[declared].binding = definition.binding;
        return qualified(declared, source.var);
    }

    /// Stages share the names of their Vars.
    Value qualified(Value value, VarId var) {
        if (var && ir_[var].func && ir_[var].role != VarRole::Bound) {
            draft_[value].qualifier = function_.module.request.pipeline.funcs[ir_[var].func].name;
        }
        return value;
    }

    std::string loop_head(Value end) const {
        return fmt::format("for (int64_t $0 = $1; $0 < {}2; $0++) {{", draft_[end].binding < Binding::Sum ? '@' : '$');
    }

    Value operand(const Instruction& instruction, size_t position) const {
        return unit_.held(instruction.operands[position]).value;
    }

    int callee_of(const Instruction& instruction) const { return unit_.instance().callees[instruction.payload]; }

    Held as_storage(const Held& held) {
        draft_[held.value].is_storage = true;
        return held;
    }

    /// A buffer, a semaphore, or what the machine form keeps in a register.
    Held declare_stack(machine::Value at) {
        const Stmt& stmt = ir_[draft_.stmt];
        if (const auto* semaphore = stmt.as<Semaphore>()) {
            const Held count{.value = draft_.local(ir_[semaphore->var].name), .element = machine::wide};
            draft_.line("int64_t $0[1];", {count.value});
            return count;
        }
        if (const auto* allocate = stmt.as<Allocate>()) {
            const BufferInfo& buffer = ir_.buffers[allocate->buffer];
            const Held array{.value = draft_.local(buffer.name), .element = in_memory(buffer.type)};
            draft_[array.value].is_buffer = true;
            draft_.line(fmt::format("LW_STORAGE {} $0[{}];", type_name(array.element),
                                    unit_[at].payload / array.element.bytes()),
                        {array.value});
            return array;
        }
        const Instruction& first = *std::ranges::find_if(unit_.instructions(), [&](const Instruction& each) {
            return each.code == Code::Store && each.operands[0] == at;
        });
        const machine::Value store = static_cast<machine::Value>(&first - unit_.instructions().data());
        const BufferId buffer = unit_.source(store).buffer;
        const Value variable = draft_.local(buffer ? ir_.buffers[buffer].name + "_kept" : "kept");
        draft_.line(function_.module.library.use(in_memory(padded(first.type))) + " $0;", {variable});
        return {.value = variable, .is_variable = true};
    }

    void pass(const Instruction& instruction) {
        if (const auto frame = frames_.find(instruction.operands[0]); frame != frames_.end()) {
            Held& passed = frame->second[instruction.payload] = unit_.held(instruction.operands[1]);
            passed.is_index = arithmetic_.is_index(instruction.operands[1]);
        } else {
            draft_.line("$0[0] = $1;", {operand(instruction, 0), operand(instruction, 1)});
        }
    }

    void call(const Instruction& instruction) {
        const int callee = callee_of(instruction);
        // Its buffers give their room on the stack back.
        const auto is_buffer = [&](const machine::Source& source) {
            return ir_[source.stmt].as<Allocate>() != nullptr;
        };
        const bool needs_block = std::ranges::any_of(function_.program.instances[callee].sources, is_buffer);
        if (needs_block) {
            draft_.open("{", {});
        }
        write_unit(function_, callee, frames_.at(instruction.operands[0]));
        if (needs_block) {
            draft_.close();
        }
    }

    void parallel(const Instruction& instruction, const For& loop) {
        const int callee = callee_of(instruction);
        const Failing failing = failing_of(function_.program, callee);
        const Value counter = qualified(draft_.symbol(ir_[loop.var].name, machine::wide), loop.var);
        function_.announce_stage();
        function_.begin_task(loop_head(operand(instruction, 2)),
                             {counter, operand(instruction, 1), operand(instruction, 2)},
                             failing == Failing::InsideLoops);
        const Value spares = std::exchange(function_.spares, {});
        write_unit(function_, callee, frames_.at(instruction.operands[0]), counter);
        function_.spares = spares;
        function_.end_task();
        if (failing != Failing::Never) {
            function_.leave_if("lw_failure($0)", {function_.run});
        }
    }

    Value begin_loop(machine::Value at) {
        const auto body = std::span(unit_.instructions()).subspan(at, unit_.end_of_loop(at) - at);
        if (!function_.spares && allocates(function_.program, unit_.instance(), body)) {
            loop_with_spares_ = at;
            function_.spares = draft_.local("spares");
            draft_.line("lw_spares $0 = {NULL};", {function_.spares});
        }
        const VarId var = unit_.source(at).var;
        const Value counter = qualified(draft_.symbol(var ? ir_[var].name : "i", machine::wide), var);
        function_.announce_stage();
        draft_.open(loop_head(operand(unit_[at], 1)), {counter, operand(unit_[at], 0), operand(unit_[at], 1)},
                    Draft::Nesting::Loop, counter);
        return counter;
    }

    void end_loop(machine::Value loop) {
        draft_.close();
        if (loop == loop_with_spares_) {
            draft_.line("lw_free_spares($0, &$1);", {function_.run, std::exchange(function_.spares, {})});
        }
    }

    void begin_branch(machine::Value at) {
        if (const std::optional<machine::Value> end = end_of_idle_guard(at)) {
            idle_guards_.insert(*end);
        } else {
            draft_.open("if ($0) {", {operand(unit_[at], 0)});
        }
    }

    /// The machine form skips a loop that has no turns, which C does by itself. Gives the EndIf if that is all.
    std::optional<machine::Value> end_of_idle_guard(machine::Value at) const {
        if (!ir_[draft_.stmt].as<For>()) {
            return std::nullopt;
        }
        machine::Value loop = at + 1;
        while (!unit_[loop].reads() && (!unit_[loop].has_effect() || unit_[loop].code == Code::Pass)) {
            ++loop;
        }
        if (unit_[loop].code != Code::Loop) {
            return std::nullopt;
        }
        const machine::Value end = unit_.end_of_loop(loop);
        return unit_[end + 1].code == Code::EndIf ? std::optional(end + 1) : std::nullopt;
    }

    CFunction& function_;
    Draft& draft_;
    const Ir& ir_;
    const Frame& frame_;
    Value task_;
    UnitValues unit_;
    Arithmetic arithmetic_;
    Accesses accesses_;
    Services services_;
    /// Those of the units that this one calls, by their Stacks.
    std::map<machine::Value, Frame> frames_;
    std::set<machine::Value> idle_guards_;
    machine::Value loop_with_spares_ = -1;
};

} // namespace

void write_unit(CFunction& function, int instance, const Frame& frame, Value task) {
    UnitWriter(function, instance, frame, task).write();
}

} // namespace lw::source::c
