#include "engine/pipeline/schedule/associative.h"

#include "engine/ir/operators.h"
#include "engine/ir/reduction.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <map>
#include <unordered_set>

namespace lw {
namespace {

using ElementKind = Reducer::Element::Kind;

/// `select(old < term, ...)` and its kin, seen as a choice between keeping the old values and taking new ones.
struct Contest {
    /// The element that is compared, and what it is compared with.
    size_t key = 0;
    Expr term;
    /// Min or Max.
    Op winner = Op::Min;
    bool keeps_first = false;
    /// What the element becomes if the term wins.
    Expr taken;
};

/// An old value times a term, in a sum.
struct Multiple {
    Expr factor;
    bool is_negated = false;

    bool operator==(const Multiple&) const = default;
};

/// Works on folded values, in which equal expressions are one node.
class AssociativityProver {
public:
    explicit AssociativityProver(const Stage& stage) : stage_(stage) {
        std::vector<Expr> args(stage.args.size());
        std::ranges::transform(stage.args, args.begin(), simplify);
        for (const Expr value : stage.values) {
            const OriginScope scope(*value->ir, stage.origin);
            values_.push_back(simplify(value));
            old_.push_back(
                value->ir->make(Op::Call, value->type, args, call_payload(stage.func, static_cast<int>(old_.size()))));
        }
        for_each_node(values_, [&](Expr e) {
            if (is_own_call(e) || std::ranges::any_of(e->args, [&](Expr arg) { return !is_term(arg); })) {
                reads_old_.insert(e);
            }
        });
    }

    Associativity prove() {
        if (Associativity failure = find_obstacle(); !failure.obstacle.empty()) {
            return failure;
        }
        Reducer reducer;
        for (size_t i = 0; i < values_.size(); i++) {
            const std::optional<Reducer::Element> element = classify(i);
            if (!element) {
                return {.obstacle = fmt::format("{} is not a sum, product, min, max, and, or, xor, unsigned saturating "
                                                "sum, argmin, argmax or complex product of its old value and new terms",
                                                values_.size() == 1 ? "this update"
                                                                    : fmt::format("element {} of this update", i)),
                        .origin = stage_.values[i]->origin};
            }
            reducer.elements.push_back(*element);
            reducer.is_known_to_halide &= halide_proves(*element, i);
        }
        return {reducer};
    }

private:
    bool is_own_call(Expr e) const { return e->op == Op::Call && e->func() == stage_.func; }
    /// Whether it is new: it reads nothing of the Func.
    bool is_term(Expr e) const { return !reads_old_.contains(e); }

    Associativity find_obstacle() const {
        Associativity failure;
        const auto blame = [&](const std::vector<Expr>& roots, const char* obstacle, const auto& is_guilty) {
            for_each_node(roots, [&](Expr e) {
                if (failure.obstacle.empty() && is_guilty(e)) {
                    failure = {.obstacle = obstacle, .origin = e->origin};
                }
            });
        };
        const auto reads_itself = [&](Expr e) { return is_own_call(e); };
        blame(stage_.args, "where this update writes depends on its own results", reads_itself);
        blame(stage_.conditions, "the condition of this update depends on its own results", reads_itself);
        blame(stage_.values, "this update reads another point than the one that it writes",
              [&](Expr e) { return is_own_call(e) && simplify(e) != old_[e->element()]; });
        blame(expressions_of(stage_), "this update uses undef, scatter or gather",
              [](Expr e) { return e->op == Op::Undef || e->op == Op::Several; });
        return failure;
    }

    std::optional<Reducer::Element> classify(size_t i) {
        for (const Op op : {Op::Add, Op::Mul, Op::Min, Op::Max, Op::And, Op::Or, Op::BitAnd, Op::BitOr, Op::BitXor}) {
            signs_.clear();
            if (sign_of_old(values_[i], op, i) == 1) {
                return Reducer::Element{ElementKind::Plain, op};
            }
        }
        if (saturates(i)) {
            return Reducer::Element{ElementKind::SaturatingAdd};
        }
        if (const auto contest = as_contest(values_[i], i); contest && is_decided_by(*contest)) {
            return Reducer::Element{ElementKind::Follower, contest->winner, contest->key, contest->keeps_first};
        }
        for (size_t j = 0; j < values_.size(); j++) {
            if (j != i && is_complex_product(std::min(i, j), std::max(i, j))) {
                return Reducer::Element{i < j ? ElementKind::Real : ElementKind::Imaginary, Op::Mul, j};
            }
        }
        return std::nullopt;
    }

