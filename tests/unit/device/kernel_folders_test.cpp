#include "app/files/data_files.h"
#include "engine/live/system/files.h"
#include "tests/support/process.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view two_kernels = R"(Param<int> gain("gain"), bias("bias"); gain.set(2); bias.set(0);
Var x, xo, xi; Func ramp("ramp"), out("out");
ramp(x) = x * gain + bias;
out(x) = ramp(x) + 1000;
ramp.compute_root().gpu_tile(x, xo, xi, 4);
out.gpu_tile(x, xo, xi, 4);
out.realize({4});
)";

class KernelFolders : public testing::Test {
protected:
    KernelFolders() {
        scratch_.write("two.sketch", two_kernels);
        EXPECT_THAT(command("run", {"--dump-kernels", "k"}).err, HasSubstr("dumped to 'k': ramp.comp, out.comp"));
    }

    Outcome command(const std::string& name, std::vector<std::string> words) const {
        words.insert(words.begin(), {name, "two.sketch", "--target", "host-vulkan"});
        return run_loopwright(scratch_, words);
    }

    std::vector<double> result_with(std::vector<std::string> words) const {
        words.emplace_back("out=out.npy");
        const Outcome outcome = command("run", words);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return values_of(*read_data_file(scratch_.path("out.npy")).array);
    }

    void edit(const std::string& file, std::string_view old, std::string_view with) const {
        scratch_.write(file, replaced(read_file(scratch_.path(file)), old, with));
    }

    void expect_refusal(const std::string& cause) const {
        const Outcome outcome = command("run", {"--load-kernels", "k"});
        EXPECT_EQ(outcome.status, 1) << outcome.err;
        EXPECT_THAT(outcome.err, HasSubstr(cause));
    }

    Scratch scratch_;
};

TEST_F(KernelFolders, AnEditedKernelRunsOnlyWhenItIsLoaded) {
    edit("k/out.comp", "1000", "5000");
    std::filesystem::rename(scratch_.path("k/ramp.comp"), scratch_.path("k/rump.comp"));
    // As an editor on Windows would save it.
    EXPECT_EQ(run_shell(scratch_, R"(sed -i 's/$/\r/; 1s/^/\xEF\xBB\xBF/' k/out.comp)").status, 0);
    EXPECT_THAT(result_with({"--load-kernels", "k"}), ElementsAre(5000, 5002, 5004, 5006));
    EXPECT_THAT(result_with({}), ElementsAre(1000, 1002, 1004, 1006));

    const Outcome timed = command("bench", {"--load-kernels", "k", "--runs", "2"});
    EXPECT_EQ(timed.status, 0);
    EXPECT_THAT(timed.err, testing::AllOf(HasSubstr("loaded from 'k': out.comp\n"), HasSubstr("generated: ramp.comp"),
                                          HasSubstr("'k/rump.comp' is not loaded")));
    const Outcome verified = command("verify", {"--load-kernels", "k"});
    EXPECT_EQ(verified.status, 1);
    EXPECT_THAT(verified.err, testing::AllOf(HasSubstr("a loaded kernel"), Not(HasSubstr("fault of Loopwright"))));
}

TEST_F(KernelFolders, DumpingKeepsEditsAndRenewsTheRest) {
    edit("k/out.comp", "1000", "5000");
    edit("two.sketch", "x * gain", "x * gain * 77");
    edit("two.sketch", "+ 1000", "+ 3000");
    const Outcome outcome = command("run", {"--dump-kernels", "k", "--load-kernels", "k"});
    EXPECT_THAT(outcome.err, HasSubstr("'k/out.comp' has been edited"));
    EXPECT_THAT(outcome.err, HasSubstr("k/out.comp:2:1: warning: the generated kernel has changed"));
    EXPECT_THAT(read_file(scratch_.path("k/out.comp")), HasSubstr("5000"));
    EXPECT_THAT(read_file(scratch_.path("k/ramp.comp")), HasSubstr("77"));
}

TEST_F(KernelFolders, AFileThatCannotStandInIsRefusedWithTheCause) {
    const std::string dumped = read_file(scratch_.path("k/ramp.comp"));
    const auto line_of_main = std::ranges::count(dumped.substr(0, dumped.find("void main")), '\n') + 1;
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {replaced(dumped, "main() {", "main() { nonsense = 1;"),
              fmt::format("k/ramp.comp:{}:1: error: 'nonsense' : undeclared identifier", line_of_main)},
             {replaced(dumped, "void main", "void other"), "Missing entry point"},
             {dumped.substr(dumped.find("#version")), "it lacks the line"},
             {"", "it lacks the line"},
             {read_file(scratch_.path("k/out.comp")), "dumped for other buffers"},
             {replaced(dumped, "binding = 2", "binding = 5"), "it takes 'ramp' from binding 5"},
             {replaced(dumped, "uniform Arguments {", "uniform Arguments { int first;"),
              "from byte 4 of the push constants"},
             {replaced(dumped, "local_size_x = 4", "local_size_x = 2"), "its local size is 2 × 1 × 1"}}) {
        scratch_.write("k/ramp.comp", text);
        expect_refusal(cause);
    }
    scratch_.write("k/ramp.comp", dumped);
    edit("two.sketch", "x * gain + bias", "x * bias + gain");
    expect_refusal("k/ramp.comp:2:1: error: it was dumped for other");
}

TEST_F(KernelFolders, NeedAFolderWithAKernelAndATargetWithVulkan) {
    std::filesystem::remove_all(scratch_.path("k"));
    expect_refusal("cannot load kernels from 'k'");
    std::filesystem::create_directory(scratch_.path("k"));
    expect_refusal("'k' has no kernel of this pipeline, which would be ramp.comp, out.comp");
    EXPECT_THAT(command("run", {"--dump-kernels", "two.sketch"}).err, HasSubstr("cannot make the folder"));
    EXPECT_EQ(run_loopwright(scratch_, {"run", "two.sketch", "--target", "host", "--dump-kernels", "k"}).status, 2);
    EXPECT_EQ(command("run", {"--load-kernels", ""}).status, 2);
}

TEST_F(KernelFolders, CompareGivesThemToTheSecondVersionAlone) {
    scratch_.write("old.sketch",
                   replaced(std::string(two_kernels), "out.gpu_tile(x, xo, xi, 4)", "out.gpu_tile(x, xo, xi, 2)"));
    const auto compare = [&](const std::string& a, const std::string& b) {
        return run_loopwright(scratch_, {"compare", a, b, "--target", "host-vulkan", "--load-kernels", "k"});
    };
    const Outcome compared = compare("old.sketch", "two.sketch");
    EXPECT_EQ(compared.status, 0) << compared.err;
    EXPECT_THAT(compared.err, HasSubstr("loaded from 'k': ramp.comp (not edited)"));
    EXPECT_EQ(compare("two.sketch", "old.sketch").status, 1);
}

TEST_F(KernelFolders, WatchFollowsTheSavesOfAKernel) {
    const Process watch(scratch_, {"watch", "two.sketch", "--target", "host-vulkan", "--load-kernels", "k", "--json"});
    const auto has_printed = [&](std::string_view text) {
        return eventually([&] { return watch.out().find(text) != std::string::npos; });
    };
    ASSERT_TRUE(has_printed(R"("measured")")) << watch.err();
    edit("k/out.comp", "1000", "thousand");
    ASSERT_TRUE(has_printed("undeclared identifier"));
    edit("k/out.comp", "thousand", "999");
    EXPECT_TRUE(has_printed(R"("kernels_compiled":1)")) << watch.out();
}

} // namespace
} // namespace lw
