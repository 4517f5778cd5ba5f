#include "tests/property/tally.h"

#include "tests/property/making/case.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace lw::property {

std::string reason_in(const std::string& message) {
    static const std::regex particulars(R"('[^']*'|-?\b[a-z]?\d+\b)");
    constexpr size_t longest = 150;
    return std::regex_replace(message.substr(0, std::min(message.find('\n'), message.find(", with in="))), particulars,
                              "_")
        .substr(0, longest);
}

void Tally::add(uint32_t seed, const std::string& source, const Outcome& outcome) {
    const bool is_explained = outcome.verdict != Verdict::Accepted && outcome.verdict != Verdict::WrongResult;
    const std::string text = to_string(Outcome{outcome.verdict, outcome.phase, is_explained ? outcome.detail : ""});
    Reason& reason = reasons_[outcome.verdict][reason_in(text)];
    reason.count++;
    reason.first_seed = std::min(reason.first_seed, seed);
    if (outcome.verdict == Verdict::Accepted) {
        in_machine_code_ += outcome.phase == Phase::MachineCode ? 1 : 0;
        for (const Feature& feature : features()) {
            features_[feature.name] += source.find(feature.mark) != std::string::npos ? 1 : 0;
        }
    }
}

int Tally::count(Verdict verdict) const {
    int total = 0;
    if (const auto found = reasons_.find(verdict); found != reasons_.end()) {
        for (const auto& [text, reason] : found->second) {
            total += reason.count;
        }
    }
    return total;
}

int Tally::accepted_with(const std::string& feature) const {
    const auto found = features_.find(feature);
    return found == features_.end() ? 0 : found->second;
}

std::string Tally::report() const {
    std::string text = "Accepted schedules with each directive or feature\n";
    for (size_t i = 0; i < features().size(); i++) {
        const std::string& name = features()[i].name;
        text += fmt::format("{:7} {:22}{}", accepted_with(name), name, i % 4 == 3 ? "\n" : "");
    }
    text += "\n\nThe others, by reason, each with its first seed\n";
    int failed = 0;
    for (const auto& [verdict, reasons] : reasons_) {
        failed += Outcome{verdict}.failed() ? count(verdict) : 0;
        std::vector<std::pair<std::string, Reason>> sorted(reasons.begin(), reasons.end());
        std::ranges::sort(sorted, std::greater(), [](const auto& entry) { return entry.second.count; });
        for (const auto& [words, reason] : sorted) {
            text += verdict == Verdict::Accepted
                        ? ""
                        : fmt::format("{:7} {} [{}]\n", reason.count, words, reason.first_seed);
        }
    }
    return text + fmt::format("\n{} accepted ({} run as machine code too), {} refused, {} stopped by a check, "
                              "{} too long, {} failed\n",
                              count(Verdict::Accepted), in_machine_code_, count(Verdict::Refused),
                              count(Verdict::Stopped), count(Verdict::TooLong), failed);
}

} // namespace lw::property
