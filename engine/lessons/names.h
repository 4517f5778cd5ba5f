#pragma once

// How a task's names are found in a pipeline.

#include "engine/pipeline/pipeline.h"

namespace lw::grading {

struct StageName {
    std::string name;
    /// The stage's number, which is 1 for `total.update(0)`. Absent for a bare name.
    std::optional<int> stage;
};

StageName split_stage_name(const std::string& text);

/// The Funcs that the outputs need, as scheduled or as written, in the order of their definitions.
std::vector<FuncId> algorithm_funcs(const Pipeline& pipeline);
/// One of those. Absent if none has the name.
FuncId func_named(const Pipeline& pipeline, const std::string& name);
/// An input, or a Buffer that the text has filled.
BufferId input_named(const Pipeline& pipeline, const std::string& name);

/// The directive that made a Func, if it is of this kind.
template <typename Action>
const Action* maker_of(const Pipeline& pipeline, FuncId func) {
    const DirectiveId directive = pipeline.funcs[func].made_by;
    return directive ? std::get_if<Action>(&pipeline.directives[directive].action) : nullptr;
}

/// The Func that a wrapper, a clone or the Func of an rfactor was made from.
inline FuncId made_from(const Pipeline& pipeline, FuncId func) {
    return pipeline.stages[pipeline.directives[pipeline.funcs[func].made_by].stage].func;
}

} // namespace lw::grading
