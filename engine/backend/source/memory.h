#pragma once

#include "engine/backend/source/indices.h"

#include <deque>

namespace lw::source {

/// A buffer as a kernel sees it: a flat array.
struct Storage {
    enum class Space : uint8_t { Device, Shared, Private };

    struct Dimension {
        Index min;
        /// The host knows it.
        Index stride;
    };

    BufferId buffer;
    Space space = Space::Device;
    Value symbol;
    /// Of the buffer's elements, and of the array's. For compare-and-swap, the array has unsigned words that hold the
    /// bits of a float or of several narrow elements.
    Type type;
    Type stored;
    std::vector<Dimension> dimensions;
    std::vector<HostValue::Reversal> reversals;
    /// How many elements an Allocate gives it. Unknown for the caller's buffers.
    std::optional<Index> size;
    bool is_read = false;
    bool is_written = false;
    /// Its Allocate if that is in the kernel, and else its first access.
    StmtId stmt;
    /// Changes whenever its contents may have.
    int version = 0;

    bool is_packed() const { return space != Space::Private && stored.bytes() > type.bytes(); }
};

/// Loads and stores of single elements.
class Memory {
public:
    /// Where an element lies: the array's index, and for a packed one the first bit in that word.
    struct Address {
        Value index;
        Value bit;
    };

    Memory(const Ir& ir, Draft& draft, const Dialect& dialect, Operations& operations, Indices& indices)
        : ir_(ir), draft_(draft), dialect_(dialect), operations_(operations), indices_(indices) {}

    /// `allocate` is absent for a buffer that is not internal. Its mins are taken as the host's.
    Storage& add(BufferId buffer, const Allocate* allocate, Storage::Space space, bool needs_words);
    Storage& operator[](BufferId buffer) { return *by_buffer_.at(buffer); }
    const std::deque<Storage>& all() const { return storages_; }

    /// Nothing if it is a constant outside the array. No such access ever runs, but compilers refuse it.
    std::optional<Address> address(BufferId buffer, std::span<const Index> point);
    /// `mask` may be absent.
    Value load(BufferId buffer, std::span<const Index> point, Value mask);
    void store(BufferId buffer, std::span<const Index> point, Value value);
    /// Makes later loads read again.
    void forget();

    /// Between an element and what the array holds. `word` is what it held before.
    Value decode(const Storage& storage, const Address& at, Value word);
    Value encode(const Storage& storage, const Address& at, Value word, Value value);

private:
    Index summed_first(const Index& point, const Index& min, std::string_view purpose);
    Value flat_index(const Storage& storage, std::span<const Index> point);

    const Ir& ir_;
    Draft& draft_;
    const Dialect& dialect_;
    Operations& operations_;
    Indices& indices_;
    std::deque<Storage> storages_;
    std::unordered_map<BufferId, Storage*> by_buffer_;
};

} // namespace lw::source
