#include "tests/gui/window_test.h"

#include "views/flame/flame_view.h"
#include "views/image/image_view.h"
#include "views/stages/stages_view.h"
#include "views/threads/threads_view.h"

#include <QtTest/qtestmouse.h>
#include <gmock/gmock.h>

namespace lw {
namespace {

constexpr const char* three_stages = R"(ImageParam input(Float(32), 2, "input");
Var x("x"), y("y"), strip("strip"), row("row");
Func scaled("scaled"), across("across"), down("down");
scaled(x, y) = input(x, y) * 2;
across(x, y) = sqrt(scaled(x, y) + scaled(x + 1, y) + scaled(x + 2, y));
down(x, y) = sqrt(across(x, y) + across(x, y + 1) + across(x, y + 2));
down.split(y, strip, row, 16).parallel(strip);
across.compute_at(down, strip);
down.realize({256, 128});
)";

class PicturePanes : public WindowTest {
protected:
    void SetUp() override {
        start("blur.cpp", three_stages);
        ASSERT_TRUE(settle());
    }

    bool becomes_fresh(PaneKind kind) {
        return wait_until([&] { return window->workbench().is_fresh(kind); });
    }

    bool shows_image_of(const QString& name) {
        return wait_until([&] { return view<ImageView>(PaneKind::Image).captions().last() == name; });
    }

    std::string selected_name() const {
        const Selection& selection = window->selection();
        return selection.current() ? selection.roster().funcs[selection.current().func].name : "";
    }
};

TEST_F(PicturePanes, AClickInTheGraphShowsAnInlinedFuncsImageWhichFollowsEdits) {
    press("Alt+6");
    ASSERT_TRUE(becomes_fresh(PaneKind::Stages));
    auto& stages = view<StagesView>(PaneKind::Stages);
    EXPECT_THAT(stages.details_of(2).toStdString(), testing::HasSubstr("reads 3×1 of scaled"));
    std::vector<Revision> imaged;
    QObject::connect(&window->link(), &LiveLink::stage_imaged, &stages,
                     [&](const auto& result) { imaged.push_back(result->revision); });

    QTest::mouseClick(&stages, Qt::LeftButton, {}, stages.box_of(1).center().toPoint());
    EXPECT_EQ(selected_name(), "scaled");
    EXPECT_TRUE(shows_image_of("scaled"));

    press("Ctrl+1");
    type_over(code(), "* 2", "* 3");
    ASSERT_TRUE(settle());
    EXPECT_TRUE(wait_until([&] { return imaged.back() == window->link().revision(); }));
}

TEST_F(PicturePanes, AStageThatIsGoneGivesWayToTheOutput) {
    click_on(code(), "across.compute_at");
    press("Ctrl+I");
    EXPECT_TRUE(shows_image_of("across"));
    press("Ctrl+1");
    type_over(code(), "\"across\"", "\"along\"");
    ASSERT_TRUE(settle());
    EXPECT_TRUE(shows_image_of("down"));
}

TEST_F(PicturePanes, AStageThatIsChosenWhileTheTextIsBrokenWaitsForItsMending) {
    type_over(code(), "* 2", "* @");
    EXPECT_FALSE(settle());
    view<ImageView>(PaneKind::Image).show_buffer("across");
    EXPECT_TRUE(shows_image_of("The picture of across appears once the pipeline runs."));
    type_over(code(), "* @", "* 2");
    EXPECT_TRUE(shows_image_of("across"));
}

TEST_F(PicturePanes, ARunIsRecordedOnlyOnceThreadsIsInSight) {
    auto& threads = view<ThreadsView>(PaneKind::Threads);
    EXPECT_EQ(threads.timeline(), nullptr);
    press("Alt+3");
    ASSERT_TRUE(becomes_fresh(PaneKind::Threads));
    EXPECT_EQ(threads.timeline()->tasks, 8);

    const auto is_task = [&](const ThreadsLayout::Block& block) {
        return threads.timeline()->works[block.work].activity == Recording::Activity::Task;
    };
    const auto width_as_task = [&](const ThreadsLayout::Block& block) {
        return is_task(block) ? block.box.width() : -1;
    };
    const ThreadsLayout::Block widest = std::ranges::max(threads.plan().blocks, {}, width_as_task);
    EXPECT_THAT(threads.details_of(widest).toStdString(), testing::HasSubstr("parallel strip of down"));
    press("+");
    EXPECT_EQ(threads.time_window().length(), 0.5);
    press("F");
    EXPECT_EQ(threads.time_window(), TimeWindow());

    const Timeline* before = threads.timeline();
    press("R");
    EXPECT_TRUE(wait_until([&] { return threads.timeline() != before; }));
}

TEST_F(PicturePanes, TheFlameGraphAddsUpToTheMeasuredTime) {
    press("Alt+2");
    const Flame& flame = view<FlameView>(PaneKind::Flame).flame();
    EXPECT_EQ(flame.total_ms(), measured->run_ms);
    EXPECT_LT(flame.own_ms(0), 0.01 * measured->run_ms);
}

} // namespace
} // namespace lw
