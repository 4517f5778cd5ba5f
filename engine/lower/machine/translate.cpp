#include "engine/base/diagnostics.h"
#include "engine/ir/prove.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/machine/cut_points.h"
#include "engine/lower/machine/values.h"

#include <algorithm>

namespace lw::machine {

namespace {

constexpr int64_t largest_on_stack = int64_t{32} << 10;
constexpr int64_t stack_per_unit = int64_t{128} << 10;
/// One more than a buffer may have. Counts stop here, so that their products cannot overflow.
constexpr int64_t too_many_elements = int64_t{1} << 31;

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

bool is_vector_let(const Stmt& stmt) {
    return stmt.as<Let>() && stmt.as<Let>()->value->type.is_vector();
}

class Translator {
public:
    Translator(const Ir& ir, Program& program, const Options& options)
        : ir_(ir), program_(program), builder_(program), values_(ir, builder_, options), cut_points_(ir) {}

    /// Follows the interpreter's way, and makes a launch of each nest.
    void walk_root(StmtId id) {
        const Stmt& stmt = ir_[id];
        values_.begin_statement(id);
        if (const auto* let = stmt.as<Let>()) {
            values_.bind_at_root(*let);
        } else if (const auto* allocate = stmt.as<Allocate>()) {
            values_.place(allocate->buffer, allocate->shape, extents_of(*allocate),
                          values_.address_at_root(allocate->buffer));
        } else if (is_parallel_loop(stmt)) {
            translate(id);
            program_.launches[id] = builder_.take_launch();
        } else if (is_nest(id)) {
            const auto* produce = stmt.as<Produce>();
            translate_unit(id, {produce ? &produce->body : &id, 1});
            program_.launches[id] = builder_.take_launch();
        } else {
            std::ranges::for_each(children(stmt), [&](StmtId child) { walk_root(child); });
        }
    }

private:
    /// The interpreter can start a production's parallel loops itself, which saves a unit. It cannot pass vectors.
    bool is_nest(StmtId id) const {
        const Stmt& stmt = ir_[id];
        if (stmt.as<Produce>()) {
            return !any_outside_loops(ir_, id, is_parallel_loop) || any_outside_loops(ir_, id, is_vector_let);
        }
        return stmt.as<For>() || stmt.as<Store>();
    }

    void translate(StmtId id) {
        values_.begin_statement(id);
        std::visit([&](const auto& node) { emit(id, node); }, ir_[id].node);
    }

    void emit(StmtId, const auto&) { throw InternalError("a statement has no machine form"); }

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
        } else {
            translate(produce.body);
        }
    }

    void emit(StmtId /*id*/, const Let& let) { values_.bind(let); }

    void emit(StmtId /*id*/, const Store& store) { values_.store(store); }

    void emit(StmtId id, const If& branch) {
        builder_.begin_if(values_.value(branch.condition));
        translate_if_present(branch.then);
        builder_.source = {id};
        if (branch.otherwise) {
            builder_.begin_else();
            translate(branch.otherwise);
            builder_.source = {id};
        }
        builder_.end_if();
    }

    void emit(StmtId /*id*/, const Check& check) {
        std::vector<Value> operands{values_.value(check.condition)};
        for (const Expr shown : check.values) {
            operands.push_back(values_.value(shown));
        }
        builder_.effect({.code = Code::Check, .operands = std::move(operands)});
    }

    void emit(StmtId id, const For& loop) {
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
            translate_body(id, builder_.effect({.code = Code::Task}));
            builder_.end_parallel_unit(first, end);
            return;
        }
        Builder::LoopShape shape{first, end, !extent.is_constant() && loop.extent->facts.low < 1};
        for_each_stmt(ir_, loop.body, [&](StmtId inner) {
            if (const auto* store = ir_[inner].as<Store>()) {
                shape.writes.insert(store->buffer.index);
            }
            shape.checks = shape.checks || ir_[inner].as<Check>();
        });
        shape.is_edge = loop.part == LoopPart::LeadingEdge || loop.part == LoopPart::Tail;
        translate_body(id, builder_.begin_loop(std::move(shape)));
        builder_.end_loop();
    }

    void translate_body(StmtId id, Value counter) {
        const For& loop = *ir_[id].as<For>();
        builder_.name(counter, loop.var);
        values_.bind_counter(loop.var, sum_of(builder_, counter));
        translate(loop.body);
        builder_.source = {id};
    }

    void emit(StmtId /*id*/, const Allocate& allocate) {
        builder_.source.buffer = allocate.buffer;
        const int bytes = ir_.buffers[allocate.buffer].type.bytes();
        const std::vector<Sum> extents = extents_of(allocate);
        heap_blocks_.erase(allocate.buffer);
        if (!allocate_on_stack(allocate, extents, bytes)) {
            const Value address = builder_.effect(
                {.code = Code::Allocate, .is_pointer = true, .operands = {count_of(extents)}, .payload = bytes});
            values_.place(allocate.buffer, allocate.shape, extents, address);
            heap_blocks_[allocate.buffer] = address;
        }
    }

    bool allocate_on_stack(const Allocate& allocate, std::vector<Sum> extents, int64_t bytes) {
        for (size_t i = 0; i < extents.size(); ++i) {
            const auto most = extents[i].is_constant() ? extents[i].constant : constant_high(allocate.shape[i].extent);
            if (!most || *most > largest_on_stack) {
                return false;
            }
            extents[i] = {std::max<int64_t>(*most, 1)};
            bytes = std::min(bytes * extents[i].constant, largest_on_stack + 1);
        }
        if (bytes > largest_on_stack || builder_.stack_in_use() + bytes > stack_per_unit) {
            return false;
        }
        values_.place(allocate.buffer, allocate.shape, extents, builder_.stack(bytes));
        return true;
    }

    void emit(StmtId /*id*/, const Free& free) {
        if (const auto block = heap_blocks_.find(free.buffer); block != heap_blocks_.end()) {
            builder_.effect({.code = Code::Free, .operands = {block->second}});
        }
    }

    std::vector<Sum> extents_of(const Allocate& allocate) {
        std::vector<Sum> extents;
        extents.reserve(allocate.shape.size());
        for (const Range& range : allocate.shape) {
            extents.push_back(values_.index(range.extent));
        }
        return extents;
    }

    Value count_of(const std::vector<Sum>& extents) {
        const Sum limit{too_many_elements};
        Sum count{1};
        for (const Sum& extent : extents) {
            const Sum factor = extreme(builder_, Op::Min, extreme(builder_, Op::Max, extent, {0}), limit);
            count = count.is(1) ? factor : extreme(builder_, Op::Min, product(builder_, count, factor), limit);
        }
        return total(builder_, pin(builder_, count));
    }

    void translate_if_present(StmtId id) {
        if (id) {
            translate(id);
        }
    }

    const Ir& ir_;
    Program& program_;
    Builder builder_;
    Values values_;
    CutPoints cut_points_;
    std::unordered_map<BufferId, Value> heap_blocks_;
};

} // namespace

Program translate(const Ir& ir, StmtId root, const Options& options) {
    Program program{.root = root};
    Translator(ir, program, options).walk_root(root);
    return program;
}

} // namespace lw::machine
