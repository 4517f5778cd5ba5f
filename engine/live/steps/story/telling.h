#pragma once

// What the files that word the directives share.

#include "engine/live/steps/step_scene.h"
#include "engine/live/steps/story/played.h"

namespace lw::walk {

/// A story on its way.
struct Telling {
    const ScheduleCall& call;
    const Played& before;
    const Played& after;
    /// The call's, as `after` has them. There is at least one.
    std::vector<Directive> directives;
    StepStory story;

    /// In `after`, and in `before`. Either may be a specialization.
    StageId stage() const { return directives.front().stage; }
    StageId stage_before() const { return before.counterpart(after, stage()); }
    /// Between backticks.
    std::string quoted(VarRef var) const { return "`" + after.name(var.var) + "`"; }
    std::string quoted(FuncId func) const { return "`" + after.name(func) + "`"; }
    std::string stage_name() const { return "`" + after.pipeline.name_of(stage()) + "`"; }
    std::string func_name() const { return quoted(call.func); }

    /// Adds a sentence.
    template <typename... Args>
    void say(fmt::format_string<Args...> text, Args&&... args) {
        story.sentence += (story.sentence.empty() ? "" : " ") + fmt::format(text, std::forward<Args>(args)...);
    }
    void show(std::string code, std::string remark = {}) {
        story.formulas.push_back({std::move(code), std::move(remark)});
    }
};

/// "a", "a and b", "a, b and c".
std::string listed(const std::vector<std::string>& words);
/// With a proper minus sign.
std::string signed_text(int64_t value);
/// A constant, or else the expression in the user's names, in parentheses unless it is one name.
std::string operand_text(Expr e);
/// `0 … 7`, or `3` for a single value.
std::string span_text(int64_t first, int64_t last);

/// Of a call that splits, fuses, renames, reorders or marks loops.
void tell_of_loops(Telling& telling);
/// The number of the turn that the values of a stage's loops give, if they run in order and have fixed ranges.
void show_loop_order(const Played& played, StageId stage, StepStory& story);

void tell(Telling& telling, const ComputeAt& at);
void tell(Telling& telling, const StoreAt& at);
void tell(Telling& telling, const HoistAt& at);
void tell(Telling& telling, const ShapeStorage& shape);
void tell(Telling& telling, const ReorderStorage& reorder);
void tell(Telling& telling, const StoreIn& store);
void tell(Telling& telling, const RingBuffer& ring);
void tell(Telling& telling, const Bound& bound);
void tell(Telling& telling, const AlignBounds& align);

void tell(Telling& telling, const SetPartition& partition);
void tell(Telling& telling, const Async& async);
void tell(Telling& telling, const Memoize& memoize);
void tell(Telling& telling, const MakeAtomic& atomic);
void tell(Telling& telling, const AllowRaces& races);
void tell(Telling& telling, const Specialize& specialize);
void tell(Telling& telling, const Wrap& wrap);
void tell(Telling& telling, const RFactor& factor);
void tell(Telling& telling, const ComputeWith& with);
void tell(Telling& telling, const PrefetchAhead& ahead);
void tell(Telling& telling, const Unscheduled& unscheduled);

} // namespace lw::walk
