#pragma once

// Builds versions with the user's own Halide, and holds their times and results against ours.

#include "app/confirm/agreement.h"
#include "app/confirm/toolchain.h"
#include "engine/live/session.h"

#include <stop_token>

namespace lw {

/// For each step of the compiler's and of Halide's, which are far slower than ours.
constexpr std::chrono::seconds default_native_limit{300};

struct ConfirmRequest {
    Request current;
    /// It runs on the sizes, inputs and scalars of the current version.
    std::optional<Request> baseline;
    Toolchain toolchain;
    std::chrono::milliseconds time_limit = default_native_limit;
};

struct ConfirmedVersion {
    std::shared_ptr<const LoweredResult> lowered;
    double our_ms = 0;
    double our_spread = 0;
    /// Why Halide gave no figures. Empty if it did.
    std::string failure;
    /// By the compiler if that failed, else by Halide and the user's code.
    std::string printed;
    double halide_ms = 0;
    double halide_spread = 0;
    double halide_compile_ms = 0;
    std::vector<Agreement> outputs;

    /// The output that agrees least. There is none after a failure.
    const Agreement& worst() const;
    bool is_confirmed() const { return failure.empty() && worst().finding != Agreement::Finding::Differs; }
};

struct Confirmation {
    /// As Halide spells it.
    std::string target;
    int threads = 1;
    std::optional<ConfirmedVersion> baseline;
    ConfirmedVersion current;

    bool is_confirmed() const { return current.is_confirmed() && (!baseline || baseline->is_confirmed()); }
};

/// Runs the user's files as native code. It blocks, and tells `progress` of each step.
/// Throws VersionFailed if a version does not run on our own engine, and Cancelled.
Confirmation confirm_with_halide(const SessionOptions& options, const ConfirmRequest& request,
                                 const std::stop_token& stop, const std::function<void(const std::string&)>& progress);

} // namespace lw
