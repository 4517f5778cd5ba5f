#include "engine/live/compare/change.h"

#include "engine/analysis/figures.h"

#include <boost/math/distributions/students_t.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace lw {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();
/// The chance that an interval misses the truth.
constexpr double risk = 0.01;
/// The part of the rounds that is set aside at each end, since another program can take any amount from one turn.
constexpr double trimmed_part = 0.2;
/// However many rounds agree, less than this may be the doing of where the code lies.
constexpr double least_total_change = 0.01;
/// Samples at the border between two stages may fall to either.
constexpr double least_part_change = 0.02;
constexpr double least_change_of_whole = 0.002;
/// An interval is narrow enough at this half-width, or at this part of the change that it shows.
constexpr double fine_margin = 0.02;
constexpr double fine_part_of_change = 0.3;
/// The clock's step, for a run that seems to take no time.
constexpr double shortest_ms = 1e-6;

struct MeanWithMargin {
    double centre = 0;
    double margin = unbounded;
};

/// The trimmed mean with its interval, after Tukey and McLaughlin.
MeanWithMargin estimate_mean(std::vector<double> values, double chance_of_miss) {
    std::ranges::sort(values);
    const auto count = static_cast<double>(values.size());
    const auto cut = static_cast<size_t>(trimmed_part * count);
    const std::span kept = std::span(values).subspan(cut, values.size() - 2 * cut);
    const auto kept_count = static_cast<double>(kept.size());
    if (kept.size() < 2) {
        return {kept.empty() ? 0 : kept.front()};
    }
    const double centre = std::reduce(kept.begin(), kept.end()) / kept_count;
    std::fill_n(values.begin(), cut, kept.front());
    std::fill_n(values.rbegin(), cut, kept.back());
    const double clamped_mean = std::reduce(values.begin(), values.end()) / count;
    double squares = 0;
    for (const double value : values) {
        squares += (value - clamped_mean) * (value - clamped_mean);
    }
    const double error = std::sqrt(squares / (kept_count * (kept_count - 1)));
    return {centre, error * quantile(boost::math::students_t(kept_count - 1), 1 - chance_of_miss / 2)};
}

template <typename Combine>
std::vector<double> by_round(std::span<const double> before, std::span<const double> after, const Combine& combine) {
    std::vector<double> values(std::min(before.size(), after.size()));
    std::transform(before.begin(), before.begin() + std::ssize(values), after.begin(), values.begin(), combine);
    return values;
}

double log_of_time(double ms) {
    return std::log(std::max(ms, shortest_ms));
}

TimeChange::Verdict verdict_on(const MeanWithMargin& change, double least) {
    if (std::abs(change.centre) - change.margin <= least) {
        return TimeChange::Verdict::WithinNoise;
    }
    return change.centre > 0 ? TimeChange::Verdict::Slower : TimeChange::Verdict::Faster;
}

} // namespace

TimeChange judge_totals(std::span<const double> before_ms, std::span<const double> after_ms) {
    // A busy or a hot machine multiplies both times of a round, so it drops out of the difference of their logarithms.
    const auto log_ratio = [](double before, double after) { return log_of_time(after) - log_of_time(before); };
    const auto log_mean = [](double before, double after) { return (log_of_time(after) + log_of_time(before)) / 2; };
    const MeanWithMargin change = estimate_mean(by_round(before_ms, after_ms, log_ratio), risk);
    const double level = estimate_mean(by_round(before_ms, after_ms, log_mean), risk).centre;
    return {.before_ms = std::exp(level - change.centre / 2),
            .after_ms = std::exp(level + change.centre / 2),
            .ratio = std::exp(change.centre),
            .low = std::exp(change.centre - change.margin),
            .high = std::exp(change.centre + change.margin),
            .verdict = verdict_on(change, std::log1p(least_total_change))};
}

TimeChange judge_part(const PartTimes& before, const PartTimes& after, const TimeChange& total, int parts) {
    TimeChange change{.before_ms = before.ms, .after_ms = after.ms};
    const double smaller = std::min(before.ms, after.ms);
    // A part often gets no sample in a round, so it is judged by differences.
    const auto difference = [](double earlier, double later) { return later - earlier; };
    const double of_shares =
        estimate_mean(by_round(before.rounds_ms, after.rounds_ms, difference), risk / parts).margin;
    const double of_total = smaller > 0 ? smaller * std::log(total.high / total.ratio) : 0;
    const MeanWithMargin lost{change.lost_ms(), std::hypot(of_shares, of_total)};
    const double least =
        std::max(least_part_change * smaller, least_change_of_whole * std::min(total.before_ms, total.after_ms));
    change.verdict = verdict_on(lost, least);
    if (before.ms > 0) {
        change.ratio = after.ms / before.ms;
        change.low = std::max(after.ms - lost.margin, 0.0) / before.ms;
        change.high = (after.ms + lost.margin) / before.ms;
    } else if (after.ms > 0) {
        change.ratio = change.high = unbounded;
        change.low = 0;
    }
    return change;
}

bool is_conclusive(const TimeChange& change) {
    const double margin = std::log(change.high / change.ratio);
    const double size = std::abs(std::log(change.ratio));
    return margin <= std::max(fine_margin, fine_part_of_change * size);
}

std::string_view verdict_word(TimeChange::Verdict verdict) {
    return verdict == TimeChange::Verdict::Faster   ? "faster"
           : verdict == TimeChange::Verdict::Slower ? "slower"
                                                    : "within noise";
}

std::string to_string(const TimeChange& change) {
    if (change.verdict == TimeChange::Verdict::WithinNoise || !std::isfinite(change.factor())) {
        return std::string(verdict_word(change.verdict));
    }
    return fmt::format("{} {}", ratio_text(change.factor()), verdict_word(change.verdict));
}

} // namespace lw
