#include "engine/ir/verify.h"

#include "engine/ir/reduction.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

namespace lw {
namespace {

bool are_scalars(std::span<const Expr> values) {
    return std::ranges::none_of(values, [](Expr value) { return value->type.is_vector(); });
}

class Verifier {
public:
    explicit Verifier(const Ir& ir) : ir_(ir) {}

    std::optional<std::string> fault_in(StmtId root) {
        visit(root);
        return fault_;
    }

private:
    void require(bool holds, std::string_view what, std::string_view name = {}) {
        if (!holds && !fault_) {
            fault_ = name.empty() ? std::string(what) : fmt::format("{}: {}", what, name);
        }
    }

    void visit(StmtId id) {
        const Stmt& stmt = ir_[id];
        require(statements_.insert(id).second, "a statement stands in two places");
        std::unordered_set<Expr> seen;
        for (const Expr operand : operands(stmt)) {
            visit(operand, seen);
        }
        std::visit([&](const auto& node) { check(node); }, stmt.node);

        const size_t outer = scope_.size();
        if (const auto* loop = stmt.as<For>()) {
            scope_.push_back(loop->var);
        }
        const size_t allocated = live_.size();
        const size_t inner = scope_.size();
        atomics_ += stmt.as<Atomic>() ? 1 : 0;
        for (const StmtId child : children(stmt)) {
            require(!stmt.as<Block>() || !ir_[child].as<Block>(), "a block stands in a block");
            visit(child);
            scope_.resize(stmt.as<Block>() ? scope_.size() : inner);
        }
        atomics_ -= stmt.as<Atomic>() ? 1 : 0;
        require(live_.size() == allocated, "an allocation is not freed in its block");
        scope_.resize(outer);
        if (const auto* let = stmt.as<Let>()) {
            scope_.push_back(let->var);
        } else if (const auto* semaphore = stmt.as<Semaphore>()) {
            scope_.push_back(semaphore->var);
        }
    }

    void check(const Block&) {}
    void check(const Produce&) {}
    void check(const Atomic& atomic) { require(static_cast<bool>(atomic.body), "an atomic step has no body"); }
    void check(const Fork& fork) { require(fork.producer && fork.consumer, "a fork lacks a side"); }

    void check(const Let& let) {
        require(ir_[let.var].definition == let.value, "a let differs from its definition", ir_[let.var].name);
    }

    void check(const For& loop) {
        require(loop.min->type == Type::index() && loop.extent->type == Type::index(), "a range is not int32");
    }

    void check(const If& branch) {
        require(branch.condition->type == Type::boolean(), "a condition is not a scalar bool");
    }

    void check(const Check& test) {
        require(test.condition->type == Type::boolean(), "a check is not a scalar bool");
        require(are_scalars(test.values), "a check shows a vector");
    }

    void check(const Print& print) { require(are_scalars(print.values), "a print shows a vector"); }

    void check(const Store& store) {
        const BufferInfo& buffer = ir_.buffers[store.buffer];
        require(buffer.kind != BufferKind::Constant, "a constant buffer is written", buffer.name);
        require(atomics_ == 0 || !store.value->type.is_vector(), "an atomic step stores a vector", buffer.name);
        check_access(store.buffer, store.coordinates, store.value->type, store.mask);
    }

    void check(const Prefetch& prefetch) {
        check_access(prefetch.buffer, prefetch.coordinates, ir_.buffers[prefetch.buffer].type, {});
    }

    void check(const Kernel& kernel) { require(static_cast<bool>(kernel.body), "a kernel has no body"); }
    void check(const Barrier& /*barrier*/) {}

    void check(const Transfer& transfer) {
        const BufferInfo& buffer = ir_.buffers[transfer.buffer];
        require(buffer.kind != BufferKind::Internal || live_.contains(transfer.buffer),
                "a copied buffer is not allocated", buffer.name);
        require(buffer.kind != BufferKind::Constant, "a constant buffer is copied", buffer.name);
    }

    void check(const Allocate& allocate) {
        require(live_.emplace(allocate.buffer, allocate.shape.size()).second, "a buffer is allocated twice");
        std::vector<int> dimensions(allocate.shape.size());
        std::iota(dimensions.begin(), dimensions.end(), 0);
        require(allocate.order.empty() || std::ranges::is_permutation(allocate.order, dimensions),
                "an order of storage does not name each dimension once", ir_.buffers[allocate.buffer].name);
    }

