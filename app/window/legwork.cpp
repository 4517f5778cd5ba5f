#include "app/window/legwork.h"

#include "engine/base/cancel.h"
#include "engine/live/system/footprint.h"

namespace lw {

Legwork::Legwork() {
    pool_.setMaxThreadCount(1);
}

void Legwork::start(Work work, Done done) {
    cancel();
    is_running_ = true;
    const std::stop_token stop = stop_.get_token();
    const Post post = [this, stop](std::function<void()> call) {
        const auto unless_cancelled = [stop, call = std::move(call)] {
            if (!stop.stop_requested()) {
                call();
            }
        };
        QMetaObject::invokeMethod(&receiver_, unless_cancelled, Qt::QueuedConnection);
    };
    pool_.start([this, stop, post, work = std::move(work), done = std::move(done)] {
        lower_priority();
        QString fault;
        try {
            throw_if_stopped(stop);
            work(stop, post);
        } catch (const std::exception& error) {
            fault = QString("A fault of Loopwright's: %1").arg(error.what());
        }
        post([this, done, fault] {
            is_running_ = false;
            if (done) {
                done(fault);
            }
        });
    });
}

void Legwork::cancel() {
    stop_.request_stop();
    stop_ = std::stop_source();
    is_running_ = false;
}

} // namespace lw
