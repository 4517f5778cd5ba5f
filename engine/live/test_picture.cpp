#include "engine/live/test_picture.h"

#include "engine/live/picture/axes.h"
#include "engine/live/picture/town.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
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

/// What each channel takes from red, green, blue, and from the constant 1.
std::vector<Colour> channel_weights(const Array& array, const PictureAxes& axes) {
    if (axes.colour < 0) {
        return {Colour{0.3f, 0.59f, 0.11f, 0}};
    }
    std::vector<Colour> weights{Colour{1, 0, 0, 0}, Colour{0, 1, 0, 0}, Colour{0, 0, 1, 0}, Colour{0, 0, 0, 1}};
    weights.resize(array.shape()[axes.colour].extent);
    return weights;
}

/// As in a photograph, no two neighbours are quite alike.
void add_grain(std::span<Colour> row, int64_t y) {
    for (size_t x = 0; x < row.size(); ++x) {
        row[x] += 0.016f * (picture::scatter(int(x), int(y)) - 0.5f);
    }
}

void take_channel(std::span<const Colour> row, Colour weights, std::span<float> levels) {
    for (size_t x = 0; x < row.size(); ++x) {
        const Colour parts = row[x] * weights;
        levels[x] = std::min(std::max(parts[0] + parts[1] + parts[2] + weights[3], 0.0f), 1.0f);
    }
}

void fill_town(Array& array, const PictureAxes& axes) {
    const int64_t width = array.shape()[axes.across].extent;
    const int64_t height = array.shape()[axes.down].extent;
    const int64_t channel_stride = axes.colour < 0 ? 0 : array.stride(axes.colour);
    const std::vector<int64_t> slices = slice_offsets(array, axes);
    const std::vector<Colour> channels = channel_weights(array, axes);
    const picture::Town town(width, height);

    tbb::parallel_for(tbb::blocked_range<int64_t>(0, height, 32), [&](const tbb::blocked_range<int64_t>& rows) {
        std::vector<Colour> row(width);
        std::vector<Colour> scratch(width);
        std::vector<float> levels(width);
        for (int64_t y = rows.begin(); y < rows.end(); ++y) {
            town.render_row(y, row, scratch);
            add_grain(row, y);
            for (int64_t channel = 0; channel < std::ssize(channels); ++channel) {
                take_channel(row, channels[channel], levels);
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
