#pragma once

#include "engine/live/array.h"

namespace lw {

/// Reads a .npy, PNG or JPEG file, known by its content. Throws DataError.
DataFile read_data_file(const std::string& path);

/// Throws DataError unless `write_data_file` can store such an array under this name.
void check_writable(const std::string& path, const Shape& shape);

/// Writes a .npy, PNG or JPEG file, chosen by its extension, atomically. Throws DataError.
/// Gives the conversion, such as "from float32 (0 to 1) to uint16 (0 to 65535)", if the format made one necessary.
std::string write_data_file(const std::string& path, const Array& array);

} // namespace lw
