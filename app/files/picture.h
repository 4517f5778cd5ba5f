#pragma once

// The codecs throw DataError, with a cause that reads on from the file's name.

#include "engine/live/array.h"

namespace lw {

/// Rows of pixels with their channels side by side, as the codecs hold them. Samples are in the machine's byte order.
struct Picture {
    /// Of zeros. Throws DataError if it is too large.
    Picture(int width, int height, int channels, int bits);

    uint8_t* row(int y) { return bytes.data() + static_cast<size_t>(y) * width * channels * (bits / 8); }

    int width;
    int height;
    /// Grey, grey and alpha, RGB, or RGBA.
    int channels;
    /// 8 or 16.
    int bits;
    std::vector<uint8_t> bytes;
};

/// As (x, y, c).
SharedArray to_array(const Picture& picture);

struct StoredPicture {
    Picture picture;
    /// What was done to the values, if anything.
    std::string conversion;
};

/// Of an (x, y) or (x, y, c) array, with no more bits than `most_bits`.
StoredPicture to_picture(const Array& array, int most_bits);

bool is_png(std::string_view bytes);
Picture decode_png(std::string_view bytes);
std::string encode_png(Picture& picture);

bool is_jpeg(std::string_view bytes);
Picture decode_jpeg(std::string_view bytes);
/// Of 8 bits, and one or three channels.
std::string encode_jpeg(Picture& picture);

} // namespace lw
