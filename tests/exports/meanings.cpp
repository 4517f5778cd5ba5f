#include "tests/exports/meanings.h"

#include "app/files/npy.h"
#include "engine/live/system/files.h"
#include "tests/stored/cases.h"

#include <fmt/core.h>

#include <cmath>

namespace lw {

Meaning integer_operators() {
    std::vector<int64_t> edges = {0, 1, -1, 2, -3, 7, 8, -8, 15, 16, 31, 32, -33, 63, 64, 65, 0x1234'5678'9ABC'DEF1};
    for (const int bits : {8, 16, 32, 64}) {
        const Type type = Type::signed_int(bits);
        edges.insert(edges.end(), {Scalar::lowest(type).payload, Scalar::highest(type).payload});
    }
    const auto input = std::make_shared<Array>(Type::signed_int(64), Shape{{0, std::ssize(edges)}});
    std::ranges::copy(edges, input->elements<int64_t>());
    // Each type has one slice, with a hash of its results.
    const std::string algorithm = R"(ImageParam in(Int(64), 1, "in");
Var x("x"), y("y"), c("c");
std::vector<Expr> hashes;
for (Type type : {Int(8), UInt(8), Int(16), UInt(16), Int(32), UInt(32), Int(64), UInt(64)}) {
    Expr a = cast(type, in(x)), b = cast(type, in(y));
    bool wraps = type.is_uint() || type.bits() < 32;
    Expr divisor = wraps ? b : select(a == type.min() && b == -1, 1, b);
    std::vector<Expr> values = {a / divisor, a % divisor, a / 7, a % 7, a / 8, a % 8, min(a, b), max(a, b), a < b,
        a & b, a | b, a ^ b, ~a, a >> b, a >> 3, abs(a), absd(a, b), popcount(a), count_leading_zeros(a),
        count_trailing_zeros(a), saturating_add(a, b), saturating_cast<int8_t>(a), cast<bool>(a) && b > 1 || a == b,
        reinterpret<uint32_t>(cast<float>(a)), reinterpret<uint64_t>(cast<double>(a))};
    if (wraps) values.insert(values.end(), {a + b, a - b, a * b * a * b, a << b, (a * b + a) << 3});
    Expr hash = cast<uint64_t>(0);
    for (Expr value : values) hash = hash * 1000003 + cast<uint64_t>(value);
    hashes.push_back(hash);
}
Func out("out");
out(x, y, c) = mux(c, hashes);
)";
    return {algorithm, fmt::format("{0},{0},8", edges.size()), input};
}

Meaning strict_floats() {
    const std::vector<double> edges = {0,      0.5,   -0.5, 1.5,   2.5,  -2.5,     0.1,       1.0 / 3, -7.3,
                                       255.75, -129., 3e9,  -3e19, 1e30, HUGE_VAL, -HUGE_VAL, NAN};
    const std::string algorithm = R"(ImageParam in(Float(64), 1, "in");
Var x("x"), y("y"), c("c");
std::vector<Expr> values;
for (Type type : {Float(32), Float(64)}) {
    Expr a = cast(type, in(x)), b = cast(type, in(y));
    for (Expr value : {a * b - a, a * a + b * b, a / b, a % b, min(a, b), max(a, b), abs(a), absd(a, b), floor(a),
                       ceil(a), round(a), trunc(a), sqrt(a), select(a < b, type.max(), a)}) {
        values.push_back(select(is_nan(value), cast<int64_t>(-1), reinterpret<int64_t>(cast<double>(value))));
    }
    for (Type to : {Int(8), UInt(16), Int(32), UInt(32), Int(64), UInt(64)}) {
        values.push_back(cast<int64_t>(saturating_cast(to, a)));
    }
}
Func out("out");
out(x, y, c) = mux(c, values);
)";
    return {algorithm, fmt::format("{0},{0},40", edges.size()),
            array_of(Type::floating(64), {{0, std::ssize(edges)}}, edges), "host-strict_float"};
}

Meaning functions_of_floats() {
    const std::string algorithm = R"(Var x("x"), c("c");
std::vector<Expr> values;
for (Type type : {Float(32), Float(64)}) {
    Expr a = cast(type, x - 7) / 8;
    for (Expr value : {exp(a), log(a + 1), pow(a + 1, a), pow(a, 3), sin(a), cos(a), tan(a), asin(a), acos(a), atan(a),
                       atan2(a, a - 0.3f), sinh(a), cosh(a), tanh(a), asinh(a), acosh(a + 2), atanh(a)}) {
        values.push_back(cast<double>(value));
    }
}
Func out("out");
out(x, c) = mux(c, values);
)";
    return {algorithm, "15,34"};
}

void expect_same_as_unscheduled(const Scratch& scratch, const Meaning& meaning, const std::string& schedule,
                                const ExportRunner& run) {
    std::vector<std::string> words{"--extents", meaning.extents};
    if (meaning.input) {
        const std::string bytes(reinterpret_cast<const char*>(meaning.input->data()), meaning.input->bytes());
        words.push_back("in=" + scratch.write("in.npy", npy_header(*meaning.input) + bytes));
    }
    std::vector<std::string> plain{"run", scratch.write("plain.sketch", meaning.algorithm), "--target", meaning.target,
                                   "out=plain.npy"};
    plain.insert(plain.end(), words.begin(), words.end());
    const Outcome reference = run_loopwright(scratch, plain);
    ASSERT_EQ(reference.status, 0) << reference.err;

    words.emplace_back("out=exported.npy");
    const Outcome outcome = run(scratch.write("scheduled.sketch", meaning.algorithm + schedule), words);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    expect_same("out", *decode_npy(read_file(scratch.path("exported.npy"))),
                *decode_npy(read_file(scratch.path("plain.npy"))), 0);
}

} // namespace lw
