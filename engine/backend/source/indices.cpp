#include "engine/backend/source/indices.h"

#include "engine/backend/source/printer.h"
#include "engine/ir/print.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace lw::source {
namespace {

/// Modulo 2^32, as the kernel computes.
int64_t plus_product(int64_t sum, int64_t a, int64_t b) {
    return static_cast<int32_t>(static_cast<uint32_t>(sum) + static_cast<uint32_t>(a) * static_cast<uint32_t>(b));
}

void add_product(HostValue& sum, const std::vector<Expr>& factors, int64_t coefficient) {
    auto like = std::ranges::find(sum.products, factors, &HostValue::Product::factors);
    if (like == sum.products.end()) {
        like = sum.products.insert(like, {0, factors});
    }
    like->coefficient = plus_product(like->coefficient, coefficient, 1);
    if (like->coefficient == 0) {
        sum.products.erase(like);
    }
}

size_t parts_in(const Index& index) {
    return index.terms.size() + (index.has_host() ? 1 : 0);
}

/// That of a variable, or of the end of one dimension of a caller's buffer.
std::optional<std::string> own_name(const HostValue& value) {
    std::vector<Expr> terms;
    for (const auto& [coefficient, factors] : value.products) {
        if (coefficient != 1 || factors.size() != 1 || factors[0]->op != Op::Var) {
            return std::nullopt;
        }
        terms.push_back(factors[0]);
    }
    if (terms.empty() || !value.reversals.empty()) {
        return std::nullopt;
    }
    const Ir& ir = *terms[0]->ir;
    if (terms.size() == 1) {
        return ir[terms[0]->var()].name;
    }
    for (const BufferInfo& buffer : ir.buffers) {
        for (size_t i = 0; i < buffer.dimensions.size(); ++i) {
            if (std::ranges::is_permutation(terms, std::array{buffer.dimensions[i].min, buffer.dimensions[i].extent})) {
                return fmt::format("{}.end.{}", buffer.name, i);
            }
        }
    }
    return std::nullopt;
}

} // namespace

void Index::add(const Index& other, int64_t factor) {
    constant = plus_product(constant, other.constant, factor);
    for (const auto& [coefficient, factors] : other.host.products) {
        add_product(host, factors, plus_product(0, coefficient, factor));
    }
    for (const auto& [value, coefficient] : other.terms) {
        int64_t& own = terms[value];
        own = plus_product(own, coefficient, factor);
        if (own == 0) {
            terms.erase(value);
        }
    }
}

Index host_index(Expr e) {
    const auto known = as_int(e);
    return known ? Index{*known} : Index{.host = {.products = {{1, {e}}}}};
}

HostValue to_host_value(const Index& index) {
    HostValue value = index.host;
    add_product(value, {}, index.constant);
    return value;
}

Index host_product(const Index& a, const Index& b) {
    Index product;
    for (const HostValue::Product& left : to_host_value(a).products) {
        for (HostValue::Product& right : to_host_value(b).products) {
            right.factors.insert(right.factors.begin(), left.factors.begin(), left.factors.end());
            const int64_t coefficient = plus_product(0, left.coefficient, right.coefficient);
            if (right.factors.empty()) {
                product.constant = coefficient;
            } else {
                add_product(product.host, right.factors, coefficient);
            }
        }
    }
    return product;
}

std::string remark_on(const HostValue& value) {
    std::string text;
    for (const auto& [coefficient, factors] : value.products) {
        std::vector<std::string> parts;
        if (std::abs(coefficient) != 1 || factors.empty()) {
            parts.push_back(std::to_string(std::abs(coefficient)));
        }
        for (const Expr factor : factors) {
            parts.push_back(factor->op == Op::Linear ? "(" + to_string(factor) + ")" : to_string(factor));
        }
        const std::string_view sign = coefficient < 0 ? (text.empty() ? "-" : " - ") : (text.empty() ? "" : " + ");
        text += fmt::format("{}{}", sign, fmt::join(parts, " * "));
    }
    return as_comment(text);
}

