#pragma once

#include "engine/ir/rewrite.h"
#include "engine/runtime/interpreter.h"
#include "tests/unit/lower/sketch.h"

namespace lw {

/// The statements of one kind in a sketch's lowered code, outermost first.
template <typename Kind>
std::vector<Kind> statements_in(const Sketch& sketch) {
    std::vector<Kind> found;
    for_each_stmt(sketch.ir(), sketch.lowered().program, [&](StmtId id) {
        if (const Kind* node = sketch.ir()[id].as<Kind>()) {
            found.push_back(*node);
        }
    });
    return found;
}

/// How many nodes of one operator its statements evaluate.
int count_of(const Sketch& sketch, Op op);

/// The constant extents of the first allocation of a buffer, with -1 for the others.
std::vector<int64_t> extents_of(const Sketch& sketch, const std::string& buffer);

/// The reasons for all that was declined, one to a line.
std::string declined_in(const Sketch& sketch);

/// How many points of a buffer a run stores. It also expects the right result.
int64_t points(const Sketch& sketch, const std::string& func, int width, int height);

/// What an interpreted run did.
struct Trace {
    /// The first letter of the Func of each production, in the order in which they began.
    std::string productions;
    int allocations = 0;
    int prefetches = 0;
    int guards = 0;
    /// The first wrong point, or why the run stopped. Empty if all is right.
    std::string fault;
};

Trace trace(const Sketch& sketch, int width, int height, int origin = 0,
            Interpreter::Side leader = Interpreter::Side::Producer);

/// The first fault at some awkward sizes, with either side of each Fork in the lead.
std::string any_fault(const Sketch& sketch);

} // namespace lw
