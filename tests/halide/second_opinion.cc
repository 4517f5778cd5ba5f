// Gives cases that `random_schedules --write` has written to the real Halide, and says where it disagrees.
// It is no part of the build, since the project does not need Halide. docs/trust.md has the command.

#include "Halide.h"

#include <sys/wait.h>
#include <unistd.h>

#include <iostream>
#include <sstream>

using namespace Halide;

namespace {

struct Inputs {
    ImageParam in, img;
    Param<int> p, k;
    Param<bool> flag;
};

/// The numbers after ` name=` in our outcome: a scalar, or a min and an extent for each dimension.
std::vector<int> numbers_of(const std::string& name, const std::string& ours) {
    std::istringstream text(ours.substr(ours.find(" " + name + "=")).substr(name.size() + 2));
    std::vector<int> numbers;
    do {
        text >> numbers.emplace_back();
    } while (text.peek() != ' ' && text.get() != EOF);
    return numbers;
}

Buffer<> buffer_of(Type type, const std::vector<int>& shape) {
    std::vector<int> mins, extents;
    for (size_t i = 0; i < shape.size(); i += 2) {
        mins.push_back(shape[i]);
        extents.push_back(shape[i + 1]);
    }
    Buffer<> buffer(type, extents);
    buffer.set_min(mins);
    return buffer;
}

/// Says `accepted`, unless it throws or we need more input than Halide does.
std::string try_in_halide(const std::vector<Func>& outputs, Inputs inputs, const std::string& ours) {
    Pipeline pipeline(outputs);
    if (ours.find(" flag=") == std::string::npos) {
        pipeline.compile_to_module(pipeline.infer_arguments(), "sample", get_jit_target_from_environment());
        return "accepted";
    }
    inputs.p.set(numbers_of("p", ours)[0]);
    inputs.k.set(numbers_of("k", ours)[0]);
    inputs.flag.set(numbers_of("flag", ours)[0] != 0);
    inputs.img.set(buffer_of(inputs.img.type(), numbers_of("img", ours)));
    std::vector<Buffer<>> buffers;
    for (const Func& output : outputs) {
        const std::string name = output.name().substr(0, output.name().find('$'));
        for (const Type& type : output.types()) {
            buffers.push_back(buffer_of(type, numbers_of(name + (output.outputs() > 1 ? ".0" : ""), ours)));
        }
    }
    Realization results(std::move(buffers));
    pipeline.infer_input_bounds(results);
    const std::vector<int> needed = numbers_of("in", ours);
    for (int d = 0; inputs.in.get().defined() && d < 2; d++) {
        const auto theirs = inputs.in.get().dim(d);
        if (needed[2 * d] < theirs.min() || needed[2 * d] + needed[2 * d + 1] - 1 > theirs.max()) {
            return "needs less input: " + std::to_string(theirs.min()) + ":" + std::to_string(theirs.extent()) +
                   " in dimension " + std::to_string(d);
        }
    }
    pipeline.realize(results);
    return "accepted";
}

/// Gives whether both accept the case, or neither does. Both reasons are printed, since they may be unrelated.
bool agrees(int seed, const std::string& ours, std::string (*attempt)(const std::string&)) {
    if (fork() == 0) {
        alarm(120);
        std::string theirs;
        try {
            theirs = attempt(ours);
        } catch (const RuntimeError& error) {
            theirs = std::string("stopped: ") + error.what();
        } catch (const Error& error) {
            theirs = std::string("refused: ") + error.what();
        }
        const bool same = (theirs == "accepted") == (ours.rfind("accepted", 0) == 0);
        if (!same || theirs != "accepted") {
            std::cout << "seed " << seed << (same ? "" : " DISAGREES") << "\n  we:     " << ours
                      << "\n  Halide: " << theirs.substr(0, theirs.find('\n', 30)) << std::endl;
        }
        _exit(same ? 0 : 1);
    }
    int status = 0;
    wait(&status);
    if (WIFSIGNALED(status)) {
        std::cout << "seed " << seed << "\n  we:     " << ours << "\n  Halide: crashed or hung" << std::endl;
    }
    return status == 0;
}

} // namespace

#define TRY(...) return try_in_halide({__VA_ARGS__}, {in, img, p, k, flag}, ours)
#define SAMPLE(seed, outcome, ...)                                                                                     \
    agreed += agrees(seed, outcome, [](const std::string& ours) __VA_ARGS__);                                          \
    total++;

int main() {
    int agreed = 0;
    int total = 0;
#include SAMPLES
    std::cout << "Halide agrees on " << agreed << " of " << total << std::endl;
}
