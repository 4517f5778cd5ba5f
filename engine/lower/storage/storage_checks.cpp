#include "engine/lower/passes.h"
#include "engine/lower/storage/levels.h"

#include <algorithm>

namespace lw {
namespace {

/// The directives that say how a Func's own buffer is kept and filled.
std::vector<DirectiveId> storage_directives(const Func& func) {
    std::vector<DirectiveId> directives = {func.memory_by, func.async_by, func.ring_buffer.directive};
    for (const Func::StorageDimension& dimension : func.storage) {
        directives.insert(directives.end(),
                          {dimension.alignment.directive, dimension.bound.directive, dimension.fold.directive});
    }
    std::erase(directives, DirectiveId());
    return directives;
}

void check_without_storage(Lowering& cx, FuncId id) {
    const Func& func = cx.pipeline.funcs[id];
    const bool is_inlined = cx.is_inlined(id);
    const std::string_view reason = is_inlined ? "is inlined" : "is an output, whose buffer is the caller's";
    const std::string_view remedy = is_inlined ? "give it storage of its own with compute_root() or compute_at(...)"
                                               : "schedule a Func of its own so, and let the output copy that";
    if (func.memoized_by) {
        cx.diagnostics.error(cx.pipeline.span_of(func.memoized_by), "'{}' cannot be memoized: it {}", func.name, reason)
            .note({}, "{}", remedy);
    }
    for (const DirectiveId directive : storage_directives(func)) {
        cx.diagnostics.warning(cx.pipeline.span_of(directive), "this has no effect, because '{}' {}", func.name, reason)
            .note({}, "{}", remedy);
    }
}

void check_memoized(Lowering& cx, const Func& func, const std::vector<PlaceId>& storages) {
    const auto is_refilled = [&](PlaceId storage) {
        return std::ranges::any_of(cx.writers.at(storage),
                                   [&](PlaceId writer) { return cx.place(writer).level != cx.place(storage).parent; });
    };
    const Span span = cx.pipeline.span_of(func.memoized_by);
    if (std::ranges::any_of(storages, is_refilled)) {
        cx.diagnostics.error(span, "'{}' cannot be memoized: it is stored further out than it is computed", func.name)
            .note(cx.pipeline.span_of(func.store.directive), "leave this out, so that each region has its own storage");
    }
}

void check_ring(Lowering& cx, const Func& func, const std::vector<PlaceId>& storages) {
    const auto is_hoisted = [&](PlaceId id) {
        return cx.place(id).hoisted_to && cx.place(id).hoisted_to != cx.place(id).parent;
    };
    if (std::ranges::none_of(storages, is_hoisted)) {
        const Span span = cx.pipeline.span_of(func.ring_buffer.directive);
        cx.diagnostics
            .error(span, "'{}' cannot have a ring buffer: its storage is not hoisted out of any loop", func.name)
            .note({}, "say where the ring lives, outside the level at which '{}' is stored, with hoist_storage(...)",
                  func.name);
    }
}

} // namespace

StmtId check_storage_directives(Lowering& cx, StmtId program) {
    std::unordered_map<FuncId, std::vector<PlaceId>> storages;
    for (const PlaceId storage : internal_storages(cx)) {
        storages[cx.place(storage).func].push_back(storage);
    }
    for (const FuncId id : cx.result.order) {
        const Func& func = cx.pipeline.funcs[id];
        if (cx.is_inlined(id) || cx.pipeline.output_of(id)) {
            check_without_storage(cx, id);
            continue;
        }
        if (func.memoized_by) {
            check_memoized(cx, func, storages[id]);
        }
        if (func.ring_buffer.directive && storages.contains(id)) {
            check_ring(cx, func, storages[id]);
        }
    }
    cx.reject_errors();
    return program;
}

} // namespace lw
