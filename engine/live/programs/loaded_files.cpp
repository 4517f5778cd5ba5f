#include "engine/live/programs/loaded_files.h"

#include "engine/live/system/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <mutex>

namespace lw {
namespace {

constexpr size_t most_kept_files = 16;

struct KeptFile {
    std::string path;
    std::string version;
    SharedArray array;
};

struct FileShelf {
    std::mutex mutex;
    std::function<DataFile(const std::string&)> read;
    /// The last used first.
    std::list<KeptFile> files;
};

FileShelf& file_shelf() {
    static FileShelf shelf;
    return shelf;
}

SharedArray without_single_channel(const DataFile& file) {
    const Shape& shape = file.array->shape();
    if (!file.is_picture || shape[2].extent != 1) {
        return file.array;
    }
    auto grey = std::make_shared<Array>(file.array->type(), Shape{shape[0], shape[1]});
    std::copy_n(file.array->data(), grey->bytes(), grey->data());
    return grey;
}

} // namespace

void set_data_file_reader(std::function<DataFile(const std::string& path)> read) {
    const std::scoped_lock lock(file_shelf().mutex);
    file_shelf().read = std::move(read);
}

SharedArray loaded_file(const std::string& path) {
    const std::string version = version_of_file(path);
    if (version.empty()) {
        return nullptr;
    }
    FileShelf& shelf = file_shelf();
    const std::scoped_lock lock(shelf.mutex);
    if (!shelf.read) {
        throw DataError(fmt::format("'{}' cannot be read here", path));
    }
    const auto kept = std::ranges::find(shelf.files, path, &KeptFile::path);
    const bool is_current = kept != shelf.files.end() && kept->version == version;
    const SharedArray array = is_current ? kept->array : without_single_channel(shelf.read(path));
    shelf.files.remove_if([&](const KeptFile& file) { return file.path == path; });
    shelf.files.push_front({path, version, array});
    shelf.files.resize(std::min(shelf.files.size(), most_kept_files));
    return shelf.files.front().array;
}

std::optional<LoadedData> as_loaded_data(const SharedArray& array) {
    if (!array) {
        return std::nullopt;
    }
    LoadedData data{.type = array->type(), .bytes = {array, array->data()}};
    std::ranges::transform(array->shape(), std::back_inserter(data.extents), &Axis::extent);
    return data;
}

} // namespace lw
