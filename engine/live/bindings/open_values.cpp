#include "engine/live/bindings/open_values.h"

#include "engine/live/bindings/numbers.h"

#include <algorithm>
#include <array>

namespace lw {
namespace {

constexpr std::array<int64_t, 6> stand_in_values{1, 2, 3, 4, 8, 16};

std::vector<Expr> size_expressions(const Lowered& lowered) {
    std::vector<Expr> all;
    for (const Requirement& requirement : lowered.requirements) {
        for (const Interval& interval : requirement.region) {
            all.insert(all.end(), {interval.min, interval.max});
        }
    }
    for (const Place& place : lowered.tree) {
        all.push_back(place.range.extent);
        std::ranges::transform(place.region, std::back_inserter(all), &Range::extent);
    }
    return all;
}

bool mentions(const Pipeline& pipeline, std::vector<Expr> roots, size_t scalar) {
    return std::ranges::any_of(nodes_behind(*pipeline.ir, std::move(roots)),
                               [&](Expr e) { return is_bare(e, pipeline.scalar_inputs[scalar].var); });
}

bool is_checked(const SizeProblem& problem, size_t scalar) {
    std::vector<Expr> conditions;
    conditions.reserve(problem.lowered.prologue.size());
    for (const StmtId stmt : problem.lowered.prologue) {
        conditions.push_back((*problem.pipeline.ir)[stmt].as<Check>()->condition);
    }
    return mentions(problem.pipeline, std::move(conditions), scalar);
}

/// An infinity has no integer, so a size that is made from one is undefined.
bool has_undefined_size(const SizeProblem& problem, const Sizes& sizes) {
    Evaluator values = evaluator_for(problem.pipeline, problem.scalars, sizes);
    return std::ranges::any_of(nodes_behind(*problem.pipeline.ir, size_expressions(problem.lowered)), [&](Expr e) {
        return e->op == Op::Div && e->type.is_float() &&
               values.value(e->args[1]).value_or(Scalar{Type::index(), 1}).to_double() == 0;
    });
}

class ValueChooser {
public:
    ValueChooser(SizeProblem& problem, const OpenValues& open, const SizeChoice& choice)
        : problem_(problem), open_(open), choice_(choice), start_(problem.scalars) {}

    std::optional<Sizes> choose(Diagnostics& diagnostics) {
        if (!attempt(start_) && !attempt_others()) {
            attempt(start_);
        }
        for (const Diagnostic& diagnostic : diagnostics_.all()) {
            diagnostics.add(diagnostic);
        }
        return sizes_;
    }

private:
    bool attempt(std::vector<Scalar> scalars) {
        problem_.scalars = std::move(scalars);
        problem_.couplings.reset();
        diagnostics_ = {};
        sizes_ = choose_sizes(problem_, choice_, diagnostics_);
        return sizes_ && (open_.scalars.empty() || !has_undefined_size(problem_, *sizes_));
    }

    bool attempt_others() {
        std::vector<Scalar> interleaved = start_;
        std::ranges::transform(open_.layouts, std::back_inserter(interleaved), interleaving_of);
        return attempt_stand_ins(start_) ||
               (!open_.layouts.empty() && (attempt(interleaved) || attempt_stand_ins(interleaved)));
    }

    bool attempt_stand_ins(std::vector<Scalar> scalars) {
        std::vector<size_t> suspects;
        std::ranges::copy_if(open_.scalars, std::back_inserter(suspects), [&](size_t scalar) {
            return decides_sizes(problem_, scalar) || is_checked(problem_, scalar);
        });
        for (const int64_t value : stand_in_values) {
            const std::vector<Scalar> before = scalars;
            for (const size_t scalar : suspects) {
                scalars[scalar] = within_range(problem_.pipeline.scalar_inputs[scalar],
                                               Scalar::from_int(scalars[scalar].type, value));
            }
            if (scalars != before && attempt(scalars)) {
                return attempt(with_fewest_changes(scalars, suspects));
            }
        }
        return false;
    }

    std::vector<Scalar> with_fewest_changes(std::vector<Scalar> scalars, const std::vector<size_t>& changed) {
        for (const size_t scalar : changed) {
            std::vector<Scalar> restored = scalars;
            restored[scalar] = start_[scalar];
            if (changed.size() > 1 && attempt(restored)) {
                scalars = restored;
            }
        }
        return scalars;
    }

    SizeProblem& problem_;
    const OpenValues& open_;
    const SizeChoice& choice_;
    std::vector<Scalar> start_;
    /// Of the latest attempt.
    std::optional<Sizes> sizes_;
    Diagnostics diagnostics_;
};

} // namespace

std::optional<Sizes> choose_sizes_and_values(SizeProblem& problem, const OpenValues& open, const SizeChoice& choice,
                                             Diagnostics& diagnostics) {
    if (open.scalars.empty() && open.layouts.empty()) {
        return choose_sizes(problem, choice, diagnostics);
    }
    return ValueChooser(problem, open, choice).choose(diagnostics);
}

bool decides_sizes(const SizeProblem& problem, size_t scalar) {
    return mentions(problem.pipeline, size_expressions(problem.lowered), scalar);
}

Scalar within_range(const ScalarInput& input, Scalar value) {
    if (input.min && is_below(value, input.min->cast_to(value.type))) {
        return input.min->cast_to(value.type);
    }
    return input.max && is_below(input.max->cast_to(value.type), value) ? input.max->cast_to(value.type) : value;
}

} // namespace lw
