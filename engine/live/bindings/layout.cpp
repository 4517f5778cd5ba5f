#include "engine/live/bindings/layout.h"

#include "engine/ir/rewrite.h"

#include <algorithm>
#include <map>
#include <set>

namespace lw {
namespace {

using Layout = std::vector<Buffer::Dimension>;

/// How far a stride is raised to meet a constraint on itself, such as that it be a multiple of 64.
constexpr int64_t most_padding = 1 << 16;
/// As in Halide, in bytes.
constexpr int64_t buffer_alignment = 128;

Layout dense_layout(const Shape& shape) {
    Layout layout;
    for (const Axis& axis : shape) {
        layout.push_back({axis.min, axis.extent});
    }
    make_dense(layout);
    return layout;
}

/// The least stride at which another dimension lies in a gap between those that are placed, or else outside them.
int64_t least_free_stride(Layout placed, int64_t extent) {
    std::set<int64_t> strides{1};
    for (const Buffer::Dimension& dimension : placed) {
        strides.insert(std::clamp<int64_t>(std::abs(dimension.stride) * dimension.extent, 1, most_elements));
    }
    placed.push_back({0, extent});
    const auto fits = [&](int64_t stride) {
        placed.back().stride = stride;
        return !overlaps(placed);
    };
    // One element would fit anywhere, but is expected where dense storage has it.
    const auto found = extent > 1 ? std::ranges::find_if(strides, fits) : strides.end();
    return found != strides.end() ? *found : *strides.rbegin();
}

/// Gives the strides their values: first all that the constraints fix, then one that is free, and so on in turns.
class StrideChooser {
public:
    StrideChooser(const Pipeline& pipeline, std::span<const Scalar> interleavings, Evaluator& values)
        : ir_(*pipeline.ir), values_(values) {
        for (const BufferId buffer : argument_buffers(pipeline)) {
            for (const BufferInfo::Dimension& dimension : ir_.buffers[buffer].dimensions) {
                open_[dimension.stride->var()] = {&ir_.buffers[buffer], dimension.extent};
            }
        }
        for (const Constraint& constraint : constraints_of(pipeline)) {
            if (const auto found = open_.find(constraint.var); found != open_.end()) {
                found->second.required = constraint.value;
            }
        }
        for (const Scalar& interleaving : interleavings) {
            const BufferInfo& buffer = ir_.buffers[argument_buffers(pipeline).at(interleaving.payload)];
            open_.at(buffer.dimensions.at(2).stride->var()).is_innermost = true;
        }
    }

    void choose() {
        while (!open_.empty()) {
            const auto next = std::ranges::min_element(open_, {}, [&](const auto& entry) { return wait_of(entry); });
            const auto [var, stride] = *next;
            const int64_t extent = values_.integer(stride.extent).value_or(1);
            const int64_t value = value_for(var, stride, wait_of(*next), extent);
            values_.set(var, Scalar::from_int(Type::index(), value));
            placed_[stride.buffer].push_back({0, extent, value});
            open_.erase(next);
        }
    }

private:
    struct Stride {
        const BufferInfo* buffer = nullptr;
        Expr extent;
        Expr required;
        bool is_innermost = false;
    };
    /// What a stride's value waits for, in the order in which they are taken.
    enum class Wait : uint8_t { Nothing, FirstChoice, Choice, OtherStride };

    Wait wait_of(const std::pair<const VarId, Stride>& entry) const {
        if (!entry.second.required) {
            return entry.second.is_innermost ? Wait::FirstChoice : Wait::Choice;
        }
        Wait wait = Wait::Nothing;
        for_each_node(entry.second.required, [&](Expr e) {
            if (e->op == Op::Var && open_.contains(e->var())) {
                wait = std::max(wait, e->var() == entry.first ? Wait::Choice : Wait::OtherStride);
            }
        });
        return wait;
    }

