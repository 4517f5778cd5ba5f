#include "tests/gui/playback_controls/controls_test.h"

#include "tests/gui/pointer.h"
#include "views/playback/controls/scrubber.h"
#include "views/playback/controls/snug_box.h"
#include "views/playback/controls/transport.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QLayout>
#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

namespace lw {
namespace {

class TransportTest : public PlayheadTest {
protected:
    void show(int width = 1200) {
        bar.resize(width, 100);
        show_and_activate(bar);
        bar.resize(width, bar.sizeHint().height());
        bar.layout()->activate();
    }
    void click(const QString& name) { QTest::mouseClick(&control<QAbstractButton>(bar, name), Qt::LeftButton); }
    SnugBox& box(const QString& name) { return dynamic_cast<SnugBox&>(control<QComboBox>(bar, name)); }
    Scrubber& timeline() { return dynamic_cast<Scrubber&>(control<QWidget>(bar, "Timeline")); }
    QPoint point_at(double tick) { return QPointF(timeline().plan().x_of(tick), 25).toPoint(); }

    void pick(const QString& name, const QString& words) {
        QComboBox& choices = box(name);
        choices.showPopup();
        choices.view()->setCurrentIndex(choices.model()->index(choices.findText(words, Qt::MatchContains), 0));
        QTest::keyClick(choices.view(), Qt::Key_Return);
    }

    QStringList notches() {
        QStringList texts;
        for (const TimelinePlan::Notch& notch : timeline().plan().tracks[0].notches) {
            texts << notch.text;
        }
        return texts;
    }

