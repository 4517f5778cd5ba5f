#include "tests/unit/lower/trace.h"

#include "engine/runtime/comparison.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace lw {

int count_of(const Sketch& sketch, Op op) {
    int count = 0;
    for_each_stmt(sketch.ir(), sketch.lowered().program, [&](StmtId id) {
        for_each_node(operands(sketch.ir()[id]), [&](Expr e) { count += e->op == op ? 1 : 0; });
    });
    return count;
}

std::vector<int64_t> extents_of(const Sketch& sketch, const std::string& buffer) {
    std::vector<int64_t> extents;
    for (const Allocate& allocate : statements_in<Allocate>(sketch)) {
        if (extents.empty() && sketch.ir().buffers[allocate.buffer].name == buffer) {
            std::ranges::transform(allocate.shape, std::back_inserter(extents),
                                   [](const Range& range) { return as_int(range.extent).value_or(-1); });
        }
    }
    return extents;
}

std::string declined_in(const Sketch& sketch) {
    std::string reasons;
    for (const Declined& declined : sketch.lowered().declined) {
        reasons += declined.reason + "\n";
    }
    return reasons;
}

int64_t points(const Sketch& sketch, const std::string& func, int width, int height) {
    const Sketch::Run run = sketch.run(width, height);
    EXPECT_EQ(run.difference, "") << sketch.code();
    return run.points_stored.contains(func) ? run.points_stored.at(func) : 0;
}

Trace trace(const Sketch& sketch, int width, int height, int origin, Interpreter::Side leader) {
    Trace seen;
    const Ir& ir = sketch.ir();
    Interpreter interpreter(ir, [&](StmtId id) {
        if (const auto* produce = ir[id].as<Produce>()) {
            seen.productions += sketch.pipeline().funcs[produce->func].name.front();
        }
        seen.allocations += ir[id].as<Allocate>() ? 1 : 0;
        seen.prefetches += ir[id].as<Prefetch>() ? 1 : 0;
        seen.guards += ir[id].as<If>() ? 1 : 0;
        return false;
    });
    interpreter.leader = leader;
    const Arguments arguments = sketch.arguments_for(width, height, origin);
    try {
        interpreter.run(sketch.lowered().program, arguments);
    } catch (const RunError& error) {
        seen.fault = error.what();
        return seen;
    }
    if (const Comparison comparison = compare_with_reference(sketch.pipeline(), arguments); comparison.first) {
        seen.fault = to_string(sketch.pipeline(), *comparison.first);
    }
    return seen;
}

std::string any_fault(const Sketch& sketch) {
    if (!sketch.ok()) {
        return sketch.messages();
    }
    for (const auto leader : {Interpreter::Side::Producer, Interpreter::Side::Consumer}) {
        const bool is_first = leader == Interpreter::Side::Producer;
        if (const Trace seen = trace(sketch, is_first ? 19 : 9, is_first ? 13 : 10, is_first ? 5 : -3, leader);
            !seen.fault.empty()) {
            return seen.fault + "\n" + sketch.code();
        }
    }
    return "";
}

} // namespace lw
