#include "engine/live/find_devices.h"

#include "engine/live/worker/supervisor.h"

#include <sys/eventfd.h>

#include <system_error>

namespace lw {

DeviceList find_devices(const SessionOptions& options, const std::stop_token& stop) {
    const Descriptor bell(eventfd(0, EFD_CLOEXEC));
    const std::stop_callback ring(stop, [&] { eventfd_write(bell.get(), 1); });
    Supervisor supervisor(options.worker_program, static_cast<double>(options.time_limit.count()),
                          options.memory_limit);
    try {
        supervisor.start();
    } catch (const std::system_error& error) {
        return {.problem = error.what()};
    }
    supervisor.assign(SurveyTask{});
    while (!stop.stop_requested()) {
        Supervisor::Event event = supervisor.wait(bell.get());
        if (const auto* lost = std::get_if<WorkerLost>(&event)) {
            return {.problem =
                        lost->cause == WorkerLost::Cause::TimedOut
                            ? "a Vulkan driver does not answer"
                            : fmt::format("a Vulkan driver crashed when asked for its devices ({})", lost->detail)};
        }
        if (auto* reply = std::get_if<Reply>(&event)) {
            if (auto* list = std::get_if<DeviceList>(&reply->news)) {
                return std::move(*list);
            }
            if (const auto* failure = std::get_if<FailedReply>(&reply->news)) {
                return {.problem = failure->message};
            }
        }
    }
    return {.problem = "the search for devices was stopped"};
}

} // namespace lw
