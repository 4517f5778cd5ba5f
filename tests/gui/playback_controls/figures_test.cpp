#include "tests/gui/playback_controls/controls_test.h"

#include "views/playback/figures/cell_view.h"
#include "views/playback/figures/counts_view.h"

#include <QComboBox>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>
#include <QTextBrowser>
#include <QtTest/qtestmouse.h>
#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::HasSubstr;

template <typename View>
class FigureViewTest : public PlayheadTest {
protected:
    FigureViewTest() {
        view.set_playhead(playhead);
        view.resize(300, 200);
        show_and_activate(view);
    }
    /// On one line.
    std::string words() const { return view.text().replace(QChar::Nbsp, ' ').simplified().toStdString(); }

    View view{selection};
};

using CountsViewTest = FigureViewTest<CountsView>;

TEST_F(CountsViewTest, CountsUpToThePlayhead) {
    load(played::sliding);
    playhead.seek(93);
    ASSERT_TRUE(wait_for_misses());
    const Misses misses = playhead.state().runners[0].misses->until(93);
    const QStringList expected = {"blur_x stored: 56 of 80",
                                  "blur_y stored: 38 of 64",
                                  "blur_x in memory: 64 B against 160 B at root",
                                  "photo reads: 168",
                                  "blur_x reads: 114",
                                  "computed again: 0",
                                  "peak memory: 64 B",
                                  QString("Misses: %1 in 376 accesses").arg(misses.misses),
                                  QString("First touches, which no cache spares: %1").arg(misses.first_touches)};
    EXPECT_EQ(view.text(), expected.join('\n'));
}

TEST_F(CountsViewTest, CountsTailsAndBarriersWhereThereAreAny) {
    const auto at_end = [&](const std::string& schedule, int64_t width) {
        load(schedule, width, 4);
        playhead.to_end();
        return words();
    };
    EXPECT_THAT(at_end("blur_y.split(x, xo, xi, 4, TailStrategy::GuardWithIf);", 10), HasSubstr("guarded: 8 "));
    EXPECT_THAT(at_end("blur_y.split(x, xo, xi, 4);", 10), HasSubstr("computed again: 8 shifted: 16 "));
    EXPECT_THAT(at_end("blur_x.compute_root().split(x, xo, xi, 4, TailStrategy::RoundUp);", 10),
                HasSubstr("rounded up: 12 "));
    EXPECT_THAT(at_end(played::on_gpu, 4), HasSubstr("barriers: 1 "));
}

TEST_F(CountsViewTest, SetsTheCacheFromTheKeyboard) {
    load(played::at_root);
    playhead.to_end();
    ASSERT_TRUE(wait_for_misses());
    const std::string before = words();
    control<QComboBox>(view, "Lines in the cache").setFocus();
    press("Home");
    press("Tab");
    press("Down");
    EXPECT_EQ(playhead.state().cache, (SmallCache{16, 1}));
    ASSERT_TRUE(wait_for_misses());
    const int64_t misses = count_misses(trace(), reuse_distances(trace(), 16), 1).misses;
    EXPECT_THAT(words(), HasSubstr("Misses: " + std::to_string(misses) + " in 576 accesses"));
    EXPECT_NE(words(), before);
}

TEST_F(CountsViewTest, SetsTheRunnersOfARaceSideBySide) {
    race(played::sliding, played::by_rows);
    playhead.seek(199);
    ASSERT_TRUE(wait_for_misses());
    EXPECT_THAT(words(), HasSubstr("Yours | Rival | in all ticks: 144 of 144 | 200 of 256 | ▼ 1.78×"));
    EXPECT_THAT(words(), HasSubstr("computed again: 0 of 0 | 88 of 112 | ▼ 112"));
    EXPECT_THAT(words(), HasSubstr("peak memory: 64 B of 64 B | 48 B of 48 B | ▲ 1.33×"));
    EXPECT_THAT(words(), HasSubstr("blur_y stored: 64 of 64 | 48 of 64 | same"));

    race("", played::at_root);
    playhead.to_end();
    EXPECT_THAT(words(), HasSubstr("blur_x stored: 0 of 0 | 80 of 80 | ▼ 80"));

    QScrollArea& area = control<QScrollArea>(view, "Counts");
    ASSERT_TRUE(wait_until([&] { return area.verticalScrollBar()->maximum() > 0; }));
    area.setFocus();
    press("PgDown");
    EXPECT_GT(area.verticalScrollBar()->value(), 0);
    EXPECT_LE(area.widget()->width(), area.viewport()->width());
}

