// The instructions that common idioms get on named targets, and that their results are the interpreter's.

#include "engine/backend/llvm/listings.h"
#include "engine/backend/llvm/processors.h"
#include "tests/unit/backend/harness.h"

#include <gmock/gmock.h>

namespace lw::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* avx2 = "x86-64-linux-avx2";
constexpr const char* avx512 = "x86-64-linux-avx512_zen4";
constexpr const char* neon = "arm-64-linux-arm_dot_prod";

/// A pipeline that defines `out(x)`, from an input of each type.
class Sample {
public:
    explicit Sample(const std::string& text, const std::string& schedule = "out.vectorize(x, 32);")
        : document_(R"(ImageParam b(UInt(8), 1, "b"), sb(Int(8), 1, "sb"), w(UInt(16), 1, "w"), sw(Int(16), 1, "sw");
                       ImageParam i(Int(32), 1, "i"), real(Float(32), 1, "real");
                       using namespace Halide::ConciseCasts;
                       Var x("x"), xo("xo"), xi("xi"), c("c");
                       Func f("f"), out("out");)" +
                    text + schedule + "out.realize({64});") {}

    std::string assembly(const char* target) const {
        describe_processors();
        return to_text(
            list_assembly(document_.pipeline(), document_.lowered(), document_.sources(), *parse_target(target).target),
            ";");
    }

    /// With each set of instructions that this machine has.
    void expect_right(int64_t extent = 200, int64_t input_extent = 2048) {
        Target plain = host_target();
        plain.features.clear();
        const Arguments arguments = document_.arguments({{0, extent}}, {{0, input_extent}});
        for (const Target& target : {host_target(), plain, *parse_target(avx2).target}) {
            if (!why_cannot_run(target)) {
                EXPECT_EQ(disagreement(document_.pipeline(), document_.lowered(), arguments, target), "")
                    << to_string(target);
            }
        }
    }

private:
    Document document_;
};

struct Idiom {
    const char* value;
    const char* on_x86;
    const char* on_neon;
};

TEST(Selection, FixedPointFunctionsAreOneInstruction) {
    for (const auto& [value, on_x86, on_neon] :
         std::initializer_list<Idiom>{{"saturating_add(b(x), b(x + 1))", "vpaddusb", "uqadd"},
                                      {"saturating_sub(saturating_add(b(x), b(x + 1)), b(x + 2))", "vpsubusb", "uqsub"},
                                      {"i16_sat(i32(sw(x)) - sw(x + 1))", "vpsubsw", "sqsub"},
                                      {"i16(rounding_halving_add(b(x), b(x + 1))) - 128", "vpavgb", "urhadd"},
                                      {"u16((u32(w(x)) * w(x + 1)) >> 18)", "vpmulhuw", "umull"},
                                      {"rounding_mul_shift_right(sw(x), sw(x + 1), 15)", "vpmulhrsw", "sqrdmulh"},
                                      {"rounding_mul_shift_right(i(x), i(0), 31)", "vpmuldq", "sqrdmulh"},
                                      {"rounding_shift_right(w(x), 5)", "vpavgw", "urshr"},
                                      {"i32(sw(x)) * sw(0)", "vpmaddwd", "smull"}}) {
        SCOPED_TRACE(value);
        Sample sample(fmt::format("out(x) = {};", value));
        EXPECT_THAT(sample.assembly(avx2), HasSubstr(on_x86));
        EXPECT_THAT(sample.assembly(neon), HasSubstr(on_neon));
        sample.expect_right();
    }
}

