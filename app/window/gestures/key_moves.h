#pragma once

#include "app/window/gestures/mover.h"
#include "views/common/scrub.h"

namespace lw {

/// The gestures of the Schedule menu. Each is about what is selected, or the part of its stage that suits it.
class KeyMoves : public QObject {
public:
    /// What a list of moves is for, where the selection may be another part of the stage.
    enum class About : uint8_t { Selection, Loop, Stage };

    explicit KeyMoves(Mover& mover) : QObject(&mover), mover_(mover) {}

    /// Opens the list of moves, with words typed into it.
    void list(About about, const QString& filter);
    /// Gives a loop a kind, or makes it serial if it has that kind.
    void toggle_kind(LoopKind kind);
    void compute(LoopLevel::Kind level);
    /// Takes a loop, a stage or its storage one legal place outward or inward.
    void shift(bool outward);
    /// Of the number at the cursor if the source has the keyboard, else of the selected loop.
    void step_factor(Travel travel);
    void copy_schedule();
    void paste_schedule();

private:
    /// The loop that a selected stage stands for.
    enum class WhichLoop : uint8_t { Outermost, Innermost, InnermostButVector };
    using Gesture = std::function<void(const Mover::Version&, const NestSubject&)>;

    void with_subject(Gesture gesture);
    void with_loop(WhichLoop which, Gesture gesture);
    void make(const Mover::Version& from, const Move& move);
    void shift_loop(const Mover::Version& from, const Nest::Node& loop, bool outward);

    Mover& mover_;
    std::optional<StageName> copied_;
};

} // namespace lw
