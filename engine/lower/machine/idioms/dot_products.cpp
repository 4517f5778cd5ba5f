#include "engine/lower/machine/idioms/dot_products.h"

#include <algorithm>
#include <array>

namespace lw::machine {

namespace {

/// The load that a factor was widened from, and perhaps broadcast.
std::optional<Value> load_behind(const Builder& builder, Value factor) {
    while (builder[factor].code == Code::Compute) {
        const Instruction& step = builder[factor];
        const Type from = builder[step.operands[0]].type;
        const bool widens =
            step.op == Op::Cast && from.is_integer() && from.bits < step.type.bits && step.type.is_int();
        if (!widens && step.op != Op::Broadcast) {
            return std::nullopt;
        }
        factor = step.operands[0];
    }
    const Instruction& load = builder[factor];
    const bool is_plain = load.code == Code::Load && load.operands.size() == 1 && builder.is_current(factor);
    return is_plain ? std::optional(factor) : std::nullopt;
}

/// The last terms of a sum, each as the loads of its two factors.
struct Products {
    std::array<std::vector<Value>, 2> loads;
    /// What they are added to, unless they are all there is.
    std::optional<Value> rest;

    int64_t count() const { return std::ssize(loads[0]); }

    bool add(const Builder& builder, Value term) {
        const Instruction& product = builder[term];
        if (product.code != Code::Fixed || product.payload != static_cast<int64_t>(FixedPoint::WideningProduct) ||
            !builder[product.operands[0]].type.is_int()) {
            return false;
        }
        const std::optional<Value> a = load_behind(builder, product.operands[0]);
        const std::optional<Value> b = load_behind(builder, product.operands[1]);
        if (a && b) {
            loads[0].insert(loads[0].begin(), *a);
            loads[1].insert(loads[1].begin(), *b);
        }
        return a && b;
    }

    bool take_one(const Builder& builder) {
        if (!rest) {
            return false;
        }
        const Value sum = builder.stored_in(*rest).value_or(*rest);
        const Instruction& last = builder[sum];
        const bool is_sum = last.code == Code::Compute && last.op == Op::Add;
        rest = is_sum ? std::optional(last.operands[0]) : std::nullopt;
        return add(builder, is_sum ? last.operands[1] : sum);
    }
};

/// Whether together they read a run of elements, and each lane has its own part of it or all have the same.
bool are_neighbours(const Builder& builder, const std::vector<Value>& loads) {
    Instruction expected = builder[loads[0]];
    if (expected.type.is_vector() && expected.payload != std::ssize(loads)) {
        return false;
    }
    return std::ranges::all_of(loads, [&](Value load) {
        const bool is_next = builder[load] == expected;
        ++expected.displacement;
        return is_next;
    });
}

Value load_together(Builder& builder, const std::vector<Value>& loads, int lanes) {
    const int count = static_cast<int>(loads.size());
    Instruction dense = builder[loads[0]];
    const Type part = dense.type;
    dense.type = part.with_lanes(part.lanes * count);
    dense.payload = 1;
    const Value all = builder.load(std::move(dense));
    if (part.is_vector()) {
        return all;
    }
    const Type group = Type::unsigned_int(part.bits * count);
    const Value everywhere =
        builder.compute(Op::Broadcast, group.with_lanes(lanes), {builder.compute(Op::Reinterpret, group, {all})});
    return builder.compute(Op::Reinterpret, part.with_lanes(lanes * count), {everywhere});
}

Value make_dot(Builder& builder, const Products& products, Type type) {
    const int count = static_cast<int>(products.count());
    const Value zero = builder.constant(Scalar::from_int(type.element(), 0));
    std::vector<Value> operands{products.rest ? *products.rest : builder.compute(Op::Broadcast, type, {zero})};
    for (const std::vector<Value>& loads : products.loads) {
        const Value all = load_together(builder, loads, type.lanes);
        operands.push_back(
            count == 4 ? all : builder.compute(Op::Cast, Type::signed_int(16).with_lanes(2 * type.lanes), {all}));
    }
    return builder.pure({.code = Code::Dot, .type = type, .operands = std::move(operands)});
}

} // namespace

std::optional<Value> as_dot_product(Builder& builder, Value sum) {
    const Type type = builder[sum].type;
    Products products{.rest = sum};
    while (type.is_vector() && type.bits == 32 && products.count() < 4 && products.take_one(builder)) {
        const auto suits = [&](const std::vector<Value>& loads) {
            return builder[loads[0]].type.bits * products.count() <= type.bits && are_neighbours(builder, loads);
        };
        if (products.count() % 2 == 0 && std::ranges::all_of(products.loads, suits)) {
            return make_dot(builder, products, type);
        }
    }
    return std::nullopt;
}

} // namespace lw::machine
