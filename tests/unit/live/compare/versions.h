#pragma once

#include "tests/unit/live/recorder.h"

#include <fmt/core.h>

namespace lw {

/// A sketch whose `mixed` does `rounds` steps of work at each point, and whose `doubled` next to none.
inline Request mixer(int rounds, std::string_view schedule = "mixed.compute_root();") {
    return {.path = "mixer.cpp",
            .text = fmt::format(R"(ImageParam input(UInt(32), 2, "input");
Param<uint32_t> salt("salt", 7);
Var x("x"), y("y"), xi("xi");
RDom r(0, {}, "r");
Func mixed("mixed"), doubled("doubled");
mixed(x, y) = input(x, y);
mixed(x, y) = (mixed(x, y) ^ (mixed(x, y) >> 3)) * salt + cast<uint32_t>(r);
doubled(x, y) = mixed(x, y) * 2;
{}
doubled.realize({{64, 16}});
)",
                                rounds, schedule)};
}

inline SessionOptions with_real_worker(std::chrono::milliseconds time_limit = std::chrono::minutes(2)) {
    return {.read_data = read_data_file, .worker_program = LOOPWRIGHT_PROGRAM, .time_limit = time_limit};
}

} // namespace lw
