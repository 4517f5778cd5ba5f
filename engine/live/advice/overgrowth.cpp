#include "engine/live/advice/overgrowth.h"

#include "engine/analysis/advice/remedies/loop_moves.h"
#include "engine/analysis/advice/words.h"
#include "engine/base/cancel.h"
#include "engine/front/edit/moves/moves.h"
#include "engine/live/advice/version.h"
#include "engine/live/deadline.h"
#include "engine/live/moves/attempt.h"
#include "engine/live/preparation.h"
#include "engine/live/project/request_files.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <unordered_set>

namespace lw {
namespace {

/// Several times what the largest tuned workload lowers to.
constexpr int32_t overgrown_nodes = 150'000;
/// A Func that is inlined so many times for one point of a stored consumer is better stored too.
constexpr int many_copies = 4;
/// Fewer such Funcs cannot multiply each other.
constexpr size_t shortest_chain = 2;
constexpr std::chrono::seconds longest_search{20};

struct FuncReads {
    std::map<FuncId, int> calls;
    /// Of Funcs and buffers.
    int total = 0;
};

FuncReads reads_in(const Pipeline& pipeline, FuncId func) {
    FuncReads reads;
    std::unordered_set<Expr> seen;
    for (const StageId stage : pipeline.funcs[func].stages) {
        std::vector<Expr> pending = expressions_of(pipeline.stages[stage]);
        while (!pending.empty()) {
            const Expr e = pending.back();
            pending.pop_back();
            if (!e->reads_memory || !seen.insert(e).second) {
                continue;
            }
            if (e->op == Op::Call && e->func() != func) {
                reads.calls[e->func()]++;
            }
            reads.total += e->op == Op::Call || e->is_load() ? 1 : 0;
            pending.insert(pending.end(), e->args.begin(), e->args.end());
        }
    }
    return reads;
}

/// The inlined Funcs that must be stored for no copies to multiply, producers first. One that reads a single value,
/// as a boundary condition does, multiplies nothing, and hands its copies on.
std::vector<FuncId> multiplying_funcs(const Pipeline& pipeline) {
    std::vector<FuncId> funcs;
    if (pipeline.ir->expr_count() < overgrown_nodes) {
        return funcs;
    }
    std::map<FuncId, int> copies;
    const std::vector<FuncId> order = data_flow_order(pipeline);
    for (const FuncId func : std::views::reverse(order)) {
        const FuncReads reads = reads_in(pipeline, func);
        const bool is_inlined =
            pipeline.funcs[func].compute.level.kind == LoopLevel::Kind::Inline && !pipeline.output_of(func);
        const bool multiplies = is_inlined && copies[func] >= many_copies && reads.total > 1;
        if (multiplies) {
            funcs.insert(funcs.begin(), func);
        }
        const int own = is_inlined && !multiplies ? copies[func] : 1;
        for (const auto& [producer, calls] : reads.calls) {
            copies[producer] = std::min(many_copies, copies[producer] + own * calls);
        }
    }
    return funcs.size() < shortest_chain ? std::vector<FuncId>() : funcs;
}

std::vector<std::string> names_of_funcs(const Pipeline& pipeline, const std::vector<FuncId>& funcs) {
    std::vector<std::string> names(funcs.size());
    std::ranges::transform(funcs, names.begin(), [&](FuncId func) { return pipeline.funcs[func].name; });
    return names;
}

std::string multiplying_text(const std::vector<std::string>& names) {
    return fmt::format("{} are inlined, each {} times or more, so that their copies multiply",
                       advising::names_text(names), many_copies);
}

/// A Func that the schedule has no way to name is left as it is.
TextEdit computing_at_root(std::shared_ptr<edit::Script> script, const std::vector<std::string>& names) {
    edit::Rewrite rewrite(std::move(script));
    for (const std::string& name : names) {
        edit::Rewrite further = rewrite;
        try {
            edit::write(further, {Move{{name}, Move::Compute{}, Move::Reach::OnlyThisStage}});
            further.script();
        } catch (const Rejection&) {
            continue;
        }
        rewrite = std::move(further);
    }
    return rewrite.edit();
}

/// In the first file that has a place for any of them.
TextEdit computing_at_root(const Request& request, const std::vector<std::string>& names, const std::stop_token& stop) {
    const auto own = std::make_shared<edit::Script>(front_request_of(request, stop));
    if (names.empty() || own->error()) {
        return {};
    }
    for (const FileId file : edit::files_for(*own, {Move{{names.front()}, Move::Compute{}}})) {
        const auto script = file == FileId{0} ? own : std::make_shared<edit::Script>(own->request(), file);
        if (TextEdit edit = computing_at_root(script, names); !edit.empty()) {
            return edit;
        }
    }
    return {};
}

bool lowers_after(Request request, const SourceFile& file, const TextEdit& edit, const std::stop_token& stop) {
    set_text(request, file.path(), edited(file.text(), edit));
    Recipe recipe;
    const std::shared_ptr<Program> program = read_request(request, recipe, stop);
    return program->front.pipeline && lower_program(*program, stop);
}

/// A diagnostic's fix has one place, so it takes in what lies between the edit's.
Diagnostic::Fix as_one_replacement(const std::string& text, const TextEdit& edit) {
    const uint32_t begin = edit.replacements.front().begin;
    const uint32_t end = edit.replacements.back().end;
    const std::string after = edited(text, edit);
    return {{edit.file, begin, end}, after.substr(begin, after.size() - begin - (text.size() - end))};
}

std::optional<Advice::Fix> storing_fix(const LoweredResult& lowered, const std::vector<std::string>& names,
                                       const AdviceOptions& options) {
    const TextEdit edit = computing_at_root(lowered.request, names, options.stop);
    const Attempt stored = attempt(lowered, edit, options.stop);
    if (!stored) {
        return {};
    }
    const advising::Version version(*stored.lowered, nullptr, options);
    const Attempt dressed = attempt(*stored.lowered, advising::dressing(names)(version.situation()), options.stop);
    return Advice::Fix{
        fmt::format("Compute {} once, at the root", advising::names_text(names)),
        dressed && dressed.edit.file == edit.file ? composed(text_of(lowered, edit.file), edit, dressed.edit) : edit};
}

} // namespace

std::optional<Advice> advice_on_overgrowth(const LoweredResult& lowered, const AdviceOptions& options) {
    const Pipeline& pipeline = *lowered.pipeline;
    const std::vector<FuncId> funcs = multiplying_funcs(pipeline);
    const std::vector<std::string> names = names_of_funcs(pipeline, funcs);
    std::optional<Advice::Fix> fix = funcs.empty() ? std::nullopt : storing_fix(lowered, names, options);
    if (!fix) {
        return {};
    }
    const Func& first = pipeline.funcs[funcs.front()];
    return Advice{.kind = AdviceKind::Recomputation,
                  .span = pipeline.ir->span(pipeline.stages[first.stages.front()].origin),
                  .func = funcs.front(),
                  .stage = first.stages.front(),
                  .subject = first.name,
                  .message = fmt::format("{}. The code has grown to {} nodes, and is slow to compile and to run",
                                         multiplying_text(names), advising::amount_text(pipeline.ir->expr_count())),
                  .share = 1,
                  .fix = std::move(fix)};
}

void explain_overgrowth(Diagnostic& error, const Program& program, Request request, const Recipe& recipe,
                        const std::stop_token& stop) {
    if (!program.front.pipeline) {
        return;
    }
    const std::vector<std::string> names = names_of_funcs(program.pipeline(), multiplying_funcs(program.pipeline()));
    if (names.empty()) {
        return;
    }
    request.target = recipe.target;
    request.files = recipe.files;
    const Deadline deadline(stop, longest_search);
    try {
        const TextEdit edit = computing_at_root(request, names, deadline.token());
        const SourceFile& file = program.front.sources[edit.file];
        if (!edit.empty() && lowers_after(request, file, edit, deadline.token())) {
            error.notes = {{{}, fmt::format("{}. The fix computes them at the root", multiplying_text(names))}};
            error.repair = as_one_replacement(file.text(), edit);
        }
    } catch (const Cancelled&) {
        // The error stands as it is.
        return;
    }
}

} // namespace lw
