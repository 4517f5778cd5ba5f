#include "engine/front/library/generators/registration.h"

#include "engine/front/library/api.h"
#include "engine/front/library/interface/interface.h"
#include "engine/front/library/older_spellings.h"

#include <algorithm>

namespace lw::front {
namespace {

/// What `HALIDE_REGISTER_GENERATOR_ALIAS` expands to.
Value register_alias(Call& c) {
    c.builder.interface().registrations.push_back(
        {.name = c.text(0), .span = c.span, .original = c.text(1), .presets = settings_given(c, c.args[2])});
    return c.give_int(0);
}

/// What the constructor of a `RegisterGenerator<T>` calls.
Value register_class(Call& c) {
    const HostType* type = c.template_arguments[0].type;
    if (!type || !type->is(Kind::Class) || !type->definition->is_generator) {
        throw Rejection(c.span, "'{}' does not derive from 'Generator'", type ? type->name : "a number");
    }
    notice_older(c.builder, c.span, "'RegisterGenerator'",
                 fmt::format("HALIDE_REGISTER_GENERATOR({}, {})", type->name, c.text(0)));
    c.builder.interface().registrations.push_back({.name = c.text(0), .span = c.span, .type = type});
    return c.give_nothing();
}

constexpr ApiEntry registration_rows[] = {
    {"Internal", "__register_alias", "(string name, string original, any settings)", "", register_alias},
    {"Internal", "__register_class", "<T>(string name)", "", register_class},
};

} // namespace

std::vector<Interpreter::Registered> registered_generators(const Interpreter& interpreter, const Builder& builder) {
    std::vector<Interpreter::Registered> all = interpreter.generators();
    const auto find = [&](std::string_view name) {
        return std::ranges::find(all, name, [](const Interpreter::Registered& known) { return known.name.text; });
    };
    for (const LateRegistration& late : builder.interface().registrations) {
        if (!late.type && find(late.original) == all.end()) {
            throw Rejection(late.span, "'{}' is an alias of '{}', but no generator is registered under that name",
                            late.name, late.original);
        }
        all.push_back({late.type ? late.type : find(late.original)->type, {late.name, late.span}});
    }
    for (const Interpreter::Registered& generator : all) {
        if (const auto first = find(generator.name.text); &*first != &generator) {
            throw Rejection(generator.name.span, "two generators are registered as '{}'", generator.name.text)
                .note(first->name.span, "this is the first");
        }
    }
    return all;
}

Settings presets_of(const Interface& interface, const std::string& name) {
    Settings presets;
    // An alias comes after its original, which may be an alias too, and overrides it.
    const std::string* wanted = &name;
    for (auto late = interface.registrations.rbegin(); late != interface.registrations.rend(); ++late) {
        if (late->name == *wanted) {
            presets.insert(late->presets.begin(), late->presets.end());
            wanted = &late->original;
        }
    }
    return presets;
}

void require_presets_used(const Builder& builder, Span span) {
    const GeneratorState& generator = builder.interface().generators.front();
    for (const auto& [name, value] : generator.presets) {
        if (std::ranges::count(builder.result.generator_params, name, &GeneratorParamInfo::name) == 0) {
            throw Rejection(span, "the alias '{}' sets '{}', which its generator does not have", generator.name, name);
        }
    }
}

Settings settings_given(const Call& c, const Value& value) {
    TypeTable& types = c.interpreter.types();
    const HostType* pair = types.tuple_of("pair", {plain_type(Kind::String), plain_type(Kind::String)});
    const Value list = value.kind() == Kind::Map ? value : c.interpreter.convert(value, types.vector_of(pair));
    Settings settings;
    for (size_t i = 0; i < list->parts.size(); i++) {
        const Value entry = c.interpreter.convert(list.part(i, list.span), pair);
        settings.emplace(entry->parts[0]->text, entry->parts[1]->text);
    }
    return settings;
}

ApiRows registration_api() {
    return registration_rows;
}

} // namespace lw::front
