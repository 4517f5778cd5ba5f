#include "engine/base/cancel.h"
#include "engine/pipeline/pipeline.h"
#include "tests/support/scratch.h"
#include "tests/unit/trace/played.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Playback playback_of(const std::string& text, const PlaybackOptions& options = {}) {
    return make_playback(sketch_request(text), options);
}

std::string usual_size_of(const std::string& text) {
    const Playback playback = playback_of(text);
    return playback.replay ? to_string(playback.size) : playback.problem;
}

std::vector<std::string> factors_of(const Playback& playback) {
    std::vector<std::string> words;
    std::ranges::transform(playback.scaled, std::back_inserter(words), [](const Playback::ScaledFactor& each) {
        return fmt::format("{}.{} {} to {}", each.stage, each.var, each.written, each.played);
    });
    return words;
}

TEST(PlaybackSize, IsSmallAndSuitsThePipeline) {
    EXPECT_EQ(usual_size_of("f(x, y) = in(x, y);\nf.realize({1920, 1080});"), "8 × 8");
    EXPECT_EQ(usual_size_of("f(x, y) = in(x, y);\nf.realize({10, 6});"), "10 × 6");
    EXPECT_EQ(usual_size_of("f(x) = x;"), "16");
    EXPECT_EQ(usual_size_of("f(x, y, c) = x;"), "8 × 8 × 3");
    EXPECT_EQ(usual_size_of("f(c, x, y) = x;\nf.realize({4, 640, 480});"), "4 × 8 × 8");
    EXPECT_EQ(usual_size_of("f(x, y) = x;\nf.vectorize(x, 8);"), "16 × 8");
    EXPECT_EQ(usual_size_of("f(x, y) = x;\nf.bound(y, 2, 5);"), "8 × 2:5");
}

TEST(PlaybackSize, GivesWayToTheNearestThatCanRun) {
    const Playback playback = playback_of("f(x, y) = x;\nf.vectorize(x, 8);", {.size = shape_with({5, 3})});
    EXPECT_EQ(playback.size, shape_with({8, 3}));
    EXPECT_THAT(playback.notice, HasSubstr("nearest size to 5 × 3"));
    EXPECT_EQ(playback.lowered->parameters.outputs.at(0).shape, playback.size);
}

TEST(PlaybackSize, IsThatOfTheInputWhereTheOutputIsATotal) {
    const std::string domain = "in.set_estimates({{0, 4000}, {0, 3000}});\nRDom r(in);\n";
    const std::string histogram = domain + "f(x) = 0;\nf(clamp(in(r.x, r.y), 0, 255)) += 1;";
    EXPECT_EQ(usual_size_of(histogram), "8 × 8");
    EXPECT_EQ(playback_of(histogram, {.size = shape_with({5, 3})}).replay->trace().events.size(), 256 + 15);
    EXPECT_EQ(playback_of(domain + "f() = 0;\nf() += in(r.x, r.y);").replay->trace().events.size(), 1 + 64);
}

TEST(PlaybackSize, CropsWhatIsBoundAndKeepsScalars) {
    Request request = sketch_request("Param<int> p(\"p\");\nf(x, y) = in(x - 1, y) + p;");
    request.bindings = {{"in", "big.npy"}, {"p", "1000"}};
    std::vector<double> values(100 * 50);
    std::iota(values.begin(), values.end(), 0);
    const auto read = [&](const std::string&) {
        return DataFile{array_of(Type::index(), shape_with({100, 50}), values)};
    };
    const Playback playback = make_playback(request, {.size = shape_with({4, 3}), .read_data = read});
    ASSERT_TRUE(playback.replay) << playback.problem;
    EXPECT_EQ(playback.size, (Shape{{1, 4}, {0, 3}}));
    EXPECT_EQ(playback.lowered->parameters.inputs.at(0).shape, shape_with({5, 3}));
    EXPECT_EQ(playback.replay->trace().events.back().value, 1000 + 203);
}

