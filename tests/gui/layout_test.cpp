#include "tests/gui/window_test.h"

#include "views/common/panes/pane_tabs.h"
#include "views/common/panes/tab_fit.h"

#include <QMenu>
#include <QToolButton>
#include <gmock/gmock.h>

namespace lw {
namespace {

TEST(TabFit, NarrowsTheMarginsAndThenLeavesOutAllButTheFront) {
    const std::vector titles{40, 30, 50};
    EXPECT_THAT(fit_tabs(titles, 0, 400, 20).widths, testing::ElementsAre(66, 56, 76));
    EXPECT_THAT(fit_tabs(titles, 0, 168, 20).widths, testing::ElementsAre(56, 46, 66));
    EXPECT_THAT(fit_tabs(titles, 0, 150, 20).widths, testing::ElementsAre(54, 44, 0));
    EXPECT_THAT(fit_tabs(titles, 2, 150, 20).widths, testing::ElementsAre(54, 0, 64));
    EXPECT_THAT(fit_tabs({300}, 0, 150, 20).widths, testing::ElementsAre(150));
}

TEST_F(GuiTest, ATabWithoutRoomIsReachedThroughAMenu) {
    PaneTabs tabs;
    for (const char* title : {"Profile", "Cost", "Flame", "Threads", "History"}) {
        tabs.add(title, new QWidget);
    }
    tabs.setFixedSize(200, 100);
    show_and_activate(tabs);
    const auto* menu = tabs.findChild<QMenu*>();
    ASSERT_TRUE(menu->parentWidget()->isVisible());
    emit tabs.findChild<QMenu*>()->aboutToShow();
    ASSERT_EQ(menu->actions().constLast()->text(), "History");
    menu->actions().constLast()->trigger();
    EXPECT_EQ(tabs.index_of(tabs.current()), 4);

    tabs.setFixedSize(500, 100);
    EXPECT_FALSE(menu->parentWidget()->isVisible());
}

TEST_F(WindowTest, TwoListingsStandSideBySideAndGoBack) {
    start("two.cpp", "Func f; Var x; f(x) = x * 3; f.realize({64});\n");
    ASSERT_TRUE(settle());
    Workbench& bench = window->workbench();
    const QList<QByteArray> dividers = bench.save();
    const int place = bench[PaneLayout::Group::Code].index_of(&pane(PaneKind::Assembly));
    press("Ctrl+3");
    press("Ctrl+\\");
    EXPECT_TRUE(wait_until([&] { return bench.is_fresh(PaneKind::Assembly); }));
    EXPECT_TRUE(pane(PaneKind::Lowered).isVisible() && pane(PaneKind::Assembly).isVisible());
    EXPECT_EQ(bench.save(), dividers);

    press("Ctrl+\\");
    EXPECT_TRUE(pane(PaneKind::Lowered).isVisible() && pane(PaneKind::Image).isVisible());
    EXPECT_EQ(bench[PaneLayout::Group::Code].index_of(&pane(PaneKind::Assembly)), place);
}

} // namespace
} // namespace lw
