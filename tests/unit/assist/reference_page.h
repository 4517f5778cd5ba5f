#pragma once

#include <string>

namespace lw::assist {

/// The text of docs/reference.md, from the table of the API.
std::string reference_page();

} // namespace lw::assist
