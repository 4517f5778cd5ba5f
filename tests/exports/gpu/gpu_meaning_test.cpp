// Kernels against the same algorithm on the CPU, without a schedule.

#include "app/files/npy.h"
#include "engine/live/system/files.h"
#include "tests/exports/gpu/apis.h"

#include <fmt/format.h>

#include <cmath>

namespace lw {
namespace {

class GpuMeaning : public ApiTest {
protected:
    void add_input(const std::string& name, const Array& array) {
        const std::string bytes(reinterpret_cast<const char*>(array.data()), array.bytes());
        inputs_.push_back(name + "=" + scratch.write(name + ".npy", npy_header(array) + bytes));
    }

    /// `outputs` are the names of the results.
    void expect_same_as_on_cpu(const std::string& algorithm, const std::string& schedule, const std::string& extents,
                               const std::vector<std::string>& outputs, const std::string& target = "host") {
        const auto words_for = [&](const std::string& side) {
            std::vector<std::string> words = inputs_;
            for (const std::string& output : outputs) {
                words.push_back(fmt::format("{0}={1}{0}.npy", output, side));
            }
            words.insert(words.end(), {"--extents", extents});
            return words;
        };
        std::vector<std::string> on_cpu = words_for("cpu");
        on_cpu.insert(on_cpu.begin(), {"run", scratch.write("cpu.sketch", algorithm), "--target", target});
        const Outcome reference = run_loopwright(scratch, on_cpu);
        ASSERT_EQ(reference.status, 0) << reference.err;
        build_executable(scratch, api(), scratch.write("gpu.sketch", algorithm + schedule), {"--target", target});
        ASSERT_FALSE(HasFailure());
        const Outcome outcome = run_export(scratch, words_for("gpu"));
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        for (const std::string& output : outputs) {
            expect_same(output, *decode_npy(read_file(scratch.path("gpu" + output + ".npy"))),
                        *decode_npy(read_file(scratch.path("cpu" + output + ".npy"))), 0);
        }
    }

private:
    std::vector<std::string> inputs_;
};

TEST_P(GpuMeaning, IntegerOperatorsOnAllTypes) {
    std::vector<int64_t> edges = {0, 1, -1, 2, -3, 7, 8, -8, 15, 16, 31, 32, -33, 63, 64, 65, 0x1234'5678'9ABC'DEF1};
    for (const int bits : {8, 16, 32, 64}) {
        const Type type = Type::signed_int(bits);
        edges.insert(edges.end(), {Scalar::lowest(type).payload, Scalar::highest(type).payload});
    }
    Array input(Type::signed_int(64), {{0, std::ssize(edges)}});
    std::ranges::copy(edges, input.elements<int64_t>());
    add_input("in", input);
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
    expect_same_as_on_cpu(algorithm, "out.gpu_blocks(y, c).gpu_threads(x);", fmt::format("{0},{0},8", edges.size()),
                          {"out"});
}

TEST_P(GpuMeaning, StrictFloatsAreExact) {
    const std::vector<double> edges = {0,      0.5,   -0.5, 1.5,   2.5,  -2.5,     0.1,       1.0 / 3, -7.3,
                                       255.75, -129., 3e9,  -3e19, 1e30, HUGE_VAL, -HUGE_VAL, NAN};
    add_input("in", *array_of(Type::floating(64), {{0, std::ssize(edges)}}, edges));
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
    expect_same_as_on_cpu(algorithm, "out.gpu_blocks(x, y, c);", fmt::format("{0},{0},40", edges.size()), {"out"},
                          "host-strict_float");
}

TEST_P(GpuMeaning, FunctionsOfFloats) {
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
    expect_same_as_on_cpu(algorithm, "out.gpu_blocks(x, c);", "15,34", {"out"});
}

TEST_P(GpuMeaning, AtomicsOfAllWidthsInBothMemories) {
    const std::string algorithm = R"(Var x("x"), c("c"), xi("xi");
RDom r(0, 256);
RVar ro, ri;
std::vector<Func> bins;
std::vector<Expr> values;
for (Type type : {Int(8), UInt(16), Int(32), UInt(32), Int(64), UInt(64), Float(32), Float(64)}) {
    for (int kind = 0; kind < (type.bits() < 32 || type.is_float() ? 2 : 5); kind++) {
        Func h;
        h(x) = cast(type, x + 1);
        Expr old = h(r * r % 7), v = cast(type, r * 37 % 50 - (type.is_uint() ? 0 : 25));
        h(r * r % 7) = kind == 0 ? old + v : kind == 1 ? max(old, v) : kind == 2 ? min(old, v)
                       : kind == 3 ? old ^ v : old + cast(type, 1) + (v & 1) * (old % 1);
        bins.push_back(h);
        values.push_back(cast<int64_t>(h(x)));
    }
}
Func out("out");
out(x, c) = mux(c, values);
)";
    // One kernel has all the arrays of a memory.
    const std::string schedule = R"(Var xo("xo");
out.bound(x, 0, 7).split(x, xo, xi, 7).reorder(c, xi, xo).gpu_blocks(xo).gpu_threads(xi);
for (Func h : bins) {
    h.compute_at(out, xo).store_in(MemoryType::MEMORY).gpu_threads(x);
    h.update().atomic(true).split(r, ro, ri, 64).gpu_threads(ri);
}
)";
    for (const char* memory : {"GPUShared", "Heap"}) {
        expect_same_as_on_cpu(algorithm, replaced(schedule, "MEMORY", memory), "7,28", {"out"});
    }
}

TEST_P(GpuMeaning, AnyNameStaysHarmless) {
    const std::string algorithm = R"(Var x("threadIdx"), xo("global"), xi("kernel");
Expr total = x;
std::vector<Func> stages;
for (std::string name : {"local", "constant", "half", "float4", "uint", "blockIdx", "warpSize", "barrier", "min", "abs",
                         "class", "restrict", "status", "shared_memory", "NULL", "M_PI", "CLK_LOCAL_MEM_FENCE", "errno",
                         "cl_khr_fp64", "hipStreamDefault", "cudaStreamDefault", "get_local_id", "lw_array", "div_i32",
                         "9", "größe", "a\"b\\", "why??/", "*/ $0 {} %s"}) {
    Param<int> scalar(name + " ", 3);
    Func f(name);
    f(x) = min(abs(x - scalar), 9) + x / scalar;
    total += f(x);
    stages.push_back(f);
}
Func out("out");
out(x) = total;
)";
    const std::string schedule = R"(out.gpu_tile(x, xo, xi, 4);
for (Func f : stages) f.compute_at(out, xo).gpu_threads(x);
stages.back().compute_root();
stages[stages.size() - 2].compute_root();
for (int i = 1; i <= 2; i++) stages[stages.size() - i].gpu_blocks(x);
)";
    expect_same_as_on_cpu(algorithm, schedule, "8", {"out"});
}

INSTANTIATE_TEST_SUITE_P(, GpuMeaning, testing::ValuesIn(gpu_apis()), testing::PrintToStringParamName());

} // namespace
} // namespace lw
