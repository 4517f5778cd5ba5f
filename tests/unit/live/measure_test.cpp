#include "engine/live/worker/measure.h"
#include "tests/support/scratch.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace lw {
namespace {

TEST(Timing, IsTheMedianWithHalfTheRangeOfTheMiddleHalf) {
    const Timing timing = summarise_times({11, 1000, 9, 10, 8});
    EXPECT_EQ(timing.median_ms, 10);
    EXPECT_EQ(timing.best_ms, 8);
    EXPECT_DOUBLE_EQ(timing.spread, 0.1);
    EXPECT_EQ(summarise_times({1, 3}).median_ms, 2);
}

/// A pipeline on two cores, with a clock of its own. While the window works, a run takes twice as long and its
/// samples are idle.
struct FakeMachine : Subject, Surroundings {
    explicit FakeMachine(double ms) : run_ms(ms) {}

    const MeasuredReply& measured(int runs = 0) {
        measure(*this, *this, runs);
        return reports.back();
    }

    /// Gives whether the window worked at any time in it.
    bool pass(double ms, bool is_running) {
        const double before = totals.parent_ms;
        for (const double end = totals.wall_ms + ms; totals.wall_ms < end;) {
            const double step = std::min(end - totals.wall_ms, 1.0);
            totals.parent_ms += window_works(totals.wall_ms) ? step : 0;
            totals.wall_ms += step;
        }
        totals.ran_ms += is_running ? ms * (2 - other_load) : 0;
        totals.waited_ms += is_running ? ms * other_load : 0;
        totals.busy_ms = totals.ran_ms + totals.parent_ms + other_load * totals.wall_ms;
        return totals.parent_ms > before;
    }

    double timed_run() override {
        if (!pass(run_ms, true)) {
            return run_ms;
        }
        overlapped_runs++;
        pass(run_ms, true);
        return 2 * run_ms;
    }
    Samples sampled_runs(double ms) override {
        return pass(std::max(ms, run_ms), true) ? Samples{.idle = 1, .total = 1}
                                                : Samples{.unattributed = 1, .total = 1};
    }
    void report(const MeasuredReply& figures) override {
        reports.push_back(figures);
        reported_at.push_back(totals.wall_ms);
    }

    double now_ms() override { return totals.wall_ms; }
    double session_ms() override { return totals.parent_ms; }
    Usage usage() override { return totals; }
    void pause(double ms) override { pass(ms, false); }

