#include "tests/unit/steps/walked.h"

#include "engine/lower/lower.h"

#include <gmock/gmock.h>

#include <set>

namespace lw {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

/// Works back from the loops of the last step through the arithmetic of every step. Gives whether all guards hold.
bool work_back(const std::vector<std::vector<std::string>>& steps, Values& values) {
    bool is_stored = true;
    for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
        Values earlier = values;
        for (const std::string& code : *step) {
            const size_t equals = code.find(" = ");
            const bool lists_values = code.find(',') < code.find("min(");
            if (code.starts_with("if (")) {
                is_stored &= value_of(code.substr(4, code.size() - 5), earlier) != 0;
            } else if (!lists_values && !code.starts_with("order")) {
                earlier[code.substr(0, equals)] = value_of(code.substr(equals + 3), values);
            }
        }
        values = earlier;
    }
    return is_stored;
}

class PrintedArithmetic : public testing::TestWithParam<const char*> {};

TEST_P(PrintedArithmetic, GivesThePointOfEveryTracedStore) {
    for (const std::vector<int64_t>& size : {std::vector<int64_t>{8, 6}, {10, 7}}) {
        // Beyond an output's edge nothing could be stored.
        const Walked walked(fmt::format("f(x, y) = x + y; g(x, y) = f(x - 1, y + 2); f.compute_root().{};", GetParam()),
                            size);
        std::vector<std::vector<std::string>> formulas;
        for (int step = 2; step <= walked.last(); step++) {
            formulas.push_back(walked.formulas(step));
        }
        const std::shared_ptr<const Playback> played = walked.version(walked.last()).playback;
        const Trace& trace = played->replay->trace();
        int64_t checked = 0;
        for (EventId id{0}; id.index < std::ssize(trace.events); id.index++) {
            const Trace::Grid& grid = trace[trace.grid_of(trace[id].cell)];
            Values values = loop_values(*played, id);
            // A guard further out skips loops, which then have no values.
            const size_t loops = played->lowered->pipeline->stages[trace[id].stage].order.loops.size();
            if (grid.name != "f" || values.size() < loops) {
                continue;
            }
            const bool is_stored = work_back(formulas, values);
            ASSERT_THAT(grid.point_of(trace[id].cell), ElementsAre(values.at("x"), values.at("y")));
            EXPECT_EQ(is_stored, trace[id].tail != Trace::Tail::Guarded) << trace.name_of(trace[id].cell);
            checked++;
        }
        EXPECT_GE(checked, size[0] * size[1]);
    }
}

INSTANTIATE_TEST_SUITE_P(Schedules, PrintedArithmetic,
                         testing::Values("split(x, xo, xi, 4)", "split(x, xo, xi, 4, TailStrategy::GuardWithIf)",
                                         "split(x, xo, xi, 4, TailStrategy::RoundUp)",
                                         "split(x, xo, xi, 4, TailStrategy::Predicate)",
                                         "split(x, x, xi, 3).split(y, yo, y, 4)", "split(x, xo, xi, 16)",
                                         "tile(x, y, xo, yo, xi, yi, 4, 3).fuse(xo, yo, t).parallel(t)",
                                         "fuse(x, y, t).split(t, u, c, 9)", "fuse(y, x, x)",
                                         "rename(x, t).vectorize(t, 4)",
                                         "tile(x, y, xi, yi, 6, 4).unroll(xi, 4).reorder(y, x)",
                                         "vectorize(x, 4, TailStrategy::GuardWithIf).parallel(y, 2)"));

TEST(StepStories, GiveTheArithmeticInTheUsersNamesAndNumbers) {
    const auto formulas = [](const std::string& schedule, int64_t width) {
        return Walked("f(x, y) = x + y; f." + schedule + ";", {width, 4}).formulas(1);
    };
    EXPECT_THAT(formulas("split(x, xo, xi, 4)", 8), ElementsAre("x = 4·xo + xi"));
    EXPECT_THAT(formulas("split(x, xo, xi, 4)", 10), ElementsAre("x = min(4·xo, 10 − 4) + xi"));
    EXPECT_THAT(formulas("split(x, xo, xi, 4, TailStrategy::GuardWithIf)", 10),
                ElementsAre("x = 4·xo + xi", "if (x < 10)"));
    EXPECT_THAT(formulas("fuse(x, y, t)", 8), ElementsAre("x = t % 8", "y = t / 8"));
    EXPECT_THAT(formulas("vectorize(x, 4)", 8), ElementsAre("x = 4·x.outer + x.lane", "x.lane = ⟨0, 1, 2, 3⟩"));
}

