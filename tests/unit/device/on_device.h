#pragma once

#include "engine/live/compiler.h"
#include "engine/live/program.h"
#include "engine/runtime/device/device.h"

#include <gmock/gmock.h>

namespace lw {

/// What the driver is made to refuse, in this process. Each counts down.
struct DriverFaults {
    int lost_submissions = 0;
    int failed_allocations = 0;
};

DriverFaults& driver_faults();
int64_t submissions_so_far();

/// Runs sketches on lavapipe under the validation layer. They may use the Vars x, y, xo, xi, yo and yi, and `in`, an
/// input of int32 with two dimensions. The output is `out`, which is like it.
class OnDevice : public testing::Test {
protected:
    OnDevice();

    void load(const std::string& text, const std::string& target = "host-vulkan -device=lavapipe");
    /// A new output of this size, and an input with a margin of 16.
    void resize(int width, int height);
    void fill_input(int seed);
    void run();
    /// Runs, and gives the first point that differs from what the algorithm means, or "".
    std::string difference();
    /// Of a run that fails, as `line: message`, with lines counted in the text that was given.
    std::string failure();
    /// What the device does in a repeated run, as `dispatch f ×2` and `(copy in to device)` if it is not in the total.
    std::vector<std::string> device_work();

    Buffer& buffer(const std::string& name);

    Compiler compiler_;
    std::shared_ptr<Program> program_;
    Compiled code_;
    Arguments arguments_;
};

} // namespace lw
