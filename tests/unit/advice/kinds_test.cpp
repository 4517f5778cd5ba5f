// Each kind of advice has a schedule for which it fires, and one much like it for which it must not.

#include "tests/unit/advice/advised.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view declarations = R"(ImageParam in(Float(32), 2, "in");
Var x("x"), y("y"), xo("xo"), xi("xi"), yo("yo"), yi("yi");
Func f("f"), g("g");
)";

constexpr std::string_view blur = R"(f(x, y) = sqrt(in(x, y) + in(x + 1, y) + in(x + 2, y));
g(x, y) = f(x, y) + f(x, y + 1) + f(x, y + 2);
)";
constexpr std::string_view diagonal = R"(f(x, y) = sqrt(in(x, y) + in(x + 1, y) + in(x + 2, y));
g(x, y) = f(x + y, y) + f(x + y, y + 1) + f(x + y, y + 2);
)";
constexpr std::string_view far_blur = R"(Param<int> reach("reach", 3);
f(x, y) = in(x, y) * 3;
g(x, y) = f(x, y) + f(x, y + reach);
)";
constexpr std::string_view curve = "g(x, y) = ((in(x, y) * 3 + 1) * in(x, y) + 2) * in(x, y) + sqrt(in(x, y));\n";
constexpr std::string_view polynomial = R"(Expr sum = in(x, y);
for (int i = 2; i < 30; i++) {
    sum = sum * in(x, y) + i;
}
g(x, y) = sum;
)";
constexpr std::string_view gain = "g(x, y) = in(x, y) * 3;\n";
constexpr std::string_view two_gains = "f(x, y) = in(x, y) * 3;\ng(x, y) = f(x, y) + 1;\n";
constexpr std::string_view product = R"(ImageParam other(Float(32), 2, "other");
RDom k(0, 256, "k");
f(x, y) = 0.0f;
f(x, y) += in(k, y) * other(x, k);
g(x, y) = f(x, y);
)";
constexpr std::string_view ragged = R"(Param<int> most("most", 8);
f(x, y) = sqrt(in(x, y));
g(x, y) = f(x, y) + f(x + x % most, y);
)";
constexpr std::string_view three_steps = R"(Func h("h");
h(x, y) = in(x, y) * 3;
f(x, y) = h(x, y) + h(x + 1, y);
g(x, y) = f(x, y) + f(x, y + 1);
h.compute_root().gpu_tile(x, y, xo, yo, xi, yi, 32, 8);
g.gpu_tile(x, y, xo, yo, xi, yi, 32, 8);
)";
constexpr std::string_view strips = "g.split(y, yo, yi, 32).parallel(yo).vectorize(x, 8);\n";

struct KindCase {
    AdviceKind kind;
    std::string_view algorithm;
    /// What both schedules start with.
    std::string_view common;
    std::string_view faulty;
    std::string_view sound;
    /// The words that the advice points at, a part of its message, and a part of the text once it is fixed.
    std::string_view points_at;
    std::string_view says;
    std::string_view writes;
    std::string_view size = "4096, 2048";
    std::string_view target = cpu_target;

    Advised advised(std::string_view schedule) const {
        return {fmt::format("{}{}{}{}\ng.realize({{{}}});\n", declarations, algorithm, common, schedule, size), target};
    }
};

