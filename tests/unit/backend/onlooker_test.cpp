#include "engine/lower/machine/program.h"
#include "engine/runtime/onlooker.h"
#include "tests/unit/backend/harness.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace lw::test {
namespace {

/// So many in each section, which are numbered from zero.
std::vector<Tick> ticks_in(const std::vector<int>& counts) {
    std::vector<Tick> ticks;
    for (int32_t section = 0; section < std::ssize(counts); ++section) {
        ticks.insert(ticks.end(), counts[section], {.calling = section});
    }
    return ticks;
}

std::vector<int> weights_after(std::vector<Tick> ticks, const std::vector<int>& sighted) {
    Sightings sightings;
    for (int section = 0; section < std::ssize(sighted); ++section) {
        sightings[{nullptr, section}] = sighted[section];
    }
    reweigh(ticks, sightings);
    std::vector<int> weights(sighted.size());
    for (const Tick& tick : ticks) {
        weights[tick.calling] += tick.weight;
    }
    return weights;
}

TEST(Onlooker, SectionsGetTheProportionsOfTheirSightings) {
    EXPECT_EQ(weights_after(ticks_in({70, 23, 7}), {10, 15, 25}), std::vector({20, 30, 50}));
    EXPECT_EQ(weights_after(ticks_in({5, 5}), {0, 9}), std::vector({0, 10}));
}

TEST(Onlooker, ASectionWithoutTicksTakesNothingFromTheWhole) {
    EXPECT_EQ(weights_after(ticks_in({30, 30, 0}), {10, 20, 1000}), std::vector({20, 40, 0}));
}

TEST(Onlooker, AFewSightingsChangeNothing) {
    EXPECT_EQ(weights_after(ticks_in({70, 30}), {1, 9}), std::vector({70, 30}));
}

size_t marks_with(const std::string& schedule) {
    const Document document("Var x, y, xi; Func f, g, out; f(x, y) = x * y; g(x, y) = f(x, y) + 1;"
                            "out(x, y) = g(x, y) * 2;" +
                            schedule);
    size_t marks = 0;
    for (const machine::Unit& unit : machine::translate(*document.pipeline().ir, document.lowered().program).units) {
        marks += std::ranges::count(unit.instructions, machine::Code::Mark, &machine::Instruction::code);
    }
    return marks;
}

TEST(Onlooker, ProductionsTooSmallForACallAreMarkedUnlessTheyAreTiny) {
    const auto in_pieces_of = [](int points) {
        return marks_with(fmt::format("out.split(x, x, xi, {}, TailStrategy::RoundUp);"
                                      "f.compute_at(out, x); g.compute_at(out, x);",
                                      points));
    };
    EXPECT_EQ(in_pieces_of(2), 0);
    EXPECT_EQ(in_pieces_of(12), 3);
    EXPECT_EQ(in_pieces_of(64), 0);
}

} // namespace
} // namespace lw::test
