// Random programs print the same when they are interpreted and when the build's own compiler has built them.
// LOOPWRIGHT_HOST_SEEDS=FIRST:END chooses other seeds, for long runs.

#include "engine/front/front.h"
#include "tests/property/host/random_program.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace lw {
namespace {

/// Most of the compiler's time goes on the headers and their templates, which the programs of one file share.
constexpr uint64_t seeds_per_file = 50;

std::pair<uint64_t, uint64_t> chosen_seeds() {
    const char* given = std::getenv("LOOPWRIGHT_HOST_SEEDS");
    const std::string text = given ? given : "0:100";
    return {std::stoull(text), std::stoull(text.substr(text.find(':') + 1))};
}

/// What each of the programs prints.
std::vector<std::string> compiled_outputs(uint64_t first, uint64_t end) {
    const std::filesystem::path stem = std::filesystem::path(LOOPWRIGHT_SCRATCH) / fmt::format("random_host_{}", first);
    std::string text = random_program_prelude;
    // What is printed begins with its line, as in a file that holds only that program.
    const auto first_line = std::ranges::count(text, '\n') + 1;
    std::string calls;
    for (uint64_t seed = first; seed < end; seed++) {
        text += fmt::format("namespace program{} {{\n#line {}\n{}}}\n", seed, first_line, random_program(seed));
        calls += fmt::format("program{}::run(), putchar('#');\n", seed);
    }
    std::ofstream(stem.string() + ".cpp") << text << "int main() {\n" << calls << "}\n";
    const std::string command =
        fmt::format("'{0}' -std=c++17 -w -fwrapv -ffp-contract=off '{1}.cpp' -o '{1}' && '{1}' > '{1}.txt'",
                    LOOPWRIGHT_COMPILER, stem.string());
    if (std::system(command.c_str()) != 0) {
        throw std::runtime_error("this failed: " + command);
    }
    std::vector<std::string> outputs;
    std::ifstream printed(stem.string() + ".txt");
    for (std::string output; std::getline(printed, output, '#');) {
        outputs.push_back(output);
    }
    for (const char* ending : {"", ".cpp", ".txt"}) {
        std::filesystem::remove(stem.string() + ending);
    }
    return outputs;
}

/// With its errors and warnings, of which it should have none.
std::string interpreted_output(const std::string& text) {
    const FrontResult result = read_document(
        {.path = "random.cpp", .text = text + "int main() { run(); Halide::Func f; f() = 0; f.realize(); }\n"});
    std::string output;
    for (const Diagnostic& diagnostic : result.diagnostics.all()) {
        // Literals that divide to zero get a warning, and are meant here.
        if (diagnostic.message.find("so it gives 0") == std::string::npos) {
            const Position at =
                diagnostic.span ? result.sources[diagnostic.span.file].position(diagnostic.span.begin) : Position{};
            output += fmt::format("{}:{}: {}\n", at.line, at.column, diagnostic.message);
        }
    }
    return output + result.printed;
}

void compare(uint64_t seed, const std::string& expected) {
    const std::string text = random_program_prelude + random_program(seed);
    const std::string output = interpreted_output(text);
    ASSERT_FALSE(expected.empty());
    if (output == expected) {
        return;
    }
    const std::string path = fmt::format("{}/differing_{}.cpp", LOOPWRIGHT_SCRATCH, seed);
    std::ofstream(path) << text << "int main() { run(); }\n";
    const size_t same = std::ranges::mismatch(output, expected).in1 - output.begin();
    const size_t line = same == 0 ? 0 : output.rfind('\n', same - 1) + 1;
    const auto line_of = [&](const std::string& all) { return all.substr(line, all.find('\n', line) - line); };
    ADD_FAILURE() << path << " prints '" << line_of(output) << "' where the compiler's program prints '"
                  << line_of(expected) << "'";
}

TEST(RandomHostCode, PrintsWhatItDoesWithACompiler) {
    const auto [first, end] = chosen_seeds();
    ASSERT_LT(first, end);
    for (uint64_t begin = first; begin < end; begin += seeds_per_file) {
        const uint64_t count = std::min(seeds_per_file, end - begin);
        const std::vector<std::string> expected = compiled_outputs(begin, begin + count);
        ASSERT_EQ(expected.size(), count);
        for (uint64_t i = 0; i < count; i++) {
            compare(begin + i, expected[i]);
        }
    }
}

} // namespace
} // namespace lw