TEST(Selection, NarrowingKeepsEveryValueAtTheEndsOfItsType) {
    // The shifts leave a few values each, so the lowest meets the lowest.
    Sample(R"(Expr s = sw(x) >> 14 << 14, t = sw(x + 1) | i16(1), big = i(x) >> 30 << 30;
              out(x) = {rounding_mul_shift_right(s, sw(x + 7) >> 14 << 14, 15),
                        rounding_mul_shift_right(big, i(x + 7) >> 30 << 30, 31), rounding_shift_right(t, 1),
                        rounding_shift_right(i(x), 9), halving_add(sb(x), sb(x + 1)), rounding_halving_add(s, t),
                        u8(min(u16(b(x)) - b(x + 1), 255)), u8(min(i16(b(x)) - b(x + 1), 255)),
                        i8_sat(i32(sb(x)) + b(x)), u8((i32(sb(x)) * 3 + b(x)) / 7), u8((i32(sb(x)) - b(x)) % 5),
                        u8(abs(i32(sb(x)) - b(x))), i16((i32(s) * t) >> 16), u8(absd(i32(sb(x)), i32(b(x)))),
                        i32(sb(x)) + b(x) * 200 + b(x + 1), i32(w(x)) + w(x + 1) + w(x + 2), u8(u32(sb(x)) >> 4),
                        u16((u32(w(x)) * w(x + 1) + 16384) >> 15), i64(u32(i(x)) >> 1) * w(x)};)")
        .expect_right(1000);
}

TEST(Selection, BytesThatAreSummedAsIntsAreSummedIn16Bits) {
    Sample sample("out(x) = u8_sat((i32(b(x)) * 5 - i32(b(x + 1)) - i32(b(x + 2)) + 1) / 3);");
    EXPECT_THAT(sample.assembly(avx2), AllOf(HasSubstr("vpackuswb"), Not(ContainsRegex("vpaddd|vpsubd|vpmovzxbd"))));
    sample.expect_right();
}

TEST(Selection, ProductsOfNeighboursAreDotProducts) {
    const auto dot = [](const char* a, const char* b, int group) {
        return Sample(fmt::format("RDom r(0, {2}, 0, 3); f(x) = 0; f(x) += i32({0}(r.x + {2} * r.y)) * {1}({2} * (x + "
                                  "r.y) + r.x); out(x) = f(x);",
                                  a, b, group),
                      "out.vectorize(x, 16); f.compute_at(out, x).vectorize(x).update().atomic().vectorize(r.x)"
                      ".reorder(r.x, x, r.y).vectorize(x);");
    };
    EXPECT_THAT(dot("b", "sb", 4).assembly(avx512), HasSubstr("vpdpbusd"));
    EXPECT_THAT(dot("b", "sb", 4).assembly(avx2), AllOf(HasSubstr("vpmaddwd"), HasSubstr("vpbroadcastd")));
    EXPECT_THAT(dot("b", "b", 4).assembly(neon), HasSubstr("udot"));
    EXPECT_THAT(dot("sw", "b", 2).assembly(avx2), HasSubstr("vpmaddwd"));
    for (const int group : {2, 3, 4}) {
        dot("b", "sb", group).expect_right();
        dot("sb", "b", group).expect_right();
        dot("b", "b", group).expect_right();
        dot("sw", "sb", group).expect_right();
    }
}

TEST(Selection, AClampedFloatIsConvertedWithoutAnotherClamp) {
    Sample sample("out(x) = i32(clamp(real(x) * 4 - 1, 0.0f, 1.0f) * 1023);");
    EXPECT_THAT(sample.assembly(avx2), AllOf(HasSubstr("vcvttps2dq"), Not(HasSubstr("vblendv"))));
    sample.expect_right();
    Sample("Expr v = clamp(real(x) * 4 - 2, -1.0f, 1.0f);"
           "out(x) = {u8(v * 255), i8(v * 129), u8(min(real(x) * 1024 - 300, 255.0f)), i32(v * 3e9f)};")
        .expect_right();
}

