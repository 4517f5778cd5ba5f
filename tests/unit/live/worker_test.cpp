#include "engine/live/system/files.h"
#include "engine/live/worker/measure.h"
#include "engine/live/worker/object_cache.h"
#include "tests/support/scratch.h"

#include <gtest/gtest.h>

#include <thread>

namespace lw {
namespace {

TEST(Timing, IsTheMedianWithHalfTheRangeOfTheMiddleHalf) {
    const Timing timing = summarise_times({11, 1000, 9, 10, 8});
    EXPECT_EQ(timing.median_ms, 10);
    EXPECT_EQ(timing.best_ms, 8);
    EXPECT_DOUBLE_EQ(timing.spread, 0.1);
    EXPECT_EQ(summarise_times({1, 3}).median_ms, 2);
}

/// Claims that each run takes `run_ms`.
struct FakeSubject : Subject {
    explicit FakeSubject(double ms) : run_ms(ms) {}

    double timed_run() override { return run_ms; }
    Samples sampled_runs(double ms) override {
        std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(ms));
        return {.unattributed = 1, .total = 1};
    }
    void report(const MeasuredReply& figures) override { reports.push_back(figures); }

    double run_ms;
    std::vector<MeasuredReply> reports;
};

TEST(Measuring, ReportsEarlyAndRefines) {
    FakeSubject subject(10);
    measure(subject, 0);
    EXPECT_LE(subject.reports.front().timing.runs, 2);
    EXPECT_FALSE(subject.reports.front().settled);
    EXPECT_EQ(subject.reports.back().timing.runs, 50);
    EXPECT_EQ(subject.reports.back().timing.median_ms, 10);
    EXPECT_TRUE(subject.reports.back().settled);
}

TEST(Measuring, TakesADisturbedFigureAgain) {
    class Disturbed : public FakeSubject {
    public:
        using FakeSubject::FakeSubject;
        double timed_run() override { return FakeSubject::timed_run() * (count_++ < 30 ? 1 + count_ % 3 : 1); }

    private:
        int count_ = 0;
    };
    Disturbed subject(10);
    measure(subject, 0);
    ASSERT_EQ(subject.reports.size(), 4);
    EXPECT_EQ(subject.reports[2].timing.median_ms, 20);
    EXPECT_FALSE(subject.reports[2].settled);
    EXPECT_EQ(subject.reports[3].timing.median_ms, 10);
    EXPECT_TRUE(subject.reports[3].settled);
}

TEST(Measuring, TimesASlowPipelineOnce) {
    FakeSubject subject(5000);
    measure(subject, 0);
    EXPECT_EQ(subject.reports.back().timing.runs, 1);
}

TEST(Measuring, TimesExactlyTheRunsThatAreAskedFor) {
    for (const int runs : {1, 30'000}) {
        FakeSubject subject(1);
        measure(subject, runs);
        EXPECT_EQ(subject.reports.back().timing.runs, runs);
        EXPECT_GT(subject.reports.back().samples.total, 0);
    }
}

TEST(DiskCache, KeepsBytesForOtherProcesses) {
    const Scratch scratch;
    const std::string object("\n\0code", 6);
    ObjectCache writer(ObjectCache::default_folder());
    writer.keep("key", object);
    writer.flush();
    ObjectCache reader(scratch.path("cache/loopwright/objects"));
    EXPECT_EQ(reader.find("key"), object);
    EXPECT_EQ(reader.find("other"), std::nullopt);
}

TEST(DiskCache, TakesADamagedOrForeignFileAsMissing) {
    const Scratch scratch;
    ObjectCache cache(scratch.path());
    cache.keep("key", "code");
    cache.flush();
    const std::string file = read_file(scratch.path("key"));
    scratch.write("other", file);
    EXPECT_EQ(cache.find("other"), std::nullopt);
    for (const std::string& bytes :
         {replaced(file, "code", "cods"), replaced(file, "object 1", "object 2"), std::string()}) {
        scratch.write("key", bytes);
        EXPECT_EQ(cache.find("key"), std::nullopt) << bytes;
    }
}

TEST(DiskCache, PastItsCapacityDropsWhatWasUsedLongestAgo) {
    const Scratch scratch;
    ObjectCache cache(scratch.path(), 4000);
    const auto add = [&](const std::string& key, int hours_ago) {
        cache.keep(key, std::string(1000, 'x'));
        cache.flush();
        const auto then = std::filesystem::file_time_type::clock::now() - std::chrono::hours(hours_ago);
        std::filesystem::last_write_time(scratch.path(key), then);
    };
    add("first", 3);
    add("second", 2);
    add("third", 1);
    EXPECT_TRUE(cache.find("first"));
    add("fourth", 0);
    EXPECT_FALSE(cache.find("second"));
    EXPECT_TRUE(cache.find("first") && cache.find("third") && cache.find("fourth"));
}

TEST(DiskCache, DoesWithoutAFolderThatItCannotMake) {
    const Scratch scratch;
    ObjectCache cache(scratch.write("file", "") + "/objects");
    cache.keep("key", "code");
    cache.flush();
    EXPECT_EQ(cache.find("key"), std::nullopt);
}

} // namespace
} // namespace lw
