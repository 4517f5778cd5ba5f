#pragma once

#include "engine/live/results.h"
#include "views/editor/annotations.h"

namespace lw {

// What the selection and the editor need to know of a result, which keeps the engine's types out of both.

Roster roster_of(const LoweredResult& result);
SourceLinks source_links_of(const LoweredResult& result);
/// Of the document's own file.
std::vector<LineHeat> line_heat_of(const Profile& profile);

} // namespace lw
