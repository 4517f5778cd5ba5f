#include "engine/front/assist/catalogue.h"

#include "engine/front/assist/tokens.h"

#include <algorithm>

namespace lw::assist {
namespace {

/// The table does not say what its rows give, so this does for those that people go on from.
struct Result {
    std::string_view owners;
    std::string_view names;
    std::string_view type;
};

constexpr Result results[] = {
    {"Func Stage", "update specialize", "Stage"},
    {"Func Stage ImageParam", "in clone_in rfactor", "Func"},
    {"Func", "output_buffer", "OutputImageParam"},
    {"Func Generator", "pipeline get_pipeline", "Pipeline"},
    {"Pipeline", "get_func", "Func"},
    {"Func Halide", "values update_values argmin argmax", "Tuple"},
    {"Func", "args", "vector<Var>"},
    {"Func", "rvars", "vector<RVar>"},
    {"Func", "value", "Expr"},
    {"Func FuncRef", "function", "Function"},
    {"Generator", "context", "GeneratorContext"},
    {"RDom", "x y z w", "RVar"},
    {"Halide", "lambda", "Func"},
    {"Halide", "Int UInt Float Bool type_of", "Type"},
    {"Type", "with_bits with_code widen narrow element_of", "Type"},
    {"Halide Generator", "target get_target get_host_target get_target_from_environment", "Target"},
    {"Halide", "get_jit_target_from_environment", "Target"},
    {"Target", "with_feature without_feature", "Target"},
    {"LoopLevel", "root inlined", "LoopLevel"},
    {"Var", "outermost implicit", "Var"},
};

} // namespace

std::string Usage::text() const {
    std::string list;
    for (const std::string& parameter : parameters) {
        list += (list.empty() ? "" : ", ") + parameter;
    }
    return is_called ? head + "(" + list + ")" : head;
}

bool only_refuses(const ApiEntry& row) {
    return row.help.starts_with("Not supported");
}

bool is_called(const ApiEntry& row) {
    return !row.make_type && row.parameters.ends_with(")");
}

bool is_static(const ApiEntry& row) {
    return row.make_type || row.parameters.empty() || row.parameters.starts_with("static");
}

bool is_directive(const ApiEntry& row) {
    constexpr std::string_view directives =
        "split fuse rename reorder tile serial parallel vectorize unroll unscheduled rfactor atomic "
        "allow_race_conditions specialize specialize_fail prefetch in clone_in async ring_buffer memoize "
        "copy_to_device copy_to_host";
    const auto has = [&](std::string_view part) { return row.name.find(part) != std::string_view::npos; };
    return is_listed(row.owner, "Func Stage") &&
           (is_listed(row.name, directives) || has("compute_") || has("stor") || has("partition") || has("gpu") ||
            has("align_") || row.name.starts_with("bound"));
}

Rows rows_named(const Owners& owners, std::string_view name) {
    Rows rows;
    if (const front::ApiName* api = front::find_api(owners, name)) {
        rows = {api->type, api->constant};
        std::ranges::transform(api->overloads, std::back_inserter(rows), &front::ApiOverload::entry);
    }
    std::erase_if(rows, [](const ApiEntry* row) { return !row || only_refuses(*row); });
    return rows;
}

std::vector<std::string> names_in(std::string_view owner) {
    std::vector<std::string> names;
    front::list_api({&owner, 1}, names);
    return names;
}

Rows constructors_of(const HostType& type) {
    return type.owners.empty() ? Rows() : rows_named({type.owners[0]}, type.owners[0]);
}

Usage usage_of(const ApiEntry& row) {
    Usage usage{.head = std::string(row.name), .is_called = is_called(row), .help = std::string(row.help)};
    const std::string_view text = row.parameters;
    const size_t open = usage.is_called ? text.find('(') : text.size();
    if (const size_t angle = text.find('<'); angle < open) {
        usage.head += text.substr(angle, open - angle);
    }
    if (usage.is_called) {
        for (const std::string_view parameter : pieces_of(text.substr(open + 1, text.size() - open - 2), ", ")) {
            usage.parameters.emplace_back(parameter);
        }
    }
    return usage;
}

std::string_view element_type_in(std::string_view parameter) {
    parameter.remove_prefix(parameter.starts_with("vector<") ? 7 : 0);
    return parameter.substr(0, parameter.find_first_of(" .>"));
}

const HostType* element_of(const HostType* type) {
    using Kind = HostType::Kind;
    return type && (type->is_sequence() || type->is(Kind::PortArray) || type->is(Kind::Map)) ? type->element()
                                                                                             : nullptr;
}

const HostType* result_of(const ApiEntry& row, const HostType* object) {
    for (const Result& result : results) {
        if (is_listed(row.owner.empty() ? "Halide" : row.owner, result.owners) && is_listed(row.name, result.names)) {
            return front::type_named(result.type);
        }
    }
    if (row.owner == "BoundaryConditions") {
        return front::type_named("Func");
    }
    if (row.name == "dim" || row.name == "type") {
        return front::type_named(row.name == "dim" ? "Dimension" : "Type");
    }
    if (is_listed(row.name, "front back at")) {
        return element_of(object);
    }
    if (object && row.owner == "pair" && is_listed(row.name, "first second") && object->arguments.size() == 2) {
        return object->arguments[row.name == "first" ? 0 : 1];
    }
    if (is_directive(row) || row.name.starts_with("set_")) {
        return object;
    }
    return row.owner.empty() || row.owner == "ConciseCasts" ? front::type_named("Expr") : nullptr;
}

} // namespace lw::assist
