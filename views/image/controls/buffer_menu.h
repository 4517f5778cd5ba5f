#pragma once

#include "views/image/data/choices.h"

#include <functional>

class QMenu;

namespace lw::image {

/// The inputs, the outputs and the stages, for the side that is compared with or for the one that is shown.
void add_buffer_actions(QMenu& menu, const Choices& choices, bool to_compare_with,
                        const std::function<void(const std::string&)>& choose);

} // namespace lw::image
