#include "engine/base/cancel.h"
#include "tests/unit/image/arrays.h"
#include "views/image/data/choices.h"
#include "views/image/data/viewport.h"

#include <gmock/gmock.h>

#include <cfloat>

namespace lw::image {
namespace {

using testing::ElementsAre;

constexpr Type u8 = Type::unsigned_int(8);
constexpr Type f32 = Type::floating(32);
const Shape square{{0, 100}, {0, 100}};

Wish wish_for(const SharedArray& array, LevelChoice choice = {}) {
    return {"buffer", {array, first_slice(array->shape())}, choice};
}

std::shared_ptr<const Picture> picture_of(const SharedArray& array, LevelChoice choice = {}) {
    return prepare({wish_for(array, choice)}).front();
}

QRgb pixel_of(const Picture& picture, int column, int row) {
    return picture.pyramid.front().pixel(column, row) & 0xFFFFFF;
}

std::vector<std::string> names_on_show(const Choices& choices) {
    std::vector<std::string> names;
    for (const Wish& wish : choices.wishes()) {
        names.push_back(wish.name);
    }
    return names;
}

TEST(Plane, ReadsTheChosenSliceInTheArraysOwnCoordinates) {
    Plane plane = wish_for(array_of(f32, {{-2, 6}, {10, 5}, {0, 7}}, own_offset)).plane;
    plane.slice.position[2] = 3;
    EXPECT_EQ(plane.at(4, 2, 0).to_double(), 4 + 2 * 6 + 3 * 30);
    EXPECT_EQ(plane.coordinates(1, 2).toStdString(), "(−1, 12, 3)");
    EXPECT_EQ(plane.bounds(), QRectF(-2, 10, 6, 5));

    plane.slice.axes = {.across = 2, .down = 0};
    std::vector<double> row;
    plane.visit_row(1, 4, 5, 0, [&](int64_t, auto value) { row.push_back(double(value)); });
    EXPECT_THAT(row, ElementsAre(35, 65, 95));
}

TEST(Plane, StepsThroughColourThenChannelsThenSlices) {
    const Shape shape{{0, 8}, {0, 8}, {0, 3}, {5, 2}};
    std::vector<Slice> slices{first_slice(shape)};
    std::string seen = describe(slices.back(), shape).toStdString();
    while (step(slices.back(), shape, true) != slices.back()) {
        slices.push_back(step(slices.back(), shape, true));
        seen += describe(slices.back(), shape).toStdString();
        EXPECT_EQ(step(slices.back(), shape, false), slices[slices.size() - 2]);
    }
    EXPECT_EQ(seen, "(x, y, RGB, 5)(x, y, 0, 5)(x, y, 1, 5)(x, y, 2, 5)"
                    "(x, y, RGB, 6)(x, y, 0, 6)(x, y, 1, 6)(x, y, 2, 6)");
}

TEST(Plane, PrintsIntegersExactlyAndFloatsShortly) {
    const auto text = [](Scalar value) { return format_value(value, 3).toStdString(); };
    EXPECT_EQ(text(Scalar::highest(Type::unsigned_int(64))), "18446744073709551615");
    EXPECT_EQ(text(Scalar::lowest(Type::signed_int(64))), "−9223372036854775808");
    EXPECT_EQ(text(Scalar::from_int(Type::boolean(), 1)), "true");
    EXPECT_EQ(text(Scalar::from_double(f32, -0.0000123456)), "−1.23e−5");
    EXPECT_EQ(text(Scalar::from_double(f32, 65535)), "65535");
    EXPECT_EQ(text(Scalar::from_double(f32, 2e10)), "2e10");
    EXPECT_EQ(text(Scalar::from_double(f32, -INFINITY)), "−∞");
}

TEST(Levels, RunFromBlackToWhiteInEveryType) {
    for (const int bits : {8, 16, 32, 64}) {
        for (const Type type : {Type::signed_int(bits), Type::unsigned_int(bits), Type::floating(std::max(bits, 32))}) {
            const auto picture = picture_of(array_of(type, {{0, 3}, {0, 2}}, [](int64_t at) { return 10 + 10 * at; }));
            EXPECT_EQ(picture->levels, (Levels{10, 60})) << to_string(type);
            EXPECT_EQ(pixel_of(*picture, 0, 0), 0x000000);
            EXPECT_EQ(pixel_of(*picture, 1, 0), 0x333333);
            EXPECT_EQ(pixel_of(*picture, 2, 1), 0xFFFFFF);
        }
    }
    EXPECT_EQ(pixel_of(*picture_of(array_of(Type::boolean(), square, [](int64_t) { return 1; })), 0, 0), 0xFFFFFF);
}

TEST(Levels, DivergeAboutZeroForSignedDataButNotForAnUndershoot) {
    const auto gradient = picture_of(array_of(f32, {{0, 2}, {0, 2}}, [](int64_t at) { return at - 2; }));
    EXPECT_EQ(gradient->levels, (Levels{-2, 2, true}));
    EXPECT_EQ(pixel_of(*gradient, 0, 0), 0xFFA45C);
    EXPECT_EQ(pixel_of(*gradient, 0, 1), 0x101217);
    EXPECT_GT(qBlue(pixel_of(*gradient, 1, 1)), qRed(pixel_of(*gradient, 1, 1)));

    const SharedArray peaks = array_of(f32, square, [](int64_t at) {
        return at % 50 == 0 ? 9 : at % 50 == 1 ? -1 : 0;
    });
    EXPECT_TRUE(picture_of(peaks)->levels.diverging);

    const SharedArray sharpened = array_of(f32, square, [](int64_t at) { return double(at - 100) / 1e4; });
    EXPECT_FALSE(picture_of(sharpened)->levels.diverging);
    EXPECT_TRUE(picture_of(sharpened, {.diverging = true})->levels.diverging);
}

TEST(Levels, LeaveOutAnOutlierUnlessAskedNotTo) {
    const SharedArray array = array_of(f32, square, [](int64_t at) { return at == 7 ? 1e9 : double(at % 100); });
    EXPECT_NEAR(picture_of(array)->levels.high, 100, 2);
    EXPECT_EQ(picture_of(array, {LevelChoice::Fit::MinToMax})->levels.high, 1e9);
    EXPECT_EQ(picture_of(array, {LevelChoice::Fit::Type})->levels, (Levels{0, 1}));
    EXPECT_EQ(pixel_of(*picture_of(array, {LevelChoice::Fit::Manual, 10, 15}), 11, 0), 0x333333);
}

TEST(Levels, KeepAWidthForConstantAndExtremeData) {
    for (const double value : {0.0, -3.0, 1e30, DBL_MAX, -DBL_MAX, DBL_TRUE_MIN, double(NAN)}) {
        for (const double other : {value, -value}) {
            const auto picture = picture_of(
                array_of(Type::floating(64), {{0, 2}, {0, 2}}, [&](int64_t at) { return at ? value : other; }));
            EXPECT_LT(picture->levels.low, picture->levels.high) << value << " " << other;
            EXPECT_TRUE(std::isfinite(picture->levels.low) && std::isfinite(picture->levels.high)) << value;
        }
    }
}

TEST(Levels, AreSharedSoThatADarkerCopyLooksDarker) {
    const auto scaled = [](int by) {
        return wish_for(array_of(u8, square, [=](int64_t at) { return at % 201 / by; }));
    };
    EXPECT_EQ(prepare({scaled(1), scaled(2)})[1]->levels, (Levels{0, 200}));
    EXPECT_EQ(prepare({scaled(1), scaled(20)})[1]->levels, (Levels{0, 10}));
}

TEST(Picture, ShowsPlanarAndInterleavedChannelsAsColour) {
    const auto planar = picture_of(array_of(u8, {{0, 8}, {0, 8}, {0, 3}}, [](int64_t at) { return at / 64 * 100; }));
    const auto interleaved =
        picture_of(array_of(u8, {{0, 3}, {0, 8}, {0, 8}}, [](int64_t at) { return at % 3 * 100; }));
    EXPECT_EQ(pixel_of(*planar, 5, 6), 0x0080FF);
    EXPECT_EQ(pixel_of(*interleaved, 5, 6), 0x0080FF);
}

TEST(Picture, CountsWhatIsNotFiniteAndKeepsItInSightAtEverySize) {
    const auto picture = picture_of(array_of(f32, {{0, 301}, {0, 301}}, [](int64_t at) {
        return at == 301 * 300 + 300 ? NAN : at == 5 || at == 6 ? -INFINITY : double(at % 2);
    }));
    EXPECT_EQ(picture->levels, (Levels{0, 1}));
    EXPECT_EQ(picture->statistics.marked[0].count, 1);
    EXPECT_EQ(picture->statistics.marked[1].count, 0);
    EXPECT_EQ(picture->statistics.marked[2].count, 2);
    EXPECT_EQ(picture->statistics.marked[2].column, 5);
    ASSERT_GT(picture->pyramid.size(), 4);
    for (const QImage& level : picture->pyramid) {
        EXPECT_EQ(level.pixel(level.rect().bottomRight()) | 0xFF000000, marks[0].colour);
    }
}

TEST(Picture, IsNotMadeAgainForEqualValuesButIsForOneChange) {
    const Pictures first = prepare({wish_for(array_of(f32, square, own_offset))});
    const auto key_after = [&](const SharedArray& array) {
        return prepare({wish_for(array)}, first).front()->pyramid.front().cacheKey();
    };
    EXPECT_EQ(key_after(array_of(f32, square, own_offset)), first[0]->pyramid.front().cacheKey());
    EXPECT_NE(key_after(array_of(f32, square, [](int64_t at) { return at == 5000 ? 0 : at; })),
              first[0]->pyramid.front().cacheKey());
}

TEST(Picture, OfALongGraphLosesNoSpike) {
    const auto graph = picture_of(array_of(f32, {{0, 50'001}}, [](int64_t at) { return at == 50'000 ? 9 : at % 2; }));
    EXPECT_TRUE(graph->pyramid.empty());
    EXPECT_EQ(graph->levels.high, 9);
    EXPECT_EQ(graph->envelope(0, 40'000).max, 1);
    EXPECT_EQ(graph->envelope(40'000, 50'001).max, 9);
    EXPECT_EQ(graph->envelope(3, 4).min, 1);
}

TEST(Picture, CanBeEmptyAScalarOrCancelled) {
    EXPECT_TRUE(picture_of(array_of(u8, {{0, 5}, {0, 5}, {0, 0}}, own_offset))->pyramid.empty());
    EXPECT_EQ(picture_of(array_of(u8, {}, own_offset))->pyramid.front().size(), QSize(1, 1));
    std::stop_source stopped;
    stopped.request_stop();
    EXPECT_THROW(prepare({wish_for(array_of(u8, square, own_offset))}, {}, stopped.get_token()), Cancelled);
}

TEST(Choices, AwaitAStageAndKeepItsValuesOnlyWhileItIsWanted) {
    const SharedArray array = array_of(Type::floating(32), {{0, 4}, {0, 4}}, own_offset);
    Choices choices;
    choices.set_buffers({}, {{"out", array}});
    choices.set_stages({"pair", "plain"});
    choices.show("pair");
    EXPECT_EQ(choices.awaited_stage(), "pair");
    EXPECT_TRUE(choices.wishes().empty());

    choices.set_stage_values("pair", {{"pair.0", array}, {"pair.1", array}});
    EXPECT_EQ(choices.shown()->name, "pair.0");
    choices.show("pair.1");
    choices.compare_with("plain");
    EXPECT_EQ(choices.wanted_stages(), (std::vector<std::string>{"pair", "plain"}));
    choices.set_stage_values("plain", {{"plain", array}});
    EXPECT_EQ(names_on_show(choices), (std::vector<std::string>{"plain", "pair.1"}));

    choices.show("out");
    EXPECT_EQ(choices.buffers().size(), 2U);
}

TEST(Choices, StartWithTheOutputBesideAnInputOfItsSize) {
    const NamedArray kernel{"kernel", array_of(f32, {{0, 3}, {0, 3}}, own_offset)};
    const NamedArray input{"input", array_of(u8, {{0, 102}, {0, 102}}, own_offset)};
    const NamedArray output{"output", array_of(f32, square, own_offset)};
    const NamedArray histogram{"histogram", array_of(f32, {{0, 256}}, own_offset)};
    Choices choices;
    choices.set_buffers({kernel, input}, {output, histogram});
    EXPECT_THAT(names_on_show(choices), ElementsAre("input", "output"));
    choices.show("input");
    EXPECT_THAT(names_on_show(choices), ElementsAre("input"));
    choices.compare_with("kernel");
    EXPECT_THAT(names_on_show(choices), ElementsAre("kernel", "input"));
    choices.show("histogram");
    EXPECT_THAT(names_on_show(choices), ElementsAre("histogram"));
    choices.set_buffers({kernel}, {output});
    EXPECT_THAT(names_on_show(choices), ElementsAre("kernel", "output"));
}

TEST(Choices, MoveBothSidesToASliceAndDropOneThatIsGone) {
    const auto stack = [](const char* name, int depth) {
        return NamedArray{name, array_of(u8, {{0, 40}, {0, 40}, {0, depth}}, own_offset)};
    };
    Choices choices;
    choices.set_buffers({stack("input", 9)}, {stack("output", 9)});
    choices.set_slice("output", {{0, 1}, {0, 0, 8}});
    EXPECT_EQ(choices.wishes()[0].plane.slice.position[2], 8);
    choices.set_buffers({stack("input", 9)}, {stack("output", 8)});
    EXPECT_EQ(choices.wishes()[1].plane.slice.position[2], 0);
}

TEST(Viewport, FitsThenZoomsAboutThePointerAndKeepsThePictureInSight) {
    Viewport viewport;
    const QRectF content(-100, 0, 2000, 1000);
    viewport.set_geometry({0, 0, 400, 400}, content);
    EXPECT_EQ(viewport.to_screen(content), QRectF(0, 100, 400, 200));

    const QPointF held = viewport.to_data(QPointF(300, 150));
    viewport.set_zoom(8, {300, 150});
    EXPECT_EQ(viewport.to_screen(held), QPointF(300, 150));
    viewport.pan({1e7, 1e7});
    EXPECT_EQ(viewport.to_screen(content.topLeft()), QPointF(40, 40));

    viewport.set_geometry({0, 0, 500, 500}, content.adjusted(1, 1, -1, -1));
    EXPECT_EQ(viewport.zoom(), 8);
    viewport.set_geometry({0, 0, 500, 500}, {0, 0, 50, 50});
    EXPECT_EQ(viewport.zoom(), 10);
}

} // namespace
} // namespace lw::image
