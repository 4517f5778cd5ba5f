#include "engine/live/system/files.h"
#include "tests/unit/live/recorder.h"

#include <gmock/gmock.h>

#include <csignal>
#include <ctime>

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Request scaled_ramp(const std::string& scale, int64_t size = 3, Goal goal = Goal::RunOnce) {
    return {.text = R"(Param<int> scale("scale"); Var x; Func ramp("ramp"); ramp(x) = x * scale;)",
            .bindings = {{"scale", scale}},
            .size = {SizeChoice::Kind::Given, {{0, size}}},
            .goal = goal};
}

double processor_seconds(int process) {
    clockid_t clock = 0;
    timespec used{};
    if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &used) != 0) {
        throw std::runtime_error("the process is gone");
    }
    return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) * 1e-9;
}

class LiveSession : public testing::Test {
protected:
    static std::vector<double> next_output(Recorder& recorder) {
        return values_of(*recorder.await<MeasuredResult>()->outputs.at(0).array);
    }

    static void expect_recovery(Recorder& recorder) {
        recorder.submit(scaled_ramp("7"));
        EXPECT_THAT(next_output(recorder), ElementsAre(0, 7, 14));
    }

    /// Gives the id of the worker once it is in a run that will not end.
    static int start_endless_run(Recorder& recorder) {
        recorder.submit({.text = std::string(endless_sketch)});
        recorder.await<CompiledResult>();
        const int worker = recorder.session().worker_id();
        const std::string maps = "/proc/" + std::to_string(worker) + "/maps";
        EXPECT_TRUE(eventually([&] { return read_file(maps).find("loopwright-array") != std::string::npos; }));
        // It has its buffers, but could still drop the task. Only the run itself burns this much time.
        const double before = processor_seconds(worker);
        EXPECT_TRUE(eventually([&] { return processor_seconds(worker) > before + 0.1; }));
        return worker;
    }

    Scratch scratch_;
    Recorder recorder_{{.time_limit = std::chrono::minutes(10)}};
};

TEST_F(LiveSession, ResultsComeInOrderAndAreRefined) {
    recorder_.submit(scaled_ramp("2", 3, Goal::Measure));
    const auto lowered = std::get<std::shared_ptr<const LoweredResult>>(recorder_.next());
    EXPECT_FALSE(lowered->listing.lines.empty());
    EXPECT_TRUE(std::holds_alternative<std::shared_ptr<const CompiledResult>>(recorder_.next()));
    const auto first = std::get<std::shared_ptr<const MeasuredResult>>(recorder_.next());
    EXPECT_FALSE(first->settled);
    EXPECT_EQ(first->lowered, lowered);
    EXPECT_THAT(values_of(*first->outputs.at(0).array), ElementsAre(0, 2, 4));
    const auto last = recorder_.await_settled();
    EXPECT_GT(last->profile.samples, first->profile.samples);
    EXPECT_EQ(last->outputs.at(0).array, first->outputs.at(0).array);
}

TEST_F(LiveSession, AScalarOrASizeCompilesNothing) {
    recorder_.submit(scaled_ramp("2"));
    EXPECT_GT(recorder_.await<CompiledResult>()->units_compiled, 0);
    const auto before = recorder_.await<MeasuredResult>();
    recorder_.submit(scaled_ramp("5", 4));
    EXPECT_EQ(recorder_.await<CompiledResult>()->units_compiled, 0);
    EXPECT_THAT(next_output(recorder_), ElementsAre(0, 5, 10, 15));
    EXPECT_THAT(values_of(*before->outputs.at(0).array), ElementsAre(0, 2, 4));
}

TEST_F(LiveSession, AnEditToOneStageOfAChainCompilesAtMostThreeUnits) {
    const std::string text = workload_text("stencil_chain");
    recorder_.submit({.text = text, .goal = Goal::Compile});
    recorder_.await<CompiledResult>();
    recorder_.submit(
        {.text = replaced(text, "start.store_at(first, xo).compute_at(first, yi)", "start.compute_at(first, xo)"),
         .goal = Goal::Compile});
    EXPECT_THAT(recorder_.await<CompiledResult>()->units_compiled, testing::AllOf(testing::Ge(1), testing::Le(3)));
}

TEST_F(LiveSession, AnotherSessionFindsTheCodeOnDisk) {
    expect_recovery(recorder_);
    Recorder second;
    second.submit(scaled_ramp("3"));
    EXPECT_EQ(second.await<CompiledResult>()->units_compiled, 0);
    EXPECT_THAT(next_output(second), ElementsAre(0, 3, 6));
}

