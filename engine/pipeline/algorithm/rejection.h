#pragma once

#include "engine/base/diagnostics.h"

namespace lw {

/// Thrown at the first mistake in a user's text, after which nothing that follows could be trusted.
struct Rejection : std::exception {
    Diagnostic diagnostic;

    template <typename... Args>
    Rejection(Span span, fmt::format_string<Args...> text, Args&&... args)
        : Rejection(span, text, fmt::make_format_args(args...), {}) {}

    explicit Rejection(Diagnostic whole) : diagnostic(std::move(whole)) {}

    Rejection&& note(Span span, std::string message) &&;
    Rejection&& fix(Span span, std::string replacement) &&;
    /// Offers the candidate that `name`, at the error's own span, is most likely a misspelling of.
    Rejection&& suggest(std::string_view name, const std::vector<std::string>& candidates) &&;

    const char* what() const noexcept override { return diagnostic.message.c_str(); }

private:
    struct Formatted {};
    Rejection(Span span, fmt::string_view text, fmt::format_args args, Formatted);
};

/// For what C++ or Halide has and we do not: "`what` is not supported yet".
Rejection unsupported(Span span, std::string_view what);

} // namespace lw
