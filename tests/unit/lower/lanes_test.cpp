// Partitioning, trimming, masks and atomic updates.

#include "tests/unit/lower/trace.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::HasSubstr;

int steady_loops(const Sketch& sketch, const std::string& name) {
    return static_cast<int>(std::ranges::count_if(statements_in<For>(sketch), [&](const For& loop) {
        return loop.part == LoopPart::Steady && sketch.ir()[loop.var].name == name;
    }));
}

bool has_vector_store(const Sketch& sketch, bool masked) {
    return std::ranges::any_of(statements_in<Store>(sketch), [&](const Store& store) {
        return store.value->type.is_vector() && bool(store.mask) == masked;
    });
}

TEST(Partitioning, ThePolicyDecides) {
    const std::string algorithm =
        "Func e = BoundaryConditions::repeat_edge(in), f; f(x, y) = e(x - 1, y - 1) + e(x + 1, y + 1);\n";
    const std::tuple<std::string, int, int> cases[] = {
        {"", 1, 0},
        {"f.never_partition(x);", 0, 0},
        {"f.partition(y, Partition::Always);", 1, 1},
        {"f.always_partition_all();", 3, 1},
    };
    for (const auto& [schedule, along_x, along_y] : cases) {
        SCOPED_TRACE(schedule);
        const Sketch sketch(algorithm + schedule);
        ASSERT_EQ(any_fault(sketch), "");
        EXPECT_EQ(steady_loops(sketch, "x"), along_x);
        EXPECT_EQ(steady_loops(sketch, "y"), along_y);
    }
    EXPECT_THAT(Sketch("Func f; f(x, y) = in(x, y); f.always_partition(y);").messages(),
                HasSubstr("warning: 'f' is not partitioned along 'y'"));
}

TEST(Partitioning, ALoopVisitsOnlyWhereItsConditionCanHold) {
    const std::string conditions[] = {"r.x < r.y", "r.x + r.y >= 20 && r.y != 3", "2 * r.x == r.y", "!(r.x > x)"};
    for (const std::string& condition : conditions) {
        SCOPED_TRACE(condition);
        const Sketch sketch("Func f; RDom r(0, 20, 0, 20); r.where(" + condition +
                            "); f(x, y) = 0; f(x, y) += in(r.x + x, r.y);");
        const Trace seen = trace(sketch, 1, 1, 9);
        EXPECT_EQ(seen.fault, "");
        EXPECT_LE(seen.guards, 200);
        EXPECT_EQ(any_fault(Sketch("Func f; RDom r(0, 6, 0, 7); r.where(" + condition +
                                   "); f(x, y) = 0; f(x, y) += in(r.x + x, r.y);"
                                   "f.update().vectorize(x, 4, TailStrategy::GuardWithIf); f.vectorize(x, 4);")),
                  "");
    }
}

TEST(Masks, AGuardThatDiffersBetweenLanesBecomesAMask) {
    const std::string updates[] = {
        "r.where(in(x, r) % 3 == 0); g(x, y) += in(x + r, y);",
        "r.where(g(x, y) < 900); g(x, y) += in(x + r, y);",
        "r.where((x + r) % 3 != 1); g(x, y) = g(x, y) * 2 + r;",
        "g(x, y) = select(in(x, y) > 400, g(x, y) + 5, undef<int>());",
    };
    for (const std::string& update : updates) {
        SCOPED_TRACE(update);
        const Sketch sketch("Func g, f; RDom r(0, 3); g(x, y) = x;" + update +
                            "f(x, y) = g(x, y); g.compute_root().update().vectorize(x, 4);");
        ASSERT_EQ(any_fault(sketch), "");
        EXPECT_TRUE(has_vector_store(sketch, true));
        EXPECT_TRUE(sketch.compiled_code_agrees(sketch.run(11, 3)));
    }
}

TEST(Masks, PredicatedTailsMaskWhatTheyName) {
    const std::tuple<std::string, bool, bool> cases[] = {{"GuardWithIf", true, true},
                                                         {"Predicate", true, true},
                                                         {"PredicateLoads", true, false},
                                                         {"PredicateStores", false, true}};
    for (const auto& [tail, loads, stores] : cases) {
        SCOPED_TRACE(tail);
        const Sketch sketch("Func g, f; g(x, y) = cast<uint8_t>(in(x, y)); f(x, y) = g(x, y) + 1;"
                            "g.compute_root().vectorize(x, 8, TailStrategy::" +
                            tail + ");");
        ASSERT_EQ(any_fault(sketch), "");
        EXPECT_EQ(count_of(sketch, Op::MaskedLoad) > 0, loads);
        EXPECT_EQ(has_vector_store(sketch, true), stores);
    }
}

