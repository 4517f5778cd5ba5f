#include "engine/live/compare/compare.h"

#include "engine/live/compare/duel.h"
#include "engine/live/compare/racetrack.h"

namespace lw {
namespace {

ComparedResult fight_out(Racetrack& track, Duel duel, const std::function<void(const ComparedResult&)>& progress) {
    try {
        while (true) {
            std::optional<ComparedResult> result = duel.take(track.take_turn(duel.next(), Duel::turn_length));
            if (result && result->settled) {
                return std::move(*result);
            }
            if (result && progress) {
                progress(*result);
            }
        }
    } catch (const VersionFailed& failed) {
        return duel.end_with(failed);
    }
}

} // namespace

ComparedResult compare_versions(const SessionOptions& options, const Request& before, const Request& after,
                                const std::stop_token& stop,
                                const std::function<void(const ComparedResult&)>& progress) {
    Racetrack track(options, stop);
    std::optional<Entrant> current;
    try {
        current = track.enter(after);
        return fight_out(track, Duel(track.enter_against(before, *current), *current), progress);
    } catch (const VersionFailed& failed) {
        return failed_comparison(failed, current.has_value());
    }
}

} // namespace lw
