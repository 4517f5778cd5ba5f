#include "app/files/picture.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

template <typename Sample>
void separate_channels(const Picture& picture, Array& array) {
    const auto* samples = reinterpret_cast<const Sample*>(picture.bytes.data());
    const int64_t plane = array.stride(2);
    for (int channel = 0; channel < picture.channels; channel++) {
        Sample* target = array.elements<Sample>() + channel * plane;
        for (int64_t pixel = 0; pixel < plane; pixel++) {
            target[pixel] = samples[pixel * picture.channels + channel];
        }
    }
}

/// Gives how many values lay outside the range from zero to white.
template <typename Sample>
int64_t interleave_channels(const Array& array, double white, Picture& picture) {
    auto* samples = reinterpret_cast<Sample*>(picture.bytes.data());
    const double scale = std::numeric_limits<Sample>::max() / white;
    const int64_t plane = array.stride(2);
    int64_t clipped = 0;
    for (int64_t offset = 0; offset < plane * picture.channels; offset++) {
        const double value = array.get(offset).to_double();
        const double held = std::isnan(value) ? 0 : std::clamp(value, 0.0, white);
        clipped += held == value ? 0 : 1;
        samples[offset % plane * picture.channels + offset / plane] = static_cast<Sample>(std::lround(held * scale));
    }
    return clipped;
}

/// Integers of other types keep their values, so far as the picture can hold them.
double stored_white(Type type, int bits) {
    if (type.is_float() || type.is_bool()) {
        return 1;
    }
    return (1 << (type == Type::unsigned_int(16) ? 16 : bits)) - 1;
}

} // namespace

Picture::Picture(int width, int height, int channels, int bits)
    : width(width), height(height), channels(channels), bits(bits) {
    try {
        check_array_size(Type::unsigned_int(bits), {{0, width}, {0, height}, {0, channels}});
    } catch (const DataError& error) {
        throw DataError(fmt::format("is too large: {}", error.what()));
    }
    bytes.resize(static_cast<size_t>(width) * height * channels * (bits / 8));
}

SharedArray to_array(const Picture& picture) {
    auto array = std::make_shared<Array>(Type::unsigned_int(picture.bits),
                                         Shape{{0, picture.width}, {0, picture.height}, {0, picture.channels}});
    if (picture.bits == 8) {
        separate_channels<uint8_t>(picture, *array);
    } else {
        separate_channels<uint16_t>(picture, *array);
    }
    return array;
}

StoredPicture to_picture(const Array& array, int most_bits) {
    const Shape& shape = array.shape();
    const int bits = array.type().bytes() == 1 ? 8 : most_bits;
    StoredPicture stored{Picture(static_cast<int>(shape[0].extent), static_cast<int>(shape[1].extent),
                                 shape.size() == 3 ? static_cast<int>(shape[2].extent) : 1, bits)};
    const double white = stored_white(array.type(), bits);
    const int64_t clipped = bits == 8 ? interleave_channels<uint8_t>(array, white, stored.picture)
                                      : interleave_channels<uint16_t>(array, white, stored.picture);
    if (array.type() != Type::unsigned_int(bits)) {
        stored.conversion =
            fmt::format("from {} (0 to {}) to uint{} (0 to {})", to_string(array.type()), white, bits, (1 << bits) - 1);
    }
    if (clipped > 0) {
        stored.conversion += fmt::format(", which clips {} of its {} values", clipped, array.count());
    }
    return stored;
}

} // namespace lw
