#pragma once

#include "engine/analysis/playback/cache_model.h"
#include "engine/lessons/checks/algorithm_match.h"
#include "engine/lessons/lesson.h"
#include "engine/live/playback/playback.h"
#include "engine/lower/lower.h"

namespace lw::grading {

/// What an `of` names in the learner's pipeline. With neither a Func nor an input, it is all of it.
struct Subject {
    FuncId func;
    /// The number of one of the Func's stages.
    std::optional<int> stage;
    BufferId input;
    /// As a sentence begins with it: `'blur_x'` or `The pipeline`.
    std::string name = "The pipeline";

    bool is_all() const { return !func && !input; }
};

/// A learner's run, under the names of the starting text.
class CheckedRun {
public:
    CheckedRun(const Lesson& lesson, const Pipeline& start, const AlgorithmMatch& match, const Playback& playback,
               std::stop_token stop);

    const Lesson& lesson;
    const Pipeline& start;
    const LoweredResult& result;
    const Pipeline& pipeline;
    const Lowered& lowered;
    const Replay& replay;
    const Trace& trace;
    const std::stop_token stop;

    /// Nothing if the outputs need nothing of that name.
    std::optional<Subject> find(const std::string& of) const;
    /// Absent for a Func that the starting text lacks.
    FuncId in_start(FuncId func) const;
    bool is_inlined(FuncId func) const;

    bool covers(const Subject& subject, StageId stage) const;
    std::vector<GridId> grids_of(const Subject& subject) const;
    /// In the order of time, guarded ones too. A point of a Tuple has one.
    std::vector<const Trace::Event*> events_of(const Subject& subject) const;
    /// In the lesson's cache. They are worked out once.
    const ReuseDistances& distances() const;

private:
    /// The name that it would have, had the learner renamed nothing.
    std::string start_name(FuncId func) const;

    const AlgorithmMatch& match_;
    mutable std::optional<ReuseDistances> distances_;
};

} // namespace lw::grading
