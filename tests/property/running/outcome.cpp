#include "tests/property/running/outcome.h"

#include "engine/front/front.h"
#include "engine/ir/evaluate.h"
#include "engine/live/compiler.h"
#include "engine/runtime/comparison.h"
#include "engine/runtime/interpreter.h"
#include "tests/property/making/case.h"
#include "tests/property/running/guarded_buffer.h"
#include "tests/support/statement_trace.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <map>

namespace lw::property {
namespace {

using Shape = std::vector<Buffer::Dimension>;

constexpr int64_t most_statements = 150'000;

/// The buffers of one trial.
class Workplace {
public:
    Workplace(const Pipeline& pipeline, const Lowered& lowered, const Trial& trial)
        : is_odd(trial.k % 2 == 1), pipeline_(pipeline), lowered_(lowered), trial_(trial), values_(*pipeline.ir) {
        const Ir& ir = *pipeline.ir;
        const std::map<std::string, int> scalars = {{"p", trial.p}, {"k", trial.k}, {"flag", trial.flag}};
        for (const ScalarInput& scalar : pipeline.scalar_inputs) {
            const Variable& variable = ir[scalar.var];
            arguments.scalars[scalar.var] = Scalar::from_int(variable.type, scalars.at(variable.name));
            values_.set(scalar.var, arguments.scalars[scalar.var]);
        }
        choose_shapes(trial);
        for (const auto& [id, shape] : shapes_) {
            GuardedBuffer& made =
                buffers_.emplace_back(ir.buffers[id].type, shape, GuardedBuffer::Layout{is_odd, is_odd ? 3 : 0});
            arguments.buffers[id] = made.buffer();
            if (ir.buffers[id].kind == BufferKind::Input) {
                made.make_input(trial.k * 100 + id.index + 1);
            } else {
                outputs_.push_back(&made);
            }
        }
    }

    /// What is wrong with the outputs, or nothing. It leaves them ready for another run.
    std::string check_outputs() {
        const Comparison comparison = compare_with_reference(pipeline_, arguments, {.fill = poison, .exact = true});
        if (comparison.overflowed || comparison.unspecified > 0) {
            throw std::logic_error("the random algorithm has no defined result");
        }
        std::string fault = comparison.first ? to_string(pipeline_, *comparison.first) : "";
        for (GuardedBuffer* output : outputs_) {
            fault = output->surroundings_are_intact() ? fault : "something was stored outside an output";
            output->fill_with_poison();
        }
        return fault;
    }

    /// What is wrong with the counts that are made without running, or nothing.
    std::string check_counts(const StatementTrace& trace) {
        const Counts counts = count_work(pipeline_, lowered_, values_);
        return counts.exact ? trace.disagreement(counts) : "";
    }

    std::string sizes() const {
        std::string text;
        for (const auto& [id, shape] : shapes_) {
            text += " " + pipeline_.ir->buffers[id].name + "=";
            for (const Buffer::Dimension& dimension : shape) {
                text += fmt::format("{}:{},", dimension.min, dimension.extent);
            }
            text.pop_back();
        }
        return fmt::format("{} p={} k={} flag={}", text, trial_.p, trial_.k, trial_.flag);
    }

    /// Whatever can be done in two ways is done in the second if this is set.
    bool is_odd;
    Arguments arguments;

private:
    void set_shape(BufferId id, Shape shape) {
        make_dense(shape);
        for (size_t d = 0; d < shape.size(); d++) {
            values_.set_shape(id, static_cast<int>(d), shape[d].min, shape[d].extent, shape[d].stride);
        }
        shapes_[id] = std::move(shape);
    }

    Shape required_shape(BufferId id) {
        Shape shape = shapes_.at(id);
        for (const Requirement& needed : lowered_.requirements) {
            for (size_t d = 0; needed.buffer == id && d < shape.size(); d++) {
                const int64_t first = values_.integer(needed.region[d].min).value();
                shape[d] = {first, std::max<int64_t>(values_.integer(needed.region[d].max).value() - first + 1, 1)};
            }
        }
        return shape;
    }

    void choose_shapes(const Trial& trial) {
        // Only `img` is read through a boundary condition, so only its size can be chosen freely.
        for (const BufferInput& input : pipeline_.buffer_inputs) {
            set_shape(input.buffer, {{trial.p - 1, 4 + 2 * trial.k}, {-trial.flag, 5 + trial.p}});
        }
        int shift = 0;
        for (const Output& output : pipeline_.outputs) {
            Shape shape = {{trial.min[0] + shift, trial.extent[0]}, {trial.min[1], trial.extent[1] + shift}, {0, 3}};
            shape.resize(pipeline_.funcs[output.func].args.size());
            for (const BufferId id : output.buffers) {
                set_shape(id, shape);
            }
            shift += trial.flag;
        }
        // One output may read another, and a tail may round up what has just been widened.
        for (int round = 0; round < 4; round++) {
            for (const Output& output : pipeline_.outputs) {
                const Shape shape = required_shape(output.buffers.front());
                for (const BufferId id : output.buffers) {
                    set_shape(id, shape);
                }
            }
        }
        for (const BufferInput& input : pipeline_.buffer_inputs) {
            if (pipeline_.ir->buffers[input.buffer].name != "img") {
                set_shape(input.buffer, required_shape(input.buffer));
            }
        }
    }

