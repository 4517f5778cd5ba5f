#include "tests/unit/lessons/lesson_folder.h"

#include <fmt/core.h>

namespace lw {
namespace {

using testing::HasSubstr;

/// The lesson's own goal, for a schedule that must keep the algorithm and the result.
Marks::Item goal_item(const LessonDraft& draft, const std::string& schedule) {
    const Marks marks = draft.marks_of(draft.start + schedule);
    EXPECT_TRUE(marks.items.at(0).is_met && marks.items.at(1).is_met) << schedule << marks_text(marks);
    EXPECT_EQ(marks.items.at(2).is_met, marks.items.at(2).reason.empty()) << marks_text(marks);
    return marks.items.at(2);
}

const std::string by_rows = "blur_x.compute_at(blur_y, y);";
const std::string sliding = "blur_x.store_root().compute_at(blur_y, y);";
const std::string in_blocks = "blur_y.gpu_tile(x, y, xo, yo, xi, yi, 4, 4);"
                              "blur_x.compute_at(blur_y, xo).gpu_threads(x, y);";

struct Counted {
    std::string count;
    std::string of;
    std::string schedule;
    int figure = 0;
    std::string settings;
};

void expect_count(const Counted& row, const std::string& start) {
    for (const int wanted : {row.figure, row.figure + 1}) {
        const std::string goal = fmt::format("count = '{}'\nof = '{}'\nexactly = {}", row.count, row.of, wanted);
        const Marks::Item item = goal_item({row.settings, goal, start}, row.schedule);
        EXPECT_EQ(item.is_met, wanted == row.figure) << goal << '\n' << row.schedule << '\n' << item.reason;
    }
}

TEST(Goals, CountWhatFollowsFromTheSchedule) {
    const std::string gpu = "target = 'host-vulkan'";
    for (const Counted& row : std::vector<Counted>{
             {"stores", "blur_x", by_rows, 8 * 3 * 8},
             {"stores", "", "blur_x.compute_root();", 80 + 64},
             {"repeats", "blur_x", by_rows, 8 * 3 * 8 - 80},
             {"repeats", "blur_x", sliding, 0},
             {"reads", "photo", "", 9 * 64},
             {"reads", "blur_x", by_rows, 3 * 64},
             {"bytes", "blur_x", by_rows, 8 * 3 * 2},
             {"bytes", "", sliding, 8 * 4 * 2},
             {"bytes", "blur_y", "", 0},
             {"productions", "blur_x", by_rows, 8},
             {"instructions", "blur_y", "blur_y.vectorize(x, 4);", 16},
             {"lanes", "blur_y", "blur_y.vectorize(x, 4); blur_x.compute_root();", 4},
             {"lanes", "", "blur_y.vectorize(x, 4); blur_x.compute_root();", 1},
             {"turns", "blur_y", "blur_y.unroll(x, 4);", 8 + 8 * 2},
             {"tasks", "blur_y", "blur_y.parallel(y, 4);", 2},
             {"threads", "", "blur_y.parallel(y);", 3, "threads = 3"},
             {"ticks", "", "blur_y.parallel(y);", 64 / 4},
             {"ticks", "blur_x", "blur_x.compute_root();", 80},
             {"guarded", "blur_y", "blur_y.split(x, xo, xi, 3, TailStrategy::GuardWithIf);", 8},
             {"shifted", "blur_y", "blur_y.split(x, xo, xi, 3, TailStrategy::ShiftInwards);", 3 * 8},
             {"rounded_up", "blur_x", "blur_x.compute_root().split(x, xo, xi, 5, TailStrategy::RoundUp);", 2 * 10},
             // A row of the output is two lines. Down a column, a cache of one line keeps nothing.
             {"misses", "blur_y", "", 16, "cache = { lines = 100 }"},
             {"misses", "blur_y", "blur_y.reorder(y, x);", 64, "cache = { lines = 1 }"},
             {"blocks", "", in_blocks, 4, gpu},
             {"block_threads", "", in_blocks, 4 * 6, gpu},
             {"shared_bytes", "blur_x", in_blocks, 4 * 6 * 2, gpu},
             {"barriers", "", in_blocks, 4, gpu},
             {"stores", "photo_im_in_blur_x", "photo.in(blur_x).compute_root();", 10 * 10},
             {"stores", "blur_x_global_wrapper", "blur_x.in().compute_root();", 80},
         }) {
        expect_count(row, blur_start);
    }
}

TEST(Goals, CountStagesAndWhatRfactorMakes) {
    const std::string factored = "tally.update().rfactor(r.y, u).compute_root();";
    for (const Counted& row : std::vector<Counted>{{"stores", "tally", "", 8 + 48},
                                                   {"stores", "tally.update(0)", "", 48},
                                                   {"stores", "tally.update()", factored, 8 * 6},
                                                   {"stores", "tally_intm.update(0)", factored, 48}}) {
        expect_count(row, tally_start);
    }
    expect_count({"stores", "pair", "", 64}, "Var x, y; Func pair; pair(x, y) = {x, y};");
}

TEST(Goals, SayTheFigureAndTheLimit) {
    const Marks::Item item = goal_item({.goal = "count = 'bytes'\nof = 'blur_x'\nat_most = 48"}, sliding);
    EXPECT_EQ(item.now, "64 B");
    EXPECT_EQ(item.reason, "'blur_x' holds 64 bytes at once, and the goal is at most 48.");
    const LessonDraft between{.goal = "count = 'tasks'\nat_least = 2\nat_most = 4"};
    EXPECT_FALSE(goal_item(between, "").is_met);
    EXPECT_TRUE(goal_item(between, "blur_y.parallel(y, 4);").is_met);
    EXPECT_TRUE(goal_item(between, "blur_y.parallel(y, 2);").is_met);
    EXPECT_THAT(goal_item(between, "blur_y.parallel(y);").reason,
                HasSubstr("8 parallel tasks, and the goal is from 2"));
}

TEST(Goals, AreNeverMetForWantOfTheirFunc) {
    for (const std::string check : {"count = 'repeats'\nexactly = 0", "count = 'bytes'\nat_most = 48", "loops = '...'",
                                    "slides = false", "folds = false", "race_free = true"}) {
        const LessonDraft draft{.goal = check + "\nof = 'blur_x'"};
        EXPECT_THAT(goal_item(draft, "").reason, HasSubstr("'blur_x' is inlined"));
        EXPECT_THAT(goal_item(draft, "blur_x.clone_in(blur_y).compute_root();").reason, HasSubstr("nothing called"));
    }
}

struct Looped {
    std::string loops;
    std::string schedule;
    bool is_met = true;
};

TEST(Goals, MatchLoopsByWhatTheyMoveAlong) {
    const std::string tiled = "blur_y.tile(x, y, xo, yo, xi, yi, 4, 2);";
    for (const Looped& row : std::vector<Looped>{
             {"'for y 8 > for x 8'", ""},
             {"'for x > for y'", "", false},
             {"'for y'", "", false},
             {"'for x > for y'", "blur_y.rename(x, t).rename(y, x).rename(t, y);", false},
             {"'for y 4 > for x 2 > for y 2 > for x 4'", tiled},
             {"'for y 4 > for x 2 > for y 2 > for x 4'",
              "Var a, b; blur_y.split(x, x, a, 4).split(y, b, y, 2).reorder(a, y, x, b);"},
             {"'for y > for x > for y 4 > for x'", tiled, false},
             {"'... > for x 4'", tiled},
             {"'... > any y > ... > for > ...'", tiled},
             {"'... > vector'", tiled, false},
             {"['parallel > ...', 'for y > ... > unrolled x 2']", "blur_y.unroll(x, 2);"},
             {"'parallel y + x 8 > for y > vector x 4'", tiled + "blur_y.fuse(xo, yo, t).parallel(t).vectorize(xi);"},
             {"'for x 64'", "blur_y.fuse(x, y, t);", false},
             {"'for y > for x 3 > for x 3'", "blur_y.split(x, xo, xi, 3, TailStrategy::GuardWithIf);"},
             {"'for y > for x 2 > for x 5'", "blur_y.split(x, xo, xi, 5, TailStrategy::GuardWithIf);"},
             {"'for y > vector x 8'", "blur_y.vectorize(x, 8);"},
             {"'for y > for x 1 > vector x 8'", "blur_y.vectorize(x, 8);"},
             {"'... > vector x'", "blur_y.specialize(photo.width() > 0).vectorize(x, 4);"},
             {"'... > vector x'", "blur_y.specialize(photo.width() > 99).vectorize(x, 4);", false},
         }) {
        const Marks::Item item = goal_item({.goal = "of = 'blur_y'\nloops = " + row.loops}, row.schedule);
        EXPECT_EQ(item.is_met, row.is_met) << row.loops << '\n' << row.schedule << '\n' << item.reason;
    }
    EXPECT_EQ(goal_item({.goal = "of = 'blur_y'\nloops = 'vector'"}, "").reason,
              "The loops of 'blur_y' are for y 8 > for x 8.");
    EXPECT_TRUE(goal_item({.goal = "of = 'blur_x'\nloops = 'for y 3 > for x 8'"}, by_rows).is_met);
    EXPECT_TRUE(
        goal_item({"target = 'host-vulkan'", "of = 'blur_x'\nloops = 'threads y 6 > threads x 4'"}, in_blocks).is_met);
}

TEST(Goals, FollowLoopsThroughRfactor) {
    const std::string factored = "Func part = tally.update().split(r.y, ro, ri, 2).rfactor(ro, u);"
                                 "part.compute_root().update().parallel(u);";
    for (const char* goal : {"of = 'tally_intm.update(0)'\nloops = 'parallel r.y 3 > for r.y 2 > for r.x 8'",
                             "of = 'tally.update(0)'\nloops = 'for i > for r.y 3'"}) {
        const Marks::Item item = goal_item({.goal = goal, .start = tally_start}, factored);
        EXPECT_TRUE(item.is_met) << item.reason;
    }
}

TEST(Goals, TellWhereAFuncIsComputedAndStored) {
    const std::vector<std::string> schedules{"", "blur_x.compute_root();", by_rows, sliding};
    for (const auto& [check, pattern] :
         std::vector<std::pair<std::string, std::string>>{{"computed = 'inline'", "+---"},
                                                          {"computed = 'root'", "-+--"},
                                                          {"computed = 'inside blur_y'", "--++"},
                                                          {"slides = true", "---+"},
                                                          {"slides = false", "-++-"},
                                                          {"folds = true", "---+"},
                                                          {"folds = false", "-++-"}}) {
        std::string met;
        for (const std::string& schedule : schedules) {
            met += goal_item({.goal = check + "\nof = 'blur_x'"}, schedule).is_met ? '+' : '-';
        }
        EXPECT_EQ(met, pattern) << check;
    }
}

Marks marks_of_tally(const std::string& settings, const std::string& schedule) {
    return LessonDraft{settings, "race_free = true", tally_start}.marks_of(tally_start + schedule);
}

TEST(Goals, FindARaceThatLostNothing) {
    const std::string racy = "tally.update().allow_race_conditions().parallel(r.y);";
    const Marks alone = marks_of_tally("threads = 1", racy);
    EXPECT_TRUE(alone.items[1].is_met) << marks_text(alone);
    EXPECT_THAT(alone.items[2].reason, HasSubstr("One thread stores tally("));
    const Marks together = marks_of_tally("threads = 6", racy);
    EXPECT_TRUE(together.items[0].is_met);
    EXPECT_THAT(together.items[1].reason, HasSubstr("but the algorithm gives"));
    EXPECT_FALSE(together.items[2].is_met);
}

TEST(Goals, FindRacesOfLanesAndOnAGpu) {
    for (const auto& [loop, who] : {std::pair("vectorize(r.x)", "lane"), std::pair("gpu_blocks(r.y)", "GPU block"),
                                    std::pair("split(r.y, ro, ri, 6).gpu_blocks(ro).gpu_threads(ri)", "GPU thread")}) {
        const std::string target = "target = 'host-vulkan'";
        const Marks racy = marks_of_tally(target, fmt::format("tally.update().allow_race_conditions().{};", loop));
        EXPECT_THAT(racy.items[2].reason, HasSubstr(fmt::format("One {} ", who))) << marks_text(racy);
        const Marks atomic = marks_of_tally(target, fmt::format("tally.update().atomic().{};", loop));
        EXPECT_TRUE(atomic.passes()) << loop << marks_text(atomic);
    }
}

TEST(Goals, SeeNoRaceWhereThreadsKeepApartOrWait) {
    for (const char* schedule : {"tally.update().atomic().parallel(r.y);", "tally.parallel(i);",
                                 "tally.update().rfactor(r.y, u).compute_root().update().parallel(u);"}) {
        EXPECT_TRUE(marks_of_tally("", schedule).passes()) << schedule;
    }
    for (const std::string& schedule : std::vector<std::string>{
             "blur_y.parallel(y);" + by_rows, "blur_y.parallel(y); blur_x.compute_root().parallel(y);",
             "blur_y.parallel(y, 3, TailStrategy::ShiftInwards);", sliding + "blur_x.async();", in_blocks}) {
        EXPECT_EQ(goal_item({"target = 'host-vulkan'", "race_free = true"}, schedule).reason, "") << schedule;
    }
}

TEST(Goals, SeeNoRaceInAMemoizedResultThatThreadsShare) {
    const LessonDraft draft{.goal = "race_free = true",
                            .start = "Var x, y; Func row, out; row(x) = x * x; out(x, y) = row(x) + y;\n"};
    EXPECT_EQ(goal_item(draft, "out.parallel(y); row.compute_at(out, y).memoize();").reason, "");
}

TEST(Goals, AllowFloatsToBeSummedInAnotherOrder) {
    const LessonDraft draft{.goal = "count = 'tasks'\nat_least = 2",
                            .start = "ImageParam photo(Float(32), 2); RDom r(0, 8, 0, 8); Var u; Func total;\n"
                                     "total() = 0.0f; total() += sqrt(photo(r.x, r.y) + 0.1f) / 7;\n"};
    EXPECT_TRUE(goal_item(draft, "total.update().rfactor(r.x, u).compute_root().update().parallel(u);").is_met);
}

} // namespace
} // namespace lw
