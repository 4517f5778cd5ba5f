#include "engine/analysis/figures.h"
#include "engine/analysis/lowered_listing.h"
#include "engine/analysis/nest.h"
#include "engine/analysis/profile.h"
#include "engine/front/front.h"
#include "engine/ir/evaluate.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/lower.h"
#include "engine/runtime/samples.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const std::string blur = R"(ImageParam input(UInt(16), 2, "input");
Var x, y, xo, xi, yo, yi;
Func wide, blur_x, blur_y;
wide(x, y) = cast<uint32_t>(input(x, y));
blur_x(x, y) = wide(x, y) + wide(x + 1, y) + wide(x + 2, y);
blur_y(x, y) = blur_x(x, y) + blur_x(x, y + 1) + blur_x(x, y + 2);
)";

const std::string sliding = blur + R"(blur_y.split(y, yo, yi, 32).parallel(yo).vectorize(x, 8);
blur_x.store_at(blur_y, yo).compute_at(blur_y, yi).vectorize(x, 8);
)";

/// A sketch, lowered, whose output is 100 × 128.
class Analysed {
public:
    explicit Analysed(const std::string& text) : front_(read_document({.path = "sketch.cpp", .text = text})) {
        if (front_.pipeline) {
            lowered_ = lower(*front_.pipeline, front_.diagnostics);
        }
        if (!lowered_) {
            throw std::runtime_error(render(front_.diagnostics.all().at(0), front_.sources));
        }
        values_.emplace(ir());
        for (BufferId buffer{0}; buffer.index < ir().buffers.size(); buffer.index++) {
            const int margin = ir().buffers[buffer].kind == BufferKind::Input ? 2 : 0;
            for (int dimension = 0; dimension < std::ssize(ir().buffers[buffer].dimensions); dimension++) {
                values_->set_shape(buffer, dimension, 0, (dimension == 0 ? 100 : 128) + margin,
                                   dimension == 0 ? 1 : 100 + margin);
            }
        }
    }

    Nest nest() { return summarise_nest(*front_.pipeline, *lowered_, *values_); }
    std::string listing() { return to_text(list_lowered(*front_.pipeline, *lowered_, front_.sources, *values_)); }
    Profile profile(const Samples& samples, double ms) {
        return make_profile(*front_.pipeline, *lowered_, front_.sources, samples, ms);
    }
    StmtId store_to(const std::string& buffer) const {
        StmtId found;
        for_each_stmt(ir(), lowered_->program, [&](StmtId id) {
            const Store* store = ir()[id].as<Store>();
            found = store != nullptr && ir().buffers[store->buffer].name == buffer ? id : found;
        });
        return found;
    }

private:
    const Ir& ir() const { return *front_.pipeline->ir; }

    FrontResult front_;
    std::optional<Lowered> lowered_;
    std::optional<Evaluator> values_;
};

std::string nest_of(const std::string& text) {
    return to_text(Analysed(text).nest());
}

TEST(NestSummary, ShowsEachDirectiveThatMakesNoLoop) {
    const std::pair<std::string, std::string> rows[] = {
        {"blur_x.compute_root().store_in(MemoryType::Heap);", "allocate blur_x.* on the heap\n"},
        {"blur_x.compute_root().reorder_storage(y, x).align_storage(y, 8);", "laid out y x, y aligned to 8\n"},
        {"blur_x.compute_root().align_storage(x, 16);", "u32 112×130"},
        {"blur_x.compute_at(blur_y, y).hoist_storage_root();", "hoisted to the root\n"},
        {"blur_x.compute_at(blur_y, y).hoist_storage_root().ring_buffer(2).async();", "2.40 KB, a ring of 2"},
        {"blur_x.compute_root().async();", "async +blur_x runs on a thread of its own\n"},
        {"blur_x.compute_root().memoize();", "memoize +blur_x is reused"},
        {"blur_y.prefetch(input, y, y, 2);", "for y [^\n]*\n  prefetch +input, 2 turns of y ahead\n"},
        {"blur_y.never_partition(x);", "for x ×100 +never partitioned\n"},
        {"blur_y.rename(y, yo).split(yo, yo, yi, 32);", "for yo ×4 +of blur_y, strips of 32 rows\n"},
        {"blur_x.in(blur_y).compute_root();", "in\\(\\): a copy of blur_x for blur_y"},
        {"RDom r(0, 8); r.where(r != 3); blur_y(r, y) += wide(r, y); blur_y.update().atomic();",
         "where r != 3, atomic"},
        {"RDom r(0, 5); blur_y(x, y) += wide(r, y); blur_y.update().unroll(r, 4);", "for x ×100 +5 points each"},
        {"blur_y.fuse(x, y, x).split(x, yo, yi, 3200);", "for yo ×4 +of blur_y, 3,200 points each"},
        {"blur_x.compute_at(blur_y, Var::outermost());", "allocate blur_x: u32 100×130"},
    };
    for (const auto& [schedule, expected] : rows) {
        EXPECT_THAT(nest_of(blur + schedule + "blur_y.realize({100, 128});"), ContainsRegex(expected)) << schedule;
    }
}

