#include "engine/ir/print.h"
#include "engine/live/playback/sample_inputs.h"
#include "engine/live/preparation.h"
#include "engine/lower/witness/witnessed_program.h"
#include "engine/runtime/interpreter.h"
#include "tests/property/making/case.h"
#include "tests/unit/trace/audit.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace lw {
namespace {

/// The ordinary interpreter, noting the buffer, coordinates and value of each store.
class StoreLogger : public Interpreter {
public:
    explicit StoreLogger(const Ir& ir) : Interpreter(ir, [this](StmtId id) { return see(id); }) { printer = {}; }

    std::vector<int64_t> log;

private:
    bool see(StmtId id) {
        begin_lane(0);
        statement_stamp_ = lane_stamp_;
        if (const auto* allocate = ir_[id].as<Allocate>()) {
            execute(id, *allocate);
            std::vector<Buffer::Dimension> shape = buffer(allocate->buffer).dimensions();
            std::memset(buffer(allocate->buffer).data(), 0,
                        make_dense(shape) * buffer(allocate->buffer).type().bytes());
            return true;
        }
        const auto* store = ir_[id].as<Store>();
        for (int lane = 0; store && lane < store->value->type.lanes; lane++) {
            begin_lane(lane);
            if (!store->mask || evaluate(store->mask).payload != 0) {
                log.insert(log.end(), {store->buffer.index, evaluate(store->value).payload});
                std::ranges::transform(evaluate_all(store->coordinates), std::back_inserter(log), &Scalar::payload);
            }
        }
        return false;
    }
};

/// At the sizes of a playback.
std::vector<int64_t> stores_made_by(const Pipeline& pipeline, StmtId program, const Parameters& parameters) {
    const Setup setup{.parameters = parameters, .inputs = std::vector<SharedArray>(parameters.inputs.size())};
    Sizes sizes;
    std::ranges::transform(parameters.inputs, std::back_inserter(sizes.inputs), &Parameters::Buffer::shape);
    std::vector<Scalar> scalars;
    std::ranges::transform(parameters.scalars, std::back_inserter(scalars), &Parameters::ScalarParam::value);
    const LaidOut laid_out(pipeline, scalars, playback_inputs(setup, sizes), output_arrays(setup));
    StoreLogger logger(*pipeline.ir);
    logger.run(program, laid_out.arguments());
    return std::move(logger.log);
}

void expect_no_effect_of_witnesses(const Request& request, const LoweredResult& played) {
    Recipe recipe;
    const std::shared_ptr<Program> plain = read_request(request, recipe, {});
    ASSERT_TRUE(lower_program(*plain, {}));
    EXPECT_TRUE(stores_made_by(plain->pipeline(), plain->lowered->program, played.parameters) ==
                stores_made_by(*played.pipeline, witnessed_program(*played.lowered), played.parameters));
    const auto lines_in = [](const Pipeline& pipeline, const Lowered& lowered) {
        return std::ranges::count(to_string(*pipeline.ir, lowered.program), '\n');
    };
    EXPECT_EQ(lines_in(plain->pipeline(), *plain->lowered), lines_in(*played.pipeline, *played.lowered));
}

/// LOOPWRIGHT_TRACE_SEEDS asks for a longer run.
void try_random_cases(bool is_for_gpu) {
    constexpr size_t most_audited = 10'000;
    const char* asked = std::getenv("LOOPWRIGHT_TRACE_SEEDS");
    const int seeds = asked ? std::atoi(asked) : 200;
    int played = 0;
    for (int seed = 0; seed < seeds; seed++) {
        const property::Case test = property::random_case(seed, {.is_for_gpu = is_for_gpu});
        const std::string source = property::source_of(test);
        SCOPED_TRACE(fmt::format("seed {}", seed));
        const property::Trial& trial = test.trials.front();
        const Request request{.path = "case.cpp",
                              .text = source,
                              .bindings = {{"p", std::to_string(trial.p)},
                                           {"k", std::to_string(trial.k)},
                                           {"flag", std::to_string(trial.flag)}},
                              .target = property::target_in(source)};
        const Shape size{{trial.min[0], trial.extent[0]}, {trial.min[1], trial.extent[1]}};
        const Playback playback =
            make_playback(request, {.size = size, .threads = 1 + seed % 4, .with_listing = false});
        EXPECT_EQ(playback.problem.find("fault of ours"), std::string::npos) << playback.problem << "\n" << source;
        if (!playback.replay || playback.replay->trace().events.size() > most_audited) {
            continue;
        }
        played++;
        EXPECT_EQ(fault_in_structure(playback) + fault_in_tails(playback) + fault_in_meaning(playback), "") << source;
        expect_no_effect_of_witnesses(request, *playback.lowered);
    }
    testing::Test::RecordProperty("played", played);
    EXPECT_GT(played, seeds / 2);
}

TEST(RandomTraces, AgreeWithTheAlgorithmAndTheOrdinaryProgram) {
    try_random_cases(false);
}

TEST(RandomTraces, AgreeOnADeviceToo) {
    try_random_cases(true);
}

} // namespace
} // namespace lw
