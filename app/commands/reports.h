#pragma once

// Results as the commands print them. Each text ends in a newline.

#include "app/commands/json_line.h"
#include "engine/live/results.h"

namespace lw {

/// The size, the total with its spread, the table of stages, and the times to lower and compile.
std::string bench_text(const MeasuredResult& result);
std::string bench_json(const MeasuredResult& result);

/// A line of `watch --json`, or nothing for a result that is no event.
std::string event_json(const Result& result);

/// One that points nowhere is put at the start of the document.
Json diagnostics_json(const std::vector<Diagnostic>& diagnostics, const Sources& sources);

} // namespace lw
