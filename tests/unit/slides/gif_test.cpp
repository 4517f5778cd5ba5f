#include "tests/support/decoded_gif.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

TEST(GifEncoder, StoresOnlyWhatChangesAndJoinsEqualFrames) {
    const std::vector<Rgb> first(20 * size_t{10}, 0xFFFFFF);
    std::vector<Rgb> second = first;
    second[3 * 20 + 4] = 0x2492E9;
    second[5 * 20 + 7] = 0x1A1F2B;
    GifEncoder encoder(20, 10, {0xFFFFFF, 0x2492E9, 0x1A1F2B});
    encoder.add(first, 10);
    encoder.add(second, 20);
    encoder.add(second, 250);
    encoder.add(first, 5);
    const DecodedGif gif = decode_gif(encoder.finish());
    EXPECT_TRUE(gif.loops);
    using testing::FieldsAre;
    EXPECT_THAT(gif.frames,
                testing::ElementsAre(FieldsAre(first, 10, 200), FieldsAre(second, 270, 12), FieldsAre(first, 5, 12)));
}

TEST(GifEncoder, GivesAColourThatItLacksTheNearest) {
    GifEncoder encoder(2, 1, {0x000000, 0xFF0000, 0xFFFFFF});
    encoder.add(std::vector<Rgb>{0xFFE01010, 0xFFF0F0F0}, 10);
    EXPECT_THAT(decode_gif(encoder.finish()).frames[0].pixels, testing::ElementsAre(0xFF0000, 0xFFFFFF));
}

TEST(PaletteChooser, KeepsTheGivenColoursAndFlatAreasAmongThousandsOfOthers) {
    std::vector<Rgb> pixels(5000, 0xC2E0F9);
    pixels.reserve(9096);
    for (Rgb stray = 0; stray < 4096; stray++) {
        pixels.push_back((stray & 0xF00) << 12 | (stray & 0xF0) << 8 | (stray & 0xF) << 4);
    }
    PaletteChooser chooser;
    chooser.count(pixels);
    const std::vector<Rgb> palette = chooser.choose(std::vector<Rgb>{0xFF123456});
    EXPECT_EQ(palette.size(), 255);
    EXPECT_THAT(palette, testing::IsSupersetOf({0x123456, 0xC2E0F9}));
}

} // namespace
} // namespace lw
