#include "tests/unit/panes/fixtures.h"
#include "views/common/scrub.h"
#include "views/loops/nest_advice.h"
#include "views/loops/nest_subject.h"
#include "views/palette/pick_rows.h"

namespace lw {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Handling = BlurFixture;

TEST(Scrub, ClimbsTheUsualFactorsFromAnyNumber) {
    std::vector<int64_t> reached;
    for (int rungs = -8; rungs <= 4; rungs++) {
        reached.push_back(travelled(10, {.rungs = rungs}));
    }
    EXPECT_THAT(reached, ElementsAre(1, 1, 1, 2, 3, 4, 6, 8, 10, 12, 16, 24, 32));
    EXPECT_EQ(travelled(64, {.rungs = -1, .units = 2}), 50);
    EXPECT_EQ(travelled(1, {.rungs = -3}), -2);
    EXPECT_EQ(travelled(-8, {.rungs = 1}), -6);
    EXPECT_LE(travelled(2, {.rungs = 500}), INT32_MAX);
}

TEST(Scrub, CountsTheWayWithAndWithoutShiftApart) {
    ScrubMeter meter(100);
    EXPECT_FALSE(meter.move_to(105, false));
    EXPECT_TRUE(meter.move_to(100 + 2 * ScrubMeter::pixels_per_step, false));
    EXPECT_TRUE(meter.move_to(100 + ScrubMeter::pixels_per_step, true));
    EXPECT_EQ(meter.travel(), (Travel{.rungs = 2, .units = -1}));
}

std::vector<std::string> picks_listed(const QString& filter, const std::set<QString>& opened = {}) {
    std::vector<PickRow> rows = {{"Split", "Split y by 4"},
                                 {"Split", "Split y by 16"},
                                 {"Split", "Split y by 64"},
                                 {"Tile", "Tile x, y by 64 × 8"},
                                 {"Tile", "Tile x, y by 8 × 64"},
                                 {"Kind", "Make y parallel"},
                                 {"View", "Compare"}};
    std::vector<std::string> titles;
    for (const PickLine& line : arrange_picks(rows, filter, 1, opened)) {
        titles.push_back(line.more > 0 ? std::to_string(line.more) + " more" : rows[line.row].title.toStdString());
    }
    return titles;
}

TEST(Picks, ALongGroupIsAbridgedUntilItIsOpened) {
    EXPECT_THAT(picks_listed(""), ElementsAre("Split y by 4", "2 more", "Tile x, y by 64 × 8", "Tile x, y by 8 × 64",
                                              "Make y parallel", "Compare"));
    EXPECT_EQ(picks_listed("", {"Split"}).size(), 7U);
}

TEST(Picks, WordsMatchInAnyOrderAndNumbersOnlyWholeAndInOrder) {
    EXPECT_THAT(picks_listed("PAR"), ElementsAre("Make y parallel", "Compare"));
    EXPECT_THAT(picks_listed("4 spl"), ElementsAre("Split y by 4"));
    EXPECT_THAT(picks_listed("tile 8x64"), ElementsAre("Tile x, y by 8 × 64"));
    EXPECT_THAT(picks_listed("view"), ElementsAre("Compare"));
    EXPECT_THAT(picks_listed("split 6"), IsEmpty());
    EXPECT_THAT(numbers_in_filter("tile x2 256x64"), ElementsAre(256, 64));
}

TEST(Picks, APreviewKeepsTheLinesThatChangeMost) {
    const auto added = [](const char* text) {
        return PreviewLine{{"a long stretch that stays"}, {text, PreviewPiece::Kind::Added}};
    };
    const std::vector<PreviewLine> kept = {added("f.gpu_tile()"), added(", xi, yi")};
    EXPECT_TRUE(telling_lines({added("{"), kept[0], added("} else"), kept[1]}, 2) == kept);
}

TEST_F(Handling, InlinedFuncsAreTagsInsideTheirCardAtAnyWidth) {
    Nest::Node compute = compute_node(1, blur_y);
    compute.what = Nest::Compute{.inlined = {std::string(60, 'w'), "a", "gradient_x", "gradient_y", "größe"},
                                 .marks = {{"where", "x > 0"}}};
    const Nest inlined{{loop_node(0, blur_y, LoopKind::Serial, "x", {compute})}};
    for (int width = 340; width <= 900; width += 40) {
        const std::vector<NestLayout::Item> items = lay_out(inlined, {}, width).items;
        ASSERT_EQ(items.size(), 7U);
        for (size_t tag = 2; tag < items.size(); tag++) {
            EXPECT_TRUE(items[0].box.adjusted(0, 0, 0, -NestLayout::note_height).contains(items[tag].box, true));
            EXPECT_FALSE(items[tag].box.intersects(items[tag - 1].box) || items[tag].box.intersects(items[0].header));
        }
    }
}

TEST_F(Handling, ADropMeansTheStageUnderItAndThenTheLoopRoundThat) {
    const NestLayout layout = lay_out(*nest, {}, 600);
    const NestSubject producer = subject_of(layout.items[3], selection.roster());
    EXPECT_THAT(places_meant(layout, 6, producer), ElementsAre("blur_y values", "blur_y yi"));
    EXPECT_THAT(places_meant(layout, 7, producer), ElementsAre("blur_y xi"));
    EXPECT_THAT(places_meant(layout, 1, producer), ElementsAre("blur_y yo"));
    EXPECT_THAT(places_meant(layout, 5, producer), ElementsAre("blur_y yi")) << "its own loops are no places";
    EXPECT_THAT(places_meant(layout, -1, producer), ElementsAre(""));

    const NestSubject loop = subject_of(layout.items[7], selection.roster());
    EXPECT_THAT(places_meant(layout, 6, loop), ElementsAre("blur_y yi"));
    EXPECT_THAT(places_meant(layout, -1, loop), IsEmpty());
}

TEST_F(Handling, AdviceSharesOneBulbAtItsPlaceOrElseItsStage) {
    const NestLayout layout = lay_out(*nest, {}, 600);
    const std::vector<NestBulb> bulbs = place_bulbs(layout, {{{2}, blur_y}, {{}, blur_x}, {{77}, blur_x}});
    ASSERT_EQ(bulbs.size(), 2U);
    EXPECT_TRUE(bulbs[0].box.intersects(layout.items[2].header));
    EXPECT_TRUE(bulbs[1].box.intersects(layout.items[3].header));
    EXPECT_THAT(advice_at(bulbs, bulbs[1].box.center()), ElementsAre(1, 2));
}

} // namespace
} // namespace lw
