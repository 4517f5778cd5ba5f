#include "engine/runtime/interpreter.h"

#include "engine/base/cancel.h"
#include "engine/base/diagnostics.h"
#include "engine/ir/evaluate.h"

#include <fmt/format.h>

#include <array>

namespace lw {

namespace {

/// What is wrong with a buffer that was given for an input or output, or nothing.
std::optional<std::string> misfit(const BufferInfo& info, const Buffer& given) {
    if (given.type() != info.type) {
        return fmt::format("holds {}, not {}", to_string(info.type), to_string(given.type()));
    }
    if (given.dimensions().size() != info.dimensions.size()) {
        return fmt::format("has {} dimensions, not {}", info.dimensions.size(), given.dimensions().size());
    }
    int64_t reach = 0;
    for (size_t i = 0; i < info.dimensions.size(); ++i) {
        const auto& [min, extent, stride] = given.dimensions()[i];
        if (extent < 1) {
            return fmt::format("is empty: its extent in dimension {} is {}", i, extent);
        }
        if (min < INT32_MIN || extent > INT32_MAX || min > INT32_MAX - extent) {
            return fmt::format("has coordinates in dimension {} that do not fit in 32 bits", i);
        }
        if (const auto fixed = as_int(info.dimensions[i].stride); fixed && *fixed != stride) {
            return fmt::format("must have stride {} in dimension {}, not {}", *fixed, i, stride);
        }
        reach += (extent - 1) * std::min(std::abs(stride), most_elements);
        if (reach >= most_elements) {
            return fmt::format("has more than {} elements", most_elements);
        }
    }
    return std::nullopt;
}

} // namespace

RunError allocation_error(const Ir& ir, StmtId allocate, int64_t count) {
    const BufferInfo& info = ir.buffers[ir[allocate].as<Allocate>()->buffer];
    if (count > most_elements) {
        return {allocate, fmt::format("'{}' needs a buffer of more than {} elements", info.name, most_elements)};
    }
    return {allocate, fmt::format("there is not enough memory for '{}', which needs {} bytes", info.name,
                                  count * info.type.bytes())};
}

Interpreter::Interpreter(const Ir& ir, Delegate delegate)
    : ir_(ir), delegate_(std::move(delegate)), variables_(ir.var_count()), memos_(ir.expr_count()) {}

void Interpreter::run(StmtId root, const Arguments& arguments, const std::stop_token& stop) {
    stop_ = stop;
    heap_.free_all();
    buffers_.assign(ir_.buffers.size(), std::nullopt);
    for (std::vector<Scalar>& lanes : variables_) {
        lanes.clear();
    }
    for (const auto& [id, given] : arguments.buffers) {
        bind(id, given);
    }
    for (const auto& [var, value] : arguments.scalars) {
        variables_[var.index] = {value.cast_to(ir_[var].type)};
    }
    execute(root);
}

void Interpreter::bind(BufferId id, const Buffer& given) {
    const BufferInfo& info = ir_.buffers[id];
    if (const auto fault = misfit(info, given)) {
        throw RunError({}, fmt::format("'{}' {}", info.name, *fault));
    }
    const auto set = [&](Expr shape, int64_t value) {
        if (shape->op == Op::Var) {
            variables_[shape->var().index] = {Scalar::from_int(shape->type, value)};
        }
    };
    for (size_t i = 0; i < info.dimensions.size(); ++i) {
        set(info.dimensions[i].min, given.dimensions()[i].min);
        set(info.dimensions[i].extent, given.dimensions()[i].extent);
        set(info.dimensions[i].stride, given.dimensions()[i].stride);
    }
    buffers_[id.index] = given;
}

Scalar Interpreter::variable(VarId var, int lane) const {
    const std::vector<Scalar>& lanes = variables_[var.index];
    if (!lanes.empty()) {
        return lanes[lanes.size() > 1 ? lane : 0];
    }
    if (ir_[var].role == VarRole::Scalar || ir_[var].role == VarRole::Shape) {
        throw RunError({}, fmt::format("'{}' was given no value", ir_[var].name));
    }
    throw InternalError(fmt::format("'{}' is used where it is not defined", ir_[var].name));
}

const Buffer& Interpreter::buffer(BufferId id) const {
    if (buffers_[id.index]) {
        return *buffers_[id.index];
    }
    if (ir_.buffers[id].kind != BufferKind::Internal) {
        throw RunError({}, fmt::format("'{}' was given no buffer", ir_.buffers[id].name));
    }
    throw InternalError(fmt::format("'{}' is used where it is not allocated", ir_.buffers[id].name));
}

void Interpreter::execute(StmtId id) {
    throw_if_stopped(stop_);
    if (!id || (delegate_ && delegate_(id))) {
        return;
    }
    begin_lane(0);
    statement_stamp_ = lane_stamp_;
    std::visit([&](const auto& node) { execute(id, node); }, ir_[id].node);
}

void Interpreter::execute(StmtId /*id*/, const Block& block) {
    for (const StmtId stmt : block.body) {
        execute(stmt);
    }
}

void Interpreter::execute(StmtId /*id*/, const Let& let) {
    std::vector<Scalar>& lanes = variables_[let.var.index];
    lanes.resize(let.value->type.lanes);
    for (int lane = 0; lane < std::ssize(lanes); ++lane) {
        begin_lane(lane);
        lanes[lane] = evaluate(let.value);
    }
}

void Interpreter::execute(StmtId /*id*/, const For& loop) {
    const int64_t first = evaluate(loop.min).payload;
    const int64_t end = first + evaluate(loop.extent).payload;
    for (int64_t turn = first; turn < end; ++turn) {
        variables_[loop.var.index] = {Scalar::from_int(Type::index(), turn)};
        execute(loop.body);
    }
}

void Interpreter::execute(StmtId /*id*/, const If& branch) {
    execute(evaluate(branch.condition).payload != 0 ? branch.then : branch.otherwise);
}

void Interpreter::execute(StmtId /*id*/, const Store& store) {
    // Every lane reads before any writes.
    std::vector<std::pair<Scalar, std::byte*>> writes;
    for (int lane = 0; lane < store.value->type.lanes; ++lane) {
        begin_lane(lane);
        if (!store.mask || evaluate(store.mask).payload != 0) {
            writes.emplace_back(evaluate(store.value), address(store.buffer, store.coordinates));
        }
    }
    for (const auto& [value, where] : writes) {
        write_element(value, where);
    }
}

void Interpreter::execute(StmtId id, const Allocate& allocate) {
    std::vector<Buffer::Dimension> dimensions;
    dimensions.reserve(allocate.shape.size());
    for (const Range& range : allocate.shape) {
        dimensions.push_back({evaluate(range.min).payload, evaluate(range.extent).payload});
    }
    const Type type = ir_.buffers[allocate.buffer].type;
    const int64_t count = make_dense(dimensions);
    void* data = heap_.allocate(count, type.bytes());
    if (!data) {
        throw allocation_error(ir_, id, count);
    }
    buffers_[allocate.buffer.index].emplace(type, std::move(dimensions), data);
}

void Interpreter::execute(StmtId /*id*/, const Free& free) {
    heap_.free(buffer(free.buffer).data());
    buffers_[free.buffer.index].reset();
}

void Interpreter::execute(StmtId /*id*/, const Produce& produce) {
    execute(produce.body);
}

void Interpreter::execute(StmtId id, const Check& check) {
    if (evaluate(check.condition).payload != 0) {
        return;
    }
    std::vector<int64_t> values;
    values.reserve(check.values.size());
    for (const Expr value : check.values) {
        values.push_back(evaluate(value).payload);
    }
    throw RunError(id, message_of(check, values));
}

void Interpreter::begin_lane(int lane) {
    lane_ = lane;
    ++lane_stamp_;
}

/// Of a vector, the current lane.
Scalar Interpreter::evaluate(Expr e) {
    const int64_t stamp = e->type.is_vector() ? lane_stamp_ : statement_stamp_;
    if (memos_[e->id.index].stamp != stamp) {
        memos_[e->id.index] = {stamp, evaluate_anew(e)};
    }
    return memos_[e->id.index].value;
}

Scalar Interpreter::evaluate_anew(Expr e) {
    const Type type = e->type.element();
    switch (e->op) {
    case Op::Constant:
        return e->scalar();
    case Op::Var:
        return variable(e->var(), lane_);
    case Op::Linear: {
        auto sum = static_cast<uint64_t>(e->payload);
        for (size_t i = 0; i < e->args.size(); ++i) {
            sum += static_cast<uint64_t>(e->coefficients[i]) * static_cast<uint64_t>(evaluate(e->args[i]).payload);
        }
        return Scalar::from_int(type, static_cast<int64_t>(sum));
    }
    case Op::MaskedLoad:
    case Op::Load:
        if (e->op == Op::MaskedLoad && evaluate(e->args.back()).payload == 0) {
            return Scalar::from_int(type, 0);
        }
        return read_element(type, address(e->buffer(), e->coordinates()));
    case Op::Ramp:
        return Scalar::from_int(type, evaluate(e->args[0]).payload + lane_ * evaluate(e->args[1]).payload);
    case Op::Broadcast:
        return evaluate(e->args[0]);
    default: {
        std::array<Scalar, 3> operands;
        for (size_t i = 0; i < e->args.size(); ++i) {
            operands.at(i) = evaluate(e->args[i]);
        }
        return compute(e->op, type, {operands.data(), e->args.size()});
    }
    }
}

std::byte* Interpreter::address(BufferId id, std::span<const Expr> coordinates) {
    std::vector<int64_t> point;
    point.reserve(coordinates.size());
    for (const Expr coordinate : coordinates) {
        point.push_back(evaluate(coordinate).payload);
    }
    std::byte* found = buffer(id).address(point);
    if (!found) {
        throw InternalError(fmt::format("'{}' has no element ({})", ir_.buffers[id].name, fmt::join(point, ", ")));
    }
    return found;
}

} // namespace lw
