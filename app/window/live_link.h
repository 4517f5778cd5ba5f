#pragma once

#include "app/window/target/target_facts.h"
#include "engine/live/compare/compared.h"
#include "engine/live/session.h"

#include <QTimer>

namespace lw {

/// When the results of the revision before are dimmed. Most revisions take less, and dimming would only flicker.
constexpr std::chrono::milliseconds stale_after{500};

/// Brings a Session's results to the window's thread, and drops those that a newer request has superseded.
class LiveLink : public QObject {
    Q_OBJECT

public:
    explicit LiveLink(const SessionOptions& options);

    /// A target that cannot run here is only lowered.
    void submit(Request request);
    /// For a stream of requests, as from a slider: first gives the one under way a moment to yield a picture.
    void submit_in_turn(Request request);
    /// While it is off, the requests that follow are compiled and checked, but neither run nor timed.
    void set_timing(bool timing) { is_timing_ = timing; }
    /// Whether the latest request was sent with timing on.
    bool is_timed() const { return is_timed_; }
    void request_listing(ListingKind kind) { session_.request_listing(kind); }
    void set_baseline(std::optional<Request> baseline) {
        has_baseline_ = baseline.has_value();
        session_.set_baseline(std::move(baseline));
        emit baseline_changed();
    }
    void request_probe(const Probe& probe) { session_.request_probe(probe); }
    bool has_baseline() const { return has_baseline_; }
    Revision revision() const { return revision_; }
    /// That of the latest request.
    const TargetFacts& target() const { return target_; }
    int worker_id() const { return session_.worker_id(); }

signals:
    void submitted();
    void baseline_changed();
    void lowered(const std::shared_ptr<const lw::LoweredResult>& result);
    /// Follows `lowered` in place of a run, if the target cannot run here.
    void not_run();
    void compiled(const std::shared_ptr<const lw::CompiledResult>& result);
    void measured(const std::shared_ptr<const lw::MeasuredResult>& result);
    void verified(const std::shared_ptr<const lw::VerifiedResult>& result);
    void listed(const std::shared_ptr<const lw::ListingResult>& result);
    void compared(const std::shared_ptr<const lw::ComparedResult>& result);
    void recorded(const std::shared_ptr<const lw::TimelineResult>& result);
    void stage_imaged(const std::shared_ptr<const lw::StageImageResult>& result);
    void failed(const std::shared_ptr<const lw::FailedResult>& result);

private:
    void receive(const Result& result);
    void end_turn();

    Revision revision_ = 0;
    bool has_baseline_ = false;
    bool is_timing_ = true;
    bool is_timed_ = true;
    TargetFacts target_;
    std::optional<Request> waiting_;
    QTimer turn_;
    /// Last, so that its thread ends before the rest goes.
    Session session_;
};

} // namespace lw
