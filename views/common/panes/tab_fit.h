#pragma once

#include <vector>

namespace lw {

/// How a row of tabs goes into its room.
struct TabFit {
    /// On each side of a title.
    int margin = 0;
    /// Zero for a tab that is left to the menu.
    std::vector<int> widths;

    bool overflows() const;
};

/// Narrows the margins first. If that is not enough, keeps `menu_width` free and leaves out the last tabs, but never
/// the one in front.
TabFit fit_tabs(const std::vector<int>& title_widths, int front, int room, int menu_width);

} // namespace lw
