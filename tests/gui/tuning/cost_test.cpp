#include "tests/gui/window_test.h"

#include "views/cost/cost_view.h"
#include "views/loops/loops_view.h"
#include "views/profile/profile_view.h"

#include <QTest>

#include <algorithm>

namespace lw {
namespace {

const QByteArray recomputing_sketch = R"(Var x, y;
Func wave, across, down;
wave(x, y) = sqrt(cast<float>(x * y));
across(x, y) = wave(x, y) + wave(x + 1, y);
down(x, y) = across(x, y) + across(x, y + 1) + across(x, y + 2);
across.compute_at(down, y);
down.realize({64, 64});
)";

class CostWindowTest : public WindowTest {
protected:
    CostView& cost() const { return view<CostView>(PaneKind::Cost); }
    ProfileView& profile() const { return view<ProfileView>(PaneKind::Profile); }

    auto nest_rows_with_a_change() const {
        const LoopsView& nest = view<LoopsView>(PaneKind::Loops);
        return std::ranges::count_if(nest.nest_layout().items, [&](const NestLayout::Item& item) {
            return item.kind != NestLayout::Kind::Tag && nest.times().change_of(*item.node);
        });
    }

    bool shows(size_t row, CostSheet::Item item) const {
        return wait_until(
            [&] { return window->workbench().is_fresh(PaneKind::Cost) && cost().sheet()->rows.at(row).find(item); });
    }
    int detail_lines(size_t row) const {
        return static_cast<int>(
                   std::ranges::count(cost().arrangement().lines, &cost().sheet()->rows[row], &CostLayout::Line::row)) -
               1;
    }
};

TEST_F(CostWindowTest, WorkFollowsAnEditInTheCostPaneAndTheProfile) {
    start("sketch.cpp", recomputing_sketch);
    ASSERT_TRUE(settle());
    ASSERT_TRUE(shows(0, CostSheet::Item::Code));
    EXPECT_EQ(cost().sheet()->rows[0].figures[0].value, "2.91×");
    EXPECT_EQ(cost().sheet()->rows.at(2).name, "wave");
    EXPECT_DOUBLE_EQ(profile().rows().at(0).work, 192.0 / 66);

    type_over(code(), "compute_at(down, y)", "compute_root()");
    ASSERT_TRUE(settle());
    ASSERT_TRUE(shows(0, CostSheet::Item::Code));
    EXPECT_EQ(cost().sheet()->rows[0].figures[0].value, "1.00×");
    EXPECT_EQ(profile().rows().at(0).work, 1);
}

TEST_F(CostWindowTest, AClickOpensAStageAndLookingMeasuresThePeaks) {
    start("sketch.cpp", recomputing_sketch);
    ASSERT_TRUE(settle());
    press("Alt+7");
    ASSERT_TRUE(shows(0, CostSheet::Item::Code));
    EXPECT_EQ(detail_lines(0), 0);
    QTest::mouseClick(cost().viewport(), Qt::LeftButton, {},
                      cost().arrangement().lines[0].box.center() + cost().origin());
    EXPECT_EQ(window->selection().current().stage, cost().sheet()->rows[0].stage);
    EXPECT_EQ(detail_lines(0), std::ssize(cost().sheet()->rows[0].figures));
    press("Down");
    press("Down");
    EXPECT_EQ(window->selection().current().func, cost().sheet()->rows[2].func);
    EXPECT_TRUE(wait_until([&] {
        const CostSheet::Figure* rate = cost().sheet()->whole.find(CostSheet::Item::Arithmetic);
        return rate && rate->gauge;
    }));

    const CostLayout narrow = lay_out_cost(*cost().sheet(), nullptr, 300);
    EXPECT_LE(narrow.columns.back().box.right(), 300);
    EXPECT_LT(narrow.columns.size(), lay_out_cost(*cost().sheet(), nullptr, 1300).columns.size());
}

TEST_F(CostWindowTest, ATargetThatCannotRunStillHasItsCounts) {
    start("sketch.cpp", recomputing_sketch);
    ASSERT_TRUE(settle());
    Request request = window->request();
    request.target = "riscv-64-linux";
    window->link().submit(request);
    ASSERT_TRUE(shows(0, CostSheet::Item::Memory));
    EXPECT_EQ(cost().sheet()->rows[0].find(CostSheet::Item::Arithmetic), nullptr);
}

TEST_F(CostWindowTest, TheProfileAndTheNestShowTheChangeWhileThereIsABaseline) {
    start("sketch.cpp", recomputing_sketch);
    ASSERT_TRUE(settle());
    EXPECT_FALSE(profile().changes());
    window->link().set_baseline(window->request());
    ASSERT_TRUE(wait_until([&] { return profile().rows().at(0).change.has_value(); }));
    EXPECT_TRUE(profile().changes()->total);
    EXPECT_EQ(nest_rows_with_a_change(), 2);
    window->link().set_baseline(std::nullopt);
    EXPECT_EQ(nest_rows_with_a_change(), 0);
    EXPECT_FALSE(profile().rows().at(0).change);
}

} // namespace
} // namespace lw
