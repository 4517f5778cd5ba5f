// What passes between a pipeline and its caller: inputs, outputs, GeneratorParams, constraints and constant Buffers.

#include "engine/ir/print.h"
#include "engine/ir/rewrite.h"
#include "tests/unit/front/reading.h"

#include <fmt/ranges.h>

#include <cstring>

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string generator_class(const std::string& body) {
    return "struct G : Halide::Generator<G> { Var x, y; " + body + " };\nHALIDE_REGISTER_GENERATOR(G, g)\n";
}

/// Each input and output as `name:type/dimensions`, and then each scalar as `name:type`. Or else the errors.
std::string arguments_in(const std::string& text, const std::map<std::string, std::string>& bindings = {}) {
    const FrontResult result = read(text, {.bindings = bindings});
    if (!result.pipeline) {
        return errors_in(text, {.bindings = bindings});
    }
    const Ir& ir = *result.pipeline->ir;
    std::vector<BufferId> buffers;
    std::ranges::transform(result.pipeline->buffer_inputs, std::back_inserter(buffers), &BufferInput::buffer);
    for (const Output& output : result.pipeline->outputs) {
        buffers.insert(buffers.end(), output.buffers.begin(), output.buffers.end());
    }
    std::string list;
    for (const BufferId id : buffers) {
        const BufferInfo& buffer = ir.buffers[id];
        list += fmt::format(" {}:{}/{}", buffer.name, to_string(buffer.type), buffer.dimensions.size());
    }
    for (const ScalarInput& input : result.pipeline->scalar_inputs) {
        list += fmt::format(" {}:{}", ir[input.var].name, to_string(ir[input.var].type));
    }
    return list.substr(1);
}

std::string constraints_in(const std::string& text) {
    const FrontResult result = read(text);
    if (!result.pipeline) {
        return errors_in(text);
    }
    std::vector<std::string> all;
    for (const Constraint& constraint : constraints_of(*result.pipeline)) {
        all.push_back((*result.pipeline->ir)[constraint.var].name + "=" + to_string(simplify(constraint.value)));
    }
    return fmt::format("{}", fmt::join(all, " "));
}

TEST(Ports, AreNamedAsTheyAreBound) {
    const std::vector<Example> examples{
        {R"(Input<Buffer<uint8_t, 1>[2]> in{"in"}; Output<Func> pair{"pair", {Int(32), Float(32)}, 1};
            void generate() { pair(x) = {cast<int>(in[0](x)), in.at(1)(x) * 0.5f}; })",
         "in_0:uint8/1 in_1:uint8/1 pair.0:int32/1 pair.1:float32/1"},
        {R"(Input<Func> in{"in", Int(16), 2}; Output<int> total{"total"}; Output<Func> copy{"copy"};
            void generate() { total() = cast<int>(in(0, in.dimensions())); copy = in; })",
         "in:int16/2 total:int32/0 copy:int16/2"},
        {R"(Input<float[2]> gains{"gains", 1.0f}; Output<Func[]> levels{"levels", Float(32), 1};
            void generate() { levels.resize(gains.size()); int i = 0; for (Expr gain : gains) levels[i++](x) = gain; })",
         "levels_0:float32/1 levels_1:float32/1 gains_0:float32 gains_1:float32"},
        {R"(Output<Buffer<>[2]> pairs{"pairs"};
            void generate() { for (int i : {0, 1}) { Func f; f(x) = {x, x > i}; pairs[i] = f; } })",
         "pairs_0.0:int32/1 pairs_0.1:bool/1 pairs_1.0:int32/1 pairs_1.1:bool/1"},
        {R"(Input<Buffer<>> in{"in"}; Input<Expr> bias{"bias"}; Input<Func[]> maps{"maps", 1};
            Input<Buffer<>>* extra = nullptr; Input<int>* shift; Output<Func>* out;
            void configure() {
                in.set_type(Float(64)); in.set_dimensions(1); bias.set_type(Float(64));
                maps.set_array_size(1); maps.set_type(UInt(8));
                extra = add_input<Buffer<>>("extra", in.type(), 2); shift = add_input<int>("shift");
                out = add_output<Func>("out", in.type(), 1);
            }
            void generate() { (*out)(x) = in(x) + (*extra)(x + *shift, extra->height()) + bias + maps[0](x); })",
         "in:float64/1 maps_0:uint8/1 extra:float64/2 out:float64/1 bias:float64 shift:int32"},
        {R"(Input<Buffer<float, 1>> in{"in"}; Func build() { Func twice("twice"); twice(x) = in(x) * 2; return twice; })",
         "in:float32/1 twice:float32/1"},
    };
    for (const auto& [body, expected] : examples) {
        EXPECT_EQ(arguments_in(generator_class(body)), expected) << body;
    }
    EXPECT_EQ(arguments_in("Var x; Func f, g; Param<> p(UInt(8), \"p\"); f(x) = p; g(x) = {f(x), x};"
                           "Pipeline both({f, g}); both.realize({4});"),
              "f:uint8/1 g.0:uint8/1 g.1:int32/1 p:uint8");
}

