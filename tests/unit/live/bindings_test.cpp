#include "engine/live/bindings/made_inputs.h"
#include "engine/live/bindings/numbers.h"
#include "engine/live/bindings/pictures.h"
#include "tests/unit/live/recorder.h"

#include <gmock/gmock.h>

#include <set>

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Type u8 = Type::unsigned_int(8);
constexpr Type f32 = Type::floating(32);

TEST(Numbers, AreReadBackExactly) {
    const std::vector<std::pair<Type, std::string>> examples{{Type::unsigned_int(64), "18446744073709551615"},
                                                             {Type::signed_int(64), "-9223372036854775807"},
                                                             {Type::signed_int(8), "-128"},
                                                             {f32, "0.1"},
                                                             {Type::floating(64), "1e-300"},
                                                             {Type::boolean(), "true"}};
    for (const auto& [type, text] : examples) {
        EXPECT_EQ(to_binding(parse_scalar(type, text)), text);
    }
}

TEST(Numbers, ThatDoNotFitAreRefused) {
    for (const char* text : {"256", "-1", "1.5", "", "1x", "0x10", "1,5"}) {
        EXPECT_THROW(parse_scalar(u8, text), DataError) << text;
    }
    EXPECT_THROW(parse_scalar(f32, "1e39"), DataError);
    EXPECT_THROW(parse_scalar(f32, "0,5"), DataError);
    EXPECT_THROW(parse_scalar(Type::boolean(), "2"), DataError);
}

TEST(SizeText, HasExtentsWithOptionalMins) {
    EXPECT_EQ(parse_size("21, -4:11")->shape, (Shape{{0, 21}, {-4, 11}}));
    EXPECT_EQ(parse_size("estimate")->kind, SizeChoice::Kind::Estimates);
    for (const char* text : {"", "4,", "0", "-3", "1:2:3", "4x4", "3000000000", "2147483647:2"}) {
        EXPECT_FALSE(parse_size(text)) << text;
    }
}

TEST(MadeInputs, NoiseCoversItsRangeAndDependsOnItsName) {
    const std::vector<double> noise = values_of(*make_noise(Type::signed_int(16), "a", "40,10:-2..1"));
    EXPECT_THAT(std::set(noise.begin(), noise.end()), ElementsAre(-2, -1, 0, 1));
    EXPECT_NE(values_of(*make_noise(Type::signed_int(16), "b", "40,10:-2..1")), noise);
    EXPECT_THAT(values_of(*make_noise(f32, "a", "100:0.5..0.75")),
                testing::Each(testing::AllOf(testing::Ge(0.5), testing::Le(0.75))));
    for (const char* text : {"", "4:", "4:9..1", "4:0..256", "4:1", "estimate"}) {
        EXPECT_THROW(make_noise(u8, "a", text), DataError) << text;
    }
}

TEST(MadeInputs, ValuesFillRows) {
    const SharedArray kernel = make_values(f32, 2, "1,0,-1/2,0,-2");
    EXPECT_EQ(kernel->shape(), (Shape{{0, 3}, {0, 2}}));
    EXPECT_THAT(values_of(*kernel), ElementsAre(1, 0, -1, 2, 0, -2));
    EXPECT_EQ(make_values(u8, 1, "1,2")->shape(), (Shape{{0, 2}}));
    EXPECT_EQ(make_values(u8, 0, "7")->shape(), Shape{});
    EXPECT_THROW(make_values(u8, 2, "1,2/3"), DataError);
}

TEST(Pictures, AreConvertedToSuitAnInput) {
    const SharedArray colour = array_of(u8, {{0, 2}, {0, 1}, {0, 3}}, {255, 0, 255, 255, 255, 0});
    EXPECT_EQ(convert_picture(colour, {u8, 3}).array, colour);
    EXPECT_THAT(values_of(*convert_picture(colour, {u8, 2}).array), ElementsAre(255, 150));
    EXPECT_THAT(values_of(*convert_picture(colour, {f32, 3}).array), ElementsAre(1, 0, 1, 1, 1, 0));
    EXPECT_EQ(values_of(*convert_picture(colour, {Type::unsigned_int(16), 3}).array).front(), 65535);
    EXPECT_EQ(values_of(*convert_picture(colour, {Type::signed_int(32), 3}).array).front(), 255);
    EXPECT_EQ(convert_picture(colour, {f32, 2}).conversion, "to grey, and from uint8 (0 to 255) to float32 (0 to 1)");

    const SharedArray grey = array_of(u8, {{0, 1}, {0, 1}, {0, 1}}, {9});
    EXPECT_EQ(convert_picture(grey, {u8, 2}).conversion, "");
    EXPECT_THAT(values_of(*convert_picture(grey, {u8, 3, true}).array), ElementsAre(9, 9, 9));

    const ConvertedPicture opaque = convert_picture(colour, {.type = u8, .dimensions = 3, .channels = 4});
    EXPECT_THAT(values_of(*opaque.array), ElementsAre(255, 0, 255, 255, 255, 0, 255, 255));
    EXPECT_EQ(opaque.conversion, "to have an opaque alpha");
    EXPECT_EQ(convert_picture(opaque.array, {.type = u8, .dimensions = 3, .channels = 3}).conversion,
              "to have no alpha");
}

