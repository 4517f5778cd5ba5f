#pragma once

#include "engine/export/gif/gif.h"

#include <gif_lib.h>

#include <memory>
#include <stdexcept>

namespace lw {

/// A GIF as a viewer shows it.
struct DecodedGif {
    struct Frame {
        /// The whole picture, row by row.
        std::vector<Rgb> pixels;
        int hundredths = 0;
        /// Of the rectangle that it stores.
        int stored_pixels = 0;
    };

    int width = 0;
    int height = 0;
    bool loops = false;
    std::vector<Frame> frames;
};

inline DecodedGif decode_gif(std::string_view bytes) {
    const auto read = [](GifFileType* file, GifByteType* to, int count) {
        auto& rest = *static_cast<std::string_view*>(file->UserData);
        const size_t copied = rest.copy(reinterpret_cast<char*>(to), count);
        rest.remove_prefix(copied);
        return static_cast<int>(copied);
    };
    const bool loops = bytes.find(std::string_view("NETSCAPE2.0\3\1\0\0\0", 16)) != std::string_view::npos;
    const std::unique_ptr<GifFileType, void (*)(GifFileType*)> file(
        DGifOpen(&bytes, read, nullptr), [](GifFileType* open) { DGifCloseFile(open, nullptr); });
    if (!file || DGifSlurp(file.get()) != GIF_OK) {
        throw std::runtime_error("it is no GIF");
    }
    DecodedGif gif{file->SWidth, file->SHeight, loops};
    std::vector<Rgb> shown(static_cast<size_t>(gif.width) * gif.height);
    for (int number = 0; number < file->ImageCount; number++) {
        GraphicsControlBlock control{};
        DGifSavedExtensionToGCB(file.get(), number, &control);
        const GifImageDesc& box = file->SavedImages[number].ImageDesc;
        for (int i = 0; i < box.Width * box.Height; i++) {
            if (const int index = file->SavedImages[number].RasterBits[i]; index != control.TransparentColor) {
                const GifColorType& colour = file->SColorMap->Colors[index];
                shown[(box.Top + i / box.Width) * gif.width + box.Left + i % box.Width] =
                    colour.Red << 16 | colour.Green << 8 | colour.Blue;
            }
        }
        gif.frames.push_back({shown, control.DelayTime, box.Width * box.Height});
    }
    return gif;
}

} // namespace lw
