#include "engine/front/library/api.h"

#include "engine/front/front.h"
#include "engine/front/host/interpreter.h"
#include "engine/front/library/halide_sources.h"
#include "engine/front/library/halide_values.h"
#include "engine/front/library/standard/standard.h"

#include <algorithm>

namespace lw::front {
namespace {

std::vector<std::string_view> split_at(std::string_view text, std::string_view separator) {
    std::vector<std::string_view> pieces;
    while (!text.empty()) {
        pieces.push_back(text.substr(0, text.find(separator)));
        text.remove_prefix(std::min(text.size(), pieces.back().size() + separator.size()));
    }
    return pieces;
}

bool is_namespace(std::string_view owner) {
    return owner.empty() || owner == "C" || owner == "std" || owner == "BoundaryConditions" ||
           owner == "ConciseCasts" || owner == "Internal" || owner == "Tools" || owner == "Trace";
}

ApiOverload parse_row(const ApiEntry& entry) {
    const std::string_view text = entry.parameters;
    const size_t open = text.find('(');
    ApiOverload overload{&entry};
    overload.needs_object = !is_namespace(entry.owner) && entry.owner != "Generator" && entry.owner != entry.name &&
                            !text.starts_with("static");
    overload.most_template_arguments = text.starts_with("<") ? 1 : 0;
    overload.least_template_arguments = text.starts_with("<T>") ? 1 : 0;
    for (const std::string_view parameter : split_at(text.substr(open + 1, text.size() - open - 2), ", ")) {
        std::string_view type = parameter.substr(0, parameter.find(' '));
        overload.is_variadic = type.ends_with("...");
        type.remove_suffix(overload.is_variadic ? 3 : 0);
        overload.parameters.push_back(type_named(type));
        if (!overload.parameters.back() && type != "T") {
            throw InternalError(fmt::format("'{}' has a parameter of the unknown type '{}'", entry.name, type));
        }
        overload.required += overload.is_variadic || parameter.find('=') != std::string_view::npos ? 0 : 1;
    }
    return overload;
}

/// In the order of the reference page.
constexpr ApiRows (*api_parts[])() = {
    expr_api, integer_api, internal_api, type_api, var_api, func_api, tuple_api, helper_api, effect_api,
    // Schedules.
    loops_api, gpu_api, levels_api, storage_api, stages_api,
    // Inputs and outputs.
    port_api, image_api, scalar_api, buffer_shape_api, buffer_element_api, generator_param_api, generator_api,
    target_api,
    // The standard library.
    container_api, map_api, numeric_api, rand_api, text_api, stream_api, trait_api,
    // Programs, and generators inside generators.
    run_api, report_api, tools_api, inner_generator_api, registration_api, stub_api, introspection_api, older_api};

class ApiIndex {
public:
    ApiIndex() {
        for (const auto part : api_parts) {
            for (const ApiEntry& entry : part()) {
                add(entry);
            }
        }
        for (const SourceRows part : {algorithm_sources(), class_sources(), random_sources(), trait_sources(),
                                      halide_sources(), program_sources()}) {
            for (const SourceRow& row : part) {
                place(row.owner, row.name).source = row.source;
                sources.push_back(&row);
            }
        }
        for (const MissingNames& missing : missing_api()) {
            for (const std::string_view name : split_at(missing.names, " ")) {
                place(missing.owner, name).reason = missing.reason;
            }
        }
    }

    std::vector<const ApiEntry*> rows;
    std::vector<const SourceRow*> sources;
    /// One for each owner that has the name.
    std::unordered_map<std::string_view, std::vector<ApiName>> names;

private:
    ApiName& place(std::string_view owner, std::string_view name) {
        std::vector<ApiName>& owners = names[name];
        const auto found = std::ranges::find(owners, owner, &ApiName::owner);
        return found != owners.end() ? *found : owners.emplace_back(ApiName{owner, name});
    }

    void add(const ApiEntry& entry) {
        rows.push_back(&entry);
        ApiName& name = place(entry.owner, entry.name);
        if (entry.make_type) {
            name.type = &entry;
        } else if (entry.parameters.ends_with(")")) {
            name.overloads.push_back(&overloads_.emplace_back(parse_row(entry)));
        } else {
            name.constant = &entry;
        }
    }

