#include "engine/live/moves/attempt.h"

#include "engine/base/cancel.h"
#include "engine/front/edit/moves/moves.h"
#include "engine/live/deadline.h"
#include "engine/live/moves/judgement.h"
#include "engine/live/preparation.h"
#include "engine/live/project/request_files.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace lw {
namespace {

/// Inlining one stage too many can make a program that takes minutes to lower.
constexpr std::chrono::seconds longest_trial{20};

enum class Depth : uint8_t { Text, Lowered };

/// A menu tries dozens of moves on one version, so each thread keeps the last that it has run.
std::shared_ptr<edit::Script> script_of(const LoweredResult& version, FileId file, const std::stop_token& stop) {
    thread_local std::weak_ptr<const Pipeline> known;
    thread_local std::map<FileId, std::shared_ptr<edit::Script>> scripts;
    if (known.lock() != version.pipeline) {
        scripts.clear();
        known = version.pipeline;
    }
    std::shared_ptr<edit::Script>& script = scripts[file];
    if (!script) {
        script = std::make_shared<edit::Script>(front_request_of(version.request, stop), file);
    }
    script->set_stop(stop);
    return script;
}

std::string first_error_of(const Program& program) {
    const std::vector<Diagnostic>& all = program.front.diagnostics.all();
    return std::ranges::find(all, Severity::Error, &Diagnostic::severity)->message;
}

/// Fills in the rest of an attempt that has its edit.
void try_edit(const LoweredResult& from, Attempt& tried, Depth depth, const std::stop_token& stop) {
    tried.text = edited(text_of(from, tried.edit.file), tried.edit);
    if (tried.text == text_of(from, tried.edit.file)) {
        tried.refusal = "that is how it is already";
        return;
    }
    const Request request = request_after(from, tried.edit);
    Recipe recipe;
    const std::shared_ptr<Program> program = read_request(request, recipe, stop);
    if (program->front.pipeline) {
        tried.touched = stages_that_differ(*from.pipeline, program->pipeline());
    }
    if (!program->front.pipeline || (depth == Depth::Lowered && !lower_program(*program, stop))) {
        tried.refusal = first_error_of(*program);
        return;
    }
    if (depth == Depth::Text) {
        return;
    }
    const Setup setup = same_setup(from, *program, tried.refusal);
    if (tried) {
        auto version = std::make_shared<const LoweredResult>(describe_lowered(program, request, recipe, setup, false));
        tried.refusal = new_objection(from, *version);
        tried.lowered = tried ? std::move(version) : nullptr;
    }
}

template <typename Work>
Attempt within_time(const std::stop_token& stop, const Work& work) {
    const Deadline deadline(stop, longest_trial);
    Attempt tried;
    try {
        work(tried, deadline.token());
    } catch (const Cancelled&) {
        throw_if_stopped(stop);
        tried.refusal = "the result would take too long to lower";
    }
    return tried;
}

bool touches_others(const Attempt& tried, const std::vector<Move>& moves) {
    const auto is_other = [&](const std::string& name) {
        return std::ranges::none_of(moves, [&](const Move& move) { return to_string(move.stage) == name; });
    };
    return tried.touched.size() > 1 && std::ranges::any_of(tried.touched, is_other);
}

/// In the first file that can take them. Else it throws the Rejection of the likeliest.
edit::Rewrite write_moves(const LoweredResult& from, const std::vector<Move>& moves, const std::stop_token& stop,
                          bool& may_be_shared) {
    std::vector<FileId> files{FileId{0}};
    if (from.sources->size() > 1) {
        files = edit::files_for(*script_of(from, FileId{0}, stop), moves);
    }
    std::optional<Diagnostic> refusal;
    for (const FileId file : files) {
        edit::Rewrite rewrite(script_of(from, file, stop));
        try {
            edit::write(rewrite, moves);
            may_be_shared = rewrite.may_be_shared;
            return rewrite;
        } catch (const Rejection& rejection) {
            may_be_shared |= rewrite.may_be_shared;
            refusal = refusal.value_or(rejection.diagnostic);
        }
    }
    throw Rejection(*refusal);
}

/// Sets `may_be_shared` even where the moves could not be written.
Attempt try_moves(const LoweredResult& from, const std::vector<Move>& moves, Depth depth, const std::stop_token& outer,
                  bool& may_be_shared) {
    return within_time(outer, [&](Attempt& tried, const std::stop_token& stop) {
        may_be_shared = false;
        try {
            const edit::Rewrite rewrite = write_moves(from, moves, stop, may_be_shared);
            tried.edit = rewrite.edit();
            tried.written = fmt::format("{}", fmt::join(rewrite.written(), "; "));
        } catch (const Rejection& rejection) {
            tried.refusal = rejection.diagnostic.message;
        }
        if (tried) {
            try_edit(from, tried, depth, stop);
            tried.shared = may_be_shared && touches_others(tried, moves);
        }
    });
}

/// The same wish, with what most often makes it illegal out of the way.
std::optional<Move> mended(const LoweredResult& from, Move move) {
    const StageId stage = find_stage(*from.pipeline, move.stage);
    const auto mend = [&](auto& action) {
        using Action = std::decay_t<decltype(action)>;
        if constexpr (std::is_same_v<Action, Move::Compute>) {
            const bool is_stored = stage && from.pipeline->funcs[from.pipeline->stages[stage].func].store.directive;
            const bool may_drop = is_stored && !action.store && action.level.kind != LoopLevel::Kind::Inline;
            action.store = Move::Level{LoopLevel::Kind::Inline};
            return may_drop;
        } else if constexpr (std::is_same_v<Action, Move::Split> || std::is_same_v<Action, Move::Tile> ||
                             std::is_same_v<Action, Move::GpuTile>) {
            return std::exchange(action.tail, Tail::GuardWithIf) == Tail::Auto;
        } else if constexpr (std::is_same_v<Action, Move::Mark>) {
            return std::exchange(action.tail, Tail::GuardWithIf) == Tail::Auto && action.factor.has_value();
        } else {
            return false;
        }
    };
    return std::visit(mend, move.action) ? std::optional(std::move(move)) : std::nullopt;
}

/// A refusal is that of the move as it was asked for.
Attempt try_with_mends(const LoweredResult& from, Move move, Depth depth, const std::stop_token& stop) {
    bool may_be_shared = false;
    Attempt tried = try_moves(from, {move}, depth, stop, may_be_shared);
    const bool is_idle = !tried.text.empty() && tried.text == text_of(from, tried.edit.file);
    if (const std::optional<Move> other = tried || is_idle ? std::nullopt : mended(from, move)) {
        if (Attempt again = try_moves(from, {*other}, depth, stop, may_be_shared)) {
            return again;
        }
    }
    if (!tried && !is_idle && may_be_shared && move.reach == Move::Reach::AsWritten) {
        move.reach = Move::Reach::OnlyThisStage;
        if (Attempt alone = try_with_mends(from, std::move(move), depth, stop)) {
            return alone;
        }
    }
    return tried;
}

} // namespace

const std::string& text_of(const LoweredResult& version, FileId file) {
    return (*version.sources)[file].text();
}

Request request_after(const LoweredResult& version, const TextEdit& edit) {
    Request request = version.request;
    set_text(request, (*version.sources)[edit.file].path(), edited(text_of(version, edit.file), edit));
    return request;
}

Attempt attempt(const LoweredResult& from, const Move& move, const std::stop_token& stop) {
    return try_with_mends(from, move, Depth::Lowered, stop);
}

Attempt attempt(const LoweredResult& from, const std::vector<Move>& moves, const std::stop_token& stop) {
    bool may_be_shared = false;
    return moves.size() == 1 ? attempt(from, moves.front(), stop)
                             : try_moves(from, moves, Depth::Lowered, stop, may_be_shared);
}

Attempt write_move(const LoweredResult& from, const Move& move, const std::stop_token& stop) {
    return try_with_mends(from, move, Depth::Text, stop);
}

Attempt attempt(const LoweredResult& from, const TextEdit& edit, const std::stop_token& stop) {
    return within_time(stop, [&](Attempt& tried, const std::stop_token& limited) {
        tried.edit = edit;
        try_edit(from, tried, Depth::Lowered, limited);
    });
}

} // namespace lw
