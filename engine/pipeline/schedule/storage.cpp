// The directives of a whole Func: where it is computed and stored, over which region, and in what layout.

#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"
#include "engine/pipeline/schedule/subject.h"

namespace lw::directives {
namespace {

std::string level_call(Spelling& spell, const LoopLevel& level, std::string_view at, std::string_view root) {
    if (level.kind != LoopLevel::Kind::Loop) {
        return level.kind == LoopLevel::Kind::Root ? fmt::format("{}()", root)
                                                   : fmt::format("{}(LoopLevel::inlined())", at);
    }
    const std::string loop = fmt::format("{}, {}", spell.func(level.func), spell(level.var));
    return level.stage < 0 ? fmt::format("{}({})", at, loop)
                           : fmt::format("{}(LoopLevel({}, {}))", at, loop, level.stage);
}

Func::StorageDimension& storage_of(const Subject& subject, VarRef var) {
    return *std::ranges::find(subject.func().storage, dimension_of(subject, var), &Func::StorageDimension::dimension);
}

} // namespace

bool check(const Subject&, const ComputeAt&) {
    return true;
}

void apply(const Subject& subject, const ComputeAt& at) {
    subject.func().compute = {at.level, subject.directive};
}

std::string to_source(Spelling& spell, const ComputeAt& at) {
    return at.level.kind == LoopLevel::Kind::Inline ? "compute_inline()"
                                                    : level_call(spell, at.level, "compute_at", "compute_root");
}

bool check(const Subject&, const StoreAt&) {
    return true;
}

void apply(const Subject& subject, const StoreAt& at) {
    subject.func().store = {at.level, subject.directive};
}

std::string to_source(Spelling& spell, const StoreAt& at) {
    return level_call(spell, at.level, "store_at", "store_root");
}

bool check(const Subject&, const HoistAt&) {
    return true;
}

void apply(const Subject& subject, const HoistAt& at) {
    subject.func().hoist = {at.level, subject.directive};
}

std::string to_source(Spelling& spell, const HoistAt& at) {
    return level_call(spell, at.level, "hoist_storage", "hoist_storage_root");
}

bool check(const Subject& subject, const Bound& bound) {
    if (!require_dimension(subject, bound.var, "bound")) {
        return false;
    }
    if (const auto extent = as_int(simplify(bound.range.extent)); extent && *extent <= 0) {
        subject.diagnostics.error(subject.span, "'{}' bounds '{}' to an extent of {}, but an extent must be at least 1",
                                  subject.name(), subject.name(bound.var), *extent);
        return false;
    }
    return require_invariant(subject, bound.range.extent, "a bound") &&
           (!bound.range.min || require_invariant(subject, bound.range.min, "a bound"));
}

void apply(const Subject& subject, const Bound& bound) {
    const Range range{bound.range.min ? simplify(bound.range.min) : Expr(), simplify(bound.range.extent)};
    subject.func().bounds.push_back({dimension_of(subject, bound.var), range, subject.directive});
}

std::string to_source(Spelling& spell, const Bound& bound) {
    const std::string extent = spell.expr(bound.range.extent);
    return bound.range.min ? fmt::format("bound({}, {}, {})", spell(bound.var), spell.expr(bound.range.min), extent)
                           : fmt::format("bound_extent({}, {})", spell(bound.var), extent);
}

bool check(const Subject& subject, const AlignBounds& align) {
    return require_dimension(subject, align.var, "align") && require_positive(subject, align.modulus, "an alignment") &&
           (!align.remainder || require_invariant(subject, align.remainder, "an alignment"));
}

void apply(const Subject& subject, const AlignBounds& align) {
    const OriginScope scope(*subject.pipeline.ir, subject.pipeline.directives[subject.directive].origin);
    const Expr modulus = simplify(align.modulus);
    subject.func().bounds.push_back({.dimension = dimension_of(subject, align.var),
                                     .directive = subject.directive,
                                     .modulus = modulus,
                                     .remainder = align.remainder ? simplify(align.remainder) % modulus : Expr()});
}

std::string to_source(Spelling& spell, const AlignBounds& align) {
    const bool has_remainder = align.remainder && as_int(align.remainder) != 0;
    return fmt::format("align_{}({}, {}{})", align.remainder ? "bounds" : "extent", spell(align.var),
                       spell.expr(align.modulus), has_remainder ? ", " + spell.expr(align.remainder) : "");
}

bool check(const Subject& subject, const ReorderStorage& reorder) {
    if (reorder.vars.size() < 2) {
        subject.diagnostics.error(subject.span, "this reorder_storage of '{}' needs at least two Vars", subject.name());
        return false;
    }
    const auto is_dimension = [&](VarRef var) { return require_dimension(subject, var, "lay out its storage by"); };
    return std::ranges::all_of(reorder.vars, is_dimension) &&
           require_each_once(subject, reorder.vars, "reorder_storage");
}

void apply(const Subject& subject, const ReorderStorage& reorder) {
    Func& func = subject.func();
    std::vector<Func::StorageDimension> storage = func.storage;
    auto next = reorder.vars.begin();
    for (Func::StorageDimension& slot : storage) {
        if (std::ranges::count(reorder.vars, func.args[slot.dimension], &VarRef::var) > 0) {
            slot = storage_of(subject, *next++);
        }
    }
    func.storage = std::move(storage);
}

std::string to_source(Spelling& spell, const ReorderStorage& reorder) {
    return fmt::format("reorder_storage({})", spell(reorder.vars));
}

bool check(const Subject& subject, const ShapeStorage& shape) {
    constexpr std::string_view verbs[] = {"align its storage along", "bound its storage along",
                                          "fold its storage along"};
    constexpr std::string_view nouns[] = {"a storage alignment", "a storage bound", "a fold"};
    const auto kind = static_cast<size_t>(shape.kind);
    return require_dimension(subject, shape.var, verbs[kind]) && require_positive(subject, shape.value, nouns[kind]);
}

void apply(const Subject& subject, const ShapeStorage& shape) {
    Func::StorageDimension& storage = storage_of(subject, shape.var);
    const Func::Setting setting{simplify(shape.value), subject.directive};
    switch (shape.kind) {
    case ShapeStorage::Kind::Align:
        storage.alignment = setting;
        break;
    case ShapeStorage::Kind::Bound:
        storage.bound = setting;
        break;
    case ShapeStorage::Kind::Fold:
        storage.fold = setting;
        storage.folds_forward = shape.folds_forward;
    }
}

std::string to_source(Spelling& spell, const ShapeStorage& shape) {
    constexpr std::string_view names[] = {"align", "bound", "fold"};
    return fmt::format("{}_storage({}, {}{})", names[static_cast<size_t>(shape.kind)], spell(shape.var),
                       spell.expr(shape.value), shape.folds_forward ? "" : ", false");
}

bool check(const Subject&, const StoreIn&) {
    return true;
}

void apply(const Subject& subject, const StoreIn& store) {
    subject.func().memory = store.memory;
    subject.func().memory_by = subject.directive;
}

std::string to_source(Spelling&, const StoreIn& store) {
    constexpr std::string_view names[] = {"Auto", "Heap", "Stack", "Register", "GPUShared"};
    return fmt::format("store_in(MemoryType::{})", names[static_cast<size_t>(store.memory)]);
}

bool check(const Subject&, const Async&) {
    return true;
}

void apply(const Subject& subject, const Async&) {
    subject.func().async_by = subject.directive;
}

std::string to_source(Spelling&, const Async&) {
    return "async()";
}

bool check(const Subject& subject, const RingBuffer& ring) {
    return require_positive(subject, ring.extent, "the size of the ring buffer");
}

void apply(const Subject& subject, const RingBuffer& ring) {
    subject.func().ring_buffer = {simplify(ring.extent), subject.directive};
}

std::string to_source(Spelling& spell, const RingBuffer& ring) {
    return fmt::format("ring_buffer({})", spell.expr(ring.extent));
}

bool check(const Subject& subject, const Memoize& memoize) {
    const Expr key = memoize.eviction_key;
    if (key && key->type.is_float()) {
        subject.diagnostics.error(subject.span, "the eviction key of '{}' must be an integer, but is {}",
                                  subject.name(), to_string(key->type));
        return false;
    }
    return !key || require_invariant(subject, key, "the eviction key");
}

void apply(const Subject& subject, const Memoize&) {
    subject.func().memoized_by = subject.directive;
}

std::string to_source(Spelling& spell, const Memoize& memoize) {
    return memoize.eviction_key ? fmt::format("memoize(EvictionKey({}))", spell.expr(memoize.eviction_key))
                                : "memoize()";
}

} // namespace lw::directives
