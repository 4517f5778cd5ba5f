// Puts the schedule that a document has under `else`, and begins one for GPUs beside it.

#include "engine/front/edit/placing/places.h"
#include "engine/front/edit/placing/rewrite.h"
#include "engine/front/edit/spelling/borrow.h"
#include "engine/front/edit/spelling/speller.h"

namespace lw::edit {
namespace {

/// Neighbouring statements of one block that are the CPU's schedule.
struct Run {
    int first = 0;
    int last = 0;
};

bool is_schedule(const Script& script, int step) {
    return tunes(script, step) && !script.defines(step) && slot_after(script, step);
}

/// Whether a statement between two of a schedule serves the schedule alone, as `const int lanes = 8;` does.
bool serves_schedule(const Script& script, int step, const std::vector<int>& siblings) {
    const auto* variables = script.as<Statement::Variables>(step);
    if (!variables || script.defines(step) || !script.owns(script.span(step))) {
        return false;
    }
    const auto is_used_apart = [&](const front::Declarator& declarator) {
        const auto apart = std::ranges::find_if(siblings, [&](int other) {
            return other > step && !is_schedule(script, other) &&
                   (!script.as<Statement::Variables>(other) || script.defines(other));
        });
        const int block = script.step(step).parent;
        return apart != siblings.end() && !declarator.name.parts.empty() &&
               !script.text()
                    .uses(declarator.name.last().text, script.span(*apart).begin,
                          block > 0 ? script.span(block).end : UINT32_MAX)
                    .empty();
    };
    return std::ranges::none_of(variables->declarators, is_used_apart);
}

void find_runs(const Script& script, int parent, std::vector<Run>& runs) {
    const std::vector<int> steps = script.children(parent);
    const int home = home_block(script);
    bool is_open = false;
    for (const int step : steps) {
        const auto is_known = [&](const Run& run) {
            return script.step(run.first).statement == script.step(step).statement;
        };
        if (is_schedule(script, step) && !script.holds(step, home)) {
            if (is_open) {
                runs.back().last = step;
            } else if (std::ranges::none_of(runs, is_known)) {
                runs.push_back({step, step});
                is_open = true;
            }
        } else if (tunes(script, step)) {
            is_open = false;
            find_runs(script, step, runs);
        } else {
            is_open = is_open && serves_schedule(script, step, steps);
        }
    }
}

/// A run takes the comment above it along, unless that is the heading of the whole schedule.
uint32_t start_of_run(const Text& text, uint32_t begin) {
    uint32_t start = text.line_start(begin);
    const std::vector<Span> remarks = text.comments(text.code_before(begin), begin);
    for (auto remark = remarks.rbegin(); remark != remarks.rend(); ++remark) {
        if (!text.starts_line(remark->begin) || text.next_line(remark->end) != start) {
            break;
        }
        if (text[*remark].find("chedul") != std::string_view::npos) {
            return text.line_start(begin);
        }
        start = text.line_start(remark->begin);
    }
    return start;
}

/// The heads are lines that end in an opening brace.
void enclose(const Script& script, Run run, const Lines& heads, TextEdit& edit) {
    const Text& text = script.text();
    const uint32_t begin = script.span(run.first).begin;
    const uint32_t end = script.span(run.last).end;
    const std::string indent = text.indent_at(begin);
    const bool is_braced = script.is_braced(script.step(run.first).parent);
    if (!is_braced) {
        edit.insert(text.code_before(begin), " {");
    }
    if (text.starts_line(begin)) {
        const uint32_t start = start_of_run(text, begin);
        edit.insert(start, indent + joined(text, heads, indent) + text.newline());
        indent_lines(text, start, end, edit);
    } else {
        edit.insert(begin, joined(text, heads, indent) + " ");
    }
    edit.insert(text.end_of_remarks(end), fmt::format("{}{}{}", text.newline(), indent, is_braced ? "}" : "}}"));
}

void write_branches(Rewrite& rewrite) {
    const Script& script = rewrite.script();
    const std::optional<Slot> home = end_slot(script, home_block(script));
    const std::optional<std::string> target = home ? Speller(script, home->step).target() : std::nullopt;
    if (!target) {
        throw Rejection({}, "the target is not known where the schedule is, so no branch for GPUs can be opened there");
    }
    std::vector<Run> runs;
    find_runs(script, 0, runs);
    const std::string head = fmt::format("if ({}.has_gpu_feature())", *target);
    TextEdit edit;
    for (const Run& run : runs) {
        if (run.last == home->step) {
            enclose(script, run, {head + " {", "} else {"}, edit);
        } else if (const std::optional<std::string> known = Speller(script, run.first).target()) {
            enclose(script, run, {fmt::format("if (!{}.has_gpu_feature()) {{", *known)}, edit);
        }
    }
    if (std::ranges::count(runs, home->step, &Run::last) == 0) {
        insert_at(script, *home, braced(script.text(), head, {}), edit);
    }
    rewrite.commit(edit);
}

/// What a GPU's schedule starts from for one Func, so that it keeps its bounds and is not computed over and over.
Addition beginning_of(const Script& script, FuncId id) {
    const Pipeline& pipeline = script.pipeline();
    const Func& func = pipeline.funcs[id];
    Addition addition{{func.name}};
    if (func.compute.level.kind != LoopLevel::Kind::Inline && !pipeline.output_of(id)) {
        addition.phrases.push_back({"compute_root"});
    }
    Links bounds = script.links_of(func.stages.front());
    std::erase_if(bounds, [&](const Link* link) { return !script.gives<Bound, AlignBounds>(*link); });
    std::ranges::copy(borrow_links(script, bounds, addition.stage), std::back_inserter(addition.phrases));
    return addition;
}

/// Leaves out what the branch has already, since it stands outside.
void drop_known(const Script& script, Addition& addition) {
    const Func& func = script.pipeline().funcs[script.func(addition.stage.func)];
    std::erase_if(addition.phrases, [&](const Phrase& phrase) {
        return phrase.name == "compute_root" ? func.compute.level.kind != LoopLevel::Kind::Inline
                                             : !func.bounds.empty();
    });
}

/// In one edit, since a pipeline may have many. What has no name there is left to be inlined.
void write_beginnings(Rewrite& rewrite, std::vector<Addition> additions) {
    const Script& script = rewrite.script();
    const Slot slot = end_slot(script, home_block(script)).value();
    Lines lines;
    for (Addition& addition : additions) {
        drop_known(script, addition);
        Speller speller(script, slot.step, Speller::Manner::Anyhow);
        const SpeltCalls calls = speller.calls(addition.stage, addition.phrases);
        const std::string subject = calls.empty() ? "" : speller.subject(addition.stage, calls.front().name);
        if (!calls.empty() && !speller.unnamed()) {
            std::ranges::copy(chain_statement(script, slot, subject, calls), std::back_inserter(lines));
        }
    }
    if (!lines.empty()) {
        TextEdit edit;
        insert_at(script, slot, lines, edit);
        rewrite.commit(edit);
    }
}

} // namespace

bool has_gpu_schedule(const Script& script) {
    return has_target_branch(script) ||
           std::ranges::any_of(script.links(), [](const Link& link) { return link.name.starts_with("gpu"); });
}

void open_gpu_branch(Rewrite& rewrite, const StageName& stage, bool keeps_loops) {
    const Script& script = rewrite.script();
    const Pipeline& pipeline = script.pipeline();
    if (!script.request().target.has_gpu_feature()) {
        throw Rejection({}, "the target has no GPU");
    }
    if (has_gpu_schedule(script)) {
        return;
    }
    if (pipeline.funcs[script.func(stage.func)].made_by || !stage.specialization.empty()) {
        throw Rejection({}, "this is part of the CPU's schedule; begin the GPU's with a stage of the algorithm");
    }
    std::vector<Addition> beginnings;
    for (const FuncId func : data_flow_order(pipeline)) {
        if (!pipeline.funcs[func].made_by && !pipeline.funcs[func].input) {
            beginnings.push_back(beginning_of(script, func));
        }
    }
    Links shaping = script.links_of(script.stage(stage));
    std::erase_if(shaping, [&](const Link* link) {
        return !keeps_loops || !assist::is_listed(link->name, "split tile fuse reorder rename");
    });
    const Phrases loops = borrow_links(script, shaping, stage);

    write_branches(rewrite);
    write_beginnings(rewrite, std::move(beginnings));
    const FuncId func = rewrite.script().func(stage.func);
    if (rewrite.pipeline().funcs[func].compute.level.kind == LoopLevel::Kind::Inline &&
        !rewrite.pipeline().output_of(func)) {
        append(rewrite, {{stage.func}, {{"compute_root"}}});
    }
    if (!loops.empty() && rewrite.pipeline().stages[rewrite.script().stage(stage)].order.steps.empty()) {
        append(rewrite, {stage, loops});
    }
}

} // namespace lw::edit
