#include "engine/front/assist/meaning.h"
#include "engine/pipeline/pipeline.h"

#include <algorithm>

namespace lw::assist {
namespace {

std::string with_commas(const std::vector<std::string>& words) {
    std::string text;
    for (const std::string& word : words) {
        text += (text.empty() ? "" : ", ") + word;
    }
    return text;
}

std::string signature_of(const Pipeline& pipeline, const Func& func) {
    std::vector<std::string> args(func.args.size());
    std::ranges::transform(func.args, args.begin(), [&](VarId var) { return (*pipeline.ir)[var].name; });
    std::vector<std::string> types(func.types.size());
    std::ranges::transform(func.types, types.begin(), [](Type type) { return to_string(type); });
    const std::string values = types.size() > 1 ? "{" + with_commas(types) + "}" : with_commas(types);
    return fmt::format("{}({}): {}", func.name, with_commas(args), values);
}

std::string level_words(const Pipeline& pipeline, const LoopLevel& level) {
    if (level.kind != LoopLevel::Kind::Loop) {
        return "at the root";
    }
    return fmt::format("in loop `{}` of `{}`", (*pipeline.ir)[level.var.var].name, pipeline.funcs[level.func].name);
}

std::string schedule_words(const Pipeline& pipeline, FuncId id) {
    const Func& func = pipeline.funcs[id];
    std::string text;
    if (pipeline.output_of(id)) {
        text = "An output, computed at the root";
    } else if (func.compute.level.kind != LoopLevel::Kind::Inline) {
        text = "Computed " + level_words(pipeline, func.compute.level);
    } else if (func.stages.size() == 1) {
        return "Inlined: each value is computed where it is used.";
    } else {
        text = "Computed in the innermost loop of each consumer";
    }
    if (func.store.level.kind != LoopLevel::Kind::Inline) {
        text += ", and stored " + level_words(pipeline, func.store.level);
    }
    text += ".";
    for (const StageId stage : func.stages) {
        std::vector<std::string> loops;
        for (const LoopOrder::Loop& loop : pipeline.stages[stage].order.loops) {
            loops.insert(loops.begin(), "`" + (*pipeline.ir)[loop.var].name + "`");
        }
        const int number = pipeline.stages[stage].number;
        if (!loops.empty()) {
            text += fmt::format("\n{}, outermost first: {}.",
                                number == 0 ? "Loops" : fmt::format("Loops of `update({})`", number - 1),
                                with_commas(loops));
        }
    }
    return text;
}

FuncFacts::Stage stage_facts(const Pipeline& pipeline, const Stage& stage, const Outline& outline) {
    const Ir& ir = *pipeline.ir;
    FuncFacts::Stage facts;
    // `rfactor` takes RVars from a stage and may give it Vars, and the directives on either side of it name those.
    for (const ReductionVar& variable : stage.written.domain) {
        facts.loops.push_back(ir[variable.var].name);
    }
    for (const Expr arg : stage.args) {
        if (arg->op == Op::Var && ir[arg->var()].role == VarRole::Pure) {
            facts.loops.push_back(ir[arg->var()].name);
        }
    }
    const auto name = [&](VarRef loop) { return ir[loop.var].name; };
    for (const LoopOrder::Step& step : stage.order.steps) {
        if (const auto* split = std::get_if<Split>(&step.action)) {
            facts.changes.push_back({{name(split->old)}, {name(split->outer), name(split->inner)}});
        } else if (const auto* fuse = std::get_if<Fuse>(&step.action)) {
            facts.changes.push_back({{name(fuse->inner), name(fuse->outer)}, {name(fuse->fused)}});
        } else if (const auto* rename = std::get_if<Rename>(&step.action)) {
            facts.changes.push_back({{name(rename->old)}, {name(rename->name)}});
        }
        const Span call = pipeline.span_of(step.directive);
        const int dot = outline.tokens().before(call.begin);
        // The text does not show the loops in a vector.
        if (call.file == FileId{0} && !element_of(meaning_at(outline, dot + 3).type)) {
            facts.changes.back().called_on = meaning_at(outline, dot - 1).stage.func;
        }
    }
    return facts;
}

} // namespace

Facts facts_of(const Pipeline& pipeline, const SourceFile& file) {
    const std::vector<FuncId> needed = data_flow_order(pipeline);
    const Outline outline(file.text());
    Facts facts;
    for (FuncId id{0}; id.index < pipeline.funcs.size(); id.index++) {
        const Func& func = pipeline.funcs[id];
        if (func.stages.empty()) {
            continue;
        }
        FuncFacts& known = facts.emplace_back(FuncFacts{.name = func.name, .signature = signature_of(pipeline, func)});
        known.schedule = std::ranges::count(needed, id) > 0 ? schedule_words(pipeline, id) : "No output needs it.";
        for (const Span mention : func.mentions) {
            if (mention.file == FileId{0}) {
                const std::string words = file.text().substr(mention.begin, mention.end - mention.begin);
                known.spellings.push_back(words.substr(0, words.find('[')));
            }
        }
        for (const StageId stage : func.stages) {
            known.stages.push_back(stage_facts(pipeline, pipeline.stages[stage], outline));
        }
    }
    return facts;
}

} // namespace lw::assist
