#pragma once

#include "engine/front/host/value.h"
#include "engine/target/target.h"

namespace lw::front {

class Builder;
class Interpreter;
struct GeneratorState;

/// Makes a generator that host code will give its inputs. The result is a `std::unique_ptr` to it.
Value create_generator(Interpreter& interpreter, Builder& builder, const HostType* type, const Target& target,
                       Span span);
/// Calls its `configure`, unless that has been done.
void configure_generator(Interpreter& interpreter, Builder& builder, GeneratorState& generator, Span span);

} // namespace lw::front
