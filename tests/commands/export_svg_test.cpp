#include "engine/live/system/files.h"
#include "tests/support/process.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::HasSubstr;

class ExportSvg : public testing::Test {
protected:
    ExportSvg() {
        scratch_.write(
            "big.cpp",
            "Var x, y, xi, yi; Func f; f(x, y) = x + y; f.tile(x, y, xi, yi, 256, 64); f.realize({1024, 512});");
    }

    Outcome exported(std::vector<std::string> words) {
        words.insert(words.begin(), {"export", "big.cpp", "--output", "für die Folien"});
        return run_loopwright(scratch_, std::move(words));
    }

    std::string drawing(const std::string& subject) {
        return read_file(scratch_.path("für die Folien/f." + subject + ".svg"));
    }

    Scratch scratch_;
};

TEST_F(ExportSvg, DrawsTheNestAsWrittenAndTheOrderScaledDown) {
    const Outcome outcome = exported({"--to", "svg"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, "für die Folien/f.nest.svg\nfür die Folien/f.stages.svg\nfür die Folien/f.order.svg\n");
    EXPECT_THAT(outcome.err, HasSubstr("--factors written"));
    EXPECT_THAT(drawing("nest"), HasSubstr(">×256<"));
    EXPECT_THAT(drawing("order"), HasSubstr("with factors scaled down"));
}

TEST_F(ExportSvg, DrawsAllAtASmallSizeThatIsGiven) {
    ASSERT_EQ(exported({"--to", "svg", "--extents", "12,8", "--theme", "dark"}).status, 0);
    EXPECT_THAT(drawing("nest"),
                testing::AllOf(HasSubstr("at 12 × 8, with factors scaled down"), HasSubstr("#171A21")));
}

TEST_F(ExportSvg, NamesWhatIsWrong) {
    const Outcome idle = exported({"--to", "svg", "--width", "800"});
    EXPECT_EQ(idle.status, 2);
    EXPECT_THAT(idle.err, HasSubstr("--width needs --to gif"));
    scratch_.write("big.cpp", "Var x; Func f; f(x) = y;");
    const Outcome broken = exported({"--to", "svg", "--extents", "8"});
    EXPECT_EQ(broken.status, 1);
    EXPECT_THAT(broken.err, HasSubstr("big.cpp:1:23: error:"));
    EXPECT_FALSE(std::filesystem::exists(scratch_.path("für die Folien")));
}

} // namespace
} // namespace lw
