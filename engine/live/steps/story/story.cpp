#include "engine/live/steps/story/story.h"

#include "engine/analysis/figures.h"
#include "engine/ir/print.h"
#include "engine/live/steps/story/telling.h"
#include "engine/pipeline/schedule/rewind.h"

#include <ranges>

namespace lw::walk {
namespace {

/// In the grids of all its values.
int64_t stores_of(const Played& played, FuncId func) {
    int64_t stores = 0;
    for (size_t i = 0; i < played.trace.grids.size(); i++) {
        stores += played.trace.grids[i].func == func ? played.playback.replay->all_work().grids[i].stores : 0;
    }
    return stores;
}

void count_changes(Telling& telling) {
    const Work::OfGrid& was = telling.before.playback.replay->all_work().all;
    const Work::OfGrid& is = telling.after.playback.replay->all_work().all;
    const FuncId made = func_made_by(telling.directives.front());
    const FuncId func = made && grid_of_func(telling.after.trace, made) ? made : telling.call.func;
    std::vector<StepStory::Count>& counts = telling.story.counts;
    const int64_t own_before = stores_of(telling.before, func);
    const int64_t own_after = stores_of(telling.after, func);
    if (own_before + own_after > 0) {
        counts.push_back({"stores of " + telling.after.name(func), own_before, own_after});
    }
    if (is.stores - was.stores != own_after - own_before) {
        counts.push_back({"stores in all", was.stores, is.stores});
    }
    const StepStory::Count others[] = {{"computed again", was.repeats, is.repeats},
                                       {"skipped by a guard", was.guarded, is.guarded},
                                       {"beyond the region", was.rounded_up, is.rounded_up},
                                       {"reads", was.reads, is.reads},
                                       {"memory at its peak", was.peak_bytes, is.peak_bytes, true}};
    std::ranges::copy_if(others, std::back_inserter(counts),
                         [](const StepStory::Count& count) { return count.before != count.after; });
    // Where each tick is one store, the ticks say nothing new.
    const Tick ticks = telling.after.trace.ticks;
    if (ticks != telling.before.trace.ticks && ticks < is.stores) {
        counts.push_back({"ticks of time", telling.before.trace.ticks, ticks});
    }
}

std::optional<int64_t> scalable_number(const Directive& directive) {
    if (const auto* split = std::get_if<Split>(&directive.action)) {
        return as_int(split->factor);
    }
    const auto* shape = std::get_if<ShapeStorage>(&directive.action);
    return shape ? as_int(shape->value) : std::nullopt;
}

void note_scaled_factors(Telling& telling) {
    std::vector<std::string> pairs;
    for (size_t i = 0; i < std::min(telling.directives.size(), telling.call.directives.size()); i++) {
        const std::optional<int64_t> written = scalable_number(telling.call.directives[i]);
        const std::optional<int64_t> played = scalable_number(telling.directives[i]);
        if (written && played && written != played) {
            pairs.push_back(fmt::format("{} is played as {}", *written, *played));
        }
    }
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    if (!pairs.empty()) {
        telling.story.notes.push_back(fmt::format("Scaled down to be seen: {}.", listed(pairs)));
    }
}

/// What the compiler has to say of the call in this version.
void note_remarks(Telling& telling) {
    const LoweredResult& version = *telling.after.playback.lowered;
    std::vector<std::string> remarks;
    for (const Diagnostic& diagnostic : version.diagnostics) {
        if (telling.call.holds(diagnostic.span)) {
            remarks.push_back(diagnostic.message);
        }
    }
    for (const Declined& declined : version.lowered->declined) {
        const bool is_own =
            declined.directive && telling.after.pipeline.directives[declined.directive].origin == telling.call.origin;
        if (is_own && std::ranges::count(remarks, declined.reason) == 0) {
            remarks.push_back(declined.reason);
        }
    }
    for (const std::string& remark : remarks) {
        telling.story.notes.push_back(fmt::format("The compiler notes: {}.", remark));
    }
}

void note_idle_branch(Telling& telling) {
    const Stage& stage = telling.after.pipeline.stages[telling.stage()];
    const auto is_of_variant = [&](const Trace::Turn& turn) {
        return telling.after.tree[turn.loop].stage == telling.stage();
    };
    const bool is_branch = stage.general || !stage.specializations.empty();
    if (is_branch && telling.call.has<Split, Fuse, Rename, Reorder, Mark>() &&
        std::ranges::none_of(telling.after.trace.turns, is_of_variant)) {
        telling.story.notes.emplace_back("It is for a branch that this size and these inputs do not take.");
    }
}

} // namespace

std::string listed(const std::vector<std::string>& words) {
    std::string list;
    for (size_t i = 0; i < words.size(); i++) {
        list += (i == 0 ? "" : i + 1 == words.size() ? " and " : ", ") + words[i];
    }
    return list;
}

std::string signed_text(int64_t value) {
    return value < 0 ? fmt::format("−{}", -value) : std::to_string(value);
}

std::string operand_text(Expr e) {
    if (const std::optional<int64_t> value = as_int(e)) {
        return signed_text(*value);
    }
    return e->args.empty() ? to_string(e) : "(" + to_string(e) + ")";
}

std::string span_text(int64_t first, int64_t last) {
    return first == last ? signed_text(first) : fmt::format("{} … {}", signed_text(first), signed_text(last));
}

StepStory opening_story(const Playback& start, bool has_roots, bool has_bounds) {
    StepStory story{.sentence = "This is the pipeline with no schedule."};
    if (!start.replay) {
        return story;
    }
    const Played played(start);
    const FuncId output = played.pipeline.outputs.front().func;
    const StageId stage = played.pipeline.funcs[output].stages.back();
    const std::vector<LoopOrder::Loop>& loops = played.pipeline.stages[stage].order.loops;
    story.sentence = fmt::format("With no schedule, `{}` stores one point at a time", played.pipeline.name_of(stage));
    story.sentence += loops.size() < 2 ? "."
                                       : fmt::format(", with `{}` innermost and `{}` outermost.",
                                                     played.name(loops.front().var), played.name(loops.back().var));
    std::vector<std::string> inlined;
    for (const FuncId func : start.lowered->lowered->order) {
        if (!grid_of_func(played.trace, func) && played.pipeline.funcs[func].stages.size() == 1) {
            inlined.push_back("`" + played.name(func) + "`");
        }
    }
    if (!inlined.empty()) {
        constexpr size_t most_named = 4;
        story.sentence +=
            fmt::format(" {} {} inlined: computed afresh wherever a value is used, and never stored.",
                        inlined.size() > most_named ? count_text(std::ssize(inlined), "other Func") : listed(inlined),
                        inlined.size() == 1 ? "is" : "are");
    }
    for (const FuncId func : std::views::reverse(start.lowered->lowered->order)) {
        const Func& other = played.pipeline.funcs[func];
        if (other.stages.size() > 1 && other.compute.level.kind == LoopLevel::Kind::Inline &&
            !played.pipeline.output_of(func)) {
            story.sentence += fmt::format(" A Func with updates, as `{}` is, runs all of them for each point that "
                                          "reads it.",
                                          other.name);
            break;
        }
    }
    show_loop_order(played, stage, story);
    const Work::OfGrid& work = start.replay->all_work().all;
    story.counts = {{"stores", work.stores, work.stores}, {"reads", work.reads, work.reads}};
    if (has_roots) {
        story.notes.emplace_back("With all its Funcs inlined this pipeline is too large to play, so those that the "
                                 "schedule places start at the root.");
    }
    if (has_bounds) {
        story.notes.emplace_back("It cannot run without the schedule's bounds, so they hold from the start.");
    }
    return story;
}

StepStory story_of_call(const ScheduleCall& call, const Playback& before, const Playback& after) {
    if (!before.replay || !after.replay) {
        return {.sentence = fmt::format("The version {} this step cannot be played. {}",
                                        after.replay ? "before" : "after", (after.replay ? before : after).problem)};
    }
    const Played was(before);
    const Played is(after);
    Telling telling{call, was, is, is.directives_of(call)};
    if (telling.directives.empty()) {
        return {.sentence = "This call has no effect yet, since what it applies to is held back."};
    }
    std::visit(
        [&](const auto& action) {
            if constexpr (requires { tell(telling, action); }) {
                tell(telling, action);
            }
        },
        telling.directives.front().action);
    tell_of_loops(telling);
    count_changes(telling);
    note_scaled_factors(telling);
    note_idle_branch(telling);
    note_remarks(telling);
    return std::move(telling.story);
}

} // namespace lw::walk
