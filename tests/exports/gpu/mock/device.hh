#pragma once

// A device with one stream that runs CUDA's and HIP's kernels on the processor. It does nothing until the host waits,
// so a missing wait gives a wrong result.

#include "mock.hh"

#include <functional>
#include <string>
#include <vector>

namespace mock {

struct Extents {
    unsigned x = 1, y = 1, z = 1;
};

struct Kernel {
    struct Parameter {
        size_t size = 0;
        bool is_pointer = false;
    };

    std::string name;
    std::vector<Parameter> parameters;
    std::function<void(void* const* values)> call;
};

constexpr const char* device_names[] = {"Mock One", "Mock Two 4090"};
constexpr int most_threads = 1024;
constexpr int most_threads_along[] = {1024, 1024, 64};
constexpr int most_blocks_along[] = {2147483647, 65535, 65535};
constexpr int most_shared_bytes = 96 * 1024;
constexpr size_t memory_bytes = size_t{1} << 30;

/// Null if the export has none of this name.
Kernel* find_kernel(const std::string& name);
void run_grid(const Kernel& kernel, Extents blocks, Extents threads, size_t shared_bytes, void* const* values);

template <typename Handle>
Handle make(const char* kind) {
    return static_cast<Handle>(mock_made(kind, new double(-1)));
}

void destroy(const char* kind, void* handle);
void* allocate(size_t bytes);
void release(void* memory);
void copy(void* to, const void* from, size_t bytes, bool is_to_device);
void launch(const Kernel& kernel, Extents blocks, Extents threads, size_t shared_bytes, void* const* values);
void record(void* event);
float elapsed(void* start, void* stop);
void wait();

} // namespace mock
