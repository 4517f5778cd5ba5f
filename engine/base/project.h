#pragma once

#include <string>
#include <vector>

namespace lw {

/// What a compiler's command line would say beside a document's own file.
struct Project {
    /// Further source files, each a translation unit of its own.
    std::vector<std::string> sources;
    /// As after `-I`.
    std::vector<std::string> include_folders;
    /// `NAME` or `NAME=VALUE`, as after `-D`.
    std::vector<std::string> defines;

    bool operator==(const Project&) const = default;
};

} // namespace lw
