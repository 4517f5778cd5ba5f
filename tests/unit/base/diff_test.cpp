#include "engine/base/diff.h"

#include <gtest/gtest.h>

#include <random>

namespace lw {
namespace {

std::vector<std::string> side_of(const Diff& diff, int DiffLine::* side) {
    std::vector<std::string> lines;
    for (const DiffLine& line : diff) {
        if (line.*side >= 0) {
            EXPECT_EQ(line.*side, std::ssize(lines));
            lines.push_back(line.text);
        }
    }
    return lines;
}

TEST(LineDiff, PrintsHunksWithRemovalsFirst) {
    EXPECT_EQ(unified_text(diff_texts("a\nb\nc\nd\ne\nf\ng\n", "a\nB\nB2\nc\nd\ne\nf\n"), 1),
              "@@ -1,3 +1,4 @@\n a\n-b\n+B\n+B2\n c\n@@ -6,2 +7,1 @@\n f\n-g\n");
    EXPECT_EQ(unified_text(diff_texts("", "new\n")), "@@ -0,0 +1,1 @@\n+new\n");
    EXPECT_EQ(unified_text(diff_texts("same\n", "same\n")), "");
}

TEST(LineDiff, IgnoresHowAFileWasSaved) {
    EXPECT_FALSE(has_changes(diff_texts("größe\n\nb\n", "\xEF\xBB\xBFgröße\r\n\r\nb")));
    EXPECT_TRUE(has_changes(diff_texts("a\n", "a\n\n")));
    EXPECT_TRUE(diff_texts("", "").empty());
}

TEST(LineDiff, HoldsBothSidesWhole) {
    std::mt19937 random(1);
    const auto random_lines = [&](size_t count, unsigned kinds) {
        std::vector<std::string> lines(count);
        for (std::string& line : lines) {
            line = std::to_string(random() % kinds);
        }
        return lines;
    };

    for (const size_t count : {0, 1, 2, 5, 9, 30, 200, 2000}) {
        const auto before = random_lines(count, 3 + count);
        const auto after = random_lines(count + random() % 4, 3 + count);
        const Diff diff = diff_lines(before, after);
        EXPECT_EQ(side_of(diff, &DiffLine::before), before);
        EXPECT_EQ(side_of(diff, &DiffLine::after), after);
    }
}

} // namespace
} // namespace lw
