#include "app/commands/show/show_pipelines.h"

#include "app/commands/terminal.h"
#include "engine/base/cancel.h"
#include "engine/live/deadline.h"
#include "engine/live/programs/pipeline_list.h"

#include <algorithm>

namespace lw {
namespace {

PipelineList list_in_time(const Invocation& invocation) {
    const Deadline deadline({}, invocation.time_limit);
    try {
        return list_pipelines(request_for(invocation, Goal::Lower), deadline.token());
    } catch (const Cancelled&) {
        throw DataError("the host code did not end in time; --time-limit SECONDS allows more");
    }
}

} // namespace

int show_pipelines(const Invocation& invocation) {
    const PipelineList list = list_in_time(invocation);
    size_t widest = 0;
    for (const PipelineList::Entry& entry : list.entries) {
        widest = std::max(widest, entry.name.size());
    }
    for (int number = 1; const PipelineList::Entry& entry : list.entries) {
        const std::string call =
            entry.size.empty() ? entry.call : fmt::format("{} {}", entry.call, to_string(entry.size));
        print_result(
            fmt::format("{:<3} {:{}}  {}\n", number++, entry.name, widest,
                        entry.is_generator ? "generator" : fmt::format("{:28}  {}:{}", call, entry.path, entry.line)));
    }
    if (!list.problem.empty()) {
        print_messages(list.message, {}, {});
        return exit_bad_input;
    }
    if (list.entries.empty()) {
        print_messages("The document registers no generator, and reaches no realize or compile_to_*.", {}, {});
    }
    return exit_done;
}

} // namespace lw
