#pragma once

#include "views/playback/playhead.h"

#include <QWidget>

#include <span>

namespace lw {

struct OverlayName {
    Overlay overlay;
    const char* title;
    const char* meaning;
};

/// In the order of Overlay.
std::span<const OverlayName> overlay_names();

/// A row of buttons that chooses what the cells' colours stand for.
class OverlayBar : public QWidget {
public:
    OverlayBar(Playhead& playhead, QWidget* parent);
};

} // namespace lw
