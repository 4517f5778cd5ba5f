#include "tests/unit/trace/played.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace lw {
namespace {

using Ending = Trace::Tail;
using Marked = std::vector<std::pair<Coordinates, Ending>>;

Marked marks_of(const Played& played, const std::string& name) {
    Marked marks;
    for (const Trace::Event& event : played.events(name)) {
        marks.emplace_back(played.point_of(event.cell), event.tail);
    }
    return marks;
}

/// `g` is needed over 10 × 2, split by 4 with this tail, and its inner loop takes this form.
Played with_tail(const std::string& tail, const std::string& form, const std::string& type = "int") {
    return {fmt::format("g(x, y) = cast<{}>(x + y);\nf(x, y) = g(x, y);\n"
                        "g.compute_root().split(x, xo, xi, 4, TailStrategy::{}){};",
                        type, tail, form),
            {10, 2}};
}

/// The rows of 10 in tiles of 4, with what lies past the end marked.
Marked rounded_rows(Ending past) {
    Marked marks;
    for (int y = 0; y < 2; y++) {
        for (int x = 0; x < 12; x++) {
            marks.emplace_back(Coordinates{x, y}, x < 10 ? Ending::None : past);
        }
    }
    return marks;
}

const std::vector<std::string> inner_forms = {"", ".unroll(xi)", ".vectorize(xi)", ".partition(xi, Partition::Always)"};

TEST(TraceTails, GuardsLeaveOutWhatIsPastTheEnd) {
    for (const std::string tail : {"GuardWithIf", "Predicate", "PredicateStores"}) {
        for (const std::string& form : inner_forms) {
            for (const std::string type : {"int", "uint8_t"}) {
                EXPECT_EQ(marks_of(with_tail(tail, form, type), "g"), rounded_rows(Ending::Guarded))
                    << tail << form << type;
            }
        }
    }
}

TEST(TraceTails, MaskedLanesShareTheTickOfTheirVector) {
    const std::vector<Trace::Event> events = with_tail("Predicate", ".vectorize(xi)").events("g");
    for (int x = 8; x < 12; x++) {
        EXPECT_EQ(events.at(x).tick, 2);
        EXPECT_EQ(events.at(x).lane, x - 8);
    }
}

TEST(TraceTails, LanesThatAreNotLoadedAreStoredAllTheSame) {
    EXPECT_EQ(marks_of(with_tail("PredicateLoads", ".vectorize(xi)"), "g"), rounded_rows(Ending::RoundedUp));
    EXPECT_EQ(marks_of(with_tail("PredicateLoads", ""), "g"), rounded_rows(Ending::Guarded));
}

TEST(TraceTails, RoundingUpComputesWhatNobodyAskedFor) {
    for (const std::string tail : {"RoundUp", "RoundUpAndBlend"}) {
        for (const std::string form : {"", ".unroll(xi)", ".vectorize(xi)"}) {
            const Played played = with_tail(tail, form);
            EXPECT_EQ(marks_of(played, "g"), rounded_rows(Ending::RoundedUp)) << tail << form;
            EXPECT_EQ(played.repeats("g"), 0);
        }
    }
}

TEST(TraceTails, ShiftingComputesTheOverlapAgain) {
    Marked expected;
    for (int y = 0; y < 2; y++) {
        for (int xo = 0; xo < 3; xo++) {
            for (int xi = 0; xi < 4; xi++) {
                expected.emplace_back(Coordinates{std::min(4 * xo, 10 - 4) + xi, y},
                                      xo < 2 ? Ending::None : Ending::Shifted);
            }
        }
    }
    for (const std::string tail : {"ShiftInwards", "ShiftInwardsAndBlend"}) {
        for (const std::string form : {"", ".unroll(xi)", ".vectorize(xi)"}) {
            const Played played = with_tail(tail, form);
            EXPECT_EQ(marks_of(played, "g"), expected) << tail << form;
            EXPECT_EQ(played.repeats("g"), 2 * 2);
        }
    }
}

TEST(TraceTails, ABlendThatWouldRaceIsAMask) {
    const Played played = with_tail("ShiftInwardsAndBlend", ".vectorize(xo, 3, TailStrategy::GuardWithIf)");
    EXPECT_EQ(played.visits("g", Ending::Guarded), (Visits{{6, 0}, {7, 0}, {6, 1}, {7, 1}}));
    EXPECT_EQ(played.repeats("g"), 0);
}

TEST(TraceTails, AnOuterGuardSkipsWholeRowsOfATile) {
    for (const std::string form : {"", ".vectorize(xi)", ".unroll(yi)", ".vectorize(yi)"}) {
        Marked expected;
        for (int yo = 0; yo < 2; yo++) {
            for (int xo = 0; xo < 2; xo++) {
                for (int y = 4 * yo; y < 4 * yo + 4; y++) {
                    for (int x = 4 * xo; x < 4 * xo + 4; x++) {
                        expected.emplace_back(Coordinates{x, y}, x < 6 && y < 5 ? Ending::None : Ending::Guarded);
                    }
                }
            }
        }
        const Played played(
            "f(x, y) = x + y;\nf.tile(x, y, xo, yo, xi, yi, 4, 4, TailStrategy::GuardWithIf)" + form + ";", {6, 5});
        if (form == ".vectorize(yi)") {
            EXPECT_THAT(marks_of(played, "f"), testing::UnorderedElementsAreArray(expected));
        } else {
            EXPECT_EQ(marks_of(played, "f"), expected) << form;
        }
    }
}

TEST(TraceTails, AGuardThatTheCompilerDecidesIsStillSeen) {
    for (const std::string form : {"", ".unroll(xi)", ".unroll(xi).unroll(xo)", ".vectorize(xi).unroll(xo)"}) {
        const Played played("f(x, y) = cast<uint8_t>(x);\n"
                            "f.bound(x, 0, 10).split(x, xo, xi, 4, TailStrategy::GuardWithIf)" +
                                form + ";",
                            {10, 2});
        EXPECT_EQ(marks_of(played, "f"), rounded_rows(Ending::Guarded)) << form;
    }
}

TEST(TraceTails, AGuardOnBothSidesOfAForkIsToldOnce) {
    const Played played("g(x, y) = x;\nf(x, y) = g(x, y);\nf.split(x, xo, xi, 4, TailStrategy::GuardWithIf);\n"
                        "g.store_at(f, y).compute_at(f, xi).async();",
                        {10, 2});
    EXPECT_EQ(marks_of(played, "f"), rounded_rows(Ending::Guarded));
}

TEST(TraceTails, AWhereIsNoTail) {
    for (const std::string form : {"", "f.update().vectorize(x, 2, TailStrategy::GuardWithIf);"}) {
        const Played played("RDom r(0, 6);\nr.where(r % 2 == 0);\nf(x) = 0;\nf(x) += r;\n" + form, {4});
        EXPECT_EQ(played.events("f").size(), 4 + 4 * 3);
        EXPECT_THAT(played.visits("f", Ending::Guarded), testing::IsEmpty());
    }
}

TEST(TraceTails, AReductionIsGuardedAtThePointThatItWouldUpdate) {
    const Played played("RDom r(0, 5);\nRVar ro, ri;\nf(x) = 0;\nf(x) += r;\nf.update().split(r, ro, ri, 4);", {2});
    EXPECT_EQ(played.visits("f", Ending::Guarded), (Visits{{0}, {0}, {0}, {1}, {1}, {1}}));
}

TEST(TraceTails, JunkIsTheSameOnEveryRun) {
    const std::string text = "h(x) = x + 100;\ng(x) = h(x);\nf(x) = g(x);\nh.compute_root();\n"
                             "g.compute_root().split(x, xo, xi, 4, TailStrategy::RoundUp);";
    const Played played(text, {5});
    EXPECT_EQ(played.results("g").at({7}), 0);
    const Trace::Read read = played.trace().reads_of({5 + 7})[0];
    EXPECT_EQ(played.trace().name_of(read.cell), "h(7)");
    EXPECT_FALSE(read.from);
}

} // namespace
} // namespace lw
