#pragma once

// Each part drives a window that has just opened, in a process of its own, and gives its figures.

#include <nlohmann/json.hpp>

#include <string>
#include <vector>

namespace lw::bench {

class Operator;
using Figures = nlohmann::ordered_json;

/// Until the first time is on the screen. `launched_ms` is `steady_ms` from before the process was made.
Figures measure_start(Operator& user, double launched_ms);
/// Needs pyramid_blend. Types an edit with each of these panes in front, or with none given, each that follows edits.
Figures measure_pauses(Operator& user, const std::vector<std::string>& panes);
/// Needs the default example. Every `settle_every`th edit is left until it is verified, the others until they have run.
Figures measure_memory(Operator& user, int edits, int settle_every);

} // namespace lw::bench
