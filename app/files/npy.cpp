#include "app/files/npy.h"

#include "engine/live/bindings/numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace lw {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyLayout {
    Type type;
    bool big_endian = false;
    bool fortran_order = false;
    Shape shape;
};

/// The header is a Python dictionary. Gives what follows a key's colon.
std::string_view entry_of(std::string_view header, std::string_view key) {
    const size_t colon = header.find(':', header.find(key));
    const size_t value = colon == std::string_view::npos ? colon : header.find_first_not_of(' ', colon + 1);
    if (value == std::string_view::npos) {
        throw DataError(fmt::format("has a damaged header, without '{}'", key));
    }
    return header.substr(value);
}

std::string npy_code(Type type) {
    const char kind = type.is_bool() ? 'b' : type.is_float() ? 'f' : type.is_uint() ? 'u' : 'i';
    return fmt::format("{}{}", kind, type.bytes());
}

Type type_of_code(std::string_view code) {
    std::vector<Type> types{Type::boolean(), Type::floating(32), Type::floating(64)};
    for (const int bits : {8, 16, 32, 64}) {
        types.insert(types.end(), {Type::signed_int(bits), Type::unsigned_int(bits)});
    }
    const auto found = std::ranges::find(types, code, npy_code);
    if (found == types.end()) {
        throw DataError(fmt::format("holds the NumPy type '{}', which is no bool, integer, float32 or float64", code));
    }
    return *found;
}

Shape parse_npy_shape(std::string_view text) {
    const size_t close = text.find(')');
    if (!text.starts_with('(') || close == std::string_view::npos) {
        throw DataError("has a damaged header, whose shape is no tuple");
    }
    std::vector<std::string_view> entries = split_at(text.substr(1, close - 1), ",");
    if (entries.back().empty()) {
        entries.pop_back();
    }
    Shape shape;
    for (const std::string_view entry : entries) {
        const std::optional<int32_t> extent = parse_coordinate(entry);
        if (!extent || *extent < 0) {
            throw DataError(fmt::format("has the extent '{}', which is no size that a buffer can have", entry));
        }
        shape.insert(shape.begin(), {0, *extent});
    }
    return shape;
}

NpyLayout parse_npy_header(std::string_view header) {
    const std::string_view quoted = entry_of(header, "descr");
    if (quoted.starts_with('[')) {
        throw DataError("holds records, not numbers");
    }
    const std::string_view description = quoted.substr(1, quoted.find(quoted.front(), 1) - 1);
    const std::string_view order = entry_of(header, "fortran_order");
    if (description.find_first_of("<>|=") != 0 || !(order.starts_with("True") || order.starts_with("False"))) {
        throw DataError("has a damaged header");
    }
    return {type_of_code(description.substr(1)), description.starts_with('>'), order.starts_with("True"),
            parse_npy_shape(entry_of(header, "shape"))};
}

std::string_view take_bytes(std::string_view& bytes, size_t count) {
    if (bytes.size() < count) {
        throw DataError(fmt::format("is cut short by {} bytes or more", count - bytes.size()));
    }
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
}

/// In Fortran order our outermost dimension is the file's innermost.
void copy_transposed(std::string_view data, Array& array) {
    const size_t size = array.type().bytes();
    for (int64_t offset = 0; offset < array.count(); offset++) {
        int64_t rest = offset;
        int64_t source = 0;
        for (const Axis& axis : array.shape()) {
            source = source * axis.extent + rest % axis.extent;
            rest /= axis.extent;
        }
        std::memcpy(array.data() + offset * size, data.data() + source * size, size);
    }
}

} // namespace

bool is_npy(std::string_view bytes) {
    return bytes.starts_with(npy_magic);
}

SharedArray decode_npy(std::string_view bytes) {
    const int version = static_cast<uint8_t>(take_bytes(bytes, npy_magic.size() + 2)[npy_magic.size()]);
    if (version < 1 || version > 3) {
        throw DataError(fmt::format("is in version {} of the .npy format, and only 1 to 3 are known", version));
    }
    uint32_t header_size = 0;
    const std::string_view size_bytes = take_bytes(bytes, version == 1 ? 2 : 4);
    std::memcpy(&header_size, size_bytes.data(), size_bytes.size());
    const NpyLayout layout = parse_npy_header(take_bytes(bytes, header_size));

    const size_t size = layout.type.bytes();
    const std::string_view data =
        take_bytes(bytes, element_count({{0, element_count(layout.shape)}, {0, layout.type.bytes()}}));
    auto array = std::make_shared<Array>(layout.type, layout.shape);
    if (layout.fortran_order) {
        copy_transposed(data, *array);
    } else {
        std::memcpy(array->data(), data.data(), data.size());
    }
    for (size_t offset = 0; layout.big_endian && offset < data.size(); offset += size) {
        std::reverse(array->data() + offset, array->data() + offset + size);
    }
    // NumPy takes any byte but zero for true, and generated code only one.
    for (size_t offset = 0; layout.type.is_bool() && offset < data.size(); offset++) {
        array->data()[offset] = std::min(array->data()[offset], std::byte{1});
    }
    return array;
}

std::string npy_header(const Array& array) {
    std::string extents;
    for (const Axis& axis : array.shape()) {
        extents.insert(0, fmt::format("{}, ", axis.extent));
    }
    std::string text = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({})}}",
                                   array.type().bytes() == 1 ? '|' : '<', npy_code(array.type()), extents);
    // The format asks that the data start at a multiple of 64 bytes, after a newline.
    const size_t prefix = npy_magic.size() + 4;
    text.resize((prefix + text.size() + 64) / 64 * 64 - prefix, ' ');
    text.back() = '\n';
    const std::string version_and_size{1, 0, static_cast<char>(text.size() & 0xFF),
                                       static_cast<char>(text.size() >> 8)};
    return std::string(npy_magic) + version_and_size + text;
}

} // namespace lw
