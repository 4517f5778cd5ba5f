// Kernels against the same algorithm on the CPU, without a schedule.

#include "tests/exports/gpu/apis.h"
#include "tests/exports/meanings.h"

namespace lw {
namespace {

class GpuMeaning : public ApiTest {
protected:
    void expect_same_as_on_cpu(const Meaning& meaning, const std::string& schedule) {
        expect_same_as_unscheduled(scratch, meaning, schedule, [&](const std::string& sketch, const auto& words) {
            build_executable(scratch, api(), sketch, {"--target", meaning.target});
            return run_export(scratch, words);
        });
    }
};

TEST_P(GpuMeaning, IntegerOperatorsOnAllTypes) {
    expect_same_as_on_cpu(integer_operators(), "out.gpu_blocks(y, c).gpu_threads(x);");
}

TEST_P(GpuMeaning, StrictFloatsAreExact) {
    expect_same_as_on_cpu(strict_floats(), "out.gpu_blocks(x, y, c);");
}

TEST_P(GpuMeaning, FunctionsOfFloats) {
    expect_same_as_on_cpu(functions_of_floats(), "out.gpu_blocks(x, c);");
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
        expect_same_as_on_cpu({algorithm, "7,28"}, replaced(schedule, "MEMORY", memory));
    }
}

TEST_P(GpuMeaning, AGuardMayStandLastInABranchWithABarrier) {
    const std::string algorithm = R"(Param<int> p("p", 3);
Var x("x"), y("y"), yi("yi");
Func f("f"), out("out");
f(x, y) = x + y * 7;
f(x, y) = (f(x, y) * 3 + x * 5 + y) % 251;
out(x, y) = select(p > 1, f(x - 2, y - 1) + f(x + 1, y + 1), 7);
)";
    const std::string schedule = R"(out.split(y, y, yi, 3, TailStrategy::GuardWithIf).gpu(y, yi);
f.compute_at(out, y).store_in(MemoryType::Heap).gpu_threads(x).update().unscheduled();
)";
    expect_same_as_on_cpu({algorithm, "6,9"}, schedule);
}

TEST_P(GpuMeaning, KernelsReadWhatIsMemoizedAndWhatAnotherThreadWrites) {
    const std::string algorithm = R"(Param<int> p("p", 3);
Var x("x"), y("y");
Func table("table"), f("f"), g("g"), out("out");
table(x) = x * p;
f(x, y) = x + y * 7 + table(x % 8);
g(x, y) = f(x, y) + f(x, y + 1) * 3;
out(x, y) = g(x, y) + g(x + 1, y);
)";
    const std::string schedule = R"(table.compute_root().memoize().gpu_blocks(x);
f.compute_at(out, y).async();
g.compute_at(out, y).gpu_blocks(x);
)";
    expect_same_as_on_cpu({algorithm, "30,40"}, schedule);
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
    expect_same_as_on_cpu({algorithm, "8"}, schedule);
}

INSTANTIATE_TEST_SUITE_P(, GpuMeaning, testing::ValuesIn(spread_of_apis()), testing::PrintToStringParamName());

} // namespace
} // namespace lw
