#include "engine/ir/scalar.h"

#include "engine/base/diagnostics.h"

#include <bit>
#include <cmath>
#include <limits>

namespace lw {
namespace {

Scalar truth(bool value) {
    return {Type::boolean(), value ? 1 : 0};
}

bool is_below(const Scalar& a, const Scalar& b) {
    if (a.type.is_float()) {
        return a.to_double() < b.to_double();
    }
    return a.type.is_uint() ? static_cast<uint64_t>(a.payload) < static_cast<uint64_t>(b.payload)
                            : a.payload < b.payload;
}

bool is_same(const Scalar& a, const Scalar& b) {
    return a.type.is_float() ? a.to_double() == b.to_double() : a.payload == b.payload;
}

Scalar reinterpreted(const Scalar& value, Type to) {
    int64_t bits = value.payload;
    if (value.type == Type::floating(32)) {
        bits = std::bit_cast<int32_t>(static_cast<float>(value.to_double()));
    }
    if (to == Type::floating(32)) {
        return Scalar::from_double(to, std::bit_cast<float>(static_cast<int32_t>(bits)));
    }
    return to.is_float() ? Scalar{to, bits} : Scalar::from_int(to, bits);
}

uint64_t shifted(const Scalar& value, const Scalar& amount, bool left) {
    auto distance = static_cast<uint64_t>(amount.payload);
    if (amount.type.is_int() && amount.payload < 0) {
        distance = -distance;
        left = !left;
    }
    if (!left && value.type.is_int()) {
        return value.payload >> std::min<uint64_t>(distance, 63);
    }
    const auto bits = static_cast<uint64_t>(value.payload);
    if (distance >= value.type.bits) {
        return 0;
    }
    return left ? bits << distance : bits >> distance;
}

uint64_t integer_result(Op op, const Scalar& a, const Scalar& b) {
    const auto x = static_cast<uint64_t>(a.payload);
    const auto y = static_cast<uint64_t>(b.payload);
    switch (op) {
    case Op::Add:
        return x + y;
    case Op::Sub:
        return x - y;
    case Op::Mul:
        return x * y;
    case Op::Div:
        return a.type.is_int() || y == 0 ? euclidean_div(a.payload, b.payload) : x / y;
    case Op::Mod:
        return a.type.is_int() || y == 0 ? euclidean_mod(a.payload, b.payload) : x % y;
    case Op::And:
    case Op::BitAnd:
        return x & y;
    case Op::Or:
    case Op::BitOr:
        return x | y;
    case Op::BitXor:
        return x ^ y;
    case Op::Not:
    case Op::BitNot:
        return a.type.is_bool() ? x ^ 1 : ~x;
    case Op::ShiftLeft:
    case Op::ShiftRight:
        return shifted(a, b, op == Op::ShiftLeft);
    case Op::Abs:
        return a.type.is_int() && a.payload < 0 ? -x : x;
    case Op::AbsDiff:
        return is_below(a, b) ? y - x : x - y;
    case Op::Popcount:
        return std::popcount(x << (64 - a.type.bits));
    case Op::LeadingZeros:
        return std::min<int>(std::countl_zero(x << (64 - a.type.bits)), a.type.bits);
    case Op::TrailingZeros:
        return std::min<int>(std::countr_zero(x), a.type.bits);
    default:
        throw InternalError(fmt::format("'{}' of {}", spelling(op), to_string(a.type)));
    }
}

template <typename Float>
Float float_result(Op op, Float x, Float y) {
    switch (op) {
    case Op::Add:
        return x + y;
    case Op::Sub:
        return x - y;
    case Op::Mul:
        return x * y;
    case Op::Div:
        return x / y;
    case Op::Mod:
        return x - y * std::floor(x / y);
    case Op::Abs:
        return std::abs(x);
    case Op::AbsDiff:
        return std::abs(x - y);
    case Op::Floor:
        return std::floor(x);
    case Op::Ceil:
        return std::ceil(x);
    case Op::Round:
        return std::nearbyint(x);
    case Op::Trunc:
        return std::trunc(x);
    case Op::Sqrt:
        return std::sqrt(x);
    case Op::Exp:
        return std::exp(x);
    case Op::Log:
        return std::log(x);
    case Op::Pow:
        return std::pow(x, y);
    case Op::Sin:
        return std::sin(x);
    case Op::Cos:
        return std::cos(x);
    case Op::Tan:
        return std::tan(x);
    case Op::Asin:
        return std::asin(x);
    case Op::Acos:
        return std::acos(x);
    case Op::Atan:
        return std::atan(x);
    case Op::Atan2:
        return std::atan2(x, y);
    case Op::Sinh:
        return std::sinh(x);
    case Op::Cosh:
        return std::cosh(x);
    case Op::Asinh:
        return std::asinh(x);
    case Op::Acosh:
        return std::acosh(x);
    case Op::Atanh:
        return std::atanh(x);
    case Op::Tanh:
        return std::tanh(x);
    default:
        throw InternalError(fmt::format("'{}' of a float", spelling(op)));
    }
}

Scalar arithmetic_result(Op op, Type result, const Scalar& a, const Scalar& b) {
    if (!a.type.is_float()) {
        return Scalar::from_int(result, static_cast<int64_t>(integer_result(op, a, b)));
    }
    if (a.type.bits == 64) {
        return Scalar::from_double(result, float_result(op, a.to_double(), b.to_double()));
    }
    return Scalar::from_double(result,
                               float_result(op, static_cast<float>(a.to_double()), static_cast<float>(b.to_double())));
}

} // namespace

Scalar Scalar::from_int(Type type, int64_t value) {
    if (type.is_float()) {
        return from_double(type, type.bits == 32 ? static_cast<float>(value) : static_cast<double>(value));
    }
    if (type.is_bool()) {
        return truth(value != 0);
    }
    const int spare = 64 - type.bits;
    const uint64_t raised = static_cast<uint64_t>(value) << spare;
    return {type, type.is_int() ? static_cast<int64_t>(raised) >> spare : static_cast<int64_t>(raised >> spare)};
}

Scalar Scalar::from_double(Type type, double value) {
    if (type.is_float()) {
        return {type, std::bit_cast<int64_t>(type.bits == 32 ? static_cast<float>(value) : value)};
    }
    if (type.is_bool()) {
        return truth(value != 0);
    }
    if (std::isnan(value) || value <= lowest(type).to_double()) {
        return lowest(type);
    }
    if (value >= highest(type).to_double()) {
        return highest(type);
    }
    return {type, type.is_int() ? static_cast<int64_t>(value) : static_cast<int64_t>(static_cast<uint64_t>(value))};
}

Scalar Scalar::lowest(Type type) {
    if (type.is_float()) {
        return from_double(type, -std::numeric_limits<double>::infinity());
    }
    return {type, type.is_int() ? ~highest(type).payload : 0};
}

Scalar Scalar::highest(Type type) {
    if (type.is_float()) {
        return from_double(type, std::numeric_limits<double>::infinity());
    }
    return {type, static_cast<int64_t>(~uint64_t{0} >> (64 - type.bits + (type.is_int() ? 1 : 0)))};
}

Scalar Scalar::cast_to(Type to) const {
    if (type.is_float()) {
        return from_double(to, to_double());
    }
    if (type.is_uint() && to.is_float()) {
        const auto value = static_cast<uint64_t>(payload);
        return from_double(to, to.bits == 32 ? static_cast<float>(value) : static_cast<double>(value));
    }
    return from_int(to, payload);
}

double Scalar::to_double() const {
    if (type.is_float()) {
        return std::bit_cast<double>(payload);
    }
    return type.is_uint() ? static_cast<double>(static_cast<uint64_t>(payload)) : static_cast<double>(payload);
}

Scalar compute(Op op, Type result, std::span<const Scalar> operands) {
    const Scalar& a = operands.front();
    const Scalar& b = operands.back();
    switch (op) {
    case Op::Cast:
        return a.cast_to(result);
    case Op::Reinterpret:
        return reinterpreted(a, result);
    case Op::Likely:
        return a;
    case Op::Select:
        return a.payload != 0 ? operands[1] : b;
    case Op::Min:
        return is_below(a, b) ? a : b;
    case Op::Max:
        return is_below(b, a) ? a : b;
    case Op::Equal:
        return truth(is_same(a, b));
    case Op::NotEqual:
        return truth(!is_same(a, b));
    case Op::Less:
        return truth(is_below(a, b));
    case Op::LessEqual:
        return truth(is_below(a, b) || is_same(a, b));
    default:
        return arithmetic_result(op, result, a, b);
    }
}

int64_t euclidean_div(int64_t a, int64_t b) {
    if (b == 0 || b == -1) {
        // Dividing the lowest value by -1 would trap.
        return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
    }
    const int64_t toward_zero = a / b;
    if (a % b >= 0) {
        return toward_zero;
    }
    return b > 0 ? toward_zero - 1 : toward_zero + 1;
}

int64_t euclidean_mod(int64_t a, int64_t b) {
    if (b == 0 || b == -1) {
        return 0;
    }
    const int64_t rest = a % b;
    if (rest >= 0) {
        return rest;
    }
    return b > 0 ? rest + b : rest - b;
}

} // namespace lw
