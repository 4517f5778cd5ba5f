#pragma once

#include "engine/pipeline/pipeline.h"

namespace lw {

/// One parameter of a pipeline that is compiled to stand alone, as Halide would have it.
struct Parameter {
    enum class Kind : uint8_t { UserContext, Scalar, Input, Output };

    Kind kind = Kind::Scalar;
    /// As Halide's metadata has it, and so not always an identifier: `blur_y`, `pair.0`.
    std::string name;
    /// Of a scalar, or of a buffer's elements.
    Type type;
    ScalarInput scalar;
    BufferId buffer;
    /// One for each dimension of a buffer.
    Estimates estimates;

    bool is_buffer() const { return kind == Kind::Input || kind == Kind::Output; }
};

/// The user context if there is one, the inputs, and last the outputs.
std::vector<Parameter> parameters_of(const Pipeline& pipeline, bool has_user_context);

} // namespace lw
