// Generators that use generators, aliases, stubs and older spellings. Their results are in tests/cases/generators.

#include "engine/ir/print.h"
#include "tests/unit/front/reading.h"

#include <fmt/core.h>

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// On one line, so that the body of the generator that uses it is on line 2.
constexpr std::string_view inner_class =
    "struct Inner : Halide::Generator<Inner> { GeneratorParam<int> gain{\"gain\", 2, 1, 9}; "
    "GeneratorParam<LoopLevel> level{\"level\", LoopLevel::inlined()}; Input<Func> in{\"in\", Float(32), 2}; "
    "Input<float> bias{\"bias\"}; Output<Func> out{\"out\", Float(32), 2}; Var x{\"x\"}, y{\"y\"}; Func "
    "part{\"part\"}; "
    "void generate() { part(x, y) = in(x, y) * gain; out(x, y) = part(x, y) + bias; add_requirement(bias > 0); } "
    "void schedule() { part.compute_at(level); } }; ";

std::string using_inner(const std::string& body, const std::string& members = "") {
    return std::string(inner_class) + generator_with(members, body);
}

std::vector<std::string> names_of_params(const FrontResult& result) {
    std::vector<std::string> names;
    std::ranges::transform(result.generator_params, std::back_inserter(names), &GeneratorParamInfo::name);
    return names;
}

TEST(InnerGenerators, AddNothingToThePipelinesInterface) {
    const std::string text =
        using_inner("output = apply<Inner>(input, 1.0f)->out;", "GeneratorParam<int> gain{\"gain\", 5};");
    const FrontResult result = read(text, {.bindings = {{"gain", "7"}}});
    EXPECT_THAT(to_string(definition_of(result, "part")), HasSubstr("* 2"));
    EXPECT_THAT(names_of_params(result), ElementsAre("gain"));
    EXPECT_EQ(result.pipeline->buffer_inputs.size(), 1);
    EXPECT_EQ(result.pipeline->outputs.size(), 1);
    EXPECT_TRUE(result.pipeline->scalar_inputs.empty());
    EXPECT_TRUE(result.pipeline->preconditions.empty());
}

TEST(InnerGenerators, ALevelCanBeSetAtAnyTime) {
    const std::string use = "output(x, y) = g->out(x, y);";
    for (const std::string& body :
         {"g->level.set({output, y}); g->apply(input, 1.0f);" + use,
          "g->apply(input, 1.0f);" + use + "g->level.set({output, y});",
          "LoopLevel l; g->level.set(l); g->apply(input, 1.0f);" + use + "l.set({output, y});"}) {
        const FrontResult result = read(using_inner("auto g = create<Inner>();" + body));
        const LoopLevel level = func_named(result, "part").compute.level;
        EXPECT_EQ(level.kind, LoopLevel::Kind::Loop) << body;
        EXPECT_EQ(level.func, result.pipeline->outputs[0].func) << body;
    }
}

TEST(InnerGenerators, ABufferInputCountsAsADefinitionForRandomNumbers) {
    // Halide wraps it in a Func, and its random numbers depend on how many definitions came before.
    const std::string copy = "struct Copy : Halide::Generator<Copy> { Input<Buffer<float, 2>> in{\"in\"}; "
                             "Output<Func> out{\"out\"}; void generate() { out(_) = in(_); } }; ";
    const auto noise_after = [&](const std::string& statements) {
        const FrontResult result = read(copy + generator_with("", statements + "output(x, y) = random_float();"));
        return to_string(definition_of(result, "output"));
    };
    EXPECT_EQ(noise_after("apply<Copy>(input);"), noise_after("lambda(x, x); lambda(x, x);"));
    EXPECT_NE(noise_after("apply<Copy>(input);"), noise_after("lambda(x, x);"));
}

