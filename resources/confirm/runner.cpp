// Linked with the user's sources and with Halide by `loopwright confirm`. It compiles one pipeline with Halide's JIT
// and runs it as the plan in the folder LOOPWRIGHT_PLAN says. app/confirm/plan.cpp writes that, and reads the answer.
#include "Halide.h"

#include <sys/prctl.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <stdexcept>

namespace {

using Halide::Internal::LoweredArgument;
using Clock = std::chrono::steady_clock;

constexpr double timed_ms = 500;
constexpr size_t least_runs = 3;
constexpr size_t page = 4096;

struct PlannedArgument {
    /// `scalar`, `input` or `output`.
    std::string kind;
    std::string name;
    halide_type_t type;
    uint64_t bits = 0;
    /// Holds the elements densely, whatever the strides.
    std::string file;
    std::vector<halide_dimension_t> shape;

    Halide::Runtime::Buffer<void> buffer;
    bool is_taken = false;
};

struct Plan {
    std::string folder;
    std::string target;
    /// If it is empty, the pipeline is the one with this number that `main` reaches.
    std::string generator;
    int pipeline = 0;
    std::map<std::string, std::string> generator_params;
    std::vector<PlannedArgument> arguments;
};

PlannedArgument read_argument(std::istream& text, const std::string& kind) {
    PlannedArgument argument{kind};
    int code = 0;
    int bits = 0;
    size_t dimensions = 0;
    text >> std::quoted(argument.name) >> code >> bits >> argument.bits >> std::quoted(argument.file) >> dimensions;
    argument.type = halide_type_t(static_cast<halide_type_code_t>(code), bits);
    argument.shape.resize(dimensions);
    for (halide_dimension_t& dimension : argument.shape) {
        text >> dimension.min >> dimension.extent >> dimension.stride;
    }
    return argument;
}

Plan read_plan() {
    Plan plan{std::getenv("LOOPWRIGHT_PLAN")};
    std::ifstream text(plan.folder + "/plan");
    text >> plan.target >> std::quoted(plan.generator) >> plan.pipeline;
    for (std::string kind; text >> kind;) {
        if (std::string name; kind == "param") {
            text >> std::quoted(name);
            text >> std::quoted(plan.generator_params[name]);
        } else {
            plan.arguments.push_back(read_argument(text, kind));
        }
    }
    return plan;
}

/// The user's static initialisers may reach a pipeline before ours have run.
Plan& plan() {
    static Plan plan = read_plan();
    return plan;
}

/// An older Halide does not know the newest instruction sets of this machine.
Halide::Target target() {
    std::istringstream words(plan().target);
    std::string known;
    int count = 0;
    for (std::string word; std::getline(words, word, '-');) {
        const std::string longer = known.empty() ? word : known + "-" + word;
        // The first three are the architecture, the bits and the system.
        if (++count <= 3 || Halide::Target::validate_target_string(longer)) {
            known = longer;
        } else {
            std::cerr << "This Halide does not know the target feature " << word << ", so it is left out.\n";
        }
    }
    return Halide::Target(known).with_feature(Halide::Target::JIT);
}

double ms_since(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

Halide::Runtime::Buffer<void> dense_like(const PlannedArgument& argument) {
    std::vector<int> mins;
    std::vector<int> extents;
    for (const halide_dimension_t& dimension : argument.shape) {
        mins.push_back(dimension.min);
        extents.push_back(dimension.extent);
    }
    Halide::Runtime::Buffer<void> dense(argument.type, extents);
    dense.set_min(mins);
    return dense;
}

void allocate(PlannedArgument& argument) {
    size_t below = 0;
    size_t above = 1;
    for (const halide_dimension_t& dimension : argument.shape) {
        (dimension.stride < 0 ? below : above) += size_t(dimension.extent - 1) * std::abs(dimension.stride);
    }
    const size_t before = (below * argument.type.bytes() / page + 1) * page;
    const size_t bytes = before + (above * argument.type.bytes() / page + 2) * page;
    char* memory = static_cast<char*>(std::aligned_alloc(page, bytes));
    if (memory == nullptr) {
        throw std::runtime_error("there is not enough memory for " + argument.name);
    }
    std::memset(memory, 0, bytes);
    argument.buffer = Halide::Runtime::Buffer<void>(argument.type, memory + before,
                                                    static_cast<int>(argument.shape.size()), argument.shape.data());
    if (argument.kind == "input") {
        Halide::Runtime::Buffer<void> dense = dense_like(argument);
        std::ifstream file(argument.file, std::ios::binary);
        if (!file.read(static_cast<char*>(dense.data()), dense.size_in_bytes())) {
            throw std::runtime_error("cannot read " + argument.file);
        }
        argument.buffer.copy_from(dense);
        argument.buffer.set_host_dirty();
    }
}

void save(PlannedArgument& output) {
    output.buffer.copy_to_host();
    Halide::Runtime::Buffer<void> dense = dense_like(output);
    dense.copy_from(output.buffer);
    std::ofstream file(output.file, std::ios::binary);
    if (!file.write(static_cast<const char*>(dense.data()), dense.size_in_bytes()).flush()) {
        throw std::runtime_error("cannot write " + output.file);
    }
}

bool can_stand_for(const PlannedArgument& planned, const LoweredArgument& wanted) {
    const char* kind = wanted.is_output() ? "output" : wanted.is_buffer() ? "input" : "scalar";
    return !planned.is_taken && planned.kind == kind && Halide::Type(planned.type) == wanted.type &&
           planned.shape.size() == wanted.dimensions;
}

/// Inputs go by name. Those without one, which Halide numbers as they are made, and outputs go by their order.
std::vector<PlannedArgument*> match(const std::vector<LoweredArgument>& wanted) {
    std::vector<PlannedArgument*> found(wanted.size());
    const auto take = [&](size_t index, bool by_name) {
        for (PlannedArgument& planned : plan().arguments) {
            if (!found[index] && can_stand_for(planned, wanted[index]) &&
                (!by_name || planned.name == wanted[index].name)) {
                found[index] = &planned;
                planned.is_taken = true;
            }
        }
    };
    std::vector<size_t> inputs;
    for (size_t index = 0; index < wanted.size(); index++) {
        take(index, !wanted[index].is_output());
        inputs.push_back(index);
    }
    std::sort(inputs.begin(), inputs.end(), [&](size_t a, size_t b) {
        return std::make_pair(wanted[a].name.size(), wanted[a].name) <
               std::make_pair(wanted[b].name.size(), wanted[b].name);
    });
    for (const size_t index : inputs) {
        take(index, false);
        if (!found[index]) {
            throw std::runtime_error("Halide's pipeline has an argument '" + wanted[index].name +
                                     "' for which Loopwright's has none of that type and number of dimensions");
        }
    }
    return found;
}

/// The results are those of the first run, since a pipeline may update its output in place.
std::vector<double> time_runs(const Halide::Internal::JITModule& code, const std::vector<PlannedArgument*>& arguments) {
    std::vector<const void*> values;
    std::vector<PlannedArgument*> outputs;
    for (PlannedArgument* argument : arguments) {
        if (argument->kind == "scalar") {
            values.push_back(&argument->bits);
            continue;
        }
        allocate(*argument);
        values.push_back(argument->buffer.raw_buffer());
        if (argument->kind == "output") {
            outputs.push_back(argument);
        }
    }
    const auto run = [&] {
        const Clock::time_point start = Clock::now();
        if (code.argv_function()(values.data()) != 0) {
            throw std::runtime_error("the pipeline failed");
        }
        for (PlannedArgument* output : outputs) {
            output->buffer.device_sync();
        }
        return ms_since(start);
    };
    run();
    for (PlannedArgument* output : outputs) {
        save(*output);
    }
    std::vector<double> times;
    for (const Clock::time_point start = Clock::now(); times.size() < least_runs || ms_since(start) < timed_ms;) {
        times.push_back(run());
    }
    std::sort(times.begin(), times.end());
    return times;
}

/// Ends the process, so that nothing of the user's runs after it.
template <typename Work>
[[noreturn]] void finish_with(const Work& work) {
    int status = 1;
    try {
        work();
        status = 0;
    } catch (const Halide::Error& error) {
        std::cerr << error.what() << '\n';
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
    }
    std::cout.flush();
    std::fflush(nullptr);
    std::_Exit(status);
}

template <typename Lower>
[[noreturn]] void measure(const Lower& lower) {
    finish_with([&] {
        const Clock::time_point start = Clock::now();
        const Halide::Module module = lower();
        const Halide::Internal::LoweredFunc function = module.get_function_by_name(module.name());
        const Halide::Internal::JITModule code(module, function);
        const double compile_ms = ms_since(start);
        const std::vector<double> times = time_runs(code, match(function.args));
        const size_t runs = times.size();
        std::ofstream(plan().folder + "/answer") << compile_ms << ' ' << times[runs / 2] << ' ' << times[runs / 4]
                                                 << ' ' << times[runs * 3 / 4] << ' ' << runs << '\n';
    });
}

// The first of each pair is for Halide 15 and later.

template <typename Generator>
auto set_params(Generator& generator, int) -> decltype(generator.set_generatorparam_value("", std::string())) {
    for (const auto& [name, value] : plan().generator_params) {
        generator.set_generatorparam_value(name, value);
    }
}

template <typename Generator>
void set_params(Generator& generator, long) {
    generator.set_generator_param_values({plan().generator_params.begin(), plan().generator_params.end()});
}

template <typename Words>
auto generate(int count, Words words, int) -> decltype(Halide::Internal::generate_filter_main(count, words)) {
    return Halide::Internal::generate_filter_main(count, words);
}

template <typename Words>
int generate(int count, Words words, long) {
    return Halide::Internal::generate_filter_main(count, words, std::cerr);
}

} // namespace

namespace loopwright {

void reach(const Halide::Pipeline& reached) {
    // The generators have the first numbers.
    if (--plan().pipeline == static_cast<int>(Halide::Internal::GeneratorRegistry::enumerate().size())) {
        measure([pipeline = reached]() {
            Halide::Pipeline own = pipeline;
            return own.compile_to_module(own.infer_arguments(), "loopwright_pipeline", target());
        });
    }
}

void reach(const Halide::Func& func) {
    reach(Halide::Pipeline(func));
}

} // namespace loopwright

/// The user's `main`, if there is one. The linker's `--wrap=main` makes both names.
extern "C" int __real_main(int, char**) __attribute__((weak));

/// With arguments it is Halide's own command line for generators, which writes the stub headers.
extern "C" int __wrap_main(int count, char** words) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (count > 1) {
        return generate(count, words, 0);
    }
    if (!plan().generator.empty()) {
        measure([] {
            const auto generator =
                Halide::Internal::GeneratorRegistry::create(plan().generator, Halide::GeneratorContext(target()));
            set_params(*generator, 0);
            return generator->build_module(plan().generator);
        });
    }
    finish_with([&] {
        std::vector<std::string> given;
        std::istringstream line(plan().generator_params["argv"]);
        for (std::string word; line >> std::quoted(word);) {
            given.push_back(word);
        }
        std::vector<char*> arguments{words[0]};
        for (std::string& word : given) {
            arguments.push_back(word.data());
        }
        arguments.push_back(nullptr);
        __real_main(static_cast<int>(given.size()) + 1, arguments.data());
        throw std::runtime_error("main() ended before it reached the pipeline");
    });
}
