#pragma once

#include "views/common/selection/selection.h"

namespace lw {

/// A Selection for the views of another version of the pipeline. It and the shared one follow each other by names.
class MirroredSelection : public QObject {
public:
    explicit MirroredSelection(Selection& shared);

    Selection& own() { return own_; }
    /// A Func keeps the colour that it has in the shared roster, where it has one.
    void set_roster(Roster roster);

private:
    void follow_shared();

    Selection& shared_;
    Selection own_;
    /// One is being told of the other's change, which must not come back.
    bool is_passing_on_ = false;
};

} // namespace lw
