#include "tests/gui/window_test.h"

#include "views/problems/problems_view.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using ResultMarkTest = WindowTest;

TEST_F(ResultMarkTest, FollowsTheText) {
    start("count.cpp", "Var x; Func f; RDom r(0, 8); f(x) = 0; f(r / 8 + 2) += 1;\n");
    const QWidget& mark = *window->findChild<QWidget*>("Result check");
    const auto comes_to = [&](const QString& text) {
        return wait_until([&] { return mark.accessibleDescription() == text; });
    };
    ASSERT_TRUE(comes_to("same result"));
    EXPECT_TRUE(measured && measured->settled);
    EXPECT_THAT(mark.toolTip().toStdString(), testing::HasSubstr("Same result at 37"));

    code().appendPlainText("f.update().allow_race_conditions().vectorize(r);");
    EXPECT_TRUE(comes_to("checking…"));
    ASSERT_TRUE(comes_to("result differs"));
    const std::string point = "f(2) is 1, but the algorithm gives 8";
    EXPECT_THAT(mark.toolTip().toStdString(), testing::HasSubstr(point));
    EXPECT_THAT(view<ProblemsView>(PaneKind::Problems).item(0)->text().toStdString(), testing::HasSubstr(point));

    code().appendPlainText("f.");
    EXPECT_TRUE(comes_to("not checked"));
}

} // namespace
} // namespace lw
