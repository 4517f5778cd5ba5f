#include "engine/live/sizes/couplings.h"

#include "engine/ir/rewrite.h"
#include "engine/live/sizes/shape_rules.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace lw {
namespace {

/// Outputs are probed at this extent and at twice that, with inputs so large that no boundary condition hides a read.
/// The product of the two still fits an index.
constexpr int64_t probed_extent = 1024;
constexpr int64_t boundless_extent = 1 << 17;

/// Tails make a rate a little more or less than the whole number, or its inverse, that the algorithm has.
double plain_rate(double rate) {
    const double plain = rate >= 1 ? std::round(rate) : 1 / std::round(1 / rate);
    return std::abs(plain - rate) < 0.1 * plain ? plain : rate;
}

class CouplingFinder {
public:
    explicit CouplingFinder(const SizeProblem& problem)
        : problem_(problem), pipeline_(problem.pipeline), ir_(*pipeline_.ir) {}

    Couplings find() {
        for (size_t input = 0; input < pipeline_.buffer_inputs.size(); input++) {
            for (size_t d = 0; const auto& dimension : ir_.buffers[pipeline_.buffer_inputs[input].buffer].dimensions) {
                extents_[dimension.extent->var()] = {input, d};
                found_.uses[{input, d++}] = Couplings::Use::Part;
            }
        }
        for (const FuncId func : problem_.lowered.order) {
            for (const StageId stage : pipeline_.funcs[func].stages) {
                note_reductions(pipeline_.stages[stage].written);
            }
        }
        note_ties();
        const std::map<InputAxis, int64_t> usual = extents_read({});
        for (const auto& [axis, extent] : usual) {
            if (extent > boundless_extent / 2) {
                found_.uses[axis] = std::max(found_.uses[axis], Couplings::Use::Whole);
            }
        }
        for (size_t output = 0; output < pipeline_.outputs.size(); output++) {
            link(output, usual);
        }
        return std::move(found_);
    }

private:
    void note_reductions(const Definition& definition) {
        for (const ReductionVar& variable : definition.domain) {
            for_each_node(variable.range.extent, [&](Expr e) {
                if (const auto found = e->op == Op::Var ? extents_.find(e->var()) : extents_.end();
                    found != extents_.end()) {
                    const bool slides = slides_over_others(definition, variable.var, found->second.input);
                    Couplings::Use& use = found_.uses[found->second];
                    use = std::max(use, slides ? Couplings::Use::Window : Couplings::Use::Reduced);
                }
            });
        }
    }

    /// Lowering writes the input's extent for that of an output which is tied to it, so the two are probed together.
    void note_ties() {
        for (const Constraint& constraint : shape_constraints(pipeline_)) {
            if (constraint.value->op == Op::Var && extents_.contains(constraint.value->var())) {
                ties_.emplace(constraint.var, constraint.value->var());
            }
        }
    }

    /// Whether there are reads with a coordinate like `x + r`, and none leads to the input that gives `r` its range, as
    /// one would in a sum that is taken a vector at a time.
    bool slides_over_others(const Definition& definition, VarId variable, size_t input) const {
        const auto is_sliding = [&](Expr coordinate) {
            bool has_it = false;
            bool has_pure = false;
            bool reads = false;
            for_each_node(coordinate, [&](Expr e) {
                has_it |= is_bare(e, variable);
                has_pure |= e->op == Op::Var && ir_[e->var()].role == VarRole::Pure;
                reads |= e->op == Op::Call || e->is_load();
            });
            return has_it && has_pure && !reads;
        };
        bool slides = false;
        bool slides_over_it = false;
        for_each_node(definition.values, [&](Expr e) {
            if ((e->op == Op::Call || e->is_load()) && std::ranges::any_of(e->args, is_sliding)) {
                std::set<FuncId> seen;
                slides = true;
                slides_over_it |= leads_to(e, pipeline_.buffer_inputs[input].buffer, seen);
            }
        });
        return slides && !slides_over_it;
    }

    bool leads_to(Expr read, BufferId input, std::set<FuncId>& seen) const {
        if (read->op != Op::Call) {
            return read->is_load() && read->buffer() == input;
        }
        bool leads = false;
        if (seen.insert(read->func()).second) {
            for (const StageId stage : pipeline_.funcs[read->func()].stages) {
                for_each_node(pipeline_.stages[stage].values, [&](Expr e) { leads |= leads_to(e, input, seen); });
            }
        }
        return leads;
    }

