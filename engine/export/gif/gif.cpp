#include "engine/export/gif/gif.h"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

namespace lw {
namespace {

constexpr Rgb colour_bits = 0xFFFFFF;
/// The one index that is no colour.
constexpr uint8_t see_through = 255;
constexpr int longest_delay = 0xFFFF;

/// Squared, and weighted as the eye weighs red, green and blue.
int64_t colour_distance(Rgb a, Rgb b) {
    const auto squared = [&](int shift) {
        const int64_t difference = static_cast<int64_t>((a >> shift) & 0xFF) - ((b >> shift) & 0xFF);
        return difference * difference;
    };
    return 3 * squared(16) + 4 * squared(8) + 2 * squared(0);
}

int append_bytes(GifFileType* file, const GifByteType* bytes, int count) {
    static_cast<std::string*>(file->UserData)->append(reinterpret_cast<const char*>(bytes), count);
    return count;
}

/// It writes to memory, so a failure is a fault of ours.
void expect_written(int status) {
    if (status != GIF_OK) {
        throw std::logic_error("the GIF could not be encoded");
    }
}

} // namespace

void PaletteChooser::count(std::span<const Rgb> pixels) {
    for (auto run = pixels.begin(); run != pixels.end();) {
        const auto end = std::find_if(run, pixels.end(), [&](Rgb pixel) { return pixel != *run; });
        counts_[*run & colour_bits] += end - run;
        run = end;
    }
}

std::vector<Rgb> PaletteChooser::choose(std::span<const Rgb> exact) const {
    struct Candidate {
        Rgb colour = 0;
        int64_t count = 0;
        /// To the nearest that is chosen.
        int64_t distance = 1 << 20;
    };
    std::vector<Candidate> candidates;
    candidates.reserve(counts_.size());
    for (const auto& [colour, count] : counts_) {
        candidates.push_back({colour, count});
    }
    std::vector<Rgb> palette;
    const auto take = [&](Rgb colour) {
        palette.push_back(colour);
        for (Candidate& candidate : candidates) {
            candidate.distance = std::min(candidate.distance, colour_distance(candidate.colour, colour));
        }
    };
    for (const Rgb colour : exact) {
        if (palette.size() < see_through && std::ranges::count(palette, colour & colour_bits) == 0) {
            take(colour & colour_bits);
        }
    }
    const auto loss = [](const Candidate& each) { return std::pair(each.count * each.distance, each.colour); };
    while (palette.size() < see_through && !candidates.empty()) {
        const Candidate most_missed = std::ranges::max(candidates, {}, loss);
        if (most_missed.distance == 0) {
            break;
        }
        take(most_missed.colour);
    }
    return palette;
}

GifEncoder::GifEncoder(int width, int height, std::vector<Rgb> palette)
    : width_(width), height_(height), palette_(std::move(palette)),
      shown_(static_cast<size_t>(width) * height, see_through) {
    int error = 0;
    file_ = EGifOpen(&bytes_, append_bytes, &error);
    if (file_ == nullptr) {
        throw std::bad_alloc();
    }
    std::array<GifColorType, 256> colours{};
    std::ranges::transform(palette_, colours.begin(), [](Rgb colour) {
        return GifColorType{static_cast<GifByteType>(colour >> 16), static_cast<GifByteType>(colour >> 8),
                            static_cast<GifByteType>(colour)};
    });
    const ColorMapObject map{.ColorCount = 256, .BitsPerPixel = 8, .Colors = colours.data()};
    EGifSetGifVersion(file_, true);
    expect_written(EGifPutScreenDesc(file_, width, height, 8, 0, &map));
    constexpr std::string_view application = "NETSCAPE2.0";
    constexpr std::array<uint8_t, 3> loop_for_ever{1, 0, 0};
    expect_written(EGifPutExtensionLeader(file_, APPLICATION_EXT_FUNC_CODE));
    expect_written(EGifPutExtensionBlock(file_, application.size(), application.data()));
    expect_written(EGifPutExtensionBlock(file_, loop_for_ever.size(), loop_for_ever.data()));
    expect_written(EGifPutExtensionTrailer(file_));
}

GifEncoder::~GifEncoder() {
    if (file_ != nullptr) {
        EGifCloseFile(file_, nullptr);
    }
}

uint8_t GifEncoder::index_of(Rgb colour) {
    const auto [entry, is_new] = nearest_.try_emplace(colour & colour_bits);
    if (is_new) {
        const auto nearest =
            std::ranges::min_element(palette_, {}, [&](Rgb other) { return colour_distance(colour, other); });
        entry->second = static_cast<uint8_t>(nearest - palette_.begin());
    }
    return entry->second;
}

void GifEncoder::add(std::span<const Rgb> pixels, int hundredths) {
    if (pixels.size() != shown_.size()) {
        throw std::logic_error("the frames of a GIF differ in size");
    }
    std::vector<uint8_t> next(pixels.size());
    for (size_t i = 0; i < pixels.size(); i++) {
        next[i] = i > 0 && pixels[i] == pixels[i - 1] ? next[i - 1] : index_of(pixels[i]);
    }
    if (next != shown_) {
        write_pending();
        pending_ = changes_to(next);
        shown_ = std::move(next);
    }
    pending_.hundredths = std::min(pending_.hundredths + hundredths, longest_delay);
}

GifEncoder::Patch GifEncoder::changes_to(const std::vector<uint8_t>& next) const {
    const auto at = [&](int x, int y) { return static_cast<size_t>(y) * width_ + x; };
    Patch patch{.left = width_, .top = height_};
    int right = 0;
    int bottom = 0;
    for (int y = 0; y < height_; y++) {
        for (int x = 0; x < width_; x++) {
            if (next[at(x, y)] != shown_[at(x, y)]) {
                patch.left = std::min(patch.left, x);
                patch.top = std::min(patch.top, y);
                right = std::max(right, x + 1);
                bottom = y + 1;
            }
        }
    }
    patch.width = right - patch.left;
    patch.height = bottom - patch.top;
    patch.indices.reserve(static_cast<size_t>(patch.width) * patch.height);
    for (int y = patch.top; y < bottom; y++) {
        for (int x = patch.left; x < right; x++) {
            patch.indices.push_back(next[at(x, y)] == shown_[at(x, y)] ? see_through : next[at(x, y)]);
        }
    }
    return patch;
}

void GifEncoder::write_pending() {
    if (pending_.indices.empty()) {
        return;
    }
    const GraphicsControlBlock control{
        .DisposalMode = DISPOSE_DO_NOT, .DelayTime = pending_.hundredths, .TransparentColor = see_through};
    std::array<GifByteType, 4> packed{};
    EGifGCBToExtension(&control, packed.data());
    expect_written(EGifPutExtension(file_, GRAPHICS_EXT_FUNC_CODE, packed.size(), packed.data()));
    expect_written(
        EGifPutImageDesc(file_, pending_.left, pending_.top, pending_.width, pending_.height, false, nullptr));
    expect_written(EGifPutLine(file_, pending_.indices.data(), static_cast<int>(pending_.indices.size())));
}

std::string GifEncoder::finish() {
    write_pending();
    expect_written(EGifCloseFile(std::exchange(file_, nullptr), nullptr));
    return std::move(bytes_);
}

} // namespace lw
