#pragma once

#include "engine/live/playback/playback.h"

#include <stdexcept>

namespace lw::played {

/// Three across and then three down, from bytes to 16 bits. A schedule may follow.
constexpr const char* blur = R"(
ImageParam photo(UInt(8), 2);
Var x, y, xo, yo, xi, yi;
Func wide, blur_x, blur_y;
wide(x, y) = cast<uint16_t>(photo(x, y));
blur_x(x, y) = (wide(x, y) + wide(x + 1, y) + wide(x + 2, y)) / 3;
blur_y(x, y) = (blur_x(x, y) + blur_x(x, y + 1) + blur_x(x, y + 2)) / 3;
)";

// Schedules of the blur.
constexpr const char* at_root = "blur_x.compute_root();";
constexpr const char* by_rows = "blur_x.compute_at(blur_y, y);";
constexpr const char* sliding = "blur_x.store_root().compute_at(blur_y, y);";
constexpr const char* in_parallel = "blur_y.parallel(y); blur_x.compute_at(blur_y, y);";
constexpr const char* on_gpu =
    "blur_y.gpu_tile(x, y, xo, yo, xi, yi, 4, 4); blur_x.compute_at(blur_y, xo).gpu_threads(x, y);";

/// Throws if it cannot be played. A text that speaks of a GPU is played for one.
inline std::shared_ptr<const Playback> sketch(const std::string& text, const std::vector<int64_t>& extents) {
    PlaybackOptions options{.with_listing = false};
    options.size.reserve(extents.size());
    for (const int64_t extent : extents) {
        options.size.push_back({0, extent});
    }
    const bool is_for_gpu = text.find("gpu_") != std::string::npos;
    Playback playback =
        make_playback({.path = "played.cpp", .text = text, .target = is_for_gpu ? "host-vulkan" : "host"}, options);
    if (!playback.replay) {
        throw std::runtime_error(playback.problem);
    }
    return std::make_shared<const Playback>(std::move(playback));
}

inline std::shared_ptr<const Playback> blurred(const std::string& schedule, int64_t width = 8, int64_t height = 8) {
    return sketch(blur + schedule, {width, height});
}

inline GridId grid(const Trace& trace, std::string_view name) {
    for (GridId id{0}; id.index < std::ssize(trace.grids); id.index++) {
        if (trace[id].name == name) {
            return id;
        }
    }
    throw std::invalid_argument("no grid " + std::string(name));
}

inline CellId cell(const Trace& trace, std::string_view name, const std::vector<int32_t>& point) {
    return trace[grid(trace, name)].cell_at(point);
}

} // namespace lw::played
