#pragma once

#include "app/window/live_link.h"

#include <QThreadPool>

#include <stop_token>

namespace lw {

class Workbench;
struct StageGraph;

/// Lays the graph of each revision out on a thread of its own, for the Stages pane. It belongs to the Workbench.
class GraphFeed : public QObject {
public:
    GraphFeed(LiveLink& link, Workbench& bench);
    ~GraphFeed() override;

private:
    void start_if_in_sight();
    void finish(Revision revision, const std::shared_ptr<const StageGraph>& graph, const QString& fault);
    void show_times();

    LiveLink& link_;
    Workbench& bench_;
    /// Of the latest revision, until its graph is begun.
    std::shared_ptr<const LoweredResult> waiting_;
    std::optional<Profile> profile_;
    std::stop_source stop_;
    QThreadPool thread_;
};

} // namespace lw
