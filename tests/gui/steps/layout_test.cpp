#include "engine/live/steps/walkthrough.h"
#include "views/steps/picture/step_marks.h"
#include "views/steps/stop_layout.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

constexpr QSizeF usual_canvas(780, 450);

StepScene last_scene_of(const std::string& text, int64_t width, int64_t height) {
    const Walkthrough walked({.text = "Var x, y, t, xo, yo, xi, yi; Func f, g;" + text, .target = "host"},
                             {.size = {{0, width}, {0, height}}, .with_listing = false});
    return walked.scene(static_cast<int>(walked.steps().size()) - 1);
}

StepMarks marks_at(const StepScene& scene, double progress, QSizeF size = usual_canvas) {
    return lay_out_step(scene.before, scene.after, scene.arrows, progress, size);
}

const StepMarks::Row& row_named(const StepMarks& marks, const std::string& name) {
    return marks.rows.at(std::ranges::find(marks.rows, name, [](const auto& mark) { return mark.row.name; }) -
                         marks.rows.begin());
}

/// The number in the cell at each end of each link.
std::vector<std::pair<int, int>> linked_numbers(const StepMarks& marks) {
    const auto number_at = [&](QPointF point) {
        const auto cell = std::ranges::find_if(marks.cells, [&](const auto& one) { return one.box.contains(point); });
        return cell == marks.cells.end() ? -1 : cell->number;
    };
    std::vector<std::pair<int, int>> pairs;
    std::ranges::transform(marks.links, std::back_inserter(pairs),
                           [&](const auto& link) { return std::pair(number_at(link.from), number_at(link.to)); });
    return pairs;
}

TEST(StepPicture, MovesFromTheOldOrderToTheNew) {
    const StepScene scene = last_scene_of("f(x, y) = x; f.reorder(y, x);", 5, 3);
    const StepMarks start = marks_at(scene, 0);
    const StepMarks half = marks_at(scene, 0.5);
    const StepMarks end = marks_at(scene, 1);
    ASSERT_EQ(end.cells.size(), 15);
    for (int i = 0; i < 15; i++) {
        EXPECT_EQ(start.cells[i].number, i + 1);
        EXPECT_EQ(end.cells[i].number, i % 5 * 3 + i / 5 + 1);
        EXPECT_NEAR(half.cells[i].number, (start.cells[i].number + end.cells[i].number) / 2.0, 0.5);
    }
    for (const StepMarks* marks : {&start, &end}) {
        ASSERT_EQ(marks->links.size(), 14);
        for (const auto& [from, to] : linked_numbers(*marks)) {
            EXPECT_EQ(to, from + 1);
        }
    }
    // The first link swings from pointing right to pointing down.
    const QPointF way = half.links[0].to - half.links[0].from;
    EXPECT_GT(half.links[0].to.x(), half.cells[0].box.center().x());
    EXPECT_NEAR(way.x(), way.y(), 0.01);

    EXPECT_LT(row_named(start, "y").box.top(), row_named(start, "x").box.top());
    EXPECT_TRUE(row_named(end, "x").box.contains(row_named(end, "y").box));
}

TEST(StepPicture, SplitsALoopInTwoAndBoxesThePieces) {
    const StepScene scene = last_scene_of("f(x, y) = x; f.split(x, xo, xi, 4);", 8, 2);
    const StepMarks start = marks_at(scene, 0);
    EXPECT_EQ(row_named(start, "xo").box, row_named(start, "x").box);
    EXPECT_EQ(row_named(start, "xi").box, row_named(start, "x").box);
    EXPECT_EQ(row_named(start, "xi").opacity, 0);
    EXPECT_TRUE(start.outlines.empty());

    const StepMarks end = marks_at(scene, 1);
    EXPECT_EQ(end.rows.size(), 4);
    ASSERT_EQ(end.outlines.size(), 4);
    for (int i = 0; i < 16; i++) {
        EXPECT_TRUE(end.outlines[i / 4].box.contains(end.cells[i].box));
    }
}

