#pragma once

#include "engine/ir/type.h"

#include <optional>
#include <string>

namespace lw::source::c {

/// One of the inline functions that exported C comes with. Vectors have a power of two of lanes, and a vector of bool
/// is one of signed integers that are zero or minus one: a mask.
struct Function {
    std::string word;
    Type type;
    /// The other type, if it has two. That of a conversion is its operand's.
    Type other = type;
    /// The word of the function with which a reduction or an atomic update combines values.
    std::string combine;
    /// A stride, or how many vectors it takes.
    int count = 0;
    /// How many lanes of each operand mean something, unless all do.
    int lanes = 0;
    /// Of a strided load that may read the gaps of all its lanes: where its first lane lies after the index.
    std::optional<int> phase;

    /// Such as `add_f32x8` or `u16x8_of_u8x8`.
    std::string name() const;
};

/// `uint8_t`, `float`, `f32x8`.
std::string type_name(Type type);
/// What comparing two of this type gives.
Type mask_of(Type type);
/// The same in memory, where a bool is a byte.
Type in_memory(Type type);
int bytes_of(Type type);

} // namespace lw::source::c
