#pragma once

#include "engine/front/front.h"
#include "engine/lower/lower.h"
#include "engine/runtime/buffer.h"

namespace lw {

/// A sketch, read and lowered with every pass verified.
class Sketch {
public:
    /// The text may use the Vars x, y, c, xo, xi, yo, yi and t, and `in`, an input of int32 with two dimensions.
    explicit Sketch(const std::string& text, std::string_view target = "host");

    bool ok() const { return lowered_.has_value(); }
    const Pipeline& pipeline() const { return *front_.pipeline; }
    const Lowered& lowered() const { return lowered_.value(); }
    const Ir& ir() const { return *pipeline().ir; }
    /// One to a line, as `line: severity: text`, with lines counted in the text that was given.
    std::string messages() const;
    /// The text, with the declarations before it, after every fix that the messages offer.
    std::string fixed() const;
    std::string code() const;
    /// The loop tree, as in `f{parallel yo{store g, g{for x}, for yi}}`.
    std::string outline() const;
    /// The first Storage or Production of a Func.
    const Place& place(PlaceKind kind, const std::string& func) const;

    struct Run {
        Arguments arguments;
        /// By the buffer's name, counting each lane of a vector.
        std::map<std::string, int64_t> points_stored;
        /// The first point at which the output differs from what the algorithm means, or empty.
        std::string difference;
    };

    /// The part of `in` that an output of this size needs, as min, max, min, max.
    std::vector<int64_t> required_input(int width, int height) const;
    /// Interprets the lowered code on an input that is just as large as it asks for. Throws RunError.
    Run run(int width, int height, int origin = 0) const;
    /// Runs the machine code on the same input, and says whether its output is the same, bit for bit.
    bool compiled_code_agrees(const Run& run) const;
    /// Noise in an input that is just as large as the code asks for, and the scalars' initial values.
    Arguments arguments_for(int width, int height, int origin) const;

private:
    FrontResult front_;
    std::optional<Lowered> lowered_;
};

} // namespace lw
