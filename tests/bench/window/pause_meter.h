#pragma once

#include "tests/bench/window/parts.h"

#include <QEvent>
#include <QTimer>

namespace lw::bench {

/// Finds the longest time in which this thread's event loop did not get to a timer that is always due. That counts
/// events that follow one another as one pause, and so too the time that the thread waited for a core.
class PauseMeter : public QObject {
public:
    PauseMeter();

    /// Also the pause in which the thread itself worked longest, which other programs hardly change.
    Figures figures() const;

private:
    struct Delivery {
        const char* receiver = "";
        QEvent::Type type = QEvent::None;
        double cpu_ms = 0;
    };
    struct Pause {
        double ms = 0;
        double cpu_ms = 0;
        Delivery costliest;
    };

    bool eventFilter(QObject* receiver, QEvent* event) override;
    void beat();

    QTimer pulse_;
    double beat_ms_;
    double beat_cpu_ms_;
    double delivery_cpu_ms_;
    Delivery delivery_;
    Delivery costliest_;
    Pause longest_;
    Pause busiest_;
    int over_a_frame_ = 0;
};

} // namespace lw::bench
