#pragma once

#include <string_view>

namespace lw {

/// The text of a file under `resources/export`, such as `runtime/calls.h`.
std::string_view export_asset(std::string_view path);

} // namespace lw