    void check(const Free& free) { require(live_.erase(free.buffer) == 1, "a buffer is freed but not allocated"); }

    void check(const Semaphore& semaphore) {
        require(ir_[semaphore.var].role == VarRole::Semaphore && semaphore.count->type == Type::index(),
                "a semaphore has the wrong role or count", ir_[semaphore.var].name);
    }

    void check(const Signal& signal) {
        require(signal.semaphore->op == Op::Var && ir_[signal.semaphore->var()].role == VarRole::Semaphore,
                "a signal has no semaphore");
        require(signal.count->type == Type::index(), "the count of a signal is not int32");
    }

    void check(const Cached& cached) {
        require(are_scalars(cached.key), "a key holds a vector");
        for (const BufferId buffer : cached.buffers) {
            require(live_.contains(buffer), "a cached buffer is not allocated", ir_.buffers[buffer].name);
        }
    }

    void check_access(BufferId id, std::span<const Expr> coordinates, Type type, Expr mask) {
        const BufferInfo& buffer = ir_.buffers[id];
        const auto live = live_.find(id);
        require(buffer.kind != BufferKind::Internal || live != live_.end(), "a buffer is not allocated", buffer.name);
        require(coordinates.size() == (live != live_.end() ? live->second : buffer.dimensions.size()),
                "an access has the wrong number of coordinates", buffer.name);
        require(type.element() == buffer.type, "an access has the wrong type", buffer.name);
        require(!mask || mask->type == Type::boolean().with_lanes(type.lanes), "a mask has the wrong type",
                buffer.name);
        for (const Expr coordinate : coordinates) {
            require(coordinate->type == Type::index() || coordinate->type == Type::index().with_lanes(type.lanes),
                    "a coordinate has the wrong type", buffer.name);
        }
    }

    void visit(Expr e, std::unordered_set<Expr>& seen) {
        if (!seen.insert(e).second) {
            return;
        }
        for (const Expr arg : e->args) {
            visit(arg, seen);
        }
        if (e->op == Op::Var) {
            const Variable& variable = ir_[e->var()];
            const bool is_argument = variable.role == VarRole::Scalar || variable.role == VarRole::Shape;
            require(is_argument || std::ranges::count(scope_, e->var()) > 0, "a variable is not in scope",
                    variable.name);
        } else if (e->is_load()) {
            check_access(e->buffer(), e->coordinates(), e->type, e->op == Op::MaskedLoad ? e->args.back() : Expr());
        } else {
            require(e->op < Op::Undef || e->op > Op::Call, "inlining has left something", spelling(e->op));
            require(has_right_operands(e), "operands have the wrong types", spelling(e->op));
        }
    }

    static bool has_right_operands(Expr e) {
        const auto all = [](std::span<const Expr> args, Type type) {
            return std::ranges::all_of(args, [&](Expr arg) { return arg->type == type; });
        };
        switch (e->op) {
        case Op::Ramp:
        case Op::Broadcast:
            return all(e->args, e->type.element());
        case Op::Reduce:
            return e->args[0]->type.is_vector() && e->args[0]->type.element() == e->type &&
                   can_reduce(static_cast<Op>(e->payload));
        case Op::Select:
            return e->args[0]->type == Type::boolean().with_lanes(e->type.lanes) && all(e->args.last(2), e->type);
        case Op::ShiftLeft:
        case Op::ShiftRight:
            return e->args[0]->type == e->type && e->args[1]->type.lanes == e->type.lanes;
        case Op::Cast:
        case Op::Reinterpret:
        case Op::Equal:
        case Op::NotEqual:
        case Op::Less:
        case Op::LessEqual:
        case Op::Abs:
        case Op::AbsDiff:
            return all(e->args, e->args[0]->type.with_lanes(e->type.lanes));
        default:
            return all(e->args, e->type);
        }
    }

    const Ir& ir_;
    std::optional<std::string> fault_;
    std::unordered_set<StmtId> statements_;
    std::vector<VarId> scope_;
    /// How many stand around the current statement.
    int atomics_ = 0;
    /// With the number of dimensions of each.
    std::unordered_map<BufferId, size_t> live_;
};

} // namespace

std::optional<std::string> find_fault(const Ir& ir, StmtId root) {
    return Verifier(ir).fault_in(root);
}

} // namespace lw
