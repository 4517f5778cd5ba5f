#include "engine/live/test_picture.h"

#include "engine/live/picture/axes.h"
#include "engine/live/picture/town.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace lw {
namespace {

using picture::Colour;

/// Stores levels from 0 to 1 as elements of the array's type.
void store_levels(Array& array, int64_t offset, int64_t stride, std::span<const float> levels) {
    visit_type(array.type(), [&]<typename T>(T) {
        T* next = reinterpret_cast<T*>(array.data()) + offset;
        // Wide integers are mostly summed, multiplied or used as indices, which large values would overflow.
        const float white = array.type().is_bool() ? 1 : sizeof(T) > 2 ? 255 : float(std::numeric_limits<T>::max());
        for (const float level : levels) {
            *next = T(std::is_floating_point_v<T> ? level : std::min(level * white + 0.5f, white));
            next += stride;
        }
    });
}

/// A step and a ramp for edges, then a wave that quickens.
void fill_signal(Array& array) {
    std::vector<float> levels(array.count());
    for (size_t index = 0; index < levels.size(); ++index) {
        const double t = (double(index) + 0.5) / double(levels.size());
        const double wave = 0.5 + (0.62 - 0.45 * t) * std::sin(260 * (t - 0.35) * (t - 0.2));
        const double level = t < 0.06 ? 0.1 : t < 0.16 ? 0.85 : t < 0.35 ? 0.1 + 0.4 * (t - 0.16) / 0.19 : wave;
        levels[index] = float(level) + 0.04f * (picture::scatter(int(index)) - 0.5f);
    }
    store_levels(array, 0, 1, levels);
}

/// Where each picture of the array starts.
std::vector<int64_t> slice_offsets(const Array& array, const PictureAxes& axes) {
    std::vector<int64_t> offsets{0};
    for (int dimension = 0; dimension < array.dimensions(); ++dimension) {
        if (dimension == axes.across || dimension == axes.down || dimension == axes.colour) {
            continue;
        }
        const size_t inner = offsets.size();
        for (int64_t step = 1; step < array.shape()[dimension].extent; ++step) {
            for (size_t index = 0; index < inner; ++index) {
                offsets.push_back(offsets[index] + step * array.stride(dimension));
            }
        }
    }
    return offsets;
}

/// What each channel takes from red, green, blue, and a constant, which keeps alpha opaque whatever the grain.
std::vector<Colour> channel_weights(const Array& array, const PictureAxes& axes) {
    if (axes.colour < 0) {
        return {Colour{0.3f, 0.59f, 0.11f, 0}};
    }
    std::vector<Colour> weights{Colour{1, 0, 0, 0}, Colour{0, 1, 0, 0}, Colour{0, 0, 1, 0}, Colour{0, 0, 0, 2}};
    weights.resize(array.shape()[axes.colour].extent);
    return weights;
}

/// Each row takes its grain from one of this many places in a single run of noise.
constexpr int64_t grain_period = 8192;

/// As in a photograph, no two neighbours are quite alike.
std::vector<float> make_grain(int64_t width) {
    std::vector<float> grain(width + grain_period);
    for (size_t index = 0; index < grain.size(); ++index) {
        grain[index] = 0.016f * (picture::scatter(int(index)) - 0.5f);
    }
    return grain;
}

/// Four pixels at a time, so the rows must be padded to a multiple of four.
void take_channel(std::span<const Colour> row, const float* grain, Colour weights, float* levels) {
    constexpr Colour black{};
    for (size_t x = 0; x < row.size(); x += 4) {
        const auto part = [&](int of) {
            return weights[of] * Colour{row[x][of], row[x + 1][of], row[x + 2][of], row[x + 3][of]};
        };
        Colour four =
            part(0) + part(1) + part(2) + weights[3] + Colour{grain[x], grain[x + 1], grain[x + 2], grain[x + 3]};
        four = four < black ? black : four;
        four = four > black + 1 ? black + 1 : four;
        std::memcpy(levels + x, &four, sizeof four);
    }
}

void fill_town(Array& array, const PictureAxes& axes) {
    const int64_t width = array.shape()[axes.across].extent;
    const int64_t height = array.shape()[axes.down].extent;
    const int64_t channel_stride = axes.colour < 0 ? 0 : array.stride(axes.colour);
    const std::vector<int64_t> slices = slice_offsets(array, axes);
    const std::vector<Colour> channels = channel_weights(array, axes);
    const picture::Town town(width, height);
    const int64_t padded = (width + 3) / 4 * 4;
    const std::vector<float> grain = make_grain(padded);

    tbb::parallel_for(tbb::blocked_range<int64_t>(0, height, 32), [&](const tbb::blocked_range<int64_t>& rows) {
        std::vector<Colour> row(padded);
        std::vector<Colour> scratch(width);
        std::vector<float> padded_levels(padded);
        const std::span levels(padded_levels.data(), width);
        for (int64_t y = rows.begin(); y < rows.end(); ++y) {
            town.render_row(y, std::span(row).first(width), scratch);
            const float* row_grain = &grain[size_t(picture::scatter(int(y), 1) * grain_period)];
            for (int64_t channel = 0; channel < std::ssize(channels); ++channel) {
                take_channel(row, row_grain, channels[channel], levels.data());
                for (const int64_t slice : slices) {
                    store_levels(array, slice + y * array.stride(axes.down) + channel * channel_stride,
                                 array.stride(axes.across), levels);
                    std::rotate(levels.begin(), levels.begin() + 1 + width / 64, levels.end());
                }
            }
        }
    });
}

} // namespace

void fill_test_picture(Array& array) {
    if (array.count() == 0) {
        return;
    }
    const PictureAxes axes = guess_axes(array.shape());
    if (axes.down < 0) {
        fill_signal(array);
    } else {
        fill_town(array, axes);
    }
}

} // namespace lw