/// Lowers sketches that define `out` from `in`, and looks at the sizes.
class Sizing : public testing::Test {
protected:
    void submit(const std::string& body, const Bindings& bindings, const std::string& size) {
        recorder_.submit(
            {.text = "ImageParam in(Int(32), 2, \"in\"); Var x, y, xo, xi, yi; Func out(\"out\");\n" + body,
             .bindings = bindings,
             .size = size.empty() ? SizeChoice{} : *parse_size(size),
             .goal = Goal::Lower});
    }

    /// As "input -> output".
    std::string sizes(const std::string& body, const Bindings& bindings = {}, const std::string& size = "") {
        submit(body, bindings, size);
        const auto lowered = recorder_.await<LoweredResult>();
        messages_ = Recorder::messages_of(*lowered);
        return to_string(lowered->parameters.inputs.at(0).shape) + " -> " +
               to_string(lowered->parameters.outputs.at(0).shape);
    }

    std::string refusal(const std::string& body, const Bindings& bindings, const std::string& size = "") {
        submit(body, bindings, size);
        const auto failed = recorder_.await<FailedResult>();
        EXPECT_EQ(failed->phase, FailedResult::Phase::Bindings);
        EXPECT_EQ(failed->parameters.value().inputs.at(0).name, "in");
        return Recorder::messages_of(*failed);
    }

    const Bindings data_{{"in", "noise:100,50"}};
    const std::string copy_ = "out(x, y) = in(x, y);";
    const std::string estimates_ = "in.set_estimates({{0, 30}, {0, 20}}); out.set_estimates({{0, 30}, {0, 20}});";
    Recorder recorder_;
    std::string messages_;
};

TEST_F(Sizing, TheRulesApplyInTheirOrder) {
    const std::string realized = copy_ + estimates_ + "out.realize({7, 5});";
    EXPECT_EQ(sizes(realized, data_, "3,1:2"), "100 × 50 -> 3 × 1:2");
    EXPECT_EQ(sizes(realized, data_, "estimate"), "100 × 50 -> 30 × 20");
    EXPECT_EQ(sizes(realized, data_), "100 × 50 -> 7 × 5");
    EXPECT_EQ(sizes(copy_ + estimates_, data_), "100 × 50 -> 100 × 50");
    EXPECT_EQ(sizes(copy_ + estimates_), "30 × 20 -> 30 × 20");
    EXPECT_EQ(messages_, "");
    EXPECT_EQ(sizes(copy_), "1024 × 768 -> 1024 × 768");
    EXPECT_THAT(messages_, HasSubstr("default size"));
}

TEST_F(Sizing, AsMuchOfAnInputAsCanBeComputed) {
    EXPECT_EQ(sizes("out(x, y) = in(x - 1, y) + in(x + 2, y + 3);", data_), "100 × 50 -> 1:97 × 47");
    EXPECT_THAT(messages_, HasSubstr("notice"));
    EXPECT_EQ(sizes("out(x, y) = in(8 * x + 7, 2 * y); out.vectorize(x, 8);", data_), "100 × 50 -> 12 × 25");
    EXPECT_EQ(sizes("out(x, y) = in(x / 2, y / 2);", data_), "100 × 50 -> 100 × 50");
    EXPECT_EQ(sizes("out(x, y) = in(y, x);", data_), "100 × 50 -> 50 × 100");
    EXPECT_EQ(sizes("out(x, y) = BoundaryConditions::repeat_edge(in)(x - 9, y + 9);", data_), "100 × 50 -> 100 × 50");
}

