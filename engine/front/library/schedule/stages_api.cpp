// The directives that make new stages and Funcs, and those that say how a stage runs.

#include "engine/front/library/builder.h"
#include "engine/front/library/halide_values.h"
#include "engine/front/library/schedule/arguments.h"

#include <algorithm>

namespace lw::front {
namespace {

Value specialize_stage(Call& c) {
    const Pipeline& pipeline = c.builder.pipeline;
    const Expr condition = defined_expr(c.args[0]);
    StageId special = find_specialization(pipeline, stage_called(c), condition);
    if (!special) {
        direct_stage(c, Specialize{condition});
        special = find_specialization(pipeline, stage_called(c), condition);
    }
    // There is none if it is illegal and has been left out.
    return c.give_handle(plain_type(Kind::Stage), (special ? special : stage_called(c)).index);
}

Value fail_otherwise(Call& c) {
    direct_stage(c, Specialize{{}, c.text(0)});
    return c.give_nothing();
}

Value prefetch_ahead(Call& c) {
    const Value& source = c.args[0];
    PrefetchAhead ahead{.at = var_ref(c.args[1]), .from = var_ref(c.args[2])};
    const FuncId func = c.builder.func_of(c.interpreter.convert(source, plain_type(Kind::Func)));
    ahead.buffer = c.builder.pipeline.funcs[func].input;
    ahead.func = ahead.buffer ? FuncId{} : func;
    ahead.offset = c.has(3) ? int32_argument(c, c.args[3], "the offset") : c.builder.ir().index(1);
    if (c.has(4)) {
        ahead.bounds = enumerator<PrefetchBounds>(c.args[4]);
    }
    return direct_stage(c, ahead);
}

/// As Halide names it.
std::string wrapper_name(const Pipeline& pipeline, FuncId func, const Wrap& wrap) {
    const std::string name = pipeline.funcs[func].name + (wrap.is_clone ? "_clone" : "");
    if (wrap.consumers.size() == 1) {
        return name + "_in_" + pipeline.funcs[wrap.consumers[0]].name;
    }
    return name + (wrap.is_clone ? "" : wrap.consumers.empty() ? "_global_wrapper" : "_wrapper");
}

Value wrap_func(Call& c) {
    const Pipeline& pipeline = c.builder.pipeline;
    const FuncId func = c.builder.func_of(c.self);
    if (pipeline.funcs[func].stages.empty()) {
        throw Rejection(c.name_span, "'{}' must be defined before '{}'", pipeline.funcs[func].name, c.entry.name);
    }
    Wrap wrap{.is_clone = c.entry.name == "clone_in"};
    for (const Value& consumer : c.has(0) && c.args[0].kind() == Kind::Vector ? elements_given(c.args[0]) : c.args) {
        if (std::ranges::count(wrap.consumers, FuncId{consumer->index}) == 0) {
            wrap.consumers.push_back({consumer->index});
        }
    }
    if (c.has(0) && wrap.consumers.empty()) {
        throw Rejection(c.args[0].span, "'{}' needs at least one consumer of '{}'", c.entry.name,
                        pipeline.funcs[func].name);
    }
    wrap.wrapper = find_wrapper(pipeline, func, wrap.consumers);
    if (!wrap.wrapper) {
        const OriginId origin = directive_origin(c);
        wrap.wrapper = c.builder.algorithm.add_func(wrapper_name(pipeline, func, wrap), origin);
        c.builder.direct(func, origin, wrap);
    }
    return c.give_handle(plain_type(Kind::Func), wrap.wrapper.index);
}

Value factor_update(Call& c) {
    const Pipeline& pipeline = c.builder.pipeline;
    RFactor factor;
    if (c.has(1)) {
        factor.kept.push_back({var_ref(c.args[0]), var_ref(c.args[1])});
    } else {
        for (const Value& pair : elements_given(c.args[0])) {
            factor.kept.push_back({var_ref(pair.part(0, pair.span)), var_ref(pair.part(1, pair.span))});
        }
    }
    const std::string name = pipeline.funcs[pipeline.stages[stage_called(c)].func].name + "_intm";
    factor.intermediate = c.builder.algorithm.add_func(name, directive_origin(c));
    direct_stage(c, factor);
    return c.give_handle(plain_type(Kind::Func), factor.intermediate.index);
}

constexpr std::string_view wrap_all_help =
    "A copy that all its consumers read in its place, with a schedule of its own.";
constexpr std::string_view wrap_one_help = "A copy that this consumer reads in its place, with a schedule of its own.";
constexpr std::string_view wrap_some_help = "One copy that these consumers read in its place.";

constexpr ApiEntry stage_rows[] = {
    {"Stage", "specialize", "(Expr condition)",
     "A copy of the stage, with its schedule so far, that runs when the condition holds.", specialize_stage},
    {"Stage", "specialize_fail", "(string message)", "Stops the run with this message if no specialization applies.",
     fail_otherwise},
    {"Stage", "atomic", "(bool trust_associativity = false)",
     "Makes each update of a point indivisible, so that an RVar can be parallel or a vector.",
     [](Call& c) { return direct_stage(c, MakeAtomic{c.has(0) && c.integer(0) != 0}); }},
    {"Stage", "allow_race_conditions", "()",
     "Lets an RVar be parallel or a vector although its turns may collide. The result may then vary.",
     [](Call& c) { return direct_stage(c, AllowRaces{}); }},
    {"Stage", "rfactor", "(RVar kept, Var as)",
     "Moves a reduction to a new Func with one partial result for each value of the RVar, and gives that Func.",
     factor_update},
    {"Stage", "rfactor", "(vector<pair<RVar,Var>> kept)",
     "Moves a reduction to a new Func with one partial result for each value of these RVars.", factor_update},

    {"Stage", "prefetch",
     "(Func source, VarOrRVar at, VarOrRVar from, Expr offset = 1, PrefetchBoundStrategy bounds = GuardWithIf)",
     "In each turn of `at`, asks the cache for what will be read of a Func or input `offset` turns of `from` later.",
     prefetch_ahead},
    {"", "PrefetchBoundStrategy", "", "What becomes of a prefetch that would reach outside the buffer.", nullptr,
     type_of_that_name},
    {"PrefetchBoundStrategy", "Clamp", "", "It is moved inside.", enum_constant<PrefetchBounds::Clamp>},
    {"PrefetchBoundStrategy", "GuardWithIf", "", "It is skipped.", enum_constant<PrefetchBounds::GuardWithIf>},
    {"PrefetchBoundStrategy", "NonFaulting", "", "It is made anyway, which the processor ignores.",
     enum_constant<PrefetchBounds::NonFaulting>},

    {"Func", "in", "()", wrap_all_help, wrap_func},
    {"Func", "in", "(Func consumer)", wrap_one_help, wrap_func},
    {"Func", "in", "(vector<Func> consumers)", wrap_some_help, wrap_func},
    {"ImageParam", "in", "()", wrap_all_help, wrap_func},
    {"ImageParam", "in", "(Func consumer)", wrap_one_help, wrap_func},
    {"ImageParam", "in", "(vector<Func> consumers)", wrap_some_help, wrap_func},
    {"Func", "clone_in", "(Func consumer)",
     "A second Func with the same definitions, which this consumer reads in its place.", wrap_func},
    {"Func", "clone_in", "(vector<Func> consumers)",
     "A second Func with the same definitions, which these consumers read in its place.", wrap_func},

};

} // namespace

ApiRows stages_api() {
    return stage_rows;
}

} // namespace lw::front
