#include "app/window/playback/lineup.h"

#include <fmt/format.h>

#include <algorithm>

namespace lw {
namespace {

/// A picture that holds a tile with a longer side has cells too small to follow.
constexpr int64_t largest_legible_tile = 32;

std::shared_ptr<Playback> play_rival(Request request, PlaybackOptions options, const Shape& size,
                                     const RivalOf& rival_of, const std::stop_token& stop) {
    rival_of(request, options);
    options.size = size;
    options.with_listing = false;
    return std::make_shared<Playback>(make_playback(request, options, stop));
}

Lineup line_up(const Request& request, PlaybackOptions options, const RivalOf& rival_of, const std::stop_token& stop) {
    auto own = std::make_shared<Playback>(make_playback(request, options, stop));
    if (!rival_of || !own->replay) {
        return {own, nullptr, options.scales_factors};
    }
    std::shared_ptr<Playback> rival = play_rival(request, options, own->size, rival_of, stop);
    if (rival->replay && rival->size != own->size) {
        options.size = rival->size;
        if (Playback again = make_playback(request, options, stop); again.replay && again.size == rival->size) {
            again.notice = fmt::format("The other schedule cannot run at {}, so both are played at {}.",
                                       to_string(own->size), to_string(rival->size));
            *own = std::move(again);
        } else {
            rival->replay.reset();
            rival->problem =
                fmt::format("It needs the size {}, at which this one cannot be played.", to_string(rival->size));
        }
    }
    return {own, rival, options.scales_factors};
}

bool needs_scaling(const std::shared_ptr<const Playback>& playback) {
    return playback && !playback->replay && playback->offers_scaling;
}

int64_t largest_scaled_factor(const std::shared_ptr<const Playback>& playback) {
    const bool has_any = playback && !playback->scaled.empty();
    return has_any ? std::ranges::max(playback->scaled, {}, &Playback::ScaledFactor::written).written : 0;
}

bool offers_scaling(const Lineup& lineup) {
    return lineup.own->offers_scaling || (lineup.rival && lineup.rival->offers_scaling);
}

} // namespace

Lineup make_lineup(const Request& request, const PlaybackOptions& options, bool may_scale, const RivalOf& rival_of,
                   const std::stop_token& stop) {
    if (!may_scale || options.scales_factors) {
        return line_up(request, options, rival_of, stop);
    }
    // This comes first since it is quick, and mostly there is nothing to scale.
    PlaybackOptions scaling = options;
    scaling.scales_factors = true;
    Lineup scaled = line_up(request, scaling, rival_of, stop);
    if (!offers_scaling(scaled)) {
        scaled.scales_factors = false;
        return scaled;
    }
    const int64_t largest = std::max(largest_scaled_factor(scaled.own), largest_scaled_factor(scaled.rival));
    if (scaled.own->replay && options.size.empty() && largest > largest_legible_tile) {
        return scaled;
    }
    Lineup written = line_up(request, options, rival_of, stop);
    return scaled.own->replay && (needs_scaling(written.own) || needs_scaling(written.rival)) ? scaled : written;
}

} // namespace lw