TEST_F(LiveSession, AGeneratorParamChangesThePipeline) {
    recorder_.submit(
        {.text = workload_text("stencil_chain"), .bindings = {{"step_count", "2"}}, .size = *parse_size("256,96")});
    const auto result = recorder_.await<MeasuredResult>();
    EXPECT_EQ(result->profile.stages.size(), 3);
    const Parameters::GeneratorParam& param = result->lowered->parameters.generator_params.at(0);
    EXPECT_EQ(param.value, "2");
    EXPECT_EQ(param.unbound, "20");
}

TEST_F(LiveSession, AnInputIsKeptUntilItsFileChanges) {
    const std::string path = scratch_.path("in.npy");
    const Request copy{.text = R"(ImageParam in(Int(32), 1, "in"); Var x; Func f; f(x) = in(x);)",
                       .bindings = {{"in", path}},
                       .goal = Goal::RunOnce};
    write_data_file(path, *array_of(Type::index(), {{0, 2}}, {1, 2}));
    recorder_.submit(copy);
    const SharedArray first = recorder_.await<MeasuredResult>()->inputs.at(0).array;
    recorder_.submit(copy);
    EXPECT_EQ(recorder_.await<MeasuredResult>()->inputs.at(0).array, first);
    write_data_file(path, *array_of(Type::index(), {{0, 2}}, {3, 4}));
    recorder_.submit(copy);
    EXPECT_THAT(next_output(recorder_), ElementsAre(3, 4));
}

TEST_F(LiveSession, ListingsComeOnRequest) {
    recorder_.submit(scaled_ramp("2", 3, Goal::Measure));
    recorder_.session().request_listing(ListingKind::Llvm);
    EXPECT_THAT(to_text(recorder_.await<ListingResult>()->listing), HasSubstr("define"));
    recorder_.session().request_listing(ListingKind::Assembly);
    EXPECT_EQ(recorder_.await<ListingResult>()->kind, ListingKind::Assembly);
}

TEST_F(LiveSession, OfABurstOfEditsTheLastCounts) {
    for (int scale = 0; scale < 200; scale++) {
        Request request = scaled_ramp(std::to_string(scale), 3, Goal::Measure);
        request.text += scale % 3 == 0 ? "broken" : "";
        recorder_.submit(request);
        usleep(scale % 7 * 500);
    }
    EXPECT_THAT(next_output(recorder_), ElementsAre(0, 199, 398));
}

TEST_F(LiveSession, AnEditEndsARunThatDoesNotStop) {
    const int worker = start_endless_run(recorder_);
    expect_recovery(recorder_);
    EXPECT_FALSE(is_running(worker));
}

TEST_F(LiveSession, SoDoesAnEditThatBreaksTheText) {
    const int worker = start_endless_run(recorder_);
    recorder_.submit({.text = "broken"});
    EXPECT_EQ(recorder_.await<FailedResult>()->phase, FailedResult::Phase::Text);
    EXPECT_TRUE(eventually([&] { return !is_running(worker); }));
}

TEST_F(LiveSession, ARunPastTheTimeLimitCostsOnlyTheWorker) {
    Recorder hasty({.time_limit = std::chrono::seconds(3)});
    start_endless_run(hasty);
    const auto failed = hasty.await<FailedResult>();
    EXPECT_THAT(Recorder::messages_of(*failed), HasSubstr("a run did not end within 3 s"));
    EXPECT_FALSE(failed->internal);
    hasty.session().request_listing(ListingKind::Assembly);
    EXPECT_FALSE(hasty.await<ListingResult>()->listing.lines.empty());
    expect_recovery(hasty);
}

