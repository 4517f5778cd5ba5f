// An exported program and `loopwright run` take the same words, and so must write the same files.

#include "app/files/data_files.h"
#include "tests/exports/driver/exported_program.h"

#include <fmt/format.h>

namespace lw {
namespace {

using Words = std::vector<std::string>;

struct Likeness {
    std::string name;
    std::string sketch;
    std::vector<Words> command_lines;
};

void PrintTo(const Likeness& likeness, std::ostream* stream) { // NOLINT(readability-identifier-naming)
    *stream << likeness.name;
}

const std::vector<Likeness>& likenesses() {
    static const std::vector<Likeness> all{
        {"stencil",
         R"(ImageParam in(UInt(8), 2, "in"), taps(Float(32), 1, "taps"); Param<int> shift("shift"); Var x, y; Func out("out");
            RDom r(0, taps.width());
            out(x, y) = sum(in(x + r - 1, y + shift) * taps(r)) + x;
            out.vectorize(x, 8);)",
         {{},
          {"in=noise:40,9"},
          {"in=noise:40,9:3..9", "taps=values:1,2,1,5,-3", "shift=2"},
          {"in=noise:fit:0..3", "taps=noise:2:-2..3", "--extents", "-5:20,3:4"},
          {"taps=noise:fit:2..3", "--extents", "9,9"},
          {"in=noise:6,6"}}},
        {"rounding_and_requirements",
         R"(ImageParam in(Int(64), 2, "in"); Var x, y, xi; Func out("out");
            out(x, y) = in(x, y) / 3;
            out.split(x, x, xi, 16, TailStrategy::RoundUp);
            Pipeline p(out);
            p.add_requirement(out.output_buffer().height() % 5 == 0, "a multiple of five rows");
            p.compile_to_c("out.c", {in});)",
         {{}, {"in=noise:50,23"}, {"--extents", "32,10"}, {"--extents", "32,11"}}},
        {"interleaved_with_fixed_mins",
         R"(ImageParam in(UInt(16), 3, "in"); Var x, y, c; Func out("out");
            in.dim(0).set_stride(3).set_min(-2).dim(2).set_stride(1).set_bounds(0, 3);
            in.dim(1).set_stride(in.dim(1).stride() / 32 * 32);
            out(x, y, c) = in(x, y, 2 - c) + cast<uint16_t>(x);
            out.output_buffer().dim(0).set_stride(Expr()).set_extent(out.output_buffer().width() / 4 * 4);
            out.bound(c, 0, 3);)",
         {{"in=noise:15,4,3"},
          {"in=noise:15,4,3", "out.layout=interleaved"},
          {"--extents", "5:8,2,3"},
          {"in=noise:15,4,4"}}},
        {"tied_sizes",
         R"(ImageParam a(Float(64), 1, "a"), b(Bool(), 1, "b"); Var x; Func out("out");
            b.dim(0).set_bounds(0, a.width() + 1);
            out(x) = select(b(x + 1), BoundaryConditions::mirror_image(a)(x - 3), 0.5f);
            out.output_buffer().dim(0).set_bounds(0, a.width());)",
         {{}, {"a=noise:11"}, {"--extents", "7"}, {"b=noise:6"}}},
        {"realized_with_a_preset",
         R"(ImageParam in(Int(8), 1, "in"); Buffer<int8_t> data(6); data.set_min(-1); data.fill(-34); data(2) = 63;
            in.set(data); Param<double> scale("scale"); scale.set(2.5); Var x; Func out("out");
            out(x) = in(x - 1) * scale;
            out.realize({5});)",
         {{}, {"scale=-1e3", "--extents", "1:2"}, {"in=noise:3"}}},
    };
    return all;
}

class LikeRun : public testing::TestWithParam<Likeness> {};

TEST_P(LikeRun, GivesTheSameStatusAndValues) {
    const Scratch scratch;
    const std::string source = scratch.write("like.sketch", GetParam().sketch);
    const ExportedProgram program(scratch, source, "executable");
    int done = 0;
    for (const Words& words : GetParam().command_lines) {
        SCOPED_TRACE(fmt::format("{}", fmt::join(words, " ")));
        Words own = words;
        own.emplace_back("out=own.npy");
        Words ours{"run", source, "out=ours.npy"};
        ours.insert(ours.end(), words.begin(), words.end());
        const Outcome got = program.run(own);
        const Outcome wanted = run_loopwright(scratch, ours);
        EXPECT_EQ(got.status, wanted.status) << got.err << wanted.err;
        if (got.status == 0 && wanted.status == 0) {
            expect_same("out", *read_data_file(scratch.path("own.npy")).array,
                        *read_data_file(scratch.path("ours.npy")).array, 0);
            done++;
        }
    }
    EXPECT_GE(done, 2);
}

INSTANTIATE_TEST_SUITE_P(Sketches, LikeRun, testing::ValuesIn(likenesses()), testing::PrintToStringParamName());

} // namespace
} // namespace lw
