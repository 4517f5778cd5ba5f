#pragma once

// For the command, which knows nothing of Qt.

#include "app/slides/film_options.h"
#include "engine/export/slides/slides.h"

namespace lw {

struct GifOrder {
    /// Each has a replay and, for a race, a title.
    std::vector<std::pair<std::string, std::shared_ptr<const Playback>>> runners;
    SlideTheme theme = SlideTheme::Light;
    /// As `--overlay` spells it.
    std::string overlay;
    FilmOptions film;
};

/// The bytes of the file. It starts Qt, on its offscreen platform, so the process must not have done so.
std::string draw_gif_offscreen(const GifOrder& order);

} // namespace lw
