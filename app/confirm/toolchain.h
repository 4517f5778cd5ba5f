#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace lw {

/// The user's Halide and C++ compiler.
struct Toolchain {
    /// The folder in which Halide was found.
    std::filesystem::path root;
    std::filesystem::path header;
    std::filesystem::path library;
    /// Such as `21.0.0`. Empty if the header does not say.
    std::string version;
    /// The words of `CXX`, or `c++`.
    std::vector<std::string> compiler;
    /// The words of `CXXFLAGS`.
    std::vector<std::string> flags;

    /// "Halide 21.0.0"
    std::string title() const;
};

/// Takes Halide from `folder` if that is given, else from `HALIDE_ROOT`, the remembered folder, the system or pip's
/// wheel. Throws DataError, which says how to point at one.
Toolchain find_toolchain(const std::string& folder = {});

/// For later calls, in this process and others. Throws DataError.
void remember_halide_folder(const std::string& folder);

} // namespace lw
