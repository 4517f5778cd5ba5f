#pragma once

#include "app/window/history/version_keeper.h"
#include "app/window/live_link.h"

namespace lw {

class MainWindow;

/// Decides which measurements become versions, and in which document's history.
class VersionRecorder : public QObject {
public:
    VersionRecorder(MainWindow& window, VersionKeeper& keeper);

    /// Does nothing until the latest revision has a time.
    void record_present();
    /// At once, or as soon as the latest revision has a time.
    void pin_present();

private:
    std::string document_key() const;
    void open_document();
    /// Pins the present version if it is the baseline that is wanted, and otherwise has that run beside it.
    void seek_baseline();
    void take_baseline(const std::shared_ptr<const ComparedResult>& result);
    void follow_name();
    void take(const std::shared_ptr<const MeasuredResult>& result);

    MainWindow& window_;
    VersionKeeper& keeper_;
    std::string document_;
    /// Of the latest revision.
    std::shared_ptr<const MeasuredResult> present_;
    bool wants_pin_ = false;
    /// The text that a lesson holds all times against, until it has a time and is pinned.
    std::optional<std::string> wanted_baseline_;
    bool is_timing_baseline_ = false;
    QTimer dwell_;
};

} // namespace lw
