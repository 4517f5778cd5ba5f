#pragma once

#include "engine/live/request.h"

namespace lw {

/// What a piece of a user's build says about a document.
struct BuildCommand {
    struct Omission {
        /// As they were pasted.
        std::string words;
        /// A clause without a capital or a full stop.
        std::string reason;

        bool operator==(const Omission&) const = default;
    };

    Bindings bindings;
    /// These two are empty if it does not say.
    std::string generator;
    std::string target;
    /// Its paths are absolute, and exist.
    Project project;
    std::vector<Omission> left_out;

    bool says_nothing() const {
        return bindings.empty() && generator.empty() && target.empty() && project == Project();
    }
};

/// Reads commands of a shell or a Makefile that compile and run a generator, calls of CMake such as
/// `add_halide_library`, or a bare list of `NAME=VALUE`. Nothing is run. A relative path is sought from the
/// document's folder and then from those above it, since the build's own folder is not known.
BuildCommand read_build_command(std::string_view text, const std::string& document);

} // namespace lw
