#include "engine/analysis/advice/advice.h"

#include "engine/analysis/advice/words.h"
#include "engine/analysis/figures.h"
#include "engine/base/diff.h"

#include <cctype>

namespace lw {
namespace {

struct KindWords {
    std::string_view name;
    std::string_view title;
};

/// In the order of AdviceKind.
constexpr KindWords kind_words[] = {
    {"no-slide", "Did not slide"},
    {"no-fold", "Did not fold"},
    {"recomputation", "Heavy recomputation"},
    {"round-trip", "Round trip through memory"},
    {"gather", "Gather or scatter"},
    {"loop-order", "Loops cross the rows"},
    {"unvectorized", "Not vectorized"},
    {"scalarized", "Scalarized vector"},
    {"narrow-vector", "Vector too narrow"},
    {"tail", "The tail dominates"},
    {"spills", "Register spills"},
    {"accumulators", "Too few sums at once"},
    {"serial-stage", "Costly stage left serial"},
    {"few-tasks", "Too few parallel tasks"},
    {"tiny-tasks", "Parallel tasks too tiny"},
    {"many-launches", "Too many launches"},
    {"inner-allocation", "Allocation in an inner loop"},
    {"unscheduled-update", "Update left unscheduled"},
    {"no-effect", "Directive without effect"},
    {"host-stage", "Costly stage left on the host"},
    {"small-blocks", "Too few threads in a block"},
    {"uncoalesced", "Uncoalesced access"},
    {"bouncing", "Data bounces between host and device"},
};
static_assert(std::size(kind_words) == static_cast<size_t>(AdviceKind::Bouncing) + 1);

std::string in_lower_case(std::string_view sentence) {
    std::string text(sentence);
    text.front() = static_cast<char>(std::tolower(static_cast<unsigned char>(text.front())));
    return text;
}

std::string fix_text(const Advice::Fix& fix, const std::string& source) {
    std::string text = fmt::format("      = fix: {}\n", in_lower_case(fix.summary));
    for (const DiffLine& line : diff_texts(source, edited(source, fix.edit))) {
        if (line.kind != DiffLine::Kind::Same) {
            text += fmt::format("      {} {}\n", line.kind == DiffLine::Kind::Added ? '+' : '-', line.text);
        }
    }
    return text;
}

} // namespace

std::string_view title_of(AdviceKind kind) {
    return kind_words[static_cast<size_t>(kind)].title;
}

std::string_view name_of(AdviceKind kind) {
    return kind_words[static_cast<size_t>(kind)].name;
}

std::string stake_text(const Advice& advice) {
    if (advice.share < 0.005) {
        return {};
    }
    return advice.ms ? fmt::format("{} at stake", time_text(*advice.ms))
                     : fmt::format("about {} at stake", percent_text(advice.share));
}

std::string render(const Advice& advice, const Sources& sources) {
    const std::string stake = stake_text(advice);
    const std::string message = fmt::format("{}: {}{} [{}]", in_lower_case(title_of(advice.kind)), advice.message,
                                            stake.empty() ? "" : fmt::format(" ({})", stake), name_of(advice.kind));
    const std::string text = render(Diagnostic{Severity::Warning, advice.span, message, advice.notes}, sources);
    return advice.fix ? text + fix_text(*advice.fix, sources[advice.fix->edit.file].text()) : text;
}

} // namespace lw
