#include "app/commands/terminal.h"
#include "engine/live/find_devices.h"
#include "engine/runtime/device/survey.h"
#include "engine/target/processors.h"
#include "engine/target/registry.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace lw {
namespace {

using TargetsJson = nlohmann::ordered_json;

constexpr size_t listing_width = 118;

TargetsJson json_or_null(const std::optional<std::string>& text) {
    return text && !text->empty() ? TargetsJson(*text) : TargetsJson();
}

TargetsJson value_json(const OptionValue& value) {
    return std::visit([](const auto& held) { return TargetsJson(held); }, value);
}

TargetsJson option_json(const TargetOption& option) {
    TargetsJson json{{"name", option.name},
                     {"type", to_string(option.type)},
                     {"default", value_json(option.default_value)},
                     {"help", option.help}};
    if (option.type == OptionType::Number) {
        json.update({{"least", option.least}, {"most", option.most}, {"power_of_two", option.is_power_of_two}});
    } else if (option.type == OptionType::Choice) {
        json["choices"] = option.choices;
    }
    return json;
}

TargetsJson kind_json(const TargetKind& kind) {
    TargetsJson options = TargetsJson::array();
    for (const TargetOption& option : kind.options) {
        options.push_back(option_json(option));
    }
    return {{"name", kind.name},
            {"device_type", to_string(kind.device_type)},
            {"runs", kind.runs},
            {"help", kind.help},
            {"options", options}};
}

TargetsJson target_json(const Target& target) {
    const LlvmMachine machine = llvm_machine(target);
    return {{"target", to_string(target)},
            {"arch", target.arch},
            {"bits", target.bits},
            {"os", target.os},
            {"features", target.features},
            {"triple", machine.triple},
            {"natural_vector_bytes", target.natural_vector_size(1, true)}};
}

TargetsJson device_json(const DeviceInfo& device) {
    const DeviceInfo::Limits& limits = device.limits;
    return {{"number", device.number},
            {"name", device.name},
            {"type", device.type},
            {"driver", device.driver},
            {"api_version", device.api_version},
            {"usable", device.unusable.empty()},
            {"problem", json_or_null(device.unusable)},
            {"default", device.is_default},
            {"features", device.features},
            {"limits",
             {{"threads_per_block", limits.threads_per_block},
              {"block_size", limits.block_size},
              {"block_count", limits.block_count},
              {"shared_bytes", limits.shared_bytes},
              {"buffer_bytes", limits.buffer_bytes},
              {"buffers_per_kernel", limits.buffers_per_kernel},
              {"push_constant_bytes", limits.push_constant_bytes},
              {"subgroup_size", limits.subgroup_size}}}};
}

TargetsJson registry_json(const DeviceList& list) {
    TargetsJson json;
    for (const TargetKind& kind : target_kinds()) {
        json["kinds"].push_back(kind_json(kind));
    }
    for (const FeatureInfo& feature : feature_table()) {
        json["features"].push_back({{"name", feature.name},
                                    {"group", feature.group},
                                    {"support", to_string(feature.support)},
                                    {"help", feature.help}});
    }
    json["host"] = target_json(host_target());
    json["host"]["processor"] = processor_catalogue().native.processor;
    json["devices"] = TargetsJson::array();
    for (const DeviceInfo& device : list.devices) {
        json["devices"].push_back(device_json(device));
    }
    json["devices_problem"] = json_or_null(list.problem);
    return json;
}

TargetsJson chosen_json(const Target& target) {
    TargetsJson json = target_json(target);
    json["runs"] = !why_cannot_run(target);
    json["problem"] = json_or_null(why_cannot_run(target));
    for (const std::string& kind : {target.host.kind, target.device.kind}) {
        if (!kind.empty()) {
            json["kinds"].push_back(kind);
            for (const TargetOption& option : find_kind(kind)->options) {
                json["options"][std::string(option.name)] = value_json(option_value(target, option.name));
            }
        }
    }
    json["processors"] = option_choices(target, "mcpu");
    json["attributes"] = option_choices(target, "mattr");
    return json;
}

/// A label, and words that go on under one another.
std::string wrapped_row(std::string_view label, const std::vector<std::string>& words) {
    const std::string margin = fmt::format("  {:14}", label);
    std::string text;
    std::string line = margin;
    for (const std::string& word : words) {
        if (line.size() > margin.size() && line.size() + word.size() >= listing_width) {
            text += line + '\n';
            line.assign(margin.size(), ' ');
        }
        line += ' ' + word;
    }
    return words.empty() ? "" : text + line + '\n';
}

std::string plain_row(std::string_view label, std::string text) {
    return wrapped_row(label, {std::move(text)});
}

std::string kinds_text() {
    std::string text = "Kinds (a target is one for the CPU, and perhaps one for a GPU)\n";
    for (const TargetKind& kind : target_kinds()) {
        const bool has_stand_in = std::ranges::count(kind.options, "run-on", &TargetOption::name) > 0;
        text += plain_row(kind.name, fmt::format("{}  {:48}{}", to_string(kind.device_type), kind.help,
                                                 kind.runs      ? "runs"
                                                 : has_stand_in ? "shown; runs with -run-on=vulkan"
                                                                : "shown only"));
    }
    return text;
}

/// Each option once, under the kinds that have it.
std::string options_text() {
    std::vector<const TargetOption*> options;
    std::map<std::string_view, std::vector<std::string_view>> owners;
    for (const TargetKind& kind : target_kinds()) {
        for (const TargetOption& option : kind.options) {
            if (owners[option.name].empty()) {
                options.push_back(&option);
            }
            owners[option.name].push_back(kind.name);
        }
    }
    std::string text;
    std::vector<std::string_view> heading;
    for (const TargetOption* option : options) {
        if (std::exchange(heading, owners[option->name]) != heading) {
            text += fmt::format("\nOptions of {}\n", fmt::join(heading, ", "));
        }
        text += fmt::format("  -{:26}{}\n", option->name, option->help);
        if (option->type != OptionType::Text && option->type != OptionType::List) {
            const std::string preset = to_string(option->default_value);
            text += fmt::format("{:29}{}{}\n", "", permitted_values(*option),
                                preset.empty() ? "" : "; by default " + preset);
        }
    }
    return text;
}

std::string features_text() {
    std::string text = "\nHalide's features (a file sees them all)\n";
    for (const auto& [support, label] : {std::pair{FeatureSupport::Honoured, "honoured"},
                                         {FeatureSupport::Inert, "no effect"},
                                         {FeatureSupport::Unsupported, "not supported"}}) {
        std::vector<std::string> names;
        for (const FeatureInfo& feature : feature_table()) {
            if (feature.support == support) {
                names.emplace_back(feature.name);
            }
        }
        if (support == FeatureSupport::Honoured) {
            names.insert(names.end(), tunings().begin(), tunings().end());
            names.emplace_back("vector_bits_N");
        }
        text += wrapped_row(label, names);
    }
    return text;
}

std::string target_text(const Target& target, const std::string& processor) {
    return plain_row("target", to_string(target)) + plain_row("triple", llvm_machine(target).triple) +
           plain_row("processor", processor) +
           plain_row("vectors", fmt::format("{} × float, {} × uint8", target.natural_vector_size(4, true),
                                            target.natural_vector_size(1, false)));
}

std::string device_text(const DeviceInfo& device) {
    const DeviceInfo::Limits& limits = device.limits;
    const std::string state = !device.unusable.empty() ? "no: " + device.unusable
                              : device.is_default      ? "yes, and the default"
                                                       : "yes";
    return fmt::format("\nVulkan device {}: {}\n", device.number, device.name) + plain_row("usable", state) +
           plain_row("type", device.type) +
           plain_row("driver", fmt::format("{}, Vulkan {}", device.driver, device.api_version)) +
           plain_row("threads", fmt::format("{} in a block, at most {}; subgroups of {}", limits.threads_per_block,
                                            fmt::join(limits.block_size, " × "), limits.subgroup_size)) +
           plain_row("blocks", fmt::format("{}", fmt::join(limits.block_count, " × "))) +
           plain_row("shared memory", fmt::format("{} bytes", limits.shared_bytes)) +
           plain_row("buffers", fmt::format("{} in a kernel, of up to {} MiB each", limits.buffers_per_kernel,
                                            limits.buffer_bytes >> 20)) +
           plain_row("push constants", fmt::format("{} bytes", limits.push_constant_bytes)) +
           wrapped_row("features", device.features);
}

std::string registry_text(const DeviceList& list) {
    std::string text = kinds_text() + options_text() + features_text() + "\nHost\n" +
                       target_text(host_target(), processor_catalogue().native.processor);
    for (const DeviceInfo& device : list.devices) {
        text += device_text(device);
    }
    return list.devices.empty() ? text + fmt::format("\nNo Vulkan device: {}\n", list.problem) : text;
}

std::string chosen_text(const Target& target) {
    const std::optional<std::string> problem = why_cannot_run(target);
    return "Target\n" + target_text(target, llvm_machine(target).processor) +
           plain_row("runs here", problem ? "no: " + *problem : "yes") +
           wrapped_row("-mcpu", option_choices(target, "mcpu")) +
           wrapped_row("-mattr", option_choices(target, "mattr"));
}

DeviceList devices_to_list(const std::string& choice) {
    DeviceList list = find_devices();
    if (choice.empty()) {
        return list;
    }
    if (list.devices.empty()) {
        throw DataError(list.problem);
    }
    try {
        return {{list.devices[pick_device(list.devices, choice)]}};
    } catch (const VulkanError& error) {
        throw DataError(error.what());
    }
}

} // namespace

int targets_command(const Invocation& invocation) {
    const auto dump = [](const TargetsJson& json) {
        return json.dump(2, ' ', false, TargetsJson::error_handler_t::replace) + '\n';
    };
    if (!invocation.request.target.empty()) {
        const Target target = parse_target(invocation.request.target).target.value();
        print_result(invocation.json ? dump(chosen_json(target)) : chosen_text(target));
        return exit_done;
    }
    const DeviceList list = devices_to_list(invocation.device);
    print_result(invocation.json ? dump(registry_json(list)) : registry_text(list));
    return exit_done;
}

} // namespace lw
