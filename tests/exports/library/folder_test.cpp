#include "engine/export/code/code_export.h"
#include "engine/live/system/files.h"
#include "tests/exports/library/exporting.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace lw::library {
namespace {

constexpr std::string_view ramp = R"(Var x, y;
Func ramp("ramp");
ramp(x, y) = sqrt(cast<float>(x + y));
if (get_target_from_environment().has_gpu_feature()) {
    ramp.gpu_blocks(y);
} else {
    ramp.parallel(y).vectorize(x, 4);
}
)";

using FileNames = std::set<std::string>;

FileNames files_in(const std::string& folder, std::string_view prefix) {
    FileNames names;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (const std::string name = entry.path().filename(); name.starts_with(prefix)) {
            names.insert(name);
        }
    }
    return names;
}

TEST(ExportedFolder, NeverReplacesAFileOfTheUsers) {
    for (const std::string name : {"ramp.cpp", "CMakeLists.txt"}) {
        const Scratch scratch;
        const std::string own = "// Mine\n// Exported by Loopwright, it says below.\n";
        scratch.write(name, own);
        const Outcome outcome = try_export(scratch, ramp, {}, "cpp");
        EXPECT_EQ(outcome.status, 1);
        EXPECT_TRUE(has_text(outcome.err, name + "' is in the way")) << outcome.err;
        EXPECT_EQ(read_file(scratch.path(name)), own);
        EXPECT_FALSE(std::filesystem::exists(scratch.path("ramp.h")));
    }
}

TEST(ExportedFolder, LosesWhatAnEarlierExportOfTheNameLeft) {
    const Scratch scratch;
    must_export(scratch, ramp, {"--form", "executable"});
    EXPECT_TRUE(files_in(scratch.path(), "ramp").contains("ramp_main.c"));
    EXPECT_TRUE(has_text(try_export(scratch, ramp, {"--name", "ramp_main"}).err, "belongs to the export of 'ramp'"));
    scratch.write("ramp.c", "/* Now mine. */");
    must_export(scratch, ramp, {}, "cpp");
    EXPECT_EQ(files_in(scratch.path(), "ramp"),
              (FileNames{"ramp.c", "ramp.cpp", "ramp.h", "ramp_operations.h", "ramp_runtime.h"}));
    EXPECT_FALSE(has_text(read_file(scratch.path("CMakeLists.txt")), "ramp_main"));
}

TEST(ExportedFolder, BuildsSeveralPipelinesAsPartOfAProject) {
    if (!has_program("cmake")) {
        GTEST_SKIP() << "CMake is not installed";
    }
    const Scratch scratch;
    must_export(scratch, ramp, {"--name", "all"});
    scratch.write("CMakeLists.txt", read_file(scratch.path("CMakeLists.txt")) + "add_library(mine ALIAS all_library)");
    must_export(scratch, ramp, {}, "cpp");
    must_export(scratch, ramp, {"--name", "all"});
    scratch.write("source/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.18)
project(caller CXX)
add_subdirectory(.. pipelines)
add_executable(caller caller.cpp)
target_link_libraries(caller PRIVATE ramp mine)
)");
    scratch.write("source/caller.cpp", fmt::format(R"(#include "all.h"
#include "ramp.h"
{}
int main() {{
    halide_buffer_t *a = make(2, 32, 9, 9, -1), *b = make(2, 32, 5, 6, -1);
    const int code = all(a) | ramp(b);
    printf("%d %g %g", code, ((float *)a->padding)[80], ((float *)b->padding)[29]);
}}
)",
                                                   caller_helpers));
    must_run(scratch, "cmake -S source -B built -G Ninja && cmake --build built");
    EXPECT_EQ(must_run(scratch, "built/caller"), "0 4 3");
    EXPECT_TRUE(has_text(must_run(scratch, "nm built/caller"), "GOMP_parallel"));
}

TEST(ExportedFolder, SuitsTheTargetToTheFormat) {
    const Scratch scratch;
    EXPECT_TRUE(has_text(must_export(scratch, ramp, {"--target", "x86-64-linux-avx2-vulkan"}),
                         "C is exported without the target's Vulkan"));
    EXPECT_TRUE(has_text(read_file(scratch.path("ramp.c")), "\"x86-64-linux-avx2\""));
    EXPECT_TRUE(
        has_text(read_file(scratch.path("CMakeLists.txt")), "-mfma -mf16c -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt)"));
    EXPECT_TRUE(has_text(must_export(scratch, ramp, {"--target", "arm-64-osx-arm_dot_prod-large_buffers"}),
                         "'large_buffers' is known, but Loopwright cannot honour it"));
    EXPECT_TRUE(has_text(read_file(scratch.path("CMakeLists.txt")), "-march=armv8.2-a+dotprod)"));
}

TEST(ExportedFolder, TheSourceKeepsItsLinks) {
    const ExportedCode code =
        export_code({.document = {.path = "ramp.cpp", .text = std::string(ramp), .target = "host"}});
    ASSERT_FALSE(code.files.empty());
    const ExportedFile& source = code.files.front();
    EXPECT_EQ(source.name, "ramp.c");
    EXPECT_EQ(to_text(source.listing.value()), source.bytes);
    EXPECT_TRUE(
        std::ranges::any_of(source.listing->lines, [](const Listing::Line& line) { return line.span && line.stage; }));
}

} // namespace
} // namespace lw::library
