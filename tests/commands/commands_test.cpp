#include "app/files/data_files.h"
#include "engine/live/bindings/numbers.h"
#include "engine/live/system/files.h"
#include "tests/support/process.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <csignal>
#include <fmt/core.h>
#include <fstream>

namespace lw {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr std::string_view pair_sums = R"(ImageParam input(UInt(8), 2, "input");
Param<int> gain("gain", 1, 0, 10);
Var x("x"), y("y");
Func wide("wide"), sums("sums");
wide(x, y) = cast<int>(input(x, y)) * gain;
sums(x, y) = wide(x, y) + wide(x + 1, y);
wide.compute_root();
)";

class Commands : public testing::Test {
protected:
    Commands() { scratch_.write("sums.cpp", pair_sums); }

    Outcome run(std::vector<std::string> words) { return run_loopwright(scratch_, std::move(words)); }
    std::vector<double> values_in(const std::string& name) {
        return values_of(*read_data_file(scratch_.path(name)).array);
    }
    void expect_refusal(int status, std::vector<std::string> words, const std::string& cause) {
        SCOPED_TRACE(testing::PrintToString(words));
        const Outcome outcome = run(std::move(words));
        EXPECT_EQ(outcome.status, status);
        EXPECT_THAT(outcome.err, HasSubstr(cause));
        EXPECT_EQ(outcome.out, "");
    }

    Scratch scratch_;
};

TEST_F(Commands, RunBindsValuesAndScalarsAndWritesTheOutput) {
    const Outcome outcome =
        run({"run", "sums.cpp", "input=values:1,2,3/10,20,30", "gain=2", "--extents", "2,2", "sums=out.npy"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out + outcome.err, "");
    EXPECT_THAT(values_in("out.npy"), ElementsAre(6, 10, 60, 100));
}

TEST_F(Commands, AnOutputIsAlsoBoundByTheFuncThatItWasGiven) {
    scratch_.write("ramp.cpp", R"(struct G : Generator<G> {
        Output<Buffer<int, 1>> output{"output"};
        void generate() { Var x; Func ramp("ramp"); ramp(x) = 2 * x; output = ramp; }
    };
    HALIDE_REGISTER_GENERATOR(G, g))");
    for (const std::string name : {"output", "ramp", "ramp$1"}) {
        EXPECT_EQ(run({"run", "ramp.cpp", "--extents", "3", fmt::format("{0}={0}.npy", name)}).status, 0);
        EXPECT_THAT(values_in(name + ".npy"), ElementsAre(0, 2, 4));
    }
    expect_refusal(1, {"run", "ramp.cpp", "--extents", "3", "output=a.npy", "ramp=b.npy"}, "'ramp' is not");
}

