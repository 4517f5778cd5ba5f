#include "app/confirm/confirm.h"

#include "app/confirm/native_build.h"
#include "app/confirm/plan.h"
#include "engine/base/cancel.h"
#include "engine/live/compare/entrant.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace lw {
namespace {

namespace fs = std::filesystem;

/// Only we can enter it, and it goes with this object.
class PrivateFolder {
public:
    PrivateFolder() {
        std::string name = fs::absolute(fs::temp_directory_path()) / "loopwright-confirm-XXXXXX";
        if (mkdtemp(name.data()) == nullptr) {
            throw DataError(fmt::format("cannot make '{}': {}", name, std::generic_category().message(errno)));
        }
        path_ = name;
    }
    PrivateFolder(const PrivateFolder&) = delete;
    PrivateFolder& operator=(const PrivateFolder&) = delete;
    ~PrivateFolder() {
        std::error_code error;
        fs::remove_all(path_, error);
    }

    const fs::path& path() const { return path_; }

private:
    fs::path path_;
};

std::shared_ptr<const MeasuredResult> measure_ourselves(const SessionOptions& options, Request request,
                                                        const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any arrived;
    std::shared_ptr<const MeasuredResult> measured;
    std::shared_ptr<const FailedResult> failed;
    Session session(options, [&](const Result& result) {
        const std::scoped_lock lock(mutex);
        if (const auto* figures = std::get_if<std::shared_ptr<const MeasuredResult>>(&result)) {
            measured = (*figures)->settled ? *figures : nullptr;
        } else if (const auto* failure = std::get_if<std::shared_ptr<const FailedResult>>(&result)) {
            failed = *failure;
        }
        arrived.notify_one();
    });
    request.goal = Goal::Measure;
    request.checking = Checking::None;
    session.submit(std::move(request));
    std::unique_lock lock(mutex);
    arrived.wait(lock, stop, [&] { return measured || failed; });
    throw_if_stopped(stop);
    if (failed) {
        throw VersionFailed(*failed);
    }
    return measured;
}

Request baseline_like(const SessionOptions& options, Request baseline, const LoweredResult& current,
                      const std::stop_token& stop) {
    // What an input leaves open may have come from its data, which both share.
    for (const auto& [name, value] : current.request.bindings) {
        if (name.ends_with(".type") || name.ends_with(".dim") || name.ends_with(".size")) {
            baseline.bindings.emplace(name, value);
        }
    }
    const InputStore inputs(options.read_data, options.generate_input);
    return prepare_rival(options, baseline, current, inputs, stop).lowered->request;
}

/// One version on its way through the compiler and Halide. After a failure the further steps do nothing.
class NativeVersion {
public:
    NativeVersion(std::shared_ptr<const MeasuredResult> ours, NativeSteps steps)
        : ours_(std::move(ours)), steps_(std::move(steps)), result_{ours_->lowered, ours_->run_ms, ours_->spread} {}

    void build() {
        attempt([&] { program_ = build_natively(*ours_->lowered, folder_.path(), steps_); });
    }

    ConfirmedVersion run() {
        attempt([&] {
            write_plan(*ours_, folder_.path());
            const std::map<std::string, std::string> environment{{"LOOPWRIGHT_PLAN", folder_.path()},
                                                                 {"HL_NUM_THREADS", std::to_string(ours_->threads)}};
            result_.printed = steps_.take("Running with Halide", {{program_}, document_folder(), environment});
            take(read_answer(*ours_, folder_.path()));
        });
        return result_;
    }

private:
    /// A program looks for its pictures there.
    fs::path document_folder() const {
        const fs::path folder = fs::absolute(ours_->lowered->request.path).parent_path();
        std::error_code error;
        return fs::is_directory(folder, error) ? folder : folder_.path();
    }

    void attempt(const std::function<void()>& work) {
        try {
            if (result_.failure.empty()) {
                work();
            }
        } catch (const NativeFailure& failure) {
            result_.failure = failure.what();
            result_.printed = failure.printed;
        } catch (const DataError& error) {
            result_.failure = error.what();
        }
    }

    void take(const NativeRun& run) {
        result_.halide_ms = run.run_ms;
        result_.halide_spread = run.spread;
        result_.halide_compile_ms = run.compile_ms;
        const bool uses_floats = computes_with_floats(*ours_->lowered);
        for (size_t index = 0; index < run.outputs.size(); index++) {
            result_.outputs.push_back(compare_output(ours_->outputs[index], *run.outputs[index], uses_floats));
        }
    }

    std::shared_ptr<const MeasuredResult> ours_;
    NativeSteps steps_;
    ConfirmedVersion result_;
    PrivateFolder folder_;
    fs::path program_;
};

} // namespace

const Agreement& ConfirmedVersion::worst() const {
    return *std::ranges::max_element(outputs, {}, &Agreement::finding);
}

Confirmation confirm_with_halide(const SessionOptions& options, const ConfirmRequest& request,
                                 const std::stop_token& stop, const std::function<void(const std::string&)>& progress) {
    const auto steps_for = [&](const char* version) {
        const std::string lead = request.baseline ? version : "";
        return NativeSteps{request.toolchain, request.time_limit, stop,
                           [&progress, lead](const std::string& step) { progress(step + lead); }};
    };
    progress("Measuring with Loopwright");
    const std::shared_ptr<const MeasuredResult> ours = measure_ourselves(options, request.current, stop);
    Confirmation confirmation{target_for_halide(*ours->lowered), ours->threads};
    NativeVersion current(ours, steps_for(" (current)"));
    std::optional<NativeVersion> baseline;
    if (request.baseline) {
        SessionOptions tolerant = options;
        tolerant.tolerate_unknown_names = true;
        baseline.emplace(
            measure_ourselves(tolerant, baseline_like(options, *request.baseline, *ours->lowered, stop), stop),
            steps_for(" (baseline)"));
        baseline->build();
    }
    current.build();
    // Both run after all building, so that they meet the machine in the same state.
    if (baseline) {
        confirmation.baseline = baseline->run();
    }
    confirmation.current = current.run();
    return confirmation;
}

} // namespace lw
