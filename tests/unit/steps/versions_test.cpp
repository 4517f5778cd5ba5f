#include "tests/unit/steps/walked.h"

#include "engine/live/system/files.h"
#include "engine/pipeline/pipeline.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace lw {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Walked blurs_with(const std::string& schedule, const std::string& target = "host") {
    return {two_blurs + schedule + "\ng.realize({8, 8});", {8, 8}, target};
}

TEST(ScheduleSteps, AreTheCallsAsWrittenOnFuncsThatAreUsed) {
    const Walked walked =
        blurs_with("h(x) = x; h.compute_root(); g.tile(x, y,\r\n   xo, yo, xi, yi, 4, 4).vectorize(xi, 2);");
    EXPECT_THAT(walked.calls(), ElementsAre("g.tile", "g.vectorize"));
    EXPECT_EQ(walked.steps()[1].text, "tile(x, y, xo, yo, xi, yi, 4, 4)");
    EXPECT_EQ(walked.nest(0), blurs_with("").nest(0));
    EXPECT_EQ(walked.nest(1), blurs_with("g.tile(x, y, xo, yo, xi, yi, 4, 4);").nest(1));
}

TEST(ScheduleSteps, HaveOneForEachTurnOfAHostLoop) {
    EXPECT_THAT(blurs_with("for (Func one : {f, g}) one.compute_root().parallel(y);").calls(),
                ElementsAre("f.compute_root", "f.parallel", "g.compute_root", "g.parallel"));
}

TEST(ScheduleSteps, PutACallAfterThoseThatItNeeds) {
    const Walked walked =
        blurs_with("f.vectorize(x, 4).store_at(g, yo).compute_at(g, yi); g.split(y, yo, yi, 4).parallel(yo);");
    EXPECT_THAT(walked.calls(), ElementsAre("g.split", "f.compute_at", "f.vectorize", "f.store_at", "g.parallel"));
    EXPECT_THAT(walked.story(2).notes, Contains(HasSubstr("written before `g.split`")));
    EXPECT_THAT(walked.story(5).notes, Not(Contains(HasSubstr("written before"))));
    EXPECT_THAT(blurs_with("g.split(x, xo, xi, 4).gpu_threads(xi).gpu_blocks(xo, y);", "host-vulkan").calls(),
                ElementsAre("g.split", "g.gpu_blocks", "g.gpu_threads"));
}

TEST(ScheduleSteps, HoldBackACallThatIsIllegalOnItsOwn) {
    // The extent of c in f is fixed only by the bound of its consumer.
    const Walked walked("f(x, c) = x + c; g(x, c) = f(x, c); f.compute_root().unroll(c); g.bound(c, 0, 3);", {8, 3});
    ASSERT_THAT(walked.calls(), ElementsAre("f.compute_root", "f.unroll", "g.bound"));
    EXPECT_THAT(walked.story(2).sentence, HasSubstr("held back"));
    EXPECT_EQ(walked.nest(2), walked.nest(1));
    EXPECT_THAT(walked.story(3).notes, Contains("`f.unroll`, which was held back, takes effect too."));
    EXPECT_THAT(walked.nest(3), HasSubstr("unrolled c"));
}

TEST(ScheduleSteps, LeaveOutWhatTheHostCodeGoesOnToUse) {
    const Walked wrapped = blurs_with("Func w = f.in(g); w.compute_at(g, y).vectorize(w.args()[0], 4);"
                                      "g.specialize(in.width() > 4).unroll(x, 2);");
    ASSERT_THAT(wrapped.calls(),
                ElementsAre("f.in", "f_in_g.compute_at", "f_in_g.vectorize", "g.specialize", "g.unroll"));
    EXPECT_EQ(wrapped.nest(0), blurs_with("").nest(0));
    EXPECT_THAT(wrapped.nest(3), Not(HasSubstr("if ")));
    EXPECT_THAT(wrapped.nest(4), HasSubstr("if "));

    const std::string sum = "RDom r(0, 8); f(x) = 0; f(x) += in(r, x); g(x) = f(x);";
    const Walked factored(sum + "f.update().split(r, ro, ri, 4).rfactor(ro, u).compute_root().update().parallel(u);",
                          {4});
    ASSERT_EQ(factored.last(), 4);
    EXPECT_EQ(factored.nest(1), Walked(sum + "f.update().split(r, ro, ri, 4);", {4}).nest(1));
    EXPECT_THAT(factored.nest(2), HasSubstr("f_intm"));
}

TEST(ScheduleSteps, StartWithAWrapperThatTheAlgorithmReads) {
    const Walked walked("f(x) = x; Func w = f.in(); g(x) = w(x) + 1; w.compute_root();", {8});
    EXPECT_EQ(walked.last(), 1);
    EXPECT_TRUE(walked.version(0).playback->replay);
}

TEST(ScheduleSteps, TakeALevelThatIsSetLaterAndADirectiveThatWaitsForItsDefinition) {
    const Walked walked("LoopLevel level; f.compute_at(level);" + std::string(two_blurs) +
                            "g.split(y, yo, yi, 2); level.set(LoopLevel(g, yo));",
                        {8, 8});
    EXPECT_THAT(walked.calls(), ElementsAre("g.split", "f.compute_at"));
    EXPECT_THAT(walked.formulas(2), ElementsAre("f(0 … 7, 2·yo … 2·yo + 3)"));
}

