#include "tests/unit/lower/meaning.h"

#include <algorithm>

namespace lw {

Scalar Meaning::at(FuncId func, const Point& point) {
    return after(pipeline_.funcs[func].stages.back(), point);
}

Scalar Meaning::after(StageId id, const Point& point) {
    const Stage& stage = pipeline_.stages[id];
    Frame frame{id};
    for (size_t d = 0; d < point.size(); d++) {
        if (stage.args[d]->op == Op::Var && stage.args[d]->var() == pipeline_.funcs[stage.func].args[d]) {
            frame.vars[stage.args[d]->var()] = point[d];
        }
    }
    const auto [known, is_new] = sweeps_.try_emplace({id, frame.vars}, frame);
    if (is_new) {
        sweep(known->second, stage.domain.size());
    }
    return during(known->second, point);
}

Scalar Meaning::during(const Frame& frame, const Point& point) {
    const Stage& stage = pipeline_.stages[frame.stage];
    const auto written = frame.writes.find(point);
    return written != frame.writes.end() ? written->second
                                         : after(pipeline_.funcs[stage.func].stages.at(stage.number - 1), point);
}

void Meaning::sweep(Frame& frame, size_t rvars_left) {
    const Stage& stage = pipeline_.stages[frame.stage];
    if (rvars_left == 0) {
        const Scalar result = value(stage.values.front(), frame);
        frame.writes[point_of(stage.args, frame)] = result;
        return;
    }
    const ReductionVar& rvar = stage.domain[rvars_left - 1];
    const int64_t first = value(rvar.range.min, frame).payload;
    const int64_t extent = value(rvar.range.extent, frame).payload;
    for (int64_t i = first; i < first + extent; i++) {
        frame.vars[rvar.var] = i;
        sweep(frame, rvars_left - 1);
    }
}

Meaning::Point Meaning::point_of(std::span<const Expr> coordinates, const Frame& frame) {
    Point point;
    for (const Expr coordinate : coordinates) {
        point.push_back(value(coordinate, frame).payload);
    }
    return point;
}

Scalar Meaning::value(Expr e, const Frame& frame) {
    if (e->op == Op::Constant) {
        return e->scalar();
    }
    if (e->op == Op::Var) {
        const auto own = frame.vars.find(e->var());
        return own != frame.vars.end() ? Scalar{e->type, own->second} : arguments_.scalars.at(e->var());
    }
    if (e->op == Op::Call) {
        const Point point = point_of(e->args, frame);
        return e->func() == pipeline_.stages[frame.stage].func ? during(frame, point) : at(e->func(), point);
    }
    if (e->op == Op::Load) {
        const std::byte* address = arguments_.buffers.at(e->buffer()).address(point_of(e->args, frame));
        if (!address) {
            throw std::out_of_range("the algorithm reads more of the input than lowering asked for");
        }
        return read_element(e->type, address);
    }
    std::vector<Scalar> operands;
    for (const Expr arg : e->args) {
        operands.push_back(value(arg, frame));
    }
    if (e->op != Op::Linear) {
        return compute(e->op, e->type, operands);
    }
    int64_t sum = e->payload;
    for (size_t i = 0; i < operands.size(); i++) {
        sum += operands[i].payload * e->coefficients[i];
    }
    return {e->type, sum};
}

} // namespace lw
