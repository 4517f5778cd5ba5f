// Holds random pipelines under random schedules against the reference evaluator. See docs/trust.md.

#include "tests/property/making/case.h"
#include "tests/property/running/isolation.h"
#include "tests/property/running/shrink.h"
#include "tests/property/tally.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>
#include <set>
#include <span>
#include <sstream>

namespace lw::property {
namespace {

constexpr std::string_view usage = R"(usage: random_schedules [OPTION...]
  --seeds FIRST:COUNT   which cases to run (0:300)
  --schedules cpu|gpu   GPU schedules are lowered for host-vulkan, and their machine code runs on Vulkan (cpu)
  --cpu TARGET          fewer instructions than this machine has, such as x86-64-linux-avx2 (host)
  --processes N         how many run at once (1)
  --machine-code N      run every Nth case as machine code too, or none for 0 (1)
  --without A,B         leave out these directives or features, as the report names them
  --with A,B            skip the seeds that lack one of these
  --least N             fail unless each directive stands in N accepted schedules (0)
  --shrink N            shrink and print up to N failures, different kinds first (3)
  --seconds N           a case that takes longer has hung (60)
  --write FOLDER        make the folder, with each case and, for Halide, all of one verdict as VERDICT.inc
  --print SEED          only print that case
  --replay FILE         only run that file, in this process
)";

struct Options {
    uint32_t first = 0;
    int count = 300;
    Isolation isolation;
    int machine_code = 1;
    Menu menu;
    std::vector<std::string> with;
    int least = 0;
    int shrink = 3;
    std::string write;
    std::optional<uint32_t> print;
    std::string replay;
};

const Feature& feature_named(const std::string& name) {
    const auto found = std::ranges::find(features(), name, &Feature::name);
    if (found == features().end()) {
        throw std::invalid_argument("there is no feature " + name);
    }
    return *found;
}

std::vector<std::string> feature_list(const std::string& text) {
    std::vector<std::string> names;
    std::istringstream stream(text);
    for (std::string name; std::getline(stream, name, ',');) {
        names.push_back(feature_named(name).name);
    }
    return names;
}

Options read_options(std::span<char*> words) {
    using Text = const std::string&;
    Options options;
    const std::map<std::string, std::function<void(Text)>> readers = {
        {"--seeds",
         [&](Text text) {
             options.first = std::stoul(text);
             options.count = text.find(':') == std::string::npos ? 1 : std::stoi(text.substr(text.find(':') + 1));
         }},
        {"--schedules",
         [&](Text text) {
             if (text != "cpu" && text != "gpu") {
                 throw std::invalid_argument("--schedules takes cpu or gpu");
             }
             options.menu.is_for_gpu = text == "gpu";
         }},
        {"--cpu", [&](Text text) { options.menu.cpu = text; }},
        {"--processes", [&](Text text) { options.isolation.processes = std::max(std::stoi(text), 1); }},
        {"--machine-code", [&](Text text) { options.machine_code = std::stoi(text); }},
        {"--without", [&](Text text) { options.menu.without = feature_list(text); }},
        {"--with", [&](Text text) { options.with = feature_list(text); }},
        {"--least", [&](Text text) { options.least = std::stoi(text); }},
        {"--shrink", [&](Text text) { options.shrink = std::stoi(text); }},
        {"--seconds", [&](Text text) { options.isolation.seconds = std::stoi(text); }},
        {"--write", [&](Text text) { options.write = text; }},
        {"--print", [&](Text text) { options.print = std::stoul(text); }},
        {"--replay", [&](Text text) { options.replay = text; }},
    };
    for (size_t i = 0; i < words.size(); i += 2) {
        if (!readers.contains(words[i]) || i + 1 == words.size()) {
            throw std::invalid_argument(fmt::format("{} is not an option with a value", words[i]));
        }
        readers.at(words[i])(words[i + 1]);
    }
    return options;
}

Outcome try_alone(const Case& test, bool with_machine_code, int seconds) {
    Outcome result;
    attempt_each(
        1, {1, seconds},
        [&](int, const auto& entering) { return try_source(source_of(test), with_machine_code, entering); },
        [&](int, const Outcome& outcome) { result = outcome; });
    return result;
}

void print_shrunk(uint32_t seed, Outcome failure, const Options& options) {
    // Every step of shrinking a hang waits for the limit.
    const int seconds = failure.verdict == Verdict::Hang ? 3 : options.isolation.seconds;
    const Case smallest = shrink(random_case(seed, options.menu), [&](const Case& test) {
        const Outcome outcome = try_alone(test, failure.phase == Phase::MachineCode, seconds);
        const bool is_alike =
            outcome.verdict == failure.verdict && outcome.phase == failure.phase &&
            (outcome.verdict != Verdict::Fault || reason_in(outcome.detail) == reason_in(failure.detail));
        failure = is_alike ? outcome : failure;
        return is_alike;
    });
    fmt::print("\n// seed {}, shrunk: {}\n{}", seed, to_string(failure), source_of(smallest));
}

void print_failures(const std::map<uint32_t, Outcome>& failures, const Options& options) {
    std::vector<uint32_t> firsts;
    std::vector<uint32_t> others;
    std::set<std::string> kinds;
    for (const auto& [seed, failure] : failures) {
        const std::string detail = failure.verdict == Verdict::WrongResult ? "" : failure.detail;
        (kinds.insert(reason_in(to_string({failure.verdict, failure.phase, detail}))).second ? firsts : others)
            .push_back(seed);
    }
    firsts.insert(firsts.end(), others.begin(), others.end());
    firsts.resize(std::min<size_t>(firsts.size(), options.shrink));
    for (const uint32_t seed : firsts) {
        print_shrunk(seed, failures.at(seed), options);
    }
}

void write_case(const std::filesystem::path& folder, uint32_t seed, const Case& test, const Outcome& outcome) {
    const std::string verdict = to_string(outcome).substr(0, to_string(outcome).find_first_of(": "));
    std::ofstream(folder / fmt::format("{}_{}.cpp", verdict, seed)) << "// " << to_string(outcome) << "\n"
                                                                    << source_of(test);
    std::ofstream(folder / (verdict + ".inc"), std::ios::app)
        << fmt::format("SAMPLE({}, R\"---({})---\", {{\n{}TRY({});\n}})\n", seed, to_string(outcome),
                       statements_of(test), fmt::join(test.outputs, ", "));
}

std::vector<uint32_t> seeds_of(const Options& options) {
    std::vector<uint32_t> seeds;
    for (uint32_t seed = options.first; seed < options.first + options.count; seed++) {
        const std::string source = options.with.empty() ? "" : source_of(random_case(seed, options.menu));
        const auto has = [&](const std::string& name) {
            return source.find(feature_named(name).mark) != std::string::npos;
        };
        if (std::ranges::all_of(options.with, has)) {
            seeds.push_back(seed);
        }
    }
    return seeds;
}

/// A test that passes because nothing was accepted would prove nothing.
bool covers_enough(const Tally& tally, const Options& options) {
    bool enough = true;
    for (const Feature& feature : features()) {
        if (tally.accepted_with(feature.name) < options.least && (options.menu.is_for_gpu || !feature.needs_gpu) &&
            std::ranges::count(options.menu.without, feature.name) == 0) {
            fmt::print("{} stands in fewer than {} accepted schedules\n", feature.name, options.least);
            enough = false;
        }
    }
    return enough;
}

int run_seeds(const Options& options) {
    const std::vector<uint32_t> seeds = seeds_of(options);
    if (!options.write.empty() && !std::filesystem::create_directories(options.write)) {
        throw std::invalid_argument(options.write + " exists already");
    }
    Tally tally;
    std::map<uint32_t, Outcome> failures;
    const auto attempt = [&](int index, const std::function<void(Phase)>& entering) {
        // Counted so that each process gets its share.
        const int turn = index / options.isolation.processes;
        return try_source(source_of(random_case(seeds[index], options.menu)),
                          options.machine_code > 0 && turn % options.machine_code == 0, entering);
    };
    attempt_each(static_cast<int>(seeds.size()), options.isolation, attempt, [&](int index, const Outcome& outcome) {
        const Case test = random_case(seeds[index], options.menu);
        tally.add(seeds[index], source_of(test), outcome);
        if (outcome.failed()) {
            fmt::print("seed {}: {}\n", seeds[index], to_string(outcome));
            std::fflush(stdout);
            failures[seeds[index]] = outcome;
        }
        if (!options.write.empty()) {
            write_case(options.write, seeds[index], test, outcome);
        }
    });
    fmt::print("{}", tally.report());
    print_failures(failures, options);
    return covers_enough(tally, options) && failures.empty() ? 0 : 1;
}

int replay(const Options& options) {
    std::ifstream file(options.replay);
    if (!file) {
        throw std::invalid_argument("cannot read " + options.replay);
    }
    const Outcome outcome =
        try_source({std::istreambuf_iterator<char>(file), {}}, options.machine_code > 0, [](Phase) {});
    fmt::print("{}\n", to_string(outcome));
    return outcome.failed() ? 1 : 0;
}

} // namespace
} // namespace lw::property

int main(int argc, char** argv) {
    using namespace lw::property;
    if (argc == 2 && std::string_view(argv[1]) == "--help") {
        fmt::print("{}", usage);
        return 0;
    }
    try {
        const Options options = read_options(std::span(argv, argc).subspan(1));
        if (options.print) {
            fmt::print("{}", source_of(random_case(*options.print, options.menu)));
            return 0;
        }
        return options.replay.empty() ? run_seeds(options) : replay(options);
    } catch (const std::exception& error) {
        std::cerr << error.what() << "\n" << usage;
        return 2;
    }
}
