// What the exported source says, and how its lines are linked.

#include "engine/export/code/code_export.h"
#include "engine/live/program.h"
#include "tests/exports/toolchain.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

namespace lw {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* two_stages = R"(ImageParam photo(UInt(8), 2, "photo");
Param<float> gain("gain");
Var x("x"), y("y"), strip("strip"), row("row");
Func bright("bright"), out("out");
Expr level = cast<float>(photo(x, y)) * gain;
bright(x, y) = level * level;
out(x, y) = bright(x, y) + bright(x, y + 1);
out.split(y, strip, row, 8).parallel(strip).vectorize(x, 8);
bright.compute_at(out, strip).vectorize(x, 8);
)";

ExportedCode exported_as_c(const std::string& text) {
    return export_code({.document = {.path = "probe.sketch", .text = text, .target = "host"}});
}

TEST(SourceText, HasTheUsersNames) {
    const std::string text = exported_as_c(two_stages).files.at(0).bytes;
    EXPECT_THAT(text, ContainsRegex("#pragma omp parallel for[^#]*#endif\n *for \\(int64_t strip = 0;"));
    EXPECT_THAT(text, HasSubstr("firstprivate(run, photo, "));
    EXPECT_THAT(text, HasSubstr("float *bright = "));
    EXPECT_THAT(text, HasSubstr("f32x8 level = "));
    EXPECT_THAT(text, HasSubstr("load_u8x8(photo, photo_row + x)"));
    EXPECT_THAT(text, Not(ContainsRegex("int64_t t[0-9]* =")));
}

TEST(SourceText, LinksEachStoreToItsDefinition) {
    const ExportedCode code = exported_as_c(two_stages);
    const Pipeline& pipeline = code.program->pipeline();
    int stores = 0;
    for (const Listing::Line& line : code.files.at(0).listing.value().lines) {
        if (line.text.starts_with("store_f32x8(")) {
            const std::string stage = pipeline.name_of(line.stage);
            EXPECT_THAT(line.text, testing::StartsWith(fmt::format("store_f32x8({},", stage)));
            EXPECT_EQ(line.span, pipeline.ir->span(pipeline.stages[line.stage].origin));
            ++stores;
        }
    }
    EXPECT_GE(stores, 2);
}

TEST(SourceText, AssignsNoSumToItself) {
    const std::string sketch = R"(ImageParam in(Int(32), 1, "in");
Var x("x");
RDom r(0, in.width());
Func out("out");
out(x) = x;
out(x) = out(x) + select(x % 2 == 0, in(r), 0);
out.bound(x, 0, 2).update().reorder(x, r).unroll(x);
)";
    const std::string text = exported_as_c(sketch).files.at(0).bytes;
    EXPECT_THAT(text, HasSubstr("int32_t out_kept_2;"));
    EXPECT_THAT(text, Not(HasSubstr("out_kept_2 = out_kept_2;")));
}

// C++ does not jump past a declaration, and OpenMP not out of a loop.
TEST(SourceText, LeavesNestedParallelLoopsAtAFailure) {
    const Scratch scratch;
    const std::string sketch = scratch.write("deep.sketch", R"(Param<int> limit("limit");
Var x("x"), y("y"), c("c"), xi("xi");
Func inner("inner"), out("out");
inner(x, y, c) = require(x + y + c < limit, x, "past the limit:", x + y + c);
out(x, y, c) = inner(x, y, c) + inner(x + 1, y, c);
out.split(x, x, xi, 4).parallel(y).parallel(c);
inner.compute_at(out, x).store_in(MemoryType::Heap);
)");
    const Outcome exported =
        run_loopwright(scratch, {"export", sketch, "--to", "cpp", "--form", "executable", "--output", "."});
    ASSERT_EQ(exported.status, 0) << exported.err;
    must_run(scratch, fmt::format("g++ {} {} -fopenmp *.cpp -o program", strict_warnings, sanitizers));
    must_run(scratch, "./program limit=23 --extents 12,9,3");
    const Outcome failed = run_shell(scratch, "./program limit=22 --extents 12,9,3");
    EXPECT_EQ(failed.status, 1);
    EXPECT_THAT(failed.err, HasSubstr("past the limit: 22"));
    EXPECT_THAT(failed.err, Not(HasSubstr("Sanitizer")));
}

} // namespace
} // namespace lw
