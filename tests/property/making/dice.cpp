#include "tests/property/making/dice.h"

#include <algorithm>
#include <numeric>

namespace lw::property {

size_t Dice::weighted(const std::vector<int>& weights) {
    int rest = between(0, std::accumulate(weights.begin(), weights.end(), 0) - 1);
    size_t index = 0;
    for (; rest >= weights[index]; index++) {
        rest -= weights[index];
    }
    return index;
}

std::string Dice::fill(const std::string& pattern) {
    std::string text;
    size_t at = 0;
    for (size_t open = pattern.find('['); open != std::string::npos; open = pattern.find('[', at)) {
        text += pattern.substr(at, open - at);
        at = pattern.find(']', open) + 1;
        const std::string inside = pattern.substr(open + 1, at - open - 2);
        if (const size_t dots = inside.find(".."); dots != std::string::npos) {
            const int number = between(std::stoi(inside), std::stoi(inside.substr(dots + 2)));
            const bool is_added = text.ends_with(" + ");
            text.resize(text.size() - (is_added && number <= 0 ? 3 : 0));
            text += !is_added || number > 0 ? std::to_string(number)
                    : number < 0            ? " - " + std::to_string(-number)
                                            : "";
        } else if (const size_t bars = std::ranges::count(inside, '|'); bars > 0) {
            size_t first = 0;
            for (size_t skipped = below(bars + 1); skipped > 0; skipped--) {
                first = inside.find('|', first) + 1;
            }
            text += inside.substr(first, inside.find('|', first) - first);
        } else {
            text += "[" + inside + "]";
        }
    }
    return text + pattern.substr(at);
}

} // namespace lw::property
