#include "engine/live/bindings/open_ports.h"

#include "engine/live/preparation.h"

#include <algorithm>

namespace lw {
namespace {

struct TakenSetting {
    std::string name;
    std::string value;
    Span span;
};

std::optional<std::string> setting_from_data(const std::string& setting, const Bindings& bindings, InputStore& store) {
    const size_t dot = setting.rfind('.');
    const std::string port = setting.substr(0, dot);
    const std::string field = dot == std::string::npos ? "" : setting.substr(dot + 1);
    if (field == "size") {
        int members = 0;
        while (bindings.contains(fmt::format("{}_{}", port, members))) {
            members++;
        }
        return members > 0 ? std::optional(std::to_string(members)) : std::nullopt;
    }
    const auto bound = bindings.contains(port) ? bindings.find(port) : bindings.find(port + "_0");
    if (bound == bindings.end() || (field != "type" && field != "dim")) {
        return std::nullopt;
    }
    const DataForm form = store.form_of(bound->first, bound->second);
    if (field == "type") {
        return form.type ? std::optional(to_string(*form.type)) : std::nullopt;
    }
    return form.dimensions ? std::optional(std::to_string(*form.dimensions)) : std::nullopt;
}

/// Only inputs are asked about before `generate()`. An output's file is yet to be written, and tells nothing.
bool lacks_input_setting(const FrontResult& front) {
    return std::ranges::any_of(front.diagnostics.all(), [](const Diagnostic& diagnostic) {
        return diagnostic.severity == Severity::Error && diagnostic.message.starts_with("the input ");
    });
}

std::vector<TakenSetting> settings_from_data(FrontResult& front, const Bindings& bindings, InputStore& store) {
    std::vector<TakenSetting> settings;
    for (const GeneratorParamInfo& param : front.generator_params) {
        const bool is_open = param.value.empty() && !bindings.contains(param.name);
        if (!is_open || !(lacks_input_setting(front) || param.name.ends_with(".size"))) {
            continue;
        }
        try {
            if (const std::optional<std::string> value = setting_from_data(param.name, bindings, store)) {
                settings.push_back({param.name, *value, param.span});
            }
        } catch (const DataError& error) {
            front.diagnostics.error(param.span, "cannot take '{}' from its data: {}", param.name, error.what());
            return {};
        }
    }
    return settings;
}

} // namespace

std::shared_ptr<Program> read_with_bound_data(Request& request, Recipe& recipe, InputStore& store,
                                              const std::stop_token& stop) {
    std::shared_ptr<Program> program = read_request(request, recipe, stop);
    std::vector<TakenSetting> taken;
    while (!program->front.pipeline) {
        const std::vector<TakenSetting> more = settings_from_data(program->front, request.bindings, store);
        if (more.empty()) {
            break;
        }
        for (const TakenSetting& setting : more) {
            request.bindings[setting.name] = setting.value;
            taken.push_back(setting);
        }
        program = read_request(request, recipe, stop);
    }
    for (const TakenSetting& setting : taken) {
        program->front.diagnostics.notice(setting.span, "{}={} is taken from what is bound", setting.name,
                                          setting.value);
        for (GeneratorParamInfo& param : program->front.generator_params) {
            param.initial = param.name == setting.name ? setting.value : param.initial;
        }
    }
    return program;
}

} // namespace lw
