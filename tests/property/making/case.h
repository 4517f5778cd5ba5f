#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace lw::property {

/// What one run is given. Outputs grow from this size to the nearest that the schedule permits.
struct Trial {
    /// Along x and y. A third dimension runs from 0 to 2.
    std::array<int, 2> min{};
    std::array<int, 2> extent{1, 1};
    /// The scalar inputs: an offset, a split factor and a switch. Whether `k` is odd also decides which end of a buffer
    /// touches a guard page, whether rows are padded, which side of an `async` leads, and in which order GPU threads
    /// run. In the first trial, a `p` of 1 puts the guard pages of compiled code before its buffers, not after.
    int p = 1;
    int k = 2;
    int flag = 0;
};

/// One statement of the source.
struct Line {
    std::string text;
    /// Pieces of the text that it makes sense without.
    std::vector<std::string> optional_parts;
};

/// A sketch that Halide compiles too, and the runs to make of it.
struct Case {
    std::vector<Line> lines;
    std::vector<std::string> outputs;
    std::vector<Trial> trials;
    bool is_for_gpu = false;
    std::string cpu = "host";
};

/// Trials and the target stand in comments, so the text alone is enough to run the case again.
std::string source_of(const Case& test);
std::vector<Trial> trials_in(const std::string& source);
std::string target_in(const std::string& source);
/// The statements of `source_of`, without the last, which names the outputs.
std::string statements_of(const Case& test);

/// Where `name` stands as a whole word, from `from` on.
size_t find_word(const std::string& text, const std::string& name, size_t from = 0);

/// Something that a case may use, known by a piece of its source.
struct Feature {
    std::string name;
    std::string mark;
    bool needs_gpu = false;
};

const std::vector<Feature>& features();

/// Which cases are wanted.
struct Menu {
    bool is_for_gpu = false;
    /// Names of features.
    std::vector<std::string> without;
    bool has_schedule = true;
    /// A target that this machine can run.
    std::string cpu = "host";
};

/// The same seed and menu always give the same case.
Case random_case(uint32_t seed, const Menu& menu);

} // namespace lw::property
