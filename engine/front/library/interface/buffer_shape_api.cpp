// Making a Buffer in host code, and reading and changing its shape.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/halide_values.h"
#include "engine/front/library/interface/buffer_api.h"

#include <algorithm>
#include <numeric>

namespace lw::front {
namespace {

/// Host code fills a picture point by point. Small Buffers earn nothing, or an endless loop could live on them.
constexpr int64_t steps_to_fill_an_element = 30;
constexpr int64_t least_elements_for_more_steps = 100'000;
constexpr size_t most_host_dimensions = 16;

using HostShape = std::vector<HostBuffer::Dimension>;

const HostType* buffer_type(const TypeRequest& r) {
    const HostType* element = r.arguments.empty() ? plain_type(Kind::Void) : r.type_at(0);
    if (!element->is(Kind::Number) && !element->is(Kind::Void)) {
        throw Rejection(r.span, "a Buffer holds numbers, not '{}'", element->name);
    }
    const int64_t dimensions = r.arguments.size() > 1 ? r.arguments[1].number : -1;
    const std::string name = dimensions < 0 ? fmt::format("Buffer<{}>", element->name)
                                            : fmt::format("Buffer<{}, {}>", element->name, dimensions);
    return r.types.intern(
        {.kind = Kind::Buffer, .name = name, .arguments = {element}, .length = dimensions, .owners = {"Buffer"}});
}

/// Gives the dimensions the strides of dense storage, and returns how many elements that takes.
int64_t pack_densely(const Call& c, HostShape& shape, std::vector<int64_t> order) {
    std::vector<int64_t> natural(shape.size());
    std::iota(natural.begin(), natural.end(), 0);
    order = order.empty() ? natural : order;
    if (shape.size() > most_host_dimensions || !std::ranges::is_permutation(order, natural)) {
        throw Rejection(c.span, "a Buffer has at most {} dimensions, and its storage order names each once",
                        most_host_dimensions);
    }
    int64_t count = 1;
    for (const int64_t d : order) {
        if (shape[d].extent < 0) {
            throw Rejection(c.span, "a Buffer cannot have an extent of {}", shape[d].extent);
        }
        shape[d].stride = count;
        count = std::min(count * shape[d].extent, most_host_elements + 1);
    }
    return count;
}

/// What a constructor or a `make_` function is given: `[Type,] [data,] extents [, storage order] [, name]`.
struct BufferRecipe {
    std::optional<Type> type;
    Ref cells;
    HostShape shape;
    std::vector<int64_t> order;
    std::string name;
};

void collect_numbers(const Ref& object, std::vector<Ref>& numbers) {
    if (object->type->is(Kind::Number)) {
        numbers.push_back(object);
    } else if (object->type->is_sequence()) {
        std::ranges::for_each(object->parts, [&](const Ref& part) { collect_numbers(part, numbers); });
    }
}

/// The very objects that an array holds or a pointer leads to, so that the Buffer and the array stay one.
Ref cells_behind(const Call& c, const Value& data) {
    std::vector<Ref> numbers;
    if (data.kind() == Kind::Array) {
        collect_numbers(data.object, numbers);
    } else if (const Value target = c.interpreter.dereference(data, 0, data.span); data->index < 0) {
        collect_numbers(target.object, numbers);
    } else {
        const Ref sequence = data->as<Pointee>().target.lock();
        for (const Ref& part : std::span(sequence->parts).subspan(data->index)) {
            collect_numbers(part, numbers);
        }
    }
    if (numbers.empty()) {
        throw Rejection(data.span, "a Buffer needs numbers, which '{}' does not hold", data->type->name);
    }
    c.interpreter.spend(c.span, std::ssize(numbers));
    Ref cells = c.interpreter.make(c.interpreter.types().vector_of(numbers[0]->type), c.span).object;
    cells->parts = std::move(numbers);
    return cells;
}

BufferRecipe recipe_given(const Call& c) {
    BufferRecipe recipe;
    size_t at = 0;
    size_t end = c.args.size();
    if (end > 0 && c.args.back()->type->is_textual()) {
        recipe.name = c.text(--end);
    }
    if (at < end && Interpreter::decay(c.args[at]).kind() == Kind::Type) {
        recipe.type = usable_type(Interpreter::decay(c.args[at++]));
    }
    if (at < end && (c.args[at].kind() == Kind::Array || c.args[at].kind() == Kind::Pointer)) {
        recipe.cells = cells_behind(c, c.args[at++]);
        for (const HostType* array = c.args[at - 1]->type; at == end && array->is(Kind::Array);
             array = array->element()) {
            recipe.shape.insert(recipe.shape.begin(), {0, array->length});
        }
    }
    if (at + 2 == end && (c.args[at].kind() == Kind::Vector || c.args[at].kind() == Kind::Braces)) {
        recipe.order = integers_given(c, at + 1, end);
        end--;
    }
    for (const int64_t extent : integers_given(c, at, end)) {
        recipe.shape.push_back({0, extent});
    }
    return recipe;
}

Value give_buffer(const Call& c, BufferRecipe recipe) {
    if (!recipe.type && !c.type->arguments.empty() && c.type->element()->is(Kind::Number)) {
        recipe.type = c.type->element()->number;
    }
    Value result;
    if (recipe.cells) {
        const auto elements = std::make_shared<HostElements>(recipe.cells);
        const int64_t count = pack_densely(c, recipe.shape, recipe.order);
        if (count > elements->count() || recipe.type.value_or(elements->type()) != elements->type()) {
            throw Rejection(c.span, "this Buffer needs {} elements of {}, but its data has {} of {}", count,
                            to_string(recipe.type.value_or(elements->type())), elements->count(),
                            to_string(elements->type()));
        }
        result = give_view(c, {.elements = elements, .dimensions = recipe.shape});
    } else if (recipe.type) {
        result = give_new_buffer(c, *recipe.type, recipe.shape, recipe.order);
    } else {
        throw Rejection(c.span, "this Buffer has no type")
            .note({}, "write Buffer<float>(width, height) or Buffer<>(Float(32), width, height)");
    }
    // This also holds it against its declared type.
    c.builder.interface().host_buffer(result);
    if (!recipe.name.empty()) {
        c.builder.name(*result.object, recipe.name, {});
    }
    return result;
}

Value make_host_buffer(Call& c) {
    if (c.args.empty() || c.args[0].kind() == Kind::Buffer) {
        return c.give_handle(c.type, c.args.empty() ? -1 : c.args[0]->index);
    }
    return give_buffer(c, recipe_given(c));
}

Value make_interleaved_buffer(Call& c) {
    BufferRecipe recipe = recipe_given(c);
    if (recipe.shape.size() != 3) {
        throw Rejection(c.span, "'make_interleaved' takes a width, a height and a number of channels");
    }
    recipe.order = {2, 0, 1};
    return give_buffer(c, std::move(recipe));
}

Value make_buffer_like(Call& c) {
    const HostBuffer& model = c.builder.interface().host_buffer(c.args[0]);
    const bool has_type = !c.type->arguments.empty() && c.type->element()->is(Kind::Number);
    return give_new_buffer(c, has_type ? c.type->element()->number : model.type(), model.dimensions,
                           model.storage_order());
}

enum class HostMeasure : uint8_t { Min, Max, Extent, Stride };

Value give_measure(const Call& c, const HostBuffer::Dimension& dimension, HostMeasure measure) {
    return c.give_int(measure == HostMeasure::Min      ? dimension.min
                      : measure == HostMeasure::Max    ? dimension.min + dimension.extent - 1
                      : measure == HostMeasure::Extent ? dimension.extent
                                                       : dimension.stride);
}

/// A negative `index` stands for the call's argument.
template <HostMeasure measure, int index = -1>
Value measure_host_buffer(Call& c) {
    const HostBuffer& buffer = own_host_buffer(c);
    if (measure == HostMeasure::Extent && index >= std::ssize(buffer.dimensions)) {
        return c.give_int(1);
    }
    return give_measure(c, buffer.dimensions[checked_dimension(c, buffer, index < 0 ? c.integer(0) : index)], measure);
}

template <HostMeasure measure>
Value measure_host_dimension(Call& c) {
    return give_measure(c, c.self->as<HostBuffer::Dimension>(), measure);
}

Value give_host_dimension(Call& c) {
    const HostBuffer& buffer = own_host_buffer(c);
    Value dimension = c.interpreter.make(plain_type(Kind::BufferDimension), c.span);
    dimension->extra = buffer.dimensions[checked_dimension(c, buffer, c.integer(0))];
    return dimension;
}

using Reshaping = void (*)(const Call&, HostBuffer&);

void move_mins(const Call& c, HostBuffer& buffer) {
    const std::vector<int64_t> values = integers_given(c, 0, c.args.size());
    for (size_t d = 0; d < values.size(); d++) {
        int64_t& min = buffer.dimensions[checked_dimension(c, buffer, static_cast<int64_t>(d))].min;
        min = values[d] + (c.entry.name == "set_min" ? 0 : min);
    }
}

void move_one_min(const Call& c, HostBuffer& buffer) {
    buffer.dimensions[checked_dimension(c, buffer, c.integer(0))].min += c.integer(1);
}

void swap_dimensions(const Call& c, HostBuffer& buffer) {
    std::swap(buffer.dimensions[checked_dimension(c, buffer, c.integer(0))],
              buffer.dimensions[checked_dimension(c, buffer, c.integer(1))]);
}

void narrow_dimension(const Call& c, HostBuffer& buffer, size_t d, int64_t min, int64_t extent) {
    HostBuffer::Dimension& dimension = buffer.dimensions[d];
    if (extent < 0 || min < dimension.min || min + extent > dimension.min + dimension.extent) {
        throw Rejection(c.span, "{} to {} is outside '{}', whose dimension {} runs from {} to {}", min,
                        min + extent - 1, buffer.name, d, dimension.min, dimension.min + dimension.extent - 1);
    }
    buffer.first += (min - dimension.min) * dimension.stride;
    dimension = {min, extent, dimension.stride};
}

void crop_dimension(const Call& c, HostBuffer& buffer) {
    narrow_dimension(c, buffer, checked_dimension(c, buffer, c.integer(0)), c.integer(1), c.integer(2));
}

void crop_dimensions(const Call& c, HostBuffer& buffer) {
    TypeTable& types = c.interpreter.types();
    const Value ranges =
        c.interpreter.convert(c.args[0], types.vector_of(types.tuple_of("pair", {int_type(), int_type()})));
    for (int64_t d = 0; const Ref& range : ranges->parts) {
        narrow_dimension(c, buffer, checked_dimension(c, buffer, d++), range->parts[0]->number.payload,
                         range->parts[1]->number.payload);
    }
}

void permute_dimensions(const Call& c, HostBuffer& buffer) {
    const std::vector<int64_t> places = integers_given(c, 0, 1);
    if (!std::ranges::is_permutation(places, buffer.storage_order())) {
        throw Rejection(c.args[0].span, "this must name each of the {} dimensions of '{}' once",
                        buffer.dimensions.size(), buffer.name);
    }
    for (size_t d = 0; const HostBuffer::Dimension& dimension : HostShape(buffer.dimensions)) {
        buffer.dimensions[places[d++]] = dimension;
    }
}

void keep_shape(const Call&, HostBuffer&) {}

void drop_dimension(const Call& c, HostBuffer& buffer) {
    const size_t d = checked_dimension(c, buffer, c.integer(0));
    narrow_dimension(c, buffer, d, c.has(1) ? c.integer(1) : buffer.dimensions[d].min, 1);
    buffer.dimensions.erase(buffer.dimensions.begin() + static_cast<ptrdiff_t>(d));
}

void insert_dimension(const Call& c, HostBuffer& buffer) {
    const int64_t count = std::ssize(buffer.dimensions);
    const int64_t d = c.has(0) ? c.integer(0) : count;
    if (d < 0 || d > count || buffer.dimensions.size() == most_host_dimensions) {
        throw Rejection(c.span, "'{}' has {} dimensions, so it cannot get a new dimension {}", buffer.name, count, d);
    }
    buffer.dimensions.insert(buffer.dimensions.begin() + d, {c.has(1) ? c.integer(1) : 0, 1, buffer.count()});
}

template <Reshaping reshape>
Value reshape_in_place(Call& c) {
    HostBuffer& buffer = own_host_buffer(c);
    const size_t rank = buffer.dimensions.size();
    reshape(c, buffer);
    if (buffer.constant && buffer.dimensions.size() != rank) {
        throw Rejection(c.span, "an Expr reads '{}' already, so it must keep its {} dimensions", buffer.name, rank);
    }
    return c.self;
}

template <Reshaping reshape>
Value reshaped_view(Call& c) {
    HostBuffer view = own_host_buffer(c);
    reshape(c, view);
    // The view may have another number of dimensions than the type of the original states.
    c.type = plain_type(Kind::Buffer);
    return give_view(c, std::move(view));
}

Value convert_buffer(Call& c) {
    const TypeRequest request{c.entry, c.interpreter.types(), c.template_arguments, c.span};
    Value converted = c.give_handle(buffer_type(request), c.self->index);
    c.builder.interface().host_buffer(converted);
    return converted;
}

Value forget_buffer(Call& c) {
    c.self->index = -1;
    return c.give_nothing();
}

Value declared_element_type(Call& c) {
    if (c.type->arguments.empty() || !c.type->element()->is(Kind::Number)) {
        throw Rejection(c.span, "a '{}' has no element type of its own", c.type->name);
    }
    return c.give(c.type->element()->number);
}

Value name_host_buffer(Call& c) {
    own_host_buffer(c).name = c.text(0);
    c.builder.name(*c.self.object, c.text(0), {});
    return c.give_nothing();
}

constexpr ApiEntry buffer_shape_rows[] = {
    {"", "Buffer", "<T, dimensions>",
     "An array that host code fills and a Func can read, or the element type and dimensions of an Input or Output.",
     nullptr, buffer_type},
    {"", "AnyDims", "", "Leaves the number of a Buffer's dimensions open.", [](Call& c) { return c.give_int(-1); }},
    {"Buffer", "Buffer", "()", "An undefined Buffer, to be assigned later.", make_host_buffer},
    {"Buffer", "Buffer", "(int extent, any... more)", "All zero, with these extents and perhaps a name.",
     make_host_buffer},
    {"Buffer", "Buffer", "(vector<int> extents, any... more)",
     "All zero, with these extents, and perhaps a storage order and a name.", make_host_buffer},
    {"Buffer", "Buffer", "(Type type, any... extents)", "The same, with the element type as a value.",
     make_host_buffer},
    {"Buffer", "Buffer", "(any data, any... extents)",
     "Over the elements of an array or behind a pointer. An array brings its own extents.", make_host_buffer},
    {"Buffer", "make_scalar", "static (any... type_data_or_name)", "A Buffer of no dimensions, with one element.",
     [](Call& c) { return give_buffer(c, recipe_given(c)); }},
    {"Buffer", "make_interleaved", "static (any... width_height_channels)",
     "A Buffer (x, y, c) whose channels lie side by side.", make_interleaved_buffer},
    {"Buffer", "make_with_shape_of", "static (Buffer model)", "All zero, with the mins and extents of another.",
     make_buffer_like},
    {"Buffer", "as", "<T>()", "The same Buffer, with its element type stated.", convert_buffer},
    {"Buffer", "get", "()", "A pointer to it, where a Runtime::Buffer is wanted.",
     [](Call& c) { return c.interpreter.make_pointer(c.self.object, -1, c.span); }},
    {"Buffer", "as_const", "()", "The same Buffer.", [](Call& c) { return c.self; }},
    {"Buffer", "alias", "()", "A view of all of it.", reshaped_view<keep_shape>},
    {"Buffer", "reset", "()", "Makes it undefined. Its copies keep the elements.", forget_buffer},
    {"Buffer", "static_halide_type", "static ()", "The element type that its C++ type states.", declared_element_type},
    {"Buffer", "defined", "()", "Whether it has been given a size.",
     [](Call& c) { return c.give_bool(c.self->index >= 0); }},
    {"Buffer", "same_as", "(Buffer other)", "Whether both are copies of one Buffer.",
     [](Call& c) { return c.give_bool(c.self->index == c.args[0]->index); }},
    {"Buffer", "name", "()", "Its name.", [](Call& c) { return c.give(own_host_buffer(c).name); }},
    {"Buffer", "set_name", "(string name)", "Gives it the name that the views show.", name_host_buffer},
    {"Buffer", "type", "()", "The type of its elements.", [](Call& c) { return c.give(own_host_buffer(c).type()); }},
    {"Buffer", "dimensions", "()", "How many dimensions it has.",
     [](Call& c) { return c.give_int(std::ssize(own_host_buffer(c).dimensions)); }},
    {"Buffer", "number_of_elements", "()", "The product of its extents.",
     [](Call& c) { return c.give_size(own_host_buffer(c).count()); }},
    {"Buffer", "width", "()", "The extent of dimension 0.", measure_host_buffer<HostMeasure::Extent, 0>},
    {"Buffer", "height", "()", "The extent of dimension 1, or else 1.", measure_host_buffer<HostMeasure::Extent, 1>},
    {"Buffer", "channels", "()", "The extent of dimension 2, or else 1.", measure_host_buffer<HostMeasure::Extent, 2>},
    {"Buffer", "left", "()", "The first coordinate of dimension 0.", measure_host_buffer<HostMeasure::Min, 0>},
    {"Buffer", "right", "()", "The last coordinate of dimension 0.", measure_host_buffer<HostMeasure::Max, 0>},
    {"Buffer", "top", "()", "The first coordinate of dimension 1.", measure_host_buffer<HostMeasure::Min, 1>},
    {"Buffer", "bottom", "()", "The last coordinate of dimension 1.", measure_host_buffer<HostMeasure::Max, 1>},
    {"Buffer", "min", "(int dimension)", "The first coordinate of a dimension.", measure_host_buffer<HostMeasure::Min>},
    {"Buffer", "extent", "(int dimension)", "The extent of a dimension.", measure_host_buffer<HostMeasure::Extent>},
    {"Buffer", "stride", "(int dimension)", "The stride of a dimension.", measure_host_buffer<HostMeasure::Stride>},
    {"Buffer", "dim", "(int index)", "One of its dimensions, whose measures are C++ numbers.", give_host_dimension},
    {"Buffer::Dimension", "min", "()", "Its first coordinate.", measure_host_dimension<HostMeasure::Min>},
    {"Buffer::Dimension", "max", "()", "Its last coordinate.", measure_host_dimension<HostMeasure::Max>},
    {"Buffer::Dimension", "extent", "()", "How many coordinates it has.", measure_host_dimension<HostMeasure::Extent>},
    {"Buffer::Dimension", "stride", "()", "How many elements apart its neighbours lie in memory.",
     measure_host_dimension<HostMeasure::Stride>},

    {"Buffer", "set_min", "(any... mins)", "Moves its coordinates, so that the first element has these.",
     reshape_in_place<move_mins>},
    {"Buffer", "translate", "(int dimension, int distance)", "Moves the coordinates of one dimension.",
     reshape_in_place<move_one_min>},
    {"Buffer", "translate", "(vector<int> distances)", "Moves the coordinates of each dimension.",
     reshape_in_place<move_mins>},
    {"Buffer", "translated", "(int dimension, int distance)", "A view with one dimension's coordinates moved.",
     reshaped_view<move_one_min>},
    {"Buffer", "translated", "(vector<int> distances)", "A view with all coordinates moved.", reshaped_view<move_mins>},
    {"Buffer", "transpose", "(int first, int second)", "Swaps two dimensions.", reshape_in_place<swap_dimensions>},
    {"Buffer", "transposed", "(int first, int second)", "A view with two dimensions swapped.",
     reshaped_view<swap_dimensions>},
    {"Buffer", "crop", "(int dimension, int min, int extent)", "Keeps only this range of a dimension.",
     reshape_in_place<crop_dimension>},
    {"Buffer", "cropped", "(int dimension, int min, int extent)", "A view of this range of a dimension.",
     reshaped_view<crop_dimension>},
    {"Buffer", "crop", "(any ranges)", "Keeps only this {min, extent} of each dimension.",
     reshape_in_place<crop_dimensions>},
    {"Buffer", "cropped", "(any ranges)", "A view of this {min, extent} of each dimension.",
     reshaped_view<crop_dimensions>},
    {"Buffer", "transpose", "(vector<int> places)", "Moves each dimension to its place in the list.",
     reshape_in_place<permute_dimensions>},
    {"Buffer", "transposed", "(vector<int> places)", "A view with each dimension at its place in the list.",
     reshaped_view<permute_dimensions>},
    {"Buffer", "slice", "(int dimension, int position = its min)", "Keeps one position of a dimension, and drops that.",
     reshape_in_place<drop_dimension>},
    {"Buffer", "sliced", "(int dimension, int position = its min)", "A view of one position, with a dimension less.",
     reshaped_view<drop_dimension>},
    {"Buffer", "embed", "(int dimension, int position = 0)", "Inserts a dimension with this one position.",
     reshape_in_place<insert_dimension>},
    {"Buffer", "embedded", "(int dimension, int position = 0)", "A view with a further dimension of one position.",
     reshaped_view<insert_dimension>},
    {"Buffer", "add_dimension", "()", "Appends a dimension with the one position 0.",
     reshape_in_place<insert_dimension>},
};

} // namespace

size_t checked_dimension(const Call& c, const HostBuffer& buffer, int64_t index) {
    if (index < 0 || index >= std::ssize(buffer.dimensions)) {
        throw Rejection(c.name_span, "'{}' has {} dimensions, so it has no dimension {}", buffer.name,
                        buffer.dimensions.size(), index);
    }
    return index;
}

std::vector<int64_t> integers_given(const Call& c, size_t first, size_t end) {
    std::vector<int64_t> integers;
    if (first + 1 == end && (c.args[first].kind() == Kind::Vector || c.args[first].kind() == Kind::Braces)) {
        const Value list = c.interpreter.convert(c.args[first], c.interpreter.types().vector_of(int_type()));
        std::ranges::transform(list->parts, std::back_inserter(integers),
                               [](const Ref& part) { return part->number.payload; });
        return integers;
    }
    for (size_t i = first; i < end; i++) {
        integers.push_back(c.interpreter.convert(c.args[i], int_type())->number.payload);
    }
    return integers;
}

Value give_view(const Call& c, HostBuffer view) {
    c.interpreter.spend(c.span, 50);
    std::deque<HostBuffer>& all = c.builder.interface().host_buffers;
    view.name = fmt::format("buffer{}", all.size());
    view.origin = c.builder.origin(c.span);
    view.constant = {};
    all.push_back(std::move(view));
    Value handle = c.give_handle(c.type, static_cast<int32_t>(all.size() - 1));
    c.builder.await_name(*handle.object);
    return handle;
}

Value give_unfilled_buffer(const Call& c, Type type, HostShape dimensions, const std::vector<int64_t>& order) {
    const int64_t count = pack_densely(c, dimensions, order);
    return give_view(
        c, {.elements = std::make_shared<HostElements>(number_type(type), count), .dimensions = std::move(dimensions)});
}

Value give_new_buffer(const Call& c, Type type, HostShape dimensions, const std::vector<int64_t>& order) {
    const int64_t count = pack_densely(c, dimensions, order);
    c.builder.interface().spend_host_elements(count, c.span);
    c.interpreter.allow_more_steps(count < least_elements_for_more_steps ? 0 : steps_to_fill_an_element * count);
    return give_unfilled_buffer(c, type, std::move(dimensions), order);
}

ApiRows buffer_shape_api() {
    return buffer_shape_rows;
}

} // namespace lw::front
