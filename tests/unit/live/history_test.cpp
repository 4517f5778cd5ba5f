#include "engine/live/history/history.h"
#include "engine/live/history/summary.h"
#include "engine/live/system/files.h"
#include "tests/unit/live/recorder.h"

#include <gmock/gmock.h>

#include <fstream>
#include <thread>

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class StoredHistory : public testing::Test {
protected:
    HistoryStore open(size_t capacity = 100, const std::string& document = "/somewhere/blur.cpp") const {
        return HistoryStore(document, scratch_.path("history"), capacity);
    }
    std::string stored_file(const std::string& name) const {
        return std::filesystem::directory_iterator(scratch_.path("history"))->path() / name;
    }
    static Version timed(std::string text, double ms, std::string size = "8 × 8") {
        return {.request = {.text = std::move(text)}, .conditions = {std::move(size)}, .run_ms = ms};
    }
    static std::vector<int> numbers_in(const HistoryStore& store) {
        std::vector<int> numbers;
        numbers.reserve(store.history().versions.size());
        for (const auto& version : store.history().versions) {
            numbers.push_back(version->number);
        }
        return numbers;
    }

    Scratch scratch_;
};

TEST_F(StoredHistory, SurvivesARestartToTheByte) {
    const Version version{.when = std::chrono::sys_seconds(std::chrono::seconds(1'700'000'000)),
                          .request = {.path = "größe.cpp",
                                      .text = "\xEF\xBB\xBF\t\"é\" \\\r\n",
                                      .bindings = {{"input", "a b.png"}},
                                      .target = "host-vulkan",
                                      .size = {SizeChoice::Kind::Given, {{-4, 11}, {0, 3}}},
                                      .generator = "blur",
                                      .files = {{"taps.h", "int taps;"}}},
                          .conditions = {"a", "b", "c", "d"},
                          .run_ms = 0.1234567890123,
                          .spread = 0.02};
    HistoryStore first = open();
    first.pin(first.record(version));

    const History history = open().history();
    ASSERT_EQ(history.baseline, 1);
    const Version& read = *history.find(1);
    const auto fields = [](const Version& v) {
        const Request& r = v.request;
        return std::tie(v.when, v.conditions, v.run_ms, v.spread, r.path, r.text, r.bindings, r.target, r.size,
                        r.generator, r.files);
    };
    EXPECT_TRUE(fields(read) == fields(version));
    EXPECT_THAT(numbers_in(open(100, "another")), ElementsAre());
}

TEST_F(StoredHistory, AVersionThatComesBackKeepsItsNumber) {
    HistoryStore store = open();
    EXPECT_EQ(store.record(timed("a", 3)), 1);
    EXPECT_EQ(store.record(timed("b", 2)), 2);
    EXPECT_EQ(store.record(timed("a", 1)), 1);
    EXPECT_EQ(open().history().find(1)->run_ms, 1);
    store.clear();
    EXPECT_EQ(open().record(timed("a", 1)), 3);
}

TEST_F(StoredHistory, TheBestIsFoundAmongLikeConditions) {
    HistoryStore store = open();
    store.record(timed("a", 3));
    store.record(timed("b", 2));
    store.record(timed("b", 0.5, "4 × 4"));
    const History& history = store.history();
    EXPECT_EQ(history.best({"8 × 8"})->number, 2);
    EXPECT_EQ(history.best({"1 × 1"}), nullptr);
    EXPECT_THAT(history.marks(0), ElementsAre());
    EXPECT_THAT(history.marks(1), ElementsAre());
    EXPECT_THAT(history.marks(2), ElementsAre("size"));
}

TEST_F(StoredHistory, MarksWhatARealMeasurementRanUnder) {
    Recorder recorder;
    HistoryStore store = open();
    Request request{.text = R"(Param<int> gain("gain", 2); Var x; Func f; f(x) = x * gain; f.realize({9});)",
                    .goal = Goal::RunOnce};
    const auto measure = [&] {
        recorder.submit(request);
        return store.record(*recorder.await<MeasuredResult>());
    };
    EXPECT_EQ(measure(), 1);
    request.bindings["gain"] = "2";
    EXPECT_EQ(measure(), 1);
    request.bindings["gain"] = "3";
    request.target = "host-no_asserts";
    EXPECT_EQ(measure(), 2);
    EXPECT_THAT(store.history().marks(1), ElementsAre("inputs", "target"));
    EXPECT_EQ(store.history().find(2)->conditions.inputs, "gain = 3");
}

TEST_F(StoredHistory, IsBoundedButKeepsThePinnedAndTheBest) {
    HistoryStore store = open(5);
    store.pin(store.record(timed("pinned", 9)));
    store.record(timed("best", 1));
    for (int edit = 3; edit <= 20; edit++) {
        store.record(timed(std::to_string(edit), 5));
    }
    EXPECT_THAT(numbers_in(open()), ElementsAre(1, 2, 18, 19, 20));
    for (int size = 21; size <= 40; size++) {
        store.record(timed("same", 5, std::to_string(size)));
    }
    EXPECT_THAT(numbers_in(open()), ElementsAre(1, 37, 38, 39, 40));
}

TEST_F(StoredHistory, TwoProgramsLoseNothingOfEachOthers) {
    const auto add_twenty = [&](char name) {
        HistoryStore store = open();
        for (int edit = 0; edit < 20; edit++) {
            store.record(timed(name + std::to_string(edit), 1));
        }
    };
    {
        const std::jthread other(add_twenty, 'a');
        add_twenty('b');
    }
    EXPECT_EQ(open().history().versions.size(), 40);
}

TEST_F(StoredHistory, DamageCostsOneVersionAndIsSetAside) {
    HistoryStore store = open();
    for (const char* text : {"a", "b", "c"}) {
        store.pin(store.record(timed(text, 1)));
    }
    std::ofstream(stored_file("v1.json")) << R"({"format": 1, "when": "yesterday"})";
    std::ofstream(stored_file("v3.json")) << R"({"format": 1, "wh)";
    std::ofstream(stored_file("index.json")) << "";
    HistoryStore again = open();
    EXPECT_THAT(numbers_in(again), ElementsAre(2));
    EXPECT_EQ(again.history().baseline, 0);
    EXPECT_THAT(again.history().notice, HasSubstr("set aside"));
    EXPECT_EQ(read_file(stored_file("v3.json.damaged")), R"({"format": 1, "wh)");
    EXPECT_EQ(again.record(timed("d", 1)), 4);
    EXPECT_EQ(open().history().notice, "");
}

TEST_F(StoredHistory, TheFilesOfALaterReleaseAreLeftAlone) {
    open().record(timed("a", 1));
    std::ofstream(stored_file("index.json")) << R"({"format": 2})";
    HistoryStore store = open();
    store.record(timed("b", 1));
    store.clear();
    EXPECT_THAT(store.history().notice, HasSubstr("later release"));
    EXPECT_EQ(read_file(stored_file("index.json")), R"({"format": 2})");
    EXPECT_THAT(read_file(stored_file("v1.json")), HasSubstr(R"("text": "a")"));
}

TEST_F(StoredHistory, GoesOnInMemoryIfTheDiskRefuses) {
    scratch_.write("history", "a file, where a folder should be");
    HistoryStore store = open();
    store.record(timed("a", 1));
    store.record(timed("b", 1));
    EXPECT_THAT(numbers_in(store), ElementsAre(1, 2));
    EXPECT_THAT(store.history().notice, HasSubstr("Not a directory"));
}

TEST_F(StoredHistory, ComesAlongToANewName) {
    HistoryStore untitled("untitled", "");
    untitled.record(timed("a", 2));
    untitled.pin(untitled.record(timed("b", 1)));
    HistoryStore saved = open();
    saved.record(timed("earlier", 3));
    saved.adopt(untitled.history());
    EXPECT_THAT(numbers_in(open()), ElementsAre(1, 2, 3));
    EXPECT_EQ(open().history().baseline, 3);
}

TEST(EditSummary, GivesTheCallsThatDiffer) {
    const auto summary = [](const char* before, const char* after) {
        return summarise_edit({.text = before}, {.text = after});
    };
    EXPECT_EQ(summary("f.split(r.x, a, b, 512).parallel(y);", "f.split(r.x, a, b, 256).parallel(y);"),
              "+ split(r.x, a, b, 256)");
    EXPECT_EQ(summary("f.unroll(x).parallel(y);", "  f.unroll(x);"), "- parallel(y)");
    EXPECT_EQ(summary("", "// Tiles.\nVar xi;\nf.split(x, x, xi, 4);"), "+ f.split(x, x, xi, 4)");
    EXPECT_EQ(summary("f.compute_root();", "g.compute_root();"), "+ g.compute_root()");
    EXPECT_EQ(summary("f.compute_root();", "// f.compute_root();"), "- f.compute_root()");
    EXPECT_EQ(summary("f\n  .unroll(x);", "f\n  .unroll(x)\n  .parallel(y);"), "+ parallel(y)");
    EXPECT_EQ(summary("float a = 0.5f;", "float a = 0.25f;"), "+ float a = 0.25f");
    EXPECT_EQ(summary("int a;", "\tint a;\n\n"), "only spacing or order");
    EXPECT_EQ(summary("int a;\n", "int a;\r\n"), "");
    EXPECT_EQ(summarise_edit({.files = {{"a.h", "int n = 1;"}}}, {.files = {{"a.h", "int n = 2;"}}}), "+ int n = 2");
}

} // namespace
} // namespace lw
