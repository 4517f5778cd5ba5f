// Halide's types, operators and definitions.

#include "engine/ir/evaluate.h"
#include "engine/ir/print.h"
#include "tests/unit/front/reading.h"

namespace lw {
namespace {

using testing::HasSubstr;

const std::string typed_values =
    "using namespace Halide::ConciseCasts; Var x, y; Func f, g; RDom r(0, 3), q(0, 2, 0, 2);"
    "Expr u = u8(x), s = i16(x), w = u32(x), v = f32(x), d = f64(x), b = x > 0;\n";

std::optional<Scalar> value_at(const FrontResult& result, const Func& func, Expr e, int x) {
    Evaluator evaluator(*result.pipeline->ir);
    evaluator.set(func.args[0], Scalar::from_int(Type::index(), x));
    return evaluator.value(e);
}

/// The type and value of an expression in `x`, such as "uint8 44".
std::string computed(const std::string& expression, int x) {
    const FrontResult result = read(typed_values + "f(x) = " + expression + ";");
    const Func& f = func_named(result, "f");
    const Scalar value = value_at(result, f, definition_of(result, "f"), x).value();
    return value.type.is_float() ? fmt::format("{} {:.5g}", to_string(value.type), value.to_double())
                                 : fmt::format("{} {}", to_string(value.type), value.payload);
}

void expect_computed(int x, const std::vector<Example>& examples) {
    for (const auto& [text, expected] : examples) {
        EXPECT_EQ(computed(text, x), expected) << text;
    }
}

TEST(Algorithm, OperandsArePromoted) {
    expect_computed(200, {
                             {"u + 100", "uint8 44"},
                             {"u + Expr(100)", "int32 300"},
                             {"u + s", "int16 400"},
                             {"u + i8(x)", "int8 -112"},
                             {"w * u", "uint32 40000"},
                             {"w - s", "int32 0"},
                             {"u * 0.5f", "float32 100"},
                             {"v + d", "float64 400"},
                             {"b * u", "uint8 200"},
                             {"b + b", "bool 0"},
                             {"255 - u", "uint8 55"},
                             {"-u", "uint8 56"},
                             {"u > 100", "bool 1"},
                             {"100 >= u", "bool 0"},
                             {"min(3, 4, u)", "uint8 3"},
                             {"max(u, s, 300)", "int16 300"},
                             {"u << s - 198", "uint16 800"},
                             {"u >> -1", "uint8 144"},
                             {"1 << u / 100", "int32 4"},
                             {"w & 0xf0u", "uint32 192"},
                             {"b ^ b", "bool 0"},
                             {"~u", "uint8 55"},
                             {"Expr(uint16_t(7))", "uint16 7"},
                             {"Expr(true)", "int32 1"},
                             {"select(b, u, 300)", "uint8 200"},
                             {"select(b, i16(-1), 5)", "int32 -1"},
                             {"select(!b, 1, x < 0, 2, v)", "float32 200"},
                             {"clamp(u, 0, 99)", "uint8 99"},
                             {"clamp(v, 0, 1)", "float32 1"},
                             {"clamp(s, u + 1, 500)", "int16 201"},
                         });
}

TEST(Algorithm, HostNumbersAndExprsDivideDifferently) {
    expect_computed(
        -7, {{"x / 2", "int32 -4"}, {"x % 2", "int32 1"}, {"x * 0 + -7 / 2", "int32 -3"}, {"x / 0", "int32 0"}});
}

TEST(Algorithm, CompoundAssignmentKeepsItsTypeAndWarnsOfLostFractions) {
    EXPECT_EQ(computed("(u += 300)", 1), "uint8 45");
    EXPECT_THAT(printed_by("Expr total = 0; for (int i : {1, 2}) total += 0.5f;"),
                testing::MatchesRegex("1:38: '\\+=' keeps[^:]*int32"));
}

TEST(Algorithm, FunctionsGiveHalidesValues) {
    expect_computed(-5, {
                            {"abs(s)", "uint16 5"},
                            {"absd(u, u8(3))", "uint8 248"},
                            {"pow(x, 3)", "int32 -125"},
                            {"pow(v, -2)", "float32 0.04"},
                            {"pow(2, v)", "float32 0.03125"},
                            {"round(v / 2)", "float32 -2"},
                            {"floor(x)", "float32 -5"},
                            {"fract(v / 4)", "float32 -0.25"},
                            {"hypot(x, 12)", "float32 13"},
                            {"sqrt(-d)", "float64 2.2361"},
                            {"asinh(v)", "float32 -2.3124"},
                            {"acosh(-v)", "float32 2.2924"},
                            {"atanh(v / 10)", "float32 -0.54931"},
                            {"erf(v / 10)", "float32 -0.5205"},
                            {"fast_inverse_sqrt(v + 9)", "float32 0.5"},
                            {"is_nan(sqrt(v))", "bool 1"},
                            {"is_inf(exp(v * v * 9))", "bool 1"},
                            {"is_finite(d)", "bool 1"},
                            {"u8_sat(x)", "uint8 0"},
                            {"i8_sat(u)", "int8 127"},
                            {"i32_sat(w)", "int32 2147483647"},
                            {"i8_sat(v * 99)", "int8 -128"},
                            {"reinterpret<uint32_t>(v)", "uint32 3231711232"},
                            {"mux(x + 6, {u, u8(7), u})", "uint8 7"},
                            {"mux(x, {1, 2})", "int32 2"},
                            {"popcount(s)", "int16 15"},
                            {"count_leading_zeros(w >> 9)", "uint32 9"},
                            {"count_trailing_zeros(s * 8)", "int16 3"},
                            {"count_leading_zeros(u * 0)", "uint8 8"},
                            {"popcount(i64(x))", "int64 63"},
                            {"div_round_to_zero(x, 2)", "int32 -2"},
                            {"mod_round_to_zero(x, -2)", "int32 -1"},
                            {"widening_sub(u8(1), u)", "int16 -250"},
                            {"widening_mul(u, i8(-2))", "int16 -502"},
                            {"saturating_add(u, u)", "uint8 255"},
                            {"saturating_sub(u8(1), u)", "uint8 0"},
                            {"rounding_halving_add(u, u8(254))", "uint8 253"},
                            {"lerp(u8(10), u, u8(128))", "uint8 131"},
                            {"lerp(i8(-100), i8(100), u16(65535))", "int8 100"},
                            {"lerp(u16(0), u16(65535), u8(1))", "uint16 257"},
                            {"lerp(0, 10, 0.25f + v * 0)", "int32 2"},
                            {"lerp(v, 5, u8(51))", "float32 -3"},
                            {"Float(32).min()", "float32 -inf"},
                            {"UInt(8).widen().max()", "uint16 65535"},
                        });
}

TEST(Algorithm, WhatHalideRefusesOfOperandsIsRefused) {
    expect_refused(typed_values, {
                                     {"u + 256;", "256 does not fit in uint8"},
                                     {"u + -1;", "-1 does not fit"},
                                     {"b * 5;", "5 does not fit in bool"},
                                     {"v + 16777217;", "does not fit in float32"},
                                     {"x * 0.5;", "2:5: Halide does not take a 'double'"},
                                     {"x + sizeof(int);", "'uint64_t'"},
                                     {"u & s;", "both sides signed or both unsigned"},
                                     {"v << 1;", "needs integers"},
                                     {"b && u;", "must be bool"},
                                     {"!u;", "must be bool"},
                                     {"select(u, 1, 2);", "must be bool"},
                                     {"select(b, u, s);", "uint8 and int16"},
                                     {"select(b, 1, b, 2);", "one last value"},
                                     {"clamp(v, 0, x);", "'clamp'"},
                                     {"clamp(u, 0, 300);", "'clamp'"},
                                     {"clamp(x, 0.5f, 1.0f);", "'clamp'"},
                                     {"mux(x, {u, 3});", "one type"},
                                     {"lerp(u, u, x);", "weight"},
                                     {"reinterpret<float>(u);", "keeps the bits"},
                                     {"min(1, 2);", "std::min"},
                                     {"Expr e; e + 1;", "2:9: this Expr is undefined"},
                                     {"if (x > 1) {}", "no value until the pipeline runs"},
                                     {"int n = x;", "no value until the pipeline runs"},
                                     {"f + 1;", "cannot be applied to 'Func'"},
                                 });
    const FrontResult result = read("Var x; x * 0.5;");
    EXPECT_EQ(result.diagnostics.all().at(0).repair.value().replacement, "0.5f");
}

TEST(Algorithm, DefinitionsAreChecked) {
    expect_refused(typed_values, {
                                     {"f(0) = 1;", "must be a plain Var"},
                                     {"f(x, x) = 1;", "'x' stands twice"},
                                     {"f(x) = y;", "uses 'y'"},
                                     {"f(x) = r;", "reduction variable 'r'"},
                                     {"g(x) = f(x);", "2:8: 'f' is called before it is defined"},
                                     {"f(x) = 0; g(x) = f(x, x);", "'f' has 1 dimension, but is given 2"},
                                     {"f(x) = 0; g(x) = f(w);", "index 1 of 'f' is uint32"},
                                     {"f(x) = u; f(x) += 1;", "this update of 'f' is int32"},
                                     {"f(x) = v; f(x) = 0;", "first definition is float32"},
                                     {"f(x, y) = 0; f(y, x) = 1;", "must then stand bare"},
                                     {"f(x) = 0; f(r) = x;", "must then stand bare"},
                                     {"f(x) = 0; f(x) = f(x - 1);", "with a bare 'x'"},
                                     {"f(x) = 0; f(r) = q.x;", "two RDoms"},
                                     {"f(x) = 0; g(x) = f(x); f(x) = 1;", "already uses it"},
                                     {"f(x) = 0; f(q) = 1;", "name one of them"},
                                     {"r.y;", "only 1 dimension"},
                                     {"RDom t(0, x);", "cannot depend on 'x'"},
                                     {"RDom t(0, 1.5f);", "must fit in int32"},
                                     {"RVar t; f(x) = 0; f(t) = 1;", "belongs to no RDom"},
                                     {"f(x) = sum(x);", "uses no RDom"},
                                     {"f(x) = sum(r + q.x);", "two RDoms"},
                                     {"Func h(UInt(8), 1, \"h\"); h(x) = 0;", "declared to hold uint8"},
                                 });
}

TEST(Algorithm, AnUpdateOfAnUndefinedFuncStartsFromTheIdentity) {
    const FrontResult result = read(typed_values + "f(x, r) *= u; g(x) += f(x, q.y);");
    EXPECT_EQ(definition_of(result, "f")->scalar(), Scalar::from_int(Type::unsigned_int(8), 1));
    EXPECT_EQ(definition_of(result, "g")->scalar(), Scalar::from_int(Type::unsigned_int(8), 0));
    EXPECT_EQ(definition_of(result, "f", 1)->op, Op::Mul);
    // An update runs over all of its RDom, even the dimensions that it does not use.
    EXPECT_EQ(result.pipeline->stages[func_named(result, "g").stages[1]].domain.size(), 2);
}

TEST(Algorithm, AnInlineReductionIsAFuncOverItsFreeVariables) {
    const FrontResult result = read(typed_values + "f(x, y) = maximum(q, sum(r, v * r + q.x));");
    const Pipeline& pipeline = *result.pipeline;
    const Func& sum = func_named(result, "sum");
    ASSERT_EQ(sum.args.size(), 2);
    EXPECT_EQ((*pipeline.ir)[sum.args[1]].role, VarRole::Pure);
    EXPECT_EQ(pipeline.stages[sum.stages[1]].domain.size(), 1);
    EXPECT_EQ(func_named(result, "maximum").args.size(), 1);
    EXPECT_EQ(definition_of(result, "maximum")->scalar().to_double(), -std::numeric_limits<double>::infinity());
    EXPECT_EQ(definition_of(result, "maximum", 1)->op, Op::Max);
}

TEST(Algorithm, BoundaryConditionsFoldCoordinates) {
    const std::vector<Example> examples = {{"repeat_edge", "1111123333"},
                                           {"repeat_image", "3123123123"},
                                           {"mirror_image", "3321123321"},
                                           {"mirror_interior", "1232123212"}};
    for (const auto& [name, expected] : examples) {
        const FrontResult result =
            read("Var x; Func f; f(x) = x; Func g = BoundaryConditions::" + name + "(f, {{1, 3}}); g.realize({1});");
        std::string read_from;
        for (int x = -3; x < 7; x++) {
            const Expr coordinate = definition_of(result, "g")->args[0];
            read_from += std::to_string(value_at(result, func_named(result, "g"), coordinate, x).value().payload);
        }
        EXPECT_EQ(read_from, expected) << name;
    }
}

TEST(Algorithm, AConstantExteriorGuardsOnlyTheBoundedDimensions) {
    const FrontResult result =
        read("Var x, y; Func f; f(x, y) = cast<uint8_t>(x);"
             "Func g = BoundaryConditions::constant_exterior(f, 9, {{1, 3}, {Expr(), Expr()}}); g.realize({1, 1});");
    const Expr value = definition_of(result, "g");
    ASSERT_EQ(value->op, Op::Select);
    EXPECT_EQ(value->args[1]->scalar(), Scalar::from_int(Type::unsigned_int(8), 9));
    EXPECT_EQ(value->args[2]->args[0]->op, Op::Call);
    for (int x = 0; x < 5; x++) {
        EXPECT_EQ(value_at(result, func_named(result, "g"), value->args[0], x).value().payload, x < 1 || x > 3) << x;
    }
}

TEST(Algorithm, ThePlaceholderStandsForTheRemainingDimensions) {
    const FrontResult result = read("ImageParam in(Int(32), 3); Var x; Func f; f(x, _) = in(_, x);");
    std::string names;
    for (const VarId var : func_named(result, "f").args) {
        names += (*result.pipeline->ir)[var].name;
    }
    EXPECT_EQ(names, "x_0_1");
    EXPECT_THAT(to_string(definition_of(result, "f")), HasSubstr("_0, _1, x"));
}

} // namespace
} // namespace lw
