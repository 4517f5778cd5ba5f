#include "engine/live/verify/verifier.h"

#include "engine/live/bindings/made_inputs.h"
#include "engine/live/sizes/sizes.h"
#include "engine/live/stopwatch.h"
#include "engine/live/verify/awkward_sizes.h"
#include "engine/runtime/comparison.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

namespace lw {
namespace {

/// Of the reference evaluator at one size. The first takes about a second.
constexpr int64_t quick_budget = 50'000'000;
constexpr int64_t thorough_budget = 500'000'000;
/// Inputs are not cut below the first of these that can run. A short dimension holds weights or channels, and where a
/// stage runs over a whole input, that may have to be as large as a tile.
constexpr int64_t least_input_extents[] = {16, 256, INT32_MAX};
/// Shows a point that is never stored, and is harmless in every type where an algorithm reads it through `undef`.
constexpr std::byte unwritten{1};

std::string sizes_text(const std::vector<Shape>& outputs) {
    std::vector<std::string> texts;
    for (const Shape& shape : outputs) {
        if (const std::string text = to_string(shape); std::ranges::count(texts, text) == 0) {
            texts.push_back(text);
        }
    }
    return fmt::format("{}", fmt::join(texts, ", "));
}

/// Takes from the middle of the user's data, repeated if need be, since its values may be the only ones that suit.
void fill_from(const Array& data, Array& input) {
    for (int64_t index = 0; index < input.count(); index++) {
        int64_t offset = 0;
        for (int d = 0; d < input.dimensions(); d++) {
            const int64_t held = data.shape()[d].extent;
            const int64_t wanted = input.shape()[d].extent;
            offset +=
                (index / input.stride(d) % wanted + std::max<int64_t>(held - wanted, 0) / 2) % held * data.stride(d);
        }
        input.set(index, data.get(offset));
    }
}

/// Inputs are sized by their estimates, so while this lives those are as small as the outputs. They decide no code.
class SmallEstimates {
public:
    SmallEstimates(Pipeline& pipeline, const Sizes& usual, const Shape& output, int64_t least)
        : pipeline_(pipeline), own_(pipeline.buffer_inputs) {
        for (size_t input = 0; input < usual.inputs.size(); input++) {
            Estimates& estimates = pipeline.buffer_inputs[input].estimates;
            estimates.clear();
            for (const Axis& axis : usual.inputs[input]) {
                const int64_t like_output = estimates.size() < output.size() ? output[estimates.size()].extent : 0;
                const int64_t extent = std::min(axis.extent, std::max(like_output, least));
                estimates.emplace_back(Estimate{axis.min, extent});
            }
        }
    }
    SmallEstimates(const SmallEstimates&) = delete;
    SmallEstimates& operator=(const SmallEstimates&) = delete;
    ~SmallEstimates() { pipeline_.buffer_inputs = std::move(own_); }

private:
    Pipeline& pipeline_;
    std::vector<BufferInput> own_;
};

class ScheduleVerifier {
public:
    ScheduleVerifier(Program& program, Executable& code, const VerifyTask& task, const std::stop_token& stop,
                     const std::function<void()>& now_and_then)
        : pipeline_(*program.front.pipeline), lowered_(*program.lowered), code_(code), task_(task), stop_(stop),
          now_and_then_(now_and_then) {}

    std::vector<SizeCheck> run() {
        if (task_.usual_size_too) {
            check("as asked", task_.usual);
        }
        const std::vector<WantedSize> sizes = awkward_sizes(pipeline_, task_.scalars, task_.usual);
        for (const WantedSize& wanted : sizes) {
            try_size(wanted);
            if (!task_.thorough && (checks_.back().finding != SizeCheck::Finding::Skipped || &wanted != sizes.data())) {
                break;
            }
        }
        return std::move(checks_);
    }

private:
    std::optional<Sizes> permitted_near(const std::vector<Shape>& outputs) {
        const SizeProblem problem{pipeline_, lowered_, task_.scalars,
                                  std::vector<std::optional<GivenInput>>(pipeline_.buffer_inputs.size())};
        const Shape& fullest = *std::ranges::max_element(outputs, {}, &Shape::size);
        for (const int64_t least : least_input_extents) {
            now_and_then_();
            const SmallEstimates estimates(pipeline_, task_.usual, fullest, least);
            if (std::optional<Sizes> sizes = nearest_sizes(problem, outputs)) {
                return sizes;
            }
        }
        return {};
    }

    bool is_new(const std::vector<Shape>& outputs) const { return std::ranges::count(tried_, outputs) == 0; }