TEST(Masks, ATupleReadsItsOldValuesInEveryLaneAndCopy) {
    for (const std::string schedule : {"vectorize(x, 4)", "vectorize(x, 4, TailStrategy::GuardWithIf).unroll(r)"}) {
        const Sketch sketch(
            "Func g, f; RDom r(0, 3); g(x, y) = {cast<int16_t>(in(x, y)), cast<int16_t>(x)};"
            "g(x, y) = {g(x, y)[1] + cast<int16_t>(r), g(x, y)[0]}; f(x, y) = g(x, y)[0] - 3 * g(x, y)[1];"
            "g.compute_root().update()." +
            schedule + ";");
        ASSERT_EQ(any_fault(sketch), "") << schedule;
        EXPECT_TRUE(std::ranges::any_of(statements_in<Let>(sketch),
                                        [](const Let& let) { return let.value->type.is_vector(); }));
    }
}

TEST(Masks, ARequirementNamesTheFirstLaneThatFails) {
    const Sketch sketch("Func f; f(x, y) = require(x < 6, in(x, y), \"at\", x, x * 0.5f); f.vectorize(x, 4);");
    EXPECT_TRUE(has_vector_store(sketch, false));
    EXPECT_EQ(trace(sketch, 6, 1).fault, "");
    EXPECT_THAT(trace(sketch, 8, 1).fault, HasSubstr("at 6 3"));
}

Sketch folded_in(const std::string& update, const std::string& schedule) {
    return Sketch("Func g, f; RDom r(0, 11, 0, 3); g(x) = 7;" + update + "f(x, y) = g(x); g.compute_root().update()" +
                  schedule + ";");
}

TEST(Atomics, LanesThatMeetInOneElementAreReduced) {
    const std::string updates[] = {
        "g(x) += in(x + r.x, r.y);",
        "g(x) = r.x + g(x) - in(r.x, x);",
        "g(x) = min(in(r.x, r.y) - 500, g(x));",
        "g(x) = max(g(x), -in(r.x, x));",
        "g(x) = g(x) & (in(r.x, r.y) | 6);",
        "g(x) *= select(r.x % 5 == 0, 2, 1);",
        "r.where(in(r.x, r.y) % 2 == 0); g(x) += r.x;",
    };
    for (const std::string& update : updates) {
        SCOPED_TRACE(update);
        const Sketch sketch = folded_in(update, ".atomic().vectorize(r.x, 4)");
        ASSERT_EQ(any_fault(sketch), "");
        EXPECT_GT(count_of(sketch, Op::Reduce), 0);
        EXPECT_TRUE(statements_in<Atomic>(sketch).empty());
    }
}

TEST(Atomics, OfTwoVectorLoopsTheOneThatNeedsNoReductionStays) {
    const Sketch sketch = folded_in("g(x) += in(x + r.x, r.y);", ".atomic().vectorize(x, 8).vectorize(r.y)");
    ASSERT_EQ(any_fault(sketch), "");
    EXPECT_EQ(count_of(sketch, Op::Reduce), 0);
    EXPECT_TRUE(has_vector_store(sketch, false));
}

TEST(Atomics, AnUpdateStaysAtomicOnlyWhereThreadsMeet) {
    const std::string histogram = "g(in(r.x, r.y) % 4) += 1;";
    const std::tuple<std::string, std::string, bool, bool> cases[] = {
        {histogram, ".atomic().parallel(r.y)", true, false},
        {histogram, ".atomic().vectorize(r.x, 4)", false, false},
        {"g(r.y) += 1;", ".atomic().vectorize(r.x, 4).parallel(r.x)", true, false},
        {"g(x) += in(r.x, r.y);", ".atomic().parallel(x)", false, false},
        {"g(r.x + r.y) += r.x;", ".atomic().vectorize(r.x, 4)", false, true},
        {"g(r.x + r.y) += r.x;", ".atomic().vectorize(r.x, 4).parallel(r.y)", true, false},
        {"g(r.x * 3 % 11 + r.y) += r.x;", ".allow_race_conditions().vectorize(r.x, 4)", false, true},
    };
    for (const auto& [update, schedule, is_atomic, is_vector] : cases) {
        SCOPED_TRACE(update + schedule);
        const Sketch sketch = folded_in(update, schedule);
        ASSERT_EQ(any_fault(sketch), "");
        EXPECT_EQ(!statements_in<Atomic>(sketch).empty(), is_atomic);
        EXPECT_EQ(has_vector_store(sketch, true), is_vector);
    }
}

} // namespace
} // namespace lw
