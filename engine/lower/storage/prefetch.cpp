#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/gpu/gpu_loops.h"
#include "engine/lower/passes.h"
#include "engine/lower/storage/levels.h"

#include <algorithm>

namespace lw {
namespace {

constexpr int64_t cache_line_bytes = 64;

/// Writes one `prefetch` directive out for one place of its stage.
class PrefetchWriter {
public:
    PrefetchWriter(Lowering& cx, PlaceId point, const Stage::Prefetching& prefetching)
        : cx_(cx), ir_(cx.ir), point_(point), ahead_(prefetching.ahead), directive_(prefetching.directive),
          site_(directive_site(cx, point, directive_)) {}

    void write(std::map<PlaceId, TurnFrame>& frames, std::map<PlaceId, std::vector<StmtId>>& preludes) {
        const OriginScope scope(ir_, site_.origin);
        const PlaceId at = own_loop(ahead_.at);
        const PlaceId from = own_loop(ahead_.from);
        if (!at || !from) {
            decline(fmt::format("it has no loop '{}'", ir_[(at ? ahead_.from : ahead_.at).var].name));
            return;
        }
        if (!cx_.is_inside(at, from)) {
            reject_order();
        }
        if (is_on_device(cx_, point_)) {
            decline("it runs on the device, which has no way to ask ahead");
            return;
        }
        const Place& loop = cx_.place(at);
        // One request serves all the lanes of a vector, so it is made before they part.
        const bool is_vector = loop.loop_kind == LoopKind::Vector;
        bool found = false;
        for (const auto& [buffer, touched] : cx_.touched.at(at)) {
            if (ahead_.func ? ir_.buffers[buffer].func != ahead_.func : buffer != ahead_.buffer) {
                continue;
            }
            found = true;
            Box box;
            for (const Interval& interval : touched) {
                box.push_back(in_turn(cx_, interval, from, ir_.var(cx_.place(from).var) + cx_.known(ahead_.offset)));
                if (is_vector) {
                    box.back() = IntervalFinder({{loop.var, ir_[loop.var].range}})(box.back());
                }
            }
            (is_vector ? preludes[at] : frames[at].opening).push_back(bounded_request(buffer, box));
        }
        if (!found) {
            decline(fmt::format("its loop '{}' reads nothing of it that is stored outside", ir_[loop.name].name));
        }
    }

private:
    /// Loops that are shared with another stage stand around the Stage, so this goes out as far as the Production.
    PlaceId own_loop(VarRef name) const {
        for (PlaceId at = point_; cx_.place(at).kind != PlaceKind::Production; at = cx_.place(at).parent) {
            if (cx_.place(at).kind == PlaceKind::Loop && cx_.place(at).name == name.var) {
                return at;
            }
        }
        return {};
    }

    const std::string& target_name() const {
        return ahead_.func ? cx_.pipeline.funcs[ahead_.func].name : ir_.buffers[ahead_.buffer].name;
    }

    void decline(const std::string& reason) {
        const Place& point = cx_.place(point_);
        warn_declined(
            cx_, point.func, directive_,
            fmt::format("'{}' does not prefetch '{}': {}", cx_.pipeline.name_of(point.stage), target_name(), reason));
    }

    [[noreturn]] void reject_order() const {
        const std::string& at = ir_[ahead_.at.var].name;
        cx_.diagnostics
            .error(cx_.pipeline.span_of(directive_),
                   "'{}' cannot prefetch at '{}' from '{}', which is a loop inside it",
                   cx_.pipeline.name_of(cx_.place(point_).stage), at, ir_[ahead_.from.var].name)
            .note({},
                  "the first loop is where to prefetch, and the second, at or outside it, is the one that looks ahead")
            .fix(ahead_.from.span, at);
        throw Rejected();
    }

    std::vector<Range> shape_of(BufferId buffer) const {
        for (const PlaceId storage : internal_storages(cx_)) {
            if (std::ranges::count(cx_.place(storage).buffers, buffer) > 0) {
                return cx_.place(storage).region;
            }
        }
        std::vector<Range> shape;
        for (const BufferInfo::Dimension& dimension : ir_.buffers[buffer].dimensions) {
            shape.push_back({dimension.min, dimension.extent});
        }
        return shape;
    }

