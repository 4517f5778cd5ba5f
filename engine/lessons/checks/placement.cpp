#include "engine/lessons/checks/checks.h"

#include <algorithm>

namespace lw::grading {
namespace {

using Where = ComputedCheck::Where;

std::vector<const Place*> productions_of(const CheckedRun& run, FuncId func) {
    std::vector<const Place*> productions;
    for (const Place& place : run.lowered.tree) {
        if (place.kind == PlaceKind::Production && place.func == func) {
            productions.push_back(&place);
        }
    }
    return productions;
}

/// The loops that stand around a production, innermost first.
std::vector<const Place*> loops_around(const LoopTree& tree, const Place& production) {
    std::vector<const Place*> loops;
    for (PlaceId id = production.parent; id; id = tree[id].parent) {
        if (tree[id].kind == PlaceKind::Loop) {
            loops.push_back(&tree[id]);
        }
    }
    return loops;
}

/// A Func with updates that is left inline has a production for each point of its consumer.
bool is_left_inline(const CheckedRun& run, FuncId func) {
    return !run.pipeline.output_of(func) && run.pipeline.funcs[func].compute.level.kind == LoopLevel::Kind::Inline;
}

bool slides(const CheckedRun& run, FuncId func) {
    for (const Place* production : productions_of(run, func)) {
        for (const Slide& slide : production->slides) {
            // Not in a branch that is not taken, nor along a loop that has no second turn to slide to.
            const auto moves = [&](const Trace::Turn& turn) { return turn.loop == slide.loop && turn.trips > 1; };
            if (std::ranges::any_of(run.trace.turns, moves)) {
                return true;
            }
        }
    }
    return false;
}

bool folds(const CheckedRun& run, FuncId func) {
    return std::ranges::any_of(run.trace.rooms, [&](const Trace::Room& room) {
        return !room.folds.empty() && room.grid && run.trace[room.grid].func == func;
    });
}

/// What the lowering said when it declined, as the end of a sentence.
std::string why_declined(const CheckedRun& run, FuncId func, Declined::Kind kind) {
    for (const Declined& declined : run.lowered.declined) {
        if (declined.func == func && declined.kind == kind) {
            return ": " + declined.reason;
        }
    }
    return {};
}

std::string wanted_place(const ComputedCheck& check) {
    if (check.where == Where::Inside) {
        return fmt::format("inside a loop of '{}'", check.consumer);
    }
    return check.where == Where::Root ? "at the root" : "inlined";
}

} // namespace

Marks::Item judge(const CheckedRun& run, const Subject& subject, const ComputedCheck& check) {
    const auto item = [&](bool is_met, const std::string& now, const std::string& how) {
        const std::string reason = fmt::format("{} is {}, not {}.", subject.name, how, wanted_place(check));
        return Marks::Item{.is_met = is_met, .now = now, .reason = is_met ? "" : reason};
    };
    Marks::Item found = item(check.where == Where::Inline, "inlined", "inlined");
    if (is_left_inline(run, subject.func)) {
        return found;
    }
    const std::optional<Subject> consumer = run.find(check.consumer);
    const auto is_consumers = [&](const Place* loop) { return consumer && run.covers(*consumer, loop->stage); };
    for (const Place* production : productions_of(run, subject.func)) {
        if (const std::vector<const Place*> loops = loops_around(run.lowered.tree, *production); loops.empty()) {
            found = item(check.where == Where::Root, "at root", "computed at the root");
        } else {
            const std::string around = run.pipeline.name_of(loops.front()->stage);
            found = item(check.where == Where::Inside && std::ranges::any_of(loops, is_consumers), "inside " + around,
                         fmt::format("computed inside the loops of '{}'", around));
        }
        if (!found.is_met) {
            break;
        }
    }
    return found;
}

Marks::Item judge(const CheckedRun& run, const Subject& subject, const TraitCheck& check) {
    bool holds = false;
    std::string state;
    switch (check.trait) {
    case TraitCheck::Trait::Slides:
        holds = slides(run, subject.func);
        state = holds ? subject.name + " has a sliding window."
                      : fmt::format("{} has no sliding window{}.", subject.name,
                                    why_declined(run, subject.func, Declined::Kind::Slide));
        break;
    case TraitCheck::Trait::Folds:
        holds = folds(run, subject.func);
        state = holds ? fmt::format("The storage of {} is folded into a ring.", subject.name)
                      : fmt::format("The storage of {} is not folded{}.", subject.name,
                                    why_declined(run, subject.func, Declined::Kind::Fold));
        break;
    case TraitCheck::Trait::RaceFree:
        state = first_race(run, subject);
        holds = state.empty();
        state = holds ? subject.name + " has no race." : state;
        break;
    }
    return {.is_met = holds == check.is_wanted, .reason = holds == check.is_wanted ? "" : state};
}

} // namespace lw::grading
