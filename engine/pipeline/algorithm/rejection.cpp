#include "engine/pipeline/algorithm/rejection.h"

namespace lw {

Rejection::Rejection(Span span, fmt::string_view text, fmt::format_args args, Formatted)
    : diagnostic{Severity::Error, span, fmt::vformat(text, args)} {}

Rejection&& Rejection::note(Span span, std::string message) && {
    diagnostic.notes.push_back({span, std::move(message)});
    return std::move(*this);
}

Rejection&& Rejection::fix(Span span, std::string replacement) && {
    diagnostic.fix(span, std::move(replacement));
    return std::move(*this);
}

Rejection&& Rejection::suggest(std::string_view name, const std::vector<std::string>& candidates) && {
    const std::optional<std::string> nearest = nearest_name(name, candidates);
    if (nearest && *nearest != name) {
        diagnostic.message += fmt::format("; did you mean '{}'?", *nearest);
        diagnostic.fix(diagnostic.span, *nearest);
    }
    return std::move(*this);
}

Rejection unsupported(Span span, std::string_view what) {
    return {span, "{} is not supported yet", what};
}

} // namespace lw
