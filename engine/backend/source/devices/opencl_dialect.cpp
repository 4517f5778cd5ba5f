#include "engine/backend/source/devices/device_dialect.h"

#include <fmt/format.h>

#include <algorithm>

namespace lw::source {
namespace {

constexpr LibraryFunction opencl_functions[] = {
    {"count_bits", "u32 u64", "int count_bits_$t($T x) {\n    return (int)popcount(x);\n}"},
    {"highest_bit", "u32 u64", "int highest_bit_$t($T x) {\n    return $W - (int)clz(x);\n}"},
};

class OpenClDialect : public DeviceDialect {
public:
    OpenClDialect()
        : DeviceDialect({.kernel = "__kernel",
                         .helper = "static inline",
                         .device_space = "__global ",
                         .shared_space = "__local ",
                         .restricted = "restrict ",
                         .wide_suffix = "l",
                         .passes_shared_arrays = true}) {}

    std::string type(Type type) const override {
        if (!type.is_integer()) {
            return type.is_bool() ? "bool" : type.bits == 32 ? "float" : "double";
        }
        const std::string size = type.bits == 8 ? "char" : type.bits == 16 ? "short" : type.bits == 32 ? "int" : "long";
        return (type.is_uint() ? "u" : "") + size;
    }

    std::string position(LoopKind kind, int axis) const override {
        return fmt::format("{}({})", kind == LoopKind::GpuBlock ? "get_group_id" : "get_local_id", axis);
    }

    std::string_view position_in_grid() const override { return "get_global_id(0)"; }

    std::vector<std::string> barrier(const Barrier& barrier) const override {
        return {fmt::format("barrier(CLK_LOCAL_MEM_FENCE{});",
                            barrier.fences_device_memory ? " | CLK_GLOBAL_MEM_FENCE" : "")};
    }

    std::vector<std::string> preamble(const std::set<std::string, std::less<>>& called, bool is_exact) const override {
        std::vector<std::string> lines = quiet_clang();
        lines.insert(lines.begin(), "#ifdef __clang__");
        lines.emplace_back("#endif");
        if (std::ranges::any_of(called, [](const std::string& name) { return name.starts_with("atom_"); })) {
            lines.emplace_back("#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable");
            lines.emplace_back("#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable");
        }
        if (is_exact) {
            lines.emplace_back("#pragma OPENCL FP_CONTRACT OFF");
        }
        return lines;
    }

    std::string block_attribute(const std::array<int64_t, 3>& threads) const override {
        return fmt::format("__attribute__((reqd_work_group_size({})))", fmt::join(threads, ", "));
    }

private:
    LibraryFunctions own_functions() const override { return opencl_functions; }

    std::string built_in(std::string_view word, Type operand) const override {
        if (word == "to_bits" || word == "from_bits") {
            return "as_" + type(word == "to_bits" ? Type::unsigned_int(operand.bits) : Type::floating(operand.bits));
        }
        constexpr std::string_view prefix = "atomic_";
        const bool swaps = word == "compare_and_swap";
        if (!swaps && !word.starts_with(prefix)) {
            return std::string(word);
        }
        return fmt::format("{}{}", operand.bits == 64 ? "atom_" : prefix, swaps ? "cmpxchg" : word.substr(prefix.size()));
    }
};

} // namespace

std::unique_ptr<DeviceDialect> make_opencl_dialect() {
    return std::make_unique<OpenClDialect>();
}

} // namespace lw::source