    void try_size(const WantedSize& wanted) {
        if (!is_new(wanted.outputs)) {
            return;
        }
        const std::optional<Sizes> sizes = permitted_near(wanted.outputs);
        const bool is_permitted = sizes && sizes->outputs == wanted.outputs;
        if (!is_permitted) {
            tried_.push_back(wanted.outputs);
            checks_.push_back({.size = sizes_text(wanted.outputs),
                               .purpose = wanted.purpose,
                               .was_permitted = false,
                               .detail = "the schedule or a constraint does not permit it"});
        }
        if (sizes && is_new(sizes->outputs)) {
            check(is_permitted ? wanted.purpose : "nearest to " + wanted.purpose, *sizes);
        }
    }

    std::vector<SharedArray> inputs_for(const Sizes& sizes) const {
        std::vector<SharedArray> inputs;
        for (size_t index = 0; index < sizes.inputs.size(); index++) {
            const BufferInfo& buffer = pipeline_.ir->buffers[pipeline_.buffer_inputs[index].buffer];
            const auto input = std::make_shared<Array>(buffer.type, sizes.inputs[index]);
            if (const auto bound = task_.bound_inputs.find(index); bound != task_.bound_inputs.end()) {
                fill_from(*bound->second, *input);
            } else if (buffer.type.is_int() && !buffer.type.wraps()) {
                // Noise over the whole range would overflow at once, and then no result is wrong.
                fill_noise(*input, buffer.name, NoiseRange{{buffer.type, -100}, {buffer.type, 255}});
            } else {
                fill_noise(*input, buffer.name);
            }
            inputs.push_back(input);
            now_and_then_();
        }
        return inputs;
    }

    std::vector<SharedArray> outputs_for(const Sizes& sizes) const {
        std::vector<SharedArray> outputs;
        for (size_t index = 0; index < sizes.outputs.size(); index++) {
            for (const BufferId buffer : pipeline_.outputs[index].buffers) {
                const auto output = std::make_shared<Array>(pipeline_.ir->buffers[buffer].type, sizes.outputs[index]);
                std::fill_n(output->data(), output->bytes(), unwritten);
                outputs.push_back(output);
            }
        }
        return outputs;
    }

    Comparison compare(const Sizes& sizes) {
        const LaidOut laid_out(pipeline_, task_.scalars, inputs_for(sizes), outputs_for(sizes));
        code_.run_quietly(laid_out.arguments(), stop_);
        const Stopwatch watch;
        const auto watch_the_time = [&] {
            now_and_then_();
            if (watch.ms() > task_.time_limit_ms) {
                throw OverBudget();
            }
        };
        return compare_with_reference(pipeline_, laid_out.arguments(),
                                      {.fill = unwritten,
                                       .budget = task_.thorough ? thorough_budget : quick_budget,
                                       .now_and_then = watch_the_time});
    }

    int place_among_outputs(BufferId buffer) const {
        std::vector<BufferId> all;
        for (const Output& output : pipeline_.outputs) {
            all.insert(all.end(), output.buffers.begin(), output.buffers.end());
        }
        return static_cast<int>(std::ranges::find(all, buffer) - all.begin());
    }

    void note(const Comparison& comparison, SizeCheck& result) const {
        result.compared = comparison.compared;
        result.on_edge = comparison.on_edge;
        if (comparison.first && comparison.overflowed) {
            result.detail = "signed arithmetic overflows on this input, which leaves the result undefined";
        } else if (comparison.first) {
            result.finding = SizeCheck::Finding::Differs;
            result.detail = to_string(pipeline_, *comparison.first);
            result.differing = comparison.differing;
            result.output = place_among_outputs(comparison.first->buffer);
        } else if (comparison.compared == 0) {
            result.detail = "the algorithm leaves every point undefined, infinite or NaN on this input";
        } else {
            result.finding = SizeCheck::Finding::Same;
        }
    }

    void check(const std::string& purpose, const Sizes& sizes) {
        tried_.push_back(sizes.outputs);
        SizeCheck result{sizes_text(sizes.outputs), purpose};
        try {
            note(compare(sizes), result);
        } catch (const OverBudget& error) {
            result.detail = error.what();
        } catch (const RequirementFailed& error) {
            result.detail = fmt::format("the algorithm stops at a requirement: {}", error.what());
        } catch (const RunError& error) {
            result.detail = fmt::format("the run stops: {}", error.what());
        } catch (const DataError& error) {
            result.detail = error.what();
        } catch (const std::bad_alloc&) {
            result.detail = "there is not enough memory";
        }
        checks_.push_back(std::move(result));
    }

    Pipeline& pipeline_;
    const Lowered& lowered_;
    Executable& code_;
    const VerifyTask& task_;
    const std::stop_token& stop_;
    const std::function<void()>& now_and_then_;
    std::vector<std::vector<Shape>> tried_;
    std::vector<SizeCheck> checks_;
};

} // namespace

std::vector<SizeCheck> verify_schedule(Program& program, Executable& code, const VerifyTask& task,
                                       const std::stop_token& stop, const std::function<void()>& now_and_then) {
    return ScheduleVerifier(program, code, task, stop, now_and_then).run();
}

} // namespace lw
