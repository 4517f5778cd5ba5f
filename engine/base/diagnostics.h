#pragma once

#include "engine/base/source.h"

#include <fmt/core.h>

#include <optional>
#include <stdexcept>

namespace lw {

enum class Severity { Error, Warning, Notice };

std::string_view to_string(Severity severity);

/// A message in the user's own names, with the cause and, where there is one, the fix.
struct Diagnostic {
    struct Note {
        Span span;
        std::string message;
    };
    struct Fix {
        Span span;
        std::string replacement;
    };

    Severity severity = Severity::Error;
    Span span;
    std::string message;
    std::vector<Note> notes;
    std::optional<Fix> repair;

    template <typename... Args>
    Diagnostic& note(Span at, fmt::format_string<Args...> text, Args&&... args) {
        notes.push_back({at, fmt::format(text, std::forward<Args>(args)...)});
        return *this;
    }
    Diagnostic& fix(Span at, std::string replacement) {
        repair = Fix{at, std::move(replacement)};
        return *this;
    }
};

class Diagnostics {
public:
    template <typename... Args>
    Diagnostic& error(Span span, fmt::format_string<Args...> text, Args&&... args) {
        return add({Severity::Error, span, fmt::format(text, std::forward<Args>(args)...)});
    }
    template <typename... Args>
    Diagnostic& warning(Span span, fmt::format_string<Args...> text, Args&&... args) {
        return add({Severity::Warning, span, fmt::format(text, std::forward<Args>(args)...)});
    }
    template <typename... Args>
    Diagnostic& notice(Span span, fmt::format_string<Args...> text, Args&&... args) {
        return add({Severity::Notice, span, fmt::format(text, std::forward<Args>(args)...)});
    }
    Diagnostic& add(Diagnostic diagnostic);
    bool has_errors() const;
    const std::vector<Diagnostic>& all() const { return all_; }

private:
    std::vector<Diagnostic> all_;
};

/// `file:line:column: error: text`, then the line with a caret, the notes and the fix. Ends in a newline.
std::string render(const Diagnostic& diagnostic, const Sources& sources);

/// The candidate that `name` is most likely a misspelling of, if any is close.
std::optional<std::string> nearest_name(std::string_view name, const std::vector<std::string>& candidates);

/// A fault of ours, never of the user's pipeline or data.
struct InternalError : std::logic_error {
    using std::logic_error::logic_error;
};

} // namespace lw
