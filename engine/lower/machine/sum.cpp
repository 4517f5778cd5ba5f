#include "engine/lower/machine/sum.h"

#include <algorithm>
#include <utility>

namespace lw::machine {

namespace {

/// Constants up to this are taps, lanes and channels, which are worth having in the code.
constexpr int64_t largest_embedded = 16;

// A pipeline that overflows has no meaning, but must not make the compiler's own arithmetic undefined.
int64_t wrapping_sum(int64_t a, int64_t b) {
    return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
}

int64_t wrapping_product(int64_t a, int64_t b) {
    return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
}

/// Adds the terms of one group to what has been added up so far, if anything has.
Value accumulate(Builder& builder, std::optional<Value> so_far, Sum group) {
    std::ranges::stable_partition(group.terms, [](const Sum::Term& term) { return term.coefficient > 0; });
    for (const auto& [value, coefficient] : group.terms) {
        const bool subtracts = so_far && coefficient < 0;
        const int64_t factor = subtracts ? wrapping_product(coefficient, -1) : coefficient;
        const Value scaled = factor == 1 ? value : builder.compute(Op::Mul, wide, {value, builder.index(factor)});
        so_far = so_far ? builder.compute(subtracts ? Op::Sub : Op::Add, wide, {*so_far, scaled}) : scaled;
    }
    return *so_far;
}

Value total_as_written(Builder& builder, const Sum& sum) {
    const bool leads =
        sum.constant > 0 && std::ranges::all_of(sum.terms, [](auto term) { return term.coefficient < 0; });
    const Value terms = accumulate(builder, leads ? std::optional(builder.index(sum.constant)) : std::nullopt, sum);
    return leads || sum.constant == 0 ? terms : builder.compute(Op::Add, wide, {terms, builder.index(sum.constant)});
}

} // namespace

Sum operator+(const Sum& a, const Sum& b) {
    Sum result{wrapping_sum(a.constant, b.constant)};
    result.terms.reserve(a.terms.size() + b.terms.size());
    auto other = b.terms.begin();
    for (Sum::Term term : a.terms) {
        while (other != b.terms.end() && other->value < term.value) {
            result.terms.push_back(*other++);
        }
        if (other != b.terms.end() && other->value == term.value) {
            term.coefficient = wrapping_sum(term.coefficient, (other++)->coefficient);
        }
        if (term.coefficient != 0) {
            result.terms.push_back(term);
        }
    }
    result.terms.insert(result.terms.end(), other, b.terms.end());
    return result;
}

Sum operator-(const Sum& a, const Sum& b) {
    return a + b * -1;
}

Sum operator*(const Sum& a, int64_t factor) {
    Sum result{wrapping_product(a.constant, factor), a.terms};
    for (Sum::Term& term : result.terms) {
        term.coefficient = wrapping_product(term.coefficient, factor);
    }
    std::erase_if(result.terms, [](const Sum::Term& term) { return term.coefficient == 0; });
    return result;
}

Sum sum_of(const Builder& builder, Value value) {
    const std::optional<int64_t> constant = builder.constant_in(value);
    return constant ? Sum{*constant} : Sum{0, {{value, 1}}};
}

Value total(Builder& builder, const Sum& sum) {
    if (builder.options().keeps_form && !sum.is_constant()) {
        return total_as_written(builder, sum);
    }
    const Sum whole = sum.is_constant() ? sum : pin(builder, sum);
    std::optional<Value> result;
    int64_t constant = whole.constant;
    const auto add_constant = [&] {
        if (constant != 0) {
            result = builder.compute(Op::Add, wide, {*result, builder.index(std::exchange(constant, 0))});
        }
    };
    for (const Sum& group : by_depth(builder, whole)) {
        result = accumulate(builder, result, group);
        // The caller can add it for nothing.
        if (builder.is_outside(*result)) {
            add_constant();
        }
    }
    if (!result) {
        return builder.index(constant);
    }
    add_constant();
    return *result;
}

Value narrow_total(Builder& builder, const Sum& sum) {
    return builder.compute(Op::Cast, Type::index(), {total(builder, sum)});
}

Sum product(Builder& builder, const Sum& a, const Sum& b) {
    if (a.is_constant() || b.is_constant()) {
        return a.is_constant() ? b * a.constant : a * b.constant;
    }
    return sum_of(builder, builder.compute(Op::Mul, wide, {total(builder, a), total(builder, b)}));
}

Sum divide(Builder& builder, Op op, const Sum& sum, int64_t divisor) {
    // Whole multiples need no dividing. What is left is often invariant, or the same for neighbouring taps.
    Sum quotient{euclidean_div(sum.constant, divisor)};
    Sum rest{euclidean_mod(sum.constant, divisor)};
    for (const auto& [value, coefficient] : sum.terms) {
        if (coefficient % divisor == 0) {
            quotient.terms.push_back({value, coefficient / divisor});
        } else {
            rest.terms.push_back({value, coefficient});
        }
    }
    if (rest.is_constant()) {
        return op == Op::Div ? quotient : rest;
    }
    if (builder.options().keeps_form) {
        return sum_of(builder, builder.compute(op, wide, {total(builder, sum), builder.index(divisor)}));
    }
    const Value dividend = total(builder, rest);
    const Sum result = sum_of(builder, builder.compute(op, wide, {dividend, builder.index(divisor)}));
    return op == Op::Div ? quotient + result : result;
}

Value compare(Builder& builder, Op op, const Sum& a, const Sum& b) {
    if (builder.options().keeps_form) {
        const Value left = total(builder, a);
        return builder.compute(op, Type::boolean(), {left, total(builder, b)});
    }
    // What varies fastest stands alone on its side, so that all the rest is hoisted.
    const Sum difference = a - b;
    const Sum fastest = difference.is_constant() ? Sum{} : by_depth(builder, difference).back();
    const bool on_left = fastest.is_constant() || fastest.terms[0].coefficient > 0;
    const Value varying = total(builder, fastest * (on_left ? 1 : -1));
    const Value rest = total(builder, pin(builder, (difference - fastest) * (on_left ? -1 : 1)));
    return builder.compute(op, Type::boolean(), {on_left ? varying : rest, on_left ? rest : varying});
}

Sum extreme(Builder& builder, Op op, const Sum& a, const Sum& b) {
    if (const Sum difference = a - b; difference.is_constant()) {
        return (difference.constant < 0) == (op == Op::Min) ? a : b;
    }
    // min(base + 8 * x, base + 254) is base + min(8 * x, 254), and `base` may yet cancel.
    Sum common;
    for (const Sum::Term& term : a.terms) {
        const auto twin = std::ranges::find(b.terms, term.value, &Sum::Term::value);
        if (twin != b.terms.end() && twin->coefficient == term.coefficient && !builder.options().keeps_form) {
            common.terms.push_back(term);
        }
    }
    if (!common.is_constant()) {
        common.constant = (a - common).is_constant() ? b.constant : a.constant;
    }
    const Value left = total(builder, pin(builder, a - common));
    const Value right = total(builder, pin(builder, b - common));
    return common + sum_of(builder, builder.compute(op, wide, {left, right}));
}

Sum pin(Builder& builder, const Sum& sum) {
    if (builder.options().keeps_form || (sum.constant >= -largest_embedded && sum.constant <= largest_embedded)) {
        return sum;
    }
    const Value pinned = builder.pure({.code = Code::Pinned, .operands = {builder.index(sum.constant)}});
    return Sum{0, sum.terms} + sum_of(builder, pinned);
}

std::vector<Sum> by_depth(const Builder& builder, const Sum& sum, int outermost) {
    const auto depth = [&](const Sum::Term& term) { return std::max(builder.depth_of(term.value), outermost); };
    std::vector<Sum::Term> terms = sum.terms;
    std::ranges::stable_sort(terms, {}, depth);
    std::vector<Sum> groups;
    for (const Sum::Term& term : terms) {
        if (groups.empty() || depth(groups.back().terms[0]) != depth(term)) {
            groups.emplace_back();
        }
        groups.back().terms.push_back(term);
    }
    return groups;
}

} // namespace lw::machine
