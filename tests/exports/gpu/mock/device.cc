#include "device.hh"

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <utility>

namespace mock {
namespace {

std::vector<std::function<void()>> pending;
std::map<const void*, size_t> sizes;
/// Each command takes a millisecond.
double now = 0;

} // namespace

void destroy(const char* kind, void* handle) {
    mock_destroyed(kind, handle);
    wait();
    delete static_cast<double*>(handle);
}

void* allocate(size_t bytes) {
    mock_require(bytes > 0, "no allocation of zero bytes");
    void* memory = std::memset(std::malloc(bytes), 0x6b, bytes);
    sizes[memory] = bytes;
    return mock_made("memory", memory);
}

void release(void* memory) {
    mock_require(pending.empty(), "a wait before memory is freed");
    mock_destroyed("memory", memory);
    std::free(memory);
}

void copy(void* to, const void* from, size_t bytes, bool is_to_device) {
    mock_use("memory", is_to_device ? to : from);
    mock_require(bytes <= sizes.at(is_to_device ? to : from), "a copy within its allocation");
    pending.emplace_back([=] {
        std::memcpy(to, from, bytes);
        ++now;
    });
}

void launch(const Kernel& kernel, Extents blocks, Extents threads, size_t shared_bytes, void* const* values) {
    mock_require(threads.x * threads.y * threads.z - 1 < most_threads && threads.z <= most_threads_along[2],
                 "a block within the limits");
    mock_require(blocks.x > 0 && blocks.y - 1 < most_blocks_along[1] && blocks.z - 1 < most_blocks_along[2],
                 "a grid within the limits");
    mock_require(shared_bytes <= most_shared_bytes, "shared memory within the limit");
    std::vector<uint64_t> copies(kernel.parameters.size());
    for (size_t i = 0; i < copies.size(); ++i) {
        std::memcpy(&copies[i], values[i], kernel.parameters[i].size);
        if (kernel.parameters[i].is_pointer) {
            mock_use("memory", reinterpret_cast<void*>(copies[i]));
        }
    }
    pending.emplace_back([=, &kernel]() mutable {
        std::vector<void*> addresses;
        for (uint64_t& value : copies) {
            addresses.push_back(&value);
        }
        run_grid(kernel, blocks, threads, shared_bytes, addresses.data());
        ++now;
    });
}

void record(void* event) {
    mock_use("event", event);
    *static_cast<double*>(event) = -1;
    pending.emplace_back([=] { *static_cast<double*>(event) = now; });
}

float elapsed(void* start, void* stop) {
    mock_use("event", start);
    mock_use("event", stop);
    const double from = *static_cast<double*>(start);
    const double to = *static_cast<double*>(stop);
    mock_require(from >= 0 && to >= 0, "events that have happened");
    return static_cast<float>(to - from);
}

void wait() {
    for (const auto& command : std::exchange(pending, {})) {
        command();
    }
}

} // namespace mock