TEST(ScheduleSteps, HaveTheSameScaledFactorsAtEveryStep) {
    const Walked walked("f(x, y) = x; f.split(x, xo, xi, 256).vectorize(xi, 16).parallel(y);", {16, 4}, "host", true);
    ASSERT_EQ(walked.scaling(), Walkthrough::Scaling::Scaled);
    const int64_t played = walked.version(3).playback->scaled.front().played;
    EXPECT_THAT(walked.formulas(1), ElementsAre(fmt::format("x = {}·xo + xi", played)));
    EXPECT_THAT(walked.story(1).notes, Contains(HasSubstr(fmt::format("256 is played as {}", played))));
}

TEST(ScheduleSteps, AreFoundAgainAfterAnEdit) {
    const std::vector<ScheduleStep> was = blurs_with("g.split(y, yo, yi, 4).parallel(yo).vectorize(x, 4);").steps();
    const std::vector<ScheduleStep> now =
        blurs_with("f.compute_root(); g.split(y, yo, yi, 2).parallel(yo).vectorize(x, 4).unroll(yi);").steps();
    EXPECT_EQ(matching_step(was, 0, now), 0);
    EXPECT_EQ(matching_step(was, 1, now), 2);
    EXPECT_EQ(matching_step(was, 2, now), 3);
    EXPECT_EQ(matching_step(was, 3, now), 5);
    EXPECT_EQ(matching_step(now, 1, was), 1);
}

TEST(ScheduleSteps, SayWhyABrokenTextHasNone) {
    const Walkthrough walked({.text = "Func f; f(x) = 1;", .target = "host"}, {});
    EXPECT_TRUE(walked.is_broken());
    EXPECT_THAT(walked.problem(), HasSubstr("'x'"));
}

struct StoredPipeline {
    std::string path;
    std::string target;
};

void PrintTo(const StoredPipeline& stored, std::ostream* out) {
    *out << stored.path << " on " << stored.target;
}

std::vector<StoredPipeline> stored_pipelines() {
    std::vector<StoredPipeline> all;
    const auto add = [&](const std::string& folder, const std::string& target, size_t every) {
        std::vector<std::string> paths;
        for (const auto& entry : std::filesystem::directory_iterator(LOOPWRIGHT_SOURCE_DIR "/" + folder)) {
            if (entry.path().extension() == ".cpp") {
                paths.push_back(folder + "/" + entry.path().filename().string());
            }
        }
        std::ranges::sort(paths);
        for (size_t i = 0; i < paths.size(); i += every) {
            all.push_back({paths[i], target});
        }
    };
    for (const char* target : {"host", "host-vulkan"}) {
        add("resources/examples", target, 1);
        add("tests/bench/workloads", target, 1);
    }
    add("tests/cases/schedule", "host", 1);
    add("tests/cases/reports", "host", 1);
    add("tests/cases/core", "host", 2);
    add("tests/cases/random", "host", 3);
    add("tests/cases/gpu", "host-vulkan", 2);
    return all;
}

class StoredSchedule : public testing::TestWithParam<StoredPipeline> {};

TEST_P(StoredSchedule, ShowsEveryStepAndEndsAsItIsWritten) {
    const std::string path = LOOPWRIGHT_SOURCE_DIR "/" + GetParam().path;
    const Request request{.path = path, .text = read_file(path), .target = GetParam().target};
    PlaybackOptions options{.scales_factors = true, .with_listing = false};
    Playback whole = make_playback(request, options);
    // A run is recorded for every step, so a long one is made shorter.
    if (whole.replay && whole.replay->trace().events.size() > 20'000) {
        options.size = whole.size;
        std::ranges::for_each(options.size, [](Axis& axis) { axis.extent = std::min<int64_t>(axis.extent, 4); });
        whole = make_playback(request, options);
    }
    const Walkthrough walked(request, options);
    if (!whole.replay) {
        EXPECT_TRUE(!walked.problem().empty() || walked.steps().back().is_illegal) << whole.problem;
        return;
    }
    ASSERT_EQ(walked.problem(), "");
    const int last = static_cast<int>(walked.steps().size()) - 1;
    for (int step = 0; step <= last; step++) {
        SCOPED_TRACE(fmt::format("step {}: {}.{}", step, walked.steps()[step].stage, walked.steps()[step].text));
        const StepScene scene = walked.scene(step);
        ASSERT_TRUE(walked.version(step).playback->replay) << walked.version(step).playback->problem;
        EXPECT_TRUE(scene.story.sentence.ends_with('.')) << scene.story.sentence;
        EXPECT_NE(scene.after.panels.empty(), scene.excuse.empty());
    }
    EXPECT_EQ(to_text(walked.version(last).playback->lowered->nest), to_text(whole.lowered->nest));
}

INSTANTIATE_TEST_SUITE_P(All, StoredSchedule, testing::ValuesIn(stored_pipelines()), [](const auto& info) {
    std::string name = std::filesystem::path(info.param.path).parent_path().filename().string() + "_" +
                       std::filesystem::path(info.param.path).stem().string();
    return info.param.target == "host" ? name : name + "_gpu";
});

} // namespace
} // namespace lw
