#pragma once

#include "engine/live/request.h"

#include <stop_token>

namespace lw {

/// All that a document yields, in the order in which `Request::pipeline` counts them.
struct PipelineList {
    struct Entry {
        /// The registered name, or that of the first output.
        std::string name;
        /// Such as `realize`. Empty for a generator.
        std::string call;
        bool is_generator = false;
        /// Empty unless it is realized.
        Shape size;
        /// Of the call.
        std::string path;
        int line = 0;
    };

    std::vector<Entry> entries;
    /// The error that ended the host code early, so that there may be more: in short, and as the commands print it.
    std::string problem;
    std::string message;
};

/// Runs all of the host code. Any thread but the window's may call it. Throws Cancelled.
PipelineList list_pipelines(const Request& request, const std::stop_token& stop = {});

/// The same request, for a pipeline that comes after all others.
Request request_for_all(Request request);

} // namespace lw
