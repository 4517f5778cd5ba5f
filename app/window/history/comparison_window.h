#pragma once

#include "app/window/history/side_work.h"
#include "engine/live/compare/explanation.h"
#include "views/history/entries.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QToolButton;

namespace lw {

class ComparisonView;
class VerdictChip;

/// Runs two versions of the history in turns, and shows them side by side.
class ComparisonWindow : public QDialog {
public:
    ComparisonWindow(QWidget* parent, SessionOptions options, SideWork& side_work);

    /// `known` is the settled result for these two, if there is one, which spares the runs.
    void compare(const VersionList& list, int before, int after, const std::shared_ptr<const ComparedResult>& known);
    /// A result of the live loop for these two versions. If they are the ones awaited, it spares the runs too.
    void offer(int before, int after, const std::shared_ptr<const ComparedResult>& result);
    ComparisonView& view() const { return *view_; }
    bool is_settled() const { return is_settled_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    using SharedComparison = std::shared_ptr<const ComparedResult>;

    QLayout* make_heading();
    std::shared_ptr<const Version> version_in(const QComboBox* box) const;
    void swap();
    void begin();
    void start(const SharedComparison& known = nullptr);
    void show_result(const ComparedResult& result, const Explanation* explanation);
    void show_failure(const QString& why);
    void stop();

    SessionOptions options_;
    SideWork& side_work_;
    VersionList list_;
    QComboBox* before_;
    QComboBox* after_;
    VerdictChip* chip_;
    QLabel* figures_;
    QToolButton* again_;
    ComparisonView* view_;
    std::stop_source stop_;
    /// Counts the jobs, so that what an earlier one reports is dropped.
    int run_ = 0;
    bool is_settled_ = false;
};

} // namespace lw
