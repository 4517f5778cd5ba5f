#pragma once

// The expressions and buffers of an export's JSON, read only as docs/export-spirv.md tells.

#include "engine/ir/scalar.h"
#include "engine/runtime/device/device.h"

#include <nlohmann/json.hpp>

namespace lw::described {

using Json = nlohmann::json;

/// With its lanes, as in `int16x8`.
Type type_named(const std::string& word);
Scalar scalar_of(Type type, const Json& value);

struct Memory {
    struct Dimension {
        int64_t min = 0;
        int64_t extent = 0;
        int64_t stride = 0;
    };

    Type type;
    std::vector<Dimension> dimensions;
    std::vector<std::byte> bytes;
    std::unique_ptr<VulkanBuffer> twin;
    bool host_is_stale = false;
    bool device_is_stale = false;
};

/// What a step can see.
struct Scope {
    const Json* shared = nullptr;
    std::map<std::string, Scalar> variables;
    std::map<std::string, std::vector<Scalar>> vectors;
    std::map<std::string, std::shared_ptr<Memory>> buffers;
    std::map<std::string, std::shared_ptr<int64_t>> semaphores;

    void bind(const std::string& name, const Json& e);
    Scalar value(const Json& e, int lane = 0) const;
    int64_t integer(const Json& e, int lane = 0) const { return value(e, lane).payload; }
    int lanes(const Json& e) const;
    /// Throws if it is outside, or stale on the host.
    std::byte* element(const std::string& buffer, std::span<const Json> coordinates, int lane) const;
};

/// As it lies in memory.
void put(Scalar value, std::byte* place);

} // namespace lw::described
