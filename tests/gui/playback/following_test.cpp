#include "tests/gui/playback/playback_window_test.h"

#include "app/window/bars/status_bar.h"
#include "app/window/gestures/gesture_note.h"
#include "engine/lower/lower.h"
#include "tests/gui/pointer.h"
#include "views/listing/listing_area.h"
#include "views/listing/listing_view.h"
#include "views/loops/loops_view.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class FollowingTest : public PlaybackWindowTest {
protected:
    LoopsView& nest() const { return stand_in().loops(); }

    /// Of the loops that the nest draws.
    std::vector<QString> values_in_nest() const {
        std::vector<QString> values;
        for (const NestLayout::Item& item : nest().nest_layout().items) {
            if (const RunPoint::Loop* loop = nest().run_point().loop_at(item.node->place)) {
                values.push_back(loop->label);
            }
        }
        return values;
    }

    void expect_at_store(const ListingView& view, const std::string& start, const std::vector<QString>& values) const {
        const ListingPage& page = view.area().page();
        ASSERT_TRUE(wait_until([&] { return page.running >= 0; }));
        EXPECT_THAT(page.outline[page.running].text, testing::StartsWith(start));
        EXPECT_TRUE(view.area().viewport()->rect().contains(view.area().line_rect(page.running)));
        std::vector<QString> shown;
        shown.reserve(page.loop_values.size());
        for (const auto& [line, value] : page.loop_values) {
            shown.push_back(value);
        }
        EXPECT_EQ(shown, values);
    }

    QPoint point_of(const std::string& stage, const std::string& loop) const {
        for (const NestLayout::Item& item : nest().nest_layout().items) {
            if (item.node->name == stage && item.node->as<Nest::Loop>() && item.node->as<Nest::Loop>()->name == loop) {
                return nest().to_viewport({item.header.left() + 26, item.header.center().y()});
            }
        }
        throw std::invalid_argument("the nest has no loop " + loop);
    }

    void click_loop(const std::string& stage, const std::string& loop) const {
        const QPoint point = point_of(stage, loop);
        pointer_down(*nest().viewport(), point);
        pointer_up(*nest().viewport(), point);
    }

    void give_the_nest_room() const {
        press("Ctrl+2");
        press("Ctrl+M");
        ASSERT_TRUE(wait_until([this] { return nest().height() > 500 && bench().is_fresh(PaneKind::Loops); }));
    }

    QString note() const {
        return dynamic_cast<GestureNote*>(window->findChild<QWidget*>("gesture note"))->words().title;
    }
};

TEST_F(FollowingTest, TheNestTheListingsAndTheSourceAreAtTheStore) {
    open_playing();
    ASSERT_TRUE(wait_until([this] { return bench().is_fresh(PaneKind::Loops); }));
    // Row 0 takes 24 + 8 stores and each later one 8 + 8, so blur_y(5, 4) is store 32 + 3 × 16 + 8 + 6.
    playhead().seek(93);
    EXPECT_EQ(window->status_bar().playback(), "Paused at store 94 of 144");
    EXPECT_THAT(values_in_nest(), ElementsAre("y = 4", "x = 5"));
    ASSERT_GE(nest().storing_item(), 0);
    const NestLayout::Item& card = nest().nest_layout().items[nest().storing_item()];
    EXPECT_EQ(card.node->name, "blur_y");
    EXPECT_TRUE(nest().viewport()->rect().contains(nest().to_viewport(card.box.bottomLeft())));
    EXPECT_TRUE(code().text().mid(code().running_range().value().begin).startsWith("blur_y(x, y) ="));

    press("Ctrl+3");
    expect_at_store(stand_in().lowered(), "blur_y", {"y = 4", "x = 5"});
    press("Ctrl+Shift+C");
    expect_at_store(stand_in().plain_loops(), "blur_y", {"y = 4", "x = 5"});

    playhead().seek(82);
    EXPECT_THAT(stand_in().plain_loops().listing().lines[stand_in().plain_loops().area().page().running].text,
                testing::StartsWith("blur_x"));
    EXPECT_TRUE(code().text().mid(code().running_range().value().begin).startsWith("blur_x(x, y) ="));
    press("Ctrl+6");
    EXPECT_FALSE(code().running_range());
    EXPECT_EQ(window->status_bar().playback(), "");
}

TEST_F(FollowingTest, AVectorGivesItsLanes) {
    open_playing("blur_y.split(x, xo, xi, 4).vectorize(xi);");
    playhead().seek(3);
    EXPECT_THAT(values_in_nest(), ElementsAre("y = 1", "xo = 1", "xi = 0…3"));
}

TEST_F(FollowingTest, TheDocumentsOwnNestComesBackWithItsTimes) {
    open();
    ASSERT_TRUE(settle());
    const Revision revision = window->link().revision();
    press("Alt+1");
    player().set_options({.size = {{0, 8}, {0, 8}}});
    await_playback();
    const auto& own = view<LoopsView>(PaneKind::Loops);
    EXPECT_TRUE(nest().isVisible() && !own.isVisible());
    EXPECT_EQ(nest().caption(), "As played, at 8 × 8");
    EXPECT_THAT(to_text(*nest().nest()), testing::Not(HasSubstr("256")));

    press("Ctrl+6");
    EXPECT_TRUE(own.isVisible() && !nest().isVisible());
    EXPECT_THAT(to_text(*own.nest()), HasSubstr("256"));
    EXPECT_FALSE(own.times().stale);
    EXPECT_EQ(window->link().revision(), revision);
}

TEST_F(FollowingTest, AsCShowsTheDocumentsOwnSizeWhileTuning) {
    open();
    press("Ctrl+Shift+C");
    ASSERT_TRUE(wait_until([this] { return bench().is_fresh(PaneKind::PlainLoops); }));
    EXPECT_THAT(to_text(view<ListingView>(PaneKind::PlainLoops).listing()), HasSubstr("< 512"));
}

TEST_F(FollowingTest, OneSelectionRunsThroughTheStandIn) {
    open_playing();
    give_the_nest_room();
    click_loop("blur_y", "y");
    const Selection& shared = window->selection();
    EXPECT_TRUE(shared.roster().places[shared.current().place].name.ends_with(" y"));
    EXPECT_EQ(shared.roster().stages[shared.current().stage].name, "blur_y");

    press("Ctrl+M");
    click_on(code(), "blur_x(x, y) =");
    EXPECT_EQ(nest().subject().node->name, "blur_x");
}

TEST_F(FollowingTest, AGestureInTheStandInEditsTheDocument) {
    open_playing("blur_x.compute_root();");
    give_the_nest_room();
    click_loop("blur_y", "y");
    press("P");
    ASSERT_TRUE(wait_until([this] { return code().text().contains("blur_y.parallel(y)"); })) << note().toStdString();
}

TEST_F(FollowingTest, AGestureThatWouldMeanSomethingElseIsDeclined) {
    open_playing("blur_y.tile(x, y, xo, yo, xi, yi, 256, 64);");
    player().choose_scaling(true);
    await_playback();
    const QString before = code().text();
    give_the_nest_room();
    click_loop("blur_y", "xi");
    press("Alt+Right");
    EXPECT_EQ(note(), "These factors are scaled down");

    stand_in().set(PaneKind::Playback, {player().latest()->lowered, "A part", StandIn::Likeness::OtherLoops});
    click_loop("blur_y", "yo");
    press("P");
    EXPECT_TRUE(wait_until([this] { return note() == "This nest is of a part of the schedule"; }));
    EXPECT_EQ(code().text(), before);
}

} // namespace
} // namespace lw
