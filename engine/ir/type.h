#pragma once

#include <cstdint>
#include <string>

namespace lw {

/// The type of a scalar or of a vector of them.
struct Type {
    enum class Code : uint8_t { Int, UInt, Float, Bool };

    Code code = Code::Int;
    uint8_t bits = 32;
    uint16_t lanes = 1;

    static constexpr Type signed_int(int bits) { return {Code::Int, static_cast<uint8_t>(bits)}; }
    static constexpr Type unsigned_int(int bits) { return {Code::UInt, static_cast<uint8_t>(bits)}; }
    static constexpr Type floating(int bits) { return {Code::Float, static_cast<uint8_t>(bits)}; }
    static constexpr Type boolean() { return {Code::Bool, 1}; }
    /// The type of coordinates, extents and loop variables.
    static constexpr Type index() { return {}; }

    bool is_int() const { return code == Code::Int; }
    bool is_uint() const { return code == Code::UInt; }
    bool is_float() const { return code == Code::Float; }
    bool is_bool() const { return code == Code::Bool; }
    bool is_integer() const { return is_int() || is_uint(); }
    bool is_vector() const { return lanes > 1; }
    /// Overflow of signed 32 and 64-bit integers is undefined. All other integers wrap.
    bool wraps() const { return is_uint() || (is_int() && bits < 32); }
    /// Of one lane in memory.
    int bytes() const { return (bits + 7) / 8; }
    Type element() const { return with_lanes(1); }
    Type with_lanes(int count) const { return {code, bits, static_cast<uint16_t>(count)}; }

    bool operator==(const Type&) const = default;
};

/// `u8`, `f32x8`, `bool`.
std::string short_name(Type type);
/// As Halide's messages spell it: `uint8`, `float32`, `bool`.
std::string to_string(Type type);

} // namespace lw
