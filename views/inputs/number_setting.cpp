#include "views/inputs/number_setting.h"

#include "engine/live/array.h"
#include "engine/live/bindings/numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lw::inputs {
namespace {

/// Beyond this, a limit only says that there is none.
constexpr double widest_limit = 1e9;

/// 1, 2 or 5 times a power of ten.
double round_up(double positive) {
    const double power = std::pow(10, std::floor(std::log10(positive)));
    const double leading = positive / power - 1e-6;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

std::pair<double, double> guess_range(Scalar unbound) {
    const double usual = unbound.to_double();
    if (unbound.type.is_float()) {
        const double size = std::isfinite(usual) ? std::min(std::abs(usual), 1e30) : 0;
        const double reach = size == 0 || (size >= 0.1 && size <= 0.6) ? 1 : round_up(2 * size);
        return {usual > 0 ? 0 : -reach, reach};
    }
    const double reach = unbound.type.bits == 8 ? 255 : round_up(std::max(10.0, 2 * std::abs(usual)));
    return {usual >= 0 ? 0 : -reach, reach};
}

std::optional<double> real_limit(const std::optional<Scalar>& limit) {
    return limit && std::abs(limit->to_double()) < widest_limit ? std::optional(limit->to_double()) : std::nullopt;
}

} // namespace

Scalar NumberSetting::read(std::string_view text) const {
    const Scalar typed = parse_scalar(value.type, text);
    if (min && is_below(typed, *min)) {
        throw DataError(fmt::format("{} is below the minimum, {}", text, to_binding(*min)));
    }
    if (max && is_below(*max, typed)) {
        throw DataError(fmt::format("{} is above the maximum, {}", text, to_binding(*max)));
    }
    return typed;
}

SliderScale::SliderScale(const NumberSetting& setting) : type_(setting.value.type) {
    const auto [guessed_low, guessed_high] = guess_range(setting.unbound);
    low_ = real_limit(setting.min).value_or(guessed_low);
    high_ = real_limit(setting.max).value_or(guessed_high);
    if (high_ <= low_ && !setting.max) {
        high_ = low_ + (guessed_high - guessed_low);
    } else if (high_ <= low_ && !setting.min) {
        low_ = high_ - (guessed_high - guessed_low);
    }
    if (const double value = setting.value.to_double(); std::isfinite(value)) {
        low_ = std::min(low_, value);
        high_ = std::max(high_, value);
    }
    // A double holds every integer up to here.
    const double exact = type_.is_float() ? 1e300 : 0x1p53;
    const double least = std::max(Scalar::lowest(type_).to_double(), -exact);
    const double most = std::min(Scalar::highest(type_).to_double(), exact);
    low_ = std::clamp(low_, least, most);
    high_ = std::clamp(high_, low_, most);

    const double least_step = std::max((high_ - low_) / (type_.is_float() ? 500 : 10'000), 1e-300);
    step_ = high_ == low_ || (!type_.is_float() && least_step <= 1) ? 1 : round_up(least_step);
    // A float32 limit is a little off the round number that it stands for.
    first_multiple_ = std::floor(low_ / step_ + 1e-3);
    last_ = int(std::ceil(high_ / step_ - 1e-3) - first_multiple_);
}

Scalar SliderScale::value_at(int position) const {
    if (position <= 0 || position >= last_) {
        return Scalar::from_double(type_, position <= 0 ? low_ : high_);
    }
    // Dividing by a whole number gives the double nearest to the decimal, which multiplying by 0.001 does not.
    const double multiple = first_multiple_ + position;
    return Scalar::from_double(type_, step_ < 1 ? multiple / std::round(1 / step_) : multiple * step_);
}

int SliderScale::position_of(Scalar value) const {
    const double position = std::round(value.to_double() / step_ - first_multiple_);
    return std::isnan(position) ? 0 : int(std::clamp(position, 0.0, double(last_)));
}

} // namespace lw::inputs
