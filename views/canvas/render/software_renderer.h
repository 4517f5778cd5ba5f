#pragma once

#include "views/canvas/render/frame.h"

namespace lw {

/// Does on the CPU what the shaders do, for when Vulkan is missing or has not started yet.
QImage render_in_software(const CanvasFrame& frame);

} // namespace lw
