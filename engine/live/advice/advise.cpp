#include "engine/live/advice/advise.h"

#include "engine/live/advice/overgrowth.h"
#include "engine/live/advice/trials.h"

#include <algorithm>
#include <map>

namespace lw {
namespace {

using advising::Finding;

/// Less is not worth a person's attention, unless many stages have the same fault.
constexpr double least_share = 0.05;
constexpr double least_share_of_kind = 0.15;
/// Some tens of microseconds.
constexpr double least_cycles = 50'000;
/// So much is worth knowing of even if no fix is found.
constexpr double share_without_fix = 0.3;
constexpr int most_of_a_kind = 4;
constexpr int most_small_failures = 2;

bool is_worth_trying(const Finding& finding, const advising::Findings& all) {
    double share_of_kind = 0;
    for (const Finding& other : all) {
        share_of_kind += other.advice.kind == finding.advice.kind ? other.advice.share : 0;
    }
    const bool is_large = finding.advice.share >= least_share ||
                          (share_of_kind >= least_share_of_kind && finding.advice.share >= least_share / 5);
    return finding.standing == Finding::Standing::Certain || (is_large && finding.cycles >= least_cycles);
}

/// Most findings that no remedy helps are the price of something else. These are facts that people look for.
bool stands_without_fix(const Finding& finding) {
    const AdviceKind kind = finding.advice.kind;
    const bool is_surprise = kind == AdviceKind::Gather || kind == AdviceKind::Spills ||
                             kind == AdviceKind::Uncoalesced || kind == AdviceKind::Bouncing;
    // Its fix may need edits in two files, which no single move makes.
    const bool is_out_of_reach = finding.advice.span && finding.advice.span.file != FileId{0};
    return finding.standing == Finding::Standing::Certain ||
           ((is_surprise || is_out_of_reach) && finding.advice.share >= share_without_fix);
}

bool is_superseded(const Advice& advice, const std::vector<Advice>& given) {
    return std::ranges::any_of(given, [&](const Advice& other) {
        return other.stage == advice.stage && other.func == advice.func &&
               advising::supersedes(other.kind, advice.kind);
    });
}

std::vector<Advice> advice_on(const advising::Version& version, const AdviceOptions& options) {
    advising::Trials trials(version, options);
    const advising::Findings& findings = trials.findings();
    std::vector<Advice> given;
    std::map<AdviceKind, int> failures;
    for (const Finding& finding : findings) {
        const bool is_idle = finding.advice.kind == AdviceKind::NoEffect;
        const bool has_room =
            !trials.is_spent() && std::ranges::count(given, finding.advice.kind, &Advice::kind) < most_of_a_kind;
        if (!is_worth_trying(finding, findings) || is_superseded(finding.advice, given) || (!has_room && !is_idle)) {
            continue;
        }
        // If the largest of many small faults are the price of something else, so are the rest.
        if (finding.advice.share < least_share && failures[finding.advice.kind] >= most_small_failures &&
            finding.standing != Finding::Standing::Certain) {
            continue;
        }
        Advice advice = finding.advice;
        advice.fix = trials.best_fix(finding);
        failures[advice.kind] += advice.fix ? 0 : 1;
        if (advice.fix || stands_without_fix(finding)) {
            given.push_back(std::move(advice));
        }
    }
    const std::vector<Advice> all = given;
    std::erase_if(given, [&](const Advice& advice) { return is_superseded(advice, all); });
    return given;
}

/// Overgrown code takes long to weigh, and its other faults do not matter until that one is mended.
std::vector<Advice> advice_on(const LoweredResult& lowered, const MeasuredResult* measured,
                              const AdviceOptions& options) {
    if (std::optional<Advice> advice = advice_on_overgrowth(lowered, options)) {
        return {std::move(*advice)};
    }
    return advice_on(advising::Version(lowered, measured, options), options);
}

} // namespace

std::vector<Advice> advise(const LoweredResult& lowered, const AdviceOptions& options) {
    return advice_on(lowered, nullptr, options);
}

std::vector<Advice> advise(const MeasuredResult& measured, const AdviceOptions& options) {
    return advice_on(*measured.lowered, &measured, options);
}

} // namespace lw
