#include "tests/gui/gui_test.h"

#include "views/common/selection/selection.h"
#include "views/common/style/icons.h"
#include "views/common/text/format.h"

#include <QTextDocument>

#include <cmath>

namespace lw {
namespace {

TEST(Format, GivesThreeSignificantDigitsAndAUnit) {
    EXPECT_EQ(format_time(1.8449), "1.84 ms");
    EXPECT_EQ(format_time(0.097), "97.0 µs");
    EXPECT_EQ(format_time(2500), "2.50 s");
    EXPECT_EQ(format_bytes(64), "64 B");
    EXPECT_EQ(format_bytes(19'660'800), "19.7 MB");
    EXPECT_EQ(format_share(0.0832), "8.32%");
    EXPECT_EQ(format_share(1), "100%");
    EXPECT_EQ(format_count(18'400, "sample"), "18,400 samples");
    EXPECT_EQ(format_count(1, "unit"), "1 unit");
}

TEST(Format, RoundsUpIntoTheNextDigitOrUnit) {
    EXPECT_EQ(format_time(9.996), "10.0 ms");
    EXPECT_EQ(format_time(0.9996), "1.00 ms");
    EXPECT_EQ(format_bytes(999'999), "1.00 MB");
    EXPECT_EQ(format_heat(0.0996), "10%");
}

TEST_F(GuiTest, ATooltipShowsMarkupAsText) {
    QTextDocument shown;
    shown.setHtml(plain_tooltip("cast<b>(x) & <img src=y>"));
    EXPECT_EQ(shown.toPlainText(), "cast<b>(x) & <img src=y>");
}

double luminance(const QColor& color) {
    const auto linear = [](double c) { return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4); };
    return 0.2126 * linear(color.redF()) + 0.7152 * linear(color.greenF()) + 0.0722 * linear(color.blueF());
}

double contrast(const QColor& a, const QColor& b) {
    return (std::max(luminance(a), luminance(b)) + 0.05) / (std::min(luminance(a), luminance(b)) + 0.05);
}

TEST_F(GuiTest, TextIsReadableOnEverySurfaceOfBothThemes) {
    for (const ThemeKind kind : {ThemeKind::Dark, ThemeKind::Light}) {
        apply_theme(kind);
        const Theme& t = theme();
        for (const QColor& surface : {t.window, t.pane, t.raised, t.selection}) {
            for (const QColor& ink : {t.text, t.muted, t.faint, t.accent, t.good, t.warn, t.bad, t.keyword, t.call}) {
                EXPECT_GE(contrast(ink, surface), 4.5) << ink.name().toStdString();
            }
        }
        for (const double share : {0.0, 0.03, 0.07, 0.12, 0.15, 1.0}) {
            EXPECT_GE(contrast(t.on_heat(share), t.heat(share)), 4.5) << share;
        }
    }
}

TEST_F(GuiTest, AnIconTakesTheColourOfTheThemeInForce) {
    const QIcon dot = icon("circle-fill", &Theme::good);
    apply_theme(ThemeKind::Light);
    EXPECT_EQ(dot.pixmap(14).toImage().pixelColor(7, 7), theme().good);
}

/// Each Func has one stage, with loops `x` and `y`.
Roster roster_with(const std::vector<std::string>& names) {
    Roster roster;
    for (const std::string& name : names) {
        const StageId stage = roster.stages.add({name, roster.funcs.add({name, roster.funcs.size()})});
        roster.places.add({"x", stage});
        roster.places.add({"y", stage});
    }
    return roster;
}

TEST(Selection, FollowsItsNamesIntoTheNextResult) {
    Selection selection;
    selection.set_roster(roster_with({"a", "b"}));
    selection.select({.place = PlaceId{3}});
    EXPECT_EQ(selection.current(), (Selected{FuncId{1}, StageId{1}, PlaceId{3}}));

    selection.set_roster(roster_with({"new", "a", "b"}));
    EXPECT_EQ(selection.current(), (Selected{FuncId{2}, StageId{2}, PlaceId{5}}));
    EXPECT_TRUE(selection.covers(StageId{2}));
    EXPECT_FALSE(selection.covers(StageId{1}));

    selection.set_roster(roster_with({"new", "a", "c"}));
    EXPECT_EQ(selection.current(), Selected());
}

} // namespace
} // namespace lw
