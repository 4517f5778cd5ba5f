#include "tests/unit/lower/sketch.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

const std::string over_a_box =
    "Var u, v; RVar ro, ri, rf; RDom r(-2, 11, 1, 5); Expr e = in(x + r.x, y + r.y); Func f, out;\n";

void expect_factored_right(const std::string& text) {
    const Sketch sketch(over_a_box + text);
    ASSERT_TRUE(sketch.ok()) << text << "\n" << sketch.messages();
    const Sketch::Run run = sketch.run(5, 2);
    EXPECT_EQ(run.difference, "") << text;
    const auto is_intermediate = [](const auto& entry) { return entry.first.starts_with("f_intm"); };
    EXPECT_TRUE(std::ranges::any_of(run.points_stored, is_intermediate)) << text;
}

TEST(RFactor, EachOperatorStartsFromItsIdentityAndMergesInOrder) {
    const char* const definitions[] = {
        "f(x, y) = 7; f(x, y) -= e % 100;",
        "f(x, y) = cast<uint8_t>(3); f(x, y) *= cast<uint8_t>(e) | 1;",
        "f(x, y) = -9999; f(x, y) = max(f(x, y), -1 - e % 100);",
        "f(x, y) = 9999.0f; f(x, y) = min(f(x, y), 1.0f + e % 100);",
        "f(x, y) = x != 1; f(x, y) = f(x, y) && e % 64 != 0;",
        "f(x, y) = x == 1; f(x, y) = f(x, y) || e % 64 == 0;",
        "f(x, y) = 255 - x; f(x, y) = f(x, y) & (e | 0x6f);",
        "f(x, y) = x; f(x, y) = f(x, y) ^ e;",
        "f(x, y) = cast<uint8_t>(x); f(x, y) = saturating_add(f(x, y), cast<uint8_t>(e % 10));",
        "f(x, y) = {0, 9}; f(x, y) = select(e % 3 < f(x, y)[1], Tuple(r.x * 9 + r.y, e % 3), f(x, y));",
        "f(x, y) = {-1, 0}; f(x, y) = {max(f(x, y)[0], e % 3), select(e % 3 < f(x, y)[0], f(x, y)[1], r.x * 9 + r.y)};",
        ("Expr k = cast<uint16_t>(e) | 1, d = cast<uint16_t>(r.x * 2); f(x, y) = {cast<uint16_t>(x), "
         "cast<uint16_t>(3)};"
         "f(x, y) = {f(x, y)[0] * k - f(x, y)[1] * d, f(x, y)[0] * d + f(x, y)[1] * k};"),
    };
    for (const std::string definition : definitions) {
        const bool is_tuple = definition.find("= {") != std::string::npos;
        expect_factored_right(
            definition +
            (is_tuple ? "out(x, y) = cast<int>(f(x, y)[0]) * 100 + f(x, y)[1];" : "out(x, y) = cast<int>(f(x, y));") +
            "f.compute_root().update().split(r.y, ro, ri, 2).rfactor(ro, u).compute_root();");
    }
}

TEST(RFactor, FollowsEarlierStepsAndConditions) {
    const char* const schedules[] = {
        "f.update().split(r.x, ro, ri, 4).rfactor(ri, u).compute_at(f, x).vectorize(u).update().vectorize(u);",
        "f.update().split(r.x, r.x, ri, 4).split(ri, ri, ro, 3).rfactor({{r.y, v}, {ri, u}}).compute_root();",
        ("f.update().fuse(r.x, r.y, rf).split(rf, ro, ri, 8).rename(ro, rf).rfactor(rf, "
         "u).compute_root().update().parallel(u);"),
        "f.update().split(x, xo, xi, 2, TailStrategy::GuardWithIf).reorder(xi, r.y, r.x).rfactor(r.x, u);",
        "f.update().rfactor(r.y, v).compute_root().update().split(r.x, ro, ri, 3).rfactor(ro, u).compute_root();",
        "f.update().rfactor({{r.x, u}, {r.y, v}}).compute_root(); f.update().rfactor(r.y, v).compute_root();",
        "f.update().specialize(in.width() > 1).rfactor(r.y, u).compute_root();",
    };
    const char* const updates[] = {
        "f(x, y) += e % 100;",
        "r.where(r.x + r.y < 9 && e % 3 != 0); r.where(r.y != 2); f(x, y) += e % 100;",
    };
    for (const char* update : updates) {
        for (const char* schedule : schedules) {
            expect_factored_right(
                fmt::format("f(x, y) = x; {} out(x, y) = f(x, y); f.compute_root(); {}", update, schedule));
        }
    }
}

TEST(RFactor, AHistogramIsMergedOverAllItsBins) {
    const std::string text = "f(x) = x; f(in(r.x, r.y) % 4) += 1; out(x, y) = f(x); "
                             "f.compute_root().update().rfactor(r.y, u).compute_root();";
    expect_factored_right(text);
    EXPECT_THAT(Sketch(over_a_box + text).outline(), testing::HasSubstr("for x{for r.y}"));
}

TEST(RFactor, ARaggedSplitNeedsNoMoreInput) {
    const std::string algorithm = over_a_box + "f(x, y) += e; out(x, y) = f(x, y); f.compute_root();";
    for (const char* kept : {"ro", "ri"}) {
        const Sketch factored(
            fmt::format("{} f.update().split(r.x, ro, ri, 4).rfactor({}, u).compute_root();", algorithm, kept));
        EXPECT_EQ(factored.required_input(5, 2), Sketch(algorithm).required_input(5, 2)) << kept;
    }
}

} // namespace
} // namespace lw
