// The reference evaluator judges everything else, so here it is held against values worked out by hand.

#include "engine/base/cancel.h"
#include "engine/front/front.h"
#include "engine/runtime/comparison.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace lw {
namespace {

FrontResult read_algorithm(const std::string& statements) {
    FrontResult front = read_document({.path = "sketch.cpp", .text = "Var x; Func f, g; RDom r(0, 4);\n" + statements});
    EXPECT_TRUE(front.pipeline) << render(front.diagnostics.all().front(), front.sources);
    return front;
}

Reference reference_without_inputs(const Pipeline& pipeline, int64_t budget = Reference::default_budget,
                                   std::function<void()> now_and_then = {}) {
    const auto nothing = [](BufferId, std::span<const int64_t>) { return std::optional<Scalar>(); };
    return {pipeline, {.read = nothing}, budget, std::move(now_and_then)};
}

/// The first element of the output from 0 to 3, with `?` for any value and `!` for a read outside an input.
std::string meaning_of(const std::string& statements) {
    const FrontResult front = read_algorithm(statements);
    Reference reference = reference_without_inputs(front.pipeline.value());
    std::string text;
    for (int64_t x = 0; x < 4; x++) {
        const Meaning meaning = reference.at(front.pipeline->outputs.front().func, std::span(&x, 1));
        const char* mark = meaning.state == Meaning::State::Unspecified ? "?" : "!";
        text += x > 0 ? " " : "";
        text += meaning.state == Meaning::State::Known ? fmt::to_string(meaning.value.to_double()) : mark;
    }
    return text;
}

TEST(Reference, GivesWhatTheDefinitionsSay) {
    const std::pair<const char*, const char*> table[] = {
        {"f(x) = (x - 3) / 2; g(x) = f(x) * f(3 - x) + f(x);", "-2 0 0 0"},
        {"f(x) = x; f(r + 1) += f(r);", "0 1 3 6"},
        {"f(x) = 0; f(r * r % 3) += 1;", "2 2 0 0"},
        {"RDom s(0, 2, 0, 2); f(x) = x; f(x) = f(x) * 10 + s.x + 2 * s.y;", "123 10123 20123 30123"},
        {"RDom s(0, 0); f(x) = x; f(x) += s + 1;", "0 1 2 3"},
        {"r.where(r < x); f(x) = 0; f(x) += r + 1;", "0 1 3 6"},
        {"f(x) = Tuple(x, 1); f(x) = Tuple(f(x)[1] + 0 * r, f(x)[0] + f(x)[1]);", "3 5 7 9"},
        {"f(x) = Tuple(x, 5); f(x)[1] = 7; g(x) = f(x)[0] * 10 + f(x)[1];", "7 17 27 37"},
        {"f(x) = x; f(x) = select(x % 2 == 0, 9, undef<int>());", "9 1 9 3"},
        {"f(x) = undef<int>(); f(2) = 5; g(x) = f(x) + 1;", "? ? 6 ?"},
        {"f(x) = x; f(scatter(0, 3)) = f(gather(3, 0));", "3 1 2 0"},
        {"f(x) = argmin(abs(r - x) / 2)[0];", "0 0 1 2"},
        {"f(x) = print(require(x < 4, x * 2, x));", "0 2 4 6"},
        {"Buffer<float> b(3); b(0) = 0.5f; b(1) = 2; b(2) = -1; f(x) = b(x);", "0.5 2 -1 !"},
        {"ImageParam in(Int(32), 1); f(x) = select(x < 2, x, in(x));", "0 1 ! !"},
        {"f(x) = 6.0f / cast<float>(x);", "? 6 3 2"},
        {"f(x) = x; g(x) = 0; g(x) += f(x + r); f.in().compute_root(); Var u; g.update().rfactor(r, u);", "6 10 14 18"},
        {"f(x) = x; for (int i = 0; i < 1000; i++) { Func h; h(x) = (f(x) + f(x)) / 2 + 1; f = h; }",
         "1000 1001 1002 1003"},
    };
    for (const auto& [statements, values] : table) {
        EXPECT_EQ(meaning_of(statements), values) << statements;
    }
}

TEST(Reference, StopsAtARequirementAtItsBudgetAndWhenAsked) {
    EXPECT_THROW(meaning_of("f(x) = require(x < 3, x);"), RequirementFailed);
    const FrontResult endless = read_algorithm("RDom s(0, 2000000000); f(x) = 0; f(x) = f(x) ^ s;");
    const Pipeline& pipeline = endless.pipeline.value();
    const int64_t point[] = {0};
    const FuncId func = pipeline.outputs.front().func;
    EXPECT_THROW(reference_without_inputs(pipeline, 10'000).at(func, point), OverBudget);
    int calls = 0;
    const auto cancel_soon = [&] { return ++calls < 3 ? void() : throw Cancelled(); };
    EXPECT_THROW(reference_without_inputs(pipeline, INT32_MAX, cancel_soon).at(func, point), Cancelled);
}

/// How many of these values from 0 on count as differing from the algorithm's.
int64_t differences_from(const std::string& statements, const std::vector<double>& values) {
    const FrontResult front = read_algorithm(statements);
    const BufferId id = front.pipeline.value().outputs.front().buffers.front();
    const Type type = front.pipeline->ir->buffers[id].type;
    Arguments arguments;
    const Buffer& output = arguments.buffers[id] = Buffer::allocate(type, {{0, std::ssize(values)}});
    for (size_t x = 0; x < values.size(); x++) {
        write_element(Scalar::from_double(type, values[x]), output.data() + x * type.bytes());
    }
    return compare_with_reference(*front.pipeline, arguments).differing;
}

TEST(Reference, ComparisonAllowsForRoundingAndNothingElse) {
    EXPECT_EQ(differences_from("f(x) = x * 1000;", {0, 1001, 2000}), 1);
    EXPECT_EQ(differences_from("f(x) = x * 1000.0f;", {0.1, 1000, 2000.1}), 0);
    EXPECT_EQ(differences_from("f(x) = x * 1000.0f;", {0, 1001, std::nan("")}), 2);
    // Only the even points lie at a step of the cast.
    EXPECT_EQ(differences_from("f(x) = cast<int>(x * 1.5f + 1);", {0, 2, 3, 5}), 0);
    EXPECT_EQ(differences_from("f(x) = cast<int>(x * 1.5f + 1);", {1, 1, 4, 4}), 2);
    EXPECT_EQ(differences_from("f(x) = cast<int>(x * 1.0f);", {9, 9, 9, 9}), 3);
}

} // namespace
} // namespace lw
