#include "engine/front/library/programs/host_run.h"

#include "engine/base/cancel.h"
#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/interface/interface.h"
#include "engine/pipeline/reference/reference.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace lw::front {
namespace {

/// The evaluator keeps every point that it has worked out. Past this much work it starts afresh, to bound its memory.
constexpr int64_t work_at_a_stretch = 100'000'000;
constexpr int most_stretches = 12;
/// A longer chain of results that wait for each other is worked out at once, to bound the stack.
constexpr int longest_wait = 32;

/// Inside a `try`, a run that is no larger than this is made at once, so that a handler sees it fail.
constexpr int64_t most_elements_to_try = 65'536;

using Bytes = std::vector<std::byte>;

/// One run, with copies of all that host code could change before it is made.
class HostRun {
public:
    HostRun(const Call& call, const std::vector<FuncId>& outputs, const std::vector<HostBuffer*>& results)
        : builder_(call.builder), interpreter_(call.interpreter), span_(call.span), outputs_(outputs) {
        for (const HostBuffer* result : results) {
            results_.push_back(result->snapshot());
        }
        const Needs needs = needs_of(builder_.pipeline, outputs);
        keep_scalars(needs);
        keep_buffers(needs);
    }

    /// How many runs, this one included, would have to be made one inside the other.
    int depth() const {
        int deepest = 0;
        for (const HostBuffer& result : results_) {
            deepest = std::max(deepest, result.elements->waiting_depth());
        }
        for (const auto& [id, input] : inputs_) {
            deepest = std::max(deepest, input.elements->waiting_depth());
        }
        return deepest + 1;
    }

    /// All the memory of one of the results.
    Bytes take(size_t result) {
        if (!has_run_) {
            run();
        }
        return results_[result].elements->bytes();
    }

private:
    void keep_scalars(const Needs& needs) {
        for (const ScalarInput& scalar : builder_.pipeline.scalar_inputs) {
            if (needs.scalars.contains(scalar.var)) {
                scalars_[scalar.var] = scalar.initial.value_or(Scalar{builder_.ir()[scalar.var].type});
            }
        }
    }

    void keep_buffers(const Needs& needs) {
        std::multimap<BufferId, BufferId> readers;
        for (const BufferId buffer : needs.buffers) {
            const auto input = std::ranges::find(builder_.pipeline.buffer_inputs, buffer, &BufferInput::buffer);
            const bool is_input = input != builder_.pipeline.buffer_inputs.end();
            if (is_input && !input->preset) {
                unset_input_ = builder_.ir().buffers[buffer].name;
            } else {
                readers.emplace(is_input ? input->preset : buffer, buffer);
            }
        }
        interpreter_.spend(span_, std::ssize(builder_.interface().host_buffers) / 16);
        for (const HostBuffer& buffer : builder_.interface().host_buffers) {
            for (auto [reader, end] = readers.equal_range(buffer.constant); reader != end; ++reader) {
                inputs_.emplace(reader->second, buffer.snapshot());
            }
        }
    }

    void keep_shape(const BufferInfo& declared, const HostBuffer& data) {
        for (size_t d = 0; d < declared.dimensions.size() && d < data.dimensions.size(); d++) {
            const BufferInfo::Dimension& variables = declared.dimensions[d];
            scalars_[variables.min->var()] = Scalar::from_int(Type::index(), data.dimensions[d].min);
            scalars_[variables.extent->var()] = Scalar::from_int(Type::index(), data.dimensions[d].extent);
            scalars_[variables.stride->var()] = Scalar::from_int(Type::index(), data.dimensions[d].stride);
        }
    }

    void keep_shapes() {
        const Ir& ir = builder_.ir();
        for (const auto& [id, input] : inputs_) {
            if (ir.buffers[id].kind == BufferKind::Input) {
                keep_shape(ir.buffers[id], input);
            }
        }
        for (size_t result = 0; const FuncId func : outputs_) {
            for (const BufferInfo& buffer : ir.buffers) {
                if (buffer.kind == BufferKind::Output && buffer.func == func) {
                    keep_shape(buffer, results_[result]);
                }
            }
            result += builder_.pipeline.funcs[func].types.size();
        }
    }

    const std::string& name() const { return builder_.pipeline.funcs[outputs_.front()].name; }

    /// Halide would throw a RuntimeError.
    [[noreturn]] void fail(const Rejection& error) const {
        if (interpreter_.is_in_try()) {
            interpreter_.throw_standard("__RuntimeError", error);
        }
        throw Fatal(error.diagnostic);
    }

