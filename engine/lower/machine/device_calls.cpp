#include "engine/lower/machine/device_calls.h"

#include "engine/ir/kernel.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <utility>

namespace lw::machine {

namespace {

struct KernelContents {
    std::vector<Expr> expressions;
    /// Allocated outside it.
    std::set<BufferId> buffers;
    std::unordered_set<VarId> own_variables;
};

KernelContents contents_of(const Ir& ir, StmtId kernel) {
    KernelContents contents;
    std::set<BufferId> own_buffers;
    for_each_stmt(ir, kernel, [&](StmtId id) {
        const Stmt& stmt = ir[id];
        std::ranges::copy(operands(stmt), std::back_inserter(contents.expressions));
        if (const auto* store = stmt.as<Store>()) {
            contents.buffers.insert(store->buffer);
        } else if (const auto* allocate = stmt.as<Allocate>()) {
            own_buffers.insert(allocate->buffer);
        } else if (const auto* let = stmt.as<Let>()) {
            contents.own_variables.insert(let->var);
        } else if (const auto* loop = stmt.as<For>()) {
            contents.own_variables.insert(loop->var);
        }
    });
    for_each_node(contents.expressions, [&](Expr e) {
        if (e->is_load()) {
            contents.buffers.insert(e->buffer());
        }
    });
    std::erase_if(contents.buffers, [&](BufferId buffer) { return own_buffers.contains(buffer); });
    return contents;
}

} // namespace

DeviceCalls::DeviceCalls(const Ir& ir, Program& program, Builder& builder, Values& values, Allocations& allocations)
    : ir_(ir), program_(program), builder_(builder), values_(values), allocations_(allocations) {
    for_each_stmt(ir, program.root, [&](StmtId id) {
        if (const auto* transfer = ir[id].as<Transfer>()) {
            with_twins_.insert(transfer->buffer);
        } else if (ir[id].as<Kernel>()) {
            with_twins_.merge(contents_of(ir, id).buffers);
        }
    });
}

void DeviceCalls::launch(StmtId kernel) {
    KernelContents contents = contents_of(ir_, kernel);
    if (builder_.options().compiles_root) {
        emit(kernel, contents.buffers, builder_.options().device_values(kernel));
        return;
    }
    for (const BufferId buffer : contents.buffers) {
        if (const auto found = buffers_.find(buffer); found != buffers_.end()) {
            for (const Range& range : found->second->shape) {
                contents.expressions.insert(contents.expressions.end(), {range.min, range.extent});
            }
        }
    }
    emit(kernel, contents.buffers, variables_in(std::move(contents.expressions), std::move(contents.own_variables)));
}

void DeviceCalls::transfer(StmtId stmt) {
    emit(stmt, {ir_[stmt].as<Transfer>()->buffer}, {});
    builder_.forget_memory();
}

void DeviceCalls::free(StmtId stmt) {
    const BufferId buffer = ir_[stmt].as<Free>()->buffer;
    if (with_twins_.contains(buffer) && buffers_.contains(buffer)) {
        emit(stmt, {buffer}, {});
    }
    buffers_.erase(buffer);
}

void DeviceCalls::emit(StmtId stmt, const std::set<BufferId>& buffers, std::span<const Expr> scalars) {
    const bool compiles_root = builder_.options().compiles_root;
    DeviceCall& call = program_.device_calls[stmt];
    std::vector<Value> words;
    for (const BufferId buffer : buffers) {
        if (buffers_.contains(buffer)) {
            call.buffers.push_back(buffer);
            std::ranges::copy(allocations_.address_and_bytes(buffer), std::back_inserter(words));
        } else if (compiles_root) {
            call.buffers.push_back(buffer);
            words.push_back(values_.address_at_root(buffer));
            words.push_back(builder_.index(std::ssize(ir_.buffers[buffer].contents)));
        }
    }
    for (const Expr scalar : scalars) {
        if (!compiles_root) {
            call.variables.push_back(scalar->var());
        }
        words.push_back(values_.value(scalar));
    }
    builder_.source = {stmt};
    builder_.effect({.code = Code::Device, .operands = std::move(words)});
}

std::vector<Expr> DeviceCalls::variables_in(std::vector<Expr> roots, std::unordered_set<VarId> left_out) const {
    std::vector<Expr> found;
    while (!roots.empty()) {
        for_each_node(std::exchange(roots, {}), [&](Expr e) {
            const auto bound = e->op == Op::Var && !e->type.is_vector() ? variables_.find(e->var()) : variables_.end();
            if (bound == variables_.end() || !left_out.insert(e->var()).second) {
                return;
            }
            found.push_back(e);
            if (bound->second && !bound->second->reads_memory) {
                roots.push_back(bound->second);
            }
        });
    }
    return found;
}

} // namespace lw::machine
