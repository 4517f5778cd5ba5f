#pragma once

#include "engine/pipeline/schedule/directive.h"

namespace lw {

/// How the things that a directive names are written in the C++ that it is to stand in.
class Spelling {
public:
    virtual ~Spelling() = default;
    virtual std::string var(VarId var) const = 0;
    virtual std::string func(FuncId func) const = 0;
    virtual std::string input(BufferId buffer) const = 0;
    virtual std::string expr(Expr e) const = 0;

    std::string operator()(VarRef ref) const { return var(ref.var); }
    /// With commas between them.
    std::string operator()(const std::vector<VarRef>& refs) const;
};

/// The call that gives a directive, without its object: `split(x, xo, xi, 8)`.
std::string to_source(const Directive& directive, const Spelling& spell);

} // namespace lw
