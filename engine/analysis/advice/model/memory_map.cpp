#include "engine/analysis/advice/model/memory_map.h"

#include "engine/analysis/coverage.h"
#include "engine/ir/kernel.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <cmath>

namespace lw::advising {
namespace {

MemoryMap::Layout layout_of_external(const BufferInfo& buffer, Evaluator& values) {
    MemoryMap::Layout layout{.bytes = static_cast<double>(buffer.type.bytes())};
    for (const BufferInfo::Dimension& dimension : buffer.dimensions) {
        layout.strides.push_back(static_cast<double>(values.integer(dimension.stride).value_or(0)) *
                                 buffer.type.bytes());
        layout.bytes *= static_cast<double>(extent_value(dimension.extent, values).value_or(1));
    }
    return layout;
}

MemoryMap::Layout layout_of_allocation(const Allocate& allocate, Type type, Evaluator& values) {
    MemoryMap::Layout layout{std::vector<double>(allocate.shape.size()), static_cast<double>(type.bytes())};
    for (size_t rank = 0; rank < allocate.shape.size(); rank++) {
        const size_t dimension = allocate.order.empty() ? rank : allocate.order[rank];
        layout.strides[dimension] = layout.bytes;
        layout.bytes *= static_cast<double>(extent_value(allocate.shape[dimension].extent, values).value_or(1));
    }
    return layout;
}

std::optional<double> address_in(Evaluator& turn, const MemoryMap::Layout& layout, std::span<const Expr> coordinates) {
    double address = 0;
    for (size_t d = 0; d < coordinates.size(); d++) {
        const Expr e = coordinates[d];
        const auto first_lane = turn.integer(e->op == Op::Ramp || e->op == Op::Broadcast ? e->args[0] : e);
        if (!first_lane) {
            return {};
        }
        address += static_cast<double>(*first_lane) * layout.strides[d];
    }
    return address;
}

} // namespace

MemoryMap::MemoryMap(const Evidence& evidence) : layouts_(evidence.ir().buffers.size()) {
    const Ir& ir = evidence.ir();
    Evaluator values = evidence.values;
    for (BufferId id{0}; id.index < ir.buffers.size(); id.index++) {
        if (ir.buffers[id].kind != BufferKind::Internal) {
            layouts_[id.index] = layout_of_external(ir.buffers[id], values);
        }
    }
    for_each_stmt(ir, evidence.lowered.program, [&](StmtId id) {
        if (const auto* allocate = ir[id].as<Allocate>(); allocate && evidence.counts.times(id) > 0) {
            Layout found = layout_of_allocation(*allocate, ir.buffers[allocate->buffer].type, values);
            if (Layout& known = layouts_[allocate->buffer.index]; found.bytes > known.bytes) {
                known = std::move(found);
            }
        }
    });
    for (const StmtId kernel : kernels_in(ir, evidence.lowered.program)) {
        for_each_stmt(ir, kernel, [&](StmtId id) {
            if (const auto* allocate = ir[id].as<Allocate>()) {
                layouts_[allocate->buffer.index].is_in_kernel = true;
                layouts_[allocate->buffer.index].is_shared = allocate->memory == MemoryType::GpuShared;
            }
        });
    }
}

Stepper::Stepper(const Evidence& evidence, VarId loop) {
    Evaluator values = evidence.values;
    const Interval& range = evidence.ir()[loop].range;
    const std::optional<int64_t> first = values.integer(range.min);
    const std::optional<int64_t> last = values.integer(range.max);
    for (int turn = -1; first && last && turn <= 1; turn++) {
        const int64_t middle = std::max((*first + *last) / 2, *first + 1);
        turns_.emplace_back(evidence.values).set(loop, Scalar::from_int(Type::index(), middle + turn));
    }
}

std::optional<double> Stepper::step(const MemoryMap::Layout& layout, std::span<const Expr> coordinates) {
    if (turns_.empty() || layout.strides.size() != coordinates.size()) {
        return {};
    }
    const std::optional<double> before = address_in(turns_[0], layout, coordinates);
    const std::optional<double> here = address_in(turns_[1], layout, coordinates);
    const std::optional<double> after = address_in(turns_[2], layout, coordinates);
    if (!before || !here || !after) {
        return {};
    }
    return std::min(std::abs(*here - *before), std::abs(*after - *here));
}

} // namespace lw::advising
