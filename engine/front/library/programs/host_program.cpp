#include "engine/front/library/programs/host_program.h"

#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/interface/interface.h"

#include <algorithm>

namespace lw::front {
namespace {

bool has_inputs_of(const Needs& whole, const Needs& part) {
    return std::ranges::includes(whole.buffers, part.buffers) && std::ranges::includes(whole.scalars, part.scalars);
}

bool is_shape_of(const BufferInfo& buffer, VarId var) {
    return std::ranges::any_of(buffer.dimensions, [&](const BufferInfo::Dimension& dimension) {
        return is_bare(dimension.min, var) || is_bare(dimension.extent, var) || is_bare(dimension.stride, var);
    });
}

/// How often the text may start a pipeline. The host code stops at the chosen one, so later ones are not known.
int calls_in(const Sources& sources) {
    int count = 0;
    for (const SourceFile& file : sources) {
        for (const std::string_view call : {".realize", ".compile_to"}) {
            for (size_t at = file.text().find(call); at != std::string::npos; at = file.text().find(call, at + 1)) {
                count++;
            }
        }
    }
    return count;
}

} // namespace

int HostProgram::pipelines_passed() const {
    return static_cast<int>(builder_.result.generators.size() + builder_.result.pipelines.size());
}

std::vector<Tracing> HostProgram::tracings_within(const Needs& needs) const {
    std::vector<Tracing> within;
    std::ranges::copy_if(tracings, std::back_inserter(within), [&](const Tracing& tracing) {
        return tracing.func ? needs.funcs.contains(tracing.func) : needs.buffers.contains(tracing.input);
    });
    return within;
}

std::vector<Tracing> HostProgram::chosen_tracings() const {
    return needs_ ? tracings_within(*needs_) : tracings;
}

void HostProgram::reach(const Call& call, const std::vector<FuncId>& outputs,
                        std::vector<std::vector<Estimate>> sizes) {
    if (is_in_generator) {
        signature.reset();
        return;
    }
    const Pipeline& pipeline = builder_.pipeline;
    const Needs needs = needs_of(pipeline, outputs);
    call.interpreter.spend(call.span, 20 * std::ssize(needs.funcs) + pipeline.ir->buffers.size());
    builder_.result.pipelines.push_back(
        {.name = pipeline.funcs[outputs.front()].name,
         .call = std::string(call.entry.name),
         .size = sizes.empty() ? std::vector<Estimate>() : sizes.front(),
         .span = call.span,
         .printed = builder_.result.printed.size(),
         .writes_lines = !sizes.empty() && (needs.prints || !tracings_within(needs).empty())});
    if (builder_.request.nest == 0 && pipelines_passed() >= builder_.request.pipeline) {
        builder_.pipeline.is_one_of_several =
            builder_.result.pipelines.size() > 1 || calls_in(builder_.result.sources) > 1;
        stop_at(outputs, sizes);
    }
    older_requirements_ = pipeline.preconditions.size();
    signature.reset();
}

void HostProgram::reach_nest(const std::vector<FuncId>& outputs) {
    std::vector<WantedNest>& nests = builder_.result.nests;
    nests.push_back({builder_.result.printed.size(), builder_.result.pipelines.size()});
    if (std::ssize(nests) == builder_.request.nest) {
        stop_at(outputs);
    }
}

void HostProgram::stop_at(const std::vector<FuncId>& outputs, const std::vector<std::vector<Estimate>>& sizes) {
    if (!is_in_generator) {
        set_other_pipelines_aside(outputs);
    }
    // What a program has just set is what it means to run on.
    for (ScalarInput& scalar : builder_.pipeline.scalar_inputs) {
        if (!sizes.empty() && set_scalars.contains(scalar.var)) {
            scalar.estimate.reset();
        }
    }
    builder_.outputs.clear();
    builder_.declare_outputs(outputs);
    builder_.finish(builder_.outputs.front().name);
    for (size_t output = 0; output < sizes.size(); output++) {
        builder_.result.pipeline->outputs[output].realized = sizes[output];
    }
    throw PipelineReached();
}

void HostProgram::set_other_pipelines_aside(const std::vector<FuncId>& outputs) {
    Pipeline& pipeline = builder_.pipeline;
    needs_ = needs_of(pipeline, outputs, std::span(pipeline.preconditions).subspan(older_requirements_));
    std::erase_if(pipeline.preconditions,
                  [&](Expr condition) { return !has_inputs_of(*needs_, needs_of(pipeline, {}, {&condition, 1})); });
    // An input that nothing reads yet keeps its binding while a document's only pipeline is being typed.
    const bool is_first = builder_.result.pipelines.size() <= 1 && builder_.request.nest == 0;
    for (const BufferInput& input : pipeline.buffer_inputs) {
        if (is_first || needs_->buffers.contains(input.buffer)) {
            needs_->buffers.insert({input.buffer, input.preset});
        }
    }
    for (const ScalarInput& input : pipeline.scalar_inputs) {
        if (is_first) {
            needs_->scalars.insert(input.var);
        } else if (!needs_->scalars.contains(input.var)) {
            pipeline.ir->rename(input.var, fmt::format("{}${}", (*pipeline.ir)[input.var].name, input.var.index));
        }
    }
    set_other_buffers_aside();
}

void HostProgram::set_other_buffers_aside() {
    Pipeline& pipeline = builder_.pipeline;
    // Earlier pipelines run now, while their own inputs are still there.
    for (const HostBuffer& buffer : builder_.interface().host_buffers) {
        if (buffer.constant && needs_->buffers.contains(buffer.constant)) {
            buffer.elements->settle();
        }
    }
    for (HostBuffer& buffer : builder_.interface().host_buffers) {
        buffer.constant = needs_->buffers.contains(buffer.constant) ? buffer.constant : BufferId();
    }
    for (BufferId id{0}; id.index < pipeline.ir->buffers.size(); id.index++) {
        BufferInfo& buffer = pipeline.ir->buffers[id];
        const bool is_given = buffer.kind == BufferKind::Input || buffer.kind == BufferKind::Constant;
        if (is_given && !needs_->buffers.contains(id)) {
            std::erase_if(pipeline.constraints, [&](const Constraint& one) { return is_shape_of(buffer, one.var); });
            buffer = {buffer.name, buffer.type, BufferKind::Internal, buffer.origin};
        }
    }
}

void HostProgram::drop_other_inputs() {
    if (needs_) {
        std::erase_if(builder_.pipeline.buffer_inputs,
                      [&](const BufferInput& input) { return !needs_->buffers.contains(input.buffer); });
        std::erase_if(builder_.pipeline.scalar_inputs,
                      [&](const ScalarInput& input) { return !needs_->scalars.contains(input.var); });
    }
}

void HostProgram::freeze(const std::vector<FuncId>& funcs, Span span) {
    for (const FuncId func : funcs) {
        frozen_.emplace(func, span);
    }
}

void HostProgram::require_changeable(FuncId func) const {
    if (const auto frozen = frozen_.find(func); frozen != frozen_.end()) {
        const Pipeline& pipeline = builder_.pipeline;
        throw Rejection(pipeline.ir->span(pipeline.stages[pipeline.funcs[func].stages.back()].origin),
                        "'{}' cannot be updated after it has been realized", pipeline.funcs[func].name)
            .note(frozen->second, "it is realized here");
    }
}

} // namespace lw::front
