#pragma once

#include "engine/ir/scalar.h"

#include <string>

namespace lw::source {

/// As C spells it. An integer that fits an int is one, unless its type is unsigned and no narrower.
std::string c_literal(Scalar value);

} // namespace lw::source
