#include "tests/gui/playback/playback_window_test.h"

#include "app/window/documents/document.h"
#include "app/window/documents/examples.h"
#include "views/playback/bar/notice_strip.h"
#include "views/playback/playback_view.h"

#include <QApplication>
#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::HasSubstr;

class PlayerTest : public PlaybackWindowTest {
protected:
    std::string notice() const { return view<PlaybackView>(PaneKind::Playback).notices().text().toStdString(); }
};

TEST_F(PlayerTest, NothingIsRecordedOutOfSightAndEachEditIsPlayed) {
    open();
    ASSERT_TRUE(settle());
    EXPECT_FALSE(player().latest());
    press("Alt+1");
    await_playback();
    choose("Size of the Playback", "4 × 4");
    EXPECT_EQ(stores_of(0), 4 * 6 + 4 * 4);
    type_over(code(), ".store_root()", " ");
    await_playback();
    EXPECT_EQ(stores_of(0), 4 * 3 * 4 + 4 * 4);
}

TEST_F(PlayerTest, TheKeysWorkItButNotFromTheSource) {
    open_playing();
    press("Right");
    press("Right");
    press("Left");
    EXPECT_EQ(playhead().state().tick, 1);
    press("Shift+Right");
    EXPECT_EQ(playhead().state().tick, 8);
    press("End");
    EXPECT_EQ(playhead().state().tick, 144);
    press("Home");
    const int speed = playhead().speed();
    press("+");
    EXPECT_GT(playhead().speed(), speed);
    press("-");
    EXPECT_EQ(playhead().speed(), speed);
    press("O");
    EXPECT_EQ(playhead().state().overlay, Overlay::Order);
    click_button("Recomputation");
    EXPECT_EQ(playhead().state().overlay, Overlay::Recomputation);

    press("Ctrl+2");
    press("Space");
    EXPECT_TRUE(playhead().is_playing());
    press("Ctrl+1");
    press("F9");
    EXPECT_FALSE(playhead().is_playing());
    playhead().seek(0);
    press("Alt+.");
    press("Right");
    press("Space");
    EXPECT_EQ(playhead().state().tick, 1);
    EXPECT_FALSE(playhead().is_playing());
    EXPECT_TRUE(code().text().startsWith("I m"));
}

TEST_F(PlayerTest, AChosenCellBringsItsPaneForward) {
    open_playing();
    playhead().choose({0, CellId{3}});
    EXPECT_TRUE(pane(PaneKind::Cell).isVisible());
}

TEST_F(PlayerTest, TheSizeIsRememberedForItsDocumentAlone) {
    open_playing();
    choose("Size of the Playback", "10 × 6");
    open();
    press("Alt+1");
    await_playback();
    EXPECT_EQ(to_string(player().latest()->size), "10 × 6");
    window->document().load_unsaved("other.cpp", code().text());
    await_playback();
    EXPECT_NE(to_string(player().latest()->size), "10 × 6");
}

TEST_F(PlayerTest, ItRacesAgainstOtherSchedulesAtOneSize) {
    open_playing("blur_x.compute_at(blur_y, y);");
    choose("Race Two Schedules", "Against No Schedule");
    EXPECT_EQ(stores_of(0), 8 * 3 * 8 + 64);
    EXPECT_EQ(stores_of(1), 64);
    choose("Race Two Schedules", "Against All at the Root");
    EXPECT_EQ(stores_of(1), 80 + 64);

    choose("Race Two Schedules", "Against This Text, While You Edit On");
    type_over(code(), "blur_y, y)", "blur_y, x)");
    await_playback();
    choose("Size of the Playback", "4 × 4");
    EXPECT_EQ(stores_of(0), 3 * 16 + 16);
    EXPECT_EQ(stores_of(1), 4 * 3 * 4 + 16);

    player().race("Broken", "Func f; f(");
    await_playback();
    EXPECT_EQ(playhead().state().runners.size(), 1);
    EXPECT_THAT(notice(), HasSubstr("“Broken” cannot be raced"));
    choose("Race Two Schedules", "End the Race");
    EXPECT_EQ(notice(), "");
}

TEST_F(PlayerTest, ItRacesAgainstTheBaseline) {
    open("blur_x.compute_root();");
    ASSERT_TRUE(settle());
    press("Ctrl+B");
    ASSERT_TRUE(wait_until([this] { return window->link().has_baseline(); }));
    type_over(code(), "compute_root", "compute_inline");
    press("Alt+1");
    player().set_options({.size = {{0, 8}, {0, 8}}});
    await_playback();
    choose("Race Two Schedules", "Against the Baseline");
    EXPECT_EQ(stores_of(0), 64);
    EXPECT_EQ(stores_of(1), 80 + 64);
}

TEST_F(PlayerTest, LargeFactorsAreScaledDownOnRequestAndSaySo) {
    open_playing("blur_y.tile(x, y, xo, yo, xi, yi, 64, 32, TailStrategy::GuardWithIf);");
    EXPECT_TRUE(player().latest()->scaled.empty());
    const QString text = code().text();
    click_button("Scale them down");
    await_playback();
    EXPECT_THAT(notice(), HasSubstr("scaled down to be seen: blur_y x 64 → "));
    EXPECT_TRUE(stand_in().shown()->caption.startsWith("Scaled down"));
    EXPECT_EQ(code().text(), text);
    click_button("Play as written");
    await_playback();
    EXPECT_TRUE(player().latest()->scaled.empty());
}

TEST_F(PlayerTest, TilesThatNoSmallSizeCanShowStartScaledAndStaySoAtAChosenSize) {
    open("blur_y.tile(x, y, xo, yo, xi, yi, 256, 64);");
    press("Alt+1");
    await_playback();
    EXPECT_THAT(notice(), HasSubstr("blur_y x 256 → "));
    choose("Size of the Playback", "12 × 12");
    EXPECT_EQ(to_string(player().latest()->size), "12 × 12");
    click_button("Play as written");
    await_playback();
    EXPECT_THAT(notice(), HasSubstr("Played at 256 × 64"));
}

TEST_F(PlayerTest, PastTheLimitItStatesItAndOffersASmallerSize) {
    open_playing();
    player().set_options({.size = {{0, 4000}, {0, 4000}}});
    await_playback();
    EXPECT_EQ(pane(PaneKind::Playback).message(), "Too much to play");
    const Shape smaller = player().latest()->smaller_size;
    click_button("Play at");
    EXPECT_EQ(player().options().size, smaller);
}

TEST_F(PlayerTest, ItPlaysFromTheStartOnceTheNewTextIsReady) {
    open_playing();
    playhead().seek(100);
    window->replace_text(QString(code().text()).replace(".store_root()", ""));
    player().play_when_ready();
    EXPECT_FALSE(playhead().is_playing());
    ASSERT_TRUE(wait_until([this] { return playhead().is_playing(); }));
    EXPECT_EQ(stores_of(0), 256);
    EXPECT_LT(playhead().state().tick, 50);
    code().undo();
    EXPECT_TRUE(code().text().contains(sliding));
}

TEST_F(PlayerTest, EveryExampleOpensAtASizeThatCanBeSeen) {
    start({});
    press("Alt+1");
    for (const QString& name : example_names()) {
        window->document().load_unsaved(name, example_text(name));
        await_playback();
        ASSERT_TRUE(player().latest()->replay) << name.toStdString() << ": " << player().latest()->problem;
        EXPECT_LE(player().latest()->size.front().extent, 32) << name.toStdString();
    }
}

} // namespace
} // namespace lw
