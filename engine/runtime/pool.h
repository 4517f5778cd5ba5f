#pragma once

#include <functional>

namespace lw {

/// How many threads run a pipeline.
int thread_count();
/// With 0, as at first: HL_NUM_THREADS if that is a positive number, else one for each core. Only between runs.
void set_thread_count(int count);

/// Calls `work` on the calling thread and on idle threads of the pipelines' pool, `copies` times in all.
/// It may be nested, and promises no concurrency.
void run_on_pool(int copies, const std::function<void()>& work);

/// The same for work that other threads may be waiting for. The calling thread needs no place in the pool, and takes on
/// nothing else until it returns. Copies that have not started when its own has ended are dropped.
void run_with_helpers(int copies, const std::function<void()>& work);

/// Calls `other` on a thread of its own while this thread calls `own`, and waits for both. Neither may throw.
/// Threads are kept for later calls. Throws std::system_error, before either has started, if none can be made.
void run_side_by_side(const std::function<void()>& other, const std::function<void()>& own);

int core_count();

/// Calls `work` for 0 to `count - 1`, starting them in that order, on all cores whatever HL_NUM_THREADS says.
/// An exception stops what has not started, and is rethrown.
void for_each_on_all_cores(int count, const std::function<void(int)>& work);

} // namespace lw
