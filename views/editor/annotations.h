#pragma once

#include "engine/base/diagnostics.h"
#include "views/common/selection/selection.h"
#include "views/editor/tracked_text.h"

namespace lw {

/// Which words of the source stand for what in the pipeline.
struct SourceLinks {
    /// Each is a Func's name, with `func` and `span` set.
    std::vector<Selected> mentions;
    /// Each definition followed by its parts on other lines, and then the directives, with the places that they made.
    std::vector<Selected> statements;
};

struct LineHeat {
    /// Counts from 1.
    int line = 0;
    double share = 0;
    double ms = 0;
    FileId file{0};
};

/// Advice, as far as the source shows it.
struct SourceAdvice {
    Span span;
    QString message;
};

/// What the engine has said about the text, kept in place while the text is edited.
class Annotations {
public:
    template <typename What>
    struct Placed {
        CodeRange range;
        What what;
    };

    /// The text as it is now.
    const QString& text() const { return text_; }
    void follow(const QString& now, int position);
    void clear();

    /// Each comes with the text that its spans and line numbers refer to.
    void set_links(const ReadText& read, SourceLinks links);
    void set_heat(const ReadText& read, std::vector<LineHeat> heat);
    void set_problems(const ReadText& read, std::vector<Diagnostic> problems);
    void set_advice(const ReadText& read, std::vector<SourceAdvice> advice);
    void set_untaken(const ReadText& read, std::vector<Span> branches);
    void set_step_call(const ReadText& read, Span call);

    /// Those that touch a range of the text.
    std::vector<Placed<Selected>> mentions(CodeRange within) const;
    std::vector<Placed<Selected>> statements(CodeRange within) const;
    std::vector<Placed<const Diagnostic*>> problems(CodeRange within) const;
    /// With its place in the list that was set.
    std::vector<Placed<int>> advice(CodeRange within) const;
    const QString& advice_message(int index) const { return advice_.at(index).message; }
    /// The host code's branches that were not taken.
    std::vector<CodeRange> untaken(CodeRange within) const;
    std::optional<CodeRange> step_call() const { return step_text_.find(step_call_); }
    /// That which belongs to a line, if any.
    const LineHeat* heat(CodeRange line) const;

    /// What a user means who points at a position of a line: a name, else the statement there, else the line's.
    /// In a host loop the same words stand for several Funcs, and then `preferred` wins if it is one of them.
    Selected meaning_at(int position, CodeRange line, FuncId preferred) const;
    /// Where a selection is: at its span, else where its place was made, else at its definition.
    std::optional<CodeRange> find(const Selected& selected) const;
    /// Whether the words of a selection are in this file.
    bool has_words_of(const Selected& selected) const { return links_text_.find(selected.span).has_value(); }
    /// Where a span of one of the problems is.
    std::optional<CodeRange> find_problem(Span span) const { return problems_text_.find(span); }
    /// What a fix of one of the problems would replace, unless that has been edited since.
    std::optional<CodeRange> find_fix(const Diagnostic::Fix& fix) const {
        return problems_text_.find_untouched(fix.span);
    }

private:
    void place_links();
    void place_heat();

    QString text_;
    SourceLinks links_;
    std::vector<LineHeat> heat_;
    /// Where those are now. Each line that is painted asks, and a pipeline that host loops build has thousands.
    std::vector<Placed<Selected>> mentions_;
    std::vector<Placed<Selected>> statements_;
    std::vector<Placed<LineHeat>> heated_lines_;
    std::vector<Diagnostic> problems_;
    std::vector<SourceAdvice> advice_;
    std::vector<Span> untaken_;
    Span step_call_;
    TrackedText links_text_;
    TrackedText heat_text_;
    TrackedText problems_text_;
    TrackedText advice_text_;
    TrackedText untaken_text_;
    TrackedText step_text_;
};

} // namespace lw
