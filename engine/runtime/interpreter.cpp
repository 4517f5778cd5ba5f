#include "engine/runtime/interpreter.h"

#include "engine/base/cancel.h"
#include "engine/base/diagnostics.h"
#include "engine/ir/evaluate.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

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

Interpreter::Interpreter(const Ir& ir, Delegate delegate, const Placement& placement)
    : ir_(ir), delegate_(std::move(delegate)), placement_(placement), variables_(ir.var_count()),
      memos_(ir.expr_count()) {}

void Interpreter::prepare(const Arguments& arguments, const std::stop_token& stop) {
    stop_ = stop;
    heap_.free_all();
    buffers_.assign(ir_.buffers.size(), std::nullopt);
    for (std::vector<Scalar>& lanes : variables_) {
        lanes.clear();
    }
    for (const auto& [id, given] : arguments.buffers) {
        bind(id, given);
    }
    for (BufferId id{0}; id.index < ir_.buffers.size(); ++id.index) {
        if (ir_.buffers[id].kind == BufferKind::Constant) {
            bind_constant(id);
        }
    }
    for (const auto& [var, value] : arguments.scalars) {
        variables_[var.index] = {value.cast_to(ir_[var].type)};
    }
    main_ = {};
    running_.reset();
    strand_ = &main_;
}

void Interpreter::run(StmtId root, const Arguments& arguments, const std::stop_token& stop) {
    prepare(arguments, stop);
    begin(root);
    for (int64_t before = steps_; !resume(main_); before = steps_) {
        if (steps_ == before) {
            throw InternalError("every thread waits for a semaphore that none can release");
        }
    }
    // The caller goes on to read the outputs.
    for (const auto& [id, given] : arguments.buffers) {
        storage(id).copies.read(MemorySide::Host);
    }
}

void Interpreter::bind_constant(BufferId id) {
    const BufferInfo& info = ir_.buffers[id];
    std::vector<Buffer::Dimension> dimensions;
    dimensions.reserve(info.dimensions.size());
    for (const auto& [min, extent, stride] : info.dimensions) {
        dimensions.push_back({min->payload, extent->payload, stride->payload});
    }
    // Nothing writes to it.
    void* data = const_cast<std::byte*>(info.contents.data());
    const bool is_aligned = reinterpret_cast<uintptr_t>(data) % placement_.constants_alignment == 0;
    if (data && (placement_.guard != GuardPage::None || !is_aligned)) {
        void*& placed = placed_constants_[id];
        if (!placed) {
            placed = constants_heap_.allocate(std::ssize(info.contents) / info.type.bytes(), info.type.bytes());
            std::memcpy(placed ? placed : throw std::bad_alloc(), data, info.contents.size());
        }
        data = placed;
    }
    buffers_[id.index] = {Buffer(info.type, std::move(dimensions), data), BufferCopies(info)};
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
    buffers_[id.index] = {given, BufferCopies(info)};
}

const std::vector<Scalar>& Interpreter::lanes_of(VarId var) const {
    for (const Strand* strand = strand_; strand->parent; strand = strand->parent) {
        if (const auto found = strand->variables.find(var); found != strand->variables.end()) {
            return found->second;
        }
    }
    return variables_[var.index];
}

std::vector<Scalar>& Interpreter::to_bind(VarId var) {
    return strand_->parent ? strand_->variables[var] : variables_[var.index];
}

std::optional<Interpreter::Storage>& Interpreter::to_bind(BufferId id) {
    return strand_->parent ? strand_->buffers[id] : buffers_[id.index];
}

int64_t& Interpreter::semaphore(VarId var) {
    return const_cast<Scalar&>(lanes_of(var).at(0)).payload;
}

Scalar Interpreter::variable(VarId var, int lane) const {
    const std::vector<Scalar>& lanes = lanes_of(var);
    if (!lanes.empty()) {
        return lanes[lanes.size() > 1 ? lane : 0];
    }
    if (ir_[var].role == VarRole::Scalar || ir_[var].role == VarRole::Shape) {
        throw RunError({}, fmt::format("'{}' was given no value", ir_[var].name));
    }
    throw InternalError(fmt::format("'{}' is used where it is not defined", ir_[var].name));
}

const Buffer& Interpreter::buffer(BufferId id) const {
    return storage(id).buffer;
}

const Interpreter::Storage& Interpreter::storage(BufferId id) const {
    for (const Strand* strand = strand_; strand->parent; strand = strand->parent) {
        if (const auto found = strand->buffers.find(id); found != strand->buffers.end() && found->second) {
            return *found->second;
        }
    }
    if (buffers_[id.index]) {
        return *buffers_[id.index];
    }
    if (ir_.buffers[id].kind != BufferKind::Internal) {
        throw RunError({}, fmt::format("'{}' was given no buffer", ir_.buffers[id].name));
    }
    throw InternalError(fmt::format("'{}' is used where it is not allocated", ir_.buffers[id].name));
}

