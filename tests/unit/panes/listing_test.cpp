#include "tests/unit/panes/fixtures.h"
#include "views/listing/listing_area.h"
#include "views/listing/listing_view.h"
#include "views/listing/lowered/card_layout.h"
#include "views/listing/lowered/pass_strip.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QLineEdit>
#include <QScrollBar>

namespace lw {
namespace {

struct Listings : BlurFixture {
    Listings() {
        listing->lines = {
            {.depth = 0, .text = "pipeline blur(input) -> blur_y"},
            {.depth = 1, .label = "2 checks", .starts_folded = true},
            {.depth = 2, .text = "check input.width >= 3"},
            {.depth = 2, .text = "check input.height >= 3"},
            {.depth = 1, .text = "for y in [0, 8)", .stmt = {1}, .place = {2}, .stage = blur_y},
            {.depth = 2,
             .text = "for x in [0, 8)",
             .label = "steady state",
             .stmt = {2},
             .place = {3},
             .stage = blur_x},
            {.depth = 3, .text = "blur_x[x] = input[x]", .stmt = {3}, .place = {5}, .stage = blur_x},
            {.depth = 2, .text = "blur_y[y] = blur_x[y]", .stmt = {4}, .place = {8}, .stage = blur_y},
        };
        view.set_listing(listing);
        show_at(view, 600, 400);
    }

    const ListingPage& page() const { return view.area().page(); }
    std::vector<int> shown() const {
        std::vector<int> lines(page().rows.size());
        std::ranges::transform(page().rows, lines.begin(), &ListingRow::line);
        return lines;
    }
    void click_line(int line) { click(*view.area().viewport(), 500, view.area().line_rect(line).center().y()); }

