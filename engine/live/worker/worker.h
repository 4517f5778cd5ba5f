#pragma once

#include <cstdint>
#include <string_view>

namespace lw {

/// A session starts its worker with this argument, then the memory limit in bytes.
constexpr std::string_view worker_argument = "--worker";

/// A pipeline that is too greedy must fail to allocate, or failing that be the system's first victim.
void limit_own_memory(int64_t bytes);

/// Compiles and runs for the session that started this process, and ends the process when that session is gone.
[[noreturn]] void worker_main(int64_t memory_limit);

} // namespace lw