    StmtId bounded_request(BufferId buffer, Box box) {
        const std::vector<Range> shape = shape_of(buffer);
        Expr is_inside = ir_.constant(Type::boolean(), 1);
        for (size_t d = 0; d < box.size(); d++) {
            const Interval held = to_interval(shape[d]);
            if (ahead_.bounds == PrefetchBounds::Clamp) {
                box[d] = {max(box[d].min, held.min), min(box[d].max, held.max)};
            } else if (ahead_.bounds == PrefetchBounds::GuardWithIf) {
                is_inside = both(is_inside, both(less_equal(held.min, box[d].min), less_equal(box[d].max, held.max)));
            }
        }
        return ir_.add(site_, If{is_inside, ir_.block(site_, {request(buffer, box)})});
    }

    /// The dimensions, innermost in memory first, each with how many of its elements share a cache line.
    std::vector<std::pair<size_t, int64_t>> steps_of(BufferId id) const {
        const BufferInfo& buffer = ir_.buffers[id];
        const int64_t per_line = cache_line_bytes / buffer.type.bytes();
        std::vector<std::pair<size_t, int64_t>> steps;
        if (buffer.kind == BufferKind::Internal) {
            for (const Func::StorageDimension& dimension : cx_.pipeline.funcs[buffer.func].storage) {
                steps.emplace_back(dimension.dimension, steps.empty() ? per_line : 1);
            }
            return steps;
        }
        for (const BufferInfo::Dimension& dimension : buffer.layout.empty() ? buffer.dimensions : buffer.layout) {
            const int64_t stride = std::max<int64_t>(std::abs(as_int(dimension.stride).value_or(per_line)), 1);
            steps.emplace_back(steps.size(), std::max<int64_t>(per_line / stride, 1));
        }
        return steps;
    }

    StmtId request(BufferId buffer, const Box& box) {
        std::vector<Expr> coordinates(box.size());
        std::vector<For> loops;
        for (const auto& [d, step] : steps_of(buffer)) {
            const Range lines{ir_.index(0), expand_sums(box[d].max - box[d].min) / step + 1};
            const VarId var = ir_.add({.name = fmt::format("{}.line.{}", target_name(), d),
                                       .role = VarRole::Loop,
                                       .origin = site_.origin,
                                       .range = to_interval(lines)});
            coordinates[d] = box[d].min + ir_.var(var) * step;
            loops.push_back({var, lines.min, lines.extent});
        }
        StmtId stmt = ir_.add(site_, Prefetch{buffer, coordinates});
        for (For& loop : loops) {
            loop.body = ir_.block(site_, {stmt});
            stmt = ir_.add(site_, loop);
        }
        return stmt;
    }

    Lowering& cx_;
    Ir& ir_;
    PlaceId point_;
    const PrefetchAhead& ahead_;
    DirectiveId directive_;
    Site site_;
};

StmtId with_preludes(Lowering& cx, StmtId id, const std::map<PlaceId, std::vector<StmtId>>& preludes) {
    const StmtId result =
        map_children(cx.ir, id, cx.ir[id].node, [&](StmtId child) { return with_preludes(cx, child, preludes); });
    const auto prelude = preludes.find(loop_of(cx, id));
    if (prelude == preludes.end()) {
        return result;
    }
    std::vector<StmtId> body = prelude->second;
    body.push_back(result);
    return cx.ir.block(cx.ir[id].site, body);
}

} // namespace

StmtId add_prefetches(Lowering& cx, StmtId program) {
    std::map<PlaceId, TurnFrame> frames;
    std::map<PlaceId, std::vector<StmtId>> preludes;
    for (PlaceId id{0}; id.index < cx.result.tree.size(); id.index++) {
        if (cx.place(id).kind == PlaceKind::Point) {
            for (const Stage::Prefetching& prefetching : cx.pipeline.stages[cx.place(id).stage].prefetches) {
                PrefetchWriter(cx, id, prefetching).write(frames, preludes);
            }
        }
    }
    return frame_turns(cx, preludes.empty() ? program : with_preludes(cx, program, preludes), frames);
}

} // namespace lw
