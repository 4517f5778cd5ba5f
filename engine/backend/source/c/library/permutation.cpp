#include "engine/backend/source/c/library/formula.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace lw::source::c {
namespace {

/// Works register by register, with shuffles of two.
class Permuter {
public:
    Permuter(const Setting& setting, Type element) : setting_(setting), element_(element) {}

    void add_source(const std::string& source, Type type) {
        if (setting_.is_split(type)) {
            add_source(source + ".low", type.with_lanes(type.lanes / 2));
            add_source(source + ".high", type.with_lanes(type.lanes / 2));
            return;
        }
        lanes_ = bytes_of(type) / element_.bytes();
        const bool is_cast = type.element() != element_;
        parts_.push_back(is_cast ? fmt::format("($type.{}){}", short_name(element_.with_lanes(lanes_)), source)
                                 : source);
    }

    void fill(const std::string& target, Type type, std::span<const int> picks) {
        if (setting_.is_split(type)) {
            const Type half = type.with_lanes(type.lanes / 2);
            fill(target + ".low", half, picks.first(half.lanes));
            fill(target + ".high", half, picks.subspan(half.lanes));
            return;
        }
        std::set<int> used{std::max(picks[0], 0) / lanes_};
        for (const int pick : picks) {
            used.insert(pick >= 0 ? pick / lanes_ : *used.begin());
        }
        for (auto part = used.begin(); part != used.end();) {
            const bool is_first = part == used.begin();
            const int first = *part++;
            const int second = part != used.end() ? *part++ : first;
            add_pair(target, picks, {first, second}, is_first);
        }
    }

    const std::string& text() const { return text_; }

private:
    void add_pair(const std::string& target, std::span<const int> picks, std::pair<int, int> pair, bool is_first) {
        std::vector<int> own;
        std::vector<int> blend;
        const auto count = static_cast<int>(picks.size());
        for (int lane = 0; lane < count; ++lane) {
            const int part = picks[lane] < 0 ? -1 : picks[lane] / lanes_;
            const bool is_own = part == pair.first || part == pair.second;
            own.push_back(is_own ? picks[lane] % lanes_ + (part == pair.first ? 0 : lanes_) : -1);
            blend.push_back(is_own ? count + lane : lane);
        }
        const std::string picked = shuffle(parts_[pair.first], parts_[pair.second], own);
        text_ += fmt::format("{} = {};\n", target, is_first ? picked : shuffle(target, picked, blend));
    }

    static std::string shuffle(std::string_view a, std::string_view b, std::span<const int> picks) {
        return fmt::format("__builtin_shufflevector({}, {}, {})", a, b, fmt::join(picks, ", "));
    }

    const Setting& setting_;
    Type element_;
    std::vector<std::string> parts_;
    /// Of each part.
    int lanes_ = 0;
    std::string text_;
};

} // namespace

std::string permutation(const Setting& setting, Type result, Type source, std::span<const std::string> sources,
                        std::span<const int> picks) {
    Permuter permuter(setting, result.element());
    for (const std::string& each : sources) {
        permuter.add_source(each, source);
    }
    permuter.fill("r", result, picks);
    return fmt::format("$type.{} r;\n{}return r;", short_name(result), permuter.text());
}

} // namespace lw::source::c
