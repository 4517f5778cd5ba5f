#pragma once

#include "engine/lessons/checks/checked_run.h"
#include "engine/lessons/goal_check.h"
#include "engine/lessons/marking.h"

namespace lw::grading {

/// Zero for a Func that is inlined.
int64_t figure_of(const CheckedRun& run, const Subject& subject, Count count);
/// With its unit, if it has one: `192` or `48 B`.
std::string figure_text(const CountInfo& info, int64_t figure);

// Each leaves the item's text empty. All but the third need a subject that is not inlined.
Marks::Item judge(const CheckedRun& run, const Subject& subject, const CountCheck& check);
Marks::Item judge(const CheckedRun& run, const Subject& subject, const LoopsCheck& check);
Marks::Item judge(const CheckedRun& run, const Subject& subject, const ComputedCheck& check);
Marks::Item judge(const CheckedRun& run, const Subject& subject, const TraitCheck& check);

/// A sentence on the first race that has a store of the subject in it. Empty if there is none.
std::string first_race(const CheckedRun& run, const Subject& subject);

/// A sentence on the first point of an output that is not what the unscheduled pipeline gives. Else empty.
std::string result_difference(const Playback& playback, const std::stop_token& stop);

} // namespace lw::grading
