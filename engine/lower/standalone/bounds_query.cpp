#include "engine/lower/standalone/bounds_query.h"

#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <set>

namespace lw {
namespace {

constexpr int values_per_dimension = 5;

/// As in Halide, a buffer is proposed the dense shape of what is touched, passed once through its constraints.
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
        shapes_ = add_shapes(count);
        for (int place = 0; const Parameter& parameter : parameters) {
            for (size_t d = 0; d < parameter.estimates.size(); d++, place += values_per_dimension) {
                if (is_answered(parameter)) {
                    store_proposal(parameter.buffer, d, place);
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
        Expr stride = ir_.index(1);
        for (size_t d = 0; d < buffer.dimensions.size(); d++) {
            const Interval region = touched != lowered_.requirements.end()
                                        ? touched->region[d]
                                        : to_interval({buffer.layout[d].min, buffer.layout[d].extent});
            require(buffer.dimensions[d].min, region.min);
            const Expr extent = require(buffer.dimensions[d].extent, region.max - region.min + 1);
            stride = product_that_wraps(require(buffer.dimensions[d].stride, stride), extent);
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

    Expr proposed(Expr shape) const {
        const auto constraint = constraints_.find(shape->var());
        return constraint == constraints_.end() ? required_.at(shape->var())
                                                : substitute(constraint->second, required_);
    }

    /// The values of a Tuple all get the mins and extents of the first.
    BufferId leader_of(BufferId id) const {
        const auto holds_it = [&](const Output& output) { return std::ranges::count(output.buffers, id) > 0; };
        const auto output = std::ranges::find_if(pipeline_.outputs, holds_it);
        return output == pipeline_.outputs.end() ? id : output->buffers.front();
    }

    void store_proposal(BufferId id, size_t dimension, int place) {
        const BufferInfo::Dimension own = ir_.buffers[id].dimensions[dimension];
        const BufferInfo::Dimension leader = ir_.buffers[leader_of(id)].dimensions[dimension];
        for (const Expr value : {proposed(leader.min), proposed(leader.extent), proposed(own.stride),
                                 required_.at(own.min->var()), required_.at(own.extent->var())}) {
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
