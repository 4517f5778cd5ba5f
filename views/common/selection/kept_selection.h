#pragma once

#include "views/common/selection/selection.h"

namespace lw {

/// As much of a selection as has the same names in another roster.
Selected translated_selection(const Selected& selected, const Roster& from, const Roster& to);

/// The Selection in the ids of a result that a view keeps, which may be older than the roster. Names join the two.
class KeptSelection : public QObject {
    Q_OBJECT

public:
    explicit KeptSelection(Selection& selection);

    /// The view has taken a result of the revision that the Selection is of now.
    void renew();

    const Roster& roster() const { return own_.roster(); }
    const Selected& current() const { return own_.current(); }
    /// Whether the selected Func is this one, or is inlined into it.
    bool involves(FuncId func) const;
    void select(const Selected& selected, const QObject* by);

signals:
    void changed();
    /// As that of the Selection.
    void chosen(const QObject* by);

private:
    void follow();

    Selection& shared_;
    Selection own_;
};

} // namespace lw
