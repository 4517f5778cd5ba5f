#pragma once

#include "engine/pipeline/schedule/directive.h"

namespace lw {

/// How the things that a directive names are written in the C++ that it is to stand in.
class Spelling {
public:
    virtual ~Spelling() = default;
    virtual std::string var(VarId var) = 0;
    virtual std::string func(FuncId func) = 0;
    virtual std::string input(BufferId buffer) = 0;
    virtual std::string expr(Expr e) = 0;

    std::string operator()(VarRef ref) { return var(ref.var); }
    /// With commas between them.
    std::string operator()(const std::vector<VarRef>& refs);
};

/// The call that gives a directive, without its object: `split(x, xo, xi, 8)`.
std::string to_source(const Directive& directive, Spelling& spell);

/// A split that keeps its loop's name, and the mark that follows it, as one call: `vectorize(x, 8)`.
std::string to_source(const Split& split, LoopKind kind, Spelling& spell);
/// Marks of one kind and API as one call: `gpu_blocks(xo, yo)`.
std::string to_source(const std::vector<Mark>& marks, Spelling& spell);
/// `DeviceAPI::CUDA`.
std::string to_source(DeviceApi api);
/// `vectorize`, `gpu_blocks`.
std::string_view directive_for(LoopKind kind);
/// What stands before a loop's name in a list of loops: `vector `, `block `, or nothing for a serial one.
std::string_view prefix_for(LoopKind kind);
/// In quotes, with C++'s escapes.
std::string string_literal(std::string_view text);

} // namespace lw