    std::map<InputAxis, int64_t> extents_read(std::optional<OutputAxis> doubled) const {
        Evaluator values(ir_);
        for (size_t scalar = 0; scalar < pipeline_.scalar_inputs.size(); scalar++) {
            values.set(pipeline_.scalar_inputs[scalar].var, problem_.scalars[scalar]);
        }
        for (const auto& [axis, use] : found_.uses) {
            values.set_shape(pipeline_.buffer_inputs[axis.input].buffer, static_cast<int>(axis.dimension), 0,
                             use == Couplings::Use::Window ? default_window : boundless_extent, 1);
        }
        std::map<VarId, int64_t> tied;
        for (size_t output = 0; output < pipeline_.outputs.size(); output++) {
            for (const BufferId buffer : pipeline_.outputs[output].buffers) {
                for (size_t d = 0; d < ir_.buffers[buffer].dimensions.size(); d++) {
                    const int64_t extent = doubled == OutputAxis{output, d} ? 2 * probed_extent : probed_extent;
                    values.set_shape(buffer, static_cast<int>(d), 0, extent, 1);
                    if (const auto tie = ties_.find(ir_.buffers[buffer].dimensions[d].extent->var());
                        tie != ties_.end()) {
                        tied[tie->second] = std::max(tied[tie->second], extent);
                    }
                }
            }
        }
        for (const auto& [var, extent] : tied) {
            values.set(var, Scalar::from_int(Type::index(), extent));
        }
        std::map<InputAxis, int64_t> extents;
        for (size_t input = 0; input < pipeline_.buffer_inputs.size(); input++) {
            for (size_t d = 0; const Axis& axis : region_read(problem_, input, values).value_or(Shape{})) {
                extents[{input, d++}] = axis.extent;
            }
        }
        return extents;
    }

    /// Where several dimensions of the output move along one of an input, the fastest has it, or else its like.
    void link(size_t output, const std::map<InputAxis, int64_t>& usual) {
        std::map<InputAxis, Couplings::Link> strongest;
        for (size_t d = 0; d < pipeline_.funcs[pipeline_.outputs[output].func].args.size(); d++) {
            for (const auto& [axis, extent] : extents_read(OutputAxis{output, d})) {
                const auto before = usual.find(axis);
                if (before == usual.end() || before->second > boundless_extent / 2 || extent <= before->second) {
                    continue;
                }
                const double rate = plain_rate(static_cast<double>(extent - before->second) / probed_extent);
                const auto rival = strongest.find(axis);
                if (rival == strongest.end() || rate > rival->second.rate ||
                    (rate == rival->second.rate && d == axis.dimension)) {
                    strongest[axis] = {{output, d}, axis, rate};
                }
            }
        }
        for (const auto& [axis, found] : strongest) {
            found_.links.push_back(found);
        }
    }

    const SizeProblem& problem_;
    const Pipeline& pipeline_;
    const Ir& ir_;
    /// By their Shape variables.
    std::unordered_map<VarId, InputAxis> extents_;
    std::unordered_map<VarId, VarId> ties_;
    Couplings found_;
};

} // namespace

const Couplings::Link* Couplings::find(OutputAxis output, size_t input) const {
    const Link* best = nullptr;
    for (const Link& link : links) {
        if (link.output == output && link.input.input == input &&
            (best == nullptr || link.rate > best->rate || link.input.dimension == output.dimension)) {
            best = &link;
        }
    }
    return best;
}

bool Couplings::is_filter(size_t input) const {
    return std::ranges::any_of(uses,
                               [&](const auto& use) { return use.first.input == input && use.second == Use::Window; });
}

bool Couplings::links_output(OutputAxis output) const {
    return std::ranges::count(links, output, &Link::output) > 0;
}

bool Couplings::links_input(InputAxis input, size_t output) const {
    return std::ranges::any_of(links,
                               [&](const Link& link) { return link.input == input && link.output.output == output; });
}

const Couplings& couplings_of(const SizeProblem& problem) {
    if (!problem.couplings) {
        problem.couplings = std::make_shared<const Couplings>(CouplingFinder(problem).find());
    }
    return *problem.couplings;
}

std::optional<Shape> region_read(const SizeProblem& problem, size_t input, Evaluator& values) {
    const std::vector<Requirement>& requirements = problem.lowered.requirements;
    const auto found =
        std::ranges::find(requirements, problem.pipeline.buffer_inputs[input].buffer, &Requirement::buffer);
    if (found == requirements.end()) {
        return std::nullopt;
    }
    Shape region;
    for (const Interval& interval : found->region) {
        if (!interval.bounded()) {
            return std::nullopt;
        }
        const std::optional<int64_t> min = values.integer(interval.min);
        const std::optional<int64_t> max = values.integer(interval.max);
        if (!min || !max || *max < *min) {
            return std::nullopt;
        }
        region.push_back({*min, *max - *min + 1});
    }
    return region;
}

} // namespace lw
