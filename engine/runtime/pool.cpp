#include "engine/runtime/pool.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

namespace lw {

namespace {

/// As in Halide.
constexpr long most_threads = 256;

void run_copies(tbb::task_arena& arena, int copies, const std::function<void()>& work) {
    if (copies == 1) {
        work();
        return;
    }
    // Without this oneTBB would never start more threads than there are cores.
    static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                           std::max(thread_count(), core_count()));
    arena.execute([&] { tbb::parallel_for(0, copies, [&](int /*copy*/) { work(); }, tbb::simple_partitioner()); });
}

} // namespace

int core_count() {
    return tbb::info::default_concurrency();
}

int thread_count() {
    static const int count = [] {
        const char* text = std::getenv("HL_NUM_THREADS");
        const long asked = text ? std::strtol(text, nullptr, 10) : 0;
        return asked > 0 ? static_cast<int>(std::min(asked, most_threads)) : core_count();
    }();
    return count;
}

void run_on_pool(int copies, const std::function<void()>& work) {
    static tbb::task_arena arena(thread_count());
    run_copies(arena, copies, work);
}

void for_each_on_all_cores(int count, const std::function<void(int)>& work) {
    static tbb::task_arena arena(core_count());
    std::atomic<int> next = 0;
    run_copies(arena, std::min(count, core_count()), [&] {
        try {
            for (int item = next++; item < count; item = next++) {
                work(item);
            }
        } catch (...) {
            next = count;
            throw;
        }
    });
}

} // namespace lw