TEST_F(Sizing, AChosenSizeGivesWayToTheSchedule) {
    const std::string edged = "out(x, y) = BoundaryConditions::repeat_edge(in)(x, y);";
    EXPECT_EQ(
        sizes(edged + "out.split(x, xo, xi, 48, TailStrategy::RoundUp).split(y, y, yi, 8, TailStrategy::RoundUp);",
              data_),
        "100 × 50 -> 96 × 48");
    EXPECT_EQ(sizes(edged + "out.split(x, xo, xi, 300);", data_), "100 × 50 -> 300 × 50");
    EXPECT_THAT(messages_, HasSubstr("nearest"));
    EXPECT_EQ(sizes(edged + "out.bound(y, 2, 3);", data_), "100 × 50 -> 100 × 2:3");
    EXPECT_EQ(sizes(edged + estimates_ + "out.split(x, xo, xi, 16, TailStrategy::RoundUp);"), "30 × 20 -> 32 × 20");
}

TEST_F(Sizing, AnOutputOfAnotherKindKeepsItsEstimates) {
    EXPECT_EQ(sizes("RDom r(0, in.width(), 0, in.height()); out(x) = 0; out(clamp(in(r.x, r.y), 0, 255)) += 1;"
                    "out.set_estimates({{0, 256}});",
                    data_),
              "100 × 50 -> 256");
}

TEST_F(Sizing, WeightsDoNotSizeAnOutput) {
    const std::string layer = R"(ImageParam w(Int(32), 2, "w"); RDom r(0, 70);
        out(x, y) = sum(BoundaryConditions::repeat_edge(in)(r, y) * w(x, r));)";
    const Bindings data{{"in", "noise:100,50"}, {"w", "noise:8,70"}};
    EXPECT_EQ(sizes(layer, data), "100 × 50 -> 8 × 50");
    EXPECT_EQ(sizes(layer + "in.dim(1).set_estimate(0, 9); out.set_estimate(y, 0, 9);", data), "100 × 50 -> 8 × 50");
}

TEST_F(Sizing, AGeneratedInputCoversWhatIsRead) {
    const std::string stencil = "out(x, y) = in(x - 1, y / 2) + in(2 * x, y / 2);";
    EXPECT_EQ(sizes(stencil, {}, "10,10"), "-1:20 × 5 -> 10 × 10");
    EXPECT_EQ(sizes(stencil + estimates_), "-1:60 × 20 -> 30 × 20");
    EXPECT_THAT(messages_, HasSubstr("estimates"));
}

TEST_F(Sizing, AStatedSizeIsNeverChanged) {
    EXPECT_THAT(refusal("out(x, y) = in(x + 1, y);", data_, "100,50"), HasSubstr("'in' is 100 × 50"));
    EXPECT_THAT(refusal(copy_ + "out.realize({101, 50});", data_), HasSubstr("as asked"));
    EXPECT_THAT(refusal("out(x, y) = in(x, y) + in(x + 100, y);", data_), HasSubstr("no size near"));
}

TEST_F(Sizing, ChosenSizesObeyTheConstraints) {
    const std::string edged = "out(x, y) = BoundaryConditions::repeat_edge(in)(x, y); auto o = out.output_buffer();";
    const std::string eights = "o.dim(0).set_extent(o.width() / 8 * 8);";
    EXPECT_EQ(sizes(edged + eights + "o.dim(1).set_bounds(2, in.height() - 4);", data_), "100 × 50 -> 96 × 2:46");
    EXPECT_EQ(sizes(edged + "in.dim(0).set_extent(o.width() * 2);", data_), "100 × 50 -> 50 × 50");
    EXPECT_EQ(sizes(edged + "o.dim(1).set_stride(40);", data_), "100 × 50 -> 40 × 50");
    EXPECT_EQ(sizes(edged + "in.dim(0).set_min(-3);", data_), "-3:100 × 50 -> 100 × 50");
    EXPECT_THAT(messages_, HasSubstr("is placed at"));

    const std::string stencil = "out(x, y) = in(x - 1, y) + in(x + 1, y); auto o = out.output_buffer();";
    EXPECT_EQ(sizes(stencil + "o.dim(0).set_min(o.dim(0).min() / 4 * 4);", data_), "100 × 50 -> 4:95 × 50");
    EXPECT_EQ(sizes(stencil + "in.dim(0).set_min(0);"), "1025 × 768 -> 1:1023 × 768");
    EXPECT_EQ(sizes(stencil + "in.dim(1).set_extent(in.height() / 16 * 16);", {}, "10,10"), "-1:12 × 16 -> 10 × 10");
}

