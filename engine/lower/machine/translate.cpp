#include "engine/base/diagnostics.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/machine/allocations.h"
#include "engine/lower/machine/atomic_steps.h"
#include "engine/lower/machine/cut_points.h"
#include "engine/lower/machine/device_calls.h"
#include "engine/lower/machine/idioms/kept_sums.h"
#include "engine/lower/machine/idioms/packing.h"

#include <algorithm>
#include <utility>

namespace lw::machine {

namespace {

/// Whether `test` holds for a statement that stands in no loop.
bool any_outside_loops(const Ir& ir, StmtId id, const std::function<bool(const Stmt&)>& test) {
    const Stmt& stmt = ir[id];
    return test(stmt) || (!stmt.as<For>() && std::ranges::any_of(children(stmt), [&](StmtId child) {
               return any_outside_loops(ir, child, test);
           }));
}

bool is_parallel_loop(const Stmt& stmt) {
    return stmt.as<For>() && stmt.as<For>()->kind == LoopKind::Parallel;
}

bool needs_device(const Stmt& stmt) {
    return stmt.as<Kernel>() || stmt.as<Transfer>();
}

bool is_vector_let(const Stmt& stmt) {
    return stmt.as<Let>() && stmt.as<Let>()->value->type.is_vector();
}

class Translator {
    using Walk = void (Translator::*)(StmtId);

public:
    Translator(const Ir& ir, Program& program, const Options& options)
        : ir_(ir), program_(program), builder_(program, options), values_(ir, builder_, options),
          allocations_(ir, builder_, values_, options),
          atomic_steps_(ir, builder_, values_, [this](StmtId id) { translate(id); }), cut_points_(ir),
          device_calls_(ir, program, builder_, values_, allocations_) {}

    /// Follows the interpreter's way, and makes a launch of each nest.
    void walk_root(StmtId id) {
        const Stmt& stmt = ir_[id];
        values_.begin_statement(id);
        if (const auto* let = stmt.as<Let>()) {
            values_.bind_at_root(*let);
        } else if (const auto* allocate = stmt.as<Allocate>()) {
            allocations_.allocate_at_root(*allocate);
        } else if (const auto* semaphore = stmt.as<Semaphore>()) {
            values_.bind_semaphore(
                semaphore->var,
                builder_.pure({.code = Code::Variable, .is_pointer = true, .payload = semaphore->var.index}));
        } else if (const auto* branch = stmt.as<If>()) {
            for (const StmtId side : children(stmt)) {
                const Values::Assumption assumption(values_, branch->condition, side == branch->then);
                walk_root(side);
            }
        } else if (is_parallel_loop(stmt)) {
            translate(id);
            program_.launches[id] = builder_.take_launch();
        } else if (is_nest(id)) {
            const auto* produce = stmt.as<Produce>();
            translate_unit(id, {produce ? &produce->body : &id, 1});
            program_.launches[id] = builder_.take_launch();
        } else if (!stmt.as<Kernel>()) {
            std::ranges::for_each(children(stmt), [&](StmtId child) { walk_root(child); });
        }
    }

    void compile_root(StmtId id) {
        builder_.begin_unit();
        walk_compiled_root(id);
        builder_.source = {id};
        program_.entry = builder_.end_root_unit();
    }

private:
    /// Cuts out the same nests as `walk_root`, but for a lone Store, which is not worth a call.
    void walk_compiled_root(StmtId id) {
        const Stmt& stmt = ir_[id];
        const auto* produce = stmt.as<Produce>();
        values_.begin_statement(id);
        if (produce) {
            builder_.effect({.code = Code::Clock});
        }
        if (const auto* allocate = stmt.as<Allocate>()) {
            allocations_.allocate_at_root(*allocate);
            device_calls_.note(*allocate);
        } else if (const auto* branch = stmt.as<If>()) {
            emit_branch(id, *branch, &Translator::walk_compiled_root);
        } else if (const auto* cached = stmt.as<Cached>()) {
            emit_cached(id, *cached, &Translator::walk_compiled_root);
        } else if (!is_parallel_loop(stmt) && !stmt.as<Store>() && is_nest(id)) {
            translate_unit(id, {produce ? &produce->body : &id, 1});
        } else if (produce || stmt.as<Block>()) {
            std::ranges::for_each(children(stmt), [&](StmtId child) { walk_compiled_root(child); });
        } else {
            translate(id);
        }
    }

    /// The interpreter can start a production's parallel loops and kernels itself, which saves a unit. It cannot pass
    /// vectors, and has only one thread, so a Fork is a nest with all that is in it.
    bool is_nest(StmtId id) const {
        const Stmt& stmt = ir_[id];
        if (stmt.as<Produce>()) {
            const bool starts_others =
                any_outside_loops(ir_, id, is_parallel_loop) || any_outside_loops(ir_, id, needs_device);
            return !starts_others || any_outside_loops(ir_, id, is_vector_let);
        }
        return stmt.as<For>() || stmt.as<Store>() || stmt.as<Atomic>() || stmt.as<Fork>();
    }

