#include "engine/live/bindings/made_inputs.h"

#include "engine/live/bindings/numbers.h"
#include "engine/live/request.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <cmath>
#include <random>

namespace lw {
namespace {

// The standard fixes the engine's numbers but not those of its distributions, and the noise must be the same anywhere.
using NoiseEngine = std::mt19937_64;

template <typename Element>
void fill_with_fractions(std::span<Element> elements, NoiseEngine& engine, double low, double high) {
    for (Element& element : elements) {
        // With 24 bits it stays below 1 as a float32 too.
        const double fraction = static_cast<double>(engine() >> 40) * 0x1p-24;
        element = static_cast<Element>(std::lerp(low, high, fraction));
    }
}

template <typename Element>
void fill_with_integers(std::span<Element> elements, NoiseEngine& engine, uint64_t low, uint64_t high) {
    const __uint128_t choices = __uint128_t{high - low} + 1;
    for (Element& element : elements) {
        element = static_cast<Element>(low + static_cast<uint64_t>(engine() * choices >> 64));
    }
}

NoiseRange full_range(Type type) {
    return type.is_float() ? NoiseRange{Scalar::from_int(type, 0), Scalar::from_int(type, 1)}
                           : NoiseRange{Scalar::lowest(type), Scalar::highest(type)};
}

} // namespace

NoiseRange parse_noise_range(Type type, std::string_view text) {
    const std::vector<std::string_view> ends = split_at(text, "..");
    if (ends.size() != 2) {
        throw DataError(fmt::format("'{}' is not a range: write LOW..HIGH, as in noise:640,480:0..255", text));
    }
    const NoiseRange range{parse_scalar(type, ends[0]), parse_scalar(type, ends[1])};
    if (!std::isfinite(range.low.to_double()) || !std::isfinite(range.high.to_double())) {
        throw DataError(fmt::format("the range '{}' must have finite ends", text));
    }
    if (is_below(range.high, range.low)) {
        throw DataError(fmt::format("the range '{}' is empty: write the lower end first", text));
    }
    return range;
}

Shape parse_made_size(std::string_view kind, std::string_view text) {
    const std::optional<SizeChoice> size = parse_size(text);
    if (!size || size->kind != SizeChoice::Kind::Given) {
        throw DataError(
            fmt::format("'{}' is not a size: write extents of 1 or more, as in {}:640,480, or fit", text, kind));
    }
    return size->shape;
}

uint64_t noise_seed(std::string_view name) {
    return XXH3_64bits(name.data(), name.size());
}

void fill_noise(Array& array, std::string_view name, const std::optional<NoiseRange>& range) {
    NoiseEngine engine(noise_seed(name));
    const NoiseRange ends = range.value_or(full_range(array.type()));
    visit_type(array.type(), [&]<typename Element>(Element) {
        const std::span elements(array.elements<Element>(), array.count());
        if constexpr (std::is_floating_point_v<Element>) {
            fill_with_fractions(elements, engine, ends.low.to_double(), ends.high.to_double());
        } else {
            fill_with_integers(elements, engine, ends.low.payload, ends.high.payload);
        }
    });
}

SharedArray make_noise(Type type, std::string_view name, std::string_view description,
                       const std::optional<Shape>& fitted) {
    const size_t colon = description.find(':');
    const Shape shape = fitted ? *fitted : parse_made_size("noise", description.substr(0, colon));
    std::optional<NoiseRange> range;
    if (colon != std::string_view::npos) {
        range = parse_noise_range(type, description.substr(colon + 1));
    }
    auto array = std::make_shared<Array>(type, shape);
    fill_noise(*array, name, range);
    return array;
}

SharedArray make_values(Type type, int dimensions, std::string_view description) {
    const std::vector<std::string_view> rows = split_at(description, "/");
    const size_t width = split_at(rows.front(), ",").size();
    std::vector<Scalar> values;
    for (size_t row = 0; row < rows.size(); row++) {
        const std::vector<std::string_view> entries = split_at(rows[row], ",");
        if (entries.size() != width) {
            throw DataError(fmt::format("the rows differ in length: row 1 has {} values and row {} has {}", width,
                                        row + 1, entries.size()));
        }
        for (const std::string_view entry : entries) {
            values.push_back(parse_scalar(type, entry));
        }
    }
    Shape shape{{0, static_cast<int64_t>(width)}, {0, std::ssize(rows)}};
    while (std::ssize(shape) > dimensions && shape.back().extent == 1) {
        shape.pop_back();
    }
    shape.resize(std::max<size_t>(shape.size(), dimensions), Axis{0, 1});
    auto array = std::make_shared<Array>(type, shape);
    for (int64_t offset = 0; offset < array->count(); offset++) {
        array->set(offset, values[offset]);
    }
    return array;
}

} // namespace lw