const KindCase kind_cases[] = {
    {AdviceKind::NoSlide, diagonal, strips, "f.store_at(g, yo).compute_at(g, yi).vectorize(x, 8);",
     "f.compute_at(g, yo).vectorize(x, 8);", "store_at(g, yo)", "moves in more than one dimension",
     "compute_at(g, yo)"},
    {AdviceKind::NoFold, far_blur, strips, "f.store_at(g, yo).compute_at(g, yi).vectorize(x, 8);",
     "f.store_at(g, yo).compute_at(g, yi).vectorize(x, 8).fold_storage(y, 4);", "store_at(g, yo)", "no constant bound",
     "fold_storage(y, 4)"},
    {AdviceKind::Recomputation, blur, strips, "f.compute_at(g, yi).vectorize(x, 8);",
     "f.store_at(g, yo).compute_at(g, yi).vectorize(x, 8);", "compute_at(g, yi)", "computed 3 times", "(g, yo)"},
    {AdviceKind::RoundTrip, two_gains, strips, "f.compute_root().parallel(y).vectorize(x, 8);",
     "f.compute_at(g, yi).vectorize(x, 8);", "compute_root()", "33.6 MB", "g.split"},
    {AdviceKind::Gather, curve, "", "g.vectorize(y, 8).parallel(y);", "g.vectorize(x, 8).parallel(y);",
     "vectorize(y, 8)", "16.4 KB apart", "vectorize(x, "},
    {AdviceKind::LoopOrder, gain, "", "g.reorder(y, x);", "", "reorder(y, x)", "moves 16.4 KB", "g"},
    {AdviceKind::Unvectorised, curve, "", "g.parallel(y);", "g.parallel(y).vectorize(x, 8);", "parallel(y)",
     "one float32 at a time", "natural_vector_size"},
    {AdviceKind::Scalarised, ragged, "", "g.split(x, xo, xi, 8).vectorize(xi).parallel(y); f.compute_at(g, xi);",
     "g.split(x, xo, xi, 8).vectorize(xi).parallel(y); f.compute_at(g, y).vectorize(x, 8);", "vectorize(xi)",
     "lane by lane", "compute_at(g, "},
    {AdviceKind::NarrowVector, polynomial, "", "g.parallel(y).vectorize(x, 2);", "g.parallel(y).vectorize(x, 8);",
     "vectorize(x, 2)", "8 of a register's 32 bytes", "natural_vector_size"},
    {AdviceKind::Tail, polynomial, "", "g.vectorize(x, 64).parallel(y, 256);", "g.vectorize(x, 8).parallel(y, 256);",
     "vectorize(x, 64)", "splits 72 turns of 'x' by 64, so it computes 128", "vectorize(x, ", "72, 32768"},
    {AdviceKind::Spills, product,
     "f.compute_at(g, xo).vectorize(x, 8).unroll(x).unroll(y);\n"
     "f.update().reorder(x, y, k).vectorize(x, 8).unroll(x).unroll(y);\n",
     "g.tile(x, y, xo, yo, xi, yi, 16, 16).vectorize(xi, 8).parallel(yo);",
     "g.tile(x, y, xo, yo, xi, yi, 16, 4).vectorize(xi, 8).parallel(yo);", "tile(", "about 34 vector registers",
     "16, 4)", "512, 512"},
    {AdviceKind::Accumulators, product, "", "g.vectorize(x, 8).parallel(y);",
     "g.tile(x, y, xo, yo, xi, yi, 16, 4).vectorize(xi, 8).parallel(yo);\n"
     "f.compute_at(g, xo).vectorize(x, 8).unroll(x).unroll(y);\n"
     "f.update().reorder(x, y, k).vectorize(x, 8).unroll(x).unroll(y);",
     "vectorize(x, 8)", "one vector of sums", "f.compute_at(g, x)", "512, 512"},
    {AdviceKind::SerialStage, curve, "", "g.vectorize(x, 8);", "g.vectorize(x, 8).parallel(y);", "vectorize(x, 8)",
     "one of 8 threads", ".parallel(yo)"},
    {AdviceKind::FewTasks, polynomial, "", "g.split(y, yo, yi, 1024).parallel(yo).vectorize(x, 8);", strips,
     "split(y, yo, yi, 1024)", "2 tasks for 8 threads, so 6 threads wait throughout", "yi, 256)"},
    {AdviceKind::TinyTasks, gain, "", "g.vectorize(x, 8).parallel(y);", "g.vectorize(x, 8).parallel(y, 1024);",
     "parallel(y)", "65,536 tasks of 16 points", "parallel(yo)", "16, 65536"},
    {AdviceKind::ManyLaunches, curve, "", "g.split(x, xo, xi, 256).vectorize(xi, 8).parallel(xo);", strips,
     "parallel(xo)", "starts 2,048 times", "parallel(yo)"},
    {AdviceKind::InnerAllocation, far_blur, strips, "f.compute_at(g, x).vectorize(x, 8);",
     "f.compute_at(g, x).vectorize(x, 8).hoist_storage(g, yo);", "compute_at(g, x)", "on the heap 1.05 million times",
     "(g, y"},
    {AdviceKind::UnscheduledUpdate, product, strips, "f.compute_at(g, yi).vectorize(x, 8);",
     "f.compute_at(g, yi).vectorize(x, 8); f.update().unscheduled();", "f", "'f.update(0)' keeps its default loops",
     "f.update().", "512, 512"},
    {AdviceKind::NoEffect, two_gains, strips, "f.split(x, xo, xi, 8);",
     "f.compute_at(g, yi).split(x, xo, xi, 8).vectorize(xi);", "split(x, xo, xi, 8)", "'f' is inlined", "g.split"},
    {AdviceKind::HostStage, curve, "", strips, "g.gpu_tile(x, y, xo, yo, xi, yi, 32, 8);", "split(y, yo, yi, 32)",
     "runs on the CPU", "has_gpu_feature()", "4096, 2048", gpu_target},
    {AdviceKind::SmallBlocks, polynomial, "", "g.gpu_tile(x, y, xo, yo, xi, yi, 2, 2);",
     "g.gpu_tile(x, y, xo, yo, xi, yi, 16, 4);", "gpu_tile(", "4 threads of each block", "32, ", "4096, 2048",
     gpu_target},
    {AdviceKind::Uncoalesced, gain, "", "g.gpu_tile(y, x, yo, xo, yi, xi, 32, 8);",
     "g.gpu_tile(x, y, xo, yo, xi, yi, 32, 8);", "gpu_tile(", "16.4 KB apart", "g.", "4096, 2048", gpu_target},
    {AdviceKind::Bouncing, three_steps, "", "f.compute_root().vectorize(x, 8).parallel(y);",
     "f.compute_root().gpu_tile(x, y, xo, yo, xi, yi, 32, 8);", "compute_root()",
     "'f' runs on the host between two kernels", "g.gpu_tile", "4096, 2048", gpu_target},
};
static_assert(std::size(kind_cases) == static_cast<size_t>(AdviceKind::Bouncing) + 1);

