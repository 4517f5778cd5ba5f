#pragma once

#include "app/window/legwork.h"
#include "app/window/live_link.h"
#include "engine/export/report/report_parts.h"

namespace lw {

/// Writes the report of the latest revision: asks the live loop for what is missing, then renders it on another thread.
class ReportExporter : public QObject {
public:
    /// With what went wrong, or an empty string.
    using Ending = std::function<void(const QString& fault)>;

    ReportExporter(LiveLink& link, QObject* parent);

    /// Why the latest revision can have no report. Empty if it can.
    const QString& obstacle() const { return obstacle_; }
    /// `ended` is called on the window's thread, perhaps at once, unless it is cancelled before.
    void start(const QString& path, Ending ended);
    void cancel();

private:
    void begin_gathering();
    void take(const Result& result);
    void render();
    void end(const QString& fault);

    LiveLink& link_;
    /// These three are of the latest revision.
    std::shared_ptr<const LoweredResult> lowered_;
    std::shared_ptr<const MeasuredResult> measured_;
    QString obstacle_;

    QString path_;
    Ending ended_;
    std::optional<ReportGatherer> gatherer_;
    Legwork legwork_;
};

} // namespace lw
