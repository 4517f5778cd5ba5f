#pragma once

#include <QColor>

#include <array>

namespace lw {

enum class ThemeKind { Dark, Light };

/// The colours of the window. Every text colour has a contrast of at least 4.5:1 on every surface.
struct Theme {
    ThemeKind kind = ThemeKind::Dark;
    /// Surfaces: bars and tab strips; content; controls and hovers; what is selected, always with an accent mark.
    QColor window, pane, raised, selection;
    /// Hairlines, and outlines that carry meaning.
    QColor line, edge;
    /// Names and values; notes and punctuation; labels and comments.
    QColor text, muted, faint;
    QColor accent, on_accent;
    QColor good, warn, bad;
    QColor keyword, call, number;
    /// For marks, never for text. They stay apart under the three kinds of colour blindness.
    std::array<QColor, 7> stages;
    std::array<QColor, 5> heats;

    /// The fill of a cell that shows a share of the time, from 0 to 1, and the text on that fill.
    QColor heat(double share) const;
    QColor on_heat(double share) const;
    /// An opaque mix of `pane` with that much of `color`.
    QColor tint(const QColor& color, double amount = 0.1) const;
};

/// The theme in force. Read it when painting: a switch repaints every widget and sends it `QEvent::StyleChange`.
const Theme& theme();

/// Puts a theme in force and styles all standard controls with it. These properties choose a variant:
/// `role` of a QLabel ("muted", "faint", "heading"), of a QPushButton ("primary"), of a QToolButton ("segment", for a
/// checkable one in a row; "box", for one that looks like a combo box), and `invalid` (true) of a QLineEdit.
void apply_theme(ThemeKind kind);

/// Sizes in pixels that several views share.
namespace metrics {
constexpr int padding = 12;
constexpr int gap = 8;
constexpr int radius = 4;
constexpr int stripe = 4;
constexpr int icon = 14;
constexpr int control = 26;
constexpr int tabs = 32;
constexpr int table_row = 24;
constexpr int listing_line = 21;
constexpr int heat_cell = 32;
} // namespace metrics

} // namespace lw
