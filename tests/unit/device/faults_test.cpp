#include "engine/base/diagnostics.h"
#include "engine/runtime/device/limits.h"
#include "tests/unit/device/on_device.h"

namespace lw {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

const std::string plain_copy = "out(x, y) = in(x, y);\n";
const std::string copy_kernel = plain_copy + "out.gpu_tile(x, y, xi, yi, 8, 8);";

TEST_F(OnDevice, TooManyThreadsAreBlamedOnTheDirective) {
    load(plain_copy + "out.gpu_tile(x, y, xi, yi, 64, 32, TailStrategy::GuardWithIf);");
    EXPECT_THAT(failure(), AllOf(StartsWith("2: a block has 64 × 32 = 2,048 threads"), HasSubstr("llvmpipe"),
                                 HasSubstr("is 1,024")));
}

TEST_F(OnDevice, TooManyBlocksAreBlamedOnTheDirective) {
    load(plain_copy + "out.gpu_blocks(x, y);");
    resize(1, 70'000);
    EXPECT_THAT(failure(), AllOf(StartsWith("2: the kernel has 70,000 blocks along its y axis"), HasSubstr("65,535")));
    resize(3, 3);
    EXPECT_EQ(difference(), "");
}

TEST_F(OnDevice, TooMuchSharedMemoryIsBlamedOnTheDirective) {
    load("f(x, y) = in(0, 0) + x; out(x, y) = f(x, y) + f(x + 2000, y);\n"
         "out.gpu_tile(x, y, xi, yi, 8, 8);\n"
         "f.compute_at(out, x);");
    EXPECT_THAT(failure(),
                AllOf(StartsWith("3: a block needs 64,256 bytes of shared memory for 'f'"), HasSubstr("32,768")));
}

TEST_F(OnDevice, ABufferBeyondTheLimitIsRefused) {
    load("f(x, y) = in(0, 0) + x; out(x, y) = f(x, y) + f(x + 8000, y + 8000);\n"
         "f.compute_root().gpu_tile(x, y, xi, yi, 8, 8);");
    EXPECT_THAT(failure(), AllOf(StartsWith("2: 'f' takes 258,"), HasSubstr("134,217,728")));
}

TEST_F(OnDevice, AMissingFeatureAndTooManyBuffersAreNamed) {
    load("out(x, y) = cast<int>(sqrt(cast<double>(in(x, y))));\nout.gpu_tile(x, xi, 8);");
    const Ir& ir = *program_->pipeline().ir;
    const KernelCode code =
        KernelCompiler().compile(ir, program_->lowered->program, program_->target, false).kernels.at(0);
    const auto check_on = [&](const DeviceInfo& device) { check_kernel(parts_of(ir, code.kernel), code, device, 128); };
    EXPECT_THAT([&] { check_on({.name = "Small"}); },
                ThrowsMessage<RunError>(HasSubstr("needs 64-bit floats (the feature 'float64'), which 'Small' lacks")));
    EXPECT_THAT([&] { check_on({.name = "Small", .limits = {.buffers_per_kernel = 1}, .features = {"float64"}}); },
                ThrowsMessage<RunError>(HasSubstr("uses 2 buffers, but the limit of 'Small' is 1")));
}

TEST_F(OnDevice, ALoopThatIsCutShortIsAnError) {
    load("RDom r(0, 100000);\nout(x, y) = 0; out(x, y) += in(r % 7, y) ^ r;\nout.update().gpu_tile(x, xi, 8);");
    resize(8, 1);
    EXPECT_THAT(failure(), AllOf(HasSubstr("short, so the result would be wrong"), HasSubstr("65,535")));
}

TEST_F(OnDevice, AFailedRequirementInAHostLoopsKernelIsReported) {
    load("f(x, y) =\nrequire(in(x, y) != 42, in(x, y), \"found\", in(x, y));\n"
         "out(x, y) = f(x, y); out.parallel(y); f.compute_at(out, y).gpu_tile(x, xi, 8);");
    EXPECT_THAT(failure(), AllOf(StartsWith("2: "), HasSubstr("found 42")));
}

TEST_F(OnDevice, ALostDeviceIsOpenedAnew) {
    load(copy_kernel);
    run();
    driver_faults().lost_submissions = 1;
    EXPECT_THAT(failure(), HasSubstr("was lost"));
    fill_input(2);
    EXPECT_EQ(difference(), "");
}

TEST_F(OnDevice, WantOfMemoryFirstFreesSpareBuffersAndThenIsAMessage) {
    load(copy_kernel);
    run();
    resize(400, 400);
    driver_faults().failed_allocations = 1;
    EXPECT_EQ(difference(), "");
    resize(900, 900);
    driver_faults().failed_allocations = 2;
    EXPECT_THAT(failure(), AllOf(HasSubstr("not enough memory on 'llvmpipe"), HasSubstr("for 'in'")));
    resize(16, 16);
    EXPECT_EQ(difference(), "");
}

TEST_F(OnDevice, TheValidationLayerFindsAMissingBarrier) {
    VulkanInstance instance;
    const PhysicalDevice physical = survey_devices(instance).back();
    LogicalDevice device(physical.handle, physical.queue_family);
    const VulkanBuffer memory(device, 64, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    VkCommandBuffer commands = device.begin_commands();
    vkCmdFillBuffer(commands, memory.handle, 0, 64, 1);
    EXPECT_NO_THROW(instance.check_reports());
    vkCmdFillBuffer(commands, memory.handle, 0, 64, 2);
    EXPECT_THAT([&] { instance.check_reports(); }, ThrowsMessage<InternalError>(HasSubstr("SYNC-HAZARD")));
}

TEST_F(OnDevice, AReportOfTheValidationLayerFailsTheRun) {
    load(copy_kernel);
    std::vector<KernelCode> kernels =
        KernelCompiler().compile(*program_->pipeline().ir, program_->lowered->program, program_->target, true).kernels;
    // The kernel then reads push constants that were never set.
    kernels.at(0).has_push_constants = false;
    code_.executable->set_kernels(kernels);
    EXPECT_THAT([&] { run(); }, ThrowsMessage<InternalError>(HasSubstr("validation layer reports")));
}

TEST(DeviceChoice, PrefersARealGpuAndTakesANumberOrAName) {
    std::vector<DeviceInfo> devices{{0, "llvmpipe (LLVM 15)", "software"},
                                    {1, "Radeon 780M", "integrated"},
                                    {.number = 2, .name = "Radeon HD", .type = "discrete", .unusable = "it is old"},
                                    {3, "GeForce RTX 4090", "discrete"}};
    mark_default(devices);
    EXPECT_EQ(pick_device(devices, ""), 3);
    EXPECT_EQ(pick_device(devices, "1"), 1);
    EXPECT_EQ(pick_device(devices, "4090"), 3);
    EXPECT_EQ(pick_device(devices, "Lavapipe"), 0);
    const auto refusal = [&](const char* choice) { return [&devices, choice] { pick_device(devices, choice); }; };
    EXPECT_THAT(refusal("gefroce"),
                ThrowsMessage<VulkanError>(AllOf(HasSubstr("'geforce'?"), HasSubstr("1 'Radeon 780M'"))));
    EXPECT_THAT(refusal("15"), ThrowsMessage<VulkanError>(HasSubstr("no Vulkan device '15'")));
    EXPECT_THAT(refusal("radeon"), ThrowsMessage<VulkanError>(HasSubstr("several")));
    EXPECT_THAT(refusal("2"), ThrowsMessage<VulkanError>(HasSubstr("it is old")));
}

} // namespace
} // namespace lw
