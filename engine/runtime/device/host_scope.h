#pragma once

#include "engine/lower/machine/program.h"
#include "engine/runtime/device/twins.h"
#include "engine/runtime/interpreter.h"

namespace lw {

/// The variables and buffers where a Kernel, a Transfer or a Free stands: those that a unit has passed, and for the
/// rest the interpreter's.
class HostScope {
public:
    /// Without a `call`, the statement is the interpreter's own.
    HostScope(const Interpreter& interpreter, const machine::DeviceCall* call, std::span<const int64_t> words)
        : interpreter_(interpreter), call_(call), words_(words) {}

    HostMemory memory(BufferId buffer) const;
    /// Of a scalar that loads nothing.
    Scalar value(Expr e);

private:
    Scalar variable(Expr e) const;
    Scalar operation(Expr e);

    const Interpreter& interpreter_;
    const machine::DeviceCall* call_;
    std::span<const int64_t> words_;
    std::unordered_map<Expr, Scalar> known_;
};

} // namespace lw
