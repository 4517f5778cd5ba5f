#include "engine/live/readings/counts_of.h"
#include "engine/live/system/files.h"
#include "engine/pipeline/pipeline.h"
#include "tests/unit/live/recorder.h"

#include <fmt/ranges.h>
#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Opens generators that declare their interfaces as real ones do, with no size given.
class Interfaces : public testing::Test {
protected:
    void submit(const std::string& file, const std::string& generator, const Bindings& bindings,
                Goal goal = Goal::Lower) {
        recorder_.submit({.text = read_file(fmt::format("{}/tests/unit/live/sizes/{}.cc", LOOPWRIGHT_SOURCE_DIR, file)),
                          .bindings = bindings,
                          .generator = generator,
                          .goal = goal});
    }

    /// As "input, input -> output".
    std::string await_sizes() {
        lowered_ = recorder_.await<LoweredResult>();
        messages_ = Recorder::messages_of(*lowered_);
        const auto list = [](const std::vector<Parameters::Buffer>& buffers) {
            std::vector<std::string> shapes;
            shapes.reserve(buffers.size());
            for (const Parameters::Buffer& buffer : buffers) {
                shapes.push_back(to_string(buffer.shape));
            }
            return fmt::format("{}", fmt::join(shapes, ", "));
        };
        return list(lowered_->parameters.inputs) + " -> " + list(lowered_->parameters.outputs);
    }

    std::string sizes(const std::string& file, const std::string& generator, const Bindings& bindings = {}) {
        submit(file, generator, bindings);
        return await_sizes();
    }

    std::string sketch_sizes(const std::string& body, const Bindings& bindings = {}) {
        recorder_.submit({.text = "ImageParam in(Float(32), 2, \"in\"); Var x, y, z, c, n; Func out(\"out\");\n" + body,
                          .bindings = bindings,
                          .goal = Goal::Lower});
        return await_sizes();
    }

    /// Which of the output's branches are taken, as "yes no".
    std::string branches_taken() const {
        std::vector<std::string> taken;
        for (const Nest::Node& node : lowered_->nest.roots) {
            if (const auto* branch = node.as<Nest::Branch>()) {
                taken.emplace_back(branch->taken ? "yes" : "no");
            }
        }
        return fmt::format("{}", fmt::join(taken, " "));
    }

    Scratch scratch_;
    Recorder recorder_;
    std::shared_ptr<const LoweredResult> lowered_;
    std::string messages_;
};

TEST_F(Interfaces, TiedVectorsAndMatricesFollowEachOther) {
    EXPECT_EQ(sizes("blas", "axpy"), "1024, 1024 -> 1024");
    EXPECT_EQ(sizes("blas", "dot"), "1024, 1024 -> a single value");
    EXPECT_EQ(sizes("blas", "ger"), "1024, 768 -> 1024 × 768");
    EXPECT_EQ(sizes("blas", "gemv", {{"x", "noise:77"}}), "77 × 77, 77, 77 -> 77");
    EXPECT_EQ(sizes("blas", "gemm", {{"A", "noise:100,50"}}), "100 × 50, 50 × 768, 100 × 768 -> 100 × 768");
    EXPECT_EQ(sizes("blas", "gemm", {{"transpose", "true"}, {"A", "noise:100,50"}, {"B", "noise:100,30"}}),
              "100 × 50, 100 × 30, 50 × 30 -> 50 × 30");
}

TEST_F(Interfaces, ADefaultSizeIsHalvedWhileARunWouldBeHeavy) {
    EXPECT_THAT(sizes("blas", "gemm"), testing::EndsWith("-> 1024 × 768"));
    EXPECT_THAT(sizes("blas", "gemm", {{"scheduled", "false"}}), testing::EndsWith("-> 512 × 384"));
    EXPECT_THAT(messages_, HasSubstr("too much time or memory"));
}

TEST_F(Interfaces, TheDefaultGoesByTheNamesOfTheVars) {
    EXPECT_EQ(sketch_sizes("out(c, x, y) = BoundaryConditions::repeat_edge(in)(x, y) + c;"),
              "1024 × 768 -> 3 × 1024 × 768");
    EXPECT_EQ(sketch_sizes("out(x, y, z) = in(x, y) + z;"), "128 × 96 -> 128 × 96 × 32");
    EXPECT_EQ(sketch_sizes("out(x, y, c, n) = in(x, y) + c + n;"), "1024 × 768 -> 1024 × 768 × 3 × 1");
    EXPECT_EQ(sketch_sizes("out(c, x, y, z, n) = in(x, y) + c + z + n;"), "128 × 96 -> 32 × 128 × 96 × 1 × 1");
    EXPECT_EQ(sketch_sizes("out(x, y) = BoundaryConditions::repeat_edge(in)(2 * x, y / 2);"),
              "2047 × 384 -> 1024 × 768");
}