TEST(InnerGenerators, MistakesNameTheInput) {
    const std::vector<Example> examples = {
        {"apply<Inner>(input);", "2:1: 'Inner' has 2 inputs, but is given 1"},
        {"apply<Inner>(input, 1);", "2:21: the input 'bias' takes float32, but this is int32"},
        {"apply<Inner>(input, 1.0);", "the input 'bias' takes float32, but this is float64"},
        {"apply<Inner>(1.0f, input);", "the input 'in' takes a Func, but this is 'float'"},
        {"apply<Inner>(input, input);", "the input 'bias' takes an Expr"},
        {"Func f; apply<Inner>(f, 1.0f);", "the input 'in' is given a Func that is not defined yet"},
        {"Func f; f(x) = 1.0f; apply<Inner>(f, 1.0f);", "the input 'in' takes 2 dimensions, but this has 1"},
        {"auto g = apply<Inner>(input, 1.0f); g->apply(input, 1.0f);", "this 'Inner' has been applied already"},
        {"auto g = apply<Inner>(input, 1.0f); g->gain.set(3);", "'gain' cannot be set once generate() has begun"},
        {"create<Inner>()->gain.set(30);", "30 is outside the range of 'gain'"},
        {"create<Inner>()->set_generatorparam_value(\"gian\", \"3\");", "this generator has no GeneratorParam 'gian'"},
        {"auto g = create<Inner>(); output(x, y) = g->out(x, y);", "'out' is called before it is defined"},
        {"create<Func>();", "'Func' does not derive from 'Generator'"},
        {"apply(input);", "'apply' is for a generator that create<T>() has made"},
        {"apply<G>(lambda(x, y, 1.0f));", "the input 'input' takes a Buffer or an input buffer, but this is 'Func'"},
        {"Inner g{};", "'in' is declared once generate() has begun"},
        {"apply<G>(input);", "nested too deeply"},
    };
    for (const auto& [body, expected] : examples) {
        EXPECT_THAT(errors_in(using_inner(body)), HasSubstr(expected)) << body;
    }
}

TEST(InnerGenerators, AProgramCanApplyOneToItsBuffers) {
    const FrontResult result = read(R"(
        struct Twice : Halide::Generator<Twice> {
            Input<Buffer<int, 1>> in{"in"};
            Output<Buffer<int, 1>> out{"out"};
            void generate() { Var x; out(x) = in(x) * in.dim(0).extent(); }
        };
        int main() {
            Halide::Buffer<int> data(6);
            auto g = Halide::GeneratorContext(Halide::get_jit_target_from_environment()).create<Twice>();
            g->apply(data);
            g->realize({6});
        })");
    ASSERT_TRUE(result.pipeline);
    EXPECT_THAT(result.pipeline->outputs.at(0).realized, ElementsAre(testing::FieldsAre(0, 6)));
    EXPECT_TRUE(result.pipeline->buffer_inputs.at(0).preset);
}

std::string with_alias(const std::string& alias) {
    return generator_with("GeneratorParam<int> n{\"n\", 1};", "output(x, y) = input(x, y) + n;") + alias;
}

TEST(Aliases, SetDefaultsThatABindingOverrides) {
    const std::string text = with_alias(R"(HALIDE_REGISTER_GENERATOR_ALIAS(big, g, {{"n", "40"}}))");
    EXPECT_THAT(read(text).generators, ElementsAre("g", "big"));
    EXPECT_EQ(read(text).generator_params.at(0).value, "1");
    EXPECT_THAT(to_string(definition_of(read(text, {.generator = "big"}), "output")), HasSubstr("40"));
    const FrontResult bound = read(text, {.bindings = {{"n", "7"}}, .generator = "big"});
    EXPECT_EQ(bound.generator_params.at(0).initial, "40");
    EXPECT_EQ(bound.generator_params.at(0).value, "7");
}

TEST(Aliases, MistakesAreNamed) {
    const auto errors = [](const std::string& alias) {
        return errors_in(with_alias("HALIDE_REGISTER_GENERATOR_ALIAS(" + alias + ")"), {.generator = "big"});
    };
    EXPECT_THAT(errors(R"(big, h, {{"n", "4"}})"), HasSubstr("5:1: 'big' is an alias of 'h', but no generator"));
    EXPECT_THAT(errors(R"(big, g, {{"m", "4"}})"),
                HasSubstr("the alias 'big' sets 'm', which its generator does not have"));
    EXPECT_THAT(errors(R"(big, g, {{"n", "many"}})"), HasSubstr("'n' takes a whole number"));
    EXPECT_THAT(errors(R"(g, g, {{"n", "4"}})"), HasSubstr("two generators are registered as 'g'"));
}

