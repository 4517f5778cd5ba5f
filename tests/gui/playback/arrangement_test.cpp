#include "tests/gui/playback/playback_window_test.h"

#include "app/window/bars/top_bar.h"
#include "views/common/panes/pane_tabs.h"
#include "views/listing/listing_view.h"

#include <QApplication>
#include <QSplitter>
#include <gmock/gmock.h>

namespace lw {
namespace {

using Arrangement = PaneLayout::Arrangement;

class LearnArrangementTest : public PlaybackWindowTest {
protected:
    QSplitter& splitter_round(PaneKind kind) const {
        QWidget* widget = &pane(kind);
        while (!qobject_cast<QSplitter*>(widget)) {
            widget = widget->parentWidget();
        }
        return *qobject_cast<QSplitter*>(widget);
    }
};

TEST_F(LearnArrangementTest, PlaybackTakesTheTopAndImageBringsTheColumnsBack) {
    open();
    ASSERT_TRUE(settle());
    const QRect loops = box_of(PaneKind::Loops);
    press("Alt+1");
    await_playback();
    EXPECT_EQ(box_of(PaneKind::Playback).width(), 1366);
    for (const PaneKind kind : {PaneKind::Source, PaneKind::Loops, PaneKind::Counts}) {
        EXPECT_TRUE(pane(kind).isVisible());
        EXPECT_GT(box_of(kind).top(), box_of(PaneKind::Playback).bottom());
    }
    EXPECT_TRUE(pane(PaneKind::Playback).isAncestorOf(QApplication::focusWidget()));

    press("Ctrl+6");
    QApplication::processEvents();
    EXPECT_EQ(box_of(PaneKind::Loops), loops);
    EXPECT_TRUE(pane(PaneKind::Profile).isVisible() && pane(PaneKind::Inputs).isVisible());
    EXPECT_EQ(window->size(), QSize(1366, 768));
}

TEST_F(LearnArrangementTest, EveryPaneIsReachedFromIt) {
    open();
    for (const PaneInfo& info : pane_infos()) {
        if (info.kind != PaneKind::Lesson) {
            press("Alt+1");
            press(info.keys);
            EXPECT_TRUE(pane(info.kind).isVisible()) << info.title;
            press("Ctrl+6");
            press(info.keys);
            EXPECT_TRUE(pane(info.kind).isVisible()) << info.title;
        }
    }
}

TEST_F(LearnArrangementTest, NoTwoActionsOfTheWindowShareAKey) {
    open();
    std::map<QString, QString> owners;
    for (const QAction* action : window->findChildren<QAction*>()) {
        for (const QKeySequence& keys : action->shortcuts()) {
            if (action->shortcutContext() == Qt::WindowShortcut) {
                const auto [first, is_new] = owners.emplace(keys.toString(), action->text());
                EXPECT_TRUE(is_new) << qPrintable(first->first + ": " + first->second + ", " + action->text());
            }
        }
    }
    EXPECT_TRUE(owners.contains("F9"));
}

TEST_F(LearnArrangementTest, WithALessonItStaysForTheImageUntilItIsLeft) {
    open();
    bench().set_lesson_open(true);
    press("Ctrl+6");
    QApplication::processEvents();
    EXPECT_EQ(bench().arrangement(), Arrangement::Learning);
    EXPECT_EQ(box_of(PaneKind::Lesson).width(), 330);
    EXPECT_GT(box_of(PaneKind::Source).top(), box_of(PaneKind::Image).bottom());

    press("Ctrl+Shift+A");
    EXPECT_EQ(bench().arrangement(), Arrangement::Tuning);
    EXPECT_TRUE(pane(PaneKind::Lesson).isVisible());
    press("Alt+1");
    press("Ctrl+6");
    bench().set_lesson_open(false);
    EXPECT_EQ(bench().arrangement(), Arrangement::Tuning);
    EXPECT_FALSE(pane(PaneKind::Lesson).isVisible());
    EXPECT_EQ(window->size(), QSize(1366, 768));
}

TEST_F(LearnArrangementTest, AnErrorIsSeenAtOnceAndTheLastPlaybackStaysDimmed) {
    open_playing();
    type_over(code(), "store_root", "store_rot");
    await_playback();
    ASSERT_TRUE(wait_until([this] { return pane(PaneKind::Problems).isVisible(); }));
    EXPECT_TRUE(pane(PaneKind::Playback).is_stale());
    EXPECT_EQ(stores_of(0), 144);
    EXPECT_TRUE(code().hasFocus());

    type_over(code(), "store_rot", "store_root");
    await_playback();
    EXPECT_TRUE(wait_until([this] { return pane(PaneKind::Counts).isVisible(); }));
    EXPECT_FALSE(pane(PaneKind::Playback).is_stale());
}

TEST_F(LearnArrangementTest, TheDividersOfBothAreKeptAndOlderSettingsStillOpen) {
    open();
    splitter_round(PaneKind::Loops).setSizes({300, 700, 364});
    press("Alt+1");
    await_playback();
    splitter_round(PaneKind::Loops).setSizes({600, 400, 364});
    window->close();

    open();
    QApplication::processEvents();
    EXPECT_NEAR(box_of(PaneKind::Loops).width(), 700, 2);
    press("Alt+1");
    await_playback();
    EXPECT_NEAR(box_of(PaneKind::Loops).width(), 400, 2);

    Settings older = window->settings();
    older.splitters = older.splitters.mid(0, 3);
    window->set_settings(older);
    open();
    QApplication::processEvents();
    EXPECT_NEAR(box_of(PaneKind::Loops).width(), 700, 2);
    press("Alt+1");
    await_playback();
    EXPECT_GT(box_of(PaneKind::Playback).height(), box_of(PaneKind::Loops).height());
}

TEST_F(LearnArrangementTest, PanesAreMaximisedAndStandSideBySideInIt) {
    open_playing();
    const QRect usual = box_of(PaneKind::Playback);
    press("Ctrl+M");
    EXPECT_FALSE(pane(PaneKind::Source).isVisible());
    press("Ctrl+M");
    QApplication::processEvents();
    EXPECT_EQ(box_of(PaneKind::Playback), usual);

    press("Ctrl+\\");
    EXPECT_TRUE(pane(PaneKind::Playback).isVisible() && pane(PaneKind::Loops).isVisible() &&
                stand_in().lowered().isVisible());
    press("Ctrl+6");
    EXPECT_EQ(&bench().group_of(&pane(PaneKind::Lowered)), &bench()[PaneLayout::Group::Code]);
    EXPECT_TRUE(pane(PaneKind::Profile).isVisible());
}

TEST_F(LearnArrangementTest, NothingIsTimedDuringPlaybackAndTimingCatchesUp) {
    open_playing();
    bool is_verified = false;
    QObject::connect(&window->link(), &LiveLink::verified, [&] { is_verified = true; });
    window->replace_text(QString(code().text()).replace(".store_root()", ""));
    is_verified = false;
    ASSERT_TRUE(wait_until([&] { return is_verified; }));
    EXPECT_FALSE(measured);
    EXPECT_FALSE(window->top_bar().total().isVisible());

    await_playback();
    playhead().set_repeats(true);
    playhead().play();
    press("Ctrl+7");
    QApplication::processEvents();
    EXPECT_FALSE(window->link().is_timed());
    press("F9");
    EXPECT_TRUE(settle());

    playhead().play();
    press("Ctrl+6");
    EXPECT_FALSE(playhead().is_playing());
    EXPECT_TRUE(window->top_bar().total().isVisible());
    window.reset();
}

} // namespace
} // namespace lw
