#pragma once

// Moves are tried on the text: it is edited, read and lowered afresh, and checked at the current sizes. All of this
// takes milliseconds, may run on any thread but the window's, and throws Cancelled.

#include "engine/base/text_edit.h"
#include "engine/live/results.h"
#include "engine/pipeline/schedule/move.h"

#include <stop_token>

namespace lw {

/// What became of a move.
struct Attempt {
    /// Why it is not legal, in the user's names. Empty if it is.
    std::string refusal;
    /// Of one file, and the text that it leaves there. A move that was written but proved illegal has both too.
    TextEdit edit;
    std::string text;
    /// The calls that it adds or changes, such as `blur_x.compute_at(blur_y, yi)`. Empty if it only takes some away.
    std::string written;
    /// Of the new text, at the same sizes, with a nest and no listing. Further moves can start from it.
    std::shared_ptr<const LoweredResult> lowered;
    /// The stages that the edit gives other directives, as `Pipeline::name_of` has them. If the edit is in a host loop
    /// or a helper, `shared` is set, and `Move::Reach::OnlyThisStage` is the other choice.
    std::vector<std::string> touched;
    bool shared = false;

    explicit operator bool() const { return refusal.empty(); }
};

const std::string& text_of(const LoweredResult& version, FileId file = FileId{0});
/// The version's request, with an edit made.
Request request_after(const LoweredResult& version, const TextEdit& edit);

/// Where the move is illegal as it is, the obvious mends are tried: for this stage alone, with a guarded tail, or
/// without the old store level.
Attempt attempt(const LoweredResult& from, const Move& move, const std::stop_token& stop = {});
/// One after the other, as one edit of one file. Only the last version has to lower, and spans are those of `from`.
Attempt attempt(const LoweredResult& from, const std::vector<Move>& moves, const std::stop_token& stop = {});
/// As `attempt`, but nothing is lowered, so the move may yet prove illegal. For the steps of a scrub.
Attempt write_move(const LoweredResult& from, const Move& move, const std::stop_token& stop = {});
/// Any other change of a file.
Attempt attempt(const LoweredResult& from, const TextEdit& edit, const std::stop_token& stop = {});

} // namespace lw
