#pragma once

#include "app/window/live_link.h"

namespace lw {

class Workbench;

/// Keeps the Flame and Threads panes up with the measurements. It belongs to the Workbench.
class TimeFeed : public QObject {
public:
    TimeFeed(LiveLink& link, Workbench& bench);

private:
    void take_measured(const MeasuredResult& result);
    void take_recorded(const TimelineResult& result);
    void ask_for_recording();

    LiveLink& link_;
    Workbench& bench_;
    /// Of the latest revision, once that is settled.
    std::optional<Profile> profile_;
    bool has_asked_ = false;
};

} // namespace lw
