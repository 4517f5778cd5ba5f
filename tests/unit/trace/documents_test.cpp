#include "engine/live/system/files.h"
#include "tests/unit/trace/audit.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <set>

namespace lw {
namespace {

std::set<std::filesystem::path> documents_in(const std::string& folder) {
    std::set<std::filesystem::path> paths;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(LOOPWRIGHT_SOURCE_DIR "/" + folder)) {
        if (entry.path().extension() == ".cpp") {
            paths.insert(entry.path());
        }
    }
    return paths;
}

Playback checked_playback(const std::filesystem::path& path, const std::string& target, bool scales) {
    constexpr size_t most_audited = 3000;
    Playback playback =
        make_playback({.path = path, .text = read_file(path), .target = target}, {.scales_factors = scales});
    if (playback.replay && playback.replay->trace().events.size() <= most_audited) {
        EXPECT_EQ(fault_in_structure(playback) + fault_in_meaning(playback), "") << path << " on " << target;
    }
    return playback;
}

TEST(PlayedDocuments, ExamplesAndWorkloadsPlayAsWrittenAndScaled) {
    for (const std::string folder : {"resources/examples", "tests/bench/workloads"}) {
        for (const std::filesystem::path& path : documents_in(folder)) {
            for (const std::string target : {"x86-64-linux-avx2", "x86-64-linux-avx2-vulkan"}) {
                const Playback written = checked_playback(path, target, false);
                EXPECT_TRUE(written.replay || written.offers_scaling) << path << ": " << written.problem;
                EXPECT_EQ(checked_playback(path, target, true).problem, "") << path << " on " << target;
            }
        }
    }
}

TEST(PlayedDocuments, StoredCasesPlayUnlessTheyAreAtFault) {
    int played = 0;
    for (const std::filesystem::path& path : documents_in("tests/cases")) {
        const Playback playback = checked_playback(path, "host", true);
        EXPECT_TRUE(playback.replay || !playback.diagnostics.empty()) << path << ": " << playback.problem;
        played += playback.replay ? 1 : 0;
    }
    EXPECT_GT(played, 100);
}

} // namespace
} // namespace lw
