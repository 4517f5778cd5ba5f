// What the program says when a pipeline cannot run at the sizes that it is given.

#include "tests/support/process.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string complaint(const std::string& schedule, const std::string& input_size) {
    const Scratch scratch;
    const std::string file =
        scratch.write("short.cpp", "ImageParam in(Int(32), 2, \"in\"); Var x, y, xi, yi; Func g, f;\n"
                                   "g(x, y) = in(x, y) +\n"
                                   "          in(x + 2, y);\n"
                                   "f(x, y) = g(x, y); g.compute_root();\n" +
                                       schedule);
    const Outcome outcome = run_loopwright(scratch, {"run", file, "in=noise:" + input_size, "--extents", "10,5"});
    EXPECT_EQ(outcome.status, 1);
    return outcome.err;
}

TEST(ShortInput, NamesTheAccessThatReachesFurthest) {
    const std::string text = complaint("", "11,5");
    EXPECT_THAT(text, HasSubstr("short.cpp:3:11: error: input 'in' is too small"));
    EXPECT_THAT(text, HasSubstr("this access reaches 11 when 'g' is computed"));
    EXPECT_THAT(text, HasSubstr("the algorithm itself reads that far"));
}

TEST(ShortInput, NamesOnlyTheSplitThatWidenedThatDimension) {
    const std::string text = complaint("g.split(y, y, yi, 2, TailStrategy::RoundUp);\n"
                                       "g.split(x, x, xi, 8, TailStrategy::RoundUp);",
                                       "12,6");
    EXPECT_THAT(text, HasSubstr("short.cpp:6:3: note: the tail of this split takes 'g' outside its region in 'x'"));
    EXPECT_THAT(text, Not(HasSubstr("short.cpp:5:")));
}

TEST(ShortInput, NamesABoundOnAConsumer) {
    EXPECT_THAT(complaint("g.in().compute_root().align_bounds(x, 4);", "12,5"),
                HasSubstr("note: this widens the region of"));
}

} // namespace
} // namespace lw
