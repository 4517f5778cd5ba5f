#pragma once

#include "engine/live/request.h"

namespace lw {

/// What is new in the text, or else what is gone, in a few words: "+ split(x, xo, xi, 256)", "- parallel(y)". Of a
/// chain it gives only the calls that differ. Empty if the texts are the same.
std::string summarise_edit(const Request& before, const Request& after);

} // namespace lw
