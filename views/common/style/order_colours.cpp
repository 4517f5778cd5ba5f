#include "views/common/style/order_colours.h"

#include "views/common/style/theme.h"

#include <algorithm>

namespace lw {

QColor worker_colour(int32_t number) {
    // Those of the first stages come last.
    static constexpr int order[] = {6, 3, 5, 4, 1, 2, 0};
    return theme().stages[order[number % std::size(order)]];
}

QColor order_colour(double share) {
    // Each grows steadily away from its pane in lightness, so it can be read without its hues.
    static constexpr QRgb light[] = {0xFAF0C2, 0xB4E0B8, 0x62BFC8, 0x3A7FC2, 0x3A3F96};
    static constexpr QRgb dark[] = {0x2A3268, 0x28649C, 0x2C9E9C, 0x86CC7C, 0xF0E68C};
    const QRgb* stops = theme().kind == ThemeKind::Dark ? dark : light;
    const double place = std::clamp(share, 0.0, 1.0) * 4;
    const int step = std::min(int(place), 3);
    const auto mix = [&](int (*channel)(QRgb)) {
        return qRound(channel(stops[step]) + (channel(stops[step + 1]) - channel(stops[step])) * (place - step));
    };
    return {mix(qRed), mix(qGreen), mix(qBlue)};
}

QColor ink_on(const QColor& fill) {
    const Theme& t = theme();
    // Squares are near enough to the curve of sRGB.
    const double luminance = 0.2126 * fill.redF() * fill.redF() + 0.7152 * fill.greenF() * fill.greenF() +
                             0.0722 * fill.blueF() * fill.blueF();
    const bool is_light = luminance > 0.24;
    return is_light == (t.kind == ThemeKind::Light) ? t.text : t.on_accent;
}

} // namespace lw
