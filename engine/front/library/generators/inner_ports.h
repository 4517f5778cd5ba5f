#pragma once

// The inputs and outputs of a generator that another uses. They are no part of the pipeline's interface: each is just
// the Func, Expr or buffer that it stands for, with a type of its own that says which port it is.

#include "engine/front/host/value.h"

namespace lw::front {

class Builder;
class Interface;
class Interpreter;
struct Call;
struct GeneratorState;

/// Such a type has the declared one as its argument, and the index of its Port as its length.
bool is_inner_port(const HostType* type);
/// Whether it is the type in which a stub's `Inputs` hold a buffer.
bool is_stub_buffer(const HostType* type);

/// An input that is not bound yet, or an output that is not defined yet. `position` is that in its array.
Value inner_member(const Call& c, const HostType* declared, size_t port_index, size_t position);
/// An input whose data is this Buffer of the host code.
Value image_holding(Interpreter& interpreter, Builder& builder, const Value& buffer);

/// The objects of a generator's inputs and outputs, in the order of their declaration.
Values ports_of(Interface& interface, const GeneratorState& generator);
std::vector<Ref> params_of(const GeneratorState& generator);
/// An array's members, or else the port itself.
Values members_of(const Value& port);
std::vector<FuncId> inner_outputs(Interface& interface, const GeneratorState& generator);

/// Makes an input stand for what is given, which for an array is a list. Throws if that does not suit it.
void bind_input(const Call& c, const Value& port, const Value& given);

} // namespace lw::front
