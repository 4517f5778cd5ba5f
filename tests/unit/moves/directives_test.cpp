// What each move writes.

#include "engine/front/edit/switched_off.h"
#include "tests/unit/moves/tuning.h"

namespace lw {
namespace {

TEST(MoveWrites, TheFirstDirectiveApartFromTheAlgorithm) {
    EXPECT_EQ(blur_after("", {{"out"}, Move::Split{"y", {32}}}), "\nout.split(y, y, yi, 32);\n");
    EXPECT_EQ(blur_after("\n// The schedule.\n\n", {{"b"}, Move::Compute{at_root}}),
              "\n// The schedule.\nb.compute_root();\n\n");
}

TEST(MoveWrites, ASplitThatLeavesOnlyTheOuterLoopParallel) {
    EXPECT_EQ(blur_after("out.parallel(y).vectorize(x, 8);\n", {{"out"}, Move::Split{"y", {32}}}),
              "out.split(y, y, yi, 32).parallel(y).vectorize(x, 8);\n");
    EXPECT_EQ(blur_after("out.parallel(y).reorder(y, x);\n", {{"out"}, Move::Split{"y", {32}}}),
              "out.reorder(y, x).split(y, y, yi, 32).parallel(y);\n");
}

TEST(MoveWrites, TilesAndFusions) {
    EXPECT_EQ(blur_after("out.parallel(y);\n", {{"out"}, Move::Tile{"x", "y", {64}, {32}}}),
              "out.tile(x, y, xi, yi, 64, 32).parallel(y);\n");
    EXPECT_EQ(blur_after("out.parallel(y);\n", {{"out"}, Move::Fuse{"x", "y"}}), "out.fuse(x, y, xy).parallel(xy);\n");
}

TEST(MoveWrites, AnotherKindInThePlaceOfTheOld) {
    EXPECT_EQ(blur_after("out.vectorize(x, 4).parallel(y);\n", {{"out"}, Move::Mark{"x.lane", LoopKind::Unrolled}}),
              "out.unroll(x, 4).parallel(y);\n");
    EXPECT_EQ(blur_after("out.vectorize(x, 4).parallel(y);\n", {{"out"}, Move::Mark{"y", LoopKind::Serial}}),
              "out.vectorize(x, 4);\n");
    EXPECT_EQ(blur_after("out.parallel(y);\n", {{"out"}, Move::Mark{"y", LoopKind::Serial}}), "");
    EXPECT_EQ(blur_after("out.parallel(y);\n", {{"out"}, Move::Mark{"y", LoopKind::Parallel, Move::Factor{8}}}),
              "out.parallel(y, 8);\n");
}

TEST(MoveWrites, OneReorderHoweverOftenLoopsMove) {
    Tuning tuning(blur_with("out.split(y, yo, yi, 8).vectorize(x, 8);\n"));
    tuning.make({{"out"}, Move::Reorder{{"yi", "x"}}});
    EXPECT_EQ(schedule_in(tuning), "out.split(y, yo, yi, 8).vectorize(x, 8).reorder(yi, x);\n");
    tuning.make({{"out"}, Move::Reorder{{"yo", "x"}}});
    EXPECT_EQ(schedule_in(tuning), "out.split(y, yo, yi, 8).vectorize(x, 8).reorder(yi, yo, x);\n");
    tuning.make({{"out"}, Move::Reorder{{"x", "yi", "yo"}}});
    EXPECT_EQ(schedule_in(tuning), "out.split(y, yo, yi, 8).vectorize(x, 8);\n");
}

TEST(MoveWrites, ANameForAVectorLoopThatMoves) {
    EXPECT_EQ(blur_after("out.vectorize(x, 8);\n", {{"out"}, Move::Reorder{{"x", "x.lane"}}}),
              "out.split(x, x, xi, 8).vectorize(xi).reorder(x, xi);\n");
}

TEST(MoveWrites, LevelsInThePlaceOfTheOld) {
    const std::string split = "out.split(y, yo, yi, 8);\n";
    const std::string sliding = split + "b.store_at(out, yo).compute_at(out, yi).vectorize(x, 8);\n";
    EXPECT_EQ(blur_after(split + "b.compute_root();\n", {{"b"}, Move::Compute{at("out", "yi")}}),
              split + "b.compute_at(out, yi);\n");
    EXPECT_EQ(blur_after(sliding, {{"b"}, Move::Store{at_root}}),
              split + "b.store_root().compute_at(out, yi).vectorize(x, 8);\n");
    EXPECT_EQ(blur_after(sliding, {{"b"}, Move::Store{at("out", "yi")}}),
              split + "b.compute_at(out, yi).vectorize(x, 8);\n");
    EXPECT_EQ(blur_after(sliding, {{"b"}, Move::Compute{at_root}}), split + "b.compute_root().vectorize(x, 8);\n");
    EXPECT_EQ(blur_after(sliding, {{"b"}, Move::Compute{inlined}}), split);
}

TEST(MoveWrites, ALevelBelowTheVarThatItNames) {
    EXPECT_EQ(blur_after("b.compute_root().vectorize(x, 8);\nVar t(\"t\");\nout.split(y, t, y, 8);\n",
                         {{"b"}, Move::Compute{at("out", "t")}}),
              "b.vectorize(x, 8);\nVar t(\"t\");\nout.split(y, t, y, 8);\nb.compute_at(out, t);\n");
}

TEST(MoveWrites, WrappersThatCanBeScheduledAndTakenAway) {
    Tuning tuning(blur_with("out.parallel(y);\n"));
    tuning.make({{"b"}, Move::Wrap{"out", at("out", "y")}});
    tuning.make({{"b_in_out"}, Move::Mark{"x", LoopKind::Vector, Move::Factor{8}}});
    tuning.make({{"input"}, Move::Wrap{"a", at_root}});
    EXPECT_EQ(schedule_in(tuning),
              "out.parallel(y);\nb.in(out).compute_at(out, y).vectorize(x, 8);\ninput.in(a).compute_root();\n");
    tuning.make({{"b_in_out"}, Move::Compute{inlined}});
    EXPECT_EQ(schedule_in(tuning), "out.parallel(y);\ninput.in(a).compute_root();\n");
}

TEST(MoveWrites, AReductionInParts) {
    Tuning tuning(R"(ImageParam input(Int(32), 1, "input");
RDom r(0, 4096, "r");
Func total("total");
total() = 0;
total() += input(r);
total.update().unscheduled();
total.realize();
)");
    tuning.make({{"total", 1}, Move::Split{"r", {64}}});
    tuning.make({{"total", 1}, Move::RFactor{"ro"}});
    tuning.make({{"total_intm", 1}, Move::Mark{"u", LoopKind::Parallel}});
    EXPECT_THAT(tuning.text(), HasSubstr(R"(RVar ro("ro"), ri("ri");
total.update().split(r, ro, ri, 64);
Var u("u");
Func total_intm = total.update().rfactor(ro, u);
total_intm.compute_root();
total_intm.update().parallel(u);
)"));
}

TEST(MoveWrites, IntoASpecialization) {
    const std::string special = "Param<bool> fast(\"fast\", true);\nout.specialize(fast);\n";
    const Move::Mark parallel{"y", LoopKind::Parallel};
    EXPECT_THAT(blur_after(special, {{"out", 0, {0}}, parallel}), HasSubstr("out.specialize(fast).parallel(y);\n"));
    EXPECT_EQ(blur_after(special, {{"out"}, parallel}), special + "out.parallel(y);\n");
}

TEST(MoveWrites, Tails) {
    Tuning tuning(blur_with("out.vectorize(x, 8);\n"));
    tuning.make({{"out"}, Move::SetTail{"x", Tail::GuardWithIf}});
    tuning.make({{"out"}, Move::SetTail{"x.lane", Tail::RoundUp}});
    EXPECT_EQ(schedule_in(tuning), "out.vectorize(x, 8, TailStrategy::RoundUp);\n");
    tuning.make({{"out"}, Move::SetTail{"x", Tail::Auto}});
    EXPECT_EQ(schedule_in(tuning), "out.vectorize(x, 8);\n");
}

TEST(MoveWrites, ACopyInThePlaceOfTheOldSchedule) {
    const std::string model = "const int n = 4;\nb.compute_at(out, y).split(x, x, xi, 2 * n).vectorize(xi);\n";
    EXPECT_EQ(blur_after(model + "a.compute_root().parallel(y); // too slow\n", {{"a"}, Move::Copy{{"b"}}}),
              model + "a.compute_at(out, y).split(x, x, xi, 2 * n).vectorize(xi); // too slow\n");
    EXPECT_EQ(blur_after("out.parallel(y);\n", {{"b"}, Move::Copy{{"out"}}}),
              "out.parallel(y);\nb.compute_root().parallel(y);\n");
}

TEST(MoveWrites, AnyOtherDirectiveOnce) {
    Tuning tuning(blur_with("b.store_root().compute_at(out, y);\n"));
    tuning.make({{"b"}, Move::Call{"fold_storage", {"y", "4"}}});
    tuning.make({{"b"}, Move::Call{"fold_storage", {"y", "8"}}});
    EXPECT_EQ(schedule_in(tuning), "b.store_root().compute_at(out, y).fold_storage(y, 8);\n");
}

std::string with_factor(std::string_view factor, int64_t value) {
    const std::string schedule = blur_after(fmt::format("const int n = 2 + 6;\nout.split(x, x, xi, {});\n", factor),
                                            {{"out"}, Move::SetFactor{"xi", value}});
    const size_t begin = schedule.find("xi, ") + 4;
    return schedule.substr(begin, schedule.rfind(')') - begin);
}

TEST(Factors, StaySymbolic) {
    EXPECT_EQ(with_factor("16", 24), "24");
    EXPECT_EQ(with_factor("2 * n", 24), "3 * n");
    EXPECT_EQ(with_factor("n * 2", 32), "n * 4");
    EXPECT_EQ(with_factor("2 * n", 8), "n");
    EXPECT_EQ(with_factor("n", 4), "n / 2");
    EXPECT_EQ(with_factor("n / 2", 12), "3 * n / 2");
    EXPECT_EQ(with_factor("n + 2", 20), "2 * (n + 2)");
    EXPECT_EQ(with_factor("get_host_target().natural_vector_size<double>() * 0 + 4", 8),
              "2 * (get_host_target().natural_vector_size<double>() * 0 + 4)");
}

TEST(Factors, ChangeTheirConstantOnlyIfSplitsAloneReadIt) {
    const Move wider{{"out"}, Move::SetFactor{"xi", 32}};
    EXPECT_EQ(blur_after("const int n = 16;\nout.split(x, x, xi, n);\n", wider),
              "const int n = 32;\nout.split(x, x, xi, n);\n");
    EXPECT_EQ(blur_after("#define N 16\nout.split(x, x, xi, N);\n", wider), "#define N 32\nout.split(x, x, xi, N);\n");
    EXPECT_EQ(blur_after("const int n = 16;\nout.split(x, x, xi, n).bound(y, 0, 16 * n);\n", wider),
              "const int n = 16;\nout.split(x, x, xi, 2 * n).bound(y, 0, 16 * n);\n");
}

TEST(Factors, AreFoundInEveryFormOfTile) {
    const Move taller{{"out"}, Move::SetFactor{"yi", 16}};
    EXPECT_EQ(blur_after("out.tile(x, y, x, yo, xi, yi, 8, 8);\n", taller), "out.tile(x, y, x, yo, xi, yi, 8, 16);\n");
    EXPECT_EQ(blur_after("out.tile({x, y}, {xi, yi}, {8, 8});\n", taller), "out.tile({x, y}, {xi, yi}, {8, 16});\n");
}

TEST(Factors, HaveAStep) {
    const Tuning tuning(blur_with("const int n = 2 + 6;\nout.vectorize(x, 2 * n).split(y, yo, yi, 32);\n"));
    const FactorScale lanes = factor_scale(tuning.version(), {"out"}, "x.lane").value();
    EXPECT_EQ(std::pair(lanes.value, lanes.step), (std::pair<int64_t, int64_t>(16, 8)));
    EXPECT_EQ(factor_scale(tuning.version(), {"out"}, "yo").value().step, 1);
    EXPECT_FALSE(factor_scale(tuning.version(), {"b"}, "y"));
}

std::string off_and_on(std::string_view schedule, std::string_view call) {
    Tuning tuning(blur_with(schedule));
    tuning.make({{}, Move::SwitchOff{tuning.call(call)}});
    std::string off = schedule_in(tuning);
    while (!switched_off(tuning.text()).empty()) {
        tuning.make({{}, Move::SwitchOn{switched_off(tuning.text()).front().comment}});
    }
    EXPECT_EQ(schedule_in(tuning), schedule);
    return off;
}

TEST(Switches, MakeCommentsAndRestoreTheBytes) {
    EXPECT_EQ(off_and_on("out.parallel(y).vectorize(x, 8);\n", "parallel"), "out/* .parallel(y) */.vectorize(x, 8);\n");
    EXPECT_EQ(off_and_on("out.parallel(y); // why\n", "parallel"), "// out.parallel(y); // why\n");
    EXPECT_EQ(off_and_on("out\n    .parallel(y)\n    .vectorize(x, 8);\n", "parallel"),
              "out\n    // .parallel(y)\n    .vectorize(x, 8);\n");
}

TEST(Switches, TakeAlongWhatCannotStandAlone) {
    EXPECT_EQ(off_and_on("b.compute_root()\n    .vectorize(x, 8);\n", "compute_root"),
              "// b.compute_root()\n//     .vectorize(x, 8);\n");
    EXPECT_EQ(off_and_on("out.split(y, yo, yi, 8).vectorize(x, 8).parallel(yo);\n", "split"),
              "out/* .split(y, yo, yi, 8) */.vectorize(x, 8)/* .parallel(yo) */;\n");
}

TEST(Switches, AreToldFromProse) {
    const std::vector<SwitchedOff> found =
        switched_off("// Try f.parallel(y) here.\n// f(x) = g(x);\n// p.set(3);\n// "
                     "sum.update(0).unroll(r);\nlevels[2]/* .unroll(c) */.parallel(y);");
    ASSERT_EQ(found.size(), 2U);
    EXPECT_EQ(found[0].subject + " " + found[0].call, "sum.update(0) unroll(r)");
    EXPECT_EQ(found[1].subject + " " + found[1].call, "levels[2] unroll(c)");
}

TEST(Refusals, NameTheCause) {
    const Tuning tuning(blur_with("out.parallel(y);\nb.compute_at(out, y);\n"));
    EXPECT_EQ(tuning.refusal({{"c"}, Move::Compute{at_root}}), "there is no stage 'c'");
    EXPECT_EQ(tuning.refusal({{"out"}, Move::Split{"z", {2}}}), "'out' has no loop 'z'");
    EXPECT_EQ(tuning.refusal({{"out"}, Move::Mark{"y", LoopKind::Parallel}}), "that is how it is already");
    EXPECT_EQ(tuning.refusal({{"out"}, Move::GpuTile{{"x"}, {64}}}), "the target has no GPU");
    EXPECT_THAT(tuning.refusal({{"b"}, Move::Store{at_root}}), HasSubstr("parallel"));
}

} // namespace
} // namespace lw
