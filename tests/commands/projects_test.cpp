#include "tests/support/process.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <fstream>
#include <sstream>

namespace lw {
namespace {

using testing::HasSubstr;

constexpr std::string_view stepping_sketch = R"(#include "step.h"
Var x("x");
Func f("f");
f(x) = x * step;
f.realize({64});
)";

class WatchingFiles : public testing::Test {
protected:
    /// The events of a revision, up to its first measurement or its error.
    std::string events_of(int revision) const {
        std::string events;
        eventually([&] {
            events.clear();
            std::istringstream lines(process_.out());
            for (std::string line; std::getline(lines, line) && !lines.eof();) {
                const auto event = nlohmann::json::parse(line);
                const std::string name = event.at("event");
                events += event.at("revision") == revision ? name + " " : "";
                if (event.at("revision") == revision && (name == "measured" || name == "error")) {
                    return true;
                }
            }
            return false;
        });
        return events;
    }

    static constexpr const char* whole = "lowered compiled measured ";
    Scratch scratch_;
    std::string document_ = scratch_.write("f.cpp", stepping_sketch);
    Process process_{scratch_, {"watch", "f.cpp", "-I", "deep/include", "--json"}};
};

TEST_F(WatchingFiles, AMissingHeaderIsAwaitedAndThenFollowed) {
    EXPECT_EQ(events_of(1), "error ");
    scratch_.write("step.h", "const int step = 2;");
    EXPECT_EQ(events_of(2), whole);
    scratch_.write("step.h", "#include \"more.h\"\n");
    EXPECT_EQ(events_of(3), "error ");
    std::ofstream(scratch_.path("more.h")) << "const int step = 3;";
    EXPECT_EQ(events_of(4), whole);
    std::ofstream(scratch_.path("more.h")) << "const int step = ;";
    EXPECT_EQ(events_of(5), "error ");
    EXPECT_THAT(process_.out(), HasSubstr("\"more.h\""));
}

TEST_F(WatchingFiles, AnIncludeFolderMayComeAndGo) {
    EXPECT_EQ(events_of(1), "error ");
    const auto put_folder_in_place = [&](std::string_view header) {
        std::filesystem::create_directories(scratch_.path("draft/include"));
        scratch_.write("draft/include/step.h", header);
        std::filesystem::rename(scratch_.path("draft"), scratch_.path("deep"));
    };
    put_folder_in_place("const int step = 2;");
    EXPECT_EQ(events_of(2), whole);
    std::filesystem::remove_all(scratch_.path("deep"));
    put_folder_in_place("const int step = ;");
    EXPECT_EQ(events_of(3), "error ");
}

TEST(CompareProjects, EachVersionReadsItsOwnFiles) {
    const Scratch scratch;
    for (const std::string side : {"old", "new"}) {
        std::filesystem::create_directories(scratch.path(side + "/include"));
        scratch.write(side + "/f.cpp", stepping_sketch);
        scratch.write(side + "/include/step.h", side == "old" ? "const int step = 2;\n" : "const int step = STEP;\n");
    }
    const Outcome outcome =
        run_loopwright(scratch, {"compare", "old/f.cpp", "new/f.cpp", "-Inew/include", "-DSTEP=3", "--diff", "text"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out,
                HasSubstr("=== include/step.h\n@@ -1,1 +1,1 @@\n-const int step = 2;\n+const int step = STEP;\n"));
    EXPECT_THAT(outcome.out, testing::Not(HasSubstr("project settings")));
}

} // namespace
} // namespace lw