TEST(Selection, ATableIsReadLaneByLaneThroughOneClamp) {
    Sample sample("f(x) = b(x) / 2; out(x) = real(clamp(i32(f(x)) - f(x + 1), 0, 9));",
                  "f.compute_root(); out.vectorize(x, 8, TailStrategy::RoundUp);");
    EXPECT_THAT(sample.assembly(avx2), AllOf(HasSubstr("vinsertps"), Not(ContainsRegex("vgather|vpextrd|vpminub"))));
    sample.expect_right();
}

TEST(Selection, TheEdgeOfAnImageIsAMaskedLoad) {
    for (const char* input : {"b", "real"}) {
        Sample sample(
            fmt::format("f = BoundaryConditions::repeat_edge({}); out(x) = max(f(x - 40), f(2 * x - 3));", input));
        EXPECT_THAT(sample.assembly(avx512),
                    AllOf(ContainsRegex("\\{k[1-7]\\}"), Not(ContainsRegex("vgather|vpinsr"))));
        for (const int64_t input_extent : {1, 20, 130}) {
            sample.expect_right(200, input_extent);
        }
    }
}

TEST(Selection, AGuardedTailOfBytesStaysAVector) {
    Sample sample("out(x) = absd(b(x), b(2 * x));", "out.vectorize(x, 64, TailStrategy::GuardWithIf);");
    EXPECT_THAT(sample.assembly(avx512), ContainsRegex("vmovdqu8 +\\[[^]]*\\] \\{k[1-7]\\}"));
    for (const int64_t extent : {1, 63, 65, 200}) {
        sample.expect_right(extent, 2 * extent - 1);
    }
}

TEST(Selection, ChannelsThatLieSideBySideShareTheirLoads) {
    Sample sample("out(x) = b(3 * x) ^ (b(3 * x + 1) & b(3 * x + 2));");
    EXPECT_THAT(sample.assembly(neon), HasSubstr("ld3"));
    sample.expect_right(200, 600);
    Sample eight("Expr e = b(8 * x); for (int k = 1; k < 10; k++) e = e ^ (b(8 * x + k) + k); out(x) = e;");
    EXPECT_THAT(eight.assembly(avx2), Not(HasSubstr("vpinsrb")));
    eight.expect_right(200, 1602);
}

TEST(Selection, InterleavedStoresAreDenseEvenInATail) {
    for (const int count : {3, 8}) {
        Sample sample(fmt::format("out(x) = b(x / {0} + x % {0});", count),
                      fmt::format("out.bound(x, 0, 40 * {0}).split(x, x, c, {0}).unroll(c)"
                                  ".vectorize(x, 16, TailStrategy::GuardWithIf);",
                                  count));
        EXPECT_THAT(sample.assembly(avx512), Not(HasSubstr("vpextrb")));
        EXPECT_THAT(sample.assembly(neon), ContainsRegex(count == 3 ? "st3" : "st[24]|zip1"));
        sample.expect_right(40 * count);
    }
}

TEST(Selection, InterleavedStoresAreShuffledInAShiftedTailToo) {
    Sample sample("f(c, x) = b(x) + u8(c); out(x) = f(0, x) ^ f(2, x);",
                  "f.compute_root().bound(c, 0, 3).unroll(c).vectorize(x, 64);");
    EXPECT_THAT(sample.assembly(avx512), Not(HasSubstr("vpinsrb")));
    sample.expect_right();
}

TEST(Selection, CopiesThatAreAlikeBecomeOneVector) {
    Sample scalars("out(x) = sqrt(real(x)) * real(0) + select(i(x) > 0, real(x + 1), 2.0f);",
                   "out.unroll(x, 4, TailStrategy::RoundUp);");
    EXPECT_THAT(scalars.assembly(avx2), AllOf(HasSubstr("vsqrtps"), Not(HasSubstr("vsqrtss"))));
    scalars.expect_right();
    Sample nested("out(x) = saturating_add(b(x), b(x % 4));",
                  "out.bound(x, 0, 64).split(x, x, c, 4).vectorize(c).vectorize(x, 8);");
    EXPECT_THAT(nested.assembly(avx2), ContainsRegex("vpaddusb +ymm"));
    nested.expect_right(64);
    Sample("RDom r(1, 160); out(x) = i(x) >> 9; out(r) = out(r - 1) ^ i(r);", "out.update().unroll(r, 4);")
        .expect_right();
    Sample("f(x) = i(x) ^ 5; out(x) = f(x) ^ f(x + 1) ^ i(2 * x);", "out.unroll(x, 4); f.compute_at(out, x).unroll(x);")
        .expect_right();
}

