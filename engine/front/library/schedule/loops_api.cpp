// The directives that shape loops, each expanded into the primitive ones.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/halide_values.h"
#include "engine/front/library/schedule/steps.h"

namespace lw::front {
namespace {

Value split_loop(Call& c) {
    const Steps steps(c);
    steps.split(steps.var(0), steps.var(1), steps.var(2), c.args[3]);
    return c.self;
}

Value fuse_loops(Call& c) {
    const Steps steps(c);
    steps.fuse(steps.var(0), steps.var(1), steps.var(2));
    return c.self;
}

Value rename_loop(Call& c) {
    const Steps steps(c);
    steps.rename(steps.var(0), steps.var(1));
    return c.self;
}

Value reorder_loops(Call& c) {
    return direct_stage(c, Reorder{vars_given(c)});
}

template <Partition policy>
Value partition_loops(Call& c) {
    const std::vector<VarRef> vars = vars_given(c);
    return c.has(0) && vars.empty() ? c.self : direct_stage(c, SetPartition{vars, policy});
}

/// The arguments are lists, or pairs in place of lists: loops, perhaps outer names, inner names and factors,
/// and perhaps tails.
Value tile_loops(Call& c) {
    std::vector<Values> lists;
    for (size_t i = 0; c.has(i) && c.args[i].kind() != Kind::Enum; i += c.args[i].kind() == Kind::Vector ? 1 : 2) {
        lists.push_back(c.args[i].kind() == Kind::Vector ? elements_given(c.args[i])
                                                         : Values{c.args[i], c.args[i + 1]});
        if (lists.back().size() != lists[0].size()) {
            throw Rejection(c.args[i].span, "the lists of 'tile' must all have one length");
        }
    }
    const Values tails = lists.size() == 5 ? lists.back() : Values{};
    lists.resize(std::min<size_t>(lists.size(), 4));
    Steps(c).tile(lists[0], lists[lists.size() - 3], lists[lists.size() - 2], lists.back(), tails);
    return c.self;
}

template <LoopKind kind>
Value mark_loop(Call& c) {
    const Steps steps(c);
    VarRef loop = steps.var(0);
    if (c.has(1) && kind == LoopKind::Parallel) {
        steps.split_off("step", c.args[1]);
    } else if (c.has(1)) {
        loop = steps.split_off(kind == LoopKind::Vector ? "lane" : "step", c.args[1]);
    }
    steps.apply(Mark{loop, kind});
    return c.self;
}

Value leave_unscheduled(Call& c) {
    if (c.self.kind() != Kind::Stage) {
        throw Rejection(c.name_span, "'unscheduled' applies to an update, as in f.update().unscheduled()");
    }
    Steps(c).apply(Unscheduled{});
    return c.give_nothing();
}

constexpr ApiEntry loop_rows[] = {
    {"", "Stage", "", "One definition of a Func, whose loops can be scheduled.", nullptr, type_of_that_name},
    {"Stage", "split", "(VarOrRVar old, VarOrRVar outer, VarOrRVar inner, Expr factor, TailStrategy tail = Auto)",
     "Makes two loops of one: the inner runs `factor` times for each turn of the outer.", split_loop},
    {"Stage", "fuse", "(VarOrRVar inner, VarOrRVar outer, VarOrRVar fused)", "Makes one loop of two.", fuse_loops},
    {"Stage", "reorder", "(VarOrRVar innermost, VarOrRVar next, VarOrRVar... more)",
     "Nests these loops in this order, innermost first.", reorder_loops},
    {"Stage", "reorder", "(vector<VarOrRVar> loops)", "Nests these loops in this order, innermost first.",
     reorder_loops},
    {"Stage", "tile",
     "(VarOrRVar x, VarOrRVar y, VarOrRVar xo, VarOrRVar yo, VarOrRVar xi, VarOrRVar yi, Expr width, Expr height, "
     "TailStrategy tail = Auto)",
     "Splits two loops and moves both inner ones inside, so that the work goes tile by tile.", tile_loops},
    {"Stage", "tile",
     "(VarOrRVar x, VarOrRVar y, VarOrRVar xi, VarOrRVar yi, Expr width, Expr height, TailStrategy tail = Auto)",
     "Tiles two loops. The loops over tiles keep the old names.", tile_loops},
    {"Stage", "tile",
     "(vector<VarOrRVar> loops, vector<VarOrRVar> outers, vector<VarOrRVar> inners, vector<Expr> sizes, "
     "TailStrategy tail = Auto)",
     "Tiles any number of loops.", tile_loops},
    {"Stage", "tile",
     "(vector<VarOrRVar> loops, vector<VarOrRVar> inners, vector<Expr> sizes, TailStrategy tail = Auto)",
     "Tiles any number of loops. The loops over tiles keep the old names.", tile_loops},
    {"Stage", "tile",
     "(vector<VarOrRVar> loops, vector<VarOrRVar> outers, vector<VarOrRVar> inners, vector<Expr> sizes, "
     "vector<TailStrategy> tails)",
     "Tiles any number of loops, each with a tail of its own.", tile_loops},
    {"Stage", "rename", "(VarOrRVar old, VarOrRVar name)", "Gives a loop another name, as compute_with may need.",
     rename_loop},
    {"Stage", "vectorize", "(VarOrRVar loop, Expr lanes, TailStrategy tail = Auto)",
     "Splits off that many turns of a loop and computes them at once, in vector lanes.", mark_loop<LoopKind::Vector>},
    {"Stage", "vectorize", "(VarOrRVar loop)", "Computes all turns of a loop at once. Its extent must be constant.",
     mark_loop<LoopKind::Vector>},
    {"Stage", "unroll", "(VarOrRVar loop, Expr copies, TailStrategy tail = Auto)",
     "Splits off that many turns of a loop and writes each one out.", mark_loop<LoopKind::Unrolled>},
    {"Stage", "unroll", "(VarOrRVar loop)", "Writes out every turn of a loop. Its extent must be constant.",
     mark_loop<LoopKind::Unrolled>},
    {"Stage", "parallel", "(VarOrRVar loop)", "Shares the turns of a loop among threads.",
     mark_loop<LoopKind::Parallel>},
    {"Stage", "parallel", "(VarOrRVar loop, Expr task_size, TailStrategy tail = Auto)",
     "Shares a loop among threads, in tasks of that many turns.", mark_loop<LoopKind::Parallel>},
    {"Stage", "serial", "(VarOrRVar loop)", "Makes a loop an ordinary one again.", mark_loop<LoopKind::Serial>},
    {"Stage", "unscheduled", "()", "Says that an update is meant to keep its default loops.", leave_unscheduled},
    {"Var", "outermost", "static ()", "A loop of one turn around all loops of a stage, to compute or store at.",
     [](Call& c) { return c.give_handle(plain_type(Kind::Var), c.builder.pipeline.outermost.index); }},

    {"Stage", "partition", "(VarOrRVar loop, Partition policy)",
     "Says whether a loop's edges and tail get copies of their own, so that its steady state needs no tests.",
     [](Call& c) { return direct_stage(c, SetPartition{{var_ref(c.args[0])}, enumerator<Partition>(c.args[1])}); }},
    {"Stage", "never_partition", "(VarOrRVar loop, VarOrRVar... more)",
     "Keeps each of these loops in one piece, for less code.", partition_loops<Partition::Never>},
    {"Stage", "never_partition", "(vector<VarOrRVar> loops)", "Keeps each of these loops in one piece, for less code.",
     partition_loops<Partition::Never>},
    {"Stage", "never_partition_all", "()", "Keeps every loop of the stage in one piece.",
     partition_loops<Partition::Never>},
    {"Stage", "always_partition", "(VarOrRVar loop, VarOrRVar... more)",
     "Splits the edges off these loops, even inside the edge of an outer loop.", partition_loops<Partition::Always>},
    {"Stage", "always_partition", "(vector<VarOrRVar> loops)",
     "Splits the edges off these loops, even inside the edge of an outer loop.", partition_loops<Partition::Always>},
    {"Stage", "always_partition_all", "()", "Splits the edges off every loop of the stage.",
     partition_loops<Partition::Always>},
    {"", "Partition", "", "Whether a loop is cut into edges and a steady state.", nullptr, type_of_that_name},
    {"Partition", "Auto", "", "Cuts it where that removes tests, but not inside the edge of an outer loop.",
     enum_constant<Partition::Auto>},
    {"Partition", "Never", "", "Keeps it in one piece.", enum_constant<Partition::Never>},
    {"Partition", "Always", "", "Cuts it, even inside the edge of an outer loop.", enum_constant<Partition::Always>},

    {"", "TailStrategy", "", "What a split does when its factor does not divide the extent.", nullptr,
     type_of_that_name},
    {"TailStrategy", "Auto", "", "ShiftInwards in a pure definition, RoundUp in an update, GuardWithIf for an RVar.",
     enum_constant<Tail::Auto>},
    {"TailStrategy", "GuardWithIf", "", "Tests each point, and skips those past the end.",
     enum_constant<Tail::GuardWithIf>},
    {"TailStrategy", "RoundUp", "", "Computes past the end, up to a multiple of the factor.",
     enum_constant<Tail::RoundUp>},
    {"TailStrategy", "ShiftInwards", "", "Moves the last piece back, and computes some points twice.",
     enum_constant<Tail::ShiftInwards>},
    {"TailStrategy", "Predicate", "", "Skips the points past the end, in a vector by masking its loads and stores.",
     enum_constant<Tail::Predicate>},
    {"TailStrategy", "PredicateLoads", "", "Masks the loads past the end, but stores up to a multiple of the factor.",
     enum_constant<Tail::PredicateLoads>},
    {"TailStrategy", "PredicateStores", "", "Masks the stores past the end, but loads up to a multiple of the factor.",
     enum_constant<Tail::PredicateStores>},
    {"TailStrategy", "ShiftInwardsAndBlend", "",
     "Moves the last piece back, and keeps the old values where it overlaps. Legal in updates.",
     enum_constant<Tail::ShiftInwardsAndBlend>},
    {"TailStrategy", "RoundUpAndBlend", "", "Runs past the end, and keeps the old values there.",
     enum_constant<Tail::RoundUpAndBlend>},
};

} // namespace

ApiRows loops_api() {
    return loop_rows;
}

} // namespace lw::front
