#pragma once

// Tells equal values from different ones without adding to the Ir. Each variable gets an arbitrary number, index
// arithmetic is worked out, and all else is hashed, so `x + 1 - 1` and `x` get one number.

#include "engine/ir/ir.h"

#include <map>
#include <unordered_map>

namespace lw {

uint64_t hash_of_numbers(uint64_t seed, std::span<const uint64_t> numbers);
/// Given those of its operands.
uint64_t number_of_node(Expr e, std::span<const uint64_t> operands);

/// For lowered code, where the copies of an unrolled body have variables of their own for equal values.
class ValueNumbers {
public:
    uint64_t operator()(Expr e);
    /// What is read of it from now on is another value.
    void note_store(BufferId buffer);

private:
    std::unordered_map<Expr, uint64_t> pure_;
    std::unordered_map<Expr, uint64_t> from_memory_;
    std::map<BufferId, uint64_t> stores_;
};

} // namespace lw
