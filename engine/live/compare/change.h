#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace lw {

/// How a time differs between two versions that ran in turns. docs/history.md gives the method.
struct TimeChange {
    enum class Verdict : uint8_t { Faster, WithinNoise, Slower };

    double before_ms = 0;
    double after_ms = 0;
    /// After over before, so above 1 is slower. It is 0 or infinite where one side takes no time.
    double ratio = 1;
    /// The ratios that the runs do not rule out. With too few rounds, 0 and infinity.
    double low = 1;
    double high = 1;
    Verdict verdict = Verdict::WithinNoise;

    double lost_ms() const { return after_ms - before_ms; }
    /// At least 1: the 1.8 of "1.80× faster" and of "1.80× slower".
    double factor() const { return ratio < 1 ? 1 / ratio : ratio; }
};

/// What one version spends in a stage.
struct PartTimes {
    double ms = 0;
    /// Its share in each round, times the total of all rounds.
    std::vector<double> rounds_ms;
};

/// Of whole runs. Each side has one time for each round.
TimeChange judge_totals(std::span<const double> before_ms, std::span<const double> after_ms);
/// Of one of `parts` parts of a run. The more parts are judged, the more is asked of each.
TimeChange judge_part(const PartTimes& before, const PartTimes& after, const TimeChange& total, int parts);
/// Whether further rounds would add little.
bool is_conclusive(const TimeChange& change);

/// "faster", "within noise" or "slower".
std::string_view verdict_word(TimeChange::Verdict verdict);
/// "1.80× faster", "within noise".
std::string to_string(const TimeChange& change);

} // namespace lw
