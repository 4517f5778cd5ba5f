// What the directives accept and refuse, and what they leave in the Pipeline.

#include "engine/pipeline/schedule/associative.h"
#include "tests/unit/front/reading.h"

namespace lw {
namespace {

const std::string reductions =
    "ImageParam in(Int(32), 2); Param<int> p; Var x, y, xo, xi, u, v; RVar ro, ri; RDom r(0, 8, 0, 5); "
    "Func f, total, scan, first, last, out; f(x, y) = in(x, y) + 1; Expr t = f(x + r.x, y + r.y); "
    "total(x, y) += t; scan(x, y) = 0; scan(x, y) = scan(x, y) * 2 + t; "
    "first(x, y) = {99, 0}; first(x, y) = {min(first(x, y)[0], t), select(t < first(x, y)[0], r.x, first(x, y)[1])}; "
    "last(x, y) = {99, 0}; last(x, y) = {min(last(x, y)[0], t), select(last(x, y)[0] < t, last(x, y)[1], r.x)}; "
    "out(x, y) = total(x, y) + scan(x, y) + first(x, y)[1] + last(x, y)[1];\n";

/// What a Func reads, as names in the order of their definitions.
std::string producers_named(const FrontResult& result, std::string_view consumer) {
    const FuncId func = result.pipeline->stages[func_named(result, consumer).stages[0]].func;
    std::string names;
    for (const FuncId producer : producers_of(*result.pipeline, func)) {
        names += (names.empty() ? "" : " ") + result.pipeline->funcs[producer].name;
    }
    return names;
}

TEST(Schedule, RefusesWhatWouldBeWrong) {
    expect_refused(
        reductions,
        {
            {"total.update().split(r.x, ro, ri, 3, TailStrategy::PredicateStores);", "visit points outside the RDom"},
            {"total.update().split(x, xo, xi, 8).split(xi, u, v, 4, TailStrategy::RoundUp);", "to some points twice"},
            {"f.split(x, xo, xi, 8).split(xi, u, v, 3, TailStrategy::PredicateLoads);", "inside an earlier split"},
            {"f.split(x, xo, xi, 8, TailStrategy::PredicateStores).rename(xi, u).vectorize(u, 2);",
             "cannot split 'u', the inner loop"},
            {"f.split(x, xo, xi, 8, TailStrategy::RoundUpAndBlend).fuse(xo, y, u).parallel(u);", "another thread"},
            {"f.split(x, xo, xi, 8).parallel(xo).split(xi, u, v, 3, TailStrategy::RoundUpAndBlend);", "another thread"},
            {"f.fuse(x, y, ro);", "'ro' must be a Var"},
            {"f.rename(x, y);", "'f' already has a loop 'y'"},
            {"total.update().rename(r.x, u);", "'r.x' is an RVar, so its new name must be too"},
            {"f.reorder(Var::outermost(), x);", "cannot move Var::outermost()"},
            {"f.never_partition(x, u);", "'f' has no loop 'u'"},
            {"f.reorder_storage(y, y);", "names 'y' twice"},
            {"f.fold_storage(u, 4);", "cannot fold its storage along 'u', which is not one of its Vars"},
            {"f.align_bounds(x, 0);", "an alignment of 'f' must be at least 1"},
            {"f.bound_storage(x, y);", "may use only constants, scalar inputs"},
            {"total.update().parallel(y).fuse(y, r.y, ro);", "which would be a race"},
            {"scan.update().atomic().parallel(r.y);", "it is atomic, but not known to be associative"},
            {"scan.update().reorder(r.y, r.x);", "cannot swap 'r.x' and 'r.y'"},
            {"first.update().reorder(r.y, r.x);", "where terms of 'first.update(0)' tie"},
            {"first.update().rfactor(r.x, u);", "where terms of 'first.update(0)' tie"},
            {"Func c; c(x) = 0; c(clamp(c(r.x), 0, 7)) += 1; c.update().atomic(true);",
             "where it writes depends on its own"},
            {"total.update().reorder(x, r.x); total.update().unscheduled();", "already has a schedule"},
            {"f.specialize(p);", "a condition must be bool"},
            {"f.specialize(x > 0);", "may use only constants, scalar inputs"},
            {"f.specialize_fail(\"no\"); f.specialize(p > 0);", "after specialize_fail"},
            {"scan.specialize(p > 0); scan.compute_with(total, y);", "cannot both have specializations"},
            {"total.update().compute_with(total, y);", "a stage of its own Func"},
            {"scan.compute_with(LoopLevel::root());", "not the root"},
            {"LoopLevel level; f.compute_at(level);", "'f' is placed at a LoopLevel that is never set"},
            {"f.in(f);", "cannot be wrapped in itself"},
            {"f.in(out);", "because 'out' does not call it"},
            {"f.in({total, scan}); f.in(scan);", "already has a wrapper in 'scan'"},
            {"scan.update().rfactor(r.y, u);", "not known to be associative"},
            {"total.update().rfactor(r.y, x);", "needs a new Var for 'r.y'"},
            {"total.update().rfactor({{r.x, u}, {r.y, u}});", "names 'u' twice"},
            {"total.update().fuse(r.y, x, ro).rfactor(r.x, u);", "a Var has been fused with an RVar"},
            {"f.store_in(MemoryType::VTCM);", "'MemoryType::VTCM'"},
            {"f.hexagon();", "'hexagon'"},
            {"f.stream_stores();", "'stream_stores'"},
            {"f.eager_inline();", "'eager_inline'"},
        });
}

TEST(Schedule, AcceptsWhatHalideDoesAndWarnsWhereTheyDiffer) {
    const Example examples[] = {
        {"total.update().split(r.x, ro, ri, 3, TailStrategy::Predicate);", ""},
        {"total.update().split(x, xo, xi, 8).split(xi, u, v, 3, TailStrategy::ShiftInwardsAndBlend).parallel(y);", ""},
        {"f.split(x, xo, xi, 8).parallel(xo).vectorize(xi, 4, TailStrategy::RoundUpAndBlend);", ""},
        {"f.tile({x, y}, {xo, y}, {xi, v}, {4, p}, {TailStrategy::RoundUp, TailStrategy::Predicate});", ""},
        {"f.reorder(y, x, Var::outermost()).memoize(EvictionKey(p));", ""},
        {"scan.update().atomic(true).parallel(r.y); total.update().allow_race_conditions().vectorize(r.x);", ""},
        {"f.in({total}); f.clone_in(std::vector<Func>{scan, first}); last.update().rfactor({});", ""},
        {"last.update().rfactor(r.y, u);", ""},
        {"last.update().reorder(r.y, r.x);", "tie, this may pick another"},
        {"first.update().rfactor(r.y, u);", "Halide 21 refuses this"},
        {"scan.compute_with(total, x).compute_with(total, y);", "replaces an earlier compute_with"},
    };
    for (const auto& [text, warning] : examples) {
        const FrontResult result = read(reductions + text);
        EXPECT_TRUE(result.pipeline) << text;
        const std::vector<Diagnostic>& all = result.diagnostics.all();
        EXPECT_THAT(all.empty() ? "" : all[0].message, testing::HasSubstr(warning)) << text;
        EXPECT_EQ(all.size(), warning.empty() ? 0 : 1) << text;
    }
}

TEST(Schedule, FixesMendTheirErrors) {
    const Example examples[] = {
        {"total.update().vectorize(x, 4, TailStrategy::ShiftInwards);",
         "total.update().vectorize(x, 4, TailStrategy::GuardWithIf);"},
        {"f.vectorize(x, 4, TailStrategy::RoundUpAndBlend).parallel(x);",
         "f.vectorize(x, 4, TailStrategy::GuardWithIf).parallel(x);"},
        {"total.update().parallel(r.y, 2);", "total.update().atomic().parallel(r.y, 2);"},
        {"total.rfactor(r.y, u);", "total.update().rfactor(r.y, u);"},
    };
    for (const auto& [text, mended] : examples) {
        std::string document = reductions + text;
        const std::optional<Diagnostic::Fix> fix = read(document).diagnostics.all().at(0).repair;
        ASSERT_TRUE(fix) << text;
        document.replace(fix->span.begin, fix->span.end - fix->span.begin, fix->replacement);
        EXPECT_EQ(document, reductions + mended);
        EXPECT_EQ(errors_in(document), "");
    }
}

TEST(Schedule, ProvesOnlyWhatIsAssociative) {
    const std::pair<std::string, bool> updates[] = {
        {"{t - (w - a), b * t * w}", true},
        {"{select(t > 3, a + t, a), select(b < t, t, b)}", true},
        {"{cast<int>(cast<int64_t>(a) + t), b}", true},
        {"{a * t - w * b, b * t + a * w}", true},
        {"{select(t > b, w, a), max(t, b)}", true},
        {"{t - a, b}", false},
        {"{a + a + t, b}", false},
        {"{a * t + w, b}", false},
        {"{max(min(a, t), w), b}", false},
        {"{select(t > 3, a + t, a * w), b}", false},
        {"{select(a > 3, a + t, a), b}", false},
        {"{cast<int>(cast<int16_t>(a) + cast<int16_t>(t)), b}", false},
        {"{cast<int>(a + cast<float>(t)), b}", false},
        {"{saturating_add(a, t), b}", false},
        {"{a + t, b + a}", false},
        {"{a + t, w}", false},
        {"{g(x + 1)[0] + t, b}", false},
        {"{a * t + b * w, a * w + b * t}", false},
        {"{min(a, t), select(a < t, w, b)}", false},
        {"{min(a, t), select(w < a, w, b)}", false},
    };
    for (const auto& [values, is_associative] : updates) {
        const FrontResult result =
            read("ImageParam in(Int(32), 1); Var v; RDom r(0, 8); Expr x = r / 2; Func g; g(v) = {0, 0}; "
                 "Expr a = g(x)[0], b = g(x)[1], t = in(r), w = in(r + 9); g(x) = " +
                 values + ";");
        const StageId update = func_named(result, "g").stages.at(1);
        EXPECT_EQ(prove_associative(result.pipeline->stages[update]).reducer.has_value(), is_associative) << values;
    }
}

TEST(Schedule, WrappersReachTheirConsumersWheneverThoseAreDefined) {
    const FrontResult result = read("ImageParam in(Int(32), 1, \"in\"); Var x; Func f, a, b, c, d, out; f(x) = in(x);"
                                    "a(x) = f(x); b(x) = f(x + 1); Func all = f.in(); f.in(b).in(b); f.clone_in(d);"
                                    "c(x) = f(x + 2) + in(x); d(x) = f(x); in.in(c); all.in(a); f.in().compute_root();"
                                    "out(x) = a(x) + b(x) + c(x) + d(x);");
    EXPECT_EQ(producers_named(result, "a"), "f_global_wrapper_in_a");
    EXPECT_EQ(producers_named(result, "f_global_wrapper_in_a"), "f_global_wrapper");
    EXPECT_EQ(producers_named(result, "b"), "f_in_b_in_b");
    EXPECT_EQ(producers_named(result, "f_in_b"), "f");
    EXPECT_EQ(producers_named(result, "c"), "f_global_wrapper in_im_in_c");
    EXPECT_EQ(producers_named(result, "d"), "f_clone_in_d");
    EXPECT_EQ(producers_named(result, "f_clone_in_d"), "");
    EXPECT_EQ(func_named(result, "f_global_wrapper").compute.level.kind, LoopLevel::Kind::Root);
    const Expr written = result.pipeline->stages[func_named(result, "a").stages[0]].written.values[0];
    EXPECT_EQ(result.pipeline->funcs[written->func()].name, "f");
}

TEST(Schedule, ASpecializationCopiesTheScheduleSoFarAndIsFoundAgain) {
    const FrontResult result = read(
        reductions + "f.split(x, xo, xi, 4).specialize(p + 1 > 3); f.parallel(y); f.specialize(3 < 1 + p).unroll(xi);");
    const Stage& general = result.pipeline.value().stages[func_named(result, "f").stages[0]];
    ASSERT_EQ(general.specializations.size(), 1);
    const auto kinds = [](const Stage& stage) {
        std::vector<LoopKind> list(stage.order.loops.size());
        std::ranges::transform(stage.order.loops, list.begin(), &LoopOrder::Loop::kind);
        return list;
    };
    using enum LoopKind;
    EXPECT_THAT(kinds(general), testing::ElementsAre(Serial, Serial, Parallel));
    EXPECT_THAT(kinds(result.pipeline->stages[general.specializations[0].stage]),
                testing::ElementsAre(Unrolled, Serial, Serial));
}

TEST(Schedule, ALoopLevelCountsAsItIsLastSet) {
    const FrontResult result =
        read(reductions + "LoopLevel level; LoopLevel copy = level; f.compute_at(level); f.clone_in(scan);"
                          "copy.set(LoopLevel::root()); copy.set(LoopLevel(total, y, 1));");
    for (const char* name : {"f", "f_clone_in_scan"}) {
        const LoopLevel& level = func_named(result, name).compute.level;
        ASSERT_EQ(level.kind, LoopLevel::Kind::Loop);
        EXPECT_EQ(result.pipeline->funcs[level.func].name, "total");
        EXPECT_EQ(level.stage, 1);
    }
}

} // namespace
} // namespace lw
