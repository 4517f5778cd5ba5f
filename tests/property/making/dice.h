#pragma once

#include <random>
#include <string>
#include <vector>

namespace lw::property {

/// Random choices that are the same with any compiler and library, provided that no expression rolls twice:
/// C++ leaves the order of arguments open. Roll many times in one `fill` instead.
class Dice {
public:
    explicit Dice(uint32_t seed) : engine_(seed) {}

    int between(int low, int high) { return low + static_cast<int>(engine_() % static_cast<uint32_t>(high - low + 1)); }
    size_t below(size_t count) { return engine_() % count; }
    bool percent(int chance) { return between(0, 99) < chance; }
    /// An index, each as often as its weight says.
    size_t weighted(const std::vector<int>& weights);

    template <typename T>
    T one_of(const std::vector<T>& choices) {
        return choices[below(choices.size())];
    }

    /// Replaces each `[-2..2]` by a number and each `[a|b|c]` by one of its parts, from left to right.
    /// `x + -1` comes out as `x - 1`, and `x + 0` as `x`.
    std::string fill(const std::string& pattern);

private:
    std::mt19937 engine_;
};

} // namespace lw::property
