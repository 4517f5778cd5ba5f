#include "engine/lower/machine/flatten.h"

#include <algorithm>

namespace lw::machine {

Value Flattener::load(const Layout& layout, std::span<const Coordinate> point, int lanes, std::optional<Value> mask) {
    const Type type = layout.type.with_lanes(lanes);
    Instruction instruction = access(layout, point, type, false);
    if (mask) {
        instruction.operands.push_back(*mask);
    } else if (lanes > 1 && instruction.code == Code::Load && instruction.payload == 0) {
        instruction.type = layout.type;
        return builder_.compute(Op::Broadcast, type, {builder_.load(std::move(instruction))});
    }
    return builder_.load(std::move(instruction));
}

void Flattener::store(const Layout& layout, std::span<const Coordinate> point, Value value, std::optional<Value> mask) {
    Instruction instruction = access(layout, point, builder_[value].type, true);
    instruction.operands.push_back(value);
    if (mask) {
        instruction.operands.push_back(*mask);
    }
    builder_.store(std::move(instruction));
}

Instruction Flattener::access(const Layout& layout, std::span<const Coordinate> point, Type type, bool writes) {
    builder_.source.buffer = layout.buffer;
    const Type lanes = Type::index().with_lanes(type.lanes);
    Sum offset;
    Sum step;
    std::optional<Value> offsets;
    const auto add_offsets = [&](Value more) {
        offsets = offsets ? builder_.compute(Op::Add, lanes, {*offsets, more}) : more;
    };
    for (size_t i = 0; i < point.size(); ++i) {
        const Layout::Dimension& dimension = layout.dimensions[i];
        // The shape of a buffer that is made elsewhere is no business of this unit's.
        const Sum stride = builder_.is_outside(layout.address) ? pin(builder_, dimension.stride) : dimension.stride;
        if (!point[i].irregular) {
            offset = offset + scale(point[i].base - dimension.min, stride);
            step = step + product(builder_, point[i].step, stride);
        } else if (stride.is(1)) {
            offset = offset - dimension.min;
            add_offsets(*point[i].irregular);
        } else {
            add_offsets(irregular_offsets(*point[i].irregular, dimension.min, stride));
        }
    }

    Instruction instruction{.type = type, .memory = layout.buffer.index};
    set_address(instruction, layout, offset);
    if (!offsets && step.is_constant()) {
        instruction.code = writes ? Code::Store : Code::Load;
        instruction.payload = step.constant;
        return instruction;
    }
    if (!step.is(0)) {
        add_offsets(builder_.pure({.code = Code::Steps, .type = lanes, .operands = {narrow_total(builder_, step)}}));
    }
    instruction.code = writes ? Code::Scatter : Code::Gather;
    instruction.payload = builder_.in_edge_loop() ? 1 : 0;
    instruction.operands.push_back(*offsets);
    return instruction;
}

/// Multiplies the part that varies fastest on its own, so that neighbouring rows share it and the rest is hoisted.
Sum Flattener::scale(const Sum& coordinate, const Sum& stride) {
    if (stride.is_constant() || coordinate.is_constant() || builder_.options().keeps_form) {
        return product(builder_, coordinate, stride);
    }
    const Sum fastest = by_depth(builder_, coordinate).back();
    if (builder_.is_outside(fastest.terms[0].value)) {
        return product(builder_, coordinate, stride);
    }
    return product(builder_, fastest, stride) + product(builder_, coordinate - fastest, stride);
}

Value Flattener::irregular_offsets(Value coordinates, const Sum& min, const Sum& stride) {
    const Type type = builder_[coordinates].type;
    const auto in_all_lanes = [&](const Sum& sum) {
        return builder_.compute(Op::Broadcast, type, {narrow_total(builder_, sum)});
    };
    const Value from_min = min.is(0) ? coordinates : builder_.compute(Op::Sub, type, {coordinates, in_all_lanes(min)});
    return builder_.compute(Op::Mul, type, {from_min, in_all_lanes(stride)});
}

/// Steps through the offset outermost part first, and leaves the constant for the addressing mode.
void Flattener::set_address(Instruction& access, const Layout& layout, const Sum& offset) {
    Sum steps{0, offset.terms};
    if (builder_.is_outside(layout.address) && !builder_.options().keeps_form) {
        // Stages that are alike but for the width of their halo read at the same distances from their first tap.
        steps.constant =
            anchors_.try_emplace({builder_.unit(), layout.address, offset.terms}, offset.constant).first->second;
    }
    access.displacement = offset.constant - steps.constant;
    access.operands = {advance(layout.address, pin(builder_, steps), layout.type)};
}

Value Flattener::advance(Value pointer, const Sum& offset, Type element) {
    std::vector<Sum> steps = by_depth(builder_, offset, builder_.depth_of(pointer));
    // One name for the start of the row is enough.
    const bool moves = !steps.empty() && builder_.is_in_loop(steps.back().terms.back().value);
    while (builder_.options().keeps_form && steps.size() > (moves ? 2 : 1)) {
        steps[1] = steps[0] + steps[1];
        steps.erase(steps.begin());
    }
    if (offset.constant != 0) {
        steps.insert(steps.begin(), {offset.constant});
    }
    for (const Sum& step : steps) {
        pointer = builder_.pure({.code = Code::Offset,
                                 .is_pointer = true,
                                 .operands = {pointer, total(builder_, step)},
                                 .payload = element.bytes()});
    }
    return pointer;
}

} // namespace lw::machine