TEST(Ports, TakeWhatTheyLeaveOpenFromBindings) {
    const std::string text = generator_class(R"(Input<Buffer<>[]> in{"in"}; Output<Buffer<void, 1>> out{"out"};
        void generate() { out(x) = cast(out.type(), in[in.size() - 1](std::vector<Expr>(in.dimensions(), x))); })");
    const auto with = [&](const std::string& name, const std::string& value) {
        std::map<std::string, std::string> bindings{
            {"in.type", "uint16"}, {"in.dim", "3"}, {"in.size", "2"}, {"out.type", "int8"}};
        value.empty() ? static_cast<void>(bindings.erase(name)) : static_cast<void>(bindings[name] = value);
        return arguments_in(text, bindings);
    };
    EXPECT_EQ(with("", ""), "in_0:uint16/3 in_1:uint16/3 out:int8/1");
    EXPECT_THAT(with("in.size", ""), HasSubstr("the input 'in' has no size"));
    EXPECT_THAT(with("out.type", ""), HasSubstr("the output 'out' has no type"));
    EXPECT_THAT(with("in.type", "u8"), HasSubstr("'in.type' takes one of bool, uint8"));
    EXPECT_THAT(with("in.dim", "-1"), HasSubstr("'in.dim' takes a whole number from 0 to 16"));
    EXPECT_THAT(with("out.dim", "2"), HasSubstr("'out' has 1 dimensions already"));

    std::vector<std::string> offered;
    std::ranges::transform(read(text).generator_params, std::back_inserter(offered), &GeneratorParamInfo::name);
    EXPECT_THAT(offered, ElementsAre("in.type", "in.dim", "in.size"));
}

TEST(Ports, RefuseWhatHalideRefuses) {
    const std::vector<Example> examples{
        {R"(Output<Func> out{"out", {Int(32), Int(32)}, 1}; void generate() { Func f; f(x) = x; out = f; })",
         "is not declared as 'f' is defined"},
        {R"(Output<Func[]> out{"out"}; void generate() {})", "the output 'out' has no"},
        {R"(Output<Func[2]> out{"out"}; void generate() { out[0](x) = x; })", "'out_1' is never defined"},
        {R"(Output<Func[2]> out{"out"}; void generate() { out[2](x) = x; })", "it has no member 2"},
        {R"(Output<Func[2]> out{"out"}; void generate() { out.resize(3); })", "has 2 members already"},
        {R"(void generate() { add_input<int>("n"); })", "only in a generator's configure()"},
        {R"(Input<int> n{"n"}; Output<int> m{"m"}; void configure() { add_input<int>("n"); } void generate() { m() = 1; })",
         "have the name 'n'"},
        {R"(Output<Buffer<>> out{"out"}; void generate() { out(x) = {x, x}; out.dim(0).set_min(0); })", "is a Tuple"},
    };
    for (const auto& [body, expected] : examples) {
        EXPECT_THAT(errors_in(generator_class(body)), HasSubstr(expected)) << body;
    }
}

TEST(GeneratorParams, HoldLevelsAndTargetsAndCanBeSet) {
    const std::string text = generator_class(R"(
        GeneratorParam<LoopLevel> level{"level", LoopLevel::inlined()}, late{"late", LoopLevel::root()};
        GeneratorParam<Target> other{"other", Target("x86-64-linux")};
        GeneratorParam<uint64_t> seed{"seed", 1};
        GeneratorParam<int> taps{"taps", 3, 1, 9};
        Output<Func> out{"out"};
        void configure() { taps.set(taps + 2); }
        void generate() {
            Func f("f"), g("g");
            f(x) = x; g(x) = x; out(x) = f(x) + g(x);
            f.compute_at(level); g.compute_at(late); late.set(LoopLevel(out, x));
            std::cout << taps.name() << taps << " " << seed << " " << other.value().bits << auto_schedule.value();
        })");
    const FrontResult plain = read(text);
    EXPECT_EQ(func_named(plain, "f").compute.level.kind, LoopLevel::Kind::Inline);
    EXPECT_EQ(func_named(plain, "g").compute.level.kind, LoopLevel::Kind::Loop);
    EXPECT_THAT(plain.generator_params.at(0).choices, ElementsAre("inlined", "root"));

    const FrontResult bound =
        read(text, {.bindings = {{"level", "root"}, {"other", "arm-32-ios"}, {"seed", "18446744073709551615"}}});
    EXPECT_EQ(func_named(bound, "f").compute.level.kind, LoopLevel::Kind::Root);
    EXPECT_EQ(bound.printed, "taps5 18446744073709551615 320");

    EXPECT_THAT(errors_in(text, {.bindings = {{"level", "x"}}}), HasSubstr("one of inlined, root, not 'x'"));
    EXPECT_THAT(errors_in(text, {.bindings = {{"taps", "8"}}}), HasSubstr("10 is outside the range of 'taps'"));
    EXPECT_THAT(errors_in(text, {.bindings = {{"auto_schedule", "true"}}}), HasSubstr("running an autoscheduler"));
    EXPECT_THAT(errors_in(generator_with("GeneratorParam<int> n{\"n\", 1};", "n.set(2);")),
                HasSubstr("once generate() has begun"));
}

