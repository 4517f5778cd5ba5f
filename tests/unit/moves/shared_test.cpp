// Directives that a host loop or a helper gives to several stages.

#include "tests/unit/moves/tuning.h"

namespace lw {
namespace {

constexpr std::string_view listed_loop = "for (Func f : {a, b}) {\n    f.compute_root().vectorize(x, 8);\n}\n";
constexpr std::string_view counted_loop =
    "std::vector<Func> all{a, b};\nfor (int i = 0; i < 2; i++) {\n    all[i].compute_root().vectorize(x, 8);\n}\n";
const Move wider_b{{"b"}, Move::SetFactor{"x", 16}};

TEST(SharedDirectives, SayWhichStagesTheyTouch) {
    Tuning tuning(blur_with(listed_loop));
    const Attempt all = tuning.make({{"b"}, Move::Mark{"y", LoopKind::Parallel}});
    EXPECT_TRUE(all.shared);
    EXPECT_THAT(all.touched, ElementsAre("a", "b"));
    EXPECT_THAT(tuning.text(), HasSubstr("    f.compute_root().vectorize(x, 8).parallel(y);\n"));

    const Attempt own = tuning.make({{"out"}, Move::Mark{"y", LoopKind::Parallel}});
    EXPECT_FALSE(own.shared);
    EXPECT_THAT(own.touched, ElementsAre("out"));
}

TEST(SharedDirectives, AreAddedToBelowTheLoopForOneStage) {
    EXPECT_EQ(blur_after(listed_loop, alone({{"b"}, Move::Mark{"y", LoopKind::Parallel}})),
              fmt::format("{}b.parallel(y);\n", listed_loop));
}

TEST(SharedDirectives, LeaveAListForOneStage) {
    EXPECT_EQ(blur_after(listed_loop, alone(wider_b)),
              "for (Func f : {a}) {\n    f.compute_root().vectorize(x, 8);\n}\nb.compute_root().vectorize(x, 16);\n");
}

TEST(SharedDirectives, ForkOnTheCounterForOneStage) {
    Tuning tuning(blur_with(counted_loop));
    EXPECT_THAT(tuning.make(alone(wider_b)).touched, ElementsAre("b"));
    EXPECT_THAT(tuning.text(),
                HasSubstr("    if (i == 1) {\n        all[i].compute_root().vectorize(x, 16);\n    } else {\n"
                          "        all[i].compute_root().vectorize(x, 8);\n    }\n"));
}

TEST(SharedDirectives, ForkOnTheFuncForOneStage) {
    EXPECT_THAT(blur_after("std::vector<Func> all{a, b};\nfor (Func f : all) f.compute_root();\n",
                           alone({{"b"}, Move::Compute{at("out", "y")}})),
                HasSubstr("if (f.name() == b.name()) {\n    f.compute_at(out, y);\n} else {"));
}

TEST(SharedDirectives, GoToOneStageWhereTheOthersCannotTakeThem) {
    Tuning tuning(blur_with(listed_loop));
    EXPECT_THAT(tuning.make({{"a"}, Move::Compute{at("b", "y")}}).touched, ElementsAre("a"));
}

TEST(SharedDirectives, TakeTheirFactorFromTheHelpersCall) {
    EXPECT_THAT(
        blur_after("auto wide = [&](Func f, int n) { f.compute_root().vectorize(x, n); };\nwide(a, 8);\nwide(b, 8);\n",
                   wider_b),
        HasSubstr("vectorize(x, n); };\nwide(a, 8);\nwide(b, 16);\n"));
}

constexpr std::string_view two_blurs = R"(Var x("x"), y("y");
Func blur(Func in) {
    Func across("across"), down("down");
    across(x, y) = in(x, y) + in(x + 1, y);
    down(x, y) = across(x, y) + across(x, y + 1);
    down.compute_root();
    return down;
}
int main() {
    Func ramp("ramp"), out("out");
    ramp(x, y) = x + y;
    Func once = blur(ramp);
    Func twice = blur(once);
    out(x, y) = twice(x, y);
    out.realize({64, 64});
}
)";

TEST(SharedDirectives, ReachTheLocalsOfAHelper) {
    Tuning tuning{std::string(two_blurs)};
    EXPECT_THAT(tuning.make({{"across"}, Move::Compute{at("down", "y")}}).touched, ElementsAre("across", "across$1"));
    EXPECT_THAT(tuning.text(),
                HasSubstr("    down.compute_root();\n    across.compute_at(down, y);\n    return down;"));
}

TEST(SharedDirectives, GiveAHelperAFlagForOneOfItsCalls) {
    Tuning tuning{std::string(two_blurs)};
    EXPECT_THAT(tuning.make(alone({{"across"}, Move::Compute{at("down", "y")}})).touched, ElementsAre("across"));
    EXPECT_THAT(tuning.text(), HasSubstr("Func blur(Func in, bool is_across = false) {"));
    EXPECT_THAT(tuning.text(), HasSubstr("    if (is_across) {\n        across.compute_at(down, y);\n    }\n"));
    EXPECT_THAT(tuning.text(), HasSubstr("blur(ramp, true);"));
}

} // namespace
} // namespace lw
