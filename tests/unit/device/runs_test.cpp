#include "engine/base/cancel.h"
#include "tests/unit/device/on_device.h"

#include <fmt/format.h>

namespace lw {
namespace {

using testing::ElementsAre;

const std::string chain =
    "f(x, y) = in(x, y) * 3; g(x, y) = f(x, y) + f(x + 1, y + 1); out(x, y) = g(x, y) - g(x, y + 2);";
const std::string tiled = ".gpu_tile(x, y, xi, yi, 8, 4, TailStrategy::GuardWithIf);";
const std::string all_on_device = chain + "f.compute_root()" + tiled + "g.compute_root()" + tiled + "out" + tiled;
const std::string one_kernel = "out(x, y) = in(x, y) * 2 + y; out" + tiled;

TEST_F(OnDevice, CopiesOnlyTheInputAndOutputOfAChainOfKernels) {
    load(all_on_device);
    EXPECT_EQ(difference(), "");
    EXPECT_THAT(device_work(),
                ElementsAre("(copy in to device)", "dispatch f", "dispatch g", "dispatch out", "(copy out to host)"));
}

TEST_F(OnDevice, CopiesAroundAHostStageCountInTheTotal) {
    load(chain + "f.compute_root()" + tiled + "g.compute_root().parallel(y); out" + tiled);
    EXPECT_EQ(difference(), "");
    EXPECT_THAT(device_work(), ElementsAre("(copy in to device)", "dispatch f", "copy f to host", "copy g to device",
                                           "dispatch out", "(copy out to host)"));
}

TEST_F(OnDevice, LaunchesFromSerialAndParallelHostLoops) {
    for (const std::string kind : {"serial", "parallel"}) {
        load(fmt::format("{}out.split(y, yo, yi, 4).{}(yo); f.compute_at(out, yo); g.compute_at(out, yo){}", chain,
                         kind, tiled));
        EXPECT_EQ(difference(), "");
        EXPECT_GT(code_.units, 0);
        EXPECT_THAT(device_work(), ElementsAre("copy f to device ×6", "dispatch g ×6", "copy g to host ×6"));
    }
}

TEST_F(OnDevice, EitherSideOfAForkMayLaunch) {
    const std::string sliding = chain + "out.split(y, yo, yi, 4); g.store_root().compute_at(out, yo).async();";
    for (const std::string side : {"g.gpu_tile(x, xi, 8);", "out.gpu_tile(x, xi, 8);"}) {
        load(sliding + side);
        resize(200, 96);
        for (int seed = 0; seed < 8; ++seed) {
            fill_input(seed);
            ASSERT_EQ(difference(), "") << side;
        }
    }
}

TEST_F(OnDevice, ARepeatIsOneSubmissionAndMakesNothingNew) {
    load(all_on_device);
    run();
    code_.executable->repeat(arguments_);
    const Device::Counts before = compiler_.device()->counts();
    const int64_t submissions = submissions_so_far();
    code_.executable->repeat(arguments_);
    EXPECT_EQ(submissions_so_far(), submissions + 1);
    EXPECT_EQ(compiler_.device()->counts().buffers, before.buffers);
    EXPECT_EQ(compiler_.device()->counts().pipelines, before.pipelines);
    EXPECT_EQ(compiler_.device()->counts().descriptor_sets, before.descriptor_sets);
}

TEST_F(OnDevice, AnEditCompilesOnlyItsKernelAndKeepsTheBuffers) {
    load(all_on_device);
    run();
    EXPECT_EQ(code_.kernels_compiled, 3);
    const Device::Counts before = compiler_.device()->counts();
    load(chain + "f.compute_root()" + tiled + "g.compute_root().gpu_tile(x, xi, 16, TailStrategy::GuardWithIf); out" +
         tiled);
    EXPECT_EQ(difference(), "");
    EXPECT_EQ(code_.kernels, 3);
    EXPECT_EQ(code_.kernels_compiled, 1);
    EXPECT_EQ(compiler_.device()->counts().pipelines, before.pipelines + 1);
    EXPECT_EQ(compiler_.device()->counts().buffers, before.buffers);
}

TEST_F(OnDevice, ARunNeverSeesAnOldInput) {
    load(one_kernel);
    run();
    code_.executable->repeat(arguments_);
    fill_input(2);
    EXPECT_EQ(difference(), "");
    resize(9, 50);
    EXPECT_EQ(difference(), "");
}

TEST_F(OnDevice, ABufferMayBeLargerThanTheStagingBuffer) {
    load("out(x, y) = in(x, y) + 1; out.gpu_tile(x, y, xi, yi, 32, 8);");
    resize(2048, 1100);
    run();
    for (int64_t y = 0; y < 1100; ++y) {
        const std::array point{y * 7 % 2048, y};
        ASSERT_EQ(read_element(Type::index(), buffer("out").address(point)).payload,
                  read_element(Type::index(), buffer("in").address(point)).payload + 1);
    }
}

TEST_F(OnDevice, LeavesTheGapsOfAStridedOutputAlone) {
    load("in.dim(0).set_stride(Expr());" + one_kernel + "out.output_buffer().dim(0).set_stride(Expr());");
    std::vector<int32_t> input(40 * 24 * 3);
    std::vector<int32_t> output(40 * 24 * 2, -7);
    buffer("in") = {Type::index(), {{-5, 40, 3}, {3, 24, -120}}, &input[23 * 120]};
    buffer("out") = {Type::index(), {{-5, 40, -2}, {3, 24, 80}}, &output[78]};
    fill_input(3);
    EXPECT_EQ(difference(), "");
    EXPECT_EQ(std::ranges::count(output, -7), 40 * 24);
}

TEST_F(OnDevice, AnOutputKeepsWhatUndefLeaves) {
    load("out(x, y) = select(x == 1, in(x, y) + 1000, undef<int>()); out" + tiled);
    auto* elements = reinterpret_cast<int32_t*>(buffer("out").data());
    for (const int32_t kept : {5, 6}) {
        elements[0] = kept;
        run();
        EXPECT_EQ(elements[0], kept);
        EXPECT_GE(elements[1], 1000);
    }
}

TEST_F(OnDevice, WorksInPlace) {
    load("out(x, y) = in(x, y) + 1; out" + tiled);
    buffer("in") = buffer("out");
    run();
    run();
    EXPECT_EQ(read_element(Type::index(), buffer("out").data()).payload, 2);
}

TEST_F(OnDevice, ReadsConstantBuffers) {
    load("Buffer<uint8_t> table(101); for (int i = 0; i < 101; i++) { table(i) = i * 2; }"
         "out(x, y) = cast<int>(table(clamp(in(x, y), 0, 100))); out" +
         tiled);
    EXPECT_EQ(difference(), "");
    fill_input(4);
    EXPECT_EQ(difference(), "");
}

TEST_F(OnDevice, ACancelledRunLeavesNothingBehind) {
    load("f(x, y) = print(in(x, y)); out(x, y) = f(x, y) + in(x, y); f.compute_root(); out" + tiled);
    compiler_.connect(*code_.executable, program_->target);
    std::stop_source stop;
    code_.executable->print_to([&](std::string_view) { stop.request_stop(); });
    EXPECT_THROW(code_.executable->run(arguments_, stop.get_token()), Cancelled);
    fill_input(2);
    EXPECT_EQ(difference(), "");
}

TEST_F(OnDevice, ACpuTargetOpensNoDevice) {
    load("out(x, y) = in(x, y);", "host");
    EXPECT_EQ(difference(), "");
    EXPECT_EQ(compiler_.device(), nullptr);
}

} // namespace
} // namespace lw
