// Edits follow the user's layout, and keep what is theirs.

#include "tests/support/scratch.h"
#include "tests/unit/moves/tuning.h"

namespace lw {
namespace {

const Move vectorize_out{{"out"}, Move::Mark{"x", LoopKind::Vector, Move::Factor{8}}};

TEST(Style, OfChainsOverSeveralLines) {
    EXPECT_EQ(blur_after("out.split(y, yo, yi, 8)\n   .parallel(yo); // strips\n", vectorize_out),
              "out.split(y, yo, yi, 8)\n   .parallel(yo) // strips\n   .vectorize(x, 8);\n");
}

TEST(Style, OfOneDirectiveToAStatement) {
    EXPECT_EQ(blur_after("out.split(y, yo, yi, 8);\nout.parallel(yo);\nb.compute_root();\n", vectorize_out),
              "out.split(y, yo, yi, 8);\nout.parallel(yo);\nout.vectorize(x, 8);\nb.compute_root();\n");
    EXPECT_EQ(blur_after("out.unroll(x, 2);\nout.parallel(y);\n", {{"out"}, Move::Split{"y", {8}}}),
              "out.unroll(x, 2);\nout.split(y, y, yi, 8);\nout.parallel(y);\n");
}

TEST(Style, KeepsTheCommentsOfWhatGoes) {
    const Move serial{{"out"}, Move::Mark{"y", LoopKind::Serial}};
    EXPECT_EQ(blur_after("out.parallel(y); // rows\n", serial), "// rows\n");
    EXPECT_EQ(blur_after("out.vectorize(x, 8) // wide\n    .parallel(y);\n", serial), "out.vectorize(x, 8); // wide\n");
    EXPECT_EQ(blur_after("out\n    // rows\n    .parallel(y)\n    .vectorize(x, 8);\n", serial),
              "out\n    // rows\n    .vectorize(x, 8);\n");
}

TEST(Style, OfFilesAsPeopleSaveThem) {
    Tuning tuning("\xEF\xBB\xBF// größe\r\nint main() {\r\n\tVar x, y;\r\n\tFunc f;\r\n\tf(x, y) = x + "
                  "y;\r\n\tf.realize({64, 64});\r\n}");
    tuning.make({{"f"}, Move::Split{"y", {8}}});
    EXPECT_EQ(tuning.text(),
              "\xEF\xBB\xBF// größe\r\nint main() {\r\n\tVar x, y, yi;\r\n\tFunc f;\r\n\tf(x, y) = x + y;\r\n\r\n"
              "\tf.split(y, y, yi, 8);\r\n\tf.realize({64, 64});\r\n}");
}

TEST(Style, AddsBracesWhereAStatementNeedsThem) {
    EXPECT_EQ(blur_after("bool gpu = false;\nif (gpu)\n    out.gpu_tile(x, xi, 8);\nelse\n    out.parallel(y);\n",
                         {{"b"}, Move::Compute{at_root}}),
              "bool gpu = false;\nif (gpu)\n    out.gpu_tile(x, xi, 8);\nelse {\n    out.parallel(y);\n    "
              "b.compute_root();\n}\n");
}

TEST(Style, OverrulesWhatAMacroWrites) {
    EXPECT_EQ(blur_after("#define ROOT(f) f.compute_root()\nROOT(b);\n", {{"b"}, Move::Compute{at("out", "y")}}),
              "#define ROOT(f) f.compute_root()\nROOT(b);\nb.compute_at(out, y);\n");
}

std::string generator_with(std::string_view members, std::string_view locals, std::string_view schedule) {
    return fmt::format(R"(#include "Halide.h"
using namespace Halide;
class G : public Generator<G> {{
public:
  Input<Buffer<uint8_t, 2>> input{{"input"}};
  Output<Buffer<uint16_t, 2>> out{{"out"}};
{}
  void generate() {{
{}    b(x, y) = cast<uint16_t>(BoundaryConditions::repeat_edge(input)(x, y));
    out(x, y) = b(x, y) + b(x, y + 1);
  }}
{}}};
HALIDE_REGISTER_GENERATOR(G, g)
)",
                       members, locals, schedule);
}

TEST(Generators, GetNaturalWidthsAndVarsLikeTheirOwn) {
    Tuning tuning(generator_with("  Var x{\"x\"};\n  Var y{\"y\"};\n  Func b;", "", "  void schedule() {}\n"));
    tuning.make({{"out"}, Move::Split{"y", {8}}});
    tuning.make({{"out"}, Move::Mark{"x", LoopKind::Vector, Move::natural_width}});
    EXPECT_THAT(tuning.text(), HasSubstr("  Var y{\"y\"};\n  Var yi{\"yi\"};\n"));
    EXPECT_THAT(
        tuning.text(),
        HasSubstr(
            "  void schedule() {\n    out.split(y, y, yi, 8).vectorize(x, natural_vector_size<uint16_t>());\n  }\n"));
}

TEST(Generators, ReuseTheirNameForTheNaturalWidth) {
    Tuning tuning(generator_with("  Var x, y;\n  Func b;", "",
                                 "  void schedule() {\n    const int vec = natural_vector_size<uint16_t>();\n  }\n"));
    tuning.make({{"out"}, Move::Mark{"x", LoopKind::Vector, Move::Factor{2, true}}});
    EXPECT_THAT(tuning.text(), HasSubstr("();\n    out.vectorize(x, 2 * vec);\n"));
}

TEST(Generators, WithoutAScheduleGetOneAtTheEndOfGenerate) {
    Tuning tuning(generator_with("", "    Var x, y;\n    Func b;\n", ""));
    tuning.make({{"b"}, Move::Compute{at("out", "y")}});
    EXPECT_THAT(tuning.text(), HasSubstr("b(x, y + 1);\n\n    b.compute_at(out, y);\n  }\n"));
}

TEST(Generators, GetMembersForTheLocalsThatTheScheduleNeeds) {
    Tuning tuning(generator_with("  Var x{\"x\"};", "    Var y(\"y\");\n    Func spare, b(\"b\");\n",
                                 "  void schedule() {\n    out.vectorize(x, 8);\n  }\n"));
    tuning.make({{"b"}, Move::Compute{at("out", "y")}});
    EXPECT_THAT(tuning.text(), HasSubstr("  Var x{\"x\"}, y{\"y\"};\n  void generate() {\n    Func spare;\n"));
    EXPECT_THAT(tuning.text(), HasSubstr("    b.compute_at(out, y);\n  }\n\nprivate:\n  Func b{\"b\"};\n};"));
}

TEST(Generators, GetANameForABoundaryCondition) {
    Tuning tuning(generator_with("  Var x, y;\n  Func b;", "", "  void schedule() {}\n"));
    tuning.make({{"repeat_edge"}, Move::Compute{at_root}});
    tuning.make({{"bounded"}, Move::Mark{"_0", LoopKind::Vector, Move::Factor{16}}});
    EXPECT_THAT(
        tuning.text(),
        HasSubstr(
            "    bounded = BoundaryConditions::repeat_edge(input);\n    b(x, y) = cast<uint16_t>(bounded(x, y));"));
    EXPECT_THAT(tuning.text(), HasSubstr("    bounded.compute_root().vectorize(_0, 16);\n"));
}

TEST(Generators, DoNotWrapAnInputBehindHalidesHiddenFunc) {
    const Tuning tuning(generator_with("  Var x, y;\n  Func b;", "", ""));
    EXPECT_THAT(tuning.refusal({{"input"}, Move::Wrap{"repeat_edge", at_root}}), HasSubstr("hidden Func"));
}

TEST(Style, GivesAnInlineReductionAFunc) {
    Tuning tuning("Var x;\nRDom r(0, 8);\nFunc f;\nf(x) = sum(x * r) + maximum(x - r, \"peak\");\nf.realize({64});\n");
    tuning.make({{"sum"}, Move::Compute{at_root}});
    tuning.make({{"peak", 1}, Move::Mark{"r", LoopKind::Unrolled}});
    EXPECT_EQ(tuning.text(), "Var x;\nRDom r(0, 8);\nFunc f;\nFunc inline_sum(\"inline_sum\");\nFunc peak(\"peak\");\n"
                             "f(x) = sum(x * r, inline_sum) + maximum(x - r, peak);\n\n"
                             "inline_sum.compute_root();\npeak.update().unroll(r);\nf.realize({64});\n");
}

const Move gpu_tile_out{{"out"}, Move::GpuTile{{"x", "y"}, {16, 8}}};

TEST(GpuBranch, OpensRoundTheWholeOfTheCpuSchedule) {
    const std::string cpu = generator_with("  Var x, y;\n  Func b;", "", R"(  void schedule() {
    // Rows in parallel.
    out.bound(x, 0, 512).parallel(y);

    const int vec = 8;
    b.compute_at(out, y).vectorize(x, vec);
  }
)");
    Tuning tuning(cpu, "host-vulkan");
    tuning.make(gpu_tile_out);
    tuning.make({{"b"}, Move::Compute{at("out", "x")}});
    tuning.make({{"b"}, Move::Mark{"y", LoopKind::GpuThread}});
    tuning.make({{"b"}, Move::Mark{"x", LoopKind::GpuThread}});
    EXPECT_THAT(tuning.text(), HasSubstr(R"(  void schedule() {
    if (get_target().has_gpu_feature()) {
      b.compute_at(out, x).gpu_threads(x, y);
      out.bound(x, 0, 512).gpu_tile(x, y, xi, yi, 16, 8);
    } else {
      // Rows in parallel.
      out.bound(x, 0, 512).parallel(y);

      const int vec = 8;
      b.compute_at(out, y).vectorize(x, vec);
    }
  }
)"));
    EXPECT_EQ(to_text(Tuning(tuning.text()).version().nest), to_text(Tuning(cpu).version().nest));
}

