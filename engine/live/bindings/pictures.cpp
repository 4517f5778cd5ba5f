#include "engine/live/bindings/pictures.h"

#include <fmt/core.h>

#include <cmath>

namespace lw {
namespace {

/// Floats run from 0 to 1 and unsigned integers of up to 16 bits over their range. Wider types keep the file's values.
double white_of(Type type, Type file_type) {
    if (type.is_float()) {
        return 1;
    }
    const double highest = Scalar::highest(type).to_double();
    return type.is_uint() && type.bits <= 16 ? highest : std::min(highest, Scalar::highest(file_type).to_double());
}

/// The weight of each of the picture's channels in each channel of the result. One with none is opaque alpha.
using ChannelMix = std::vector<std::vector<double>>;

ChannelMix mix_for(int channels, const InputForm& form) {
    if (form.dimensions == 2 || form.channels == 1) {
        // The luma of Rec. 601, as in JPEG.
        return channels >= 3 ? ChannelMix{{0.299, 0.587, 0.114}} : ChannelMix{{1}};
    }
    ChannelMix mix;
    const bool expects_colour = form.expects_colour || form.channels >= 3;
    for (int channel = 0; channel < channels; channel++) {
        std::vector<double> weights(channel + 1);
        weights.back() = 1;
        mix.insert(mix.end(), channel == 0 && channels < 3 && expects_colour ? 3 : 1, weights);
    }
    if (form.channels == 3 || form.channels == 4) {
        mix.resize(form.channels);
    }
    return mix;
}

std::string describe_conversion(const Array& picture, const Array& result) {
    const int64_t channels = picture.shape()[2].extent;
    std::string text;
    const auto add = [&](const std::string& part) { text += (text.empty() ? "" : ", and ") + part; };
    const int64_t kept = result.dimensions() == 2 ? 1 : result.shape()[2].extent;
    if (kept == 1 && channels > 1) {
        add(channels == 3 ? "to grey" : "to grey without alpha");
    } else if (kept >= 3) {
        if (channels < 3) {
            add("from grey to three equal channels");
        }
        if (kept % 2 != channels % 2) {
            add(kept == 4 ? "to have an opaque alpha" : "to have no alpha");
        }
    }
    if (picture.type() != result.type()) {
        add(fmt::format("from {} (0 to {}) to {} (0 to {})", to_string(picture.type()),
                        white_of(picture.type(), picture.type()), to_string(result.type()),
                        white_of(result.type(), picture.type())));
    }
    return text;
}

void add_channel(std::vector<double>& sums, const Array& picture, int64_t first, double weight) {
    visit_type(picture.type(), [&]<typename Element>(Element) {
        const Element* source = picture.elements<Element>() + first;
        for (double& sum : sums) {
            sum += weight * static_cast<double>(*source++);
        }
    });
}

void store_row(Array& result, int64_t first, const std::vector<double>& sums) {
    visit_type(result.type(), [&]<typename Element>(Element) {
        Element* target = result.elements<Element>() + first;
        for (const double sum : sums) {
            *target++ = static_cast<Element>(std::is_floating_point_v<Element> ? sum : std::round(sum));
        }
    });
}

} // namespace

ConvertedPicture convert_picture(const SharedArray& picture, const InputForm& form) {
    const Shape& from = picture->shape();
    const ChannelMix mix = mix_for(static_cast<int>(from[2].extent), form);
    Shape shape{from[0], from[1], {0, std::ssize(mix)}};
    shape.resize(form.dimensions);
    if (shape == from && form.type == picture->type()) {
        return {picture};
    }
    auto result = std::make_shared<Array>(form.type, shape);
    const double scale = white_of(form.type, picture->type()) / white_of(picture->type(), picture->type());
    const int64_t width = from[0].extent;
    const int64_t plane = picture->stride(2);
    std::vector<double> sums;
    for (int64_t channel = 0; channel < std::ssize(mix); channel++) {
        for (int64_t row = 0; row < plane; row += width) {
            sums.assign(width, mix[channel].empty() ? white_of(form.type, picture->type()) : 0);
            for (int64_t source = 0; source < std::ssize(mix[channel]); source++) {
                add_channel(sums, *picture, source * plane + row, mix[channel][source] * scale);
            }
            store_row(*result, channel * plane + row, sums);
        }
    }
    return {result, describe_conversion(*picture, *result)};
}

} // namespace lw
