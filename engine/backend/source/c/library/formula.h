#pragma once

#include "engine/backend/source/c/library/function.h"

#include <span>
#include <string_view>

namespace lw::source::c {

/// How the values of one function are held, which decides the formulas that can define it.
enum Holding : uint8_t {
    as_scalars = 1,
    /// In arrays, for a compiler without vector types.
    as_arrays = 2,
    /// In a low and a high half, since some vector is wider than a register.
    as_halves = 4,
    as_vectors = 8,
    /// These two come on top of `as_vectors`, for vectors of 16 bytes or more.
    in_avx2 = 16,
    in_avx512 = 32,

    as_values = as_scalars | as_vectors,
    as_any_vectors = as_arrays | as_halves | as_vectors,
};

/// Which elements a formula is for.
enum Elements : uint16_t {
    of_i8 = 1,
    of_i16 = 2,
    of_i32 = 4,
    of_i64 = 8,
    of_u8 = 16,
    of_u16 = 32,
    of_u32 = 64,
    of_u64 = 128,
    of_f32 = 256,
    of_f64 = 512,
    of_bool = 1024,

    of_bytes = of_i8 | of_u8,
    of_shorts = of_i16 | of_u16,
    of_longs = of_i64 | of_u64,
    of_signed = of_i8 | of_i16 | of_i32 | of_i64,
    of_unsigned = of_u8 | of_u16 | of_u32 | of_u64,
    of_integers = of_signed | of_unsigned,
    of_floats = of_f32 | of_f64,
    of_any = of_integers | of_floats | of_bool,
};

/// What a formula that is worked out may ask.
struct Setting {
    const Function& function;
    /// Zero without vector types.
    int register_bytes = 0;

    bool is_x86() const { return register_bytes >= 32; }
    bool is_split(Type type) const { return register_bytes > 0 && bytes_of(type) > register_bytes; }
};

/// One way to define the functions of a word. The first that suits is taken. If none does, a function is defined half
/// by half or lane by lane, with the signature of the first for its elements.
///
/// A letter stands for a type. T is the function's and X its other type. From T come its Element, its Half, its Mask,
/// the Signed and the Unsigned of its size, the one that is twice as Wide, R for arithmetic that wraps, Z for an
/// unsigned element, F for a float that holds it with bits to spare, and I for int32 in as many lanes. Y is the mask of
/// X. A is any address, B is bool, C is int, L is int64_t, P and Q point to elements that are read and written, and V
/// is void.
struct Formula {
    std::string_view word;
    int holdings = as_values;
    int elements = of_any;
    /// The letter of the result, and then each parameter as its letter and name: `T Ta Tb`.
    std::string_view signature;
    /// In it `$T` is a type, `$add` the function of that word for T, `$add.W` the one for W, and `$convert.W.T` one
    /// that has two types. A type can also be spelt out, as in `$low.u8x16`. `@bits` and the like are facts of T.
    std::string_view body;
    /// In place of the body. It gives nothing if it does not suit.
    std::string (*make)(const Setting&) = nullptr;
};

std::span<const Formula> x86_formulas();
std::span<const Formula> arithmetic_formulas();
std::span<const Formula> math_formulas();
std::span<const Formula> conversion_formulas();
std::span<const Formula> shuffle_formulas();
std::span<const Formula> memory_formulas();

/// Statements that return a vector whose lanes are picked from those of the sources, counted through all of them.
/// The sources are expressions of one type, whose bits are taken for elements of the result. A negative pick is free.
std::string permutation(const Setting& setting, Type result, Type source, std::span<const std::string> sources,
                        std::span<const int> picks);

} // namespace lw::source::c
