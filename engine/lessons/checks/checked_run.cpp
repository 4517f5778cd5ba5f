#include "engine/lessons/checks/checked_run.h"

#include "engine/lessons/names.h"

#include <algorithm>

namespace lw::grading {

CheckedRun::CheckedRun(const Lesson& lesson, const Pipeline& start, const AlgorithmMatch& match,
                       const Playback& playback, std::stop_token stop)
    : lesson(lesson), start(start), result(*playback.lowered), pipeline(*result.pipeline), lowered(*result.lowered),
      replay(*playback.replay), trace(replay.trace()), stop(std::move(stop)), match_(match) {}

std::optional<Subject> CheckedRun::find(const std::string& of) const {
    if (of.empty()) {
        return Subject{};
    }
    const auto [name, stage] = split_stage_name(of);
    for (const FuncId func : lowered.order) {
        if (start_name(func) == name && stage < std::ssize(pipeline.funcs[func].stages)) {
            const std::string update = stage ? fmt::format(".update({})", *stage - 1) : "";
            return Subject{func, stage, {}, fmt::format("'{}{}'", pipeline.funcs[func].name, update)};
        }
    }
    if (const BufferId input = input_named(pipeline, name); input && input_named(start, name)) {
        return Subject{.input = input, .name = fmt::format("'{}'", name)};
    }
    return {};
}

FuncId CheckedRun::in_start(FuncId func) const {
    const auto found = std::ranges::find_if(match_.counterparts, [&](const auto& pair) { return pair.second == func; });
    return found != match_.counterparts.end() ? found->first : FuncId{};
}

std::string CheckedRun::start_name(FuncId func) const {
    if (const FuncId counterpart = in_start(func)) {
        return start.funcs[counterpart].name;
    }
    std::string name = pipeline.funcs[func].name;
    if (!pipeline.funcs[func].made_by) {
        return name;
    }
    // Such a name begins with that of the original, and may end with that of the consumer.
    if (const Wrap* wrap = maker_of<Wrap>(pipeline, func); wrap != nullptr && wrap->consumers.size() == 1) {
        if (const std::string& consumer = pipeline.funcs[wrap->consumers[0]].name; name.ends_with(consumer)) {
            name.replace(name.size() - consumer.size(), consumer.size(), start_name(wrap->consumers[0]));
        }
    }
    const std::string& original = pipeline.funcs[made_from(pipeline, func)].name;
    return name.starts_with(original) ? start_name(made_from(pipeline, func)) + name.substr(original.size()) : name;
}

bool CheckedRun::is_inlined(FuncId func) const {
    return std::ranges::none_of(
        lowered.tree, [&](const Place& place) { return place.kind == PlaceKind::Production && place.func == func; });
}

bool CheckedRun::covers(const Subject& subject, StageId id) const {
    const Stage& stage = pipeline.stages[id];
    return subject.is_all() || (stage.func == subject.func && stage.number == subject.stage.value_or(stage.number));
}

std::vector<GridId> CheckedRun::grids_of(const Subject& subject) const {
    std::vector<GridId> grids;
    for (GridId id{0}; id.index < std::ssize(trace.grids); id.index++) {
        if (subject.is_all() || (subject.func ? trace[id].func == subject.func : trace[id].buffer == subject.input)) {
            grids.push_back(id);
        }
    }
    return grids;
}

std::vector<const Trace::Event*> CheckedRun::events_of(const Subject& subject) const {
    std::vector<const Trace::Event*> events;
    // Of a Tuple's grids, the first that a stage stores to stands for all.
    std::vector<GridId> leading(pipeline.stages.size());
    for (const Trace::Event& event : trace.events) {
        if (!covers(subject, event.stage)) {
            continue;
        }
        if (pipeline.funcs[pipeline.stages[event.stage].func].types.size() > 1) {
            GridId& grid = leading[event.stage.index];
            grid = grid ? grid : trace.grid_of(event.cell);
            if (grid != trace.grid_of(event.cell)) {
                continue;
            }
        }
        events.push_back(&event);
    }
    return events;
}

const ReuseDistances& CheckedRun::distances() const {
    if (!distances_) {
        distances_ = reuse_distances(trace, lesson.cache_line_bytes, stop);
    }
    return *distances_;
}

} // namespace lw::grading
