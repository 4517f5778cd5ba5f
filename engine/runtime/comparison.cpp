#include "engine/runtime/comparison.h"

#include <fmt/ranges.h>

#include <array>
#include <cmath>

namespace lw {
namespace {

ReferenceInputs reference_inputs(const Ir& ir, const Arguments& arguments, std::byte fill) {
    ReferenceInputs inputs{arguments.scalars};
    for (const auto& [id, buffer] : arguments.buffers) {
        for (size_t d = 0; d < buffer.dimensions().size(); d++) {
            const BufferInfo::Dimension& symbols = ir.buffers[id].dimensions[d];
            const Buffer::Dimension& given = buffer.dimensions()[d];
            for (const auto& [symbol, value] :
                 {std::pair(symbols.min, given.min), {symbols.extent, given.extent}, {symbols.stride, given.stride}}) {
                if (symbol->op == Op::Var) {
                    inputs.scalars[symbol->var()] = {Type::index(), value};
                }
            }
        }
    }
    std::array<std::byte, 8> filled{};
    filled.fill(fill);
    inputs.read = [&ir, &arguments, filled](BufferId id, std::span<const int64_t> point) -> std::optional<Scalar> {
        const auto found = arguments.buffers.find(id);
        const std::byte* address = found == arguments.buffers.end() ? nullptr : found->second.address(point);
        if (!address) {
            return {};
        }
        return read_element(found->second.type(), ir.buffers[id].kind == BufferKind::Output ? filled.data() : address);
    };
    return inputs;
}

template <typename Visit>
void for_each_point_of(const Buffer& buffer, Visit visit) {
    const std::vector<Buffer::Dimension>& shape = buffer.dimensions();
    std::vector<int64_t> point;
    for (const Buffer::Dimension& dimension : shape) {
        if (dimension.extent <= 0) {
            return;
        }
        point.push_back(dimension.min);
    }
    size_t d = 0;
    do {
        visit(point);
        for (d = 0; d < shape.size() && ++point[d] == shape[d].min + shape[d].extent; d++) {
            point[d] = shape[d].min;
        }
    } while (d < shape.size());
}

bool agrees(const Scalar& got, const Meaning& wanted, double largest) {
    const double a = got.to_double();
    const double b = wanted.value.to_double();
    if (!got.type.is_float()) {
        return got.payload == wanted.value.payload;
    }
    return a == b || (std::isnan(a) && std::isnan(b)) || std::abs(a - b) <= float_tolerance * largest;
}

void compare_buffer(const std::vector<Meaning>& meanings, BufferId id, const Buffer& buffer, Comparison& result) {
    double largest = 0;
    for (const Meaning& meaning : meanings) {
        if (meaning.state == Meaning::State::Known && meaning.rounded && std::isfinite(meaning.value.to_double())) {
            largest = std::max(largest, std::abs(meaning.value.to_double()));
        }
    }
    auto far_on_edge_left = static_cast<int64_t>(std::ceil(most_on_edge * static_cast<double>(meanings.size())));
    auto next = meanings.begin();
    for_each_point_of(buffer, [&](const std::vector<int64_t>& point) {
        const Meaning& wanted = *next++;
        const Scalar got = read_element(buffer.type(), buffer.address(point));
        if (wanted.state == Meaning::State::Unspecified) {
            result.unspecified++;
            return;
        }
        result.compared++;
        const bool known = wanted.state == Meaning::State::Known;
        if (known && agrees(got, wanted, largest)) {
            return;
        }
        const bool is_neighbour = got.type.is_integer() && std::abs(got.to_double() - wanted.value.to_double()) <= 1;
        if (known && wanted.on_edge && (is_neighbour || far_on_edge_left-- > 0)) {
            result.on_edge++;
            return;
        }
        result.differing++;
        if (!result.first) {
            result.first = {id, point, got, known ? std::optional(wanted.value) : std::nullopt};
        }
    });
}

std::string value_text(const Scalar& value) {
    if (value.type.is_float()) {
        return value.type.bits == 32 ? fmt::to_string(static_cast<float>(value.to_double()))
                                     : fmt::to_string(value.to_double());
    }
    return value.type.is_uint() ? fmt::to_string(static_cast<uint64_t>(value.payload)) : fmt::to_string(value.payload);
}

} // namespace

Comparison compare_with_reference(const Pipeline& pipeline, const Arguments& arguments,
                                  const ComparisonOptions& options) {
    Reference reference(pipeline, reference_inputs(*pipeline.ir, arguments, options.fill), options.budget,
                        options.now_and_then);
    Comparison result;
    for (const Output& output : pipeline.outputs) {
        for (size_t element = 0; element < output.buffers.size(); element++) {
            const Buffer& buffer = arguments.buffers.at(output.buffers[element]);
            std::vector<Meaning> meanings;
            for_each_point_of(buffer, [&](const std::vector<int64_t>& point) {
                meanings.push_back(reference.at(output.func, point, static_cast<int>(element)));
                meanings.back().rounded &= !options.exact;
                meanings.back().on_edge &= !options.exact;
            });
            compare_buffer(meanings, output.buffers[element], buffer, result);
        }
    }
    result.overflowed = reference.overflowed();
    return result;
}

std::string to_string(const Pipeline& pipeline, const Difference& difference) {
    return fmt::format("{}({}) is {}, but the algorithm {}", pipeline.ir->buffers[difference.buffer].name,
                       fmt::join(difference.point, ", "), value_text(difference.got),
                       difference.wanted ? "gives " + value_text(*difference.wanted) : "reads outside an input there");
}

} // namespace lw
