#pragma once

#include "engine/analysis/cost/counts.h"
#include "tests/support/statement_trace.h"
#include "tests/unit/live/recorder.h"

#include <gmock/gmock.h>

namespace lw {

/// A blur of `input` in two stages, `across` and `down`, with the Vars x, y, xo, xi, yo, yi and t. It has no schedule.
extern const std::string two_stage_blur;

class Counted : public testing::Test {
protected:
    /// Lowers the text for this size, such as "64,48".
    void count(const std::string& text, const std::string& size, const std::string& target = "x86-64-linux-avx2");
    /// Also runs it, and waits for the figure to settle.
    std::shared_ptr<const MeasuredResult> measure(const std::string& text, const std::string& size,
                                                  const std::string& target = "host");

    const Counts::Stage& stage(const std::string& name) const;
    const Counts::Storage& storage(const std::string& name) const { return counts->storage.at(stage(name).func); }
    /// Of a run of the interpreter, on zeros.
    StatementTrace interpret() const;

    Scratch scratch;
    Recorder recorder{{.list_lowered = false}};
    std::shared_ptr<const LoweredResult> lowered;
    std::shared_ptr<const Counts> counts;
};

} // namespace lw
