#pragma once

// What a session and its worker say to each other. The worker does its tasks in order, and ends each with a Done.

#include "engine/live/bindings/layout.h"
#include "engine/live/probes/probe.h"
#include "engine/live/program.h"
#include "engine/live/results.h"
#include "engine/live/system/channel.h"
#include "engine/runtime/code_facts.h"
#include "engine/runtime/recording.h"
#include "engine/runtime/samples.h"
#include "engine/target/devices.h"

namespace lw {

/// Where the worker finds its end of the channel.
constexpr int worker_channel_number = 3;

struct CompileTask {
    Recipe recipe;
    /// Otherwise it is only lowered, which is all that a listing needs.
    bool makes_code = true;
};

/// Runs what was last compiled. Its first reply is the CodeFacts.
struct RunTask {
    /// All in the order of the pipeline's. The first run fills the outputs, and no later one touches them.
    std::vector<Scalar> scalars;
    std::vector<SharedArray> inputs;
    std::vector<SharedArray> outputs;
    bool measure = false;
    /// As in Request.
    int runs = 0;
    /// What the first run prints comes back as a PrintedReply.
    bool keeps_printed = false;
};

/// Holds what was last compiled against the reference evaluator.
struct VerifyTask {
    std::vector<Scalar> scalars;
    /// Those of the request.
    Sizes usual;
    /// The data that the user gave, by the input's place among the pipeline's.
    std::map<size_t, SharedArray> bound_inputs;
    /// At all the awkward sizes, and not only until one is checked.
    bool thorough = false;
    bool usual_size_too = false;
    /// For the evaluator, at each size.
    double time_limit_ms = 0;
};

/// Lists what was last compiled. It is also done in the course of a RunTask or VerifyTask.
struct ListTask {
    ListingKind kind = ListingKind::Llvm;
};

/// Looks into what was last compiled. A stage's image is also made in the course of a RunTask or VerifyTask.
struct ProbeTask {
    Probe probe;
    /// As in the RunTask, but that the outputs are left untouched.
    std::vector<Scalar> scalars;
    std::vector<SharedArray> inputs;
    std::vector<SharedArray> outputs;
    Sizes sizes;
};

struct TurnLength {
    /// Each is at least one run. Without `sampled_ms`, nothing is sampled.
    double timed_ms = 0;
    double sampled_ms = 0;
};

/// Compiles and measures any version for a moment, and leaves alone what was last compiled.
struct TurnTask {
    Recipe recipe;
    uint64_t fingerprint = 0;
    /// As in a RunTask, but that the outputs are left untouched.
    std::vector<Scalar> scalars;
    std::vector<SharedArray> inputs;
    std::vector<SharedArray> outputs;
    TurnLength length;
};

/// Its reply is a DeviceList.
struct SurveyTask {};

/// Has nothing to do but supersede.
struct DropTask {};

/// A task of a newer revision stops those of older ones.
struct Task {
    Revision revision = 0;
    std::variant<DropTask, CompileTask, RunTask, VerifyTask, ListTask, ProbeTask, TurnTask, SurveyTask> work;
};

/// Start-up is over, or a run has ended and another begins.
struct AliveReply {};

struct CompiledReply {
    uint64_t fingerprint = 0;
    int units = 0;
    int units_compiled = 0;
    double compile_ms = 0;
    int kernels = 0;
    int kernels_compiled = 0;
};

struct PrintedReply {
    std::string text;
};

struct Timing {
    double median_ms = 0;
    double best_ms = 0;
    double spread = 0;
    int runs = 0;
};

struct MeasuredReply {
    Timing timing;
    Samples samples;
    bool settled = false;
    Disturbance disturbance = Disturbance::None;
};

struct VerifiedReply {
    std::vector<SizeCheck> checks;
};

struct ListedReply {
    ListingKind kind = ListingKind::Llvm;
    Listing listing;
};

struct ProbedReply {
    Probe probe;
    Recording recording;
    std::vector<SharedArray> values;
    Shape needed;
    /// A probe that fails is no failure of the revision.
    std::string problem;
};

struct FailedReply {
    Span span;
    std::string message;
    bool internal = false;
};

struct TurnReply {
    /// The median of the timed runs.
    double ms = 0;
    Samples samples;
    /// Its span is in the sources of that version.
    std::optional<FailedReply> failure;
    /// Of all the turns that this worker has taken.
    Disturbance disturbance = Disturbance::None;
};

struct DoneReply {};

struct Reply {
    Revision revision = 0;
    std::variant<AliveReply, CompiledReply, MeasuredReply, VerifiedReply, ListedReply, ProbedReply, DeviceList,
                 CodeFacts, PrintedReply, FailedReply, TurnReply, DoneReply>
        news;
};

/// Each gives false, or nothing, if the other side is gone.
bool send(Channel& channel, const Task& task);
bool send(Channel& channel, const Reply& reply);
std::optional<Task> receive_task(Channel& channel);
std::optional<Reply> receive_reply(Channel& channel);

} // namespace lw
