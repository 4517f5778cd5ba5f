#pragma once

#include "engine/analysis/advice/model/evidence.h"

namespace lw::advising {

/// How the buffers of a program lie in memory at the current sizes.
class MemoryMap {
public:
    struct Layout {
        /// In bytes, for each dimension. Empty if they are not known.
        std::vector<double> strides;
        double bytes = 0;
        /// It is a block's or a thread's own.
        bool is_in_kernel = false;
        bool is_shared = false;
    };

    explicit MemoryMap(const Evidence& evidence);

    const Layout& operator[](BufferId buffer) const { return layouts_[buffer.index]; }

private:
    std::vector<Layout> layouts_;
};

/// How far an access moves through memory from one turn of a loop to the next, in the middle of the loop.
class Stepper {
public:
    Stepper(const Evidence& evidence, VarId loop);

    /// In bytes and without a sign. Nothing if it depends on the data.
    std::optional<double> step(const MemoryMap::Layout& layout, std::span<const Expr> coordinates);

private:
    /// Three turns, so that one step across the end of a row or a ring can be told from the usual one.
    std::vector<Evaluator> turns_;
};

} // namespace lw::advising
