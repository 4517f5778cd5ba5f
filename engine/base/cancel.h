#pragma once

#include <exception>
#include <stop_token>

namespace lw {

/// Unwinds work that a newer edit has superseded.
struct Cancelled : std::exception {
    const char* what() const noexcept override { return "cancelled"; }
};

inline void throw_if_stopped(const std::stop_token& stop) {
    if (stop.stop_requested()) {
        throw Cancelled();
    }
}

} // namespace lw
