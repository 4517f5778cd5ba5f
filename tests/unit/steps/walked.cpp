#include "tests/unit/steps/walked.h"

#include "engine/lower/lower.h"

#include <algorithm>
#include <cctype>

namespace lw {
namespace {

constexpr const char* walk_preamble = "Var x, y, c, t, u, xo, yo, xi, yi; RVar ro, ri; Func f, g, h;\n"
                                      "ImageParam in(Int(32), 2, \"in\");\n";

PlaybackOptions options_at(const std::vector<int64_t>& extents, bool scales_factors) {
    PlaybackOptions options{.scales_factors = scales_factors, .with_listing = false};
    std::ranges::transform(extents, std::back_inserter(options.size), [](int64_t extent) { return Axis{0, extent}; });
    return options;
}

class Arithmetic {
public:
    Arithmetic(std::string_view text, const Values& values) : rest_(text), values_(values) {}

    int64_t whole() {
        const int64_t left = sum();
        const int64_t value = take("<") ? left < sum() : take("≥") ? left >= sum() : left;
        if (!rest_.empty()) {
            throw std::runtime_error("cannot read " + std::string(rest_));
        }
        return value;
    }

private:
    bool take(std::string_view token) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
        const bool is_there = rest_.starts_with(token);
        rest_.remove_prefix(is_there ? token.size() : 0);
        return is_there;
    }

    int64_t sum() {
        int64_t value = product();
        for (int sign = 0; (sign = take("+") ? 1 : take("−") ? -1 : 0) != 0;) {
            value += sign * product();
        }
        return value;
    }

    int64_t product() {
        int64_t value = atom();
        while (true) {
            if (take("·")) {
                value *= atom();
            } else if (take("/")) {
                value /= atom();
            } else if (take("%")) {
                value %= atom();
            } else {
                return value;
            }
        }
    }

    int64_t atom() {
        if (take("−")) {
            return -atom();
        }
        if (const bool is_min = take("min("); is_min || take("(")) {
            int64_t value = sum();
            value = is_min && take(",") ? std::min(value, sum()) : value;
            take(")");
            return value;
        }
        std::string word;
        for (; !rest_.empty() && (std::isalnum(static_cast<unsigned char>(rest_[0])) != 0 || rest_[0] == '.');
             rest_.remove_prefix(1)) {
            word += rest_[0];
        }
        if (!word.empty() && std::isdigit(word[0]) != 0) {
            return std::stoll(word);
        }
        const bool has_kept_name = word.ends_with(".outer") || word.ends_with(".inner") || word.ends_with(".fused");
        return values_.at(has_kept_name ? word.substr(0, word.rfind('.')) : word);
    }

    std::string_view rest_;
    const Values& values_;
};

} // namespace

Walked::Walked(const std::string& text, const std::vector<int64_t>& extents, const std::string& target,
               bool scales_factors)
    : Walkthrough({.path = "sketch.cpp", .text = walk_preamble + text, .target = target},
                  options_at(extents, scales_factors)) {
    if (!problem().empty()) {
        throw std::runtime_error(problem());
    }
}

std::vector<std::string> Walked::calls() const {
    std::vector<std::string> names;
    std::transform(steps().begin() + 1, steps().end(), std::back_inserter(names),
                   [](const ScheduleStep& step) { return step.stage + "." + step.name; });
    return names;
}

std::vector<std::string> Walked::formulas(int step) const {
    std::vector<std::string> codes;
    std::ranges::transform(story(step).formulas, std::back_inserter(codes), &StepStory::Formula::code);
    return codes;
}

std::string Walked::nest(int step) const {
    return to_text(version(step).playback->lowered->nest);
}

int64_t value_of(const std::string& arithmetic, const Values& values) {
    return Arithmetic(arithmetic, values).whole();
}

Values loop_values(const Playback& playback, EventId event) {
    const Trace& trace = playback.replay->trace();
    Values values;
    for (TurnId turn = trace[event].turn; turn; turn = trace[turn].parent) {
        const Place& loop = playback.lowered->lowered->tree[trace[turn].loop];
        values.try_emplace((*playback.lowered->pipeline->ir)[loop.name].name,
                           trace[turn].value + (loop.loop_kind == LoopKind::Vector ? trace[event].lane : 0));
    }
    return values;
}

} // namespace lw
