// Looking inside Funcs and their schedules, as generic helpers and the output of autoschedulers do.

#include "engine/front/library/algorithm/rows.h"
#include "engine/front/library/interface/generator.h"
#include "engine/front/library/interface/interface.h"
#include "engine/front/library/schedule/arguments.h"
#include "engine/pipeline/algorithm/derived_funcs.h"

#include <algorithm>

namespace lw::front {
namespace {

Value give_function(const Call& c, FuncId func) {
    return c.give_handle(type_named("Function"), func.index);
}

Value function_of_func(Call& c) {
    return give_function(c, c.self.kind() == Kind::FuncRef ? FuncId{c.self->index} : c.builder.func_of(c.self));
}

Value make_function(Call& c) {
    return give_function(c, c.builder.algorithm.add_func(given_name(c).value_or("f"), c.builder.origin(c.span)));
}

const Func& own_function(const Call& c) {
    return c.builder.pipeline.funcs[FuncId{c.self->index}];
}

Value give_var_names(const Call& c, const std::vector<VarId>& vars) {
    return give_vector(c, Kind::String, vars, [&](VarId var) { return c.give(c.builder.algorithm.claim_name(var)); });
}

Value function_values(Call& c) {
    const std::vector<StageId>& stages = own_function(c).stages;
    return give_exprs(c, stages.empty() ? Tuple() : c.builder.pipeline.stages[stages[0]].values);
}

/// A map from names to the Functions that one calls, and for the transitive kind, itself and all that those call.
Value called_functions(Call& c) {
    const bool is_transitive = c.entry.name == "find_transitive_calls";
    const FuncId start{c.args[0]->index};
    std::vector<FuncId> found = is_transitive ? std::vector{start} : producers_of(c.builder.pipeline, start);
    std::unordered_set<FuncId> seen{start};
    for (size_t i = 0; is_transitive && i < found.size(); i++) {
        std::ranges::copy_if(producers_of(c.builder.pipeline, found[i]), std::back_inserter(found),
                             [&](FuncId func) { return seen.insert(func).second; });
    }
    std::ranges::sort(found);
    const Value list = c.interpreter.make(c.interpreter.types().vector_of(type_named("Function")), c.span);
    for (const FuncId func : found) {
        list->parts.push_back(give_function(c, func).object);
    }
    return c.interpreter.call_standard("__by_name", {list}, c.span);
}

Value schedule_of_stage(Call& c) {
    const Stage& stage = c.builder.pipeline.stages[stage_called(c)];
    std::vector<VarId> loops;
    std::ranges::transform(stage.order.loops, std::back_inserter(loops), &LoopOrder::Loop::var);
    loops.push_back(c.builder.pipeline.outermost);
    std::vector<VarId> rvars;
    std::ranges::transform(stage.domain, std::back_inserter(rvars), &ReductionVar::var);
    return c.interpreter.call_standard("__schedule_with", {give_var_names(c, loops), give_var_names(c, rvars)}, c.span);
}

Value loops_in_words(Call& c) {
    std::string text = "Vars:";
    for (const LoopOrder::Loop& loop : c.builder.pipeline.stages[stage_called(c)].order.loops) {
        text += " " + c.builder.ir()[loop.var].name;
    }
    return c.give(text + " __outermost\n");
}

/// A Func with the same loops that nothing reads, so that a schedule can name it.
FuncId idle_twin(const Call& c, FuncId func) {
    const Writer w = writer_for(c);
    Algorithm& algorithm = c.builder.algorithm;
    const FuncId twin = algorithm.add_func(c.builder.pipeline.funcs[func].name + "_inside", w.origin());
    std::vector<Expr> args;
    for (const VarId var : c.builder.pipeline.funcs[func].args) {
        args.push_back(algorithm.use(w.origin(), var));
    }
    algorithm.define(w.origin(), twin, args, {w.number(Type::index(), 0)});
    algorithm.count_hidden_definitions(-1);
    return twin;
}

FuncId func_of_input(const Call& c, BufferId buffer) {
    const std::vector<BufferInput>& inputs = c.builder.pipeline.buffer_inputs;
    const auto index = std::ranges::find(inputs, buffer, &BufferInput::buffer) - inputs.begin();
    return c.builder.func_of(c.give_handle(plain_type(Kind::ImageParam), static_cast<int32_t>(index)));
}

Value numbered_func(Call& c) {
    const std::vector<CountedFunc> order =
        halide_order(c.builder.pipeline, outputs_given(c.interpreter, c.self), c.builder.interface().halide_names);
    c.interpreter.spend(c.span, 10 * std::ssize(order));
    if (c.integer(0) < 0 || c.integer(0) >= std::ssize(order)) {
        throw Rejection(c.args[0].span, "this Pipeline has {} Funcs, so it has no Func {}", order.size(), c.integer(0));
    }
    const CountedFunc& found = order[c.integer(0)];
    const FuncId func = found.input       ? func_of_input(c, found.input)
                        : found.is_inside ? idle_twin(c, found.func)
                                          : found.func;
    return c.give_handle(plain_type(Kind::Func), func.index);
}

constexpr std::string_view function_help = "The Function that Halide holds inside it.";

constexpr ApiEntry introspection_rows[] = {
    {"Func", "function", "()", function_help, function_of_func},
    {"FuncRef", "function", "()", function_help, function_of_func},
    {"FuncTupleElementRef", "function", "()", function_help, function_of_func},
    {"Internal", "Function", "", "A Func as Halide holds it inside. Func(function) gives the Func.", nullptr,
     type_of_that_name},
    {"Function", "Function", "(string name = none)", "One that is not defined.", make_function},
    {"Function", "name", "()", "Its name.", [](Call& c) { return c.give(own_function(c).name); }},
    {"Function", "same_as", "(Function other)", "Whether they are one Func.",
     [](Call& c) { return c.give_bool(c.self->index == c.args[0]->index); }},
    {"Function", "has_pure_definition", "()", "Whether it is defined.",
     [](Call& c) { return c.give_bool(!own_function(c).stages.empty()); }},
    {"Function", "has_update_definition", "()", "Whether it has an update.",
     [](Call& c) { return c.give_bool(own_function(c).stages.size() > 1); }},
    {"Function", "has_extern_definition", "()", "Whether it is defined by a C function, which here it never is.",
     [](Call& c) { return c.give_bool(false); }},
    {"Function", "is_pure", "()", "Whether it is defined and has no update.",
     [](Call& c) { return c.give_bool(own_function(c).stages.size() == 1); }},
    {"Function", "dimensions", "()", "How many coordinates it takes.",
     [](Call& c) { return c.give_int(std::ssize(own_function(c).args)); }},
    {"Function", "outputs", "()", "How many values it has at each point.",
     [](Call& c) { return c.give_int(std::ssize(own_function(c).types)); }},
    {"Function", "args", "()", "The names of its Vars.",
     [](Call& c) { return give_var_names(c, own_function(c).args); }},
    {"Function", "values", "()", "The right side of its pure definition, in a vector.", function_values},
    {"Function", "output_types", "()", "The types of its values.",
     [](Call& c) {
         return give_vector(c, Kind::Type, own_function(c).types, [&](Type type) { return c.give(type); });
     }},
    {"Internal", "find_direct_calls", "(Function function)", "A map from names to the Functions that it calls.",
     called_functions},
    {"Internal", "find_transitive_calls", "(Function function)",
     "A map from names to itself and all the Functions that it needs.", called_functions},

    {"Stage", "name", "()", "Its Func's name, and its number if it is an update.",
     [](Call& c) { return c.give(c.builder.pipeline.name_of(stage_called(c))); }},
    {"Stage", "get_schedule", "()",
     "Its loops so far, innermost first, of which dims()[i].var and rvars()[i].var give the names.", schedule_of_stage},
    {"Stage", "dump_argument_list", "()", "The names of its loops so far, as text.", loops_in_words},
    {"Func", "no_profiling", "()", "Has no effect: the profile is sampled, and adds no code.",
     [](Call& c) { return c.self; }},
    {"Pipeline", "get_func", "(int index)", "One of all its Funcs, counted as Halide does, with producers first.",
     numbered_func},
    {"Pipeline", "invalidate_cache", "()", "Has no effect, since every edit is compiled anyway.",
     [](Call& c) { return c.give_nothing(); }},
};

} // namespace

ApiRows introspection_api() {
    return introspection_rows;
}

} // namespace lw::front