TEST(StepStories, GiveTheValuesOfAnUnrolledVarAndNotOfItsCopies) {
    const std::string funcs = "f(x, y) = x; g(x, y) = f(x + 5, y) + f(x + 7, y); g.bound(x, 0, 2);";
    EXPECT_THAT(Walked(funcs + "f.compute_root().unroll(x);", {2, 2}).formulas(3), ElementsAre("x = 5, 6, 7, 8"));
    EXPECT_THAT(Walked(funcs + "f.compute_at(g, x).vectorize(x);", {2, 2}).formulas(3),
                ElementsAre("x = ⟨x.min, …, x.min + 2⟩"));
}

TEST(StepStories, NumberTheStoresAsThePictureDoes) {
    const Walked walked("f(x, y) = x; f.split(x, xo, xi, 2).reorder(y, xi, xo);", {6, 4});
    const std::string order = walked.formulas(2).front().substr(std::string("order = ").size());
    const StepScene scene = walked.scene(2);
    for (int x = 0; x < 6; x++) {
        for (int y = 0; y < 4; y++) {
            EXPECT_EQ(value_of(order, {{"xo", x / 2}, {"xi", x % 2}, {"y", y}}),
                      scene.after.panels.at(0).order.at(x, y).ordinal + 1);
        }
    }
}

MATCHER_P3(IsCount, label, before, after, "") {
    return arg.label == label && arg.before == before && arg.after == after;
}

TEST(StepStories, TellOfRegionsWindowsAndTheirCounts) {
    const Walked walked(two_blurs + std::string("f.compute_at(g, y).store_root().fold_storage(y, 3);"), {8, 8});
    EXPECT_THAT(walked.formulas(1), ElementsAre("f(0 … 7, y … y + 2)"));
    EXPECT_THAT(walked.story(1).counts, Contains(IsCount("stores of f", 0, 8 * 3 * 8)));
    EXPECT_THAT(walked.story(1).counts, Contains(IsCount("computed again", 0, 8 * 3 * 8 - 8 * 10)));
    EXPECT_THAT(walked.formulas(2), ElementsAre("f(0 … 7, y + 2)", "slot = y % 4"));
    EXPECT_THAT(walked.story(2).sentence, HasSubstr("adds only 1 row"));
    EXPECT_THAT(walked.story(2).counts, Contains(IsCount("stores of f", 8 * 3 * 8, 8 * 10)));
    EXPECT_THAT(walked.formulas(3), ElementsAre("slot = y % 3"));
    EXPECT_THAT(walked.story(3).counts, Contains(IsCount("memory at its peak", 8 * 4 * 4, 8 * 3 * 4)));

    const StepScene scene = walked.scene(1);
    ASSERT_EQ(scene.after.panels.size(), 2);
    EXPECT_EQ(scene.after.panels[0].typical, (VisitingOrder::Box{0, 1, 8, 3}));
    EXPECT_EQ(scene.after.panels[1].typical, (VisitingOrder::Box{0, 1, 8, 1}));
    EXPECT_EQ(scene.after.panels[1].order.at(0, 0).ordinal, 8 * 3);
}

TEST(StepStories, GiveTheRegionOfEachTile) {
    const Walked walked(two_blurs + std::string("g.tile(x, y, xo, yo, xi, yi, 4, 2); f.compute_at(g, xo);"), {8, 8});
    EXPECT_THAT(walked.formulas(2), ElementsAre("f(4·xo … 4·xo + 3, 2·yo … 2·yo + 3)"));
    // A shifted tile fits no formula.
    const Walked shifted(two_blurs + std::string("g.split(y, yo, yi, 4); f.compute_at(g, yo);"), {8, 10});
    EXPECT_THAT(shifted.formulas(2), ElementsAre("f(0 … 7, 4 … 9)"));
    EXPECT_EQ(shifted.story(2).formulas[0].remark, "when yo = 1");
}

TEST(StepStories, PlaceEachPointOfReorderedStorage) {
    const Walked walked(two_blurs + std::string("f.compute_root().reorder_storage(y, x);"), {8, 4});
    const std::string element = walked.formulas(2).front().substr(std::string("element = ").size());
    const Trace& trace = walked.version(2).playback->replay->trace();
    for (const Trace::Event& event : std::span(trace.events).first(8 * 6)) {
        const std::vector<int32_t> point = trace[trace.grid_of(event.cell)].point_of(event.cell);
        EXPECT_EQ(value_of(element, {{"x", point[0]}, {"y", point[1]}}), event.offset);
    }
}

