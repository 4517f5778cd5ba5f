// Each takes a buffer and an index. An address that lies outside the buffer is never formed, but for lanes that are
// off.

#include "engine/backend/source/c/library/formula.h"

#include <fmt/ranges.h>

#include <vector>

namespace lw::source::c {
namespace {

/// Without a phase, the last piece is moved back to end on the last lane, since what lies beyond may be outside the
/// buffer.
std::string load_and_shuffle(const Setting& setting) {
    const Type type = setting.function.type;
    const int stride = setting.function.count;
    const std::optional<int> phase = setting.function.phase;
    const int span = phase ? type.lanes * stride : (type.lanes - 1) * std::abs(stride) + 1;
    const int lowest = std::min((type.lanes - 1) * stride, 0);
    const auto start_of = [&](int piece) { return std::min(piece * type.lanes, span - type.lanes); };
    std::string text;
    std::vector<std::string> pieces;
    for (int piece = 0; piece * type.lanes < span; ++piece) {
        const int start = lowest + start_of(piece);
        pieces.push_back(fmt::format("v{}", piece));
        text += fmt::format("const $T v{} = $load(p, i {} {});\n", piece, start < 0 ? '-' : '+', std::abs(start));
    }
    std::vector<int> picks;
    for (int lane = 0; lane < type.lanes; ++lane) {
        const int position = lane * stride - lowest + phase.value_or(0);
        const int piece = position / type.lanes;
        picks.push_back(piece * type.lanes + position - start_of(piece));
    }
    return text + permutation(setting, type, type, pieces, picks);
}

/// A vector that is put together in memory cannot be loaded until all its lanes have arrived there.
std::string gather_in_registers(const Setting& setting) {
    const bool has_offsets = setting.function.word == "gather";
    std::vector<std::string> lanes;
    lanes.reserve(setting.function.type.lanes);
    for (int lane = 0; lane < setting.function.type.lanes; ++lane) {
        lanes.push_back(has_offsets ? fmt::format("p[i + offsets[{}]]", lane)
                                    : fmt::format("p[i + {} * stride]", lane));
    }
    return fmt::format("const $T r = {{{}}};\nreturn r;", fmt::join(lanes, ", "));
}

constexpr int as_whole_vectors = as_arrays | as_vectors;

constexpr Formula memory_table[] = {
    {"address", as_scalars, of_any, "A Pp Li", "return (void *)((uintptr_t)p + (uintptr_t)i * sizeof *p);"},
    {"prefetch", as_scalars, of_any, "V Pp Li", "__builtin_prefetch($address(p, i));"},

    {"load", as_whole_vectors, of_any, "T Pp Li", "$T r;\nmemcpy(&r, p + i, sizeof r);\nreturn r;"},
    {"load", as_halves, of_any, "T Pp Li", "return $join($load.H(p, i), $load.H(p, i + @half));"},
    {"load_once", as_whole_vectors, of_any, "T Pp Li", "return $load(p, i);"},
    {"load_once", as_halves, of_any, "T Pp Li", "return $join($same.H(p, i), $same.H(p, i + @half));"},
    {"store", as_whole_vectors, of_any, "V Qp Li Tv", "memcpy(p + i, &v, sizeof v);"},
    {"store", as_halves, of_any, "V Qp Li Tv", "$store.H(p, i, v.low);\n$store.H(p, i + @half, v.high);"},

    {"load_first", as_whole_vectors, of_any, "T Pp Li Ccount",
     "$T r = $splat(0);\nmemcpy(&r, p + i, (size_t)count * sizeof *p);\nreturn r;"},
    {"load_first", as_halves, of_any, "T Pp Li Ccount", R"(
        if (count <= @half) {
            return $join($same.H(p, i, count), $splat.H(0));
        }
        return $join($load.H(p, i), $same.H(p, i + @half, count - @half));)"},
    {"store_first", as_whole_vectors, of_any, "V Qp Li Tv Ccount", "memcpy(p + i, &v, (size_t)count * sizeof *p);"},
    {"store_first", as_halves, of_any, "V Qp Li Tv Ccount", R"(
        if (count <= @half) {
            $same.H(p, i, v.low, count);
        } else {
            $store.H(p, i, v.low);
            $same.H(p, i + @half, v.high, count - @half);
        })"},

    {"load_masked", as_whole_vectors, of_any, "T Pp Li Mm", "return $gather_masked(p, i, $ramp.I(0, 1), m);"},
    {"load_masked", as_halves, of_any, "T Pp Li Mm",
     "return $join($same.H(p, i, m.low), $same.H(p, i + @half, m.high));"},
    {"store_masked", as_whole_vectors, of_any, "V Qp Li Tv Mm", "$scatter_masked(p, i, $ramp.I(0, 1), v, m);"},
    {"store_masked", as_halves, of_any, "V Qp Li Tv Mm",
     "$same.H(p, i, v.low, m.low);\n$same.H(p, i + @half, v.high, m.high);"},

    {"load_every", as_vectors, of_any, "T Pp Li", {}, load_and_shuffle},
    {"load_every", as_halves, of_any, "T Pp Li", "return $join($same.H(p, i), $same.H(p, i + @half * @count));"},
    {"load_every", as_arrays, of_any, "T Pp Li", "return $load_strided(p, i + @phase, @count);"},
    {"load_strided", as_vectors, of_any, "T Pp Li Lstride", {}, gather_in_registers},
    {"load_strided", as_halves, of_any, "T Pp Li Lstride",
     "return $join($same.H(p, i, stride), $same.H(p, i + @half * stride, stride));"},
    {"load_strided", as_arrays, of_any, "T Pp Li Lstride", "return $gather(p, i, $ramp.I(0, (int32_t)stride));"},
    {"store_strided", as_halves, of_any, "V Qp Li Lstride Tv",
     "$same.H(p, i, stride, v.low);\n$same.H(p, i + @half * stride, stride, v.high);"},
    {"store_strided", as_whole_vectors, of_any, "V Qp Li Lstride Tv",
     "for (int k = 0; k < @lanes; k++) {\np[i + k * stride] = v@at[k];\n}"},

    {"gather", as_vectors, of_any, "T Pp Li Ioffsets", {}, gather_in_registers},
    {"gather", as_arrays, of_any, "T Pp Li Ioffsets", "return $gather_masked(p, i, offsets, $splat.M(-1));"},
    {"gather_masked", as_whole_vectors, of_any, "T Pp Li Ioffsets Mm", R"(
        $E lanes[@lanes];
        for (int k = 0; k < @lanes; k++) {
            lanes[k] = m@at[k] ? p[i + offsets@at[k]] : 0;
        }
        return $load(lanes, 0);)"},
    {"scatter", as_whole_vectors, of_any, "V Qp Li Ioffsets Tv",
     "for (int k = 0; k < @lanes; k++) {\np[i + offsets@at[k]] = v@at[k];\n}"},
    {"scatter_masked", as_whole_vectors, of_any, "V Qp Li Ioffsets Tv Mm", R"(
        for (int k = 0; k < @lanes; k++) {
            if (m@at[k]) {
                p[i + offsets@at[k]] = v@at[k];
            }
        })"},

    {"atomic_read", as_scalars, of_any, "T Pp Li", "$T r;\n__atomic_load(p + i, &r, __ATOMIC_RELAXED);\nreturn r;"},
    // It stores unless the element is no longer what was seen, and then says what it is.
    {"atomic_replace", as_scalars, of_any, "B Qp Li Qseen Tv",
     "return __atomic_compare_exchange(p + i, seen, &v, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);"},
    {"atomic", as_scalars, of_integers, "V Qp Li Tv", "__atomic_fetch_@combine(p + i, v, __ATOMIC_RELAXED);"},
    {"atomic_loop", as_scalars, of_any, "V Qp Li Tv",
     "$T seen = $atomic_read(p, i);\nwhile (!$atomic_replace(p, i, &seen, $combine(seen, v))) {\n}"},
};

} // namespace

std::span<const Formula> memory_formulas() {
    return memory_table;
}

} // namespace lw::source::c
