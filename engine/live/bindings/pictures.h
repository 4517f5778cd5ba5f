#pragma once

#include "engine/live/array.h"

namespace lw {

/// What an input asks of its data.
struct InputForm {
    Type type;
    int dimensions = 0;
    /// Its estimates say that it has three channels or more.
    bool expects_colour = false;
    /// The number of channels that a constraint fixes, or 0.
    int64_t channels = 0;

    bool operator==(const InputForm&) const = default;
};

struct ConvertedPicture {
    SharedArray array;
    /// What was done, such as "from colour to grey". Empty if the picture suited as it was.
    std::string conversion;
};

/// Makes an (x, y, c) picture of uint8 or uint16 suit an input of two or three dimensions.
ConvertedPicture convert_picture(const SharedArray& picture, const InputForm& form);

} // namespace lw
