#include "tests/support/process.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

Outcome verify_sketch(const std::string& statements, std::vector<std::string> words = {}) {
    const Scratch scratch;
    scratch.write("case.cpp", "ImageParam in(UInt(8), 2, \"in\"); Var x, y, xi, yi; Func f, g;\n" + statements);
    words.insert(words.begin(), {"verify", "case.cpp"});
    return run_loopwright(scratch, std::move(words));
}

TEST(Verify, TriesAwkwardSizesAndSaysWhichTheScheduleForbids) {
    const Outcome outcome = verify_sketch("f(x, y) = sqrt(in(x, y)); g(x, y) = f(x, y) + f(x + 1, y + 1);\n"
                                          "g.tile(x, y, xi, yi, 8, 4); f.store_root().compute_at(g, x);",
                                          {"--extents", "-2:11,10"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    for (const char* row : {"-2:11 × 10 +as asked +same at 110 points", "9 × 5 +one more than a tile +same",
                            "7 × 3 +one less than a tile +skipped: the schedule", "8 × 4 +nearest to one point +same",
                            "-7:37 × -5:19 +mins below zero +same", "Floats may be off by 0.0001"}) {
        EXPECT_THAT(outcome.out, ContainsRegex(row));
    }
}

TEST(Verify, ShowsTheFirstDifferingPointAndBlamesTheRace) {
    const Outcome outcome = verify_sketch("RDom r(0, 8); f(x) = 0; f(r / 8 + 2) += 1;\n"
                                          "f.update().allow_race_conditions().vectorize(r);");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, HasSubstr("DIFFERS at 1 of 37 points: f(2) is 1, but the algorithm gives 8"));
    EXPECT_THAT(outcome.err, HasSubstr("error: the schedule changes the result"));
    EXPECT_THAT(outcome.err, HasSubstr("this lets turns of 'f' that touch one point run at once"));
}

TEST(Verify, UsesTheValuesOfABoundInputAndNeverPassesWithoutChecking) {
    const std::string picky = "f(x, y) = require(in(x, y) == 7, x + y, \"not seven\");";
    const Outcome on_noise = verify_sketch(picky);
    EXPECT_EQ(on_noise.status, 1);
    EXPECT_THAT(on_noise.err, ContainsRegex("no size could be checked.*not seven"));
    const Outcome on_sevens = verify_sketch(picky, {"in=values:7,7/7,7"});
    EXPECT_EQ(on_sevens.status, 0) << on_sevens.err;
    EXPECT_THAT(on_sevens.out, HasSubstr("same at 703 points"));
}

TEST(Verify, ObeysConstraintsAndKeepsInputsSmall) {
    const Outcome outcome =
        verify_sketch("in.set_estimates({{0, 40000}, {0, 40000}}); in.dim(0).set_stride(3); RDom r(in); f(x) = 0;\n"
                      "f(in(r.x, r.y) % 8) += 1; g(x, y) = Tuple(f(x % 8), y); f.compute_root();\n"
                      "g.output_buffers()[0].dim(0).set_min(0);");
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out, ContainsRegex("mins below zero +skipped"));
    EXPECT_THAT(outcome.out, ContainsRegex("a small size +same at 1406 points"));
}

TEST(Verify, GivesAStageThatRunsOverAWholeInputRoomForItsTiles) {
    const Outcome outcome =
        verify_sketch("in.set_estimates({{0, 64}, {0, 64}}); RDom r(0, in.width()); f(x, y) = in(x, y);\n"
                      "g(x, y) = y + sum(f(r, 0)); f.compute_root().vectorize(x, 64);");
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out, ContainsRegex("a small size +same"));
}

} // namespace
} // namespace lw
