// The elements of a Buffer: in host code, and as the constants that a Func reads.

#include "engine/front/library/algorithm/rows.h"
#include "engine/front/library/interface/buffer_api.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace lw::front {
namespace {

using HostPoint = HostBuffer::Point;

/// A loop of ours over elements is far cheaper than one that is interpreted.
void spend_on_elements(const Call& c, const HostBuffer& buffer) {
    c.interpreter.spend(c.span, buffer.count() / 16);
}

Value element_at(const Call& c, const HostBuffer& buffer, const HostPoint& point) {
    if (point.size() > buffer.dimensions.size()) {
        throw Rejection(c.span, "'{}' has {} dimensions, but is given {} indices here", buffer.name,
                        buffer.dimensions.size(), point.size());
    }
    if (!buffer.contains(point)) {
        std::vector<std::string> ranges;
        ranges.reserve(buffer.dimensions.size());
        for (const HostBuffer::Dimension& dimension : buffer.dimensions) {
            ranges.push_back(fmt::format("{} to {}", dimension.min, dimension.min + dimension.extent - 1));
        }
        throw Rejection(c.span, "({}) is outside '{}', which runs from {}", fmt::join(point, ", "), buffer.name,
                        fmt::join(ranges, " and from "));
    }
    return {buffer.elements->lend(c.interpreter, buffer.offset_of(point), c.span), c.span, true};
}

/// As in `buffer(position)`, with a `const int*`.
HostPoint point_behind(const Call& c, const Value& position) {
    HostPoint point;
    for (int64_t d = 0; d < std::ssize(own_host_buffer(c).dimensions); d++) {
        point.push_back(c.interpreter.to_integer(position.kind() == Kind::Pointer
                                                     ? c.interpreter.dereference(position, d, c.span)
                                                     : c.interpreter.element(position, d, c.span)));
    }
    return point;
}

/// With C++ numbers alone it is an element, and with any Expr it is a read in the pipeline.
Value index_buffer(Call& c) {
    const auto is_host_number = [](const Value& arg) { return Interpreter::decay(arg)->type->is_arithmetic(); };
    if (std::ranges::all_of(c.args, is_host_number)) {
        const HostBuffer& buffer = own_host_buffer(c);
        const HostPoint point = integers_given(c, 0, c.args.size());
        // People read a Buffer of no dimensions as `total(0)`, which Halide allows.
        return element_at(c, buffer, buffer.dimensions.empty() && point == HostPoint{0} ? HostPoint() : point);
    }
    const Kind first = c.args[0].kind();
    if (c.args.size() == 1 && (first == Kind::Pointer || first == Kind::Array)) {
        return element_at(c, own_host_buffer(c), point_behind(c, c.args[0]));
    }
    if (c.args.size() == 1 && (first == Kind::Vector || first == Kind::Braces)) {
        c.args[0] = c.interpreter.convert(c.args[0], c.interpreter.types().vector_of(plain_type(Kind::Expr)));
    } else {
        for (Value& arg : c.args) {
            arg = c.interpreter.convert(arg, plain_type(Kind::Expr));
        }
    }
    return c.give(c.builder.algorithm.load(c.builder.origin(c.span), c.builder.buffer_of(c.self), exprs_given(c)));
}

/// Calls the function given at each point: with an `int` for each of its parameters, or with one `const int*`.
void call_at_each_point(const Call& c, const std::function<void(const HostPoint&, const Value&)>& take_result) {
    const Value& function = c.args[0];
    if (function.kind() != Kind::Callable || !function->extra.has_value()) {
        throw Rejection(function.span, "'{}' needs a lambda or a function here", c.entry.name);
    }
    const HostBuffer& buffer = own_host_buffer(c);
    const std::vector<Declarator>& parameters = function->as<Closure*>()->functions[0]->declaration->parameters;
    const bool takes_pointer = parameters.size() == 1 && parameters[0].type->kind == TypeSyntax::Kind::Pointer;
    const size_t rank = takes_pointer ? buffer.dimensions.size() : parameters.size();
    if (rank > buffer.dimensions.size()) {
        throw Rejection(function.span, "this takes {} coordinates, but '{}' has {} dimensions", rank, buffer.name,
                        buffer.dimensions.size());
    }
    buffer.for_each_point(rank, [&](const HostPoint& point) {
        Values args;
        std::ranges::transform(point, std::back_inserter(args), [&](int64_t at) { return c.give_int(at); });
        const Value position = c.interpreter.make(c.interpreter.types().vector_of(int_type()), c.span);
        if (takes_pointer) {
            std::ranges::transform(args, std::back_inserter(position->parts), &Value::object);
            args = {c.interpreter.make_pointer(position.object, 0, c.span)};
        }
        take_result(point, c.interpreter.call(function, std::move(args), c.span));
    });
}

Value visit_points(Call& c) {
    call_at_each_point(c, [](const HostPoint&, const Value&) {});
    return c.self;
}

Value visit_values(Call& c) {
    const HostBuffer& buffer = own_host_buffer(c);
    buffer.for_each_point(buffer.dimensions.size(), [&](const HostPoint& point) {
        Values args{element_at(c, buffer, point)};
        for (const Value& other : std::span(c.args).subspan(1)) {
            const Value converted = c.interpreter.convert(other, plain_type(Kind::Buffer));
            args.push_back(element_at(c, c.builder.interface().host_buffer(converted), point));
        }
        c.interpreter.call(c.args[0], std::move(args), c.span);
    });
    return c.self;
}

Scalar as_element(const Call& c, const Value& value) {
    return c.interpreter.convert(value, number_type(own_host_buffer(c).type()))->number;
}

Value fill_buffer(Call& c) {
    const HostBuffer& buffer = own_host_buffer(c);
    if (c.args[0].kind() == Kind::Callable) {
        call_at_each_point(c, [&](const HostPoint& point, const Value& result) {
            element_at(c, buffer, point)->number = as_element(c, result);
        });
        return c.self;
    }
    const Scalar value = as_element(c, c.args[0]);
    spend_on_elements(c, buffer);
    buffer.for_each_point(buffer.dimensions.size(),
                          [&](const HostPoint& point) { buffer.elements->set(buffer.offset_of(point), value); });
    return c.self;
}

Value holds_only(Call& c) {
    const HostBuffer& buffer = own_host_buffer(c);
    const Scalar value = as_element(c, c.args[0]);
    bool all_equal = true;
    spend_on_elements(c, buffer);
    buffer.for_each_point(buffer.dimensions.size(), [&](const HostPoint& point) {
        const Scalar element = buffer.elements->get(buffer.offset_of(point));
        all_equal &= value.type.is_float() ? element.to_double() == value.to_double() : element == value;
    });
    return c.give_bool(all_equal);
}

/// Where their coordinates overlap.
void copy_elements(const Call& c, const HostBuffer& from, const HostBuffer& to) {
    if (from.type() != to.type() || from.dimensions.size() != to.dimensions.size()) {
        throw Rejection(c.span, "'{}' and '{}' differ in their types or in how many dimensions they have", from.name,
                        to.name);
    }
    spend_on_elements(c, to);
    to.for_each_point(to.dimensions.size(), [&](const HostPoint& point) {
        if (from.contains(point)) {
            to.elements->set(to.offset_of(point), from.elements->get(from.offset_of(point)));
        }
    });
}

Value copy_buffer(Call& c) {
    const HostBuffer& original = own_host_buffer(c);
    std::vector<int64_t> order = c.entry.name == "copy" ? original.storage_order() : std::vector<int64_t>();
    if (c.entry.name == "copy_to_interleaved") {
        checked_dimension(c, original, 2);
        order = {2, 0, 1};
    }
    Value copy = give_new_buffer(c, original.type(), original.dimensions, order);
    copy_elements(c, original, c.builder.interface().host_buffer(copy));
    return copy;
}

Value copy_into_buffer(Call& c) {
    copy_elements(c, c.builder.interface().host_buffer(c.args[0]), own_host_buffer(c));
    return c.give_nothing();
}

Value holds_point(Call& c) {
    const HostPoint point = integers_given(c, 0, c.args.size());
    if (!point.empty()) {
        checked_dimension(c, own_host_buffer(c), std::ssize(point) - 1);
    }
    return c.give_bool(own_host_buffer(c).contains(point));
}

/// From the first element to the last, gaps included.
int64_t elements_spanned(const HostBuffer& buffer) {
    int64_t last = 0;
    for (const HostBuffer::Dimension& dimension : buffer.dimensions) {
        last += (dimension.extent - 1) * dimension.stride;
    }
    return buffer.count() == 0 ? 0 : last + 1;
}

Value point_at_elements(Call& c) {
    const HostBuffer& buffer = own_host_buffer(c);
    const int64_t offset = buffer.first + (c.entry.name == "end" ? elements_spanned(buffer) : 0);
    return c.interpreter.make_pointer(buffer.elements->cells(c.interpreter, c.span), offset, c.span);
}

Value point_at_element(Call& c) {
    const HostBuffer& buffer = own_host_buffer(c);
    const HostPoint point = integers_given(c, 0, c.args.size());
    element_at(c, buffer, point);
    return c.interpreter.make_pointer(buffer.elements->cells(c.interpreter, c.span), buffer.offset_of(point), c.span);
}

Value domain_over_buffer(Call& c) {
    const DomainId domain = c.builder.algorithm.add_domain("r", whole_region(c, c.args[0]), c.builder.origin(c.span));
    return new_handle(c, Kind::RDom, domain.index, false);
}

Value ignore_device(Call& c) {
    return c.give_int(0);
}

Value deny_device(Call& c) {
    return c.give_bool(false);
}

constexpr std::string_view no_device_help = "Has no effect: a run makes the copies to and from a device that it needs.";
constexpr std::string_view host_only_help = "False: a Buffer of host code has no copy on a device.";

constexpr ApiEntry buffer_element_rows[] = {
    {"Buffer", "operator()", "(any... coordinates)",
     "With C++ numbers, an element. With an Expr, reads the Buffer as it is when the pipeline is complete.",
     index_buffer},
    {"Buffer", "fill", "(any value)", "Sets every element to a value, or to what a function of its coordinates gives.",
     fill_buffer},
    {"Buffer", "for_each_element", "(any function)", "Calls a function with the coordinates of each element.",
     visit_points},
    {"Buffer", "for_each_value", "(any function, any... others)",
     "Calls a function with each element, and with those of other Buffers at the same place.", visit_values},
    {"Buffer", "all_equal", "(any value)", "Whether every element has this value.", holds_only},
    {"Buffer", "contains", "(any... coordinates)", "Whether it has an element there.", holds_point},
    {"Buffer", "copy", "()", "A Buffer with elements of its own. Assigning a Buffer shares them.", copy_buffer},
    {"Buffer", "copy_to_planar", "()", "A copy with dimension 0 innermost.", copy_buffer},
    {"Buffer", "copy_to_interleaved", "()", "A copy of an (x, y, c) Buffer whose channels lie side by side.",
     copy_buffer},
    {"Buffer", "copy_from", "(Buffer source)", "Copies the elements at the coordinates that both have.",
     copy_into_buffer},
    {"Buffer", "data", "()", "A pointer to the element at its mins.", point_at_elements},
    {"Buffer", "__address", "(any... coordinates)", "", point_at_element},
    {"Buffer", "begin", "()", "A pointer to its first element in memory.", point_at_elements},
    {"Buffer", "end", "()", "A pointer past its last element in memory.", point_at_elements},
    {"Buffer", "size_in_bytes", "()", "How much memory it spans.",
     [](Call& c) { return c.give_size(elements_spanned(own_host_buffer(c)) * own_host_buffer(c).type().bytes()); }},
    {"Buffer", "set_host_dirty", "(bool dirty = true)", no_device_help, ignore_device},
    {"Buffer", "set_device_dirty", "(bool dirty = true)", no_device_help, ignore_device},
    {"Buffer", "copy_to_host", "(any context = none)", no_device_help, ignore_device},
    {"Buffer", "copy_to_device", "(Target target = jit)", no_device_help, ignore_device},
    {"Buffer", "copy_to_device", "(DeviceAPI api, Target target = jit)", no_device_help, ignore_device},
    {"Buffer", "device_malloc", "(Target target = jit)", no_device_help, ignore_device},
    {"Buffer", "device_malloc", "(DeviceAPI api, Target target = jit)", no_device_help, ignore_device},
    {"Buffer", "device_sync", "(any context = none)", no_device_help, ignore_device},
    {"Buffer", "device_free", "(any context = none)", no_device_help, ignore_device},
    {"Buffer", "device_deallocate", "(any context = none)", no_device_help, ignore_device},
    {"Buffer", "host_dirty", "()", host_only_help, deny_device},
    {"Buffer", "device_dirty", "()", host_only_help, deny_device},
    {"Buffer", "has_device_allocation", "()", host_only_help, deny_device},
    {"RDom", "RDom", "(Buffer buffer)", "Over the whole of a Buffer.", domain_over_buffer},
    {"RDom", "RDom", "(OutputImageParam buffer)", "Over the whole of an output.", domain_over_buffer},
    {"Func", "Func", "(Buffer buffer)", "A Func that reads a Buffer.",
     [](Call& c) { return c.give_handle(c.type, c.builder.func_of(c.args[0]).index); }},
};

} // namespace

ApiRows buffer_element_api() {
    return buffer_element_rows;
}

} // namespace lw::front
