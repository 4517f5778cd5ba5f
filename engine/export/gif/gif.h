#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

struct GifFileType;

namespace lw {

/// 0xRRGGBB. The highest byte does not count.
using Rgb = uint32_t;

/// Chooses the one palette of an animation from some of its frames.
class PaletteChooser {
public:
    void count(std::span<const Rgb> pixels);
    /// At most 255: those of `exact` first, then whatever would otherwise be most missed. So flat areas keep their
    /// colours, and the rest goes to the edges of letters.
    std::vector<Rgb> choose(std::span<const Rgb> exact) const;

private:
    std::unordered_map<Rgb, int64_t> counts_;
};

/// Encodes an animation that loops. A pixel gets the nearest colour, with no dithering, and a frame stores only what
/// has changed.
class GifEncoder {
public:
    GifEncoder(int width, int height, std::vector<Rgb> palette);
    GifEncoder(const GifEncoder&) = delete;
    GifEncoder& operator=(const GifEncoder&) = delete;
    ~GifEncoder();

    /// Row by row. A frame that changes nothing only makes the one before it last longer.
    void add(std::span<const Rgb> pixels, int hundredths);
    /// The bytes of the file. Nothing can be added after it.
    std::string finish();

private:
    /// A rectangle of indices into the palette.
    struct Patch {
        int left = 0;
        int top = 0;
        int width = 0;
        int height = 0;
        std::vector<uint8_t> indices;
        int hundredths = 0;
    };

    uint8_t index_of(Rgb colour);
    Patch changes_to(const std::vector<uint8_t>& next) const;
    void write_pending();

    int width_;
    int height_;
    std::vector<Rgb> palette_;
    std::unordered_map<Rgb, uint8_t> nearest_;
    /// What a viewer shows after all frames so far.
    std::vector<uint8_t> shown_;
    /// The latest frame, which waits until its length is known.
    Patch pending_;
    std::string bytes_;
    GifFileType* file_ = nullptr;
};

} // namespace lw
