// GeneratorParam, and the bindings that give one its value.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/halide_values.h"
#include "engine/front/library/interface/generator.h"
#include "engine/front/library/interface/interface.h"
#include "engine/front/library/older_spellings.h"
#include "engine/target/registry.h"

#include <algorithm>
#include <charconv>

namespace lw::front {
namespace {

/// The values that a GeneratorParam can be given by name.
using Choices = std::vector<std::pair<std::string, Scalar>>;

/// The extra of a GeneratorParam.
struct ParamRules {
    GeneratorParamInfo info;
    Choices choices;
    /// For messages: "one of a, b".
    std::string takes;
    /// Absent if it can never be set.
    const GeneratorState* generator = nullptr;
};

const HostType* param_holding(TypeTable& types, const HostType* held) {
    return types.intern({.kind = Kind::GeneratorParam,
                         .name = fmt::format("GeneratorParam<{}>", held->name),
                         .arguments = {held},
                         .owners = {"GeneratorParam"}});
}

const HostType* generator_param_type(const TypeRequest& r) {
    constexpr Kind kinds[] = {Kind::Number, Kind::Enum, Kind::String, Kind::Type, Kind::LoopLevel, Kind::Target};
    if (std::ranges::count(kinds, r.type_at(0)->kind) == 0) {
        throw Rejection(r.span,
                        "a GeneratorParam holds a number, an enum, a string, a Type, a Target or a LoopLevel, "
                        "not '{}'",
                        r.type_at(0)->name);
    }
    return param_holding(r.types, r.type_at(0));
}

/// A `std::map` has its pairs as its parts, as a vector of them does.
Choices enumerators_given(const Call& c) {
    TypeTable& types = c.interpreter.types();
    const HostType* pair = types.tuple_of("pair", {plain_type(Kind::String), c.type->element()});
    const Value list =
        c.args[2].kind() == Kind::Braces ? c.interpreter.convert(c.args[2], types.vector_of(pair)) : c.args[2];
    Choices choices;
    for (size_t i = 0; i < list->parts.size(); i++) {
        const Value entry = c.interpreter.convert(list.part(i, list.span), pair);
        choices.emplace_back(entry->parts[0]->text, entry->parts[1]->number);
    }
    if (choices.empty()) {
        throw Rejection(list.span, "this names no value of '{}'", c.type->element()->name);
    }
    return choices;
}

Choices choices_for(const Call& c) {
    const HostType* held = c.type->element();
    Choices choices;
    if (held->is(Kind::Enum)) {
        if (c.args.size() != 3) {
            throw Rejection(c.span, "a GeneratorParam of an enum needs a list of {{\"name\", value}} after its value");
        }
        choices = enumerators_given(c);
    } else if (c.args.size() == 3 || (c.has(3) && !held->is(Kind::Number))) {
        throw Rejection(c.span, "a GeneratorParam takes a name and a value, and for a number perhaps a min and a max");
    } else if (held->is(Kind::Type)) {
        for (const Type type : bindable_types()) {
            choices.emplace_back(to_string(type), Scalar{type});
        }
    } else if (held->is(Kind::LoopLevel)) {
        choices = {{"inlined", {}}, {"root", {}}};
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

/// One of a loop, or one that is not set yet, cannot be bound, and so has no spelling.
std::string spell_level(const Object& value) {
    const std::optional<LoopLevel>& level = *value.as<SharedLevel>();
    if (!level || level->kind == LoopLevel::Kind::Loop) {
        return "";
    }
    return level->kind == LoopLevel::Kind::Root ? "root" : "inlined";
}

std::string spell_param(const Object& value, const Choices& choices) {
    switch (value.type->kind) {
    case Kind::String:
        return value.text;
    case Kind::Target:
        return halide_string(value.as<Target>());
    case Kind::LoopLevel:
        return spell_level(value);
    case Kind::Type:
        return spell_type(value);
    default:
        const auto found = std::ranges::find(choices, value.number, &Choices::value_type::second);
        return found != choices.end() ? found->first : spell_number(value.number);
    }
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
    if (type == Type::unsigned_int(64)) {
        const std::optional<uint64_t> natural = read_whole<uint64_t>(text);
        return natural ? std::optional(Scalar{type, static_cast<int64_t>(*natural)}) : std::nullopt;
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
        info.kind = choices.empty() ? InfoKind::Text : InfoKind::Choice;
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
    if (c.type->element()->is(Kind::Target)) {
        return "a target such as 'host'";
    }
    const std::string kind = c.type->element()->number.is_float() ? "a number" : "a whole number";
    return c.has(3)
               ? fmt::format("{} from {} to {}", kind, spell_number(c.args[2]->number), spell_number(c.args[3]->number))
               : fmt::format("{} that fits in '{}'", kind, c.type->element()->name);
}

/// Says whether the text names a value.
bool take_binding(Object& value, const std::string& text, const Choices& choices) {
    if (value.type->is(Kind::String)) {
        value.text = text;
        return true;
    }
    if (value.type->is(Kind::Target)) {
        const std::optional<Target> target = parse_halide_target(text).target;
        value.extra = target.value_or(Target{});
        return target.has_value();
    }
    const std::optional<Scalar> number = read_param(text, value.number.type, choices);
    if (value.type->is(Kind::LoopLevel)) {
        *value.as<SharedLevel>() = LoopLevel{text == "root" ? LoopLevel::Kind::Root : LoopLevel::Kind::Inline};
    } else {
        value.number = number.value_or(value.number);
        value.extra.reset();
    }
    return number.has_value();
}

bool is_in_range(const GeneratorParamInfo& info, Scalar number) {
    return !info.min || (number.to_double() >= *info.min && number.to_double() <= *info.max);
}

/// Gives a GeneratorParam of the pipeline's own generator what an alias or a binding says, and lists it.
void bind_param(const Call& c, Object& value, const ParamRules& rules) {
    const Interface& interface = c.builder.interface();
    GeneratorParamInfo& info = c.builder.result.generator_params.emplace_back(rules.info);
    const Settings& presets = interface.generators.front().presets;
    if (const auto preset = presets.find(info.name); preset != presets.end()) {
        info.initial = preset->second;
    }
    if (const std::string* text = interface.setting(info.name)) {
        info.value = *text;
        if (!take_binding(value, *text, rules.choices) || !is_in_range(info, value.number)) {
            throw Rejection(c.span, "'{}' takes {}, not '{}'", info.name, rules.takes, *text);
        }
    }
}

/// Its text is its name, and its one part its value.
Value make_generator_param(Call& c) {
    c.interpreter.spend(c.span, 1000);
    const Choices choices = choices_for(c);
    const ParamRules rules{describe_param(c, choices), choices, what_param_takes(c, choices),
                           c.builder.interface().running};
    const Ref value = c.interpreter.own(c.args[1]);
    if (!rules.generator->is_inner) {
        bind_param(c, *value, rules);
    }
    if (!is_in_range(rules.info, value->number)) {
        throw Rejection(c.span, "'{}' takes {}, not '{}'", rules.info.name, rules.takes, rules.info.initial);
    }
    Value param = c.interpreter.make(c.type, c.span);
    param->text = rules.info.name;
    param->extra = rules;
    param->parts = {value};
    return param;
}

Value set_own_param(Call& c) {
    set_generator_param(c, *c.self.object, c.args[0]);
    return c.give_nothing();
}

Value autoscheduler_flag(Call& c) {
    notice_older(c.builder, c.span, "'auto_schedule'", "using_autoscheduler()");
    Value flag = c.interpreter.make(param_holding(c.interpreter.types(), number_type(Type::boolean())), c.span);
    flag->text = c.entry.name;
    flag->extra = ParamRules{};
    flag->parts = {c.give_bool(false).object};
    return flag;
}

constexpr ApiEntry generator_param_rows[] = {
    {"Generator", "auto_schedule", "", "The older spelling of using_autoscheduler().", autoscheduler_flag},
    {"", "GeneratorParam", "<T>", "A setting that is fixed when the pipeline is compiled.", nullptr,
     generator_param_type},
    {"GeneratorParam", "GeneratorParam", "(string name, T value)", "With its default value.", make_generator_param},
    {"GeneratorParam", "GeneratorParam", "(string name, T value, T min, T max)",
     "With its default value and its range.", make_generator_param},
    {"GeneratorParam", "GeneratorParam", "(string name, T value, any names)",
     "Of an enum, with a list or map of {\"name\", value}.", make_generator_param},
    {"GeneratorParam", "value", "()", "Its value.", [](Call& c) { return Interpreter::decay(c.self); }},
    {"GeneratorParam", "name", "()", "The name by which it is bound.", [](Call& c) { return c.give(c.self->text); }},
    {"GeneratorParam", "set", "(any value)",
     "Changes it, before generate(). A LoopLevel can be set at any time, and changes the directives that have it.",
     set_own_param},
    {"GeneratorParam", "set_from_string", "(string text)", "The same, from the text that a binding would give.",
     set_own_param},
};

} // namespace

void set_generator_param(const Call& c, const Object& param, const Value& to) {
    const auto& rules = param.as<ParamRules>();
    Object& value = *param.parts[0];
    const Value given = Interpreter::decay(to);
    const bool is_level = value.type->is(Kind::LoopLevel);
    if (!rules.generator || (!is_level && rules.generator->phase >= GeneratorState::Phase::Generate)) {
        throw Rejection(c.name_span, "'{}' cannot be set once generate() has begun", param.text)
            .note({}, rules.generator && rules.generator->is_inner ? "make its generator with create<T>(), and set it "
                                                                     "before apply(...)"
                                                                   : "set it in configure(), or bind it from outside");
    }
    if (given->type->is_textual()) {
        if (!take_binding(value, given->text, rules.choices)) {
            throw Rejection(given.span, "'{}' is no value of '{}'", given->text, param.text)
                .note({}, fmt::format("it takes {}", rules.takes));
        }
    } else if (is_level) {
        // Directives that have the old level follow, and those to come share the new one with whoever gave it.
        const Value level = c.interpreter.convert(given, value.type);
        *value.as<SharedLevel>() = *level->as<SharedLevel>();
        value.extra = level->extra;
    } else {
        c.interpreter.overwrite(value, *c.interpreter.own(c.interpreter.convert(given, value.type)));
    }
    if (!is_in_range(rules.info, value.number)) {
        throw Rejection(given.span, "{} is outside the range of '{}'", spell_number(value.number), param.text);
    }
}

GeneratorParamInfo info_of_param(const Object& param) {
    return param.as<ParamRules>().info;
}

ApiRows generator_param_api() {
    return generator_param_rows;
}

} // namespace lw::front
