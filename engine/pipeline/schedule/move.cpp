#include "engine/pipeline/schedule/move.h"

#include "engine/pipeline/pipeline.h"
#include "engine/pipeline/schedule/plain_spelling.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace lw {
namespace {

std::string factor_text(Move::Factor factor) {
    if (!factor.times_natural) {
        return std::to_string(factor.value);
    }
    return factor.value == 1 ? "the natural width" : fmt::format("{} × the natural width", factor.value);
}

std::string level_text(const Move::Level& level) {
    return level.kind == LoopLevel::Kind::Root ? "the root" : fmt::format("{}.{}", level.func, level.loop);
}

struct MoveWording {
    std::string stage;

    std::string operator()(const Move::Split& m) const {
        return fmt::format("Split {} by {}", m.loop, factor_text(m.factor));
    }
    std::string operator()(const Move::Tile& m) const {
        return fmt::format("Tile {}, {} by {} × {}", m.x, m.y, factor_text(m.width), factor_text(m.height));
    }
    std::string operator()(const Move::Fuse& m) const { return fmt::format("Fuse {} and {}", m.inner, m.outer); }
    std::string operator()(const Move::Reorder& m) const {
        return fmt::format("Reorder to {}", fmt::join(m.loops.rbegin(), m.loops.rend(), " › "));
    }
    std::string operator()(const Move::Mark& m) const {
        constexpr std::string_view patterns[] = {"Make {} serial",     "Run {} in parallel",   "Vectorize {}",
                                                 "Unroll {}",          "Map {} to GPU blocks", "Map {} to GPU threads",
                                                 "Map {} to GPU lanes"};
        std::string text = fmt::format(fmt::runtime(patterns[static_cast<size_t>(m.kind)]), m.loop);
        if (!m.factor) {
            return text;
        }
        return fmt::format("{}{} {}", text, m.kind == LoopKind::Parallel ? ", in tasks of" : " by",
                           factor_text(*m.factor));
    }
    std::string operator()(const Move::GpuTile& m) const {
        return fmt::format("Map {} to blocks of {} threads", fmt::join(m.loops, ", "), fmt::join(m.threads, " × "));
    }
    std::string operator()(const Move::Compute& m) const {
        if (m.level.kind == LoopLevel::Kind::Inline) {
            return fmt::format("Inline {}", stage);
        }
        const bool stores = m.store && m.store->kind != LoopLevel::Kind::Inline;
        return fmt::format("Compute {} at {}{}", stage, level_text(m.level),
                           stores ? fmt::format(", stored at {}", level_text(*m.store)) : "");
    }
    std::string operator()(const Move::Store& m) const {
        return m.level.kind == LoopLevel::Kind::Inline ? fmt::format("Store {} where it is computed", stage)
                                                       : fmt::format("Store {} at {}", stage, level_text(m.level));
    }
    std::string operator()(const Move::Wrap& m) const {
        const bool is_placed = m.level.kind != LoopLevel::Kind::Inline;
        return fmt::format("Stage {}.in({}){}", stage, m.consumer,
                           is_placed ? fmt::format(" at {}", level_text(m.level)) : "");
    }
    std::string operator()(const Move::RFactor& m) const {
        return fmt::format("Keep a partial result for each {} (rfactor)", m.loop);
    }
    std::string operator()(const Move::SetTail& m) const {
        return fmt::format("End {} with {}", m.loop, m.tail == Tail::Auto ? "the default tail" : to_string(m.tail));
    }
    std::string operator()(const Move::SetFactor& m) const {
        return fmt::format("Set the factor of {} to {}", m.loop, m.value);
    }
    std::string operator()(const Move::Copy& m) const {
        return fmt::format("Schedule {} like {}", stage, to_string(m.from));
    }
    std::string operator()(const Move::Call& m) const {
        return fmt::format("Add {}.{}({})", stage, m.name, fmt::join(m.arguments, ", "));
    }
    std::string operator()(const Move::SwitchOff&) const { return "Switch a directive off"; }
    std::string operator()(const Move::SwitchOn&) const { return "Switch a directive on"; }
    std::string operator()(const Move::Remove&) const { return "Remove a directive"; }
};

} // namespace

StageName stage_name(const Pipeline& pipeline, StageId id) {
    const Stage& stage = pipeline.stages[id];
    if (!stage.general) {
        return {pipeline.funcs[stage.func].name, stage.number};
    }
    StageName name = stage_name(pipeline, stage.general);
    const std::vector<Stage::Specialization>& all = pipeline.stages[stage.general].specializations;
    name.specialization.push_back(
        static_cast<int>(std::ranges::find(all, id, &Stage::Specialization::stage) - all.begin()));
    return name;
}

StageId find_stage(const Pipeline& pipeline, const StageName& name) {
    const auto func = std::ranges::find_if(pipeline.funcs, [&](const Func& candidate) {
        return candidate.name == name.func && name.number >= 0 && name.number < std::ssize(candidate.stages);
    });
    StageId id = func == pipeline.funcs.end() ? StageId{} : func->stages[name.number];
    for (const int index : name.specialization) {
        const bool exists = id && index >= 0 && index < std::ssize(pipeline.stages[id].specializations);
        id = exists ? pipeline.stages[id].specializations[index].stage : StageId{};
    }
    return id;
}

std::string to_string(const StageName& name) {
    return name.number == 0 ? name.func : fmt::format("{}.update({})", name.func, name.number - 1);
}

Move::Level level_name(const Pipeline& pipeline, const LoopLevel& level) {
    if (level.kind != LoopLevel::Kind::Loop) {
        return {level.kind};
    }
    return {level.kind, pipeline.funcs[level.func].name, (*pipeline.ir)[level.var.var].name};
}

std::vector<std::string> directives_of(const Pipeline& pipeline, StageId stage) {
    PlainSpelling spelling(pipeline);
    std::vector<std::string> calls;
    for (const Directive& directive : pipeline.directives) {
        if (directive.stage == stage) {
            calls.push_back(to_source(directive, spelling));
        }
    }
    return calls;
}

std::string describe(const Move& move) {
    const bool is_of_func = std::holds_alternative<Move::Compute>(move.action) ||
                            std::holds_alternative<Move::Store>(move.action) ||
                            std::holds_alternative<Move::Wrap>(move.action);
    return std::visit(MoveWording{is_of_func ? move.stage.func : to_string(move.stage)}, move.action);
}

} // namespace lw
