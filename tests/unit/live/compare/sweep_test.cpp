#include "engine/live/compare/racetrack.h"
#include "engine/live/compare/sweep.h"
#include "tests/unit/live/compare/versions.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using State = SweepPoint::State;

class Sweeps : public testing::Test {
protected:
    static std::shared_ptr<const LoweredResult> lowered(const Request& request) {
        InputStore inputs({}, {});
        return prepare_entrant({}, request, inputs, {}).lowered;
    }
    static Sweep of_rounds(const std::vector<int64_t>& values) {
        const Request request = mixer(777);
        const auto at = static_cast<uint32_t>(request.text.find("777"));
        return plan_factor_sweep(request, SourceFile(request.path, request.text), {FileId{0}, at, at + 3}, values);
    }

    Scratch scratch_;
};

TEST_F(Sweeps, ValuesDoubleOrStep) {
    EXPECT_THAT(sweep_values(3, 24), ElementsAre(3, 6, 12, 24));
    EXPECT_THAT(sweep_values(0, 4), ElementsAre(0, 1, 2, 4));
    EXPECT_THAT(sweep_values(8, 30, 8), ElementsAre(8, 16, 24));
    EXPECT_THAT(sweep_values(5, 4), ElementsAre());
    EXPECT_EQ(sweep_values(1, INT64_MAX).size(), 63);
    EXPECT_EQ(sweep_values(1, 1000, 1).size(), 64);
}

TEST_F(Sweeps, SizesKeepWhatDividesBothEnds) {
    std::vector<std::string> sizes;
    for (const Shape& size : sizes_between({{0, 128}, {0, 72}, {0, 3}}, {{0, 1920}, {0, 1080}, {0, 3}}, 3)) {
        sizes.push_back(to_string(size));
    }
    EXPECT_THAT(sizes, ElementsAre("128 × 72 × 3", "512 × 280 × 3", "1920 × 1080 × 3"));
    EXPECT_EQ(sizes_between({{0, 1}}, {{0, 2}}, 9).size(), 2);
}

TEST_F(Sweeps, ASymbolicFactorStaysSo) {
    const auto version = lowered(mixer(1, "const int lanes = 4;\ndoubled.split(x, x, xi, 2 * lanes).parallel(y, 2);"));
    const std::vector<SweepFactor> factors = sweep_factors(*version);
    ASSERT_THAT(factors, ElementsAre(Field(&SweepFactor::label, "doubled: split x by 2 * lanes"),
                                     Field(&SweepFactor::label, "doubled: parallel y by 2")));
    EXPECT_THAT(factors[0].suggested, ElementsAre(4, 8, 16, 32, 64, 128));
    const Sweep plan = plan_factor_sweep(*version, factors[0], std::vector<int64_t>{16, 8});
    EXPECT_EQ(plan.points.at(0).request.text, version->request.text);
    EXPECT_THAT(plan.points.at(1).request.text, HasSubstr("split(x, x, xi, 4 * lanes)"));
}

TEST_F(Sweeps, FindTheBestAndHoldTheOthersAgainstIt) {
    double progress = 0;
    const Sweep sweep = run_sweep(with_real_worker(), of_rounds({3000, 1}), {}, [&](const Sweep& so_far) {
        EXPECT_GE(so_far.progress, std::exchange(progress, so_far.progress));
    });
    EXPECT_TRUE(sweep.settled);
    EXPECT_EQ(progress, 1);
    EXPECT_EQ(sweep.best, 0);
    EXPECT_EQ(sweep.points.at(0).against_best->verdict, TimeChange::Verdict::WithinNoise);
    EXPECT_EQ(sweep.points.at(1).against_best->verdict, TimeChange::Verdict::Slower);
}

TEST_F(Sweeps, TellWhyASizeCannotRunAndGoOn) {
    const std::vector<Shape> sizes{{{0, 64}, {0, 4}}, {{0, 8}, {0, 4}}};
    const Sweep sweep = run_sweep(with_real_worker(), plan_size_sweep(mixer(1, "doubled.vectorize(x, 16);"), sizes));
    ASSERT_THAT(sweep.points,
                ElementsAre(Field(&SweepPoint::state, State::Illegal), Field(&SweepPoint::state, State::Measured)));
    EXPECT_THAT(sweep.points[0].problem, HasSubstr("16"));
    EXPECT_EQ(sweep.points[1].output_points, 256);
    EXPECT_EQ(sweep.best, 1);
}

TEST_F(Sweeps, OneWithNoLegalPointHasNoBest) {
    const Sweep sweep = run_sweep(with_real_worker(), plan_size_sweep(mixer(1, "oops"), std::vector<Shape>{{{0, 4}}}));
    EXPECT_TRUE(sweep.settled);
    EXPECT_FALSE(sweep.best);
}

TEST_F(Sweeps, KeepWhatTheyHaveWhenStopped) {
    std::stop_source stop;
    const Sweep sweep =
        run_sweep(with_real_worker(), of_rounds({1, 2}), stop.get_token(), [&](const Sweep&) { stop.request_stop(); });
    EXPECT_FALSE(sweep.settled);
    EXPECT_THAT(sweep.points,
                ElementsAre(Field(&SweepPoint::state, State::Measured), Field(&SweepPoint::state, State::Waiting)));
}

TEST_F(Sweeps, ARunnerThatNeverEndsDropsOut) {
    InputStore inputs({}, {});
    std::vector<Racer> racers{{prepare_entrant({}, {.text = std::string(endless_sketch)}, inputs, {})}};
    Racetrack track(with_real_worker(std::chrono::milliseconds(200)), {});
    track.run_round(racers, {.timed_ms = 1});
    ASSERT_TRUE(racers[0].failure);
    EXPECT_TRUE(racers[0].failure->timed_out);
    EXPECT_THAT(racers[0].ms, ElementsAre());
}

} // namespace
} // namespace lw
