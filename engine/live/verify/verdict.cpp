#include "engine/live/verify/verdict.h"

#include "engine/ir/rewrite.h"
#include "engine/lower/lower.h"
#include "engine/runtime/comparison.h"

#include <algorithm>

namespace lw {
namespace {

std::vector<const Stage*> stages_in_use(const LoweredResult& lowered) {
    const Pipeline& pipeline = *lowered.pipeline;
    std::vector<const Stage*> stages;
    for (const FuncId func : lowered.lowered->order) {
        for (const StageId stage : pipeline.funcs[func].stages) {
            for (const StageId variant : variants_of(pipeline, stage)) {
                stages.push_back(&pipeline.stages[variant]);
            }
        }
    }
    return stages;
}

void explain_difference(VerifiedResult& result, bool has_edited_kernels) {
    const LoweredResult& lowered = *result.lowered;
    const SizeCheck& check = result.telling();
    const Pipeline& pipeline = *lowered.pipeline;
    const Span output = lowered.parameters.outputs.at(check.output).span;
    Diagnostic& error = result.difference.emplace(Diagnostic{
        .span = output,
        .message = fmt::format("{} changes the result: {}",
                               has_edited_kernels ? "a loaded kernel or the schedule" : "the schedule", check.detail)});
    error.note({}, "{} of {} points differ at the size {}", check.differing, check.compared, check.size);
    const size_t plain_notes = error.notes.size();
    for (const Stage* stage : stages_in_use(lowered)) {
        if (stage->races_allowed_by) {
            const bool is_first = error.notes.size() == plain_notes;
            const Span directive = pipeline.span_of(stage->races_allowed_by);
            error.span = is_first ? directive : error.span;
            error.note(is_first ? Span{} : directive,
                       "this lets turns of '{}' that touch one point run at once; atomic() would make a sum safe",
                       pipeline.funcs[stage->func].name);
        }
    }
    if (error.notes.size() > plain_notes || has_edited_kernels) {
        return;
    }
    result.internal = !result.uses_floats;
    error.note({}, "{}",
               result.uses_floats ? "either the algorithm magnifies float rounding, which strict_float would show, or "
                                    "this is a fault of Loopwright"
                                  : "this is a fault of Loopwright, not of the pipeline");
}

} // namespace

const SizeCheck& VerifiedResult::telling() const {
    for (const auto finding : {SizeCheck::Finding::Differs, SizeCheck::Finding::Same}) {
        if (const auto found = std::ranges::find(checks, finding, &SizeCheck::finding); found != checks.end()) {
            return *found;
        }
    }
    const auto was_run = [](const SizeCheck& check) { return check.was_permitted; };
    const auto found = std::ranges::find_if(checks, was_run);
    return found != checks.end() ? *found : checks.front();
}

VerifiedResult make_verdict(const std::shared_ptr<const LoweredResult>& lowered, std::vector<SizeCheck> checks,
                            bool has_edited_kernels) {
    VerifiedResult result{lowered->revision, lowered, std::move(checks)};
    for (const Stage* stage : stages_in_use(*lowered)) {
        for_each_node(expressions_of(*stage), [&](Expr e) { result.uses_floats |= e->type.is_float(); });
    }
    if (result.telling().finding == SizeCheck::Finding::Differs) {
        explain_difference(result, has_edited_kernels);
    }
    return result;
}

std::string tolerance_text() {
    return fmt::format("Floats may be off by {:g} of an output's largest magnitude.", float_tolerance);
}

} // namespace lw
