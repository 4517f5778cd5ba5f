#pragma once

#include "engine/live/history/history.h"
#include "engine/live/system/descriptor.h"

namespace lw {

/// One document's history as files, in the format that docs/history.md describes. Every call throws std::runtime_error
/// if the disk refuses, or if a later release has written the files.
class HistoryShelf {
public:
    HistoryShelf(const std::filesystem::path& root, std::string document);

    bool exists() const;
    /// Makes the folder if need be, and keeps other programs out for as long as the result lives.
    Descriptor lock() const;
    /// Both need the lock. `load` reads only the files that have changed, and `store` writes only what has.
    void load(History& history);
    void store(const History& history);

private:
    struct Filed {
        /// As `version_of_file` gives it.
        std::string stamp;
        std::shared_ptr<const Version> version;
    };

    std::filesystem::path path_of(int number) const;
    std::filesystem::path index_path() const { return folder_ / "index.json"; }
    void load_version(int number, std::map<int, Filed>& found, std::string& notice) const;
    std::string index_text(const History& history) const;

    std::string document_;
    std::filesystem::path folder_;
    std::map<int, Filed> filed_;
    std::string filed_index_;
};

} // namespace lw
