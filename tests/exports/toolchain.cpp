#include "tests/exports/toolchain.h"

#include "engine/live/system/files.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace lw {

bool has_program(const std::string& name) {
    return std::system(fmt::format("command -v {} >/dev/null", name).c_str()) == 0;
}

std::optional<std::string> halide_headers() {
    const char* root = std::getenv("HALIDE_ROOT");
    const char* home = std::getenv("HOME");
    const std::string folder = root ? fmt::format("{}/include", root)
                                    : fmt::format("{}/.cache/halide-reference/wheel/halide/include", home ? home : "");
    return std::filesystem::exists(folder + "/HalideRuntime.h") ? std::optional(folder) : std::nullopt;
}

std::vector<std::filesystem::path> spread_of(std::vector<std::filesystem::path> cases, int one_in, int first) {
    if (!std::getenv("LOOPWRIGHT_ALL_CASES")) {
        int position = 0;
        std::erase_if(cases, [&](const auto& /*path*/) { return position++ % one_in != first; });
    }
    return cases;
}

std::vector<std::filesystem::path> cases_with_results() {
    std::vector<std::filesystem::path> found = cpu_pipelines();
    std::erase_if(found, [](const auto& path) { return find_mark(read_file(path), "// error:").has_value(); });
    std::ranges::copy(pipelines_under("tests/bench/workloads"), std::back_inserter(found));
    return found;
}

void expect_right_when_exported(const std::filesystem::path& source, const CaseBuild& build) {
    std::vector<std::string> command{"export", source,    "--to",     build.format, "--form",   "executable",
                                     "--name", "program", "--target", build.target, "--output", "."};
    const bool is_workload = source.parent_path().filename() == "workloads";
    std::vector<std::string> words = is_workload ? std::vector<std::string>() : words_of_case(source);
    std::vector<std::string> for_program;
    if (const auto extents = std::ranges::find(words, "--extents"); extents != words.end()) {
        for_program.assign(extents, extents + 2);
        words.erase(extents, extents + 2);
    }
    std::ranges::copy(words, std::back_inserter(command));
    expect_stored_result(source, stored_arrays(source), [&](const Scratch& scratch, const auto& files) {
        std::ranges::copy(files, std::back_inserter(command));
        if (Outcome exported = run_loopwright(scratch, command); exported.status != 0) {
            return exported;
        }
        // The header has a line for each parameter, and none for a GeneratorParam.
        const std::string header = read_file(scratch.path("program.h"));
        std::ranges::copy_if(words, std::back_inserter(for_program), [&](const std::string& word) {
            return header.find(fmt::format("\n     {}  ", word.substr(0, word.find('=')))) != std::string::npos;
        });
        return run_shell(scratch, fmt::format("{} && {} ./program {} '{}'", build.compile, build.runner,
                                              fmt::join(for_program, " "), fmt::join(files, "' '")));
    });
}

std::string must_run(const Scratch& scratch, const std::string& command) {
    const Outcome outcome = run_shell(scratch, command);
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.out << outcome.err;
    return outcome.out;
}

} // namespace lw
