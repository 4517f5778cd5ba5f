#include "tests/unit/assist/reference_page.h"

#include "engine/front/assist/catalogue.h"
#include "engine/front/assist/tokens.h"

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

TEST(Reference, NoNameIsBothSupportedAndListedAsMissing) {
    for (const front::MissingNames& missing : front::missing_api()) {
        // A Func has the members of a Stage, so one of those that it lists as missing would hide the real one.
        const Owners owners = missing.owner == "Func" ? Owners{"Func", "Stage"} : Owners{missing.owner};
        for (const std::string_view name : pieces_of(missing.names, " ")) {
            for (const std::string_view owner : owners) {
                const front::ApiName* api = front::find_api({&owner, 1}, name);
                EXPECT_FALSE(api && api->is_supported()) << owner << "::" << name;
            }
        }
    }
}

} // namespace
} // namespace lw::assist
