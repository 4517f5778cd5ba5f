#include "tests/support/process.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace lw {
namespace {

using testing::HasSubstr;

constexpr std::string_view sums_of_rounds = R"(Var x("x");
RDom r(0, 1, "r");
Func seed("seed"), mixed("mixed");
seed(x) = cast<uint32_t>(x);
mixed(x) = seed(x);
mixed(x) = (mixed(x) ^ (mixed(x) >> 3)) * 5 + cast<uint32_t>(r);
)";

class CompareCommand : public testing::Test {
protected:
    CompareCommand() {
        const std::string light(sums_of_rounds);
        scratch_.write("light.cpp", light);
        scratch_.write("heavy.cpp", replaced(light, "r(0, 1,", "r(0, 3000,") + "seed.compute_root();\n");
        scratch_.write("broken.cpp", light + "seed.compute_at(mixed, nowhere);\n");
    }

    Outcome compare(std::vector<std::string> words) {
        words.insert(words.begin(), "compare");
        return run_loopwright(scratch_, std::move(words));
    }
    void expect_refusal(int status, std::vector<std::string> words, const std::string& cause) {
        const Outcome outcome = compare(std::move(words));
        EXPECT_EQ(outcome.status, status);
        EXPECT_THAT(outcome.err, HasSubstr(cause));
        EXPECT_EQ(outcome.out, "");
    }

    Scratch scratch_;
};

TEST_F(CompareCommand, GivesTheVerdictAndWhatChanged) {
    const Outcome outcome = compare({"--diff", "text", "heavy.cpp", "light.cpp", "--extents", "1000"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("× faster than A"));
    EXPECT_THAT(outcome.out, HasSubstr("now inlined into mixed\n    - compute_root()\n"));
    EXPECT_THAT(outcome.out, HasSubstr("\n-seed.compute_root();\n"));
}

TEST_F(CompareCommand, JsonStartsWithTheStageThatLostMost) {
    const Outcome outcome = compare({"light.cpp", "heavy.cpp", "--extents", "1000", "--json", "--diff", "loops"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const nlohmann::json result = nlohmann::json::parse(outcome.out);
    EXPECT_EQ(result["verdict"], "slower");
    EXPECT_LT(result["low"], result["ratio"]);
    EXPECT_LT(result["a_ms"], result["b_ms"]);
    EXPECT_EQ(result["stages"][0]["name"], "mixed.update(0)");
    EXPECT_EQ(result["stages"][0]["counts"][0]["name"], "points computed");
    EXPECT_THAT(result["diffs"]["loops"].get<std::string>(), HasSubstr("seed"));
}

TEST_F(CompareCommand, NamesTheFileThatIsAtFault) {
    expect_refusal(1, {"broken.cpp", "light.cpp"}, "broken.cpp:7:");
    expect_refusal(1, {"light.cpp", "broken.cpp"}, "broken.cpp:7:");
    expect_refusal(1, {"light.cpp", "missing.cpp"}, "cannot read 'missing.cpp'");
    expect_refusal(1, {"light.cpp", "light.cpp", "gain=2"}, "'gain' is not an input");
    expect_refusal(2, {"light.cpp", "gain=2"}, "two files");
    expect_refusal(2, {"light.cpp", "light.cpp", "--diff", "asm"}, "--diff");
}

} // namespace
} // namespace lw