TEST(StepStories, HaveASentenceForEveryKindOfDirective) {
    const std::string sum = "RDom r(0, 8); f(x, y) = 0; f(x, y) += in(r, y); g(x, y) = f(x, y); f.compute_root();";
    const std::string blurs = two_blurs;
    const std::pair<std::string, const char*> rows[] = {
        {blurs + "g.split(x, xo, xi, 3);",
         "3 does not divide 8, so the last piece is moved back to fit, and computes 1"},
        {blurs + "g.tile(x, y, xi, yi, 4, 2);", "`g` is cut into 8 tiles of 4 × 2"},
        {blurs + "g.fuse(x, y, t);", "one loop, `t`, of 64 turns"},
        {blurs + "g.rename(x, t);", "Loop `x` of `g` is now called `t`"},
        {blurs + "g.reorder(y, x);", "were `y`, `x` and are now `x`, `y`"},
        {blurs + "g.parallel(y);", "The 8 turns of `y` in `g` may now run at once, in any order. Here 4 threads"},
        {blurs + "g.unroll(x, 2);", "The 2 turns of `x.step` are written out"},
        {blurs + "g.parallel(y).serial(y);", "run one after another"},
        {blurs + "g.gpu_tile(x, y, xi, yi, 4, 2);", "8 blocks of a GPU kernel. The turns of `xi` and `yi` become 8"},
        {blurs + "g.gpu_single_thread();", "1 block"},
        {blurs + "g.never_partition(x);", "In `x` of `g`, the edges"},
        {blurs + "f.compute_root();", "computed whole, 8 × 10 points, and stored, before any of it is read by `g`"},
        {blurs + "f.compute_root().compute_inline();", "`f` is inlined"},
        {blurs + "f.compute_at(g, y).store_at(g, y);", "8 allocations of 96 B"},
        {blurs + "f.compute_at(g, y).hoist_storage_root();", "1 allocation of 96 B in place of 8 allocations"},
        {blurs + "g.bound(x, 0, 8);", "exactly 8 points along `x`, from 0"},
        {blurs + "f.compute_root().align_bounds(y, 4);", "a multiple of 4"},
        {blurs + "f.compute_root().align_storage(x, 16);", "1 allocation of 640 B"},
        {blurs + "f.compute_at(g, y).bound_storage(y, 5);", "room for 5 points along `y`"},
        {blurs + "f.compute_root().reorder_storage(y, x);", "neighbours along `y`"},
        {blurs + "f.compute_at(g, x).store_in(MemoryType::Stack);", "on the stack"},
        {blurs + "f.compute_root().async();", "a thread of its own"},
        {blurs + "f.compute_at(g, y).hoist_storage_root().async().ring_buffer(2);", "2 copies"},
        {"f(x, y) = x; g(x, y) = f(x, y); f.compute_root().memoize();", "kept in a cache"},
        {blurs + "g.specialize(in.width() > 4);", "a copy of its loops"},
        {blurs + "g.specialize(in.width() > 4); g.specialize_fail(\"narrow\");", "“narrow”"},
        {blurs + "f.in(g);", "`f_in_g` is a new Func that only copies `f`"},
        {blurs + "f.clone_in(g);", "is a second `f`"},
        {blurs + "g.prefetch(in, y, y, 2);", "the part of `in`"},
        {"f(x, y) = x; h(x, y) = y; g(x, y) = f(x, y) + h(x, y); f.compute_root(); h.compute_root().compute_with(f, "
         "y);",
         "`h` gives up its outer loops and runs in those of `f`, down to `y`"},
        {sum + "f.update().atomic();", "indivisible"},
        {sum + "f.update().allow_race_conditions();", "may vary"},
        {sum + "f.update().split(r, ro, ri, 2).rfactor(ro, u);", "`f_intm`, with 4 partial results"},
        {sum + "f.update().unscheduled();", "default loops"},
    };
    std::set<size_t> kinds;
    for (const auto& [text, words] : rows) {
        SCOPED_TRACE(text);
        const Walked walked(text + "g.realize({8, 8});", {8, 8},
                            text.find("gpu") == text.npos ? "host" : "host-vulkan");
        EXPECT_THAT(walked.story(walked.last()).sentence, HasSubstr(words));
        for (const Directive& directive : walked.version(walked.last()).playback->lowered->pipeline->directives) {
            kinds.insert(directive.action.index());
        }
    }
    EXPECT_EQ(kinds.size(), std::variant_size_v<decltype(Directive::action)>);
}

TEST(StepSketch, MarksTheLoopsThatChangeAndSaysWhereTheyComeFrom) {
    const Walked walked("f(x, y) = x; f.split(x, xo, xi, 4).reorder(xi, y, xo).parallel(y);", {8, 4});
    const auto changed = [&](int step) {
        std::vector<std::string> names;
        for (const SketchRow& row : walked.scene(step).after.rows) {
            if (row.is_changed) {
                names.push_back(row.name + (row.sources.empty() ? "" : " from " + row.sources[0]));
            }
        }
        return names;
    };
    EXPECT_THAT(changed(1), ElementsAre("xo from f x", "xi from f x"));
    EXPECT_THAT(changed(2), ElementsAre("xo", "y"));
    EXPECT_THAT(changed(3), ElementsAre("y"));
}

} // namespace
} // namespace lw
