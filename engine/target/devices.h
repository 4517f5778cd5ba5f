#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace lw {

/// A Vulkan device, as plain data that the runtime fills in.
struct DeviceInfo {
    struct Limits {
        int threads_per_block = 0;
        std::array<int, 3> block_size{};
        std::array<int64_t, 3> block_count{};
        int64_t shared_bytes = 0;
        int64_t buffer_bytes = 0;
        int buffers_per_kernel = 0;
        int push_constant_bytes = 0;
        int subgroup_size = 0;
    };

    /// Counts from 0, as `--device` does.
    int number = 0;
    std::string name;
    /// `discrete`, `integrated`, `virtual`, `software` or `other`.
    std::string type;
    std::string driver;
    std::string api_version;
    Limits limits;
    /// What it has of `int8`, `int16`, `int64`, `float64`, `float-atomics`, `timestamps` and the like.
    std::vector<std::string> features;
    /// Why it cannot run kernels. Empty if it can.
    std::string unusable;
    /// It is taken when none is named.
    bool is_default = false;
};

struct DeviceList {
    std::vector<DeviceInfo> devices;
    /// If there are none, why not.
    std::string problem;
};

} // namespace lw
