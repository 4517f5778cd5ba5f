#include "engine/front/edit/switched_off.h"
#include "engine/live/advice/advise.h"
#include "engine/live/compare/sweep.h"
#include "tests/support/scratch.h"
#include "tests/unit/moves/tuning.h"

namespace lw {
namespace {

constexpr const char* avx2 = "x86-64-linux-avx2";

constexpr const char* rows_header = R"(#pragma once
inline Func blur_rows(Func in, Var x, Var y) {
    Func twice("twice"), rows("rows");
    twice(x, y) = in(x, y) * 2;
    rows(x, y) = twice(x, y) + twice(x + 1, y);
    SCHEDULE
    return rows;
}
)";

constexpr const char* rows_user = R"(#include "rows.h"
Var x("x"), y("y"), yi("yi");
Func ramp("ramp"), out("out");
ramp(x, y) = x + y;
Func rows = blur_rows(ramp, x, y);
out(x, y) = rows(x, y) + rows(x, y + 1);
SCHEDULE
out.realize({512, 256});
)";

class TwoFiles {
public:
    TwoFiles(std::string_view own, std::string_view header, const std::string& target = avx2) {
        std::string error;
        version = lowered_version({.path = "test.cpp",
                                   .text = replaced(rows_user, "SCHEDULE", own),
                                   .target = target,
                                   .files = {{"rows.h", replaced(rows_header, "SCHEDULE", header)}}},
                                  error);
        EXPECT_EQ(error, "");
    }

    /// Gives the name of the file that it edits.
    std::string make(const Move& move) {
        const Attempt tried = attempt(*version, move);
        if (!tried) {
            return tried.refusal;
        }
        version = tried.lowered;
        return (*version->sources)[tried.edit.file].path();
    }
    const std::string& own() const { return version->request.text; }
    const std::string& header() const { return version->request.files.at("rows.h"); }

    std::shared_ptr<const LoweredResult> version;
};

TEST(MovesAcrossFiles, ADirectiveIsChangedWhereItStands) {
    TwoFiles both("rows.compute_root();", "rows.vectorize(x, 8);");
    const std::string own = both.own();
    EXPECT_EQ(both.make({{"rows"}, Move::SetFactor{"x", 16}}), "rows.h");
    EXPECT_THAT(both.header(), HasSubstr("rows.vectorize(x, 16);"));
    EXPECT_EQ(both.own(), own);

    EXPECT_EQ(both.make({{"rows"}, Move::Compute{at("out", "y")}}), "test.cpp");
    EXPECT_THAT(both.own(), HasSubstr("\nrows.compute_at(out, y);\n"));
}

TEST(MovesAcrossFiles, ANewDirectiveJoinsTheFuncsSchedule) {
    TwoFiles both("out.parallel(y);", "rows.compute_root();");
    EXPECT_EQ(both.make({{"rows"}, Move::Split{"y", {4}}}), "rows.h");
    EXPECT_THAT(both.header(), HasSubstr("    Var yi(\"yi\");\n    rows.compute_root().split(y, y, yi, 4);\n"));
    EXPECT_EQ(both.make({{"out"}, Move::Mark{"x", LoopKind::Vector, MoveFactor{8}}}), "test.cpp");
}

TEST(MovesAcrossFiles, AnUnscheduledFuncGoesToTheScheduleIfItHasANameThere) {
    TwoFiles both("out.parallel(y);", "");
    EXPECT_EQ(both.make({{"rows"}, Move::Compute{at("out", "y")}}), "test.cpp");
    EXPECT_EQ(both.make({{"twice"}, Move::Compute{at("rows", "y")}}), "rows.h");
    EXPECT_THAT(both.header(), HasSubstr("    twice.compute_at(rows, y);\n"));
}

TEST(MovesAcrossFiles, AFuncOfAHeaderCanBeComputedAtALoopThatOnlyTheCallerKnows) {
    TwoFiles both("", "rows.compute_root();");
    EXPECT_EQ(both.make({{"rows"}, Move::Compute{at("out", "y")}}), "test.cpp");
    EXPECT_THAT(both.own(), HasSubstr("rows.compute_at(out, y);"));
    EXPECT_THAT(both.make({{"twice"}, Move::Compute{at("out", "y")}}), HasSubstr("has no name where"));
}

