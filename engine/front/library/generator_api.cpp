// Generator, and GeneratorParam with its bindings.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/builder.h"

#include <algorithm>
#include <charconv>

namespace lw::front {
namespace {

/// The values that a GeneratorParam can be given by name.
using Choices = std::vector<std::pair<std::string, Scalar>>;

const HostType* generator_param_type(const TypeRequest& r) {
    const HostType* held = r.type_at(0);
    const std::string name = fmt::format("GeneratorParam<{}>", held->name);
    if (!held->is(Kind::Number) && !held->is(Kind::Enum) && !held->is(Kind::String) && !held->is(Kind::Type)) {
        throw unsupported(r.span, fmt::format("'{}'", name));
    }
    return r.types.intern(
        {.kind = Kind::GeneratorParam, .name = name, .arguments = {held}, .owners = {"GeneratorParam"}});
}

Choices choices_for(const Call& c) {
    const HostType* held = c.type->element();
    Choices choices;
    if (held->is(Kind::Enum)) {
        if (c.args.size() != 3) {
            throw Rejection(c.span, "a GeneratorParam of an enum needs a list of {{\"name\", value}} after its value");
        }
        TypeTable& types = c.interpreter.types();
        const Value list =
            c.interpreter.convert(c.args[2], types.vector_of(types.tuple_of("pair", {plain_type(Kind::String), held})));
        for (const Ref& pair : list->parts) {
            choices.emplace_back(pair->parts[0]->text, pair->parts[1]->number);
        }
    } else if (c.args.size() == 3 || (c.has(3) && !held->is(Kind::Number))) {
        throw Rejection(c.span, "a GeneratorParam takes a name and a value, and for a number perhaps a min and a max");
    } else if (held->is(Kind::Type)) {
        choices = {{"bool", {Type::boolean()}}, {"float32", {Type::floating(32)}}, {"float64", {Type::floating(64)}}};
        for (const int bits : {8, 16, 32, 64}) {
            for (const Type type : {Type::signed_int(bits), Type::unsigned_int(bits)}) {
                choices.emplace_back(to_string(type), Scalar{type});
            }
        }
    } else if (held->number.is_bool()) {
        choices = {{"false", {Type::boolean(), 0}}, {"true", {Type::boolean(), 1}}};
    }
    return choices;
}

std::string spell_number(Scalar value) {
    if (value.type.is_float()) {
        return value.type.bits == 32 ? fmt::format("{}", static_cast<float>(value.to_double()))
                                     : fmt::format("{}", value.to_double());
    }
    return value.type.is_uint() ? std::to_string(static_cast<uint64_t>(value.payload)) : std::to_string(value.payload);
}

std::string spell_param(const Object& value, const Choices& choices) {
    const auto found = std::ranges::find(choices, value.number, &Choices::value_type::second);
    return value.type->is(Kind::String) ? value.text
           : found != choices.end()     ? found->first
                                        : spell_number(value.number);
}

template <typename Number>
std::optional<Number> read_whole(std::string_view text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<Scalar> read_param(const std::string& text, Type type, const Choices& choices) {
    if (!choices.empty()) {
        const std::string name = type.is_bool() && text == "True"    ? "true"
                                 : type.is_bool() && text == "False" ? "false"
                                                                     : text;
        const auto found = std::ranges::find(choices, name, &Choices::value_type::first);
        return found == choices.end() ? std::nullopt : std::optional(found->second);
    }
    if (type.is_float()) {
        const std::optional<double> real = read_whole<double>(text);
        return real ? std::optional(Scalar::from_double(type, *real)) : std::nullopt;
    }
    const std::optional<int64_t> whole = read_whole<int64_t>(text);
    return whole && represents(type, Scalar{Type::signed_int(64), *whole})
               ? std::optional(Scalar::from_int(type, *whole))
               : std::nullopt;
}

GeneratorParamInfo describe_param(const Call& c, const Choices& choices) {
    using InfoKind = GeneratorParamInfo::Kind;
    const HostType* held = c.type->element();
    GeneratorParamInfo info{.name = c.text(0), .initial = spell_param(*c.args[1].object, choices), .span = c.span};
    info.value = info.initial;
    if (held->is(Kind::Number)) {
        info.kind = held->number.is_bool() ? InfoKind::Bool : held->number.is_float() ? InfoKind::Float : InfoKind::Int;
    } else {
        info.kind = held->is(Kind::String) ? InfoKind::Text : InfoKind::Choice;
        for (const auto& [name, value] : choices) {
            info.choices.push_back(name);
        }
    }
    if (c.has(3)) {
        info.min = c.real(2);
        info.max = c.real(3);
    }
    return info;
}

std::string what_param_takes(const Call& c, const Choices& choices) {
    std::string names;
    for (const auto& [name, value] : choices) {
        names.append(names.empty() ? "one of " : ", ").append(name);
    }
    if (!names.empty()) {
        return names;
    }
    const std::string kind = c.type->element()->number.is_float() ? "a number" : "a whole number";
    return c.has(3)
               ? fmt::format("{} from {} to {}", kind, spell_number(c.args[2]->number), spell_number(c.args[3]->number))
               : fmt::format("{} that fits in '{}'", kind, c.type->element()->name);
}

Value make_generator_param(Call& c) {
    c.interpreter.spend(c.span, 1000);
    const Choices choices = choices_for(c);
    GeneratorParamInfo& info = c.builder.result.generator_params.emplace_back(describe_param(c, choices));
    const Ref value = c.interpreter.own(c.args[1]);
    std::optional<Scalar> number = value->number;
    if (const auto bound = c.builder.request.bindings.find(info.name); bound != c.builder.request.bindings.end()) {
        info.value = value->text = bound->second;
        number = value->type->is(Kind::String) ? number : read_param(bound->second, value->number.type, choices);
    }
    if (!number || (info.min && !(number->to_double() >= *info.min && number->to_double() <= *info.max))) {
        throw Rejection(c.span, "'{}' takes {}, not '{}'", info.name, what_param_takes(c, choices), info.value);
    }
    value->number = *number;
    Value param = c.interpreter.make(c.type, c.span);
    param->parts = {value};
    return param;
}

Value not_autoscheduled(Call& c) {
    return c.give_bool(false);
}

constexpr ApiEntry generator_rows[] = {
    {"", "Generator", "<Self>",
     "The base of a class whose generate() defines a pipeline, and whose schedule() schedules it.", nullptr,
     [](const TypeRequest&) { return plain_type(Kind::Generator); }},
    {"Generator", "using_autoscheduler", "()", "Whether an autoscheduler will write the schedule. It is false.",
     not_autoscheduled},
    {"Generator", "get_auto_schedule", "()", "The older spelling of using_autoscheduler().", not_autoscheduled},
    {"Generator", "auto_schedule", "", "The older spelling of using_autoscheduler().", not_autoscheduled},
    {"", "GeneratorParam", "<T>", "A setting that is fixed when the pipeline is compiled.", nullptr,
     generator_param_type},
    {"GeneratorParam", "GeneratorParam", "(string name, T value)", "With its default value.", make_generator_param},
    {"GeneratorParam", "GeneratorParam", "(string name, T value, T min, T max)",
     "With its default value and its range.", make_generator_param},
    {"GeneratorParam", "GeneratorParam", "(string name, T value, any names)",
     "Of an enum, with a list of {\"name\", value}.", make_generator_param},
    {"GeneratorParam", "value", "()", "Its value.", [](Call& c) { return Interpreter::decay(c.self); }},
};

} // namespace

ApiRows generator_api() {
    return generator_rows;
}

} // namespace lw::front