    std::shared_ptr<Listing> listing = std::make_shared<Listing>();
    ListingView view{selection};
};

std::vector<std::string> wrapped(const std::string& text, int columns) {
    Outline outline;
    outline.set_listing(std::make_shared<Listing>(Listing{{{.text = text}}}));
    std::vector<std::string> pieces;
    for (const ListingRow& row : lay_out_rows(outline, {columns})) {
        pieces.push_back(text.substr(row.begin, row.end - row.begin));
    }
    return pieces;
}

std::shared_ptr<Listing> long_listing(int first) {
    auto listing = std::make_shared<Listing>();
    for (int number = first; number < 50'000; number++) {
        listing->lines.push_back(
            {.depth = number % 10 == 0 ? 0 : 1, .text = "let v" + std::to_string(number) + " = 0"});
    }
    return listing;
}

TEST(Wrapping, BreaksBeforeTheLoosestOperatorAndKeepsIndicesWhole) {
    EXPECT_THAT(wrapped("out[x] = grey[x + 1, y] * 2 + grey[x - 1, y + 1] * 3", 42),
                testing::ElementsAre("out[x] = grey[x + 1, y] * 2 ", "+ grey[x - 1, y + 1] * 3"));
}

TEST(Wrapping, CutsALongWordBetweenCharactersNotBytes) {
    std::string word;
    for (int letter = 0; letter < 50; letter++) {
        word += "é";
    }
    EXPECT_THAT(wrapped(word, 30), testing::ElementsAre(word.substr(0, 60), word.substr(60)));
}

TEST_F(Listings, GroupsStartFoldedAndStayOpenAcrossAnEdit) {
    EXPECT_THAT(shown(), testing::ElementsAre(0, 1, 4, 5, 6, 7));
    click_line(1);
    auto edited = std::make_shared<Listing>(*listing);
    edited->lines[1].label = "3 checks";
    edited->lines.insert(edited->lines.begin() + 2, {.depth = 2, .text = "check true"});
    view.set_listing(edited);
    EXPECT_EQ(shown().size(), 9U);
}

TEST_F(Listings, AFoldedLineHasTheHeatOfAllThatItHides) {
    view.area().set_heat({0, 0, 0, 0, 0, 0.1, 0.4, 0.2});
    EXPECT_NEAR(page().heat(5), 0.1, 1e-9);
    click_line(5);
    press(view.area(), Qt::Key_Left);
    EXPECT_NEAR(page().heat(5), 0.5, 1e-9);
    EXPECT_THAT(shown(), testing::ElementsAre(0, 1, 4, 5, 7));
}

TEST_F(Listings, AClickSelectsAndASelectionElsewhereOpensFolds) {
    click_line(4);
    EXPECT_EQ(selection.current(), (Selected{.func = {1}, .stage = blur_y, .place = {2}}));
    press(view.area(), Qt::Key_Left);
    EXPECT_THAT(shown(), testing::ElementsAre(0, 1, 4));
    selection.select({.stage = blur_x});
    EXPECT_THAT(shown(), testing::Contains(6));
}

TEST_F(Listings, BoundsCanBeOpenedWithoutTheChecksAndAFoldShowsThatItHidesAChange) {
    listing->lines[1].kind = Listing::Kind::Checks;
    listing->lines[3].change = Listing::Change::Added;
    listing->lines[5].kind = Listing::Kind::Bounds;
    listing->lines[5].starts_folded = true;
    view.set_listing(listing);
    EXPECT_TRUE(page().outline.hides_changes(1));
    EXPECT_FALSE(page().outline.hides_changes(5));
    view.area().reset_folds(Outline::Detail::Bounds);
    EXPECT_THAT(shown(), testing::ElementsAre(0, 1, 4, 5, 6, 7));
    view.area().reset_folds(Outline::Detail::Everything);
    EXPECT_EQ(shown().size(), 8U);
}

TEST_F(Listings, ASelectedLoopIsShownWithItsBody) {
    listing = long_listing(0);
    listing->lines[10].kind = Listing::Kind::Loop;
    listing->lines[10].anchor = {StmtId{7}};
    view.set_listing(listing);
    selection.select({.stage = blur_x, .stmt = {7}});
    const QRect seen = view.area().viewport()->rect();
    EXPECT_TRUE(seen.contains(view.area().line_rect(10)));
    EXPECT_TRUE(seen.contains(view.area().line_rect(19)));
}

TEST_F(Listings, EnterFollowsAJump) {
    listing->lines[6].jump = 4;
    view.set_listing(listing);
    click_line(6);
    press(view.area(), Qt::Key_Return);
    EXPECT_EQ(page().cursor, 4);
}

TEST_F(Listings, TheKeysOfThePassSliderSkipWhatChangesNothingButNotTheEnd) {
    PassStrip strip;
    strip.set_stops({{"a"}, {"b"}, {.name = "c", .acts = false}, {.name = "d", .acts = false}}, 3);
    strip.step_to_change(false);
    EXPECT_EQ(strip.value(), 1);
    strip.step_to_change(true);
    EXPECT_EQ(strip.value(), 3);
    for (const int width : {300, 1500}) {
        const PassTrack track(23, width);
        EXPECT_EQ(track.is_labelled, width == 1500);
        EXPECT_EQ(track.stop_at(track.x_of(7) + 2), 7);
        EXPECT_EQ(track.stop_at(width + 50), 22);
    }
}

TEST(SymbolCards, StayInTheWindowAndOffTheirWords) {
    const QRect room(0, 0, 800, 400);
    for (const QRect words : {QRect(10, 10, 40, 20), QRect(750, 370, 40, 20), QRect(500, 190, 40, 20)}) {
        const QRect card(place_card({300, 250}, words, room), QSize(300, 250));
        EXPECT_TRUE(room.contains(card));
        EXPECT_FALSE(card.intersects(words));
    }
}

TEST_F(Listings, SearchFindsFoldedTextAndLabelsInAnyCase) {
    view.show_search();
    view.findChild<QLineEdit*>()->setText("INPUT.");
    EXPECT_EQ(page().matches.size(), 2U);
    EXPECT_THAT(shown(), testing::Contains(2));
    view.find_next(true);
    EXPECT_EQ(page().matches.at(page().current_match).begin, (TextPoint{3, 6}));
    view.findChild<QLineEdit*>()->setText("steady");
    EXPECT_EQ(page().matches.at(0).begin.line, 5);
}

TEST_F(Listings, CopiesWholeLinesWithTheirIndentation) {
    click_line(5);
    press(view.area(), Qt::Key_Down, Qt::ShiftModifier);
    press(view.area(), Qt::Key_C, Qt::ControlModifier);
    EXPECT_EQ(QGuiApplication::clipboard()->text().toStdString(), "    for x in [0, 8)\n      blur_x[x] = input[x]");
}

TEST_F(Listings, TheTopLineStaysWhenLinesAboveItGo) {
    view.set_listing(long_listing(0));
    view.area().verticalScrollBar()->setValue(view.area().line_rect(31'234).top());
    view.set_listing(long_listing(100));
    EXPECT_EQ(view.listing().lines.at(view.area().top_line()).text, "let v31234 = 0");
}

TEST_F(Listings, AnEmptyListingTakesClicksAndKeys) {
    click_line(6);
    view.set_listing(nullptr);
    click(*view.area().viewport(), 50, 50);
    press(view.area(), Qt::Key_Down);
    view.find_next();
    EXPECT_EQ(page().cursor, -1);
    EXPECT_FALSE(view.grab().isNull());
}

} // namespace
} // namespace lw