    int64_t value_for(VarId var, const Stride& stride, Wait wait, int64_t extent) {
        const int64_t least = least_free_stride(placed_[stride.buffer], extent);
        if (wait == Wait::Nothing) {
            return values_.integer(stride.required).value_or(least);
        }
        for (int64_t value = least; stride.required && wait == Wait::Choice && value <= least + most_padding; value++) {
            values_.set(var, Scalar::from_int(Type::index(), value));
            if (values_.integer(stride.required) == value) {
                return value;
            }
        }
        return least;
    }

    const Ir& ir_;
    Evaluator& values_;
    /// In the order of the buffers, and of the dimensions in each.
    std::map<VarId, Stride> open_;
    std::map<const BufferInfo*, Layout> placed_;
};

template <typename Element>
void copy_box(const Element* from, Element* to, std::span<const Buffer::Dimension> source,
              std::span<const Buffer::Dimension> target) {
    const size_t inner = source.size() - 1;
    for (int64_t i = 0; i < source.back().extent; i++, from += source.back().stride, to += target.back().stride) {
        if (inner == 0) {
            *to = *from;
        } else {
            copy_box(from, to, source.first(inner), target.first(inner));
        }
    }
}

/// Both have the same extents, and at least one dimension.
void copy_between(const Buffer& from, const Buffer& to) {
    visit_type(from.type(), [&]<typename Element>(Element) {
        copy_box(reinterpret_cast<const Element*>(from.data()), reinterpret_cast<Element*>(to.data()),
                 from.dimensions(), to.dimensions());
    });
}

bool suits(const Array& array, const Layout& layout) {
    return std::ranges::equal(dense_layout(array.shape()), layout, [](const auto& dense, const auto& wanted) {
        return dense.extent == 1 || dense.stride == wanted.stride;
    });
}

} // namespace

Buffer dense_view(const Array& array) {
    return {array.type(), dense_layout(array.shape()), const_cast<std::byte*>(array.data())};
}

std::vector<BufferId> argument_buffers(const Pipeline& pipeline) {
    std::vector<BufferId> buffers;
    std::ranges::transform(pipeline.buffer_inputs, std::back_inserter(buffers), &BufferInput::buffer);
    for (const Output& output : pipeline.outputs) {
        buffers.insert(buffers.end(), output.buffers.begin(), output.buffers.end());
    }
    return buffers;
}

bool has_open_layout(const Pipeline& pipeline, BufferId buffer) {
    const std::vector<BufferInfo::Dimension>& dimensions = pipeline.ir->buffers[buffer].dimensions;
    const auto decides_it = [&](const Constraint& constraint) {
        return is_bare(dimensions[0].stride, constraint.var) || is_bare(dimensions[2].stride, constraint.var);
    };
    return dimensions.size() >= 3 && !pipeline.constraints.empty() &&
           std::ranges::none_of(constraints_of(pipeline), decides_it);
}

Scalar interleaving_of(size_t argument) {
    return Scalar::from_int(Type::index(), static_cast<int64_t>(argument));
}

Evaluator evaluator_for(const Pipeline& pipeline, std::span<const Scalar> scalars, const Sizes& sizes) {
    Evaluator values(*pipeline.ir);
    const auto set_dense = [&](BufferId buffer, const Shape& shape) {
        for (int d = 0; const Buffer::Dimension& dimension : dense_layout(shape)) {
            values.set_shape(buffer, d++, dimension.min, dimension.extent, dimension.stride);
        }
    };
    const size_t scalar_count = std::min(scalars.size(), pipeline.scalar_inputs.size());
    for (size_t scalar = 0; scalar < scalar_count; scalar++) {
        values.set(pipeline.scalar_inputs[scalar].var, scalars[scalar]);
    }
    for (size_t input = 0; input < sizes.inputs.size(); input++) {
        set_dense(pipeline.buffer_inputs[input].buffer, sizes.inputs[input]);
    }
    for (size_t output = 0; output < sizes.outputs.size(); output++) {
        for (const BufferId buffer : pipeline.outputs[output].buffers) {
            set_dense(buffer, sizes.outputs[output]);
        }
    }
    if (!pipeline.constraints.empty()) {
        StrideChooser(pipeline, scalars.subspan(scalar_count), values).choose();
    }
    return values;
}

Layout layout_of(const BufferInfo& buffer, Evaluator& values) {
    Layout layout;
    for (const BufferInfo::Dimension& dimension : buffer.dimensions) {
        layout.push_back({values.integer(dimension.min).value(), values.integer(dimension.extent).value(),
                          values.integer(dimension.stride).value()});
    }
    return layout;
}

bool overlaps(Layout layout) {
    std::ranges::sort(layout, {}, [](const Buffer::Dimension& dimension) { return std::abs(dimension.stride); });
    int64_t reach = 0;
    for (const Buffer::Dimension& dimension : layout) {
        if (dimension.extent > 1 && std::abs(dimension.stride) <= reach) {
            return true;
        }
        reach += (dimension.extent - 1) * std::abs(dimension.stride);
    }
    return false;
}

LaidOut::LaidOut(const Pipeline& pipeline, std::span<const Scalar> scalars, std::span<const SharedArray> inputs,
                 std::span<const SharedArray> outputs)
    : inputs_(inputs.begin(), inputs.end()) {
    Sizes sizes;
    for (const SharedArray& input : inputs) {
        sizes.inputs.push_back(input->shape());
    }
    for (const Output& output : pipeline.outputs) {
        for (const BufferId buffer : output.buffers) {
            outputs_.emplace_back(buffer, outputs[outputs_.size()]);
        }
        sizes.outputs.push_back(outputs_.back().second->shape());
    }
    Evaluator values = evaluator_for(pipeline, scalars, sizes);
    const auto place = [&](BufferId id, const Array& array) {
        const Layout layout = layout_of(pipeline.ir->buffers[id], values);
        Buffer& buffer = arguments_.buffers[id];
        if (suits(array, layout)) {
            buffer = {array.type(), layout, dense_view(array).data()};
        } else {
            buffer = allocate(array.type(), layout);
            copy_between(dense_view(array), buffer);
        }
    };
    for (size_t scalar = 0; scalar < std::min(scalars.size(), pipeline.scalar_inputs.size()); scalar++) {
        arguments_.scalars[pipeline.scalar_inputs[scalar].var] = scalars[scalar];
    }
    for (size_t input = 0; input < inputs.size(); input++) {
        place(pipeline.buffer_inputs[input].buffer, *inputs[input]);
    }
    for (const auto& [id, array] : outputs_) {
        place(id, *array);
    }
}

Buffer LaidOut::allocate(Type type, const Layout& layout) {
    int64_t below = 0;
    int64_t above = 0;
    for (const Buffer::Dimension& dimension : layout) {
        (dimension.stride < 0 ? below : above) += (dimension.extent - 1) * std::abs(dimension.stride);
    }
    const Buffer& storage = storage_.emplace_back(Buffer::allocate(type, {{0, below + above + buffer_alignment}}));
    std::byte* first = storage.data() + below * type.bytes();
    return {type, layout, first + -reinterpret_cast<uintptr_t>(first) % buffer_alignment};
}

void LaidOut::collect_outputs() const {
    for (const auto& [id, array] : outputs_) {
        if (const Buffer& written = arguments_.buffers.at(id); written.data() != array->data()) {
            copy_between(written, dense_view(*array));
        }
    }
}

void LaidOut::detach_outputs() {
    for (const auto& [id, array] : std::exchange(outputs_, {})) {
        if (Buffer& buffer = arguments_.buffers[id]; buffer.data() == array->data()) {
            buffer = allocate(buffer.type(), buffer.dimensions());
        }
    }
}

} // namespace lw
