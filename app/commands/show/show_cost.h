#pragma once

#include "app/commands/terminal.h"

namespace lw {

struct Target;

/// Waits for the measurement if the target can run here, and otherwise prints only what can be counted.
void show_cost(OneShot& shot, const LoweredResult& lowered, const Target& target, const SessionOptions& options);

} // namespace lw