TEST(Selection, UpsamplingByEightIsAShuffle) {
    Sample sample("out(x) = real(x / 8);", "out.bound(x, 0, 64).vectorize(x, 16);");
    EXPECT_THAT(sample.assembly(avx512), Not(ContainsRegex("vgather|vinsertps")));
    sample.expect_right(64, 8);
}

TEST(Selection, FusedChannelsAndPixelsAreDense) {
    Sample sample("f(c, x) = real(x) * c; out(x) = f(0, x) + f(2, x);",
                  "f.compute_root().bound(c, 0, 3).fuse(c, x, xo).vectorize(xo, 8);");
    EXPECT_THAT(sample.assembly(avx2), Not(HasSubstr("vextractps")));
    sample.expect_right();
}

TEST(Selection, AWindowThatSlidesAlongItsVectorsIsLoadedWhole) {
    Sample sample("f(x) = w(x) / 3; out(x) = f(x) + f(x + 5);",
                  "out.split(x, xo, xi, 16, TailStrategy::RoundUp).vectorize(xi);"
                  "f.store_root().compute_at(out, xo).vectorize(x, 16);");
    EXPECT_THAT(sample.assembly(avx2), Not(HasSubstr("vpinsrw")));
    sample.expect_right(208);
}

TEST(Selection, ARecurrenceStaysInARegister) {
    Sample sample("RDom r(1, 150); out(x) = 1.0f; out(r) = out(r - 1) * out(r - 1) * 0.5f + real(r) * 0.25f;", "");
    EXPECT_THAT(sample.assembly(avx2), Not(ContainsRegex("vmovss +xmm[0-9]+, dword ptr \\[r[a-z0-9]+ \\+ 4\\*")));
    sample.expect_right();
    Sample("RDom r(1, 150); f(x, c) = i(x + c) >> 9; f(r, c) = (f(r - 1, c) + f(r, c)) / 3;"
           "f(150 - r, c) = f(151 - r, c) ^ f(150 - r, c); out(x) = f(x, 0) + f(x, 7);",
           "f.compute_root().bound(c, 0, 8); f.update(0).reorder(c, r).vectorize(c, 4).unroll(c);"
           "f.update(1).reorder(c, r).unroll(c);")
        .expect_right();
    // Here the other copy overwrites what the turn before has stored.
    Sample("RDom r(0, 2, 2, 150); out(x) = i(x) >> 9; out(r.y - r.x) = out(r.y - r.x - 1) + 1;",
           "out.update().unroll(r.x);")
        .expect_right();
}

TEST(Selection, FastFunctionsAreCloseAndCallNoLibrary) {
    Sample sample(R"(Expr v = real(x) * 100 - 50, positive = exp(v);
                     Expr error = max(abs(fast_sin(v) - sin(v)), abs(fast_cos(v) - cos(v)), abs(fast_exp(v) / positive - 1),
                                      abs(fast_log(positive) - v) / (1 + abs(v)),
                                      abs(fast_pow(real(x), 2.2f) - pow(real(x), 2.2f)));
                     out(x) = require(error < 1e-5f, 1, "too far at", v);)");
    sample.expect_right(2000);
    EXPECT_THAT(Sample("out(x) = fast_sin(real(x)) + fast_cos(real(x));").assembly(avx2), Not(HasSubstr("call")));
}

} // namespace
} // namespace lw::test
