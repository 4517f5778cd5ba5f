#include "app/files/picture.h"

#include <fmt/core.h>

#include <array>
#include <cstdio>
#include <cstdlib>

// It needs <cstdio> first.
#include <jpeglib.h>

#include <jerror.h>

namespace lw {
namespace {

constexpr int jpeg_quality = 95;

// libjpeg's handler of errors must not return. An exception leaves it as a longjmp would, and runs our destructors.
[[noreturn]] void throw_jpeg_error(j_common_ptr codec) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    codec->err->format_message(codec, message.data());
    throw DataError(
        fmt::format("cannot be {} as a JPEG file ({})", codec->is_decompressor != 0 ? "read" : "made", message.data()));
}

/// libjpeg only warns where pixels are missing, and makes them grey.
void refuse_lost_pixels(j_common_ptr codec, int level) {
    const int code = codec->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR && code != JWRN_NOT_SEQUENTIAL) {
        throw_jpeg_error(codec);
    }
}

template <typename State>
struct JpegCodec {
    JpegCodec() {
        state.err = jpeg_std_error(&errors);
        errors.error_exit = throw_jpeg_error;
        errors.emit_message = refuse_lost_pixels;
    }
    ~JpegCodec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&state)); }

    jpeg_error_mgr errors{};
    State state{};
};

} // namespace

bool is_jpeg(std::string_view bytes) {
    return bytes.starts_with("\xFF\xD8\xFF");
}

Picture decode_jpeg(std::string_view bytes) {
    JpegCodec<jpeg_decompress_struct> codec;
    jpeg_decompress_struct& state = codec.state;
    jpeg_create_decompress(&state);
    jpeg_mem_src(&state, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_read_header(&state, TRUE);
    if (state.out_color_space != JCS_GRAYSCALE && state.out_color_space != JCS_RGB) {
        throw DataError("is in CMYK or another colour space that is not read: save it as RGB");
    }
    Picture picture(static_cast<int>(state.image_width), static_cast<int>(state.image_height), state.num_components, 8);
    jpeg_start_decompress(&state);
    for (int y = 0; y < picture.height; y++) {
        JSAMPROW row = picture.row(y);
        jpeg_read_scanlines(&state, &row, 1);
    }
    return picture;
}

std::string encode_jpeg(Picture& picture) {
    JpegCodec<jpeg_compress_struct> codec;
    jpeg_compress_struct& state = codec.state;
    jpeg_create_compress(&state);
    state.image_width = picture.width;
    state.image_height = picture.height;
    state.input_components = picture.channels;
    state.in_color_space = picture.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&state);
    jpeg_set_quality(&state, jpeg_quality, TRUE);
    unsigned char* memory = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&state, &memory, &size);
    jpeg_start_compress(&state, TRUE);
    for (int y = 0; y < picture.height; y++) {
        JSAMPROW row = picture.row(y);
        jpeg_write_scanlines(&state, &row, 1);
    }
    jpeg_finish_compress(&state);
    const std::unique_ptr<unsigned char, decltype(&std::free)> owner(memory, std::free);
    return {reinterpret_cast<const char*>(memory), size};
}

} // namespace lw