TEST_F(Interfaces, LayersGetSmallFiltersAndAlignedDepths) {
    EXPECT_EQ(sizes("layers", "convolve", {{"stride", "2"}, {"dilation", "1"}}),
              "128 × 257 × 193 × 1, 4 × 8 × 32 × 4 × 3 × 3, 32 -> 32 × 128 × 96 × 1");
    EXPECT_THAT(sizes("layers", "convolve", {{"stride", "1"}, {"dilation", "1"}, {"filter", "noise:4,8,2,2,3,3"}}),
                testing::EndsWith("-> 16 × 128 × 96 × 1"));
    EXPECT_THAT(sizes("layers", "depthwise", {{"taps", "noise:1,8,5,5"}}),
                testing::EndsWith("32 × 8, 32 -> 32 × 128 × 96 × 1"));
    EXPECT_EQ(sizes("layers", "pool", {{"stride", "2"}, {"window", "3"}, {"input", "noise:64,20,20,2"}}),
              "64 × 20 × 20 × 2 -> 64 × 20 × 20 × 2");
}

TEST_F(Interfaces, AllRunWithNothingGiven) {
    const std::map<std::string, std::vector<std::string>> generators{
        {"blas", {"axpy", "dot", "gemv", "ger", "gemm"}},
        {"pictures", {"develop", "levels", "transform", "planes"}},
        {"layers", {"convolve", "depthwise", "pool", "softmax", "network"}}};
    for (const auto& [file, names] : generators) {
        for (const std::string& name : names) {
            submit(file, name, {}, Goal::RunOnce);
            EXPECT_NO_THROW(recorder_.await<MeasuredResult>()) << name;
        }
    }
}

TEST_F(Interfaces, DataSizesTheDimensionThatReadsIt) {
    recorder_.submit(
        {.text = workload_text("demosaic"), .bindings = {{"raw", "noise:2568,1928"}}, .goal = Goal::Lower});
    EXPECT_EQ(await_sizes(), "2568 × 1928 -> 3 × 2560 × 1922");
    const Bindings data{{"in", "noise:100,50"}};
    EXPECT_EQ(sketch_sizes("out(c, x, y) = BoundaryConditions::mirror_image(in)(x - c, y);", data),
              "100 × 50 -> 3 × 100 × 50");
    EXPECT_EQ(sizes("pictures", "planes", {{"input", "noise:101,51,3"}}), "101 × 51 × 3 -> 101 × 51, 2 × 50 × 25, 256");
}

TEST_F(Interfaces, BoundsAndRequirementsAreMet) {
    EXPECT_EQ(sizes("pictures", "develop", {{"raw", "noise:700,500"}}), "700 × 500, 4 × 3 -> 672 × 480 × 3");
    EXPECT_EQ(sizes("pictures", "transform"), "16 × 16 × 2 -> 16 × 9 × 2");
    EXPECT_EQ(sketch_sizes("Func f; f(x, y) = x + y; out(x, y) = f(x, y); f.compute_root().bound(x, 10, 20);"),
              "20 × 768 -> 10:20 × 768");
    EXPECT_EQ(sketch_sizes(R"(RDom r(0, in.width(), 0, in.height()); out(x) = sum(in(r.x, r.y)) + x;
                              Pipeline p(out); p.add_requirement(in.width() == 5 && in.height() % 100 == 0);
                              p.realize({4});)"),
              "5 × 800 -> 4");
}

TEST_F(Interfaces, PartialAndImpossibleEstimatesGiveWay) {
    EXPECT_EQ(sketch_sizes("out(x, y) = in(2 * x, y); in.set_estimates({{0, 600}, {0, 200}});"),
              "600 × 200 -> 300 × 200");
    EXPECT_EQ(sketch_sizes("out(x, y) = in(x, y); out.set_estimate(y, -5, 20);"), "1024 × -5:20 -> 1024 × -5:20");
    EXPECT_EQ(sketch_sizes("out(x, y) = in(x, y); in.set_estimates({{0, 65536}, {0, 65536}});"
                           "out.set_estimates({{0, 65536}, {0, 65536}});"),
              "4096 × 4096 -> 4096 × 4096");
    EXPECT_THAT(messages_, HasSubstr("no buffer can hold its estimates"));
}

