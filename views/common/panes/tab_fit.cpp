#include "views/common/panes/tab_fit.h"

#include <algorithm>
#include <numeric>

namespace lw {

bool TabFit::overflows() const {
    return std::ranges::count(widths, 0) > 0;
}

TabFit fit_tabs(const std::vector<int>& title_widths, int front, int room, int menu_width) {
    constexpr int widest_margin = 13;
    constexpr int narrowest_margin = 7;
    const int count = static_cast<int>(title_widths.size());
    if (count == 0) {
        return {};
    }
    const int spare = room - std::accumulate(title_widths.begin(), title_widths.end(), 0);
    TabFit fit{std::clamp(spare / (2 * count), narrowest_margin, widest_margin), std::vector<int>(count)};
    if (count > 1 && spare < 2 * count * narrowest_margin) {
        room -= menu_width;
    }
    fit.widths[front] = std::clamp(room, 1, title_widths[front] + 2 * fit.margin);
    room -= fit.widths[front];
    for (int index = 0; index < count; index++) {
        if (index != front) {
            const int width = title_widths[index] + 2 * fit.margin;
            room -= width;
            fit.widths[index] = room >= 0 ? width : 0;
        }
    }
    return fit;
}

} // namespace lw
