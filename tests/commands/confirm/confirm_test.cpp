#include "tests/support/mock_halide.h"
#include "tests/support/process.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <csignal>

namespace lw {
namespace {

using testing::HasSubstr;
using testing::Not;

class Confirm : public testing::Test {
protected:
    Confirm() { scratch_.write("a.cpp", counting_sketch); }

    Outcome confirm(std::vector<std::string> words = {}) const {
        words.insert(words.begin(), {"confirm", "a.cpp"});
        return run_loopwright(scratch_, words);
    }

    Scratch scratch_;
    MockHalide halide_{scratch_.path()};
};

TEST_F(Confirm, ReportsBothTimesAndThatTheResultsAgree) {
    scratch_.write("old.cpp", "// the earlier text\n" + std::string(counting_sketch));
    const Outcome outcome = confirm({"--baseline", "old.cpp", "--json"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto report = nlohmann::json::parse(outcome.out);
    EXPECT_EQ(report["agrees"], true);
    EXPECT_EQ(report["halide_version"], "99.1");
    EXPECT_EQ(report["baseline"]["file"], "old.cpp");
    EXPECT_EQ(report["current"]["halide_ms"], 2.5);
    EXPECT_GT(report["current"]["run_ms"], 0);
    EXPECT_EQ(report["current"]["outputs"][0]["result"], "same");
    EXPECT_THAT(halide_.log(), HasSubstr("#line 1 \"old.cpp\"\n// the earlier text"));
}

TEST_F(Confirm, NamesTheFirstPointThatDiffers) {
    halide_.on_running(R"(printf '\0\1\7\3' > "$LOOPWRIGHT_PLAN/output0")");
    const Outcome outcome = confirm();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, HasSubstr("differs at 1 of 4 points"));
    EXPECT_THAT(outcome.out, HasSubstr("f(2) is 2, but with Halide 7"));
}

TEST_F(Confirm, LetsFloatsDifferByRoundingOnly) {
    scratch_.write("a.cpp", "Var x; Func f; f(x) = 1.0f; f.realize({1});");
    halide_.on_running(R"(printf '\1\0\200\77' > "$LOOPWRIGHT_PLAN/output0")");
    EXPECT_THAT(confirm().out, HasSubstr("same but for rounding"));
    halide_.on_running(R"(printf '\0\0\300\177' > "$LOOPWRIGHT_PLAN/output0")");
    EXPECT_THAT(confirm().out, HasSubstr("is 1, but with Halide nan"));
}

TEST_F(Confirm, ShowsErrorsAsTheyAre) {
    halide_.on_running("echo 'Error: Input buffer is accessed at 9' >&2; kill -ABRT $$");
    Outcome outcome = confirm();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("Error: Input buffer is accessed at 9\n"));
    EXPECT_THAT(outcome.out, HasSubstr("Running with Halide ended with a signal (Aborted)"));

    halide_.on_compiling("case $* in *a.cpp*) echo 'a.cpp:1:1: error: <no such thing>' >&2; exit 1 ;; esac");
    outcome = confirm();
    EXPECT_THAT(outcome.err, HasSubstr("a.cpp:1:1: error: <no such thing>\n"));
    EXPECT_THAT(outcome.out, HasSubstr("Compiling a.cpp ended with status 1"));
}

TEST_F(Confirm, RunsNothingIfTheTextIsBrokenOrHalideIsMissing) {
    EXPECT_THAT(confirm({"--halide", "nowhere"}).err,
                HasSubstr("there is no Halide in 'nowhere': that folder should hold"));
    EXPECT_THAT(confirm({"gain=1"}).err, HasSubstr("'gain' is not an input"));
    halide_.set("CXX", "no-such-compiler");
    EXPECT_THAT(confirm().err, HasSubstr("there is no program 'no-such-compiler'"));
    EXPECT_EQ(halide_.log(), "");
}

TEST_F(Confirm, EndsAStepAndItsChildrenAtTheLimitOrAnInterrupt) {
    std::filesystem::create_directory(scratch_.path("tmp"));
    halide_.set("TMPDIR", scratch_.path("tmp"));
    const std::string noted = scratch_.path("sleeper");
    halide_.on_running("sleep 1000 & echo $! > '" + noted + ".new'; mv '" + noted + ".new' '" + noted + "'; wait");
    EXPECT_THAT(confirm({"--time-limit", "4"}).out, HasSubstr("did not end within 4 s, and was stopped"));
    EXPECT_TRUE(eventually([&] { return !is_running(std::stoi(read_file(noted))); }));

    std::filesystem::remove(noted);
    Process process(scratch_, {"confirm", "a.cpp"});
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists(noted); }));
    kill(process.id(), SIGTERM);
    EXPECT_EQ(process.wait(), 128 + SIGTERM);
    EXPECT_TRUE(eventually([&] { return !is_running(std::stoi(read_file(noted))); }));
    EXPECT_TRUE(std::filesystem::is_empty(scratch_.path("tmp")));
}

