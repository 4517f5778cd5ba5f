#pragma once

#include "engine/front/library/standard/standard.h"

namespace lw::front {

/// The names of Halide that need nothing but C++, and the C++ that its rows call.
SourceRows halide_sources();

} // namespace lw::front