    Transport bar{playhead, selection};
};

TEST_F(TransportTest, StepsWithItsButtons) {
    show();
    EXPECT_FALSE(control<QAbstractButton>(bar, "Play").isEnabled());
    load(played::at_root);
    std::vector<Tick> ticks;
    for (const char* name : {"Step forward", "Forward by a loop", "Step forward", "Back by a loop", "Step back",
                             "To the end", "To the start"}) {
        click(name);
        ticks.push_back(tick());
    }
    EXPECT_THAT(ticks, testing::ElementsAre(1, 8, 9, 8, 7, 144, 0));

    click("Play");
    EXPECT_TRUE(wait_until([&] { return tick() > 0; }));
    click("Pause");
    EXPECT_FALSE(playhead.is_playing());
    click("Repeat");
    EXPECT_TRUE(playhead.repeats());
}

TEST_F(TransportTest, StepsByTheLoopThatIsPicked) {
    load(played::by_rows);
    show();
    EXPECT_EQ(box("Step by").count(), 1 + 4);
    pick("Step by", "for y ×3  of blur_x");
    EXPECT_EQ(box("Step by").caption(), "Step: blur_x.y");
    click("Step forward");
    EXPECT_EQ(tick(), 8);
    click("Forward by a loop");
    EXPECT_EQ(tick(), 32);

    pick("Speed", "30 per s");
    EXPECT_EQ(playhead.speed(), 30);
    playhead.slower();
    EXPECT_EQ(box("Speed").caption(), "15 per s");
}

TEST_F(TransportTest, ScrubsWithThePointerAndTheKeys) {
    load(played::sliding);
    show();
    playhead.play();
    pointer_down(timeline(), point_at(93.5));
    EXPECT_EQ(tick(), 93);
    EXPECT_FALSE(playhead.is_playing());
    pointer_to(timeline(), {5000, 25});
    EXPECT_EQ(tick(), 144);
    pointer_to(timeline(), point_at(20.5));
    pointer_up(timeline(), point_at(20.5));
    EXPECT_EQ(tick(), 20);
    EXPECT_TRUE(playhead.is_playing());

    timeline().setFocus();
    std::vector<Tick> ticks;
    for (const char* keys : {"Home", "Right", "Shift+Right", "PgDown", "Left", "End"}) {
        press(keys);
        ticks.push_back(tick());
    }
    EXPECT_THAT(ticks, testing::ElementsAre(0, 1, 8, 22, 21, 144));
}

TEST_F(TransportTest, ShowsWhenEachStageStores) {
    load(played::sliding);
    show();
    const TimelinePlan& plan = timeline().plan();
    const TimelinePlan::Track& track = plan.tracks[0];
    ASSERT_EQ(track.lanes.size(), 2);
    EXPECT_EQ(track.lanes[0].name, "blur_x");
    ASSERT_EQ(track.lanes[1].stretches.size(), 8);
    EXPECT_EQ(track.lanes[1].stretches[4].left, plan.x_of(88));
    EXPECT_EQ(track.lanes[1].stretches[4].right, plan.x_of(96));
    EXPECT_EQ(notches().join(' '), "y = 0 1 2 3 4 5 6 7");
    EXPECT_EQ(stores_so_far(playhead.state().runners[0], 93), "94 of 144");
    EXPECT_EQ(timeline().describe({plan.x_of(93.5), track.lanes[1].box.center().y()}),
              "blur_y: 64 stores\nAt store 94: blur_y(5, 4)");

    Roster roster;
    for (const char* name : {"wide", "blur_x", "blur_y"}) {
        roster.funcs.add({name, roster.funcs.size()});
    }
    selection.set_roster(roster);
    playhead.to_end();
    const QImage picture = timeline().grab().toImage();
    const auto color_at = [&](int lane, double tick) {
        return picture.pixelColor(QPointF(plan.x_of(tick), track.lanes[lane].box.center().y()).toPoint());
    };
    EXPECT_EQ(color_at(0, 84).name(), roster.color(FuncId{1}).name());
    EXPECT_EQ(color_at(1, 92).name(), roster.color(FuncId{2}).name());
    EXPECT_NE(color_at(0, 92).name(), roster.color(FuncId{1}).name());
}

TEST_F(TransportTest, ShowsThreadsAndBarriersOnlyWhereThereAreSome) {
    load(played::sliding);
    show();
    EXPECT_TRUE(timeline().plan().tracks[0].threads.empty());
    EXPECT_FALSE(box("Followed thread").isVisible());

    load(played::in_parallel, 8, 6);
    const std::vector<TimelinePlan::Stretch> threads = timeline().plan().tracks[0].threads;
    ASSERT_EQ(threads.size(), 2);
    EXPECT_EQ(threads[0].eighths, 8);
    EXPECT_EQ(threads[1].eighths, 4);
    pick("Followed thread", "Thread 2");
    EXPECT_EQ(trace().threads[trace()[playhead.state().followed()].thread].number, 2);

    load(played::on_gpu);
    EXPECT_EQ(timeline().plan().tracks[0].barriers.size(), 1);
}

TEST_F(TransportTest, SaysWhoFinishesARaceFirst) {
    race(played::by_rows, played::sliding);
    show();
    const TimelinePlan& plan = timeline().plan();
    EXPECT_EQ(plan.tracks[0].finish, plan.plot.right());
    EXPECT_EQ(plan.tracks[1].finish, plan.x_of(144));
    EXPECT_LE(plan.tracks[1].box.bottom(), timeline().height());
    EXPECT_EQ(race_verdict(playhead.state(), 0), "second, in 256 ticks");
    EXPECT_EQ(race_verdict(playhead.state(), 1), "first, in 144 ticks");
}

TEST_F(TransportTest, HasNoMorePartsThanPixels) {
    load("blur_x.compute_at(blur_y, x);", 128, 128);
    show();
    const TimelinePlan& plan = timeline().plan();
    for (const TimelinePlan::Lane& lane : plan.tracks[0].lanes) {
        EXPECT_THAT(lane.stretches.size(), testing::AllOf(testing::Gt(0), testing::Le(plan.plot.width() / 2)));
    }
    EXPECT_EQ(notches().join(' '), "y = 0 10 20 30 40 50 60 70 80 90 100 110 120");
}

TEST_F(TransportTest, FitsThirtyStagesInANarrowPane) {
    std::string text = "Var x, y; Func f0; f0(x, y) = x + y;";
    for (int stage = 1; stage < 30; stage++) {
        text += fmt::format("Func f{0}; f{0}(x, y) = f{1}(x, y) + 1; f{1}.compute_root();", stage, stage - 1);
    }
    playhead.set_runners({{.playback = played::sketch(text, {4, 4})}});
    for (const int width : {700, 420}) {
        show(width);
        EXPECT_LE(bar.height(), 130);
        EXPECT_GE(timeline().plan().plot.width(), width / 2);
        const std::vector<TimelinePlan::Lane>& lanes = timeline().plan().tracks[0].lanes;
        ASSERT_EQ(lanes.size(), 30);
        EXPECT_LE(lanes[0].box.bottom(), lanes[1].box.top());
        EXPECT_LE(lanes.back().box.bottom(), timeline().height());
        const QWidget& speed = box("Speed");
        EXPECT_TRUE(bar.rect().contains(speed.mapTo(&bar, speed.rect().bottomRight())));
    }
}

} // namespace
} // namespace lw
