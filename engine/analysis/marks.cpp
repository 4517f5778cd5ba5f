#include "engine/analysis/marks.h"

#include "engine/ir/evaluate.h"
#include "engine/ir/print.h"

#include <algorithm>
#include <set>

namespace lw {
namespace {

/// Its value at the current sizes if it has one.
std::string figure_text(Expr e, Evaluator& values) {
    const std::optional<int64_t> value = values.integer(e);
    return value ? std::to_string(*value) : to_string(e);
}

std::string level_text(const Pipeline& pipeline, const Place& level) {
    if (level.kind == PlaceKind::Root) {
        return "the root";
    }
    const std::string stage = pipeline.name_of(level.stage);
    return level.kind == PlaceKind::Loop ? fmt::format("{} of {}", (*pipeline.ir)[level.name].name, stage) : stage;
}

std::optional<Nest::Mark> mark_of_maker(const Pipeline& pipeline, const Func& func) {
    if (!func.made_by) {
        return std::nullopt;
    }
    const Directive& directive = pipeline.directives[func.made_by];
    const Wrap* wrap = std::get_if<Wrap>(&directive.action);
    if (!wrap) {
        return Nest::Mark{"rfactor()", "partial results of " + pipeline.name_of(directive.stage)};
    }
    std::string text = (wrap->is_clone ? "a second " : "a copy of ") + pipeline.name_of(directive.stage);
    for (const FuncId& consumer : wrap->consumers) {
        text += (&consumer == wrap->consumers.data() ? " for " : " and ") + pipeline.funcs[consumer].name;
    }
    return Nest::Mark{wrap->is_clone ? "clone_in()" : "in()", text};
}

} // namespace

StageId definition_of(const Pipeline& pipeline, StageId stage) {
    while (stage && pipeline.stages[stage].general) {
        stage = pipeline.stages[stage].general;
    }
    return stage;
}

std::vector<StageId> computed_stages(const Pipeline& pipeline, const Lowered& lowered) {
    std::set<StageId> computed;
    for (const Place& place : lowered.tree) {
        if (place.kind == PlaceKind::Stage) {
            computed.insert(definition_of(pipeline, place.stage));
        }
    }
    std::vector<StageId> stages;
    for (const FuncId func : lowered.order) {
        std::ranges::copy_if(pipeline.funcs[func].stages, std::back_inserter(stages),
                             [&](StageId stage) { return computed.contains(stage); });
    }
    return stages;
}

std::vector<std::pair<Nest::Mark, DirectiveId>> marks_at(const Pipeline& pipeline, const Place& place,
                                                         Evaluator& values) {
    const Ir& ir = *pipeline.ir;
    std::vector<std::pair<Nest::Mark, DirectiveId>> marks;
    if (place.kind == PlaceKind::Production) {
        const Func& func = pipeline.funcs[place.func];
        if (func.async_by) {
            marks.push_back({{"async", func.name + " runs on a thread of its own"}, func.async_by});
        }
        if (func.memoized_by) {
            marks.push_back({{"memoize", func.name + " is reused if it was computed before"}, func.memoized_by});
        }
    } else if (place.kind == PlaceKind::Loop) {
        for (const auto& [ahead, directive] : pipeline.stages[place.stage].prefetches) {
            if (ahead.at.var == place.name) {
                const std::string& name = ahead.func ? pipeline.funcs[ahead.func].name : ir.buffers[ahead.buffer].name;
                const std::string distance = figure_text(ahead.offset, values);
                const std::string text = fmt::format("{}, {} {} of {} ahead", name, distance,
                                                     distance == "1" ? "turn" : "turns", ir[ahead.from.var].name);
                marks.push_back({{"prefetch", text}, directive});
            }
        }
    }
    return marks;
}

std::vector<Nest::Mark> marks_of(const Pipeline& pipeline, StageId id) {
    const Stage& stage = pipeline.stages[id];
    std::vector<Nest::Mark> marks;
    if (std::optional<Nest::Mark> maker = mark_of_maker(pipeline, pipeline.funcs[stage.func]);
        maker && stage.number == 0) {
        marks.push_back(std::move(*maker));
    }
    for (const Expr condition : stage.conditions) {
        marks.push_back({"where", to_string(condition)});
    }
    if (stage.atomic_by) {
        marks.push_back({"atomic", "each update is one step"});
    }
    if (stage.races_allowed_by) {
        marks.push_back({"races", "allowed, so results may vary"});
    }
    return marks;
}

std::vector<std::string> storage_notes(const Pipeline& pipeline, const LoopTree& tree, const Place& storage,
                                       Evaluator& values) {
    const Func& func = pipeline.funcs[storage.func];
    std::vector<std::string> notes;
    if (func.ring_buffer.directive) {
        notes.push_back("a ring of " + figure_text(func.ring_buffer.value, values));
    }
    if (storage.hoisted_to) {
        notes.push_back("hoisted to " + level_text(pipeline, tree[storage.hoisted_to]));
    }
    if (func.memory != MemoryType::Auto) {
        notes.emplace_back(func.memory == MemoryType::Heap        ? "on the heap"
                           : func.memory == MemoryType::GpuShared ? "in shared memory"
                           : func.memory == MemoryType::Stack     ? "on the stack"
                                                                  : "in registers");
    }
    std::string order;
    bool is_reordered = false;
    for (const Func::StorageDimension& dimension : func.storage) {
        const std::string& name = (*pipeline.ir)[func.args[dimension.dimension]].name;
        order += " " + name;
        is_reordered = is_reordered || dimension.dimension != &dimension - func.storage.data();
        if (dimension.alignment.directive) {
            notes.push_back(fmt::format("{} aligned to {}", name, figure_text(dimension.alignment.value, values)));
        }
        if (dimension.bound.directive) {
            notes.push_back(fmt::format("{} held to {}", name, figure_text(dimension.bound.value, values)));
        }
    }
    if (is_reordered) {
        notes.insert(notes.begin(), "laid out" + order);
    }
    return notes;
}

} // namespace lw
