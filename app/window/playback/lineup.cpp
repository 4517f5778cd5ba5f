#include "app/window/playback/lineup.h"

#include <fmt/format.h>

namespace lw {
namespace {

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
            rival->problem = fmt::format("It needs the size {}, at which this one cannot be played.", to_string(rival->size));
        }
    }
    return {own, rival, options.scales_factors};
}

bool needs_scaling(const std::shared_ptr<const Playback>& playback) {
    return playback && !playback->replay && playback->offers_scaling;
}

} // namespace

Lineup make_lineup(const Request& request, PlaybackOptions options, bool may_scale, const RivalOf& rival_of,
                   const std::stop_token& stop) {
    Lineup lineup = line_up(request, options, rival_of, stop);
    if (may_scale && !options.scales_factors && (needs_scaling(lineup.own) || needs_scaling(lineup.rival))) {
        options.scales_factors = true;
        if (Lineup scaled = line_up(request, options, rival_of, stop); scaled.own->replay) {
            return scaled;
        }
    }
    return lineup;
}

} // namespace lw
