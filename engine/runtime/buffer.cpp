#include "engine/runtime/buffer.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace lw {

namespace {

template <typename Number>
Number read_as(const std::byte* address) {
    Number number{};
    std::memcpy(&number, address, sizeof number);
    return number;
}

template <typename Number>
void write_as(Number number, std::byte* address) {
    std::memcpy(address, &number, sizeof number);
}

} // namespace

Buffer::Buffer(Type type, std::vector<Dimension> dimensions, void* data)
    : type_(type), dimensions_(std::move(dimensions)), data_(static_cast<std::byte*>(data)) {}

Buffer Buffer::allocate(Type type, std::vector<Dimension> dimensions) {
    const int64_t count = make_dense(dimensions);
    if (count > most_elements) {
        throw RunError({}, "a buffer may not have more than 2147483647 elements");
    }
    Buffer buffer(type, std::move(dimensions), nullptr);
    const auto storage = std::make_shared<std::vector<std::byte>>(count * type.bytes());
    buffer.data_ = storage->data();
    buffer.owner_ = storage;
    return buffer;
}

std::byte* Buffer::address(std::span<const int64_t> point) const {
    int64_t offset = 0;
    for (size_t i = 0; i < dimensions_.size(); ++i) {
        const int64_t from_min = point[i] - dimensions_[i].min;
        if (from_min < 0 || from_min >= dimensions_[i].extent) {
            return nullptr;
        }
        offset += from_min * dimensions_[i].stride;
    }
    return data_ + offset * type_.bytes();
}

int64_t make_dense(std::vector<Buffer::Dimension>& dimensions, std::span<const int> order) {
    int64_t count = 1;
    for (size_t i = 0; i < dimensions.size(); ++i) {
        Buffer::Dimension& dimension = dimensions[order.empty() ? i : order[i]];
        dimension.stride = count;
        count = std::min(count * std::clamp<int64_t>(dimension.extent, 0, most_elements + 1), most_elements + 1);
    }
    return count;
}

Scalar read_element(Type type, const std::byte* address) {
    if (type.is_float()) {
        return Scalar::from_double(type, type.bits == 32 ? read_as<float>(address) : read_as<double>(address));
    }
    switch (type.bytes()) {
    case 1:
        return Scalar::from_int(type, read_as<uint8_t>(address));
    case 2:
        return Scalar::from_int(type, read_as<uint16_t>(address));
    case 4:
        return Scalar::from_int(type, read_as<uint32_t>(address));
    default:
        return Scalar::from_int(type, read_as<int64_t>(address));
    }
}

void write_element(Scalar value, std::byte* address) {
    if (value.type == Type::floating(32)) {
        write_as(static_cast<float>(value.to_double()), address);
        return;
    }
    switch (value.type.bytes()) {
    case 1:
        write_as(static_cast<uint8_t>(value.payload), address);
        break;
    case 2:
        write_as(static_cast<uint16_t>(value.payload), address);
        break;
    case 4:
        write_as(static_cast<uint32_t>(value.payload), address);
        break;
    default:
        write_as(value.payload, address);
    }
}

void to_standard_error(std::string_view line) {
    // One call holds the stream's lock throughout.
    const std::string whole = std::string(line) + '\n';
    std::fwrite(whole.data(), 1, whole.size(), stderr);
}

} // namespace lw