TEST_F(Confirm, PassesOnGeneratorParamsScalarsAndStrides) {
    scratch_.write("a.cpp", read_file(LOOPWRIGHT_SOURCE_DIR "/tests/unit/live/sizes/pictures.cc"));
    confirm({"--generator", "rescale", "input.type=uint8", "input=noise:8,4,3", "scale=2", "input.layout=interleaved"});
    EXPECT_THAT(halide_.log(),
                HasSubstr("\"rescale\" 1\nparam \"input.type\" \"uint8\"\nscalar \"scale\" 2 32 1073741824"));
    EXPECT_THAT(halide_.log(), HasSubstr("input0\" 3 0 8 3 0 4 24 0 3 1\n"));
    EXPECT_THAT(halide_.log(), Not(HasSubstr("prelude.h")));
}

TEST_F(Confirm, TakesSourcesFoldersAndMacrosAsACompilerDoes) {
    scratch_.write("more.cc", "int unused() { return 1; }\n");
    const Outcome outcome =
        confirm({"-I", "first", "more.cc", "-DFAST", "-Isecond", "-D", "LEVELS=3", "--extents", "4"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(halide_.log(), testing::ContainsRegex("-I [^ ]*/first .*-I [^ ]*/second .*-DFAST -DLEVELS=3 "));

    const Outcome misused = confirm({"notes.txt"});
    EXPECT_EQ(misused.status, 2);
    EXPECT_THAT(misused.err, HasSubstr("'notes.txt' is not a binding, nor a C++ source file"));
    EXPECT_EQ(confirm({"-I"}).status, 2);
}

TEST(ConfirmWithRealHalide, AgreesOnAGeneratorAProgramAndASketch) {
    if (std::getenv("HALIDE_ROOT") == nullptr) {
        GTEST_SKIP() << "HALIDE_ROOT names no Halide";
    }
    const Scratch scratch;
    scratch.write("generator.cpp", read_file(LOOPWRIGHT_SOURCE_DIR "/tests/unit/live/sizes/pictures.cc"));
    scratch.write("program.cpp", R"(#include "Halide.h"
        int main() {
            Halide::Var x;
            Halide::Func first, second;
            first(x) = x;
            first.realize({4});
            second(x) = x * x;
            second.realize({4});
        })");
    scratch.write("sketch.cpp", R"(ImageParam unused(UInt(8), 1), a(UInt(8), 1), b(UInt(8), 1);
        Param<float> gain(1.5f);
        Var x;
        Func f;
        f(x) = Tuple(a(x - 1) * gain, b(x) > 100);)");
    const std::vector<std::vector<std::string>> commands{{"confirm", "generator.cpp", "--generator", "rescale",
                                                          "input.type=uint8", "scale=0.5", "input.layout=interleaved"},
                                                         {"confirm", "program.cpp", "--pipeline", "2"},
                                                         {"confirm", "sketch.cpp"}};
    for (const std::vector<std::string>& words : commands) {
        const Outcome outcome = run_loopwright(scratch, words);
        EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
        EXPECT_THAT(outcome.out, HasSubstr("same result"));
    }
}

} // namespace
} // namespace lw
