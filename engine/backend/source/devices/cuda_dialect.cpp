#include "engine/backend/source/devices/device_dialect.h"

#include <fmt/core.h>

#include <map>

namespace lw::source {
namespace {

/// Most atomic functions have no form for signed integers of 64 bits, and in HIP none has.
constexpr LibraryFunction cuda_functions[] = {
    {"count_bits", "u32", "int count_bits_u32($T x) {\n    return (int)__popc(x);\n}"},
    {"count_bits", "u64", "int count_bits_u64($T x) {\n    return (int)__popcll(x);\n}"},
    {"highest_bit", "u32", "int highest_bit_u32($T x) {\n    return 31 - (int)__clz((int)x);\n}"},
    {"highest_bit", "u64", "int highest_bit_u64($T x) {\n    return 63 - (int)__clzll((long long)x);\n}"},
    {"to_bits", "f64", "$U to_bits_f64(double x) {\n    return ($U)__double_as_longlong(x);\n}"},
    {"from_bits", "u64", "double from_bits_u64($U x) {\n    return __longlong_as_double((long long)x);\n}"},
    {"atomic_add", "i64", "void atomic_add_i64($T *at, $T x) {\n    atomicAdd(($U *)at, ($U)x);\n}"},
    {"atomic_and", "i64", "void atomic_and_i64($T *at, $T x) {\n    atomicAnd(($U *)at, ($U)x);\n}"},
    {"atomic_or", "i64", "void atomic_or_i64($T *at, $T x) {\n    atomicOr(($U *)at, ($U)x);\n}"},
    {"atomic_xor", "i64", "void atomic_xor_i64($T *at, $T x) {\n    atomicXor(($U *)at, ($U)x);\n}"},
    {"compare_and_swap", "i64", R"($T compare_and_swap_i64($T *at, $T seen, $T wanted) {
    return ($T)atomicCAS(($U *)at, ($U)seen, ($U)wanted);
})"},
    {"atomic_min", "i64", R"(void atomic_min_i64($T *at, $T x) {
    for ($T seen = *at, found; x < seen; seen = found) {
        if ((found = compare_and_swap_i64(at, seen, x)) == seen) return;
    }
})"},
    {"atomic_max", "i64", R"(void atomic_max_i64($T *at, $T x) {
    for ($T seen = *at, found; x > seen; seen = found) {
        if ((found = compare_and_swap_i64(at, seen, x)) == seen) return;
    }
})"},
};

class CudaDialect : public DeviceDialect {
public:
    CudaDialect()
        : DeviceDialect({.kernel = "extern \"C\" __global__",
                         .helper = "static __device__ inline",
                         .shared_space = "__shared__ ",
                         .restricted = "__restrict__ ",
                         .wide_suffix = "ll"}) {}

    std::string type(Type type) const override {
        if (!type.is_integer()) {
            return type.is_bool() ? "bool" : type.bits == 32 ? "float" : "double";
        }
        if (type.bits == 32) {
            return type.is_int() ? "int" : "unsigned";
        }
        const std::string size = type.bits == 8 ? "char" : type.bits == 16 ? "short" : "long long";
        return (type.is_uint() ? "unsigned " : type.bits == 8 ? "signed " : "") + size;
    }

    std::string position(LoopKind kind, int axis) const override {
        return fmt::format("{}.{}", kind == LoopKind::GpuBlock ? "blockIdx" : "threadIdx", "xyz"[axis]);
    }

    std::string_view position_in_grid() const override { return "blockIdx.x * blockDim.x + threadIdx.x"; }
    std::string_view exact_product(Type type) const override { return type.bits == 32 ? "__fmul_rn" : "__dmul_rn"; }
    std::vector<std::string> barrier(const Barrier& /*barrier*/) const override { return {"__syncthreads();"}; }

    std::vector<std::string> preamble(const std::set<std::string, std::less<>>& /*called*/,
                                      bool /*is_exact*/) const override {
        return {"#pragma nv_diag_suppress 177, 186, 514, 550  // unused variables, and comparisons that are settled"};
    }

    std::string block_attribute(const std::array<int64_t, 3>& threads) const override {
        return fmt::format("__launch_bounds__({})", threads[0] * threads[1] * threads[2]);
    }

private:
    LibraryFunctions own_functions() const override { return cuda_functions; }

    std::string built_in(std::string_view word, Type type) const override {
        static const std::map<std::string_view, std::string_view> renamed = {
            {"to_bits", "__float_as_uint"}, {"from_bits", "__uint_as_float"}, {"atomic_add", "atomicAdd"},
            {"atomic_min", "atomicMin"},    {"atomic_max", "atomicMax"},      {"atomic_and", "atomicAnd"},
            {"atomic_or", "atomicOr"},      {"atomic_xor", "atomicXor"},      {"compare_and_swap", "atomicCAS"},
        };
        const auto found = renamed.find(word);
        return found != renamed.end() ? std::string(found->second)
                                      : fmt::format("{}{}", word, type == Type::floating(32) ? "f" : "");
    }
};

class HipDialect : public CudaDialect {
public:
    /// Its `__fmul_rn` is a plain product, which the pragma in this file would not reach.
    std::string_view exact_product(Type /*type*/) const override { return {}; }

    std::vector<std::string> preamble(const std::set<std::string, std::less<>>& /*called*/,
                                      bool is_exact) const override {
        std::vector<std::string> lines = quiet_clang();
        lines.insert(lines.begin(), {"#ifndef __HIPCC_RTC__", "#include <hip/hip_runtime.h>", "#endif"});
        if (is_exact) {
            lines.emplace_back("#pragma clang fp contract(off)");
        }
        return lines;
    }
};

} // namespace

std::unique_ptr<DeviceDialect> make_cuda_dialect() {
    return std::make_unique<CudaDialect>();
}

std::unique_ptr<DeviceDialect> make_hip_dialect() {
    return std::make_unique<HipDialect>();
}

} // namespace lw::source
