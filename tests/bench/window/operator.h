#pragma once

#include "app/window/main_window.h"

namespace lw::bench {

/// A clock that all processes share.
double steady_ms();

/// Uses the window as a person would, while its event loop runs. What does not come to pass throws.
class Operator : public QObject {
public:
    explicit Operator(MainWindow& window);

    MainWindow& window() const { return window_; }
    /// Of the latest revision.
    const MeasuredResult* measured() const { return measured_.get(); }
    int failures() const { return failures_; }

    void rest(int ms);
    void await_figure();
    /// Also for the advice and the drawing that follow.
    void await_verdict();
    void await_outcome();

    /// The first occurrence.
    void select(const QString& words);
    void type(const QString& text);
    void press(Qt::Key key);

private:
    void await(const char* what, const std::function<bool()>& has_come);
    void forget_revision();

    MainWindow& window_;
    std::shared_ptr<const MeasuredResult> measured_;
    std::string failure_;
    bool is_verified_ = false;
    bool is_sent_ = true;
    int failures_ = 0;
};

} // namespace lw::bench
