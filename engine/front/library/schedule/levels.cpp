// LoopLevel, and the directives that take one.

#include "engine/front/library/schedule/levels.h"

#include "engine/front/library/builder.h"
#include "engine/front/library/schedule/arguments.h"

namespace lw::front {
namespace {

/// From a Func, a loop and perhaps a stage, or else from the name of the call.
LoopLevel level_given(const Call& c) {
    if (c.has(1)) {
        return {LoopLevel::Kind::Loop, FuncId{c.args[0]->index}, var_ref(c.args[1]),
                c.has(2) ? static_cast<int>(std::max<int64_t>(c.integer(2), -1)) : -1};
    }
    return {c.entry.name.ends_with("root") ? LoopLevel::Kind::Root : LoopLevel::Kind::Inline};
}

std::optional<LoopLevel>& shared_level(const Value& value) {
    return *value->as<SharedLevel>();
}

const LoopLevel& defined_level(const Value& value) {
    if (!shared_level(value)) {
        throw Rejection(value.span, "this LoopLevel is undefined: it has not been set yet");
    }
    return *shared_level(value);
}

const LoopLevel& loop_level(const Call& c) {
    const LoopLevel& level = defined_level(c.self);
    if (level.kind != LoopLevel::Kind::Loop) {
        throw Rejection(c.span, "this LoopLevel is {}, so it has no '{}'",
                        level.kind == LoopLevel::Kind::Root ? "the root" : "inlined", c.entry.name);
    }
    return level;
}

Value make_level(Call& c) {
    return level_value(c.interpreter, level_given(c), c.span);
}

Value set_level(Call& c) {
    shared_level(c.self) = shared_level(c.args[0]);
    return c.give_nothing();
}

Value level_func_name(Call& c) {
    return c.give(c.builder.pipeline.funcs[loop_level(c).func].name);
}

Value level_stage(Call& c) {
    return c.give_int(loop_level(c).stage);
}

Value spell_own_level(Call& c) {
    const LoopLevel& level = defined_level(c.self);
    if (level.kind != LoopLevel::Kind::Loop) {
        return c.give(std::string(level.kind == LoopLevel::Kind::Root ? ".__root" : "."));
    }
    return c.give(fmt::format("{}{}.{}", c.builder.pipeline.funcs[level.func].name,
                              level.stage < 0 ? "" : fmt::format(".s{}", level.stage),
                              c.builder.ir()[level.var.var].name));
}

template <typename Placement>
Value place_func(Call& c) {
    const OriginId origin = directive_origin(c);
    if (c.args.size() == 1) {
        c.builder.late_levels.add(origin, c.args[0]->as<SharedLevel>());
    }
    c.builder.direct(c.builder.func_of(c.self), origin, Placement{level_given(c)});
    return c.self;
}

Value share_loops(Call& c) {
    ComputeWith with;
    const bool has_level = c.args[0].kind() == Kind::LoopLevel;
    if (has_level) {
        with.level = defined_level(c.args[0]);
        with.level.stage = std::max(with.level.stage, 0);
    } else {
        const Stage& host = c.builder.pipeline.stages[StageId{c.args[0]->index}];
        with.level = {LoopLevel::Kind::Loop, host.func, var_ref(c.args[1]), host.number};
    }
    if (const Value& last = c.args.back(); last.kind() == Kind::Enum) {
        with.alignments.emplace_back(with.level.var, enumerator<LoopAlignment>(last));
    } else if (last.kind() == Kind::Vector) {
        for (const Value& pair : elements_given(last)) {
            with.alignments.emplace_back(var_ref(pair.part(0, pair.span)),
                                         enumerator<LoopAlignment>(pair.part(1, pair.span)));
        }
    }
    std::erase_if(with.alignments, [](const auto& entry) { return entry.second == LoopAlignment::Auto; });
    return direct_stage(c, with);
}

constexpr ApiEntry level_rows[] = {
    {"Func", "compute_root", "()", "Computes all of it once, before its consumers.", place_func<ComputeAt>},
    {"Func", "compute_at", "(Func consumer, VarOrRVar loop)",
     "Computes, in each turn of that loop, the part that the turn needs.", place_func<ComputeAt>},
    {"Func", "compute_at", "(LoopLevel level)", "Computes it at that level.", place_func<ComputeAt>},
    {"Func", "compute_inline", "()", "Computes each value where it is used, and stores none. This is the default.",
     place_func<ComputeAt>},
    {"Func", "store_root", "()", "Allocates it once, outside all loops, so that later turns can reuse values.",
     place_func<StoreAt>},
    {"Func", "store_at", "(Func consumer, VarOrRVar loop)",
     "Allocates it in that loop. Outside the compute level, it lets a window slide.", place_func<StoreAt>},
    {"Func", "store_at", "(LoopLevel level)", "Allocates it at that level.", place_func<StoreAt>},
    {"Func", "hoist_storage_root", "()", "Allocates its memory once, outside all loops. No values are reused.",
     place_func<HoistAt>},
    {"Func", "hoist_storage", "(Func consumer, VarOrRVar loop)",
     "Allocates its memory in that outer loop, to save allocations. No values are reused.", place_func<HoistAt>},
    {"Func", "hoist_storage", "(LoopLevel level)", "Allocates its memory at that level. No values are reused.",
     place_func<HoistAt>},

    {"Stage", "compute_with", "(Stage other, VarOrRVar loop, LoopAlignStrategy align = Auto)",
     "Runs in the loops of another stage, from the outermost down to that one.", share_loops},
    {"Stage", "compute_with", "(Stage other, VarOrRVar loop, vector<pair<VarOrRVar,LoopAlignStrategy>> align)",
     "Runs in the loops of another stage, with an alignment for each shared loop.", share_loops},
    {"Stage", "compute_with", "(LoopLevel level, LoopAlignStrategy align = Auto)",
     "Runs in the loops of another stage, from the outermost down to that level.", share_loops},
    {"Stage", "compute_with", "(LoopLevel level, vector<pair<VarOrRVar,LoopAlignStrategy>> align)",
     "Runs in the loops of another stage down to that level, with an alignment for each.", share_loops},
    {"", "LoopAlignStrategy", "", "How the turns of two stages line up in a loop that they share.", nullptr,
     type_of_that_name},
    {"LoopAlignStrategy", "Auto", "", "The same as NoAlign.", enum_constant<LoopAlignment::Auto>},
    {"LoopAlignStrategy", "AlignStart", "", "Both begin in the same turn.", enum_constant<LoopAlignment::Start>},
    {"LoopAlignStrategy", "AlignEnd", "", "Both end in the same turn.", enum_constant<LoopAlignment::End>},
    {"LoopAlignStrategy", "NoAlign", "", "Equal coordinates fall in the same turn.",
     enum_constant<LoopAlignment::None>},

    {"", "LoopLevel", "", "A loop of some Func, the root, or inline.", nullptr, type_of_that_name},
    {"LoopLevel", "LoopLevel", "(Func func, VarOrRVar loop, int stage = any)",
     "That loop of that Func. Stage 0 is its pure definition.", make_level},
    {"LoopLevel", "LoopLevel", "()", "A level that directives can take now, and that is set later.",
     [](Call& c) { return level_value(c.interpreter, std::nullopt, c.span); }},
    {"LoopLevel", "root", "static ()", "Outside all loops.", make_level},
    {"LoopLevel", "inlined", "static ()", "Wherever a value is used.", make_level},
    {"LoopLevel", "set", "(LoopLevel other)", "Changes it, its copies, and the directives that were given any of them.",
     set_level},
    {"LoopLevel", "lock", "()", "Has no effect, since a level can be inspected at any time.",
     [](Call& c) { return c.self; }},
    {"LoopLevel", "defined", "()", "Whether it has been set.",
     [](Call& c) { return c.give_bool(shared_level(c.self).has_value()); }},
    {"LoopLevel", "is_root", "()", "Whether it is outside all loops.",
     [](Call& c) { return c.give_bool(defined_level(c.self).kind == LoopLevel::Kind::Root); }},
    {"LoopLevel", "is_inlined", "()", "Whether it stands for inlining.",
     [](Call& c) { return c.give_bool(defined_level(c.self).kind == LoopLevel::Kind::Inline); }},
    {"LoopLevel", "func", "()", "The name of the Func whose loop it is.", level_func_name},
    {"LoopLevel", "func_name", "()", "The name of the Func whose loop it is.", level_func_name},
    {"LoopLevel", "var_name", "()", "The name of its loop.",
     [](Call& c) { return c.give(c.builder.algorithm.claim_name(loop_level(c).var.var)); }},
    {"LoopLevel", "is_rvar", "()", "Whether its loop is an RVar.",
     [](Call& c) { return c.give_bool(c.builder.ir()[loop_level(c).var.var].role == VarRole::Reduction); }},
    {"LoopLevel", "to_string", "()", "Its Func and its loop, as in f.x.", spell_own_level},
    {"LoopLevel", "var", "()", "Its loop.",
     [](Call& c) { return c.give_handle(plain_type(Kind::VarOrRVar), loop_level(c).var.var.index); }},
    {"LoopLevel", "stage_index", "()", "The stage whose loop it is, or -1 for any.", level_stage},
    {"LoopLevel", "get_stage_index", "()", "The stage whose loop it is, or -1 for any.", level_stage},
};

} // namespace

ApiRows levels_api() {
    return level_rows;
}

Value level_value(Interpreter& interpreter, std::optional<LoopLevel> level, Span span) {
    Value value = interpreter.make(plain_type(Kind::LoopLevel), span);
    value->extra = std::make_shared<std::optional<LoopLevel>>(level);
    return value;
}

void LateLevels::settle(Pipeline& pipeline) const {
    for (FuncId id{0}; id.index < pipeline.funcs.size(); id.index++) {
        Func& func = pipeline.funcs[id];
        for (Func::Placement* placement : {&func.compute, &func.store, &func.hoist}) {
            if (!placement->directive) {
                continue;
            }
            Directive& directive = pipeline.directives[placement->directive];
            const auto found = levels_.find(directive.origin);
            if (found == levels_.end()) {
                continue;
            }
            if (!*found->second) {
                throw Rejection(pipeline.span_of(placement->directive),
                                "'{}' is placed at a LoopLevel that is never set", func.name)
                    .note({}, "give it a value with set(...), or start it as LoopLevel::inlined()");
            }
            placement->level = **found->second;
            std::visit(
                [&](auto& action) {
                    if constexpr (requires { action.level; }) {
                        action.level = placement->level;
                    }
                },
                directive.action);
        }
    }
}

void close_schedule(Builder& builder) {
    builder.late_levels.settle(builder.pipeline);
    Diagnostics found;
    const bool is_legal = finish_schedule(builder.pipeline, found);
    for (const Diagnostic& diagnostic : found.all()) {
        if (!is_legal && &diagnostic == &found.all().back()) {
            throw Rejection(diagnostic);
        }
        builder.result.diagnostics.add(diagnostic);
    }
}

} // namespace lw::front
