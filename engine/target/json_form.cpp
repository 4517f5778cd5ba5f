#include "engine/target/words.h"

#include <nlohmann/json.hpp>

namespace lw {
namespace {

std::string string_in(const nlohmann::json& value, const std::string& key) {
    if (!value.is_string()) {
        throw BadTarget("'{}' takes text, not {}", key, value.dump());
    }
    return value.get<std::string>();
}

TargetWords::Option option_in(const std::string& key, const nlohmann::json& value) {
    if (value.is_string()) {
        return {key, value.get<std::string>(), OptionType::Text};
    }
    if (value.is_array()) {
        std::string words;
        for (const nlohmann::json& word : value) {
            words += (words.empty() ? "" : ",") + string_in(word, key);
        }
        return {key, words, OptionType::List};
    }
    if (!value.is_boolean() && !value.is_number()) {
        throw BadTarget("'{}' cannot be {}", key, value.dump());
    }
    return {key, value.dump(), value.is_boolean() ? OptionType::Flag : OptionType::Number};
}

void read_part(const nlohmann::json& part, TargetWords& words, bool is_outermost) {
    if (!part.contains("kind")) {
        throw BadTarget(R"(a target in JSON needs a "kind", as in {{"kind": "llvm", "mcpu": "haswell"}})");
    }
    for (const auto& [key, value] : part.items()) {
        if (key == "host" && is_outermost && value.is_object()) {
            read_part(value, words, false);
        } else if (key == "kind" || (key == "host" && is_outermost)) {
            words.heads.push_back(string_in(value, key));
        } else if (key == "features") {
            for (const nlohmann::json& feature : value) {
                words.features.push_back(string_in(feature, key));
            }
        } else {
            words.options.push_back(option_in(key, value));
        }
    }
}

} // namespace

TargetWords read_json_target(std::string_view text) {
    TargetWords words;
    try {
        read_part(nlohmann::json::parse(text), words, true);
    } catch (const nlohmann::json::exception& error) {
        // Its message begins with the name of its class.
        const std::string_view message = error.what();
        throw BadTarget("the target is not valid JSON: {}", message.substr(message.find(' ') + 1));
    }
    return words;
}

} // namespace lw
