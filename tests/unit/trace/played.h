#pragma once

#include "engine/live/playback/playback.h"

#include <map>

namespace lw {

using Coordinates = std::vector<int32_t>;
using Visits = std::vector<Coordinates>;

/// A sketch, played and then held against its algorithm. The test fails unless both go well.
class Played {
public:
    /// Before the text stand the Vars x, y, c, xo, yo, xi and yi, the Funcs f, g and h, and `in`, a picture of int32.
    Played(const std::string& text, const std::vector<int64_t>& extents, int threads = 4,
           const std::string& target = "host");

    const Trace& trace() const { return playback.replay->trace(); }
    const Trace::Grid& grid(const std::string& name) const;
    Coordinates point_of(CellId cell) const;
    /// Those of a grid, guarded ones too, in the order of time.
    std::vector<Trace::Event> events(const std::string& name) const;
    Visits visits(const std::string& name) const;
    Visits visits(const std::string& name, Trace::Tail tail) const;
    std::vector<Trace::Room> rooms(const std::string& name) const;
    /// The sum of all its stores that repeat another.
    int repeats(const std::string& name) const;
    /// `y=1 x=3`
    std::string turns_of(const Trace::Event& event) const;
    std::vector<Trace::Moment> moments(Trace::Moment::Kind kind) const;
    /// What the last store left in each point.
    std::map<Coordinates, int64_t> results(const std::string& name) const;

    Playback playback;
};

Request sketch_request(const std::string& text, const std::string& target = "host");
Shape shape_with(const std::vector<int64_t>& extents);

} // namespace lw
