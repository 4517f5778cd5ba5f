#include "engine/export/code/library/metadata.h"

#include "engine/backend/source/c/names.h"
#include "engine/target/registry.h"

#include <fmt/format.h>

#include <cmath>

namespace lw {
namespace {

constexpr std::string_view type_code_names[] = {"int", "uint", "float", "handle"};
constexpr std::string_view kind_names[] = {"input_scalar", "input_buffer", "output_buffer"};
constexpr int32_t no_asserts_flag = 1;
constexpr int32_t no_bounds_query_flag = 2;

int32_t need_of(const Parameter& parameter) {
    if (!parameter.is_buffer() || parameter.use == Parameter::Use::None) {
        return -1;
    }
    return parameter.use == Parameter::Use::Shape ? 0 : static_cast<int32_t>(parameter.alignment);
}

ArgumentFacts argument_facts(const Parameter& parameter) {
    const Type type = parameter.type;
    const bool is_context = parameter.kind == Parameter::Kind::UserContext;
    const ScalarInput& scalar = parameter.scalar;
    ArgumentFacts facts{.name = parameter.name,
                        .kind = parameter.kind == Parameter::Kind::Output ? 2 : int{parameter.is_buffer()},
                        .dimensions = static_cast<int32_t>(parameter.estimates.size()),
                        .type_code = static_cast<uint8_t>(is_context        ? 3
                                                          : type.is_float() ? 2
                                                                            : int{!type.is_int()}),
                        .type_bits = type.bits,
                        .values = {scalar.initial, scalar.min, scalar.max, scalar.estimate},
                        .need = need_of(parameter)};
    for (std::optional<Scalar>& value : facts.values) {
        value = value ? std::optional(value->cast_to(type)) : std::nullopt;
    }
    for (const std::optional<Estimate>& estimate : parameter.estimates) {
        facts.estimates.push_back(estimate ? std::optional(estimate->min) : std::nullopt);
        facts.estimates.push_back(estimate ? std::optional(estimate->extent) : std::nullopt);
    }
    return facts;
}

std::string float_literal(Scalar value) {
    const double number = value.to_double();
    const std::string_view suffix = value.type.bits == 32 ? "f" : "";
    if (std::isnan(number)) {
        return fmt::format("__builtin_nan{}(\"\")", suffix);
    }
    if (std::isinf(number)) {
        return fmt::format("{}__builtin_inf{}()", number < 0 ? "-" : "", suffix);
    }
    const std::string digits =
        suffix.empty() ? fmt::format("{}", number) : fmt::format("{}", static_cast<float>(number));
    return fmt::format("{}{}{}", digits, digits.find_first_of(".e") == std::string::npos ? ".0" : "", suffix);
}

std::string value_initializer(Scalar value) {
    if (value.type.is_bool()) {
        return fmt::format("{{{{.b = {}}}}}", value.payload != 0);
    }
    const std::string literal = value.type.is_float()        ? float_literal(value)
                                : value.type.is_uint()       ? fmt::format("{}U", static_cast<uint64_t>(value.payload))
                                : value.payload == INT64_MIN ? "INT64_MIN"
                                                             : std::to_string(value.payload);
    return fmt::format("{{{{.{} = {}}}}}", short_name(value.type), literal);
}

/// What the rows of the arguments point into.
class MetadataTables {
public:
    std::string row_for(const ArgumentFacts& argument) {
        std::vector<std::string> pointers;
        for (const std::optional<Scalar>& value : argument.values) {
            pointers.push_back(value ? fmt::format("&lw_scalars[{}]", scalars_.size()) : "NULL");
            if (value) {
                scalars_.push_back(value_initializer(*value));
            }
        }
        pointers.push_back(argument.estimates.empty() ? "NULL" : fmt::format("&lw_estimates[{}]", estimates_.size()));
        for (const std::optional<int64_t>& estimate : argument.estimates) {
            estimates_.push_back(estimate ? fmt::format("&lw_sizes[{}]", sizes_.size()) : "NULL");
            if (estimate) {
                sizes_.push_back(std::to_string(*estimate));
            }
        }
        return fmt::format("  {{{}, halide_argument_kind_{}, {}, {}, {}}},\n", source::c_string(argument.name),
                           kind_names[argument.kind], argument.dimensions, type_initializer(argument),
                           fmt::join(pointers, ", "));
    }

    std::string text() const {
        return table("struct halide_scalar_value_t lw_scalars", scalars_) + table("int64_t lw_sizes", sizes_) +
               table("int64_t *const lw_estimates", estimates_);
    }

    static std::string table(std::string_view declaration, const std::vector<std::string>& items) {
        constexpr size_t width = 110;
        std::string rows;
        size_t row_begin = 0;
        for (const std::string& item : items) {
            if (rows.empty() || rows.size() - row_begin + item.size() > width) {
                row_begin = rows.size();
                rows += "\n ";
            }
            rows += " " + item + ",";
        }
        return items.empty() ? "" : fmt::format("static const {}[] = {{{}\n}};\n", declaration, rows);
    }

private:
    std::vector<std::string> scalars_;
    std::vector<std::string> sizes_;
    std::vector<std::string> estimates_;
};

std::string need_as_c(int32_t need) {
    return need < 0 ? "LW_UNUSED" : need == 0 ? "LW_SHAPE_ONLY" : need == 1 ? "LW_ELEMENTS" : std::to_string(need);
}

std::string flags_as_c(int32_t flags) {
    constexpr std::string_view names[] = {"0", "LW_NO_ASSERTS", "LW_NO_BOUNDS_QUERY",
                                          "LW_NO_ASSERTS | LW_NO_BOUNDS_QUERY"};
    return std::string(names[flags]);
}

} // namespace

LibraryFacts facts_of(const Subject& subject) {
    const Target& target = subject.program.target;
    LibraryFacts facts{.name = subject.inner_name,
                       .target = halide_string(target),
                       .flags = (target.has("no_asserts") ? no_asserts_flag : 0) |
                                (target.has("no_bounds_query") ? no_bounds_query_flag : 0),
                       .has_runtime = !target.has("no_runtime")};
    std::ranges::transform(subject.parameters, std::back_inserter(facts.arguments), argument_facts);
    return facts;
}

std::string type_initializer(const ArgumentFacts& argument) {
    return fmt::format("{{halide_type_{}, {}, 1}}", type_code_names[argument.type_code], argument.type_bits);
}

std::string metadata_as_c(const Subject& subject, std::string_view device) {
    const LibraryFacts facts = facts_of(subject);
    MetadataTables tables;
    std::string rows;
    std::vector<std::string> needs;
    for (const ArgumentFacts& argument : facts.arguments) {
        rows += tables.row_for(argument);
        needs.push_back(need_as_c(argument.need));
    }
    return fmt::format(R"({}static const struct halide_filter_argument_t lw_parameters[] = {{
{}}};
static const struct halide_filter_metadata_t lw_metadata = {{
  1, {}, lw_parameters, {}, {},
}};
{}static const lw_pipeline lw_this_pipeline = {{&lw_metadata, lw_compute, lw_query, lw_needs, {}{}, {}}};
)",
                       tables.text(), rows, facts.arguments.size(), source::c_string(facts.target),
                       source::c_string(facts.name), MetadataTables::table("int32_t lw_needs", needs),
                       device.empty() ? "NULL" : "&", device, flags_as_c(facts.flags));
}

} // namespace lw
