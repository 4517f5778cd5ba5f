// The scheduling directives, each expanded into the primitive ones.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/halide_values.h"

namespace lw::front {
namespace {

/// From the directive's name to its closing parenthesis.
OriginId directive_origin(const Call& c) {
    const bool in_one_file = c.name_span.file == c.span.file && c.name_span.begin <= c.span.end;
    return c.builder.origin(in_one_file ? Span{c.span.file, c.name_span.begin, c.span.end} : c.name_span);
}

VarRef var_ref(const Value& value) {
    return {VarId{value->index}, value.span};
}

Expr int32_argument(const Call& c, const Value& value, std::string_view role) {
    const Expr e = defined_expr(value);
    if (!represents(Type::index(), e->type)) {
        throw Rejection(value.span, "{} of '{}' must fit in int32, but is {}", role, c.entry.name, to_string(e->type));
    }
    return c.builder.writer(value.span).cast(Type::index(), e);
}

/// Applies the primitive directives of one call to the stage that it was called on.
class Steps {
public:
    explicit Steps(const Call& c)
        : c_(c), stage_{c.interpreter.convert(c.self, plain_type(Kind::Stage))->index}, origin_(directive_origin(c)) {
        if (!c.args.empty() && c.args.back().kind() == Kind::Enum) {
            tail_ = static_cast<Tail>(c.args.back()->number.payload);
        }
    }

    VarRef var(size_t index) const { return var_ref(c_.args[index]); }
    void apply(const Builder::Action& action) const { c_.builder.direct({origin_, stage_, action}); }

    void split(VarRef old, VarRef outer, VarRef inner, const Value& factor) const {
        for (const VarRef made : {outer, inner}) {
            if (is_rvar(made) != is_rvar(old)) {
                throw Rejection(made.span, "'{}' is {}, so what it is split into must be too, but '{}' is not",
                                name(old), is_rvar(old) ? "an RVar" : "a Var", name(made));
            }
        }
        apply(Split{old, outer, inner, int32_argument(c_, factor, "the factor"), tail_});
    }

    void fuse(VarRef inner, VarRef outer, VarRef fused) const {
        if (!is_rvar(fused) && (is_rvar(inner) || is_rvar(outer))) {
            throw Rejection(fused.span, "'{}' must be an RVar, since it is fused from one", name(fused));
        }
        apply(Fuse{inner, outer, fused});
    }

    /// Splits a loop that keeps its name, and gives the new inner one, which the schedule cannot name.
    VarRef split_off(std::string_view suffix) const {
        const VarRef old = var(0);
        const VarRole role = c_.builder.ir()[old.var].role;
        const VarRef inner{c_.builder.algorithm.fresh_var(fmt::format("{}.{}", name(old), suffix), role, origin_),
                           old.span};
        split(old, old, inner, c_.args[1]);
        return inner;
    }

    /// All four lists have one length.
    void tile(const Values& olds, const Values& outers, const Values& inners, const Values& factors) const {
        Reorder order;
        for (size_t i = 0; i < olds.size(); i++) {
            split(var_ref(olds[i]), var_ref(outers[i]), var_ref(inners[i]), factors[i]);
            order.vars.push_back(var_ref(inners[i]));
        }
        for (const Value& outer : outers) {
            order.vars.push_back(var_ref(outer));
        }
        apply(order);
    }

private:
    bool is_rvar(VarRef ref) const { return c_.builder.ir()[ref.var].role == VarRole::Reduction; }
    const std::string& name(VarRef ref) const { return c_.builder.ir()[ref.var].name; }

