#include "tests/unit/assist/reference_page.h"

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

namespace lw::assist {
namespace {

TEST(Reference, ThePageIsUpToDate) {
    const std::string path = LOOPWRIGHT_SOURCE_DIR "/docs/reference.md";
    if (std::getenv("LOOPWRIGHT_REWRITE")) {
        std::ofstream(path) << reference_page();
    }
    std::ostringstream stored;
    stored << std::ifstream(path).rdbuf();
    EXPECT_TRUE(stored.str() == reference_page())
        << "docs/reference.md differs from the table of the API. Run this test with LOOPWRIGHT_REWRITE=1.";
}

TEST(Reference, ListsWhatIsRefusedAndNothingThatWorks) {
    const std::string page = reference_page();
    const std::string refused = page.substr(page.find("\n## Not supported"));
    EXPECT_NE(refused.find("`define_extern`"), std::string::npos);
    EXPECT_NE(refused.find("`halide_set_custom_malloc`"), std::string::npos);
    EXPECT_EQ(refused.find("`vectorize`"), std::string::npos);
}

} // namespace
} // namespace lw::assist
