// Exported C against the same algorithm without a schedule, for each kind of vector that it defines.

#include "tests/exports/meanings.h"
#include "tests/exports/toolchain.h"

#include "engine/target/target.h"

#include <fmt/ranges.h>

namespace lw {
namespace {

struct Vectors {
    std::string name;
    std::string compiler;
    /// The feature that this machine needs, if any.
    std::string feature;
};

void PrintTo(const Vectors& vectors, std::ostream* out) {
    *out << vectors.compiler;
}

std::vector<Vectors> kinds_of_vectors() {
    std::vector<Vectors> kinds{{"GccWidest", "gcc -march=native"}, {"ClangNarrow", "clang-19"}};
    if (std::getenv("LOOPWRIGHT_ALL_CASES")) {
        kinds.insert(kinds.end(), {{"GccAvx2", "gcc -O2 -mavx2 -mfma", "avx2"},
                                   {"GccNarrow", "gcc -O1"},
                                   {"GccPlain", "gcc -DLW_PLAIN_VECTORS"},
                                   {"ClangWidest", "clang-19 -O2 -march=native"},
                                   {"Cpp", "g++ -x c++ -march=native"}});
    }
    return kinds;
}

class SourceMeaning : public testing::TestWithParam<Vectors> {
protected:
    void SetUp() override {
        const Vectors& vectors = GetParam();
        if (!has_program(vectors.compiler.substr(0, vectors.compiler.find(' '))) ||
            (!vectors.feature.empty() && !host_target().implies(vectors.feature))) {
            GTEST_SKIP() << "this machine cannot run " << vectors.compiler;
        }
    }

    void expect_same(const Meaning& meaning, const std::string& schedule) {
        const Scratch scratch;
        expect_same_as_unscheduled(scratch, meaning, schedule, [&](const std::string& sketch, const auto& words) {
            const Outcome exported = run_loopwright(scratch, {"export", sketch, "--to", "c", "--form", "executable",
                                                              "--target", meaning.target, "--output", "."});
            EXPECT_EQ(exported.status, 0) << exported.err;
            return run_shell(scratch,
                             fmt::format("{} {} {} *.c -o program -lm -pthread && ./program {}", GetParam().compiler,
                                         strict_warnings, sanitizers, fmt::join(words, " ")));
        });
    }
};

TEST_P(SourceMeaning, IntegerOperatorsOnAllTypes) {
    expect_same(integer_operators(), "out.vectorize(x, 16);");
}

TEST_P(SourceMeaning, IntegerOperatorsOnScalars) {
    expect_same(integer_operators(), "");
}

TEST_P(SourceMeaning, StrictFloatsAreExact) {
    expect_same(strict_floats(), "out.vectorize(x, 7);");
}

TEST_P(SourceMeaning, FunctionsOfFloats) {
    expect_same(functions_of_floats(), "out.vectorize(x, 8);");
}

TEST_P(SourceMeaning, FixedPointIdioms) {
    Meaning meaning = integer_operators();
    meaning.algorithm = R"(ImageParam in(Int(64), 1, "in");
Var x("x"), y("y"), c("c");
std::vector<Expr> hashes;
for (Type type : {Int(8), UInt(8), Int(16), UInt(16), Int(32), UInt(32)}) {
    Expr a = cast(type, in(x % 25)), b = cast(type, in(y));
    Expr hash = cast<uint32_t>(0);
    for (Expr value : {saturating_add(a, b), saturating_sub(a, b), halving_add(a, b), rounding_halving_add(a, b),
                       mul_shift_right(a, b, type.bits()), rounding_mul_shift_right(a, b, type.bits() - 1),
                       rounding_shift_right(a, 3), widening_mul(a, b) >> 5, lerp(a, b, cast<uint8_t>(x))}) {
        hash = hash * 1000003 + cast<uint32_t>(value);
    }
    hashes.push_back(hash);
}
Func out("out");
out(x, y, c) = mux(c, hashes);
)";
    meaning.extents = "32,25,6";
    expect_same(meaning, "out.vectorize(x, 32);");
}

// Buffers on the heap are guarded by the sanitizer, so a lane too many would show.
TEST_P(SourceMeaning, EveryWayThroughMemory) {
    const std::string algorithm = R"(Var x("x"), c("c"), k("k"), xi("xi");
RDom r(0, 12);
std::vector<Expr> values;
std::vector<Func> sources, spread, packed, sums, flags;
for (Type type : {UInt(8), Float(32)}) {
    Func source, scattered, channels, sum, flag;
    source(x) = cast(type, (x * 37 + 11) % 101);
    scattered(x) = cast(type, 1);
    scattered(r * 5 % 12) = source(r);
    channels(k, x) = source(x) + cast(type, k);
    sum(x) = cast<int>(0);
    sum(x) += cast<int>(source(x + r));
    flag(x) = source(x) > 40;
    for (Expr value : std::vector<Expr>{source(2 * x), source(2 * x + 1), source(2 * x + 2), source(3 * x + 1), source(40 - x), source(11 * x), source(x / 2),
                       source(clamp(x - 2, 0, 9)), source(x * x % 13), scattered(x), channels(x % 3, x), sum(x),
                       select(flag(x) && !flag(x + 1), 5, cast<int>(flag(x + 2)))}) {
        values.push_back(cast<int>(value));
    }
    sources.push_back(source), spread.push_back(scattered), packed.push_back(channels), sums.push_back(sum);
    flags.push_back(flag);
}
Func out("out");
out(x, c) = mux(c, values);
)";
    const std::string schedule = R"(for (int i = 0; i < 2; i++) {
    sources[i].compute_root().vectorize(x, LANES, TailStrategy::Predicate);
    spread[i].compute_root().update().allow_race_conditions().vectorize(r, LANES / 2 + 1);
    packed[i].compute_root().bound(k, 0, 3).unroll(k).vectorize(x, LANES, TailStrategy::GuardWithIf);
    sums[i].compute_root().update().atomic().vectorize(r, LANES == 16 ? 4 : 3);
    flags[i].compute_root().vectorize(x, LANES);
}
out.vectorize(x, LANES, TailStrategy::GuardWithIf);
)";
    for (const int lanes : {6, 16}) {
        expect_same({algorithm, "37,26"}, fmt::format("const int LANES = {};\n{}", lanes, schedule));
    }
}

INSTANTIATE_TEST_SUITE_P(, SourceMeaning, testing::ValuesIn(kinds_of_vectors()),
                         [](const auto& info) { return info.param.name; });

} // namespace
} // namespace lw
