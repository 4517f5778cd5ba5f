#include "engine/analysis/advice/finding.h"

#include "engine/analysis/advice/rules/rules.h"
#include "engine/analysis/advice/words.h"
#include "engine/analysis/profile.h"

#include <algorithm>

namespace lw::advising {
namespace {

/// A directive in a host loop or a helper has the same fault in each of its stages.
Findings merged(Findings findings) {
    Findings kept;
    std::vector<std::vector<std::string>> others;
    for (Finding& finding : findings) {
        const auto twin = std::ranges::find_if(kept, [&](const Finding& known) {
            return known.advice.kind == finding.advice.kind && known.advice.span == finding.advice.span;
        });
        if (twin == kept.end()) {
            kept.push_back(std::move(finding));
            others.emplace_back();
        } else if (twin->advice.subject != finding.advice.subject) {
            twin->advice.share += finding.advice.share;
            twin->cycles += finding.cycles;
            others[twin - kept.begin()].push_back(finding.advice.subject);
        }
    }
    for (size_t index = 0; index < kept.size(); index++) {
        if (!others[index].empty()) {
            kept[index].advice.notes.push_back({{}, "the same goes for " + names_text(others[index])});
        }
    }
    return kept;
}

void sort_by_stake(Findings& findings) {
    std::ranges::stable_sort(findings, std::greater(), [](const Finding& finding) { return finding.advice.share; });
}

} // namespace

void Finding::lose(const RunningStage& stage, double fraction) {
    fraction = std::clamp(fraction, 0.0, 1.0);
    advice.share += stage.share * fraction;
    cycles += stage.wall * fraction;
}

void Finding::offer(Remedies more) {
    std::ranges::move(more, std::back_inserter(remedies));
}

Finding& add_finding(Findings& findings, const Situation& situation, AdviceKind kind, const RunningStage& stage,
                     Span span, std::string message) {
    return findings.emplace_back(Finding{.advice = {.kind = kind,
                                                    .span = span ? span : situation.span_of(stage),
                                                    .func = stage.func,
                                                    .stage = stage.id,
                                                    .place = stage.cycles.point,
                                                    .subject = stage.name,
                                                    .message = std::move(message)}});
}

Findings find_faults(const Situation& situation) {
    Findings findings;
    for (const Rule rule : rules()) {
        rule(situation, findings);
    }
    sort_by_stake(findings);
    findings = merged(std::move(findings));
    sort_by_stake(findings);
    for (Finding& finding : findings) {
        finding.advice.share = std::min(finding.advice.share, 1.0);
        if (const Profile* profile = situation.evidence.profile) {
            finding.advice.ms = finding.advice.share * profile->total_ms;
        }
    }
    return findings;
}

bool supersedes(AdviceKind first, AdviceKind second) {
    using enum AdviceKind;
    constexpr std::pair<AdviceKind, AdviceKind> pairs[] = {
        {NoSlide, Recomputation},
        {NoSlide, NoFold},
        {NoFold, RoundTrip},
        {Tail, NarrowVector},
        {Gather, LoopOrder},
        {Scalarised, Tail},
        {HostStage, Unvectorised},
        {HostStage, SerialStage},
        {HostStage, LoopOrder},
        {Bouncing, HostStage},
        {Bouncing, Unvectorised},
        {Bouncing, SerialStage},
        {UnscheduledUpdate, Unvectorised},
        {UnscheduledUpdate, SerialStage},
        {UnscheduledUpdate, HostStage},
        {UnscheduledUpdate, LoopOrder},
    };
    return std::ranges::count(pairs, std::pair(first, second)) > 0;
}

} // namespace lw::advising