TEST(GeneratorParams, TakeTheNamesOfAnEnumFromAMap) {
    const std::string text = R"(enum class Mode { Box, Tent };
        const std::map<std::string, Mode> modes{{"box", Mode::Box}, {"tent", Mode::Tent}};)" +
                             generator_with("GeneratorParam<Mode> mode{\"mode\", Mode::Box, modes};",
                                            "output(x, y) = input(x, y); std::cout << (mode == Mode::Tent);");
    EXPECT_EQ(read(text).printed, "0");
    EXPECT_EQ(read(text, {.bindings = {{"mode", "tent"}}}).printed, "1");
}

TEST(Constraints, ReachThePipelineFromEveryKindOfBuffer) {
    const std::string copy = "output(x, y) = input(x, y);";
    EXPECT_EQ(constraints_in(generator_with("", "input.dim(0).set_stride(Expr()).dim(1).set_bounds(2, 5).set_min(3);"
                                                "output.dim(0).set_stride(4).set_extent(input.width());" +
                                                    copy)),
              "input.min.1=3 input.extent.1=5 output.extent.0=input.extent.0 output.stride.0=4");
    EXPECT_EQ(constraints_in(generator_with("void pad(OutputImageParam p) { p.dim(0).set_stride(2); }",
                                            "pad(input); pad(output); Func f; f(x, y) = 0.0f; output = f;")),
              "input.stride.0=2 output.stride.0=2");
    EXPECT_EQ(constraints_in("Var x; Func f, g; f(x) = x; g(x) = {f(x), x}; f.output_buffer().dim(0).set_min(1);"
                             "g.output_buffers()[1].dim(0).set_stride(2);"),
              "g.0.stride.0=1 g.1.stride.0=2");
    expect_refused("Var x; ImageParam in(Int(32), 1); Func f, g; f(x) = x;",
                   {{"in.dim(0).set_min(x);", "cannot depend on 'x'"},
                    {"in.dim(0).set_extent(in(0));", "cannot depend on the values of 'in'"},
                    {"in.dim(0).set_stride(1.5f);", "must fit in int32"},
                    {"in.set_host_alignment(24);", "power of two"},
                    {"g(x) = f(x) + f.output_buffer().width();", "'f' is no output"},
                    {"Pipeline(f).add_requirement(x > 0);", "a requirement cannot depend on 'x'"}});
}