TEST(MovesAcrossFiles, AHeaderIsWrittenWithoutWhatItsIncluderDeclaresLater) {
    const std::string header = R"(inline Halide::Func ramp(Halide::Var x) {
    Halide::Func f("f");
    f(x) = x;
    f.compute_root();
    return f;
}
)";
    const auto split_after = [&](const std::string& before, const std::string& after) {
        const std::string own = before + "#include \"ramp.h\"\nusing namespace Halide;\n" + after +
                                "int main() { Var x(\"x\"); Func g; g(x) = ramp(x)(x); g.realize({64}); }";
        const Tuning tuning(own, avx2, {{"ramp.h", header}});
        return attempt(tuning.version(), Move{{"f"}, Move::Split{"x", {4}, Tail::GuardWithIf}}).text;
    };
    const std::string directive = "    f.compute_root().split(x, x, xi, 4, Halide::TailStrategy::GuardWithIf);\n";
    EXPECT_THAT(split_after("", "Var xi(\"xi\");\n"), HasSubstr("    Halide::Var xi(\"xi\");\n" + directive));
    EXPECT_THAT(split_after("Halide::Var xi(\"xi\");\n", ""), HasSubstr("f(x) = x;\n" + directive));
}

TEST(MovesAcrossFiles, DirectivesAreSwitchedOffAndOnInAHeader) {
    TwoFiles both("", "rows.compute_root().vectorize(x, 8);");
    const std::string before = both.header();
    const Span call = both.version->pipeline->span_of(DirectiveId{1});
    EXPECT_EQ(both.make({{"rows"}, Move::SwitchOff{call}}), "rows.h");
    const std::vector<SwitchedOff> off = switched_off(*both.version->sources);
    ASSERT_EQ(off.size(), 1);
    EXPECT_EQ(both.make({{}, Move::SwitchOn{off[0].comment}}), "rows.h");
    EXPECT_EQ(both.header(), before);
}

TEST(MovesAcrossFiles, ASweepWritesItsValuesInTheHeader) {
    const TwoFiles both("", "rows.compute_root().vectorize(x, 8);");
    const std::vector<SweepFactor> factors = sweep_factors(*both.version);
    ASSERT_EQ(factors.size(), 1);
    const Sweep plan = plan_factor_sweep(*both.version, factors[0], std::vector<int64_t>{4});
    EXPECT_THAT(plan.points.at(0).request.files.at("rows.h"), HasSubstr("vectorize(x, 4)"));
    EXPECT_EQ(plan.points.at(0).request.text, both.own());
}

std::vector<std::pair<std::string, std::string>> all_offers(const LoweredResult& version) {
    std::vector<std::pair<std::string, std::string>> offers;
    const std::function<void(const std::vector<Nest::Node>&)> visit = [&](const std::vector<Nest::Node>& nodes) {
        for (const Nest::Node& node : nodes) {
            offer_moves(version, node,
                        [&](const Offer& offer) { offers.emplace_back(offer.label, offer.attempt.text); });
            visit(node.children);
        }
    };
    visit(version.nest.roots);
    return offers;
}

TEST(MovesAcrossFiles, AGeneratorInAHeaderGetsTheSameOffersAndAdviceAsOnItsOwn) {
    const std::string text = workload_text("box_blur");
    for (const char* target : {avx2, "x86-64-linux-avx2-vulkan"}) {
        const Tuning alone(text, target);
        const Tuning included("#include \"all.h\"\n", target, {{"all.h", text}});
        const auto offers = all_offers(alone.version());
        EXPECT_GT(offers.size(), 20);
        EXPECT_EQ(all_offers(included.version()), offers);
    }
    const std::string plain = replaced(text, "void schedule()", "void unused()");
    const std::vector<Advice> own = advise(Tuning(plain, avx2).version(), {.threads = 8});
    const std::vector<Advice> other =
        advise(Tuning("#include \"all.h\"\n", avx2, {{"all.h", plain}}).version(), {.threads = 8});
    ASSERT_TRUE(!own.empty() && own[0].fix && !other.empty() && other[0].fix);
    EXPECT_EQ(other[0].fix->edit, (TextEdit{own[0].fix->edit.replacements, FileId{1}}));
    const auto fix_in = [](const std::string& said) { return said.substr(said.find("= fix")); };
    const Tuning alone(plain, avx2);
    const Tuning included("#include \"all.h\"\n", avx2, {{"all.h", plain}});
    EXPECT_EQ(fix_in(render(other[0], *included.version().sources)), fix_in(render(own[0], *alone.version().sources)));
}

} // namespace
} // namespace lw
