#include "engine/live/find_devices.h"
#include "engine/live/program.h"
#include "engine/live/system/files.h"
#include "engine/runtime/interpreter.h"
#include "tests/unit/live/recorder.h"

#include <gmock/gmock.h>

#include <thread>

namespace lw {
namespace {

using testing::HasSubstr;
using testing::Not;

Request blur_on(const std::string& target, Goal goal = Goal::RunOnce) {
    return {.text = R"(ImageParam in(Int(32), 2, "in"); Var x, y, xi, yi; Func f("f"), g("g"), out("out");
                       f(x, y) = in(x, y) + in(x + 1, y);
                       g(x, y) = f(x, y) + f(x, y + 1);
                       out(x, y) = g(x, y) * 2;
                       if (get_target_from_environment().has_gpu_feature()) {
                           g.compute_root().gpu_tile(x, y, xi, yi, 8, 8);
                           f.compute_at(g, x).gpu_threads(x, y);
                       })",
            .target = target,
            .size = {SizeChoice::Kind::Given, {{0, 64}, {0, 64}}},
            .goal = goal};
}

class DeviceSession : public testing::Test {
protected:
    DeviceSession() { setenv("LOOPWRIGHT_VALIDATE", "1", 1); }
    ~DeviceSession() override { unsetenv("VK_ICD_FILENAMES"); }

    std::string listed(ListingKind kind) {
        recorder_.session().request_listing(kind);
        return to_text(recorder_.await<ListingResult>()->listing);
    }

    std::string worker_maps() { return read_file(fmt::format("/proc/{}/maps", recorder_.session().worker_id())); }

