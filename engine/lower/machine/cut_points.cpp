#include "engine/lower/machine/cut_points.h"

#include "engine/ir/prove.h"

#include <algorithm>

namespace lw::machine {

namespace {

/// A call with its arguments costs about as much as a few turns of a small loop.
constexpr double turns_worth_a_call = 24;
/// A mark is one store.
constexpr double turns_worth_a_mark = 8;

/// The stages of a Func that store, in order, each time with whether the store stands in a loop.
void list_stores(const Ir& ir, StmtId id, FuncId func, bool in_loop, std::vector<std::pair<StageId, bool>>& found) {
    const Stmt& stmt = ir[id];
    if (const auto* store = stmt.as<Store>(); store && ir.buffers[store->buffer].func == func) {
        found.emplace_back(stmt.site.stage, in_loop);
    }
    for (const StmtId child : children(stmt)) {
        list_stores(ir, child, func, in_loop || stmt.as<For>(), found);
    }
}

/// Whether the statements after it need what it makes. Other lets are computed where they are used.
bool outlives_itself(const Stmt& stmt) {
    const auto* let = stmt.as<Let>();
    return stmt.as<Allocate>() || stmt.as<Free>() || stmt.as<Semaphore>() || (let && let->value->reads_memory);
}

} // namespace

bool CutPoints::is_cut(StmtId stmt) {
    const auto* produce = ir_[stmt].as<Produce>();
    return produce && !has_cut(produce->body) && !is_register_sized(*produce) && turns(stmt) >= turns_worth_a_call;
}

bool CutPoints::is_marked(StmtId stmt) const {
    const auto* produce = ir_[stmt].as<Produce>();
    return produce && !is_register_sized(*produce) && turns(stmt) >= turns_worth_a_mark;
}

bool CutPoints::has_cut(StmtId stmt) {
    if (const auto known = has_cut_.find(stmt); known != has_cut_.end()) {
        return known->second;
    }
    if (ir_[stmt].as<Kernel>()) {
        return false;
    }
    const auto* loop = ir_[stmt].as<For>();
    const bool found = (loop && loop->kind == LoopKind::Parallel) || ir_[stmt].as<Fork>() || is_cut(stmt) ||
                       std::ranges::any_of(children(ir_[stmt]), [&](StmtId child) { return has_cut(child); });
    return has_cut_[stmt] = found;
}

size_t CutPoints::consumer_length(std::span<const StmtId> rest) {
    size_t length = 0;
    double work = 0;
    for (const StmtId id : rest) {
        const Stmt& stmt = ir_[id];
        if (has_cut(id) || outlives_itself(stmt) || stmt.as<Produce>() || (length == 0 && stmt.as<Let>())) {
            break;
        }
        work += turns(id);
        ++length;
    }
    return work >= turns_worth_a_call ? length : 0;
}

double CutPoints::turns(StmtId id, double around) const {
    const Stmt& stmt = ir_[id];
    if (stmt.as<Kernel>()) {
        return 0;
    }
    if (stmt.as<Store>()) {
        return around > 1 ? around : 0;
    }
    if (const auto* loop = stmt.as<For>()) {
        const std::optional<int64_t> most = constant_high(loop->extent);
        around *= most ? std::max(static_cast<double>(*most), 0.0) : turns_worth_a_call;
    }
    double sum = 0;
    for (const StmtId child : children(stmt)) {
        sum += turns(child, std::min(around, turns_worth_a_call));
    }
    return sum;
}

bool CutPoints::is_register_sized(const Produce& produce) const {
    std::vector<std::pair<StageId, bool>> stores;
    list_stores(ir_, produce.body, produce.func, false, stores);
    return stores.empty() || std::ranges::count(stores, std::pair(stores[0].first, true)) == 0;
}

} // namespace lw::machine
