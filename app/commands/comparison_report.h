#pragma once

#include "engine/live/compare/explanation.h"

namespace lw {

/// What `--diff` takes.
const std::vector<std::string>& diff_names();

/// Both end in a newline, and hold the diffs that are named.
std::string comparison_text(const ComparedResult& compared, const Explanation& explanation,
                            const std::vector<std::string>& diffs);
std::string comparison_json(const ComparedResult& compared, const Explanation& explanation,
                            const std::vector<std::string>& diffs);

} // namespace lw
