#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace lw {

using Json = nlohmann::ordered_json;

/// JSON must be UTF-8, which a path or a name from the user's file need not be.
inline std::string json_line(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace lw
