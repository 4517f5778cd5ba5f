#pragma once

#include "engine/live/steps/walkthrough.h"

#include <map>

namespace lw {

/// The steps of a sketch. Before its text stand the Vars x, y, c, t, u, xo, yo, xi and yi, the RVars ro and ri, the
/// Funcs f, g and h, and `in`, a picture of int32.
class Walked : public Walkthrough {
public:
    Walked(const std::string& text, const std::vector<int64_t>& extents, const std::string& target = "host",
           bool scales_factors = false);

    int last() const { return static_cast<int>(steps().size()) - 1; }
    /// Such as `g.tile`, from step 1.
    std::vector<std::string> calls() const;
    StepStory story(int step) const { return scene(step).story; }
    std::vector<std::string> formulas(int step) const;
    /// As `show --view loops` prints it.
    std::string nest(int step) const;
};

constexpr const char* two_blurs = "f(x, y) = in(x, y) + in(x + 1, y);\n"
                                  "g(x, y) = f(x, y) + f(x, y + 1) + f(x, y + 2);\n";

using Values = std::map<std::string, int64_t>;

/// Of printed arithmetic, where `x.outer` is the loop that has kept the name `x`. Throws if a name has no value.
int64_t value_of(const std::string& arithmetic, const Values& values);
/// The loops round an event, by name. A vector loop has the value of the event's lane.
Values loop_values(const Playback& playback, EventId event);

} // namespace lw
