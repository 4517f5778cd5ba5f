#include "engine/ir/fold.h"

#include "engine/ir/facts.h"
#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/prove.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace lw {
namespace {

bool is_constant(Expr e) {
    return (e->op == Op::Broadcast ? e->args[0] : e)->op == Op::Constant;
}

bool is_number(Expr e, double value) {
    return is_constant(e) && (e->op == Op::Broadcast ? e->args[0] : e)->scalar().to_double() == value;
}

/// Whether a rule may not rest on identities that fail for NaN, for the sign of zero, or by rounding.
bool is_strict(Expr e) {
    return e->ir->strict_float && e->type.is_float();
}

bool is_lanewise(Op op) {
    return op >= Op::Cast && op <= Op::Likely && op != Op::Linear;
}

bool has_index_operands(const ExprNode& node) {
    return std::ranges::all_of(node.args, is_index);
}

Expr constant_operands(const ExprNode& node) {
    std::array<Scalar, 3> values;
    for (size_t i = 0; i < node.args.size(); i++) {
        if (node.args[i]->op != Op::Constant) {
            return {};
        }
        values[i] = node.args[i]->scalar();
    }
    return node.ir->constant(compute(node.op, node.type, std::span(values).first(node.args.size())));
}

Expr broadcast_operands(const ExprNode& node) {
    std::array<Expr, 3> scalars;
    for (size_t i = 0; i < node.args.size(); i++) {
        if (node.args[i]->op != Op::Broadcast) {
            return {};
        }
        scalars[i] = node.args[i]->args[0];
    }
    return broadcast(node.ir->make(node.op, node.type.element(), std::span(scalars).first(node.args.size())),
                     node.type.lanes);
}

Expr constant_last(const ExprNode& node) {
    if (is_strict(node.args[0]) && (node.op == Op::Min || node.op == Op::Max)) {
        return {};
    }
    return is_constant(node.args[0]) && !is_constant(node.args[1]) ? binary(node.op, node.args[1], node.args[0])
                                                                   : Expr();
}

Expr linear_sum(const ExprNode& node) {
    if (!has_index_operands(node)) {
        return {};
    }
    Linear sum(node.args[0]);
    if (node.op != Op::Mul) {
        sum.add(node.args[1], node.op == Op::Add ? 1 : -1);
    } else if (const auto factor = as_int(node.args[1])) {
        sum.scale(*factor);
    } else {
        return {};
    }
    return sum.to_expr(*node.ir);
}

Expr neutral_operand(const ExprNode& node) {
    const bool scales = node.op == Op::Mul || node.op == Op::Div;
    return is_number(node.args[1], scales ? 1 : 0) && (scales || !is_strict(node.args[0])) ? node.args[0] : Expr();
}

Expr divide_by_reciprocal(const ExprNode& node) {
    if (!node.type.is_float() || is_strict(node.args[0]) || !is_constant(node.args[1]) || is_number(node.args[1], 0)) {
        return {};
    }
    return node.args[0] * (node.ir->constant(node.type, 1) / node.args[1]);
}

Expr shift_as_division(const ExprNode& node) {
    const auto amount = as_int(node.args[1]);
    if (node.type.element() != Type::index() || node.args[0]->reads_memory || !amount || *amount < 0 || *amount > 30) {
        return {};
    }
    return node.args[0] / (int64_t{1} << *amount);
}

/// The divisor of an index, if it is a constant above zero.
std::optional<int64_t> index_divisor(const ExprNode& node) {
    const auto divisor = as_int(node.args[1]);
    return is_index(node.args[0]) && divisor && *divisor > 0 ? divisor : std::nullopt;
}

Expr negative_divisor(const ExprNode& node) {
    const auto divisor = as_int(node.args[1]);
    if (!is_index(node.args[0]) || !divisor || *divisor >= 0 || *divisor == INT32_MIN) {
        return {};
    }
    return node.op == Op::Mod ? node.args[0] % -*divisor : node.args[0] / -*divisor * -1;
}

/// sum == divisor * whole + rest.
struct Parts { // NOLINT(bugprone-exception-escape): moving a SmallVector throws only for want of memory.
    Linear whole;
    Linear rest;
};

Parts part_by(Expr sum, int64_t divisor) {
    const Linear all(sum);
    Parts parts;
    parts.whole.constant = euclidean_div(all.constant, divisor);
    parts.rest.constant = euclidean_mod(all.constant, divisor);
    for (const auto& [atom, coefficient] : all.terms) {
        if (coefficient % divisor == 0) {
            parts.whole.terms.push_back({atom, coefficient / divisor});
        } else {
            parts.rest.terms.push_back({atom, coefficient});
        }
    }
    return parts;
}

std::optional<int64_t> only_quotient(const Facts& facts, int64_t divisor) {
    const int64_t quotient = euclidean_div(facts.low, divisor);
    return facts.bounded() && quotient == euclidean_div(facts.high, divisor) ? std::optional(quotient) : std::nullopt;
}

/// (8 * a + b) / 8 is a when b is in [0, 8), also where the sum hides behind a name.
Expr division_resolved(const ExprNode& node) {
    const auto divisor = index_divisor(node);
    if (!divisor) {
        return {};
    }
    const Parts parts = part_by(expand_sums(node.args[0]), *divisor);
    const Expr rest = parts.rest.to_expr(*node.ir);
    const auto quotient = only_quotient(rest->facts, *divisor);
    if (!quotient) {
        return {};
    }
    return node.op == Op::Div ? parts.whole.to_expr(*node.ir) + *quotient : rest - *quotient * *divisor;
}

/// Leaves a constant in [0, divisor) inside, so that (x + 3) / 2 and (x + 1) / 2 are seen to differ by one.
Expr multiples_out(const ExprNode& node) {
    const auto divisor = index_divisor(node);
    if (!divisor) {
        return {};
    }
    const Parts parts = part_by(node.args[0], *divisor);
    if (parts.whole.terms.empty() && parts.whole.constant == 0) {
        return {};
    }
    const Expr rest = parts.rest.to_expr(*node.ir);
    return node.op == Op::Mod ? rest % *divisor : parts.whole.to_expr(*node.ir) + rest / *divisor;
}

Expr common_factor_out(const ExprNode& node) {
    const auto divisor = index_divisor(node);
    if (!divisor) {
        return {};
    }
    Linear sum(node.args[0]);
    int64_t common = *divisor;
    for (const Linear::Term& term : sum.terms) {
        common = std::gcd(common, term.coefficient);
    }
    if (common == 1) {
        return {};
    }
    for (Linear::Term& term : sum.terms) {
        term.coefficient /= common;
    }
    sum.constant = euclidean_div(sum.constant, common);
    return sum.to_expr(*node.ir) / (*divisor / common);
}

Expr nested_division(const ExprNode& node) {
    const auto outer = index_divisor(node);
    if (!outer) {
        return {};
    }
    const Linear sum(node.args[0]);
    if (sum.terms.size() != 1 || sum.terms[0].coefficient != 1 || sum.terms[0].atom->op != Op::Div) {
        return {};
    }
    const Expr quotient = sum.terms[0].atom;
    const int64_t inner = as_int(quotient->args[1]).value_or(0);
    if (inner <= 0 || inner * *outer > 1 << 20) {
        return {};
    }
    return (quotient->args[0] + sum.constant * inner) / (inner * *outer);
}

/// A ramp or a broadcast of int32, as base and stride.
struct Line {
    Expr base;
    Expr stride;
};

std::optional<Line> as_line(Expr e) {
    if (e->op == Op::Ramp) {
        return Line{e->args[0], e->args[1]};
    }
    if (e->op == Op::Broadcast && e->type.element() == Type::index()) {
        return Line{e->args[0], e->ir->index(0)};
    }
    return {};
}

Expr ramp_arithmetic(const ExprNode& node) {
    const auto a = as_line(node.args[0]);
    const auto b = as_line(node.args[1]);
    if (!a || !b) {
        return {};
    }
    if (node.op != Op::Mul) {
        return ramp(binary(node.op, a->base, b->base), binary(node.op, a->stride, b->stride), node.type.lanes);
    }
    if (as_int(a->stride) != 0 && as_int(b->stride) != 0) {
        return {};
    }
    return ramp(a->base * b->base, a->stride * b->base + b->stride * a->base, node.type.lanes);
}

Expr ramp_division(const ExprNode& node) {
    const auto line = as_line(node.args[0]);
    const int64_t divisor = as_int(node.args[1]).value_or(0);
    const auto stride = line ? as_int(line->stride) : std::nullopt;
    if (!stride || divisor <= 0) {
        return {};
    }
    const int lanes = node.type.lanes;
    const Expr first = binary(node.op, line->base, divisor);
    if (*stride % divisor == 0) {
        return ramp(first, node.ir->index(node.op == Op::Div ? *stride / divisor : 0), lanes);
    }
    const Facts& offset = (line->base % divisor)->facts;
    const int64_t span = *stride * (lanes - 1);
    if (offset.low + span >= 0 && offset.high + span < divisor) {
        return node.op == Op::Div ? broadcast(first, lanes) : ramp(first, line->stride, lanes);
    }
    return {};
}

Expr flat_ramp(const ExprNode& node) {
    return as_int(node.args[1]) == 0 ? broadcast(node.args[0], node.type.lanes) : Expr();
}

/// Whether a + gap <= b in every lane.
bool always_at_most(Expr a, Expr b, int gap = 0) {
    if (a == b) {
        return gap == 0 && !is_strict(a);
    }
    if (a->facts.high != Facts::no_high && a->facts.high + gap <= b->facts.low) {
        return true;
    }
    if (is_index(a) && is_index(b)) {
        return proves_at_most(a, b, gap);
    }
    const auto x = as_line(a);
    const auto y = as_line(b);
    const int last = a->type.lanes - 1;
    return x && y && always_at_most(x->base, y->base, gap) &&
           always_at_most(x->base + x->stride * last, y->base + y->stride * last, gap);
}

/// Whether Min or Max of the two always gives the first.
bool always_wins(Op op, Expr a, Expr b) {
    return op == Op::Min ? always_at_most(a, b) : always_at_most(b, a);
}

Expr known_winner(const ExprNode& node) {
    if (always_wins(node.op, node.args[0], node.args[1])) {
        return node.args[0];
    }
    return always_wins(node.op, node.args[1], node.args[0]) ? node.args[1] : Expr();
}

/// Keeps the union of many regions from growing by an operand for each.
Expr nested_winner(const ExprNode& node) {
    for (int side = 0; side < 2; side++) {
        const Expr nested = node.args[side];
        const Expr other = node.args[1 - side];
        for (int kept = 0; nested->op == node.op && kept < 2; kept++) {
            if (always_wins(node.op, other, nested->args[1 - kept])) {
                return binary(node.op, nested->args[kept], other);
            }
        }
    }
    return {};
}

Expr known_order(const ExprNode& node) {
    const int gap = node.op == Op::Less ? 1 : 0;
    if (always_at_most(node.args[0], node.args[1], gap)) {
        return node.ir->constant(node.type, 1);
    }
    return always_at_most(node.args[1], node.args[0], 1 - gap) ? node.ir->constant(node.type, 0) : Expr();
}

Expr common_terms_out(const ExprNode& node) {
    if (!has_index_operands(node)) {
        return {};
    }
    const Linear right(node.args[1]);
    Linear common;
    for (const Linear::Term& term : Linear(node.args[0]).terms) {
        if (std::ranges::count(right.terms, term) > 0) {
            common.terms.push_back(term);
        }
    }
    if (common.terms.empty()) {
        return {};
    }
    const Expr both_have = common.to_expr(*node.ir);
    return binary(node.op, node.args[0] - both_have, node.args[1] - both_have);
}

Expr known_equality(const ExprNode& node) {
    if (!has_index_operands(node)) {
        return {};
    }
    const auto difference = as_int(expand_sums(node.args[0] - node.args[1]));
    return difference ? node.ir->constant(node.type, (*difference == 0) == (node.op == Op::Equal) ? 1 : 0) : Expr();
}

Expr decided_logic(const ExprNode& node) {
    if (node.args[0] == node.args[1]) {
        return node.args[0];
    }
    const auto known = as_int(node.args[1]);
    if (!known) {
        return {};
    }
    return (*known != 0) == (node.op == Op::And) ? node.args[0] : node.args[1];
}

Expr double_negation(const ExprNode& node) {
    return node.args[0]->op == Op::Not ? node.args[0]->args[0] : Expr();
}

Expr decided_select(const ExprNode& node) {
    if (const auto condition = as_int(node.args[0])) {
        return node.args[*condition != 0 ? 1 : 2];
    }
    return node.args[1] == node.args[2] ? node.args[1] : Expr();
}

Expr needless_cast(const ExprNode& node) {
    return node.args[0]->type == node.type ? node.args[0] : Expr();
}

/// The inner cast of two can go if it keeps the value, or all the bits that the outer one does.
Expr cast_of_cast(const ExprNode& node) {
    const Expr middle = node.args[0];
    if (middle->op != Op::Cast || !middle->type.is_integer() || !middle->args[0]->type.is_integer()) {
        return {};
    }
    const Expr source = middle->args[0];
    const bool keeps_bits = node.type.is_integer() && node.type.bits <= middle->type.bits;
    return keeps_bits || fits(source->facts, source->type, middle->type) ? cast(node.type.element(), source) : Expr();
}

const std::vector<const FoldRule*>& rules_for(Op op) {
    static const auto by_op = [] {
        std::array<std::vector<const FoldRule*>, 256> rules;
        for (const FoldRule& rule : fold_rules()) {
            for (const Op each : rule.ops) {
                rules[static_cast<uint8_t>(each)].push_back(&rule);
            }
        }
        return rules;
    }();
    return by_op[static_cast<uint8_t>(op)];
}

} // namespace

