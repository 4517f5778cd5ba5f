#include "engine/live/compare/compare.h"
#include "engine/live/compare/duel.h"
#include "tests/unit/live/compare/versions.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>

namespace lw {
namespace {

using testing::AnyOf;
using testing::HasSubstr;

/// A process that this one has started besides `known`, or 0.
int other_child(int known) {
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        std::ifstream stat(entry.path() / "stat");
        int id = 0;
        int parent = 0;
        std::string name;
        char state = 0;
        if (stat >> id >> name >> state >> parent && parent == getpid() && id != known) {
            return id;
        }
    }
    return 0;
}

class Baseline : public testing::Test {
protected:
    static std::shared_ptr<const ComparedResult> await_verdict(Recorder& recorder) {
        auto result = recorder.await<ComparedResult>();
        return result->settled ? result : await_verdict(recorder);
    }

    Entrant enter(const Request& request) { return prepare_entrant({}, request, inputs_, {}); }
    Entrant rival(const Request& request, const Entrant& current) {
        return prepare_rival({}, request, *current.lowered, inputs_, {});
    }
    std::string why_no_rival(const Request& request, const Entrant& current) {
        try {
            rival(request, current);
            return "";
        } catch (const VersionFailed& failed) {
            return first_error(*failed.failure);
        }
    }

    Scratch scratch_;
    InputStore inputs_{read_data_file, {}};
};

TEST_F(Baseline, RunsOnTheSizesInputsAndScalarsOfTheOtherVersion) {
    Request old = mixer(1);
    old.text = replaced(replaced(old.text, "{64, 16}", "{5, 5}"), "\"salt\", 7", "\"salt\", 9");
    old.bindings["input"] = "gone.png";
    const Entrant current = enter(mixer(2));
    const Entrant baseline = rival(old, current);
    EXPECT_EQ(to_string(baseline.lowered->parameters.outputs[0].shape), "64 × 16");
    EXPECT_EQ(baseline.task.scalars.at(0).payload, 7);
    EXPECT_EQ(baseline.task.inputs.at(0), current.task.inputs.at(0));
}

TEST_F(Baseline, KeepsItsOwnHeadersAndGeneratorParams) {
    const std::string text = R"(#include "step.h"
        struct G : Generator<G> {
            GeneratorParam<int> width{"width", 4};
            Output<Buffer<int, 1>> ramp{"ramp"};
            void generate() { Var x; ramp(x) = x * step; ramp.vectorize(x, width); }
        };
        HALIDE_REGISTER_GENERATOR(G, g))";
    const std::string header = scratch_.write("step.h", "const int step = 2;");
    const Request old = enter({scratch_.path("g.cpp"), text, {{"width", "8"}}}).lowered->request;
    scratch_.write("step.h", "const int step = 3;");
    const Entrant baseline = rival(old, enter({scratch_.path("g.cpp"), text, {{"width", "16"}}}));
    EXPECT_EQ(baseline.task.recipe.files.at(header), "const int step = 2;");
    EXPECT_EQ(baseline.task.recipe.bindings.at("width"), "8");
}

TEST_F(Baseline, SaysWhyItCannotRunAtThisSize) {
    const Entrant current = enter(mixer(1));
    EXPECT_THAT(why_no_rival(mixer(1, "doubled.split(y, y, xi, 32);"), current), HasSubstr("32"));
    EXPECT_THAT(why_no_rival({.text = "Var x; Func f; f(x) = x;"}, current),
                HasSubstr("computes 1024 and the other 64 × 16"));
}

TEST_F(Baseline, TurnsAreMirroredSoThatADriftCancels) {
    const Entrant before = enter(mixer(1));
    Duel duel(before, enter(mixer(1)));
    std::string order;
    std::optional<ComparedResult> result;
    for (double ms = 10; !result || !result->settled; ms *= 1.02) {
        order += duel.next().lowered == before.lowered ? 'A' : 'B';
        result = duel.take({.ms = ms});
    }
    EXPECT_EQ(result->total.verdict, TimeChange::Verdict::WithinNoise);
    EXPECT_EQ(2 * result->rounds, std::ssize(order));
    for (size_t at = 0; at + 4 <= order.size(); at += 4) {
        EXPECT_THAT(order.substr(at, 4), AnyOf("ABBA", "BAAB"));
    }
}

