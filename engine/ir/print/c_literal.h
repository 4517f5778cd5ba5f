#pragma once

#include "engine/ir/scalar.h"

#include <string>

namespace lw {

/// As C spells it. An integer of less than 32 bits is an int.
std::string c_literal(Scalar value);

} // namespace lw
