#include "tests/support/process.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

constexpr std::string_view narrow_curve = R"(ImageParam in(Float(32), 2, "in");
Var x("x"), y("y");
Func curve("curve");
curve(x, y) = sqrt(in(x, y)) * in(x, y) + 1;
curve.parallel(y).vectorize(x, 2);
)";

Outcome show_advice(std::string_view text) {
    const Scratch scratch;
    scratch.write("curve.cpp", text);
    return run_loopwright(scratch, {"show", "curve.cpp", "--view", "advice", "--target", "x86-64-linux-avx2"});
}

TEST(ShowAdvice, PrintsWarningsWithTheirFixes) {
    const Outcome outcome = show_advice(narrow_curve);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, testing::StartsWith("curve.cpp:5:19: warning: vector too narrow: the 2 lanes of 'curve'"));
    EXPECT_THAT(outcome.out, testing::ContainsRegex(R"(\+ curve.parallel\(y\).vectorize\(x, .*natural_vector_size)"));
}

TEST(ShowAdvice, PrintsNothingForASoundSchedule) {
    const Outcome outcome =
        show_advice(replaced(std::string(narrow_curve), "(x, 2)", "(x, 8)") + "curve.realize({64, 64});\n");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, "");
}

} // namespace
} // namespace lw
