#include "tests/gui/window_test.h"

#include "views/advice/advice_view.h"
#include "views/common/panes/pane_tabs.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

constexpr const char* idle_directives = "ImageParam in(Float(32), 2, \"in\");\r\n"
                                        "Var x(\"x\"), y(\"y\");\r\n"
                                        "Func f(\"f\"), g(\"g\"); // größer\r\n"
                                        "f(x, y) = in(x, y) * 2;\r\n"
                                        "g(x, y) = f(x, y) + 1;\r\n"
                                        "f.compute_at(g, y).store_at(g, y);\r\n"
                                        "g.reorder(x, y);\r\n"
                                        "g.realize({16, 16});\r\n";

class AdvicePane : public WindowTest {
protected:
    bool await_advice() {
        return settle() && wait_until([this] { return window->workbench().is_fresh(PaneKind::Advice); });
    }
    size_t advice_count() const { return view<AdviceView>(PaneKind::Advice).list().advice.size(); }
    size_t bulb_count() const {
        return code().annotations().advice({0, static_cast<int>(code().text().size())}).size();
    }
};

TEST_F(AdvicePane, LeadsToEachDirectiveAndAppliesAFixAsOneUndoStep) {
    start("idle.cpp", idle_directives);
    ASSERT_TRUE(await_advice());
    ASSERT_EQ(advice_count(), 2);
    EXPECT_EQ(bulb_count(), 2);
    const QString before = code().text();

    press("F7");
    EXPECT_TRUE(window->workbench().is_in_sight(PaneKind::Advice));
    EXPECT_EQ(code().textCursor().position(), before.indexOf("store_at"));
    press("F7");
    EXPECT_EQ(code().textCursor().position(), before.indexOf("reorder"));

    press("Shift+F7");
    EXPECT_EQ(code().text(), QString(before).remove("g.reorder(x, y);\n"));
    ASSERT_TRUE(await_advice());
    EXPECT_EQ(advice_count(), 1);
    code().undo();
    EXPECT_EQ(code().text(), before);
}

TEST_F(AdvicePane, WithholdsAFixOnceTheTextHasChanged) {
    start("idle.cpp", idle_directives);
    ASSERT_TRUE(await_advice());
    type_over(code(), "* 2", "* ");
    const QString broken = code().text();
    EXPECT_FALSE(settle());
    press("Shift+F7");
    EXPECT_EQ(code().text(), broken);
    EXPECT_TRUE(pane(PaneKind::Advice).is_stale());
}

TEST_F(AdvicePane, SaysWhenItHasNothing) {
    start("fine.cpp", "Var x; Func f; f(x) = x; f.realize({8});");
    ASSERT_TRUE(await_advice());
    EXPECT_EQ(pane(PaneKind::Advice).message(), "No advice");
    EXPECT_EQ(bulb_count(), 0);
}

} // namespace
} // namespace lw
