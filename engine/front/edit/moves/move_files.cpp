// Chooses the file that a move is written in.

#include "engine/front/edit/moves/moves.h"
#include "engine/front/edit/spelling/factor.h"

#include <ranges>

namespace lw::edit {
namespace {

/// The call or comment that a move works on, if it is about one alone.
Span subject_of(const Pipeline& pipeline, const Move& move) {
    const auto span_in = [&](const auto& action) -> Span {
        using Action = std::decay_t<decltype(action)>;
        if constexpr (requires { action.call; }) {
            return action.call;
        } else if constexpr (requires { action.comment; }) {
            return action.comment;
        } else if constexpr (std::is_same_v<Action, Move::SetFactor> || std::is_same_v<Action, Move::SetTail>) {
            const StageId stage = find_stage(pipeline, move.stage);
            const DirectiveId split = stage ? split_behind(pipeline, stage, action.loop) : DirectiveId{};
            return split ? pipeline.span_of(split) : Span{};
        } else {
            return {};
        }
    };
    return std::visit(span_in, move.action);
}

/// Whether the move would change this link rather than add to it.
bool is_replaced_by(const Script& script, const Link& link, const Move& move) {
    if (const auto* mark = std::get_if<Move::Mark>(&move.action)) {
        const VarId loop = var_named(script.pipeline(), link.stage, mark->loop);
        return script.gives<Mark>(link) && std::ranges::count(loops_in(script, link), loop) > 0;
    }
    if (const auto* call = std::get_if<Move::Call>(&move.action)) {
        return link.name == call->name;
    }
    return (std::holds_alternative<Move::Compute>(move.action) && script.gives<ComputeAt>(link)) ||
           (std::holds_alternative<Move::Store>(move.action) && script.gives<StoreAt, ComputeAt>(link)) ||
           (std::holds_alternative<Move::Reorder>(move.action) && script.gives<Reorder>(link));
}

class FileChoice {
public:
    explicit FileChoice(const Script& script) : script_(script), pipeline_(script.pipeline()) {}

    void add(FileId file) {
        if (file && std::ranges::count(files, file) == 0) {
            files.push_back(file);
        }
    }

    /// Beside the directive that it replaces, the stage's others, or the Func's. A Func without any joins the
    /// schedule of the file that defines it, or else the document's.
    void add_for(const Move& move) {
        const StageId stage = find_stage(pipeline_, move.stage);
        if (!stage) {
            return;
        }
        const FuncId func = pipeline_.stages[stage].func;
        const FileId defining = pipeline_.ir->span(pipeline_.stages[stage].origin).file;
        add_where([&](const Link& link) { return link.stage == stage && is_replaced_by(script_, link, move); });
        add_where([&](const Link& link) { return link.stage == stage; });
        add_where([&](const Link& link) { return pipeline_.stages[link.stage].func == func; });
        add_where([&](const Link& link) { return link.span.file == defining; });
        add_where([](const Link&) { return true; });
        const bool is_unscheduled = files.empty();
        add(is_unscheduled ? FileId{0} : defining);
        add(defining);
    }

    std::vector<FileId> files;

private:
    /// The last first, since that is the one that counts. Bounds are no schedule.
    void add_where(const std::function<bool(const Link&)>& wanted) {
        for (const Link& link : script_.links() | std::views::reverse) {
            if (!script_.gives<Bound, AlignBounds>(link) && wanted(link)) {
                add(link.span.file);
            }
        }
    }

    const Script& script_;
    const Pipeline& pipeline_;
};

} // namespace

std::vector<FileId> files_for(const Script& script, const std::vector<Move>& moves) {
    FileChoice choice(script);
    for (const Move& move : moves) {
        if (const Span subject = subject_of(script.pipeline(), move)) {
            return {subject.file};
        }
    }
    // A first branch for GPUs must enclose the calls of all helpers that schedule.
    if (std::ranges::any_of(moves, maps_to_gpu) && !has_gpu_schedule(script)) {
        choice.add(FileId{0});
    }
    for (const Move& move : moves) {
        choice.add_for(move);
    }
    choice.add(FileId{0});
    return choice.files;
}

} // namespace lw::edit
