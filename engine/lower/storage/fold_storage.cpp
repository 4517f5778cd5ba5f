#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/prove.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/passes.h"
#include "engine/lower/storage/accesses.h"
#include "engine/lower/storage/levels.h"

#include <algorithm>
#include <bit>
#include <ranges>
#include <set>

namespace lw {
namespace {

constexpr int64_t largest_fold = 1024;

using Dimensions = std::set<std::pair<BufferId, int>>;

/// Those in which the lanes of a vector loop touch a buffer at different coordinates.
Dimensions dimensions_with_lanes(const Ir& ir, StmtId program) {
    Dimensions found;
    for_each_stmt(ir, program, [&](StmtId id) {
        const auto* loop = ir[id].as<For>();
        if (!loop || loop->kind != LoopKind::Vector) {
            return;
        }
        Dependence varies(loop->var);
        const auto note = [&](BufferId buffer, std::span<const Expr> coordinates) {
            for (int dimension = 0; dimension < std::ssize(coordinates); ++dimension) {
                if (varies(coordinates[dimension])) {
                    found.emplace(buffer, dimension);
                }
            }
        };
        for_each_stmt(ir, loop->body, [&](StmtId inner) {
            if (const auto* store = ir[inner].as<Store>()) {
                note(store->buffer, store->coordinates);
            }
            for_each_node(operands(ir[inner]), [&](Expr e) {
                if (e->is_load()) {
                    note(e->buffer(), e->coordinates());
                }
            });
        });
    });
    return found;
}

/// Chooses the rings of one storage. A ring must hold all that one turn of a loop touches, and that loop must not be
/// inside one whose next turn needs what this one leaves.
class FoldChooser {
public:
    FoldChooser(Lowering& cx, PlaceId storage, std::map<PlaceId, TurnFrame>& checks,
                std::function<const Dimensions&()> with_lanes)
        : cx_(cx), ir_(cx.ir), id_(storage), storage_(cx.place(storage)), func_(cx.func_at(storage)),
          writers_(cx.writers.at(storage)), checks_(checks), with_lanes_(std::move(with_lanes)) {}

    void choose() {
        for (const Func::StorageDimension& dimension : func_.storage) {
            if (dimension.fold.directive) {
                fold_as_asked(dimension);
            }
        }
        if (!has_one_writer_in_each_run()) {
            if (storage_.folds.empty()) {
                cx_.decline(storage_.func, func_.store.directive,
                            fmt::format("'{}' is not folded: it is computed in more than one place", func_.name),
                            Declined::Kind::Fold);
            }
            return;
        }
        for (const Func::StorageDimension& dimension : func_.storage) {
            if (!dimension.fold.directive) {
                fold_if_bounded(dimension.dimension);
            }
        }
    }

private:
    /// Outermost first.
    std::vector<PlaceId> foldable_loops(PlaceId writer) const {
        std::vector<PlaceId> loops;
        for (const PlaceId loop : refilling_loops(cx_, writer)) {
            loops.push_back(loop);
            if (slide_along(cx_, writer, loop)) {
                break;
            }
        }
        return loops;
    }

    Expr kept(PlaceId writer, PlaceId loop, int dimension, const Interval& touched) const {
        const Slide* slide = slide_along(cx_, writer, loop);
        const bool warms_up = slide && slide->warms_up && slide->dimension == dimension;
        return warms_up ? slide->window : expand_sums(touched.max - touched.min + 1);
    }

    bool has_one_writer_in_each_run() const {
        return std::ranges::all_of(writers_, [&](PlaceId a) {
            return std::ranges::all_of(writers_, [&](PlaceId b) { return a == b || cx_.are_exclusive(a, b); });
        });
    }

    /// The least that a ring must hold for this writer. More than `largest_fold` if none will do.
    int64_t least_window(PlaceId writer, int dimension) {
        int64_t least = largest_fold + 1;
        for (const PlaceId loop : foldable_loops(writer)) {
            const Interval touched = touched_in_turn(cx_, loop, id_)[dimension];
            if (!moves_with(cx_, touched, loop)) {
                continue;
            }
            const int64_t window = constant_high(kept(writer, loop, dimension, touched)).value_or(largest_fold + 1);
            if (window > largest_fold) {
                cx_.decline(storage_.func, func_.store.directive,
                            fmt::format("'{}' is not folded in '{}': what a turn of '{}' touches has no constant bound "
                                        "of {} or less",
                                        func_.name, name_of(dimension), name_of(loop), largest_fold),
                            Declined::Kind::Fold, loop);
            }
            least = std::min(least, window);
        }
        return least;
    }

