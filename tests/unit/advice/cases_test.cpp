// What the one example of each kind does not reach.

#include "engine/base/cancel.h"
#include "engine/pipeline/pipeline.h"
#include "tests/unit/advice/advised.h"
#include "tests/unit/live/recorder.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::string sketch_of(std::string_view body, std::string_view size = "4096, 2048") {
    return fmt::format(R"(ImageParam in(Float(32), 2, "in");
Var x("x"), y("y"), xo("xo"), xi("xi"), yo("yo"), yi("yi");
Func f("f"), g("g"), h("h");
{}
g.realize({{{}}});
)",
                       body, size);
}

/// The words of each directive that has no effect.
std::vector<std::string> idle_calls(std::string_view schedule) {
    const Advised advised(
        sketch_of(fmt::format("h(x, y) = 1;\nf(x, y) = in(x, y) * 2;\ng(x, y) = f(x, y) + 1;\n{}", schedule), "64, 64"),
        cpu_target);
    std::vector<std::string> calls;
    for (const Advice& advice : advised.all()) {
        if (advice.kind == AdviceKind::NoEffect) {
            EXPECT_TRUE(advice.fix) << advised.printed();
            calls.push_back(advised.words_at(advice.span));
        }
    }
    return calls;
}

TEST(Advice, KnowsTheWaysInWhichADirectiveDoesNothing) {
    using testing::ElementsAre;
    EXPECT_THAT(idle_calls("f.compute_root(); f.compute_at(g, y);"), ElementsAre("compute_root()"));
    EXPECT_THAT(idle_calls("f.compute_at(g, y).store_at(g, y);"), ElementsAre("store_at(g, y)"));
    EXPECT_THAT(idle_calls("h.compute_root();"), ElementsAre("compute_root()"));
    EXPECT_THAT(idle_calls("g.reorder(x, y);"), ElementsAre("reorder(x, y)"));
    EXPECT_THAT(idle_calls("g.parallel(y).serial(y);"), ElementsAre("parallel(y)"));
    EXPECT_THAT(idle_calls("f.compute_at(g, y).parallel(y);"), ElementsAre("parallel(y)"));
    EXPECT_THAT(idle_calls("f.compute_root().fold_storage(y, 4);"), ElementsAre("fold_storage(y, 4)"));
}

TEST(Advice, LeavesADirectiveThatServesOneOfItsStages) {
    EXPECT_THAT(idle_calls("for (Func each : {f, h}) each.compute_root();"), IsEmpty());
    EXPECT_THAT(idle_calls("g.compute_root().split(y, yo, yi, 8).reorder(x, yi, yo);"), IsEmpty());
}

TEST(Advice, SpeaksOnceOfAHostLoop) {
    const Advised advised(sketch_of(R"(h(x, y) = sqrt(in(x, y));
f(x, y) = sqrt(in(x, y) + 1);
g(x, y) = f(x, y) + f(x, y + 2) + h(x, y) + h(x, y + 2);
g.split(y, yo, yi, 32).parallel(yo).vectorize(x, 8);
for (Func each : {f, h}) {
    each.compute_at(g, yi).vectorize(x, 8);
})"),
                          cpu_target);
    ASSERT_EQ(advised.all().size(), 1) << advised.printed();
    EXPECT_THAT(advised.printed(), testing::AllOf(HasSubstr("the same goes for"), HasSubstr("and likewise for")));
    EXPECT_THAT(advised.fixed(advised.all()[0]).all(), IsEmpty());
}

TEST(Advice, StoresAnInlinedFuncThatIsRepeatedButNotACheapOne) {
    constexpr std::string_view stencil = R"(
g(x, y) = f(x, y) + f(x + 1, y) + f(x, y + 1) + f(x + 1, y + 1);
g.split(y, yo, yi, 32).parallel(yo).vectorize(x, 8);)";
    const Advised costly(sketch_of(fmt::format("f(x, y) = exp(in(x, y));{}", stencil)), cpu_target);
    ASSERT_TRUE(costly.find(AdviceKind::Recomputation));
    EXPECT_THAT(costly.printed(), HasSubstr("'f' is inlined into 'g', which computes each of its points 4 times"));
    EXPECT_THAT(costly.followed().text(), HasSubstr("compute_at(g, "));
    EXPECT_THAT(Advised(sketch_of(fmt::format("f(x, y) = in(x, y) + 1;{}", stencil)), cpu_target).all(), IsEmpty());
}

TEST(Advice, DoesNotBlameTheScheduleForALookUp) {
    const Advised advised(sketch_of(R"(h(x) = pow(x / 255.0f, 2.2f);
g(x, y) = h(clamp(cast<int>(in(x, y)), 0, 255));
h.compute_root();
g.parallel(y).vectorize(x, 8);)"),
                          cpu_target);
    EXPECT_THAT(advised.all(), IsEmpty()) << advised.printed();
}

TEST(Advice, FindsAScatter) {
    const Advised advised(sketch_of("g(x, y) = in(y, 0) * x;\ng.vectorize(y, 8).parallel(y);"), cpu_target);
    EXPECT_THAT(advised.printed(), HasSubstr("'g' scatters to 'g'"));
}

TEST(Advice, TurnsATranspositionInRegisters) {
    const Advised end = Advised(sketch_of("g(x, y) = in(y, x);", "2048, 2048"), cpu_target).followed();
    EXPECT_THAT(end.text(), testing::AllOf(HasSubstr("in.in(g)"), HasSubstr("reorder_storage(")));
    EXPECT_THAT(end.all(), IsEmpty()) << end.printed();
}

