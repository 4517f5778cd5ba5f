#include "tests/gui/gui_test.h"

#include "app/window/bars/top_bar.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using TotalTimeTest = GuiTest;

TEST_F(TotalTimeTest, SaysWhyATimeIsRough) {
    LiveLink link({});
    TotalTime total(link);
    const auto shown = [&](Disturbance disturbance, bool settled) {
        emit link.measured(std::make_shared<const MeasuredResult>(
            MeasuredResult{.run_ms = 2.5, .spread = 0.2, .runs = 9, .settled = settled, .disturbance = disturbance}));
        return total.accessibleDescription();
    };
    total.set_brief(true);
    EXPECT_EQ(shown(Disturbance::OwnWork, false), "2.50 ms rough");
    const int usual_width = total.sizeHint().width();
    EXPECT_EQ(shown(Disturbance::OwnWork, true), "2.50 ms ±20%, rough");
    EXPECT_EQ(shown(Disturbance::OtherPrograms, true), "2.50 ms ±20%, machine busy");
    EXPECT_THAT(total.toolTip().toStdString(), testing::HasSubstr("busy with other programs"));
    EXPECT_GT(total.sizeHint().width(), usual_width);

    EXPECT_EQ(shown(Disturbance::None, true), "2.50 ms ±20%");
    EXPECT_THAT(total.toolTip().toStdString(), testing::Not(testing::HasSubstr("rough")));
    EXPECT_EQ(total.sizeHint().width(), usual_width);
}

} // namespace
} // namespace lw