Value Indices::argument(const HostValue& value, std::string_view name) {
    const auto found = std::ranges::find_if(arguments_, [&](const Argument& known) {
        return known.value.reversals == value.reversals &&
               std::ranges::is_permutation(known.value.products, value.products);
    });
    if (found != arguments_.end()) {
        return found->symbol;
    }
    const Value symbol = draft_.symbol(own_name(value).value_or(std::string(name)), in_register(value.type));
    arguments_.push_back({symbol, value});
    return symbol;
}

Index Indices::of(Value value) const {
    const auto known = operations_.constant(value);
    return known ? Index{known->payload} : Index{.terms = {{value, 1}}};
}

void Indices::name(const Index& index, std::string_view name) {
    const Index brief = abbreviated(index);
    const bool is_offset = parts_in(brief) == 1 && !brief.terms.empty() && brief.terms.begin()->second == 1;
    if (is_offset && brief.constant == 0) {
        draft_.name(brief.terms.begin()->first, name);
    } else if (!is_offset && !brief.terms.empty()) {
        const Value value = total(brief, fmt::format("{}.start", name));
        draft_.name(value, name);
        named_.emplace_back(index, value);
    }
}

Index Indices::abbreviated(Index index) const {
    for (auto known = named_.rbegin(); known != named_.rend(); ++known) {
        const auto& [meaning, value] = *known;
        const auto own = [&](Value term) { return index.terms.contains(term) ? index.terms.at(term) : 0; };
        const int64_t factor = own(meaning.terms.begin()->first) / meaning.terms.begin()->second;
        const auto is_there = [&](const auto& term) { return own(term.first) == term.second * factor; };
        if (factor == 0 || !std::ranges::all_of(meaning.terms, is_there)) {
            continue;
        }
        Index shorter = index;
        shorter.add(meaning, -factor);
        shorter.add(of(value), factor);
        if (parts_in(shorter) < parts_in(index)) {
            index = std::move(shorter);
        }
    }
    return index;
}

Value Indices::total(const Index& index, std::string_view purpose) {
    const Index brief = abbreviated(index);
    // Stages that are alike but for the width of their halo then share a module.
    if (brief.terms.empty() && brief.has_host() && !own_name(brief.host)) {
        return argument(to_host_value(brief), purpose);
    }
    std::vector<std::pair<Value, int64_t>> terms;
    if (brief.has_host()) {
        HostValue host = brief.host;
        const bool is_negated = host.reversals.empty() && host.products.size() == 1 &&
                                host.products[0].coefficient == -1 && !brief.terms.empty();
        if (is_negated) {
            host.products[0].coefficient = 1;
        }
        terms.emplace_back(argument(host, purpose), is_negated ? -1 : 1);
    }
    terms.insert(terms.begin(), brief.terms.begin(), brief.terms.end());
    // What inner loops do not change comes first, so that it is one value and leaves them.
    std::ranges::stable_sort(terms, {}, [&](const auto& term) {
        return std::pair(draft_.scopes()[draft_[term.first].scope].depth, term.second < 0);
    });
    if (terms.size() == 2 && terms[0].second == -1 && terms[1].second > 0) {
        std::swap(terms[0], terms[1]);
    }
    Value sum;
    for (const auto& [term, coefficient] : terms) {
        sum = plus(sum, term, coefficient);
    }
    return plus(sum, brief.constant);
}

Value Indices::plus(Value sum, Value term, int64_t coefficient) {
    if (coefficient == 0) {
        return sum;
    }
    if (!sum && coefficient == -1) {
        return draft_.pure(Type::index(), Binding::Unary, "-@0", {term});
    }
    const int64_t factor = sum ? std::abs(coefficient) : coefficient;
    const Value scaled = factor == 1 ? term : operations_.infix(operations_.literal(Type::index(), factor), "*", term);
    return sum ? operations_.infix(sum, coefficient < 0 ? "-" : "+", scaled) : scaled;
}

Value Indices::plus(Value sum, int64_t constant) {
    if (!sum) {
        return operations_.literal(Type::index(), constant);
    }
    return constant == 0 ? sum
                         : plus(sum, operations_.literal(Type::index(), std::abs(constant)), constant < 0 ? -1 : 1);
}

} // namespace lw::source