TEST_F(Interfaces, AScalarWithoutAValueIsZeroUnlessThatCannotRun) {
    sizes("layers", "pool");
    EXPECT_THAT(messages_, HasSubstr("'stride' has no value, estimate or default, so it is zero"));
    EXPECT_THAT(messages_, HasSubstr("decides how much is read"));
    sizes("pictures", "rescale", {{"input.type", "uint8"}});
    EXPECT_THAT(messages_, HasSubstr("so it is 1, since zero cannot run"));
    EXPECT_TRUE(lowered_->parameters.scalars.at(0).lacks_default);
    sketch_sizes(R"(Param<int> levels("levels"), shift("shift"), low("low"); low.set_range(4, 9);
                    out(x, y) = in(x + shift, y) * levels + low;
                    Pipeline p(out); p.add_requirement(levels > 1); p.realize({4, 4});)");
    std::vector<int64_t> values;
    for (const Parameters::ScalarParam& scalar : lowered_->parameters.scalars) {
        values.push_back(scalar.value.payload);
    }
    EXPECT_THAT(values, testing::ElementsAre(2, 0, 4));
}

TEST_F(Interfaces, ALayoutPicksTheSpecializationAndKeepsTheResult) {
    Bindings bindings{{"input.type", "uint8"}, {"input", "noise:40,9,3"}, {"scale", "0.5"}};
    const auto run = [&] {
        submit("pictures", "rescale", bindings, Goal::RunOnce);
        await_sizes();
        return values_of(*recorder_.await<MeasuredResult>()->outputs.at(0).array);
    };
    const std::vector<double> planar = run();
    EXPECT_EQ(branches_taken(), "yes no no");
    bindings.insert({{"input.layout", "interleaved"}, {"output.layout", "interleaved"}});
    EXPECT_EQ(run(), planar);
    EXPECT_EQ(branches_taken(), "no yes no");
    const Pipeline& pipeline = *lowered_->pipeline;
    EXPECT_EQ(values_of(*lowered_).integer(pipeline.ir->buffers[pipeline.buffer_inputs[0].buffer].dimensions[0].stride),
              3);

    sizes("pictures", "rescale", {{"input.type", "uint8"}, {"packed_only", "true"}});
    EXPECT_THAT(messages_, HasSubstr("'input' is interleaved, since planar data cannot run"));
    sizes("pictures", "levels", {{"input.layout", "interleaved"}});
    EXPECT_THAT(messages_, HasSubstr("'input' cannot be interleaved"));
    sizes("pictures", "transform", {{"input.layout", "interleaved"}});
    EXPECT_THAT(messages_, Not(HasSubstr("cannot be")));
}

TEST_F(Interfaces, AnOpenTypeOrSizeIsTakenFromTheBoundFiles) {
    const std::string file = scratch_.path("a.npy");
    write_data_file(file, *array_of(Type::signed_int(16), {{0, 3}, {0, 1}}, {1, 2, 3}));
    const std::string text = R"(struct G : Halide::Generator<G> {
                                    Input<Buffer<>[]> in{"in"}; Output<Func> out{"out"};
                                    void generate() { out(_) = in[0](_) + in[1](_); }
                                };
                                HALIDE_REGISTER_GENERATOR(G, g))";
    recorder_.submit({.text = "using namespace Halide;" + text,
                      .bindings = {{"in_0", file}, {"in_1", file}},
                      .goal = Goal::RunOnce});
    EXPECT_EQ(await_sizes(), "3 × 1, 3 × 1 -> 3 × 1");
    EXPECT_THAT(messages_, HasSubstr("in.type=int16 is taken from what is bound"));
    EXPECT_THAT(values_of(*recorder_.await<MeasuredResult>()->outputs.at(0).array), testing::ElementsAre(2, 4, 6));

    submit("pictures", "rescale", {{"input", scratch_.path("missing.npy")}});
    EXPECT_THAT(Recorder::messages_of(*recorder_.await<FailedResult>()),
                HasSubstr("cannot take 'input.type' from its data"));
}

TEST_F(Interfaces, MadeDataCanFitWhatIsRead) {
    const auto input_for = [&](const std::string& binding) {
        recorder_.submit(
            {.text =
                 R"(ImageParam in(UInt(8), 2, "in"); Var x, y; Func f; f(x, y) = in(x - 1, y); f.realize({30, 20});)",
             .bindings = {{"in", binding}},
             .goal = Goal::RunOnce});
        return recorder_.await<MeasuredResult>()->inputs.at(0).array;
    };
    const SharedArray noise = input_for("noise:fit:7..8");
    EXPECT_EQ(noise->shape(), (Shape{{-1, 30}, {0, 20}}));
    EXPECT_THAT(values_of(*noise), testing::Each(testing::AnyOf(7, 8)));
    EXPECT_THAT(values_of(*input_for("picture:fit")), testing::Contains(testing::Gt(8)));
    EXPECT_THROW(input_for("noise:fit:0..256"), std::runtime_error);
}

} // namespace
} // namespace lw
