// The directives for a Func's region and memory.

#include "engine/front/library/builder.h"
#include "engine/front/library/schedule/arguments.h"
#include "engine/ir/ir.h"

namespace lw::front {
namespace {

Value bound_func(Call& c) {
    const bool has_min = c.has(2) && c.args[1]->expr;
    const Range range{has_min ? int32_argument(c, c.args[1], "the min") : Expr(),
                      int32_argument(c, c.args.back(), "the extent")};
    return direct_stage(c, Bound{var_ref(c.args[0]), range});
}

Value align_region(Call& c) {
    AlignBounds align{var_ref(c.args[0]), int32_argument(c, c.args[1], "the modulus")};
    if (c.entry.name == "align_bounds") {
        align.remainder = c.has(2) ? int32_argument(c, c.args[2], "the remainder") : align.modulus->ir->index(0);
    }
    return direct_stage(c, align);
}

Value reorder_dimensions(Call& c) {
    return direct_stage(c, ReorderStorage{vars_given(c)});
}

template <ShapeStorage::Kind kind>
Value shape_storage(Call& c) {
    return direct_stage(c, ShapeStorage{kind, var_ref(c.args[0]), int32_argument(c, c.args[1], "the size"),
                                        !c.has(2) || c.integer(2) != 0});
}

/// `MemoryType::GPUTexture`, which goes no further than this file.
constexpr int texture_memory = -1;

/// Textures are ordinary buffers here, which gives the same values.
MemoryType memory_given(const Call& c) {
    if (c.integer(0) != texture_memory) {
        return enumerator<MemoryType>(c.args[0]);
    }
    c.builder.warn(c.args[0].span,
                   "this is an ordinary buffer here, not a texture: the result is the same, but the time may differ");
    return MemoryType::Heap;
}

Value store_func_in(Call& c) {
    // Of an Output, a texture speaks of the caller's buffer, and the one warning says all.
    const bool is_for_caller = c.self.kind() == Kind::Output && c.integer(0) == texture_memory;
    const MemoryType memory = memory_given(c);
    return is_for_caller ? c.self : direct_func(c, StoreIn{memory});
}

Value store_buffer_in(Call& c) {
    memory_given(c);
    return c.self;
}

Value make_eviction_key(Call& c) {
    Value key = c.interpreter.make(plain_type(Kind::EvictionKey), c.span);
    key->expr = c.has(0) ? c.args[0]->expr : Expr();
    return key;
}

constexpr ApiEntry storage_rows[] = {
    {"Func", "bound", "(Var var, Expr min, Expr extent)",
     "Computes exactly this range of a dimension, so that its loop can be unrolled or vectorised.", bound_func},
    {"Func", "bound_extent", "(Var var, Expr extent)", "Fixes the extent of a dimension, and leaves its min free.",
     bound_func},
    {"Func", "align_bounds", "(Var var, Expr modulus, Expr remainder = 0)",
     "Widens the computed range until its extent is a multiple of the modulus, and its min leaves that remainder.",
     align_region},
    {"Func", "align_extent", "(Var var, Expr modulus)",
     "Rounds the computed extent up to a multiple, and leaves the min alone.", align_region},

    {"Func", "reorder_storage", "(Var innermost, Var next, Var... more)",
     "Lays these dimensions out in this order, densest first. The loops stay as they are.", reorder_dimensions},
    {"Func", "reorder_storage", "(vector<Var> dimensions)",
     "Lays these dimensions out in this order, densest first. The loops stay as they are.", reorder_dimensions},
    {"Func", "align_storage", "(Var dimension, Expr alignment)",
     "Pads the stored extent to a multiple, so that each row starts aligned.",
     shape_storage<ShapeStorage::Kind::Align>},
    {"Func", "bound_storage", "(Var dimension, Expr extent)",
     "Allocates just this extent, and fails the run if more is needed.", shape_storage<ShapeStorage::Kind::Bound>},
    {"Func", "fold_storage", "(Var dimension, Expr extent, bool forward = true)",
     "Keeps only that many of a dimension, in a ring that a sliding window goes round.",
     shape_storage<ShapeStorage::Kind::Fold>},
    {"Func", "store_in", "(MemoryType memory)", "Chooses the kind of memory that holds it.", store_func_in},
    {"OutputImageParam", "store_in", "(MemoryType memory)", "Has no effect: inputs and outputs are ordinary buffers.",
     store_buffer_in},
    {"", "MemoryType", "", "A kind of memory, for store_in.", nullptr, type_of_that_name},
    {"MemoryType", "Auto", "", "The stack if it is small and of constant size, else the heap.",
     enum_constant<MemoryType::Auto>},
    {"MemoryType", "Heap", "", "Allocated and freed as the pipeline runs.", enum_constant<MemoryType::Heap>},
    {"MemoryType", "Stack", "", "On the stack of the thread that computes it.", enum_constant<MemoryType::Stack>},
    {"MemoryType", "Register", "", "In registers. Its size and all its indices must be constant.",
     enum_constant<MemoryType::Register>},
    {"MemoryType", "GPUShared", "", "In the memory that the threads of a GPU block share.",
     enum_constant<MemoryType::GpuShared>},
    {"MemoryType", "GPUTexture", "", "The same as Heap, with a warning: there are no textures here.",
     enum_constant<texture_memory>},

    {"Func", "async", "()", "Computes it on a thread of its own, while its consumers run.",
     [](Call& c) { return direct_func(c, Async{}); }},
    {"Func", "ring_buffer", "(Expr copies)",
     "Keeps that many copies of its hoisted storage, so that an async producer can run ahead.",
     [](Call& c) { return direct_func(c, RingBuffer{int32_argument(c, c.args[0], "the number of copies")}); }},
    {"Func", "memoize", "(EvictionKey key = none)",
     "Keeps what it computes, and reuses it when the region and the scalar inputs recur.",
     [](Call& c) { return direct_func(c, Memoize{c.has(0) ? c.args[0]->expr : Expr()}); }},
    {"", "EvictionKey", "", "Labels memoized results, so that a program can drop them.", nullptr, type_of_that_name},
    {"EvictionKey", "EvictionKey", "(Expr key = none)", "A label from an integer.", make_eviction_key},
};

} // namespace

ApiRows storage_api() {
    return storage_rows;
}

} // namespace lw::front