    void run() {
        if (!unset_input_.empty()) {
            fail({span_, "'{}' cannot be realized, since its input '{}' is not set to a Buffer", name(), unset_input_});
        }
        for (const auto& [id, input] : inputs_) {
            input.elements->settle();
        }
        for (const HostBuffer& result : results_) {
            result.elements->settle();
            builder_.interface().spend_host_elements(result.elements->count(), span_);
            interpreter_.allow_more_steps(steps_for_an_element * result.count());
        }
        keep_shapes();
        try {
            for (size_t result = 0; const FuncId func : outputs_) {
                for (int element = 0; element < std::ssize(builder_.pipeline.funcs[func].types); element++) {
                    fill(func, element, result++);
                }
            }
        } catch (const RequirementFailed& failure) {
            fail({span_, "realizing '{}' fails: {}", name(), failure.what()});
        }
        has_run_ = true;
        reference_.reset();
        inputs_.clear();
    }

    void fill(FuncId func, int element, size_t result) {
        // The evaluator may read what the Buffer held, at any time.
        const HostBuffer filled = results_[result].snapshot();
        filled.for_each_point(filled.dimensions.size(), [&](const HostBuffer::Point& point) {
            const Meaning meaning = meaning_at(func, point, element);
            if (meaning.state == Meaning::State::OutsideInput) {
                fail({span_, "'{}' cannot be realized at this size: its point ({}) reads outside {}", name(),
                      fmt::join(point, ", "), missed_});
            }
            filled.elements->set(filled.offset_of(point), meaning.value);
        });
        results_[result] = filled;
    }

    Meaning meaning_at(FuncId func, const HostBuffer::Point& point, int element) {
        while (true) {
            const bool is_fresh = !reference_;
            if (is_fresh) {
                reference_.emplace(builder_.pipeline, reference_inputs(), work_at_a_stretch,
                                   [this] { throw_if_stopped(builder_.request.stop); });
            }
            try {
                return reference_->at(func, point, element);
            } catch (const OverBudget&) {
                reference_.reset();
                if (is_fresh || ++stretches_ == most_stretches) {
                    throw Fatal(span_,
                                "the result of '{}' is needed later, but takes too long to work out at this size",
                                name());
                }
            }
        }
    }

    ReferenceInputs reference_inputs() {
        const auto read = [this](BufferId id, std::span<const int64_t> point) -> std::optional<Scalar> {
            const HostBuffer& input = inputs_.at(id);
            if (input.contains(point)) {
                return input.elements->get(input.offset_of(point));
            }
            missed_ = fmt::format("'{}', at ({})", builder_.ir().buffers[id].name, fmt::join(point, ", "));
            return std::nullopt;
        };
        const auto read_former = [this](FuncId func, std::span<const int64_t> point, int element) {
            return former_value(func, point, element);
        };
        return {.scalars = scalars_, .read = read, .reads_constants = true, .read_former = read_former};
    }

    std::optional<Scalar> former_value(FuncId func, std::span<const int64_t> point, int element) const {
        size_t result = element;
        for (const FuncId output : outputs_) {
            if (output == func && results_[result].contains(point)) {
                return results_[result].elements->get(results_[result].offset_of(point));
            }
            result += builder_.pipeline.funcs[output].types.size();
        }
        return std::nullopt;
    }

    Builder& builder_;
    Interpreter& interpreter_;
    Span span_;
    std::vector<FuncId> outputs_;
    /// As they were before the run, until it is made.
    std::vector<HostBuffer> results_;
    std::map<BufferId, HostBuffer> inputs_;
    std::unordered_map<VarId, Scalar> scalars_;
    std::string unset_input_;

    std::optional<Reference> reference_;
    int stretches_ = 0;
    /// The last read outside an input, in words.
    std::string missed_;
    bool has_run_ = false;
};

} // namespace

void run_when_read(const Call& call, const std::vector<FuncId>& outputs, const std::vector<HostBuffer*>& results) {
    call.builder.program.freeze(outputs, call.span);
    const auto run = std::make_shared<HostRun>(call, outputs, results);
    const int depth = run->depth();
    if (call.interpreter.is_in_try() && results.front()->count() <= most_elements_to_try) {
        run->take(0);
    }
    for (size_t result = 0; result < results.size(); result++) {
        HostElements& elements = *results[result]->elements;
        elements.replace_when_read([run, result] { return run->take(result); }, depth);
        if (depth >= longest_wait) {
            elements.settle();
        }
    }
}

} // namespace lw::front