TEST(Stubs, AMistakeLandsOnTheCall) {
    const auto errors = [](const std::string& body) {
        return errors_in(std::string(inner_class) + "HALIDE_REGISTER_GENERATOR(Inner, inner) " +
                             generator_with("", body) + "#include \"inner.stub.h\"\n",
                         {.generator = "g"});
    };
    EXPECT_EQ(errors("output = inner::generate(this, {input, 1.0f});"), "");
    EXPECT_THAT(errors("output = inner::generate(this, {input, 1});"),
                HasSubstr("2:10: the input 'bias' takes float32"));
    EXPECT_THAT(errors("output = inner::generate(this, {input});"), HasSubstr("2:10: this Expr is undefined"));
}

/// The one notice of a text that reads without errors, and then its fix, if it has one.
std::string notice_in(const std::string& text) {
    const FrontResult result = read(text);
    const std::vector<Diagnostic>& all = result.diagnostics.all();
    if (all.size() != 1 || all[0].severity != Severity::Notice) {
        return fmt::format("{} messages: {}", all.size(), errors_in(text));
    }
    if (!all[0].repair) {
        return all[0].message;
    }
    const auto& [span, replacement] = *all[0].repair;
    const std::string mended = text.substr(0, span.begin) + replacement + text.substr(span.end);
    EXPECT_TRUE(read(mended).diagnostics.all().empty()) << mended;
    return all[0].message + ": " + replacement;
}

TEST(OlderSpellings, WorkWithANoticeThatGivesTodaysForm) {
    const std::vector<Example> examples = {
        {"BoundaryConditions::repeat_edge(f, 0, 8, 1, input.height());", ": {{0, 8}, {1, input.height()}}"},
        {"std::vector<std::pair<Expr, Expr>> box{{0, 8}}; BoundaryConditions::mirror_image(f, box);", "'Region'"},
        {"Halide::Image<float> table(4); table(0) = 1;", "today's form is 'Buffer<float>'"},
        {"Halide::Image<float> table = Buffer<float>(4);", "today's form is 'Buffer<float>'"},
        {"output.estimate(x, 0, 8);", ": set_estimate"},
        {"input.dim(0).set_bounds_estimate(0, 8);", ": set_estimate"},
        {"input.set_stride(0, 2);", ": dim(0).set_stride(2)"},
        {"Expr e = input.extent(1);", ": dim(1).extent()"},
        {"Tuple t = tuple_select(x > 0, Tuple(x, y), Tuple(y, x));", ": select"},
        {"f.output_types();", ": types"},
        {"if (auto_schedule) {}", "today's form is using_autoscheduler()"},
        {"if (get_auto_schedule()) {}", ": using_autoscheduler"},
        {"output.prefetch(input, y, 2);", ": prefetch(input, y, y, 2)"},
        {"output.gpu_tile(x, y, 8, 4);", "today's form is gpu_tile(x, y, xo, yo, xi, yi, 8, 4)"},
        {"if (get_target().has_feature(Target::OpenGL)) { abort(); }", "today no target has this feature"},
        {"Halide::ScheduleParam<int> n{\"n\", 4};", "today's form is 'GeneratorParam<int>'"},
    };
    for (const auto& [statement, expected] : examples) {
        const std::string body = "Func f; f(x, y) = input(x, y); output(x, y) = f(x, y); " + statement;
        EXPECT_THAT(notice_in(generator_with("", body)), HasSubstr(expected)) << statement;
    }
    EXPECT_THAT(notice_in("Var x, y; Func f; f(x, y) = x; f.realize(8, 4);"), HasSubstr(": realize({8, 4})"));
}

