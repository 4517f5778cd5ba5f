#include "engine/analysis/lowered_listing.h"
#include "engine/analysis/nest.h"
#include "engine/front/front.h"
#include "engine/ir/evaluate.h"
#include "engine/lower/lower.h"

#include <gmock/gmock.h>

#include <regex>

namespace lw {
namespace {

struct DeviceTexts {
    /// With one space before each remark.
    std::string nest;
    std::string listing;
};

/// Of a blur whose output is 128 × 64, for Vulkan.
DeviceTexts texts_on_device(const std::string& schedule) {
    const std::string text = R"(ImageParam input(Float(32), 2, "input");
Var x, y, xo, xi, yo, yi, t;
Func rows, blur;
rows(x, y) = input(x, y) + input(x + 1, y);
blur(x, y) = rows(x, y) + rows(x, y + 2);
)" + schedule;
    FrontResult front = read_document({.path = "s.cpp", .text = text, .target = *parse_target("host-vulkan").target});
    const std::optional<Lowered> lowered = front.pipeline ? lower(*front.pipeline, front.diagnostics) : std::nullopt;
    if (!lowered) {
        throw std::runtime_error(render(front.diagnostics.all().at(0), front.sources));
    }
    const Pipeline& pipeline = *front.pipeline;
    Evaluator values(*pipeline.ir);
    values.set_shape(pipeline.buffer_inputs[0].buffer, 0, 0, 129, 1);
    values.set_shape(pipeline.buffer_inputs[0].buffer, 1, 0, 66, 129);
    values.set_shape(pipeline.outputs[0].buffers[0], 0, 0, 128, 1);
    values.set_shape(pipeline.outputs[0].buffers[0], 1, 0, 64, 128);
    const std::string nest = to_text(summarise_nest(pipeline, *lowered, values));
    return {std::regex_replace(nest, std::regex("([^ \n]) {2,}"), "$1 "),
            to_text(list_lowered(pipeline, *lowered, front.sources, values))};
}

constexpr const char* shared_rows = "blur.gpu_tile(x, y, xo, yo, xi, yi, 16, 8);\n"
                                    "rows.compute_at(blur, xo).gpu_threads(x, y);";

TEST(DeviceNest, HasTheLaunchSharedBytesABarrierIdleThreadsAndBothCopies) {
    EXPECT_EQ(texts_on_device(shared_rows).nest, R"(buffer blur: f32 128×64 32.8 KB, the caller's
copy input to device 34.1 KB, timed apart
kernel blur 8 × 8 blocks, 16 × 10 threads, 640 B shared
  blocks yo ×8 of blur, strips of 8 rows
    blocks xo ×8 tiles of 16 × 8
      allocate rows: f32 16×10 640 B, in shared memory
      threads y ×10 of rows, one row each
        threads x ×16
          compute rows computes 16 × 10
      barrier all threads wait
      threads yi ×8 one row of the tile
        threads xi ×16
          compute blur computes 128 × 64, idle: 32 of 160 threads
copy blur to host 32.8 KB, timed apart
)");
}

TEST(DeviceNest, ARefillOfSharedMemoryHasABarrierOnEachSideInsideItsLoop) {
    const std::string nest = texts_on_device("blur.split(y, yo, yi, 4).split(x, xo, xi, 32).reorder(xi, yi, xo, yo);\n"
                                             "blur.gpu_blocks(xo, yo).gpu_threads(xi);\n"
                                             "rows.compute_at(blur, yi).gpu_threads(y);")
                                 .nest;
    EXPECT_THAT(nest, testing::ContainsRegex(
                          "\n      for yi ×4.*compute rows.*\n        barrier.*compute blur.*\n        barrier"));
}

TEST(DeviceNest, AProducerInAThreadIsInRegistersAndNeedsNoBarrier) {
    const std::string nest =
        texts_on_device("blur.gpu_tile(x, y, xo, yo, xi, yi, 16, 8); rows.compute_at(blur, xi);").nest;
    EXPECT_THAT(nest, testing::HasSubstr("allocate rows: f32 1×3 12 B, in registers"));
    EXPECT_THAT(nest, testing::HasSubstr("16 × 8 threads\n"));
    EXPECT_THAT(nest, testing::Not(testing::ContainsRegex("barrier|idle")));
}

TEST(DeviceNest, ACopyStandsOnlyWhereDataChangesSides) {
    const std::string tiled = ".compute_root().gpu_tile(x, y, xo, yo, xi, yi, 16, 2);";
    const std::string on_both = texts_on_device("rows" + tiled + "blur" + tiled).nest;
    EXPECT_THAT(on_both, testing::HasSubstr("33.8 KB, on the device"));
    EXPECT_THAT(on_both, testing::Not(testing::HasSubstr("copy rows")));

    const std::string down = texts_on_device("rows" + tiled).nest;
    EXPECT_THAT(down, testing::HasSubstr("\ncopy rows to host 33.8 KB\nfor y"));
    EXPECT_THAT(down, testing::Not(testing::HasSubstr("copy blur")));

    const std::string up = texts_on_device("rows.compute_root(); blur" + tiled).nest;
    EXPECT_THAT(up, testing::HasSubstr("\ncopy rows to device 33.8 KB\nkernel blur"));
    EXPECT_THAT(up, testing::Not(testing::HasSubstr("copy input")));
}

TEST(DeviceNest, ACopyInAHostLoopIsShownInsideIt) {
    const std::string nest = texts_on_device("blur.split(y, t, y, 16).gpu_tile(x, y, xo, yo, xi, yi, 16, 8);\n"
                                             "rows.compute_at(blur, t);")
                                 .nest;
    EXPECT_THAT(nest, testing::HasSubstr("\n  copy rows to device 9.22 KB\n  kernel blur 8 × 2 blocks"));
    EXPECT_THAT(nest, testing::EndsWith("\ncopy blur to host 32.8 KB, timed apart\n"));
}

TEST(DeviceNest, TheLoweredCodeGivesTheLaunchAndWhatEachTransferCopies) {
    const std::string listing = texts_on_device(shared_rows).listing;
    for (const char* remark :
         {"8 × 8 blocks, 16 × 10 threads, 640 B shared", "copies 34.1 KB", "copies 32.8 KB", "nothing to copy"}) {
        EXPECT_THAT(listing, testing::HasSubstr(remark));
    }
}

} // namespace
} // namespace lw
