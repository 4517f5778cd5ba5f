#include "tests/unit/panes/fixtures.h"
#include "views/common/style/theme.h"
#include "views/loops/loops_view.h"
#include "views/profile/profile_view.h"

namespace lw {
namespace {

using testing::ElementsAre;
using Kind = NestLayout::Kind;
using Loops = BlurFixture;
using ProfileTable = BlurFixture;

std::vector<Kind> kinds_in(const NestLayout& layout) {
    std::vector<Kind> kinds(layout.items.size());
    std::ranges::transform(layout.items, kinds.begin(), &NestLayout::Item::kind);
    return kinds;
}

void expect_tidy(const NestLayout& layout) {
    for (const NestLayout::Item& item : layout.items) {
        EXPECT_GT(item.header.width(), 40) << item.node->key;
        EXPECT_LT(item.box.right(), layout.times.left()) << item.node->key;
        if (item.parent >= 0) {
            EXPECT_TRUE(layout.items[item.parent].box.contains(item.box, true)) << item.node->key;
            EXPECT_FALSE(layout.items[item.parent].header.intersects(item.box)) << item.node->key;
        }
        for (const NestLayout::Item* other = layout.items.data(); other != &item; other++) {
            EXPECT_FALSE(other->parent == item.parent && other->box.intersects(item.box)) << item.node->key;
            EXPECT_FALSE(other->timed && item.timed && layout.time_cell(*other).intersects(layout.time_cell(item)));
        }
    }
}

void click_in(LoopsView& view, const QRect& box) {
    const QPoint point = view.to_viewport(box.center());
    click(*view.viewport(), point.x(), point.y());
}

TEST_F(Loops, OuterLoopsAreFramesAndInnerOnesStandInTheirStagesCard) {
    const NestLayout layout = lay_out(*nest, {}, 600);
    EXPECT_THAT(kinds_in(layout), ElementsAre(Kind::Frame, Kind::Allocation, Kind::Frame, Kind::Card, Kind::Chip,
                                              Kind::Chip, Kind::Card, Kind::Chip, Kind::Chip));
    EXPECT_EQ(layout.items[3].timed->key, "blur_x x");
    EXPECT_EQ(layout.items[3].fit, NestLayout::Fit::Roomy);
}

TEST_F(Loops, NothingOverlapsOrNeedsScrollingSidewaysAtAnyUsableWidth) {
    for (int width = 340; width <= 900; width += 7) {
        SCOPED_TRACE(width);
        const NestLayout layout = lay_out(*nest, {}, width);
        expect_tidy(layout);
        EXPECT_EQ(layout.size.width(), width);
    }
    EXPECT_EQ(lay_out(*nest, {}, 470).items[3].fit, NestLayout::Fit::Compact);
    EXPECT_EQ(lay_out(*nest, {}, 400).items[3].fit, NestLayout::Fit::Stacked);
}

TEST_F(Loops, AVeryDeepNestGrowsWiderRatherThanCrushingItsCard) {
    Nest::Node node = compute_node(0, blur_x);
    for (int level = 1; level <= 30; level++) {
        node = loop_node(level, blur_x, LoopKind::Serial, "v" + std::to_string(level), {node});
    }
    const Nest deep{{node}};
    const NestLayout layout = lay_out(deep, {}, 400);
    expect_tidy(layout);
    EXPECT_GT(layout.size.width(), 400);
    EXPECT_EQ(layout.items.size(), 31U);
}

TEST_F(Loops, OnlyTheBranchThatIsTakenStartsOpen) {
    const auto branch = [](int place, bool taken) {
        Nest::Node mark{.what = Nest::Mark{"prefetch", "input"}};
        Nest::Node card = compute_node(place + 1, blur_x);
        std::get<Nest::Compute>(card.what).marks = {{"where", "r < 3"}, {"atomic", ""}};
        return Nest::Node{.what = Nest::Branch{.keyword = "if", .taken = taken},
                          .key = std::to_string(place),
                          .skipped = !taken,
                          .children = {std::move(mark), std::move(card)}};
    };
    const Nest choice{{branch(0, false), branch(2, true)}};
    FoldedLoops folded;
    EXPECT_THAT(kinds_in(lay_out(choice, folded, 500)), ElementsAre(Kind::Frame, Kind::Frame, Kind::Mark, Kind::Card));
    set_folded(folded, choice.roots[0], false);
    EXPECT_EQ(lay_out(choice, folded, 500).items.size(), 6U);
    expect_tidy(lay_out(choice, folded, 500));
}

TEST_F(Loops, AParallelLoopIsAlwaysAFrame) {
    const Nest flat{{loop_node(0, blur_x, LoopKind::Parallel, "y", {compute_node(1, blur_x)})}};
    EXPECT_THAT(kinds_in(lay_out(flat, {}, 600)), ElementsAre(Kind::Frame, Kind::Card));
}

TEST_F(Loops, EachStageKeepsItsPlaceInEveryBar) {
    const NestTimes times = time_nest(*nest, *profile);
    const NestTimes::Segment alone = times.rows.at("blur_y xi").segments.at(0);
    EXPECT_DOUBLE_EQ(alone.begin, 0.2);
    EXPECT_DOUBLE_EQ(alone.end, 0.8);
    EXPECT_DOUBLE_EQ(times.rows.at("blur_y yo").segments.at(1).begin, alone.begin);
    EXPECT_DOUBLE_EQ(times.idle.segments.at(0).end, 1);
}

TEST_F(Loops, AClickSelectsAStageOrALoop) {
    LoopsView view(selection);
    view.set_nest(nest);
    show_at(view, 600, 500);
    click_in(view, view.nest_layout().items[3].header);
    EXPECT_EQ(selection.current(), (Selected{.func = {0}, .stage = blur_x}));
    click_in(view, view.nest_layout().items[8].header);
    EXPECT_EQ(selection.current(), (Selected{.func = {1}, .stage = blur_y, .place = {7}}));
}

TEST_F(Loops, FoldsOutliveAnEditAndOpenForTheSelection) {
    LoopsView view(selection);
    view.set_nest(nest);
    view.set_profile(profile);
    show_at(view, 600, 500);
    click_in(view, view.nest_layout().items[2].chevron());
    view.set_nest(std::make_shared<Nest>(*nest));
    EXPECT_THAT(kinds_in(view.nest_layout()), ElementsAre(Kind::Frame, Kind::Allocation, Kind::Frame));
    EXPECT_TRUE(view.times().stale);

    selection.select({.stage = blur_x});
    EXPECT_EQ(view.nest_layout().items.size(), 9U);
}

TEST_F(Loops, TheKeyboardReachesEveryItemAndFolds) {
    LoopsView view(selection);
    view.set_nest(nest);
    show_at(view, 600, 150);
    std::vector<int> places;
    for (int step = 0; step < 9; step++) {
        press(view, Qt::Key_Down);
        places.push_back(selection.current().place.index);
    }
    EXPECT_THAT(places, ElementsAre(0, 1, 2, -1, 3, 4, -1, 6, 7));
    EXPECT_TRUE(view.viewport()->rect().contains(view.to_viewport(view.nest_layout().items[8].box.bottomLeft())));
    press(view, Qt::Key_Home);
    press(view, Qt::Key_Left);
    EXPECT_EQ(view.nest_layout().items.size(), 1U);
}

TEST_F(Loops, ACardIsDrawnWithItsStagesColour) {
    LoopsView view(selection);
    view.set_nest(nest);
    view.set_profile(profile);
    show_at(view, 600, 500);
    const QRect card = view.nest_layout().items[6].box;
    const QImage picture = view.viewport()->grab().toImage();
    EXPECT_EQ(picture.pixelColor(view.to_viewport({card.left() + 2, card.center().y()})), theme().stages[2]);
}

std::vector<std::string> names_in(const std::vector<ProfileRow>& rows) {
    std::vector<std::string> names(rows.size());
    std::ranges::transform(rows, names.begin(), &ProfileRow::name);
    return names;
}

TEST_F(ProfileTable, ClicksOnTheTimeHeadingSortAndIdleStaysLast) {
    ProfileView view(selection);
    view.set_profile(profile);
    show_at(view, 360, 240);
    click(*view.viewport(), 300, 10);
    EXPECT_THAT(names_in(view.rows()), ElementsAre("blur_y", "blur_x", "idle"));
    EXPECT_DOUBLE_EQ(view.rows()[0].bar, 1);
    EXPECT_DOUBLE_EQ(view.rows()[0].share, 0.6);
    click(*view.viewport(), 100, view.row_rect(0).center().y());
    EXPECT_EQ(selection.current().stage, blur_y);
    click(*view.viewport(), 300, 10);
    EXPECT_THAT(names_in(view.rows()), ElementsAre("blur_x", "blur_y", "idle"));
}

TEST_F(ProfileTable, NumbersInNamesSortByValue) {
    const Profile chain{.stages = {{.name = "step_10"}, {.name = "step_2"}, {.name = "start"}}};
    EXPECT_THAT(names_in(profile_rows(chain, ProfileOrder::Name)), ElementsAre("start", "step_2", "step_10"));
}

TEST_F(ProfileTable, AnOldProfileSelectsByNameAfterAnEdit) {
    ProfileView view(selection);
    view.set_profile(profile);
    show_at(view, 360, 240);
    Roster edited;
    for (const char* name : {"input_16", "blur_x", "blur_y"}) {
        edited.stages.add({name, edited.funcs.add({name})});
    }
    selection.set_roster(std::move(edited));
    press(view, Qt::Key_Down);
    EXPECT_EQ(selection.current().stage, StageId{1});
}

} // namespace
} // namespace lw
