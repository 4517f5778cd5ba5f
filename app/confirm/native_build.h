#pragma once

#include "app/confirm/child.h"
#include "app/confirm/toolchain.h"
#include "engine/live/results.h"

namespace lw {

/// The compiler, Halide or the user's code has failed.
struct NativeFailure : std::runtime_error {
    NativeFailure(const std::string& summary, std::string text) : runtime_error(summary), printed(std::move(text)) {}

    /// As it was printed.
    std::string printed;
};

/// How the steps of one confirmation are taken.
struct NativeSteps {
    Toolchain toolchain;
    std::chrono::milliseconds time_limit{};
    std::stop_token stop;
    /// Hears each step as it begins, such as "Compiling blur.cpp".
    std::function<void(const std::string&)> progress;

    /// Gives what it printed. Throws NativeFailure and Cancelled.
    std::string take(const std::string& step, const ChildCommand& command) const;
};

/// Builds a version's sources with the runner, in an empty folder, and gives the program. Throws NativeFailure,
/// DataError and Cancelled.
std::filesystem::path build_natively(const LoweredResult& version, const std::filesystem::path& folder,
                                     const NativeSteps& steps);

} // namespace lw
