#include "tests/unit/panes/fixtures.h"
#include "views/flame/flame_view.h"
#include "views/stages/graph_geometry.h"
#include "views/threads/threads_layout.h"

#include <fmt/core.h>

namespace lw {
namespace {

using testing::ElementsAre;

struct FlameOfBlur : BlurFixture {
    /// As `DEPTH TITLE BEGIN+TIME`.
    std::vector<std::string> frames() const {
        std::vector<std::string> lines;
        for (const Flame::Frame& frame : make_flame(*nest, *profile).frames) {
            lines.push_back(fmt::format("{} {} {}+{}", frame.depth, frame.title(), frame.begin_ms, frame.ms));
        }
        return lines;
    }
};

TEST_F(FlameOfBlur, NamesEachStageAboveItsLoopsAndEndsWithIdleTime) {
    EXPECT_THAT(frames(), ElementsAre("0 whole run 0+10", "1 blur_y 0+8", "2 parallel yo 0+8", "3 for yi 0+8",
                                      "4 blur_x 0+2", "5 for x 0+2", "4 for xi 2+6", "1 idle 8+2"));
}

TEST_F(FlameOfBlur, PutsInlinedFuncsUnderTheInnermostLoop) {
    const Profile::Time whole{6, {{blur_y, {1}, 6}}};
    profile->places[{7}] = profile->places[{8}] = whole;
    profile->inlined = {{{2}, "edge", {1.5, {{blur_y, {1}, 1.5}}}}};
    EXPECT_THAT(frames(), testing::IsSupersetOf({"5 vector lane 2+6", "6 edge 2+1.5"}));
}

TEST_F(FlameOfBlur, GivesTheTimeOfAnAllocationAFrameOfItsOwn) {
    profile->places[{0}].ms = 9;
    profile->places[{1}] = {1, {{blur_x, {0}, 1}}};
    EXPECT_THAT(frames(), testing::IsSupersetOf({"3 allocate blur_x 0+1", "3 for yi 1+8"}));
}

TEST_F(FlameOfBlur, GivesTheWholeWidthToTheFrameInFocus) {
    const Flame flame = make_flame(*nest, *profile);
    const QRectF row(0, 0, 100, 20);
    EXPECT_EQ(lay_out_flame(flame, 0, row)[6].box, QRectF(20, 80, 60, 20));
    const std::vector<FlameBox> zoomed = lay_out_flame(flame, 4, row);
    ASSERT_EQ(zoomed.size(), 6U);
    EXPECT_TRUE(zoomed[3].is_above_focus);
    EXPECT_EQ(zoomed[5].box, QRectF(0, 100, 100, 20));
}

TEST_F(FlameOfBlur, CutsIdleTimeShortSoThatTheLoopsKeepTheirRoom) {
    profile->idle_ms = 92;
    profile->total_ms = 100;
    const std::vector<FlameBox> boxes = lay_out_flame(make_flame(*nest, *profile), 0, {0, 0, 100, 20});
    EXPECT_EQ(boxes[1].box, QRectF(0, 20, 80, 20));
    EXPECT_EQ(boxes.back().box, QRectF(80, 20, 20, 20));
}

TEST_F(FlameOfBlur, SelectsByMouseAndKeyboardAlsoWhenItsIdsAreOld) {
    FlameView view(selection);
    view.set_flame(make_flame(*nest, *profile));
    show_at(view, 400, 300);
    const QPoint stage = view.boxes()[4].box.center().toPoint();
    click(*view.viewport(), stage.x(), stage.y());
    EXPECT_EQ(selection.current().stage, blur_x);

    Roster swapped;
    for (const char* name : {"blur_y", "blur_x"}) {
        swapped.stages.add({name, swapped.funcs.add({name})});
    }
    selection.set_roster(swapped);
    press(view, Qt::Key_Right);
    EXPECT_EQ(selection.roster().funcs[selection.current().func].name, "blur_y");
}

/// One thread that works for the first half of each of so many equal steps, over 100 ms.
Timeline half_busy(int steps) {
    Timeline timeline{.works = {{.activity = Recording::Activity::Task}},
                      .lanes = {{.name = "main"}},
                      .total_ms = 100,
                      .recorded_ms = 100};
    for (int step = 0; step < steps; step++) {
        timeline.lanes[0].bars.push_back({100.0 * step / steps, 100.0 * (step + 0.5) / steps, 0, step, 1});
    }
    return timeline;
}

TEST(ThreadsPlan, FoldsWhatIsTooNarrowAndLosesNothing) {
    const ThreadsLayout layout = lay_out_threads(half_busy(100'000), {}, {400, 200});
    EXPECT_LT(layout.blocks.size(), 140U);
    int bars = 0;
    for (const ThreadsLayout::Block& block : layout.blocks) {
        EXPECT_EQ(block.first_bar, bars);
        EXPECT_NEAR(block.busy, 0.5, 0.05);
        bars += block.bars;
    }
    EXPECT_EQ(bars, 100'000);
}

TEST(ThreadsPlan, UnfoldsAsItIsZoomedAndKeepsItsMarksApart) {
    const ThreadsLayout layout = lay_out_threads(half_busy(100'000), TimeWindow().zoomed(20'000, 0.5), {400, 200});
    const std::optional<ThreadsLayout::Block> block = layout.block_at({layout.x_of(50.0002), layout.plot.center().y()});
    ASSERT_TRUE(block);
    EXPECT_EQ(std::pair(block->first_bar, block->bars), std::pair(50'000, 1));
    EXPECT_FALSE(layout.block_at({layout.x_of(50.0007), layout.plot.center().y()}));
    EXPECT_EQ(layout.marks.front().text, "49.998 ms");
}

TEST(ThreadsPlan, NeverLeavesTheRun) {
    EXPECT_EQ(TimeWindow().zoomed(0.5, 0.3), TimeWindow());
    EXPECT_EQ(TimeWindow().zoomed(4, 1), (TimeWindow{0.75, 1}));
    EXPECT_EQ(TimeWindow().zoomed(4, 1).moved(-100), (TimeWindow{0, 0.25}));
}

TEST(GraphFit, OpensOnTheTopOfAGraphThatIsTooLargeToRead) {
    const StageGraph chain{.width = 100, .height = 5000};
    const QSizeF pane(400, 300);
    const QTransform legible = GraphCamera::fitted(chain, pane, 0.5).transform(pane);
    EXPECT_EQ(legible.map(QPointF(50, 0)), QPointF(200, 8));
    EXPECT_EQ(legible.m11(), 0.5);
    EXPECT_TRUE(QRectF({}, pane).contains(
        GraphCamera::fitted(chain, pane, 0.01).transform(pane).mapRect(QRectF(0, 0, 100, 5000))));
}

} // namespace
} // namespace lw
