#include "tests/unit/trace/played.h"

#include "engine/lower/lower.h"
#include "tests/unit/trace/audit.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

namespace lw {

Request sketch_request(const std::string& text, const std::string& target) {
    const std::string start = R"(Var x("x"), y("y"), c("c"), xo("xo"), yo("yo"), xi("xi"), yi("yi");
Func f("f"), g("g"), h("h");
ImageParam in(Int(32), 2, "in");
)";
    return {.path = "sketch.cpp", .text = start + text, .target = target};
}

Shape shape_with(const std::vector<int64_t>& extents) {
    Shape shape(extents.size());
    std::ranges::transform(extents, shape.begin(), [](int64_t extent) { return Axis{0, extent}; });
    return shape;
}

Played::Played(const std::string& text, const std::vector<int64_t>& extents, int threads, const std::string& target)
    : playback(make_playback(sketch_request(text, target), {.size = shape_with(extents), .threads = threads})) {
    if (!playback.replay) {
        throw std::runtime_error(playback.problem);
    }
    EXPECT_EQ(fault_in_structure(playback), "");
    if (text.find("allow_race_conditions") == std::string::npos) {
        EXPECT_EQ(fault_in_meaning(playback), "");
    }
}

const Trace::Grid& Played::grid(const std::string& name) const {
    return trace().grids.at(std::ranges::find(trace().grids, name, &Trace::Grid::name) - trace().grids.begin());
}

Coordinates Played::point_of(CellId cell) const {
    return trace()[trace().grid_of(cell)].point_of(cell);
}

std::vector<Trace::Event> Played::events(const std::string& name) const {
    std::vector<Trace::Event> found;
    std::ranges::copy_if(trace().events, std::back_inserter(found),
                         [&](const Trace::Event& event) { return trace()[trace().grid_of(event.cell)].name == name; });
    return found;
}

Visits Played::visits(const std::string& name) const {
    Visits found;
    std::ranges::transform(events(name), std::back_inserter(found),
                           [&](const Trace::Event& event) { return point_of(event.cell); });
    return found;
}

Visits Played::visits(const std::string& name, Trace::Tail tail) const {
    Visits found;
    for (const Trace::Event& event : events(name)) {
        if (event.tail == tail) {
            found.push_back(point_of(event.cell));
        }
    }
    return found;
}

std::vector<Trace::Room> Played::rooms(const std::string& name) const {
    std::vector<Trace::Room> found;
    std::ranges::copy_if(trace().rooms, std::back_inserter(found),
                         [&](const Trace::Room& room) { return trace()[room.grid].name == name; });
    return found;
}

int Played::repeats(const std::string& name) const {
    return static_cast<int>(
        std::ranges::count_if(events(name), [](const Trace::Event& each) { return each.repeats > 0; }));
}

std::string Played::turns_of(const Trace::Event& event) const {
    const LoweredResult& version = *playback.lowered;
    std::vector<std::string> words;
    for (TurnId id = event.turn; id; id = trace()[id].parent) {
        const VarId var = version.lowered->tree[trace()[id].loop].name;
        words.insert(words.begin(), fmt::format("{}={}", (*version.pipeline->ir)[var].name, trace()[id].value));
    }
    return fmt::format("{}", fmt::join(words, " "));
}

std::vector<Trace::Moment> Played::moments(Trace::Moment::Kind kind) const {
    std::vector<Trace::Moment> found;
    std::ranges::copy_if(trace().moments, std::back_inserter(found),
                         [&](const Trace::Moment& moment) { return moment.kind == kind; });
    return found;
}

std::map<Coordinates, int64_t> Played::results(const std::string& name) const {
    std::map<Coordinates, int64_t> values;
    for (const Trace::Event& event : events(name)) {
        if (event.tail != Trace::Tail::Guarded) {
            values[point_of(event.cell)] = event.value;
        }
    }
    return values;
}

} // namespace lw
