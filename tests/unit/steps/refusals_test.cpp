#include "tests/unit/steps/walked.h"

#include <gmock/gmock.h>

#include <set>

namespace lw {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using ArrowTexts = std::set<std::string>;

std::string arrow_text(const std::string& from, int x, int y, const std::string& to, int to_x, int to_y) {
    return fmt::format("{}({}, {}) > {}({}, {})", from, x, y, to, to_x, to_y);
}

/// The last step of a sketch, which must be illegal.
struct Refused {
    Refused(const std::string& text, const std::vector<int64_t>& extents, const std::string& target = "host") {
        const Walked walked(text, extents, target);
        EXPECT_TRUE(walked.steps().back().is_illegal);
        calls = walked.calls();
        scene = walked.scene(walked.last());
        sentence = scene.story.sentence;
        for (const BrokenArrow& arrow : scene.arrows) {
            const OrderPanel& from = scene.after.panels.at(arrow.from.panel);
            const OrderPanel& to = scene.after.panels.at(arrow.to.panel);
            arrows.insert(arrow_text(from.name, from.order.across.min + arrow.from.column,
                                     from.order.down.min + arrow.from.row, to.name,
                                     to.order.across.min + arrow.to.column, to.order.down.min + arrow.to.row));
        }
        EXPECT_TRUE(scene.story.refusal);
        EXPECT_TRUE(scene.arrows.empty() || explains_refusal(scene.story.refusal.value_or(Diagnostic()).message));
    }

