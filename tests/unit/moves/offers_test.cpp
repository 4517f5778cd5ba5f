#include "engine/base/cancel.h"
#include "engine/live/moves/levels.h"
#include "tests/unit/moves/tuning.h"

namespace lw {
namespace {

using testing::Contains;

const Nest::Node& node_with(const Tuning& tuning, std::string_view key) {
    for (const Nest::Node* node : all_nodes(tuning.version().nest.roots)) {
        if (node->key == key) {
            return *node;
        }
    }
    throw std::runtime_error(fmt::format("no node has the key {}", key));
}

FuncId func_named(const Tuning& tuning, std::string name) {
    const Pipeline& pipeline = *tuning.version().pipeline;
    return pipeline.stages[find_stage(pipeline, {std::move(name)})].func;
}

std::vector<std::string> labels_at(const Tuning& tuning, std::string_view key) {
    std::vector<std::string> labels;
    offer_moves(tuning.version(), node_with(tuning, key), [&](const Offer& offer) { labels.push_back(offer.label); });
    return labels;
}

TEST(Offers, LeaveOutWhatWouldRace) {
    const Tuning tuning(R"(Var x("x");
RDom r(1, 63, "r");
Func scan("scan");
scan(x) = x;
scan(r) = scan(r - 1) * 3;
scan.realize({64});
)");
    EXPECT_THAT(labels_at(tuning, "scan x"), Contains("Run x in parallel"));
    EXPECT_THAT(labels_at(tuning, "scan.update(0) r"), Contains("Unroll r by 2"));
    EXPECT_THAT(labels_at(tuning, "scan.update(0) r"),
                Not(Contains(testing::ContainsRegex("parallel|Vectorize|rfactor|GPU"))));
}

TEST(Offers, LightTheLegalPlaces) {
    const Tuning tuning(blur_with("out.split(y, yo, yi, 8).parallel(yo);\nb.compute_at(out, yi);\n"));
    std::vector<std::string> keys;
    const DropSink note = [&](const Drop& drop) { keys.push_back(drop.key); };
    compute_drops(tuning.version(), func_named(tuning, "b"), note);
    EXPECT_THAT(std::exchange(keys, {}), ElementsAre("", "out yo", "out x", "out (values)"));
    store_drops(tuning.version(), func_named(tuning, "b"), note);
    EXPECT_THAT(std::exchange(keys, {}), ElementsAre("out yo"));
    loop_drops(tuning.version(), node_with(tuning, "out x"), note);
    EXPECT_THAT(keys, ElementsAre("out yo", "out yi"));
}

TEST(Offers, PredictWorkAndMemory) {
    Tuning tuning(blur_with(""));
    const Prediction inline_cost = predict(tuning.version());
    tuning.make({{"b"}, Move::Compute{at_root}});
    const Prediction root_cost = predict(tuning.version());
    EXPECT_EQ(inline_cost.memory, 0);
    EXPECT_EQ(root_cost.memory, 512 * 257 * 4);
    EXPECT_LT(root_cost.work, inline_cost.work);

    tuning.make({{"b"}, Move::Mark{"x", LoopKind::Vector, Move::Factor{8}}});
    tuning.make({{"out"}, Move::Mark{"x", LoopKind::Vector, Move::Factor{8}}});
    EXPECT_EQ(prediction_text(root_cost, predict(tuning.version())), "same work and memory");
    EXPECT_DOUBLE_EQ(predict(tuning.version()).steps, root_cost.steps / 8);
}

TEST(Offers, RespectTheSize) {
    const Tuning tuning(blur_with("out.split(x, x, xi, 100);\n"));
    EXPECT_THAT(tuning.refusal({{"out"}, Move::SetTail{"xi", Tail::RoundUp}}), HasSubstr("at this size"));
}

TEST(Offers, StopWhenAsked) {
    const Tuning tuning(blur_with(""));
    const std::stop_source source;
    int count = 0;
    const OfferSink stop_at_first = [&](const Offer&) { count += std::stop_source(source).request_stop() ? 1 : 100; };
    EXPECT_THROW(offer_moves(tuning.version(), node_with(tuning, "out y"), stop_at_first, source.get_token()),
                 Cancelled);
    EXPECT_EQ(count, 1);
}

TEST(TextEdits, ComposeIntoTheSmallestEdit) {
    TextEdit first;
    first.replace(4, 7, "2");
    first.insert(0, "<");
    TextEdit second;
    second.replace(5, 6, "two");
    second.insert(12, ">");
    const TextEdit both = composed("one two three", first, second);
    EXPECT_EQ(both.replacements, (std::vector<TextEdit::Replacement>{{0, 0, "<"}, {13, 13, ">"}}));
    EXPECT_THROW(first.replace(5, 9, ""), InternalError);
}

} // namespace
} // namespace lw
