#pragma once

#include "engine/live/bindings/bind.h"
#include "engine/live/compare/baseline_run.h"
#include "engine/live/probes/probe_queue.h"
#include "engine/live/session.h"
#include "engine/live/worker/supervisor.h"

namespace lw {

/// What the jobs of one session share.
struct Workshop {
    SessionOptions options;
    Session::Listener listener;
    InputStore inputs;
    Supervisor supervisor;
};

/// The way of one revision from its text to its goal. Faults of any kind end as a FailedResult.
class Job {
public:
    Job(Workshop& workshop, Revision revision, Request request, std::stop_token stop);

    /// Reads and lowers the text on this thread, while the worker starts to compile it.
    void start();
    void want_listing(ListingKind kind);
    void want_probe(const Probe& probe);
    void set_baseline(const std::optional<Request>& baseline);
    /// Whose events `handle` wants next.
    Supervisor& awaited();
    void handle(const Supervisor::Event& event);
    bool awaits_code() const { return !is_dead_ && compiling_ == Progress::Assigned; }
    /// Before a newer revision starts.
    void give_way() { baseline_.interrupt(); }

private:
    enum class Progress : uint8_t { Wanted, Assigned, Over };
    enum class Blame : uint8_t { Pipeline, TimeLimit, Ours };

    void step(const std::function<void()>& work);
    void read_and_lower();
    void publish_lowered(double lower_ms);
    bool makes_code() const;
    void assign_compiling();
    void assign_due_tasks();
    void assign_due_turn();
    RunTask prepare_run();
    VerifyTask prepare_check() const;
    void assign_due_probe();

    void take(const CompiledReply& reply);
    void take(const CodeFacts& facts);
    void take(const PrintedReply& reply);
    void take(const MeasuredReply& reply);
    void take(const VerifiedReply& reply);
    void take(const ListedReply& reply);
    void take(const ProbedReply& reply);
    void take(const FailedReply& reply);
    void take(const WorkerLost& lost);

    template <typename Kind>
    std::shared_ptr<const Kind> publish(Kind result);
    void publish_comparison(std::optional<ComparedResult> result);
    void fail_early(FailedResult failure);
    void fail(Diagnostic error, Blame blame);
    void fail_for_time(std::string_view work, Span span);
    void report(const WorkerLost& lost);

    Workshop& workshop_;
    Revision revision_;
    Request request_;
    std::stop_token stop_;

    Recipe recipe_;
    std::shared_ptr<Program> program_;
    Setup setup_;
    std::shared_ptr<const LoweredResult> lowered_;
    std::shared_ptr<const CompiledResult> compiled_;
    std::shared_ptr<const CodeFacts> code_facts_;
    std::string printed_;
    std::vector<NamedArray> inputs_;
    std::vector<NamedArray> outputs_;

    /// In the present worker.
    Progress compiling_ = Progress::Wanted;
    Progress running_ = Progress::Wanted;
    Progress checking_ = Progress::Wanted;
    std::map<ListingKind, Progress> listings_;
    ProbeQueue probes_;
    BaselineRun baseline_{workshop_.options};
    bool has_figures_ = false;
    bool has_failed_ = false;
    /// Nothing more can come of this revision, not even a listing.
    bool is_dead_ = false;
    int kills_ = 0;
};

} // namespace lw
