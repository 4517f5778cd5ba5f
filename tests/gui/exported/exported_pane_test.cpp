#include "tests/gui/window_test.h"

#include "tests/gui/exported/two_branches.h"
#include "views/common/panes/segments.h"
#include "views/listing/exported/exported_view.h"
#include "views/listing/listing_area.h"
#include "views/listing/listing_view.h"

#include <QScrollBar>
#include <QTest>
#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::HasSubstr;

class ExportPane : public WindowTest {
protected:
    void open(const QByteArray& text = two_branches) {
        start("roots.cpp", text);
        ASSERT_TRUE(settle());
    }

    ExportedView& exported() const { return view<ExportedView>(PaneKind::Exported); }
    Pane& part() const { return exported().pane(exported().part()); }
    ListingArea& area() const { return exported().listing_view(exported().part()).area(); }
    const std::vector<Listing::Line>& lines() const { return area().page().outline.listing().lines; }
    void choose(CodeFormat format) const { exported().format_choice().choose(static_cast<int>(format)); }

    int line_with(std::string_view words) const {
        const auto found = std::ranges::find_if(
            lines(), [&](const Listing::Line& line) { return line.text.find(words) != std::string::npos; });
        return found == lines().end() ? -1 : static_cast<int>(found - lines().begin());
    }

    bool comes_to_show(std::string_view words) const {
        return wait_until([&] { return part().message().isEmpty() && !part().is_stale() && line_with(words) >= 0; });
    }

    void click_line_with(const QString& words) const {
        area().search(words);
        const QPoint end = area().line_rect(line_with(words.toStdString())).bottomRight();
        QTest::mouseClick(area().viewport(), Qt::LeftButton, {}, end - QPoint(3, 3));
    }

    std::string selected_stage() const {
        const StageId stage = window->selection().current().stage;
        return stage ? window->selection().roster().stages[stage].name : "";
    }

    void expect_links_both_ways() const {
        click_on(code(), "1234");
        EXPECT_TRUE(area().page().linked[line_with("1234")]);
        EXPECT_FALSE(area().page().linked[line_with("sqrt")]);
        click_line_with("sqrt");
        EXPECT_EQ(selected_stage(), "output");
        const Span span = window->selection().current().span;
        EXPECT_THAT(code().text().mid(span.begin, span.end - span.begin).toStdString(), HasSubstr("sqrt"));
    }
};

TEST_F(ExportPane, CIsMadeOnlyInSightAndHasTheWindowsLinksAndHeat) {
    open();
    EXPECT_TRUE(lines().empty());
    press("Alt+X");
    ASSERT_TRUE(comes_to_show("1234"));
    EXPECT_TRUE(area().hasFocus());
    EXPECT_TRUE(lines()[area().top_line()].stage);
    expect_links_both_ways();
    EXPECT_THAT(area().page().outline.path_to(line_with("sqrt")), testing::IsSupersetOf({"lw_compute", "for x"}));
    EXPECT_NE(area().page().outline.shown_for(line_with("lw_fail")), line_with("lw_fail"));
    EXPECT_THAT(view<ListingView>(PaneKind::Lowered).area().page().linked, testing::Contains(true));
    EXPECT_TRUE(window->selection().current().stmt);

    ASSERT_TRUE(wait_until([this] { return !area().page().heat_before.empty(); }));
    const std::vector<double>& before = area().page().heat_before;
    double of_output = 0;
    for (size_t line = 0; line < lines().size(); line++) {
        of_output += lines()[line].stage == window->selection().current().stage ? before[line + 1] - before[line] : 0;
    }
    const auto stage = std::ranges::find(measured->profile.stages, "output", &Profile::Stage::name);
    EXPECT_NEAR(of_output, measured->profile.share(stage->ms), 0.05);
}

TEST_F(ExportPane, AnotherTargetsCodeIsLinkedByNamesAndWordsOnly) {
    open();
    press("Alt+X");
    for (const auto& [format, word] :
         {std::pair(CodeFormat::Cuda, "__global__"), {CodeFormat::OpenCl, "get_group_id"}}) {
        choose(format);
        ASSERT_TRUE(comes_to_show(word));
        expect_links_both_ways();
        EXPECT_FALSE(window->selection().current().stmt);
        EXPECT_FALSE(window->selection().current().place);
        EXPECT_TRUE(area().page().heat_before.empty());
        // The window's version has no such stage.
        click_line_with("777");
        EXPECT_EQ(selected_stage(), "");
    }
    exported().part_choice().choose(static_cast<int>(ExportedView::Part::Host));
    EXPECT_TRUE(comes_to_show("roots_argv"));
}

TEST_F(ExportPane, FollowsEditsInPlaceAndKeepsTheLastGoodText) {
    open();
    press("Alt+X");
    ASSERT_TRUE(comes_to_show("1234"));
    // The column for the heat wraps the lines anew.
    ASSERT_TRUE(wait_until([this] { return area().page().has_heat_column; }));
    area().search("sqrt");
    const int scroll = area().verticalScrollBar()->value();
    ASSERT_GT(scroll, 0);
    type_over(code(), "1234", "4321");
    ASSERT_TRUE(comes_to_show("4321"));
    EXPECT_EQ(area().verticalScrollBar()->value(), scroll);

    type_over(code(), "4321", "oops");
    EXPECT_FALSE(settle());
    EXPECT_TRUE(pane(PaneKind::Exported).is_stale());
    EXPECT_TRUE(area().isVisible());
    choose(CodeFormat::Cuda);
    ASSERT_TRUE(comes_to_show("__global__"));
    EXPECT_GE(line_with("4321"), 0);
    EXPECT_TRUE(pane(PaneKind::Exported).is_stale());
}

TEST_F(ExportPane, SaysWhyALanguageHasNoCodeAndLeavesAWayBack) {
    open(QByteArray(two_branches).replace("output.gpu_tile(x, y", "output.gpu_tile(x, x"));
    press("Alt+X");
    choose(CodeFormat::Hip);
    EXPECT_TRUE(wait_until([this] { return part().message() == "There is no HIP code"; }));

    open("Var x; Func plain; plain(x) = x * 1234; plain.realize({64});");
    EXPECT_EQ(exported().format(), CodeFormat::Hip);
    press("Alt+X");
    ASSERT_TRUE(wait_until([this] { return part().message() == "The file has no GPU schedule for HIP"; }));
    ASSERT_EQ(QApplication::focusWidget(), &exported().format_choice());
    press("Left");
    press("Left");
    EXPECT_EQ(exported().format(), CodeFormat::Cpp);
    EXPECT_TRUE(comes_to_show("1234"));
}

} // namespace
} // namespace lw
