#pragma once

#include "engine/front/assist/assist.h"
#include "engine/live/results.h"
#include "views/editor/annotations.h"

namespace lw {

// What the selection and the editor need to know of a result, which keeps the engine's types out of both.

Roster roster_of(const LoweredResult& result);
SourceLinks source_links_of(const LoweredResult& result);
/// The facts of the document's own file, with the Funcs spelt as they are in another.
assist::Facts facts_for(assist::Facts own, const LoweredResult& result, const std::vector<FileId>& files);
std::vector<LineHeat> line_heat_of(const Profile& profile);

} // namespace lw
