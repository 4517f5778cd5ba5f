#pragma once

#include "engine/base/diagnostics.h"

#include <QListWidget>

namespace lw {

/// Errors, warnings and notices, each followed by its notes and its fix.
class ProblemsView : public QListWidget {
    Q_OBJECT

public:
    ProblemsView();

    /// An error for which this holds gets a row "Show why".
    std::function<bool(const Diagnostic&)> can_show_why;

    /// A problem for which this holds gets a row that leads to the project's settings.
    std::function<bool(const Diagnostic&)> is_about_project;

    void set_problems(const std::vector<Diagnostic>& problems, const Sources& sources);
    /// That of the problem to which the current row belongs.
    std::optional<Diagnostic::Fix> current_fix() const;

signals:
    void span_chosen(lw::Span span);
    void fix_chosen(const lw::Diagnostic::Fix& fix);
    void why_chosen();
    void project_chosen(const lw::Diagnostic& problem);

private:
    void choose(const QModelIndex& index);

    /// What a click on each row leads to.
    struct Target {
        Span span;
        /// Each row of a problem has its fix, and one of them applies it.
        std::optional<Diagnostic::Fix> fix;
        bool applies_fix = false;
        bool shows_why = false;
        /// Of the row that leads to the project's settings.
        std::optional<Diagnostic> to_mend;
    };
    std::vector<Target> targets_;
};

} // namespace lw
