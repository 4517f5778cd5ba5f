#include "engine/live/history/history.h"
#include "engine/live/project/remembered.h"
#include "engine/live/project/request_files.h"
#include "engine/live/system/files.h"
#include "tests/support/scratch.h"

#include <gmock/gmock.h>

#include <cstdlib>

namespace lw {
namespace {

TEST(ProjectDiffs, NameEachFileThatDiffersUnlessOnlyTheDocumentDoes) {
    const Request before{.path = "/old/a.cpp", .text = "a\n", .files = {{"/old/b.h", "b\n"}, {"/shared/c.h", "c\n"}}};
    Request after{
        .path = "/home/new/a.cpp", .text = "A\n", .files = {{"/home/new/b.h", "b\r\n"}, {"/shared/c.h", "c\n"}}};
    EXPECT_EQ(unified_text(diff_sources(before, after)), "@@ -1,1 +1,1 @@\n-a\n+A\n");
    after.files["/home/new/b.h"] = "b\nB\n";
    after.project.defines = {"FAST"};
    EXPECT_EQ(unified_text(diff_sources(before, after)), "=== a.cpp\n@@ -1,1 +1,1 @@\n-a\n+A\n"
                                                         "=== b.h\n@@ -1,1 +1,2 @@\n b\n+B\n"
                                                         "=== project settings\n@@ -0,0 +1,1 @@\n+-D FAST\n");
}

TEST(ProjectVersions, EachTakesItsOwnCopyOfASourceOrFolder) {
    const Scratch scratch;
    for (const char* folder : {"include", "new/include", "other"}) {
        std::filesystem::create_directories(scratch.path(folder));
    }
    const std::string old_taps = scratch.write("taps.cpp", "");
    const std::string new_taps = scratch.write("new/taps.cpp", "");
    const std::string shared = scratch.write("shared.cpp", "");
    const Project given{{old_taps, new_taps, shared}, {scratch.path("new/include"), scratch.path("other")}};
    EXPECT_EQ(project_beside(given, scratch.path("a.cpp"), scratch.path("new/a.cpp")),
              (Project{{old_taps, shared}, {scratch.path("include"), scratch.path("other")}}));
    EXPECT_EQ(project_beside(given, scratch.path("new/a.cpp"), scratch.path("a.cpp")),
              (Project{{new_taps, shared}, given.include_folders}));
    EXPECT_EQ(project_beside(given, scratch.path("a.cpp"), scratch.path("b.cpp")), given);
}

TEST(ProjectVersions, HistoryTellsProjectsApartAndReadsVersionsWithoutOne) {
    const Scratch scratch;
    const auto open = [&] { return HistoryStore("a.cpp", scratch.path("history")); };
    const Project project{{"/b.cpp"}, {"/include"}, {}};
    Version version{.request = {.path = "/a.cpp", .text = "f(x) = TAPS;", .project = project}};
    open().record(version);
    version.request.project.defines = {"TAPS=5"};
    ASSERT_EQ(open().record(version), 2);
    EXPECT_EQ(open().history().find(2)->request.project, version.request.project);
    EXPECT_EQ(open().history().find(2)->summary, "+ -D TAPS=5");

    const std::string first = std::filesystem::directory_iterator(scratch.path("history"))->path() / "v1.json";
    std::string stored = read_file(first);
    for (const char* name : {"\"sources\"", "\"include_folders\"", "\"defines\""}) {
        stored = replaced(stored, name, replaced(name, "s\"", "_unknown\""));
    }
    write_atomically(first, {stored});
    EXPECT_EQ(open().history().find(1)->request.project, Project());
}

TEST(MissingFiles, AreAllThePlacesWhereAnIncludeWasSought) {
    const Scratch scratch;
    scratch.write("there.h", "#include \"deep/gone.h\"\n");
    const Request request{.path = scratch.path("a.cpp"),
                          .text = "#include \"there.h\"\n",
                          .project = {.include_folders = {scratch.path("include")}}};
    Sources known;
    known.add(SourceFile(request.path, request.text));
    std::vector<std::string> sought;
    const auto note = [&](const std::string& path) { sought.push_back(path); };
    EXPECT_TRUE(retrace_reading(request, known, note));
    EXPECT_THAT(sought, testing::IsSupersetOf({scratch.path("deep/gone.h"), scratch.path("include/deep/gone.h")}));
    known.add(SourceFile(scratch.path("there.h"), read_file(scratch.path("there.h"))));
    EXPECT_FALSE(retrace_reading(request, known, note));
}

class RememberedChoices : public testing::Test {
protected:
    RememberedChoices() { setenv("XDG_STATE_HOME", scratch_.path("state").c_str(), 1); }
    ~RememberedChoices() override { unsetenv("XDG_STATE_HOME"); }

    std::string stored_file() const {
        return std::filesystem::directory_iterator(scratch_.path("state/loopwright/projects"))->path();
    }

    Scratch scratch_;
    Request chosen_{.path = scratch_.write("blur.cpp", ""),
                    .bindings = {{"radius", "3"}, {"input.type", "uint8"}},
                    .generator = "blur",
                    .project = {{"/a.cpp"}, {"/include"}, {"TAPS=5", "FAST"}}};
};

TEST_F(RememberedChoices, ComeBackForTheSameFileByAnyPath) {
    remember_choices(chosen_);
    std::filesystem::create_symlink(chosen_.path, scratch_.path("link.cpp"));
    EXPECT_TRUE(has_same_choices(recall_choices(scratch_.path("link.cpp")), chosen_));
    EXPECT_TRUE(has_same_choices(recall_choices(scratch_.path("other.cpp")), {}));
    remember_choices({.path = chosen_.path});
    EXPECT_TRUE(has_same_choices(recall_choices(chosen_.path), {}));
}

TEST_F(RememberedChoices, ADamagedFileIsReplacedAndALaterOneLeftAlone) {
    remember_choices(chosen_);
    for (const char* damaged : {"", "[1]", R"({"format": "1"})", R"({"format": 1, "sources": 3})"}) {
        write_atomically(stored_file(), {damaged});
        EXPECT_TRUE(has_same_choices(recall_choices(chosen_.path), {})) << damaged;
        remember_choices(chosen_);
        EXPECT_TRUE(has_same_choices(recall_choices(chosen_.path), chosen_)) << damaged;
    }
    const std::string later = replaced(read_file(stored_file()), "\"format\": 1", "\"format\": 2");
    write_atomically(stored_file(), {later});
    EXPECT_TRUE(has_same_choices(recall_choices(chosen_.path), {}));
    remember_choices(chosen_);
    EXPECT_EQ(read_file(stored_file()), later);
}

TEST_F(RememberedChoices, GiveWayToTheCommandLine) {
    const Request merged =
        with_remembered({.bindings = {{"radius", "9"}}, .project = {{"/x/../b.cpp"}, {}, {"TAPS=7"}}}, chosen_);
    EXPECT_EQ(merged.project, (Project{{"/b.cpp"}, {"/include"}, {"TAPS=7", "FAST"}}));
    EXPECT_EQ(merged.bindings, (Bindings{{"radius", "9"}, {"input.type", "uint8"}}));
    EXPECT_EQ(merged.generator, "blur");
    EXPECT_EQ(with_remembered({.generator = "sharpen"}, chosen_).bindings, Bindings());
}

} // namespace
} // namespace lw