const std::vector<FoldRule>& fold_rules() {
    using enum Op;
    static const std::vector<FoldRule> rules = {
        {"constant-last", {Add, Mul, Min, Max, And, Or, Equal, NotEqual, BitAnd, BitOr, BitXor}, constant_last},
        {"linear-sum", {Add, Sub, Mul}, linear_sum},
        {"neutral-operand", {Add, Sub, Mul, Div, ShiftLeft, ShiftRight, BitOr, BitXor}, neutral_operand},
        {"ramp-arithmetic", {Add, Sub, Mul}, ramp_arithmetic},
        {"ramp-division", {Div, Mod}, ramp_division},
        {"flat-ramp", {Ramp}, flat_ramp},
        {"divide-by-reciprocal", {Div}, divide_by_reciprocal},
        {"shift-as-division", {ShiftRight}, shift_as_division},
        {"negative-divisor", {Div, Mod}, negative_divisor},
        {"division-resolved", {Div, Mod}, division_resolved},
        {"multiples-out", {Div, Mod}, multiples_out},
        {"common-factor-out", {Div}, common_factor_out},
        {"nested-division", {Div}, nested_division},
        {"known-winner", {Min, Max}, known_winner},
        {"nested-winner", {Min, Max}, nested_winner},
        {"known-order", {Less, LessEqual}, known_order},
        {"common-terms-out", {Less, LessEqual}, common_terms_out},
        {"known-equality", {Equal, NotEqual}, known_equality},
        {"decided-logic", {And, Or}, decided_logic},
        {"double-negation", {Not}, double_negation},
        {"decided-select", {Select}, decided_select},
        {"needless-cast", {Cast, Reinterpret}, needless_cast},
        {"cast-of-cast", {Cast}, cast_of_cast},
    };
    return rules;
}

Expr fold(const ExprNode& node) {
    if (is_lanewise(node.op)) {
        if (const Expr folded = node.type.is_vector() ? broadcast_operands(node) : constant_operands(node)) {
            return folded;
        }
    }
    for (const FoldRule* rule : rules_for(node.op)) {
        if (const Expr folded = rule->apply(node)) {
            return folded;
        }
    }
    return {};
}

} // namespace lw
