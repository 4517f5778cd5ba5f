#include "app/files/data_files.h"

#include "app/files/npy.h"
#include "app/files/picture.h"
#include "engine/live/system/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace lw {
namespace {

enum class FileFormat : uint8_t { Npy, Png, Jpeg };

FileFormat format_of(const std::string& path) {
    std::string extension = std::filesystem::path(path).extension();
    std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
    if (extension == ".npy") {
        return FileFormat::Npy;
    }
    if (extension == ".png") {
        return FileFormat::Png;
    }
    if (extension == ".jpg" || extension == ".jpeg") {
        return FileFormat::Jpeg;
    }
    throw DataError(fmt::format("cannot tell which format to write '{}' in: end its name in .npy, .png or .jpg", path));
}

DataFile decode(std::string_view bytes) {
    if (is_npy(bytes)) {
        return {decode_npy(bytes)};
    }
    if (is_png(bytes) || is_jpeg(bytes)) {
        return {to_array(is_png(bytes) ? decode_png(bytes) : decode_jpeg(bytes)), true};
    }
    throw DataError(bytes.empty() ? "is empty" : "is not a .npy, PNG or JPEG file");
}

/// Puts the file's name before the cause that a codec gives.
template <typename Work>
auto naming_file(const std::string& path, const Work& work) {
    try {
        return work();
    } catch (const DataError& error) {
        throw DataError(fmt::format("'{}' {}", path, error.what()));
    }
}

} // namespace

DataFile read_data_file(const std::string& path) {
    const std::string bytes = read_file(path);
    return naming_file(path, [&] { return decode(bytes); });
}

void check_writable(const std::string& path, const Shape& shape) {
    const FileFormat format = format_of(path);
    const std::filesystem::path folder = std::filesystem::path(path).parent_path();
    if (std::error_code error; !folder.empty() && !std::filesystem::is_directory(folder, error)) {
        throw DataError(fmt::format("cannot write '{}': there is no folder '{}'", path, folder.string()));
    }
    if (format == FileFormat::Npy) {
        return;
    }
    const int64_t channels = shape.size() == 3 ? shape[2].extent : 1;
    const bool channels_suit = format == FileFormat::Png ? channels <= 4 : channels == 1 || channels == 3;
    if (shape.size() < 2 || shape.size() > 3 || !channels_suit) {
        throw DataError(fmt::format("'{}' cannot hold {}, only (x, y) or (x, y, c) with {} channels: write a .npy file",
                                    path, to_string(shape), format == FileFormat::Png ? "1 to 4" : "1 or 3"));
    }
}

std::string write_data_file(const std::string& path, const Array& array) {
    check_writable(path, array.shape());
    const FileFormat format = format_of(path);
    if (format == FileFormat::Npy) {
        write_atomically(path, {npy_header(array), {array.elements<char>(), array.bytes()}});
        return {};
    }
    std::string conversion;
    const std::string bytes = naming_file(path, [&] {
        StoredPicture stored = to_picture(array, format == FileFormat::Png ? 16 : 8);
        conversion = stored.conversion;
        return format == FileFormat::Png ? encode_png(stored.picture) : encode_jpeg(stored.picture);
    });
    write_atomically(path, {bytes});
    return conversion;
}

} // namespace lw