TEST(GpuBranch, GetsAnElseForTheFirstMoveOnTheCpu) {
    Tuning gpu(blur_with(""), "host-vulkan");
    gpu.make(gpu_tile_out);
    Tuning cpu(gpu.text());
    cpu.make({{"out"}, Move::Mark{"y", LoopKind::Parallel}});
    EXPECT_EQ(schedule_in(cpu),
              "\nif (get_jit_target_from_environment().has_gpu_feature()) {\n    out.gpu_tile(x, y, xi, yi, 16, 8);\n"
              "} else {\n    out.parallel(y);\n}\n");
}

TEST(GpuBranch, GuardsABlockThatIsLargerThanTheOutput) {
    Tuning tuning(blur_with(""), "host-vulkan");
    EXPECT_EQ(tuning.make({{"out"}, Move::GpuTile{{"y"}, {512}}}).written,
              "out.gpu_tile(y, yi, 512, TailStrategy::GuardWithIf)");
}

TEST(GpuBranch, IsLeftAloneByTheOtherTargetsMoves) {
    const std::string text =
        replaced(workload_text("corners"), "        Var xo(", "        grey.compute_root();\n        Var xo(");
    Tuning tuning(text, "host-vulkan");
    tuning.make({{"grey"}, Move::GpuTile{{"x", "y"}, {16, 16}}});
    tuning.make({{"grey"}, Move::Mark{"yi", LoopKind::Serial}});
    EXPECT_EQ(to_text(Tuning(tuning.text()).version().nest), to_text(Tuning(text).version().nest));
}

std::vector<std::string> untaken_in(const std::string& text) {
    const Tuning tuning(text);
    std::vector<std::string> found;
    for (const Span span : tuning.version().pipeline->untaken_branches) {
        found.push_back(text.substr(span.begin, span.end - span.begin));
    }
    return found;
}

TEST(UntakenBranches, AreThoseThatNoTurnTook) {
    EXPECT_THAT(
        untaken_in(blur_with(
            "for (int i = 0; i < 2; i++) { if (i) a.compute_root(); else if (i > 5) { b.compute_root(); } }\n")),
        ElementsAre("{ b.compute_root(); }"));
    EXPECT_THAT(untaken_in(blur_with("[&] { if (true) return; a.compute_root(); b.compute_root(); }();\n") +
                           "out.parallel(y);"),
                ElementsAre("a.compute_root(); b.compute_root();"));
}

} // namespace
} // namespace lw
