#include "views/compare/comparison_rows.h"

#include <algorithm>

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
            .change = found->before && found->after ? std::optional(found->change) : std::nullopt};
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
    }
    if (compared.idle.verdict != TimeChange::Verdict::WithinNoise) {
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
