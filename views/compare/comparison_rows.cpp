#include "views/compare/comparison_rows.h"

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

ProfilePair pair_of_stage(const ComparedResult& compared, const std::string& name) {
    const auto found = std::ranges::find(compared.stages, name, &ComparedResult::Stage::name);
    if (found == compared.stages.end()) {
        return {.name = name};
    }
    const auto time_if = [](StageId stage, double ms) { return stage ? std::optional(ms) : std::nullopt; };
    return {.name = name,
            .func = found->after ? found->func : FuncId(),
            .before_ms = time_if(found->before, found->change.before_ms),
            .after_ms = time_if(found->after, found->change.after_ms),
            .change = found->change.before_ms > 0 && found->change.after_ms > 0 ? std::optional(found->change)
                                                                                : std::nullopt};
}

/// Says so if a device times the stage as a part of another's kernel.
std::string kernel_remark(const ComparedResult& compared, const std::string& name) {
    for (const Profile* profile : {&compared.after.profile, &compared.before.profile}) {
        const auto stage = std::ranges::find(profile->stages, name, &Profile::Stage::name);
        if (stage != profile->stages.end() && stage->timed_with) {
            return profile == &compared.after.profile ? "timed with the kernel that it runs in"
                                                      : "was timed with the kernel that it ran in";
        }
    }
    return {};
}

/// Idle time that only follows the total, as that of a serial schedule does, explains nothing.
bool has_other_idle_share(const ComparedResult& compared) {
    constexpr double least_shift = 0.05;
    const double shift =
        compared.idle.after_ms / compared.total.after_ms - compared.idle.before_ms / compared.total.before_ms;
    return compared.idle.verdict != TimeChange::Verdict::WithinNoise && std::abs(shift) > least_shift;
}

} // namespace

std::vector<Explanation::Stage> explained_stages(const ComparedResult& compared, const Explanation* explanation) {
    std::vector<Explanation::Stage> stages(compared.stages.size());
    for (size_t index = 0; index < stages.size(); index++) {
        if (explanation) {
            const auto found = std::ranges::find(explanation->stages, compared.stages[index].name,
                                                 [](const Explanation::Stage& stage) { return stage.time.name; });
            stages[index] = found == explanation->stages.end() ? Explanation::Stage() : *found;
        }
        stages[index].time = compared.stages[index];
        if (stages[index].remark.empty()) {
            stages[index].remark = kernel_remark(compared, compared.stages[index].name);
        }
    }
    if (has_other_idle_share(compared)) {
        const auto place = std::ranges::find_if(stages, [&](const Explanation::Stage& stage) {
            return stage.time.change.lost_ms() < compared.idle.lost_ms();
        });
        stages.insert(place, {.time = {.name = "idle", .change = compared.idle}, .remark = "threads waiting for work"});
    }
    return stages;
}

std::vector<ProfilePair> pair_profiles(const ComparedResult& compared) {
    const Profile& before = compared.before.profile;
    const Profile& after = compared.after.profile;
    std::vector<ProfilePair> rows;
    rows.reserve(after.stages.size());
    for (const Profile::Stage& stage : after.stages) {
        rows.push_back(pair_of_stage(compared, stage.name));
    }
    // A stage that is gone keeps its place behind the one that it followed.
    auto place = rows.begin();
    for (const Profile::Stage& stage : before.stages) {
        const auto found = std::ranges::find(rows, stage.name, &ProfilePair::name);
        place = (found != rows.end() ? found : rows.insert(place, pair_of_stage(compared, stage.name))) + 1;
    }
    using Kind = ProfilePair::Kind;
    if (before.copy_ms > 0 || after.copy_ms > 0) {
        rows.push_back({Kind::Other, "copies", {}, before.copy_ms, after.copy_ms});
    }
    if (compared.idle.before_ms > 0 || compared.idle.after_ms > 0) {
        rows.push_back({Kind::Idle, "idle", {}, compared.idle.before_ms, compared.idle.after_ms, compared.idle});
    }
    if (before.unattributed_ms > 0 || after.unattributed_ms > 0) {
        rows.push_back({Kind::Other, "other", {}, before.unattributed_ms, after.unattributed_ms});
    }
    rows.push_back({Kind::Total, "Total", {}, compared.total.before_ms, compared.total.after_ms, compared.total});
    return rows;
}

} // namespace lw
