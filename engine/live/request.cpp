#include "engine/live/request.h"

#include "engine/live/bindings/numbers.h"

#include <limits>

namespace lw {

std::optional<SizeChoice> parse_size(std::string_view text) {
    if (text == "estimate") {
        return SizeChoice{SizeChoice::Kind::Estimates};
    }
    SizeChoice size{SizeChoice::Kind::Given};
    for (const std::string_view entry : split_at(text, ",")) {
        const std::vector<std::string_view> parts = split_at(entry, ":");
        const std::optional<int32_t> min = parts.size() == 2 ? parse_coordinate(parts.front()) : 0;
        const std::optional<int32_t> extent = parse_coordinate(parts.back());
        if (parts.size() > 2 || !min || !extent || *extent < 1 ||
            int64_t{*min} + *extent > std::numeric_limits<int32_t>::max()) {
            return std::nullopt;
        }
        size.shape.push_back({*min, *extent});
    }
    return size;
}

} // namespace lw
