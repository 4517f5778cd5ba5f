#include "engine/backend/source/devices/device_dialect.h"

#include "engine/backend/source/c/names.h"

#include <fmt/core.h>

#include <bit>
#include <map>
#include <regex>

namespace lw::source {
namespace {

constexpr LibraryFunction functions_in_c[] = {
    {"abs", "i32 i64", R"($T abs_$t($T x) {
    return $T(x < 0 ? $U(0) - $U(x) : $U(x));
})"},
    {"min", both_floats, R"($T min_$t($T a, $T b) {
    return a < b ? a : b;
})"},
    {"max", both_floats, R"($T max_$t($T a, $T b) {
    return b < a ? a : b;
})"},
    {"lowest_bit", "u32 u64", R"(int lowest_bit_$t($T x) {
    return highest_bit_$t(x & ($T(0) - x));
})"},
    {"insert_bits", "i32", R"($U insert_bits_$t($U word, $U bits, int first, int count) {
    $U mask = ((1u << count) - 1u) << first;
    return (word & ~mask) | ((bits << first) & mask);
})"},
};

} // namespace

std::string DeviceDialect::literal(Scalar value) const {
    if (!value.type.is_float()) {
        return integer_literal(value, words.wide_suffix);
    }
    const bool is_single = value.type.bits == 32;
    if (const auto digits = float_digits(value)) {
        return *digits + (is_single ? "f" : "");
    }
    const uint64_t bits = is_single ? std::bit_cast<uint32_t>(static_cast<float>(value.to_double())) : value.payload;
    return fmt::format("{}(0x{:X}u{})", function("from_bits", Type::unsigned_int(value.type.bits)), bits,
                       is_single ? "" : words.wide_suffix);
}

std::string DeviceDialect::conversion(Type /*from*/, Type to) const {
    return fmt::format("({})@0", type(to));
}

std::string DeviceDialect::function(std::string_view word, Type type) const {
    for (const LibraryFunctions functions : {own_functions(), LibraryFunctions(functions_in_c)}) {
        if (auto name = library_name(functions, word, type)) {
            return std::move(*name);
        }
    }
    static const std::map<std::string_view, std::string_view> of_floats = {
        {"abs", "fabs"}, {"round", "rint"}, {"fast_min", "fmin"}, {"fast_max", "fmax"}};
    const auto found = of_floats.find(word);
    const bool wraps = word == "u8" || word == "u16" || word == "i8" || word == "i16";
    return wraps ? std::string(word) : built_in(found != of_floats.end() ? found->second : word, type);
}

std::string DeviceDialect::definition(std::string_view name) const {
    std::string text = library_definition(own_functions(), name, *this);
    if (text.empty()) {
        text = library_definition(functions_in_c, name, *this);
    }
    return text.empty() || text.starts_with('#') ? text : fmt::format("{} {}", words.helper, text);
}

bool DeviceDialect::is_keyword(std::string_view word) const {
    return is_c_keyword(word) || word == "__global__" || word == "__device__" || word == "__shared__" ||
           word == "__restrict__" || word == "__kernel" || word == "__global" || word == "__local";
}

bool DeviceDialect::is_type(std::string_view word) const {
    static const std::regex types("void|bool|signed|unsigned|dim3|"
                                  "(u?(char|short|int|long|longlong)|half|float|double)(1|2|3|4|8|16)?");
    return std::regex_match(word.begin(), word.end(), types);
}

/// One list serves all three, so that a variable has one name whatever the format.
bool DeviceDialect::is_reserved(std::string_view word) const {
    static const std::regex reserved("global|local|constant|kernel|generic|pipe|uniform|quad|vec_step|"
                                     "read_only|write_only|read_write|threadIdx|blockIdx|blockDim|gridDim|warpSize|"
                                     "(cuda|hip|cu|cl)[A-Z].*|(cl|cles|pocl)_.*");
    return is_reserved_in_c(word) || std::regex_match(word.begin(), word.end(), reserved);
}

std::vector<std::string> DeviceDialect::quiet_clang() {
    std::vector<std::string> lines;
    for (const std::string_view group : {"unused", "tautological-compare", "parentheses", "constant-logical-operand"}) {
        lines.push_back(fmt::format("#pragma clang diagnostic ignored \"-W{}\"", group));
    }
    return lines;
}

} // namespace lw::source
