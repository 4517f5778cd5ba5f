#include "tests/gui/playback_controls/controls_test.h"

#include "views/playback/run_names.h"

#include <QSignalSpy>

namespace lw {
namespace {

TEST_F(PlayheadTest, DoesNothingWithNothingToPlay) {
    const QSignalSpy changes(&playhead, &Playhead::changed);
    playhead.play();
    playhead.step(1);
    playhead.step_loop(-1);
    playhead.to_end();
    playhead.choose({0, {3}});
    EXPECT_FALSE(playhead.is_playing());
    EXPECT_EQ(changes.count(), 0);
    EXPECT_EQ(playhead.status(), "");
}

TEST_F(PlayheadTest, PlaysToTheEndAndStartsAgainFromThere) {
    load(played::sliding);
    playhead.set_speed(1000);
    playhead.play();
    ASSERT_TRUE(wait_until([&] { return !playhead.is_playing(); }));
    EXPECT_EQ(tick(), 144);
    EXPECT_EQ(playhead.status(), "Finished after 144 stores");
    playhead.play();
    EXPECT_EQ(playhead.status(), "Playing store 1 of 144");
}

TEST_F(PlayheadTest, RepeatsIfAsked) {
    load(played::sliding);
    playhead.set_repeats(true);
    playhead.set_speed(60);
    playhead.seek(143);
    playhead.play();
    ASSERT_TRUE(wait_until([&] { return tick() < 143; }));
    EXPECT_TRUE(playhead.is_playing());
}

TEST_F(PlayheadTest, SaysWhereItIs) {
    load(played::sliding);
    playhead.seek(93);
    EXPECT_EQ(playhead.status(), "Paused at store 94 of 144");
    load(played::on_gpu, 4, 4);
    playhead.seek(playhead.state().runners[0].playback->replay->ticks_of(Trace::Moment::Kind::Barrier)[0]);
    EXPECT_EQ(playhead.status(), "Paused at a barrier, after 24 of 40 stores");
    race(played::sliding, played::by_rows);
    playhead.seek(199);
    EXPECT_EQ(playhead.status(), "Paused at tick 200 of 256");
}

TEST_F(PlayheadTest, ChoosesASpeedForTheLengthUnlessTheUserHas) {
    load(played::sliding);
    EXPECT_EQ(playhead.speed(), 4);
    playhead.faster();
    load(played::by_rows);
    EXPECT_EQ(playhead.speed(), 8);
    load(played::at_root, 128, 128);
    EXPECT_EQ(playhead.speed(), 1000);
    EXPECT_GE(2 * playhead.speeds().back(), playhead.state().end());
    for (int press = 0; press < 30; press++) {
        playhead.slower();
    }
    EXPECT_EQ(playhead.speed(), 1);
}

TEST_F(PlayheadTest, KeepsItsPlaceAndChoicesAcrossAnEdit) {
    load(played::sliding);
    playhead.seek(93);
    playhead.choose({0, played::cell(trace(), "blur_x", {5, 4})});
    playhead.set_step_unit({0, playhead.state().runners[0].playback->replay->loops()[0].loop});

    load(played::at_root, 10, 8);
    EXPECT_EQ(trace().name_of(trace()[playhead.state().followed()].cell), "blur_y(5, 4)");
    EXPECT_EQ(chosen(), "blur_x(5, 4)");
    const PlayedLoopName loop = played_loop_name(*playhead.state().runners[0].playback, playhead.step_unit().loop);
    EXPECT_EQ(loop.stage + '.' + loop.var, "blur_y.y");

    playhead.to_end();
    load("blur_y.split(y, yo, yi, 2);");
    EXPECT_EQ(tick(), 64);
    EXPECT_EQ(chosen(), "");
    EXPECT_EQ(playhead.step_unit(), StepUnit{});
}

TEST_F(PlayheadTest, StepsOnWithTheRivalOnceItsOwnRunHasEnded) {
    race(played::sliding, played::by_rows);
    playhead.seek(144);
    playhead.step_loop(1);
    EXPECT_EQ(tick(), 152);
    playhead.step_loop(-1);
    EXPECT_EQ(tick(), 144);
}

TEST_F(PlayheadTest, WorksOutDistancesOnlyWhenWantedAndForTheLatestCache) {
    race(played::sliding, played::by_rows);
    QCoreApplication::processEvents();
    EXPECT_FALSE(playhead.state().runners[0].distances);

    playhead.set_overlay(Overlay::Reuse);
    playhead.set_cache({16, 4});
    playhead.set_cache({4, 2});
    ASSERT_TRUE(wait_for_misses());
    const auto distances = playhead.state().runners[1].distances;
    EXPECT_EQ(distances->of_reads, reuse_distances(trace(1), 4).of_reads);

    playhead.set_cache({4, 32});
    ASSERT_TRUE(wait_for_misses());
    EXPECT_EQ(playhead.state().runners[1].distances, distances);
    EXPECT_EQ(playhead.state().runners[1].misses->until(256), count_misses(trace(1), *distances, 32));
}

} // namespace
} // namespace lw
