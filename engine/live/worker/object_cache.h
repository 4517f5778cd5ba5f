#pragma once

#include "engine/backend/llvm/jit.h"

#include <filesystem>
#include <mutex>

namespace lw {

/// Object code on disk, one file to a unit, which any number of processes may share. A file that is damaged or in
/// another format counts as missing, and a folder that cannot be written only makes compiling slower.
class ObjectCache : public ObjectStore {
public:
    static constexpr uintmax_t default_capacity = uintmax_t{256} << 20;

    /// With an empty path it keeps nothing.
    explicit ObjectCache(std::filesystem::path folder, uintmax_t capacity = default_capacity)
        : folder_(std::move(folder)), capacity_(capacity) {}

    /// Under XDG_CACHE_HOME, else under ~/.cache.
    static std::filesystem::path default_folder();

    std::optional<std::string> find(const std::string& key) override;
    /// Waits for `flush`, so that nobody waits for the disk to get their code.
    void keep(const std::string& key, std::string_view object) override;
    /// Writes what was kept, and past the capacity deletes what was used longest ago.
    void flush();

private:
    void trim();

    std::filesystem::path folder_;
    uintmax_t capacity_;
    std::mutex mutex_;
    std::vector<std::pair<std::string, std::string>> unwritten_;
    /// Reading the whole folder is slow, so it is done at the first write and then once in a while.
    uintmax_t bytes_until_trim_ = 0;
};

} // namespace lw
