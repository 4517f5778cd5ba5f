#pragma once

// The names under which a document's generators can be built.

#include "engine/front/host/interpreter.h"

#include <map>

namespace lw::front {

class Interface;

/// Those of `HALIDE_REGISTER_GENERATOR`, and then the aliases and those of `RegisterGenerator`.
std::vector<Interpreter::Registered> registered_generators(const Interpreter& interpreter, const Builder& builder);
/// What the alias of this name sets, if it is one.
std::map<std::string, std::string> presets_of(const Interface& interface, const std::string& name);
/// Throws if the alias that is being built sets what its generator does not have.
void require_presets_used(const Builder& builder, Span span);
/// Of a map or a braced list of names and texts.
std::map<std::string, std::string> settings_given(const Call& c, const Value& value);

/// The C++ of the class that Halide would write into the generator's `.stub.h`. It is empty unless the document
/// includes it.
std::string stub_source(Interpreter& interpreter, Builder& builder, const Interpreter::Registered& generator,
                        const Name& stub);

} // namespace lw::front
