#include "tests/property/making/model.h"

#include <algorithm>

namespace lw::property {
namespace {

void redirect_reads(FuncModel& reader, const std::string& from, const std::string& to) {
    for (StageModel& stage : reader.stages) {
        if (stage.reads.erase(from) > 0) {
            stage.reads.insert(to);
        }
    }
}

FuncModel pure_func(const std::string& name, const std::vector<std::string>& args) {
    FuncModel func{.name = name, .args = args, .stages = {{name}}, .is_derived = true};
    for (const std::string& arg : args) {
        func.stages[0].loops.push_back({arg, arg});
    }
    return func;
}

/// Puts a wrapper or a clone between a Func and one or all of its readers.
void add_stand_in(Model& model, bool is_clone, const std::string& name) {
    const size_t at = model.dice.below(model.funcs.size() - 1);
    const FuncModel original = model.funcs[at];
    std::vector<FuncModel*> readers;
    for (FuncModel& func : model.funcs) {
        const auto reads_it = [&](const StageModel& stage) { return stage.reads.contains(original.name); };
        if (std::ranges::any_of(func.stages, reads_it)) {
            readers.push_back(&func);
        }
    }
    if (readers.empty() || original.is_derived) {
        return;
    }
    const bool is_for_all = !is_clone && model.dice.percent(40);
    if (!is_for_all) {
        readers = {model.dice.one_of(readers)};
    }
    model.say(fmt::format("Func {} = {}.{}({});", name, original.name, is_clone ? "clone_in" : "in",
                          is_for_all ? "" : readers[0]->name));
    for (FuncModel* reader : readers) {
        redirect_reads(*reader, original.name, name);
        if (!is_for_all && reader->stages[0].reduced == original.name) {
            reader->stages[0].reads.insert(original.name);
        }
    }
    FuncModel made = pure_func(name, original.args);
    made.stages[0].reads = {original.name};
    if (is_clone) {
        made.stages = original.stages;
        for (StageModel& stage : made.stages) {
            stage.handle.replace(0, original.name.size(), name);
        }
    }
    model.funcs.insert(model.funcs.begin() + static_cast<ptrdiff_t>(at) + 1, made);
}

/// The input's own wrapper has the implicit Vars.
void wrap_input(Model& model) {
    FuncModel made = pure_func("w0", {"_0", "_1"});
    made.stages[0].reads = {"in"};
    model.say("Func w0 = in.in();");
    for (FuncModel& reader : model.funcs) {
        redirect_reads(reader, "in", made.name);
    }
    model.funcs.push_front(made);
}

/// Gives the Func of partial results, and leaves `stage` to combine them.
FuncModel factor_out(Model& model, const FuncModel& func, StageModel& stage, int number) {
    const auto pick_rvar = [&] { return model.dice.below(std::ranges::count(stage.loops, true, &LoopModel::is_rvar)); };
    if (stage.loops.size() < 2 || !stage.loops[1].is_rvar || model.dice.percent(50)) {
        write_split(model, stage, pick_rvar(), func.is_output);
    }
    const size_t at = pick_rvar();
    const std::string var = fmt::format("u{}", number);
    std::vector<std::string> args = func.args;
    args.push_back(var);
    FuncModel partial = pure_func(fmt::format("g{}", number), args);
    model.say(fmt::format("Func {} = {}.rfactor({}, {});", partial.name, stage.handle, stage.loops[at].name, var));

    StageModel update = stage;
    update.handle = partial.name + ".update(0)";
    update.loops[at] = {var, var};
    partial.stages.push_back(update);

    stage.loops = {stage.loops[at]};
    for (const std::string& arg : func.args) {
        stage.loops.push_back({arg, arg});
    }
    stage.reads = {partial.name};
    return partial;
}

} // namespace

void derive_funcs(Model& model) {
    Dice& dice = model.dice;
    if (dice.percent(14)) {
        add_stand_in(model, dice.percent(40), "w1");
    }
    const auto reads_input = [](const FuncModel& func) { return func.stages[0].reads.contains("in"); };
    if (std::ranges::any_of(model.funcs, reads_input) && dice.percent(4)) {
        wrap_input(model);
    }
    int number = 0;
    for (size_t at = 0; at < model.funcs.size(); at++) {
        for (size_t s = 1; s < model.funcs[at].stages.size(); s++) {
            FuncModel& func = model.funcs[at];
            if (func.stages[s].associative && dice.percent(model.leans(Leaning::Reductions) ? 30 : 15)) {
                const FuncModel partial = factor_out(model, func, func.stages[s], number++);
                model.funcs.insert(model.funcs.begin() + static_cast<ptrdiff_t>(at++), partial);
            }
        }
    }
}

} // namespace lw::property
