#pragma once

#include "engine/live/probes/probe.h"
#include "engine/live/request.h"
#include "engine/live/results.h"

#include <chrono>

namespace lw {

struct SessionOptions {
    /// Reads the file that is bound to an input, or throws DataError.
    std::function<DataFile(const std::string& path)> read_data;
    /// Fills an input that has no file. The default is seeded noise.
    std::function<void(Array& input)> generate_input;
    /// A program that calls `worker_main` when its first argument is `worker_argument`.
    std::string worker_program = "/proc/self/exe";
    /// The longest that lowering, compiling or one run may take.
    std::chrono::milliseconds time_limit{20'000};
    /// The most memory that the worker may take, in bytes. With 0, half of the machine's.
    int64_t memory_limit = 0;
    /// Whether to fill in LoweredResult::listing.
    bool list_lowered = true;
    /// Makes a binding whose name the pipeline lacks a warning, as it should be while that name is being edited.
    bool tolerate_unknown_names = false;
    /// What a pipeline prints goes into the results, and not to standard error.
    bool keeps_printed = false;
    /// Folders for the GLSL of Vulkan kernels, or empty. Of two versions that are compared, they are the later one's.
    std::string dump_kernels;
    std::string load_kernels;

    bool exchanges_kernels() const { return !dump_kernels.empty() || !load_kernels.empty(); }
};

/// The live loop of one document: takes each request to its goal, off the caller's thread, and drops it for a newer
/// one.
///
/// A revision gives a LoweredResult, a CompiledResult, MeasuredResults and a VerifiedResult, in this order and as far
/// as its request asks, or stops with a FailedResult. The listener is called on the session's own thread, and never
/// after the destructor has returned. A result may still be under way as `submit` returns, so drop those of older
/// revisions.
class Session {
public:
    using Listener = std::function<void(const Result&)>;

    /// Low is for a caller that has to stay responsive while the session and its worker take every core.
    enum class Priority : uint8_t { Normal, Low };

    Session(const SessionOptions& options, Listener listener);
    Session(const SessionOptions& options, Priority priority, Listener listener);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    /// Returns at once.
    Revision submit(Request request);
    /// Asks for a ListingResult of the latest revision, which needs neither a goal that compiles nor a target that can
    /// run here. A newer revision drops it.
    void request_listing(ListingKind kind);
    /// From now on each revision that is measured, the latest too, ends with ComparedResults. The baseline keeps its
    /// own text, files, target and GeneratorParams, and runs on the revision's sizes, inputs and scalars.
    void set_baseline(std::optional<Request> baseline);
    /// Needs a latest revision that runs. A newer one drops it.
    void request_probe(const Probe& probe);
    /// The id of the worker's process, or 0 while there is none.
    int worker_id() const;

private:
    class Driver;
    std::unique_ptr<Driver> driver_;
};

} // namespace lw
