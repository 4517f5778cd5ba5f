#include "tests/gui/window_test.h"

#include "views/listing/listing_area.h"
#include "views/listing/lowered/lowered_view.h"
#include "views/listing/lowered/pass_strip.h"
#include "views/listing/lowered/symbol_card.h"

#include <QTest>
#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::Contains;
using testing::ContainsRegex;
using testing::Each;
using testing::HasSubstr;
using testing::Not;

constexpr const char* roots_sketch = R"(ImageParam input(Float(32), 2, "input");
Var x, y, xo, xi;
Func doubled, roots;
doubled(x, y) = input(x, y) * 2;
RDom r(0, 40);
roots(x, y) = 0.0f;
roots(x, y) = sqrt(roots(x, y) + doubled(x + r, y));
doubled.compute_root().vectorize(x, 4);
roots.realize({96, 64});
)";

class LoweredPane : public WindowTest {
protected:
    void SetUp() override {
        start("roots.cpp", roots_sketch);
        ASSERT_TRUE(settle());
    }

    LoweredView& lowered() const { return view<LoweredView>(PaneKind::Lowered); }
    const ListingPage& page(PaneKind kind = PaneKind::Lowered) const { return view<ListingView>(kind).area().page(); }
    std::string text() const { return to_text(lowered().listing()); }

    std::vector<std::string> linked(PaneKind kind) const {
        std::vector<std::string> lines;
        for (int line = 0; line < page(kind).outline.size(); line++) {
            if (page(kind).linked[line]) {
                lines.push_back(page(kind).outline[line].text);
            }
        }
        return lines;
    }

    int line_with(PaneKind kind, std::string_view words) const {
        const std::vector<Listing::Line>& lines = page(kind).outline.listing().lines;
        const auto found = std::ranges::find_if(
            lines, [&](const Listing::Line& line) { return line.text.find(words) != std::string::npos; });
        return found == lines.end() ? -1 : static_cast<int>(found - lines.begin());
    }

    void show_with_heat(PaneKind kind) {
        window->workbench().focus(&pane(kind));
        ASSERT_TRUE(wait_until([&] { return !page(kind).heat_before.empty(); }));
    }

    void click_line(PaneKind kind, int line) const {
        const ListingArea& area = view<ListingView>(kind).area();
        QTest::mouseClick(area.viewport(), Qt::LeftButton, {}, area.line_rect(line).bottomRight() - QPoint(3, 3));
    }
};

TEST_F(LoweredPane, OneKeyGoesToTheHottestLoopAndTheSelectionRunsToAssemblyAndBack) {
    press("F4");
    ASSERT_TRUE(wait_until([&] { return static_cast<bool>(window->selection().current().stmt); }));
    EXPECT_TRUE(window->workbench().is_in_sight(PaneKind::Lowered));
    const int root = line_with(PaneKind::Lowered, "sqrt(");
    EXPECT_TRUE(page().linked[page().outline.parent(root)]);

    show_with_heat(PaneKind::Lowered);
    click_line(PaneKind::Lowered, root);
    show_with_heat(PaneKind::Llvm);
    EXPECT_THAT(linked(PaneKind::Llvm), Contains(HasSubstr("llvm.sqrt")));
    show_with_heat(PaneKind::Assembly);
    EXPECT_THAT(linked(PaneKind::Assembly), Contains(HasSubstr("sqrt")));

    window->selection().clear();
    click_line(PaneKind::Assembly, line_with(PaneKind::Assembly, "sqrt"));
    EXPECT_THAT(linked(PaneKind::Lowered), testing::ElementsAre(HasSubstr("sqrt(")));
    const Span span = window->selection().current().span;
    EXPECT_THAT(std::string(roots_sketch).substr(span.begin, span.end - span.begin), testing::StartsWith("sqrt("));

    click_on(code(), "* 2");
    EXPECT_THAT(linked(PaneKind::Lowered), testing::AllOf(Contains(HasSubstr("* 2.0f")), Each(Not(HasSubstr("sqrt")))));
    EXPECT_THAT(linked(PaneKind::Assembly), testing::AllOf(Not(testing::IsEmpty()), Each(Not(HasSubstr("sqrt")))));
}

TEST_F(LoweredPane, TheKeysStepThroughThePassesAndAnEditKeepsThePass) {
    show_with_heat(PaneKind::Lowered);
    PassStrip& strip = lowered().passes();
    ASSERT_TRUE(wait_until([&] { return !strip.stops().empty(); }));
    const std::string finished = text();
    for (int presses = 0; presses < 30 && strip.stops()[strip.value()].name != "vectorize"; presses++) {
        press("Alt+[");
    }
    press("Alt+=");
    ASSERT_TRUE(wait_until([&] { return line_with(PaneKind::Lowered, "vector ") >= 0; }));
    EXPECT_EQ(page().outline[line_with(PaneKind::Lowered, "vector ")].change, Listing::Change::Removed);

    type_over(code(), "x, 4", "x, 8");
    ASSERT_TRUE(wait_until([&] { return line_with(PaneKind::Lowered, ":8") >= 0; }));
    EXPECT_EQ(page().outline[line_with(PaneKind::Lowered, ":8")].change, Listing::Change::Added);
    EXPECT_EQ(strip.stops()[strip.value()].name, "vectorize");

    type_over(code(), "x, 8", "x, 4");
    press("Alt+=");
    press("Alt+End");
    EXPECT_TRUE(wait_until([&] { return text() == finished; }));
}

TEST_F(LoweredPane, PointingAtANameShowsACardWhoseQuotesLeadToTheSource) {
    show_with_heat(PaneKind::Lowered);
    const int line = line_with(PaneKind::Lowered, "produce doubled");
    QTest::mouseMove(lowered().area().viewport(), lowered().area().token_rect({line, 1}).center());
    ASSERT_TRUE(wait_until([&] { return lowered().card() != nullptr; }));
    SymbolCard& card = *lowered().card();
    EXPECT_THAT(card.note().value, ContainsRegex("135.*64"));
    EXPECT_TRUE(window->rect().contains(card.geometry()));
    QTest::mouseClick(&card, Qt::LeftButton, {}, card.parts().steps.at(0).quotes.at(0).center());
    const Span span = window->selection().current().span;
    EXPECT_EQ(std::string(roots_sketch).substr(span.begin, span.end - span.begin), "doubled(x + r, y)");

    click_line(PaneKind::Lowered, line);
    press("Esc");
    EXPECT_EQ(lowered().card(), nullptr);
    click_line(PaneKind::Lowered, line);
    press("F1");
    ASSERT_TRUE(wait_until([&] { return lowered().card() != nullptr; }));
    EXPECT_EQ(lowered().card()->note().name, "doubled");
}

} // namespace
} // namespace lw
