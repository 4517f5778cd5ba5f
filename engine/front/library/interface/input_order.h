#pragma once

#include "engine/pipeline/pipeline.h"

namespace lw::front {

class Builder;

/// As a compiled function takes them: a generator's own as it declares them, and others in the order of their making.
std::vector<InputName> order_of_inputs(Builder& builder);

} // namespace lw::front
