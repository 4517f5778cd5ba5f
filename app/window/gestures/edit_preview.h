#pragma once

#include "engine/base/text_edit.h"
#include "views/palette/pick_rows.h"

namespace lw {

/// The lines that an edit changes, without their indentation, and cut so that each change is in sight.
std::vector<PreviewLine> preview_of(std::string_view text, const TextEdit& edit);

} // namespace lw
