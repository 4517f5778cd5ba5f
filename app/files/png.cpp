#include "app/files/picture.h"

#include <fmt/core.h>
#include <png.h>

#include <cstring>

namespace lw {
namespace {

// libpng's handler of errors must not return. An exception leaves it as a longjmp would, and runs our destructors.
[[noreturn]] void throw_png_error(png_structp png, png_const_charp message) {
    throw DataError(fmt::format("{} ({})", static_cast<const char*>(png_get_error_ptr(png)), message));
}

/// Its warnings are about chunks that hold no pixels.
void ignore_png_warning(png_structp, png_const_charp) {}

struct PngReader {
    ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, const_cast<char*>("is a damaged PNG file"),
                                             throw_png_error, ignore_png_warning);
    png_infop info = png_create_info_struct(png);
};

struct PngWriter {
    ~PngWriter() { png_destroy_write_struct(&png, &info); }

    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, const_cast<char*>("cannot be made as a PNG file"),
                                              throw_png_error, ignore_png_warning);
    png_infop info = png_create_info_struct(png);
};

void read_png_bytes(png_structp png, png_bytep into, size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (rest.size() < count) {
        throw DataError("is cut short");
    }
    std::memcpy(into, rest.data(), count);
    rest.remove_prefix(count);
}

void append_png_bytes(png_structp png, png_bytep bytes, size_t count) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(bytes), count);
}

std::vector<png_bytep> rows_of(Picture& picture) {
    std::vector<png_bytep> rows(picture.height);
    for (int y = 0; y < picture.height; y++) {
        rows[y] = picture.row(y);
    }
    return rows;
}

} // namespace

bool is_png(std::string_view bytes) {
    return bytes.starts_with("\x89PNG");
}

Picture decode_png(std::string_view bytes) {
    const PngReader reader;
    png_set_read_fn(reader.png, &bytes, read_png_bytes);
    png_read_info(reader.png, reader.info);
    png_set_expand(reader.png);
    png_set_swap(reader.png);
    png_set_interlace_handling(reader.png);
    png_read_update_info(reader.png, reader.info);
    Picture picture(static_cast<int>(png_get_image_width(reader.png, reader.info)),
                    static_cast<int>(png_get_image_height(reader.png, reader.info)),
                    png_get_channels(reader.png, reader.info), png_get_bit_depth(reader.png, reader.info));
    png_read_image(reader.png, rows_of(picture).data());
    return picture;
}

std::string encode_png(Picture& picture) {
    const int colour =
        (picture.channels >= 3 ? PNG_COLOR_MASK_COLOR : 0) | (picture.channels % 2 == 0 ? PNG_COLOR_MASK_ALPHA : 0);
    std::string bytes;
    const PngWriter writer;
    png_set_write_fn(writer.png, &bytes, append_png_bytes, [](png_structp) {});
    png_set_IHDR(writer.png, writer.info, picture.width, picture.height, picture.bits, colour, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(writer.png, writer.info);
    png_set_swap(writer.png);
    png_write_image(writer.png, rows_of(picture).data());
    png_write_end(writer.png, nullptr);
    return bytes;
}

} // namespace lw