    bool halide_proves(const Reducer::Element& element, size_t i) const {
        const Expr value = values_[i];
        if (element.kind == ElementKind::Follower) {
            return !element.keeps_first && element.partner < i;
        }
        const bool subtracts = value->op == Op::Sub && value->args[0] == old_[i] && value->args[1]->youngest;
        const bool is_bitwise = element.op >= Op::BitAnd && element.op <= Op::BitXor;
        return element.kind != ElementKind::Plain || !(subtracts || is_bitwise || value->op == Op::Cast);
    }

    /// 1 if `e` is the old value of element `i` joined to terms by `op` alone, -1 if it is that negated, else 0.
    int sign_of_old(Expr e, Op op, size_t i) {
        if (e == old_[i] || is_term(e)) {
            return e == old_[i] ? 1 : 0;
        }
        if (const auto known = signs_.find(e); known != signs_.end()) {
            return known->second;
        }
        const int sign = sign_in_operation(e, op, i);
        return signs_[e] = sign;
    }

    int sign_in_operation(Expr e, Op op, size_t i) {
        if (e->op == op || (op == Op::Add && e->op == Op::Sub)) {
            if (is_term(e->args[1])) {
                return sign_of_old(e->args[0], op, i);
            }
            return is_term(e->args[0]) ? sign_of_old(e->args[1], op, i) * (e->op == Op::Sub ? -1 : 1) : 0;
        }
        if (e->op == Op::Select && is_term(e->args[0])) {
            const int sign = sign_of_old(e->args[1], op, i);
            return sign == sign_of_old(e->args[2], op, i) ? sign : 0;
        }
        if (e->op == Op::Cast) {
            // Wrapping arithmetic gives the same low bits in any type that is wide enough.
            const auto keeps_bits = [&](Type type) {
                return !type.is_float() && !type.is_bool() && type.bits >= old_[i]->type.bits;
            };
            const bool wraps = op != Op::Min && op != Op::Max && keeps_bits(e->type) && keeps_bits(e->args[0]->type);
            return wraps ? sign_of_old(e->args[0], op, i) : 0;
        }
        const std::optional<Contest> contest = as_contest(e, i);
        return contest && contest->key == i && contest->winner == op && contest->taken == contest->term ? 1 : 0;
    }

    /// `cast<T>(min(wide(old) + term, T's maximum))`, where the term is not negative and the wide sum cannot wrap.
    bool saturates(size_t i) const {
        const Type type = old_[i]->type;
        const Expr value = values_[i];
        if (!type.is_uint() || type.bits > 32 || value->op != Op::Cast || value->args[0]->op != Op::Min) {
            return false;
        }
        const Expr sum = value->args[0]->args[0];
        const int64_t limit = Scalar::highest(type).payload;
        if (sum->op != Op::Add || sum->type.is_float() || as_int(value->args[0]->args[1]) != limit) {
            return false;
        }
        const size_t side = is_term(sum->args[0]) ? 1 : 0;
        const Expr widened = sum->args[side];
        const Expr term = sum->args[1 - side];
        const int64_t room = (sum->type.bits == 64 ? Facts::no_high : Scalar::highest(sum->type).payload) - limit;
        return widened->op == Op::Cast && widened->args[0] == old_[i] && is_term(term) && term->facts.within(0, room);
    }

    /// Of a select that either keeps element `i` or replaces it by a term.
    std::optional<Contest> as_contest(Expr e, size_t i) const {
        if (e->op != Op::Select) {
            return std::nullopt;
        }
        bool takes_if_true = e->args[2] == old_[i];
        const Expr taken = e->args[takes_if_true ? 1 : 2];
        if (e->args[takes_if_true ? 2 : 1] != old_[i] || !is_term(taken)) {
            return std::nullopt;
        }
        Expr test = e->args[0];
        for (; test->op == Op::Not; test = test->args[0]) {
            takes_if_true = !takes_if_true;
        }
        if (test->op != Op::Less && test->op != Op::LessEqual) {
            return std::nullopt;
        }
        const bool term_is_left = is_term(test->args[0]);
        const Expr term = test->args[term_is_left ? 0 : 1];
        const auto key = std::ranges::find(old_, test->args[term_is_left ? 1 : 0]);
        if (key == old_.end() || !is_term(term)) {
            return std::nullopt;
        }
        return Contest{static_cast<size_t>(key - old_.begin()), term, term_is_left == takes_if_true ? Op::Min : Op::Max,
                       (test->op == Op::Less) == takes_if_true, taken};
    }

