#include "engine/live/moves/judgement.h"

#include "engine/analysis/figures.h"
#include "engine/pipeline/schedule/move.h"

#include <algorithm>

namespace lw {
namespace {

/// What nearly every GPU allows one block. The device itself is asked only when a kernel is launched.
constexpr int64_t most_block_threads = 1024;
constexpr int64_t most_block_shared_bytes = 48 * 1024;

/// The directives of each definition, with those of its specializations.
std::vector<std::pair<std::string, std::vector<std::string>>> schedules_of(const Pipeline& pipeline) {
    std::vector<std::pair<std::string, std::vector<std::string>>> all;
    for (StageId id{0}; id.index < pipeline.stages.size(); id.index++) {
        if (pipeline.stages[id].general || pipeline.funcs[pipeline.stages[id].func].input) {
            continue;
        }
        std::vector<std::string> calls;
        for (const StageId variant : variants_of(pipeline, id)) {
            std::ranges::move(directives_of(pipeline, variant), std::back_inserter(calls));
        }
        all.emplace_back(pipeline.name_of(id), std::move(calls));
    }
    return all;
}

std::string message_of_failed(const Check& check, Evaluator& values) {
    std::vector<int64_t> payloads;
    payloads.reserve(check.values.size());
    for (const Expr value : check.values) {
        payloads.push_back(values.value(value).value_or(Scalar{}).payload);
    }
    return message_of(check, payloads);
}

bool has_same_arguments(const Parameters& parameters, const Pipeline& pipeline) {
    size_t output_buffers = 0;
    for (const Output& output : pipeline.outputs) {
        output_buffers += output.buffers.size();
    }
    return parameters.inputs.size() == pipeline.buffer_inputs.size() &&
           parameters.scalars.size() == pipeline.scalar_inputs.size() && parameters.outputs.size() == output_buffers;
}

std::string oversized_block(const std::vector<Nest::Node>& nodes) {
    for (const Nest::Node& node : nodes) {
        const auto* kernel = node.as<Nest::Kernel>();
        if (kernel && kernel->threads_per_block() > most_block_threads) {
            return fmt::format("a block would have {} threads, and a GPU allows {}", *kernel->threads_per_block(),
                               most_block_threads);
        }
        if (kernel && kernel->shared_bytes > most_block_shared_bytes) {
            return fmt::format("a block would need {} of shared memory, which is more than a GPU has",
                               bytes_text(*kernel->shared_bytes));
        }
        if (std::string inner = oversized_block(node.children); !inner.empty()) {
            return inner;
        }
    }
    return {};
}

} // namespace

std::vector<std::string> stages_that_differ(const Pipeline& before, const Pipeline& after) {
    const auto old_ones = schedules_of(before);
    const auto new_ones = schedules_of(after);
    std::vector<std::string> names;
    const auto add_missing = [&](const auto& these, const auto& those) {
        for (const auto& schedule : these) {
            if (std::ranges::count(those, schedule) == 0 && std::ranges::count(names, schedule.first) == 0) {
                names.push_back(schedule.first);
            }
        }
    };
    add_missing(new_ones, old_ones);
    add_missing(old_ones, new_ones);
    return names;
}

Setup same_setup(const LoweredResult& from, const Program& program, std::string& refusal) {
    const Pipeline& pipeline = program.pipeline();
    Setup setup{.parameters = from.parameters};
    if (!has_same_arguments(from.parameters, pipeline)) {
        refusal = "the pipeline would have other inputs or outputs";
        return setup;
    }
    setup.scalars = scalars_of(from.parameters);
    SizeProblem problem{pipeline, *program.lowered, setup.scalars};
    for (const Parameters::Buffer& input : from.parameters.inputs) {
        const bool is_given = !input.binding.empty() || !input.preset.empty();
        // A requirement may have fixed these.
        for (size_t d = 0; !is_given && d < input.shape.size(); d++) {
            problem.demanded[{problem.inputs.size(), d}] = input.shape[d].extent;
        }
        problem.inputs.push_back(is_given ? std::optional(GivenInput{input.shape}) : std::nullopt);
    }
    std::vector<Shape> outputs;
    outputs.reserve(pipeline.outputs.size());
    size_t first = 0;
    for (const Output& output : pipeline.outputs) {
        outputs.push_back(from.parameters.outputs[std::exchange(first, first + output.buffers.size())].shape);
    }
    SizeTrial trial(problem, std::move(outputs));
    if (const std::vector<StmtId> failed = trial.failed_checks(); !failed.empty()) {
        refusal = fmt::format("at this size, {}",
                              message_of_failed(*(*pipeline.ir)[failed.front()].as<Check>(), trial.values()));
    }
    setup.sizes = trial.sizes();
    for (size_t input = 0; input < setup.parameters.inputs.size(); input++) {
        setup.parameters.inputs[input].shape = trial.sizes().inputs[input];
    }
    return setup;
}

const Diagnostic* new_warning(const LoweredResult& before, const LoweredResult& after, std::string_view words) {
    const auto has_words = [&](const Diagnostic& warning) {
        const auto says_so = [&](const std::string& message) { return message.find(words) != std::string::npos; };
        return says_so(warning.message) || std::ranges::any_of(warning.notes, says_so, &Diagnostic::Note::message);
    };
    const bool has_more =
        std::ranges::count_if(after.diagnostics, has_words) > std::ranges::count_if(before.diagnostics, has_words);
    return has_more ? &*std::ranges::find_if(after.diagnostics, has_words) : nullptr;
}

std::string new_objection(const LoweredResult& before, const LoweredResult& after) {
    if (const Diagnostic* warning = new_warning(before, after, "refuses this")) {
        return warning->message;
    }
    return oversized_block(before.nest.roots).empty() ? oversized_block(after.nest.roots) : "";
}

} // namespace lw