TEST(OlderSpellings, AGeneratorMayBuildFromImageParams) {
    const FrontResult result = read(R"(
        class Brighten : public Halide::Generator<Brighten> {
        public:
            ImageParam input{UInt(8), 2, "input"};
            Param<float> gain{"gain", 1.5f, 0.0f, 4.0f};
            Func build() {
                Var x, y;
                Func brighter("brighter");
                brighter(x, y) = input(x, y) * gain;
                return brighter;
            }
        };
        Halide::RegisterGenerator<Brighten> register_me{"brighten"};)");
    ASSERT_TRUE(result.pipeline);
    EXPECT_EQ(result.pipeline->name, "brighten");
    EXPECT_EQ(result.pipeline->buffer_inputs.size() + result.pipeline->scalar_inputs.size(), 2);
    std::vector<std::string> notices;
    std::ranges::transform(result.diagnostics.all(), std::back_inserter(notices), &Diagnostic::message);
    EXPECT_THAT(notices,
                ElementsAre(HasSubstr("HALIDE_REGISTER_GENERATOR(Brighten, brighten)"), HasSubstr("void generate()")));
}

TEST(Introspection, FuncsAreCountedAsInHalide) {
    // Halide 21 prints these, but for the names of the Funcs that have none of their own.
    EXPECT_EQ(printed_by(R"(
        ImageParam zin(Float(32), 1, "zin"), ain(Float(32), 1, "ain");
        Var x("x");
        RDom r(0, 3);
        Func edge = BoundaryConditions::repeat_edge(zin), zero = BoundaryConditions::constant_exterior(ain, 0.0f);
        Func zeta("zeta"), alpha("alpha"), second, first, mid("mid"), out("out"), n2("n2"), n9("n9"), n10("n10");
        zeta(x) = sum(edge(x + r));
        alpha(x) = zero(x) + ain(x);
        first(x) = 1.0f;
        second(x) = 2.0f;
        n2(x) = 1.0f;
        n9(x) = 1.0f;
        n10(x) = 1.0f;
        mid(x) = zeta(x) * alpha(x) + n9(x);
        out(x) = first(x) + mid(x) + n10(x) + n2(x) + second(x) + maximum(zeta(x + r)) + n9(x);
        for (int i = 0; i < 18; i++) { std::cout << Pipeline(out).get_func(i).name() << " "; })"),
              "first second zin_im edge_inside edge sum zeta maximum ain_im zero_inside zero_inside zero alpha n9 mid "
              "n10 n2 out ");
}

TEST(Introspection, ConstantsAndVariablesShowTheirNodes) {
    EXPECT_EQ(printed_by(R"(
        using namespace Halide::Internal;
        Var x("x");
        const int64_t* older = as_const_int(Expr(7));
        std::cout << *older << (as_const_int(x) == nullptr) << Expr(5).as<IntImm>()->value
                  << Expr(x).as<Variable>()->name << (Expr(x).as<IntImm>() == nullptr) << Expr(0.5f).as<FloatImm>()->value;)"),
              "715x10.5");
}

TEST(Types, OnlyAnExprRefusesThoseThatWeLack) {
    EXPECT_EQ(printed_by("std::cout << Float(16) << (Handle() == UInt(64)) << Int(0).bits();"), "float1600");
    expect_refused("Var x; Func f; ",
                   {{"f(x) = cast(Handle(), x);", "'Handle', the type of pointers, is not supported"},
                    {"ImageParam in(BFloat(16), 2);", "'BFloat', a 16-bit float, is not supported"},
                    {"Buffer<> b(Float(16), 2);", "'Float(16)', a 16-bit float, is not supported"},
                    {"Func g({Int(32, 4)}, 1, \"g\");", "a vector type is not supported"}});
}

TEST(ExternFunctions, AreRefusedOnlyWhereTheyAreCalled) {
    const std::string declared = "HalideExtern_1(float, cube_root, float);\nVar x; Func f; ";
    EXPECT_EQ(errors_in(declared + "f(x) = x;"), "");
    EXPECT_THAT(errors_in(declared + "f(x) = cube_root(x);"), HasSubstr("'HalideExtern' is not supported yet"));
}

} // namespace
} // namespace lw