TEST(PlaybackSize, UsesTypedValuesWhole) {
    Request request = sketch_request("RDom r(in);\nf(x) = 0;\nf(x) += in(r.x, r.y);");
    request.bindings = {{"in", "values:1,2,3/4,5,6"}};
    EXPECT_EQ(make_playback(request, {.size = shape_with({1})}).replay->trace().events.back().value, 21);
}

const std::string large_tiles = "g(x, y) = in(x, y);\nf(x, y) = g(x, y) + g(x, y + 1);\n"
                                "f.tile(x, y, xo, yo, xi, yi, 256, 32).vectorize(xi, 16).parallel(yo);\n"
                                "g.store_at(f, xo).compute_at(f, yi).vectorize(x, 16);";

TEST(PlaybackScaling, IsOfferedForTilesTooLargeToSee) {
    const Playback written = playback_of(large_tiles);
    EXPECT_TRUE(written.offers_scaling);
    EXPECT_THAT(written.scaled, testing::IsEmpty());
    EXPECT_EQ(written.size, shape_with({256, 32}));
    EXPECT_FALSE(playback_of("f(x, y) = x;\nf.tile(x, y, xo, yo, xi, yi, 4, 4);").offers_scaling);
}

TEST(PlaybackScaling, KeepsTheOrderOfFactorsAndShowsSeveralTiles) {
    const Playback playback = playback_of(large_tiles, {.scales_factors = true});
    EXPECT_TRUE(playback.offers_scaling);
    EXPECT_THAT(factors_of(playback), ElementsAre("f.x 256 to 8", "f.y 32 to 4", "f.xi 16 to 4", "g.x 16 to 4"));
    EXPECT_EQ(playback.size, shape_with({16, 8}));
    EXPECT_EQ(playback.replay->trace().events.size(), 16 * 8 + 16 * 10);
}

TEST(PlaybackScaling, TakesBoundsAndFoldsAlong) {
    const Playback playback = playback_of("g(x, y) = x;\nf(x, y) = g(x, y) + g(x, y + 2);\n"
                                          "f.bound(x, 0, 1024).split(y, yo, yi, 32);\n"
                                          "g.store_root().compute_at(f, yo).fold_storage(y, 34).bound(x, 0, 1024);",
                                          {.scales_factors = true});
    EXPECT_THAT(factors_of(playback), ElementsAre("f.x 1024 to 16", "f.y 32 to 4", "g.y 34 to 6", "g.x 1024 to 16"));
}

TEST(PlaybackScaling, LeavesABoundThatWouldBeTooTight) {
    const Playback playback = playback_of("g(x) = x;\nf(x) = g(x) + g(x + 40);\nf.split(x, xo, xi, 16);\n"
                                          "g.compute_at(f, xo).bound_extent(x, 64).vectorize(x, 64);",
                                          {.scales_factors = true});
    ASSERT_TRUE(playback.replay) << playback.problem;
    EXPECT_THAT(factors_of(playback), ElementsAre("f.x 16 to 4", "g.x 64 to 8"));
}

TEST(PlaybackLimits, AllowAMillionStores) {
    const Playback playback = playback_of("g(x, y) = in(x, y) + in(x + 1, y) + in(x + 2, y);\n"
                                          "f(x, y) = g(x, y) + g(x, y + 1) + g(x, y + 2);\n"
                                          "f.split(y, yo, yi, 32).parallel(yo);\ng.store_at(f, yo).compute_at(f, yi);",
                                          {.size = shape_with({704, 704})});
    EXPECT_EQ(playback.replay->trace().events.size(), 704 * 704 + 704 * 34 * 22);
}

TEST(PlaybackLimits, OfferASmallerSizeThatPlays) {
    for (const std::string text : {"f(x, y) = x;", "RDom r(0, 1000);\nf(x, y) = 0;\nf(x, y) += r;"}) {
        const Playback large = playback_of(text, {.size = shape_with({20'000, 20'000})});
        EXPECT_FALSE(large.replay);
        EXPECT_THAT(large.problem, HasSubstr("past the limit of 2"));
        ASSERT_EQ(large.smaller_size.size(), 2);
        EXPECT_TRUE(playback_of(text, {.size = large.smaller_size}).replay);
    }
}

