#pragma once

#include <QFont>

namespace lw {

/// Inter, by size in pixels: 22 for the total, 16 for key figures, 13 for headings, 12 for controls and tables, 11 for
/// notes, 10 for heat and axes.
QFont ui_font(int pixels = 12, QFont::Weight weight = QFont::Normal);

/// JetBrains Mono without ligatures: 12 for code, 13 bold for stages and loop variables in the nest, 11 in cells.
QFont code_font(int pixels = 12, QFont::Weight weight = QFont::Normal);

} // namespace lw