    void translate(StmtId id) {
        values_.begin_statement(id);
        std::visit([&](const auto& node) { emit(id, node); }, ir_[id].node);
    }

    void translate_unit(StmtId id, std::span<const StmtId> body) {
        builder_.begin_unit();
        for (const StmtId stmt : body) {
            translate(stmt);
        }
        builder_.source = {id};
        builder_.end_unit();
    }

    void emit(StmtId id, const Block& block) {
        const bool has_cut = cut_points_.has_cut(id);
        for (std::span<const StmtId> rest = block.body; !rest.empty();) {
            const size_t length = has_cut ? cut_points_.consumer_length(rest) : 0;
            if (length > 0) {
                translate_unit(rest[0], rest.first(length));
            } else {
                translate(rest[0]);
            }
            rest = rest.subspan(std::max<size_t>(length, 1));
        }
    }

    void emit(StmtId id, const Produce& produce) {
        if (cut_points_.is_cut(id)) {
            translate_unit(id, {&produce.body, 1});
        } else if (cut_points_.is_marked(id)) {
            builder_.mark();
            translate(produce.body);
            builder_.source = {id};
            builder_.mark();
        } else {
            translate(produce.body);
        }
    }

    void emit(StmtId /*id*/, const Let& let) {
        values_.bind(let);
        device_calls_.note(let.var, let.value);
    }

    void emit(StmtId /*id*/, const Store& store) {
        if (!atomic_steps_.commit(store)) {
            values_.store(store);
        }
    }

    void emit(StmtId id, const If& branch) { emit_branch(id, branch, &Translator::translate); }

    void emit_branch(StmtId id, const If& branch, Walk walk) {
        const auto walk_side = [&](StmtId side, bool holds) {
            const Values::Assumption assumption(values_, branch.condition, holds);
            if (side) {
                (this->*walk)(side);
            }
            builder_.source = {id};
        };
        builder_.begin_if(values_.value(branch.condition));
        walk_side(branch.then, true);
        if (branch.otherwise) {
            builder_.begin_else();
            walk_side(branch.otherwise, false);
        }
        builder_.end_if();
    }

    void emit(StmtId /*id*/, const Check& check) {
        std::vector<Value> operands{values_.value(check.condition)};
        std::ranges::copy(values_.values(check.values), std::back_inserter(operands));
        builder_.effect({.code = Code::Check, .operands = std::move(operands)});
    }

    void emit(StmtId id, const For& loop) {
        device_calls_.note(loop.var);
        const Sum min = values_.index(loop.min);
        const Sum extent = values_.index(loop.extent);
        if (loop.kind != LoopKind::Parallel && extent.is_constant() && extent.constant <= 1) {
            values_.bind_counter(loop.var, min);
            translate_if_present(extent.is(1) ? loop.body : StmtId{});
            return;
        }
        const Value first = total(builder_, pin(builder_, min));
        const Value end = total(builder_, pin(builder_, min + extent));
        if (loop.kind == LoopKind::Parallel) {
            builder_.begin_unit();
            ++parallel_loops_;
            translate_body(id, builder_.effect({.code = Code::Task}));
            --parallel_loops_;
            builder_.end_parallel_unit(first, end);
            return;
        }
        translate_serial(id, shape_of(loop, {first, end, !extent.is_constant() && loop.extent->facts.low < 1}));
    }

    Builder::LoopShape shape_of(const For& loop, Builder::LoopShape shape) const {
        for_each_stmt(ir_, loop.body, [&](StmtId inner) {
            if (const auto* store = ir_[inner].as<Store>()) {
                shape.writes.insert(store->buffer.index);
            } else if (const auto* transfer = ir_[inner].as<Transfer>()) {
                shape.writes.insert(transfer->buffer.index);
            }
            shape.checks = shape.checks || ir_[inner].as<Check>();
            const auto* signal = ir_[inner].as<Signal>();
            shape.waits = shape.waits || (signal && signal->kind == Signal::Kind::Acquire);
        });
        shape.is_edge = loop.part == LoopPart::LeadingEdge || loop.part == LoopPart::Tail;
        return shape;
    }

    void translate_serial(StmtId id, Builder::LoopShape shape) {
        const auto sums = values_.keeps_any() ? std::vector<const Store*>() : sums_to_keep(ir_, id, values_);
        const std::vector<Recurrence> recurrences = find_recurrences(ir_, *ir_[id].as<For>());
        // A loop that has no turns must not touch its sums.
        const bool guards_sums = (!sums.empty() || !recurrences.empty()) && std::exchange(shape.may_be_empty, false);
        if (guards_sums) {
            builder_.begin_if(builder_.compute(Op::Less, Type::boolean(), {shape.first, shape.end}));
        }
        for (const Store* sum : sums) {
            values_.keep(*sum);
        }
        for (const Recurrence& recurrence : recurrences) {
            values_.carry(recurrence);
        }
        translate_body(id, builder_.begin_loop(std::move(shape)));
        pack_copies(builder_);
        builder_.end_loop();
        values_.stop_carrying();
        if (!sums.empty()) {
            values_.begin_statement(id);
            values_.put_back();
        }
        if (guards_sums) {
            builder_.end_if();
        }
    }