TEST_F(LiveSession, ARunPastTheMemoryLimitBlamesItsStage) {
    Recorder frugal({.memory_limit = int64_t{3} << 30});
    frugal.submit({.text = R"(Var x; Func greedy("greedy"), out("out");
                              greedy(x) = cast<double>(x);
                              out(x) = greedy(x * 1000000000);
                              greedy.compute_root();
                              out.realize({2});)"});
    const auto failed = frugal.await<FailedResult>();
    EXPECT_THAT(failed->diagnostics.at(0).message, HasSubstr("greedy"));
    EXPECT_FALSE(failed->internal);
    expect_recovery(frugal);
}

TEST_F(LiveSession, AnIdleWorkerThatIsKilledComesBack) {
    expect_recovery(recorder_);
    const int worker = recorder_.session().worker_id();
    ASSERT_GT(worker, 0);
    kill(worker, SIGKILL);
    EXPECT_TRUE(eventually([&] { return is_running(recorder_.session().worker_id()) && !is_running(worker); }));
    expect_recovery(recorder_);
}

TEST_F(LiveSession, MeasuringGoesOnAfterAKill) {
    recorder_.submit(scaled_ramp("2", 3, Goal::Measure));
    recorder_.await<CompiledResult>();
    const int worker = recorder_.session().worker_id();
    ASSERT_GT(worker, 0);
    kill(worker, SIGKILL);
    EXPECT_THAT(values_of(*recorder_.await_settled()->outputs.at(0).array), ElementsAre(0, 2, 4));
}

TEST_F(LiveSession, ACrashIsReportedAsOurFault) {
    const int worker = start_endless_run(recorder_);
    ASSERT_GT(worker, 0);
    kill(worker, SIGSEGV);
    const auto failed = recorder_.await<FailedResult>();
    EXPECT_TRUE(failed->internal);
    EXPECT_THAT(Recorder::messages_of(*failed), HasSubstr("a run crashed"));
    expect_recovery(recorder_);
}

TEST_F(LiveSession, AWorkerThatCannotStartIsAnError) {
    for (const std::string& program : {scratch_.path("absent"), std::string("/bin/false")}) {
        Recorder broken({.worker_program = program});
        broken.submit(scaled_ramp("1"));
        EXPECT_TRUE(broken.await<FailedResult>()->internal) << program;
    }
}

TEST_F(LiveSession, TheWorkerEndsWithItsSession) {
    auto brief = std::make_unique<Recorder>();
    const int worker = start_endless_run(*brief);
    brief.reset();
    EXPECT_FALSE(is_running(worker));
}

/// Shares of samples, on one thread, so that a busy machine slows all stages alike.
class MeasuredProfile : public testing::Test {
protected:
    MeasuredProfile() { setenv("HL_NUM_THREADS", "1", 1); }

    /// Of each stage, pooled over enough measurements to drown the scheduler's noise.
    std::map<std::string, double> shares_of(const Request& request) {
        constexpr int measurements = 3;
        std::map<std::string, double> shares;
        for (int count = 0; count < measurements; count++) {
            recorder_.submit(request);
            const Profile profile = recorder_.await_settled()->profile;
            for (const Profile::Stage& stage : profile.stages) {
                shares[stage.name] += profile.share(stage.ms) / measurements;
            }
            shares["unattributed"] += profile.share(profile.unattributed_ms) / measurements;
        }
        return shares;
    }

    Scratch scratch_;
    Recorder recorder_;
};

TEST_F(MeasuredProfile, LittleIsUnattributed) {
    for (const char* name : {"box_blur", "sharpen", "corners", "matmul", "stencil_chain"}) {
        EXPECT_LT(shares_of({.text = workload_text(name), .runs = 1})["unattributed"], 0.05) << name;
    }
}

TEST_F(MeasuredProfile, EqualStagesEachGetTheirOwnTime) {
    auto shares = shares_of({.text = workload_text("stencil_chain"), .runs = 1});
    // A fair share is about a twentieth. If the stages that share code were one, the first would take a fifth or more.
    for (int step = 1; step < 20; step++) {
        EXPECT_THAT(shares["step_" + std::to_string(step)], testing::AllOf(testing::Gt(0.005), testing::Lt(0.16)))
            << step;
    }
}

TEST_F(MeasuredProfile, TenTimesTheWorkShows) {
    auto shares = shares_of({.text = R"(Var x("x"), y("y"); Func light("light"), heavy("heavy"), out("out");
        Param<int> few("few", 100), many("many", 1000);
        RDom r(0, few), s(0, many);
        light(x) = 1.0f;
        light(x) = sqrt(light(x) + r);
        heavy(x) = 1.0f;
        heavy(x) = sqrt(heavy(x) + s);
        out(x) = light(x) + heavy(x);
        light.compute_root();
        heavy.compute_root();
        out.realize({100});)",
                             .runs = 1});
    EXPECT_THAT(shares["heavy.update(0)"] / shares["light.update(0)"], testing::AllOf(testing::Gt(5), testing::Lt(25)));
}

} // namespace
} // namespace lw