    /// The size is a power of two, which makes the remainder cheap.
    void fold_if_bounded(int dimension) {
        int64_t window = 1;
        for (const PlaceId writer : writers_) {
            window = std::max(window, least_window(writer, dimension));
        }
        const auto factor = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(window)));
        if (window > largest_fold || constant_high(storage_.region[dimension].extent).value_or(factor + 1) <= factor) {
            return;
        }
        if (std::ranges::any_of(storage_.buffers,
                                [&](BufferId id) { return with_lanes_().contains({id, dimension}); })) {
            cx_.decline(
                storage_.func, func_.store.directive,
                fmt::format("'{}' is not folded in '{}': its vectors lie along that, and would wrap around a ring",
                            func_.name, name_of(dimension)),
                Declined::Kind::Fold);
            return;
        }
        record(dimension, ir_.index(factor));
    }

    void fold_as_asked(const Func::StorageDimension& dimension) {
        const OriginScope scope(ir_, cx_.pipeline.directives[dimension.fold.directive].origin);
        std::map<PlaceId, PlaceId> writer_by_loop;
        for (const PlaceId writer : writers_) {
            const PlaceId loop = innermost_moving(foldable_loops(writer), dimension.dimension);
            if (!loop) {
                explain_unfolded(writer, dimension);
                return;
            }
            writer_by_loop[loop] = writer;
        }
        Expr size = ir_.index(1);
        for (const auto& [loop, writer] : writer_by_loop) {
            size = max(size, check_turns(writer, loop, dimension));
        }
        record(dimension.dimension, size);
    }

    PlaceId innermost_moving(const std::vector<PlaceId>& loops, int dimension) const {
        for (const PlaceId loop : std::views::reverse(loops)) {
            if (moves_with(cx_, touched_in_turn(cx_, loop, id_)[dimension], loop)) {
                return loop;
            }
        }
        return {};
    }

    void explain_unfolded(PlaceId writer, const Func::StorageDimension& dimension) {
        const std::string& name = name_of(dimension.dimension);
        const bool moves_inside = bool(innermost_moving(refilling_loops(cx_, writer), dimension.dimension));
        const std::string reason =
            moves_inside ? fmt::format("the next turn of '{}' needs all of it", name_of(foldable_loops(writer).back()))
                         : "no loop between where it is stored and where it is computed moves along that";
        warn_declined(cx_, storage_.func, dimension.fold.directive,
                      fmt::format("'{}' is not folded in '{}': {}", func_.name, name, reason))
            .note({},
                  "a ring needs store_at(...) just outside the loop that moves along '{}', and compute_at(...) in it",
                  name);
    }

