#pragma once

#include "engine/pipeline/pipeline.h"

namespace lw {

struct Lowered;

/// One parameter of a pipeline that is compiled to stand alone, as Halide would have it.
struct Parameter {
    enum class Kind : uint8_t { UserContext, Scalar, Input, Output };

    /// What a run needs of a buffer. One that is unused may be a null pointer, and is never a bounds query.
    enum class Use : uint8_t { None, Shape, Elements };

    Kind kind = Kind::Scalar;
    /// As Halide's metadata has it, and so not always an identifier: `blur_y`, `pair.0`.
    std::string name;
    /// Of a scalar, or of a buffer's elements.
    Type type;
    ScalarInput scalar;
    BufferId buffer;
    /// One for each dimension of a buffer.
    Estimates estimates;
    Use use = Use::Elements;
    /// In bytes, of a buffer's first element.
    int64_t alignment = 1;

    bool is_buffer() const { return kind == Kind::Input || kind == Kind::Output; }
};

/// The user context if there is one, the inputs, and last the outputs.
std::vector<Parameter> parameters_of(const Pipeline& pipeline, bool has_user_context);

/// Sets each parameter's use, and takes the checks of unused inputs out of the program.
void settle_uses(Pipeline& pipeline, Lowered& lowered, std::span<Parameter> parameters);

} // namespace lw
