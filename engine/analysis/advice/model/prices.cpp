#include "engine/analysis/advice/model/prices.h"

#include <algorithm>
#include <cmath>

namespace lw::advising {
namespace {

bool is_uniform_constant(Expr e) {
    return (e->op == Op::Broadcast ? e->args[0] : e)->op == Op::Constant;
}

double division_cycles(Expr e, double registers) {
    if (is_uniform_constant(e->args[1])) {
        return (e->type.is_float() ? 0.5 : 1.5) * registers;
    }
    return e->type.is_float() ? std::max(4.0, 0.7 * e->type.lanes) : 8.0 * e->type.lanes;
}

} // namespace

double registers_of(Type type, const Processor& processor) {
    return std::ceil(static_cast<double>(type.bytes()) * type.lanes / processor.vector_bytes);
}

double operation_cycles(Expr e, const Processor& processor) {
    double registers = registers_of(e->type, processor);
    if (!e->is_load() && e->op != Op::Call && !e->args.empty()) {
        registers = std::max(registers, registers_of(e->args.back()->type, processor));
    }
    switch (e->op) {
    case Op::Constant:
    case Op::Var:
    case Op::Reinterpret:
    case Op::Likely:
    case Op::Ramp:
    case Op::Broadcast:
        return 0;
    case Op::Linear:
        return 0.05;
    case Op::Load:
    case Op::MaskedLoad:
        return 0.6 * registers;
    case Op::Div:
    case Op::Mod:
        return division_cycles(e, registers);
    case Op::Sqrt:
        return std::max(4.0, 0.8 * e->type.lanes);
    case Op::Exp:
    case Op::Log:
        return 12 * registers;
    case Op::Pow:
        return 28 * registers;
    case Op::Reduce:
        return registers + 2 * std::log2(e->args[0]->type.lanes);
    default:
        // The other transcendental functions are calls of the C library, one for each lane.
        return e->op >= Op::Sin && e->op <= Op::Tanh ? 30.0 * e->type.lanes : 0.4 * registers;
    }
}

double lane_cycles(const Counts::Access& access, Type type, const Processor& processor) {
    constexpr int64_t widest_shuffled_stride = 4;
    if (access.pattern == Counts::Pattern::Scalar || access.pattern == Counts::Pattern::Dense) {
        return 0;
    }
    if (access.load && access.pattern == Counts::Pattern::Strided &&
        std::abs(access.stride) <= widest_shuffled_stride) {
        return static_cast<double>(std::abs(access.stride) - 1) * registers_of(type, processor);
    }
    return (access.load && type.bytes() >= 4 ? 0.9 : price::lone_lane) * access.lanes;
}

double byte_cycles(double buffer_bytes, const Processor& processor) {
    constexpr double from_cache = 0.015;
    constexpr double from_memory = 0.15;
    // A buffer shares each cache with others, so it leaves one little by little.
    const auto missed = [&](double cache_bytes) {
        return std::clamp((buffer_bytes / cache_bytes - 0.5) / 1.5, 0., 1.);
    };
    return from_cache * missed(processor.first_cache_bytes) + from_memory * missed(processor.own_cache_bytes);
}

} // namespace lw::advising