TEST_F(Commands, RunStatesHowItConvertsPictures) {
    write_data_file(scratch_.path("red.png"),
                    *array_of(Type::unsigned_int(8), {{0, 2}, {0, 1}, {0, 3}}, {255, 255, 0, 0, 0, 0}));
    const Outcome outcome = run({"run", "sums.cpp", "input=red.png", "sums=out.png"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("'red.png' is converted to grey"));
    EXPECT_THAT(outcome.err, HasSubstr("'sums' is converted from int32"));
    EXPECT_THAT(values_in("out.png"), ElementsAre(2 * 76));
}

TEST_F(Commands, NoiseIsTheSameInEveryRun) {
    ASSERT_EQ(run({"run", "sums.cpp", "--extents", "8,8", "sums=a.npy"}).status, 0);
    ASSERT_EQ(run({"run", "sums.cpp", "--extents", "8,8", "sums=b.npy"}).status, 0);
    EXPECT_EQ(values_in("a.npy"), values_in("b.npy"));
    EXPECT_NE(values_in("a.npy").front(), values_in("a.npy").back());
}

TEST_F(Commands, SourceAsWindowsSavesItGivesTheSameResult) {
    std::string text = "\xEF\xBB\xBF";
    for (const std::string_view line : split_at(pair_sums, "\n")) {
        text.append(line).append("\r\n");
    }
    scratch_.write("with space é.cpp", text);
    ASSERT_EQ(run({"run", "with space é.cpp", "input=values:1,2", "--extents=1,1", "sums=out.npy"}).status, 0);
    EXPECT_THAT(values_in("out.npy"), ElementsAre(3));
}

TEST_F(Commands, ShowPrintsEachView) {
    const std::vector<std::pair<std::string, std::string>> marks{
        {"loops", "for y"},  {"stmt", "allocate"},          {"llvm", "define"},      {"asm", "ret"},
        {"passes", "total"}, {"cost", "Peaks measured on"}, {"c", "for (int y = 0;"}};
    for (const auto& [view, mark] : marks) {
        const Outcome outcome = run({"show", "sums.cpp", "--view", view});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_THAT(outcome.out, HasSubstr(mark)) << view;
    }
}

TEST_F(Commands, ShowPrintsTheCodeAfterAPassOrWhatItChanged) {
    const Outcome code = run({"show", "sums.cpp", "--view", "stmt", "--pass", "bounds"});
    EXPECT_THAT(code.out, HasSubstr("not sized yet"));
    const Outcome diff = run({"show", "sums.cpp", "--view", "stmt", "--pass", "checks", "--diff"});
    EXPECT_THAT(diff.out, testing::ContainsRegex("\n\\+ +check "));
    expect_refusal(2, {"show", "sums.cpp", "--view", "stmt", "--pass", "kernels"}, "those that do are constraints, ");
    expect_refusal(2, {"show", "sums.cpp", "--view", "asm", "--pass", "bounds"}, "only with --view stmt");
}

TEST_F(Commands, TheTargetComesFromTheFlagThenTheEnvironment) {
    scratch_.write("target.cpp", workload_text("box_blur"));
    setenv("HL_TARGET", "x86-64-linux-sse41", 1);
    const std::string narrow = run({"show", "target.cpp", "--view", "loops"}).out;
    const std::string wide = run({"show", "target.cpp", "--view", "loops", "--target", "x86-64-linux-avx2"}).out;
    EXPECT_THAT(narrow, HasSubstr("×4"));
    EXPECT_THAT(narrow, Not(HasSubstr("×16")));
    EXPECT_THAT(wide, HasSubstr("×16"));
}

TEST_F(Commands, BenchPrintsOneObjectWithTheRunsAndThreadsAsked) {
    setenv("HL_NUM_THREADS", "3", 1);
    const Outcome outcome = run({"bench", "sums.cpp", "--json", "--runs", "17"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const json report = json::parse(outcome.out);
    EXPECT_EQ(report.at("runs"), 17);
    EXPECT_EQ(report.at("threads"), 3);
    for (const char* figure : {"lower_ms", "compile_ms", "run_ms", "best_ms"}) {
        EXPECT_GT(report.at(figure).get<double>(), 0) << figure;
    }
    EXPECT_LE(report.at("best_ms"), report.at("run_ms"));
    ASSERT_EQ(report.at("stages").size(), 2);
    EXPECT_EQ(report["stages"][0].at("name"), "wide");
    EXPECT_GT(report["stages"][1].at("ms").get<double>(), 0);
}

TEST_F(Commands, BenchCountsTheMemoryOfBuffers) {
    scratch_.write("stored.cpp", R"(Var x, y;
Func whole, row, out;
whole(x, y) = x + y;
row(x, y) = whole(x, y) * 3;
out(x, y) = row(x, y) + 1;
whole.compute_root();
out.bound(x, 0, 256).parallel(y);
row.compute_at(out, y);
)");
    const Outcome outcome = run({"bench", "stored.cpp", "--json", "--runs", "1", "--extents", "256,100"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const json report = json::parse(outcome.out);
    EXPECT_EQ(report.at("heap_bytes"), 256 * 100 * 4);
    EXPECT_EQ(report.at("live_bytes"), 256 * 100 * 4);
    EXPECT_EQ(report.at("stack_bytes"), 256 * 4);
}

TEST_F(Commands, BenchPrintsATableOfStages) {
    const Outcome outcome = run({"bench", "sums.cpp", "sums=out.npy"});
    EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("1024 × 768"), HasSubstr("median"), HasSubstr("wide")));
    EXPECT_THAT(outcome.err, HasSubstr("'out.npy' is not written"));
}

TEST_F(Commands, HelpHasExamples) {
    for (const std::string command : {"run", "show", "bench", "watch"}) {
        const Outcome outcome = run({command, "--help"});
        EXPECT_EQ(outcome.status, 0);
        EXPECT_THAT(outcome.out, HasSubstr("loopwright " + command + " blur.cpp"));
        EXPECT_THAT(run({"--help"}).out, HasSubstr("loopwright " + command + " blur.cpp"));
    }
    EXPECT_THAT(run({"--version"}).out, StartsWith("loopwright 0."));
}

TEST_F(Commands, WrongUsageExitsWithTwo) {
    expect_refusal(2, {"run"}, "FILE");
    expect_refusal(2, {"bnch", "sums.cpp"}, "did you mean 'bench'");
    expect_refusal(2, {"run", "sums.cpp", "--fast"}, "--fast");
    expect_refusal(2, {"run", "sums.cpp", "--json"}, "--json");
    expect_refusal(2, {"run", "sums.cpp", "photo.png"}, "NAME=VALUE");
    expect_refusal(2, {"run", "sums.cpp", "gain=1", "gain=2"}, "twice");
    expect_refusal(2, {"run", "sums.cpp", "--extents", "640x480"}, "640x480");
    expect_refusal(2, {"run", "sums.cpp", "--extents", "0,4"}, "1 or more");
    expect_refusal(2, {"run", "sums.cpp", "--target", "host-avx9"}, "avx9");
    expect_refusal(2, {"run", "sums.cpp", "--time-limit", "nan"}, "--time-limit");
    expect_refusal(2, {"show", "sums.cpp"}, "--view");
    expect_refusal(2, {"show", "sums.cpp", "--view", "pie"}, "pie");
    expect_refusal(2, {"bench", "sums.cpp", "--runs", "0"}, "--runs");
    expect_refusal(2, {"sums.cpp"}, "window");
}

TEST_F(Commands, BadInputExitsWithOneAndLeavesOutputsAlone) {
    scratch_.write("out.npy", "precious");
    scratch_.write("broken.cpp", "Var x;\nFunc f\nf(x) = x;\n");
    scratch_.write("notes.txt", "no picture");
    write_data_file(scratch_.path("floats.npy"), *array_of(Type::floating(32), {{0, 2}, {0, 1}}, {1, 2}));
    const auto refuses = [&](std::vector<std::string> words, const std::string& cause) {
        words.insert(words.begin(), {"run", "sums.cpp", "sums=out.npy"});
        expect_refusal(1, words, cause);
    };
    refuses({"input=absent.png"}, "'absent.png': No such file");
    refuses({"input=."}, "Is a directory");
    refuses({"input=notes.txt"}, "not a .npy, PNG or JPEG");
    refuses({"input=floats.npy"}, "its type is uint8, but 'floats.npy' holds float32");
    refuses({"input=noise:8,8", "--extents", "8,8"}, "'input' is 8 × 8");
    refuses({"--extents", "8,8,8"}, "2-dimensional");
    refuses({"--extents", "100000,100000"}, "too large");
    refuses({"gain=11"}, "sums.cpp:2:");
    refuses({"gains=1"}, "did you mean 'gain'");
    refuses({"--target", "riscv-64-linux"}, "riscv");
    expect_refusal(1, {"run", "absent.cpp"}, "'absent.cpp': No such file");
    expect_refusal(1, {"watch", "absent.cpp"}, "'absent.cpp': No such file");
    expect_refusal(1, {"run", "broken.cpp", "f=out.npy"}, "broken.cpp:2:");
    expect_refusal(1, {"run", "sums.cpp", "sums=out.bmp"}, ".npy, .png or .jpg");
    expect_refusal(1, {"run", "sums.cpp", "sums=absent/out.npy"}, "no folder 'absent'");
    EXPECT_EQ(read_file(scratch_.path("out.npy")), "precious");
}

TEST_F(Commands, ARunWithoutEndIsStopped) {
    scratch_.write("endless.cpp", endless_sketch);
    expect_refusal(1, {"run", "endless.cpp", "--time-limit", "3"}, "did not end within 3 s");
}

TEST_F(Commands, SoIsLoweringThatPassesTheTimeLimit) {
    scratch_.write("inlined.cpp", replaced(workload_text("stencil_chain"), "void schedule()", "void unused()"));
    expect_refusal(1, {"show", "inlined.cpp", "--view", "loops", "--time-limit", "0.001"}, "lowering did not end");
}

/// Follows `watch --json`.
class Watching : public Commands {
protected:
    /// Waits for the next event, passing over figures that are still being refined.
    json next(const std::string& event) {
        json found;
        EXPECT_TRUE(eventually([&] {
            const std::string out = process_.out();
            for (size_t end = 0; (end = out.find('\n', read_)) != std::string::npos;) {
                found = json::parse(out.substr(read_, end - read_));
                read_ = end + 1;
                if (found.at("event") == event || found.at("event") != "measured") {
                    return true;
                }
            }
            return false;
        }));
        EXPECT_EQ(found.at("event"), event) << found;
        return found;
    }

    void expect_whole_revision(int revision) {
        for (const char* event : {"lowered", "compiled", "measured"}) {
            EXPECT_EQ(next(event).at("revision"), revision);
        }
    }

    Process process_{scratch_, {"watch", "sums.cpp", "--json", "--extents", "64,64"}};
    size_t read_ = 0;
};

TEST_F(Watching, EachSaveIsARevision) {
    expect_whole_revision(1);
    scratch_.write("unrelated.cpp", "");
    scratch_.write("sums.cpp", std::string(pair_sums) + "sums.vectorize(x, 8);\n");
    expect_whole_revision(2);

    std::ofstream(scratch_.path("sums.cpp")) << pair_sums << "  sums.unroll(nothing);\n";
    const json error = next("error");
    EXPECT_EQ(error.at("revision"), 3);
    const json& diagnostic = error.at("diagnostics").at(0);
    EXPECT_EQ(diagnostic.at("file"), "sums.cpp");
    EXPECT_EQ(diagnostic.at("line"), 8);
    EXPECT_EQ(diagnostic.at("column"), 15);
    EXPECT_EQ(diagnostic.at("severity"), "error");
    EXPECT_THAT(diagnostic.at("message").get<std::string>(), HasSubstr("nothing"));

    scratch_.write("sums.cpp", pair_sums);
    expect_whole_revision(4);
}

TEST_F(Watching, TheWorkerDiesWithItsParentEvenInMidRun) {
    expect_whole_revision(1);
    scratch_.write("sums.cpp", replaced(std::string(endless_sketch), "endless.realize({1});",
                                        "Var y; Func wide; wide(x, y) = endless(x);"));
    next("lowered");
    next("compiled");
    int worker = 0;
    for (const auto& thread : std::filesystem::directory_iterator("/proc/" + std::to_string(process_.id()) + "/task")) {
        std::ifstream(thread.path() / "children") >> worker;
    }
    ASSERT_TRUE(is_running(worker));
    kill(process_.id(), SIGKILL);
    EXPECT_TRUE(eventually([&] { return !is_running(worker); }));
}

} // namespace
} // namespace lw
