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
    /// touches a guard page, whether rows are padded, and which side of an `async` leads. In the first trial, a `p` of
    /// 1 puts the guard pages of compiled code before its buffers, not after.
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
};

/// Trials stand in comments, so the text alone is enough to run the case again.
std::string source_of(const Case& test);
std::vector<Trial> trials_in(const std::string& source);
/// The statements of `source_of`, without the last, which names the outputs.
std::string statements_of(const Case& test);

/// Where `name` stands as a whole word, from `from` on.
size_t find_word(const std::string& text, const std::string& name, size_t from = 0);

/// Something that a case may use, known by a piece of its source.
struct Feature {
    std::string name;
    std::string mark;
};

const std::vector<Feature>& features();

/// The same seed always gives the same case. It uses no feature whose name is in `without`.
Case random_case(uint32_t seed, const std::vector<std::string>& without = {});

} // namespace lw::property