const std::string specialized = blur + R"(Expr width = blur_y.output_buffer().width();
blur_y.specialize(width > 500).vectorize(x, 64);
blur_y.specialize(width > 50).vectorize(x, 4);
blur_y.specialize_fail("too narrow");
)";

TEST(NestSummary, CountsOnlyTheBranchThatIsTaken) {
    const std::string text = nest_of(specialized);
    EXPECT_THAT(text, ContainsRegex("\nif [^\n]*500[^\n]*not taken\n  for y +of blur_y\n"));
    EXPECT_THAT(text, ContainsRegex("\nelse if [^\n]*50[^\n]*, taken\n  for y ×128 "));
    EXPECT_THAT(text, ContainsRegex("\nelse +of blur_y, not taken, fails: too narrow\n"));
    const std::string listing = Analysed(specialized).listing();
    EXPECT_THAT(listing, ContainsRegex("not taken\n +for y [^×\n]*\n"));
    EXPECT_THAT(listing, ContainsRegex("else +// taken\n"));
    EXPECT_THAT(listing, ContainsRegex("// taken\n +for y [^\n]*×128\n"));
}

TEST(NestSummary, TheTimeOfASpecializationIsThatOfItsDefinition) {
    Analysed analysed(specialized);
    const Profile profile =
        analysed.profile({.counts = {{.stmt = analysed.store_to("blur_y"), .count = 4}}, .total = 4}, 2);
    ASSERT_EQ(profile.stages.size(), 1U);
    EXPECT_EQ(profile.stages[0].ms, 2);
}

TEST(NestSummary, PutsAGuestInsideTheLoopsThatItShares) {
    const std::string text = nest_of(R"(Var x, y;
Func host, guest, out;
host(x, y) = x + y;
guest(x, y) = x - y;
out(x, y) = host(x, y) * guest(x, y);
host.compute_root();
guest.compute_root().compute_with(host, y);
)");
    EXPECT_THAT(text, ContainsRegex("\nfor y ×128 +of host, shared with guest"));
    EXPECT_THAT(text, ContainsRegex("\n  for x ×100 +of guest\n    compute guest"));
    EXPECT_THAT(text, ContainsRegex("\n  for x ×100\n    compute host"));
}

TEST(NestSummary, GivesTripCountsSizesSlidesAndFolds) {
    const std::string text = nest_of(sliding);
    EXPECT_THAT(text, ContainsRegex("parallel yo ×4 +of blur_y, strips of 32 rows\n"));
    EXPECT_THAT(text, ContainsRegex("\n  allocate blur_x: u32 100×4 +1.60 KB, folded from 34\n"));
    EXPECT_THAT(text, ContainsRegex("\n  for yi ×32 +one row each\n    for x ×13 "));
    EXPECT_THAT(text, ContainsRegex("compute blur_x +slides 1 row, keeps 3, inlines wide\n"));
    EXPECT_THAT(text, ContainsRegex("buffer blur_y: u32 100×128 +51.2 KB, the caller's\n"));
}

TEST(NestSummary, DescribesATile) {
    const std::string text =
        nest_of(blur + "blur_y.tile(x, y, xo, yo, xi, yi, 20, 16); blur_x.compute_at(blur_y, xo);");
    EXPECT_THAT(text, ContainsRegex("for xo ×5 +tiles of 20 × 16\n"));
    EXPECT_THAT(text, ContainsRegex("for yi ×16 +one row of the tile\n"));
    EXPECT_THAT(text, ContainsRegex("compute blur_x +computes 20 × 18"));
}

TEST(NestSummary, AFusedLoopCountsTheTurnsOfBoth) {
    EXPECT_THAT(nest_of(blur + "blur_y.fuse(x, y, xo);"), HasSubstr("for xo ×12800"));
}

TEST(NestSummary, AnUpdateIsAStageOfItsOwn) {
    const std::string text = nest_of(R"(ImageParam input(Float(32), 2, "input");
        Var x, y; RDom k(0, 3, "k"); Func total;
        total(x, y) = 0.0f;
        total(x, y) += input(x + k, y);)");
    EXPECT_THAT(text, ContainsRegex("×3 +a reduction\n +compute total.update\\(0\\) +updates 100 × 128"));
}

