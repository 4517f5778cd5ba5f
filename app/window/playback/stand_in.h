#pragma once

#include "app/window/legwork.h"
#include "app/window/panes.h"
#include "views/common/selection/mirrored_selection.h"
#include "views/common/selection/run_point.h"

#include <map>

namespace lw {

class ListingView;
class LoopsView;
class MainWindow;
class Workbench;

/// Has the Loops, As C and Lowered panes show another version than the document's own, while the pane that it belongs
/// to is in front. It has views of its own, so the document's keep their times, folds and scrolling.
class StandIn : public QObject {
public:
    /// How it compares with the document's own, which decides the gestures that its nest takes.
    enum class Likeness : uint8_t { SameLoops, OtherFactors, OtherLoops };

    struct Version {
        /// With its nest and its listing. Null for none.
        std::shared_ptr<const LoweredResult> lowered;
        /// Says which version it is, such as "As played, at 8 × 8".
        QString caption;
        Likeness likeness = Likeness::OtherLoops;
    };

    explicit StandIn(MainWindow& window);

    /// `owner` is a pane of the Picture group.
    void set(PaneKind owner, Version version);
    /// Null while the panes show the document's own.
    const Version* shown() const { return shown_.lowered ? &shown_ : nullptr; }
    /// Marks where a run of the owner's version stands, if that is on show.
    void set_run_point(PaneKind owner, const RunPoint& point, bool scrolls);

    LoopsView& loops() const { return *loops_; }
    ListingView& plain_loops() const { return *plain_loops_; }
    ListingView& lowered() const { return *lowered_; }

private:
    void follow_sight();
    void show(const Version& version);
    void write_plain_loops();
    void mark(bool scrolls);

    Workbench& bench_;
    MirroredSelection selection_;
    LoopsView* loops_;
    ListingView* plain_loops_;
    ListingView* lowered_;
    std::map<PaneKind, Version> versions_;
    Version shown_;
    RunPoint point_;
    /// The version whose plain loops are in their view or on their way.
    std::shared_ptr<const LoweredResult> written_;
    Legwork writing_;
};

} // namespace lw