TEST_F(Baseline, FollowsEachRevisionAndNamesTheStageThatLost) {
    Recorder recorder(with_real_worker());
    recorder.session().set_baseline(mixer(1));
    recorder.submit(mixer(3000));
    const auto measured = recorder.await_settled();
    const auto slower = await_verdict(recorder);
    ASSERT_FALSE(slower->failure) << first_error(*slower->failure);
    EXPECT_EQ(slower->after.lowered, measured->lowered);
    EXPECT_EQ(slower->total.verdict, TimeChange::Verdict::Slower);
    EXPECT_EQ(slower->stages.at(0).name, "mixed.update(0)");
    EXPECT_EQ(slower->find(slower->stages[0].after), slower->stages.data());

    // Pinning another needs no new revision.
    recorder.session().set_baseline(mixer(1, "mixed.compute_at(nowhere, x);"));
    const auto broken = await_verdict(recorder);
    ASSERT_TRUE(broken->failure);
    EXPECT_TRUE(broken->failure_is_of_before);
    EXPECT_THAT(first_error(*broken->failure), HasSubstr("nowhere"));
}

TEST_F(Baseline, OneThatFailsAsItRunsCostsTheRevisionNothing) {
    Request failing = mixer(1);
    failing.text = replaced(failing.text, "mixed(x, y) * 2", R"(require(x < 3, mixed(x, y), "too far"))");
    Recorder recorder(with_real_worker());
    recorder.session().set_baseline(failing);
    recorder.submit(mixer(1));
    const auto result = await_verdict(recorder);
    ASSERT_TRUE(result->failure);
    EXPECT_THAT(Recorder::messages_of(*result->failure), testing::AllOf(HasSubstr("too far"), HasSubstr("cpp:8:")));
    recorder.session().request_listing(ListingKind::Llvm);
    EXPECT_FALSE(recorder.await<ListingResult>()->listing.lines.empty());
}

TEST_F(Baseline, OneThatNeverEndsGivesWayToAnEdit) {
    Recorder recorder(with_real_worker());
    recorder.session().set_baseline(Request{.text = std::string(endless_sketch)});
    recorder.submit({.text = R"(Var x; Func f; f(x) = x; f.realize({1});)", .runs = 1});
    recorder.await_settled();
    const int worker = recorder.session().worker_id();
    int second = 0;
    ASSERT_TRUE(eventually([&] { return (second = other_child(worker)) != 0; }));
    recorder.submit(mixer(1));
    recorder.await<MeasuredResult>();
    EXPECT_EQ(recorder.session().worker_id(), worker);
    EXPECT_FALSE(is_running(second));
}

TEST_F(Baseline, TwoVersionsCompareWithoutASession) {
    const ComparedResult faster = compare_versions(with_real_worker(), mixer(3000), mixer(1));
    ASSERT_FALSE(faster.failure) << first_error(*faster.failure);
    EXPECT_TRUE(faster.settled);
    EXPECT_EQ(faster.total.verdict, TimeChange::Verdict::Faster);
    EXPECT_EQ(faster.stages.back().name, "mixed.update(0)");

    const ComparedResult broken = compare_versions(with_real_worker(), mixer(1), mixer(1, "oops"));
    ASSERT_TRUE(broken.failure);
    EXPECT_FALSE(broken.failure_is_of_before);
}

TEST_F(Baseline, TheHostCompetesWithADevice) {
    Request on_device = mixer(1, "doubled.gpu_tile(x, xi, 16);");
    on_device.target = "host-vulkan";
    const ComparedResult result = compare_versions(with_real_worker(), mixer(1), on_device);
    ASSERT_FALSE(result.failure) << first_error(*result.failure);
    EXPECT_EQ(result.before.profile.device, "");
    EXPECT_NE(result.after.profile.device, "");
}

} // namespace
} // namespace lw
