#pragma once

#include "engine/live/array.h"

namespace lw {

bool is_npy(std::string_view bytes);

/// The last axis of the file is dimension 0. Throws DataError, with a cause that reads on from the file's name.
SharedArray decode_npy(std::string_view bytes);

/// What stands before the array's own bytes in a .npy file.
std::string npy_header(const Array& array);

} // namespace lw
