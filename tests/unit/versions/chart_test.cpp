#include "views/history/chart_layout.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace lw {
namespace {

using testing::ElementsAre;

constexpr QSizeF chart_size(330, 140);

void add_version(History& history, double ms, const std::string& size = "64 × 64", const std::string& text = {}) {
    history.versions.push_back(
        std::make_shared<Version>(Version{.number = static_cast<int>(history.versions.size()) + 1,
                                          .request = {.text = text},
                                          .conditions = {.size = size},
                                          .run_ms = ms}));
}

History history_of(const std::vector<double>& times) {
    History history;
    for (const double ms : times) {
        add_version(history, ms);
    }
    return history;
}

std::vector<int> records_of(const VersionChart& chart) {
    std::vector<int> records;
    for (const VersionChart::Point& point : chart.points) {
        if (point.is_record) {
            records.push_back(point.index);
        }
    }
    return records;
}

TEST(TimeAxis, GivesEqualFactorsEqualSteps) {
    const TimeAxis axis = fit_time_axis(std::vector{2.0, 4.0, 8.0}, {50, 10, 200, 120});
    EXPECT_NEAR(axis.y(2) - axis.y(4), axis.y(4) - axis.y(8), 1e-9);
    EXPECT_GT(axis.y(8), axis.plot.top());
    EXPECT_LT(axis.y(2), axis.plot.bottom());
}

TEST(TimeAxis, HasTicksWithinItForAnySpanAndHeight) {
    for (const double span : {1.0, 1.01, 1.5, 3.0, 7.0, 40.0, 1e5}) {
        for (const double height : {66.0, 120.0, 700.0}) {
            const TimeAxis axis = fit_time_axis(std::vector{0.037, 0.037 * span, 0.0}, {50, 10, 200, height});
            ASSERT_FALSE(axis.ticks.empty()) << span << ' ' << height;
            EXPECT_GE(axis.ticks.front(), axis.least_ms);
            EXPECT_LE(axis.ticks.back(), axis.greatest_ms);
        }
    }
    EXPECT_EQ(tick_label(0.0025).toStdString(), "2.5 µs");
}

TEST(TimeAxis, DoesNotMagnifyNoise) {
    const TimeAxis axis = fit_time_axis(std::vector{1.0, 1.01}, {50, 10, 200, 120});
    EXPECT_LT(axis.y(1) - axis.y(1.01), 6);
}

TEST(VersionChart, JoinsTheVersionsThatBeatAllBeforeThem) {
    const VersionChart chart = lay_out_chart(list_versions(history_of({8, 5, 6, 3, 4})), chart_size);
    EXPECT_THAT(records_of(chart), ElementsAre(0, 1, 3));
    ASSERT_EQ(chart.lines.size(), 1);
    EXPECT_EQ(chart.lines[0].back(), chart.points[3].at);
    EXPECT_EQ(chart.index_at(chart.points[2].at + QPointF(5, 30)), 2);
    EXPECT_EQ(chart.index_at({4, 40}), -1);
}

TEST(VersionChart, StartsAfreshWhereTheConditionsChange) {
    History history = history_of({2, 1});
    add_version(history, 9, "640 × 480");
    add_version(history, 7, "640 × 480");
    VersionList list = list_versions(history);
    const VersionChart chart = lay_out_chart(list, chart_size);
    EXPECT_EQ(chart.lines.size(), 2);
    ASSERT_EQ(chart.dividers.size(), 1);
    EXPECT_EQ(chart.dividers[0].label.toStdString(), "size");
    EXPECT_GT(chart.dividers[0].x, chart.points[1].at.x());
    EXPECT_LT(chart.dividers[0].x, chart.points[2].at.x());

    list.baseline = 2;
    const std::optional<QLineF> level = lay_out_chart(list, chart_size).baseline;
    ASSERT_TRUE(level);
    EXPECT_NEAR(level->x2(), chart.dividers[0].x, 1);

    EXPECT_EQ(list.best()->version->number, 4);
    list.recent = 1;
    EXPECT_EQ(list.best()->version->number, 2);
}

TEST(VersionChart, ShowsTheLatestOfALongHistoryAndRemembersTheRecord) {
    std::vector<double> times(500, 5);
    times[3] = 1;
    const VersionList list = list_versions(history_of(times));
    const VersionChart chart = lay_out_chart(list, chart_size);
    EXPECT_EQ(std::ssize(chart.points), chart_capacity(chart_size.width()));
    EXPECT_EQ(chart.points.back().index, 499);
    EXPECT_TRUE(chart.points.back().is_named);
    EXPECT_LT(std::ranges::count(chart.points, true, &VersionChart::Point::is_named), 10);
    EXPECT_THAT(records_of(chart), ElementsAre());
    EXPECT_EQ(lay_out_chart(list, chart_size, 100).points.back().index, 399);
}

TEST(VersionList, KeepsTheChangedLinesOfEachVersion) {
    History history;
    add_version(history, 2, "8", "a;\n    f.split(x, 4);\nb;\n");
    add_version(history, 1, "8", "a;\n\n    f.split(x, 8);\nb;\n");
    const VersionList list = list_versions(history);
    EXPECT_THAT(list.entries[0].changes, ElementsAre());
    EXPECT_THAT(list.entries[1].changes, ElementsAre(DiffLine{DiffLine::Kind::Removed, 1, -1, "f.split(x, 4);"},
                                                     DiffLine{DiffLine::Kind::Added, -1, 2, "f.split(x, 8);"}));
}

} // namespace
} // namespace lw
