#pragma once

#include "engine/live/compare/compared.h"
#include "engine/live/compare/entrant.h"

#include <array>
#include <random>

namespace lw {

/// The order of two versions' turns, and what their times say. It runs nothing itself.
class Duel {
public:
    /// Short turns keep the two versions close in time, where the machine is most alike for both.
    static constexpr TurnLength turn_length{.timed_ms = 25, .sampled_ms = 25};

    Duel(Entrant before, Entrant after) : sides_{{{std::move(before)}, {std::move(after)}}} {}

    /// Whose turn it is.
    const Entrant& next() const { return sides_.at(next_side()).entrant; }
    /// Takes the figures of that turn. Gives a result when there is news to show, and at the end a settled one.
    std::optional<ComparedResult> take(const TurnReply& turn);
    /// The settled result if that turn could not be taken.
    ComparedResult end_with(const VersionFailed& failed) const;

private:
    struct Side {
        Entrant entrant;
        /// One for each round.
        std::vector<double> ms;
        std::vector<Profile> profiles;
        Samples pooled;
    };

    size_t next_side() const;
    int rounds() const { return static_cast<int>(std::min(sides_[0].ms.size(), sides_[1].ms.size())); }
    bool is_over(const TimeChange& total) const;
    ComparedResult result(const TimeChange& total) const;

    std::array<Side, 2> sides_;
    std::minstd_rand random_{std::random_device()()};
    size_t opener_ = 1;
    /// From the end of the first round, which has also compiled.
    Stopwatch running_;
    Stopwatch unreported_;
};

/// A result that holds only why one version could not be prepared.
ComparedResult failed_comparison(const VersionFailed& failed, bool is_of_before);

} // namespace lw