TEST(StepPicture, TellsThreadsAndVectorsByMoreThanColour) {
    const StepMarks marks = marks_at(last_scene_of("f(x, y) = x; f.vectorize(x, 4).parallel(y);", 8, 4), 1);
    EXPECT_EQ(std::ranges::count(marks.outlines, StepMarks::Outline::Kind::Vector, &StepMarks::Outline::kind), 8);
    EXPECT_THAT(linked_numbers(marks), testing::AllOf(testing::SizeIs(4), testing::Each(std::pair(1, 2))));
    for (size_t y = 0; y < 4; y++) {
        EXPECT_EQ(marks.cells[8 * y].worker, QString("T%1").arg(y));
    }
}

TEST(StepPicture, DrawsEachArrowFromItsStoreToItsRead) {
    const StepMarks marks =
        marks_at(last_scene_of("RDom r(1, 3); f(x, y) = x; f(r, y) += f(r - 1, y); f.update().parallel(r);", 4, 1), 1);
    ASSERT_EQ(marks.arrows.size(), 2);
    EXPECT_TRUE(marks.arrows[1].is_told);
    EXPECT_TRUE(marks.cells[1].box.contains(marks.arrows[1].points.front()));
    EXPECT_TRUE(marks.cells[2].box.contains(marks.arrows[1].points.back()));
    EXPECT_TRUE(marks.links.empty());
}

TEST(StepPicture, KeepsAllWithinTheCanvas) {
    const std::string text = "f(x, y) = x; g(x, y) = f(x, y) + f(x + 2, y + 2);"
                             "g.tile(x, y, xo, yo, xi, yi, 4, 4).parallel(yo); f.compute_at(g, xo);";
    for (const int64_t side : {8, 30, 300}) {
        const StepScene scene = last_scene_of(text, side, side);
        for (const QSizeF size : {usual_canvas, QSizeF(585, 315), QSizeF(400, 600)}) {
            const StepMarks marks = marks_at(scene, 1, size);
            EXPECT_LT(marks.cells.size(), 25'000);
            EXPECT_TRUE(std::ranges::all_of(marks.cells, [&](const StepMarks::Cell& cell) {
                return marks.grids.adjusted(-2, -2, 2, 2).contains(cell.box);
            }));
            EXPECT_TRUE(
                std::ranges::all_of(marks.rows, [&](const auto& row) { return marks.sketch.contains(row.box); }));
            EXPECT_TRUE(QRectF({}, size).contains(marks.grids.united(marks.sketch)));
        }
    }
}

TEST(StepStops, NameTheCurrentStepAmongAHundredAndNeverOverlap) {
    std::vector<ScheduleStep> steps(1);
    for (int i = 0; i < 100; i++) {
        steps.push_back({{i / 4}, "stage_" + std::to_string(i / 4), "compute_at"});
    }
    const auto width_of = [](const QString& text) { return 7.0 * double(text.size()); };
    for (const int current : {0, 1, 37, 100}) {
        const StopLayout layout = lay_out_stops(steps, current, 700, width_of);
        EXPECT_EQ(layout.stop_nearest(layout.stops[current] + 2), current);
        EXPECT_EQ(layout.bands.size(), 25);
        EXPECT_EQ(layout.calls.at(0).step, current);
        EXPECT_EQ(layout.stages.empty() ? "" : layout.stages[0].text.toStdString(), steps[current].stage);
        EXPECT_LE(layout.calls[0].left + layout.calls[0].width, 700);
    }
    steps.resize(9);
    std::vector<StopLayout::Words> calls = lay_out_stops(steps, 3, 500, width_of).calls;
    std::ranges::sort(calls, {}, &StopLayout::Words::left);
    ASSERT_GT(calls.size(), 2);
    for (size_t i = 1; i < calls.size(); i++) {
        EXPECT_GT(calls[i].left, calls[i - 1].left + calls[i - 1].width);
    }
}

} // namespace
} // namespace lw