    const Call& c_;
    StageId stage_;
    OriginId origin_;
    Tail tail_ = Tail::Auto;
};

Values elements_of(const Value& list) {
    Values values;
    for (size_t i = 0; i < list->parts.size(); i++) {
        values.push_back(list.part(i, list.span));
    }
    return values;
}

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

Value reorder_loops(Call& c) {
    Reorder order;
    for (const Value& var : c.args[0].kind() == Kind::Vector ? elements_of(c.args[0]) : c.args) {
        order.vars.push_back(var_ref(var));
    }
    Steps(c).apply(order);
    return c.self;
}

/// The arguments are lists, or pairs in place of lists: loops, perhaps outer names, inner names and factors.
Value tile_loops(Call& c) {
    std::vector<Values> lists;
    for (size_t i = 0; c.has(i) && c.args[i].kind() != Kind::Enum; i += c.args[i].kind() == Kind::Vector ? 1 : 2) {
        lists.push_back(c.args[i].kind() == Kind::Vector ? elements_of(c.args[i]) : Values{c.args[i], c.args[i + 1]});
        if (lists.back().size() != lists[0].size()) {
            throw Rejection(c.args[i].span, "the lists of 'tile' must all have one length");
        }
    }
    Steps(c).tile(lists[0], lists[lists.size() - 3], lists[lists.size() - 2], lists.back());
    return c.self;
}

template <LoopKind kind>
Value mark_loop(Call& c) {
    const Steps steps(c);
    VarRef loop = steps.var(0);
    if (c.has(1) && kind == LoopKind::Parallel) {
        steps.split_off("step");
    } else if (c.has(1)) {
        loop = steps.split_off(kind == LoopKind::Vector ? "lane" : "step");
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

/// From a Func and a loop, from a LoopLevel, or from the name of the call.
LoopLevel level_given(const Call& c) {
    if (c.has(1)) {
        return {LoopLevel::Kind::Loop, FuncId{c.args[0]->index}, var_ref(c.args[1])};
    }
    if (c.has(0)) {
        return c.args[0]->as<LoopLevel>();
    }
    return {c.entry.name.ends_with("root") ? LoopLevel::Kind::Root : LoopLevel::Kind::Inline};
}

Value make_level(Call& c) {
    Value level = c.interpreter.make(plain_type(Kind::LoopLevel), c.span);
    level->extra = level_given(c);
    return level;
}

template <typename Placement>
Value place_func(Call& c) {
    c.builder.direct(c.builder.func_of(c.self), directive_origin(c), Placement{level_given(c)});
    return c.self;
}

Value bound_func(Call& c) {
    const bool has_min = c.has(2) && c.args[1]->expr;
    const Range range{has_min ? int32_argument(c, c.args[1], "the min") : Expr(),
                      int32_argument(c, c.args.back(), "the extent")};
    Steps(c).apply(Bound{var_ref(c.args[0]), range});
    return c.self;
}

template <Tail tail>
Value tail_constant(Call& c) {
    return c.interpreter.make_number(type_named("TailStrategy"), {Type::index(), static_cast<int64_t>(tail)}, c.span);
}

constexpr ApiEntry schedule_rows[] = {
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

    {"Func", "compute_root", "()", "Computes all of it once, before its consumers.", place_func<ComputeAt>},
    {"Func", "compute_at", "(Func consumer, VarOrRVar loop)",
     "Computes, in each turn of that loop, the part that the turn needs.", place_func<ComputeAt>},
    {"Func", "compute_at", "(LoopLevel level)", "Computes it at that level.", place_func<ComputeAt>},
    {"Func", "compute_inline", "()", "Computes each value where it is used, and stores none. This is the default.",
     place_func<ComputeAt>},
    {"Func", "store_root", "()", "Allocates it once, outside all loops, so that later turns can reuse values.",
     place_func<StoreAt>},
    {"Func", "store_at", "(Func consumer, VarOrRVar loop)",
     "Allocates it in that loop. Outside the compute level, it lets a window slide.", place_func<StoreAt>},
    {"Func", "store_at", "(LoopLevel level)", "Allocates it at that level.", place_func<StoreAt>},
    {"Func", "bound", "(Var var, Expr min, Expr extent)",
     "Computes exactly this range of a dimension, so that its loop can be unrolled or vectorised.", bound_func},
    {"Func", "bound_extent", "(Var var, Expr extent)", "Fixes the extent of a dimension, and leaves its min free.",
     bound_func},

    {"", "LoopLevel", "", "A loop of some Func, the root, or inline.", nullptr, type_of_that_name},
    {"LoopLevel", "LoopLevel", "(Func func, VarOrRVar loop)", "That loop of that Func.", make_level},
    {"LoopLevel", "LoopLevel", "()", "",
     [](Call& c) -> Value { throw unsupported(c.span, "a LoopLevel that is set later"); }},
    {"LoopLevel", "root", "static ()", "Outside all loops.", make_level},
    {"LoopLevel", "inlined", "static ()", "Wherever a value is used.", make_level},

    {"", "TailStrategy", "", "What a split does when its factor does not divide the extent.", nullptr,
     type_of_that_name},
    {"TailStrategy", "Auto", "", "ShiftInwards in a pure definition, RoundUp in an update, GuardWithIf for an RVar.",
     tail_constant<Tail::Auto>},
    {"TailStrategy", "GuardWithIf", "", "Tests each point, and skips those past the end.",
     tail_constant<Tail::GuardWithIf>},
    {"TailStrategy", "RoundUp", "", "Computes past the end, up to a multiple of the factor.",
     tail_constant<Tail::RoundUp>},
    {"TailStrategy", "ShiftInwards", "", "Moves the last piece back, and computes some points twice.",
     tail_constant<Tail::ShiftInwards>},
};

} // namespace

ApiRows schedule_api() {
    return schedule_rows;
}

} // namespace lw::front
