#pragma once

#include "engine/pipeline/pipeline.h"
#include "engine/runtime/buffer.h"

#include <map>

namespace lw {

/// Works out single points of an algorithm straight from its definitions, with no regard to schedule or bounds.
class Meaning {
public:
    using Point = std::vector<int64_t>;

    Meaning(const Pipeline& pipeline, const Arguments& arguments) : pipeline_(pipeline), arguments_(arguments) {}

    Scalar at(FuncId func, const Point& point);

private:
    using Writes = std::map<Point, Scalar>;

    struct Frame {
        StageId stage;
        std::map<VarId, int64_t> vars;
        /// What the update has written so far.
        Writes writes;
    };

    Scalar after(StageId stage, const Point& point);
    Scalar during(const Frame& frame, const Point& point);
    void sweep(Frame& frame, size_t rvars_left);
    Scalar value(Expr e, const Frame& frame);
    Point point_of(std::span<const Expr> coordinates, const Frame& frame);

    const Pipeline& pipeline_;
    const Arguments& arguments_;
    /// What each stage writes for each setting of its Vars.
    std::map<std::pair<StageId, std::map<VarId, int64_t>>, Frame> sweeps_;
};

} // namespace lw
