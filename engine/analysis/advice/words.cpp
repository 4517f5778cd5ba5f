#include "engine/analysis/advice/words.h"

#include <fmt/core.h>

#include <cmath>

namespace lw::advising {

std::string names_text(const std::vector<std::string>& names) {
    const size_t named = names.size() > 4 ? 3 : names.size();
    std::string text;
    for (size_t index = 0; index < named; index++) {
        text += fmt::format("{}'{}'", index == 0 ? "" : index + 1 == names.size() ? " and " : ", ", names[index]);
    }
    return named < names.size() ? fmt::format("{} and {} more", text, names.size() - named) : text;
}

std::string amount_text(double amount) {
    if (amount >= 999.5e6) {
        return fmt::format("{:.3g} billion", amount / 1e9);
    }
    if (amount >= 999'500) {
        return fmt::format("{:.3g} million", amount / 1e6);
    }
    const int64_t whole = std::llround(amount);
    if (whole >= 1000) {
        return fmt::format("{},{:03}", whole / 1000, whole % 1000);
    }
    return whole >= 10 ? std::to_string(whole) : fmt::format("{:.2g}", amount);
}

} // namespace lw::advising