    double run_ms;
    std::function<bool(double ms)> window_works = [](double) { return false; };
    /// In cores.
    double other_load = 0;
    Usage totals{.cores = 2};
    int overlapped_runs = 0;
    std::vector<MeasuredReply> reports;
    std::vector<double> reported_at;
};

TEST(Measuring, ReportsEarlyAndRefines) {
    FakeMachine machine(10);
    const MeasuredReply last = machine.measured();
    EXPECT_LE(machine.reports.front().timing.runs, 2);
    EXPECT_FALSE(machine.reports.front().settled);
    EXPECT_EQ(last.timing.runs, 50);
    EXPECT_EQ(last.timing.median_ms, 10);
    EXPECT_TRUE(last.settled);
    for (const MeasuredReply& report : machine.reports) {
        EXPECT_EQ(report.disturbance, Disturbance::None);
    }
}

TEST(Measuring, TakesADisturbedFigureAgain) {
    class Disturbed : public FakeMachine {
    public:
        using FakeMachine::FakeMachine;
        double timed_run() override { return FakeMachine::timed_run() * (count_++ < 30 ? 1 + count_ % 3 : 1); }

    private:
        int count_ = 0;
    };
    Disturbed machine(10);
    machine.measured();
    ASSERT_EQ(machine.reports.size(), 4);
    EXPECT_EQ(machine.reports[2].timing.median_ms, 20);
    EXPECT_FALSE(machine.reports[2].settled);
    EXPECT_EQ(machine.reports[3].timing.median_ms, 10);
    EXPECT_TRUE(machine.reports[3].settled);
}

TEST(Measuring, TimesASlowPipelineOnce) {
    FakeMachine machine(5000);
    EXPECT_EQ(machine.measured().timing.runs, 1);
}

TEST(Measuring, TimesExactlyTheRunsThatAreAskedFor) {
    for (const double window_works_until : {0.0, 400.0, 1e9}) {
        for (const int runs : {1, 40, 30'000}) {
            FakeMachine machine(1);
            machine.window_works = [&](double ms) { return ms < window_works_until; };
            const MeasuredReply last = machine.measured(runs);
            EXPECT_EQ(last.timing.runs, runs) << window_works_until;
            EXPECT_GT(last.samples.total, 0);
        }
    }
}

TEST(Measuring, GivesARoughFigureAtOnceAndThenWaitsForTheWindow) {
    FakeMachine machine(5);
    machine.window_works = [](double ms) { return ms < 1500; };
    const MeasuredReply last = machine.measured();
    EXPECT_LT(machine.reported_at.front(), 50);
    EXPECT_EQ(machine.reports.front().timing.median_ms, 10);
    EXPECT_EQ(machine.reports.front().disturbance, Disturbance::OwnWork);
    EXPECT_EQ(machine.overlapped_runs, machine.reports.front().timing.runs);
    EXPECT_EQ(last.timing.median_ms, 5);
    EXPECT_EQ(last.samples.idle, 0);
    EXPECT_EQ(last.disturbance, Disturbance::None);
}

TEST(Measuring, SetsAsideWhatTheWindowBreaksInto) {
    // Each of these runs that the window breaks into would show in the spread.
    FakeMachine machine(120);
    machine.window_works = [](double ms) { return std::fmod(ms, 700) > 650; };
    const MeasuredReply last = machine.measured();
    EXPECT_GT(machine.overlapped_runs, 1);
    EXPECT_EQ(machine.reports.size(), 3);
    EXPECT_EQ(last.timing.runs, 7);
    EXPECT_EQ(last.timing.spread, 0);
    EXPECT_EQ(last.samples.idle, 0);
    EXPECT_EQ(last.disturbance, Disturbance::None);
}

TEST(Measuring, SettlesForARoughFigureIfTheWindowNeverRests) {
    FakeMachine machine(5);
    machine.window_works = [](double) { return true; };
    const MeasuredReply last = machine.measured();
    EXPECT_TRUE(last.settled);
    EXPECT_EQ(last.timing.median_ms, 10);
    EXPECT_GT(last.samples.total, 0);
    EXPECT_EQ(last.disturbance, Disturbance::OwnWork);
    EXPECT_LT(machine.reported_at.back(), 5000);
}

TEST(Measuring, WarnsOfOtherPrograms) {
    FakeMachine machine(5);
    machine.other_load = 0.6;
    EXPECT_EQ(machine.measured().disturbance, Disturbance::OtherPrograms);
}

TEST(Turns, AreTakenAgainIfTheWindowBreaksIn) {
    FakeMachine machine(50);
    TurnLookout lookout(machine);
    double ms = 0;
    const auto turn = [&] { ms = machine.timed_run(); };
    machine.window_works = [](double at) { return at < 300; };
    EXPECT_EQ(lookout.take(turn), Disturbance::None);
    EXPECT_EQ(ms, 50);

    machine.window_works = [](double) { return true; };
    EXPECT_EQ(lookout.take(turn), Disturbance::OwnWork);
    const double given_up_at = machine.now_ms();
    lookout.take(turn);
    EXPECT_EQ(machine.now_ms(), given_up_at + 100);
    machine.window_works = [](double) { return false; };
    EXPECT_EQ(lookout.take(turn), Disturbance::OwnWork);
}

TEST(Contention, IsBlamedOnWhatCausedIt) {
    using enum Disturbance;
    struct Row {
        const char* name;
        Usage second;
        Disturbance blamed;
    };
    const std::vector<Row> rows{
        {"idle", {.cores = 2, .busy_ms = 1990, .stolen_ms = 30, .ran_ms = 1950, .waited_ms = 40}, None},
        {"more threads than cores", {.cores = 2, .busy_ms = 2000, .ran_ms = 1980, .waited_ms = 6000}, None},
        {"the window", {.cores = 2, .busy_ms = 2000, .ran_ms = 1100, .waited_ms = 900, .parent_ms = 900}, None},
        {"one of many cores", {.cores = 16, .busy_ms = 2000, .ran_ms = 1000}, None},
        {"a kernel that tells nothing", {.ran_ms = 2000}, None},
        {"a rival", {.cores = 2, .busy_ms = 2000, .ran_ms = 1400, .waited_ms = 600}, OtherPrograms},
        {"most other cores", {.cores = 16, .busy_ms = 12'000, .ran_ms = 1000}, OtherPrograms},
        {"other guests", {.cores = 2, .busy_ms = 1400, .stolen_ms = 600, .ran_ms = 1400}, OtherPrograms},
        {"a quota", {.cores = 16, .busy_ms = 5000, .ran_ms = 2000, .waited_ms = 9000, .throttled_ms = 9100}, CpuLimit},
    };
    for (Row row : rows) {
        row.second.wall_ms = 1000;
        EXPECT_EQ(contention_between({}, row.second), row.blamed) << row.name;
    }
    EXPECT_EQ(contention_between({}, {.wall_ms = 12, .cores = 2, .busy_ms = 40, .ran_ms = 12}), None);
}

TEST(Usage, CountsOnlyOurCoresThreadsAndGroups) {
    const Scratch root;
    const auto write = [&](const std::string& name, const std::string& text) {
        std::filesystem::create_directories(std::filesystem::path(root.path(name)).parent_path());
        std::ofstream(root.path(name)) << text;
    };
    EXPECT_EQ(read_usage(root.path(), {0}).cores, 0);
    write("proc/stat", "cpu  1 900 900 900 900 900 900 900\ncpu0 500 0 0 0 0 0 0 500\ncpu1 1 2 3 400 500 6 7 8 0 0\n"
                       "cpu12 10 0 0 0 0 0 0 1 0 0\nintr 1 2\n");
    write("proc/self/task/7/schedstat", "9000000 2000000 5\n");
    write("proc/self/task/8/schedstat", "9000000 3000000 5\n");
    write("proc/self/cgroup", "3:cpuset:/other\n2:cpu,cpuacct:/unseen\n0::/outer/inner\n");
    write("sys/fs/cgroup/cpu,cpuacct/cpu.stat", "nr_throttled 3\nthrottled_time 4000000\n");
    write("sys/fs/cgroup/outer/cpu.stat", "usage_usec 70\nthrottled_usec 30000\n");
    write("sys/fs/cgroup/other/cpu.stat", "throttled_usec 500000\n");
    const Usage usage = read_usage(root.path(), {1, 12});
    const double tick_ms = 1000.0 / static_cast<double>(sysconf(_SC_CLK_TCK));
    EXPECT_EQ(usage.cores, 2);
    EXPECT_DOUBLE_EQ(usage.busy_ms, 29 * tick_ms);
    EXPECT_DOUBLE_EQ(usage.stolen_ms, 9 * tick_ms);
    EXPECT_DOUBLE_EQ(usage.waited_ms, 5);
    EXPECT_DOUBLE_EQ(usage.throttled_ms, 34);
}

} // namespace
} // namespace lw
