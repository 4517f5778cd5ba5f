#pragma once

#include "app/window/live_link.h"
#include "views/history/entries.h"

class QAction;
class QMenu;
class QToolButton;

namespace lw {

class TopBar;
class VerdictChip;

/// The toolbar's button for the baseline, and beside the total the verdict on the latest revision.
class BaselineBar : public QObject {
public:
    /// The button triggers `pin` or, once there is a baseline, opens `menu`. The verdict triggers `compare`.
    BaselineBar(TopBar& bar, LiveLink& link, QAction* pin, QAction* compare, QMenu* menu);

    void show_versions(const VersionList& list);
    /// Of the latest revision and the present baseline. Null until the first rounds have run.
    const std::shared_ptr<const ComparedResult>& result() const { return result_; }

private:
    void label_button();
    void show_verdict();
    void give_up(const QString& why);

    TopBar& bar_;
    QAction* pin_;
    VerdictChip* chip_;
    QToolButton* button_;
    int baseline_ = 0;
    Request baseline_source_;
    /// From its latest turns, since the time in the history may be of another size. Zero if it does not run.
    double baseline_ms_ = 0;
    bool is_at_baseline_ = false;
    std::shared_ptr<const ComparedResult> result_;
    /// Why no result will come for this revision.
    QString obstacle_;
};

} // namespace lw
