#include "engine/ir/print/shorthand.h"

#include <fmt/core.h>

#include <algorithm>

namespace lw {

std::string last_index_name(const BufferInfo& buffer, size_t dimension) {
    return fmt::format("{}.max.{}", buffer.name, dimension);
}

void PrintedSum::add(const PrintedSum& other, int64_t factor) {
    constant += other.constant * factor;
    for (const Term& term : other.terms) {
        const auto like = std::ranges::find_if(terms, [&](const Term& own) { return own.is_like(term); });
        if (like != terms.end()) {
            like->coefficient += term.coefficient * factor;
        } else {
            terms.push_back({term.name, term.atom, term.coefficient * factor, term.var});
        }
    }
    std::erase_if(terms, [](const Term& term) { return term.coefficient == 0; });
}

int64_t PrintedSum::coefficient_of(const Term& term) const {
    const auto like = std::ranges::find_if(terms, [&](const Term& own) { return own.is_like(term); });
    return like != terms.end() ? like->coefficient : 0;
}

std::vector<Expr> PrintedSum::atoms() const {
    std::vector<Expr> found;
    for (const Term& term : terms) {
        if (term.atom) {
            found.push_back(term.atom);
        }
    }
    return found;
}

Shorthand::Shorthand(const Ir& ir, const PrintedNames& names, bool enabled)
    : ir_(ir), names_(names), enabled_(enabled) {
    for (const BufferInfo& buffer : ir.buffers) {
        for (size_t dimension = 0; enabled && dimension < buffer.dimensions.size(); dimension++) {
            PrintedSum last = of(buffer.dimensions[dimension].min);
            last.add(of(buffer.dimensions[dimension].extent), 1);
            last.constant--;
            if (last.terms.size() == 2) {
                known_.push_back({last_index_name(buffer, dimension), std::move(last)});
            }
        }
    }
}

PrintedSum Shorthand::of(const Linear& linear) const {
    PrintedSum sum{linear.constant};
    for (const auto& [atom, coefficient] : linear.terms) {
        if (atom->op != Op::Var) {
            sum.add({.terms = {{.atom = atom}}}, coefficient);
        } else if (const auto opened = opened_.find(atom->var()); opened != opened_.end()) {
            sum.add(opened->second, coefficient);
        } else {
            sum.add({.terms = {{.name = names_.of(atom->var()), .var = atom->var()}}}, coefficient);
        }
    }
    // An atom that is replaced may leave terms that a name stands for, so it goes first.
    for (const Known& zero : known_) {
        if (zero.name.empty()) {
            sum.add(zero.value, -sum.coefficient_of(zero.value.terms[0]));
        }
    }
    for (const Known& known : known_) {
        const auto& terms = known.value.terms;
        const int64_t factor = sum.coefficient_of(terms[0]) / terms[0].coefficient;
        const auto is_there = [&](const auto& term) { return sum.coefficient_of(term) == term.coefficient * factor; };
        if (factor != 0 && !known.name.empty() && std::ranges::all_of(terms, is_there)) {
            sum.add(known.value, -factor);
            PrintedSum named{.terms = {{known.name, {}, factor, known.var}}};
            named.add(sum, 1);
            sum = std::move(named);
        }
    }
    return sum;
}

bool Shorthand::opens(const Let& let) {
    opened_.erase(let.var);
    if (!enabled_ || !is_index(let.value)) {
        return false;
    }
    PrintedSum value = of(let.value);
    const bool is_offset = value.terms.size() == 1 && !value.terms[0].atom && value.terms[0].coefficient == 1;
    if (!value.terms.empty() && !is_offset) {
        return false;
    }
    opened_[let.var] = std::move(value);
    return true;
}

void Shorthand::learn(const Let& let) {
    // A bound is often equal to that of another Func by chance, and would then mislead.
    if (enabled_ && is_index(let.value) && ir_[let.var].role == VarRole::Coordinate) {
        if (PrintedSum value = of(let.value); value.terms.size() > 1) {
            known_.push_back({names_.of(let.var), std::move(value), let.var});
        }
    }
}

void Shorthand::learn(const Check& check) {
    // A shifted tail starts at `min(first, last - 7)`, and the prologue checks that this is not before `first`.
    const Expr condition = check.condition;
    if (!enabled_ || condition->op != Op::LessEqual || !std::ranges::all_of(condition->args, is_index)) {
        return;
    }
    PrintedSum slack = of(condition->args[1]);
    slack.add(of(condition->args[0]), -1);
    for (const Expr atom : slack.atoms()) {
        for (const Expr operand : atom->op == Op::Min ? atom->args : std::span<const Expr>()) {
            PrintedSum excess{.terms = {{.atom = atom}}};
            excess.add(of(operand), -1);
            PrintedSum difference = slack;
            difference.add(excess, -1);
            if (difference.terms.empty() && difference.constant == 0) {
                known_.push_back({{}, std::move(excess)});
                return;
            }
        }
    }
}

} // namespace lw
