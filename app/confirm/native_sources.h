#pragma once

#include "engine/live/results.h"

#include <filesystem>

namespace lw {

/// A version's texts as files for a compiler. They need not be saved, so they are copies, whose messages still name
/// the user's own files.
struct NativeSources {
    enum class Kind : uint8_t { Generator, Program, Sketch };
    struct Unit {
        /// As the user knows it.
        std::string name;
        std::filesystem::path file;
        bool includes_stubs = false;
    };

    Kind kind = Kind::Generator;
    std::vector<Unit> units;
    /// The `-I`, `-iquote` and `-D` of the project.
    std::vector<std::string> flags;
    /// The generators that are included as `NAME.stub.h`.
    std::vector<std::string> stubs;
    bool uses_image_files = false;
};

/// Throws DataError.
NativeSources write_native_sources(const LoweredResult& version, const std::filesystem::path& folder);

} // namespace lw