class CellViewTest : public FigureViewTest<CellView> {
protected:
    void choose(std::string_view grid, const std::vector<int32_t>& point) {
        playhead.choose({0, played::cell(trace(), grid, point)});
    }
    QTextBrowser& browser() { return control<QTextBrowser>(view, "Cell"); }

    void click_link(QString text) {
        QTextCursor cursor = browser().document()->find(text);
        cursor = cursor.isNull() ? browser().document()->find(text.replace(' ', QChar::Nbsp)) : cursor;
        ASSERT_FALSE(cursor.isNull());
        cursor.setPosition(cursor.selectionStart() + 2);
        browser().setTextCursor(cursor);
        QTest::mouseClick(browser().viewport(), Qt::LeftButton, {}, browser().cursorRect().center());
        QCoreApplication::processEvents();
    }
};

TEST_F(CellViewTest, AsksForACellAndOffersTheOneBeingStored) {
    EXPECT_EQ(view.text(), "Click a cell");
    load(played::sliding);
    playhead.seek(93);
    EXPECT_EQ(view.text(), "Click a cell");
    QTest::mouseClick(view.findChild<QPushButton*>(), Qt::LeftButton);
    EXPECT_EQ(chosen(), "blur_y(5, 4)");
    EXPECT_THAT(words(), HasSubstr("Being stored now."));
    EXPECT_THAT(words(), testing::ContainsRegex(R"(blur_x\(5, 5\) reused [0-9]+ blur_x\(5, 6\) new this turn)"));
    playhead.choose({});
    EXPECT_EQ(view.text(), "Click a cell");
}

TEST_F(CellViewTest, TellsTheLifeOfAFoldedCell) {
    load(played::sliding);
    choose("blur_x", {5, 4});
    EXPECT_THAT(words(), HasSubstr("Not yet computed, though its memory is allocated."));
    playhead.seek(80);
    EXPECT_THAT(
        words(),
        HasSubstr("Live: in memory, and still needed. Computed once ✓ store 54 blur_y: y = 2, blur_x: y = 4, x = 5"));
    EXPECT_THAT(words(), HasSubstr("Read 3 times 2 so far ✓ blur_y(5, 2) store 62"));
    EXPECT_THAT(
        words(),
        HasSubstr(
            "Element 5 of 64 B allocated at store 1. Folded: y = 4 lies in slot 0 of 4. Overwritten at store 118."));
    ASSERT_TRUE(wait_for_misses());
    EXPECT_THAT(words(), HasSubstr("in 4 accesses"));
    playhead.seek(100);
    EXPECT_THAT(words(), HasSubstr("Spent"));
    playhead.seek(117);
    EXPECT_THAT(words(), HasSubstr("Freed: its value is gone."));
}

TEST_F(CellViewTest, NamesThreadsRepeatsAndTails) {
    load(played::in_parallel);
    choose("blur_x", {5, 4});
    EXPECT_THAT(words(), HasSubstr("Computed 3 times 0 so far; 2 repeats in all"));
    EXPECT_THAT(words(), HasSubstr("x = 5, thread "));
    load("blur_y.split(x, xo, xi, 4, TailStrategy::GuardWithIf);", 10, 4);
    choose("blur_y", {11, 0});
    EXPECT_THAT(words(), HasSubstr("Never computed: a guard leaves it out."));
    choose("photo", {0, 0});
    EXPECT_THAT(words(), HasSubstr("Given: it is in memory from the start. Read once"));
}

TEST_F(CellViewTest, FollowsItsLinks) {
    load(played::sliding);
    choose("blur_x", {5, 4});
    click_link("store 54");
    EXPECT_EQ(tick(), 53);
    click_link("store 118");
    EXPECT_EQ(tick(), 117);
    click_link("blur_y(5, 3)");
    EXPECT_EQ(chosen(), "blur_y(5, 3)");

    browser().setFocus();
    press("Tab");
    press("Return");
    ASSERT_TRUE(wait_until([&] { return tick() == 77; }));
    press("Tab");
    press("Return");
    ASSERT_TRUE(wait_until([&] { return chosen() != "blur_y(5, 3)"; }));
    EXPECT_EQ(chosen(), "blur_x(5, 3)");
}

TEST_F(CellViewTest, KeepsANameThatLooksLikeMarkupAsText) {
    const auto playback = played::sketch(R"(Var x("<i>x"); Func f("<b>f&amp;"); f(x) = x;)", {4});
    playhead.set_runners({{"<u>one", playback}, {"two", playback}});
    playhead.choose({0, {1}});
    EXPECT_THAT(words(), HasSubstr("<b>f&amp;(1) i32, <u>one"));
    EXPECT_THAT(words(), HasSubstr("<i>x = 1"));
}

} // namespace
} // namespace lw