TEST(Advice, StoresABoundaryConditionThatMakesEveryLoadAGather) {
    const Advised advised(sketch_of(R"(Func edged("edged");
edged(x, y) = in(x % 4000, y);
RDom r(0, 9);
g(x, y) = sum(edged(x + r, y));
g.parallel(y).vectorize(x, 8);)"),
                          cpu_target);
    ASSERT_TRUE(advised.find(AdviceKind::Gather)) << advised.printed();
    EXPECT_THAT(advised.fixed(*advised.find(AdviceKind::Gather)).text(), HasSubstr("edged.compute_at(g, y)"));
}

TEST(Advice, FindsNoGatherInAMirrorThatOnlyTheEdgesNeed) {
    for (const std::string_view edge : {"mirror_interior", "mirror_image", "repeat_image"}) {
        const Advised advised(sketch_of(fmt::format(R"(in.dim(0).set_estimate(0, 4096).dim(1).set_estimate(0, 2048);
f = BoundaryConditions::{}(in);
g(x, y) = f(x - 1, y) + f(x + 1, y);
g.parallel(y).vectorize(x, 8);)",
                                                    edge)),
                              cpu_target);
        EXPECT_THAT(advised.all(), IsEmpty()) << advised.printed();
    }
}

TEST(Advice, SharesOutAHistogramByRFactor) {
    const Advised advised(sketch_of(R"(RDom r(0, 4096, 0, 2048, "r");
f(x) = 0;
f(clamp(cast<int>(in(r.x, r.y)), 0, 255)) += 1;
g(x) = f(x);
f.compute_root();)",
                                    "256"),
                          cpu_target);
    EXPECT_THAT(advised.followed().text(), testing::AllOf(HasSubstr("rfactor("), HasSubstr("parallel(")));
}

TEST(Advice, SaysNothingOfAPipelineThatTakesNoTime) {
    EXPECT_THAT(Advised(sketch_of("g(x, y) = in(x, y) + 1;", "16, 16"), cpu_target).all(), IsEmpty());
}

TEST(Advice, AsksForNoTasksOnOneThread) {
    const Advised advised(sketch_of("g(x, y) = sqrt(in(x, y));\ng.vectorize(x, 8);"), cpu_target);
    EXPECT_TRUE(advised.find(AdviceKind::SerialStage));
    EXPECT_THAT(advise(advised.lowered(), {.threads = 1}), IsEmpty());
}

TEST(Advice, IsWeighedByTheProfileWhereThereIsOne) {
    const Advised advised(sketch_of(R"(h(x, y) = sqrt(in(x, y));
f(x, y) = sqrt(h(y, x) + 1);
g(x, y) = f(x, y);
h.compute_root().parallel(y);
f.compute_root().parallel(y);
g.vectorize(x, 8).parallel(y);)",
                                    "512, 512"),
                          cpu_target);
    for (const std::string slow : {"h", "f"}) {
        MeasuredResult measured{.lowered = {std::shared_ptr<void>(), &advised.lowered()},
                                .profile = {.total_ms = 10, .samples = 1000, .threads = advised_threads}};
        const Pipeline& pipeline = *advised.lowered().pipeline;
        for (StageId id{0}; id.index < pipeline.stages.size(); id.index++) {
            measured.profile.stages.push_back({.stage = id, .ms = pipeline.name_of(id) == slow ? 10.0 : 0.0});
        }
        const std::vector<Advice> advice = advise(measured, {.threads = advised_threads});
        ASSERT_THAT(advice, Not(IsEmpty()));
        EXPECT_EQ(advice.front().subject, slow);
        EXPECT_GT(advice.front().ms.value_or(0), 5);
    }
}

TEST(Advice, SeesSpillsInTheMachineCode) {
    const Scratch scratch;
    const auto spills_in = [](const std::string& text) {
        Recorder recorder;
        recorder.submit({.text = text, .target = "host", .runs = 1});
        const auto measured = recorder.await_settled();
        const std::vector<Advice> all = advise(*measured);
        const auto found = std::ranges::find(all, AdviceKind::Spills, &Advice::kind);
        return found == all.end() ? std::nullopt : std::optional(*found);
    };
    const std::string text = sketch_of(R"(RDom k(0, 256, "k");
f(x, y) = 0.0f;
f(x, y) += in(k, y) * in(x, k);
g(x, y) = f(x, y);
const int lanes = get_jit_target_from_environment().natural_vector_size<float>();
g.tile(x, y, xo, yo, xi, yi, 4 * lanes, 16).vectorize(xi, lanes);
f.compute_at(g, xo).vectorize(x, lanes).unroll(x).unroll(y);
f.update().reorder(x, y, k).vectorize(x, lanes).unroll(x).unroll(y);)",
                                       "256, 256");
    const std::optional<Advice> advice = spills_in(text);
    ASSERT_TRUE(advice && advice->fix);
    EXPECT_THAT(advice->message, HasSubstr("the stack"));
    EXPECT_FALSE(spills_in(edited(text, advice->fix->edit)));
}

TEST(Advice, StopsWhenAsked) {
    const Advised advised(unscheduled_workload("box_blur"), cpu_target);
    const std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(advise(advised.lowered(), {.stop = stop.get_token()}), Cancelled);
}

} // namespace
} // namespace lw