    Scratch scratch_;
    Recorder recorder_;
};

TEST_F(DeviceSession, TheProfileHasTheKernelAndSaysWhatItHolds) {
    recorder_.submit(blur_on("host-vulkan -device=lavapipe", Goal::Measure));
    const auto result = recorder_.await_settled();
    const Profile& profile = result->profile;
    EXPECT_EQ(result->compiled.kernels, 1);
    ASSERT_EQ(profile.stages.size(), 3);
    EXPECT_EQ(profile.stages[0].timed_with, profile.stages[1].stage);
    EXPECT_GT(profile.stages[1].ms, 0);
    EXPECT_NEAR(profile.stages[1].ms + profile.stages[2].ms + profile.copy_ms + profile.idle_ms +
                    profile.unattributed_ms,
                profile.total_ms, 1e-6);
    EXPECT_TRUE(std::ranges::count(profile.lines, 3, &Profile::SourceLine::line) == 1);
    const std::string text = to_text(profile);
    for (const char* words : {"in the kernel of g", "dispatch g, with f", "a software device", "not in the total"}) {
        EXPECT_THAT(text, HasSubstr(words));
    }
}

TEST_F(DeviceSession, VerifiesAtAwkwardSizes) {
    Request request = blur_on("host-vulkan", Goal::Measure);
    request.checking = Checking::AwkwardSizes;
    request.runs = 2;
    recorder_.submit(request);
    const auto result = recorder_.await<VerifiedResult>();
    EXPECT_FALSE(result->difference);
    EXPECT_GT(std::ranges::count(result->checks, SizeCheck::Finding::Same, &SizeCheck::finding), 1);
}

TEST_F(DeviceSession, OnlyAVulkanTargetLoadsADriver) {
    recorder_.submit(blur_on("host"));
    recorder_.await<MeasuredResult>();
    EXPECT_THAT(worker_maps(), Not(HasSubstr("libvulkan_lvp")));
    recorder_.submit(blur_on("host-vulkan"));
    recorder_.await<MeasuredResult>();
    EXPECT_THAT(worker_maps(), HasSubstr("libvulkan_lvp"));
}

TEST_F(DeviceSession, WithoutADriverThereAreListingsAndTheCpu) {
    setenv("VK_ICD_FILENAMES", scratch_.path("none.json").c_str(), 1);
    recorder_.submit(blur_on("host-vulkan"));
    const auto failed = recorder_.await<FailedResult>();
    EXPECT_FALSE(failed->internal);
    EXPECT_THAT(Recorder::messages_of(*failed), HasSubstr("no Vulkan driver"));
    EXPECT_THAT(listed(ListingKind::Glsl), HasSubstr("barrier()"));
    recorder_.submit(blur_on("host"));
    EXPECT_EQ(recorder_.await<MeasuredResult>()->outputs.size(), 1);
    EXPECT_THAT(find_devices({.worker_program = LOOPWRIGHT_PROGRAM}).problem, HasSubstr("no Vulkan driver"));
}

TEST_F(DeviceSession, ATargetThatCannotRunIsRefusedAndListed) {
    recorder_.submit(blur_on("riscv-64-linux"));
    EXPECT_FALSE(recorder_.await<FailedResult>()->internal);
    EXPECT_THAT(listed(ListingKind::Assembly), HasSubstr("addi"));
    recorder_.submit(blur_on("host-cuda", Goal::Lower));
    EXPECT_THAT(listed(ListingKind::Spirv), HasSubstr("OpControlBarrier"));
}

TEST_F(DeviceSession, TheTargetSetsTheThreadsOfEachRun) {
    for (const int threads : {3, 1}) {
        recorder_.submit(blur_on(fmt::format("llvm -num-cores={}", threads)));
        EXPECT_EQ(recorder_.await<MeasuredResult>()->threads, threads);
    }
}

TEST_F(DeviceSession, NoAssertsDropsThePrologue) {
    recorder_.submit(blur_on("host", Goal::Lower));
    const size_t checks = recorder_.await<LoweredResult>()->listing.lines.size();
    recorder_.submit(blur_on("host-no_asserts", Goal::Lower));
    EXPECT_LT(recorder_.await<LoweredResult>()->listing.lines.size(), checks);
}

TEST_F(DeviceSession, FindsDevicesAndOutlivesADriverThatCrashesOrHangs) {
    const DeviceList list = find_devices({.worker_program = LOOPWRIGHT_PROGRAM});
    EXPECT_EQ(std::ranges::count(list.devices, true, &DeviceInfo::is_default), 1);
    const auto worker_that = [&](const std::string& line) {
        const std::string path = scratch_.write("worker", "#!/bin/sh\n" + line + "\n");
        std::filesystem::permissions(path, std::filesystem::perms::owner_all);
        return SessionOptions{.worker_program = path};
    };
    EXPECT_THAT(find_devices(worker_that("head -c 1 <&3 >/dev/null; exit 9")).problem, HasSubstr("crashed"));
    const SessionOptions hanging = worker_that("exec sleep 1000");
    std::string problem;
    std::jthread([&](const std::stop_token& stop) { problem = find_devices(hanging, stop).problem; }).request_stop();
    EXPECT_THAT(problem, HasSubstr("stopped"));
}

TEST(BufferPlacement, AlignsStorageAndConstants) {
    const auto program = read_program({.text = "Buffer<int> table(4); table.fill(1); Var x; Func f, g;"
                                               "f(x) = table(x % 4); g(x) = f(x); f.compute_root();",
                                       .target = "host"},
                                      {}, {});
    ASSERT_TRUE(lower_program(*program, {}));
    const Ir& ir = *program->pipeline().ir;
    std::map<BufferKind, uintptr_t> addresses;
    Interpreter interpreter(
        ir,
        [&](StmtId stmt) {
            for (BufferId id{0}; ir[stmt].as<Free>() && id.index < ir.buffers.size(); ++id.index) {
                if (id == ir[stmt].as<Free>()->buffer || ir.buffers[id].kind == BufferKind::Constant) {
                    addresses[ir.buffers[id].kind] = reinterpret_cast<uintptr_t>(interpreter.buffer(id).data());
                }
            }
            return false;
        },
        {GuardPage::None, 4096, 2048});
    interpreter.run(program->lowered->program,
                    {{{program->pipeline().outputs[0].buffers[0], Buffer::allocate(Type::index(), {{0, 8}})}}});
    EXPECT_EQ(addresses.at(BufferKind::Internal) % 4096, 0);
    EXPECT_EQ(addresses.at(BufferKind::Constant) % 2048, 0);
}

} // namespace
} // namespace lw