    std::vector<std::string> calls;
    StepScene scene;
    std::string sentence;
    ArrowTexts arrows;
};

constexpr const char* running_sum = "RDom r(1, 7); f(x) = in(x, 0); f(r) = f(r - 1) + f(r); f.bound(x, 0, 8);";

TEST(IllegalStep, ShowsWhatAParallelScanWouldBreak) {
    const Refused refused(running_sum + std::string("f.update().parallel(r); f.vectorize(x, 4);"), {8});
    EXPECT_THAT(refused.calls, ElementsAre("f.bound", "f.update(0).parallel"));
    ArrowTexts expected;
    for (int r = 2; r < 8; r++) {
        expected.insert(arrow_text("f", r - 1, 0, "f", r, 0));
    }
    EXPECT_EQ(refused.arrows, expected);
    EXPECT_THAT(refused.sentence, HasSubstr("`f(2)` reads `f(1)`, which another thread may not have stored yet"));
    EXPECT_EQ(std::ranges::count(refused.scene.arrows, true, &BrokenArrow::is_told), 1);
}

TEST(IllegalStep, ShowsOnlyTheDependencesWithinAVector) {
    const Refused refused(running_sum + std::string("f.update().vectorize(r, 4);"), {8});
    ArrowTexts expected;
    for (const int r : {2, 3, 4, 6, 7}) {
        expected.insert(arrow_text("f", r - 1, 0, "f", r, 0));
    }
    EXPECT_EQ(refused.arrows, expected);
    EXPECT_THAT(refused.sentence, HasSubstr("another lane"));
}

TEST(IllegalStep, ShowsAReadThatWouldComeTooLate) {
    const Refused refused("RDom r(0, 5); f(x) = x; f(r) = f(r + 1); f.bound(x, 0, 6).update().parallel(r);", {6});
    EXPECT_THAT(refused.sentence, HasSubstr("`f(0)` reads `f(1)`, which another thread may have overwritten"));
    EXPECT_EQ(refused.arrows.size(), 4);
}

TEST(IllegalStep, TellsTheTurnsOfASumApartByWhatTheyRead) {
    const Refused refused("RDom r(0, 4); f(x) = 0; f(x) += in(r, x); f.update().parallel(r);", {1});
    EXPECT_THAT(refused.arrows,
                ElementsAre("f(0, 0) > f(0, 0)", "in(0, 0) > in(1, 0)", "in(1, 0) > in(2, 0)", "in(2, 0) > in(3, 0)"));
    EXPECT_THAT(refused.sentence, HasSubstr("The turn `r = 1` reads `f(0)`"));
}

TEST(IllegalStep, ShowsOnlyWhatAReorderWouldTurnRound) {
    const std::string wave = "RDom r(0, 4, 1, 3); f(x, y) = x; f(r.x, r.y) = f(r.x + 1, r.y - 1) * 3 + f(r.x, r.y - 1);"
                             "g(x, y) = f(x, y); f.compute_root().update().";
    ArrowTexts expected;
    for (int y = 2; y < 4; y++) {
        for (int x = 0; x < 3; x++) {
            expected.insert(arrow_text("f", x + 1, y - 1, "f", x, y));
        }
    }
    const Refused reordered(wave + "reorder(r.y, r.x);", {4, 4});
    EXPECT_EQ(reordered.arrows, expected);
    EXPECT_EQ(reordered.sentence, "`f(0, 2)` reads `f(1, 1)`, which in the new order would not have been stored yet.");
    EXPECT_EQ(Refused(wave + "fuse(r.y, r.x, ro);", {4, 4}).arrows, expected);
    EXPECT_THAT(Refused(wave + "tile(r.x, r.y, r.x, r.y, ro, ri, 2, 3);", {4, 4}).arrows,
                ElementsAre("f(2, 1) > f(1, 2)", "f(2, 2) > f(1, 3)"));
}

TEST(IllegalStep, ShowsTheReaderOutsideAComputeLevel) {
    const std::string funcs = "f(x, y) = x; h(x, y) = f(x + 1, y); g(x, y) = f(x, y) + h(x, y);";
    for (const char* schedule : {"h.compute_root(); f.compute_at(g, y);", "f.compute_at(g, y); h.compute_root();"}) {
        const Refused refused(funcs + schedule, {2, 2});
        EXPECT_EQ(refused.calls.size(), 2);
        EXPECT_THAT(refused.arrows,
                    ElementsAre("f(1, 0) > h(0, 0)", "f(1, 1) > h(0, 1)", "f(2, 0) > h(1, 0)", "f(2, 1) > h(1, 1)"));
        EXPECT_THAT(refused.sentence, HasSubstr("`h(0, 0)` reads `f(1, 0)` outside loop `y` of `g`"));
    }
}

TEST(IllegalStep, ShowsTheValuesThatAStoreLevelWouldLose) {
    const Refused refused(two_blurs + std::string("f.store_at(g, x).compute_at(g, y);"), {2, 2});
    EXPECT_THAT(refused.calls, ElementsAre("f.compute_at", "f.store_at"));
    EXPECT_EQ(refused.arrows.size(), 2 * 2 * 3);
    EXPECT_THAT(refused.sentence, HasSubstr("in the turn `x = 0`, but that is stored before the turn begins"));
}

TEST(IllegalStep, ShowsWhatAWindowCarriesAcrossAParallelLoop) {
    const Refused refused(two_blurs + std::string("f.compute_at(g, y).store_root(); g.parallel(y);"), {1, 3});
    EXPECT_EQ(refused.calls.back(), "g.parallel");
    EXPECT_THAT(refused.sentence, HasSubstr("which another thread may not have stored yet"));
    for (const auto& [row, reader] : {std::pair(1, 1), {2, 1}, {2, 2}, {3, 2}}) {
        EXPECT_THAT(refused.arrows, Contains(arrow_text("f", 0, row, "g", 0, reader)));
    }
    EXPECT_EQ(refused.arrows.count(arrow_text("f", 0, 4, "g", 0, 2)), 0);
}

TEST(IllegalStep, ShowsThePointsThatThreadsWouldShare) {
    const Refused refused(two_blurs + std::string("g.parallel(y); f.compute_at(g, y).store_root();"), {1, 2});
    EXPECT_THAT(refused.arrows, ElementsAre("f(0, 1) > f(0, 1)", "f(0, 2) > f(0, 2)"));
    EXPECT_THAT(refused.sentence, HasSubstr("each stores `f(0, 1)` for itself"));
}

TEST(IllegalStep, ShowsThePointsThatATailWouldUpdateTwice) {
    const std::string doubled = "f(x) = x; f(x) = f(x) * 2; f.update().";
    EXPECT_THAT(Refused(doubled + "split(x, xo, xi, 4, TailStrategy::ShiftInwards);", {10}).arrows,
                ElementsAre("f(6, 0) > f(6, 0)", "f(7, 0) > f(7, 0)"));
    EXPECT_THAT(Refused(doubled + "split(x, xo, xi, 4).split(xi, t, u, 3, TailStrategy::RoundUp);", {8}).arrows,
                ElementsAre("f(4, 0) > f(4, 0)", "f(5, 0) > f(5, 0)"));

    const Refused divisible(doubled + "split(x, xo, xi, 4, TailStrategy::ShiftInwards);", {8});
    EXPECT_THAT(divisible.arrows, IsEmpty());
    EXPECT_EQ(divisible.sentence, "");
    EXPECT_THAT(divisible.scene.story.notes, Contains(HasSubstr("shows no dependence")));
}

TEST(IllegalStep, ShowsTheReadsThatASmallFoldWouldSpoil) {
    const Refused refused(two_blurs + std::string("f.compute_at(g, y).store_root().fold_storage(y, 2);"), {1, 3});
    EXPECT_THAT(refused.arrows,
                ElementsAre("f(0, 0) > f(0, 2)", "f(0, 0) > g(0, 0)", "f(0, 1) > g(0, 1)", "f(0, 2) > g(0, 2)"));
    EXPECT_THAT(refused.sentence, HasSubstr("its slot, 0, would have been taken by `f(0, 2)`"));
}

TEST(IllegalStep, ShowsWhatSharedLoopsWouldReadTooEarly) {
    const Refused refused(two_blurs + std::string("f.compute_root(); g.compute_with(f, y);"), {1, 2});
    EXPECT_THAT(refused.arrows,
                ElementsAre("f(0, 1) > g(0, 0)", "f(0, 2) > g(0, 0)", "f(0, 2) > g(0, 1)", "f(0, 3) > g(0, 1)"));
}

TEST(IllegalStep, GoesOnReadingAfterARefusedRfactor) {
    const Refused refused("RDom r(0, 4); f(x) = 1; f(x) = f(x) * 3 - in(r, x);"
                          "f.update().split(r, ro, ri, 2).rfactor(ro, u).compute_root().update().parallel(u);",
                          {1});
    EXPECT_THAT(refused.calls, ElementsAre("f.update(0).split", "f.update(0).rfactor"));
    EXPECT_THAT(refused.arrows, ElementsAre("f(0, 0) > f(0, 0)", "in(1, 0) > in(2, 0)"));
}

TEST(IllegalStep, ShowsARaceBetweenGpuThreads) {
    const Refused refused(running_sum + std::string("f.update().gpu_tile(r, ro, ri, 4);"), {8}, "host-vulkan");
    EXPECT_EQ(refused.arrows.size(), 6);
}

TEST(IllegalStep, HasOnlyTheMessageIfNoDependenceIsToBlame) {
    for (const char* schedule : {"g.parallel(y).split(t, xo, xi, 4).vectorize(xi);", "g.parallel(y).vectorize(x);",
                                 "g.parallel(y); f.compute_at(g, t);"}) {
        const Refused refused(two_blurs + std::string(schedule), {8, 8});
        EXPECT_EQ(refused.calls.size(), 2);
        EXPECT_THAT(refused.arrows, IsEmpty());
        EXPECT_EQ(refused.sentence, "");
        EXPECT_THAT(refused.scene.story.notes, IsEmpty());
        EXPECT_FALSE(refused.scene.after.panels.empty());
    }
}

} // namespace
} // namespace lw