class EachKind : public testing::TestWithParam<int> {
protected:
    const KindCase& test = kind_cases[GetParam()];
};

TEST_P(EachKind, FiresAtTheDirective) {
    const Advised faulty = test.advised(test.faulty);
    const Advice* advice = faulty.find(test.kind);
    ASSERT_TRUE(advice) << faulty.printed();
    EXPECT_THAT(faulty.words_at(advice->span), StartsWith(std::string(test.points_at)));
    EXPECT_THAT(advice->message, HasSubstr(std::string(test.says)));
}

TEST_P(EachKind, IsSilentOnASoundSchedule) {
    const Advised sound = test.advised(test.sound);
    EXPECT_FALSE(sound.find(test.kind)) << sound.printed();
}

TEST_P(EachKind, GoesWithItsFix) {
    const Advised faulty = test.advised(test.faulty);
    const Advice* advice = faulty.find(test.kind);
    ASSERT_TRUE(advice && advice->fix) << faulty.printed();
    const Advised fixed = faulty.fixed(*advice);
    EXPECT_FALSE(fixed.find(test.kind)) << fixed.text() << fixed.printed();
    EXPECT_THAT(fixed.text(), HasSubstr(std::string(test.writes)));
    EXPECT_LE(fixed.cycles(), faulty.cycles());
}

INSTANTIATE_TEST_SUITE_P(Advice, EachKind, testing::Range(0, static_cast<int>(std::size(kind_cases))),
                         [](const auto& row) {
                             std::string name(name_of(kind_cases[row.param].kind));
                             std::ranges::replace(name, '-', '_');
                             return name;
                         });

} // namespace
} // namespace lw