TEST(PlaybackLimits, TakeAnySizeThatIsTyped) {
    EXPECT_FALSE(playback_of("f(x, y) = x;", {.size = shape_with({1'000'000, 3'000'000'000})}).smaller_size.empty());
    EXPECT_EQ(playback_of("f(x, y) = x;", {.size = shape_with({0, -3})}).size, shape_with({1, 1}));
    EXPECT_EQ(playback_of("f(x, y, c) = x;", {.size = shape_with({4, 5})}).size, shape_with({4, 5, 3}));
}

TEST(PlaybackLimits, CountGuardedPointsAndPointToScaling) {
    const std::string text = "f(x, y) = x;\nf.tile(x, y, xo, yo, xi, yi, 4096, 4096, TailStrategy::GuardWithIf);";
    EXPECT_THAT(playback_of(text, {.size = shape_with({2, 1})}).problem, HasSubstr("Scaled-down factors may"));
    EXPECT_TRUE(playback_of(text, {.scales_factors = true}).replay);
}

TEST(PlaybackLimits, LeaveRoomForATableOfSixteenBits) {
    const Playback playback = playback_of("g(x) = x / 2;\nf(x, y) = g(cast<uint16_t>(in(x, y)));\ng.compute_root();");
    EXPECT_EQ(playback.replay->trace().events.size(), 65'536 + 64);
}

TEST(PlaybackLimits, StopPointsThatLieFarApart) {
    const Playback playback = playback_of("g(x, y) = x + y;\nf(x, y) = g(x * 1000, y * 1000);\ng.compute_at(f, x);",
                                          {.size = shape_with({100, 100})});
    EXPECT_THAT(playback.problem, HasSubstr("spreads 'g'"));
    EXPECT_FALSE(playback.smaller_size.empty());
}

TEST(PlaybackLimits, SayWhenNoSizeHelps) {
    const Playback playback = make_playback({.path = "endless.cpp", .text = std::string(endless_sketch)}, {});
    EXPECT_THAT(playback.problem, HasSubstr("No smaller size helps"));
}

TEST(PlaybackProblems, NameTheirCause) {
    EXPECT_THAT(playback_of("f(x) = nothing;").problem, HasSubstr("nothing"));
    const Playback stopped = playback_of("f(x) = require(x < 3, x, \"too far\");");
    EXPECT_THAT(stopped.problem, HasSubstr("too far"));
    EXPECT_EQ(stopped.diagnostics.size(), 1);
}

TEST(PlaybackProblems, DoNotHideACancel) {
    std::stop_source source;
    source.request_stop();
    EXPECT_THROW(make_playback(sketch_request("f(x) = x;"), {}, source.get_token()), Cancelled);
}

TEST(PlaybackSchedules, CanBeLeftOutOrPutAllAtRoot) {
    const auto grids_under = [](PlaybackOptions::Schedule schedule) {
        const Playback playback =
            playback_of("g(x) = x;\nh(x) = g(x);\nRDom r(0, 8);\nf(x) = 0;\nf(x) += h(x + r);\nRVar ro, ri;\n"
                        "f.update().split(r, ro, ri, 4).rfactor(ro, y).compute_root();\nh.in().compute_root();",
                        {.schedule = schedule});
        std::string names = playback.problem;
        for (const Trace::Grid& grid : playback.replay ? playback.replay->trace().grids : std::vector<Trace::Grid>()) {
            names += grid.name;
        }
        return names;
    };
    EXPECT_EQ(grids_under(PlaybackOptions::Schedule::None), "f");
    EXPECT_EQ(grids_under(PlaybackOptions::Schedule::AllAtRoot), "ghf");
}

} // namespace
} // namespace lw
