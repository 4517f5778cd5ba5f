#pragma once

#include "engine/front/host/value.h"

namespace lw::front {

class Builder;
class Interpreter;

/// Makes an object of a generator's class, calls its `configure`, `generate` and `schedule` as Halide does, and
/// finishes the pipeline. `span` is that of the name under which it is registered.
void build_generator(Interpreter& interpreter, Builder& builder, const HostType* type, std::string name, Span span);

/// The Funcs of a Pipeline, or the one Func that the value converts to.
std::vector<FuncId> outputs_given(Interpreter& interpreter, const Value& value);

} // namespace lw::front
