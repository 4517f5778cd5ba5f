#pragma once

#include "engine/live/steps/scene/refusal.h"

namespace lw::walk {

/// The dependences of a staged run that a refused call would break, and the means to find and word them.
class Broken {
public:
    Broken(const Refusal& refusal, const Played& staged);

    const ScheduleCall& culprit;
    const ScheduleCall& blamed;
    const Played& played;
    const Trace& trace;

    std::vector<TracedDependence> dependences;
    /// Tells of the first, and perhaps of another.
    std::string sentence;
    std::optional<TracedDependence> also_told;

    /// Those of flow come first, since they are the easiest to tell. Gives whether there are any.
    bool collect(const std::function<bool(const TracedDependence&)>& is_broken);
    template <typename... Args>
    void say(fmt::format_string<Args...> text, Args&&... args) {
        sentence = fmt::format(text, std::forward<Args>(args)...);
    }

    const TracedDependence& told() const { return dependences.front(); }
    bool tells_of_one_point() const { return trace[told().earlier].cell == trace[told().later].cell; }
    FuncId func_of(EventId event) const { return played.pipeline.stages[trace[event].stage].func; }
    TurnId turn_at(EventId event, const LoopLevel& level) const;

    /// Between backticks: `sum(3)` and `r = 3`.
    std::string point(CellId cell) const { return "`" + trace.name_of(cell) + "`"; }
    std::string point(EventId event) const { return point(trace[event].cell); }
    std::string value(TurnId turn) const { return "`" + bare_value(turn) + "`"; }
    std::string bare_value(TurnId turn) const;
};

// One for each kind of breach. Those of a stage's own loops:
void find_races(Broken& broken);
void find_swaps(Broken& broken);
void find_regrouped(Broken& broken);
void find_repeats(Broken& broken);
// And those between a producer and its consumers:
void find_shared_stores(Broken& broken);
void find_stray_reads(Broken& broken);
void find_lost_values(Broken& broken);
void find_overwritten(Broken& broken);
void find_early_reads(Broken& broken);

} // namespace lw::walk
