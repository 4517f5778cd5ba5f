#pragma once

#include "engine/live/system/channel.h"

#include <cstdint>

namespace lw {

/// A running worker, as its session sees it. It is killed with this object, or when the thread that made it ends.
class WorkerProcess {
public:
    /// Throws std::system_error.
    WorkerProcess(const std::string& program, int64_t memory_limit);
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    ~WorkerProcess() { end(); }

    int id() const { return id_; }
    Channel& channel() { return channel_; }
    /// Kills it unless it has ended already, and gives its status as `waitpid` does.
    int end();

private:
    int id_ = 0;
    Channel channel_;
};

} // namespace lw
