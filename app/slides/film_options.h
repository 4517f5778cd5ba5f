#pragma once

#include <optional>

namespace lw {

struct FilmOptions {
    /// In pixels. The height follows from what is drawn.
    int width = 1280;
    /// Without the time for which the end is held.
    std::optional<double> seconds;
};

} // namespace lw
