#include "app/window/live_link.h"

#include "app/window/last_owner.h"

namespace lw {
namespace {

constexpr std::chrono::milliseconds longest_turn{300};

} // namespace

LiveLink::LiveLink(const SessionOptions& options)
    : session_(options, Session::Priority::Low, [this, owner = LastOwner()](const Result& result) mutable {
          QMetaObject::invokeMethod(this, [this, result] { receive(result); }, Qt::QueuedConnection);
          owner.share(result);
          owner.let_go();
      }) {
    turn_.setSingleShot(true);
    connect(&turn_, &QTimer::timeout, this, &LiveLink::end_turn);
}

void LiveLink::submit(Request request) {
    waiting_.reset();
    target_ = facts_of_target(request.target);
    is_timed_ = is_timing_;
    if (!is_timed_) {
        request.goal = Goal::Compile;
    }
    if (!target_.why_not_run.isEmpty()) {
        request.goal = Goal::Lower;
        request.checking = Checking::None;
    }
    revision_ = session_.submit(std::move(request));
    turn_.start(longest_turn);
    emit submitted();
}

void LiveLink::submit_in_turn(Request request) {
    waiting_ = std::move(request);
    if (!turn_.isActive()) {
        end_turn();
    }
}

void LiveLink::end_turn() {
    turn_.stop();
    if (waiting_) {
        submit(std::move(*waiting_));
    }
}

void LiveLink::receive(const Result& result) {
    if (std::visit([](const auto& any) { return any->revision; }, result) != revision_) {
        return;
    }
    if (const auto* as_lowered = std::get_if<std::shared_ptr<const LoweredResult>>(&result)) {
        emit lowered(*as_lowered);
        if (!target_.why_not_run.isEmpty()) {
            emit not_run();
            end_turn();
        }
    } else if (const auto* as_compiled = std::get_if<std::shared_ptr<const CompiledResult>>(&result)) {
        emit compiled(*as_compiled);
    } else if (const auto* as_listing = std::get_if<std::shared_ptr<const ListingResult>>(&result)) {
        emit listed(*as_listing);
    } else if (const auto* as_timeline = std::get_if<std::shared_ptr<const TimelineResult>>(&result)) {
        emit recorded(*as_timeline);
    } else if (const auto* as_image = std::get_if<std::shared_ptr<const StageImageResult>>(&result)) {
        emit stage_imaged(*as_image);
    } else if (const auto* as_verified = std::get_if<std::shared_ptr<const VerifiedResult>>(&result)) {
        emit verified(*as_verified);
    } else if (const auto* as_compared = std::get_if<std::shared_ptr<const ComparedResult>>(&result)) {
        emit compared(*as_compared);
    } else if (const auto* as_measured = std::get_if<std::shared_ptr<const MeasuredResult>>(&result)) {
        emit measured(*as_measured);
        end_turn();
    } else {
        emit failed(std::get<std::shared_ptr<const FailedResult>>(result));
        end_turn();
    }
}

} // namespace lw
