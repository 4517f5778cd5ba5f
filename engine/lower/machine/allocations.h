#pragma once

#include "engine/lower/machine/values.h"

namespace lw::machine {

/// Finds room for internal buffers, on the stack or the heap.
class Allocations {
public:
    Allocations(const Ir& ir, Builder& builder, Values& values, const Options& options)
        : ir_(ir), builder_(builder), values_(values), heap_only_(options.heap_only) {}

    void allocate(const Allocate& allocate);
    /// For an Allocate that stands in no nest, which is always on the heap.
    void allocate_at_root(const Allocate& allocate);
    void free(BufferId buffer);

    std::array<Value, 2> address_and_bytes(BufferId buffer);
    /// The min and the extent of each dimension.
    std::vector<Value> shape(BufferId buffer);

private:
    struct Room {
        const Allocate* allocate = nullptr;
        /// On the stack they may be larger than was asked for.
        std::vector<Sum> extents;
        Value address = 0;
        /// Those of its Free, if it needs one.
        std::vector<Value> to_free;
    };

    bool put_on_stack(Room& room);
    void put_on_heap(Room& room);
    std::vector<Sum> extents_of(const Allocate& allocate);
    Value count_of(const std::vector<Sum>& extents);

    const Ir& ir_;
    Builder& builder_;
    Values& values_;
    bool heap_only_;
    std::unordered_map<BufferId, Room> rooms_;
};

} // namespace lw::machine
