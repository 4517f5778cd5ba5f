#pragma once

#include "engine/live/program.h"

#include <algorithm>

namespace lw::walk {

/// One scheduling call of the host code, each time that it runs.
struct ScheduleCall {
    /// The same in every reading of the text.
    OriginId origin;
    Span span;
    /// Of its stage. A specialization has those of the definition.
    FuncId func;
    int number = 0;
    /// With the factors as they are written. Their StageIds only tell the stages of the calls apart.
    std::vector<Directive> directives;
    /// The name of a call that is written later and that this one has to follow, if there is one.
    std::string follows;

    template <typename... Actions>
    bool has() const {
        return std::ranges::any_of(directives, [](const Directive& one) { return is_one_of<Actions...>(one); });
    }
    /// Null if it has none.
    template <typename Action>
    const Action* first() const {
        const auto found = std::ranges::find_if(directives, is_one_of<Action>);
        return found == directives.end() ? nullptr : &std::get<Action>(found->action);
    }
    /// Of a `compute_at`, `store_at`, `hoist_storage` or `compute_with`.
    const LoopLevel* level() const;
    bool holds(Span inner) const {
        return inner && inner.file == span.file && inner.begin >= span.begin && inner.end <= span.end;
    }
};

/// What a text's schedule consists of, whether or not it is legal.
struct Survey {
    /// With no schedule. It has no pipeline if the text is broken in another way.
    std::shared_ptr<Program> bare;
    /// With all of it, and lowered if it is legal.
    std::shared_ptr<Program> whole;
    /// In the order in which they run, without those of Funcs that the outputs do not use.
    std::vector<ScheduleCall> calls;

    /// As it is written, on one line: `tile(x, y, xi, yi, 8, 8)`.
    std::string text_of(const ScheduleCall& call) const;
    /// `tile`.
    std::string name_of(const ScheduleCall& call) const;
    /// `blur` or `blur.update(0)`.
    std::string stage_of(const ScheduleCall& call) const;
};

/// Throws Cancelled.
Survey survey_schedule(const Request& request, const std::stop_token& stop);

/// The loops that a split, fuse or rename makes, and those that a directive of a stage's loops names.
std::vector<VarId> loops_made_by(const Directive& directive);
std::vector<VarId> loops_named_by(const Directive& directive);

/// Puts each call after those without which it could not take effect, and otherwise keeps their order. With
/// `consumers_first`, a Func is placed in a loop only once all that are further down the data flow are.
void order_calls(Survey& survey, bool consumers_first);

} // namespace lw::walk
