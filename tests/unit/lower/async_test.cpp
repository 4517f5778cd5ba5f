// The interpreter lets a producer run until it must wait, so the order of the productions shows how far ahead it gets.

#include "tests/unit/lower/trace.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// `k` marks each turn of the consumer.
Sketch relay(const std::string& schedule) {
    return Sketch(
        "Func h, g, k, f; Param<int> p(\"p\", 5); h(x, y) = in(x, y) + y; g(x, y) = h(x, y) - h(x + 1, y + 1);"
        "k(x, y) = g(x, y) + 2 * g(x, y + 1); f(x, y) = k(x, y);\n" +
        schedule);
}

size_t longest_lead(const Sketch& sketch) {
    int lead = 0;
    int longest = 0;
    for (const char func : trace(sketch, 3, 12).productions) {
        lead += (func == 'g' ? 1 : 0) - (func == 'k' ? 1 : 0);
        longest = std::max(longest, lead);
    }
    return longest;
}

TEST(Async, TheProducerRunsAsFarAheadAsItsStorageAllows) {
    const std::pair<std::string, size_t> cases[] = {
        {"g.compute_at(f, y).store_root().fold_storage(y, 5);", 1},
        {"g.compute_at(f, y).async();", 1},
        {"g.compute_at(f, y).store_root().async();", 1},
        {"g.compute_at(f, y).store_root().fold_storage(y, 5).async();", 4},
        {"g.compute_at(f, y).store_root().fold_storage(y, p + 1).async();", 5},
        {"g.compute_at(f, y).store_root().fold_storage(y, 64).async();", 12},
        {"g.compute_at(f, y).hoist_storage_root().ring_buffer(3).async();", 3},
        {"g.compute_at(f, y).hoist_storage_root().ring_buffer(p).async();", 5},
    };
    for (const auto& [schedule, lead] : cases) {
        SCOPED_TRACE(schedule);
        const Sketch sketch = relay("k.compute_at(f, y);" + schedule);
        ASSERT_EQ(any_fault(sketch), "");
        EXPECT_EQ(longest_lead(sketch), lead);
    }
}

TEST(Async, ResultsAreRightWhicheverSideLeads) {
    const std::string schedules[] = {
        "g.compute_root().async(); h.compute_root().async();",
        "g.compute_at(f, y).store_root().fold_storage(y, 4).async(); h.compute_at(g, y);",
        "g.compute_at(f, y).store_root().async(); h.compute_at(f, y).store_root().fold_storage(y, 7).async();",
        "g.compute_at(f, y).store_root().async(); h.compute_at(g, y).store_root().async();",
        "g.compute_at(f, y).async(); h.compute_at(f, y).store_root().async(); k.compute_at(f, x).async();",
        "f.split(y, yo, yi, 4).parallel(yo); g.compute_at(f, yi).store_at(f, yo).fold_storage(y, 3).async();",
        "f.split(y, yo, yi, 5); g.compute_at(f, yi).store_root().fold_storage(y, 3).async();",
        "f.reorder(y, x); g.compute_at(f, y).store_root().async().vectorize(y, 2);",
        "f.specialize(p > 2).unroll(x, 2); g.compute_at(f, y).store_root().fold_storage(y, 4).async();",
        "f.tile(x, y, xo, yo, xi, yi, 4, 3); g.compute_at(f, xo).hoist_storage_root().ring_buffer(3).async();",
        ("f.split(y, yo, yi, 4, TailStrategy::GuardWithIf); g.compute_at(f, "
         "x).hoist_storage_root().ring_buffer(2).async();"),
        "g.compute_at(f, x).store_at(f, y).hoist_storage_root().ring_buffer(2).async();",
    };
    for (const std::string& schedule : schedules) {
        SCOPED_TRACE(schedule);
        const Sketch sketch = relay(schedule);
        ASSERT_EQ(any_fault(sketch), "");
        EXPECT_EQ(sketch.messages(), "");
        EXPECT_FALSE(statements_in<Fork>(sketch).empty());
    }
}

TEST(Async, EachThreadThatReadsAFuncWaitsForIt) {
    const Sketch sketch("Func h, g, f; h(x, y) = in(x, y) + y; g(x, y) = h(x, y + 1) * 3; f(x, y) = g(x, y) + h(x, y);"
                        "h.compute_at(f, y).store_root().fold_storage(y, 4).async();"
                        "g.compute_at(f, y).store_root().fold_storage(y, 8).async();");
    EXPECT_EQ(any_fault(sketch), "");
    EXPECT_EQ(statements_in<Fork>(sketch).size(), 2);
    EXPECT_TRUE(sketch.compiled_code_agrees(sketch.run(9, 40)));
}

TEST(Async, AnUpdateNeverSpoilsWhatIsBeingRead) {
    const std::string algorithm = "Func g, f; g(x, y) = y; g(x, y) += in(x, y); f(x, y) = g(x, y) + g(x + 1, y + 1);";
    const Sketch strips(algorithm + "f.split(y, yo, yi, 4); g.compute_at(f, yi).store_root().async();");
    EXPECT_EQ(any_fault(strips), "");
    EXPECT_THAT(declined_in(strips), HasSubstr("'g' cannot run ahead: each turn of 'yo' overwrites"));
    const Sketch twice(algorithm + "f(x, y) += g(x, y + 3); g.compute_at(f, y).store_root().async();");
    EXPECT_EQ(any_fault(twice), "");
}

TEST(Async, AProducerInBetweenGoesWithItUnlessTheConsumerNeedsItToo) {
    const Sketch along =
        relay("k.compute_at(f, y); h.compute_at(f, y); g.compute_at(f, y).store_root().fold_storage(y, 4).async();");
    EXPECT_EQ(any_fault(along), "");
    EXPECT_THAT(trace(along, 3, 8).productions, StartsWith("fhghghg"));
    EXPECT_THAT(along.messages(), HasSubstr("so it runs on the thread of 'g'"));

    const Sketch shared("Func h, g, f; h(x, y) = in(x, y); g(x, y) = h(x, y) * 3; f(x, y) = g(x, y) + h(x, y);"
                        "h.compute_at(f, y); g.compute_at(f, y).store_root().async();");
    EXPECT_EQ(any_fault(shared), "");
    EXPECT_EQ(statements_in<Fork>(shared).size(), 1);
    EXPECT_THAT(shared.messages(), HasSubstr("'g' cannot run ahead: it needs 'h'"));
}

} // namespace
} // namespace lw
