#include "engine/live/system/files.h"
#include "tests/support/process.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

/// As people save files: with a byte order mark, CRLF, a tab and no final newline. Its words look like markup.
constexpr std::string_view marked_up_sketch =
    "\xEF\xBB\xBF"
    "ImageParam input(Float(32), 2, \"input\"); // </code><script>alert(1)</script>\r\n"
    "Var x(\"x\"), y(\"<u>\"), xi, yi;\r\n"
    "Func first(\"<b>é&\\\"{}\"), last(\"last\");\r\n"
    "first(x, y) = sqrt(input(x, y));\r\n"
    "\tlast(x, y) = first(x, y) + first(x + 1, y);\r\n"
    "first.compute_root();\r\n"
    "if (get_target_from_environment().has_gpu_feature()) first.gpu_tile(x, y, xi, yi, 8, 8);\r\n"
    "last.parallel(y);";

class ExportCommand : public testing::Test {
protected:
    ExportCommand() { scratch_.write("odd.cpp", marked_up_sketch); }

    std::string report_for(const std::string& target) {
        const Outcome outcome = run_loopwright(scratch_, {"export", "odd.cpp", "--to", "html", "--output", "out/deep",
                                                          "--extents", "128,64", "--target", target});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_EQ(outcome.out, "out/deep/last.html\n");
        return read_file(scratch_.path("out/deep/last.html"));
    }

    static std::vector<std::string> sections_in(const std::string& html) {
        constexpr std::string_view start = "<section id=\"";
        std::vector<std::string> names;
        for (size_t at = html.find(start); at != std::string::npos; at = html.find(start, at)) {
            at += start.size();
            names.push_back(html.substr(at, html.find('"', at) - at));
        }
        return names;
    }

    Scratch scratch_;
};

TEST_F(ExportCommand, WritesOneLinkedPageInWhichTheUsersWordsStayText) {
    const std::string html = report_for("host");
    EXPECT_THAT(sections_in(html),
                testing::ElementsAre("Source", "Overview", "Advice", "Cost", "Loops", "Lowered", "LLVM", "Asm"));
    for (const char* heading : {"Profile", "Advice", "Flame graph", "Threads", "Stages"}) {
        EXPECT_THAT(html, HasSubstr(std::string("<h2>").append(heading)));
    }
    EXPECT_THAT(html, HasSubstr("&lt;b&gt;é&amp;&quot;{}"));
    for (const char* unwanted : {"<b>", "<u>", "<script>alert", "\r", " src=", "href=\"http", "@import"}) {
        EXPECT_EQ(html.find(unwanted), std::string::npos) << unwanted;
    }
    // The square root leads from its line to an instruction.
    EXPECT_THAT(html, HasSubstr(R"(id="L4" data-l="L4")"));
    EXPECT_THAT(html.substr(html.find("<section id=\"Asm\"")), ContainsRegex("data-l=\"L4\"[^\n]*sqrt"));
    EXPECT_THAT(html, HasSubstr(R"(id="L8")"));
}

TEST_F(ExportCommand, HasTheKernelsOfAGpuTarget) {
    const std::string html = report_for("host-vulkan -device=lavapipe");
    EXPECT_THAT(sections_in(html), testing::IsSupersetOf({"GLSL", "SPIR-V"}));
    EXPECT_THAT(html, HasSubstr("kernel of &lt;b&gt;"));
    EXPECT_EQ(html.find("<b>"), std::string::npos);
}

TEST_F(ExportCommand, HasCodeButNoTimesForATargetThatRunsElsewhere) {
    const std::string html = report_for("riscv-64-linux");
    EXPECT_THAT(sections_in(html), testing::Contains("Asm"));
    EXPECT_THAT(html, HasSubstr("not run"));
    EXPECT_THAT(html, Not(HasSubstr("<h2>Profile")));
}

TEST_F(ExportCommand, NamesWhatIsWrongAndKeepsTheEarlierReport) {
    const auto expect_refusal = [&](int status, const std::vector<std::string>& words, const std::string& cause) {
        const Outcome outcome = run_loopwright(scratch_, words);
        EXPECT_EQ(outcome.status, status);
        EXPECT_THAT(outcome.err, HasSubstr(cause));
    };
    expect_refusal(2, {"export", "odd.cpp", "--to", "pdf", "--output", "out"}, "html");
    expect_refusal(2, {"export", "odd.cpp", "--to", "html"}, "--output");
    expect_refusal(1, {"export", "odd.cpp", "--to", "html", "--output", "odd.cpp"}, "cannot make the folder 'odd.cpp'");
    scratch_.write("last.html", "earlier");
    scratch_.write("odd.cpp", replaced(std::string(marked_up_sketch), "sqrt", "sqr"));
    expect_refusal(1, {"export", "odd.cpp", "--to", "html", "--output", "."}, "odd.cpp:4:");
    EXPECT_EQ(read_file(scratch_.path("last.html")), "earlier");
}

} // namespace
} // namespace lw
