#pragma once

#include "engine/front/host/value.h"

namespace lw::front {

/// What `<<` writes for a value. Throws for one that it cannot write.
std::string streamed_text(const Value& value);

} // namespace lw::front
