#include "engine/live/compare/duel.h"

#include <algorithm>

namespace lw {
namespace {

constexpr int usual_rounds = 12;
constexpr int most_duel_rounds = 80;
/// Slow pipelines get fewer rounds: three if the answer is plain by then, else six.
constexpr double hurry_after_ms = 3000;
constexpr int least_hurried_rounds = 3;
constexpr double give_up_after_ms = 10'000;
constexpr int least_rounds_for_noise = 6;
/// Drawing a result takes a core from the runs.
constexpr double report_every_ms = 500;

const Profile::Stage* stage_named(const Profile& profile, const std::string& name) {
    const auto found = std::ranges::find(profile.stages, name, &Profile::Stage::name);
    return found != profile.stages.end() ? &*found : nullptr;
}

/// Those of `after` in their order, then those that only `before` has.
std::vector<ComparedResult::Stage> match_stages(const Profile& before, const Profile& after) {
    std::vector<ComparedResult::Stage> stages;
    for (const Profile::Stage& stage : after.stages) {
        const Profile::Stage* earlier = stage_named(before, stage.name);
        stages.push_back({stage.name, earlier != nullptr ? earlier->stage : StageId{}, stage.stage, stage.func});
    }
    for (const Profile::Stage& stage : before.stages) {
        if (stage_named(after, stage.name) == nullptr) {
            stages.push_back({stage.name, stage.stage});
        }
    }
    return stages;
}

template <typename Part>
PartTimes part_times(const Profile& whole, const std::vector<Profile>& rounds, const Part& ms_in) {
    PartTimes times{ms_in(whole)};
    for (const Profile& round : rounds) {
        times.rounds_ms.push_back(round.share(ms_in(round)) * whole.total_ms);
    }
    return times;
}

Profile profile_of(const LoweredResult& lowered, const Samples& samples, double ms) {
    return make_profile(*lowered.pipeline, *lowered.lowered, *lowered.sources, samples, ms);
}

} // namespace

const ComparedResult::Stage* ComparedResult::find(StageId stage) const {
    const auto found = std::ranges::find(stages, stage, &Stage::after);
    return stage && found != stages.end() ? &*found : nullptr;
}

ComparedResult failed_comparison(const VersionFailed& failed, bool is_of_before) {
    return {.settled = true, .failure = failed.failure, .failure_is_of_before = is_of_before};
}

size_t Duel::next_side() const {
    const size_t before = sides_[0].ms.size();
    const size_t after = sides_[1].ms.size();
    return before == after ? opener_ : before < after ? 0 : 1;
}

std::optional<ComparedResult> Duel::take(const TurnReply& turn) {
    Side& side = sides_.at(next_side());
    side.ms.push_back(turn.ms);
    side.profiles.push_back(profile_of(*side.entrant.lowered, turn.samples, turn.ms));
    side.pooled.add(turn.samples);
    if (sides_[0].ms.size() != sides_[1].ms.size()) {
        return std::nullopt;
    }
    // Two rounds go A B B A or B A A B. The mirror cancels a drift, and chance keeps out of step with any rhythm.
    opener_ = rounds() % 2 == 1 ? 1 - opener_ : std::bernoulli_distribution()(random_) ? 1 : 0;
    if (rounds() == 1) {
        running_ = {};
    }
    const TimeChange total = judge_totals(sides_[0].ms, sides_[1].ms);
    const bool settled = is_over(total);
    const bool has_news = total.verdict != TimeChange::Verdict::WithinNoise || rounds() >= least_rounds_for_noise;
    if (!settled && (!has_news || unreported_.ms() < report_every_ms)) {
        return std::nullopt;
    }
    unreported_ = {};
    ComparedResult compared = result(total);
    compared.settled = settled;
    compared.disturbance = turn.disturbance;
    return compared;
}

bool Duel::is_over(const TimeChange& total) const {
    const bool has_enough = rounds() >= usual_rounds ||
                            (running_.ms() > hurry_after_ms &&
                             rounds() >= (total.verdict == TimeChange::Verdict::WithinNoise ? least_rounds_for_noise
                                                                                            : least_hurried_rounds));
    return (has_enough && is_conclusive(total)) || rounds() >= most_duel_rounds ||
           (running_.ms() > give_up_after_ms && rounds() >= least_rounds_for_noise);
}

ComparedResult Duel::result(const TimeChange& total) const {
    const auto describe = [](const Side& side, double ms) {
        return ComparedResult::Side{side.entrant.lowered, profile_of(*side.entrant.lowered, side.pooled, ms)};
    };
    ComparedResult compared{.revision = sides_[1].entrant.lowered->revision,
                            .before = describe(sides_[0], total.before_ms),
                            .after = describe(sides_[1], total.after_ms),
                            .total = total,
                            .rounds = rounds()};
    compared.stages = match_stages(compared.before.profile, compared.after.profile);
    const auto judge = [&](const auto& ms_in) {
        return judge_part(part_times(compared.before.profile, sides_[0].profiles, ms_in),
                          part_times(compared.after.profile, sides_[1].profiles, ms_in), total,
                          static_cast<int>(compared.stages.size()) + 1);
    };
    for (ComparedResult::Stage& stage : compared.stages) {
        stage.change = judge([&](const Profile& profile) {
            const Profile::Stage* found = stage_named(profile, stage.name);
            return found != nullptr ? found->ms : 0.0;
        });
    }
    compared.idle = judge([](const Profile& profile) { return profile.idle_ms; });
    std::ranges::sort(compared.stages, std::greater(), [](const ComparedResult::Stage& stage) {
        return std::pair(stage.change.lost_ms(), stage.after);
    });
    return compared;
}

ComparedResult Duel::end_with(const VersionFailed& failed) const {
    ComparedResult compared = failed_comparison(failed, next_side() == 0);
    compared.revision = sides_[1].entrant.lowered->revision;
    compared.before.lowered = sides_[0].entrant.lowered;
    compared.after.lowered = sides_[1].entrant.lowered;
    return compared;
}

} // namespace lw
