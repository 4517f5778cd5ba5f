#include "engine/analysis/plain_loops/plain_loops.h"

#include "engine/live/readings/counts_of.h"
#include "tests/support/version.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view plain_blur = R"(ImageParam input(UInt(8), 2);
Var x, y, xo, xi, yo, yi;
Func blur_x, blur_y;
blur_x(x, y) = cast<int>(input(x, y)) + input(x + 1, y);
blur_y(x, y) = blur_x(x, y) + blur_x(x, y + 1) + blur_x(x, y + 2);
)";

std::shared_ptr<const LoweredResult> plainly_lowered(const std::string& text, const std::string& target = "host",
                                                     const Bindings& bindings = {}) {
    std::string error;
    auto result = lowered_version({.path = "a.cpp", .text = text, .bindings = bindings, .target = target}, error);
    if (!result) {
        throw std::runtime_error(error);
    }
    return result;
}

Listing listed_as_c(const LoweredResult& result) {
    Evaluator values = values_of(result);
    return plain_loops(*result.pipeline, *result.lowered, values);
}

std::string text_as_c(const std::string& text, const Bindings& bindings = {}) {
    return to_text(listed_as_c(*plainly_lowered(text, "host", bindings)));
}

std::string blur_as_c(std::string_view schedule, int width = 8, const std::string& target = "host") {
    const std::string text = fmt::format("{}{}\nblur_y.realize({{{}, 8}});", plain_blur, schedule, width);
    return to_text(listed_as_c(*plainly_lowered(text, target)));
}

TEST(PlainLoops, AreWhatOneWouldWriteOnABoard) {
    EXPECT_EQ(blur_as_c("blur_x.compute_root(); blur_y.split(x, xo, xi, 4).vectorize(xi).parallel(y);"),
              R"(void compute_blur_y(const uint8_t input[10][9], int blur_y[8][8]) {
  int blur_x[10][8];
  // compute blur_x
  for (int y = 0; y < 10; y++) {
    for (int x = 0; x < 8; x++) {
      blur_x[y][x] = input[y][x] + input[y][x + 1];
    }
  }
  // compute blur_y
  for (int y = 0; y < 8; y++) {  // parallel: threads share these turns
    for (int xo = 0; xo < 2; xo++) {
      for (int xi = 0; xi < 4; xi++) {  // vector: all turns at once
        int x = 4 * xo + xi;
        blur_y[y][x] = blur_x[y][x] + blur_x[y + 1][x] + blur_x[y + 2][x];
      }
    }
  }
}
)");
}

TEST(PlainLoops, ShowATailOnlyWhereTheSizeLeavesOne) {
    const std::string guarded = "blur_y.split(x, xo, xi, 4, TailStrategy::GuardWithIf);";
    const std::string shifted = "blur_y.split(x, xo, xi, 4, TailStrategy::ShiftInwards);";
    EXPECT_THAT(blur_as_c(guarded, 10), HasSubstr("if (x < 10) {"));
    EXPECT_THAT(blur_as_c(guarded, 8), Not(HasSubstr("if (")));
    EXPECT_THAT(blur_as_c(shifted, 10), HasSubstr("int x_base = min(4 * xo, 6);"));
    EXPECT_THAT(blur_as_c(shifted, 8), Not(HasSubstr("min(")));
}

TEST(PlainLoops, ShowARingAndATilesOwnArray) {
    const std::string sliding = blur_as_c("blur_x.store_root().compute_at(blur_y, y);");
    EXPECT_THAT(sliding, HasSubstr("int blur_x[4][8];  // a ring, folded from 10 rows"));
    EXPECT_THAT(sliding, HasSubstr("for (int blur_x_y = (y <= 0 ? y : y + 2); blur_x_y < y + 3; blur_x_y++) {"));
    EXPECT_THAT(sliding, HasSubstr("blur_x[(y + 2) % 4][x]"));
    const std::string tiled = blur_as_c("blur_y.tile(x, y, xo, yo, xi, yi, 4, 4); blur_x.compute_at(blur_y, xo);");
    EXPECT_THAT(tiled, HasSubstr("      int blur_x[6][4];\n"));
    EXPECT_THAT(tiled, HasSubstr("blur_x[yi][xi] + blur_x[yi + 1][xi]"));
}

TEST(PlainLoops, GiveEachBlockItsSharedMemory) {
    const std::string text =
        blur_as_c("blur_y.gpu_tile(x, y, xo, yo, xi, yi, 4, 4); blur_x.compute_at(blur_y, xo).gpu_threads(x, y);", 8,
                  "host-vulkan");
    EXPECT_THAT(text, HasSubstr("xo++) {  // GPU: a block for each turn\n        int blur_x[6][4];  // shared by"));
    EXPECT_THAT(text, HasSubstr("barrier();"));
}

TEST(PlainLoops, NameTheInlinedFuncsOfALongStatement) {
    const std::string text = text_as_c(R"(ImageParam input(Float(32), 2); Var x, y; Func across, down;
across(x, y) = (input(x, y) + input(x + 1, y) + input(x + 2, y)) * 0.25f;
down(x, y) = across(x, y) + across(x, y + 1) + across(x, y + 2);
down.realize({4, 4});)");
    EXPECT_THAT(text, HasSubstr("float across_2 = (input[y + 1][x] + input[y + 1][x + 1] + input[y + 1][x + 2]) * "
                                "0.25f;  // across, inlined"));
    EXPECT_THAT(text, HasSubstr("down[y][x] = across_1 + across_2 + across_3;"));
}

TEST(PlainLoops, TakeTheBranchOfTheCurrentScalarsAndKeepTheOthersAsParameters) {
    const std::string text = R"(Param<int> wide("wide"), gain("gain"); Var x; Func f;
f(x) = x * gain + wide; f.specialize(wide > 0).vectorize(x, 4); f.realize({8});)";
    EXPECT_THAT(text_as_c(text, {{"wide", "1"}, {"gain", "3"}}),
                testing::AllOf(HasSubstr("loops for wide = 1."), HasSubstr(", int gain) {"), HasSubstr("// vector")));
    EXPECT_THAT(text_as_c(text, {{"wide", "0"}, {"gain", "3"}}), Not(HasSubstr("// vector")));
}

TEST(PlainLoops, MakeNamesFitForC) {
    EXPECT_THAT(text_as_c(R"(Var i("int"); Func f("2 <b>"); f(i) = i; f.realize({3});)"),
                HasSubstr("_2_b[int_] = int_;"));
}

TEST(PlainLoops, LinkEachLoopAndStoreToItsPlace) {
    const auto result =
        plainly_lowered(std::string(plain_blur) + "blur_x.compute_at(blur_y, y); blur_y.realize({8, 8});");
    std::vector<std::string> linked;
    for (const Listing::Line& line : listed_as_c(*result).lines) {
        if (line.kind == Listing::Kind::Loop) {
            linked.push_back(result->pipeline->name_of(line.stage) + "." +
                             (*result->pipeline->ir)[result->lowered->tree[line.place].name].name);
        } else if (line.place && result->lowered->tree[line.place].kind == PlaceKind::Point &&
                   line.text.starts_with("blur")) {
            linked.push_back(fmt::format("line {}", (*result->sources)[line.span.file].position(line.span.begin).line));
        }
    }
    EXPECT_THAT(linked, testing::ElementsAre("blur_y.y", "blur_x.y", "blur_x.x", "line 4", "blur_y.x", "line 5"));
}

} // namespace
} // namespace lw
