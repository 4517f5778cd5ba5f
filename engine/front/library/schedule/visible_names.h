#pragma once

#include "engine/front/host/value.h"
#include "engine/pipeline/schedule/source/source_names.h"

namespace lw::front {

class Builder;
struct Scope;

/// How C++ that stands in this scope, in a method of the generator `self` if there is one, can reach the parts of the
/// pipeline.
std::shared_ptr<const SourceNames> visible_names(const Builder& builder, const Scope& scope, const Ref& self);

} // namespace lw::front
