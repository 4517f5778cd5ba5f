#include "engine/runtime/device/host_scope.h"

#include "engine/base/diagnostics.h"

#include <algorithm>

namespace lw {

HostMemory HostScope::memory(BufferId buffer) const {
    if (call_) {
        if (const auto found = std::ranges::find(call_->buffers, buffer); found != call_->buffers.end()) {
            const auto pair = words_.subspan(2 * (found - call_->buffers.begin()));
            return {reinterpret_cast<std::byte*>(pair[0]), pair[1]};
        }
    }
    return HostMemory(interpreter_.buffer(buffer));
}

Scalar HostScope::value(Expr e) {
    if (e->op == Op::Constant) {
        return e->scalar();
    }
    if (e->op == Op::Var) {
        return variable(e);
    }
    if (const auto found = known_.find(e); found != known_.end()) {
        return found->second;
    }
    const Scalar result = operation(e);
    known_.emplace(e, result);
    return result;
}

Scalar HostScope::variable(Expr e) const {
    if (call_) {
        if (const auto found = std::ranges::find(call_->variables, e->var()); found != call_->variables.end()) {
            return {e->type, words_[2 * call_->buffers.size() + (found - call_->variables.begin())]};
        }
    }
    return interpreter_.variable(e->var());
}

Scalar HostScope::operation(Expr e) {
    if (e->is_load() || e->type.is_vector()) {
        throw InternalError("a launch needs a value that only a kernel can work out");
    }
    if (e->op == Op::Linear) {
        auto sum = static_cast<uint64_t>(e->payload);
        for (size_t i = 0; i < e->args.size(); ++i) {
            sum += static_cast<uint64_t>(e->coefficients[i]) * static_cast<uint64_t>(value(e->args[i]).payload);
        }
        return Scalar::from_int(e->type, static_cast<int64_t>(sum));
    }
    std::array<Scalar, 3> operands;
    for (size_t i = 0; i < e->args.size(); ++i) {
        operands.at(i) = value(e->args[i]);
    }
    return compute(e->op, e->type, {operands.data(), e->args.size()});
}

} // namespace lw
