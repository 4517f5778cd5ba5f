#include "engine/front/library/interface/host_buffer.h"

#include "engine/front/host/interpreter.h"

#include <bit>
#include <cstring>

namespace lw::front {

Scalar HostElements::get(int64_t offset) const {
    if (cells_) {
        return cells_->parts[offset]->number;
    }
    const auto lent = lent_.find(offset);
    return lent != lent_.end() ? lent->second->number : Scalar{type(), payloads_.empty() ? 0 : payloads_[offset]};
}

void HostElements::store(int64_t offset, Scalar value) {
    if (value.payload != 0 || !payloads_.empty()) {
        payloads_.resize(count_);
        payloads_[offset] = value.payload;
    }
}

void HostElements::set(int64_t offset, Scalar value) {
    value = value.type == type() ? value : value.cast_to(type());
    if (cells_) {
        cells_->parts[offset]->number = value;
    } else if (const auto lent = lent_.find(offset); lent != lent_.end()) {
        lent->second->number = value;
    } else {
        store(offset, value);
    }
}

void HostElements::take_back_unused() {
    std::erase_if(lent_, [&](const auto& entry) {
        store(entry.first, entry.second->number);
        return entry.second.use_count() == 1;
    });
    most_lent_ = 2 * lent_.size() + 64;
}

Ref HostElements::lend(Interpreter& interpreter, int64_t offset, Span span) {
    if (cells_) {
        return cells_->parts[offset];
    }
    if (lent_.size() >= most_lent_) {
        take_back_unused();
    }
    if (!lent_.contains(offset)) {
        lent_.emplace(offset, interpreter.make_number(type_, get(offset), span).object);
    }
    return lent_[offset];
}

const Ref& HostElements::cells(Interpreter& interpreter, Span span) {
    if (!cells_) {
        Ref all = interpreter.make(interpreter.types().vector_of(type_), span).object;
        for (int64_t offset = 0; offset < count_; offset++) {
            interpreter.spend(span);
            all->parts.push_back(lend(interpreter, offset, span));
        }
        cells_ = std::move(all);
        lent_.clear();
    }
    return cells_;
}

int64_t HostBuffer::count() const {
    int64_t count = 1;
    for (const Dimension& dimension : dimensions) {
        count *= dimension.extent;
    }
    return count;
}

bool HostBuffer::contains(std::span<const int64_t> point) const {
    for (size_t d = 0; d < point.size(); d++) {
        if (point[d] < dimensions[d].min || point[d] >= dimensions[d].min + dimensions[d].extent) {
            return false;
        }
    }
    return count() > 0;
}

int64_t HostBuffer::offset_of(std::span<const int64_t> point) const {
    int64_t offset = first;
    for (size_t d = 0; d < point.size(); d++) {
        offset += (point[d] - dimensions[d].min) * dimensions[d].stride;
    }
    return offset;
}

void HostBuffer::for_each_point(size_t rank, const std::function<void(const Point&)>& visit) const {
    // A copy, since `visit` runs host code, which may change the shape.
    const std::vector<Dimension> box = dimensions;
    Point point(rank);
    for (size_t d = 0; d < rank; d++) {
        point[d] = box[d].min;
    }
    for (bool more = count() > 0; more;) {
        visit(point);
        more = false;
        for (size_t d = 0; d < rank && !more; d++) {
            more = ++point[d] < box[d].min + box[d].extent;
            point[d] = more ? point[d] : box[d].min;
        }
    }
}

void HostBuffer::describe_shape(Ir& ir) const {
    BufferInfo& info = ir.buffers[constant];
    info.dimensions.clear();
    int64_t stride = 1;
    for (const Dimension& dimension : dimensions) {
        info.dimensions.push_back({ir.index(dimension.min), ir.index(dimension.extent), ir.index(stride)});
        stride *= dimension.extent;
    }
    info.layout = info.dimensions;
}

std::vector<std::byte> HostBuffer::dense_bytes() const {
    static_assert(std::endian::native == std::endian::little);
    const size_t size = type().bytes();
    std::vector<std::byte> bytes(count() * size);
    std::byte* next = bytes.data();
    for_each_point(dimensions.size(), [&](const Point& point) {
        const Scalar value = elements->get(offset_of(point));
        const int64_t bits = type() == Type::floating(32)
                                 ? std::bit_cast<uint32_t>(static_cast<float>(value.to_double()))
                                 : value.payload;
        std::memcpy(next, &bits, size);
        next += size;
    });
    return bytes;
}

} // namespace lw::front
