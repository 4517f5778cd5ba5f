#include "tests/unit/device/on_device.h"

#include "engine/analysis/profile.h"
#include "engine/runtime/comparison.h"

#include <dlfcn.h>

#include <atomic>

namespace {

std::atomic<int64_t> submission_count = 0;

template <typename Function>
Function* in_loader(Function* /*ours*/, const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

} // namespace

// The runtime is linked to these in place of the loader's.

VkResult vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo* submits, VkFence fence) {
    ++submission_count;
    if (int& left = lw::driver_faults().lost_submissions; left > 0) {
        --left;
        return VK_ERROR_DEVICE_LOST;
    }
    return in_loader(vkQueueSubmit, "vkQueueSubmit")(queue, count, submits, fence);
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* callbacks,
                          VkDeviceMemory* memory) {
    if (int& left = lw::driver_faults().failed_allocations; left > 0) {
        --left;
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    return in_loader(vkAllocateMemory, "vkAllocateMemory")(device, info, callbacks, memory);
}

namespace lw {

DriverFaults& driver_faults() {
    static DriverFaults faults;
    return faults;
}

int64_t submissions_so_far() {
    return submission_count;
}

OnDevice::OnDevice() {
    setenv("LOOPWRIGHT_VALIDATE", "1", 1);
    driver_faults() = {};
}

void OnDevice::load(const std::string& text, const std::string& target) {
    code_ = {};
    const std::string head = R"(Var x("x"), y("y"), xo("xo"), xi("xi"), yo("yo"), yi("yi"); )"
                             R"(ImageParam in(Int(32), 2, "in"); Func f("f"), g("g"), out("out"); )";
    program_ = read_program({.path = "test.cpp", .text = head + text, .target = target}, {}, {});
    if (!program_->front.pipeline || !lower_program(*program_, {})) {
        throw std::runtime_error(render(program_->front.diagnostics.all().back(), program_->front.sources));
    }
    code_ = compiler_.compile(program_->pipeline(), *program_->lowered, program_->target);
    resize(40, 24);
}

Buffer& OnDevice::buffer(const std::string& name) {
    const Pipeline& pipeline = program_->pipeline();
    return arguments_.buffers[name == "in" ? pipeline.buffer_inputs.at(0).buffer : pipeline.outputs.at(0).buffers[0]];
}

void OnDevice::resize(int width, int height) {
    arguments_ = {};
    buffer("in") = Buffer::allocate(Type::index(), {{0, width + 16}, {0, height + 16}});
    buffer("out") = Buffer::allocate(Type::index(), {{0, width}, {0, height}});
    fill_input(1);
}

void OnDevice::fill_input(int seed) {
    const Buffer& input = buffer("in");
    const auto& [across, down] = std::pair(input.dimensions()[0], input.dimensions()[1]);
    for (int64_t y = down.min; y < down.min + down.extent; ++y) {
        for (int64_t x = across.min; x < across.min + across.extent; ++x) {
            write_element(Scalar::from_int(Type::index(), (x * 37 + y * y * 11 + seed * 5) % 101),
                          input.address(std::array{x, y}));
        }
    }
}

void OnDevice::run() {
    compiler_.connect(*code_.executable, program_->target);
    code_.executable->run(arguments_);
}

std::string OnDevice::difference() {
    run();
    const Comparison comparison = compare_with_reference(program_->pipeline(), arguments_, {});
    EXPECT_GT(comparison.compared, 0);
    return comparison.first ? to_string(program_->pipeline(), *comparison.first) : "";
}

std::string OnDevice::failure() {
    try {
        run();
    } catch (const RunError& error) {
        const Ir& ir = *program_->pipeline().ir;
        const Span span = error.stmt ? ir.span(ir[error.stmt].site.origin) : Span{};
        return fmt::format("{}: {}", span ? program_->front.sources[span.file].position(span.begin).line : 0,
                           error.what());
    }
    return "it ran";
}

std::vector<std::string> OnDevice::device_work() {
    using Kind = Profile::DeviceWork::Kind;
    run();
    const Samples samples = code_.executable->sample(arguments_, {});
    std::vector<std::string> rows;
    for (const Profile::DeviceWork& work :
         make_profile(program_->pipeline(), *program_->lowered, program_->front.sources, samples, 1).device_work) {
        EXPECT_GT(work.ms, 0);
        std::string row = work.kind == Kind::Dispatch ? "dispatch " + work.name
                                                      : fmt::format("copy {} to {}", work.name,
                                                                    work.kind == Kind::CopyToHost ? "host" : "device");
        row += work.count != 1 ? fmt::format(" ×{:g}", work.count) : "";
        rows.push_back(work.outside_total ? "(" + row + ")" : row);
    }
    return rows;
}

} // namespace lw
