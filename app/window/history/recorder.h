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
    void follow_name();
    void take(const std::shared_ptr<const MeasuredResult>& result);

    MainWindow& window_;
    VersionKeeper& keeper_;
    std::string document_;
    /// Of the latest revision.
    std::shared_ptr<const MeasuredResult> present_;
    bool wants_pin_ = false;
    QTimer dwell_;
};

} // namespace lw