TEST(Constraints, RequirementsKeepTheirWordsAndValues) {
    const FrontResult result = read(generator_with("Input<int> n{\"n\", 1};", R"(output(x, y) = input(x, y);
        add_requirement(input.width() < 9, "{wide}:", input.width());
        add_requirement(n > 0);
        n.set_max_value(input.height());)"));
    ASSERT_TRUE(result.pipeline);
    std::vector<std::string> texts;
    for (const Expr e : result.pipeline->preconditions) {
        texts.push_back(result.pipeline->ir->texts[TextId{static_cast<int32_t>(e->payload)}] + " | " +
                        to_string(e->args[1]));
    }
    EXPECT_THAT(texts, ElementsAre("{{wide}}: {} | input.extent.0 < 9", HasSubstr("n > 0 | "),
                                   "'n' is {} but must be at most {} | n <= input.extent.1"));
}

TEST(HostBuffers, BehaveAsInHalide) {
    const std::string show = "auto show = [](Buffer<int> b) { b.for_each_value([](int v) { printf(\"%d \", v); }); };"
                             "int table[2][3] = {{1, 2, 3}, {4, 5, 6}};";
    const std::vector<Example> examples{
        {"Buffer<int> b(3); b.fill(7); b(1) += 2; int v = b(1); v++; int& r = b(2); r = 0; show(b);", "7 9 0 "},
        {"Buffer<int> b(2), alias = b, own = b.copy(); alias(0) = 5; own(1) = 6; show(b); show(own);", "5 0 0 6 "},
        {"Buffer<int> b(2, 2); b.set_min(-1, 4); b.fill([](int x, int y) { return 10 * y + x; }); show(b);",
         "39 40 49 50 "},
        {"Buffer<int> b(2, 2); b.for_each_element([&](const int* p) { b(p) = p[0] + 2 * p[1]; }); show(b);",
         "0 1 2 3 "},
        {"Buffer<int> b(300); int& kept = b(0); for (int i = 0; i < 300; i++) b(i) = i; kept = 9;"
         "std::cout << b(0) << b(1) << b(299);",
         "91299"},
        {"Buffer<int> b(table); table[0][0] = 9; b(2, 1) = 8; show(b); std::cout << table[1][2] << b.width();",
         "9 2 3 4 5 8 83"},
        {"std::vector<int> v{1, 2, 3, 4, 5}; show(Buffer<int>(v.data() + 1, 2, 2).transposed(0, 1));", "2 4 3 5 "},
        {"Buffer<int> b(table); show(b.sliced(0, 1)); show(b.cropped(0, 1, 2).translated(1, 5));", "2 5 2 3 5 6 "},
        {"Buffer<int> b({2, 2}); b(0, 1) = 3; b.data()[1] = 4; show(b);", "0 4 3 0 "},
        {"Buffer<int> b(2, 1), t(table); b.set_min(1, 1); b.copy_from(t); show(b);", "5 6 "},
        {"auto b = Buffer<float>::make_interleaved(4, 2, 3); std::cout << b.dim(0).stride() << b.stride(1) << "
         "b.stride(2);",
         "3121"},
        {"Buffer<> b(UInt(8), 2, \"named\"); b.as<uint8_t>()(1) = 257; std::cout << b.name() << +b.as<uint8_t>()(1);",
         "named1"},
        {"auto b = Buffer<int>::make_scalar(); b() = 4; std::cout << b() << b.dimensions() << Buffer<int>().defined();",
         "400"},
    };
    for (const auto& [code, expected] : examples) {
        EXPECT_EQ(printed_by(show + code), expected) << code;
    }
    expect_refused("Var x; Buffer<int> b(3); int few[2];",
                   {{"b(3) = 1;", "(3) is outside 'b', which runs from 0 to 2"},
                    {"Func f; f(x) = b(x, x);", "'b' has 1 dimension"},
                    {"Buffer<float> c = b; c(0);", "a Buffer with 1 dimensions of int32"},
                    {"Buffer<int> c; c(0);", "has no elements"},
                    {"Buffer<int> c(few, 3);", "needs 3 elements"},
                    {"Buffer<int> c(-1);", "an extent of -1"},
                    {"Buffer<int> c(100000, 100000, 100000);", "million elements"},
                    {"b.crop(0, 2, 2);", "2 to 3 is outside 'b'"},
                    {"ImageParam in(Float(32), 1); in.set(b);", "takes 1 dimensions of float32"}});
}

TEST(HostBuffers, AreConstantsAsTheyAreWhenThePipelineIsComplete) {
    const FrontResult result = read(R"(Var x; Func f("f");
        { Buffer<float> taps(2, 2); taps(0, 1) = 1; f(x) = taps(x, 0); taps(1, 0) = 0.5f; taps.transpose(0, 1); taps.set_min(-1); })");
    const Expr load = definition_of(result, "f");
    const BufferInfo& taps = result.pipeline->ir->buffers[load->buffer()];
    EXPECT_EQ(taps.name, "taps");
    EXPECT_EQ(taps.kind, BufferKind::Constant);
    EXPECT_EQ(as_int(taps.dimensions[0].min), -1);
    std::vector<float> values(4);
    ASSERT_EQ(taps.contents.size(), values.size() * sizeof(float));
    std::memcpy(values.data(), taps.contents.data(), taps.contents.size());
    EXPECT_THAT(values, ElementsAre(0, 1, 0.5, 0));
}

TEST(TargetMethods, AnswerFromItsFeatures) {
    EXPECT_EQ(printed_by(R"(Target t(Target::Linux, Target::ARM, 64, {Target::ARMv82a});
        t.set_features({Target::CUDA, Target::CUDACapability61, Target::LargeBuffers});
        std::cout << t.get_arm_v8_lower_bound() << " " << t.get_cuda_capability_lower_bound() << " "
                  << t.get_vulkan_capability_lower_bound() << " " << t.has_large_buffers() << t.has_unknowns()
                  << Target().has_unknowns() << t.supports_type(Float(64))
                  << t.with_feature(Target::Metal).supports_type(Int(64));)"),
              "82 61 -1 10110");
    EXPECT_THAT(why_cannot_run(*parse_target("host-hvx").target).value(), HasSubstr("Hexagon"));
    EXPECT_THAT(why_cannot_run(*parse_target("hexagon-32-qurt").target).value(), HasSubstr("Hexagon"));
}

} // namespace
} // namespace lw
