#include "views/steps/stop_layout.h"

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

constexpr double widest_stop_pitch = 150;
constexpr double stop_margin = 40;

/// Centred on `middle` as far as the ends allow, unless it would meet other words.
void add_if_clear(std::vector<StopLayout::Words>& placed, StopLayout::Words words, double middle, double width) {
    constexpr double clearance = 10;
    words.left = std::clamp(middle - words.width / 2, 0.0, std::max(width - words.width, 0.0));
    const auto meets = [&](const StopLayout::Words& other) {
        return words.left < other.left + other.width + clearance && other.left < words.left + words.width + clearance;
    };
    if (std::ranges::none_of(placed, meets)) {
        placed.push_back(std::move(words));
    }
}

} // namespace

int StopLayout::stop_nearest(double x) const {
    return int(std::ranges::min_element(stops, {}, [&](double stop) { return std::abs(stop - x); }) - stops.begin());
}

StopLayout lay_out_stops(const std::vector<ScheduleStep>& steps, int current, double width,
                         const std::function<double(const QString&)>& width_of) {
    StopLayout layout;
    const int count = static_cast<int>(steps.size());
    const double pitch = std::min((width - 2 * stop_margin) / std::max(count - 1, 1), widest_stop_pitch);
    std::vector<int> firsts;
    for (int step = 0; step < count; step++) {
        const double x = layout.stops.emplace_back(stop_margin + step * pitch);
        if (step > 0 && (step == 1 || steps[step].stage != steps[step - 1].stage)) {
            layout.bands.push_back({x - pitch, x, steps[step].func});
            firsts.push_back(step);
        } else if (step > 0) {
            layout.bands.back().right = x;
        }
    }
    const auto add_call = [&](int step) {
        const QString text = step == 0 ? "no schedule" : QString::fromStdString(steps[step].name);
        add_if_clear(layout.calls, {0, width_of(text), text, step}, layout.stops[step], width);
    };
    const auto add_stage = [&](size_t band, bool must_fit) {
        const QString text = QString::fromStdString(steps[firsts[band]].stage);
        const double first = layout.stops[firsts[band]];
        if (!must_fit || width_of(text) <= layout.bands[band].right - first + pitch) {
            add_if_clear(layout.stages, {0, width_of(text), text, firsts[band]}, (first + layout.bands[band].right) / 2,
                         width);
        }
    };
    if (current < count) {
        add_call(current);
    }
    if (current > 0 && current < count) {
        add_stage(std::ranges::upper_bound(firsts, current) - firsts.begin() - 1, false);
    }
    // Among many stops it would not be clear which one a name belongs to.
    for (int step = 0; step < count && pitch >= stop_margin; step++) {
        add_call(step);
    }
    for (size_t band = 0; band < firsts.size(); band++) {
        add_stage(band, true);
    }
    return layout;
}

} // namespace lw
