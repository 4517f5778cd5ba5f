#pragma once

#include "engine/base/text_edit.h"

#include <QString>

namespace lw {

/// Part of a line of source, as an edit would leave it.
struct PreviewPiece {
    enum class Kind : uint8_t { Kept, Added, Removed };

    QString text;
    Kind kind = Kind::Kept;

    bool operator==(const PreviewPiece&) const = default;
};

using PreviewLine = std::vector<PreviewPiece>;

/// The lines in which an edit changes more than white space, without their indentation, and cut so that each change
/// is in sight.
std::vector<PreviewLine> preview_of(std::string_view text, const TextEdit& edit);

} // namespace lw
