#include "engine/analysis/pictures/timeline.h"
#include "engine/runtime/recorder.h"
#include "tests/unit/pictures/pictured.h"

#include <set>

namespace lw {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsSupersetOf;

class RecordedRun : public Pictured {
protected:
    void record(const std::string& schedule, const std::string& target = "host -num-cores=3",
                const Shape& size = {{0, 64}, {0, 64}}) {
        const std::string algorithm =
            R"(Func f("f"), g("g"); f(x, y) = in(x, y) * 3; g(x, y) = f(x, y) + f(x, y + 1);)";
        submit(algorithm + schedule, Goal::RunOnce, size, target);
        recorder_.session().request_probe({Probe::Kind::Timeline});
        const auto result = recorder_.await<TimelineResult>();
        ASSERT_TRUE(result->timeline) << result->problem;
        timeline_ = *result->timeline;
        expect_bars_in_order();
    }

    void expect_bars_in_order() const {
        for (const Timeline::Lane& lane : timeline_.lanes) {
            double done_ms = 0;
            for (const Timeline::Bar& bar : lane.bars) {
                ASSERT_LE(done_ms, bar.begin_ms);
                ASSERT_LE(bar.begin_ms, bar.end_ms);
                done_ms = bar.end_ms;
            }
            EXPECT_LE(done_ms, timeline_.recorded_ms);
        }
    }

    std::vector<std::string> lane_names() const {
        std::vector<std::string> names;
        std::ranges::transform(timeline_.lanes, std::back_inserter(names), &Timeline::Lane::name);
        return names;
    }

    /// In one lane, or with no name, in all.
    std::vector<std::string> titles(const std::string& lane_name = "") const {
        std::vector<std::string> found;
        for (const Timeline::Lane& lane : timeline_.lanes) {
            for (const Timeline::Bar& bar : lane_name.empty() || lane.name == lane_name
                                                ? std::span(lane.bars)
                                                : std::span<const Timeline::Bar>()) {
                found.push_back(title_of(timeline_, bar));
            }
        }
        return found;
    }

    Timeline timeline_;
};

TEST_F(RecordedRun, HasEachTaskOnceAndALaneForEachThread) {
    record("g.split(y, yo, yi, 16).parallel(yo); f.compute_at(g, yo);");
    EXPECT_THAT(lane_names(), ElementsAre("main", "2", "3"));
    for (int turn = 0; turn < 4; turn++) {
        EXPECT_EQ(std::ranges::count(titles(), fmt::format("parallel yo of g, turn {}", turn)), 1);
    }
    EXPECT_EQ(summary_of(timeline_), "4 tasks on 3 threads");
}

TEST_F(RecordedRun, LeavesTheOtherThreadsIdleUnderASerialSchedule) {
    record("f.compute_root();");
    EXPECT_THAT(titles("main"), IsSupersetOf({"f, on one thread", "g, on one thread"}));
    EXPECT_THAT(titles("2"), ElementsAre());
    EXPECT_GE(timeline_.idle_share, 2.0 / 3);
    EXPECT_EQ(summary_of(timeline_), "no parallel loop");
}

TEST_F(RecordedRun, CountsATaskOnceThoughANestedLoopBreaksItOff) {
    record("g.split(y, yo, yi, 16).parallel(yo); f.compute_at(g, yo).parallel(y);");
    EXPECT_EQ(timeline_.tasks, 4 + 4 * 17);
}

TEST_F(RecordedRun, GivesAnAsyncProducerALaneOfItsOwn) {
    record("f.store_root().compute_at(g, y).async();");
    EXPECT_THAT(titles("async"), Contains("async producer of f"));
    EXPECT_THAT(titles("main"), Contains("g, beside an async producer"));
}

TEST_F(RecordedRun, NamesTheSideThatConsumesAfterWhatReadsTheProducer) {
    record(R"(Func h("h"); h(x, y) = g(x, y) + 1; g.compute_root(); f.store_root().compute_at(g, y).async();)");
    EXPECT_THAT(titles("main"), Contains("g, beside an async producer"));
}

TEST_F(RecordedRun, ShowsWhatTheDeviceDoes) {
    record("f.compute_root().gpu_tile(x, y, xi, yi, 8, 8);", "host-vulkan -device=lavapipe");
    EXPECT_THAT(titles("device"), Contains("kernel of f"));
    EXPECT_THAT(titles("main"), IsSupersetOf({"waits for the device, or hands work to it", "g, on one thread"}));
}

TEST_F(RecordedRun, EndsWhereItRunsOutOfRoom) {
    record("g.split(x, xo, xi, 1).parallel(xi).split(y, yo, yi, 1); f.compute_at(g, xo).parallel(y);",
           "host -num-cores=1", {{0, 512}, {0, 256}});
    EXPECT_LT(timeline_.recorded_ms, timeline_.total_ms);
    EXPECT_LE(timeline_.lanes.front().bars.size(), most_stretches);
}

TEST_F(RecordedRun, SharesATaskAmongItsStagesAsTheSamplesFell) {
    record("g.split(y, yo, yi, 16).parallel(yo); f.compute_at(g, yo);");
    const Timeline::Work& task = *std::ranges::find(timeline_.works, "parallel yo of g", &Timeline::Work::title);
    Profile profile = measured_->profile;
    std::set<FuncId> timed;
    for (const Timeline::Work::Statement& statement : task.statements) {
        profile.statements[statement.stmt] = !timed.insert(statement.func).second ? 0
                                             : statement.func == func_named("f")  ? 1
                                                                                  : 3;
    }
    const std::vector<StageShare> shares = shares_of(task, profile);
    ASSERT_EQ(shares.size(), 2U);
    EXPECT_EQ(shares[0].func, func_named("f"));
    EXPECT_DOUBLE_EQ(shares[0].share, 0.25);
    EXPECT_DOUBLE_EQ(shares[1].share, 0.75);
}

TEST(TrackRecorder, NotesNothingOutsideARecordedRun) {
    const RecordingStart start;
    TrackRecorder recorder(start);
    {
        const TrackRecorder::Scope scope(recorder, Recording::Activity::Task, {});
    }
    EXPECT_TRUE(recorder.take().empty());
}

} // namespace
} // namespace lw
