// Halide's types, operators and definitions.

#include "engine/ir/evaluate.h"
#include "engine/ir/print.h"
#include "engine/pipeline/reference/reference.h"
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

/// What `g` holds from 0 to 3, with a slash between the values of a Tuple and `?` where nothing is stored.
std::string first_points(const std::string& code) {
    const FrontResult result = read(typed_values + code + " g.compile_to_c();");
    const FuncId g = result.pipeline.value().outputs[0].func;
    Reference reference(*result.pipeline, {.read = [](auto...) { return std::nullopt; }});
    std::string points;
    for (const int64_t x : {0, 1, 2, 3}) {
        for (int i = 0; i < std::ssize(result.pipeline->funcs[g].types); i++) {
            const Meaning meaning = reference.at(g, {&x, 1}, i);
            points += i > 0 ? "/" : x > 0 ? " " : "";
            points += meaning.state == Meaning::State::Known ? fmt::format("{}", meaning.value.to_double()) : "?";
        }
    }
    return points;
}

void expect_points(const std::vector<Example>& examples) {
    for (const auto& [text, expected] : examples) {
        EXPECT_EQ(first_points(text), expected) << text;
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

TEST(Algorithm, TheRarerFunctionsGiveHalidesValues) {
    expect_computed(-5, {
                            {"fast_integer_divide(x, u8(1))", "int32 -5"},
                            {"fast_integer_divide(u16(x), u * 0)", "uint16 255"},
                            {"fast_integer_modulo(x, u * 0)", "int32 -5"},
                            {"reinterpret<uint64_t>(concat_bits({v * 0, v})) >> 32", "uint64 3231711232"},
                            {"extract_bits<bool>(u, 2)", "bool 0"},
                            {"popcount(!b)", "bool 1"},
                            {"widening_add(b, !b)", "uint8 1"},
                            {"saturating_add(v, v)", "float32 -10"},
                            {"likely_if_innermost(memoize_tag(u, x, v))", "uint8 251"},
                            {"unsafe_promise_clamped(x, Expr(), 9)", "int32 -5"},
                            {"target_arch_is(Target::X86) && target_has_feature(Target::AVX2)", "bool 1"},
                            {"target_os_is(Target::Windows)", "bool 0"},
                            {"target_bits() + target_natural_vector_size<int16_t>()", "int32 80"},
                            {"evaluate<float>(sqrt(Expr(16)))", "float32 4"},
                            {"Internal::make_const(UInt(8), 7) + Internal::make_two(UInt(8))", "uint8 9"},
                            {"Internal::lossless_cast(Int(16), i32(u))", "int16 251"},
                            {"(Internal::match_types(u, v), u)", "float32 251"},
                        });
}

TEST(Algorithm, StrictFloatHoldsForTheWholePipeline) {
    EXPECT_FALSE(read(typed_values + "f(x) = v + 1;").pipeline->strict_float);
    EXPECT_TRUE(read(typed_values + "f(x) = strict_float(v + 1);").pipeline->strict_float);
}

TEST(Algorithm, TuplesHoldSeveralValues) {
    expect_points({
        {"g(x) = {x, v / 2};", "0/0 1/0.5 2/1 3/1.5"},
        {"f(x) = Tuple(std::vector<Expr>{x, 7}); g(x) = f(x); g(x) = {g(x)[1], g(x)[0]};", "7/0 7/1 7/2 7/3"},
        {"g(x) += {r + x, u}; g(x)[1] *= u8(100); g(2)[0] = 0;", "3/0 6/44 0/88 12/132"},
        {"f(x) = {x, 2}; g(x) *= f(x); g(x) -= f(1);", "-1/0 0/0 1/0 2/0"},
        {"Tuple t(x, x), k = t; k[1] = 9; g(x) = select(x < 1, t, x < 3, k, {5, 6});", "0/0 1/9 2/9 5/6"},
        {"g(x) = select(Tuple(x < 1, x < 3), {1, 2}, {3, 4});", "1/2 3/2 3/2 3/4"},
        {"f(x) = {x, -x}; g(x) = tuple_select(b, f(x + 1), f(9));", "9/-9 2/-2 3/-3 4/-4"},
        {"g(x) = mux(x, {Tuple(1, 2), Tuple(3, x)});", "1/2 3/1 3/2 3/3"},
        {"f(x) = {4, 5, 6}; g(x) = mux(x, Tuple(f(x)));", "4 5 6 6"},
        {"f(x) = {x, u}; g = BoundaryConditions::constant_exterior(f, {-1, 9}, 1, 2);", "-1/9 1/1 2/2 -1/9"},
    });
}

TEST(Algorithm, UpdatesSkipAndScatter) {
    expect_points({
        {"r.where(r < x && r != 1); g(x) += r + 1;", "0 1 1 4"},
        {"q.where(q.x != q.y); q.where(true); g(x) = 0; g(q.x + 2 * q.y) = 1;", "0 1 1 0"},
        {"g(x) = undef<int>(); g(r) = select(r != 1, r, undef(Int(32)));", "0 ? 2 ?"},
        {"g(x) = x; g(scatter(0, 3)) = 10 * g(gather(3, 0));", "30 1 2 0"},
    });
}

TEST(Algorithm, ReductionsAndLambdasDefineFuncs) {
    expect_points({
        {"g(x) = argmin(absd(q.x + q.y, x));", "0/0/0 1/0/0 1/1/0 1/1/1"},
        {"g(x) = argmax(r, min(r, x), \"best\");", "0/0 1/1 2/2 2/2"},
        {"g(x) = saturating_sum(u * 40 + u8(r));", "3 123 243 255"},
        {"f.compute_root(); sum(r * x, f); g(x) = f(x + 1);", "3 6 9 12"},
        {"g = lambda(y, y * y);", "0 1 4 9"},
        {"g = Func(_0 + 1);", "1 2 3 4"},
    });
}

/// The values are those of Halide 21, in a process that does nothing else.
TEST(Algorithm, RandomNumbersAreHalidesUnderAnySchedule) {
    const std::string code =
        "RDom t(0, 2); f(x) = random_int(x / 2) % 1000; g(x) = f(x); g(x) += i32(random_float() * 1000) * t;";
    expect_points({{code, "487 1520 1039 1027"}, {code + "f.compute_root().vectorize(x, 4);", "487 1520 1039 1027"}});
}

TEST(Algorithm, PrintAndRequireKeepTheirWords) {
    const std::vector<Example> examples = {
        {"print(x, \"{is}\", v)", "{} {{is}} {}"},
        {"print_when(b, {x, u})", "{} {}"},
        {"require(b, x, \"not\", u)", "not {}"},
        {"require(x > 2, x)", "x > 2"},
    };
    for (const auto& [text, expected] : examples) {
        const FrontResult result = read(fmt::format("{}f(x) = {};", typed_values, text));
        const Expr e = definition_of(result, "f");
        EXPECT_EQ(result.pipeline->ir->texts[TextId{static_cast<int32_t>(e->payload)}], expected);
        EXPECT_EQ(e->op, text.starts_with("print") ? Op::Print : Op::Require);
        EXPECT_EQ(to_string(e->args[0]), "x");
    }
    EXPECT_THROW(first_points("g(x) = require(x < 3, x);"), RequirementFailed);
}

TEST(Algorithm, FuncsAndTypesAnswerQuestions) {
    const std::string code = typed_values + "Func h({Int(32), UInt(8)}, 1, \"h\"); f(x) = {x, v}; f(r) = {r, 0.5f};";
    const std::vector<Example> examples = {
        {"h.outputs() << h.types()[1] << h.dimensions() << h.defined()", "2uint810"},
        {"f(x).size() << f(x)[1].index() << f.values()[1].type() << f.update_values().size()", "21float322"},
        {"f.update_args()[0].same_as(r) << u.same_as(u) << u.same_as(u8(x)) << r.same_as(q)", "1100"},
        {"Var::implicit(7).same_as(_7) << Var(_9).implicit_index() << x.is_implicit() << Var(_).is_placeholder()",
         "1901"},
        {"(Bool().code() == Type::UInt) << Type(Type::Int, 8, 1).can_overflow() << Int(32).can_overflow()", "110"},
        {"Int(16).can_represent(UInt(8)) << UInt(8).can_represent(256.0) << Int(8).is_min(int64_t{-128})", "101"},
    };
    for (const auto& [text, expected] : examples) {
        EXPECT_EQ(printed_by(fmt::format("{}std::cout << {};", code, text)), expected) << text;
    }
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
                                     {"lerp(i64(x), i64(x), u);", "64-bit"},
                                     {"widen_right_add(s, u);", "half as wide"},
                                     {"widening_mul(i64(x), s);", "128 bits"},
                                     {"mul_shift_right(u, u, x);", "must be unsigned"},
                                     {"concat_bits({u, u, u});", "is given 3"},
                                     {"fast_integer_divide(x, x);", "divides by a uint8"},
                                     {"random_float(v);", "the seed of 'random_float'"},
                                     {"gather(u, s);", "uint8 and int16"},
                                     {"gather(x, gather(x, y));", "cannot hold another"},
                                     {"require(u, x);", "the condition of 'require' must be bool"},
                                     {"select(b, {x, x}, {x, x, x});", "have 2 and 3 values"},
                                     {"Tuple(x, y) + 1;", "'Tuple'"},
                                     {"Tuple(x, y)[2];", "out of range"},
                                     {"f16(x);", "'f16', a 16-bit float, is not supported"},
                                     {"cast<bfloat16_t>(x);", "'bfloat16_t', a 16-bit float"},
                                     {"cast(Float(16), 1);", "'Float(16)', a 16-bit float"},
                                     {"f.define_extern(\"e\", {}, Int(32), 1);", "'define_extern' is not supported"},
                                     {"f(x) = 0; f.hexagon();", "'hexagon' is not supported"},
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
    expect_refused(
        typed_values,
        {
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
            {"Func h({Int(32), Int(8)}, 1, \"h\"); h(x) = {x, x};", "value [1] of 'h' is declared to hold int8"},
            {"f(x) = {x, x}; f(x) += 1;", "has one value, but its first definition has 2 values"},
            {"f(x) = {x, u}; f(x)[1] = x;", "value [1] of this update of 'f' is int32"},
            {"f(x) = {x, x}; f(x)[2];", "'f' has no value [2]"},
            {"f(x)[0] = 1;", "'f' is not defined yet"},
            {"f(x) += r; r.where(r > 0);", "takes no more conditions"},
            {"r.where(r < y); f(x) += r;", "uses 'y'"},
            {"r.where(r < x); sum(r);", "has a condition on 'x'"},
            {"r.where(r);", "the condition of 'where' must be bool"},
            {"f(x) = 0; sum(r, r, f);", "'f' is already defined"},
            {"f(x) = gather(1, 2);", "only in an update"},
            {"f(x) = 0; f(scatter(0, 1)) = gather(1, 2, 3);", "has 3 alternatives"},
            {"RDom t(0, random_int());", "a random number"},
            {"f(x) = {x, x}; BoundaryConditions::constant_exterior(f, 0, {{0, 1}});", "as many values"},
        });
}

TEST(Algorithm, FixesMendDefinitions) {
    const std::vector<Example> examples = {
        {"f(x) = 0; f(x) += v;", "f(x) = cast<float>(0); f(x) += v;"},
        {"f(x) = v; f(x) = 0;", "f(x) = v; f(x) = cast<float>(0);"},
        {"f(x) = 0; g(x) = f((v + 1) / 2);", "f(x) = 0; g(x) = f(cast<int32_t>((v + 1) / 2));"},
        {"f(x) = {x, x}; g(x) = f(x) + 1;", "f(x) = {x, x}; g(x) = f(x)[0] + 1;"},
        {"f(x) = x; g(x) = f(x)[0];", "f(x) = x; g(x) = f(x);"},
        {"f(x) = {x, x}; f.type();", "f(x) = {x, x}; f.types();"},
    };
    for (const auto& [text, expected] : examples) {
        std::string source = typed_values + text;
        const Diagnostic::Fix fix = read(source).diagnostics.all().at(0).repair.value();
        source.replace(fix.span.begin, fix.span.end - fix.span.begin, fix.replacement);
        EXPECT_EQ(source, typed_values + expected);
        EXPECT_EQ(errors_in(source), "");
    }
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
