#include "engine/runtime/pool.h"

#include "engine/runtime/gate.h"

#include <pthread.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <optional>
#include <vector>

namespace lw {

namespace {

/// As in Halide.
constexpr long most_threads = 256;

int preset_thread_count() {
    const char* text = std::getenv("HL_NUM_THREADS");
    const long asked = text ? std::strtol(text, nullptr, 10) : 0;
    return asked > 0 ? static_cast<int>(std::min(asked, most_threads)) : core_count();
}

struct PipelinePool {
    explicit PipelinePool(int count)
        : threads(count), limit(tbb::global_control::max_allowed_parallelism, std::max(count, core_count())),
          arena(count) {}

    int threads;
    /// Without this oneTBB would never start more threads than there are cores.
    tbb::global_control limit;
    tbb::task_arena arena;
};

std::optional<PipelinePool>& pipeline_pool() {
    static std::optional<PipelinePool> pool(std::in_place, preset_thread_count());
    return pool;
}

tbb::task_arena& pipeline_arena() {
    return pipeline_pool()->arena;
}

void run_copies(tbb::task_arena& arena, int copies, const std::function<void()>& work) {
    if (copies == 1) {
        work();
        return;
    }
    arena.execute([&] { tbb::parallel_for(0, copies, [&](int /*copy*/) { work(); }, tbb::simple_partitioner()); });
}

struct SideThread {
    /// Null while it is idle.
    std::atomic<const std::function<void()>*> work = nullptr;
    Gate gate;

    [[noreturn]] void serve() {
        while (true) {
            gate.wait_until([this] { return work != nullptr; });
            (*work.load())();
            work = nullptr;
            gate.notify();
        }
    }
};

/// They sleep until the process ends, so neither they nor this list are ever destroyed.
class SideThreads {
public:
    static SideThreads& all() {
        static SideThreads* const threads = [] {
            // A child process has none of its parent's threads.
            pthread_atfork(nullptr, nullptr, [] { all().idle_.clear(); });
            return new SideThreads;
        }();
        return *threads;
    }

    SideThread& take() {
        if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
            SideThread* thread = idle_.back();
            idle_.pop_back();
            return *thread;
        }
        auto thread = std::make_unique<SideThread>();
        std::thread(&SideThread::serve, thread.get()).detach();
        return *thread.release();
    }

    void give_back(SideThread& thread) {
        const std::scoped_lock lock(mutex_);
        idle_.push_back(&thread);
    }

private:
    std::mutex mutex_;
    std::vector<SideThread*> idle_;
};

} // namespace

int core_count() {
    return tbb::info::default_concurrency();
}

int thread_count() {
    return pipeline_pool()->threads;
}

void set_thread_count(int count) {
    static const int preset = preset_thread_count();
    if (const int wanted = count > 0 ? count : preset; wanted != thread_count()) {
        pipeline_pool().emplace(wanted);
    }
}

void run_on_pool(int copies, const std::function<void()>& work) {
    run_copies(pipeline_arena(), copies, work);
}

void run_with_helpers(int copies, const std::function<void()>& work) {
    if (copies == 1) {
        work();
        return;
    }
    struct Job {
        std::atomic<bool> is_over = false;
        std::atomic<int> helpers = 0;
        Gate gate;
    };
    const auto job = std::make_shared<Job>();
    for (int copy = 1; copy < copies; ++copy) {
        pipeline_arena().enqueue([job, &work] {
            ++job->helpers;
            if (!job->is_over) {
                work();
            }
            --job->helpers;
            job->gate.notify();
        });
    }
    work();
    job->is_over = true;
    job->gate.wait_until([&] { return job->helpers == 0; });
}

void run_side_by_side(const std::function<void()>& other, const std::function<void()>& own) {
    SideThread& thread = SideThreads::all().take();
    thread.work = &other;
    thread.gate.notify();
    own();
    thread.gate.wait_until([&] { return thread.work == nullptr; });
    SideThreads::all().give_back(thread);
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
