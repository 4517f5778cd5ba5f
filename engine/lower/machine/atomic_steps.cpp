#include "engine/lower/machine/atomic_steps.h"

#include "engine/base/diagnostics.h"
#include "engine/ir/rewrite.h"

#include <algorithm>

namespace lw::machine {

namespace {

/// Whether the processor can apply it to memory.
bool is_update(Op op, Type type) {
    const bool on_integers = op == Op::Min || op == Op::Max || op == Op::BitAnd || op == Op::BitOr || op == Op::BitXor;
    return op == Op::Add || op == Op::Sub ? !type.is_bool() : on_integers && type.is_integer();
}

} // namespace

void AtomicSteps::emit(StmtId atomic) {
    atomic_ = atomic;
    stored_.clear();
    inside_.clear();
    for_each_stmt(ir_, atomic, [&](StmtId id) {
        if (const auto* store = ir_[id].as<Store>()) {
            if (store->value->type.is_vector()) {
                throw InternalError("an atomic step stores a vector");
            }
            stored_.insert(store->buffer);
        }
    });
    narrow({}, ir_[atomic].as<Atomic>()->body);
}

bool AtomicSteps::commit(const Store& store) {
    if (!attempted_) {
        return false;
    }
    Instruction instruction = *attempted_;
    instruction.code = Code::Commit;
    instruction.operands.push_back(values_.value(store.value));
    builder_.source.buffer = store.buffer;
    builder_.store(std::move(instruction));
    return true;
}

void AtomicSteps::narrow(std::vector<StmtId> waiting, StmtId body) {
    const auto* block = ir_[body].as<Block>();
    for (auto rest = block ? std::span(block->body) : std::span<const StmtId>(&body, 1); !rest.empty();
         rest = rest.subspan(1)) {
        const Stmt& stmt = ir_[rest[0]];
        const bool can_go_first = !is_inside(operands(stmt));
        if (can_go_first && (stmt.as<Let>() || stmt.as<Check>() || stmt.as<Print>())) {
            translate_(rest[0]);
        } else if (const auto* let = stmt.as<Let>()) {
            inside_.insert(let->var);
            waiting.push_back(rest[0]);
        } else if (can_go_first && stmt.as<If>() && rest.size() == 1) {
            // It may be a guard, without which the element is outside its buffer.
            branch(waiting, rest[0]);
        } else {
            waiting.insert(waiting.end(), rest.begin(), rest.end());
            emit_step(waiting);
            return;
        }
    }
}

void AtomicSteps::branch(const std::vector<StmtId>& waiting, StmtId id) {
    const If& node = *ir_[id].as<If>();
    values_.begin_statement(id);
    builder_.begin_if(values_.value(node.condition));
    if (node.then) {
        narrow(waiting, node.then);
    }
    builder_.source = {id};
    if (node.otherwise) {
        builder_.begin_else();
        narrow(waiting, node.otherwise);
        builder_.source = {id};
    }
    builder_.end_if();
}

void AtomicSteps::emit_step(const std::vector<StmtId>& step) {
    std::vector<const Store*> stores;
    bool only_lets_and_stores = true;
    for (const StmtId stmt : step) {
        for_each_stmt(ir_, stmt, [&](StmtId id) {
            if (const auto* store = ir_[id].as<Store>()) {
                stores.push_back(store);
            } else if (const auto* let = ir_[id].as<Let>()) {
                inside_.insert(let->var);
            } else if (const auto* loop = ir_[id].as<For>()) {
                inside_.insert(loop->var);
            }
            only_lets_and_stores = only_lets_and_stores && (ir_[id].as<Store>() || ir_[id].as<Let>());
        });
    }
    const auto is_with_first = [&](const Store* store) { return store->coordinates == stores[0]->coordinates; };
    const bool knows_point =
        !stores.empty() && !is_inside(stores[0]->coordinates) && std::ranges::all_of(stores, is_with_first);
    const bool needs_lock = stores.size() != 1 || !knows_point;
    if (!needs_lock && only_lets_and_stores && emit_update(step.back())) {
        return;
    }

    values_.begin_statement(atomic_);
    Instruction element = knows_point ? values_.element(stores[0]->buffer, stores[0]->coordinates) : Instruction{};
    if (needs_lock) {
        element.code = Code::Lock;
        builder_.effect(std::move(element));
        builder_.forget_memory();
    } else {
        builder_.attempt(element);
        attempted_ = std::move(element);
    }
    std::ranges::for_each(step, translate_);
    attempted_.reset();
    if (needs_lock) {
        builder_.source = {atomic_};
        builder_.effect({.code = Code::Unlock});
    }
}

bool AtomicSteps::emit_update(StmtId id) {
    const auto* store = ir_[id].as<Store>();
    if (!store) {
        return false;
    }
    const auto opened = [&](Expr e) {
        while (e->op == Op::Var && inside_.contains(e->var()) && ir_[e->var()].definition) {
            e = ir_[e->var()].definition;
        }
        return e;
    };
    const Expr value = opened(store->value);
    const size_t sides = !is_update(value->op, value->type) ? 0 : value->op == Op::Sub ? 1 : 2;
    for (size_t side = 0; side < sides; ++side) {
        const Expr old = opened(value->args[side]);
        const Expr other = value->args[1 - side];
        if (old->op == Op::Load && old->buffer() == store->buffer &&
            std::ranges::equal(old->args, store->coordinates) && !is_inside({&other, 1})) {
            values_.begin_statement(id);
            const Value operand = values_.value(other);
            Instruction update = values_.element(store->buffer, store->coordinates);
            update.code = Code::Update;
            update.op = value->op;
            update.operands.push_back(operand);
            builder_.store(std::move(update));
            return true;
        }
    }
    return false;
}

bool AtomicSteps::is_inside(std::span<const Expr> list) const {
    bool found = false;
    for_each_node(list, [&](Expr e) {
        found = found || (e->is_load() && stored_.contains(e->buffer())) ||
                (e->op == Op::Var && inside_.contains(e->var()));
    });
    return found;
}

} // namespace lw::machine
