#pragma once

#include "engine/pipeline/pipeline.h"

namespace lw::front {

class Builder;

/// As a compiled function takes them: as a generator declares them or `compile_to_*` lists them, and any others in the
/// order of their making.
std::vector<InputName> order_of_inputs(Builder& builder);

} // namespace lw::front
