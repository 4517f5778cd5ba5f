#pragma once

#include "app/confirm/confirm.h"
#include "app/window/history/side_work.h"

#include <QDialog>

class QLabel;
class QPlainTextEdit;
class QProgressBar;

namespace lw {

class MainWindow;

/// Says what confirming will do and with which Halide, does it when asked, and shows what came of it.
class ConfirmDialog : public QDialog {
public:
    explicit ConfirmDialog(MainWindow& window);

    /// Looks for Halide, and runs nothing.
    void offer();
    void choose_folder(const QString& folder);
    bool is_working() const { return is_working_; }

private:
    QLayout* make_toolchain_row();
    void look_for_halide();
    void pick_folder();
    void start();
    void start_at_rest();
    void stop();
    void set_working(bool working);
    void clear_outcome();
    void show_outcome(const Confirmation& confirmation);
    void add_version_row(const QString& name, const ConfirmedVersion& version);
    void show_status(const QString& text, bool is_fault = false);

    MainWindow& window_;
    /// Chosen in this window, and so it counts even where `HALIDE_ROOT` is set.
    QString folder_;
    std::optional<Toolchain> toolchain_;
    /// As the live loop last ran it. Absent if there is none, or if it cannot run.
    std::optional<Request> baseline_;
    bool is_working_ = false;
    /// Counts the jobs, so that what an earlier one reports is dropped.
    int run_ = 0;
    std::stop_source stop_{std::nostopstate};

    QLabel* purpose_;
    QLabel* halide_;
    QPushButton* choose_;
    QWidget* table_ = nullptr;
    QLabel* status_;
    QProgressBar* busy_;
    QPlainTextEdit* printed_;
    QPushButton* go_;
    QPushButton* close_;
    /// Last, so that its job ends before the rest goes.
    std::optional<SideWork> side_work_;
};

} // namespace lw
