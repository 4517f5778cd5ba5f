#pragma once

#include "engine/base/source.h"
#include "views/common/selection/roster.h"

#include <QObject>

namespace lw {

/// A Func, perhaps narrowed to one of its stages, to a node of the loop tree and to the words that made it.
struct Selected {
    FuncId func;
    StageId stage;
    PlaceId place;
    Span span;
    /// The line of the lowered code, if the choice was made in a listing. It goes with the span.
    StmtId stmt;
    ExprId part;

    explicit operator bool() const { return static_cast<bool>(func); }
    bool operator==(const Selected&) const = default;
};

/// The one selection that runs through all views. They share nothing else, so it also holds the stages' colours.
class Selection : public QObject {
    Q_OBJECT

public:
    const Selected& current() const { return current_; }
    const Roster& roster() const { return roster_; }

    /// A place implies its stage, and a stage its Func. `by` is the view in which the user chose.
    void select(Selected selected, const QObject* by = nullptr);
    void clear() { select({}); }
    /// Whether the stage is selected, alone or with all of its Func.
    bool covers(StageId stage) const;

    /// Moves to the ids of a new result, keeping as much of the selection as has the same name there. The span goes.
    void set_roster(Roster roster);

signals:
    /// Repaint: the selection or the roster is another.
    void changed();
    /// The user chose something, which every view but `by` should bring into sight. Follows `changed`.
    void chosen(const QObject* by);

private:
    Roster roster_;
    Selected current_;
};

} // namespace lw
