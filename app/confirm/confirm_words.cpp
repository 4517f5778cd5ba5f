#include "app/confirm/confirm_words.h"

#include "engine/analysis/figures.h"

namespace lw {
namespace {

/// The two versions are timed one after the other, which cannot tell less than this from noise.
constexpr double least_telling_change = 0.05;

std::string change_words(double before_ms, double after_ms, double spreads) {
    const double ratio = std::max(before_ms, after_ms) / std::min(before_ms, after_ms);
    if (!(ratio > 1 + std::max(spreads, least_telling_change))) {
        return "within noise";
    }
    return fmt::format("{} {}", ratio_text(ratio), after_ms < before_ms ? "faster" : "slower");
}

void add_faults(const ConfirmedVersion& version, std::string_view lead, std::vector<std::string>& sentences) {
    if (!version.failure.empty()) {
        std::string failure = version.failure;
        failure[0] = static_cast<char>(lead.empty() ? std::toupper(failure[0]) : std::tolower(failure[0]));
        sentences.push_back(fmt::format("{}{}.", lead, failure));
    }
    for (const Agreement& output : version.outputs) {
        if (output.finding == Agreement::Finding::Differs) {
            sentences.push_back(
                fmt::format("{}{}. The largest difference is {:g}.", lead, output.first, output.largest_difference));
        }
    }
}

} // namespace

std::string finding_words(const ConfirmedVersion& version) {
    if (!version.failure.empty()) {
        return "not confirmed";
    }
    const Agreement& worst = version.worst();
    if (worst.finding == Agreement::Finding::Differs) {
        return fmt::format("differs at {} of {}", worst.differing, count_text(worst.points, "point"));
    }
    return worst.finding == Agreement::Finding::Same ? "same result" : "same but for rounding";
}

std::string conditions_words(const Confirmation& confirmation) {
    return fmt::format("{}, {}, {}", to_string(confirmation.current.lowered->parameters.outputs.front().shape),
                       count_text(confirmation.threads, "thread"), confirmation.target);
}

std::vector<std::string> conclusions(const Confirmation& confirmation) {
    const ConfirmedVersion& current = confirmation.current;
    const std::optional<ConfirmedVersion>& baseline = confirmation.baseline;
    std::vector<std::string> sentences;
    if (confirmation.is_confirmed()) {
        sentences.emplace_back("Halide's results agree with Loopwright's.");
    }
    if (baseline) {
        add_faults(*baseline, "Baseline: ", sentences);
    }
    add_faults(current, baseline ? "Current: " : "", sentences);
    if (baseline && baseline->failure.empty() && current.failure.empty()) {
        sentences.push_back(fmt::format(
            "Against the baseline: {} with Halide, {} with Loopwright.",
            change_words(baseline->halide_ms, current.halide_ms, baseline->halide_spread + current.halide_spread),
            change_words(baseline->our_ms, current.our_ms, baseline->our_spread + current.our_spread)));
    }
    return sentences;
}

} // namespace lw
