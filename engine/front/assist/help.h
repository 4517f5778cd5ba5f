#pragma once

#include "engine/front/assist/meaning.h"

namespace lw::assist {

/// What there is to say of a name of the user's: of a Func what the facts hold, else its declaration.
std::vector<Usage> describe(const Outline& outline, const Symbol& symbol, const Facts& facts);

} // namespace lw::assist
