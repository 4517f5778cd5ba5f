#include "engine/backend/source/c/library/formula.h"

#include <fmt/ranges.h>

#include <bit>
#include <numeric>
#include <vector>

namespace lw::source::c {
namespace {

std::vector<int> counted_from(int first, int count) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), first);
    return numbers;
}

std::string half_of_vector(const Setting& setting) {
    const int half = setting.function.type.lanes / 2;
    const int first = setting.function.word == "low" ? 0 : half;
    return half == 1
               ? fmt::format("return v[{}];", first)
               : fmt::format("return __builtin_shufflevector(v, v, {});", fmt::join(counted_from(first, half), ", "));
}

std::string joined_vector(const Setting& setting) {
    return fmt::format("return __builtin_shufflevector(low, high, {});",
                       fmt::join(counted_from(0, setting.function.type.lanes), ", "));
}

std::string ramp(const Setting& setting) {
    return fmt::format(
        "static const $E lanes[] = {{{}}};\nreturn $add($splat(first), $mul($load(lanes, 0), $splat(step)));",
        fmt::join(counted_from(0, setting.function.type.lanes), ", "));
}

std::vector<std::string> names_of_operands(int count) {
    std::vector<std::string> names;
    names.reserve(count);
    for (int i = 0; i < count; ++i) {
        names.push_back(fmt::format("v{}", i));
    }
    return names;
}

std::string interleave_in_memory(const Function& function, int lanes) {
    std::string text = fmt::format("$E all[{}] = {{0}};\n", function.other.lanes);
    for (int i = 0; i < function.count; ++i) {
        text += !function.type.is_vector()
                    ? fmt::format("all[{0}] = v{0};\n", i)
                    : fmt::format("for (int i = 0; i < {0}; i++) {{\nall[@count * i + {1}] = $lane(v{1}, i);\n}}\n",
                                  lanes, i);
    }
    return text + "return $load.X(all, 0);";
}

/// A transposition takes n log n shuffles so, and n squared in one step.
std::string interleave_in_pairs(const Function& function) {
    std::vector<std::string> merged = names_of_operands(function.count);
    std::string text;
    for (Type type = function.type; merged.size() > 1; type.lanes *= 2) {
        const size_t half = merged.size() / 2;
        for (size_t i = 0; i < half; ++i) {
            const std::string name = fmt::format("w{}_{}", half, i);
            text += fmt::format("const $type.{1} {2} = $interleave.{0}.{1}.2({3}, {4});\n", short_name(type),
                                short_name(type.with_lanes(2 * type.lanes)), name, merged[i], merged[i + half]);
            merged[i] = name;
        }
        merged.resize(half);
    }
    return text + fmt::format("return {};", merged[0]);
}

std::string interleave(const Setting& setting) {
    const Function& function = setting.function;
    const int lanes = function.lanes > 0 ? function.lanes : function.type.lanes;
    if (setting.register_bytes == 0 || !function.type.is_vector()) {
        return interleave_in_memory(function, lanes);
    }
    if (function.lanes == 0 && function.count > 2 && std::has_single_bit(static_cast<unsigned>(function.count))) {
        return interleave_in_pairs(function);
    }
    std::vector<int> picks(function.other.lanes, -1);
    for (int lane = 0; lane < lanes * function.count; ++lane) {
        picks[lane] = lane % function.count * function.type.lanes + lane / function.count;
    }
    return permutation(setting, function.other, function.type, names_of_operands(function.count), picks);
}

std::string reduce_by_halves(const Setting& setting) {
    return fmt::format("return {}($combine.H($low(v), $high(v)));", setting.function.type.lanes > 2 ? "$same.H" : "");
}

constexpr Formula shuffle_table[] = {
    {"low high", as_halves, of_any, "H Tv", "return v.@word;"},
    {"low high", as_vectors, of_any, "H Tv", {}, half_of_vector},
    {"join", as_halves, of_any, "T Hlow Hhigh", "const $T r = {low, high};\nreturn r;"},
    {"join", as_vectors, of_any, "T Hlow Hhigh", {}, joined_vector},
    {"lane", as_halves, of_any, "E Tv Ci", "return i < @half ? $lane.H(v.low, i) : $lane.H(v.high, i - @half);"},
    {"lane", as_any_vectors, of_any, "E Tv Ci", "return v@at[i];"},
    {"splat", as_vectors, of_any, "T Ex", "const $T zero = {0};\nreturn x - zero;"},
    {"splat", as_arrays, of_any, "T Ex", "$T r;\nfor (int i = 0; i < @lanes; i++) {\nr.lane[i] = x;\n}\nreturn r;"},
    {"ramp", as_any_vectors, of_integers, "T Efirst Estep", {}, ramp},
    {"interleave", as_any_vectors, of_any, "X T*", {}, interleave},
    // In any order, and in the order of the first `count` lanes.
    {"reduce", as_halves | as_vectors, of_any, "E Tv", {}, reduce_by_halves},
    {"reduce", as_arrays, of_any, "E Tv", R"(
        $E total = v.lane[0];
        for (int i = 1; i < @lanes; i++) {
            total = $combine.E(total, v.lane[i]);
        }
        return total;)"},
    {"fold", as_any_vectors, of_any, "E Tv Ccount", R"(
        $E total = $lane(v, 0);
        for (int i = 1; i < count; i++) {
            total = $combine.E(total, $lane(v, i));
        }
        return total;)"},
};

} // namespace

std::span<const Formula> shuffle_formulas() {
    return shuffle_table;
}

} // namespace lw::source::c
