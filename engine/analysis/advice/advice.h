#pragma once

#include "engine/base/diagnostics.h"
#include "engine/base/text_edit.h"

namespace lw {

enum class AdviceKind : uint8_t {
    NoSlide,
    NoFold,
    Recomputation,
    RoundTrip,
    Gather,
    LoopOrder,
    Unvectorised,
    Scalarised,
    NarrowVector,
    Tail,
    Spills,
    Accumulators,
    SerialStage,
    FewTasks,
    TinyTasks,
    ManyLaunches,
    InnerAllocation,
    UnscheduledUpdate,
    NoEffect,
    HostStage,
    SmallBlocks,
    Uncoalesced,
    Bouncing,
};

/// Something in a schedule that costs time, and what to do about it.
struct Advice {
    /// An edit that has been tried: the text that it leaves lowers, runs at the same sizes, and lacks the fault.
    struct Fix {
        /// A sentence without its full stop: "Compute 'blur_x' for each strip of 'blur_y'".
        std::string summary;
        /// Of one of the document's files.
        TextEdit edit;
    };

    /// How the tasks of a parallel loop fall on the threads.
    struct Rounds {
        int64_t tasks = 0;
        int threads = 1;
    };

    AdviceKind kind = AdviceKind::NoEffect;
    /// The directive at fault, else one of the stage's, else its definition.
    Span span;
    FuncId func;
    StageId stage;
    /// Where the nest shows it. An inlined Func has its consumer's place.
    PlaceId place;
    /// The name of the stage or Func. With the kind, it tells the same advice in two versions.
    std::string subject;
    /// The cause, in the user's names and with figures. As in a diagnostic, it has no capital and no full stop.
    std::string message;
    std::vector<Diagnostic::Note> notes;
    /// The part of a run that is at stake, from 0 to 1.
    double share = 0;
    /// The same as time, if the run has been measured.
    std::optional<double> ms;
    std::optional<Rounds> rounds;
    /// Absent if no edit was found to help.
    std::optional<Fix> fix;
};

/// "Too few parallel tasks"
std::string_view title_of(AdviceKind kind);
/// "few-tasks"
std::string_view name_of(AdviceKind kind);
/// "307 µs at stake", or without a measurement, "about 17% at stake". Empty if nothing is.
std::string stake_text(const Advice& advice);

/// `file:line:column: warning: text`, then the line with a caret, the notes, and the lines that the fix changes.
std::string render(const Advice& advice, const Sources& sources);

} // namespace lw
