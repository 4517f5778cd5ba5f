#pragma once

#include "engine/analysis/figures.h"

#include <string>
#include <vector>

namespace lw::advising {

/// "'a'", "'a' and 'b'", "'a', 'b', 'c' and 4 more"
std::string names_text(const std::vector<std::string>& names);
/// "3", "2.4", "1,920", "4.92 million"
std::string amount_text(double amount);

} // namespace lw::advising