    /// Whether the compared element itself becomes the winner of this contest.
    bool is_decided_by(const Contest& contest) const {
        const Expr value = values_[contest.key];
        if (value->op == contest.winner) {
            return std::ranges::is_permutation(value->args, std::array{old_[contest.key], contest.term});
        }
        const std::optional<Contest> own = as_contest(value, contest.key);
        return own && own->key == contest.key && own->winner == contest.winner && own->term == contest.term &&
               own->taken == contest.term;
    }

    /// Of a sum or difference of two products: what each old value is multiplied by.
    std::map<size_t, Multiple> multiples_in(Expr e) const {
        std::map<size_t, Multiple> multiples;
        for (size_t side = 0; side < 2 && (e->op == Op::Add || e->op == Op::Sub); side++) {
            const Expr product = e->args[side];
            for (size_t at = 0; at < 2 && product->op == Op::Mul; at++) {
                if (const auto old = std::ranges::find(old_, product->args[at]);
                    old != old_.end() && is_term(product->args[1 - at])) {
                    multiples[old - old_.begin()] = {product->args[1 - at], side == 1 && e->op == Op::Sub};
                }
            }
        }
        return multiples;
    }

    /// (a, b) becomes (a * c - b * d, a * d + b * c). With d negated, that also covers the parts in the other order.
    bool is_complex_product(size_t a, size_t b) const {
        std::map<size_t, Multiple> real = multiples_in(values_[a]);
        std::map<size_t, Multiple> imaginary = multiples_in(values_[b]);
        return real[a].factor && real[b].factor && real[a] == imaginary[b] &&
               imaginary[a] == Multiple{real[b].factor, !real[b].is_negated};
    }

    const Stage& stage_;
    std::vector<Expr> values_;
    /// What is at the written point before the update.
    std::vector<Expr> old_;
    std::unordered_set<Expr> reads_old_;
    std::unordered_map<Expr, int> signs_;
};

} // namespace

bool Reducer::has_ties() const {
    return std::ranges::count(elements, ElementKind::Follower, &Element::kind) > 0;
}

Scalar Reducer::identity(size_t element, Type type) const {
    const auto [kind, op, partner, keeps_first] = elements[element];
    return kind == ElementKind::Plain ? identity_of(op, type)
                                      : Scalar::from_int(type, kind == ElementKind::Real ? 1 : 0);
}

Expr Reducer::merge(size_t element, const std::vector<Expr>& earlier, const std::vector<Expr>& later) const {
    const auto [kind, op, partner, keeps_first] = elements[element];
    const Expr a = earlier[element];
    const Expr b = later[element];
    switch (kind) {
    case ElementKind::Plain:
        return binary(op, a, b);
    case ElementKind::SaturatingAdd: {
        const Type wide = Type::unsigned_int(a->type.bits * 2);
        return cast(a->type, binary(Op::Min, cast(wide, a) + cast(wide, b), Scalar::highest(a->type).payload));
    }
    case ElementKind::Follower: {
        const Op beats = keeps_first ? Op::Less : Op::LessEqual;
        return select(op == Op::Min ? binary(beats, later[partner], earlier[partner])
                                    : binary(beats, earlier[partner], later[partner]),
                      b, a);
    }
    case ElementKind::Real:
        return a * b - earlier[partner] * later[partner];
    case ElementKind::Imaginary:
        break;
    }
    return a * later[partner] + earlier[partner] * b;
}

Associativity prove_associative(const Stage& stage) {
    return AssociativityProver(stage).prove();
}

bool is_order_free(const Stage& stage) {
    const std::optional<Reducer> reducer = prove_associative(stage).reducer;
    return reducer && !reducer->has_ties();
}

} // namespace lw
