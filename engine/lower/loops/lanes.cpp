#include "engine/lower/loops/lanes.h"

#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/prove.h"
#include "engine/ir/stmt_rewriter.h"

#include <algorithm>

namespace lw {
namespace {

class LaneSeparator : public StmtRewriter {
public:
    LaneSeparator(Ir& ir, const For& loop) : StmtRewriter(ir), loop_(loop), varies_(loop.var) {}

    bool succeeded() const { return succeeded_; }

private:
    StmtId rewrite(StmtId id) override {
        StmtRewriter& self = *this;
        const Stmt& stmt = ir_[id];
        if (const auto* allocate = stmt.as<Allocate>()) {
            return ir_.add(after(id), for_each_lane(*allocate));
        }
        if (const auto* store = stmt.as<Store>()) {
            return ir_.add(after(id), Store{store->buffer,
                                            coordinates(store->buffer, store->coordinates),
                                            self(store->value),
                                            {},
                                            rewrite_all(store->witness)});
        }
        if (const auto* prefetch = stmt.as<Prefetch>()) {
            return ir_.add(after(id), Prefetch{prefetch->buffer, coordinates(prefetch->buffer, prefetch->coordinates)});
        }
        const auto* loop = stmt.as<For>();
        if (!loop || !varies_(loop->min)) {
            return copy(id);
        }
        For from_zero = *loop;
        from_zero.min = ir_.index(0);
        from_zero.extent = expand_sums(self(loop->extent));
        from_zero.var = renew(loop->var, {}, to_interval({from_zero.min, from_zero.extent}));
        bind(loop->var, self(loop->min) + ir_.var(from_zero.var));
        from_zero.body = self(loop->body);
        return from_zero.body ? ir_.add(after(id), from_zero) : StmtId();
    }

    Expr rewrite(Expr e) override {
        return e->is_load() ? load(ir_, e->buffer(), coordinates(e->buffer(), e->args)) : copy(e);
    }

    Allocate for_each_lane(const Allocate& old) {
        Allocate result{old.buffer, {{loop_.min, loop_.extent}}, {}, old.memory};
        if (!old.order.empty()) {
            result.order.push_back(0);
            std::ranges::transform(old.order, std::back_inserter(result.order), [](int d) { return d + 1; });
        }
        std::vector<Expr>& mins = mins_[old.buffer];
        mins.clear();
        for (const Range& range : old.shape) {
            Expr extent = expand_sums((*this)(range.extent));
            if (varies_(extent)) {
                const auto most = constant_high(extent);
                succeeded_ &= most.has_value();
                extent = ir_.index(most.value_or(0));
            }
            mins.push_back((*this)(range.min));
            result.shape.push_back({ir_.index(0), extent});
        }
        // Copies of an unrolled loop allocate one buffer again and again, each time with other mins.
        forget();
        return result;
    }

    std::vector<Expr> coordinates(BufferId buffer, std::span<const Expr> old) {
        std::vector<Expr> result = rewrite_all(old);
        if (const auto mins = mins_.find(buffer); mins != mins_.end()) {
            std::ranges::transform(result, mins->second, result.begin(),
                                   [](Expr at, Expr min) { return expand_sums(at - min); });
            result.insert(result.begin(), ir_.var(loop_.var));
        }
        return result;
    }

    const For& loop_;
    Dependence varies_;
    std::unordered_map<BufferId, std::vector<Expr>> mins_;
    bool succeeded_ = true;
};

} // namespace

StmtId separate_lanes(Ir& ir, const For& loop) {
    bool is_plain = true;
    for_each_stmt(ir, loop.body, [&](StmtId stmt) { is_plain &= !ir[stmt].as<Allocate>() && !ir[stmt].as<For>(); });
    if (is_plain) {
        return loop.body;
    }
    LaneSeparator separator(ir, loop);
    const StmtId body = separator(loop.body);
    return separator.succeeded() ? body : StmtId();
}

StmtId lane_by_lane(Ir& ir, const For& loop, StmtId stmt, const std::vector<VarId>& lets) {
    const Site site = site_after(ir, stmt);
    std::vector<StmtId> body;
    body.reserve(lets.size() + 1);
    for (const VarId var : lets) {
        body.push_back(ir.add(site, Let{var, ir[var].definition}));
    }
    body.push_back(stmt);
    const VarId lane = ir.add(ir[loop.var]);
    StmtRewriter rewriter(ir);
    rewriter.bind(loop.var, ir.var(lane));
    const StmtId copy = rewriter(ir.block(site, body));
    return copy ? ir.add(site, For{lane, loop.min, loop.extent, LoopKind::Serial, copy}) : StmtId();
}

} // namespace lw
