#pragma once

#include "app/window/history/side_work.h"
#include "app/window/history/sweep_subjects.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace lw {

class MainWindow;
class Pane;
class SweepPlot;

/// Tries a range of one factor, or of sizes, and plots the times.
class SweepWindow : public QDialog {
public:
    SweepWindow(MainWindow& window, SideWork& side_work);

    /// Opens on the factor at the cursor, else on that of the selection, else on the first, and runs.
    void open_on(const std::shared_ptr<const LoweredResult>& version);
    /// Follows the document, so that the next run starts from this revision.
    void set_version(const std::shared_ptr<const LoweredResult>& version);
    SweepPlot& plot() const { return *plot_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLayout* make_form();
    QLayout* make_foot();
    Span cursor_place() const;
    void list_subjects(Span cursor);
    int likeliest_subject() const;
    void choose_subject(int index);
    void start();
    void stop();
    void show_sweep(const std::shared_ptr<const Sweep>& sweep);
    /// Whether the document is as it was when the sweep began, or at one of its points.
    bool is_of_document() const;
    int present_point() const;
    QString outcome() const;
    void show_state();
    void take(int index);

    MainWindow& window_;
    SideWork& side_work_;
    std::shared_ptr<const LoweredResult> version_;
    std::vector<SweepSubject> subjects_;
    /// What the sweep on show started from.
    Request origin_;
    std::stop_source stop_;
    /// Counts the jobs, so that what an earlier one reports is dropped.
    int run_ = 0;
    bool is_running_ = false;
    int pointed_ = -1;

    QComboBox* subject_box_;
    QLineEdit* from_;
    QLineEdit* to_;
    QLineEdit* step_;
    QLabel* step_caption_;
    QPushButton* run_button_;
    SweepPlot* plot_;
    Pane* pane_;
    QLabel* status_;
    QPushButton* take_button_;
};

} // namespace lw
