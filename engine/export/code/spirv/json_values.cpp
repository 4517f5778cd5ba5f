#include "engine/export/code/spirv/json_values.h"

#include <fmt/format.h>

#include <cmath>

namespace lw {
namespace {

/// Written out in full, shared nodes could make an expression exponentially long.
constexpr int most_inline_nodes = 24;
constexpr size_t widest_json_line = 110;

std::string json_text(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string joined_members(const Json& json, std::string_view separator,
                           const std::function<std::string(const Json&)>& text_of) {
    std::vector<std::string> members;
    for (const auto& [key, value] : json.items()) {
        members.push_back((json.is_object() ? json_text(key) + ": " : "") + text_of(value));
    }
    return fmt::to_string(fmt::join(members, separator));
}

std::string on_one_line(const Json& json) {
    if (!json.is_structured()) {
        return json_text(json);
    }
    const std::string members = joined_members(json, ", ", on_one_line);
    return json.is_object() ? "{" + members + "}" : "[" + members + "]";
}

std::string indented_json(const Json& json, const std::string& indent) {
    std::string line = on_one_line(json);
    if (indent.size() + line.size() <= widest_json_line || !json.is_structured() || json.empty() ||
        (json.is_array() && json[0].is_string())) {
        return line;
    }
    const std::string inner = indent + "  ";
    const std::string members =
        joined_members(json, ",\n" + inner, [&](const Json& value) { return indented_json(value, inner); });
    // The first member of the whole stands on the first line, where the mark of an export is looked for.
    return fmt::format("{}{}{}\n{}{}", line.front(), indent.empty() ? " " : "\n" + inner, members, indent, line.back());
}

std::string unique_in(std::set<std::string>& taken, std::string_view wish) {
    // JSON has only valid UTF-8, and two names must differ in that.
    const auto valid = Json::parse(json_text(wish)).get<std::string>();
    std::string name = valid;
    for (int number = 2; !taken.insert(name).second; number++) {
        name = fmt::format("{}#{}", valid, number);
    }
    return name;
}

std::string type_word(Type type) {
    return to_string(type.element()) + (type.is_vector() ? fmt::format("x{}", type.lanes) : "");
}

Json in_int32(std::string_view op, const Json& a, const Json& b) {
    return Json::array({op, "int32", a, b});
}

/// `total` is null before the first term.
void add_term(Json& total, int64_t coefficient, const std::vector<Json>& factors) {
    const bool subtracts = coefficient < 0 && coefficient > INT32_MIN && !total.is_null();
    coefficient = subtracts ? -coefficient : coefficient;
    Json term = coefficient != 1 || factors.empty() ? Json(static_cast<int32_t>(coefficient)) : Json();
    for (const Json& factor : factors) {
        term = term.is_null() ? factor : in_int32("*", term, factor);
    }
    total = total.is_null() ? term : in_int32(subtracts ? "-" : "+", total, term);
}

} // namespace

Json json_of(Scalar value) {
    if (value.type.is_float()) {
        const double number = value.to_double();
        return std::isfinite(number) ? Json(number) : Json(std::isnan(number) ? "nan" : number > 0 ? "inf" : "-inf");
    }
    if (value.type.is_bool()) {
        return value.payload != 0;
    }
    return value.type.is_uint() ? Json(static_cast<uint64_t>(value.payload)) : Json(value.payload);
}

std::string laid_out(const Json& json) {
    return indented_json(json, "") + "\n";
}

const std::string& JsonValues::name_of(VarId var) {
    if (!variables_.contains(var)) {
        variables_[var] = unique_in(taken_by_variables_, ir_[var].name);
    }
    return variables_[var];
}

const std::string& JsonValues::name_of(BufferId buffer, std::string_view wish) {
    if (!buffers_.contains(buffer)) {
        buffers_[buffer] = unique_in(taken_by_buffers_, wish.empty() ? ir_.buffers[buffer].name : wish);
        buffer_order_.push_back(buffer);
    }
    return buffers_[buffer];
}

Json JsonValues::of(Expr e) {
    return written(e).json;
}

Json JsonValues::of(std::span<const Expr> list) {
    Json all = Json::array();
    for (const Expr e : list) {
        all.push_back(of(e));
    }
    return all;
}

Json JsonValues::of(const HostValue& value) {
    Json total;
    for (const auto& [coefficient, factors] : value.products) {
        add_term(total, coefficient, of(factors).get<std::vector<Json>>());
    }
    for (const auto& [extent, stride] : value.reversals) {
        add_term(total, 1, {in_int32("-", of(extent), 1), in_int32("max", in_int32("-", 0, of(stride)), 0)});
    }
    return total.is_null() ? Json(0) : total;
}

const JsonValues::Written& JsonValues::written(Expr e) {
    if (const auto found = known_.find(e); found != known_.end()) {
        return found->second;
    }
    Written made = write(e);
    if (made.nodes > most_inline_nodes) {
        shared_.push_back(std::move(made.json));
        made = {Json::array({"shared", type_word(e->type), shared_.size() - 1})};
    }
    return known_[e] = std::move(made);
}

JsonValues::Written JsonValues::write(Expr e) {
    if (e->op == Op::Constant) {
        return {e->type == Type::index() ? Json(e->payload)
                                         : Json::array({"constant", type_word(e->type), json_of(e->scalar())})};
    }
    if (e->op == Op::Var) {
        return {Json(name_of(e->var()))};
    }
    Written made{e->op == Op::Linear ? Json() : Json::array({spelling(e->op), type_word(e->type)})};
    if (e->is_load()) {
        made.json.push_back(name_of(e->buffer()));
    } else if (e->op == Op::Reduce) {
        made.json.push_back(spelling(static_cast<Op>(e->payload)));
    }
    for (size_t index = 0; index < e->args.size(); index++) {
        const Written& operand = written(e->args[index]);
        made.nodes += operand.nodes;
        if (e->op == Op::Linear) {
            add_term(made.json, e->coefficients[index], {operand.json});
        } else {
            made.json.push_back(operand.json);
        }
    }
    if (e->op == Op::Linear && e->payload != 0) {
        add_term(made.json, e->payload, {});
    }
    return made;
}

} // namespace lw
