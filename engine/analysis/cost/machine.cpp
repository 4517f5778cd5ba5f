#include "engine/analysis/cost/machine.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

namespace lw {
namespace {

/// From the kernel, which knows them on every processor. `sysconf` gives zeros on Arm.
std::vector<CacheLevel> read_caches() {
    std::vector<CacheLevel> caches;
    for (int index = 0;; index++) {
        const std::string folder = fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/", index);
        std::string type;
        int level = 0;
        int64_t kibibytes = 0;
        if (!(std::ifstream(folder + "type") >> type)) {
            break;
        }
        std::ifstream(folder + "level") >> level;
        std::ifstream(folder + "size") >> kibibytes;
        if (type != "Instruction" && kibibytes > 0) {
            caches.push_back({fmt::format("L{}", level), kibibytes * 1024});
        }
    }
    std::ranges::sort(caches, {}, &CacheLevel::bytes);
    return caches;
}

} // namespace

const std::vector<CacheLevel>& host_caches() {
    static const std::vector<CacheLevel> caches = read_caches();
    return caches;
}

const CacheLevel* cache_that_holds(const std::vector<CacheLevel>& caches, double bytes) {
    const auto found = std::ranges::find_if(
        caches, [&](const CacheLevel& cache) { return bytes <= static_cast<double>(cache.bytes); });
    return found != caches.end() ? &*found : nullptr;
}

} // namespace lw
