#include "engine/front/library/interface/host_buffer.h"

#include "engine/front/host/interpreter.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

namespace lw::front {
namespace {

static_assert(std::endian::native == std::endian::little);

Scalar scalar_at(Type type, const std::byte* address) {
    int64_t bits = 0;
    std::memcpy(&bits, address, type.bytes());
    if (type == Type::floating(32)) {
        return Scalar::from_double(type, std::bit_cast<float>(static_cast<uint32_t>(bits)));
    }
    return type.is_float() ? Scalar{type, bits} : Scalar::from_int(type, bits);
}

void put_scalar(Scalar value, std::byte* address) {
    const int64_t bits = value.type == Type::floating(32)
                             ? std::bit_cast<uint32_t>(static_cast<float>(value.to_double()))
                             : value.payload;
    std::memcpy(address, &bits, value.type.bytes());
}

/// What stands for white in an image. As in Halide's tools, a signed type holds the bits of the unsigned one.
double white_of(Type type) {
    return type.is_float() ? 1 : std::ldexp(1.0, std::min<int>(type.bits, 32)) - 1;
}

Scalar converted_level(Scalar value, Type to) {
    const Scalar level = value.type.is_int() ? value.cast_to(Type::unsigned_int(value.type.bits)) : value;
    const double scaled = level.to_double() * white_of(to) / white_of(value.type);
    if (to.is_float()) {
        return Scalar::from_double(to, scaled);
    }
    const Scalar whole = Scalar::from_int(to, to.is_bool() ? scaled != 0 : std::llround(scaled));
    // The two halves of 64 bits are alike.
    return to.bits == 64 ? Scalar{to, static_cast<int64_t>(static_cast<uint64_t>(whole.payload) * 0x100000001)} : whole;
}

} // namespace

void HostElements::settle() const {
    if (contents_->make) {
        contents_->bytes = contents_->make();
        contents_->make = nullptr;
    }
}

Scalar HostElements::stored(int64_t offset) const {
    settle();
    const Bytes& bytes = contents_->bytes;
    return bytes.empty() ? Scalar{type()} : scalar_at(type(), &bytes[offset * type().bytes()]);
}

Scalar HostElements::get(int64_t offset) const {
    if (cells_) {
        return cells_->parts[offset]->number;
    }
    const auto lent = lent_.empty() ? lent_.end() : lent_.find(offset);
    return lent != lent_.end() ? lent->second->number : stored(offset);
}

void HostElements::store(int64_t offset, Scalar value) {
    if (stored(offset).payload == value.payload) {
        return;
    }
    if (contents_.use_count() > 1) {
        contents_ = std::make_shared<Contents>(*contents_);
    }
    contents_->bytes.resize(count_ * type().bytes());
    put_scalar(value, &contents_->bytes[offset * type().bytes()]);
}

HostElements::Bytes HostElements::bytes() const {
    settle();
    Bytes all = contents_->bytes;
    const int64_t size = type().bytes();
    all.resize(count_ * size);
    for (const auto& [offset, object] : lent_) {
        put_scalar(object->number, &all[offset * size]);
    }
    for (int64_t offset = 0; cells_ && offset < count_; offset++) {
        put_scalar(get(offset), &all[offset * size]);
    }
    return all;
}

std::shared_ptr<HostElements> HostElements::snapshot() {
    take_back_unused();
    auto copy = std::make_shared<HostElements>(type_, count_);
    copy->contents_ = cells_ ? std::make_shared<Contents>(Contents{bytes()}) : contents_;
    return copy;
}

void HostElements::replace_when_read(std::function<Bytes()> make, int depth) {
    take_back_unused();
    contents_ = std::make_shared<Contents>(Contents{{}, std::move(make), depth});
    // Host code can read these without asking.
    for (const auto& [offset, object] : lent_) {
        object->number = stored(offset);
    }
    for (int64_t offset = 0; cells_ && offset < count_; offset++) {
        cells_->parts[offset]->number = stored(offset);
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
    if (const auto lent = lent_.find(offset); lent != lent_.end()) {
        return lent->second;
    }
    return lent_.emplace(offset, interpreter.make_number(type_, stored(offset), span).object).first->second;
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
    bool is_dense = first == 0 && count() == elements->count();
    for (int64_t stride = 1; const Dimension& dimension : dimensions) {
        is_dense &= dimension.stride == stride;
        stride *= dimension.extent;
    }
    if (is_dense) {
        return elements->bytes();
    }
    const size_t size = type().bytes();
    std::vector<std::byte> bytes(count() * size);
    std::byte* next = bytes.data();
    for_each_point(dimensions.size(), [&](const Point& point) {
        put_scalar(elements->get(offset_of(point)), next);
        next += size;
    });
    return bytes;
}

HostBuffer HostBuffer::snapshot() const {
    HostBuffer copy = *this;
    copy.elements = elements->snapshot();
    return copy;
}

HostBuffer HostBuffer::converted_to(const HostType* element) const {
    const auto convert = [source = elements->snapshot(), to = element->number] {
        HostElements::Bytes bytes(source->count() * to.bytes());
        for (int64_t offset = 0; offset < source->count(); offset++) {
            put_scalar(converted_level(source->get(offset), to), &bytes[offset * to.bytes()]);
        }
        return bytes;
    };
    HostBuffer converted = *this;
    converted.converts = false;
    converted.elements = std::make_shared<HostElements>(element, elements->count());
    converted.elements->replace_when_read(convert, elements->waiting_depth() + 1);
    return converted;
}

std::vector<int64_t> HostBuffer::storage_order() const {
    std::vector<int64_t> order(dimensions.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int64_t d) { return dimensions[d].stride; });
    return order;
}

} // namespace lw::front
