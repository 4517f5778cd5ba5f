#include "engine/ir/operators.h"
#include "engine/ir/prove.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/gpu/gpu_loops.h"
#include "engine/lower/passes.h"
#include "engine/lower/storage/levels.h"

#include <algorithm>

namespace lw {
namespace {

/// Turns what is touched of one storage into what is allocated for it.
class StorageSizer {
public:
    StorageSizer(Lowering& cx, PlaceId storage)
        : cx_(cx), ir_(cx.ir), id_(storage), shape_(cx.place(storage).region), func_(cx.func_at(storage)) {}

    /// Gives the checks that must come before the allocation.
    std::vector<StmtId> size() {
        for (const Func::StorageDimension& dimension : func_.storage) {
            if (dimension.bound.directive) {
                bound(dimension);
            }
        }
        // An update may write where only a run can tell that the bound holds it.
        for (const Func::FixedBound& fixed : func_.bounds) {
            if (func_.memory == MemoryType::Register && !fixed.modulus &&
                !constant_high(shape_[fixed.dimension].extent)) {
                bound({.dimension = fixed.dimension, .bound = {fixed.range.extent, fixed.directive}});
            }
        }
        prefer_constant_extents();
        for (const Func::StorageDimension& dimension : func_.storage) {
            if (dimension.alignment.directive) {
                const Expr alignment = positive_setting(cx_, id_, dimension.alignment, "an alignment", checks_);
                Expr& extent = shape_[dimension.dimension].extent;
                extent = (extent + alignment - 1) / alignment * alignment;
            }
        }
        if (func_.memory == MemoryType::Register) {
            require_constant_extents();
        }
        return std::move(checks_);
    }

private:
    void bound(const Func::StorageDimension& dimension) {
        const Expr bound = cx_.known(dimension.bound.value);
        const DirectiveId directive = dimension.bound.directive;
        const std::string& name = cx_.dimension_name(cx_.place(id_).func, dimension.dimension);
        const Expr needed = std::exchange(shape_[dimension.dimension].extent, bound);
        const Expr fits = less_equal(needed, bound);
        const auto least = constant_low(needed);
        if (as_int(fits) == 0 && least && as_int(bound)) {
            const Span span = cx_.pipeline.span_of(directive);
            cx_.diagnostics
                .error(span, "'{}' needs storage for {} points in '{}', but its storage is bound to {}", func_.name,
                       *least, name, *as_int(bound))
                .fix(span, fmt::format("bound_storage({}, {})", name, constant_high(needed).value_or(*least)));
            return;
        }
        const std::string message = fmt::format(
            "'{}' needs storage for {{}} points in '{}', but its storage is bound to {{}}", func_.name, name);
        checks_.push_back(ir_.add(directive_site(cx_, id_, directive),
                                  Check{fits, message, {needed, bound}, Fault::StorageTooSmall}));
    }

    /// A constant extent gives constant strides, and lets a small buffer live on the stack or in registers. That is
    /// worth some waste, but not much, unless the user asks for such memory.
    void prefer_constant_extents() {
        constexpr int64_t longest = 4096;
        constexpr int64_t most_elements = int64_t{1} << 22;
        const bool is_wanted = func_.memory == MemoryType::Register || func_.memory == MemoryType::Stack;
        int64_t elements = 1;
        for (Range& range : shape_) {
            const int64_t extent = std::max<int64_t>(constant_high(range.extent).value_or(most_elements + 1), 1);
            if ((extent <= longest || is_wanted) && extent <= most_elements / elements) {
                range.extent = ir_.index(extent);
                elements *= extent;
            }
        }
    }

    void require_constant_extents() {
        const auto varying = std::ranges::find_if(shape_, [](const Range& range) { return !as_int(range.extent); });
        if (varying == shape_.end()) {
            return;
        }
        const Span span = cx_.pipeline.span_of(func_.memory_by);
        const std::string& name = cx_.dimension_name(cx_.place(id_).func, varying - shape_.begin());
        cx_.diagnostics
            .error(span, "'{}' cannot be stored in registers: its extent in '{}' is not known until the pipeline runs",
                   func_.name, name)
            .note({}, "fix it with bound_extent({0}, n) or bound_storage({0}, n), or compute '{1}' further in", name,
                  func_.name)
            .fix(span, "store_in(MemoryType::Stack)");
    }

    Lowering& cx_;
    Ir& ir_;
    PlaceId id_;
    std::vector<Range>& shape_;
    const Func& func_;
    std::vector<StmtId> checks_;
};

std::vector<int> order_in_memory(const Func& func) {
    std::vector<int> order(func.storage.size());
    std::ranges::transform(func.storage, order.begin(), &Func::StorageDimension::dimension);
    return std::ranges::is_sorted(order) ? std::vector<int>() : order;
}

StmtId with_shapes(Lowering& cx, StmtId id) {
    const Stmt& stmt = cx.ir[id];
    const auto* allocate = stmt.as<Allocate>();
    if (!allocate) {
        return map_children(cx.ir, id, stmt.node, [&](StmtId child) { return with_shapes(cx, child); });
    }
    const OriginScope scope(cx.ir, stmt.site.origin);
    const Place& storage = cx.place(stmt.site.place);
    const Func& func = cx.func_at(stmt.site.place);
    std::vector<StmtId> body;
    // The buffers of a Tuple share one shape.
    if (allocate->buffer == storage.buffers.front()) {
        body = StorageSizer(cx, stmt.site.place).size();
    }
    const bool has_no_block = func.memory == MemoryType::GpuShared && !is_on_device(cx, stmt.site.place);
    const MemoryType memory = has_no_block ? MemoryType::Auto : func.memory;
    body.push_back(
        cx.ir.add(site_after(cx.ir, id), Allocate{allocate->buffer, storage.region, order_in_memory(func), memory}));
    return cx.ir.block(stmt.site, body);
}

} // namespace

StmtId size_storage(Lowering& cx, StmtId program) {
    const StmtId sized = with_shapes(cx, program);
    cx.reject_errors();
    return sized;
}

} // namespace lw
