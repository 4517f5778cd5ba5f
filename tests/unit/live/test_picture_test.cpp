#include "engine/live/picture/axes.h"
#include "engine/live/test_picture.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

std::vector<double> test_picture_values(Type type, const Shape& shape) {
    Array array(type, shape);
    fill_test_picture(array);
    std::vector<double> values(array.count());
    for (int64_t offset = 0; offset < array.count(); ++offset) {
        values[offset] = array.get(offset).to_double();
    }
    return values;
}

TEST(TestPicture, FindsThePictureInAShape) {
    EXPECT_EQ(guess_axes({{0, 64}, {0, 48}, {0, 3}}), (PictureAxes{0, 1, 2}));
    EXPECT_EQ(guess_axes({{0, 4}, {0, 64}, {0, 48}}), (PictureAxes{1, 2, 0}));
    EXPECT_EQ(guess_axes({{0, 64}, {0, 48}, {0, 16}, {0, 3}}), (PictureAxes{0, 1, -1}));
    EXPECT_EQ(guess_axes({{0, 1}, {0, 48}}), (PictureAxes{1, -1, -1}));
    EXPECT_EQ(guess_axes({}), PictureAxes());
}

TEST(TestPicture, IsTheSamePictureInEveryTypeAndUsesItsRange) {
    const Shape shape{{-5, 160}, {0, 120}};
    const std::vector<double> levels = test_picture_values(Type::floating(32), shape);
    EXPECT_LT(std::ranges::min(levels), 0.1);
    EXPECT_GT(std::ranges::max(levels), 0.9);
    for (const auto& [type, white] : {std::pair(Type::unsigned_int(8), 255), std::pair(Type::signed_int(8), 127),
                                      std::pair(Type::unsigned_int(16), 65535), std::pair(Type::signed_int(64), 255),
                                      std::pair(Type::boolean(), 1)}) {
        const std::vector<double> values = test_picture_values(type, shape);
        for (size_t index = 0; index < values.size(); ++index) {
            ASSERT_NEAR(values[index], levels[index] * white, 0.51) << to_string(type);
        }
    }
}

TEST(TestPicture, HasTheSameColoursPlanarAndInterleaved) {
    constexpr int pixels = 64 * 48;
    const std::vector<double> planar = test_picture_values(Type::unsigned_int(8), {{0, 64}, {0, 48}, {0, 3}});
    const std::vector<double> interleaved = test_picture_values(Type::unsigned_int(8), {{0, 4}, {0, 64}, {0, 48}});
    for (int pixel = 0; pixel < pixels; ++pixel) {
        for (int channel = 0; channel < 4; ++channel) {
            ASSERT_EQ(interleaved[4 * pixel + channel], channel == 3 ? 255 : planar[channel * pixels + pixel]);
        }
    }
    EXPECT_GT(planar[2 * pixels], planar[0] + 30) << "the sky is blue";
}

TEST(TestPicture, FillsEveryElementOfAwkwardShapes) {
    for (const Shape& shape : std::vector<Shape>{{},
                                                 {{0, 0}, {0, 9}},
                                                 {{0, 1000}},
                                                 {{0, 2}, {0, 2}},
                                                 {{0, 20'000}, {0, 2}},
                                                 {{0, 2}, {0, 3000}},
                                                 {{0, 9}, {0, 7}, {0, 5}, {0, 2}}}) {
        for (const double level : test_picture_values(Type::floating(64), shape)) {
            ASSERT_TRUE(level > 0 && level <= 1) << level << " in " << to_string(shape);
        }
    }
}

} // namespace
} // namespace lw
