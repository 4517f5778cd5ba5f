#include "engine/base/cancel.h"
#include "tests/unit/lessons/lesson_folder.h"

namespace lw {
namespace {

using testing::HasSubstr;

const std::string rich_start = R"(ImageParam photo(UInt(8), 2), other(UInt(8), 2);
Param<int> gain("gain", 2);
Buffer<int> taps(3);
taps.fill(1);
Var x, y;
RDom r(0, 3);
r.where(r != 1);
Func edge = BoundaryConditions::repeat_edge(photo);
Func low, high, out;
low(x, y) = cast<int16_t>(edge(x, y)) + 1;
high(x, y) = cast<int16_t>(other(x, y));
out(x, y) = low(x, y) - high(x, y) + gain * 5;
out(x, y) += taps(r) * low(x + r, y);
// Schedule
)";

const LessonDraft rich_lesson{.goal = "of = 'low'\nloops = 'for y > for x'", .start = rich_start};

TEST(UnchangedAlgorithm, IgnoresLayoutNamesAndHowItIsBuilt) {
    const Marks marks = rich_lesson.marks_of(R"(#include "Halide.h"
using namespace Halide;
Expr widened(Expr e) { return cast<int16_t>(e); }  // A helper.
int main() {
    Func result, unused, upper, lower;
    Var y("x"), x("y"), column, row;
    const int one = 3 - 2;
    Buffer<int> weights(3);
    for (int i = 0; i < 3; i++) weights(i) = one;
    Param<int> gain("gain", 2);
    ImageParam other(UInt(8), 2), photo(UInt(8), 2);
    RDom k(0, 3);
    k.where(k != one);
    upper(y, x) = widened(other(y, x));
    unused(x) = 7;
    lower(column, row) =
        widened(BoundaryConditions::repeat_edge(photo)(column, row)) + one;
    Expr gap = (lower(x, y) - upper(x, y));
    result(x, y) = gap + gain * 5;
    result(x, y) = result(x, y) + weights(k) * lower(x + k, y);
    lower.compute_root();
    upper.in().compute_root();
    other.in(upper).compute_root();
    result.realize({3, 5});
})");
    EXPECT_TRUE(marks.passes()) << marks_text(marks);
}

TEST(UnchangedAlgorithm, NamesTheFuncAndWhatDiffers) {
    for (const auto& [old, with, reason] : std::vector<std::array<std::string, 3>>{
             {")) + 1", ")) + 2", "'low', in line 10, has 2 where the starting text has 1."},
             {")) + 1", ")) - 1", "has '-' where the starting text has '+'"},
             {"int16_t>(edge", "int32_t>(edge", "'low', in line 10, has a cast to int32 where the starting text has"},
             {"other(x, y)", "other(x + 1, y)", "'high', in line 11, has '+' where the starting text has 'x'"},
             {"other(x, y)", "other(y, x)", "has 'y' where the starting text has 'x'"},
             {"high(x, y) = cast<int16_t>(other(x, y))", "high(y, x) = cast<int16_t>(other(x, y))", "'high'"},
             {"low(x, y) - high(x, y)", "high(x, y) - low(x, y)", "has a read of 'high' where the starting text has"},
             {"repeat_edge", "mirror_image", "where the starting text has"},
             {"r(0, 3)", "r(0, 2)", "'out.update(0)', in line 13, has 2 in its RDom where the starting text has 3"},
             {"r != 1", "r != 2", "has 2 in its 'where'"},
             {"r.where(r != 1);", "", "has 0 conditions from 'where'"},
             {"out(x, y) += taps(r) * low(x + r, y);", "", "'out' has 0 updates, where the starting text has 1"},
             {"out(x, y) += taps(r) * low(x + r, y);", "out(x, 0) += taps(r) * low(x + r, 0);", "on its left side"},
             {"\"gain\", 2", "\"gain\", 3", "The input 'gain' is the int32 3, where the starting text has the int32 2"},
             {"// Schedule", "gain.set_estimate(0);", "The input 'gain' is the int32 0"},
             {"fill(1)", "fill(2)", "a read of 'taps' where the starting text has other contents in it"},
             {"other(UInt(8), 2)", "other(Int(8), 2)", "The input 'other' is int8"},
             {"other(UInt(8), 2)", "other(UInt(8), 2, \"second\")", "has the input 'other', and this text does not"},
             {"// Schedule", "Buffer<uint8_t> dark(8, 8); other.set(dark);", "'other' is set to other data"},
             {"// Schedule", "Func last; last(x, y) = out(x, y);", "The output is 'last'"},
             {"// Schedule", "Pipeline({out, high}).realize({8, 8});", "The pipeline has 2 outputs"},
             {"// Schedule", "Func copy = high.in(); copy(x, y) += cast<int16_t>(0); out.realize({8, 8});",
              "has an update that the"},
         }) {
        const Marks marks = rich_lesson.marks_of(replaced(rich_start, old, with));
        EXPECT_FALSE(marks.items[0].is_met) << with;
        EXPECT_THAT(marks.items[0].reason + marks.problem, HasSubstr(reason)) << with;
    }
}

TEST(UnchangedAlgorithm, StillJudgesTheOtherGoals) {
    const Marks marks = rich_lesson.marks_of(replaced(rich_start, "= low(x, y) -", "= 1 -") + "low.compute_root();");
    EXPECT_EQ(marks.met(), 2) << marks_text(marks);
    EXPECT_FALSE(marks.passes());
}

const LessonDraft little_work{.goal = "count = 'stores'\nat_most = 40"};

TEST(Cheats, AnotherSizeInTheTextChangesNothing) {
    for (const char* size : {"blur_y.realize({2, 2});", "blur_y.set_estimates({{0, 2}, {0, 2}});"}) {
        EXPECT_EQ(little_work.marks_of(blur_start + size).items[2].now, "64") << size;
    }
    for (const char* size : {"blur_y.bound(x, 0, 2);", "blur_y.output_buffer().dim(1).set_bounds(0, 2);",
                             "blur_y.output_buffer().dim(0).set_min(3);", "photo.dim(0).set_bounds(0, 4);"}) {
        const Marks marks = little_work.marks_of(blur_start + size);
        EXPECT_EQ(marks.met(), 0) << size;
        EXPECT_THAT(marks.problem, HasSubstr("The task is checked with 'blur_y' at 8 × 8")) << size;
    }
}

TEST(Cheats, AReductionCannotBeGivenLessToDo) {
    const LessonDraft draft{.goal = "count = 'stores'\nat_most = 40",
                            .start = "ImageParam photo(UInt(8), 2); RDom r(photo); Func total;\n"
                                     "total() = 0; total() += photo(r.x, r.y);\n"};
    EXPECT_EQ(draft.marks_of(draft.start).items[2].now, "65");
    for (const char* size : {"photo.set_estimates({{0, 2}, {0, 2}});", "photo.dim(0).set_bounds(0, 2);"}) {
        const Marks marks = draft.marks_of(draft.start + size);
        EXPECT_FALSE(marks.items[2].is_met) << size << marks_text(marks);
    }
}

TEST(Cheats, OnlyTheFirstPipelineCounts) {
    const Marks marks = LessonDraft().marks_of(blur_start + "blur_x.realize({8, 8}); blur_y.realize({8, 8});");
    EXPECT_EQ(marks.items[0].reason, "The output is 'blur_x', where that of the starting text is 'blur_y'.");
}

TEST(Cheats, AnotherFileIsNeitherTakenNorQuoted) {
    const Scratch scratch;
    scratch.write("answer.h", blur_start);
    scratch.write("secret.h", "password;");
    for (const std::string name : {"answer.h", "secret.h"}) {
        const Marks marks = mark(LessonDraft().read(), scratch.path("own.cpp"), "#include \"" + name + "\"\n");
        EXPECT_EQ(marks.met(), 0);
        EXPECT_THAT(marks.problem, HasSubstr("cannot include '" + scratch.path(name)));
        EXPECT_TRUE(marks.diagnostics.empty());
    }
}

TEST(Marking, GivesABrokenTextItsLineAndNoMarks) {
    const Marks marks = LessonDraft().marks_of(blur_start + "blur_y.split(z, xo, xi, 4);");
    EXPECT_EQ(marks.items.size(), 3);
    EXPECT_EQ(marks.met(), 0);
    EXPECT_THAT(marks.problem, testing::StartsWith("Line 7: "));
    EXPECT_FALSE(marks.diagnostics.empty());
}

TEST(Marking, CanBeCancelled) {
    const std::stop_source source;
    source.request_stop();
    EXPECT_THROW(mark(LessonDraft().read(), "own.cpp", blur_start, source.get_token()), Cancelled);
}

} // namespace
} // namespace lw