    /// Gives the size that the ring needs for this loop.
    Expr check_turns(PlaceId writer, PlaceId loop, const Func::StorageDimension& dimension) {
        std::vector<StmtId>& checks = checks_[loop].opening;
        const Site site = directive_site(cx_, id_, dimension.fold.directive);
        const Expr factor = positive_setting(cx_, id_, dimension.fold, "a fold factor", checks);
        const Interval touched = touched_in_turn(cx_, loop, id_)[dimension.dimension];
        const Expr extent = kept(writer, loop, dimension.dimension, touched);
        const Expr is_first = less_equal(ir_.var(cx_.place(loop).var), cx_.place(loop).range.min);
        const std::string subject = fmt::format("'{}' is folded in '{}'", func_.name, name_of(dimension.dimension));

        const auto first_extent = fills_other_windows(writer, loop) ? constant_high(extent) : std::nullopt;
        const Expr fits = less_equal(extent, factor);
        const std::string too_small = fmt::format(
            "{} by {{}}, but a turn of '{}' touches {{}}; give fold_storage at least that", subject, name_of(loop));
        checks.push_back(ir_.add(site, Check{first_extent ? binary(Op::Or, is_first, fits) : fits,
                                             too_small,
                                             {factor, extent},
                                             Fault::FoldTooSmall}));

        if (motion_of(cx_, writer, loop, dimension.dimension) == Trend::Unknown) {
            const std::string out_of_order = fmt::format("{} {}, but a turn of '{}' goes {} to {{}}, which the ring "
                                                         "has left behind; fold it by more, or not at all",
                                                         subject, dimension.folds_forward ? "forwards" : "backwards",
                                                         name_of(loop), dimension.folds_forward ? "back" : "up");
            const Expr holds = binary(Op::Or, is_first, stays_in_ring(loop, touched, factor, dimension.folds_forward));
            checks.push_back(ir_.add(
                site,
                Check{holds, out_of_order, {dimension.folds_forward ? touched.min : touched.max}, Fault::BadFold}));
        }
        if (!first_extent) {
            return factor;
        }
        if (*first_extent > as_int(factor).value_or(*first_extent)) {
            cx_.decline(storage_.func, dimension.fold.directive,
                        fmt::format("{} by {}, because the first turn of '{}' fills its consumers' windows too",
                                    subject, *first_extent, name_of(loop)));
        }
        return max(factor, ir_.index(*first_extent));
    }

    /// Whether a consumer slides too, and asks for its whole window at once in the first turn.
    bool fills_other_windows(PlaceId writer, PlaceId loop) const {
        const Slide* own = slide_along(cx_, writer, loop);
        if (own && own->warms_up) {
            return false;
        }
        for (PlaceId id{0}; id < writer; id.index++) {
            if (slide_along(cx_, id, loop)) {
                return true;
            }
        }
        return false;
    }

    /// Whether a turn is less than a whole ring behind the first turn and the one before.
    Expr stays_in_ring(PlaceId loop, const Interval& touched, Expr factor, bool forward) const {
        const Place& place = cx_.place(loop);
        const Interval earlier =
            unite(in_turn(cx_, touched, loop, place.range.min), in_turn(cx_, touched, loop, ir_.var(place.var) - 1));
        return less(forward ? earlier.max - touched.min : touched.max - earlier.min, factor);
    }

    void record(int dimension, Expr factor) {
        Range& range = storage_.region[dimension];
        const auto earlier = std::ranges::find(storage_.folds, dimension, &Fold::dimension);
        if (earlier != storage_.folds.end()) {
            earlier->factor = factor;
        } else {
            storage_.folds.push_back({dimension, factor, range.extent});
        }
        range = {ir_.index(0), factor};
    }

    const std::string& name_of(int dimension) const { return cx_.dimension_name(storage_.func, dimension); }
    const std::string& name_of(PlaceId loop) const { return ir_[cx_.place(loop).name].name; }

    Lowering& cx_;
    Ir& ir_;
    PlaceId id_;
    Place& storage_;
    const Func& func_;
    const std::vector<PlaceId>& writers_;
    std::map<PlaceId, TurnFrame>& checks_;
    std::function<const Dimensions&()> with_lanes_;
};

} // namespace

StmtId fold_storage(Lowering& cx, StmtId program) {
    std::map<PlaceId, TurnFrame> checks;
    std::unordered_map<BufferId, CoordinateChange> changes;
    // Most programs have nothing to fold, and never ask.
    auto with_lanes = [&, found = std::optional<Dimensions>()]() mutable -> const Dimensions& {
        return found ? *found : found.emplace(dimensions_with_lanes(cx.ir, program));
    };
    for (const PlaceId id : internal_storages(cx)) {
        FoldChooser(cx, id, checks, std::ref(with_lanes)).choose();
        const Place& storage = cx.place(id);
        if (storage.folds.empty()) {
            continue;
        }
        for (const BufferId buffer : storage.buffers) {
            changes[buffer] = [&storage](std::vector<Expr>& coordinates) {
                for (const Fold& fold : storage.folds) {
                    coordinates[fold.dimension] = coordinates[fold.dimension] % fold.factor;
                }
            };
        }
    }
    return frame_turns(cx, change_coordinates(cx.ir, program, changes), checks);
}

} // namespace lw