    void translate_body(StmtId id, Value counter) {
        const For& loop = *ir_[id].as<For>();
        builder_.name(counter, loop.var);
        values_.bind_counter(loop.var, sum_of(builder_, counter));
        translate(loop.body);
        builder_.source = {id};
    }

    void emit(StmtId /*id*/, const Allocate& allocate) {
        allocations_.allocate(allocate);
        device_calls_.note(allocate);
        parallel_loops_around_[allocate.buffer] = parallel_loops_;
    }

    void emit(StmtId id, const Free& free) {
        device_calls_.free(id);
        allocations_.free(free.buffer);
    }

    void emit(StmtId /*id*/, const Print& print) {
        builder_.effect({.code = Code::Print, .operands = values_.values(print.values)});
    }

    void emit(StmtId /*id*/, const Prefetch& prefetch) {
        Instruction instruction = values_.element(prefetch.buffer, prefetch.coordinates);
        instruction.code = Code::Prefetch;
        builder_.effect(std::move(instruction));
    }

    void emit(StmtId id, const Atomic& atomic) {
        bool is_shared = false;
        for_each_stmt(ir_, atomic.body, [&](StmtId inner) {
            const auto* store = ir_[inner].as<Store>();
            is_shared = is_shared || (store && parallel_loops_around_[store->buffer] < parallel_loops_);
        });
        // Where no other thread can see it, a sum may stay in a register.
        if (is_shared) {
            atomic_steps_.emit(id);
        } else {
            translate(atomic.body);
        }
    }

    void emit(StmtId id, const Fork& fork) {
        std::vector<Value> operands;
        for (const StmtId side : {fork.producer, fork.consumer}) {
            builder_.begin_unit();
            translate(side);
            builder_.source = {side};
            std::ranges::copy(builder_.end_forked_unit(), std::back_inserter(operands));
        }
        builder_.source = {id};
        builder_.effect({.code = Code::Fork, .operands = std::move(operands)});
    }

    void emit(StmtId /*id*/, const Semaphore& semaphore) {
        const Value count = total(builder_, values_.index(semaphore.count));
        const Value pointer = builder_.stack(wide.bytes());
        builder_.effect({.code = Code::Pass, .operands = {pointer, count}});
        values_.bind_semaphore(semaphore.var, pointer);
    }

    void emit(StmtId /*id*/, const Signal& signal) {
        const bool waits = signal.kind == Signal::Kind::Acquire;
        builder_.effect({.code = waits ? Code::Acquire : Code::Release,
                         .operands = {values_.value(signal.semaphore), total(builder_, values_.index(signal.count))}});
        if (waits) {
            builder_.forget_memory();
        }
    }

    void emit(StmtId id, const Cached& cached) { emit_cached(id, cached, &Translator::translate); }

    void emit_cached(StmtId id, const Cached& cached, Walk walk) {
        std::vector<Value> operands;
        std::vector<Value> key = values_.values(cached.key);
        for (const BufferId buffer : cached.buffers) {
            std::ranges::copy(allocations_.address_and_bytes(buffer), std::back_inserter(operands));
            std::ranges::copy(allocations_.shape(buffer), std::back_inserter(key));
        }
        std::ranges::copy(key, std::back_inserter(operands));
        const Value hit = builder_.effect({.code = Code::Recall, .type = Type::boolean(), .operands = operands});
        builder_.forget_memory();
        builder_.begin_if(builder_.compute(Op::Not, Type::boolean(), {hit}));
        (this->*walk)(cached.body);
        builder_.source = {id};
        builder_.effect({.code = Code::Remember, .operands = std::move(operands)});
        builder_.end_if();
    }

    void emit(StmtId id, const Kernel& /*kernel*/) { device_calls_.launch(id); }
    void emit(StmtId /*id*/, const Barrier& /*barrier*/) { throw InternalError("a barrier outside a kernel"); }
    void emit(StmtId id, const Transfer& /*transfer*/) { device_calls_.transfer(id); }

    void translate_if_present(StmtId id) {
        if (id) {
            translate(id);
        }
    }

    const Ir& ir_;
    Program& program_;
    Builder builder_;
    Values values_;
    Allocations allocations_;
    AtomicSteps atomic_steps_;
    CutPoints cut_points_;
    DeviceCalls device_calls_;
    /// How many stand around the current statement, and around each buffer's Allocate.
    int parallel_loops_ = 0;
    std::unordered_map<BufferId, int> parallel_loops_around_;
};

} // namespace

Program translate(const Ir& ir, StmtId root, const Options& options) {
    Program program{.root = root};
    Translator translator(ir, program, options);
    if (options.compiles_root) {
        translator.compile_root(root);
    } else {
        translator.walk_root(root);
    }
    return program;
}

} // namespace lw::machine
