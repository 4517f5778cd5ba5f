#include "engine/live/system/files.h"
#include "tests/support/process.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <sstream>

namespace lw {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view scaling_generator = R"(#include "Halide.h"
using namespace Halide;
struct Scale : Generator<Scale> {
    GeneratorParam<int> offset{"offset", 1};
    Input<Buffer<float, 2>> input{"input"};
    Input<float> gain{"gain"};
    Output<Buffer<float, 2>> output{"output"};
    void generate() {
        Var x("x"), y("y"), xi, yi;
        output(x, y) = input(x, y) * gain + int(offset);
        if (get_target().has_gpu_feature()) output.gpu_tile(x, y, xi, yi, 8, 8);
    }
};
HALIDE_REGISTER_GENERATOR(Scale, scale)
)";

class ExportCodeCommand : public testing::Test {
protected:
    ExportCodeCommand() { scratch_.write("generator.cpp", scaling_generator); }

    Outcome export_with(const std::string& format, std::vector<std::string> words = {}) {
        words.insert(words.begin(), {"export", "generator.cpp", "--to", format, "--output", "out/" + format});
        return run_loopwright(scratch_, words);
    }

    void expect_refusal(int status, const std::string& format, const std::vector<std::string>& words,
                        const std::string& cause) {
        const Outcome outcome = export_with(format, words);
        EXPECT_EQ(outcome.status, status) << cause;
        EXPECT_THAT(outcome.err, HasSubstr(cause));
        EXPECT_EQ(outcome.out, "");
        EXPECT_FALSE(std::filesystem::exists(scratch_.path("out"))) << cause;
    }

    static std::vector<std::string> lines_of(const std::string& text) {
        std::vector<std::string> lines;
        std::istringstream stream(text);
        for (std::string line; std::getline(stream, line);) {
            lines.push_back(line);
        }
        return lines;
    }

    Scratch scratch_;
};

TEST_F(ExportCodeCommand, PrintsThePathOfEachFileThatItWrites) {
    for (const std::string format : {"c", "cpp", "object", "cuda", "hip", "opencl", "spirv"}) {
        const Outcome outcome = export_with(format);
        ASSERT_EQ(outcome.status, 0) << format << outcome.err;
        EXPECT_EQ(outcome.err, "");
        std::vector<std::string> written;
        for (const auto& entry : std::filesystem::directory_iterator(scratch_.path("out/" + format))) {
            written.push_back("out/" + format + '/' + entry.path().filename().string());
        }
        EXPECT_THAT(written, testing::Contains(HasSubstr("/scale")));
        EXPECT_THAT(lines_of(outcome.out), testing::UnorderedElementsAreArray(written));
    }
}

TEST_F(ExportCodeCommand, ShowPrintsTheFirstFileOfTheExport) {
    for (const std::string format : {"c", "cpp", "cuda", "hip", "opencl"}) {
        const std::string first = lines_of(export_with(format).out).at(0);
        const Outcome shown =
            run_loopwright(scratch_, {"show", "generator.cpp", "--view", format == "c" ? "c-source" : format});
        EXPECT_EQ(shown.status, 0) << shown.err;
        EXPECT_EQ(shown.out, read_file(scratch_.path(first)));
    }
}

TEST_F(ExportCodeCommand, TakesTheNameTheFormAndGeneratorParams) {
    const Outcome outcome = export_with("cpp", {"--name", "filters::lift", "--form", "executable", "offset=4321"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("out/cpp/filters_lift_main."));
    EXPECT_THAT(read_file(scratch_.path("out/cpp/filters_lift.h")), HasSubstr("namespace filters"));
    EXPECT_THAT(read_file(scratch_.path("out/cpp/filters_lift.cpp")), HasSubstr("4321"));
    EXPECT_THAT(export_with("c").out, Not(HasSubstr("_main.")));
}

TEST_F(ExportCodeCommand, TakesAnOpenTypeFromBoundDataAndSaysThatAScalarStaysAnArgument) {
    scratch_.write("generator.cpp",
                   replaced(std::string(scaling_generator), "Input<Buffer<float, 2>>", "Input<Buffer<float>>"));
    expect_refusal(1, "c", {}, "input.dim");
    const Outcome outcome = export_with("c", {"input=noise:8,8", "gain=2"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("warning: gain=2 is not exported"));
}

TEST_F(ExportCodeCommand, AnOptionThatTheFormatHasNoUseForIsWrongUsage) {
    expect_refusal(2, "spirv", {"--form", "server"}, "--form needs a format with host code");
    expect_refusal(2, "html", {"--form", "library"}, "--form needs");
    expect_refusal(2, "svg", {"--name", "lift"}, "--name needs");
    expect_refusal(2, "c", {"--form", "daemon"}, "server");
    expect_refusal(2, "c", {"--theme", "dark"}, "--theme needs");
    expect_refusal(2, "c", {"--extents", "8,8"}, "--extents needs");
    expect_refusal(2, "spirv", {"--target", "host-vulkan", "--device", "0"}, "--device needs");
    for (const char* name : {"", "2d", "../up", "a::", "a:b"}) {
        expect_refusal(2, "c", {"--name", name}, "is not a function's name");
    }
}

TEST_F(ExportCodeCommand, AnExportThatFailsLeavesNoFolderAndTakesNoneAway) {
    expect_refusal(1, "c", {"ofset=2"}, "did you mean 'offset'?");
    scratch_.write("generator.cpp", replaced(std::string(scaling_generator), "* gain", "* gian"));
    for (const char* format : {"c", "opencl", "html", "svg"}) {
        expect_refusal(1, format, {}, "generator.cpp:10:");
    }
    std::filesystem::create_directory(scratch_.path("out"));
    EXPECT_EQ(export_with("c").status, 1);
    EXPECT_TRUE(std::filesystem::is_empty(scratch_.path("out")));
}

TEST_F(ExportCodeCommand, NeverReplacesTheGeneratorItself) {
    const Outcome outcome =
        run_loopwright(scratch_, {"export", "generator.cpp", "--to", "cpp", "--name", "generator", "--output", "."});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("generator.cpp"));
    EXPECT_EQ(read_file(scratch_.path("generator.cpp")), scaling_generator);
}

} // namespace
} // namespace lw
