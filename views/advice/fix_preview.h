#pragma once

#include "engine/base/text_edit.h"

#include <QString>

namespace lw {

/// A stretch of a line that a fix touches.
struct FixPiece {
    enum class Kind : uint8_t { Same, Removed, Added };

    Kind kind = Kind::Same;
    QString text;

    bool operator==(const FixPiece&) const = default;
};

using FixLine = std::vector<FixPiece>;

/// The lines in which an edit changes more than white space, without their indentation.
std::vector<FixLine> preview_of(const std::string& text, const TextEdit& edit);

} // namespace lw