bool Interpreter::resume(Strand& strand) {
    while (!strand.frames.empty()) {
        strand_ = &strand;
        if (!advance(strand.frames.back())) {
            return false;
        }
    }
    return true;
}

bool Interpreter::advance(Frame& frame) {
    const Stmt& stmt = ir_[frame.stmt];
    if (const auto* signal = stmt.as<Signal>()) {
        return advance(frame, *signal);
    }
    if (frame.next < frame.end) {
        const int64_t turn = frame.next++;
        const auto* loop = stmt.as<For>();
        if (loop) {
            to_bind(loop->var) = {Scalar::from_int(Type::index(), turn)};
        }
        begin(loop ? loop->body : stmt.as<Block>()->body[turn]);
        return true;
    }
    if (stmt.as<Barrier>() || (stmt.as<Fork>() && !advance_both_sides())) {
        return false;
    }
    if (const auto* cached = stmt.as<Cached>()) {
        for (const BufferId each : cached->buffers) {
            storage(each).copies.read(MemorySide::Host);
        }
        cache_.remember(frame.stmt, frame.key, contents_of(*cached));
    }
    strand_->frames.pop_back();
    return true;
}

bool Interpreter::advance(const Frame& frame, const Signal& signal) {
    const bool waits = signal.kind == Signal::Kind::Acquire;
    int64_t& count = semaphore(signal.semaphore->var());
    if (waits && count < frame.end) {
        return false;
    }
    count += waits ? -frame.end : frame.end;
    ++steps_;
    strand_->frames.pop_back();
    return waits || leader == Side::Producer;
}

bool Interpreter::advance_both_sides() {
    Strand& parent = *strand_;
    const bool consumed = resume(*parent.consumer);
    const bool produced = resume(*parent.producer);
    strand_ = &parent;
    return consumed && produced;
}

void Interpreter::begin(StmtId id) {
    throw_if_stopped(stop_);
    ++steps_;
    if (!id || (delegate_ && delegate_(id))) {
        return;
    }
    begin_lane(0);
    statement_stamp_ = lane_stamp_;
    std::visit([&](const auto& node) { execute(id, node); }, ir_[id].node);
}

void Interpreter::execute(StmtId id, const Block& block) {
    strand_->frames.push_back({id, 0, std::ssize(block.body)});
}

void Interpreter::execute(StmtId /*id*/, const Let& let) {
    std::vector<Scalar>& lanes = to_bind(let.var);
    lanes.resize(let.value->type.lanes);
    for (int lane = 0; lane < std::ssize(lanes); ++lane) {
        begin_lane(lane);
        lanes[lane] = evaluate(let.value);
    }
}

void Interpreter::execute(StmtId id, const For& loop) {
    const int64_t first = evaluate(loop.min).payload;
    strand_->frames.push_back({id, first, first + evaluate(loop.extent).payload});
}

void Interpreter::execute(StmtId /*id*/, const If& branch) {
    begin(evaluate(branch.condition).payload != 0 ? branch.then : branch.otherwise);
}