TEST_F(Sizing, AGeneratedInputFollowsAStatedOutputThatDependsOnIt) {
    const std::string tied = copy_ + estimates_ + "out.output_buffer().dim(0).set_extent(in.width() / 2 - 1);";
    EXPECT_EQ(sizes(tied, {}, "40,10"), "82 × 20 -> 40 × 10");
    EXPECT_EQ(sizes(tied, {}, "4,10"), "11 × 20 -> 4 × 10");
    EXPECT_THAT(refusal(tied, data_, "40,10"), HasSubstr("as asked"));
    EXPECT_THAT(refusal(copy_ + "in.dim(1).set_stride(64);", data_),
                HasSubstr("strides 1, 64 its elements would overlap"));
}

TEST_F(Sizing, AnImageParamHoldsTheBufferThatItIsSetTo) {
    const std::string set = copy_ + "Buffer<int> data(6, 4); data.set_min(1, 0); in.set(data);";
    EXPECT_EQ(sizes(set), "1:6 × 4 -> 1:6 × 4");
    EXPECT_EQ(sizes(set, data_), "100 × 50 -> 100 × 50");
}

TEST(Strides, AreThoseThatTheConstraintsAskForAndHideFromTheArrays) {
    const std::vector<std::pair<std::string, std::vector<double>>> examples{
        {"", {1, 2, 4}},
        {"p.dim(0).set_stride(3).dim(2).set_stride(1);", {3, 6, 1}},
        {"p.dim(0).set_stride(4).dim(2).set_stride(1);", {4, 8, 1}},
        {"p.dim(0).set_stride(Expr()).dim(1).set_stride(1);", {2, 1, 4}},
        {"p.dim(1).set_stride(p.dim(1).stride() / 16 * 16).dim(2).set_stride(p.dim(1).stride() * 5);", {1, 16, 80}},
        {"p.dim(1).set_stride(-p.width());", {1, -2, 4}},
    };
    const Scratch scratch;
    Recorder recorder;
    for (const auto& [constraints, strides] : examples) {
        recorder.submit({.text = R"(ImageParam in(Int(32), 3, "in"); Var x, y, c; Func out("out"), steps("steps");
                            out(x, y, c) = in(x, y, c) + 1;
                            steps(x, y, c) = mux(c, {in.dim(0).stride(), in.dim(1).stride(), in.dim(2).stride()});
                            for (OutputImageParam p : {OutputImageParam(in), out.output_buffer()}) {)" +
                                 constraints + "} Pipeline({out, steps}).realize({2, 2, 3});",
                         .bindings = {{"in", "noise:2,2,3:0..999"}},
                         .goal = Goal::RunOnce});
        const auto result = recorder.await<MeasuredResult>();
        std::vector<double> expected = values_of(*result->inputs.at(0).array);
        std::ranges::for_each(expected, [](double& value) { value++; });
        EXPECT_EQ(values_of(*result->outputs.at(0).array), expected) << constraints;
        const std::vector<double> steps = values_of(*result->outputs.at(1).array);
        EXPECT_EQ((std::vector{steps[0], steps[4], steps[8]}), strides) << constraints;
    }
}

TEST(OpenTypes, AreOfferedWhenTheyAreMissing) {
    Recorder recorder;
    recorder.submit({.text = R"(struct G : Halide::Generator<G> {
                                    Input<Buffer<void, 0>> in{"in"}; Output<Func> out{"out"};
                                    void generate() { out() = in(); }
                                };
                                HALIDE_REGISTER_GENERATOR(G, g))",
                     .goal = Goal::Lower});
    const auto failed = recorder.await<FailedResult>();
    EXPECT_EQ(failed->phase, FailedResult::Phase::Bindings);
    const Parameters::GeneratorParam offered = failed->parameters.value().generator_params.at(0);
    EXPECT_EQ(offered.name, "in.type");
    EXPECT_THAT(offered.choices, testing::Contains("uint8"));
}

TEST_F(Sizing, AScalarTakesItsBindingEstimateDefaultOrZero) {
    submit(R"(Param<int> a("a", 1), b("b", 1), c("c", 1), d("d"); a.set_estimate(2); b.set_estimate(2);
              out(x, y) = in(x, y) + a + b + c + d;)",
           {{"a", "3"}}, "4,4");
    const auto lowered = recorder_.await<LoweredResult>();
    std::map<std::string, int64_t> values;
    for (const Parameters::ScalarParam& scalar : lowered->parameters.scalars) {
        values[scalar.name] = scalar.value.payload;
    }
    EXPECT_EQ(values, (std::map<std::string, int64_t>{{"a", 3}, {"b", 2}, {"c", 1}, {"d", 0}}));
    ASSERT_EQ(lowered->diagnostics.size(), 1);
    EXPECT_THAT(Recorder::messages_of(*lowered), HasSubstr("warning: 'd' has no value"));
}

} // namespace
} // namespace lw
