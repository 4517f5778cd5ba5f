#pragma once

class QScreen;

namespace lw {

/// How many of a screen's pixels Qt gives to one of a widget's, beside what QT_SCALE_FACTOR asks for.
double interface_scale(const QScreen& screen);

/// Hides all windows and takes their native windows away, since those keep the scale that they were made with. The
/// widgets stay as they are, and have the new scale when they are next shown.
void set_interface_scale(QScreen& screen, double scale);

} // namespace lw
