#pragma once

#include "engine/front/host/value.h"

namespace lw {
struct GeneratorParamInfo;
}

namespace lw::front {

class Builder;
class Interpreter;
struct Call;
struct GeneratorState;

// generator_api.cpp
/// Makes an object of a generator's class, calls its `configure`, `generate` and `schedule` as Halide does, and
/// finishes the pipeline. `span` is that of the name under which it is registered.
void build_generator(Interpreter& interpreter, Builder& builder, const HostType* type, std::string name, Span span);
/// Calls a method of a generator, if its class has it. `span` is that of the call that asks for it, if any does.
Value call_generator_method(Interpreter& interpreter, const GeneratorState& generator, std::string_view method,
                            Span span);
/// The one that a call is made on, or else the one that is running.
GeneratorState& generator_called(const Call& c);
/// The Funcs of a Pipeline, or the one Func that the value converts to.
std::vector<FuncId> outputs_given(Interpreter& interpreter, const Value& value);
Value give_pipeline(const Call& c, const std::vector<FuncId>& outputs);

// generator_param_api.cpp
/// To a value of its type, or to the text that a binding would give.
void set_generator_param(const Call& c, const Object& param, const Value& to);
GeneratorParamInfo info_of_param(const Object& param);

// port_api.cpp
/// Gives an array of inputs or outputs its members. Throws if it has another size already.
void size_port_array(const Call& c, const Value& array, int64_t size, Span span);

} // namespace lw::front
