#include "engine/lower/standalone/bounds_query.h"

#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <set>

namespace lw {
namespace {

constexpr int values_per_dimension = 5;

/// As in Halide, a buffer is proposed the dense shape of what is touched, passed once through its constraints. Where
/// that falls short of what is touched, and Halide fails, the extent is first made larger.
class QueryWriter {
public:
    QueryWriter(Pipeline& pipeline, const Lowered& lowered)
        : pipeline_(pipeline), ir_(*pipeline.ir), lowered_(lowered), site_(ir_[lowered.program].site) {
        for (const Constraint& constraint : constraints_of(pipeline)) {
            constraints_.emplace(constraint.var, constraint.value);
        }
    }

    BoundsQuery write(std::span<const Parameter> parameters) {
        int count = 0;
        for (const Parameter& parameter : parameters) {
            count += values_per_dimension * static_cast<int>(parameter.estimates.size());
            if (is_answered(parameter)) {
                note_required(parameter.buffer);
            }
        }
        const Substitution touched = required_;
        for (const Parameter& parameter : parameters) {
            if (is_answered(parameter)) {
                widen(parameter.buffer, touched);
            }
        }
        shapes_ = add_shapes(count);
        for (int place = 0; const Parameter& parameter : parameters) {
            for (size_t d = 0; d < parameter.estimates.size(); d++, place += values_per_dimension) {
                if (is_answered(parameter)) {
                    store_proposal(parameter.buffer, d, place, touched);
                }
            }
        }
        std::vector<StmtId> body = lets_for_stores();
        body.insert(body.end(), stores_.begin(), stores_.end());
        return {ir_.block(site_, body), shapes_};
    }

private:
    static bool is_answered(const Parameter& parameter) {
        return parameter.is_buffer() && parameter.use != Parameter::Use::None;
    }

    BufferId add_shapes(int count) {
        BufferInfo shapes{"shapes", Type::index(), BufferKind::Output};
        shapes.dimensions = shapes.layout = {{ir_.index(0), ir_.index(std::max(count, 1)), ir_.index(1)}};
        return ir_.buffers.add(std::move(shapes));
    }

    void note_required(BufferId id) {
        const BufferInfo& buffer = ir_.buffers[id];
        const auto touched = std::ranges::find(lowered_.requirements, id, &Requirement::buffer);
        for (size_t d = 0; d < buffer.dimensions.size(); d++) {
            const Interval region = touched != lowered_.requirements.end()
                                        ? touched->region[d]
                                        : to_interval({buffer.layout[d].min, buffer.layout[d].extent});
            require(buffer.dimensions[d].min, region.min);
            require(buffer.dimensions[d].extent, region.max - region.min + 1);
        }
        require_dense(buffer);
    }

    void require_dense(const BufferInfo& buffer) {
        Expr stride = ir_.index(1);
        for (const BufferInfo::Dimension& dimension : buffer.dimensions) {
            stride = product_that_wraps(require(dimension.stride, stride), required_.at(dimension.extent->var()));
        }
    }

    /// A fixed min may lie before what is touched, and a constraint may round the extent down.
    void widen(BufferId id, const Substitution& touched) {
        const BufferInfo& buffer = ir_.buffers[id];
        bool has_changed = false;
        for (const auto& [min, extent, stride] : buffer.dimensions) {
            const auto constraint = constraints_.find(extent->var());
            if (constraint == constraints_.end() && !constraints_.contains(min->var())) {
                continue;
            }
            const Expr own = touched.at(extent->var());
            const Expr reach = touched.at(min->var()) + own - proposed(min, touched);
            const int64_t unit = constraint == constraints_.end()
                                     ? 1
                                     : std::max<int64_t>(simplify(constraint->second)->facts.modulus, 1);
            require(extent, select(less(proposed(extent, touched), reach), (reach + (unit - 1)) / unit * unit, own));
            has_changed = true;
        }
        if (has_changed) {
            require_dense(buffer);
        }
    }

    /// A shape that is too large for any buffer is refused when it is passed, and must do no harm before.
    static Expr product_that_wraps(Expr a, Expr b) {
        const Type type = Type::unsigned_int(32);
        return as_int(a) == 1 ? b : cast(Type::index(), cast(type, a) * cast(type, b));
    }

    Expr require(Expr shape, Expr value) {
        if (!value->args.empty()) {
            value = ir_.var(ir_.define(ir_[shape->var()].name + ".required", VarRole::Bound, value));
        }
        return required_[shape->var()] = value;
    }

    Expr proposed(Expr shape, const Substitution& required) const {
        const auto constraint = constraints_.find(shape->var());
        return substitute(constraint == constraints_.end() ? shape : constraint->second, required);
    }

    /// The values of a Tuple all get the mins and extents of the first.
    BufferId leader_of(BufferId id) const {
        const auto holds_it = [&](const Output& output) { return std::ranges::count(output.buffers, id) > 0; };
        const auto output = std::ranges::find_if(pipeline_.outputs, holds_it);
        return output == pipeline_.outputs.end() ? id : output->buffers.front();
    }

    void store_proposal(BufferId id, size_t dimension, int place, const Substitution& touched) {
        const BufferInfo::Dimension own = ir_.buffers[id].dimensions[dimension];
        const BufferInfo::Dimension leader = ir_.buffers[leader_of(id)].dimensions[dimension];
        for (const Expr value :
             {proposed(leader.min, required_), proposed(leader.extent, required_), proposed(own.stride, required_),
              touched.at(own.min->var()), touched.at(own.extent->var())}) {
            stores_.push_back(ir_.add(site_, Store{shapes_, {ir_.index(place++)}, value}));
            values_.push_back(value);
        }
    }

    /// A variable refers only to older ones, so the order of their ids is one in which they can be bound.
    std::vector<StmtId> lets_for_stores() {
        std::set<VarId> defined;
        for (std::vector<Expr> roots = values_; !roots.empty();) {
            for_each_node(std::exchange(roots, {}), [&](Expr e) {
                if (e->op == Op::Var && ir_[e->var()].definition && defined.insert(e->var()).second) {
                    roots.push_back(ir_[e->var()].definition);
                }
            });
        }
        std::vector<StmtId> lets;
        lets.reserve(defined.size());
        for (const VarId var : defined) {
            lets.push_back(ir_.add(site_, Let{var, ir_[var].definition}));
        }
        return lets;
    }

    const Pipeline& pipeline_;
    Ir& ir_;
    const Lowered& lowered_;
    const Site site_;
    std::unordered_map<VarId, Expr> constraints_;
    /// For each Shape variable.
    Substitution required_;
    BufferId shapes_;
    std::vector<StmtId> stores_;
    std::vector<Expr> values_;
};

} // namespace

BoundsQuery make_bounds_query(Pipeline& pipeline, const Lowered& lowered, std::span<const Parameter> parameters) {
    return QueryWriter(pipeline, lowered).write(parameters);
}

} // namespace lw