TEST(NestSummary, KeysOutliveAnEditElsewhere) {
    const Nest before = Analysed(sliding).nest();
    const Nest after = Analysed(sliding + "wide.compute_root();").nest();
    EXPECT_EQ(before.roots.back().key, after.roots.back().key);
    EXPECT_EQ(before.roots.back().children.back().key, after.roots.back().children.back().key);
    EXPECT_GT(after.roots.size(), before.roots.size());
}

TEST(LoweredListing, HasCurrentFiguresBesideTheSymbols) {
    const std::string text = Analysed(sliding).listing();
    EXPECT_THAT(text, ContainsRegex("^pipeline [a-z_]+\\(input\\) -> blur_y\n"));
    EXPECT_THAT(text, ContainsRegex("parallel yo in [^\n]*// ×4\n"));
    EXPECT_THAT(text, HasSubstr("1.60 KB, folded from 34 rows"));
    EXPECT_THAT(text, ContainsRegex("blur_x\\[[^\n]* :8, [^\n]*// line 5\n"));
    EXPECT_THAT(text, Not(HasSubstr("×?")));
}

TEST(LoweredListing, IndicesUseTheNamesInScope) {
    const std::string text = Analysed(sliding).listing();
    EXPECT_THAT(text, HasSubstr("allocate blur_x: u32[blur_y.width, 4]"));
    EXPECT_THAT(text, ContainsRegex("for x in \\[blur_y.min.0, [^\n]* step 8  // steady state, ×12\n"));
    EXPECT_THAT(text, HasSubstr("blur_y[x :8, y] = blur_x[x :8, y % 4] + blur_x[x :8, (y + 1) % 4] + "));
}

TEST(LoweredListing, UnrolledCopiesShowTheirOffsets) {
    const std::string text = Analysed(blur + "blur_y.split(x, xo, xi, 3).unroll(xi);").listing();
    EXPECT_THAT(text, ContainsRegex("blur_y\\[[a-z.]+ \\+ 1, y\\] = "));
    EXPECT_THAT(text, ContainsRegex("blur_y\\[[a-z.]+ \\+ 2, y\\] = "));
}

TEST(LoweredListing, CopiesOfALoopAreLabelled) {
    const std::string text = Analysed(blur + R"(blur_y.tile(x, y, xo, yo, xi, yi, 68, 16);
        blur_x.compute_at(blur_y, yi).vectorize(x, 8);)")
                                 .listing();
    EXPECT_THAT(text, ContainsRegex("steady state, ×8\n[^\n]*\n[^\n]*// tail, ×1\n *blur_x\\[[a-z.]+ \\+ 60 :8"));
}

TEST(ProfileFromSamples, SharesTheTotalAmongStagesPlacesAndLines) {
    Analysed analysed(sliding);
    const Samples samples{.counts = {{analysed.store_to("blur_x"), {}, 50}, {analysed.store_to("blur_y"), {}, 30}},
                          .idle = 15,
                          .unattributed = 5,
                          .total = 100};
    const Profile profile = analysed.profile(samples, 2.0);

    ASSERT_EQ(profile.stages.size(), 2U);
    EXPECT_EQ(profile.stages[0].name, "blur_x");
    EXPECT_DOUBLE_EQ(profile.stages[0].ms, 1.0);
    EXPECT_DOUBLE_EQ(profile.idle_ms, 0.3);

    const Profile::Time& outermost = profile.places.at(analysed.nest().roots.back().timed);
    EXPECT_DOUBLE_EQ(outermost.ms, 1.6);
    ASSERT_EQ(outermost.parts.size(), 2U);
    EXPECT_DOUBLE_EQ(outermost.parts[1].ms, 0.6);

    ASSERT_EQ(profile.lines.size(), 2U);
    EXPECT_EQ(profile.lines[0].line, 5);
    EXPECT_DOUBLE_EQ(profile.lines[0].time.ms, 1.0);
    EXPECT_THAT(to_text(profile), ContainsRegex("blur_y +600 µs +30.0%"));
}

TEST(ProfileFromSamples, WithoutSamplesNoStageIsGivenAnyTime) {
    const Profile profile = Analysed(sliding).profile({}, 2.0);
    EXPECT_EQ(profile.stages.at(0).ms, 0);
    EXPECT_EQ(profile.unattributed_ms, 2.0);
}

TEST(Figures, RoundingMovesToTheNextUnit) {
    EXPECT_EQ(time_text(0.9996), "1.00 ms");
    EXPECT_EQ(time_text(0.09996), "100 µs");
    EXPECT_EQ(bytes_text(999), "999 B");
    EXPECT_EQ(bytes_text(19'660'800), "19.7 MB");
}

} // namespace
} // namespace lw
