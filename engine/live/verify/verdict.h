#pragma once

#include "engine/live/results.h"

namespace lw {

/// Sums the checks up, and if a result differs, says where and whose fault that may be.
VerifiedResult make_verdict(const std::shared_ptr<const LoweredResult>& lowered, std::vector<SizeCheck> checks,
                            bool has_edited_kernels = false);

/// One sentence on how near a float has to be.
std::string tolerance_text();

} // namespace lw
