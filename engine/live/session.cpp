#include "engine/live/session.h"

#include "engine/live/job.h"
#include "engine/live/system/footprint.h"

#include <sys/eventfd.h>

#include <mutex>
#include <set>
#include <thread>

namespace lw {

/// The session's thread, and the mailbox through which other threads reach it.
class Session::Driver {
public:
    Driver(const SessionOptions& options, Priority priority, Listener listener)
        : workshop_{options, std::move(listener), InputStore(options.read_data, options.generate_input),
                    Supervisor(options.worker_program, static_cast<double>(options.time_limit.count()),
                               options.memory_limit)},
          thread_([this, priority] { drive(priority); }) {}

    ~Driver() {
        post([&] {
            mail_.closing = true;
            stop_.request_stop();
        });
    }

    Revision submit(Request request) {
        Revision revision = 0;
        post([&] {
            std::exchange(stop_, {}).request_stop();
            revision = ++revision_;
            mail_ = {revision, std::move(request), stop_.get_token()};
        });
        return revision;
    }

    void request_listing(ListingKind kind) {
        post([&] { mail_.listings.insert(kind); });
    }

    void request_probe(const Probe& probe) {
        post([&] { mail_.probes.push_back(probe); });
    }

    void set_baseline(std::optional<Request> baseline) {
        post([&] {
            baseline_ = std::move(baseline);
            mail_.has_new_baseline = true;
        });
    }

    int worker_id() const { return workshop_.supervisor.worker_id(); }

private:
    struct Mail {
        Revision revision = 0;
        std::optional<Request> request;
        std::stop_token stop;
        std::set<ListingKind> listings;
        std::vector<Probe> probes;
        bool has_new_baseline = false;
        bool closing = false;
    };

    void post(const std::function<void()>& write) {
        {
            const std::scoped_lock lock(mutex_);
            write();
        }
        eventfd_write(bell_.get(), 1);
    }

    Mail collect() {
        eventfd_t rings = 0;
        eventfd_read(bell_.get(), &rings);
        const std::scoped_lock lock(mutex_);
        return std::exchange(mail_, {});
    }

    std::optional<Request> baseline() {
        const std::scoped_lock lock(mutex_);
        return baseline_;
    }

    void drive(Priority priority) {
        if (priority == Priority::Low) {
            lower_priority();
        }
        std::unique_ptr<Job> job;
        // Freeing an old revision, with its buffers, can wait until a new one has its code.
        std::unique_ptr<Job> retired;
        for (Mail mail = collect(); !mail.closing; mail = collect()) {
            if (mail.request) {
                if (job) {
                    job->give_way();
                }
                workshop_.supervisor.begin(mail.revision);
                auto old = std::exchange(
                    job, std::make_unique<Job>(workshop_, mail.revision, std::move(*mail.request), mail.stop));
                job->start();
                if (!retired) {
                    retired = std::move(old);
                }
            }
            if (job && (mail.request || mail.has_new_baseline)) {
                job->set_baseline(baseline());
            }
            for (const ListingKind kind : mail.listings) {
                if (job) {
                    job->want_listing(kind);
                }
            }
            for (const Probe& probe : mail.probes) {
                if (job) {
                    job->want_probe(probe);
                }
            }
            if (job && !job->awaits_code()) {
                retired.reset();
            }
            const Supervisor::Event event = (job ? job->awaited() : workshop_.supervisor).wait(bell_.get());
            if (job) {
                job->handle(event);
            }
        }
        workshop_.supervisor.shut_down();
    }

    Workshop workshop_;
    Descriptor bell_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    std::mutex mutex_;
    Mail mail_;
    std::optional<Request> baseline_;
    Revision revision_ = 0;
    std::stop_source stop_;
    /// Last, so that it starts after all the rest and is joined before.
    std::jthread thread_;
};

Session::Session(const SessionOptions& options, Listener listener)
    : Session(options, Priority::Normal, std::move(listener)) {}

Session::Session(const SessionOptions& options, Priority priority, Listener listener)
    : driver_(std::make_unique<Driver>(options, priority, std::move(listener))) {}

Session::~Session() = default;

Revision Session::submit(Request request) {
    return driver_->submit(std::move(request));
}

void Session::request_listing(ListingKind kind) {
    driver_->request_listing(kind);
}

void Session::request_probe(const Probe& probe) {
    driver_->request_probe(probe);
}

void Session::set_baseline(std::optional<Request> baseline) {
    driver_->set_baseline(std::move(baseline));
}

int Session::worker_id() const {
    return driver_->worker_id();
}

} // namespace lw