void Interpreter::execute(StmtId /*id*/, const Store& store) {
    Storage& target = storage(store.buffer);
    // Every lane reads before any writes.
    std::vector<std::pair<Scalar, std::byte*>> writes;
    for (int lane = 0; lane < store.value->type.lanes; ++lane) {
        begin_lane(lane);
        if (!store.mask || evaluate(store.mask).payload != 0) {
            writes.emplace_back(evaluate(store.value), address(store.buffer, target.buffer, store.coordinates));
        }
    }
    for (const auto& [value, where] : writes) {
        if (running_) {
            watch_thread(store.buffer, where, &value);
        } else {
            target.copies.write(MemorySide::Host);
        }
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
    const int64_t count = make_dense(dimensions, allocate.order);
    void* data = heap_.allocate(count, type.bytes());
    if (!data) {
        throw allocation_error(ir_, id, count);
    }
    to_bind(allocate.buffer) = {Buffer(type, std::move(dimensions), data), BufferCopies(ir_.buffers[allocate.buffer]),
                                running_ ? Scope::Thread : Scope::Program};
}

void Interpreter::execute(StmtId /*id*/, const Free& free) {
    heap_.free(buffer(free.buffer).data());
    heap_.give_back();
    to_bind(free.buffer).reset();
}

void Interpreter::execute(StmtId /*id*/, const Produce& produce) {
    begin(produce.body);
}

void Interpreter::execute(StmtId id, const Check& check) {
    if (evaluate(check.condition).payload == 0) {
        throw RunError(id, filled_in(check.message, evaluate_all(check.values)));
    }
}

void Interpreter::execute(StmtId /*id*/, const Print& print) {
    if (printer) {
        printer(filled_in(print.message, evaluate_all(print.values)));
    }
}

void Interpreter::execute(StmtId id, const Atomic& atomic) {
    // Threads take turns only at a Signal or a Barrier. The frame tells `watch_thread` that it is inside.
    strand_->frames.push_back({id});
    begin(atomic.body);
}

void Interpreter::execute(StmtId /*id*/, const Prefetch& /*prefetch*/) {}

void Interpreter::execute(StmtId id, const Fork& fork) {
    Strand& parent = *strand_;
    parent.frames.push_back({id});
    for (const auto& [side, body] : {std::pair(&parent.consumer, fork.consumer), {&parent.producer, fork.producer}}) {
        *side = std::make_unique<Strand>();
        strand_ = side->get();
        strand_->parent = &parent;
        begin(body);
    }
    strand_ = &parent;
}

void Interpreter::execute(StmtId /*id*/, const Semaphore& semaphore) {
    to_bind(semaphore.var) = {Scalar{Type::signed_int(64), evaluate(semaphore.count).payload}};
}

void Interpreter::execute(StmtId id, const Signal& signal) {
    if (const int64_t count = evaluate(signal.count).payload; count > 0) {
        strand_->frames.push_back({id, 0, count});
    }
}

void Interpreter::execute(StmtId id, const Cached& cached) {
    std::vector<int64_t> key(cached.key.size());
    std::ranges::transform(evaluate_all(cached.key), key.begin(), &Scalar::payload);
    for (const BufferId each : cached.buffers) {
        for (const Buffer::Dimension& dimension : buffer(each).dimensions()) {
            key.insert(key.end(), {dimension.min, dimension.extent});
        }
    }
    if (!cache_.recall(id, key, contents_of(cached))) {
        strand_->frames.push_back({.stmt = id, .key = std::move(key)});
        begin(cached.body);
        return;
    }
    for (const BufferId each : cached.buffers) {
        storage(each).copies.write(MemorySide::Host);
    }
}

std::vector<std::span<std::byte>> Interpreter::contents_of(const Cached& cached) const {
    std::vector<std::span<std::byte>> contents;
    contents.reserve(cached.buffers.size());
    for (const BufferId each : cached.buffers) {
        std::vector<Buffer::Dimension> dimensions = buffer(each).dimensions();
        contents.emplace_back(buffer(each).data(), make_dense(dimensions) * buffer(each).type().bytes());
    }
    return contents;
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
        return load(e);
    case Op::Ramp:
        return Scalar::from_int(type, evaluate(e->args[0]).payload + lane_ * evaluate(e->args[1]).payload);
    case Op::Broadcast:
        return evaluate(e->args[0]);
    case Op::Reduce:
        return reduce(static_cast<Op>(e->payload), e->args[0]);
    default: {
        std::array<Scalar, 3> operands;
        for (size_t i = 0; i < e->args.size(); ++i) {
            operands.at(i) = evaluate(e->args[i]);
        }
        return compute(e->op, type, {operands.data(), e->args.size()});
    }
    }
}

Scalar Interpreter::reduce(Op op, Expr vector) {
    const int outer = lane_;
    std::array<Scalar, 2> operands;
    for (int lane = 0; lane < vector->type.lanes; ++lane) {
        begin_lane(lane);
        operands[1] = evaluate(vector);
        operands[0] = lane == 0 ? operands[1] : compute(op, vector->type.element(), operands);
    }
    begin_lane(outer);
    return operands[0];
}

std::vector<Scalar> Interpreter::evaluate_all(std::span<const Expr> list) {
    std::vector<Scalar> values(list.size());
    std::ranges::transform(list, values.begin(), [this](Expr e) { return evaluate(e); });
    return values;
}

Scalar Interpreter::load(Expr e) {
    const Storage& source = storage(e->buffer());
    const std::byte* element = address(e->buffer(), source.buffer, e->coordinates());
    if (running_) {
        watch_thread(e->buffer(), element, nullptr);
    } else {
        source.copies.read(MemorySide::Host);
    }
    return read_element(e->type.element(), element);
}

std::byte* Interpreter::address(BufferId id, const Buffer& buffer, std::span<const Expr> coordinates) {
    std::vector<int64_t> point;
    point.reserve(coordinates.size());
    for (const Expr coordinate : coordinates) {
        point.push_back(evaluate(coordinate).payload);
    }
    std::byte* found = buffer.address(point);
    if (!found) {
        throw InternalError(fmt::format("'{}' has no element ({})", ir_.buffers[id].name, fmt::join(point, ", ")));
    }
    return found;
}

} // namespace lw
