#include "engine/live/probes/stage_values.h"
#include "tests/unit/pictures/pictured.h"

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class StageValues : public Pictured {
protected:
    std::shared_ptr<const StageImageResult> image_of(const std::string& name) {
        recorder_.session().request_probe({Probe::Kind::StageImage, func_named(name)});
        return recorder_.await<StageImageResult>();
    }

    std::vector<double> values_in(const std::string& name, size_t value = 0) {
        const auto image = image_of(name);
        EXPECT_EQ(image->problem, "");
        return values_of(*image->values.at(value).array);
    }
};

TEST_F(StageValues, AreTheSameUnderEverySchedule) {
    const std::string algorithm = R"(Func f("f"), g("g"); f(x, y) = x + 10 * y; g(x, y) = f(x - 1, y) + f(x, y + 1);)";
    const std::vector<std::pair<std::string, std::string>> schedules{
        {"", "host"},
        {"g.bound(x, 0, 2); f.compute_root().bound(y, -4, 16).memoize();", "host"},
        {"f.store_root().compute_at(g, y).fold_storage(y, 2);", "host"},
        {"f.compute_root().vectorize(x, 16, TailStrategy::RoundUp).align_bounds(y, 8); g.parallel(y);", "host"},
        {"f.in().compute_at(g, x); g.specialize(g.output_buffer().width() > 1).unroll(x, 2);", "host"},
        {"g.gpu_tile(x, y, xi, yi, 2, 2); f.compute_at(g, x).gpu_threads(x, y);", "host-vulkan -device=lavapipe"}};
    for (const auto& [schedule, target] : schedules) {
        SCOPED_TRACE(schedule);
        submit(algorithm + schedule, Goal::RunOnce, {{0, 2}, {0, 2}}, target);
        EXPECT_EQ(image_of("f")->needed, (Shape{{-1, 3}, {0, 3}}));
        EXPECT_THAT(values_in("f"), ElementsAre(-1, 0, 1, 9, 10, 11, 19, 20, 21));
    }
}

TEST_F(StageValues, ComeFromTheSameInputAndLeaveTheOutputAlone) {
    submit(R"(Func f("f"), g("g"); f(x, y) = in(x, y) / 2; g(x, y) = f(x, y) + 1;)", Goal::RunOnce, {{0, 3}, {0, 2}});
    const std::vector<double> output = values_of(*measured_->outputs[0].array);
    std::vector<double> values = values_in("f");
    std::ranges::for_each(values, [](double& value) { value += 1; });
    EXPECT_EQ(values, output);
    EXPECT_EQ(values_of(*measured_->outputs[0].array), output);
}

TEST_F(StageValues, HaveAllUpdatesAndEachValueOfATuple) {
    submit(R"(Func h("h"), g("g"); RDom r(0, 6);
              h(x) = Tuple(0, 0.5f);
              h(r % 3) = Tuple(h(r % 3)[0] + r, h(r % 3)[1] * 2);
              g(x) = h(x)[0] + h(x)[1];)",
           Goal::RunOnce, {{0, 2}});
    EXPECT_EQ(image_of("h")->values.at(1).name, "h.1");
    EXPECT_THAT(values_in("h", 0), ElementsAre(3, 5, 7));
    EXPECT_THAT(values_in("h", 1), ElementsAre(2, 2, 2));
}

TEST_F(StageValues, ExistForAnIntermediateOfRfactorAndForASingleValue) {
    submit(R"(Func total("total"), g("g"); RDom r(0, 6); RVar ro("ro"), ri("ri");
              total() = 0; total() += r;
              g(x) = total() + x;
              total.compute_root().update().split(r, ro, ri, 3).rfactor(ro, xo).compute_root().update().parallel(xo);)",
           Goal::RunOnce, {{0, 2}});
    EXPECT_THAT(values_in("total_intm"), ElementsAre(3, 12));
    EXPECT_THAT(values_in("total"), ElementsAre(15));
}

TEST_F(StageValues, ThatHaveNoBoundsAreRefusedAndTheRevisionLivesOn) {
    submit(R"(Func f("f"), e("e"), g("g"); f(x) = x * 2; e(x, y) = x; g(x, y) = f(in(x, y)) + e(x, y);)", Goal::RunOnce,
           {{0, 2}, {0, 1}});
    const auto refused = image_of("f");
    EXPECT_TRUE(refused->values.empty());
    EXPECT_THAT(refused->problem, HasSubstr("'f'"));
    EXPECT_THAT(values_in("e"), ElementsAre(0, 1));
}

TEST(StageCrop, GivesUpOuterDimensionsFirstAndKeepsChannels) {
    EXPECT_EQ(cropped_to({{0, 100}, {0, 100}, {5, 64}}, 80'000), (Shape{{0, 100}, {0, 100}, {5, 8}}));
    EXPECT_EQ(cropped_to({{0, 400}, {0, 100}, {0, 3}}, 60'000), (Shape{{0, 200}, {0, 100}, {0, 3}}));
    EXPECT_EQ(cropped_to({{0, 7}}, 7), (Shape{{0, 7}}));
}

} // namespace
} // namespace lw
