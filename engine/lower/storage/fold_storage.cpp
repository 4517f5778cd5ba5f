#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/prove.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/passes.h"

#include <algorithm>
#include <bit>

namespace lw {
namespace {

constexpr int64_t largest_fold = 1024;

/// The loops between a storage and its production, outermost first.
std::vector<PlaceId> loops_between(const Lowering& cx, PlaceId storage, PlaceId production) {
    std::vector<PlaceId> loops;
    for (PlaceId at = cx.place(production).parent; at != cx.place(storage).parent; at = cx.place(at).parent) {
        if (cx.place(at).kind == PlaceKind::Loop) {
            loops.insert(loops.begin(), at);
        }
    }
    return loops;
}

/// A ring must hold all that one turn touches. Its size is a power of two, which makes the remainder cheap.
void try_fold(Lowering& cx, Place& storage, PlaceId loop, size_t dimension, const Interval& touched, Expr kept) {
    const Func& func = cx.pipeline.funcs[storage.func];
    Dependence moves(cx.place(loop).var);
    if (!moves(touched.min) && !moves(touched.max)) {
        return;
    }
    const int64_t window = constant_high(kept).value_or(largest_fold + 1);
    if (window > largest_fold) {
        cx.decline(
            storage.func, func.store.directive,
            fmt::format("'{}' is not folded in '{}': what a turn of '{}' touches has no constant bound of {} or less",
                        func.name, cx.dimension_name(storage.func, dimension), cx.ir[cx.place(loop).name].name,
                        largest_fold));
        return;
    }
    const auto factor = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(std::max<int64_t>(window, 1))));
    Range& range = storage.region[dimension];
    if (as_int(range.extent).value_or(factor + 1) <= factor) {
        return;
    }
    const auto earlier = std::ranges::find(storage.folds, static_cast<int>(dimension), &Fold::dimension);
    if (earlier != storage.folds.end()) {
        earlier->factor = cx.ir.index(factor);
    } else {
        storage.folds.push_back({static_cast<int>(dimension), cx.ir.index(factor), range.extent});
    }
    range = {cx.ir.index(0), cx.ir.index(factor)};
}

void choose_folds(Lowering& cx, PlaceId id) {
    Place& storage = cx.place(id);
    const std::vector<PlaceId>& writers = cx.writers.at(id);
    if (writers.size() > 1) {
        const Func& func = cx.func_at(id);
        cx.decline(storage.func, func.store.directive,
                   fmt::format("'{}' is not folded: it is computed in more than one place", func.name));
        return;
    }
    for (const PlaceId loop : loops_between(cx, id, writers.front())) {
        Box touched;
        for (const BufferId buffer : storage.buffers) {
            include(touched, cx.touched.at(loop).at(buffer));
        }
        const std::vector<Slide>& slides = cx.place(writers.front()).slides;
        const auto slide = std::ranges::find(slides, loop, &Slide::loop);
        for (size_t d = 0; d < touched.size(); d++) {
            const bool warms_up = slide != slides.end() && slide->warms_up && slide->dimension == static_cast<int>(d);
            try_fold(cx, storage, loop, d, touched[d], warms_up ? slide->window : touched[d].max - touched[d].min + 1);
        }
        // The next turn needs what this one leaves, so the loops inside must not reuse any of it.
        if (slide != slides.end()) {
            break;
        }
    }
}

class Folder : public ExprRewriter {
public:
    explicit Folder(Lowering& cx) : cx_(cx) {}

    void add(const Place& storage) {
        for (const BufferId buffer : storage.buffers) {
            folds_[buffer] = storage.folds;
        }
    }

    StmtId fold(StmtId id) {
        const Stmt& stmt = cx_.ir[id];
        const OriginScope scope(cx_.ir, stmt.site.origin);
        Stmt::Node node = stmt.node;
        if (auto* allocate = std::get_if<Allocate>(&node)) {
            allocate->shape = cx_.place(stmt.site.place).region;
        } else if (auto* store = std::get_if<Store>(&node)) {
            *store = {store->buffer, wrapped(store->buffer, store->coordinates), (*this)(store->value)};
        }
        return map_children(cx_.ir, id, std::move(node), [this](StmtId child) { return fold(child); });
    }

private:
    Expr rewrite(Expr e) override {
        if (e->is_load()) {
            return load(cx_.ir, e->buffer(), wrapped(e->buffer(), e->args));
        }
        return e->reads_memory ? rewrite_operands(e) : e;
    }

    std::vector<Expr> wrapped(BufferId buffer, std::span<const Expr> old) {
        std::vector<Expr> coordinates = rewrite_all(old);
        for (const Fold& fold : folds_[buffer]) {
            coordinates[fold.dimension] = coordinates[fold.dimension] % fold.factor;
        }
        return coordinates;
    }

    Lowering& cx_;
    std::unordered_map<BufferId, std::vector<Fold>> folds_;
};

} // namespace

StmtId fold_storage(Lowering& cx, StmtId program) {
    Folder folder(cx);
    bool any = false;
    for (PlaceId id{0}; id.index < cx.result.tree.size(); id.index++) {
        if (cx.place(id).kind == PlaceKind::Storage) {
            choose_folds(cx, id);
            folder.add(cx.place(id));
            any |= !cx.place(id).folds.empty();
        }
    }
    return any ? folder.fold(program) : program;
}

} // namespace lw