    std::deque<ApiOverload> overloads_;
};

const ApiIndex& api_index() {
    static const ApiIndex index;
    return index;
}

} // namespace

const ApiName* find_api(std::span<const std::string_view> owners, std::string_view name) {
    const auto& names = api_index().names;
    const auto found = owners.empty() ? names.end() : names.find(name);
    if (found == names.end()) {
        return nullptr;
    }
    const ApiName* refused = nullptr;
    for (const std::string_view owner : owners) {
        for (const ApiName& api : found->second) {
            if (api.owner == owner && api.is_supported()) {
                return &api;
            }
            refused = !refused && api.owner == owner ? &api : refused;
        }
    }
    return refused;
}

void list_api(std::span<const std::string_view> owners, std::vector<std::string>& out) {
    for (const ApiEntry* entry : api_index().rows) {
        if (std::ranges::count(owners, entry->owner) != 0 && !entry->name.starts_with("__")) {
            out.emplace_back(entry->name);
        }
    }
    for (const SourceRow* row : api_index().sources) {
        if (std::ranges::count(owners, row->owner) != 0 && !row->name.starts_with("__")) {
            out.emplace_back(row->name);
        }
    }
}

std::span<const ApiEntry* const> api_rows() {
    return api_index().rows;
}

void require_supported(const ApiName& api, Span span) {
    if (api.is_supported()) {
        return;
    }
    if (api.owner == api.name) {
        throw unsupported(span, fmt::format("making a '{}' in host code", api.name));
    }
    const bool is_qualified = api.owner == "std" || api.owner == "MemoryType" || api.owner == "DeviceAPI";
    Rejection rejection =
        unsupported(span, is_qualified ? fmt::format("'{}::{}'", api.owner, api.name) : fmt::format("'{}'", api.name));
    if (!api.reason.empty()) {
        rejection.diagnostic.note({}, "{}", api.reason);
    }
    throw std::move(rejection);
}

bool is_library_type(std::string_view name) {
    const auto found = api_index().names.find(name);
    if (found == api_index().names.end()) {
        return false;
    }
    // Of the names that we lack, Halide's types are those with a capital.
    return std::ranges::any_of(found->second, [&](const ApiName& api) {
        const bool looks_like_type = (name[0] >= 'A' && name[0] <= 'Z') || name.ends_with("_t");
        // `pair` or `array` may well be a variable, unless template arguments follow.
        const bool needs_arguments = api.type && api.owner == "std" && !api.type->parameters.empty();
        return (api.type && !needs_arguments) || api.source.starts_with("struct") || api.source.starts_with("using") ||
               (api.owner.empty() && !api.is_supported() && looks_like_type);
    });
}

const HostType* make_library_type(const ApiEntry& entry, TypeTable& types, const TemplateArguments& arguments,
                                  Span span) {
    if (entry.parameters.empty() && !arguments.empty()) {
        throw Rejection(span, "'{}' is not a template", entry.name);
    }
    return entry.make_type({entry, types, arguments, span});
}

const HostType* type_of_that_name(const TypeRequest& request) {
    return type_named(request.entry.name);
}

const HostType* library_result_type(const ApiName& api, const HostType* first) {
    const std::string_view name = api.name;
    if (name == "natural_vector_size" || name == "stoi" || name == "atoi") {
        return int_type();
    }
    if (name == "get_target") {
        return plain_type(Kind::Target);
    }
    if (name == "to_string") {
        return plain_type(Kind::String);
    }
    if (name == "cast" || name == "saturating_cast" || name == "select" || api.owner == "ConciseCasts") {
        return plain_type(Kind::Expr);
    }
    if (!first || !first->is_arithmetic()) {
        return nullptr;
    }
    if (name == "min" || name == "max" || name == "clamp" || name == "abs") {
        return first;
    }
    const std::string_view c_library = "C";
    if (!find_api({&c_library, 1}, name) || name == "lround") {
        return nullptr;
    }
    const bool is_single =
        api.owner == "std" ? first->number == Type::floating(32) : name.ends_with("f") && name != "erf";
    return number_type(Type::floating(is_single ? 32 : 64));
}

const HostType* TypeRequest::type_at(size_t index) const {
    if (index >= arguments.size() || !arguments[index].type) {
        throw Rejection(span, "'{0}' needs its template arguments: {0}{1}", entry.name, entry.parameters);
    }
    return arguments[index].type;
}

Expr Call::expr(size_t index) const {
    return defined_expr(interpreter.convert(args[index], plain_type(Kind::Expr)));
}

Type Call::type_at(size_t index) const {
    return usable_type(args[index]);
}

Type Call::template_type() const {
    const HostType* argument = template_arguments[0].type;
    if (!argument || !argument->is(Kind::Number)) {
        throw Rejection(name_span, "'{}' needs a type such as 'float' or 'uint8_t' between its angle brackets",
                        entry.name);
    }
    return argument->number;
}

Value Call::give(Expr e) const {
    return expr_value(interpreter, e, span);
}

Value Call::give(Type value) const {
    Value result = interpreter.make(plain_type(Kind::Type), span);
    result->number.type = value;
    return result;
}

Value Call::give(Scalar value) const {
    return interpreter.make_number(number_type(value.type), value, span);
}

Value Call::give(std::string text) const {
    return interpreter.make_text(Kind::String, std::move(text), span);
}

Value Call::give_bool(bool value) const {
    return interpreter.make_bool(value, span);
}

Value Call::give_int(int64_t value) const {
    return give(Scalar::from_int(Type::index(), value));
}

Value Call::give_size(size_t value) const {
    return give(Scalar{size_type()->number, static_cast<int64_t>(value)});
}

Value Call::give_nothing() const {
    return interpreter.make(plain_type(Kind::Void), span);
}

Value Call::give_handle(const HostType* of, int32_t index) const {
    Value result = interpreter.make(of, span);
    result->index = index;
    return result;
}

} // namespace lw::front

namespace lw {

const std::vector<ApiHelp>& api_help() {
    static const std::vector<ApiHelp> all = [] {
        std::vector<ApiHelp> rows;
        for (const front::ApiEntry* entry : front::api_index().rows) {
            // The standard library's rows have no help.
            if (!entry->help.empty()) {
                const bool is_called = entry->parameters.ends_with(")");
                rows.push_back({entry->owner, entry->name, is_called ? entry->parameters : "", entry->help});
            }
        }
        return rows;
    }();
    return all;
}

} // namespace lw
