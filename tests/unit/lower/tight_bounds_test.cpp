// An input needs to be no larger than Halide 21 asks for, and what Halide can bound or prove, we can too.

#include "tests/unit/lower/trace.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Reach {
    std::string text;
    int64_t first = 0;
    int64_t last = 0;
};

/// For an output of 37 by 23, in the input's first dimension.
void expect_reach(const std::string& text, const Reach& row) {
    const Sketch sketch(text);
    ASSERT_TRUE(sketch.ok()) << row.text << "\n" << sketch.messages();
    EXPECT_THAT(sketch.required_input(37, 23), ElementsAre(row.first, row.last, 0, 0)) << row.text;
    EXPECT_EQ(any_fault(sketch), "") << row.text;
}

TEST(TightBounds, CoordinatesOfEveryKind) {
    const Reach rows[] = {
        {"~x", -37, -1},
        {"x ^ 1", 0, 37},
        {"x | 7", 7, 39},
        {"x & ~3", 0, 36},
        {"x >> (y % 3)", 0, 36},
        {"x << (y % 3)", 0, 144},
        {"(cast<uint8_t>(x) & 15) | 16", 16, 31},
        {"cast<int>(absd(x, y))", 0, 36},
        {"cast<int>(cast<uint32_t>(x))", 0, 36},
        {"reinterpret<int>(cast<uint32_t>(cast<uint8_t>(x)))", 0, 255},
        {"cast<int>(sqrt(cast<float>(x * x + y * y)))", 0, 42},
        {"cast<int>(hypot(cast<float>(x), 3.0f))", 3, 36},
        {"(x - 10) * (x - 10)", 0, 676},
        {"x - x / 4 * 4", 0, 3},
        {"x - x % 8", 0, 32},
        {"x / 4 * 4 + x % 4", 0, 36},
        {"x - min(x, 5)", 0, 31},
        {"select(x < 0, -x, x)", 0, 36},
        {"select(x >= 0 && x != 50, x, 500)", 0, 36},
    };
    for (const Reach& row : rows) {
        expect_reach("Func f; f(x, y) = in(" + row.text + ", 0);", row);
    }
}

TEST(TightBounds, WhereLimitsWhatIsNoSumToo) {
    const Reach rows[] = {
        {"r.where(r / 2 < 4); f(x, y) += in(r, 0);", 0, 7},
        {"r.where(r / 2 > 4); f(x, y) += in(r, 0);", 10, 19},
        {"r.where(r < 3 || r == 7); f(x, y) += in(r, 0);", 0, 7},
        {"r.where(r < y && y < x / 8); f(x, y) += in(r, 0);", 0, 2},
        {"r.where(r < x / 8); f(x, y) += in(r + in(0, 0) % 4, 0);", 0, 6},
        {"r.where(r <= y / 4); f(x, y) += in(r / 2, 0);", 0, 2},
        {"r.where(r < clamp(in(0, 0), 0, 6)); f(x, y) += in(r, 0);", 0, 5},
    };
    for (const Reach& row : rows) {
        expect_reach("Func f; RDom r(0, 20); f(x, y) = 0;" + row.text, row);
    }
}

TEST(TightBounds, AFusedAndFactoredDomainNeedsNoMoreInput) {
    const Sketch sketch("Func f; RDom r(0, 7, 0, 5); RVar both, ro, ri; f(x, y) = 0; f(x, y) += in(x + r.x, y + r.y);"
                        "f.update().fuse(r.x, r.y, both).split(both, ro, ri, 8).rfactor(ri, t).compute_at(f, x);");
    EXPECT_THAT(sketch.required_input(5, 3), ElementsAre(0, 10, 0, 6));
    EXPECT_EQ(any_fault(sketch), "");
}

TEST(TightBounds, AWindowThatRoundsUpEndsNearItsLastPoint) {
    const Reach row{"g.store_at(f, y).compute_at(f, x).split(x, xo, xi, 4, TailStrategy::RoundUp);", 0, 40};
    expect_reach("Func f, g; g(x, y) = in(x, 0); f(x, y) = g(x, y) + g(x + 1, y);" + row.text, row);
}

TEST(TightBounds, TheRangeOfAParamLimitsAnUnrolledLoop) {
    const std::string rest = "Func f; RDom r(0, n); f(x, y) = 0; f(x, y) += in(x + r, y); f.update().unroll(r);";
    const Sketch limited("Param<int> n(2, 0, 5);" + rest);
    ASSERT_TRUE(limited.ok()) << limited.messages();
    EXPECT_EQ(any_fault(limited), "");
    EXPECT_THAT(Sketch("Param<int> n(2);" + rest).messages(), HasSubstr("cannot unroll 'r'"));
}

TEST(Races, ReadsOfWhatNoTurnWritesAreNone) {
    const auto updated = [](const std::string& update) {
        return Sketch("Func g, f; RDom r(0, 8); g(x, y) = in(x, y);" + update +
                      "f(x, y) = g(x, y); g.compute_root().update().vectorize(r);");
    };
    for (const char* update : {"g(2 * r, y) = g(2 * r + 1, y);", "g(r, y) += g(r + 8, y);", "g(r, y) += g(-1, y);",
                               "g(r, y) = g(15 - r, y);", "g(r, 0) = g(r + 1, 1);"}) {
        const Sketch sketch = updated(update);
        ASSERT_TRUE(sketch.ok()) << update << sketch.messages();
        EXPECT_EQ(any_fault(sketch), "") << update;
    }
    for (const char* update : {"g(2 * r, y) = g(2 * r + 2, y);", "g(r, y) += g(r + 7, y);", "g(r, y) += g(0, y);",
                               "g(r, y) = g(13 - r, y);"}) {
        EXPECT_THAT(updated(update).messages(), HasSubstr("would be a race")) << update;
    }
}

} // namespace
} // namespace lw
