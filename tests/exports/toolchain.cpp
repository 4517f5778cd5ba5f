#include "tests/exports/toolchain.h"

#include <fmt/core.h>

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

std::string must_run(const Scratch& scratch, const std::string& command) {
    const Outcome outcome = run_shell(scratch, command);
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.out << outcome.err;
    return outcome.out;
}

} // namespace lw
