#pragma once

#include "tests/unit/live/recorder.h"

#include <gmock/gmock.h>

namespace lw {

/// Runs sketches in the real worker. They may use the Vars x, y, xo, xi, yo and yi, and `in`, an input of int32 with
/// two dimensions.
class Pictured : public testing::Test {
protected:
    void submit(const std::string& text, Goal goal, const Shape& size, const std::string& target = "host");
    FuncId func_named(const std::string& name) const;

    Scratch scratch_;
    Recorder recorder_;
    std::shared_ptr<const LoweredResult> lowered_;
    /// Null unless it was run.
    std::shared_ptr<const MeasuredResult> measured_;
};

} // namespace lw
