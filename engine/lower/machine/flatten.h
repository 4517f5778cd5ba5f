#pragma once

#include "engine/lower/machine/sum.h"

#include <map>

namespace lw::machine {

/// Where a buffer's elements lie.
struct Layout {
    struct Dimension {
        Sum min;
        Sum stride;
    };

    BufferId buffer;
    Type type;
    /// Of the element at the mins.
    Value address = 0;
    std::vector<Dimension> dimensions;
};

/// Lane i is at base + i * step, or if there is an `irregular` vector of int32, at that.
struct Coordinate {
    Sum base;
    Sum step;
    std::optional<Value> irregular;
};

/// Turns accesses by coordinates into accesses by address, of the most regular kind that fits.
class Flattener {
public:
    explicit Flattener(Builder& builder) : builder_(builder) {}

    Value load(const Layout& layout, std::span<const Coordinate> point, int lanes, std::optional<Value> mask);
    void store(const Layout& layout, std::span<const Coordinate> point, Value value, std::optional<Value> mask);
    /// A Load of one element, from which to make another instruction with that address.
    Instruction element(const Layout& layout, std::span<const Coordinate> point) {
        return access(layout, point, layout.type, false);
    }

private:
    /// An access with its pointer, and either a constant stride in its payload or offsets.
    Instruction access(const Layout& layout, std::span<const Coordinate> point, Type type, bool writes);
    Sum scale(const Sum& coordinate, const Sum& stride);
    Value irregular_offsets(Value coordinates, const Sum& min, const Sum& stride);
    void set_address(Instruction& access, const Layout& layout, const Sum& offset);
    Value advance(Value pointer, const Sum& offset, Type element);

    Builder& builder_;
    /// For a unit, a buffer from outside it and the terms of an offset, the constant that first came with them.
    std::map<std::tuple<int, Value, std::vector<Sum::Term>>, int64_t> anchors_;
};

} // namespace lw::machine
