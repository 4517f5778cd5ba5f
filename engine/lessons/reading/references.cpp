#include "engine/lessons/reading/references.h"

#include "engine/analysis/figures.h"
#include "engine/lessons/names.h"
#include "engine/live/sizes/size_trial.h"

#include <algorithm>

namespace lw::grading {
namespace {

/// What a name stands for in the starting text. Both are absent for a Func that only a schedule makes.
struct Named {
    FuncId func;
    BufferId input;
    std::optional<int> stage;
};

bool could_be_made(const std::string& name, const std::vector<std::string>& names) {
    return std::ranges::any_of(names, [&](const std::string& base) {
        for (const std::string_view maker : {"_intm", "_in_", "_wrapper", "_global_wrapper", "_clone"}) {
            if (name.starts_with(base + std::string(maker)) || name.starts_with(base + "_im" + std::string(maker))) {
                return true;
            }
        }
        return name == base + "_im";
    });
}

Named look_up(const LessonFile& task, int line, const std::string& of, const Pipeline& start) {
    const auto [name, stage] = split_stage_name(of);
    const Named named{func_named(start, name), input_named(start, name), stage};
    if (named.func && stage >= std::ssize(start.funcs[named.func].stages)) {
        task.refuse(line, fmt::format("there is no '{}': in start.cpp, '{}' has {}", of, name,
                                      count_text(std::ssize(start.funcs[named.func].stages) - 1, "update")));
    }
    if (!named.func && named.input && stage) {
        task.refuse(line, fmt::format("there is no '{}': '{}' is an input", of, name));
    }
    std::vector<std::string> names;
    for (const FuncId func : algorithm_funcs(start)) {
        names.push_back(start.funcs[func].name);
    }
    for (const BufferInput& input : start.buffer_inputs) {
        names.push_back(start.ir->buffers[input.buffer].name);
    }
    if (!named.func && !named.input && !could_be_made(name, names)) {
        task.refuse(
            line, fmt::format("the pipeline of start.cpp has no Func or input '{}'{}", name, suggestion(name, names)));
    }
    return named;
}

Takes what_it_takes(const GoalCheck& check) {
    if (const auto* count = std::get_if<CountCheck>(&check.what)) {
        return count->info->takes;
    }
    const auto* trait = std::get_if<TraitCheck>(&check.what);
    const bool is_of_stage = std::holds_alternative<LoopsCheck>(check.what) ||
                             (trait != nullptr && trait->trait == TraitCheck::Trait::RaceFree);
    return is_of_stage ? Takes::Stage : Takes::FuncAlone;
}

/// Those that a stage of the algorithm has loops along. For a Func that a schedule makes, those of any stage.
std::vector<std::string> directions_of(const Pipeline& start, const Named& named) {
    std::set<std::string> names;
    for (const Stage& stage : start.stages) {
        if (named.func && (stage.func != named.func || stage.number != named.stage.value_or(0))) {
            continue;
        }
        for (const VarId var : start.funcs[stage.func].args) {
            names.insert((*start.ir)[var].name);
        }
        for (const ReductionVar& rvar : stage.written.domain) {
            names.insert((*start.ir)[rvar.var].name);
        }
    }
    if (!named.func) {
        names.insert({"_0", "_1", "_2", "_3"});
    }
    return {names.begin(), names.end()};
}

void check_directions(const LessonFile& task, const GoalCheck& check, const std::vector<std::string>& directions) {
    for (const LoopPattern& pattern : std::get<LoopsCheck>(check.what).patterns) {
        for (const WantedLoop& loop : pattern.loops) {
            for (const std::string& name : loop.along) {
                if (std::ranges::count(directions, name) == 0) {
                    task.refuse(check.line,
                                fmt::format("in the loops '{}', '{}' is not in the definition of '{}', and a loop goes "
                                            "by the Var that it moves along{}",
                                            pattern.text, name, check.of, suggestion(name, directions)));
                }
            }
        }
    }
}

} // namespace

void check_references(const LessonFile& task, const GoalCheck& check, const Pipeline& start) {
    if (check.of.empty()) {
        return;
    }
    const Named named = look_up(task, check.of_line, check.of, start);
    if (named.input && !named.func && what_it_takes(check) != Takes::Input) {
        task.refuse(check.of_line,
                    fmt::format("'{}' is an input, which has only reads, misses and bytes to count", check.of));
    }
    if (named.stage && what_it_takes(check) != Takes::Stage) {
        task.refuse(check.of_line, fmt::format("this is checked for a whole Func, so write '{}' for '{}'",
                                               split_stage_name(check.of).name, check.of));
    }
    if (std::holds_alternative<LoopsCheck>(check.what)) {
        const bool is_made = named.func && start.funcs[named.func].made_by;
        check_directions(task, check, directions_of(start, is_made ? Named{} : named));
    }
    if (const auto* computed = std::get_if<ComputedCheck>(&check.what); computed && !computed->consumer.empty()) {
        if (const Named consumer = look_up(task, check.line, computed->consumer, start);
            consumer.input && !consumer.func) {
            task.refuse(check.line, fmt::format("'{}' is an input, and has no loops", computed->consumer));
        }
    }
}

void settle_sizes(const LessonFile& task, const TaskReferences& references, const Pipeline& start, Lesson& lesson) {
    const Func& first = start.funcs[start.outputs.front().func];
    std::set<size_t> of_outputs;
    for (const Output& output : start.outputs) {
        of_outputs.insert(start.funcs[output.func].args.size());
    }
    // Where a picture is summed into fewer dimensions, playback takes the picture's size.
    std::set<size_t> playable = of_outputs;
    for (const BufferInput& input : start.buffer_inputs) {
        playable.insert(start.ir->buffers[input.buffer].dimensions.size());
    }
    const auto require = [&](const std::string& key, const Shape& size, const std::set<size_t>& dimensions) {
        if (references.lines.contains(key) && !dimensions.contains(size.size())) {
            task.refuse(references.lines.at(key), fmt::format("'{}' has {}, but the output '{}' has {}", key,
                                                              count_text(std::ssize(size), "extent"), first.name,
                                                              count_text(std::ssize(first.args), "dimension")));
        }
    };
    require("size", lesson.size, playable);
    require("check_size", lesson.check_size, playable);
    require("run_size", lesson.run_size, of_outputs);
    if (!references.lines.contains("size")) {
        const size_t dimensions = first.args.empty() ? *playable.rbegin() : first.args.size();
        for (size_t dimension = 0; dimension < dimensions; dimension++) {
            lesson.size.push_back({0, std::min<int64_t>(default_extent(dimension), 8)});
        }
    }
    if (!references.lines.contains("check_size")) {
        lesson.check_size = lesson.size;
    }
}

} // namespace lw::grading
