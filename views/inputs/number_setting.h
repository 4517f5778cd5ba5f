#pragma once

#include "engine/ir/scalar.h"

#include <optional>
#include <string_view>

namespace lw::inputs {

/// A scalar input or a numeric GeneratorParam.
struct NumberSetting {
    Scalar value;
    Scalar unbound;
    std::optional<Scalar> min;
    std::optional<Scalar> max;

    /// Reads what the user typed. Throws DataError unless it is a number of this type, within the limits.
    Scalar read(std::string_view text) const;
};

/// The positions of a slider: from 0 at `low` to `last` at `high`, with round numbers in between.
class SliderScale {
public:
    /// Between the limits; where there is none, to a few times the unbound value. It always reaches the value.
    explicit SliderScale(const NumberSetting& setting);

    int last() const { return last_; }
    Scalar value_at(int position) const;
    int position_of(Scalar value) const;

private:
    Type type_;
    double low_;
    double high_;
    double step_;
    /// Position 0 stands in for this multiple of the step.
    double first_multiple_;
    int last_;
};

} // namespace lw::inputs