    const Pipeline& pipeline_;
    const Lowered& lowered_;
    Trial trial_;
    Evaluator values_;
    std::map<BufferId, Shape> shapes_;
    std::list<GuardedBuffer> buffers_;
    std::vector<GuardedBuffer*> outputs_;
};

std::string first_error(const Diagnostics& diagnostics) {
    const auto found = std::ranges::find(diagnostics.all(), Severity::Error, &Diagnostic::severity);
    if (found == diagnostics.all().end()) {
        throw std::logic_error("it was refused without a message");
    }
    return found->message;
}

class CaseRun {
public:
    CaseRun(const std::string& source, const std::function<void(Phase)>& entering)
        : source_(source), entering_(entering) {}

    Outcome run(bool with_machine_code) {
        enter(Phase::Lowering);
        target_ = parse_target(target_in(source_)).target.value();
        front_ = read_document({.path = "case.cpp", .text = source_, .target = target_});
        if (front_.pipeline) {
            lowered_ = lower(*front_.pipeline, front_.diagnostics, {.verify = true});
        }
        if (!lowered_) {
            return {Verdict::Refused, phase, first_error(front_.diagnostics)};
        }
        enter(Phase::Interpreter);
        Outcome stopped{Verdict::Stopped, phase, "it has no trial"};
        for (const Trial& trial : trials_in(source_)) {
            Outcome outcome = interpret(places_.emplace_back(*front_.pipeline, *lowered_, trial));
            if (outcome.failed()) {
                return outcome;
            }
            if (outcome.verdict != Verdict::Accepted) {
                stopped = outcome;
                places_.pop_back();
            }
        }
        if (places_.empty()) {
            return stopped;
        }
        return with_machine_code ? run_machine_code() : accepted();
    }

    Phase phase = Phase::Lowering;

private:
    void enter(Phase next) {
        phase = next;
        entering_(next);
    }

    Outcome accepted() const { return {Verdict::Accepted, phase, places_.front().sizes()}; }

    Outcome judge(Workplace& place) const {
        const std::string fault = place.check_outputs();
        return fault.empty() ? accepted() : Outcome{Verdict::WrongResult, phase, fault + ", with" + place.sizes()};
    }

    Outcome interpret(Workplace& place) const {
        std::atomic<int64_t> statements = 0;
        StatementTrace trace(*front_.pipeline->ir);
        const auto count = [&](StmtId id) { return ++statements > most_statements ? throw OverBudget() : trace(id); };
        try {
            Interpreter interpreter(*front_.pipeline->ir, count, GuardPage::After);
            interpreter.leader = place.is_odd ? Interpreter::Side::Consumer : Interpreter::Side::Producer;
            interpreter.reverses_threads = place.is_odd;
            interpreter.run(lowered_->program, place.arguments);
        } catch (const RunError& error) {
            return {Verdict::Stopped, phase, error.what() + (", with" + place.sizes())};
        } catch (const OverBudget&) {
            return {Verdict::TooLong, phase, fmt::format("more than {} statements", most_statements)};
        }
        if (const std::string fault = place.check_counts(trace); !fault.empty()) {
            return {Verdict::WrongResult, phase, fault + ", with" + place.sizes()};
        }
        return judge(place);
    }

    /// The interpreter has no limit on threads or shared memory.
    bool exceeds_the_device(const RunError& error) const {
        if (!error.stmt) {
            return false;
        }
        const Stmt& stmt = (*front_.pipeline->ir)[error.stmt];
        return (stmt.as<For>() && stmt.as<For>()->kind == LoopKind::GpuThread) ||
               (stmt.as<Allocate>() && stmt.as<Allocate>()->memory == MemoryType::GpuShared);
    }

    Outcome run_machine_code() {
        enter(Phase::MachineCode);
        static Compiler compiler;
        const GuardPage guard = trials_in(source_).front().p == 1 ? GuardPage::Before : GuardPage::After;
        const Compiled compiled = compiler.compile(*front_.pipeline, *lowered_, target_, {}, guard);
        for (Workplace& place : places_) {
            try {
                compiler.connect(*compiled.executable, target_);
                compiled.executable->run(place.arguments);
            } catch (const RunError& error) {
                if (!exceeds_the_device(error)) {
                    throw;
                }
                return {Verdict::Stopped, phase, error.what()};
            }
            if (Outcome outcome = judge(place); outcome.failed()) {
                return outcome;
            }
        }
        return accepted();
    }

    const std::string& source_;
    const std::function<void(Phase)>& entering_;
    Target target_;
    FrontResult front_;
    std::optional<Lowered> lowered_;
    /// Of the trials that the interpreter got through.
    std::list<Workplace> places_;
};

} // namespace

std::string to_string(const Outcome& outcome) {
    constexpr std::string_view verdicts[] = {"accepted",     "refused", "stopped", "too long",
                                             "wrong result", "fault",   "crash",   "hang"};
    constexpr std::string_view phases[] = {" in lowering", " in the interpreter", " in machine code"};
    return fmt::format("{}{}: {}", verdicts[static_cast<size_t>(outcome.verdict)],
                       outcome.failed() ? phases[static_cast<size_t>(outcome.phase)] : "", outcome.detail);
}

Outcome try_source(const std::string& source, bool with_machine_code, const std::function<void(Phase)>& entering) {
    CaseRun run(source, entering);
    try {
        return run.run(with_machine_code);
    } catch (const std::exception& error) {
        return {Verdict::Fault, run.phase, error.what()};
    }
}

} // namespace lw::property
