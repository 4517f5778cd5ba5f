#pragma once

#include "app/commands/commands.h"

namespace lw {

/// Each pass with its time, the lines that it adds and removes, and what it is for.
std::string table_of_passes(const LoweredResult& result);
/// The code after the pass that `--pass` names, or with `--diff` what that changed. Throws UsageError.
std::string text_of_pass(const LoweredResult& result, const Invocation& invocation);

} // namespace lw
