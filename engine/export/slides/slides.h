#pragma once

#include "engine/live/playback/playback.h"

namespace lw {

enum class SlideTheme : uint8_t { Light, Dark };

/// A drawing in plain SVG, which needs no other file.
struct SvgDrawing {
    /// "nest", "stages" or "order".
    std::string_view subject;
    std::string svg;
};

/// The nest and the stage graph of `version`, and the visiting order of `playback`, which has a replay. Both are of one
/// text, perhaps at different sizes. It is no job for the window's thread. Throws Cancelled.
std::vector<SvgDrawing> draw_slides(const LoweredResult& version, const Playback& playback, SlideTheme theme,
                                    const std::stop_token& stop = {});

/// `STEM.nest.svg` and so on.
std::string slide_path(const std::string& stem, std::string_view subject);
/// Gives their paths. Throws DataError.
std::vector<std::string> write_slides(const std::vector<SvgDrawing>& slides, const std::string& stem);

/// "4 for 256 along x of blur_y, 2 for 32 along y of blur_y". Empty if no factor was scaled.
std::string scaled_factors_text(const Playback& playback);

} // namespace lw
