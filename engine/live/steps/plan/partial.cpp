#include "engine/live/steps/plan/partial.h"

#include "engine/ir/rewrite.h"

#include <map>

namespace lw::walk {
namespace {

/// Those that may be scaled. Some may be undefined.
std::vector<Expr*> numbers_in(Directive& directive) {
    return std::visit(
        [](auto& action) -> std::vector<Expr*> {
            if constexpr (requires { action.factor; }) {
                return {&action.factor};
            } else if constexpr (requires { action.range; }) {
                return {&action.range.min, &action.range.extent};
            } else if constexpr (requires { action.modulus; }) {
                return {&action.modulus, &action.remainder};
            } else if constexpr (requires { action.value; }) {
                return {&action.value};
            } else if constexpr (requires { action.offset; }) {
                return {&action.offset};
            } else {
                return {};
            }
        },
        directive.action);
}

/// The splits of one call differ in the loops that they make.
using NumberKey = std::tuple<OriginId, size_t, std::vector<VarId>>;
using Numbers = std::map<NumberKey, std::vector<std::optional<int64_t>>>;

NumberKey key_of(const Directive& directive) {
    return {directive.origin, directive.action.index(), loops_made_by(directive)};
}

Numbers numbers_of(const Pipeline& pipeline) {
    Numbers numbers;
    for (Directive directive : pipeline.directives) {
        std::vector<std::optional<int64_t>> values;
        std::ranges::transform(numbers_in(directive), std::back_inserter(values),
                               [](const Expr* number) { return *number ? as_int(*number) : std::nullopt; });
        numbers.emplace(key_of(directive), std::move(values));
    }
    return numbers;
}

void take_numbers(Ir& ir, Directive& directive, const Numbers& numbers) {
    const auto found = numbers.find(key_of(directive));
    if (found == numbers.end()) {
        return;
    }
    const std::vector<Expr*> own = numbers_in(directive);
    for (size_t i = 0; i < own.size(); i++) {
        if (const std::optional<int64_t> value = found->second[i]; value && as_int(*own[i]) != value) {
            *own[i] = ir.index(*value);
        }
    }
}

} // namespace

DirectiveFilter Partial::filter() const {
    return [partial = *this, numbers = factors ? numbers_of(*factors) : Numbers()](
               Pipeline& pipeline, const Directive& written) -> std::optional<Directive> {
        if (!partial.kept.contains(written.origin)) {
            if (!partial.rooted.contains(written.origin) || !is_one_of<ComputeAt>(written)) {
                return std::nullopt;
            }
            // With the call's own origin it would be taken for the call.
            return Directive{pipeline.stages[written.stage].origin, written.stage,
                             ComputeAt{{.kind = LoopLevel::Kind::Root}}};
        }
        Directive directive = written;
        if (directive.origin == partial.begun) {
            if (auto* split = std::get_if<Split>(&directive.action)) {
                split->tail = Tail::GuardWithIf;
            } else if (!partial.begun_reorders || !is_one_of<Reorder>(directive)) {
                return std::nullopt;
            }
        }
        take_numbers(*pipeline.ir, directive, numbers);
        return directive;
    };
}

bool is_too_deep_to_inline(const Pipeline& bare) {
    constexpr double most_paths = 100'000;
    std::map<FuncId, double> paths;
    for (const FuncId func : data_flow_order(bare)) {
        double count = 1;
        for (const StageId stage : bare.funcs[func].stages) {
            for_each_node(expressions_of(bare.stages[stage]),
                          [&](Expr e) { count += e->op == Op::Call && e->func() != func ? paths[e->func()] : 0; });
        }
        if (count > most_paths) {
            return true;
        }
        paths[func] = count;
    }
    return false;
}

} // namespace lw::walk
