#include "engine/live/system/files.h"
#include "tests/exports/object/libraries.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace lw::object_tests {
namespace {

using testing::HasSubstr;

TEST(ObjectArchive, IsTheSameEachTimeAndShowsOnlyTheHeadersFunctions) {
    const Scratch scratch;
    export_library(scratch, "brighten", brighten);
    const std::string first = read_file(scratch.path("brighten.a"));
    export_library(scratch, "brighten", brighten);
    EXPECT_TRUE(read_file(scratch.path("brighten.a")) == first);
    EXPECT_NE(first.find("Exported by Loopwright"), std::string::npos);
    EXPECT_EQ(must_run(scratch, "nm brighten.a | sed -n 's/.* [BDRT] //p'"),
              "brighten\nbrighten_argv\nbrighten_metadata\nbrighten_release\nbrighten_set_option\n"
              "brighten_set_profiler\n");
    must_run(scratch, "cc -shared -Wl,-z,text,--whole-archive brighten.a -Wl,--no-whole-archive -o shared.so");
}

TEST(ObjectArchive, NamesStagesAndPointsAtTheUsersLines) {
    const Scratch scratch;
    export_library(scratch, "brighten", brighten);
    must_run(scratch, "cc -shared -Wl,-u,brighten brighten.a -o shared.so");
    const auto places_in = [&](const std::string& function) {
        return must_run(scratch,
                        fmt::format("objdump --disassemble={} shared.so | sed -n 's/^ *\\([0-9a-f]*\\):.*/\\1/p'"
                                    " | addr2line --functions --inlines --pretty-print -e shared.so",
                                    function));
    };
    EXPECT_THAT(places_in("brighten.pairs.y"), HasSubstr("brighten.pairs.y at " + scratch.path("brighten.cpp:11")));
    EXPECT_THAT(places_in("brighten.output.y"), HasSubstr("scaled at " + scratch.path("brighten.cpp:12")));
    EXPECT_THAT(must_run(scratch, "readelf --sections brighten.a"), HasSubstr(".eh_frame"));
}

TEST(ObjectArchive, IsATargetOfItsCMakeLists) {
    const Scratch scratch;
    scratch.write("brighten.cpp", brighten);
    must_run(scratch, LOOPWRIGHT_PROGRAM " export brighten.cpp --to object --form executable --output out");
    must_run(scratch, "cmake -S out -B build -G Ninja && cmake --build build");
    must_run(scratch, "build/brighten input=noise:9,4 gain=3 output=result.npy --extents 8,4");
    EXPECT_TRUE(std::filesystem::exists(scratch.path("result.npy")));
}

} // namespace
} // namespace lw::object_tests
