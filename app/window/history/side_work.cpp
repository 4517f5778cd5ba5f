#include "app/window/history/side_work.h"

#include "engine/base/cancel.h"

namespace lw {

SideWork::SideWork(LiveLink& link) {
    thread_.setMaxThreadCount(1);
    connect(&link, &LiveLink::submitted, this, [this] {
        is_measuring_ = true;
        is_comparing_ = has_baseline_;
        cannot_run_ = false;
        if (running_) {
            running_->request_stop();
        }
    });
    const auto note = [this](bool& state, bool value) {
        state = value;
        start_if_at_rest();
    };
    connect(&link, &LiveLink::verified, this, [this, note] { note(is_measuring_, false); });
    connect(&link, &LiveLink::compared, this,
            [this, note](const auto& result) { note(is_comparing_, has_baseline_ && !result->settled); });
    connect(&link, &LiveLink::failed, this, [this, note] { note(cannot_run_, true); });
    connect(&link, &LiveLink::not_run, this, [this, note] { note(cannot_run_, true); });
}

SideWork::~SideWork() {
    if (running_) {
        running_->request_stop();
    }
    thread_.waitForDone();
}

std::stop_source SideWork::run(Work work, Ending ended) {
    std::stop_source stop;
    waiting_.push_back({std::move(work), std::move(ended), stop});
    start_if_at_rest();
    return stop;
}

void SideWork::post(const std::function<void()>& act) {
    QMetaObject::invokeMethod(this, act, Qt::QueuedConnection);
}

void SideWork::set_has_baseline(bool has_baseline) {
    has_baseline_ = is_comparing_ = has_baseline;
    start_if_at_rest();
}

void SideWork::start_if_at_rest() {
    if (running_ || waiting_.empty() || (!cannot_run_ && (is_measuring_ || is_comparing_))) {
        return;
    }
    running_ = waiting_.front().stop;
    thread_.start([this, job = std::move(waiting_.front())] {
        QString fault;
        try {
            throw_if_stopped(job.stop.get_token());
            job.work(job.stop.get_token());
        } catch (const std::exception& error) {
            fault = dynamic_cast<const Cancelled*>(&error) ? QString() : QString::fromUtf8(error.what());
        }
        post([this, ended = job.ended, fault] {
            running_.reset();
            ended(fault);
            start_if_at_rest();
        });
    });
    waiting_.pop_front();
}

} // namespace lw
