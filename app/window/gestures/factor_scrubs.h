#pragma once

#include "app/window/gestures/mover.h"
#include "views/common/scrub.h"

namespace lw {

/// Moves the factor of the split that made a loop. It is not for the window's thread.
Proposal propose_factor(const Mover::Version& from, const Nest::Node& loop, Travel travel, const std::stop_token& stop);

/// Changes a split's factor in the source while a trip count is dragged in the nest. Each value is tried first, so the
/// source only ever holds a legal one.
class FactorScrubs : public QObject {
public:
    explicit FactorScrubs(Mover& mover);

private:
    void find_handles(const Mover::Version& version);
    void begin(const NestSubject& loop);
    void move(Travel travel);
    void show(const Proposal& proposal, bool is_back);
    void end(bool kept);

    Mover& mover_;
    /// All steps start from the version that the scrub began with.
    Mover::Version from_;
    const Nest::Node* loop_ = nullptr;
    /// The one that the source holds.
    Proposal drafted_;
    bool is_let_go_ = false;
    Legwork handles_;
    Legwork step_;
};

} // namespace lw
