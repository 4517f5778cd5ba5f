#include "engine/live/steps/scene/frames.h"

#include "engine/pipeline/schedule/rewind.h"

#include <ranges>
#include <set>

namespace lw::walk {
namespace {

GridId largest_producer(const Trace& trace, GridId grid) {
    const std::vector<GridId>& producers = trace[grid].producers;
    const auto found = std::ranges::max_element(producers, {}, [&](GridId id) { return trace[id].cell_count; });
    return found == producers.end() ? GridId() : *found;
}

/// The Vars and RVars of a definition that the loops of a call come from, among others.
std::set<VarId> vars_touched(const ScheduleCall& call, const Played& played) {
    std::set<VarId> vars;
    for (const Directive& directive : call.directives) {
        std::ranges::copy(loops_named_by(directive), std::inserter(vars, vars.end()));
    }
    const Stage& stage = played.pipeline.stages[played.stage(call.func, call.number)];
    for (const LoopOrder::Step& step : std::views::reverse(stage.order.steps)) {
        const Directive& maker = played.pipeline.directives[step.directive];
        if (std::ranges::any_of(loops_made_by(maker), [&](VarId var) { return vars.contains(var); })) {
            std::ranges::copy(loops_named_by(maker), std::inserter(vars, vars.end()));
        }
    }
    return vars;
}

/// A reduction's order shows in what it reads, since many of its turns store one point.
std::vector<Subject> stage_subjects(const Played& played, const Subject& own) {
    if (played.pipeline.stages[played.stage(own.func, own.number.value_or(0))].domain.empty()) {
        return {own};
    }
    return {{.func = own.func, .number = own.number, .follows_reads = true}, own};
}

/// The plane is that of the first two dimensions, unless the call would not show there.
std::vector<Subject> loop_subjects(const ScheduleCall& call, const Played& played) {
    const std::set<VarId> vars = vars_touched(call, played);
    const std::vector<VarId>& args = played.pipeline.funcs[call.func].args;
    std::vector<int> touched;
    std::ranges::copy_if(std::views::iota(0, static_cast<int>(args.size())), std::back_inserter(touched),
                         [&](int d) { return vars.contains(args[d]); });
    Subject own{call.func, call.number};
    if (!touched.empty()) {
        own.across = touched.size() > 1 ? touched[0] : 0;
        own.down = touched.size() > 1 ? touched[1] : std::max(touched[0], 1);
    }
    return stage_subjects(played, own);
}

std::vector<Subject> placement_subjects(FuncId func, const Played& played) {
    const LoopLevel& level = played.pipeline.funcs[func].compute.level;
    const std::vector<FuncId> consumers = played.consumers_of(func);
    if (level.kind == LoopLevel::Kind::Loop && grid_of_func(played.trace, level.func)) {
        return {{func}, {level.func}};
    }
    return consumers.empty() ? std::vector<Subject>{{func}} : std::vector<Subject>{{func}, {consumers.front()}};
}

/// Numbers the visits of two stages together, which shows how they take turns.
void number_together(const Played& played, std::vector<OrderPanel>& panels) {
    std::vector<Tick> ticks;
    for (const Trace::Event& event : played.trace.events) {
        const bool is_shown = event.stage == panels[0].order.stage || event.stage == panels[1].order.stage;
        if (is_shown && event.tail != Trace::Tail::Guarded && (ticks.empty() || ticks.back() != event.tick)) {
            ticks.push_back(event.tick);
        }
    }
    const auto ordinal = [&](Tick tick) { return int32_t(std::ranges::lower_bound(ticks, tick) - ticks.begin()); };
    for (OrderPanel& panel : panels) {
        panel.order.ordinals = static_cast<int32_t>(ticks.size());
        for (VisitingOrder::Point& point : panel.order.points) {
            point.ordinal = point.ordinal < 0 ? point.ordinal : ordinal(point.tick);
        }
        for (VisitingOrder::Path& path : panel.order.paths) {
            for (VisitingOrder::Visit& visit : path.visits) {
                visit.ordinal = ordinal(played.trace[visit.event].tick);
            }
        }
    }
}

void take_boxes(const Played& played, const VisitingOrder::Level& level, OrderPanel& panel) {
    const auto is_point = [](const VisitingOrder::Box& box) { return box.columns * box.rows == 1; };
    const bool says_nothing =
        level.boxes.size() < 2 || level.boxes == panel.order.vectors || std::ranges::all_of(level.boxes, is_point);
    if (!says_nothing) {
        panel.boxes = level.boxes;
        panel.boxes_mean = "a turn of " + played.name(played.tree[level.loop].name);
    }
}

/// Of the innermost of these loops of a Func.
void box_turns(const Played& played, FuncId func, const std::vector<VarId>& loops, OrderPanel& panel) {
    for (const VisitingOrder::Level& level : panel.order.levels) {
        if (played.tree[level.loop].func == func && std::ranges::count(loops, played.tree[level.loop].name) > 0) {
            take_boxes(played, level, panel);
        }
    }
}

std::optional<VisitingOrder::Box> covered_in(const Played& played, const VisitingOrder& order, TurnId turn) {
    std::optional<VisitingOrder::Box> covered;
    for (const VisitingOrder::Path& path : order.paths) {
        for (const VisitingOrder::Visit& visit : path.visits) {
            if (played.is_within(visit.event, turn)) {
                covered = covered.value_or(visit.box).with(visit.box);
            }
        }
    }
    return covered;
}

/// What a producer and its consumer store in one turn of the loop in which they meet. It is the second, since in the
/// first a window fills.
void mark_typical_turn(const Played& played, std::vector<OrderPanel>& panels) {
    constexpr int most_tried = 12;
    const LoopLevel& level = played.pipeline.funcs[panels[0].func].compute.level;
    const std::vector<TurnId> turns = played.productions_of(panels[0].func);
    int found = 0;
    for (const TurnId turn : turns | std::views::take(most_tried)) {
        const auto made = found < 2 ? covered_in(played, panels[0].order, turn) : std::nullopt;
        if (const auto used = made ? covered_in(played, panels[1].order, turn) : std::nullopt) {
            const Trace::Turn& shown = played.trace[turn];
            found++;
            panels[0].typical = made;
            panels[1].typical = used;
            panels[0].typical_means = panels[1].typical_means =
                fmt::format("the turn {} = {}", played.name(played.tree[shown.loop].name), shown.value);
        }
    }
    if (found > 0) {
        panels[0].boxes.clear();
        box_turns(played, level.func, {level.var.var}, panels[1]);
    }
}

std::vector<VarId> loops_to_box(const ScheduleCall& call) {
    std::vector<VarId> loops;
    for (const Directive& directive : call.directives) {
        const auto* mark = std::get_if<Mark>(&directive.action);
        if (const auto* split = std::get_if<Split>(&directive.action)) {
            loops.push_back(split->outer.var);
        } else if (mark && (mark->kind == LoopKind::Parallel || mark->kind == LoopKind::GpuBlock)) {
            loops.push_back(mark->var.var);
        }
    }
    return loops;
}

std::string excuse_for(const Playback& playback) {
    return playback.replay ? "This stage stores nothing at this size and with these inputs." : playback.problem;
}

} // namespace

std::optional<OrderPanel> panel_of(const Played& played, const Subject& subject) {
    const GridId own = grid_of_func(played.trace, subject.func);
    const GridId grid = own && subject.follows_reads ? largest_producer(played.trace, own) : own;
    const StageId stage = subject.number ? played.stage(subject.func, *subject.number) : StageId();
    if (!grid || played.trace[grid].cell_count == 0 || (subject.number && !stage)) {
        return std::nullopt;
    }
    OrderPanel panel{.name = played.trace[grid].name, .func = played.trace[grid].func};
    panel.order = visiting_order(played.trace,
                                 {grid, stage, subject.follows_reads, subject.across, subject.down, subject.slices});
    if (panel.order.paths.empty()) {
        return std::nullopt;
    }
    const int number = played.pipeline.stages[panel.order.stage].number;
    const bool has_updates = played.pipeline.funcs[subject.func].stages.size() > 1;
    panel.caption = subject.follows_reads ? "as it is read"
                    : number > 0          ? fmt::format("update({})", number - 1)
                    : has_updates         ? "pure definition"
                                          : "";
    panel.key = fmt::format("{} {} {} {}", panel.name, panel.caption, subject.across, subject.down);
    if (const VisitingOrder::Level* tiles = panel.order.tiles()) {
        take_boxes(played, *tiles, panel);
    }
    return panel;
}

std::vector<Subject> subjects_of(const ScheduleCall& call, const Played& played) {
    if (!played.stage(call.func, call.number)) {
        return {{played.pipeline.outputs.front().func}};
    }
    const FuncId made = func_made_by(call.directives.front());
    if (made && played.stage(made, 0)) {
        return call.has<RFactor>() ? std::vector<Subject>{{made}, {call.func, call.number}}
                                   : placement_subjects(made, played);
    }
    if (const ComputeWith* with = call.first<ComputeWith>(); with && with->level.func) {
        return {{with->level.func, with->level.stage}, {call.func, call.number}};
    }
    if (!grid_of_func(played.trace, call.func) ||
        call.has<ComputeAt, StoreAt, HoistAt, ShapeStorage, StoreIn, Async, RingBuffer, Memoize>()) {
        return placement_subjects(call.func, played);
    }
    return loop_subjects(call, played);
}

StepFrame frame_of(const Played& played, const std::vector<Subject>& subjects) {
    StepFrame frame{.rows = sketch_of(played, subjects)};
    for (const Subject& subject : subjects) {
        if (std::optional<OrderPanel> panel = panel_of(played, subject)) {
            frame.panels.push_back(std::move(*panel));
        }
    }
    if (frame.panels.size() == 2 && !subjects.front().follows_reads) {
        number_together(played, frame.panels);
        mark_typical_turn(played, frame.panels);
    }
    return frame;
}

StepScene opening_scene(const Playback& start) {
    StepScene scene{.lowered = start.lowered};
    if (start.replay) {
        const Played played(start);
        const FuncId output = played.pipeline.outputs.front().func;
        const int last = static_cast<int>(played.pipeline.funcs[output].stages.size()) - 1;
        scene.before = scene.after = frame_of(played, stage_subjects(played, {output, last}));
    }
    scene.excuse = scene.after.panels.empty() ? excuse_for(start) : "";
    return scene;
}

StepScene scene_of_call(const ScheduleCall& call, const Playback& before, const Playback& after) {
    StepScene scene{.lowered = after.lowered};
    if (after.replay) {
        const Played played(after);
        const std::vector<Subject> subjects = subjects_of(call, played);
        scene.after = frame_of(played, subjects);
        for (OrderPanel& panel : scene.after.panels) {
            box_turns(played, call.func, loops_to_box(call), panel);
        }
        scene.before = before.replay ? frame_of(Played(before), subjects) : scene.after;
        if (played.stage(call.func, call.number)) {
            mark_changes(call, played, scene);
        }
    }
    scene.excuse = scene.after.panels.empty() ? excuse_for(after) : "";
    return scene;
}

} // namespace lw::walk
