#pragma once

#include "tests/property/running/outcome.h"

namespace lw::property {

/// Works out item `index`, and calls `entering` as it goes.
using Attempt = std::function<Outcome(int index, const std::function<void(Phase)>& entering)>;

struct Isolation {
    int processes = 1;
    /// An item that takes longer has hung.
    int seconds = 60;
};

/// Makes the attempts from 0 to `count - 1` in child processes, so that a crash or a hang is just another outcome.
/// Each outcome is reported in this process, in no fixed order. This process must not have started threads.
void attempt_each(int count, const Isolation& isolation, const Attempt& attempt,
                  const std::function<void(int index, const Outcome&)>& report);

} // namespace lw::property
