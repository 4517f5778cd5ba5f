// Halide's tool headers: images and benchmarks.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/interface/buffer_api.h"
#include "engine/front/library/programs/program_rows.h"

#include <fmt/ranges.h>

#include <filesystem>

namespace lw::front {
namespace {

/// A program is run from some folder that we do not know. That of the document is the likeliest, and then ours.
std::vector<std::string> places_of_file(const Call& c) {
    const std::filesystem::path given = c.text(0);
    std::vector<std::string> places{
        (std::filesystem::path(c.builder.request.path).parent_path() / given).lexically_normal()};
    if (places.front() != given.lexically_normal()) {
        places.push_back(given.lexically_normal());
    }
    return places;
}

std::optional<LoadedData> find_data(const Call& c) {
    const DataReader& read = c.builder.request.read_data;
    for (const std::string& place : read ? places_of_file(c) : std::vector<std::string>()) {
        try {
            if (std::optional<LoadedData> data = read(place)) {
                return data;
            }
        } catch (const std::runtime_error& error) {
            throw Rejection(c.args[0].span, "{}", error.what());
        }
    }
    return std::nullopt;
}

Value give_loaded(Call c, const LoadedData& data) {
    std::vector<HostBuffer::Dimension> shape;
    shape.reserve(data.extents.size());
    for (const int64_t extent : data.extents) {
        shape.push_back({0, extent});
    }
    c.type = plain_type(Kind::Buffer);
    Value loaded = give_new_buffer(c, data.type, shape);
    HostBuffer& buffer = c.builder.interface().host_buffer(loaded);
    const int64_t size = buffer.count() * data.type.bytes();
    buffer.elements->replace_when_read(
        [bytes = data.bytes, size] { return HostElements::Bytes(bytes.get(), bytes.get() + size); }, 1);
    buffer.converts = c.entry.name == "load_and_convert_image";
    c.interpreter.allow_more_steps(steps_for_an_element * buffer.count());
    return loaded;
}

Value load_image(Call& c) {
    if (const auto saved = c.builder.program.saved_images.find(c.text(0));
        saved != c.builder.program.saved_images.end()) {
        HostBuffer image = saved->second.snapshot();
        image.converts = c.entry.name == "load_and_convert_image";
        c.type = plain_type(Kind::Buffer);
        return give_view(c, std::move(image));
    }
    const std::optional<LoadedData> data = find_data(c);
    if (!data) {
        throw Rejection(c.args[0].span, "there is no image '{}'", c.text(0))
            .note({}, fmt::format("it was looked for as '{}'", fmt::join(places_of_file(c), "' and as '")));
    }
    return give_loaded(c, *data);
}

Value load_through_pointer(Call& c) {
    const std::optional<LoadedData> data = find_data(c);
    if (c.args[1].kind() != Kind::Pointer) {
        throw Rejection(c.args[1].span, "'load' needs a pointer to a Buffer here");
    }
    if (data) {
        c.interpreter.assign(c.interpreter.dereference(c.args[1], 0, c.span), give_loaded(c, *data), c.span);
    }
    return c.give_bool(data.has_value());
}

/// As `load_image` would give it back: from zero, with no single channel, and in a type that a picture can hold.
HostBuffer as_saved(const Call& c, HostBuffer image) {
    if (image.dimensions.size() == 3 && image.dimensions[2].extent == 1) {
        image.dimensions.pop_back();
    }
    for (HostBuffer::Dimension& dimension : image.dimensions) {
        dimension.min = 0;
    }
    const Type stored = Type::unsigned_int(image.type().bits <= 8 ? 8 : 16);
    return c.entry.name == "convert_and_save_image" ? image.converted_to(number_type(stored)) : image.snapshot();
}

Value save_nothing(Call& c) {
    c.builder.program.saved_images[c.text(1)] = as_saved(c, c.builder.interface().host_buffer(c.args[0]));
    c.builder.warn(
        {Severity::Notice, c.name_span, fmt::format("'{}' is not written: host code saves no files here", c.text(1))});
    return c.give_bool(true);
}

Value convert_image(Call& c) {
    const HostBuffer converted = c.builder.interface().host_buffer(c.args[0]).converted_to(number_type(c.type_at(1)));
    c.builder.interface().spend_host_elements(converted.elements->count(), c.span);
    c.type = plain_type(Kind::Buffer);
    return give_view(c, converted);
}

/// The work is the last argument.
Value call_once(Call& c) {
    c.builder.warn({Severity::Notice, c.name_span, "'benchmark' calls its function once here, and gives 1 s"});
    c.interpreter.call(c.args.back(), {}, c.span);
    return c.give(Scalar::from_double(Type::floating(64), 1));
}

Value call_once_for_result(Call& c) {
    c.args.resize(1);
    return c.interpreter.call_standard("__benchmark_result", {call_once(c)}, c.span);
}

Value describe_image(Call& c) {
    const HostBuffer& buffer = c.builder.interface().host_buffer(c.args[0]);
    std::string line = fmt::format("{}: {}", c.has(1) ? c.text(1) : buffer.name, to_string(buffer.type()));
    for (const HostBuffer::Dimension& dimension : buffer.dimensions) {
        line += fmt::format(", {} to {} by {}", dimension.min, dimension.min + dimension.extent - 1, dimension.stride);
    }
    c.builder.print(line + "\n");
    return c.give_nothing();
}

constexpr std::string_view save_help = "Has no effect, and gets a notice: no file is written.";
constexpr std::string_view benchmark_help = "Calls the function once, and gives 1. The window has the real time.";

constexpr ApiEntry tools_rows[] = {
    {"Tools", "load_image", "(string path)", "A Buffer from a PNG, JPEG or .npy file, with the file's element type.",
     load_image},
    {"Tools", "load_and_convert_image", "(string path)",
     "The same, scaled to the element type of the Buffer that takes it.", load_image},
    {"Tools", "load", "(string path, any buffer)", "Loads an image through a pointer, and says whether there was one.",
     load_through_pointer},
    {"Tools", "save_image", "(Buffer image, string path)", save_help, save_nothing},
    {"Tools", "convert_and_save_image", "(Buffer image, string path)", save_help, save_nothing},
    {"Tools", "save", "(Buffer image, string path)", save_help, save_nothing},
    {"Tools", "ImageTypeConversion", "", "Holds `convert_image`.", nullptr,
     [](const TypeRequest& r) {
         return r.types.intern({.kind = Kind::Limits, .name = "ImageTypeConversion", .owners = {r.entry.name}});
     }},
    {"ImageTypeConversion", "convert_image", "static (Buffer image, Type type)",
     "A copy that is scaled to another element type.", convert_image},
    {"Tools", "benchmark", "(number samples, number iterations, any function)", benchmark_help, call_once},
    {"Tools", "benchmark", "(any function, any config = none)", benchmark_help, call_once_for_result},
    {"Tools", "info", "(Buffer image, string tag = its name)", "Prints its type and shape.", describe_image},
};

} // namespace

ApiRows tools_api() {
    return tools_rows;
}

} // namespace lw::front
