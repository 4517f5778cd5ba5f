#include "views/common/style/fonts.h"

namespace lw {

QFont ui_font(int pixels, QFont::Weight weight) {
    QFont font("Inter");
    font.setStyleHint(QFont::SansSerif, QFont::NoSubpixelAntialias);
    font.setHintingPreference(QFont::PreferVerticalHinting);
    font.setPixelSize(pixels);
    font.setWeight(weight);
    return font;
}

QFont code_font(int pixels, QFont::Weight weight) {
    QFont font("JetBrains Mono");
    // Without shaping there are no ligatures, so `<=` and `->` look as they are typed.
    font.setStyleHint(QFont::Monospace, QFont::StyleStrategy(QFont::PreferNoShaping | QFont::NoSubpixelAntialias));
    font.setHintingPreference(QFont::PreferVerticalHinting);
    font.setPixelSize(pixels);
    font.setWeight(weight);
    return font;
}

} // namespace lw
